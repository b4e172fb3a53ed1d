"""Edit a block of CSS declarations: a rule's body, a styled template, or a `style` attribute.

Invariant: nested rules, comments and the other declarations keep their bytes.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.writers.placement import overlaps, place, removable
from scopekit.errors import Refused
from scopekit.parsers.css.blocks import read_statements

if TYPE_CHECKING:
    from scopekit.codemod.plan.draft import Draft
    from scopekit.parsers.css.sheet import Dialect, Statement

_DECLARATION = re.compile(r"([\w$-]+)(\s*:\s*)(.*?)(\s*!\s*important)?", re.DOTALL | re.IGNORECASE)
_SEMICOLON = re.compile(rb"\s*;")


def set_declaration(draft: Draft, start: int, end: int, dialect: Dialect, name: str, value: str | None) -> int:
    """Set or remove a property in the block with this span. Returns the declaration's offset."""
    statements, diagnostics = read_statements(draft.source, dialect, start, end)
    if diagnostics:
        raise Refused("syntax-error", f"{draft.path}:{diagnostics[0].line}: {diagnostics[0].message} Fix that first.")
    items = [item for item in statements if item.body is None]
    parts = [_DECLARATION.fullmatch(item.head) if item.head[:2] != "${" else None for item in items]
    names = [part and (part[1] if part[1].startswith("--") else part[1].lower()) for part in parts]
    if value is None:
        gone = removable(names, name, draft.where(start))
        for index in reversed(gone):
            _remove(draft, items[index])
        return items[gone[0]].start if gone else start

    if dialect == "template":
        value = value.replace("\\", "\\\\")
    placement = place(names, name)
    kept = None if placement.replace is None else parts[placement.replace]
    for index, part in enumerate(parts):
        if part and part[4] and overlaps(name, part[1]) and index not in placement.remove and not (kept and kept[4]):
            raise Refused("important", f"{part[1]} is !important at {draft.where(items[index].start)}, and would win.")

    version = draft.version
    if kept and placement.replace is not None:
        at = items[placement.replace].start
        begin, stop = (at + len(kept.string[:i].encode(errors="surrogateescape")) for i in kept.span(3))
        draft.splice(begin, stop, value)
    elif items:
        colon = ":" if any(part and part[2] == ":" for part in parts) else ": "
        # With nothing to beat, stay above any nested rule: Sass warns of declarations below one.
        nested = next((item.start for item in statements if item.body is not None), end)
        above = [item for item in items if item.start < nested] or items
        anchor = above[-1] if placement.after is None else items[placement.after]
        at = _insert_after(draft, anchor, end, f"{name}{colon}{value}", tight=colon == ":")
    else:
        at = _insert_first(draft, start, end, statements, f"{name}: {value};")
    written = draft.version
    for index in reversed(placement.remove):
        item = items[index]
        shift = draft.follow(item.start, version) - item.start
        _remove(draft, item._replace(start=item.start + shift, end=item.end + shift))
    return draft.follow(at, written)


def _remove(draft: Draft, item: Statement) -> None:
    closed = _SEMICOLON.match(draft.source, item.end)
    draft.remove(item.start, closed.end() if closed else item.end)


def _insert_after(draft: Draft, anchor: Statement, end: int, text: str, *, tight: bool) -> int:
    separator = draft.separator(anchor.start)
    separator = "" if tight and separator == " " else separator
    if closed := _SEMICOLON.match(draft.source, anchor.end, end):
        at = min(end, draft.past_comment(closed.end())) if "\n" in separator else closed.end()
        draft.insert(at, f"{separator}{text};")
        return at + len(separator)
    more = ";" if "\n" in separator or draft.source[anchor.end : end].strip() else ""
    draft.insert(anchor.end, f";{separator}{text}{more}")
    return anchor.end + 1 + len(separator)


def _insert_first(draft: Draft, start: int, end: int, statements: tuple[Statement, ...], text: str) -> int:
    if statements:
        draft.insert(statements[0].start, text + draft.separator(statements[0].start))
        return statements[0].start
    if b"\n" in draft.source[start:end]:
        unit = re.search(rb"\n([ \t]+)\S", draft.source)
        lead = draft.newline(start) + draft.indent(start) + (unit[1].decode() if unit else "  ")
        draft.insert(start, lead + text)
        return start + len(lead)
    padded = draft.source[start - 1 : start] == b"{"
    draft.insert(start, f" {text}{' ' * (start == end)}" if padded else text)
    return start + padded
