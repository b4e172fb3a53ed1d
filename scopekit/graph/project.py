"""A project's ownership graph: its files, and the pages that they render.

Invariant: everything here is worked out on demand from the index, and forgotten when the index changes.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from scopekit.graph.imports import Resolver
from scopekit.graph.index import Index, module_name
from scopekit.graph.slices import Slice, is_test
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.forest import Forest
    from scopekit.graph.nodes import Node

MAX_WHOLE_FILES = 800  # With more markup files than this, a question renders only the files that bear on it.
MAX_CALLER_FILES = 200  # Importers that such a slice takes in, nearest first.
FEW_CALLER_FILES = 12  # The same, where the answer is the element and not its uses.
_MIN_KEPT_FORESTS, _MAX_KEPT_NODES = 4, 40_000
_STACK_DEPTH = 20_000  # Rendering recurses once for each level of nesting, up to limits of its own.


class Graph:
    def __init__(self, root: str, index: Index | None = None) -> None:
        self.root = root
        self.index = index or Index(root)
        self.resolver = Resolver(self.index)
        self.cache: dict[Any, Any] = {}
        """Anything worked out from the files. It is emptied when they change."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_DEPTH))

    def refresh(self) -> set[str]:
        changed = self.index.refresh()
        if changed:
            self.cache.clear()
        return changed

    def overlay(self, contents: Mapping[str, bytes | None]) -> Graph:
        """The graph as it would be with these files written or (None) deleted."""
        return Graph(self.root, self.index.overlay(contents))

    @property
    def is_large(self) -> bool:
        return len(self.index.markup_files()) > MAX_WHOLE_FILES

    def forest(self, words: Iterable[str] = (), also: Iterable[str] = ()) -> Forest:
        """Every page. Of a large project, only what bears on the files that mention one of `words`, and on `also`."""
        words = tuple(words)
        if not words or not self.is_large:
            return self._whole()
        return self._slice({*also, *(path for word in words for path in self.index.mentioning(word))}, FEW_CALLER_FILES)

    def forest_around(self, paths: Collection[str], max_callers: int = MAX_CALLER_FILES) -> Forest:
        """A forest that holds the elements of these files, and their callers."""
        if any(map(is_test, paths)):
            return self._kept(frozenset(paths), lambda: (sorted(paths), None))
        return self._slice(paths, max_callers) if self.is_large else self._whole()

    def forest_of(self, node: Node) -> Forest:
        """A forest that holds a node's element with its nearest callers: the node's own, if that will do."""
        kept: Iterable[Forest] = reversed(self.cache.get("forests", {}).values())
        own = (each for each in kept if node.site.path in each.paths and node in each.by_site.get(node.site.place, ()))
        return next(own, None) or self.forest_around([node.site.path], FEW_CALLER_FILES)

    def instances(self, path: str, start: int) -> list[Node]:
        """The nodes that the element at this byte offset makes itself."""
        return self.forest_around([path]).by_site.get((path, start), [])

    def made_by(self, path: str, start: int) -> list[Node]:
        """Those, and the nodes that have the element among their call sites."""
        return [node for node in self.forest_around([path]).nodes if (path, start) in node.identity]

    def _whole(self) -> Forest:
        return self._kept(None, lambda: ([path for path in self._pages() if not is_test(path)], None))

    def _slice(self, paths: Iterable[str], max_callers: int) -> Forest:
        seeds = tuple(sorted(path for path in paths if not is_test(path) and not path.endswith(STYLE_SUFFIXES)))

        def choose() -> tuple[list[str], Slice]:
            part = Slice(self.index, self.resolver, seeds, max_callers)
            return sorted(part.paths), part

        return self._kept((seeds, max_callers), choose)

    def _kept(self, key: object, choose: Callable[[], tuple[list[str], Slice | None]]) -> Forest:
        from scopekit.graph.forest import Forest
        from scopekit.graph.modules import Linker

        forests: dict[object, Forest] = self.cache.setdefault("forests", {})
        if key not in forests:
            while len(forests) > _MIN_KEPT_FORESTS and sum(len(it.nodes) for it in forests.values()) > _MAX_KEPT_NODES:
                del forests[next(iter(forests))]
            with collector_paused():
                paths, part = choose()
                self.index.summaries(paths)
                forests[key] = Forest(Linker(self.index, self.resolver), paths, part)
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
