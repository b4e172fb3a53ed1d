"""Which files spell what a page shows. The fewer do, the more it says; and those are where to look first.

Invariant: this goes by the text of files alone, so it parses nothing, and a file that shares no word changes nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import log
from string import ascii_uppercase
from typing import TYPE_CHECKING, Literal, NamedTuple

from scopekit.graph.index.derived import derived
from scopekit.graph.interpret.classes import module_hash, readings
from scopekit.graph.libraries import antd, mui
from scopekit.graph.libraries.users import components_named_by, importers_of
from scopekit.graph.reach.callers import is_test
from scopekit.locate.evidence.seen import CUT
from scopekit.locate.scoring import weights
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

_NOT_SCRIPTS = (*STYLE_SUFFIXES, ".json")
_CHECKED_FILES = 12  # More are taken on the word of the index.
_MAX_WORDS = 6
_MAX_PHRASES = 4
_NAMING = re.compile(r"id|d|for|name|href|src|alt|title|placeholder|points|aria-label|data-(?!state|side|align).*")
ICON_STYLES = ("", "Icon", "Outlined", "Filled")
_SPOKEN = ("aria-label", "title", "placeholder", "alt")
_BUILT = ("id", "data-testid")
_LONG_VALUE = 16
_STAMP_AFFIX = re.compile(r"^(?:Mui|Lucide|Svg)(?=[A-Z])|(?<=[a-z])Root$|\$?\d+$")
_STYLED_NAME = re.compile(r"(?:^|__)([A-Z][^\W_]*)-(?:sc-[\w-]*…?|[a-z0-9]{5,8}-\d+)$")
_WRAPPED = re.compile(r"\w+\((.+)\)")
Kind = Literal["class", "text", "attribute", "component"]


class Lead(NamedTuple):
    kind: Kind
    name: str
    """Of the class, attribute or component."""
    value: str
    paths: tuple[str, ...] = ()
    spelling: bytes = b""
    """Where in those files; empty for anywhere."""
    is_own: bool = True
    """The files spell it. If not, they use a dependency that may make it."""

    @property
    def rarity(self) -> float:
        return (
            max(weights.LEAST_RARITY, weights.MOST_RARITY - weights.RARITY_SLOPE * log(len(self.paths)))
            if self.paths
            else 0.0
        )

    @property
    def weight(self) -> float:
        """What it costs to pass over the elements that name it outright."""
        return self.rarity * self.is_own


class Lexicon:
    def __init__(self, graph: Graph) -> None:
        self._index, self._resolver, self.memory = graph.index, graph.resolver, graph.memory
        self._translations = graph.callers.linker.translations

    def _scripts(self, text: str, may_go_on: bool = False) -> list[str]:
        if not any(each.isalnum() for each in text):
            return []
        found = self._index.mentioning(text, may_go_on)
        return [path for path in found if not path.endswith(_NOT_SCRIPTS) and (len(found) > 99 or not is_test(path))]

    def _checked(self, paths: list[str], pattern: bytes) -> tuple[str, ...]:
        if len(paths) > 4 * _CHECKED_FILES or not paths:
            return tuple(paths)
        search = re.compile(pattern).search
        return tuple(path for path in paths if search(self._index.source(path)))

    @derived
    def of_class(self, name: str) -> Lead:
        is_cut, start = name.endswith(CUT), name.removesuffix(CUT)
        raw = start.encode(errors="replace")
        if name.startswith(("Mui", "ant-")) and (users := self._users_of_root(start, is_cut)):
            return Lead("class", name, "", users)
        ending = b"" if is_cut else rb"(?![\w-])"
        escaped = re.escape(raw)
        # A plain word may be any name in code, so it must stand in a string, or be a key as in `clsx({open})`.
        before = (
            rb"(?<![\w-]%s)" % escaped
            if not start.isalpha()
            else rb"""(?<=["'`\s]%s)(?:(?=["'`:]| [\w$])|(?<=["'`]%s))""" % (escaped, escaped)
        )
        if paths := self._checked(self._scripts(start, is_cut), escaped + before + ending):
            return Lead("class", name, "", paths, raw)
        return self._of_generated(name) or self._of_built(name) or self._of_dependency(name)

    def _users_of_root(self, name: str, is_cut: bool) -> tuple[str, ...]:
        """Of the components whose outermost element is known to have this class."""
        known = [each for root, each in _ROOTS if root == name or (is_cut and "-" in name and root.startswith(name))]
        known += re.findall(r"^Mui([A-Z]\w*)-root$", name)
        return tuple(dict.fromkeys(path for each in known for path in self._scripts(each)))

    def _of_generated(self, name: str) -> Lead | None:
        for reading in readings(name):
            word, is_cut = reading.name.rstrip(HOLE), reading.name.endswith(HOLE)
            sheets = (
                [path for path in self._index.mentioning(word, is_cut) if path.endswith(STYLE_SUFFIXES)] if word else []
            )
            sheets = list(filter(reading.may_be_of, sheets)) if reading.is_bare else sheets
            if reading.hash and reading.hash in self.modules_by_hash():
                sheets = [path for path in self.modules_by_hash()[reading.hash] if path in sheets] or sheets
            sheets = [path for path in sheets if reading.file and reading.file in path] or sheets
            camel = re.sub(r"-+(\w)", lambda found: found[1].upper(), word)
            spellers = {*self._scripts(word, is_cut), *self._scripts(camel, is_cut)} if sheets else set()
            users = {user for sheet in sheets[: 4 * _CHECKED_FILES] for user in self._resolver.importers(sheet)}
            if paths := sorted(users & spellers or users.difference(sheets)):
                return Lead("class", name, "", tuple(paths), camel.encode())
        return None

    @derived
    def modules_by_hash(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._index.with_suffix(*(f".module{suffix}" for suffix in STYLE_SUFFIXES)):
            found.setdefault(self._index.parsed("module-hash", path, module_hash), []).append(path)
        return found

    def _of_built(self, name: str) -> Lead | None:
        """As in `${PREFIX}-title` or `button-${size}`."""
        is_cut, start = name.endswith(CUT), name.removesuffix(CUT)
        cuts = list(re.finditer(r"(?<=[^\W_]{2})[-_]+", start))
        for cut in cuts:
            head, tail = start[: cut.start()], ("}" + start[cut.start() :]).encode(errors="replace")
            quoted = rb"""["'`]%s["'`]""" % re.escape(head.encode(errors="replace"))
            definers = self._checked(self._scripts(head), quoted)[: 4 * _CHECKED_FILES]
            if paths := [path for path in definers if tail in self._index.source(path)]:
                return Lead("class", name, "", tuple(paths), tail[1:] if is_cut else b"")
        for cut in reversed(cuts):
            if paths := self._scripts(head := start[: cut.end()] + "${"):
                return Lead("class", name, "", tuple(paths), head.encode(errors="replace"), is_own=False)
        return None

    def _of_dependency(self, name: str) -> Lead:
        if labels := [lead for lead in map(self.of_component, labels_in(name)[::-1]) if lead.paths]:
            return labels[0]._replace(kind="class", name=name, is_own=False)
        named = components_named_by(name.removesuffix(CUT))
        for component in (
            [each + style for each in named for style in ICON_STYLES] if "icon" in name or "lucide" in name else named
        ):
            if (spelled := self.dependency_named(component)) and not name.startswith("Mui"):
                return Lead("class", name, "", tuple(self._scripts(spelled)), spelled.split()[0].encode(), False)
        if name.startswith("Mui") and name[3:4].isupper():
            paths = dict.fromkeys(path for each in components_named_by(name) for path in self._scripts(each))
            return Lead("class", name, "", tuple(paths), b"", False)
        return Lead("class", name, "")

    @derived
    def of_text(self, text: str) -> Lead:
        """A whole text node."""
        if translated := self._translated(text, False, is_whole=True):
            return translated
        words = text.split()[:_MAX_WORDS]
        longest = max(re.findall(r"\w+", " ".join(words)), key=len, default="").encode(errors="replace")
        start = re.escape(words[0].encode(errors="replace")) if words else b""
        pattern = rb"""["'`>}]\s*%s""" % start + (rb"""\s*["'`<{]""" if len(words) == 1 else b"")
        return Lead("text", "", text, self._checked(self._scripts(" ".join(words)), pattern), longest)

    def _translated(self, shown: str, is_cut: bool, is_whole: bool = False) -> Lead | None:
        """By the keys of the longest text in a catalogue that `shown` starts with, and by that text itself."""
        entries = self._translations.starting(shown, is_cut)
        length = max((len(text) for text, _ in entries), default=0)
        if not entries or (is_whole and length < len(shown.strip())):
            return None
        text, keys = shown[:length], [key for text, key in entries if len(text) == length][:_MAX_WORDS]
        quoted = [rb"""["'`:]%s["'`]""" % re.escape(key.encode(errors="replace")) for key in keys]
        paths = {
            path
            for key, pattern in zip(keys, quoted, strict=True)
            for path in self._checked(self._scripts(key), pattern)
        }
        spelled = self._checked(
            self._scripts(text), rb"""["'>]\s*%s\s*["'<]""" % re.escape(text.encode(errors="replace"))
        )
        spelling = keys[0].encode(errors="replace") if len(keys) == 1 else b""
        found = paths.union(spelled if len(spelled) <= _CHECKED_FILES else ()).difference(self._translations.files())
        return Lead("text", "", text, tuple(sorted(found)), spelling) if found else None

    def is_in_catalogue(self, text: str) -> bool:
        return self._translated(text, False, is_whole=True) is not None

    def in_text(self, shown: str) -> list[Lead]:
        """The longest runs of words that some file spells, in text that several nodes make and CSS may recase."""
        words, found = shown.removesuffix(CUT).split()[: 3 * _MAX_WORDS], list[Lead]()
        is_cut = shown.endswith(CUT)
        while words and len(found) < _MAX_PHRASES:
            best, length = None, 1
            for end in range(1, min(len(words), _MAX_WORDS) + 1):
                if not (lead := self._of_phrase(" ".join(words[:end]), is_cut and end == len(words))):
                    break
                best, length = lead, end
            translated = self._translated(" ".join(words), is_cut)
            if translated and len(translated.value.split()) >= length:
                best, length = translated, len(translated.value.split())
            found += [best] if best else []
            words = words[length:]
        return found

    @derived
    def _of_phrase(self, phrase: str, may_go_on: bool) -> Lead | None:
        cases = (phrase, phrase.capitalize(), phrase.title(), phrase.lower()) if phrase.isupper() else (phrase,)
        for spelled in dict.fromkeys((*cases, *([phrase.lower(), phrase.capitalize()] if phrase.istitle() else []))):
            if paths := self._scripts(spelled, may_go_on):
                longest = max(re.findall(r"\w+", spelled), key=len).encode(errors="replace")
                return Lead("text", "", phrase, tuple(paths), longest)
        return None

    @derived
    def of_attribute(self, name: str, value: str) -> Lead:
        is_cut, words = value.endswith(CUT), re.findall(r"[^\W_]+", value)
        phrase = " ".join(words[:_MAX_WORDS])
        if not words:
            return Lead("attribute", name, value)
        if name in _SPOKEN and (translated := self._translated(value.removesuffix(CUT), is_cut, is_whole=True)):
            return translated._replace(kind="attribute", name=name, value=value)
        if name == "data-testid" and value.endswith("Icon") and (users := self._scripts(f"material {value[:-4]}")):
            return Lead("attribute", name, value, tuple(users))
        if _NAMING.fullmatch(name) or len(value) > _LONG_VALUE:
            start = value.removesuffix(CUT)[:_LONG_VALUE].encode(errors="replace")
            pattern = rb"""["'`]%s""" % re.escape(start) + (
                rb"""["'`]""" if len(value) <= _LONG_VALUE and not is_cut else b""
            )
            if (paths := self._checked(self._scripts(phrase, is_cut), pattern)) or is_cut or name not in _BUILT:
                return Lead("attribute", name, value, paths, start)
            ending = b"}" + value[value.rfind("-") :].encode(errors="replace")  # As in `${key}-title`.
            users = self._scripts(words[-1]) if "-" in value and len(words[-1]) > 3 else []
            is_few = len(users) <= 4 * _CHECKED_FILES
            return Lead(
                "attribute", name, value, self._checked(users, re.escape(ending) + b"`") if is_few else (), ending
            )
        prop = name if name.startswith("aria-") else re.sub(r"-(\w)", lambda found: found[1].upper(), name)
        return Lead("attribute", name, value, tuple(self._scripts(f"{prop} {phrase}")), prop.encode(errors="replace"))

    @derived
    def of_component(self, stamp: str) -> Lead:
        """By the name that React's tools show. `is_own` says that the project defines it."""
        stamp = inner[1] if (inner := _WRAPPED.fullmatch(stamp)) else stamp
        for name in dict.fromkeys((stamp, _STAMP_AFFIX.sub("", stamp))):
            if not re.fullmatch(r"[\w$.]+", name):
                break
            if definers := self._definers(name):
                return Lead("component", stamp, "", definers, name.encode())
            if not stamp.startswith("Mui") and (labellers := self._labellers(name)):
                return Lead("component", stamp, "", labellers)
            for spelled in (name, name.removesuffix("Icon"), f"{name}Icon"):
                if spelled and spelled[0].isupper() and (users := self._scripts(spelled)):
                    return Lead("component", stamp, "", tuple(users), spelled.encode(), is_own=False)
        return Lead("component", stamp, "")

    @derived
    def _definers(self, name: str) -> tuple[str, ...]:
        if not self._index.mentioning(name):
            return ()
        found = {
            path
            for word in ("function", "const", "class", "def", "displayName")
            for path in self._scripts(f"{word} {name}")
        }
        escaped = re.escape(name.encode())
        declared = rb"(?:function|const|class|def)\s+%s\b(?!\s*=\s*styled)|displayName\s*=\s*.%s\b"
        if paths := self._checked(sorted(found), declared % (escaped, escaped)):
            return paths
        users = self._scripts(name)  # A function in a record goes by its key.
        return self._checked(users, rb"\b%s: \([{)]" % escaped) if len(users) <= 4 * _CHECKED_FILES else ()

    @derived
    def users_of(self, stamp: str) -> Lead:
        """The files that name a component, its own among them."""
        return Lead("component", stamp, "", tuple(self._scripts(stamp)) if stamp.isidentifier() else ())

    def _labellers(self, name: str) -> tuple[str, ...]:
        """The files that may give a styled component this name."""
        paths = [path for path in self._scripts(name)[: 4 * _CHECKED_FILES] if b"styled" in self._index.source(path)]
        return self._checked(
            paths, rb"""(?:PREFIX =|name:|label:|displayName:) ["']%s["']""" % re.escape(name.encode())
        )

    @derived
    def dependency_named(self, name: str) -> str:
        """How the project spells a dependency's component of this name; empty if it uses none."""
        for spelled in (name, *(letter + name for letter in self._kit_letters())):
            if (
                len(spelled) > 2
                and not self._definers(spelled)
                and self._checked(
                    self._scripts(spelled), rb"[<.]%s\b" % re.escape(spelled.encode()).replace(b"\\ ", b"\\.")
                )
            ):
                return spelled
        return ""

    @derived
    def _kit_letters(self) -> list[str]:
        """Some kits put a letter before each component's name."""
        return [letter for letter in ascii_uppercase if self._scripts(f"{letter}Button")]

    @derived
    def imports_from(self, *packages: str) -> bool:
        """Each may be the start of a name."""
        return any(importers_of(self._index, package) for package in packages)

    def spells(self, phrase: str) -> bool:
        return bool(self._index.mentioning(phrase))


def labels_in(name: str) -> list[str]:
    """The names of the project's styled components that a generated class holds."""
    if name.startswith("css-"):
        return [word for word in name.split("-")[2:] if word[:1].isupper() and word.isalnum() and word[:3] != "Mui"]
    return _STYLED_NAME.findall(name)


def scores(leads: Iterable[tuple[Lead, float]]) -> dict[str, float]:
    """For each file, how much of some evidence it spells. Each lead comes with the share of its rarity that counts."""
    found: dict[str, float] = {}
    for lead, share in leads:
        worth = lead.rarity * share
        for path in lead.paths:
            found[path] = found.get(path, 0.0) + worth
    return found


_ROOTS = [
    *((root, name) for name in {*mui.SINGLE, *mui.BASES, *mui.PARTS} for root in mui.root_classes(name).split()),
    *((root, name) for name, root in antd.ROOT_CLASSES.items()),
]
_ROOTS.sort()
