"""Splice Python source: its strings, and its lists of arguments and dictionary entries."""

from __future__ import annotations

import re
from collections.abc import Sequence

import libcst as cst

from scopekit.codemod.plan.draft import Draft
from scopekit.parsers.python.syntax import parse

String = cst.SimpleString | cst.FormattedString

_COMMA = re.compile(rb"(?:\s|#[^\n]*\n)*,")
_REMARK = re.compile(rb"[ \t]*#[^\r\n]*")


def span(draft: Draft, node: cst.CSTNode) -> tuple[int, int]:
    tree = parse(draft.source)
    start, end = tree.span(node)
    if isinstance(node, cst.Param):  # LibCST gives only its name's.
        last = node.default or (node.annotation.annotation if node.annotation else node.name)
        end = tree.span(last.rpar[-1] if last.rpar else last)[1]
    return start, end


def text_of(draft: Draft, node: cst.CSTNode) -> str:
    start, end = span(draft, node)
    return draft.source[start:end].decode(errors="surrogateescape")


def content(draft: Draft, node: String) -> tuple[int, int]:
    """The span between a string's quotes."""
    start, end = span(draft, node)
    return start + len(node.prefix) + len(node.quote), end - len(node.quote)


def usual_quote(draft: Draft) -> str:
    return "'" if len(re.findall(rb"[=(\[]'", draft.source)) > len(re.findall(rb'[=(\[]"', draft.source)) else '"'


def escaped(text: str, quote: str, prefix: str = "") -> str:
    text = "".join(char if char.isprintable() and char != "\\" else repr(char)[1:-1] for char in text)
    text = text.replace(quote[0], f"\\{quote[0]}")
    return text.replace("{", "{{").replace("}", "}}") if "f" in prefix else text


def string(draft: Draft, text: str, like: cst.CSTNode | None = None) -> str:
    """A string literal, in the quotes of the one that it replaces."""
    quote = like.quote if isinstance(like, String) else usual_quote(draft)
    other = "'" if quote == '"' else '"'
    quote = other if quote in text and other not in text else quote
    return quote + escaped(text, quote) + quote


def append_item(draft: Draft, items: Sequence[cst.CSTNode], after: int, text: str) -> int:
    """Add an item after `items[after]`, on a line of its own if that one has."""
    start, end = span(draft, items[after])
    separator, comma = draft.separator(start), _COMMA.match(draft.source, end)
    at = comma.end() if comma else end
    if "\n" in separator and (remark := _REMARK.match(draft.source, at)):
        at = remark.end()
    draft.insert(at, separator + text + ("," if comma else ""))
    if not comma:
        draft.insert(end, ",")
    return at + len(separator) + (not comma)


def add_item(draft: Draft, holder: cst.CSTNode, items: Sequence[cst.CSTNode], text: str) -> int:
    """Add a last item to a call, a dictionary or a list."""
    if items:
        return append_item(draft, items, -1, text)
    closer = span(draft, holder)[1] - 1
    draft.insert(closer, text)
    return closer


def remove_item(draft: Draft, start: int) -> None:
    kinds = cst.Arg | cst.DictElement
    item = [node for node in parse(draft.source).starting_at(start) if isinstance(node, kinds)][-1]
    end = span(draft, item)[1]
    before = draft.source[:start].rstrip(b" \t")
    if comma := _COMMA.match(draft.source, end):
        is_first = before.endswith((b"(", b"{")) and draft.source[comma.end() : comma.end() + 1] == b" "
        draft.remove(start, comma.end() + is_first)
    elif before.endswith(b","):
        draft.splice(len(before) - 1, end, "")
    else:
        draft.remove(start, end)
