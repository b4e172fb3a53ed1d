"""Explain a whole DOM tree by a forest's nodes at the least cost, and say which nodes can have made one element.

Invariant: a candidate's cost is how much worse the best explanation of the *whole* tree becomes if that node made the
element. So siblings, ancestors and descendants all count, and twins tie. Work is bounded by beams and by `MAX_WORK`.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from scopekit.errors import ScopekitError
from scopekit.graph.nodes import Node
from scopekit.locate.likeness import OFF_PAGE
from scopekit.locate.order import START, Order
from scopekit.locate.seen import Seen
from scopekit.locate.survey import Survey

BEAM = 7.0
MAX_WORK = 3_000_000  # Comparisons of a node with an element, for one tree.
_RESTART, _RESTART_AT_TOP, _STRAY = 6.0, 2.0, 1.0
_UNEXPECTED = 3.0  # For a child where the source has no room for one.
_FALLBACK_BEAM = 2.0
_MOUNT_DEPTH = 3
_MAX_STATES = 40


class Maker(NamedTuple):
    """A node that made an element. `inner` says that it is not the outermost of a gap's."""

    node: Node
    inner: bool


Options = dict[Maker | None, float]
Edge = tuple[int, int, Maker | None, float]


class Aligner:
    def __init__(self, survey: Survey, url: str | None) -> None:
        self._likeness, self._restarts, self._order, self._url = survey.likeness, survey.restarts, survey.order, url
        self._local: dict[tuple[Node, Seen, bool], float] = {}
        self._below: dict[tuple[Node, Seen], tuple[float, bool]] = {}
        self._restarted: dict[Seen, Options] = {}
        self._marginals: dict[tuple[Node, Seen], list[Options]] = {}
        self._makers: dict[Seen, Options] = {}

    def makers(self, seen: Seen) -> Options:
        """The best is at 0. None stands for no node at all."""
        if seen not in self._makers:
            found: Options = {}
            above: Options = self.makers(seen.parent) if seen.parent else {None: 0.0}
            for maker, cost in above.items():
                if maker and seen.parent and seen.position:
                    options = self._child_options(maker.node, seen.parent)[seen.position[0]]
                else:
                    options = _relative(self._restart(seen))
                for option, more in options.items():
                    if cost + more < min(found.get(option, inf), BEAM):
                        found[option] = cost + more
            self._makers[seen] = dict(sorted(found.items(), key=lambda pair: pair[1])[:_MAX_STATES])
        return self._makers[seen]

    def _cost(self, node: Node, seen: Seen, inner: bool = False) -> float:
        key = node, seen, inner
        cost = self._local.get(key)
        if cost is None:
            if len(self._local) > MAX_WORK:
                raise ScopekitError("too-large", "The snapshot is too large to align. Take one of a part of the page.")
            cost = self._local[key] = self._likeness.cost(node, seen, inner)
        return cost

    def _children_cost(self, node: Node, seen: Seen, limit: float) -> float:
        """Infinite if it is over the limit."""
        if not seen.all_children or (seen.tag == "svg" and node.gap and not node.children):
            return 0.0
        cost, is_exact = self._below.get((node, seen), (0.0, False))
        if not is_exact and cost <= limit:
            cost = self._forward(node, seen, limit, None)
            self._below[node, seen] = (cost, True) if cost < inf else (limit + 0.01, False)
            return cost
        return cost if is_exact else inf

    def _forward(self, node: Node, seen: Seen, limit: float, lattice: list[list[Edge]] | None) -> float:
        order = self._order(node)
        states = {START: 0.0}
        for child in seen.children:
            edges = self._edges(node, order, states, child, limit)
            reached: dict[int, float] = {}
            for before, after, _, cost in edges:
                if states[before] + cost < reached.get(after, inf):
                    reached[after] = states[before] + cost
            best = min(reached.values(), default=inf)
            if best > limit:
                return inf
            states = {state: cost for state, cost in reached.items() if cost <= best + BEAM}
            if lattice is not None:
                lattice.append(edges)
        return min(cost + order.steps(state)[1] for state, cost in states.items())

    def _edges(self, parent: Node, order: Order, states: dict[int, float], child: Seen, limit: float) -> list[Edge]:
        route, url = parent.context.route, self._url
        steps = []
        for before, so_far in states.items():
            for node, after, cost in order.steps(before)[0]:
                if node.tag == child.tag or node.tag is None or node.gap:
                    cost += self._cost(node, child)
                    if node.context.route is not route and not node.on_page(url):
                        cost += OFF_PAGE
                    steps.append((so_far + cost, node.gap, len(steps), before, after, node, cost))
        steps.sort()
        edges: list[Edge] = []
        first = steps[0][0] if steps else inf
        best = inf
        for total, _, _, before, after, node, cost in steps:
            if total > min(first + BEAM, best + BEAM, limit):
                break
            below = self._children_cost(node, child, min(best + BEAM, limit) - total)
            if below < inf:
                best = min(best, total + below)
                edges.append((before, after, Maker(node, False), cost + below))
        least = min(states.values())
        others: Options = {}
        if parent.gap:
            cost = self._cost(parent, child, inner=True)
            if least + cost <= first + _FALLBACK_BEAM or best - least > _RESTART + cost + BEAM:
                total = cost + self._children_cost(parent, child, min(best + BEAM, limit) - least - cost)
                others[Maker(parent, True)] = total
                best = min(best, least + total)
        surcharge = 0.0 if self._has_room(parent) else _UNEXPECTED
        if min(best, limit) - least > surcharge + (_RESTART_AT_TOP if _depth(child) <= _MOUNT_DEPTH else _RESTART):
            for maker, cost in self._restart(child).items():
                others[maker] = min(others.get(maker, inf), cost + surcharge)
        edges += ((state, state, maker, cost) for maker, cost in others.items() if cost < inf for state in states)
        return edges

    def _has_room(self, parent: Node) -> bool:
        """Whether something that was not followed may put elements in it."""
        is_mount_point = parent.tag == "body" or (not parent.content and "id" in parent.props.fields)
        return is_mount_point or self._likeness.traits[parent].any_elements

    def _restart(self, seen: Seen) -> Options:
        """The cost of an element and all below it, for each maker that its parent need not lead to."""
        if seen not in self._restarted:
            tops = self._restarts.tops
            nodes = dict.fromkeys(self._restarts.voted(seen))
            if _depth(seen) <= _MOUNT_DEPTH:
                nodes.update((node, None) for node in tops if node.tag in (None, seen.tag))
            entries = []
            for rank, node in enumerate(nodes):
                cost = (_RESTART_AT_TOP if node in tops else _RESTART) + _STRAY * node.stray + self._cost(node, seen)
                entries.append((cost + OFF_PAGE * (not node.on_page(self._url)), rank, node))
            entries.sort()
            found: Options = {}
            best = inf
            for cost, _, node in entries:
                if cost > entries[0][0] + BEAM + _RESTART:
                    break
                found[Maker(node, False)] = total = cost + self._children_cost(node, seen, best + BEAM - cost)
                best = min(best, total)
            cost = self._likeness.unexplained(seen)
            for child in seen.children:
                cost += min(self._restart(child).values()) if cost <= best + BEAM else inf
            found[None] = cost
            self._restarted[seen] = {maker: cost for maker, cost in found.items() if cost <= best + BEAM}
        return self._restarted[seen]

    def _child_options(self, node: Node, seen: Seen) -> list[Options]:
        """For each child, what each of its makers adds to the best explanation of all the children."""
        if (node, seen) not in self._marginals:
            lattice: list[list[Edge]] = []
            self._forward(node, seen, inf, lattice)
            ahead = [{START: 0.0}]
            for edges in lattice:
                ahead.append({})
                for before, after, _, cost in edges:
                    ahead[-1][after] = min(ahead[-1].get(after, inf), ahead[-2][before] + cost)
            behind = {state: self._order(node).steps(state)[1] for state in ahead.pop()}
            found: list[Options] = []
            for edges in reversed(lattice):
                so_far, earlier = ahead.pop(), dict[int, float]()
                found.append({})
                for before, after, maker, cost in edges:
                    cost += behind.get(after, inf)
                    earlier[before] = min(earlier.get(before, inf), cost)
                    found[-1][maker] = min(found[-1].get(maker, inf), so_far[before] + cost)
                behind = earlier
            self._marginals[node, seen] = [_relative(options) for options in reversed(found)]
        return self._marginals[node, seen]


def _relative(options: Options) -> Options:
    best = min(options.values())
    return {maker: cost - best for maker, cost in options.items() if cost < inf}


def _depth(seen: Seen) -> int:
    """How deep it is, counted no further than a mount point can be."""
    depth = 0
    while seen.parent and depth <= _MOUNT_DEPTH:
        seen, depth = seen.parent, depth + 1
    return depth
