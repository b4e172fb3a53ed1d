"""The nodes that look different after a change, on either side of it.

Invariant: nodes are first compared in the views that can read what changed, and only those that differ there are
followed into their callers. An instance that the change does not reach then cancels out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from scopekit.graph.render.nodes import Node
from scopekit.guard.territory import Territory

MAX_HANDOVERS = 6  # Wrappers that spread their props into the next.
MAX_INSTANCES = 3_000
Looks = Callable[[Territory, list[Node]], list[Hashable]]
"""What each node of one side looks like."""


def differing(sides: Sequence[Territory], nodes: Sequence[list[Node]], looks: Looks) -> list[tuple[Territory, Node]]:
    suspects = {_kind(node) for found in _unlike(sides, nodes, looks) for node in found}
    settled = [
        side.settled(it for it in found if _kind(it) in suspects) for side, found in zip(sides, nodes, strict=True)
    ]
    return [(side, node) for side, found in zip(sides, _unlike(sides, settled, looks), strict=True) for node in found]


def spares_others(sides: Sequence[Territory], nodes: Sequence[list[Node]], looks: Looks) -> bool:
    """Whether only the target differs. A node that differs for want of its callers' props is lifted into them all."""
    changed = differing(sides, nodes, looks)
    nodes = [[node for each, node in changed if each is side] for side in sides]
    for _ in range(MAX_HANDOVERS):
        others = [[it for it in found if not side.holds(it)] for side, found in zip(sides, nodes, strict=True)]
        if not any(others):
            return True
        lifted = [_in_all_callers(side, found) for side, found in zip(sides, others, strict=True)]
        if lifted == others or any(len(found) > MAX_INSTANCES for found in lifted):
            break
        nodes = _unlike(sides, lifted, looks)
    return False


def _in_all_callers(side: Territory, nodes: list[Node]) -> list[Node]:
    found: dict[Node, None] = {}
    for node in nodes:
        lifted = side.graph.instances.lift(node, limit=MAX_INSTANCES) if node.stray else None
        found.update(dict.fromkeys(lifted.instances if lifted and lifted.is_whole and lifted.instances else [node]))
        if len(found) > MAX_INSTANCES:
            break
    return list(found)


def _unlike(sides: Sequence[Territory], nodes: Sequence[list[Node]], looks: Looks) -> list[list[Node]]:
    keys = [looks(side, found) for side, found in zip(sides, nodes, strict=True)]
    was, now = map(Counter, keys)
    return [
        [node for node, key in zip(*pair, strict=True) if was[key] != now[key]]
        for pair in zip(nodes, keys, strict=True)
    ]


def _kind(node: Node) -> tuple[str, str, str]:
    """The same before and after an edit, though perhaps also for other elements."""
    return node.site.path, node.site.component, node.site.element.label
