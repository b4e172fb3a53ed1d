"""What every part of the API stands on: a project's root, and its graph kept warm and fresh.

Invariant: the graph is used by one thread at a time, and only after it has caught up with the disk.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from scopekit.graph.index.room import Room
from scopekit.graph.index.root import find_root
from scopekit.graph.project import Graph
from scopekit.transaction import recover


class ProjectBase:
    def __init__(
        self, root: str | os.PathLike[str] | None = None, *, watch: bool = False, owns_process: bool = False
    ) -> None:
        """Open a project; by default, the nearest one above the working directory.

        Every call sees the files as they are at that moment. With `watch`, changes are learnt from file events
        rather than by checking each file, which suits a long-lived process on a large project. With `owns_process`,
        as in a server that does nothing else, the project decides when Python searches for garbage.
        """
        self.root = find_root(None if root is None else os.fspath(root))
        self._graph = Graph(self.root)
        self._room = Room(self._graph.index, owns_process)
        self._lock = self._room.lock
        if watch:
            self._graph.index.watch()

    @contextmanager
    def fresh(self) -> Iterator[Graph]:
        with self._lock, self._room.for_question():
            recover(self.root)
            self._graph.refresh()
            yield self._graph

    def index(self) -> int:
        """Parse every file now rather than on demand. Returns the number of source files."""
        with self.fresh() as graph:
            graph.index.build()
            return len(graph.index.files)

    def close(self) -> None:
        """Stop watching. The project can still be used."""
        with self._lock:
            self._graph.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.root!r})"
