"""The views that what is written somewhere can show in, and the count of a component's uses.

Invariant: whatever is left out for a limit is counted in `cut_offs`, so that an answer can say so.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from scopekit.graph.index.derived import derived
from scopekit.graph.reach.callers import Callers
from scopekit.graph.reach.influence import influence_of
from scopekit.graph.render.nodes import Node, Place
from scopekit.graph.render.views import View, Views
from scopekit.parsers.dialects import STYLE_SUFFIXES

MAX_READER_FILES = 40  # That are opened for one constant or styled component.
MAX_COUNTED_FILES = 24
Span = tuple[int, int]


class Spread:
    def __init__(self, callers: Callers, views: Views) -> None:
        self._callers, self._views, self._index, self.memory = callers, views, callers.index, callers.memory
        self.cut_offs = 0
        self.unread: Counter[str] = Counter()
        """How often each file that is not read was found to import what was followed."""

    @property
    def gaps(self) -> int:
        """It grows whenever some uses are not followed, for whichever reason."""
        return self.cut_offs + self.unread.total()

    def nodes(self, views: Iterable[View]) -> list[Node]:
        found: list[Node] = []
        for view in dict.fromkeys(views):
            self.cut_offs += not influence_of(view).is_whole
            found += influence_of(view).nodes
        return found

    def of_file(self, path: str) -> Iterator[View]:
        return self.of_spans(path, [(0, len(self._index.source(path)))])

    def of_text(self, path: str, spellings: Iterable[bytes], max_readers: int = MAX_READER_FILES) -> Iterator[View]:
        """Where a file holds any of these; of all of it, if it holds none."""
        source, spans = self._index.source(path), []
        for spelling in filter(None, spellings):
            at = source.find(spelling)
            while at >= 0:
                spans.append((at, at + len(spelling)))
                at = source.find(spelling, at + 1)
        return self.of_spans(path, spans or [(0, len(source))], max_readers)

    def of_spans(self, path: str, spans: list[Span], max_readers: int = MAX_READER_FILES) -> Iterator[View]:
        """The views that hold them, and those that read a constant which does."""
        if path.endswith(STYLE_SUFFIXES):
            return
        held = []
        for view in self._views.outermost(path, spans):
            yield from self._with_inner(view)
            held += [view.span] * (view.is_component or bool(influence_of(view).nodes))
        loose = [span for span in spans if not any(start <= span[0] and span[1] <= end for start, end in held)]
        for unit, span in self._callers.references(path).spans.items() if loose else ():
            if unit and _meets(span, loose) and not any(start <= span[0] and span[1] <= end for start, end in held):
                yield from self._readers(path, unit, max_readers)

    def _readers(self, path: str, unit: str, limit: int) -> Iterator[View]:
        search = self._callers.search(path, unit)
        for opened, spots in enumerate(search):
            if opened >= limit:
                self.cut_offs += 1
                return
            for spot in spots:
                for view in islice(self._views.of_spot(spot), 1):
                    yield from self._with_inner(view)
                    if not view.is_component and not influence_of(view).nodes:
                        search.go_on_from(spot)
        self.unread.update(search.unread)

    def _with_inner(self, view: View) -> Iterator[View]:
        """With the views of the markup in it that it does not render, such as a toast in a handler."""
        yield view
        yield from self._unrendered(view)

    def _unrendered(self, view: View) -> list[View]:
        if Spread not in view.notes:
            start, end = view.span
            reached, found = _reached_in(view), [view]
            for element in view.module.summary.elements:
                is_missed = start <= element.start < end and element.start not in reached
                if is_missed and not any(element.start < other < element.end for other in reached):
                    for inner in self._views.around(view.path, element.start):
                        if inner not in found and element.start in (shown := _reached_in(inner)):
                            found.append(inner)
                            reached |= shown
                            break
            view.notes[Spread] = found[1:]
        inners: list[View] = view.notes[Spread]
        return inners

    @derived
    def uses(self, path: str, unit: str) -> tuple[frozenset[Place], bool]:
        """The elements that call a component, and whether there may be more."""
        found: set[Place] = set()
        for opened, spots in enumerate(search := self._callers.search(path, unit)):
            if opened >= MAX_COUNTED_FILES:
                return frozenset(found), True
            found.update((spot.path, spot.start) for spot in spots if spot.is_tag)
        return frozenset(found), bool(search.unread)


def _meets(span: Span, others: list[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _reached_in(view: View) -> set[int]:
    nodes, calls, *_ = influence_of(view)
    return {each.site.element.start for each in (*nodes, *calls) if each.site.path == view.path}
