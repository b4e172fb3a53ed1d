"""Resolve a nested selector list against its parent's, as text.

Invariant: the result matches the same elements with the same specificity as the browser's or the compiler's.
"""

from __future__ import annotations

import re

MAX_SELECTORS = 512
"""Lists that multiply past this are joined with `:is()`, which matches the same elements."""

_PUNCTUATION = re.compile(r"""\\.|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[][(){},&:>+~\s]""", re.DOTALL)


def split_outside_brackets(text: str, separators: str = ",") -> list[str]:
    """The non-empty parts between separators (`,`, `:`, combinators or a space) outside brackets and strings."""
    parts = []
    depth = begin = 0
    for match in _PUNCTUATION.finditer(text):
        token = match[0]
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        elif not depth and (" " if token.isspace() else token) in separators:
            parts.append(text[begin : match.start()])
            begin = match.end()
    parts.append(text[begin:])
    return [stripped for part in parts if (stripped := part.strip())]


def nest(parents: tuple[str, ...], written: str, *, native: bool) -> tuple[str, ...]:
    """`native` is the browser's nesting, where `&` means `:is(parents)`. Preprocessors paste each parent's text."""
    selectors = split_outside_brackets(written) if "," in written else [written]
    if not parents:
        return tuple(selectors)
    pieces = [_around_ampersands(selector) for selector in selectors]
    has_suffix = any(piece[:1].isalnum() or piece[:1] in ("-", "_") for each in pieces for piece in each[1:])
    too_many = len(parents) * len(selectors) > MAX_SELECTORS
    if len(parents) > 1 and (too_many or (native and not has_suffix)):
        parents = (f":is({', '.join(parents)})",)
    resolved = []
    for parent in parents:
        inner = f":is({parent})" if native and not has_suffix and _needs_wrapping(parent) else parent
        for first, *rest in pieces:
            if not rest:
                resolved.append(f"{parent} {first}")
            else:
                resolved.append((first + inner if first else parent) + inner.join(rest))
    return tuple(resolved)


def _needs_wrapping(parent: str) -> bool:
    return parent[:1] not in ".#[:" or len(split_outside_brackets(parent, " >+~")) > 1


def _around_ampersands(selector: str) -> list[str]:
    cuts = [match.start() for match in _PUNCTUATION.finditer(selector) if match[0] == "&"] if "&" in selector else []
    return [selector[begin + 1 : end] for begin, end in zip([-1, *cuts], [*cuts, len(selector)], strict=True)]
