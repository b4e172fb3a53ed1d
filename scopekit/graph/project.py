"""A project's ownership graph: its files, and the pages that they render.

Invariant: everything here is worked out on demand from the index, and forgotten when the index changes.
"""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from scopekit.graph.imports import Resolver
from scopekit.graph.index import Index, module_name

if TYPE_CHECKING:
    from scopekit.graph.forest import Forest
    from scopekit.graph.nodes import Node
    from scopekit.graph.values import Markup

MAX_WHOLE_FILES = 800  # With more markup files than this, a question renders only the files that bear on it.
MAX_CALLER_FILES = 200  # Importers that such a slice takes in, nearest first.
_MAX_SLICES = 16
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

    def forest(self, words: Iterable[str] = (), callers: bool = True) -> Forest:
        """Every page. Of a large project, only what the files that mention one of `words` render.

        Without `callers`, those files' importers are left out, and so are components that are given none of the words.
        """
        words = tuple(words)
        if not words or not self.is_large:
            return self._forest(None)
        seeds = [path for word in words for path in self.index.mentioning(word)]
        return self._forest(self._with_callers(seeds)) if callers else self._forest(seeds, words)

    def forest_around(self, paths: Collection[str]) -> Forest:
        """A forest that holds the elements of these files, and their callers."""
        from scopekit.graph.forest import is_test

        if any(map(is_test, paths)):
            return self._forest(paths, keep_tests=True)
        return self._forest(self._with_callers(paths) if self.is_large else None)

    def instances(self, path: str, start: int) -> list[Node]:
        """The nodes that the element at this byte offset makes itself."""
        return self.forest_around([path]).by_site.get((path, start), [])

    def made_by(self, path: str, start: int) -> list[Node]:
        """Those, and the nodes that have the element among their call sites."""
        return [node for node in self.forest_around([path]).nodes if (path, start) in node.identity]

    def _with_callers(self, seeds: Iterable[str]) -> list[str]:
        found = dict.fromkeys(seeds)
        pending, limit = list(found), len(found) + MAX_CALLER_FILES
        for path in pending:
            for importer in self.resolver.importers(path) if len(found) < limit else ():
                if importer not in found and len(found) < limit:
                    found[importer] = None
                    pending.append(importer)
        return pending

    def _forest(self, paths: Iterable[str] | None, words: tuple[str, ...] = (), keep_tests: bool = False) -> Forest:
        from scopekit.graph.forest import Forest, is_test
        from scopekit.graph.modules import Linker

        key = None if paths is None else (tuple(sorted(set(paths))), words)
        forests: dict[object, Forest] = self.cache.setdefault("forests", {})
        if key not in forests:
            if len(forests) >= _MAX_SLICES:
                del forests[next(iter(forests))]
            chosen = [path for path in (key[0] if key else self._pages()) if keep_tests or not is_test(path)]
            summaries = self.index.summaries(chosen)
            names = {name for path in chosen for name in (module_name(path), *summaries[path].exports)}
            follows = partial(_bears_on, words, names) if words else None
            forests[key] = Forest(Linker(self.index, self.resolver), chosen, follows)
        return forests[key]

    def _pages(self) -> list[str]:
        """The files that hold markup, and Next.js pages that only pass on another file's."""
        routes = (path for path in self.index.files if module_name(path) in ("page", "layout") or "pages/" in path)
        return sorted({*self.index.markup_files(), *(path for path in routes if path.endswith(("sx", ".js", ".ts")))})


def _bears_on(words: tuple[str, ...], names: set[str], site: Markup) -> bool:
    from scopekit.graph.classes import classes_in
    from scopekit.graph.values import spellings

    if site.element.label in names:
        return True
    texts = [use.name for use in classes_in(site.props.get("className")).uses]
    texts += (text for key, field in site.props.fields.items() if key != "children" for text in spellings(field.value))
    return any(word in text for text in texts for word in words)
