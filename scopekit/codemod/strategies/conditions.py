"""Whether a conditional style was in force when the user looked.

Invariant: YES and NO are known. A condition that the user brings about (a hover, a print-out, a dark scheme) is NO,
and so is every breakpoint when the window's width is not known, unless the edit must win at every width.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable

from scopekit.graph.styles.matching import MAYBE, NO, YES

PASSING = re.compile(
    r"(?:^|[:\s(/-])(?:hover|focus|active|visited|target|autofill|print|dark|prefers-|forced-colors|motion-reduce"
    r"|contrast-|rtl)(?!=?\w*\])"
)
_COMPARISONS: dict[str, Callable[[float, float], bool]]
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_LENGTH = r"([\d.]+)(px|r?em)?"
_BOUND = re.compile(rf"\((min|max)-width\s*:\s*{_LENGTH}\s*\)")
_RANGE = re.compile(rf"\((?:{_LENGTH}\s*([<>]=?)\s*)?width(?:\s*([<>]=?)\s*{_LENGTH})?\)")


def holds(condition: str, width: int | None, everywhere: bool = False) -> int:
    """For an at-rule such as `@media (min-width: 40em)`, or a state such as `:hover`."""
    if not condition.startswith("@media"):
        return NO if PASSING.search(condition) and "not(" not in condition else MAYBE
    if everywhere and width is None and "width" in condition:
        return MAYBE
    queries = condition.removeprefix("@media").lower().split(",")
    return max(min(_feature(part.strip(), width) for part in re.split(r"\band\b", query)) for query in queries)


def _feature(text: str, width: int | None) -> int:
    if text in ("screen", "only screen", "all"):
        return YES
    if text.startswith("not") or "no-preference" in text or "light" in text or "hover" in text:
        return MAYBE
    if PASSING.search(text) or ("width" in text and width is None):
        return NO
    if width is not None and (bound := _BOUND.fullmatch(text)):
        return YES * _COMPARISONS[">=" if bound[1] == "min" else "<="](width, _pixels(bound[2], bound[3]))
    if width is not None and (span := _RANGE.fullmatch(text)):
        above = not span[3] or _COMPARISONS[span[3]](_pixels(span[1], span[2]), width)
        return YES * (above and (not span[4] or _COMPARISONS[span[4]](width, _pixels(span[5], span[6]))))
    return MAYBE


def _pixels(number: str, unit: str | None) -> float:
    return float(number) * (16 if unit and unit != "px" else 1)
