"""The graph of one design, without the host's own interface and the other designs, which are most of the repository.

Invariant: every use of the design's files is still rendered, so what is shared with another design is known to be.
"""

from __future__ import annotations

from collections.abc import Mapping

from scopekit.graph.index.index import Index
from scopekit.graph.project import Graph


class DesignGraph(Graph):
    def __init__(self, root: str, index: Index, prefix: str) -> None:
        super().__init__(root, index)
        self._prefix = prefix

    def overlay(self, contents: Mapping[str, bytes | None]) -> Graph:
        return DesignGraph(self.root, self.index.overlay(contents), self._prefix)

    @property
    def is_large(self) -> bool:
        return False

    def _pages(self) -> list[str]:
        paths = [path for path in super()._pages() if path.startswith(self._prefix)]
        found = set(paths)
        for path in paths:
            paths += (new := set(self.resolver.importers(path)) - found)
            found |= new
        return sorted(found)


def design_graph(graph: Graph, prefix: str) -> Graph:
    """It lasts until the files change."""
    if (DesignGraph, prefix) not in graph.cache:
        graph.cache[DesignGraph, prefix] = DesignGraph(graph.root, graph.index, prefix)
    narrowed: Graph = graph.cache[DesignGraph, prefix]
    return narrowed
