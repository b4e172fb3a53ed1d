"""Go down into a view only where something that is sought can be.

Invariant: a component is looked into if it is sought itself, or is given what is sought. So a search costs what the way
to its goal costs, however much else the view could render.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.frameworks.routes import OUTLET, Route, Slot
from scopekit.graph.interpret.modules import writes_markup
from scopekit.graph.interpret.values import (
    Closure,
    External,
    Field,
    Items,
    Many,
    Markup,
    Maybe,
    Obj,
    OneOf,
    Styled,
    Value,
    parts_of,
)
from scopekit.graph.render.nodes import Instance, Node, Place, Showing, Text, Use, pieces
from scopekit.parsers import summary as written

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.views import View

MAX_STEPS = 1_500  # Elements and components that one search of one view looks at.
MAX_BLIND_STEPS = 80  # Of those, the ones that nothing leads to, tried when all leads have failed.
MAX_NESTING = 6  # Of data around markup, and of components that hand a value on.
_NEVER_MARKUP = frozenset({"className", "style", "sx", "css", "key", "ref", "id", "value", "disabled"})
Spans = Mapping[str, list[tuple[int, int]]]


class Scent:
    """Tells whether a part may hold markup that is written in some spans, or a route that some files make."""

    def __init__(self, index: Index, spans: Spans, files: Iterable[str] = ()) -> None:
        self._index, self._spans, self._files = index, spans, frozenset(files)
        self._known: dict[Value, bool] = {}

    def is_in(self, part: Node | Use) -> bool:
        if type(part) is Showing:
            return part.route is None or self._is_in_route(part.route)
        assert isinstance(part, Instance)
        return self._is_in(part.site, MAX_NESTING)

    def overlaps(self, path: str, start: int, end: int) -> bool:
        return path in self._spans and any(start < last and first < end for first, last in self._spans[path])

    def _is_in_route(self, route: Route) -> bool:
        return (
            not self._files.isdisjoint(route.files)
            or any(map(self._is_in_route, route.children))
            or any(self._is_in(value, MAX_NESTING) for value in route.shown())
        )

    def _is_in(self, value: Value, depth: int) -> bool:
        kind = type(value)
        if kind not in _HOLDERS:
            return False
        if value not in self._known:
            self._known[value] = False
            self._known[value] = self._work_out(value, depth)
        return self._known[value]

    def _work_out(self, value: Value, depth: int) -> bool:
        if type(value) is Markup:
            element = value.element
            if self.overlaps(value.path, element.start, element.end) or element.label.endswith("Outlet"):
                return True
            return self._is_in(value.props, MAX_NESTING) or (
                self._is_local(value) and self._is_in(value.kind.value, depth)
            )
        if type(value) is Closure:
            function, scope = value.function, value.scope
            if self.overlaps(scope.module.path, function.start, function.end):
                return True
            # A function that another one made may show what that one was given.
            given = scope.arguments if writes_markup(value) or not function.name else None
            return any(self._is_in(each, depth - 1) for each in given or ())
        if type(value) is Slot:
            return any(map(self._is_in_route, value.routes))
        if type(value) is Styled:
            return self._is_in(value.base, depth)
        if type(value) is External and (value is OUTLET or "useOutlet" in value.names):
            return True
        inner = _may_be_markup(value.fields) if type(value) is Obj else parts_of(value)
        below = depth - (type(value) in (Obj, External))
        return below > 0 and any(self._is_in(each, below) for each in inner)

    def _is_local(self, site: Markup) -> bool:
        """Whether an element's tag can be worked out without opening another file."""
        tag = site.element.tag
        while type(tag) is written.Member:
            tag = tag.owner
        if type(tag) is not written.Name:
            return not isinstance(tag, str)
        bound = self._index.summary(site.path).bindings.get(tag.name)
        loader = bound.arguments[0] if type(bound) is written.Call and bound.arguments else None
        return type(loader.body.result if type(loader) is written.Function else bound) is not written.Import


_HOLDERS = {Markup, Closure, Slot, Styled, External, Obj, Items, OneOf, Maybe, Many}


def _may_be_markup(fields: Mapping[str, Field]) -> Iterator[Value]:
    for key, field in fields.items():
        is_text = field.entry is not None and type(field.entry.value) in (written.Literal, written.Template)
        if not is_text and key not in _NEVER_MARKUP and not (key[:2] == "on" and key[2:3].isupper()):
            yield field.value


class Goal(NamedTuple):
    """The instances in a view whose identity starts with a given one."""

    identity: tuple[Place, ...]
    kind: type[Instance]
    way: frozenset[Place]
    """Further elements that are known to stand on the way there."""
    files: frozenset[str] = frozenset()
    source: View | None = None
    """The view that they have already been found in, which this one is thought to use."""


class Found(NamedTuple):
    instances: list[Instance]
    is_sure: bool
    """If there are none, that is because the view does not show them, and not because the way was lost."""


def find(view: View, goal: Goal) -> Found:
    key = goal[:4], goal.source and (goal.source.path, goal.source.span)
    if key not in view.notes:
        view.notes[key] = _search(view, goal)
    found: Found = view.notes[key]
    return found


def _search(view: View, goal: Goal) -> Found:
    spans: dict[str, list[tuple[int, int]]] = {}
    for path, start in (*goal.identity, *goal.way):
        spans.setdefault(path, []).append((start, start + 1))
    scent, (path, start), length = (
        Scent(view.module.linker.index, spans, goal.files),
        goal.identity[0],
        len(goal.identity),
    )
    holder = goal.source and goal.source.holder
    found: list[Instance] = []
    has_entered = False
    pending: list[Node | Use] = [view.root]
    passed: deque[Node | Use] = deque()
    steps = blind_steps = 0
    while pending or (passed and holder and not (found or has_entered) and blind_steps < MAX_BLIND_STEPS):
        blind_steps += not pending
        part = pending.pop() if pending else passed.popleft()
        is_there = isinstance(part, Instance) and part.site.element.start == start and part.site.path == path
        if is_there and isinstance(part, goal.kind) and part.identity[:length] == goal.identity:
            found.append(part)
            if isinstance(part, Use):
                continue
        inside = [each for each in pieces(part.parts, portals=True) if not isinstance(each, Text)]
        has_entered = has_entered or (isinstance(part, Use) and any(each is holder for each in part.entered))
        steps += len(inside)
        if steps > MAX_STEPS:
            return Found(found, False)
        for each in reversed(inside):
            if scent.is_in(each):
                pending.append(each)
            elif each.context.use is not view.root or type(each) is Showing:
                passed.append(each)
    return Found(found, bool(found) or has_entered)
