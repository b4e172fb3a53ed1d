"""The places from which rendering starts.

A *view* is one mount, component or piece of markup, rendered on its own with whatever it is given unknown. It is made
once, and kept for as long as its module. Invariant: each written element is in at least one of `Views.around` it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from scopekit.graph.frameworks import homes
from scopekit.graph.index.derived import derived
from scopekit.graph.interpret.evaluate import Scope, evaluate
from scopekit.graph.interpret.values import ANY_PROPS, Closure, Frame, Markup
from scopekit.graph.reach.callers import Callers, Spot, is_test
from scopekit.graph.reach.references import EXPORT, MOUNT, NOWHERE
from scopekit.graph.render.nodes import Context, Part, Showing
from scopekit.graph.render.renderer import Renderer
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES
from scopekit.parsers.summary import Element, Expr, Function

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Module

Holder = Element | Function
_START = attrgetter("start")


class View:
    def __init__(
        self, module: Module, unit: str, holder: Holder | None, render: Callable[[Context], list[Part]]
    ) -> None:
        self.module, self.path, self.unit, self.holder = module, module.path, unit, holder
        self.is_page = holder is None or (unit.startswith(MOUNT) and holder is module.summary.mounts[int(unit[1:])])
        self.root = Showing(None, Context(self), render)
        self.notes: dict[object, Any] = {}
        """What others have worked out from it alone."""

    @property
    def span(self) -> tuple[int, int]:
        return (self.holder.start, self.holder.end) if self.holder else (0, 0)

    @property
    def is_component(self) -> bool:
        """If not, it may be a hook, a helper or data, and hand on what it names without showing it."""
        return self.is_page or (type(self.holder) is Function and self.holder.name[:1].isupper())

    def __repr__(self) -> str:
        return f"View({self.path}#{self.unit})"


class Views:
    def __init__(self, callers: Callers) -> None:
        self._callers, self._linker, self._index = callers, callers.linker, callers.index
        self.memory = callers.memory
        self._renderer = Renderer()

    def pages(self) -> Iterator[View]:
        """The views that start at a mount or a framework's folder of routes."""
        yield from map(self._of_routes, self._homes())
        for path in self._index.mounting_files():
            if not is_test(path):
                yield from self._of_mounts(path)

    def outermost(self, path: str, spans: Sequence[tuple[int, int]]) -> list[View]:
        """Those of a file that meet some spans, and its mounts that have no span."""
        holders = (
            it for it in self._nesting(path)[0] if any(it.start < end and start < it.end for start, end in spans)
        )
        mounts = (
            it
            for it in self._of_mounts(path)
            if it.holder is None or any(it.span[0] < end and start < it.span[1] for start, end in spans)
        )
        return list(dict.fromkeys([*mounts, *(next(self.around(path, holder.start)) for holder in holders)]))

    def of_spot(self, spot: Spot) -> Iterator[View]:
        if spot.unit.startswith(MOUNT) and int(spot.unit[1:]) not in self._mount_numbers(spot.path):
            return iter(())
        if spot.start != NOWHERE:
            return self.around(spot.path, spot.start)
        return iter([self._of_mount(spot.path, int(spot.unit[1:])) if spot.unit else self._of_routes(spot.path)])

    def around(self, path: str, offset: int) -> Iterator[View]:
        """Those that may render what is written at a byte offset, from the one that knows most about it."""
        holders = self._holders_at(path, offset)
        if not holders:
            return
        module, unit_at = self._linker.module(path), self._callers.references(path).unit_at
        if path.endswith(DOCUMENT_SUFFIXES):  # Its root need not be written.
            yield self._of_mount(path, 0)
        for unit in dict.fromkeys(unit_at.get(holder.start, "") for holder in holders):
            if unit.startswith(MOUNT) and int(unit[1:]) in self._mount_numbers(path):
                yield self._of_mount(path, int(unit[1:]))
        unit = unit_at.get(holders[0].start, "")
        if self._callers.first_element_of(path, unit) == holders[0].start:
            value = module.summary.bindings.get(unit) or module.summary.exports[unit.removeprefix(EXPORT)]
            yield self._kept(
                module, unit, unit, holders[0], partial(self._render_result, value, module.scope, holders[0])
            )
        for holder in holders:
            yield self._kept(module, id(holder), unit, holder, partial(self._render, module, holder))

    def _holders_at(self, path: str, offset: int) -> list[Holder]:
        """Outer before inner."""
        level, inside = self._nesting(path)
        found: list[Holder] = []
        while level and (at := bisect_right(level, offset, key=_START)) and offset < level[at - 1].end:
            found.append(level[at - 1])
            level = inside.get(id(found[-1]), [])
        return found

    @derived
    def _nesting(self, path: str) -> tuple[list[Holder], dict[int, list[Holder]]]:
        """The outermost holders, and by a holder's identity those right inside it."""
        summary = self._index.summary(path)
        holders: list[Holder] = [*summary.functions, *summary.elements]
        outermost: list[Holder] = []
        inside: dict[int, list[Holder]] = {}
        around: list[Holder] = []
        for holder in sorted(holders, key=lambda each: (each.start, -each.end)):
            while around and around[-1].end <= holder.start:
                around.pop()
            (inside.setdefault(id(around[-1]), []) if around else outermost).append(holder)
            around.append(holder)
        return outermost, inside

    @derived
    def _homes(self) -> list[str]:
        return homes.homes(self._linker)

    @derived
    def _mount_numbers(self, path: str) -> list[int]:
        """An app that is either hydrated or rendered is on the page once, whichever of its two mounts runs."""
        mounts = self._index.summary(path).mounts
        source = self._index.source(path) if len(mounts) > 1 else b""
        if b"hydrate" not in source:
            return list(range(len(mounts)))
        texts = [b"".join(source[it.start : it.end].split()) if type(it) is Element else id(it) for it in mounts]
        return [number for number, text in enumerate(texts) if text not in texts[:number]]

    def _of_mounts(self, path: str) -> list[View]:
        return [self._of_mount(path, number) for number in self._mount_numbers(path)]

    def _of_mount(self, path: str, number: int) -> View:
        module = self._linker.module(path)
        mount, unit = module.summary.mounts[number], f"{MOUNT}{number}"
        if type(mount) is Element:
            return self._kept(module, id(mount), unit, mount, partial(self._render, module, mount))
        return self._kept(module, unit, unit, None, lambda it: self._renderer.render(evaluate(mount, module.scope), it))

    def _of_routes(self, home: str) -> View:
        module = self._linker.module(home)

        def render(context: Context) -> list[Part]:
            return self._renderer.render(homes.table_in(self._renderer, module, home), context)

        return self._kept(module, home, "", None, render)

    def _kept(
        self, module: Module, key: object, unit: str, holder: Holder | None, render: Callable[[Context], list[Part]]
    ) -> View:
        if key not in module.views:
            module.views[key] = View(module, unit, holder, render)
        return module.views[key]

    def _render(self, module: Module, holder: Holder, context: Context) -> list[Part]:
        scope = module.scope
        for function in module.summary.functions:
            if function.start <= holder.start < function.end and function is not holder:
                scope = scope.inside(function, None, Frame())
        if type(holder) is Function:
            return self._renderer.use(None, _with_statics(Closure(holder, scope)), ANY_PROPS, context)
        return self._renderer.render(evaluate(holder, scope), context)

    def _render_result(self, call: Expr, scope: Scope, given: Holder, context: Context) -> list[Part]:
        result = evaluate(call, scope)
        return self._renderer.render(result if type(result) is Markup else evaluate(given, scope), context)


def _with_statics(closure: Closure) -> Closure:
    """As its module knows it, with any `displayName` and `defaultProps`."""
    scope, name = closure.scope, closure.function.name
    known = scope.look_up(name) if scope is scope.module.scope and name in scope.bindings else None
    return known if type(known) is Closure and known.function is closure.function else closure
