"""The nodes that look different after a change, on either side of it.

Invariant: nodes are first compared in the views that can read what changed, and only those that differ there are
followed into their callers. An instance that the change does not reach then cancels out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from scopekit.graph.render.nodes import Node
from scopekit.guard.territory import Territory

Looks = Callable[[Territory, list[Node]], list[Hashable]]
"""What each node of one side looks like."""


def differing(sides: Sequence[Territory], nodes: Sequence[list[Node]], looks: Looks) -> list[tuple[Territory, Node]]:
    def unlike(each: Sequence[list[Node]]) -> list[list[Node]]:
        keys = [looks(side, found) for side, found in zip(sides, each, strict=True)]
        was, now = map(Counter, keys)
        return [
            [node for node, key in zip(*pair, strict=True) if was[key] != now[key]]
            for pair in zip(each, keys, strict=True)
        ]

    suspects = {_kind(node) for found in unlike(nodes) for node in found}
    settled = [
        side.settled(it for it in found if _kind(it) in suspects) for side, found in zip(sides, nodes, strict=True)
    ]
    return [(side, node) for side, found in zip(sides, unlike(settled), strict=True) for node in found]


def _kind(node: Node) -> tuple[str, str, str]:
    """The same before and after an edit, though perhaps also for other elements."""
    return node.site.path, node.site.component, node.site.element.label
