"""Find nodes that may have made an element when its parent gives no lead: in a portal, or past unfollowed code."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.scoring.likeness import Likeness
from scopekit.locate.scoring.traits import may_be_transparent

_MAX_DESCENDANTS = 24
_MAX_HOLDERS = 400  # A feature that more nodes have leads nowhere.
_MAX_INDIRECT_HOLDERS = 40
_MAX_VOTED = 24


class Restarts:
    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness

    @cached_property
    def tops(self) -> dict[Node, None]:
        """The nodes that can stand right in a mount point or a portal."""
        found = list(self._likeness.forest.tops)
        for node in found:
            if may_be_transparent(node):
                found += node.children
        return dict.fromkeys(found)

    def voted(self, seen: Seen) -> list[Node]:
        """The nodes that have, or that hold, the rarest features of an element and its nearest descendants."""
        likeness = self._likeness
        votes: Counter[Node] = Counter()
        nearby = [(seen, 0)]
        for other, depth in nearby:
            if len(nearby) < _MAX_DESCENDANTS:
                nearby += ((child, depth + 1) for child in other.children[:6])
            holders = sorted((likeness.having.get(each, []) for each in likeness.sighting(other).features()), key=len)
            for nodes in [nodes for nodes in holders if nodes][:3]:
                if len(nodes) <= (_MAX_INDIRECT_HOLDERS if depth else _MAX_HOLDERS):
                    for node in nodes:
                        for above in _at_height(node, depth):
                            if above.tag in (None, seen.tag):
                                votes[above] += 1 / len(nodes) ** 0.5
        return [node for node, _ in votes.most_common(_MAX_VOTED)]


def _at_height(node: Node, height: int) -> list[Node]:
    """The nodes that can make the element so many levels above a node's."""
    found = []
    at: Node | None = node
    least = most = 0
    while at and least <= height:
        most += 9 * at.gap
        if height <= most:
            found.append(at)
        at = at.parent
        least, most = least + bool(at and not may_be_transparent(at)), most + 1
    return found
