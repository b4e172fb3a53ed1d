"""Find nodes that may have made an element when its parent gives no lead: in a portal, or past unfollowed code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import nsmallest

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.scoring.lexicon import Lead, scores
from scopekit.locate.scoring.traits import may_be_transparent
from scopekit.locate.search.finder import Finder

_MAX_DESCENDANTS = 24
_MAX_FILES = 14  # That are opened for one element.
_MAX_FILES_A_LEAD = 6
_MAX_HOLDERS = 40  # A feature that more nodes have leads nowhere.
_MAX_VOTED = 16
_MAX_LIFTS = 12


class Restart:
    def __init__(self, finder: Finder, seen: Seen, affinity: Mapping[str, float]) -> None:
        self._finder, self._seen = finder, seen
        self._lifts_left = _MAX_LIFTS
        sighting = finder.survey.likeness.sighting
        nearby = [(seen, 0)]
        self._leads: dict[Lead, int] = {}
        """Each with how far below the element it is first seen."""
        for other, depth in nearby:
            if len(nearby) < _MAX_DESCENDANTS:
                nearby += ((child, depth + 1) for child in other.children[:6])
            for lead in nsmallest(3, sighting(other).leads, key=lambda each: len(each.paths)):
                self._leads.setdefault(lead, depth)
        above = [lead for hop in seen.lineage()[-4:-1] for lead in sighting(hop).leads]
        self.preferred = scores((lead, 1.0) for lead in (*self._leads, *above) if len(lead.paths) < 200)
        for path, worth in affinity.items():
            self.preferred[path] = self.preferred.get(path, 0.0) + worth

    @cached_property
    def voted(self) -> list[Node]:
        """The nodes that have, or that hold, the rarest features of an element and its nearest descendants."""
        votes: Counter[Node] = Counter()
        opened: set[str] = set()
        for lead, depth in sorted(self._leads.items(), key=lambda pair: len(pair[0].paths) * (1 + pair[1])):
            paths = nsmallest(_MAX_FILES_A_LEAD, lead.paths, key=lambda path: (-self.preferred.get(path, 0.0), path))
            opened.update(paths[: max(0, _MAX_FILES - len(opened))])
            nodes = [node for path in paths if path in opened for node in self._finder.having(lead, path)]
            worth = 1 / max(1, len(nodes) * len(lead.paths) / len(paths)) ** 0.5
            for node in nodes if len(nodes) <= _MAX_HOLDERS or not depth else ():
                for above in self._at_height(node, depth):
                    if above.tag in (None, self._seen.tag):
                        votes[above] += worth
        return [node for node, _ in votes.most_common(_MAX_VOTED)]

    def _at_height(self, node: Node, height: int) -> Iterator[Node]:
        """The nodes that can make the element so many levels above a node's."""
        at, least, most = node, 0, 0
        while least <= height:
            most += 9 * at.gap
            if height <= most:
                yield at
            if at.parent is None:
                if least < height and at.stray and not at.context.in_portal and self._lifts_left > 0:
                    self._lifts_left -= 1
                    for each in self._finder.survey.graph.instances.lift(node, self.preferred, 3).instances[:4]:
                        yield from self._at_height(each, height)
                return
            at = at.parent
            least, most = least + (not may_be_transparent(at)), most + 1
