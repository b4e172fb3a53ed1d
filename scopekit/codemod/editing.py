"""Make one change from end to end: locate the element, plan, guard, and write in one transaction."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scopekit.codemod.plan.css_values import checked, css_name
from scopekit.codemod.plan.planner import plan
from scopekit.codemod.plan.wishes import Extent, Reach, Wish
from scopekit.errors import Refused, ScopekitError
from scopekit.guard.judge import hold_to_active_scope
from scopekit.locate.search.decision import locate
from scopekit.queries.answer import answer
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.store import apply

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scopekit.graph.project import Graph


def edit(
    graph: Graph,
    evidence: Mapping[str, Any],
    *,
    styles: Mapping[str, str | None] | None = None,
    text: str | None = None,
    reach: Reach = "instance",
    width: int | None = None,
    dry_run: bool = False,
) -> dict[str, Any]:
    """`{transaction, diff, files, places, notes}`, or `{declined: {code, message}}` with nothing written."""
    if not styles and text is None:
        raise ScopekitError("usage", "Nothing to change. Give a style, a text or both.")
    if reach not in ("instance", "all"):
        raise ScopekitError("usage", f"The reach is `instance` or `all`, not {reach!r}.")
    if width is not None and width <= 0:
        raise ScopekitError("usage", f"The width is a window's, in pixels, so it cannot be {width}.")
    for name, value in (styles or {}).items():
        if (name := css_name(name)) and value:
            checked(name, value)

    located = locate(graph, dict(evidence))
    # A place in source names every instance that it makes.
    extent: Extent = "shared" if reach == "all" else "site" if "at" in evidence else "instance"
    changes, (outcome,) = plan(graph, [Wish(located, styles or {}, text, reach=extent, width=width)])
    if outcome.declined:
        result: dict[str, Any] = {"declined": outcome.declined._asdict()}
        if located.status == "ambiguous":
            result["candidates"] = answer(graph, located)["candidates"]
        return result
    try:
        hold_to_active_scope(graph.root, changes, graph)
        transaction = None if dry_run else apply(graph.root, changes, label="edit")["transaction"]
    except Refused as refusal:
        return {"declined": {"code": refusal.code, "message": refusal.message}}
    return {
        "transaction": transaction,
        "diff": unified_diff(changes),
        "files": [change.path for change in changes],
        "places": [place._asdict() for place in outcome.places],
        "notes": list(outcome.notes),
    }
