"""Render the route modules of React Router's framework mode. None is opened until its route is rendered."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from scopekit.graph.frameworks.addresses import NO_ADDRESS
from scopekit.graph.frameworks.route_config import tree_of
from scopekit.graph.frameworks.routes import OUTLET, Route, Slot, calling, show_outlet
from scopekit.graph.interpret.values import ANY_PROPS, UNKNOWN, Markup
from scopekit.graph.render.nodes import Alt, Context, Part, Text
from scopekit.parsers.dialects import SCRIPT_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.frameworks.flat_routes import RouteFile
    from scopekit.graph.interpret.modules import Module
    from scopekit.graph.render.renderer import Renderer

_FALLBACKS = ("ErrorBoundary", "HydrateFallback")
SHOWN_EXPORTS = ("default", "Layout", *_FALLBACKS)


def table_of(renderer: Renderer, reader: Module, root: str) -> Slot:
    def has(file: str, export: str) -> bool:
        return reader.reading(reader.linker.origin, file, export) is not None

    def content(file: str, site: Markup | None, context: Context) -> list[Part]:
        def show(export: str, context: Context) -> list[Part]:
            return renderer.use(site, reader.take(file, export), ANY_PROPS, context)

        if not file.endswith(SCRIPT_SUFFIXES):
            return [Text(UNKNOWN), *show_outlet(site, context)]
        usual = show("default", context) if has(file, "default") else show_outlet(site, context)
        others = [show(name, context._replace(fallback=True)) for name in _FALLBACKS if has(file, name)]
        return [Alt([usual, *others])] if others else usual

    def route(written: RouteFile) -> Route:
        file, path, children = written
        # A layout ends no address, even if it has no children.
        path = path if path is not None else "" if children else NO_ADDRESS
        return Route(path, partial(content, file), list(map(route, children)), files=[file])

    top = route(reader.reading(tree_of, reader.linker, root))
    if has(root, "Layout"):
        document = calling(renderer, partial(reader.take, root, "Layout"), None, ANY_PROPS.having(children=OUTLET))
        top = Route("", document, [top], files=[root])
    return Slot([top])
