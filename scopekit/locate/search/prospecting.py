"""Choose the candidates for a mention or a pick, from the rarest things in it outward.

Invariant: the search widens only while no candidate both fits well and has something that few files spell. Without such
a tie an unseen element may fit as well, so the best one is certain only if all that could make the element was seen.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.render.nodes import Node, dom_ancestors
from scopekit.locate.evidence.seen import CUT, Seen
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.clues import Clues
from scopekit.locate.scoring.lexicon import Lead, scores
from scopekit.locate.scoring.traits import may_be_transparent, texts_of
from scopekit.locate.search.alignment import Maker
from scopekit.locate.search.ancestry import Ancestry
from scopekit.locate.search.finder import Finder

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

FIRST_FILES, MORE_FILES, TAG_FILES = 8, 24, 96
_LIKELIEST_FILES = 2
_RARE_FILES = 8  # A lead that so few files spell is followed into all of them.
_MAX_REGIONS, _MAX_CLIMBERS = 2, 4
_MAX_HOPS, _MAX_ANCHORS, _MAX_INSIDE = 4, 24, 60


class Prospected(NamedTuple):
    costs: dict[Maker, float]
    is_complete: bool
    """No element that was not looked at can fit as well as the best."""
    is_spent: bool


def prospect(graph: Graph, target: Seen, url: str | None, clues: Clues, margin: float) -> Prospected:
    return _Prospecting(graph, target, url, clues, margin).run()


class _Prospecting:
    def __init__(self, graph: Graph, target: Seen, url: str | None, clues: Clues, margin: float) -> None:
        self._graph, self._target, self._url, self._allowance = graph, target, url, clues.allowance
        self._finder = finder = graph.until_changed(Finder)
        self._likeness = likeness = finder.survey.likeness
        self._own = likeness.sighting(target).leads
        self._texts = finder.survey.lexicon.in_text(clues.text)
        around = (finder.survey.lexicon.of_component(name) for name in clues.components if name != CUT)
        self._around = [lead for lead in around if lead.is_own and 0 < len(lead.paths) <= _RARE_FILES][-_MAX_REGIONS:]
        self._hops: list[list[Lead]] = []
        """The leads of each ancestor up to the first that is left out."""
        far: list[Lead] = []
        hop, is_near = target, True
        while hop.parent:
            is_near, hop = is_near and not hop.elided and len(self._hops) < _MAX_HOPS, hop.parent
            self._hops += [likeness.sighting(hop).leads] * is_near
            far += () if is_near else likeness.sighting(hop).leads
        self._leads = [
            *((lead, 1.0) for lead in self._own),
            *((lead, weights.TEXT_SHARE) for lead in self._texts),
            *((lead, weights.NEAR_ANCESTOR_SHARE) for leads in self._hops for lead in leads),
            *((lead, weights.NEAR_ANCESTOR_SHARE) for lead in self._around),
            *((lead, weights.FAR_ANCESTOR_SHARE) for lead in far if len(lead.paths) <= MORE_FILES),
        ]
        self._scores = scores(self._leads)
        self._search = Ancestry(finder.survey, target, url, clues, margin, self._scores)
        self._opened: set[object] = set()
        self._searched: set[str] = set()

    def run(self) -> Prospected:
        best_first = nsmallest(MORE_FILES, self._scores, key=lambda path: (-self._scores[path], path))
        rare = [path for lead in self._own if len(lead.paths) <= _RARE_FILES and lead.is_own for path in lead.paths]
        if self._hops:  # Without its ancestors, a close fit says too little.
            self._open(best_first[:_LIKELIEST_FILES])
            if self._best_within(weights.CLOSE_FIT) and not self._search.has_rival and self._is_tied():
                return self._result(True)
        self._open(first := [*best_first[:FIRST_FILES], *rare[:MORE_FILES]])
        if (is_settled := self._is_settled()) and not self._search.has_rival:
            return self._result(True)
        page, tag = self._finder.page(self._url), self._target.tag
        if page.is_whole:
            self._search.know_page(page.places)
            self._opened.clear()
            self._searched.clear()
            self._open(first)
            self._search.add(self._finder.on_page(self._url, tag))
            is_settled = self._fits_well()
        if is_settled:
            return self._result(True)
        self._open(best_first)
        for lead in self._around:
            for view in (view for path in lead.paths for view in self._finder.views_named(path, lead.spelling)):
                self._search.add(self._finder.in_region(view, self._target.tag))
        self._add(self._below_ancestors())
        self._add(self._above_texts())
        if self._is_settled():
            return self._result(True)
        self._search.add(self._finder.on_page(self._url, tag))
        if not self._fits_well():
            self._open_by_tag()
        is_sure = self._best_within(weights.WORST_FIT_OF_TIED) is not None and self._is_tied()
        return self._result(page.is_whole or is_sure)

    def _result(self, is_complete: bool) -> Prospected:
        return Prospected(
            self._search.ranked(), is_complete and not self._search.has_skipped_rival, self._search.is_spent
        )

    def _open(self, paths: list[str]) -> None:
        for path in (path for path in paths if path not in self._searched):
            self._searched.add(path)
            for spelling in dict.fromkeys(lead.spelling for lead, _ in self._leads if path in lead.paths) or [b""]:
                self._open_views(path, spelling)

    def _open_views(self, path: str, spelling: bytes) -> None:
        for view in self._finder.views_for(path, spelling):
            if view not in self._opened:
                self._opened.add(view)
                self._search.add(self._finder.in_view(view, self._target.tag))

    def _open_by_tag(self) -> None:
        """A few files out of many would be no better than none."""
        index = self._graph.index
        paths = sorted(set(index.markup_files()).intersection(index.mentioning(self._target.tag)))
        for path in paths[:TAG_FILES] if len(paths) <= TAG_FILES or not self._best() else ():
            self._open_views(path, b"")

    def _add(self, nodes: Iterator[Node]) -> None:
        self._search.add(self._finder.grouped(nodes, self._target.tag))

    def _having(self, lead: Lead) -> list[Node]:
        paths = nsmallest(_RARE_FILES, lead.paths, key=lambda path: (-self._scores[path], path))
        return [node for path in paths for node in self._finder.having(lead, path)][:_MAX_ANCHORS]

    def _below_ancestors(self) -> Iterator[Node]:
        """What stands at the right depth inside the elements that fit an ancestor, whoever writes it."""
        for distance, leads in enumerate(self._hops, 1):
            if (lead := min(leads, key=lambda each: len(each.paths), default=None)) and len(lead.paths) <= MORE_FILES:
                level = self._having(lead)
                level += self._graph.instances.climb(level[:_MAX_CLIMBERS], budget=MORE_FILES // 2)
                for _ in range(distance):
                    level = [*_children(level), *(node for node in level if node.gap)][: 4 * _MAX_INSIDE]
                yield from level
                return

    def _above_texts(self) -> Iterator[Node]:
        for lead in nsmallest(2, self._texts, key=lambda each: len(each.paths)):
            speakers = self._having(lead)
            callers = self._with_callers(speakers)
            for node in (*speakers, *callers, *self._with_callers(callers)):
                yield from dom_ancestors(node)

    def _with_callers(self, nodes: list[Node]) -> list[Node]:
        lift = self._graph.instances.lift
        return [each for node in nodes[:4] if node.stray for each in lift(node, self._scores, 4).instances]

    def _best(self) -> tuple[Maker, float] | None:
        return min(self._search.ranked().items(), key=lambda pair: pair[1], default=None)

    def _best_within(self, worst_fit: float) -> Node | None:
        best = self._best()
        return best[0].node if best and best[1] - self._allowance <= worst_fit else None

    def _fits_well(self) -> bool:
        """A gap fits almost anything, so that says little."""
        node = self._best_within(weights.GOOD_FIT)
        return node is not None and (not node.gap or bool(node.root_class) or self._is_tied())

    def _is_settled(self) -> bool:
        return self._fits_well() and self._is_tied()

    def _is_tied(self) -> bool:
        """Whether the best candidate has a lead whose every file was searched."""
        if not (best := self._best()):
            return False
        node, shows = best[0].node, self._likeness.shows

        def followed(leads: list[Lead]) -> list[Lead]:
            return [lead for lead in leads if self._searched.issuperset(lead.paths)]

        own = [lead for lead in self._own if lead.is_own and lead.kind != "component" and shows(node, lead)]
        if own and self._searched.issuperset(set(own[0].paths).intersection(*(it.paths for it in own))):
            return True
        if any(shows(node, lead) for lead in followed(self._own)):
            return True
        inside = [node]
        for each in inside:
            inside += each.children[: _MAX_INSIDE - len(inside)]
        if any(shows(each, lead) for lead in followed(self._texts) for each in inside):
            return True
        # An ancestor in its own file will do, unless something that is not followed may stand in the element's place.
        for above in islice(dom_ancestors(node.parent), _MAX_HOPS):
            if node.library or above.site.path != node.site.path or texts_of(above).any_elements:
                return False
            if any(shows(above, lead) for leads in self._hops for lead in followed(leads)):
                return True
        return False


def _children(nodes: list[Node]) -> list[Node]:
    found = [child for node in nodes for child in node.children]
    for child in found:
        found += child.children if may_be_transparent(child) and len(found) < 4 * _MAX_INSIDE else ()
    return found
