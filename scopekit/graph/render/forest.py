"""Render a set of files into trees of nodes.

Invariant: every element written in those files has a node, if it can make DOM at all. What no mount or route leads
to is rendered on its own, with unknown props, as a stray; importers go first, so that strays have as much context as
the source gives.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from math import inf

from scopekit.graph.frameworks.routers import next_pages
from scopekit.graph.interpret.evaluate import Scope, evaluate
from scopekit.graph.interpret.modules import FUEL, Linker, Module, writes_markup
from scopekit.graph.interpret.values import ANY_PROPS, Closure, Frame
from scopekit.graph.reach.slices import Slice
from scopekit.graph.render.nodes import Context, Node, Part, nodes_in
from scopekit.graph.render.renderer import ANY_ROW, Renderer
from scopekit.parsers.summary import Element, Function


class Forest:
    def __init__(self, linker: Linker, paths: Collection[str], part: Slice | None = None, budget: float = inf) -> None:
        self.paths = paths
        self.nodes: list[Node] = []
        """Each after its parent."""
        self.tops: list[Node] = []
        """The nodes whose DOM parent is not known."""
        self.cache: dict[object, object] = {}
        self._linker = linker
        self._renderer = Renderer(linker, part.follows if part else None, budget)
        self._unfinished = part.unfinished if part else {}
        modules = [linker.module(path) for path in paths]
        self._grow(next_pages(self._renderer, paths, Context()))
        for module in modules:
            for mount in module.summary.mounts:
                scope = _scope_around(module, mount) if isinstance(mount, Element) else module.scope
                self._grow(self._renderer.render(evaluate(mount, scope), Context()))
        for path, names in sorted(self._unfinished.items()):
            for name in sorted(names):
                if writes_markup(component := linker.module(path).export(name)):
                    self._grow(self._renderer.use(None, component, ANY_PROPS, Context(row=ANY_ROW, stray=True)))
        for module in self._importers_first(modules):
            self._add_strays(module)

    @property
    def truncated(self) -> bool:
        """A limit was met, so instances may be missing."""
        return self._renderer.truncated

    @property
    def lacks_callers(self) -> bool:
        """Some components have further uses, for which one repeated stray stands."""
        return bool(self._unfinished)

    @cached_property
    def by_site(self) -> dict[tuple[str, int], list[Node]]:
        found: dict[tuple[str, int], list[Node]] = {}
        for node in self.nodes:
            found.setdefault(node.site.place, []).append(node)
        return found

    def _grow(self, parts: list[Part]) -> None:
        pending = list(nodes_in(parts, portals=True))[::-1]
        while pending:
            node = pending.pop()
            self.nodes.append(node)
            if node.parent is None:
                self.tops.append(node)
            pending += reversed(list(nodes_in(node.content, portals=True)))

    def _unreached(self, module: Module) -> Iterator[Element]:
        reached = self._renderer.reached
        return (element for element in module.summary.elements if id(element) not in reached)

    def _importers_first(self, modules: list[Module]) -> list[Module]:
        linker = self._linker
        waiting = {module.path for module in modules if any(self._unreached(module))}
        visited: set[str] = set()
        order: list[Module] = []

        def visit(path: str) -> None:
            visited.add(path)
            for specifier in linker.index.summary(path).imports:
                target = linker.resolver.resolve(path, specifier)
                if target and target not in visited and (target in waiting or "/index." in target):
                    visit(target)
            if path in waiting:
                order.append(linker.module(path))

        for path in sorted(waiting, reverse=True):
            if path not in visited:
                visit(path)
        return order[::-1] if len(waiting) > 1 else order

    def _add_strays(self, module: Module) -> None:
        context = Context(row=ANY_ROW if module.path in self._unfinished else None, stray=True)
        summary = module.summary
        used = {element.label for element in summary.elements}
        main = default.function if type(default := module.export("default")) is Closure else None
        for function in sorted(
            _outermost(summary.functions), key=lambda it: (it is not main, not it.name[:1].isupper(), it.name in used)
        ):
            if id(function) not in self._linker.called:
                self._grow(self._renderer.use(None, Closure(function, module.scope), ANY_PROPS, context))
        for element in self._unreached(module):
            self._linker.fuel = FUEL
            self._grow(self._renderer.render(evaluate(element, _scope_around(module, element)), context))


def _outermost(functions: tuple[Function, ...]) -> Iterator[Function]:
    end = -1
    for function in functions:
        if function.start >= end:
            end = function.end
            yield function


def _scope_around(module: Module, element: Element) -> Scope:
    scope = module.scope
    for function in module.summary.functions:
        if function.start <= element.start < function.end:
            scope = scope.inside(function, None, Frame())
    return scope
