"""Read the routes of Next.js from the names of an app's files. No page is opened until it is rendered."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from scopekit.graph.frameworks.addresses import NO_ADDRESS, Matching
from scopekit.graph.frameworks.routes import OUTLET, Content, Route, Slot, calling
from scopekit.graph.index.disk import child
from scopekit.graph.interpret.values import ANY_PROPS, Markup, Obj
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.unread import PROSE

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Linker, Module
    from scopekit.graph.render.nodes import Context, Part
    from scopekit.graph.render.renderer import Renderer

_SUFFIXES = (".tsx", ".jsx", ".ts", ".js")
_HOMES = ("app", "pages", "src/app", "src/pages")
_FALLBACKS = ("loading", "error")
_APP_FILES = ("layout", "template", "page", "default", "not-found", *_FALLBACKS)
_REWRITING = re.compile(rb"basePath|i18n|rewrites|import\b[^;]*from\s*.\./|require\(.\./")
_LOCALE = re.compile(r"\[(?:locale|lang|language|lng)\]")
_INTERCEPTING = re.compile(r"\(\.{1,3}\)")


def home_of(linker: Linker, path: str) -> str | None:
    """The `app` or `pages` folder in which a file is a route's."""
    if not path.endswith(_SUFFIXES) or not ("app/" in path or "pages/" in path):
        return None
    package = linker.resolver.packages.scope(path.rpartition("/")[0]).package
    if package is None or b'"next"' not in linker.index.source(child(package, "package.json")):
        return None
    home = next((home for name in _HOMES if path.startswith((home := child(package, name)) + "/")), None)
    return home if home and (home.endswith("pages") or _stem(path) in _APP_FILES) else None


def homes(linker: Linker) -> list[str]:
    routes = (
        path
        for path in linker.index.with_suffix(*_SUFFIXES)
        if "pages/" in path or "/layout." in path or "/page." in path
    )
    return sorted({home for path in routes if (home := home_of(linker, path))})


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def table_in(renderer: Renderer, reader: Module, home: str) -> Slot:
    linker = reader.linker
    is_rewritten = reader.reading(_may_rewrite, linker, home)
    matching = Matching(from_left=True, is_rooted=not is_rewritten)

    def routes(home: str) -> list[Route]:
        paths = reader.reading(_files_in, linker, home)
        if home.endswith("pages"):
            return _pages(renderer, reader, home, paths)
        special = [path for path in paths if _stem(path) in _APP_FILES]
        return [_App(renderer, reader, special, matching).route(home, "")] if special else []

    # Both routers serve one site, so an address that the other one has shows nothing of this one.
    other = child(home.rpartition("/")[0], "app" if home.endswith("pages") else "pages")
    return Slot([*routes(home), *map(_emptied, routes(other))], matching)


def _files_in(linker: Linker, home: str) -> list[str]:
    paths = (*linker.index.with_suffix(*_SUFFIXES), *linker.index.unread(PROSE))
    return [path for path in paths if path.startswith(f"{home}/")]


def _may_rewrite(linker: Linker, home: str) -> bool:
    """Whether the address in the browser may differ from the one that the files spell."""
    index, beside = linker.index, home.rpartition("/")[0]
    package = linker.resolver.packages.scope(beside).package or ""
    settings = (child(package, name) for name in index.entries(package) if name.startswith("next.config."))
    has_middleware = any(_stem(name) in ("middleware", "proxy") for name in index.entries(beside))
    return has_middleware or any(_REWRITING.search(index.source(path)) for path in settings)


def _emptied(route: Route) -> Route:
    return Route(route.path, None, list(map(_emptied, route.children)))


def _pages(renderer: Renderer, reader: Module, home: str, paths: list[str]) -> list[Route]:
    shell = next((path for path in paths if path.startswith(f"{home}/_app.")), None)

    def content(path: str, site: Markup | None, context: Context) -> list[Part]:
        page = reader.take(path, "default")
        if shell is None:
            return renderer.use(site, page, ANY_PROPS, context)
        return renderer.use(site, reader.take(shell, "default"), ANY_PROPS.having(Component=page), context)

    routes = []
    for path in paths:
        name = path[len(home) :].rpartition(".")[0]
        if not _stem(path).startswith("_") and not name.startswith("/api/"):
            address = "*" if name == "/404" else name.removesuffix("/index") or "/"
            routes.append(Route(address, partial(content, path), files=[path, *filter(None, [shell])]))
    return routes


class _App:
    def __init__(self, renderer: Renderer, reader: Module, paths: list[str], matching: Matching) -> None:
        self._renderer, self._reader, self._matching = renderer, reader, matching
        self._files: dict[str, dict[str, str]] = {}
        self._below: dict[str, set[str]] = {}
        for path in paths:
            folder = path.rpartition("/")[0]
            self._files.setdefault(folder, {})[_stem(path)] = path
            while "/" in folder:
                folder, _, name = folder.rpartition("/")
                self._below.setdefault(folder, set()).add(name)

    def route(self, folder: str, address: str) -> Route:
        """Only a page ends an address, so folders and layouts have no path of their own."""
        files = self._files.get(folder, {})
        inner: list[Route] = []
        slots: dict[str, Slot] = {}
        for name in sorted(self._below.get(folder, ())):
            if name[0] == "@":
                slots[name[1:]] = Slot([self.route(f"{folder}/{name}", address)], self._matching)
            elif not address and _LOCALE.fullmatch(name) and not self._matching.is_rooted:
                inner.append(self.route(f"{folder}/{name}", "/:locale?"))  # Middleware puts in the default one.
            else:
                inner.append(self.route(f"{folder}/{name}", _address_in(address, name)))
        # Only the outermost `not-found` is shown for an address that no route has. Any page may call for another.
        missing = f"{address}/{HOLE}" if address else "/*"
        ends = {"page": address or "/", "default": f"{address}/*", "not-found": missing}
        ends |= dict.fromkeys(_FALLBACKS, f"{address}/{HOLE}")
        inner += (self._showing(files[stem], path) for stem, path in ends.items() if stem in files)
        for stem, given in (("template", {}), ("layout", slots)):
            if stem in files:
                props = ANY_PROPS.having(children=OUTLET, **given)
                inner = [self._showing(files[stem], "", props)._replace(children=inner, shown=given.values)]
        return Route("", None, inner) if inner else Route(NO_ADDRESS)

    def _showing(self, path: str, address: str, props: Obj = ANY_PROPS) -> Route:
        content = calling(self._renderer, partial(self._reader.take, path, "default"), None, props)
        return Route(address, _as_fallback(content) if _stem(path) in _FALLBACKS else content, files=[path])


def _address_in(address: str, folder: str) -> str:
    if folder[0] == "_" or address.startswith(NO_ADDRESS):  # A private folder is no part of any route.
        return NO_ADDRESS
    if _INTERCEPTING.match(folder):
        return f"/{HOLE}/{folder.rpartition(')')[2]}"
    return address if folder[0] == "(" else f"{address}/{folder.replace('%5F', '_')}"


def _as_fallback(content: Content) -> Content:
    return lambda site, context: content(site, context._replace(fallback=True))
