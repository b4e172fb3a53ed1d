"""Reasons, and the verdict that they add up to.

Invariant: `allow` is the absence of reasons, and every reason says how to go on.
"""

from collections.abc import Iterable
from typing import Literal, TypedDict

from scopekit.errors import Refused

ASK_CODES = ("shared-token", "shared-rule", "shared-component", "parent-layout", "new-dependency")
MAX_AFFECTED = 12
MAX_DESCRIBED = 8

NEXT_STEP = {
    "shared-token": "Set the value on the element itself instead",
    "shared-rule": "Give the element a class and a rule of its own instead",
    "shared-component": "Pass a prop or class where this one is used instead",
    "parent-layout": "Use the element's own margin, size or alignment instead",
    "new-dependency": "Use what the project already depends on instead",
    "outside-scope": "Leave that as it is, or ask the user for `scopekit scope widen`.",
    "outside-root": "Write inside the project, or ask the user to make this change.",
    "protected-path": "Ask the user to make this change.",
    "generated-file": "Change the source that it is made from.",
    "syntax-error": "Correct the new content and try again.",
    "unresolved-target": "Name one element with `--at FILE:LINE:COLUMN`; `scopekit locate` lists candidates.",
}


class Reason(TypedDict):
    code: str
    message: str
    file: str | None
    line: int | None
    affects: list[str]
    """What else would change, each as `FILE:LINE <tag>`."""


class Judgement(TypedDict):
    verdict: Literal["allow", "ask", "deny"]
    reasons: list[Reason]


def reason(
    code: str, file: str | None, line: int | None, cause: str, affects: Iterable[str] = (), next_step: str = ""
) -> Reason:
    listed = list(dict.fromkeys(affects))
    if len(listed) > MAX_AFFECTED:
        listed[MAX_AFFECTED:] = [f"and {len(listed) - MAX_AFFECTED} more"]
    next_step = next_step or NEXT_STEP[code] + ", or get the user's consent." * (code in ASK_CODES)
    return Reason(code=code, message=f"{cause} {next_step}", file=file, line=line, affects=listed)


def judgement(reasons: Iterable[Reason]) -> Judgement:
    distinct = {(found["code"], found["file"], found["line"]): found for found in reasons}.values()
    ordered = sorted(distinct, key=lambda found: found["code"] in ASK_CODES)
    verdict: Literal["ask", "deny"] = "ask" if all(found["code"] in ASK_CODES for found in ordered) else "deny"
    return Judgement(verdict=verdict if ordered else "allow", reasons=ordered)


def describe(reasons: list[Reason]) -> str:
    """The reasons as a few lines for a person or an agent."""
    lines = []
    for found in reasons[:MAX_DESCRIBED]:
        place = ":".join(str(part) for part in (found["file"], found["line"]) if part)
        lines.append(f"{place + ': ' if place else ''}{found['code']}: {found['message']}")
        if found["affects"]:
            lines.append(f"  {'candidates' if found['code'] == 'unresolved-target' else 'also changes'}: ")
            lines[-1] += ", ".join(found["affects"])
    if len(reasons) > MAX_DESCRIBED:
        lines.append(f"and {len(reasons) - MAX_DESCRIBED} more")
    return "\n".join(lines)


def require_allowed(judged: Judgement) -> None:
    if judged["reasons"]:
        raise Refused(judged["reasons"][0]["code"], describe(judged["reasons"]))
