"""How closely a route's pattern fits an address, in the spellings of React Router, Next.js and TanStack Router."""

from __future__ import annotations

import re
from typing import NamedTuple

from scopekit.parsers.css.sheet import HOLE

NO_ADDRESS = "/.."
"""A pattern that nothing fits, since a browser resolves such a segment away."""
_ANY_REST = re.compile(r"\*.*|\$|\[\[\.\.\..*|:\w+\*")
_SOME_REST = re.compile(r"\[\.\.\..*|:\w+\+")
_PARAMETER = re.compile(r"[:$\[].*")
_IN_BRACES = re.compile(r"(.*)\{(-?)\$(\w*)\}(.*)")
# In the proportions of React Router's own scores. An end counts only against a rest that takes nothing.
_STATIC, _AFFIXED, _DYNAMIC, _END, _REST = 11, 5, 4, 0, -1
Fit = tuple[int, ...]
"""What each segment of a pattern is worth."""


class Matching(NamedTuple):
    """How a router chooses among its routes."""

    from_left: bool = False
    """The first segment in which two patterns differ decides, and not the sum of all."""
    is_rooted: bool = False
    """No base path can stand before the patterns."""

    def rank(self, fit: Fit) -> Fit:
        return fit if self.from_left else (sum(fit),)


def is_telling(fit: Fit) -> bool:
    """False if the pattern would have fitted any address."""
    return max(fit, default=_REST) > _REST


def fit_of(pattern: list[str], segments: list[str]) -> Fit | None:
    """`segments` are in lower case."""
    if not pattern:
        return None if segments else (_END,)
    first, rest = pattern[0], pattern[1:]
    braced = _IN_BRACES.fullmatch(first.lower())
    if _ANY_REST.fullmatch(first) or _SOME_REST.fullmatch(first):
        return (_REST,) if segments or _ANY_REST.fullmatch(first) else None
    if HOLE in first:
        tails = (fit_of(rest, segments[start:]) for start in range(len(segments) + 1))
        return next((tail[:-1] for tail in tails if tail is not None), None)
    if braced and not braced[3]:
        return (_REST,) if _has_affixes("/".join(segments), braced) else None
    is_optional = bool(braced[2]) if braced else first.endswith("?")
    fits = [fit_of(rest, segments)] if is_optional else []
    if segments and (worth := _worth(first, braced, segments[0])) and (tail := fit_of(rest, segments[1:])) is not None:
        fits.append((worth, *tail))
    return max((fit for fit in fits if fit is not None), key=sum, default=None)


def _worth(written: str, braced: re.Match[str] | None, segment: str) -> int:
    if braced:
        return _has_affixes(segment, braced) * (_AFFIXED if braced[1] or braced[4] else _DYNAMIC)
    return _DYNAMIC if _PARAMETER.fullmatch(written) else _STATIC * (segment == written.rstrip("?").lower())


def _has_affixes(text: str, braced: re.Match[str]) -> bool:
    return text.startswith(braced[1]) and text[len(braced[1]) :].endswith(braced[4])
