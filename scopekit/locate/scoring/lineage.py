"""How badly a node's ancestors fit those of an element of which only that line is known, as in a mention."""

from __future__ import annotations

from functools import cache
from math import inf

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.likeness import Likeness
from scopekit.locate.scoring.traits import may_be_transparent


class Lineage:
    def __init__(self, likeness: Likeness, open_share: float, costs: dict[tuple[Node, Seen, bool], float]) -> None:
        """`open_share` is how much of their cost counts for the ancestors above the top of a view."""
        self._likeness, self._open_share, self._costs = likeness, open_share, costs
        self._far_hops = cache(self._hops_beyond_shell)
        self._above: dict[tuple[Node, Seen, bool], float] = {}
        self._orphaned: dict[Seen, float] = {}
        self._far: dict[tuple[Node, Seen], float] = {}

    @staticmethod
    def _hops_beyond_shell(seen: Seen) -> list[Seen]:
        return [hop for hop in seen.lineage() if not hop.is_shell]

    def _share(self, top: Node) -> float:
        return self._open_share if top.stray and not top.context.in_portal else 1.0

    def _cost(self, node: Node, seen: Seen, inner: bool) -> float:
        key = node, seen, inner
        if key not in self._costs:
            self._costs[key] = self._likeness.cost(node, seen, inner)
        return self._costs[key]

    def cost(self, node: Node, seen: Seen, inner: bool) -> float:
        """The cost of the ancestors of an element that this node made."""
        parent = seen.parent
        if parent is None:
            return 0.0
        key = node, seen, inner and not seen.elided
        if key not in self._above:
            if seen.elided:
                cost = sum([self._somewhere_above(node, hop) for hop in self._far_hops(parent)])
            elif inner:
                cost = self._through(node, parent)
            else:
                cost, top, above = inf, node, node.parent
                skipped = 0.0
                while above:
                    cost = min(cost, skipped + self._through(above, parent))
                    if not may_be_transparent(above) or skipped >= cost:
                        break
                    top, above, skipped = above, above.parent, skipped + weights.SKIPPED_GAP
                if (
                    cost > weights.WRAPPED
                    and parent.classes
                    and not self._likeness.sighting(parent).classes.unexplained
                ):
                    cost = min(cost, weights.WRAPPED + self.cost(node, parent, False))
                orphaned = self._without_makers(parent)
                cost = min(cost, orphaned + weights.OTHER_PARENT if above else self._share(top) * orphaned + skipped)
            self._above[key] = cost
        return self._above[key]

    def _through(self, node: Node, seen: Seen) -> float:
        cost = self._cost(node, seen, False)
        cost += self.cost(node, seen, False) if cost < weights.HOPELESS_ANCESTOR else inf
        if not node.gap:
            return cost
        inner = self._cost(node, seen, True)
        # A kit's own elements may have any of the utility classes that the project has too.
        return min(
            cost,
            (inner if node.root_class else min(inner, weights.ANY_KIT_PART + inner / 4)) + self.cost(node, seen, True),
        )

    def _without_makers(self, seen: Seen) -> float:
        """Above a top node stand only the page's own shell and a portal's wrappers."""
        if seen not in self._orphaned:
            is_shell = seen.tag in ("html", "body") or bool(seen.id and seen.parent and seen.parent.tag == "body")
            cost = weights.ELIDED_ABOVE_TOP * seen.elided + (0.0 if is_shell else self._likeness.unexplained(seen))
            self._orphaned[seen] = cost + (self._without_makers(seen.parent) if seen.parent else 0.0)
        return self._orphaned[seen]

    def _somewhere_above(self, node: Node, hop: Seen) -> float:
        if (node, hop) not in self._far:
            parent = node.parent
            farther = (
                self._somewhere_above(parent, hop) if parent else self._share(node) * self._likeness.unexplained(hop)
            )
            self._far[node, hop] = min(
                farther, self._cost(node, hop, False), self._cost(node, hop, True) if node.gap else inf
            )
        return self._far[node, hop]
