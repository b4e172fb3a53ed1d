"""Weigh what React says of an element's source against what the graph finds.

Invariant: a hint never names an element that could not have made what was seen, and one that is ignored is reported.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.spots import elements_at, project_path
from scopekit.locate.search.alignment import BEAM, Maker

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.locate.search.rankings import Ranking

_WORST_FIT = 5.0
_MAX_OWNERS = 6


def hinted_files(graph: Graph, hint: object) -> tuple[str, ...]:
    owners = hint.get("owners") if isinstance(hint, dict) else None
    places = [hint, *owners[:_MAX_OWNERS]] if isinstance(owners, list) else [hint]
    return tuple(sorted({path for place in places for path, _ in _places(graph, place)}))


def weigh_hint(ranking: Ranking, hint: object) -> None:
    seen, places = ranking.seen, _places(ranking.graph, hint)
    if seen is None or not isinstance(hint, dict):
        return
    likeness = ranking.survey.likeness
    ranked = {maker: cost for maker, cost in ranking.costs.items() if maker.node.site.place in places}
    is_contradicted = ranking.fits and bool(ranking.costs) and not ranked
    if not ranked:
        nodes = [node for place in places for node in ranking.survey.forest.by_site.get(place, ())]
        fits = {Maker(node, inner): likeness.cost(node, seen, inner) for node in nodes for inner in {False, node.gap}}
        ranked = {maker: cost for maker, cost in fits.items() if cost <= _WORST_FIT}
    if not ranked or (is_contradicted and not any(maker.node.gap for maker in (*ranked, *ranking.costs))):
        where = f"{hint.get('file')}:{hint.get('line')}"
        ranking.notes.append(("hint-ignored", f"The page's hint, {where}, does not fit this <{seen.tag}>."))
        return
    given = hint.get("owners")
    owners = [_places(ranking.graph, owner) for owner in given] if isinstance(given, list) else []
    agreed = {maker: cost + _disagreement(maker.node, owners) for maker, cost in ranked.items()}
    least = min(agreed.values())
    ranking.costs = {maker: cost + 2 * BEAM for maker, cost in ranking.costs.items()}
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
    pairs = zip(node.site.callers(), owners, strict=False)
    return sum(4.0 / (depth + 1) for depth, (site, places) in enumerate(pairs) if places and site.place not in places)
