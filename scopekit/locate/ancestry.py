"""Rank nodes for an element of which only a line of ancestors is known, as in a mention.

Invariant: cheap comparisons come first and every cost only adds, so a candidate is dropped only when it cannot come
within the beam of the best.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import inf

from scopekit.graph.nodes import Node
from scopekit.locate.alignment import BEAM, Maker
from scopekit.locate.likeness import OFF_PAGE, Likeness
from scopekit.locate.seen import Seen
from scopekit.locate.traits import may_be_transparent

_BREAK = 6.0  # For a parent that the source does not lead to.
_STRAY, _UNLIKELY = 0.7, 0.05
Clue = Callable[[Maker], float]


class Ancestry:
    def __init__(self, likeness: Likeness, target: Seen, url: str | None) -> None:
        self._likeness, self._target, self._url = likeness, target, url
        self._costs: dict[tuple[Node, Seen, bool], float] = {}
        self._above: dict[tuple[Node, Seen, bool], float] = {}
        self._orphaned: dict[Seen, float] = {}
        self._far: dict[tuple[Node, Seen], float] = {}

    def ranked(self, clues: Sequence[Clue]) -> dict[Maker, float]:
        """`clues` are further costs, cheapest to work out first."""
        found: dict[Maker, float] = {}
        best = inf
        for floor, makers in self._batches():
            if floor > best + BEAM:
                break
            scored = sorted((self._first_cost(maker), rank, maker) for rank, maker in enumerate(makers))
            for cost, _, maker in scored:
                if cost > best + BEAM or cost == inf:
                    break
                cost += self._up(maker.node, self._target, maker.inner)
                for clue in clues:
                    cost += clue(maker) if cost <= best + BEAM else inf
                if cost < inf:
                    found[maker], best = cost, min(best, cost)
        return {maker: cost for maker, cost in found.items() if cost <= best + BEAM}

    def _batches(self) -> Iterator[tuple[float, list[Maker]]]:
        """Groups of candidates, each with the least that one of them can cost."""
        likeness, target = self._likeness, self._target
        fitting = likeness.with_tag(target.tag)
        on_page = [node for node in fitting if node.on_page(self._url)]
        yield 0.0, _makers(on_page, target)
        if len(on_page) < len(fitting):
            yield OFF_PAGE, _makers([node for node in fitting if not node.on_page(self._url)], target)

    def _first_cost(self, maker: Maker) -> float:
        node = maker.node
        cost = self._cost(node, self._target, maker.inner)
        return cost + _UNLIKELY * node.context.unlikely + _STRAY * node.stray + OFF_PAGE * (not node.on_page(self._url))

    def _cost(self, node: Node, seen: Seen, inner: bool) -> float:
        key = node, seen, inner
        if key not in self._costs:
            self._costs[key] = self._likeness.cost(node, seen, inner)
        return self._costs[key]

    def _up(self, node: Node, seen: Seen, inner: bool) -> float:
        """The cost of the ancestors of an element that this node made."""
        parent = seen.parent
        if parent is None:
            return 0.0
        key = node, seen, inner
        if key not in self._above:
            if seen.elided:
                cost = sum(self._somewhere_above(node, hop) for hop in parent.lineage())
            elif inner:
                cost = self._through(node, parent)
            else:
                cost, above = inf, node.parent
                skipped = 0.0
                while above:
                    cost = min(cost, skipped + self._through(above, parent))
                    if not may_be_transparent(above):
                        break
                    above, skipped = above.parent, skipped + 0.3
                cost = min(cost, self._without_makers(parent) + (_BREAK if above else skipped))
            self._above[key] = cost
        return self._above[key]

    def _through(self, node: Node, seen: Seen) -> float:
        cost = self._cost(node, seen, False)
        cost += self._up(node, seen, False) if cost < 2 * BEAM else inf
        return min(cost, self._cost(node, seen, True) + self._up(node, seen, True)) if node.gap else cost

    def _without_makers(self, seen: Seen) -> float:
        """Above a top node stand only the page's own shell and a portal's wrappers."""
        if seen not in self._orphaned:
            is_shell = seen.tag in ("html", "body") or bool(seen.id and seen.parent and seen.parent.tag == "body")
            cost = 2.0 * seen.elided + (0.0 if is_shell else self._likeness.unexplained(seen))
            self._orphaned[seen] = cost + (self._without_makers(seen.parent) if seen.parent else 0.0)
        return self._orphaned[seen]

    def _somewhere_above(self, node: Node, hop: Seen) -> float:
        if (node, hop) not in self._far:
            if hop.tag == "body" or (hop.id and hop.parent and hop.parent.tag == "body"):
                return 0.0
            parent = node.parent
            farther = self._somewhere_above(parent, hop) if parent else self._likeness.unexplained(hop)
            self._far[node, hop] = min(farther, self._cost(node, hop, node.gap and not node.root_class))
        return self._far[node, hop]


def _makers(nodes: list[Node], target: Seen) -> list[Maker]:
    roots = [Maker(node, False) for node in nodes if node.tag in (None, target.tag)]
    in_svg = target.parent is not None and any(hop.tag == "svg" for hop in target.parent.lineage())
    return roots + [
        Maker(node, True) for node in nodes if node.gap and (node.tag != "svg" or in_svg or not target.parent)
    ]
