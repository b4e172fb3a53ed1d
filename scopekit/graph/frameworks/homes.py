"""The apps whose pages a framework finds by their files. A *home* is the folder that stands for one table of routes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.graph.frameworks import next as next_js
from scopekit.graph.frameworks import route_modules
from scopekit.graph.frameworks.route_config import SUFFIXES, files_of, root_of
from scopekit.graph.frameworks.routes import Slot
from scopekit.graph.index.disk import child

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Linker, Module
    from scopekit.graph.render.renderer import Renderer

_ROUTES = "routes"  # Beside a `root.tsx`. There need be no such folder.


def home_of(linker: Linker, path: str, export: str) -> str | None:
    """Where a framework shows this export, if one does."""
    if export in route_modules.SHOWN_EXPORTS and (root := _root_near(linker, path)):
        is_shown = path == root or (export != "Layout" and path in files_of(linker, root))
        return child(root.rpartition("/")[0], _ROUTES) if is_shown else None
    return next_js.home_of(linker, path) if export == "default" else None


def homes(linker: Linker) -> list[str]:
    roots = linker.index.with_suffix(*(f"root{suffix}" for suffix in SUFFIXES))
    return sorted({*next_js.homes(linker), *filter(None, (home_of(linker, path, "Layout") for path in roots))})


def table_in(renderer: Renderer, reader: Module, home: str) -> Slot:
    if home.endswith(_ROUTES) and (root := reader.reading(_root_near, reader.linker, home)):
        return route_modules.table_of(renderer, reader, root)
    return next_js.table_in(renderer, reader, home)


def _root_near(linker: Linker, path: str) -> str | None:
    package = linker.resolver.packages.scope(path.rpartition("/")[0]).package
    return None if package is None else root_of(linker, package)
