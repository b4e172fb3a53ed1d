"""Find written elements by file, line and column."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.parsers.summary import Element


def read_place(text: str) -> tuple[str, int, int | None] | None:
    """The file, line and column of `FILE:LINE[:COLUMN]`."""
    parts = re.fullmatch(r"(.+?):(\d{1,9})(?::(\d{1,9}))?", text.strip())
    return (parts[1], int(parts[2]), int(parts[3]) if parts[3] else None) if parts else None


def project_path(graph: Graph, name: str) -> str:
    try:
        real = os.path.realpath(os.path.join(graph.root, name))
        is_inside = real.startswith(os.path.join(graph.root, ""))
        return os.path.relpath(real if is_inside else os.path.join(graph.root, name), graph.root).replace(os.sep, "/")
    except ValueError:  # No file can have this name, or it is on another drive.
        return name


def elements_at(graph: Graph, path: str, line: int, column: int | None) -> list[Element]:
    """Those that start on a line; with a column, the one that starts there or is the last to start before it."""
    on_line = [element for element in graph.index.summary(path).elements if element.line == line]
    return on_line if column is None else [element for element in on_line if element.column <= column][-1:]
