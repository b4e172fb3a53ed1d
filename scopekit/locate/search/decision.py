"""From evidence to the elements in source that can have made it.

Invariant: the answer is `exact` only if the best site fits well and every other site fits clearly worse. Call sites
are given only as far as all the best instances agree.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from scopekit.graph.interpret.values import Markup
from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.reading import bad_evidence, checked
from scopekit.locate.evidence.seen import Seen

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.locate.search.rankings import Ranking

MAX_MATCHES = 10
_TRACED_MATCHES, _TRACED_INSTANCES = 1, 4  # For so many, call sites are followed beyond the evidence.
_SAME_INSTANCE = 0.75


class Match(NamedTuple):
    node: Node
    why: list[str]
    call_sites: list[Markup]
    instances: list[Node]
    """The nodes of this site that the evidence does not tell apart. `node` is the first."""
    site: Markup
    """`node.site`, or one of its call sites if that is what the evidence names."""
    inner: bool = False
    """The element is a part inside what a dependency's component makes, not its outermost one."""


class Note(NamedTuple):
    code: str
    message: str


class Located(NamedTuple):
    status: Literal["exact", "ambiguous", "none"]
    matches: list[Match]
    seen: Seen | None = None
    notes: tuple[Note, ...] = ()


def locate(graph: Graph, evidence: Mapping[str, Any]) -> Located:
    given = checked(dict(evidence))
    if "at" in given:
        return _at(graph, given["at"])
    from scopekit.locate.search.rankings import rank

    return _decided(rank(graph, given))


def _decided(ranking: Ranking) -> Located:
    from scopekit.locate.search.reasons import reasons

    ordered = sorted(ranking.costs.items(), key=lambda pair: (round(pair[1], 3), pair[0].node.site.place))
    sites: dict[tuple[str, int], list[tuple[Node, bool, float]]] = {}
    for (node, inner), cost in ordered:
        sites.setdefault(node.site.place, []).append((node, inner, cost))
    matches: list[Match] = []
    for found in list(sites.values())[:MAX_MATCHES]:
        node, inner, least = found[0]
        instances = list(dict.fromkeys(other for other, _, cost in found if cost <= least + _SAME_INSTANCE))
        if len(matches) < _TRACED_MATCHES and len(instances) <= _TRACED_INSTANCES:
            instances = list(dict.fromkeys(map(ranking.graph.instances.only_way_up, instances)))
            node = instances[0]
        why = reasons(node, inner, ranking)
        matches.append(Match(node, why, _shared_call_sites(instances), instances, node.site, inner))
    least_costs = [found[0][2] for found in sites.values()]
    is_clear = len(least_costs) == 1 or (len(least_costs) > 1 and least_costs[1] - least_costs[0] >= ranking.margin)
    notes = tuple(Note(*note) for note in ranking.notes)
    status: Literal["exact", "ambiguous"] = "exact" if is_clear and ranking.fits else "ambiguous"
    return Located(status if matches else "none", matches, ranking.seen, notes)


def _shared_call_sites(instances: list[Node], above: tuple[str, int] | None = None) -> list[Markup]:
    shared = []
    chains = (node.call_sites[node.identity.index(above) if above else 0 :] for node in instances)
    for sites in zip(*chains, strict=False):
        if any(site.element is not sites[0].element for site in sites):
            break
        shared.append(sites[0])
    return shared


def _at(graph: Graph, place: str) -> Located:
    from scopekit.locate.evidence.spots import elements_at, project_path, read_place

    parts = read_place(place)
    if parts is None:
        raise bad_evidence(f"`{place[:200]}` is not a place. Give FILE:LINE or FILE:LINE:COLUMN.")
    name, line, column = parts
    path = project_path(graph, name)
    if not graph.index.exists(path):
        raise bad_evidence(f"There is no file {name} in {graph.root}.")
    matches = []
    for element in elements_at(graph, path, line, column):
        nodes = graph.instances.of(path, element.start) or graph.instances.tops(path, element.start)
        if nodes:
            node = nodes[0]
            chain = [node.site, *node.call_sites]
            depth = node.identity.index((path, element.start))
            callers = _shared_call_sites(nodes, above=(path, element.start))
            matches.append(Match(node, [f"written at {place}"], callers, nodes, chain[depth]))
    return Located("none" if not matches else "exact" if len(matches) == 1 else "ambiguous", matches)
