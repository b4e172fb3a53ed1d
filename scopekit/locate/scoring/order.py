"""The orders in which a node's children can stand, as an automaton whose steps have costs.

Invariant: any order is possible at some cost, because source and page can always differ in ways that were not followed.
"""

from __future__ import annotations

from heapq import heappop, heappush

from scopekit.graph.render.nodes import Alt, Loop, Node, Part
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.traits import may_be_transparent, written_texts

_MAX_TRANSPARENT = 8  # Gaps inside one another that may all leave no element.
START = 0


class Order:
    def __init__(self, owner: Node) -> None:
        self._free: list[list[tuple[int, float]]] = [[]]
        self._taking: list[list[tuple[Node, int, float]]] = [[]]
        self._in_gap, self._depth = owner.gap, 0
        self.beside: dict[Node, list[str]] = {}
        """The text that stands in the same branch as a child."""
        self.nodes: list[Node] = []
        self._anywhere: list[Node] = []
        self._end = self._add(owner.content, START)
        self._steps: dict[int, tuple[list[tuple[Node, int, float]], float]] = {}

    def steps(self, state: int) -> tuple[list[tuple[Node, int, float]], float]:
        """The nodes that can come next, each with the state after it and a cost; and the cost of stopping here."""
        if state not in self._steps:
            reached: dict[int, float] = {}
            pending = [(0.0, state)]
            while pending:
                cost, at = heappop(pending)
                if at not in reached:
                    reached[at] = cost
                    for target, more in self._free[at]:
                        is_start_of_gap = self._in_gap and state == START
                        total = min(cost + more, weights.PART_OF_CONTENT) if is_start_of_gap else cost + more
                        if total <= weights.MOST_FOR_SKIPPING:
                            heappush(pending, (total, target))
            steps = [
                (node, after, cost + more) for at, cost in reached.items() for node, after, more in self._taking[at]
            ]
            steps += ((node, state, weights.OUT_OF_TURN) for node in self._anywhere)
            ending = reached.get(self._end, weights.MOST_FOR_SKIPPING)
            if self._in_gap:
                ending = 0.0 if state == START else min(ending, weights.PART_OF_CONTENT)
            self._steps[state] = steps, ending
        return self._steps[state]

    def _state(self) -> int:
        self._free.append([])
        self._taking.append([])
        return len(self._free) - 1

    def _add(self, parts: list[Part], at: int) -> int:
        texts = written_texts(parts)
        for part in parts:
            if isinstance(part, Node):
                if texts:
                    self.beside[part] = texts
                at = self._add_node(part, at)
            elif isinstance(part, Alt):
                end = self._state()
                for branch in part.branches:
                    self._free[self._add(branch, at)].append((end, 0.0))
                at = end
            elif isinstance(part, Loop):
                choices = part.body[0].branches if part.loose and part.body and isinstance(part.body[0], Alt) else []
                self._anywhere += (each[0] for each in choices if len(each) == 1 and isinstance(each[0], Node))
                turn = self._state()
                self._free[at].append((turn, 0.0))
                self._free[self._add(part.body, turn)].append((turn, 0.0))
                at = self._state()
                self._free[turn].append((at, 0.0))
        return at

    def _add_node(self, node: Node, at: int) -> int:
        self.nodes.append(node)
        after = self._state()
        self._taking[at].append((node, after, 0.0))
        if not node.gap:
            self._free[at].append((after, weights.MISSING_ELEMENT))
            return after
        end = self._state()
        self._free[at].append((end, weights.MISSING_ICON if node.tag == "svg" else weights.EMPTY_GAP))
        self._free[after].append((end, 0.0))
        if may_be_transparent(node):
            self._taking[after].append((node, after, weights.SECOND_ROOT))
        if may_be_transparent(node) and self._depth < _MAX_TRANSPARENT and node.children:
            inside = self._state()
            self._free[at].append((inside, weights.TRANSPARENT_GAP))
            self._free[after].append((inside, weights.SECOND_ROOT))
            self._depth += 1
            self._free[self._add(node.content, inside)].append((after, 0.0))
            self._depth -= 1
        return end


def order_of(node: Node) -> Order:
    order: Order | None = node.notes.get(Order)
    if order is None:
        order = node.notes[Order] = Order(node)
    return order
