"""Find where a script changes an element's classes through the DOM, and what it says of that element.

Invariant: this reads text and not a tree, so that it serves a document's inline scripts too.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from scopekit.parsers.css.sheet import HOLE

MAX_ALIAS_HOPS = 3
_LOOK_BEHIND, _LOOK_FOR_DEFINITION = 200, 20_000
_ARGUMENTS = r"""((?:"[^"\n]*"|'[^'\n]*'|`[^`]*`|\([^()]*\)|[^()])*+)"""
_CHANGE = re.compile(
    rf"""\.(?:classList\s*\??\.(?P<method>add|remove|toggle|replace)\({_ARGUMENTS}"""
    rf"""|className\s*(?P<assigns>\+?=)(?![=>])\s*((?:[^;\n]|\n\s*(?=[?:+]))*)"""
    rf"""|setAttribute\(\s*["'`]class["'`]\s*,{_ARGUMENTS})"""
)
_WORD = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|`([^`]*)`|([A-Za-z_$][\w$]*)(?:\.(\w+)|\[["']([\w-]+)["']\])?""")
_RECEIVER = re.compile(r"(?:[\w$]++|[?!]?\s*+\.|\([^()]*+\)|\[[^\[\]]*+\])++[?!]?\s*+\Z")
_LOOKUP = re.compile(
    r"""(querySelector(?:All)?|closest|ById|ByClassName|ByTagName)(?:<\w+>)?\(\s*(["'`])(.+?)\2\s*\)"""
)
_PREFIXES = {"ById": "#", "ByClassName": "."}
_STEPS_AWAY = re.compile(r"\.(?:parent|child|first|last|next|previous|querySelector|closest)")


class Receiver(NamedTuple):
    kind: Literal["ref", "selector", "event", "new", "unknown"]
    text: str = ""


class ClassChange(NamedTuple):
    receiver: Receiver
    names: tuple[str, ...]
    """Written out, with `HOLE` for a part that is computed."""
    references: tuple[tuple[str, str], ...]
    """The variables that may hold further names, each with the key that is taken of it, if one is."""
    adds: bool
    removes: bool
    overwrites: bool


def class_changes(source: bytes) -> tuple[ClassChange, ...]:
    text, changes = source.decode(errors="replace"), []
    for found in _CHANGE.finditer(text):
        method, given = found["method"], found[2] or found[4] or found[5] or ""
        words = _WORD.findall(given.partition(",")[0] if method == "toggle" else given)
        spelled = " ".join(re.sub(r"\$\{[^}]*\}", HOLE, "".join(word[:3])) for word in words)
        inside_templates = re.findall(r"""["']([\w -]+)["']""", " ".join(word[2] for word in words))
        names = tuple(name for name in " ".join([spelled, *inside_templates]).split() if name.strip(HOLE))
        references = tuple((word[3], word[4] or word[5]) for word in words if word[3])
        written = _RECEIVER.search(text, max(0, found.start() - _LOOK_BEHIND), found.start())
        receiver = _receiver(text, written[0] if written else "", found.start(), MAX_ALIAS_HOPS)
        overwrites = not method and found["assigns"] != "+="
        removes = method in ("remove", "toggle", "replace")
        changes.append(ClassChange(receiver, names, references, method != "remove", removes, overwrites))
    return tuple(changes)


def _receiver(text: str, written: str, at: int, hops: int) -> Receiver:
    lookups = list(_LOOKUP.finditer(written))
    if lookups and not _STEPS_AWAY.search(written, lookups[-1].end()) and "${" not in lookups[-1][3]:
        return Receiver("selector", _PREFIXES.get(lookups[-1][1], "") + lookups[-1][3])
    if "createElement" in written:
        return Receiver("new")
    if _STEPS_AWAY.search(written):
        return Receiver("unknown")
    if found := re.search(r"\.(documentElement|body)\b", written):
        return Receiver("selector", "body" if found[1] == "body" else "html")
    if found := re.search(r"([\w$]+)[?!]?\.current\b", written):
        return Receiver("ref", found[1])
    if re.search(r"\.currentTarget\b", written):
        return Receiver("event")
    variable = re.fullmatch(r"\s*\(?([\w$]+)(?: as \w+\)|\[\w+\])?[?!]?\s*", written)
    if variable and hops:
        name = re.escape(variable[1])
        defining = rf"(?m)(?<![\w$.]){name}(?:: [\w |]+)? (?:=|of) ([^;\n]+)|^(.+)\.forEach\(\(?{name}\b"
        if earlier := list(re.compile(defining).finditer(text, max(0, at - _LOOK_FOR_DEFINITION), at)):
            return _receiver(text, earlier[-1][1] or earlier[-1][2], earlier[-1].start(), hops - 1)
    return Receiver("unknown")
