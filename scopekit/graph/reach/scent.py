"""Tell whether a part may hold some markup, without rendering it.

Invariant: markup can come out of a component only if it is written there, or is among what the component is given.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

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
from scopekit.graph.render.nodes import Instance, Node, Showing, Use
from scopekit.parsers import summary as written

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index

MAX_NESTING = 6  # Of data around markup.
_NEVER_MARKUP = frozenset({"className", "style", "sx", "css", "key", "ref", "id", "value", "disabled"})
_HOLDERS = {Markup, Closure, Slot, Styled, External, Obj, Items, OneOf, Maybe, Many}
Trace = tuple[str, int, int]
"""A span of source that something may show."""
_ANY_ROUTE: Trace = ("", 0, 0)
_WHOLE_FILE = -1


class Scent:
    def __init__(self, index: Index, spans: Mapping[str, list[tuple[int, int]]], files: Iterable[str] = ()) -> None:
        """What is sought is written in `spans`, or is the route that one of `files` makes."""
        self._index, self._spans, self._files = index, spans, frozenset(files)

    def is_in(self, part: Node | Use, by_place: bool = False) -> bool:
        """With `by_place`, what it is given is not worked out."""
        if isinstance(part, Instance):
            site = part.site
            is_there = self.overlaps(site.path, site.element.start, site.element.end)
            return is_there or (not by_place and self._is_among(self._traces(site)))
        assert type(part) is Showing
        return part.route is None or self._is_in_route(part.route)

    def overlaps(self, path: str, start: int, end: int) -> bool:
        for first, last in self._spans.get(path, ()):  # noqa: SIM110 (a generator takes three times as long)
            if start < last and first < end:
                return True
        return False

    def _is_in_route(self, route: Route) -> bool:
        if not self._files.isdisjoint(route.files) or any(map(self._is_in_route, route.children)):
            return True
        found: set[Trace] = set()
        self._collect(route.shown(), MAX_NESTING, found, set())
        return self._is_among(found)

    def _is_among(self, traces: Iterable[Trace]) -> bool:
        spans = self._spans
        for path, start, end in traces:
            if path in self._files if start == _WHOLE_FILE else path in spans and self.overlaps(path, start, end):
                return True
            if not path:
                return True
        return False

    def _traces(self, site: Markup) -> tuple[Trace, ...]:
        """Of what an element is given, leaving out what is written inside it."""
        if site.traces is None:
            site.traces = ()
            element, found = site.element, {_ANY_ROUTE} if site.element.label.endswith("Outlet") else set()
            given = [*_may_be_markup(site.props.fields), *([site.kind.value] if self._is_local(site) else ())]
            self._collect(given, MAX_NESTING, found, set())
            site.traces = tuple(it for it in found if it[0] != site.path or not element.start <= it[1] < element.end)
        return site.traces

    def _collect(self, values: Iterable[Value], depth: int, found: set[Trace], visited: set[Value]) -> None:
        for value in values:
            kind = type(value)
            if kind not in _HOLDERS or value in visited:
                continue
            visited.add(value)
            if type(value) is Markup:
                found.add((value.path, value.element.start, value.element.end))
                found.update(self._traces(value))
            elif type(value) is Closure:
                function, scope = value.function, value.scope
                found.update([(scope.module.path, function.start, function.end)] if writes_markup(value) else ())
                # A function that another one made may show what that one was given.
                if scope.arguments and depth and (writes_markup(value) or not function.name):
                    self._collect(scope.arguments, depth - 1, found, visited)
            elif type(value) is Slot:
                found.update((path, _WHOLE_FILE, _WHOLE_FILE) for path in _files_of(value.routes))
            elif type(value) is Styled:
                self._collect([value.base], depth, found, visited)
            elif type(value) is External and (value is OUTLET or "useOutlet" in value.names):
                found.add(_ANY_ROUTE)
            elif (below := depth - (kind is Obj or kind is External)) > 0:
                inner = _may_be_markup(value.fields) if type(value) is Obj else parts_of(value)
                self._collect(inner, below, found, visited)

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


def _files_of(routes: Iterable[Route]) -> Iterator[str]:
    for route in routes:
        yield from (*route.files, *_files_of(route.children))


def _is_plain(expression: object) -> bool:
    """Text, or a call such as `t("save")`. Any markup of that is found through the name that is called."""
    if type(expression) is written.Call:
        return bool(expression.arguments) and all(type(each) is written.Literal for each in expression.arguments)
    return type(expression) in (written.Literal, written.Template)


def _may_be_markup(fields: Mapping[str, Field]) -> Iterator[Value]:
    for key, field in fields.items():
        if (
            not (field.entry and _is_plain(field.entry.value))
            and key not in _NEVER_MARKUP
            and not (key[:2] == "on" and key[2:3].isupper())
        ):
            yield field.value
