"""Weigh what React says of an element's source against what the graph finds.

Invariant: a hint never names an element that could not have made what was seen, and one that is ignored is reported.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.spots import elements_at, project_path
from scopekit.locate.scoring import weights
from scopekit.locate.search.alignment import Maker

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.locate.search.rankings import Ranking


def weigh_hint(ranking: Ranking, hint: object) -> None:
    seen, places = ranking.seen, _places(ranking.graph, hint)
    if seen is None or not isinstance(hint, dict):
        return
    likeness = ranking.survey.likeness
    given = hint.get("owners")
    owners = [_places(ranking.graph, owner) for owner in given] if isinstance(given, list) else []
    instances, along = ranking.graph.instances, set().union(places, *owners)
    ranked = {maker: cost for maker, cost in ranking.costs.items() if maker.node.site.place in places}
    is_contradicted = ranking.fits and bool(ranking.costs) and not ranked
    if ranked:
        ranked = {
            Maker(node, inner): cost
            for (known, inner), cost in ranked.items()
            for node in (instances.climb([known], along=along, budget=0) if owners else [known])
        }
    else:
        nodes = [node for place in sorted(places) for node in instances.of(*place, along)]
        fits = {Maker(node, inner): likeness.cost(node, seen, inner) for node in nodes for inner in {False, node.gap}}
        ranked = {maker: cost for maker, cost in fits.items() if cost <= weights.WORST_FIT_OF_HINT}
    if not ranked or (is_contradicted and not any(maker.node.gap for maker in (*ranked, *ranking.costs))):
        where = f"{hint.get('file')}:{hint.get('line')}"
        ranking.notes.append(("hint-ignored", f"The page's hint, {where}, does not fit this <{seen.tag}>."))
        return
    agreed = {maker: cost + _disagreement(maker.node, owners) for maker, cost in ranked.items()}
    least = min(agreed.values())
    ranking.costs = {maker: cost + 2 * weights.BEAM for maker, cost in ranking.costs.items()}
    ranking.costs |= {maker: cost - least for maker, cost in agreed.items()}
    ranking.fits = True
    ranking.methods.append("React's hint, checked")


def _places(graph: Graph, hint: Any) -> set[tuple[str, int]]:
    if not isinstance(hint, dict) or not isinstance(hint.get("file"), str) or not isinstance(hint.get("line"), int):
        return set()
    column = hint.get("column")
    path = project_path(graph, hint["file"].replace("\0", ""))
    found = elements_at(graph, path, hint["line"], column + 1 if isinstance(column, int) else None)
    return {(path, element.start) for element in found or elements_at(graph, path, hint["line"], None)}


def _disagreement(node: Node, owners: list[set[tuple[str, int]]]) -> float:
    """An instance whose callers are open stands for those that the hint does not name."""
    pairs = zip((*node.identity[1:], *[None] * node.stray), owners, strict=False)
    return sum(
        weights.OTHER_PLACE_THAN_HINT / (depth + 1)
        for depth, (place, places) in enumerate(pairs)
        if places and place not in places
    )
