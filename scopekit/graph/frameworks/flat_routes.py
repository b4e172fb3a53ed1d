"""Read routes from the names of files, as React Router's `flatRoutes` and Remix do."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_SEGMENT = re.compile(r"(?:\[[^\]]*\]|[^.])+")
_ESCAPE = re.compile(r"\[([^\]]*)\]")


class RouteFile(NamedTuple):
    file: str
    """Empty if it is not known."""
    path: str | None
    """None for a layout. An index route's is empty."""
    children: tuple[RouteFile, ...] = ()


def flat_routes(folder: str, paths: Iterable[str]) -> list[RouteFile]:
    files: dict[str, str] = {}
    for path in (each for each in paths if each.startswith(f"{folder}/")):
        name, _, inner = path[len(folder) + 1 :].rpartition(".")[0].partition("/")
        if inner in ("", "route") or (inner == "index" and name not in files):
            files[name] = path
    segments = {name: _SEGMENT.findall(name) for name in files}
    below: dict[str, list[str]] = {}
    for name, own in segments.items():
        above = (".".join(own[:length]) for length in reversed(range(1, len(own))))
        below.setdefault(next((each for each in above if each in files), ""), []).append(name)

    def route(name: str, depth: int) -> RouteFile:
        own = segments[name]
        path = "/".join(_spelled(each) for each in own[depth:] if each[0] != "_")
        children = tuple(route(each, len(own)) for each in below.get(name, ()))
        return RouteFile(files[name], path if path or name.endswith("_index") else None, children)

    return [route(name, 0) for name in below.get("", ())]


def _spelled(segment: str) -> str:
    """As a pattern. A trailing `_` only keeps a route out of the layout of that name."""
    segment = segment.removesuffix("_")
    if segment[0] == "(" and segment[-1] == ")" and len(segment) > 2:
        return f"{_spelled(segment[1:-1])}?"
    return "*" if segment == "$" else _ESCAPE.sub(r"\1", re.sub(r"^\$", ":", segment))
