"""Find nodes without rendering the project: by a lead, on a page, or by their tag."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from heapq import heappop, heappush
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.reach.callers import is_test
from scopekit.graph.reach.influence import influence_of
from scopekit.graph.render.nodes import Instance, Node, Place, Showing, Text, Use, nodes_in, pieces, unfolded
from scopekit.locate.scoring.class_costs import Look
from scopekit.locate.scoring.lexicon import Lead
from scopekit.locate.scoring.survey import Survey
from scopekit.locate.scoring.traits import may_be_transparent

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.views import View

MAX_PAGE_STEPS = 6_000  # Elements and components of one page that are rendered for evidence with no lead.
MAX_REGION_STEPS = 800  # The same, of a component that is said to be around an element.
MAX_MOUNTS = 40
MAX_READER_FILES = 6  # That are opened for a constant which spells a lead.
_KEPT_PAGES = 16
Group = tuple[list[Node], bool]
"""Nodes with the same classes, and whether the element would be an inner one of theirs."""


class Page(NamedTuple):
    nodes: list[Node]
    is_whole: bool
    places: frozenset[Place]


class Finder:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.survey = graph.until_changed(Survey)
        self.views_for = cache(self._views_for)
        self.having = cache(self._having)
        self.in_view = cache(lambda view, tag: self.grouped(influence_of(view).nodes, tag))
        self._region = cache(lambda view: _walk([view], None, MAX_REGION_STEPS).nodes)
        self.in_region = cache(lambda view, tag: self.grouped(self._region(view), tag))
        self.page = lru_cache(_KEPT_PAGES)(self._page)
        self.on_page = lru_cache(8 * _KEPT_PAGES)(lambda url, tag: self.grouped(self.page(url).nodes, tag))

    def _views_for(self, path: str, spelling: bytes) -> list[View]:
        """Those that what a file spells can show in."""
        if is_test(path):
            return []
        graph = self._graph
        defined = graph.callers.references(path).spans.get(spelling.decode(errors="replace")) if spelling else None
        own = graph.views.outermost(path, [defined]) if defined else ()
        return list(dict.fromkeys((*own, *graph.spread.of_text(path, [spelling], MAX_READER_FILES))))

    def views_named(self, path: str, name: bytes) -> list[View]:
        views = self.views_for(path, name)
        return [view for view in views if view.unit.encode() == name] or views[:1]

    def _having(self, lead: Lead, path: str) -> list[Node]:
        """The nodes that get what a lead stands for from one of its files."""
        found = (influence_of(view) for view in self.views_for(path, lead.spelling))
        if lead.kind == "text":
            nodes = [node for each in found for node in (*each.speakers, *(it for it in each.nodes if it.library))]
        else:
            nodes = [node for each in found for node in each.nodes]
        return [node for node in dict.fromkeys(nodes) if self.survey.likeness.shows(node, lead)]

    def grouped(self, nodes: Iterable[Node], tag: str) -> list[Group]:
        """Those that can make such an element."""
        groups: dict[tuple[Look, bool], list[Node]] = {}
        look_of = self.survey.likeness.look_of
        for node in nodes:
            if node.tag in (None, tag):
                groups.setdefault((look_of(node), False), []).append(node)
            if node.gap:
                groups.setdefault((look_of(node), True), []).append(node)
        return [(alike, inner) for (_, inner), alike in groups.items()]

    @cached_property
    def _mounts(self) -> list[View]:
        return list(islice(self._graph.views.pages(), MAX_MOUNTS))

    @cached_property
    def tops(self) -> list[Node]:
        """The nodes that can stand right in a mount point."""
        found = [node for view in self._mounts for node in nodes_in(unfolded(view.root.parts), portals=True)]
        for node in found:
            if may_be_transparent(node) or node.tag == "html":
                found += nodes_in(node.content, portals=True)
        return found

    def _page(self, url: str | None) -> Page:
        found = _walk(self._mounts, url, MAX_PAGE_STEPS)
        return found._replace(is_whole=found.is_whole and 0 < len(self._mounts) < MAX_MOUNTS)


def _walk(views: list[View], url: str | None, max_steps: int) -> Page:
    """What some views show at an address: each element once for each of its call sites, and then its repeats."""
    nodes: list[Node] = []
    met = Counter[object]()
    pending: list[tuple[int, int, Node | Use]] = [(0, at, view.root) for at, view in enumerate(views)]
    steps = len(pending)
    while pending and steps < max_steps:
        *_, part = heappop(pending)
        for each in pieces(part.parts, portals=True):
            route = each.context.route if type(each) is Showing else None
            if not isinstance(each, Text) and not (url and route and not route.is_shown(url)):
                steps += 1
                met[key := each.identity[:2] if isinstance(each, Instance) else steps] += 1
                heappush(pending, (met[key], steps, each))
                if type(each) is Node:
                    nodes.append(each)
    return Page(nodes, not pending, frozenset(node.site.place for node in nodes))
