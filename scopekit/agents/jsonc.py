"""Add to and take from a JSON settings file by splicing.

Invariant: every other byte stays, comments included, and taking away what was just added restores the file.
"""

import json
import re
from collections.abc import Sequence

from tree_sitter import Node

from scopekit.parsers.javascript.syntax import parse

Key = str | int


def add(source: bytes, keys: Sequence[Key], value: object) -> bytes:
    """Put `value` at a place that is still free, making the objects on the way. A last key of -1 appends."""
    text, container = _open(source)
    depth = 0
    while entry := _entry(container, keys[depth]):
        container, depth = entry.child_by_field_name("value") or entry, depth + 1
    for key in reversed(keys[depth + 1 :]):
        value = {key: value} if isinstance(key, str) else [value]
    newline = "\r\n" if b"\r\n" in text else "\n"
    unit = indented[1].decode() if (indented := re.search(rb'(?m)^([ \t]+)"', text)) else "  "
    label = f"{json.dumps(keys[depth])}: " if isinstance(keys[depth], str) else ""
    lines = (label + json.dumps(value, indent=unit, ensure_ascii=False)).split("\n")
    added = "".join(newline + unit * (depth + 1) + line for line in lines).encode()
    entries, opening = _entries(container), container.start_byte + 1
    if not container.named_children:
        return _splice(text, opening, container.end_byte - 1, added + (newline + unit * depth).encode())
    if container.named_children[-1].type == "comment":  # It belongs to the last entry, so nothing comes between.
        return _splice(text, opening, opening, added + b"," * bool(entries))
    return _splice(text, entries[-1].end_byte, entries[-1].end_byte, b"," + added)


def remove(source: bytes, keys: Sequence[Key]) -> bytes:
    """Take a value away, with the objects and lists around it that hold nothing else."""
    text, container = _open(source)
    trail = []
    for key in keys:
        entry = _entry(container, key)
        assert entry
        trail.append((container, entry))
        container = entry.child_by_field_name("value") or entry
    while len(trail) > 1 and trail[-1][0].named_child_count == 1:
        trail.pop()
    container, entry = trail[-1]
    if container.named_child_count == 1:
        return _splice(text, container.start_byte + 1, container.end_byte - 1, b"")
    at = container.children.index(entry)
    before, after = container.children[:at], container.children[at + 1 :]
    next_token = next(node for node in after if node.type != "comment")
    comma = (
        next_token if next_token.type == "," else next((node for node in reversed(before) if node.type == ","), None)
    )
    spans = [(before[-1].end_byte, entry.end_byte), *([(comma.start_byte, comma.end_byte)] if comma else [])]
    if before[-1].type == "comment":  # The line break that ends a comment has to stay.
        spans[0] = (entry.start_byte, entry.end_byte)
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return _splice(text, 1, 1, b"")


def _open(source: bytes) -> tuple[bytes, Node]:
    """The document as a JavaScript expression, and its outermost object."""
    text = b"(" + source + b"\n)"
    expression = parse(text, ".js").root_node.named_children[0].named_children[0]
    return text, _entries(expression)[0]


def _splice(text: bytes, start: int, end: int, inserted: bytes) -> bytes:
    return text[1:start] + inserted + text[end:-2]


def _entries(container: Node) -> list[Node]:
    return [node for node in container.named_children if node.type != "comment"]


def _entry(container: Node, key: Key) -> Node | None:
    entries = _entries(container)
    if isinstance(key, int):
        return entries[key] if key >= 0 else None
    named = (entry for entry in reversed(entries) if (entry.children[0].text or b"").strip(b"\"'") == key.encode())
    return next(named, None)
