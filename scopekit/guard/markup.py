"""Judge a change to a file of markup or code, in whatever syntax.

Invariant: every changed byte is accounted for. It lies in a span of the target's own, in the imports, in CSS, in a
region with a known meaning, or it is outside the scope.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.guard.scope import Region, Scope
from scopekit.guard.spans import Span, edits, follow, padded, shifted, strays, wholes
from scopekit.guard.verdict import Reason, reason
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, summarize
from scopekit.parsers.positions import line_at
from scopekit.parsers.summary import Function, Summary
from scopekit.transaction.change import Change, as_bytes
from scopekit.transaction.diff import Hunk

if TYPE_CHECKING:
    from scopekit.guard.reach import Reach

PAGE_WIDE_TAGS = ("style", "link")
CAUSES = {
    "shared-component": "Other instances are made from this markup too.",
    "shared-rule": "Other elements take these styles too.",
    "shared-token": "Other elements take this value too.",
    "parent-layout": "This lays out the element's siblings too.",
}


class Edit:
    """One file's change, and its contents parsed when first needed."""

    def __init__(self, change: Change, scope: Scope, reach: Reach) -> None:
        self.change, self.scope, self.reach = change, scope, reach
        self.path, self.before, self.after = change.path, change.before or b"", change.after or b""

    @cached_property
    def old(self) -> Summary:
        return summarize(self.path, self.before)

    @cached_property
    def new(self) -> Summary:
        return summarize(self.path, self.after)

    def line(self, offset: int) -> int:
        return line_at(self.before, offset)


def judge_markup(edit: Edit, *, is_whole: bool) -> Iterator[Reason]:
    """With `is_whole`, all of the file is in scope, and only what reaches beyond a file is judged."""
    before, after = edit.before, edit.after
    regions = [] if is_whole else _current_regions(edit)
    if regions is None:
        yield reason("unresolved-target", edit.path, None, f"{edit.scope.target} is no longer in this file.")
        return
    own = [(region.start, region.end) for region in regions if region.role == "own"]
    pairs = [(a, b) for a, b in zip(own, follow(before, after, own, wholes(edit.new)), strict=True) if b]
    if is_whole:
        pairs = [((0, len(before)), (0, len(after)))]
    inside = b"\n".join(after[start:end] for _, (start, end) in pairs)
    outside = list(strays(before, after, pairs))
    if b"&" in inside and _sibling_selectors(after) > _sibling_selectors(before):
        yield reason(
            "shared-rule", edit.path, edit.line(pairs[0][0][0]), "`& +` and `& ~` style the element's siblings."
        )
    if outside or is_whole or any(word in inside for word in (b"import", b"require(", b"<style", b"<link")):
        yield from _judge_beyond(edit, regions, pairs, inside)


def _sibling_selectors(content: bytes) -> int:
    return len(re.findall(rb"""[\["'`]&[\s_]*[+~]""", content))


def _current_regions(edit: Edit) -> list[Region] | None:
    """The scope's regions in the file as it is before this change. None if the target is gone from it."""
    regions = edit.scope.regions.get(edit.path, [])
    source = as_bytes(edit.scope.sources.get(edit.path, ""))
    if not regions or source == edit.before:
        return regions
    own = [(region.start, region.end) for region in regions if region.role == "own"]
    found = [Region(*span, "own") for span in follow(source, edit.before, own, wholes(edit.old)) if span]
    if own and not found:
        return None
    # A template is edited in place, and what stands in it may have been rewritten from its first byte to its last.
    changed = edits(source, edit.before) if any(region.role == "template" for region in regions) else []
    templates = (region for region in regions if region.role == "template")
    return found + [
        r._replace(start=shifted(changed, r.start), end=shifted(changed, r.end, is_end=True)) for r in templates
    ]


def _judge_beyond(edit: Edit, regions: list[Region], pairs: list[tuple[Span, Span]], inside: bytes) -> Iterator[Reason]:
    from scopekit.guard.imports import import_block, judge_imports

    path, before, after, old, new = edit.path, edit.before, edit.after, edit.old, edit.new
    borders = {offset for span, _ in pairs for offset in padded(before, span)}
    skipped = list(pairs)
    (end, notes), (new_end, new_notes) = import_block(path, before), import_block(path, after)
    if notes == new_notes and all(end <= a[0] and new_end <= b[0] for a, b in pairs):
        skipped.append(((0, end), (0, new_end)))
    rest = bytearray(before)
    for (start, stop), _ in [*pairs, ((0, end), None)]:
        rest[start:stop] = b" " * (stop - start)
    yield from judge_imports(edit.change, old, new, bytes(rest).strip(), edit.reach)
    if old.sheets or new.sheets:
        from scopekit.guard.rules import judge_sheets

        yield from judge_sheets(path, old.sheets, new.sheets, edit.scope.selectors.get(path, ()), edit.reach)[0]
        for sheet, new_sheet in zip(old.sheets, new.sheets, strict=False):
            if not any(start <= sheet.start < stop for (start, stop), _ in pairs):
                skipped.append(((sheet.start, sheet.end), (new_sheet.start, new_sheet.end)))
    known = _page_wide(before, old)
    for text, line in _page_wide(after, new).items():
        if text not in known and text in inside:
            yield reason("shared-rule", path, line, "A <style> or <link> element styles the whole page.")
    outside = list(strays(before, after, sorted(skipped)))
    if outside and _only_endings_differ(before, after, outside):
        cause = "The file's line endings or byte order mark would change."
        yield reason("outside-scope", path, edit.line(outside[0].start), cause, next_step="Edit just the element.")
        return
    if outside and (widened := _with_new_names(old, new)):
        from scopekit.guard.new_props import wiring_among

        wiring = wiring_among(edit, outside, widened)
        outside = [hunk for hunk in outside if hunk not in wiring]
    touched: dict[Region, list[Hunk]] = {}
    for hunk in outside:
        if hunk.start == hunk.end and hunk.start in borders and _is_comment(path, after[hunk.new_start : hunk.new_end]):
            continue
        around = [r for r in regions if r.role != "own" and r.start <= hunk.start and hunk.end <= r.end]
        # What is inserted right before or after an element is beside it, not in it.
        around = [r for r in around if r.start < hunk.end or hunk.start < hunk.end or r.role == "parent-layout"]
        if around:
            touched.setdefault(min(around, key=lambda region: region.end - region.start), []).append(hunk)
        elif hunk.start == hunk.end and hunk.start in borders:
            cause = "This adds content beside the element, which moves its siblings."
            affects = (found for region in regions if region.role == "parent-layout" for found in region.affects)
            yield reason("parent-layout", path, edit.line(hunk.start), cause, affects)
        elif not _defines_what_the_target_uses(edit, hunk, inside):
            first, last = edit.line(hunk.start), edit.line(max(hunk.start, hunk.end - 1))
            lines = f"Line {first} is" if first == last else f"Lines {first}-{last} are"
            cause = f"{lines} not part of {edit.scope.target}."
            if hunk.start == hunk.end and new.bindings.keys() - old.bindings.keys():
                cause += " A new top-level definition is in scope once the element uses it, so edit the element first."
            yield reason("outside-scope", path, first, cause)
    for region, found in touched.items():
        yield from _judge_region(edit, region, found)


def _with_new_names(old: Summary, new: Summary) -> list[tuple[Function, set[str]]]:
    """Each component that comes to bind more names, as it was before, with those names."""
    return [
        (was, names)
        for was, now in zip(old.functions, new.functions, strict=False)
        if was.name == now.name and (names := now.body.bindings.keys() - {*was.body.bindings, *old.bindings})
    ]


def _is_comment(path: str, text: bytes) -> bool:
    pattern = rb"<!--(?:(?!-->).)*-->" if path.endswith(DOCUMENT_SUFFIXES) else rb"\{/\*(?:(?!\*/).)*\*/\}"
    return re.fullmatch(pattern, text.strip(), re.DOTALL) is not None


def _page_wide(content: bytes, summary: Summary) -> dict[bytes, int]:
    """The elements that style the page with CSS that the summary does not hold as a sheet."""
    return {
        content[element.start : element.end]: element.line
        for element in summary.elements
        if element.label in PAGE_WIDE_TAGS
        and not any(element.start <= sheet.start < element.end for sheet in summary.sheets)
    }


def _only_endings_differ(before: bytes, after: bytes, outside: list[Hunk]) -> bool:
    def plain(content: bytes) -> bytes:
        return content.replace(b"\r", b"").removeprefix(BOM_UTF8)

    return all(
        plain(before[start:end]) == plain(after[new_start:new_end]) for start, end, new_start, new_end in outside
    )


def _defines_what_the_target_uses(edit: Edit, hunk: Hunk, inside: bytes) -> bool:
    """Whether a hunk only inserts new top-level definitions, such as a styled component, that the target names."""
    if hunk.start < hunk.end:
        return False
    names = edit.new.bindings.keys() - edit.old.bindings.keys()
    # A diff may cut an insertion anywhere, so slide it back to the start of a line.
    slack = hunk.new_start - (edit.after.rfind(b"\n", 0, hunk.new_start) + 1)
    if edit.after[hunk.new_start - slack : hunk.new_start] != edit.after[hunk.new_end - slack : hunk.new_end]:
        slack = 0
    text = edit.after[hunk.new_start - slack : hunk.new_end - slack]
    statements = re.findall(rb"(?m)^(?![\s`)\]}]|//|/\*|#|$)(?:(?:export|const|function|def)\s+)*([\w$]*)", text)
    if not statements or b"createGlobalStyle" in text or not all(name.decode() in names for name in statements):
        return False
    own_text = inside or edit.reach.own_text()
    return all(re.search(rb"\b%s\b" % re.escape(name), own_text) for name in statements)


def _judge_region(edit: Edit, region: Region, found: list[Hunk]) -> Iterator[Reason]:
    first, last = found[0], found[-1]
    line = edit.line(first.start)
    start, end = first.new_start - (first.start - region.start), last.new_end + (region.end - last.end)
    if region.role in CAUSES:
        yield reason(region.role, edit.path, line, CAUSES[region.role], region.affects)
    elif region.role == "template":
        yield from _judge_template(edit, region, start, end, line)
    else:
        from scopekit.guard.supply import judge_supply

        yield from judge_supply(edit, region, (start, end), line)


def _judge_template(edit: Edit, region: Region, start: int, end: int, line: int) -> Iterator[Reason]:
    """The region includes the backticks, and must still be one template."""
    from scopekit.guard.rules import is_confined, rule_edits
    from scopekit.parsers.css.blocks import hole_spans
    from scopekit.parsers.css.parse import parse_sheet
    from scopekit.parsers.css.sheet import SELF

    text = bytearray(edit.after[start:end])
    for hole_start, hole_end in reversed(hole_spans(bytes(text))):
        del text[hole_start:hole_end]
    if not re.fullmatch(rb"(?s)`(?:[^`\\]|\\.)*+`", text):
        yield reason("outside-scope", edit.path, line, f"This goes past the styles of {edit.scope.target}.")
        return
    old, old_errors = parse_sheet(edit.before, "template", region.start + 1, region.end - 1)
    new, errors = parse_sheet(edit.after, "template", start + 1, end - 1)
    if len(errors) > len(old_errors):
        yield reason("syntax-error", edit.path, errors[0].line, errors[0].message)
    for rule, _, _ in rule_edits(old.rules, new.rules):
        if not all(is_confined(selector, [SELF]) for selector in rule.selectors):
            yield reason("shared-rule", edit.path, rule.line, f"`{rule.head}` matches elements outside this one.")
