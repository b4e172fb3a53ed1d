"""What the post-check reports, and the line that sums it up on a variant's card.

Invariant: `autoReject` is always false. The person who looks at the variant decides.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypedDict

MAX_IDS_ON_CARD = 5
MAX_MATCH_LENGTH = 200


class Pattern(NamedTuple):
    name: str
    category: str
    severity: Literal["error", "warn"]
    advice: str


CONTRAST = "CONTRAST"
PATTERNS = {
    "BAN-01": Pattern("Side-Stripe Borders", "decoration", "warn", "Mark it with a tint, an icon or a full border."),
    "BAN-02": Pattern("Gradient Text", "decoration", "warn", "Use a solid colour; stress it by weight or size."),
    "BAN-03": Pattern("Bounce/Elastic Easing", "motion", "warn", "Use an ease-out curve that does not overshoot."),
    "BAN-05": Pattern("Pure Black Dark Mode", "color", "warn", "Use a very dark, slightly tinted surface."),
    "BAN-06": Pattern("Disabling Zoom", "accessibility", "error", "Let people zoom to at least 200%."),
    "BAN-07": Pattern("Naked outline: none", "accessibility", "error", "Show focus with a ring or an outline."),
    "BAN-08": Pattern("transition: all", "motion", "warn", "Name the properties that should move."),
    "BAN-09": Pattern("scale(0) Animation Entry", "motion", "warn", "Start near scale(0.95), and fade in."),
    "BAN-11": Pattern("Tinted Image Outline", "decoration", "warn", "Use black or white at a low opacity."),
    "BAN-12": Pattern("transition: all (property)", "motion", "warn", "Name the properties that should move."),
    "BAN-13": Pattern("will-change: all", "performance", "warn", "Name one property, and only while it moves."),
    CONTRAST: Pattern("Low Text Contrast", "accessibility", "error", "Darken or lighten the text or its background."),
}


class Finding(TypedDict):
    ruleId: str
    category: str
    name: str
    severity: str
    file: str
    line: int
    column: int
    match: str
    references: list[str]
    advice: str


class Report(TypedDict):
    findings: list[Finding]
    errorCount: int
    warnCount: int
    autoReject: bool


def finding(rule_id: str, file: str, line: int, column: int, match: str) -> Finding:
    pattern = PATTERNS[rule_id]
    reference = f"reference/anti-patterns.md#{rule_id}"
    return {
        "ruleId": rule_id,
        "category": pattern.category,
        "name": pattern.name,
        "severity": pattern.severity,
        "file": file,
        "line": line,
        "column": column,
        "match": " ".join(match.split())[:MAX_MATCH_LENGTH],
        "references": ["https://www.w3.org/TR/WCAG22/#contrast-minimum" if rule_id == CONTRAST else reference],
        "advice": pattern.advice,
    }


def report(findings: Iterable[Finding]) -> Report:
    ordered = sorted(findings, key=lambda each: (each["file"], each["line"], each["column"], each["ruleId"]))
    errors = sum(each["severity"] == "error" for each in ordered)
    return {"findings": ordered, "errorCount": errors, "warnCount": len(ordered) - errors, "autoReject": False}


def card_text(result: Report) -> str:
    if not result["findings"]:
        return "clean — no anti-patterns"
    counts = ((result["errorCount"], "error"), (result["warnCount"], "warn"))
    tally = ", ".join(f"{count} {severity}" for count, severity in counts if count)
    ids = list(dict.fromkeys(each["ruleId"] for each in result["findings"]))
    more = f", +{len(ids) - MAX_IDS_ON_CARD} more" if len(ids) > MAX_IDS_ON_CARD else ""
    return f"{len(result['findings'])} issue(s): {tally} — {', '.join(ids[:MAX_IDS_ON_CARD])}{more}"
