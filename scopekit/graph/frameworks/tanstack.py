"""Read the file routes of TanStack Router."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from scopekit.graph.frameworks.routes import Route, calling
from scopekit.graph.interpret.operators import as_record
from scopekit.graph.interpret.values import Const, External, Obj, Value

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Linker, Module
    from scopekit.graph.render.renderer import Renderer

_MAKERS = ("createFileRoute", "createLazyFileRoute", "createRootRoute", "createRootRouteWithContext")


def providers_of(linker: Linker, path: str, export: str) -> list[tuple[str, int]]:
    """The `<RouterProvider>`s that show a file's route. The generated tree that ties them is often not checked in."""
    index = linker.index
    if export != "Route" or not any(maker.encode() in index.source(path) for maker in _MAKERS):
        return []
    hosts = (host for host in index.mentioning("RouterProvider") if path.startswith(_package_of(linker, host)))
    return [
        (host, each.start) for host in hosts for each in index.summary(host).elements if each.label == "RouterProvider"
    ]


def _package_of(linker: Linker, path: str) -> str:
    return linker.resolver.packages.scope(path.rpartition("/")[0]).package or ""


def _settings_by_id(reader: Module, near: str) -> dict[str, tuple[Obj, list[str]]]:
    linker = reader.linker
    package = _package_of(linker, near)
    found: dict[str, tuple[Obj, list[str]]] = {}
    for path in sorted({path for maker in _MAKERS for path in linker.index.mentioning(maker)}):
        if path.startswith(package) and (given := _options_of(reader.take(path, "Route"))):
            name, settings = given
            earlier, paths = found.get(name, (Obj({}), []))
            found[name] = Obj(earlier.fields | settings.fields), [*paths, path]
    return found


def _options_of(route: Value) -> tuple[str, Obj] | None:
    """The id and options in `createFileRoute(id)(options)`, or in a root route's call."""
    if type(route) is not External or not route.given:
        return None
    maker = route.given[-1]
    ids = maker.given[:1] if type(maker) is External else ()
    return "".join(each.text for each in ids if type(each) is Const), as_record(route.given[0])


def file_routes(renderer: Renderer, reader: Module, near: str) -> list[Route]:
    found = reader.reading(_settings_by_id, reader, near)
    children: dict[str, list[str]] = {}
    for name in filter(None, found):
        above = (name[:at] for at in reversed(range(len(name))) if name[at] == "/")
        children.setdefault(next((each for each in above if each in found), ""), []).append(name)

    def route(name: str) -> Route:
        settings, paths = found.get(name, (Obj({}), []))
        inner = [route(child) for child in children.get(name, ())]
        if "notFoundComponent" in settings.fields:
            inner.append(Route("*", calling(renderer, partial(settings.get, "notFoundComponent")), files=paths))
        segments = [part.rstrip("_") for part in name.split("/") if part[:1] not in ("", "_", "(")]
        is_pathless = name.rpartition("/")[2][:1] in ("_", "(") or not name
        content = calling(renderer, partial(settings.get, "component")) if "component" in settings.fields else None
        return Route("" if is_pathless and inner else "/" + "/".join(segments), content, inner, files=paths)

    return [route("")] if found else []
