"""Which nodes of a graph belong to a scope.

Invariant: a node is held only if every element on a page that it stands for is the target's. Nodes are told by where
they are written, never by identity, so the answer is the same however far up their callers they are followed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.graph.reach.influence import influence
from scopekit.graph.reach.scent import Scent
from scopekit.graph.render.nodes import Node, Place, ancestors, is_cut_short, nodes_in
from scopekit.guard.scope import Pick, Scope
from scopekit.guard.spans import Span, follow, wholes
from scopekit.transaction.change import as_bytes

if TYPE_CHECKING:
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.project import Graph

MAX_DESCENDANTS = 5_000
UNFOLLOWED = "perhaps others, which could not be followed"


def followed(graph: Graph, scope: Scope, path: str, spans: list[Span]) -> list[Span | None]:
    """Spans of the scope's sources, as they are in the graph. None for one that is gone."""
    now, summary = graph.index.source(path), graph.index.summary(path)
    found = follow(as_bytes(scope.sources[path]), now, spans, wholes(summary))
    return [span if span and span[0] < span[1] else None for span in found]


def own_spans(graph: Graph, scope: Scope) -> dict[str, list[Span]]:
    spans = {}
    for path, regions in scope.regions.items():
        if own := [(region.start, region.end) for region in regions if region.role == "own"]:
            spans[path] = list(filter(None, followed(graph, scope, path, own)))
    return spans | {path: [(0, len(graph.index.source(path)))] for path in scope.files}


def current_picks(graph: Graph, scope: Scope) -> Iterator[Pick]:
    """The picks where they are in the graph, without those that have lost a site."""
    for pick in scope.picks:
        spans = [(path, followed(graph, scope, path, [(start, end)])[0]) for path, start, end in pick.sites]
        sites = tuple((path, *span) for path, span in spans if span)
        if len(sites) == len(spans):
            yield pick._replace(sites=sites)


def rows_of(node: Node) -> tuple[int | None, ...]:
    positions, row = [], node.row
    while row:
        positions.append(row.position)
        row = row.outer
    return tuple(positions)


def is_written_in(site: Markup, path: str, start: int, end: int) -> bool:
    return site.path == path and start <= site.element.start < end


def is_picked(node: Node, pick: Pick) -> bool:
    """Whether the pick's sites made this node, or a component's node that it is the call of."""
    identity, places = node.identity, tuple(site[:2] for site in pick.sites)
    at = identity.index(places[0]) if places[0] in identity else len(identity)
    return identity[at : at + len(places)] == places and rows_of(node)[-len(pick.rows) :][: len(pick.rows)] == pick.rows


def descendants(nodes: Iterable[Node], limit: int, inside: Place | None = None) -> tuple[list[Node], bool]:
    """Nearest first, and whether they are all. With `inside`, only those that the element at that place makes."""
    pending, found = list(nodes), list[Node]()
    for node in pending:
        if inside is None or inside in node.identity:
            found.append(node)
        if len(found) > limit or len(pending) > MAX_DESCENDANTS or is_cut_short(node):
            return found, False
        pending += nodes_in(node.content, portals=True)
    return found, True


def label(site: Markup) -> str:
    return f"{site.path}:{site.element.line} <{site.element.label}>"


class Territory:
    def __init__(self, graph: Graph, scope: Scope) -> None:
        self.graph = graph
        self.own = own_spans(graph, scope)
        self.picks = list(current_picks(graph, scope))
        self.along = {site[:2] for pick in self.picks for site in pick.sites}
        """The sites on the way to the target."""

    def settled(self, nodes: Iterable[Node], keep: Callable[[Node], object] | None = None) -> list[Node]:
        """The nodes as their callers show them, which is what says whether they are the target's."""
        return self.graph.instances.climb(nodes, keep, self.along)

    def written_nodes(self) -> list[Node]:
        """The outermost picked nodes, and those that are written inside their elements."""
        places = {pick.sites[0] for pick in self.picks}
        inside = influence(self.tops, self.scent).nodes
        return [node for node in inside if node in self.tops or any(is_written_in(node.site, *each) for each in places)]

    @cached_property
    def scent(self) -> Scent:
        spans: dict[str, list[Span]] = {}
        for path, start, end in (pick.sites[0] for pick in self.picks):
            spans.setdefault(path, []).append((start, end))
        return Scent(self.graph.index, spans)

    def holds(self, node: Node) -> bool:
        """A change to this node is a change to the target, and to nothing else."""
        chain = (node.site, *node.site.callers())
        if any(start <= site.element.start < end for site in chain for start, end in self.own.get(site.path, ())):
            return True
        return any(
            any(is_written_in(site, *pick.sites[0]) for site in chain)
            and any(is_picked(outer, pick) for outer in ancestors(node))
            for pick in self.picks
            if pick.is_whole
        )

    def touches(self, node: Node) -> bool:
        """The node is the target's, or stands for the target among others."""
        return self.holds(node) or any(is_picked(outer, pick) for outer in ancestors(node) for pick in self.picks)

    @cached_property
    def tops(self) -> list[Node]:
        """The outermost picked nodes."""
        return [
            node
            for pick in self.picks
            for node in self.graph.instances.tops(*pick.sites[0][:2], self.along)
            if is_picked(node, pick) and not (node.outer and is_picked(node.outer, pick))
        ]

    def is_parent(self, node: Node) -> bool:
        return any(top.parent and top.parent.identity == node.identity for top in self.tops)

    def others(self, nodes: Iterable[Node]) -> list[str]:
        """The nodes that are not held, for a message. Another instance of the target goes by its call site."""
        targets = {top.site.place: set(top.identity) for top in self.tops}

        def name(node: Node) -> str:
            shared = targets.get(node.site.place, ())
            apart = (label(site) for site in (node.site, *node.site.callers()) if site.place not in shared)
            return next(apart, label(node.site) + " in other rows" * node.repeated)

        return sorted({name(node) for node in nodes if not self.holds(node)})
