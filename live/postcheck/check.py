"""Run the post-check on a variant.

Invariant: a variant answers only for what it brought. A finding that the file had before is not reported, even on a
line that the variant edited; one that it caused by taking something away is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from live.postcheck.blocks import Block, Style, blocks_in
from live.postcheck.findings import CONTRAST, Finding, finding
from live.postcheck.rules import RULES
from scopekit.codemod.tailwind.theme import Theme
from scopekit.parsers.positions import position_at

LARGE_TEXT_PIXELS = 24
LARGE_BOLD_TEXT_PIXELS = 18.66


def _offences(blocks: Iterable[Block]) -> list[tuple[str, Style]]:
    owners: dict[object, list[Block]] = {}
    for block in blocks:
        owners.setdefault(id(block) if block.owner is None else block.owner, []).append(block)
    found = {
        (style.start, style.written, rule_id): (rule_id, style)
        for related in owners.values()
        for block in related
        for style in block.styles
        for rule_id, rule in RULES.items()
        if rule(style, block, related)
    }
    return [found[key] for key in sorted(found)]


def check_files(
    changes: Mapping[str, tuple[bytes | None, bytes | None]],
    themes: Callable[[str], Theme | None] = lambda path: None,
) -> list[Finding]:
    """Findings in each file's new content that its old content did not have. None stands for no file."""
    findings = []
    for path, (before, after) in changes.items():
        theme = themes(path)
        if not after or not (offences := _offences(blocks_in(path, after, theme))):
            continue
        old = Counter(
            (rule_id, style.name, style.value) for rule_id, style in _offences(blocks_in(path, before or b"", theme))
        )
        old_lines, new_lines = Counter((before or b"").split(b"\n")), after.split(b"\n")
        placed = [(*position_at(after, style.start), rule_id, style) for rule_id, style in offences]
        # Of several alike, those on lines that were there before are the old ones.
        for line, column, rule_id, style in sorted(placed, key=lambda each: new_lines[each[0] - 1] not in old_lines):
            old[rule_id, style.name, style.value] -= 1
            if old[rule_id, style.name, style.value] < 0:
                findings.append(finding(rule_id, path, line, column, style.written))
    return findings


def check_contrast(
    ratio: float, font_px: float, weight: float, file: str, line: int, column: int, before: float | None = None
) -> list[Finding]:
    """A finding if text measured in the page is below WCAG AA, unless it was no better `before` the variant."""
    is_large = font_px >= LARGE_TEXT_PIXELS or (weight >= 700 and font_px >= LARGE_BOLD_TEXT_PIXELS)
    needed = 3.0 if is_large else 4.5
    if ratio >= needed or (before is not None and round(before, 2) <= round(ratio, 2)):
        return []
    # Rounded down, so that 4.499 does not read as a pass.
    return [finding(CONTRAST, file, line, column, f"{int(ratio * 100) / 100:g}:1, needs {needed:g}:1")]
