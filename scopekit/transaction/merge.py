"""Carry a change over to a file that someone has edited since.

Invariant: two edits merge only if they touch different lines. Nothing is ever dropped to settle a conflict.
"""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scopekit.errors import Refused
from scopekit.transaction.change import Change, as_bytes, read_file
from scopekit.transaction.diff import common_ends, hunks, split_lines

ABSENT = object()


class _Edit(NamedTuple):
    start: int
    end: int
    lines: tuple[bytes, ...]


class Conflict(Refused):
    def __init__(self, path: str, where: str) -> None:
        super().__init__(
            "conflict",
            f"{path} was edited {where}, where this change also falls, so nothing was changed. "
            "Undo that edit and try again, or merge by hand: `scopekit history ID` shows a transaction's diff.",
        )


def rebase(root: str, changes: Iterable[Change]) -> list[Change]:
    """The same changes, planned against the files as they are now. Raises `Conflict`."""
    return [merge(change, read_file(root, change.path)) for change in changes]


def merge(change: Change, current: bytes | None) -> Change:
    """`change` as it applies to `current`, which is its `before` with someone's edits. Raises `Conflict`."""
    if current in (change.before, change.after):
        return change._replace(before=current)
    if change.before == change.after:
        return change._replace(before=current, after=current)
    if current is None or change.before is None or change.after is None:
        raise Conflict(change.path, "as a whole")
    sides = (change.before, current, change.after)
    try:
        merged = _merge_lines(change.path, *map(split_lines, sides))
    except Conflict as conflict:
        # Programs rewrite JSON whole, and a comma ties each line to the next, so try again key by key.
        if not change.path.endswith(".json"):
            raise
        try:
            document = _merge_keys(*map(json.loads, sides))
        except (ValueError, RecursionError):
            raise conflict from None
        indent = re.search(rb"\n([ \t]+)", current)
        text = json.dumps(document, indent=indent[1].decode() if indent else None, ensure_ascii=False)
        merged = as_bytes(text + "\n" * current.endswith(b"\n"))
        merged = merged.replace(b"\n", b"\r\n") if b"\r\n" in current else merged
    return change._replace(before=current, after=merged)


def _merge_keys(base: object, theirs: object, ours: object) -> object:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    base, theirs, ours = ({} if side is ABSENT else side for side in (base, theirs, ours))
    if not (isinstance(base, dict) and isinstance(theirs, dict) and isinstance(ours, dict)):
        raise ValueError("both sides changed one value")
    merged = {key: _merge_keys(*(side.get(key, ABSENT) for side in (base, theirs, ours))) for key in theirs | ours}
    return {key: value for key, value in merged.items() if value is not ABSENT}


def _merge_lines(path: str, base: list[bytes], theirs: list[bytes], ours: list[bytes]) -> bytes:
    """Unlike diff3, this takes edits on adjacent lines when their order is beyond doubt."""
    # Lines that all three share at either end are set aside, so that repeated lines there cannot mislead the diff.
    head, tail = map(min, zip(common_ends(base, theirs), common_ends(base, ours), strict=True))
    middle, *sides = (side[head : len(side) - tail] for side in (base, theirs, ours))
    edits = sorted(
        {
            _Edit(head + start, head + end, tuple(side[new_start:new_end]))
            for side in sides
            for start, end, new_start, new_end in hunks(middle, side)
        }
    )
    for first, second in pairwise(edits):
        if _collide(first, second):
            raise Conflict(path, f"near line {second.start + 1}")
    merged = list(base)
    for start, end, lines in reversed(edits):
        merged[start:end] = lines
    return b"".join(merged)


def _collide(first: _Edit, second: _Edit) -> bool:
    if second.start != first.end or not first.lines:
        return second.start < first.end
    # Lines added next to a block that was rewritten to another length may belong inside it.
    return not first.lines[-1].endswith(b"\n") or any(
        added.start == added.end and len(block.lines) not in (0, block.end - block.start)
        for added, block in ((first, second), (second, first))
    )
