"""Read the route tables of React Router and its like."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from scopekit.graph.frameworks.addresses import Matching
from scopekit.graph.frameworks.routes import Content, Route, render_routes, show_outlet
from scopekit.graph.frameworks.tanstack import file_routes
from scopekit.graph.interpret.evaluate import call
from scopekit.graph.interpret.lists import flatten
from scopekit.graph.interpret.members import member
from scopekit.graph.interpret.operators import bare
from scopekit.graph.interpret.values import (
    ANY_PROPS,
    NULL,
    Closure,
    External,
    Frame,
    Markup,
    Obj,
    Value,
    is_null,
    options,
    spellings,
    truth,
)
from scopekit.graph.render.nodes import Context, Part
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.render.renderer import Renderer

_MAX_NESTING = 16


def router_element(renderer: Renderer, site: Markup, kind: External, props: Obj, context: Context) -> list[Part] | None:
    """None if this is not one of a router's own components."""
    name = kind.name
    if name == "Outlet":
        return show_outlet(site, context)
    if name == "RouterProvider" and "tanstack" in kind.package:
        routes = file_routes(renderer, context.view.module, site.path)
        return render_routes(routes, site, context, Matching(from_left=True)) if routes else None
    if name == "RouterProvider":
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
                routes.append(_route(renderer, entry.props, entry, by_prefix, depth))
            elif name != "Redirect":
                routes.append(Route(HOLE, _showing(renderer, entry), shown=partial(tuple, [entry])))
    return routes


def _entries(value: Value) -> Iterator[Value]:
    return (option for item in flatten(value, _MAX_NESTING) for option in options(bare(item)))


def _showing(renderer: Renderer, value: Value) -> Content:
    return lambda _, context: renderer.render(value, context)


def _route(renderer: Renderer, entry: Obj, site: Markup | None, by_prefix: bool, depth: int) -> Route:
    paths = [] if is_null(entry.get("path")) else spellings(entry.get("path"))
    path = paths[0] if len(paths) == 1 else HOLE if paths else ""
    if by_prefix and not truth(entry.get("exact")):
        path += "/*"
    fields = entry.fields
    keys = (
        key
        for key in ("Component", "component", "lazy", "element", "render", *["children"][:by_prefix])
        if key in fields
    )
    key = next(keys, "")

    @cache
    def shown() -> Value:
        if key != "lazy":
            return entry.get(key) if key else NULL
        loaded = call(entry.get(key), [], Frame())
        return entry.get("element") if "element" in fields else member(loaded, "Component")

    def content(at: Markup | None, context: Context) -> list[Part]:
        if type(shown()) is Closure or key in ("Component", "component") or (key == "lazy" and "element" not in fields):
            return renderer.use(site or at, shown(), ANY_PROPS, context)
        return renderer.render(shown(), context)

    children = () if by_prefix else table_of(renderer, entry.get("children"), False, depth + 1)
    return Route(path, content if key else None, children, lambda: (site or NULL, shown()))
