"""A project's ownership graph: its files, and the pages that they render.

Invariant: everything here is worked out on demand from the index, and forgotten when the index changes.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from math import inf
from typing import TYPE_CHECKING, Any

from scopekit.graph.index.index import Index, module_name
from scopekit.graph.reach.slices import Slice, is_test
from scopekit.graph.resolve.imports import Resolver
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.interpret.oversized import Oversized
    from scopekit.graph.render.forest import Forest
    from scopekit.graph.render.nodes import Node

MAX_WHOLE_FILES = 800  # With more markup files than this, a question renders only the files that bear on it.
MAX_WHOLE_RENDERS = 25_000  # The same, with more elements and component calls on all its pages.
MAX_CALLER_FILES = 200  # Importers that such a slice takes in, nearest first.
FEW_CALLER_FILES = 12  # The same, where the answer is the element and not its uses.
_MAX_INDIRECT_CALLERS, _RENDERS_A_FILE = 16, 40
_FEW_FILES = 25
_MIN_KEPT_FORESTS, _MAX_KEPT_NODES = 4, 25_000
_STACK_DEPTH = 20_000  # Rendering recurses once for each level of nesting, up to limits of its own.


class Graph:
    def __init__(self, root: str, index: Index | None = None) -> None:
        self.root = root
        self.index = index or Index(root)
        self.resolver = Resolver(self.index)
        self.cache: dict[Any, Any] = {}
        """Anything worked out from the files. It is emptied when they change."""
        self.forests_dropped = 0
        """When this goes up, whatever is kept by node should go too, or it would keep those forests in memory."""
        self._base: Graph | None = None
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_DEPTH))

    def refresh(self) -> set[str]:
        changed = self.index.refresh()
        if changed:
            self.cache.clear()
        return changed

    def overlay(self, contents: Mapping[str, bytes | None]) -> Graph:
        """The graph as it would be with these files written or (None) deleted."""
        changed = Graph(self.root, self.index.overlay(contents))
        changed._base = self
        return changed

    @property
    def oversized(self) -> Oversized:
        from scopekit.graph.interpret.oversized import Oversized

        found: Oversized = self.cache.setdefault(Oversized, Oversized())
        return found

    @property
    def is_large(self) -> bool:
        """Whether it has too many files, or too many instances of their elements, to be rendered whole."""
        if self._base:
            return self._base.is_large
        files = self.index.markup_files()
        if not _FEW_FILES < len(files) <= MAX_WHOLE_FILES:
            return len(files) > MAX_WHOLE_FILES
        if "is_large" not in self.cache:
            # Finding out takes a while, so a yes is kept for as long as the project stays about this size.
            was_large = self.index.derived(f"large-{len(files) // _FEW_FILES}", files[0], lambda _: self._overflows())
            self.cache["is_large"] = was_large or self._overflows()
        return bool(self.cache["is_large"])

    def _overflows(self) -> bool:
        from scopekit.graph.render.renderer import OverBudgetError

        try:
            return self._whole(MAX_WHOLE_RENDERS).truncated
        except OverBudgetError:
            return True

    def forest(self, words: Iterable[str] = (), also: Iterable[str] = ()) -> Forest:
        """Every page. Of a large project, only what bears on the files that mention one of `words`, and on `also`."""
        words = tuple(words)
        if not words or not self.is_large:
            return self._whole()
        return self._slice({*also, *(path for word in words for path in self.index.mentioning(word))}, FEW_CALLER_FILES)

    def forest_around(self, paths: Collection[str], max_callers: int = MAX_CALLER_FILES) -> Forest:
        """A forest that holds the elements of these files, and their callers."""
        if any(map(is_test, paths)):
            return self._kept(frozenset(paths), lambda: self._render(sorted(paths)))
        return self._slice(paths, max_callers) if self.is_large else self._whole()

    def forest_of(self, node: Node) -> Forest:
        """A forest that holds a node's element with its nearest callers: the node's own, if that will do."""
        return self._own_forest(node) or self.forest_around([node.site.path], FEW_CALLER_FILES)

    def some_of_many_uses(self, node: Node) -> set[tuple[str, int]]:
        """Places that use a node's component, if a slice could not take in all of them. Nothing is rendered."""
        if not self.is_large or node.site.frame.site is None or self._own_forest(node):
            return set()
        key = Slice, node.site.path
        if key not in self.cache:
            self.cache[key] = Slice(self.index, self.resolver, [node.site.path], FEW_CALLER_FILES, 0)
        part: Slice = self.cache[key]
        return part.uses_like(node.site.frame.site) if len(part.paths) > FEW_CALLER_FILES else set()

    def _own_forest(self, node: Node) -> Forest | None:
        kept: Iterable[Forest] = reversed(self.cache.get("forests", {}).values())
        own = (each for each in kept if node.site.path in each.paths and node in each.by_site.get(node.site.place, ()))
        return next(own, None)

    def instances(self, path: str, start: int) -> list[Node]:
        """The nodes that the element at this byte offset makes itself."""
        return self.forest_around([path]).by_site.get((path, start), [])

    def made_by(self, path: str, start: int) -> list[Node]:
        """Those, and the nodes that have the element among their call sites."""
        return [node for node in self.forest_around([path]).nodes if (path, start) in node.identity]

    def _whole(self, budget: float = inf) -> Forest:
        return self._kept(None, lambda: self._render([it for it in self._pages() if not is_test(it)], None, budget))

    def _slice(self, paths: Iterable[str], max_callers: int) -> Forest:
        from scopekit.graph.render.renderer import OverBudgetError

        seeds = tuple(sorted(path for path in paths if not is_test(path) and not path.endswith(STYLE_SUFFIXES)))

        def render() -> Forest:
            # Each level of callers multiplies the instances, so the outer ones go if there are too many.
            budget = _RENDERS_A_FILE * (len(seeds) + max_callers)
            for max_indirect, allowed in ((_MAX_INDIRECT_CALLERS, budget), (0, 4 * budget)):
                part = Slice(self.index, self.resolver, seeds, max_callers, max_indirect)
                with suppress(OverBudgetError):
                    return self._render(sorted(part.paths), part, allowed)
            return self._render(list(seeds), Slice(self.index, self.resolver, seeds, 0, 0))

        return self._kept((seeds, max_callers), render)

    def _render(self, paths: list[str], part: Slice | None = None, budget: float = inf) -> Forest:
        from scopekit.graph.interpret.modules import Linker
        from scopekit.graph.render.forest import Forest

        self.index.summaries(paths)
        return Forest(Linker(self.index, self.resolver, self.oversized), paths, part, budget)

    def _kept(self, key: object, render: Callable[[], Forest]) -> Forest:
        forests: dict[object, Forest] = self.cache.setdefault("forests", {})
        if key not in forests:
            while len(forests) > _MIN_KEPT_FORESTS and sum(len(it.nodes) for it in forests.values()) > _MAX_KEPT_NODES:
                del forests[next(iter(forests))]
                self.forests_dropped += 1
            with collector_paused():
                forests[key] = render()
        forests[key] = forests.pop(key)  # The longest unused goes first.
        return forests[key]

    def _pages(self) -> list[str]:
        """The files that hold markup, and Next.js pages that only pass on another file's."""
        routes = (path for path in self.index.files if module_name(path) in ("page", "layout") or "pages/" in path)
        return sorted({*self.index.markup_files(), *(path for path in routes if path.endswith(("sx", ".js", ".ts")))})


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building a forest makes many objects that all live on, so looking for garbage among them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
