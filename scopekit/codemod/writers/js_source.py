"""Find things in a JavaScript draft, and spell new ones as the file does.

Invariant: text is always cut from the draft, never from the tree, whose bytes may be masked. A `Node` is stale after
any splice.
"""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from scopekit.errors import Refused
from scopekit.parsers.javascript.syntax import parse

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from tree_sitter import Node

    from scopekit.codemod.plan.draft import Draft

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\xa0\u200b\u2028\u2029\ufeff]")
_ENTITY_LIKE = re.compile(r"&(?=#?\w+;)")


def root_of(draft: Draft) -> Node:
    if draft.tree is None:
        draft.tree = parse(draft.source, os.path.splitext(draft.path)[1])
    return draft.tree.root_node


def is_typescript(draft: Draft) -> bool:
    return draft.path.endswith((".ts", ".tsx", ".mts", ".cts"))


def text_of(draft: Draft, node: Node | None) -> str:
    return draft.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""


def ancestors(node: Node | None) -> Iterator[Node]:
    """The node, then everything around it."""
    while node is not None:
        yield node
        node = node.parent


def around(draft: Draft, offset: int, types: Collection[str]) -> Node | None:
    inner = root_of(draft).descendant_for_byte_range(offset, offset + 1)
    return next((node for node in ancestors(inner) if node.type in types), None)


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS:
        node = parts(node)[0]
    return node


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def words(draft: Draft, within: Node, name: str) -> list[Node]:
    """Each token that is spelled so."""
    word = re.compile(rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode()))
    spans = (match.span() for match in word.finditer(draft.source, within.start_byte, within.end_byte))
    return [node for span in spans if (node := within.descendant_for_byte_range(*span)) and node.byte_range == span]


def opening_tag(draft: Draft, element: int) -> Node:
    tag = around(draft, element, ("jsx_opening_element", "jsx_self_closing_element"))
    if tag is None or draft.source[tag.start_byte : element].strip():
        raise Refused("unsupported-syntax", f"The element at {draft.where(element)} is not written as JSX.")
    return tag


def attributes_of(tag: Node) -> list[Node]:
    """Named attributes, and spreads as `jsx_expression`."""
    return [node for node in tag.children_by_field_name("attribute") if parts(node)]


def spelling_of(draft: Draft, tag: Node, name: str) -> str:
    """`className` is `class` on a tag that says so, or else in a file that does, as Preact's and Solid's do."""
    if name != "className" or not re.fullmatch(r"[a-z][\w-]*", text_of(draft, tag.child_by_field_name("name"))):
        return name
    written = {text_of(draft, parts(node)[0]) for node in attributes_of(tag)}
    if written & {"class", "className"}:
        return name if name in written else "class"
    is_usual = b"className" not in draft.source and any(
        around(draft, found.start(), ("jsx_attribute",)) for found in re.finditer(rb"(?<=\s)class=", draft.source)
    )
    return "class" if is_usual else name


def attribute_named(draft: Draft, tag: Node, name: str) -> Node | None:
    name = spelling_of(draft, tag, name)
    named = (node for node in reversed(attributes_of(tag)) if node.type == "jsx_attribute")
    return next((node for node in named if text_of(draft, parts(node)[0]) == name), None)


def value_of(attribute: Node) -> Node | None:
    """An attribute's string, or the expression in its braces."""
    value = parts(attribute)[1:]
    if value and value[0].type == "jsx_expression":
        value = parts(value[0])
    return value[0] if value else None


def add_attribute(draft: Draft, tag: Node, text: str) -> int:
    """Add it last, but ahead of trailing spreads, so that callers can still override it."""
    attributes = attributes_of(tag)
    named = [node for node in attributes if node.type == "jsx_attribute"]
    anchor = named[-1] if named else tag.child_by_field_name("type_arguments") or tag.child_by_field_name("name")
    if anchor is None:
        raise Refused("unsupported-syntax", f"The fragment at {draft.where(tag.start_byte)} takes no attributes.")
    separator = draft.separator((named[-1] if named else attributes[0]).start_byte) if attributes else " "
    at = draft.past_comment(anchor.end_byte) if "\n" in separator else anchor.end_byte
    draft.insert(at, separator + text)
    return at + len(separator)


def append_item(draft: Draft, anchor: Node, text: str) -> int:
    """Add an item after `anchor` in a list that commas part."""
    separator = draft.separator(anchor.start_byte)
    following = anchor.next_sibling
    while following is not None and following.type == "comment":
        following = following.next_sibling
    comma = following if following is not None and following.type == "," else None
    end = (comma or anchor).end_byte
    at = draft.past_comment(end) if "\n" in separator else end
    draft.insert(at, separator + text + ("," if comma else ""))
    if comma is None:
        draft.insert(end, ",")
    return at + len(separator) + (comma is None)


def prepend_item(draft: Draft, anchor: Node, text: str) -> int:
    draft.insert(anchor.start_byte, f"{text},{draft.separator(anchor.start_byte)}")
    return anchor.start_byte


def fill_braces(draft: Draft, empty: Node, text: str) -> int:
    closed = empty.end_byte - empty.start_byte == 2
    draft.insert(empty.start_byte + 1, f" {text}{' ' * closed}")
    return empty.start_byte + 2


def remove_item(draft: Draft, item: Node) -> None:
    following, before = item.next_sibling, item.prev_sibling
    if following is not None and following.type == ",":
        first_inline = before is not None and before.end_byte == item.start_byte
        spare = first_inline and draft.source[following.end_byte : following.end_byte + 1] == b" "
        draft.remove(item.start_byte, following.end_byte + spare)
    else:
        draft.remove(item.start_byte, item.end_byte)
        if before is not None and before.type == ",":
            draft.splice(before.start_byte, before.end_byte, "")


def usual_quote(draft: Draft) -> str:
    """The quote of the file's first import, directive or object value."""
    found = re.search(rb"""(?:\bfrom |\bimport |^|: |\()(["'])""", draft.source, re.MULTILINE)
    return found[1].decode() if found else "'"


def attribute_quote(draft: Draft) -> str:
    return "'" if len(re.findall(rb"\w='", draft.source)) > len(re.findall(rb'\w="', draft.source)) else '"'


def escaped(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    if quote == "`":
        text = text.replace("${", "\\${")
    return _UNPRINTABLE.sub(lambda m: {"\n": "\\n", "\t": "\\t"}.get(m[0], f"\\u{ord(m[0]):04x}"), text)


def string(text: str, quote: str) -> str:
    other = "'" if quote == '"' else '"'
    quote = other if quote in text and other not in text else quote
    return quote + escaped(text, quote) + quote


def jsx_attribute_value(draft: Draft, text: str, quote: str) -> str:
    """An attribute's string has entities and no backslash escapes, so anything delicate goes in braces."""
    if quote in text or "\\" in text or _UNPRINTABLE.search(text) or _ENTITY_LIKE.search(text):
        return f"{{{string(text, usual_quote(draft))}}}"
    return quote + text + quote


def jsx_text(draft: Draft, text: str) -> str:
    delicate = re.search(r"[{}<>]|^/[/*]", text) or _UNPRINTABLE.search(text) or text != " ".join(text.split())
    return f"{{{string(text, usual_quote(draft))}}}" if delicate else _ENTITY_LIKE.sub("&amp;", text)
