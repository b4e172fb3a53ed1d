"""The pages that a project can render: a tree with one node for each instance of an element.

Invariant: every page that the followed code can render is one way of choosing among the `Alt`s and repeating the
`Loop`s. Project components, fragments and providers leave no node; they show only in a node's call sites.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from scopekit.graph.interpret.classes import Classes, class_prop, classes_in
from scopekit.graph.interpret.values import Markup, Obj, Row, StyledClass, Value
from scopekit.graph.libraries.shapes import GAP

if TYPE_CHECKING:
    from scopekit.graph.frameworks.routes import Branch


class Text(NamedTuple):
    """A `Const` or `Joined`, or anything opaque, which may also be elements or nothing."""

    value: Value


class Alt(NamedTuple):
    branches: list[list[Part]]


class Loop(NamedTuple):
    body: list[Part]
    loose: bool = False
    """The body is a choice among what a dependency is given, and it may put one thing in the midst of another."""


class Portal(NamedTuple):
    """Content that shows somewhere else on the page."""

    body: list[Part]


class Within(NamedTuple):
    """The components around a node, innermost first, whoever wrote it."""

    name: str
    outer: Within | None
    is_project: bool


class Context(NamedTuple):
    """Where rendering has got to."""

    parent: Node | None = None
    outer: Node | None = None
    within: Within | None = None
    route: Branch | None = None
    outlet: Callable[[Markup | None, Context], list[Part]] | None = None
    row: Row | None = None
    optional: bool = False
    many: bool = False
    stray: bool = False
    depth: int = 0
    unlikely: int = 0
    """How many of the choices on the way here went the less usual way. It only breaks ties."""


class Node:
    """A DOM element, or a dependency's component, in one place on one page."""

    __slots__ = (
        "_children",
        "_classes",
        "_content",
        "context",
        "gap",
        "library",
        "name",
        "props",
        "root_class",
        "shape",
        "site",
        "tag",
        "unread",
    )

    def __init__(self, site: Markup, tag: str | None, props: Obj, context: Context) -> None:
        self.site = site
        self.tag = tag
        """In lower case; None if it is not known. Of a gap, the tag of its outermost element."""
        self.props = props
        """What reaches the element, with React's names. `site.props` is what was written at the site."""
        self.context = context
        self.library = ""
        """The package that makes the DOM, if the site does not. It may add attributes and classes."""
        self.name = ""
        """What the library calls the component."""
        self.shape = GAP
        """What is known of the DOM that the library makes."""
        self.root_class = ""
        """The class by which the library marks the outermost element, if it is known to."""
        self.gap = False
        """It stands for any number of elements, none included, with its content anywhere among or inside them."""
        self.unread = False
        """It is a gap only because this slice of a large project does not look inside its component."""
        self._content: list[Part] | Callable[[], list[Part]] = []
        self._children: list[Node] | None = None
        self._classes: Classes | None = None

    def fill(self, render: Callable[[], list[Part]]) -> None:
        self._content = render

    @property
    def content(self) -> list[Part]:
        if not isinstance(self._content, list):
            self._content = self._content()
        return self._content

    @property
    def children(self) -> list[Node]:
        """In order, with every alternative and without portals."""
        if self._children is None:
            self._children = list(nodes_in(self.content))
        return self._children

    @property
    def parent(self) -> Node | None:
        """None if the DOM parent is not known: at a root, and at the top of a portal."""
        return self.context.parent

    @property
    def outer(self) -> Node | None:
        """The parent in React's tree, which portals do not break."""
        return self.context.outer

    @property
    def optional(self) -> bool:
        """It may be missing although its parent is there."""
        return self.context.optional

    @property
    def many(self) -> bool:
        """This one node may stand several times in its parent."""
        return self.context.many

    @property
    def row(self) -> Row | None:
        """The turn of the nearest loop that made it or one of its ancestors."""
        return self.context.row

    @property
    def repeated(self) -> bool:
        return self.context.row is not None

    @property
    def stray(self) -> bool:
        """No path from a mount or a route was found to it."""
        return self.context.stray

    def on_page(self, url: str | None) -> bool:
        """False if the project's routes say that it is not shown at this address."""
        route = self.context.route
        return not url or route is None or route.is_shown(url)

    @property
    def call_sites(self) -> list[Markup]:
        """Where the component that wrote it was used, then where that one's was, and so on."""
        return list(self.site.callers())

    @property
    def identity(self) -> tuple[tuple[str, int], ...]:
        """Equal for nodes that differ only by row, or by the branch of a component around them."""
        return (self.site.place, *(site.place for site in self.site.callers()))

    def attribute(self, name: str) -> Value:
        return self.props.get(name)

    @property
    def classes(self) -> Classes:
        if self._classes is None:
            self._classes = classes_in(class_prop(self.props))
        return self._classes

    @property
    def styled(self) -> tuple[StyledClass, ...]:
        """The CSS-in-JS layers whose classes reach it, the one that wins last."""
        return self.classes.styled

    def __repr__(self) -> str:
        element = self.site.element
        return f"<{element.label} {self.site.path}:{element.line}:{element.column}>"


Part: TypeAlias = Node | Text | Alt | Loop | Portal


def leaves(parts: Iterable[Part], portals: bool = False) -> Iterator[Node | Text]:
    for part in parts:
        if isinstance(part, Node | Text):
            yield part
        elif isinstance(part, Alt):
            for branch in part.branches:
                yield from leaves(branch, portals)
        elif portals or isinstance(part, Loop):
            yield from leaves(part.body, portals)


def nodes_in(parts: Iterable[Part], portals: bool = False) -> Iterator[Node]:
    return (leaf for leaf in leaves(parts, portals) if isinstance(leaf, Node))


def dom_ancestors(node: Node | None) -> Iterator[Node]:
    """From the node itself outward, as far as a root or a portal."""
    while node:
        yield node
        node = node.parent


def ancestors(node: Node | None) -> Iterator[Node]:
    """From the node itself outward, in React's tree."""
    while node:
        yield node
        node = node.outer
