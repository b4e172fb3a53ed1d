"""The views that what is written somewhere can show in, and the count of a component's uses.

Invariant: whatever is left out for a limit is counted in `cut_offs`, so that an answer can say so.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from scopekit.graph.index.derived import derived
from scopekit.graph.reach.callers import Callers
from scopekit.graph.reach.effort import FILE_STEPS, VIEW_STEPS, Effort
from scopekit.graph.reach.influence import Influence, influence, influence_of
from scopekit.graph.reach.instances import Instances
from scopekit.graph.reach.scent import Scent
from scopekit.graph.render.nodes import Call, Node, Place
from scopekit.graph.render.views import View, Views
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.parsers.summary import Element, Entry

MAX_READER_FILES = 40  # That are opened for one constant or styled component.
MAX_COUNTED_FILES = 24
Span = tuple[int, int]


class Spread:
    def __init__(self, callers: Callers, views: Views, instances: Instances, effort: Effort) -> None:
        self._instances, self._effort = instances, effort
        self._callers, self._views, self._index, self.memory = callers, views, callers.index, callers.memory
        self.cut_offs = 0
        self.unread: Counter[str] = Counter()
        """How often each file that is not read was found to import what was followed."""

    @property
    def gaps(self) -> int:
        """It grows whenever some uses are not followed, for whichever reason."""
        return self.cut_offs + self.unread.total()

    def nodes(self, views: Iterable[View]) -> list[Node]:
        found: dict[View, list[Node]] = {}
        for view in views:
            if view not in found:
                self._effort.steps += VIEW_STEPS
                found[view] = self._counted(influence_of(view))
        return [node for nodes in found.values() for node in nodes]

    def is_spent(self) -> bool:
        """Asked when there is more to look at, so that yes counts as a cut-off."""
        self.cut_offs += self._effort.is_spent
        return self._effort.is_spent

    def _counted(self, found: Influence) -> list[Node]:
        self.cut_offs += not found.is_whole
        self._effort.steps += found.steps
        return found.nodes

    def given(self, path: str, spans: list[Span], may_be: Callable[[Element], bool] = bool) -> list[Node]:
        """The nodes that can get a value which is written in some spans. Only the way to them is rendered.

        `may_be` spares the DOM elements that are of no interest as they are written.
        """
        self._effort.steps += FILE_STEPS
        holders: dict[tuple[int, bool], list[Span]] = {}
        loose: list[Span] = []
        for span in spans:
            element = self._views.element_at(path, span[0])
            is_own = element is not None and _is_dom_attribute(element, span[0])
            if element is None:
                loose.append(span)
            elif not is_own or may_be(element) or not self._views.is_in_dom_element(path, element):
                holders.setdefault((element.start, is_own), []).append(span)
        found: list[Node] = []
        for (start, is_own), held in holders.items():
            if self.is_spent():
                break
            written = self._instances.written_at(path, start)
            parts = [each for each in written if isinstance(each, Node | Call)]
            if not parts:
                loose += held
            elif is_own:
                found += (each for each in parts if type(each) is Node)
            else:
                found += self._counted(
                    influence(parts, Scent(self._index, {path: [(start, parts[0].site.element.end)]}))
                )
        return list(dict.fromkeys(found + (self.nodes(self.of_spans(path, loose)) if loose else [])))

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
        search = self._callers.search(path, unit, effort=self._effort)
        for opened, spots in enumerate(search):
            if opened >= limit:
                self.cut_offs += 1
                return
            for spot in spots:
                for view in islice(self._views.of_spot(spot), 1):
                    yield from self._with_inner(view)
                    if not view.is_component and not influence_of(view).nodes:
                        search.go_on_from(spot)
        self.cut_offs += search.is_cut_off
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


def _is_dom_attribute(element: Element, offset: int) -> bool:
    entries = (each for each in element.attributes if type(each) is Entry and each.key != "children")
    return isinstance(element.tag, str) and element.tag != "" and any(it.start <= offset < it.end for it in entries)


def _meets(span: Span, others: list[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _reached_in(view: View) -> set[int]:
    nodes, calls, *_ = influence_of(view)
    return {each.site.element.start for each in (*nodes, *calls) if each.site.path == view.path}
