"""Compare contents line by line, and print the result as a unified diff.

Invariant: only `\\n` ends a line, so joining the lines gives back the bytes.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

from scopekit.transaction.change import Change, as_text

CONTEXT_LINES = 3
SPLIT_ABOVE_PAIRS = 40_000  # difflib's time grows with the product of the lengths.
MAX_PAIRS = 25_000_000  # Past this, a block with no line to split it at is one hunk.


class Hunk(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def split_lines(content: bytes) -> list[bytes]:
    return BytesIO(content).readlines()


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items two sequences share at their start and, after those, at their end."""
    most = min(len(old), len(new))
    head = next((i for i in range(most) if old[i] != new[i]), most)
    return head, next((i for i in range(most - head) if old[-1 - i] != new[-1 - i]), most - head)


def hunks(old: Sequence[bytes], new: Sequence[bytes]) -> list[Hunk]:
    head, tail = common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if min(len(old), len(new)) == 0 or len(old) == len(new) == 1:
        return [Hunk(head, head + len(old), head, head + len(new))] if old or new else []
    pairs = len(old) * len(new)
    if pairs > SPLIT_ABOVE_PAIRS and (anchor := _anchor(old, new)):
        at, new_at = anchor
        return [
            Hunk(start + a, start + b, new_start + c, new_start + d)
            for start, new_start, found in (
                (head, head, hunks(old[:at], new[:new_at])),
                (head + at + 1, head + new_at + 1, hunks(old[at + 1 :], new[new_at + 1 :])),
            )
            for a, b, c, d in found
        ]
    if pairs > MAX_PAIRS:
        return [Hunk(head, head + len(old), head, head + len(new))]
    from difflib import SequenceMatcher

    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [Hunk(head + a, head + b, head + c, head + d) for kind, a, b, c, d in steps if kind != "equal"]


def _anchor(old: Sequence[bytes], new: Sequence[bytes]) -> tuple[int, int] | None:
    """Where a line near the middle is that each side has once, as in a patience diff."""
    counts, new_counts = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if counts[line] == 1 == new_counts[line]}
    anchors = [(at, places[line]) for at, line in enumerate(old) if line in places]
    # Of several, the one whose shift is the median is unlikely to be a line that was moved.
    middle = len(anchors) // 2
    near = sorted(anchors[max(0, middle - 10) : middle + 11], key=lambda anchor: anchor[1] - anchor[0])
    return near[len(near) // 2] if near else None


def unified_diff(changes: Iterable[Change]) -> str:
    """A diff that `git apply` and `scopekit apply` both read."""
    return "".join(line for change in changes if change.before != change.after for line in _file_diff(change))


def _file_diff(change: Change) -> Iterator[str]:
    old, new = split_lines(change.before or b""), split_lines(change.after or b"")
    yield f"diff --git {_name('a/', change.path)} {_name('b/', change.path)}\n"
    if change.before is None or change.after is None:
        mode = "100755" if (change.mode or 0) & 0o100 else "100644"
        yield f"{'new' if change.before is None else 'deleted'} file mode {mode}\n"
    if not old and not new:
        return
    end = "\t\n" if " " in change.path else "\n"
    yield "--- /dev/null\n" if change.before is None else f"--- {_name('a/', change.path)}{end}"
    yield "+++ /dev/null\n" if change.after is None else f"+++ {_name('b/', change.path)}{end}"
    groups: list[list[Hunk]] = []
    for hunk in hunks(old, new):
        if groups and hunk.start - groups[-1][-1].end <= 2 * CONTEXT_LINES:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    for group in groups:
        first, last = group[0], group[-1]
        lead, trail = min(CONTEXT_LINES, first.start), min(CONTEXT_LINES, len(old) - last.end)
        at = first.start - lead
        yield f"@@ -{_range(at, last.end + trail)} +{_range(first.new_start - lead, last.new_end + trail)} @@\n"
        for hunk in group:
            yield from _marked(" ", old[at : hunk.start])
            yield from _marked("-", old[hunk.start : hunk.end])
            yield from _marked("+", new[hunk.new_start : hunk.new_end])
            at = hunk.end
        yield from _marked(" ", old[at : at + trail])


def _name(side: str, path: str) -> str:
    if not any(character in '"\\' or character < " " for character in path):
        return side + path
    return '"' + side + "".join(f"\\{ord(c):03o}" if c in '"\\' or c < " " else c for c in path) + '"'


def _range(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(mark: str, lines: list[bytes]) -> Iterator[str]:
    for line in lines:
        yield mark + as_text(line) + ("" if line.endswith(b"\n") else "\n\\ No newline at end of file\n")
