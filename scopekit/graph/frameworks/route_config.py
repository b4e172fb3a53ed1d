"""Find which files are the routes of an app in React Router's framework mode, or in Remix.

Invariant: a part of `routes.ts` that cannot be worked out becomes a route of unknown path, so it rules out no layout.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from scopekit.graph.frameworks.flat_routes import RouteFile, flat_routes
from scopekit.graph.index.derived import derived
from scopekit.graph.index.disk import child
from scopekit.graph.interpret.operators import as_list, as_record, bare
from scopekit.graph.interpret.route_config import FLAT, FOLDER, PREFIX
from scopekit.graph.interpret.values import Const, Obj, Value, is_null, options, text_of, truth
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.unread import PROSE

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Linker

SUFFIXES = (".tsx", ".jsx", ".ts", ".js", ".mts", ".mjs")
_FRAMEWORKS = (b'"@react-router/dev"', b'"@remix-run/dev"')
_SETTINGS = ("react-router.config", "remix.config", "vite.config")
_APP_DIRECTORY = re.compile(rb"""\bappDirectory["']?\s*:\s*["'`]([^"'`]+)""")
_UNKNOWN_ROUTE = RouteFile("", HOLE)
_MAX_NESTING = 16


def _script(linker: Linker, stem: str) -> str | None:
    return next(filter(linker.index.exists, (stem + suffix for suffix in SUFFIXES)), None)


@derived
def root_of(linker: Linker, package: str) -> str | None:
    """The package's `root.tsx`, if it is such an app."""
    index = linker.index
    if not any(name in index.source(child(package, "package.json")) for name in _FRAMEWORKS):
        return None
    settings = filter(None, (_script(linker, child(package, name)) for name in _SETTINGS))
    named = (found[1] for path in settings if (found := _APP_DIRECTORY.search(index.source(path))))
    app = next(named, b"app").decode(errors="replace")
    return _script(linker, linker.resolver.packages.join(package, f"./{app}/root"))


@derived
def tree_of(linker: Linker, root: str) -> RouteFile:
    app = root.rpartition("/")[0]
    reader, config = _Reader(linker, app), _script(linker, child(app, "routes"))
    routes = reader.routes(linker.module(config).take(config, "default"), 0) if config else reader.flat(Obj({}))
    return RouteFile(root, "/", tuple(routes))


@derived
def files_of(linker: Linker, root: str) -> set[str]:
    routes = [tree_of(linker, root)]
    for route in routes:
        routes += route.children
    return {route.file for route in routes}


class _Reader:
    def __init__(self, linker: Linker, app: str) -> None:
        self._index, self._packages, self._app = linker.index, linker.resolver.packages, app

    def routes(self, listed: Value, depth: int) -> Iterator[RouteFile]:
        items = () if is_null(listed) else as_list(listed).items
        for entry in (option for item in items for option in options(bare(item))):
            if type(entry) is not Obj or depth > _MAX_NESTING:
                yield from [_UNKNOWN_ROUTE] * (truth(entry) is not False)
                continue
            children = tuple(self.routes(entry.get("children"), depth + 1))
            if FLAT in entry.fields:
                yield from self.flat(as_record(entry.get(FLAT)))
            elif PREFIX in entry.fields:
                yield from (_prefixed(_pattern(entry.get(PREFIX)), each) for each in children)
            else:
                is_layout = is_null(entry.get("path")) and not truth(entry.get("index"))
                yield RouteFile(self._file(entry), None if is_layout else _pattern(entry.get("path")), children)

    def flat(self, settings: Obj) -> list[RouteFile]:
        folder = self._packages.join(self._app, f"./{text_of(settings.get('rootDirectory')) or 'routes'}")
        ignored = [text for each in as_list(settings.get("ignoredRouteFiles")).items if (text := text_of(each))]

        def is_kept(path: str) -> bool:
            name = path.removeprefix(child(self._app, ""))
            return not any(fnmatchcase(name, glob) for glob in ignored)

        return flat_routes(folder, filter(is_kept, [*self._index.with_suffix(*SUFFIXES), *self._index.unread(PROSE)]))

    def _file(self, entry: Obj) -> str:
        file, folder = entry.get("file"), self._app
        if FOLDER in entry.fields:
            # A folder that is computed is nearly always that of the file which computes it.
            named, package = text_of(entry.get(FOLDER)), self._packages.scope(self._app).package or ""
            beside = file.path.rpartition("/")[0] if type(file) is Const else self._app
            folder = beside if named is None else self._packages.join(package, f"./{named}")
        path = self._packages.join(folder, f"./{text_of(file)}")
        return path if self._index.exists(path) else ""


def _pattern(value: Value) -> str:
    text = "" if is_null(value) else text_of(value)
    return HOLE if text is None else text


def _prefixed(prefix: str, route: RouteFile) -> RouteFile:
    if route.path is None:
        return route._replace(children=tuple(_prefixed(prefix, each) for each in route.children))
    return route._replace(path=f"{prefix}/{route.path}".rstrip("/"))
