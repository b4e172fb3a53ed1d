"""The components around a node, held against those that a mention lists."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from scopekit.graph.render.nodes import Node, Within
from scopekit.locate.evidence.seen import CUT
from scopekit.locate.scoring.traits import name_key


class Surroundings:
    def __init__(self) -> None:
        self._around: dict[int, frozenset[str]] = {}
        self._nearest: dict[Node, frozenset[str]] = {}

    def clue(self, components: list[str], known: Mapping[str, bool]) -> Callable[[Node, bool], float]:
        """`known` says of each component in the forest whether the project defines it."""
        shown = frozenset(map(name_key, components))
        wanted = {name: 3.0 if known[name] else 1.0 for name in shown if name in known}
        is_whole = components[-1] != CUT

        def cost(node: Node, _inner: bool) -> float:
            around = self._names(node.context.within)
            missing = sum([weight for name, weight in wanted.items() if name not in around])
            unlisted = min(3, len(self._listed_for(node) - shown)) if is_whole else 0
            return min(9.0, missing * (0.6 if node.context.stray else 1.0)) + unlisted

        return cost

    def _names(self, within: Within | None) -> frozenset[str]:
        if within is None:
            return frozenset()
        if id(within) not in self._around:
            self._around[id(within)] = self._names(within.outer) | {name_key(within.name)}
        return self._around[id(within)]

    def _listed_for(self, node: Node | None) -> frozenset[str]:
        """The project's components that are nearest to it or to an ancestor, which a whole list names."""
        if node is None:
            return frozenset()
        if node not in self._nearest:
            within, above = node.context.within, self._listed_for(node.parent)
            is_own = within and within.is_project and not node.library
            self._nearest[node] = above | {name_key(within.name)} if within and is_own else above
        return self._nearest[node]
