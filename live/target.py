"""The picked element: where its source is, and what may be written for it.

Invariant: it is kept as evidence and located afresh for each use, so an edit since the pick cannot leave a stale span.
"""

import os
from dataclasses import dataclass
from typing import Any

from live.models import Brief
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.project import Graph
from scopekit.guard.scope import Scope
from scopekit.locate.answer import candidate
from scopekit.locate.search import Located, locate
from scopekit.transaction.change import path_inside

MAX_CANDIDATES = 6


@dataclass
class Target:
    number: int
    evidence: dict[str, Any]
    report: dict[str, Any] | None
    """What the page said of it. None for an element that was named rather than picked."""
    page: dict[str, Any] | None
    """What the runtime needs to find it again, and the width of its window."""
    owner: dict[str, Any]
    tag: str | None
    scope: Scope
    brief: Brief

    def located(self, graph: Graph) -> Located:
        if "file" in self.evidence:
            raise Refused("needs-element", "The target is a whole file, so a variant must be a `patch`.")
        located = locate_choice(graph, self.evidence)
        now = owner_of(graph, located)
        if located.status != "exact" or any(now.get(key) != self.owner.get(key) for key in ("file", "component")):
            raise Refused("target-gone", "The element's source has changed too much to be sure of it. Pick it again.")
        return located


def locate_choice(graph: Graph, evidence: dict[str, Any]) -> Located:
    """Locate, and settle an ambiguous answer by the `choice` that the user made among its candidates."""
    located = locate(graph, {key: value for key, value in evidence.items() if key != "choice"})
    if located.status == "ambiguous" and "choice" in evidence:
        chosen = [match for match in located.matches if _place(graph, match) == evidence["choice"]]
        if chosen:
            return located._replace(status="exact", matches=chosen[:1])
    return located


def owner_of(graph: Graph, located: Located) -> dict[str, Any]:
    if not located.matches:
        return {"status": "none"}
    owner = {"status": located.status, **_place(graph, located.matches[0])}
    if located.status == "ambiguous":
        owner["candidates"] = [_place(graph, match) for match in located.matches[:MAX_CANDIDATES]]
    return owner


def owner_of_file(graph: Graph, name: str) -> dict[str, Any]:
    path = path_inside(graph.root, str(name))
    if not os.path.isfile(os.path.join(graph.root, path)):
        raise ScopekitError("no-file", f"The project has no file {name}. Paths start at {graph.root}.")
    return {"status": "exact", "file": path}


def _place(graph: Graph, match: Any) -> dict[str, Any]:
    described: dict[str, Any] = dict(candidate(graph, match.node))
    place = {key: described.get(key) for key in ("file", "line", "column", "component")}
    sites = [f"{site.path}:{site.element.line}" for site in match.call_sites[:1]]
    return place | {"call_site": next(iter(sites), None)}
