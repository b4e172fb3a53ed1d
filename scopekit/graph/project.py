"""A project's ownership graph: its files, what they render, and who uses what.

Invariant: everything here is worked out on demand from the index, and forgotten when what it read changes.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from scopekit.graph.index.derived import ANY_CHANGE, derived_object
from scopekit.graph.index.index import Index
from scopekit.graph.reach.effort import Effort
from scopekit.graph.resolve.imports import Resolver

if TYPE_CHECKING:
    from scopekit.graph.reach.callers import Callers
    from scopekit.graph.reach.instances import Instances
    from scopekit.graph.reach.spread import Spread
    from scopekit.graph.render.views import Views

Service = TypeVar("Service")
_STACK_DEPTH = 20_000  # Rendering recurses once for each level of nesting, up to limits of its own.


class Graph:
    def __init__(self, root: str, index: Index | None = None) -> None:
        self.root = root
        self.index = index or Index(root)
        self.memory = self.index.memory
        self.resolver = Resolver(self.index)
        self.effort = Effort()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_DEPTH))

    def refresh(self) -> set[str]:
        return self.index.refresh()

    def overlay(self, contents: Mapping[str, bytes | None]) -> Graph:
        """The graph as it would be with these files written or (None) deleted."""
        return Graph(self.root, self.index.overlay(contents))

    def until_changed(self, make: Callable[[Graph], Service]) -> Service:
        """One `make(graph)` until any file changes: for what is quick to work out again, or is kept by node."""
        service: Service = self._until_changed(make)  # type: ignore[assignment]
        return service

    @derived_object
    def _until_changed(self, make: Callable[[Graph], object]) -> object:
        self.memory.note(ANY_CHANGE)
        return make(self)

    @cached_property
    def callers(self) -> Callers:
        from scopekit.graph.interpret.modules import Linker
        from scopekit.graph.reach.callers import Callers

        return Callers(Linker(self.index, self.resolver))

    @cached_property
    def views(self) -> Views:
        from scopekit.graph.render.views import Views

        return Views(self.callers)

    @cached_property
    def instances(self) -> Instances:
        from scopekit.graph.reach.instances import Instances

        return Instances(self.callers, self.views, self.effort)

    @cached_property
    def spread(self) -> Spread:
        from scopekit.graph.reach.spread import Spread

        return Spread(self.callers, self.views, self.instances, self.effort)
