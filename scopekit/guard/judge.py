"""The verdict on a set of changes.

Invariant: the contents are judged, not the request that led to them, and every file is judged. An edit of the
element or of its own rules is settled from the scope alone; the graph is loaded only for the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scopekit.guard import paths
from scopekit.guard.markup import Edit, judge_markup
from scopekit.guard.reach import Reach
from scopekit.guard.scope import Scope
from scopekit.guard.verdict import Judgement, Reason, judgement, reason, require_allowed
from scopekit.parsers.dialects import SCRIPT_SUFFIXES, SOURCE_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.summary import Summary
from scopekit.transaction.change import Change, as_bytes, combined, real_path

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

UNREADABLE = ("syntax-error", "too-large", "too-deep", "parser-failure", "minified", "not-text")


def judge(root: str, scope: Scope, changes: Iterable[Change], graph: Graph | None = None) -> Judgement:
    """`graph`, if the caller has one that is fresh, only saves loading another."""
    reasons = [scope.unresolved] if scope.unresolved else []
    inside = []
    for change in changes:
        path = real_path(root, change.path, follow=change.after is not None)
        if path is None:
            reasons.append(reason("outside-root", change.path, None, "This path leads outside the project."))
        elif change.before != change.after and not paths.within(path, paths.OPEN):
            if refusal := paths.closed(root, scope, path, change.before):
                reasons.append(refusal)
            elif not scope.unresolved:
                inside.append(change._replace(path=path))
    reach = Reach(root, scope, combined(inside), graph)
    found = _judge_contents(reach)
    # Earlier edits may have given the target new rules, files or definitions, which the stored scope cannot know.
    if any(one["code"] != "syntax-error" for one in found) and reach.is_behind():
        reach.catch_up()
        found = _judge_contents(reach)
    return judgement(reasons + found)


def hold_to_active_scope(root: str, changes: Iterable[Change], graph: Graph | None = None) -> None:
    """Raise `Refused` if a scope is active and the changes leave it."""
    from scopekit.guard.active import load_scope

    if scope := load_scope(root):
        require_allowed(judge(root, scope, changes, graph))


def _judge_contents(reach: Reach) -> list[Reason]:
    reasons = (found for change in reach.changes for found in _judge_file(Edit(change, reach.scope, reach)))
    return [found for found in reasons if found["code"] not in reach.scope.accepted]


def _judge_file(edit: Edit) -> Iterator[Reason]:
    path, scope, change = edit.path, edit.scope, edit.change
    is_source = path.endswith(SOURCE_SUFFIXES) or path in scope.regions
    is_granted = paths.within(path, scope.granted)
    is_whole = path in scope.files or (change.before is None and edit.reach.is_imported_by_target(path))
    name = path.rpartition("/")[2]
    if is_source and (is_granted or is_whole or path in scope.regions or path.endswith(STYLE_SUFFIXES)):
        errors = _errors(path, edit.after, edit.new)
        if errors and len(errors) > len(_errors(path, edit.before, edit.old)):
            yield reason("syntax-error", path, errors[0], "The result would not parse.")
            return
    if is_granted or (is_whole and not is_source and change.after is not None):
        return
    if change.after is None:
        from scopekit.guard.check import is_made_since_baseline

        if not (is_whole and is_made_since_baseline(edit.reach.root, path)):
            yield reason("outside-scope", path, None, "The file would be deleted or renamed.")
    elif path.endswith(STYLE_SUFFIXES):
        yield from _judge_stylesheet(edit)
    elif is_whole or path in scope.regions or (is_source and b"<style" in edit.before and edit.old.sheets):
        yield from judge_markup(edit, is_whole=is_whole)
    elif name.startswith("tailwind.config."):
        yield reason("shared-token", path, None, "Every element that uses a Tailwind class takes values from this.")
    else:
        from scopekit.guard.imports import judge_manifest

        cause = f"This file is not part of {scope.target}."
        if change.before is None:
            cause += " A new file is in scope once the element's file imports it."
        first = next((n for n, (a, b) in enumerate(zip(edit.before, edit.after, strict=False)) if a != b), 0)
        manifest = judge_manifest(change) if name == "package.json" else None
        yield manifest or reason("outside-scope", path, edit.line(first), cause)


def _errors(path: str, source: bytes, summary: Summary) -> list[int]:
    """The lines that do not parse. The JSX grammar takes any closing tag for any opening one, and no compiler does."""
    lines = [found.line for found in summary.diagnostics if found.code in UNREADABLE]
    for element in summary.elements if path.endswith(SCRIPT_SUFFIXES) else ():
        closing = b"".join(source[source.rfind(b"<", element.start, element.end) : element.end].split())
        if source.startswith(b"<", element.start) and not closing.endswith((b"/>", b"</%s>" % as_bytes(element.label))):
            lines.append(element.line)
    return lines


def _judge_stylesheet(edit: Edit) -> Iterator[Reason]:
    from scopekit.guard.rules import judge_sheets

    own = edit.scope.selectors.get(edit.path)
    reasons, changes_css = judge_sheets(edit.path, edit.old.sheets, edit.new.sheets, own or (), edit.reach)
    yield from reasons
    if not changes_css and not own and edit.path not in edit.scope.files:
        yield reason("outside-scope", edit.path, None, f"This file has no rule of {edit.scope.target}'s own.")
