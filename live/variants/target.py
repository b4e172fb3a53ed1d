"""The picked element: where its source is, and what may be written for it.

Invariant: after the pick it is followed through its file's edits, and never searched for again, so a twin or a
neighbour that moves into its place is not taken for it.
"""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple

from live.models import Brief
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.project import Graph
from scopekit.guard.scope import Scope
from scopekit.guard.spans import follow
from scopekit.locate.search.decision import Located, Match, locate
from scopekit.parsers.positions import position_at
from scopekit.transaction.change import as_bytes, as_text, path_inside

MAX_CANDIDATES = 6


class Pin(NamedTuple):
    """An element's span in its file as that was at the pick."""

    file: str
    start: int
    end: int
    source: str


@dataclass
class Target:
    number: int
    evidence: dict[str, Any]
    report: dict[str, Any] | None
    """What the page said of it. None for an element that was named rather than picked."""
    page: dict[str, Any] | None
    """What the runtime needs to find it again, and the width of its window."""
    owner: dict[str, Any]
    pin: Pin | None
    """None for a whole file, and while the element's source is not settled."""
    tag: str | None
    scope: Scope
    brief: Brief

    def located(self, graph: Graph) -> Located:
        if self.pin is None:
            raise Refused("needs-element", "The target is a whole file, so a variant must be a `patch`.")
        return locate_pinned(graph, self.evidence, self.pin)


def locate_choice(graph: Graph, evidence: dict[str, Any], choice: dict[str, Any] | None) -> Located:
    """Locate, and settle an ambiguous answer by the choice that the user made among its candidates."""
    located = locate(graph, evidence)
    chosen = [match for match in located.matches if _place(match) == choice]
    return located._replace(status="exact", matches=chosen) if chosen else located


def pin_of(graph: Graph, located: Located) -> Pin | None:
    if located.status != "exact":
        return None
    site = located.matches[0].site
    return Pin(site.path, site.element.start, site.element.end, as_text(graph.index.source(site.path)))


def locate_pinned(graph: Graph, evidence: dict[str, Any], pin: Pin) -> Located:
    gone = Refused("target-gone", "The element's source has changed too much to be sure of it. Pick it again.")
    if not graph.index.exists(pin.file):
        raise gone
    source = graph.index.source(pin.file)
    elements = [(element.start, element.end) for element in graph.index.summary(pin.file).elements]
    (span,) = follow(as_bytes(pin.source), source, [(pin.start, pin.end)], elements)
    if span is None or span not in elements:
        raise gone
    line, column = position_at(source, span[0])
    at = {"at": f"{pin.file}:{line}:{column}"}
    if "hint" in evidence:
        evidence = evidence | {"hint": evidence["hint"] | {"file": pin.file, "line": line, "column": column}}
    # The evidence still says which instance was meant. Where it no longer fits, the place alone is left.
    for known in (at,) if "at" in evidence else (evidence, at):
        located = locate(graph, known)
        if same := [match for match in located.matches if match.site.place == (pin.file, span[0])]:
            return located._replace(status="exact", matches=same)
    raise gone


def owner_of(located: Located) -> dict[str, Any]:
    if not located.matches:
        return {"status": "none"}
    owner = {"status": located.status, **_place(located.matches[0])}
    if located.status == "ambiguous":
        owner["candidates"] = [_place(match) for match in located.matches[:MAX_CANDIDATES]]
    return owner


def owner_of_file(graph: Graph, name: str) -> dict[str, Any]:
    path = path_inside(graph.root, str(name))
    if not os.path.isfile(os.path.join(graph.root, path)):
        raise ScopekitError("no-file", f"The project has no file {name}. Paths start at {graph.root}.")
    return {"status": "exact", "file": path}


def _place(match: Match) -> dict[str, Any]:
    site, caller = match.site, next(iter(match.call_sites), None)
    return {
        "file": site.path,
        "line": site.element.line,
        "column": site.element.column,
        "component": site.component,
        "call_site": caller and f"{caller.path}:{caller.element.line}",
    }
