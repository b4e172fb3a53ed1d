"""Where among its siblings a node can stand."""

from __future__ import annotations

from math import inf, log1p
from typing import NamedTuple

from scopekit.graph.interpret.values import is_opaque
from scopekit.graph.render.nodes import Alt, Loop, Node, Part, Text
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.traits import may_be_transparent


class Span(NamedTuple):
    """A range of counts. The usual one takes each gap for one element and each unknown value for text."""

    least: float = 0
    usual_least: float = 0
    usual_most: float = 0
    most: float = 0

    def plus(self, other: Span) -> Span:
        return Span(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] + other[3])

    def cost(self, count: int) -> float:
        if self.usual_least <= count <= self.usual_most:
            return weights.VAGUE_PLACE * log1p(min(self.usual_most - self.usual_least, 8))
        return weights.UNUSUAL_PLACE if self.least <= count <= self.most else weights.IMPOSSIBLE_PLACE


ANYWHERE = Span(0, 0, inf, inf)
_UNUSUALLY_MANY = Span(0, 0, 0, inf)


class Places:
    """Counts all elements, or with `tag` only those of one type."""

    def __init__(self, tag: str | None = None) -> None:
        self._tag = tag
        self._around: dict[Node, tuple[Span, Span]] = {}
        self._sizes: dict[int, tuple[Part, Span]] = {}

    def around(self, node: Node) -> tuple[Span, Span]:
        """How many siblings can come before it, and after."""
        parent = node.parent
        if parent is None or parent.tag == "body":  # Frameworks put scripts and portals there.
            return ANYWHERE, ANYWHERE
        if node not in self._around:
            edge = Span()
            self._record(parent.content, edge, edge)
            if parent.gap:
                for child in filter(self._around.__contains__, parent.children):
                    self._around[child] = self._in_gap(parent, *self._around[child])
        return self._around.get(node, (ANYWHERE, ANYWHERE))  # Its parent's content may have been cut short.

    def _in_gap(self, gap: Node, before: Span, after: Span) -> tuple[Span, Span]:
        outside = self.around(gap) if may_be_transparent(gap) else (Span(), Span())
        return (
            Span(0, before.usual_least, before.usual_most + outside[0].usual_most, inf),
            Span(0, after.usual_least, after.usual_most + outside[1].usual_most, inf),
        )

    def cost(self, node: Node, index: int, count: int) -> float:
        before, after = self.around(node)
        return min(weights.IMPOSSIBLE_PLACE, before.cost(index) + after.cost(count - index - 1))

    def cost_of_rank(self, node: Node, rank: int) -> float:
        """For a place among two or more; -1 stands for being alone."""
        before, after = self.around(node)
        if rank < 0:
            return self.cost(node, 0, 1)
        return before.cost(rank) + (0.0 if rank or after.usual_most else after.cost(1))

    def _record(self, parts: list[Part], before: Span, after: Span) -> None:
        sizes = [self._size(part) for part in parts]
        afters = [after]
        for size in reversed(sizes):
            afters.append(afters[-1].plus(size))
        afters.pop()
        for part, size in zip(parts, sizes, strict=True):
            after = afters.pop()
            if isinstance(part, Node):
                self._around[part] = before, after
            elif isinstance(part, Alt):
                for branch in part.branches:
                    self._record(branch, before, after)
            elif isinstance(part, Loop):
                self._record(part.body, before.plus(size), after.plus(size))
            before = before.plus(size)

    def total(self, parts: list[Part]) -> Span:
        total = Span()
        for part in parts:
            total = total.plus(self._size(part))
        return total

    def _size(self, part: Part) -> Span:
        """Kept, because one part may stand in many branches, at each of many levels."""
        if id(part) not in self._sizes:
            self._sizes[id(part)] = part, self._measured(part)
        return self._sizes[id(part)][1]

    def _measured(self, part: Part) -> Span:
        if isinstance(part, Node):
            if part.gap and not part.tag:
                inside = self.total(part.content) if may_be_transparent(part) else Span(1, 1, 1, 1)
                is_sure = self._tag is None and not _may_be_closed(part)
                return Span(0, min(is_sure, inside.usual_least or 1), max(1, inside.usual_most), inf)
            if self._tag and part.tag != self._tag:
                return Span(0, 0, 1, 1) if part.tag is None else Span()
            return Span(not part.gap, 1, 1, 1)
        if isinstance(part, Alt):
            least, usual_least, usual_most, most = zip(*map(self.total, part.branches), strict=True)
            return Span(min(least), min(usual_least), max(usual_most), max(most))
        if isinstance(part, Loop):
            return ANYWHERE if self.total(part.body).most else Span()
        return _UNUSUALLY_MANY if isinstance(part, Text) and is_opaque(part.value) else Span()


def _may_be_closed(gap: Node) -> bool:
    return bool(gap.props.fields.keys() & {"open", "isOpen", "opened", "in", "show", "visible"})
