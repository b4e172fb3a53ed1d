"""The writer for HTML."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING

import tree_sitter_html
from tree_sitter import Language, Node, Parser

from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.writers.base import Writer
from scopekit.codemod.writers.declarations import set_declaration
from scopekit.errors import Refused

if TYPE_CHECKING:
    from collections.abc import Sequence

_SPELLING = {"className": "class", "htmlFor": "for"}
_AMBIGUOUS_AMPERSAND = re.compile(r"&(?=[#\w])")


class HtmlWriter(Writer):
    def set_attribute(self, element: int, name: str, value: str) -> int:
        draft, name = self.draft, _SPELLING.get(name, name)
        tag = self._tag(element)
        attribute = self._attribute(tag, name)
        if attribute is None:
            anchor = tag.named_children[-1]
            separator = draft.separator(anchor.start_byte)
            draft.insert(anchor.end_byte, f'{separator}{name}="{_in_quotes(value, chr(34))}"')
            return anchor.end_byte + len(separator)
        key, *given = attribute.named_children
        quote = "'" if given and draft.source[given[0].start_byte] == ord("'") else '"'
        if self._read(attribute) != value or not given:
            start = given[0].start_byte if given else key.end_byte
            draft.splice(start, attribute.end_byte, f"{'' if given else '='}{quote}{_in_quotes(value, quote)}{quote}")
        return attribute.start_byte

    def add_classes(self, element: int, names: Sequence[str], attribute: str = "className") -> int:
        old = self._read(self._attribute(self._tag(element), "class"))
        return self.set_attribute(element, "class", f"{old}{' ' * bool(old[-1:].strip())}{' '.join(names)}")

    def set_style(
        self, element: int, name: str, value: str | None, *, last: bool = False, attribute: str = "style"
    ) -> int:
        written = self._attribute(self._tag(element), "style")
        style = Draft(self.draft.path, self._read(written).encode(errors="surrogateescape"))
        if value and written is None:
            style.insert(0, f"{name}: {_single_quoted(value)}")
        else:
            set_declaration(style, 0, len(style.source), "css", name, value and _single_quoted(value))
        if style.source.strip():
            return self.set_attribute(element, "style", style.source.decode(errors="surrogateescape"))
        if written is not None:
            self.draft.remove(written.start_byte, written.end_byte)
        return element

    def set_text(self, element: int, text: str) -> int:
        tag = self._tag(element)
        last = tag.parent.children[-1] if tag.parent else tag
        if last == tag:
            raise Refused("no-text", f"The element at {self.draft.where(element)} has no end tag, so holds no text.")
        return self.set_literal(tag.end_byte, last.start_byte if last.type == "end_tag" else last.end_byte, text)

    def set_literal(self, start: int, end: int, text: str) -> int:
        raw = self.draft.source[start:end]
        start += len(raw) - len(raw.lstrip()) if raw.strip() else 0
        escaped = _AMBIGUOUS_AMPERSAND.sub("&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
        escaped = escaped.replace("\xa0", "&nbsp;").replace("\r", "&#13;").replace("\n", "&#10;")
        self.draft.splice(start, start + len(raw.strip()), escaped)
        return start

    def escape_within(self, start: int, end: int, text: str) -> str:
        quote = re.search(rb"""["']""", self.draft.source[start : end + 1])
        return _in_quotes(text, quote[0].decode() if quote else '"')

    def replace_classes(self, start: int, end: int, remove: Sequence[str], add: Sequence[str]) -> int:
        node = self._root().named_descendant_for_byte_range(start, end)
        if node is not None and node.type == "attribute_value" and node.parent and node.parent.type == "attribute":
            # Without quotes, a second class would be another attribute.
            self.draft.splice(start, end, f'"{_in_quotes(" ".join(add), chr(34))}"')
            return start
        return super().replace_classes(start, end, remove, add)

    def _root(self) -> Node:
        if self.draft.tree is None:
            self.draft.tree = Parser(Language(tree_sitter_html.language())).parse(self.draft.source)
        return self.draft.tree.root_node

    def _tag(self, element: int) -> Node:
        bracket = self._root().descendant_for_byte_range(element, element + 1)
        tag = bracket and bracket.parent
        if tag is None or tag.type not in ("start_tag", "self_closing_tag") or tag.has_error:
            raise Refused("unsupported-syntax", f"There is no start tag to edit at {self.draft.where(element)}.")
        return tag

    def _attribute(self, tag: Node, name: str) -> Node | None:
        named = (node for node in tag.named_children if node.type == "attribute")
        return next((node for node in named if self._text(node.named_children[0]).lower() == name.lower()), None)

    def _read(self, attribute: Node | None) -> str:
        if attribute is None or attribute.named_child_count < 2:
            return ""
        value = attribute.named_children[1]
        text = self._text(value)
        return html.unescape(text[1:-1] if value.type == "quoted_attribute_value" else text)

    def _text(self, node: Node) -> str:
        return self.draft.source[node.start_byte : node.end_byte].decode(errors="surrogateescape")


def _in_quotes(text: str, quote: str) -> str:
    return _AMBIGUOUS_AMPERSAND.sub("&amp;", text).replace(quote, "&quot;" if quote == '"' else "&#39;")


def _single_quoted(value: str) -> str:
    return value if "'" in value or "\\" in value else value.replace('"', "'")
