"""Seeded questions about any checkout, made from its own source.

Invariant: only the parser and a text search are used, so every build is asked the same questions.
"""

import random
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.timing import program
from scopekit.parsers.dialects import SCRIPT_SUFFIXES, STYLE_SUFFIXES, may_hold_markup, summarize
from scopekit.parsers.summary import Call, Element, Entry, Literal, Member, Name, Summary

NOT_PRODUCT = re.compile(
    r"(^|/)(node_modules|tests?|__\w+__|e2e|cypress|playwright|fixtures|dist|build|out|coverage)/"
    r"|[.-](test|spec|stories|min|d)\.\w+$"
)
NEVER_PICKED = {"html", "head", "meta", "link", "title", "script", "style", "noscript"}
NAMING_ATTRIBUTES = ("name", "aria-label", "placeholder", "title", "alt", "href", "role", "type")
PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*")
STYLED_CLASSES = ["sc-bdVaJa", "kXyzAb"]  # As styled-components generates them.


class Written(NamedTuple):
    """An element in source."""

    file: str
    element: Element
    tag: str | None
    """Its DOM tag, where its own file tells."""
    parent: "Written | None"

    @property
    def at(self) -> str:
        return f"{self.file}:{self.element.line}:{self.element.column}"


class Question(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    """Over MCP."""
    command: tuple[str, ...]
    stdin: str = ""
    about: Written | None = None

    def __str__(self) -> str:
        return f"{list(self.command)}" + (f" < {self.stdin!r}" if self.stdin else "")


class Checkout:
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.seed = root, seed
        listed = subprocess.check_output([program("rg"), "--files", "--sort=path"], cwd=root, text=True).splitlines()
        self.sources = {
            file: (root / file).read_bytes()
            for file in listed
            if file.endswith(SCRIPT_SUFFIXES + STYLE_SUFFIXES) and not NOT_PRODUCT.search(file)
        }
        self.elements = [each for file, source in self.sources.items() for each in _elements(file, source)]

    def shuffled(self, purpose: str) -> list[Written]:
        return random.Random(f"{self.seed} {purpose}").sample(self.elements, len(self.elements))

    def questions(self, operation: str, purpose: str) -> Iterator[Question]:
        """Every different question of one kind, in an order of its own."""
        asked = set()
        for written in self.shuffled(f"{purpose} {operation}"):
            if (question := OPERATIONS[operation](self, written)) and str(question) not in asked:
                asked.add(str(question))
                yield question._replace(about=written)

    def edited(self, written: Written) -> bytes:
        """Its file, with one more attribute on the element."""
        source, after_tag = self.sources[written.file], written.element.start + 1 + len(written.element.label.encode())
        return source[:after_tag] + b' data-probe="1"' + source[after_tag:]

    def most_used(self) -> dict[str, Question]:
        text = b"\n".join(self.sources.values()).decode(errors="replace")
        own = set(re.findall(r"\b(?:function|const|class) ([A-Z]\w*)", text))
        uses = {
            "component": Counter(name for name in re.findall(r"(?<!\w)<([A-Z]\w+)[\s/>]", text) if name in own),
            "token": Counter(f"var({name})" for name in re.findall(r"var\(\s*(--[\w-]+)\s*[,)]", text)),
        }
        return {f"impact, top {kind}": _impact(counts.most_common(1)[0][0]) for kind, counts in uses.items() if counts}


def _elements(file: str, source: bytes) -> Iterator[Written]:
    if not may_hold_markup(file, source):
        return
    summary = summarize(file, source)
    parents: dict[int, Written] = {}
    for element in summary.elements:
        written = Written(file, element, _dom_tag(element, summary), parents.get(element.start))
        parents |= {child.start: written for child in element.children if isinstance(child, Element)}
        opening = re.compile(rb"<%b[\s/>]" % re.escape(element.label.encode()))
        if opening.match(source, element.start) and written.tag not in NEVER_PICKED and not _is_in_svg(written):
            yield written


def _dom_tag(element: Element, summary: Summary) -> str | None:
    if isinstance(element.tag, str):
        return element.tag
    made = summary.bindings.get(element.label)
    while isinstance(made, Call):
        made = made.callee
    if isinstance(made, Member) and isinstance(made.owner, Name) and made.owner.name == "styled":
        return made.key if isinstance(made.key, str) else None
    return None


def _is_in_svg(written: Written) -> bool:
    return written.parent is not None and (written.parent.tag == "svg" or _is_in_svg(written.parent))


def _attribute(element: Element, name: str) -> str | None:
    """Its literal value: empty if the attribute is absent, and None if it is computed."""
    for entry in element.attributes:
        if isinstance(entry, Entry) and entry.key == name:
            value = entry.value
            if name == "className" and isinstance(value, Call) and value.arguments:
                value = value.arguments[0]  # As in `cn("a b", more)`.
            return value.value if isinstance(value, Literal) and isinstance(value.value, str) else None
    return ""


def _selector(written: Written) -> str | None:
    element = written.element
    if PLAIN_NAME.fullmatch(name := _attribute(element, "id") or ""):
        return f"#{name}"
    if PLAIN_NAME.fullmatch(name := _attribute(element, "data-testid") or ""):
        return f'[data-testid="{name}"]'
    if classes := list(filter(PLAIN_NAME.fullmatch, (_attribute(element, "className") or "").split())):
        return ".".join([written.tag or "", *classes[:3]])
    for key in NAMING_ATTRIBUTES:
        if re.fullmatch(r'[^"\\\n]+', value := _attribute(element, key) or ""):
            return f'{written.tag or ""}[{key}="{value}"]'
    return None


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def _hop(written: Written) -> str | None:
    name, classes = _attribute(written.element, "id"), _attribute(written.element, "className")
    if not written.tag or name is None or classes is None:
        return None
    generated = [] if isinstance(written.element.tag, str) else STYLED_CLASSES
    shown = [_cut(each, 20) for each in (generated + classes.split())[:2]]
    return ".".join([written.tag + (f"#{name}" if name else ""), *shown])


def _text(node: object) -> str | None:
    """All that it shows, or None if any of that is computed."""
    if isinstance(node, Literal):
        return node.value if isinstance(node.value, str) else ""
    if isinstance(node, Call) and isinstance(node.callee, Name) and node.callee.name == "t":
        key = _text(node.arguments[0]) if len(node.arguments) == 1 else None
        return key if key and key[0].isupper() else None  # A translation's key that is the English text itself.
    if not isinstance(node, Element) or not isinstance(node.tag, str):
        return None
    parts = [_text(child) for child in node.children]
    return None if None in parts else "".join(filter(None, parts))


def _position(written: Written) -> str:
    children = written.parent.element.children if written.parent and written.parent.tag else ()
    starts = [child.start for child in children if isinstance(child, Element) and child.tag]
    is_fixed = len(starts) == sum(not isinstance(child, Literal) for child in children)
    return f"[{starts.index(written.element.start) + 1}/{len(starts)}]" if is_fixed and len(starts) > 1 else ""


def _mention(written: Written) -> str | None:
    own = _hop(written)
    text = " ".join((_text(written.element._replace(tag="")) or "").split())
    if not own or (own == written.tag and not text):
        return None
    path, above = own + _position(written), written.parent
    while above and (hop := _hop(above)) and len(f"{hop} › {path}") <= 100:
        path, above = f"{hop} › {path}", above.parent
    said = f'text:     "{_cut(text, 60)}"\n' if text else ""
    return f"<mentioned-element>\ndom:      {path}\n{said}</mentioned-element>"


def _locate(_: Checkout, written: Written) -> Question | None:
    mention = _mention(written)
    return Question("locate", {"evidence": {"mention": mention}}, ("locate",), mention) if mention else None


def _owner(_: Checkout, written: Written) -> Question | None:
    selector = _selector(written)
    return Question("owner", {"selector": selector}, ("owner", selector)) if selector else None


def _scope_set(_: Checkout, written: Written) -> Question:
    return Question("scope", {"action": "set", "target": {"at": written.at}}, ("scope", "set", "--at", written.at))


def _guard(checkout: Checkout, written: Written) -> Question:
    versions = checkout.sources[written.file], checkout.edited(written)
    before, after = ([f"{line}\n" for line in each.decode(errors="replace").split("\n")] for each in versions)
    patch = "".join(unified_diff(before, after, f"a/{written.file}", f"b/{written.file}", n=0))
    return Question("guard", {"target": {"at": written.at}, "patch": patch}, ("guard", "--at", written.at), patch)


def _dry_run(_: Checkout, written: Written) -> Question:
    arguments = {"target": {"at": written.at}, "styles": {"color": "red"}, "dry_run": True}
    return Question("edit", arguments, ("edit", "--at", written.at, "--style", "color=red", "--dry-run"))


def _impact(name: str) -> Question:
    return Question("impact", {"name": name}, ("impact", name))


OPERATIONS: dict[str, Callable[[Checkout, Written], Question | None]] = {
    "locate": _locate,
    "owner": _owner,
    "scope set": _scope_set,
    "guard": _guard,
    "edit --dry-run": _dry_run,
    "impact": lambda _, written: _impact(f"{written.file}:{written.element.line}"),
}
