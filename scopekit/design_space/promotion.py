"""Move a design's overrides into source.

Invariant: with what is left in `overrides.json`, the page looks as it did before. Each part of an override either
reaches source and leaves that file in the same transaction, or stays there untouched with a reason.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from scopekit.codemod.plan.planner import plan
from scopekit.codemod.plan.wishes import Declined, Reach
from scopekit.design_space import layout, models
from scopekit.design_space.commit import commit
from scopekit.design_space.files import DesignFiles, read_document
from scopekit.design_space.models import Json
from scopekit.design_space.parts import Part, split
from scopekit.design_space.precedence import without
from scopekit.design_space.sources import Sources, source_lines
from scopekit.design_space.store import has_effect
from scopekit.errors import ScopekitError
from scopekit.transaction.change import Change

if TYPE_CHECKING:
    from scopekit.graph.project import Graph


def promote(
    graph: Graph,
    design: str | None = None,
    *,
    refs: Sequence[str] | None = None,
    reach: Reach = "instance",
    dry_run: bool = False,
) -> Json:
    """`{transaction, diff, promoted, skipped}`. An entry's own `reach` outranks the one given here."""
    files = DesignFiles(graph.root, design)
    files.require()
    if reach not in ("instance", "all"):
        raise ScopekitError("usage", f"The reach is `instance` or `all`, not {reach!r}.")
    path = f"{files.prefix}overrides.json"
    with files.planning(dry_run):
        content, overrides = read_document(graph.root, path, models.Overrides)
        parts, changes = _plan(Sources(graph, files.name), files, overrides or {}, refs, reach)
        done = [part for part in parts if not part.declined]
        state = [Change(path, content, layout.encode_json(_remainder(overrides, done)))] if done else []
        result = commit(files, graph, changes, state, f"promote {files.name}", dry_run)
    promoted: dict[str, Json] = {}
    for part in sorted(done, key=lambda part: not part.wishes):
        if part.place:
            promoted.setdefault(part.key, {"ref": part.key, **part.place._asdict(), "notes": []})
            promoted[part.key]["notes"] += [*part.remarks, *part.notes]
    skipped: dict[str, Json] = {}
    for part in parts:
        if part.declined:
            skipped.setdefault(part.key, {"ref": part.key, **part.declined._asdict()})
    known = {part.key for part in parts}
    missing = Declined("unknown-ref", f"{path} has no such override.")._asdict()
    unknown = [{"ref": ref, **missing} for ref in refs or () if ref not in known]
    return result | {"promoted": list(promoted.values()), "skipped": [*skipped.values(), *unknown]}


def preview(sources: Sources, files: DesignFiles, overrides: Json) -> list[Json]:
    """For each override, where its element is written and whether `promote` would take all of it."""
    states: dict[str, Json] = {}
    for part in _plan(sources, files, overrides, None, "instance")[0]:
        state = states.setdefault(part.key, {"ref": part.key, "source": None, "promotable": True})
        if part.located and not state["source"]:
            state |= source_lines(part.located)
        if part.declined and state["promotable"]:
            state |= {"promotable": False, "code": part.declined.code, "reason": part.declined.message}
    return list(states.values())


def writable(files: DesignFiles) -> Callable[[str], bool] | None:
    """In a Design Space repository, everything outside the design's folder belongs to the host."""
    return (lambda path: path.startswith(files.prefix)) if files.hosted else None


def _plan(
    sources: Sources, files: DesignFiles, overrides: Json, refs: Sequence[str] | None, reach: Reach
) -> tuple[list[Part], list[Change]]:
    parts = split(sources, overrides, refs, reach)
    while True:
        wanted = [part for part in parts if part.wishes and not part.declined]
        wishes = [wish for part in wanted for wish in part.wishes]
        changes, outcomes = plan(sources.graph, wishes, writable(files)) if wishes else ([], [])
        answers, torn = iter(outcomes), False
        for part in wanted:
            own = [next(answers) for _ in part.wishes]
            part.declined = next((_cause(files, part, each.declined) for each in own if each.declined), None)
            part.place = next((place for outcome in own for place in outcome.places), part.place)
            part.notes = list(dict.fromkeys(note for outcome in own for note in outcome.notes))
            torn |= bool(part.declined) and not all(outcome.declined for outcome in own)
        if not torn:  # Otherwise some edits belong to a part that is staying, so plan again without it.
            break
    for part in parts:
        if stays := next((rival for rival in part.hidden_by if rival.declined or not rival.chosen), None):
            part.declined = Declined(
                "overridden", f"{part.subject} is hidden by the override on {stays.key}, which stays."
            )
    return [part for part in parts if part.chosen or (part.hidden_by and not part.declined)], changes


def _cause(files: DesignFiles, part: Part, declined: Declined) -> Declined:
    """A wider reach is no way out for an element that the host writes."""
    site = part.wishes[0].located.matches[0].site
    if files.hosted and not site.path.startswith(files.prefix) and declined.code in ("list-row", "shared-component"):
        where = f"{site.path}:{site.element.line}"
        return Declined("read-only", f"The host draws this element, at {where}, and the design cannot pass it this.")
    return declined


def _remainder(overrides: Json, done: list[Part]) -> Json:
    rest = copy.deepcopy(overrides)
    for part in done:
        if part.section == "canvas":
            rest["canvas"] = without({"styles": rest["canvas"]}, part.declarations)["styles"]
            continue
        entry = without(rest[part.section][part.key], part.declarations)
        if part.is_text:
            text = entry.pop("textContent")
            if entry.get("evidence"):  # It shows the old text, and what stays must still be found by it.
                entry["promotedText"] = text
        rest[part.section][part.key] = entry
    for section, key in {(part.section, part.key) for part in done if part.section != "canvas"}:
        if not has_effect(rest[section][key]):
            del rest[section][key]
    return rest
