"""Rank nodes for an element of which only a line of ancestors is known, as in a mention.

Invariant: every cost only adds, and the cheapest candidate so far is always the next to be looked at more closely. So
a candidate is dropped only when it cannot come within the beam of the best.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.scoring.likeness import OFF_PAGE, Likeness
from scopekit.locate.scoring.traits import may_be_transparent
from scopekit.locate.search.alignment import Maker

_BEAM = 4.0
_BREAK = 6.0  # For a parent that the source does not lead to.
_WRAPPED = 4.5  # For a parent that a plugin has put around the element.
_STRAY, _UNLIKELY, _ANY_TAG = 0.7, 0.05, 0.8
_MOST_UNLIKELY = 1.5
_HOPELESS = 14.0
Clue = Callable[[Node, bool], float]
"""A cost for a node, and whether the element is taken for an inner one of its."""


class Ancestry:
    def __init__(self, likeness: Likeness, target: Seen, url: str | None) -> None:
        self._likeness, self._target, self._url = likeness, target, url
        self._costs: dict[tuple[Node, Seen, bool], float] = {}
        self._above: dict[tuple[Node, Seen, bool], float] = {}
        self._orphaned: dict[Seen, float] = {}
        self._far: dict[tuple[Node, Seen], float] = {}

    def ranked(self, quick: Sequence[Clue], slow: Sequence[Clue]) -> dict[Maker, float]:
        """The clues are further costs, to be added before and after that of the ancestors."""
        likeness, target = self._likeness, self._target
        stages: list[Clue] = [
            *quick,
            lambda node, inner: likeness.cost_beyond_classes(node, target, inner),
            lambda node, inner: self._up(node, target, inner),
            *slow,
        ]
        in_svg = target.parent is None or any(hop.tag == "svg" for hop in target.parent.lineage())
        turns = count()
        pending = [
            (likeness.class_cost(nodes[0], target, inner) + OFF_PAGE * is_off_page, next(turns), -1, nodes, inner)
            for nodes, inner, is_off_page in likeness.lookalikes(target.tag, self._url)
            if in_svg or not inner or nodes[0].tag != "svg"
        ]
        heapify(pending)
        found: dict[Maker, float] = {}
        limit = inf
        while pending and pending[0][0] <= limit:
            floor, _, first, nodes, inner = heappop(pending)
            for node in nodes:
                cost, stage = floor, max(first, 0)
                if first < 0:
                    cost += min(_MOST_UNLIKELY, _UNLIKELY * node.context.unlikely) + _STRAY * node.context.stray
                    cost += _ANY_TAG * (not inner and not node.tag and not node.root_class)
                # Going on a little past the cheapest saves most turns through the heap.
                bound = limit if found else floor + 1.0
                while cost <= bound and stage < len(stages):
                    cost += stages[stage](node, inner)
                    stage += 1
                if stage == len(stages) and cost <= limit:
                    found[Maker(node, inner)], limit = cost, min(limit, cost + _BEAM)
                elif cost <= limit:
                    heappush(pending, (cost, next(turns), stage, [node], inner))
        return {maker: cost for maker, cost in found.items() if cost <= limit}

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
                if cost > _WRAPPED and parent.classes and not self._likeness.sighting(parent).classes.unexplained:
                    cost = min(cost, _WRAPPED + self._up(node, parent, False))
                cost = min(cost, self._without_makers(parent) + (_BREAK if above else skipped))
            self._above[key] = cost
        return self._above[key]

    def _through(self, node: Node, seen: Seen) -> float:
        cost = self._cost(node, seen, False)
        cost += self._up(node, seen, False) if cost < _HOPELESS else inf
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
