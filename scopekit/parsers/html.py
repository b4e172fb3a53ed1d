"""Reduce an HTML document to the elements that a browser would build from it.

Invariant: tree-sitter finds the tags, and the nesting is the HTML standard's: end tags that may be left out are
implied, and so are `html`, `head`, `body`, `tbody`, `tr` and `colgroup`. An implied element has no label and an
empty span, and is not among the summary's `elements`. Misnested formatting tags are closed and not reopened.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from html import unescape

import tree_sitter_html
from tree_sitter import Language, Node, Parser

from scopekit.parsers.css.parse import parse_sheet
from scopekit.parsers.positions import column_at
from scopekit.parsers.summary import Diagnostic, Element, Entry, Expr, Literal, Summary

MAX_DEPTH = 256
LANGUAGE = Language(tree_sitter_html.language())
REACT_NAMES = {"class": "className", "for": "htmlFor"}
TAGS = ("start_tag", "self_closing_tag", "comment", "doctype")
END_TAG = re.compile(rb"</([^\s/<>]*)[^<>]*>")
# Text that the grammar would take for markup: a lone `<`, and what stands in elements that hold only text.
NOT_MARKUP = re.compile(
    rb"(<!--.*?(?:-->|\Z))|(<(title|textarea|noscript|script|style)\b[^<>]*(?<!/)>)(.*?)(?=</\3|\Z)|<(?![a-z/!])|&",
    re.DOTALL | re.IGNORECASE,
)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


VOID = _names("area base br col embed hr img input link meta source track wbr")
METADATA = _names("base link meta noscript script style template title")
HEADINGS = _names("h1 h2 h3 h4 h5 h6")
SECTIONS = _names("tbody tfoot thead")
CELLS = _names("td th")
BLOCKS = HEADINGS | _names(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption figure footer form "
    "header hgroup hr li main menu nav ol p pre search section summary table ul"
)
BOUNDARIES = CELLS | _names("body caption foreignobject html object table template")
TABLE = _names("table template")
SPECIAL = BOUNDARIES | BLOCKS | {"button"}
LIST_BOUNDARIES = SPECIAL - {"address", "div", "p"}
# A start tag: the open elements that it ends, and those that it does not reach past to do so.
ENDS = {
    "li": (_names("li"), LIST_BOUNDARIES),
    **dict.fromkeys(("dd", "dt"), (_names("dd dt"), LIST_BOUNDARIES)),
    **dict.fromkeys(CELLS, (CELLS | {"caption", "colgroup"}, TABLE)),
    "tr": (_names("tr caption colgroup"), TABLE),
    **dict.fromkeys(SECTIONS, (SECTIONS | {"caption", "colgroup"}, TABLE)),
    **dict.fromkeys(("col", "colgroup"), (_names("caption"), TABLE)),
    "option": (_names("option"), BOUNDARIES | {"select"}),
    "optgroup": (_names("optgroup option"), BOUNDARIES | {"select"}),
    **dict.fromkeys(("rp", "rt"), (_names("rp rt"), BOUNDARIES | {"ruby"})),
    "a": (_names("a"), BOUNDARIES),
    "button": (_names("button"), BOUNDARIES),
}
# The open elements that an end tag does not reach past.
END_LIMITS = {
    **dict.fromkeys((*SECTIONS, "tr", "table"), TABLE),
    "p": BOUNDARIES | {"button"},
    "li": BOUNDARIES | {"ol", "ul"},
    "a": BOUNDARIES,
    "template": frozenset(),
}
IMPLIED_BETWEEN = {
    ("table", "tr"): ("tbody",),
    ("table", "col"): ("colgroup",),
    **{("table", cell): ("tbody", "tr") for cell in CELLS},
    **{(section, cell): ("tr",) for section in SECTIONS for cell in CELLS},
}


class _Open:
    """An element that has begun and not yet ended."""

    def __init__(self, name: str, element: Element, is_foreign: bool = False) -> None:
        self.name = name
        self.element = element
        self.is_foreign = is_foreign
        self.children: list[Expr] = []
        self.end = element.end


def summarize(source: bytes) -> Summary:
    return _Builder(source).build()


class _Builder:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._open: list[_Open] = []
        self._elements: list[Element] = []
        self._parts: list[Summary] = []
        self._scripts: list[tuple[int, int]] = []
        self._last_place = (-1, 0, 0)

    def build(self) -> Summary:
        source = self._source
        masked = NOT_MARKUP.sub(_mask, source)
        position = len(BOM_UTF8) * source.startswith(BOM_UTF8)
        for tag in _tags(Parser(LANGUAGE).parse(masked).root_node):
            self._between_tags(masked, position, tag.start_byte)
            position = tag.end_byte
            if len(self._open) > MAX_DEPTH:
                message = f"Elements are nested more than {MAX_DEPTH} deep, so the rest of the file was not read."
                self._parts.append(Summary(diagnostics=(Diagnostic("too-deep", message, tag.start_point.row + 1),)))
                break
            if tag.named_children and tag.named_children[0].type == "tag_name":
                self._start_tag(self._slice(tag.named_children[0]), tag)
        else:
            self._between_tags(masked, position, len(source))
        self._enter("body")
        self._close_from(1)
        root = self._close()
        script = self._inline_script()
        parts = [*self._parts, script]
        return script._replace(
            imports=tuple(specifier for part in parts for specifier in part.imports),
            mounts=(root, *script.mounts),
            elements=tuple(sorted([*self._elements, *script.elements], key=lambda element: element.start)),
            sheets=tuple(sheet for part in parts for sheet in part.sheets),
            diagnostics=tuple(diagnostic for part in parts for diagnostic in part.diagnostics),
        )

    def _between_tags(self, masked: bytes, start: int, end: int) -> None:
        """The grammar loses an end tag that it did not expect, so those are read from the text."""
        for end_tag in END_TAG.finditer(masked, start, end):
            self._text(start, end_tag.start())
            self._end_tag(end_tag[1].decode(errors="replace").lower(), start := end_tag.end())
        self._text(start, end)

    def _start_tag(self, label: str, tag: Node) -> None:
        name = label.lower()
        if name in ("html", "head", "body"):
            if len(self._open) > {"html": 0, "head": 1}.get(name, len(self._open)) or self._is_in("body"):
                return
            if name != "html":
                self._enter("html" if name == "head" else "head")
                self._close_from(1)
        else:
            self._enter("head" if name in METADATA and not self._is_in("body") else self._section())
            self._make_room(name)
        parent = self._open[-1] if self._open else None
        is_foreign = name in ("svg", "math") or bool(parent and parent.is_foreign and parent.name != "foreignobject")
        attributes = tuple({entry.key: entry for entry in reversed(list(self._attributes(tag)))}.values())[::-1]
        place = tag.start_point.row + 1, self._column(tag)
        element = Element(label if is_foreign else name, label, attributes, (), tag.start_byte, tag.end_byte, *place)
        self._open.append(_Open(name, element, is_foreign))
        if name in VOID or (is_foreign and tag.type == "self_closing_tag"):
            self._close()

    def _end_tag(self, name: str, end: int) -> None:
        if name in ("html", "head", "body"):  # Whatever follows these still goes inside.
            depth = self._find(frozenset([name]), frozenset())
            if depth is not None:
                self._open[depth].end = end
            return
        limits = END_LIMITS.get(name, BOUNDARIES if name in SPECIAL else SPECIAL)
        depth = self._find(HEADINGS if name in HEADINGS else frozenset([name]), limits)
        if depth is not None:
            self._close_from(depth + 1)
            self._open[depth].end = end
            self._close()
        elif name == "p" and self._is_in("body"):
            self._imply("p")
            self._close()

    def _make_room(self, name: str) -> None:
        if name in ENDS and (depth := self._find(*ENDS[name])) is not None:
            self._close_from(depth)
            if name == "optgroup" and self._open[-1].name == name:
                self._close()
        if name in BLOCKS and (depth := self._find(_names("p"), END_LIMITS["p"])) is not None:
            self._close_from(depth)
        if name in HEADINGS and self._open[-1].name in HEADINGS:
            self._close()
        for implied in IMPLIED_BETWEEN.get((self._open[-1].name, name), ()):
            self._imply(implied)

    def _section(self) -> str:
        """Where ordinary content belongs: in the body, unless an element in the head is still open."""
        return "head" if self._is_in("head") and len(self._open) > 2 else "body"

    def _is_in(self, section: str) -> bool:
        return len(self._open) > 1 and self._open[1].name == section

    def _enter(self, section: str) -> None:
        if not self._open:
            self._imply("html")
        if section != "html" and len(self._open) == 1:
            self._imply("head")
        if section == "body" and self._is_in("head"):
            self._close_from(1)
            self._imply("body")

    def _imply(self, name: str) -> None:
        """Its place is its parent's, and its offset is one at which no written element starts."""
        parent = self._open[-1].element if self._open else None
        at = parent.start + bool(parent.label) if parent else len(self._source)
        place = (parent.line, parent.column) if parent else (1, 1)
        self._open.append(_Open(name, Element(name, "", (), (), at, at, *place)))
        self._open[-1].end = 0

    def _find(self, names: frozenset[str], limits: frozenset[str]) -> int | None:
        for depth in range(len(self._open) - 1, -1, -1):
            if self._open[depth].name in names:
                return depth
            if self._open[depth].name in limits:
                break
        return None

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            self._close()

    def _close(self) -> Element:
        done = self._open.pop()
        if done.children and _is_space(done.children[-1]):
            done.children.pop()
        # A template's content is not part of the page.
        element = done.element._replace(children=() if done.name == "template" else tuple(done.children))
        if element.label:
            element = element._replace(end=done.end)
            self._elements.append(element)
        if done.name == "link" and "stylesheet" in _attribute(element, "rel").lower():
            self._parts.append(Summary(imports=(_attribute(element, "href"),)))
        elif done.name == "script" and (address := _attribute(element, "src")):
            self._parts.append(Summary(imports=(address,)))
        if self._open:
            self._open[-1].children.append(element)
            self._open[-1].end = max(self._open[-1].end, done.end)
        return element

    def _text(self, start: int, end: int) -> None:
        raw = self._source[start:end]
        holder = self._open[-1] if self._open else None
        if holder and holder.name == "style":
            sheet, diagnostics = parse_sheet(self._source, "css", start, end)
            loads = tuple(load.specifier for load in sheet.loads)
            self._parts.append(Summary(imports=loads, sheets=(sheet,), diagnostics=diagnostics))
        elif holder and holder.name == "script":
            if raw.strip() and _attribute(holder.element, "type") in ("module", "text/babel", "text/jsx"):
                self._scripts.append((start, end))
        elif stripped := raw.strip():
            self._enter(self._section())
            start += len(raw) - len(raw.lstrip())
            text = unescape(re.sub(rb"\s+", b" ", raw).decode(errors="replace"))
            self._open[-1].children.append(Literal(text, start, start + len(stripped)))
            self._open[-1].end = start + len(stripped)
        elif raw and holder and holder.children and self._is_in("body") and not _is_space(holder.children[-1]):
            holder.children.append(Literal(" ", start, end))

    def _attributes(self, tag: Node) -> Iterator[Entry]:
        for attribute in tag.named_children:
            if attribute.type == "attribute":
                name, *rest = attribute.named_children
                value = Literal("", attribute.end_byte, attribute.end_byte)
                for written in rest[:1]:
                    text = self._slice(written)
                    text = text[1:-1] if written.type == "quoted_attribute_value" else text
                    value = Literal(unescape(text.replace("\r\n", "\n")), written.start_byte, written.end_byte)
                key = self._slice(name)
                key = REACT_NAMES.get(key.lower(), key.lower() if key.isupper() else key)
                yield Entry(key, value, attribute.start_byte, attribute.end_byte)

    def _inline_script(self) -> Summary:
        if not self._scripts:
            return Summary()
        from scopekit.parsers import javascript

        masked = bytearray(re.sub(rb"[^\n]", b" ", self._source))
        for start, end in self._scripts:
            masked[start:end] = self._source[start:end]
        return javascript.summarize(bytes(masked), ".jsx")

    def _column(self, tag: Node) -> int:
        """Counted on from the last tag, so that a page on one line takes no longer than any other."""
        row, offset, column = self._last_place
        if row != tag.start_point.row:
            offset, column = tag.start_byte - tag.start_point.column, 1
        column += column_at(self._source, offset, tag.start_byte) - 1
        self._last_place = tag.start_point.row, tag.start_byte, column
        return column

    def _slice(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def _mask(match: re.Match[bytes]) -> bytes:
    if match[1]:
        return match[1]
    return match[2] + re.sub(rb"[^\n]", b" ", match[4]) if match[2] else b"_"


def _tags(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in TAGS:
            yield node
        else:
            pending += reversed(node.named_children)


def _is_space(child: Expr) -> bool:
    return isinstance(child, Literal) and child.value == " "


def _attribute(element: Element, name: str) -> str:
    values = (entry.value for entry in element.attributes if isinstance(entry, Entry) and entry.key == name)
    return next((str(value.value) for value in values if isinstance(value, Literal)), "")
