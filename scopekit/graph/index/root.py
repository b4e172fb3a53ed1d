"""Decide which folder is the project. The answer is a real, absolute path."""

import os
from collections.abc import Iterator

from scopekit.errors import ScopekitError

PROJECT_MARKERS = ("package.json", "designs/active.json", "pyproject.toml", ".design", ".git")


def find_root(given: str | None = None, start: str | None = None) -> str:
    """`given`, else `$DESIGN_SPACE_ROOT`, else the nearest project at or above `start` (the working directory)."""
    if named := given or os.environ.get("DESIGN_SPACE_ROOT"):
        if not os.path.isdir(named):
            origin = "The root" if given else "$DESIGN_SPACE_ROOT"
            raise ScopekitError("bad-root", f"{origin} is {named}, which is not a folder. Name the project's folder.")
        return os.path.realpath(named)
    start = os.path.realpath(start or os.getcwd())
    home = os.path.realpath(os.path.expanduser("~"))
    for folder in ancestors(start):
        # A home folder under version control does not make everything in it one project.
        if folder == home != start:
            break
        if any(os.path.exists(os.path.join(folder, marker)) for marker in PROJECT_MARKERS):
            return folder
    return start


def ancestors(folder: str) -> Iterator[str]:
    """A folder and those above it, nearest first. A relative path ends with the empty one."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)
