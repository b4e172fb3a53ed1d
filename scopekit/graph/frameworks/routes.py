"""Tables of routes, and which of their branches an address shows.

Invariant: a branch is ruled out only by a table that understands the address. A base path that is set elsewhere is
allowed for by also matching the address's tails.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

from scopekit.graph.frameworks.addresses import Matching, fit_of, is_telling
from scopekit.graph.interpret.values import ANY_PROPS, UNKNOWN, External, Markup, Obj, Value
from scopekit.graph.render.nodes import Alt, Context, Part, Showing, Text
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.renderer import Renderer

OUTLET = External("react-router", ("Outlet", "()"))
"""A value that shows the child route, for routers that pass it as a prop."""
Content = Callable[[Markup | None, Context], list[Part]]
_HASH_ROUTERS = ("HashRouter", "createHashRouter", "createHashHistory")
_KEPT_ADDRESSES = 256
_BY_SUM = Matching()


class Route(NamedTuple):
    path: str
    """Relative to its parent's unless it starts with `/`. It may hold `HOLE`."""
    content: Content | None = None
    """It shows its children where it asks `Context.outlet` for them. None shows just the children."""
    children: Sequence[Route] = ()
    shown: Callable[[], Iterable[Value]] = tuple
    """What its content is made from, so that a search can tell whether to render it."""
    files: Sequence[str] = ()
    """The same, where a file's name alone makes it a route."""


class Slot(Value):
    """A table of routes as a value, such as one that a layout is given as a prop."""

    __slots__ = ("matching", "routes")

    def __init__(self, routes: Sequence[Route], matching: Matching = _BY_SUM) -> None:
        self.routes, self.matching = routes, matching


class Table:
    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self.ends: list[tuple[list[str], Branch]] = []
        self._shown: dict[str, set[Branch] | None] = {}

    def shown(self, url: str) -> set[Branch] | None:
        """None if no route fits."""
        if url not in self._shown:
            if len(self._shown) > _KEPT_ADDRESSES:
                self._shown.clear()
            parts = _split(url)
            path = parts.fragment.partition("?")[0] if parts.fragment.startswith("/") else parts.path
            segments = [unquote(segment).lower() for segment in path.split("/") if segment]
            found: set[Branch] = set()
            rank = self._matching.rank
            for start in range(1 if self._matching.is_rooted else len(segments) + 1):
                fits = [
                    (fit, any(HOLE in segment for segment in pattern), end)
                    for pattern, end in self.ends
                    if (fit := fit_of(pattern, segments[start:])) is not None
                ]
                # A pattern with an unknown part may fit, and so can neither win nor lose.
                best = max((rank(fit) for fit, is_unsure, _ in fits if not is_unsure), default=None)
                for fit, is_unsure, end in fits:
                    if is_unsure or rank(fit) == best:
                        found.update(end.lineage(self))
                if any(is_telling(fit) for fit, _, _ in fits):
                    break
            self._shown[url] = found or None
        return self._shown[url]


class Branch:
    __slots__ = ("outer", "table")

    def __init__(self, table: Table, outer: Branch | None) -> None:
        self.table, self.outer = table, outer

    def lineage(self, table: Table) -> Iterator[Branch]:
        branch: Branch | None = self
        while branch and branch.table is table:
            yield branch
            branch = branch.outer

    def is_shown(self, url: str) -> bool:
        shown = self.table.shown(url)
        return (shown is None or self in shown) and (self.outer is None or self.outer.is_shown(url))


def telling_address(index: Index, url: str | None) -> str | None:
    """None for an address without its fragment, in a project that may keep its routes there."""
    is_bare = url is not None and _split(url).path in ("/", "/index.html") and "#" not in url
    return None if is_bare and any(map(index.mentioning, _HASH_ROUTERS)) else url


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:  # The host is malformed, and routes do not depend on it.
        return urlsplit(re.sub("//[^/?#]*", "", "".join(url.split())))


def render_routes(
    routes: Sequence[Route], site: Markup | None, context: Context, matching: Matching = _BY_SUM
) -> list[Part]:
    table = Table(matching)
    placed = _place(routes, "", table, context.route)
    return _alternatives(placed, site, context)


class _Placed(NamedTuple):
    route: Route
    branch: Branch
    children: list[_Placed]


def _place(routes: Sequence[Route], base: str, table: Table, outer: Branch | None) -> list[_Placed]:
    placed = []
    for route in routes:
        branch = Branch(table, outer)
        path = route.path if route.path.startswith("/") else f"{base}/{route.path}"
        if route.path or not route.children:
            table.ends.append(([segment for segment in path.split("/") if segment], branch))
        placed.append(_Placed(route, branch, _place(route.children, path.removesuffix("*"), table, branch)))
    return placed


def _alternatives(placed: list[_Placed], site: Markup | None, context: Context) -> list[Part]:
    branches: list[list[Part]] = [[]]
    for route, branch, children in placed:

        def outlet(at: Markup | None, inner: Context, children: list[_Placed] = children) -> list[Part]:
            return _alternatives(children, at, inner) if children else []

        inner = context._replace(route=branch, outlet=outlet, optional=True)
        branches.append([Showing(route, inner, partial(route.content or outlet, site))])
    return [Alt(branches)]


def show_outlet(site: Markup | None, context: Context) -> list[Part]:
    return context.outlet(site, context) if context.outlet else [Text(UNKNOWN)]


def calling(
    renderer: Renderer, component: Callable[[], Value], site: Markup | None = None, props: Obj = ANY_PROPS
) -> Content:
    return lambda at, context: renderer.use(site or at, component(), props, context)
