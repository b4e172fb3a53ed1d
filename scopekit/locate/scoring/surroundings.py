"""The components around a node, held against those that a mention lists."""

from __future__ import annotations

from collections.abc import Callable

from scopekit.graph.render.nodes import Node, Within
from scopekit.locate.evidence.seen import CUT
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.lexicon import Lexicon
from scopekit.locate.scoring.traits import name_key


class Surroundings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._around: dict[int, tuple[Within, frozenset[str]]] = {}
        self._nearest: dict[Node, frozenset[str]] = {}

    def clues(self, components: list[str]) -> tuple[Callable[[Node, bool], float], Callable[[Node, bool], float]]:
        """The cost for any node, and the further one for a node that turns out to have no caller."""
        shown = frozenset(map(name_key, components))
        leads = map(self._lexicon.of_component, components)
        wanted = {
            name_key(lead.name): weights.MISSING_OWN_COMPONENT if lead.is_own else weights.MISSING_KIT_COMPONENT
            for lead in leads
            if lead.paths
        }
        is_whole = components[-1] != CUT
        # Lifting may yet bring any of them, but the innermost are the likeliest to be there already.
        own = [name for name, weight in wanted.items() if weight == weights.MISSING_OWN_COMPONENT]
        nearest = dict(zip(reversed(own), weights.MISSING_NEAREST_COMPONENTS, strict=False))

        def missing(node: Node) -> float:
            around = self._names(node.context.within)
            return sum([weight for name, weight in wanted.items() if name not in around])

        def cost(node: Node, _inner: bool) -> float:
            unlisted = min(3, len(self._listed_for(node) - shown)) if is_whole else 0
            if not node.stray:
                return unlisted + min(weights.MOST_FOR_COMPONENTS, missing(node))
            around = self._names(node.context.within)
            return unlisted + sum([weight for name, weight in nearest.items() if name not in around])

        return cost, lambda node, _inner: min(
            weights.MOST_FOR_COMPONENTS_AT_DEAD_END, weights.DEAD_END_COMPONENT_SHARE * missing(node)
        )

    def _names(self, within: Within | None) -> frozenset[str]:
        if within is None:
            return frozenset()
        if id(within) not in self._around:
            self._around[id(within)] = within, self._names(within.outer) | {name_key(within.name)}
        return self._around[id(within)][1]

    def _listed_for(self, node: Node | None) -> frozenset[str]:
        """The project's components that are nearest to it or to an ancestor, which a whole list names."""
        if node is None:
            return frozenset()
        if node not in self._nearest:
            within, above = node.context.within, self._listed_for(node.parent)
            is_own = within and within.is_project and not node.library
            self._nearest[node] = above | {name_key(within.name)} if within and is_own else above
        return self._nearest[node]
