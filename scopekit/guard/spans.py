"""Find spans again after an edit, and list what changed outside them.

Invariant: a span is only ever found as one whole element or function of the new content, or as nothing. Whichever
is chosen, all other bytes are compared, so a poor choice can refuse an edit but never hide one.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TypeAlias

from scopekit.parsers.summary import Summary
from scopekit.transaction.diff import Hunk, hunks, split_lines

Span: TypeAlias = tuple[int, int]
TOKEN = rb"[\w\x80-\xff]+|\s+|."
MAX_TOKEN_PAIRS = 4_000_000  # Past this, a rewritten block counts as one edit.


def wholes(summary: Summary) -> list[Span]:
    return [(whole.start, whole.end) for group in (summary.elements, summary.functions) for whole in group]


def edits(old: bytes, new: bytes) -> list[Hunk]:
    """The changed bytes: first by line, then word by word within the lines that differ."""
    found = []
    for start, end, new_start, new_end in _byte_hunks(split_lines(old), split_lines(new)):
        words, new_words = re.findall(TOKEN, old[start:end]), re.findall(TOKEN, new[new_start:new_end])
        if len(words) * len(new_words) > MAX_TOKEN_PAIRS:
            found.append(Hunk(start, end, new_start, new_end))
        else:
            inner = _byte_hunks(words, new_words)
            found += [Hunk(start + a, start + b, new_start + c, new_start + d) for a, b, c, d in inner]
    return found


def _byte_hunks(old: list[bytes], new: list[bytes]) -> list[Hunk]:
    at, new_at = (list(accumulate(map(len, parts), initial=0)) for parts in (old, new))
    return [Hunk(at[a], at[b], new_at[c], new_at[d]) for a, b, c, d in hunks(old, new)]


def shifted(changed: list[Hunk], offset: int, *, is_end: bool = False) -> int:
    """Where an offset is after some edits. Text inserted exactly there falls outside the span that it bounds."""
    index = bisect_right(changed, offset - is_end, key=lambda hunk: hunk.start)
    if not index:
        return offset
    last = changed[index - 1]
    if offset >= last.end:
        return offset + last.new_end - last.end
    return last.new_end if is_end else last.new_start


def follow(old: bytes, new: bytes, spans: Sequence[Span], wholes: Sequence[Span]) -> list[Span | None]:
    """Each span (sorted, apart) as one of `wholes`, as an empty span if it was deleted, or None if it is lost."""
    if old == new:
        return list(spans)
    bounds = [0, *(offset for span in spans for offset in span), len(old)]
    gaps = [old[start:end].strip() for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
    by_start = dict(sorted(wholes))
    return _between_gaps(new, gaps, by_start) or _by_likeness(old, new, spans, gaps, by_start)


def _skip_space(content: bytes, at: int) -> int:
    while content[at : at + 1].isspace():
        at += 1
    return at


def _between_gaps(new: bytes, gaps: list[bytes], wholes: dict[int, int]) -> list[Span | None] | None:
    """The usual case: all that lies between the spans is as it was."""
    at = _skip_space(new, 0)
    if not new.startswith(gaps[0], at):
        return None
    at += len(gaps[0])
    found: list[Span | None] = []
    for gap in gaps[1:]:
        start = _skip_space(new, at)
        end = wholes.get(start, start)
        if not new.startswith(gap, _skip_space(new, end)):
            end = start
        at = _skip_space(new, end)
        if not new.startswith(gap, at):
            return None
        at += len(gap)
        found.append((start, end))
    return None if new[at:].strip() else found


def _by_likeness(
    old: bytes, new: bytes, spans: Sequence[Span], gaps: list[bytes], wholes: dict[int, int]
) -> list[Span | None]:
    changed = edits(old, new)
    found: list[Span | None] = []
    taken = 0
    for index, (start, end) in enumerate(spans):
        text = old[start:end]
        guess = shifted(changed, start), shifted(changed, end, is_end=True)
        is_unique = old.count(text) == 1 == new.count(text)
        left, right = gaps[index][-200:], gaps[index + 1][:200]
        fits: list[tuple[int, Span]] = []
        for whole in wholes.items():
            same = whole[1] - whole[0] == len(text) and new.startswith(text, whole[0])
            leads = new[max(0, whole[0] - 400) : whole[0]].rstrip().endswith(left) and bool(left)
            trails = new.startswith(right, _skip_space(new, whole[1])) and bool(right)
            signs = (whole[0] == guess[0]) + (whole[1] == guess[1]) + leads + trails + 2 * (same and is_unique)
            if whole[0] < taken or signs + same < 2:
                continue
            # A neighbour that slid into the place of a deleted element is not that element.
            content = new[whole[0] : whole[1]]
            if not same and (content in old[:start] or content in old[end:]) and not (leads and trails):
                continue
            # Of two new elements in its place, each has one of its ends, and neither need be it.
            if (
                same
                or ((leads or whole[0] == guess[0]) and (trails or whole[1] == guess[1]))
                or _is_akin(text, content)
            ):
                fits.append((signs + 2 * same, whole))
        best = max(fits, key=lambda fit: (fit[0], -abs(fit[1][0] - guess[0])))[1] if fits else None
        if best is None and guess[0] >= taken and not new[guess[0] : guess[1]].strip():
            best = (guess[0], guess[0])
        found.append(best)
        taken = best[1] if best else taken
    return found


def _is_akin(old: bytes, new: bytes) -> bool:
    """Whether most of the words in two pieces of source are the same."""
    words, new_words = set(re.findall(rb"\w+", old)), set(re.findall(rb"\w+", new))
    return 2 * len(words & new_words) > len(words | new_words)


def strays(old: bytes, new: bytes, pairs: Sequence[tuple[Span, Span]]) -> Iterator[Hunk]:
    """The edits outside matching spans. Space next to a span, and brackets around it, count as part of it."""
    at = new_at = 0
    for span, new_span in [*pairs, ((len(old), len(old)), (len(new), len(new)))]:
        (start, end), (new_start, new_end) = padded(old, span), padded(new, new_span)
        gap, new_gap = old[at:start], new[new_at:new_start]
        if gap == new_gap:
            pass
        elif at and new_gap.endswith(gap):  # A diff might place the same insertion further from the span.
            yield Hunk(at, at, new_at, new_start - len(gap))
        elif new_gap.startswith(gap):
            yield Hunk(start, start, new_at + len(gap), new_start)
        else:
            yield from (Hunk(at + a, at + b, new_at + c, new_at + d) for a, b, c, d in edits(gap, new_gap))
        at, new_at = max(at, end), max(new_at, new_end)


def padded(content: bytes, span: Span) -> Span:
    start, end = span
    while start and content[start - 1 : start].isspace():
        start -= 1
    end = _skip_space(content, end)
    # Only where brackets can be nothing but grouping: not after a name, as in a call, nor in markup text.
    grouped = content[start - 1 : start] == b"(" and content[end : end + 1] == b")" and span[0] < span[1]
    if grouped and content[max(0, start - 80) : start - 1].rstrip().endswith(
        (b"return", b"=>", b"&&", b"?", b":", b"=")
    ):
        return padded(content, (start - 1, end + 1))
    return start, end
