"""Read the route tables of React Router, TanStack Router and Next.js."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scopekit.graph.frameworks.routes import Content, Route, render_routes, show_outlet
from scopekit.graph.interpret.evaluate import call
from scopekit.graph.interpret.lists import flatten
from scopekit.graph.interpret.members import member
from scopekit.graph.interpret.operators import as_record, bare
from scopekit.graph.interpret.values import (
    ANY_PROPS,
    NULL,
    UNKNOWN,
    Closure,
    Const,
    External,
    Frame,
    Markup,
    Obj,
    Value,
    is_null,
    is_opaque,
    options,
    spellings,
    truth,
)
from scopekit.graph.render.nodes import Alt, Context, Part
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.render.renderer import Renderer

OUTLET = External("react-router", ("Outlet", "()"))
"""A value that shows the child route, for routers that pass it as a prop."""
_MAX_NESTING = 16
_NEXT_FILE = re.compile(r"(?P<home>(?:.*/)?)(?P<kind>app|pages)/(?P<folder>(?:.*/)?)(?P<stem>[^/]+)\.[jt]sx?")


def router_element(renderer: Renderer, site: Markup, kind: External, props: Obj, context: Context) -> list[Part] | None:
    """None if this is not one of a router's own components."""
    name = kind.name
    if name == "Outlet":
        return show_outlet(site, context)
    if name == "RouterProvider" and "tanstack" in kind.package:
        routes = _file_routes(renderer, site.path)
    elif name == "RouterProvider":
        routers = (each for each in options(props.get("router")) if type(each) is External)
        routes = [route for router in routers for given in router.given[:1] for route in table_of(renderer, given)]
    elif name in ("Routes", "Switch"):
        routes = table_of(renderer, props.get("children"), by_prefix=name == "Switch")
    elif name == "Route":
        return render_routes([_route(renderer, props, site, True, 0), Route("*")], site, context)
    else:
        return None
    return render_routes(routes, site, context) if routes else None


def table_of(renderer: Renderer, value: Value, by_prefix: bool = False, depth: int = 0) -> list[Route]:
    routes: list[Route] = []
    for entry in _entries(value) if depth < _MAX_NESTING else ():
        if type(entry) is Obj:
            routes.append(_route(renderer, entry, None, False, depth))
        elif type(entry) is External:  # createRoutesFromElements
            routes += (route for given in entry.given[:1] for route in table_of(renderer, given, False, depth + 1))
        elif type(entry) is Markup:
            kind = entry.kind.value
            name = kind.name if type(kind) is External else "" if not entry.element.label else None
            if name in ("", "Fragment"):
                routes += table_of(renderer, entry.props.get("children"), by_prefix, depth + 1)
            elif name == "Route":
                renderer.reached.add(id(entry.element))
                routes.append(_route(renderer, entry.props, entry, by_prefix, depth))
            elif name != "Redirect":
                routes.append(Route(HOLE, _showing(renderer, entry)))
    return routes


def _entries(value: Value) -> Iterator[Value]:
    return (option for item in flatten(value, _MAX_NESTING) for option in options(bare(item)))


def _showing(renderer: Renderer, value: Value) -> Content:
    return lambda _, context: renderer.render(value, context)


def _calling(renderer: Renderer, component: Value, site: Markup | None = None, props: Obj = ANY_PROPS) -> Content:
    return lambda at, context: renderer.use(site or at, component, props, context)


def _route(renderer: Renderer, entry: Obj, site: Markup | None, by_prefix: bool, depth: int) -> Route:
    paths = [] if is_null(entry.get("path")) else spellings(entry.get("path"))
    path = paths[0] if len(paths) == 1 else HOLE if paths else ""
    if by_prefix and not truth(entry.get("exact")):
        path += "/*"
    fields = entry.fields
    holder = call(entry.get("lazy"), [], Frame()) if "lazy" in fields else NULL
    component = next((entry.get(key) for key in ("Component", "component") if key in fields), None)
    component = component or (None if is_null(holder) else member(holder, "Component"))
    inner = next((entry.get(key) for key in ("element", "render", *["children"][:by_prefix]) if key in fields), None)
    if type(inner) is Closure:
        inner, component = None, inner
    content = _calling(renderer, component, site) if component else _showing(renderer, inner) if inner else None
    return Route(path, content, () if by_prefix else table_of(renderer, entry.get("children"), False, depth + 1))


def _options_of(route: Value) -> tuple[str, Obj] | None:
    """The id and options in `createFileRoute(id)(options)`, or in a root route's call."""
    if type(route) is not External or not route.given:
        return None
    maker = route.given[-1]
    ids = maker.given[:1] if type(maker) is External else ()
    return "".join(each.text for each in ids if type(each) is Const), as_record(route.given[0])


def _file_routes(renderer: Renderer, near: str) -> list[Route]:
    linker = renderer.linker
    package = linker.resolver.packages.scope(near.rpartition("/")[0]).package or ""
    makers = ("createFileRoute", "createLazyFileRoute", "createRootRoute", "createRootRouteWithContext")
    found: dict[str, Obj] = {}
    for path in sorted({path for maker in makers for path in linker.index.mentioning(maker)}):
        if path.startswith(package) and (given := _options_of(linker.module(path).export("Route"))):
            name, settings = given
            found[name] = Obj((found[name].fields if name in found else {}) | settings.fields)
    children: dict[str, list[str]] = {}
    for name in filter(None, found):
        above = (name[:at] for at in reversed(range(len(name))) if name[at] == "/")
        children.setdefault(next((each for each in above if each in found), ""), []).append(name)

    def route(name: str) -> Route:
        settings = found.get(name, Obj({}))
        inner = [route(child) for child in children.get(name, ())]
        if "notFoundComponent" in settings.fields:
            inner.append(Route("*", _calling(renderer, settings.get("notFoundComponent"))))
        segments = [part.rstrip("_") for part in name.split("/") if part[:1] not in ("", "_", "(")]
        is_pathless = name.rpartition("/")[2][:1] in ("_", "(") or not name
        component = settings.get("component")
        content = None if is_null(component) else _calling(renderer, component)
        return Route("" if is_pathless and inner else "/" + "/".join(segments), content, inner)

    return [route("")] if found else []


def next_pages(renderer: Renderer, paths: Iterable[str], context: Context) -> list[Part]:
    """Every page of the Next.js apps among these files."""
    linker = renderer.linker
    homes: dict[tuple[str, str], dict[str, dict[str, Value]]] = {}
    for path in paths:
        place = _NEXT_FILE.fullmatch(path)
        if not place or b'"next"' not in linker.index.source(place["home"].removesuffix("src/") + "package.json"):
            continue
        if place["kind"] == "pages" or place["stem"] in ("layout", "template", "page", "not-found", "loading"):
            folders = homes.setdefault((place["home"], place["kind"]), {})
            folders.setdefault(place["folder"], {})[place["stem"]] = linker.module(path).export("default")
    tables = [
        [_app_folder(renderer, folders, "")] if kind == "app" else _pages_folder(renderer, folders)
        for (_, kind), folders in homes.items()
    ]
    return [Alt([render_routes(table, None, context) for table in tables])] if tables else []


def _app_folder(renderer: Renderer, folders: dict[str, dict[str, Value]], folder: str) -> Route:
    files = folders.get(folder, {})
    below = {name[len(folder) :].partition("/")[0] for name in folders if name.startswith(folder) and name != folder}
    inner = [_app_folder(renderer, folders, f"{folder}{name}/") for name in sorted(below)]
    for stem, path in (("page", ""), ("loading", HOLE), ("not-found", "*")):
        if stem in files:
            inner.append(Route(path, _calling(renderer, files[stem])))
    for stem in ("template", "layout"):
        if stem in files:
            inner = [Route("", _calling(renderer, files[stem], None, ANY_PROPS.having(children=OUTLET)), inner)]
    name = folder.rstrip("/").rpartition("/")[2]
    return Route("" if name[:1] in "(@" else name, None, inner)


def _pages_folder(renderer: Renderer, folders: dict[str, dict[str, Value]]) -> list[Route]:
    shell = folders.get("", {}).get("_app", UNKNOWN)
    routes = []
    for folder, files in folders.items():
        for stem, page in files.items():
            if not stem.startswith("_") and not folder.startswith("api/"):
                path = "*" if stem == "404" else f"/{folder}{'' if stem == 'index' else stem}"
                props = ANY_PROPS if is_opaque(shell) else ANY_PROPS.having(Component=page)
                routes.append(Route(path, _calling(renderer, page if is_opaque(shell) else shell, None, props)))
    return routes
