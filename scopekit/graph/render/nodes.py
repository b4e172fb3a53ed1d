"""What a piece of source renders: a tree with one node for each instance of an element, grown where it is looked at.

Invariant: every page that the followed code can render is one way of choosing among the `Alt`s and repeating the
`Loop`s. Project components, fragments and providers leave no node; they show only in a node's call sites.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from scopekit.graph.interpret.classes import Classes, class_prop, classes_in
from scopekit.graph.interpret.values import UNKNOWN, Markup, Obj, Row, StyledClass, Value
from scopekit.graph.libraries.shapes import GAP

if TYPE_CHECKING:
    from scopekit.graph.frameworks.routes import Branch, Route
    from scopekit.graph.render.views import View
    from scopekit.parsers.summary import Function

MAX_USES = 1_500  # Components that are rendered for one element's children; further ones are unknown.
Place: TypeAlias = tuple[str, int]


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

    view: View
    use: Use | None = None
    parent: Node | None = None
    outer: Node | None = None
    within: Within | None = None
    route: Branch | None = None
    outlet: Callable[[Markup | None, Context], list[Part]] | None = None
    row: Row | None = None
    optional: bool = False
    many: bool = False
    in_portal: bool = False
    """It stands right in a portal, which is why it has no parent."""
    fallback: bool = False
    """It is shown only while something loads."""
    depth: int = 0
    unlikely: int = 0
    """How many of the choices on the way here went the less usual way. It only breaks ties."""


class Instance:
    """A written element in one place of one view."""

    __slots__ = ("_identity", "context", "site")
    site: Markup
    context: Context
    _identity: tuple[Place, ...] | None

    @property
    def stray(self) -> bool:
        """Its view does not start at a mount, so what stands above that is not known."""
        return not self.context.view.is_page

    @property
    def call_sites(self) -> list[Markup]:
        """Where the component that wrote it was used, then where that one's was, and so on."""
        return list(self.site.callers())

    @property
    def identity(self) -> tuple[Place, ...]:
        """Equal for instances that differ only by row, or by the branch of a component around them."""
        if self._identity is None:
            self._identity = (self.site.place, *(site.place for site in self.site.callers()))
        return self._identity

    def on_page(self, url: str | None) -> bool:
        """False if the project's routes say that it is not shown at this address."""
        route = self.context.route
        return not url or route is None or route.is_shown(url)

    def __repr__(self) -> str:
        element = self.site.element
        return f"<{element.label} {self.site.path}:{element.line}:{element.column}>"


class Use:
    """A part that is rendered only when it is looked into: a component's call, or a route."""

    __slots__ = ()

    context: Context
    entered: list[Function]
    """The project's components that rendering it has called."""
    _parts: list[Part] | Callable[[Context], list[Part]]

    @property
    def parts(self) -> list[Part]:
        if not isinstance(self._parts, list):
            self._parts = self._parts(self.context._replace(use=self))  # type: ignore[misc]
        return self._parts


class Call(Instance, Use):
    __slots__ = ("_parts", "entered")

    def __init__(self, site: Markup, context: Context, render: Callable[[Context], list[Part]]) -> None:
        self.site, self.context, self._parts, self._identity, self.entered = site, context, render, None, []


class Showing(Use):
    """What a route shows; with no route, the start of a view."""

    __slots__ = ("_parts", "context", "entered", "route")

    def __init__(self, route: Route | None, context: Context, render: Callable[[Context], list[Part]]) -> None:
        self.route, self.context, self._parts, self.entered = route, context, render, []


class Node(Instance):
    """A DOM element, or a dependency's component, in one place on one page."""

    __slots__ = (
        "_children",
        "_classes",
        "_content",
        "_parts",
        "gap",
        "library",
        "name",
        "notes",
        "props",
        "root_class",
        "shape",
        "tag",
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
        self.notes: dict[object, Any] = {}
        """What others have worked out from it and its content alone."""
        self._parts: list[Part] | Callable[[], list[Part]] = []
        self._content: list[Part] | None = None
        self._children: list[Node] | None = None
        self._classes: Classes | None = None
        self._identity = None

    def fill(self, render: Callable[[], list[Part]]) -> None:
        self._parts = render

    @property
    def parts(self) -> list[Part]:
        """Its content as it is written: the components in it are not looked into."""
        if not isinstance(self._parts, list):
            self._parts = self._parts()
        return self._parts

    @property
    def content(self) -> list[Part]:
        """The same with no `Use` left."""
        if self._content is None:
            self._content = unfolded(self.parts)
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


Part: TypeAlias = Node | Use | Text | Alt | Loop | Portal


def either(branches: list[list[Part]]) -> list[Part]:
    filled = [branch for branch in branches if branch]
    if len(filled) == len(branches) == 1 or not filled:
        return filled[0] if filled else []
    return [Alt(filled if len(filled) == len(branches) else [*filled, []])]


def unfolded(parts: list[Part]) -> list[Part]:
    """With each `Use` replaced by what it renders, down to the first elements."""
    left = MAX_USES

    def unfold(parts: list[Part]) -> list[Part]:
        nonlocal left
        found: list[Part] = []
        for part in parts:
            if type(part) is Node or type(part) is Text:
                found.append(part)
            elif isinstance(part, Use):
                left -= 1
                found += unfold(part.parts) if left >= 0 else [Text(UNKNOWN)]
            elif type(part) is Alt:
                found += either([unfold(branch) for branch in part.branches])
            elif isinstance(part, Loop | Portal) and (body := unfold(part.body)):
                found.append(part._replace(body=body))
        return found

    return unfold(parts)


def is_cut_short(node: Node) -> bool:
    """Whether its content leaves out some components, because there are more than `MAX_USES`."""
    uses = [each for each in pieces(node.parts, portals=True) if isinstance(each, Use)]
    for use in uses:
        if len(uses) > MAX_USES:
            return True
        uses += (each for each in pieces(use.parts, portals=True) if isinstance(each, Use))
    return False


def pieces(parts: Iterable[Part], portals: bool = False) -> Iterator[Node | Use | Text]:
    """In order, with every alternative."""
    for part in parts:
        if type(part) is Alt:
            for branch in part.branches:
                yield from pieces(branch, portals)
        elif type(part) is Loop or type(part) is Portal:
            if portals or type(part) is Loop:
                yield from pieces(part.body, portals)
        else:
            yield part  # type: ignore[misc]


def leaves(parts: Iterable[Part], portals: bool = False) -> Iterator[Node | Text]:
    """Of parts that are unfolded."""
    return pieces(parts, portals)  # type: ignore[return-value]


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


def may_be_same(one: Instance, other: Instance) -> bool:
    """Whether their call sites agree as far as both are known."""
    shorter, longer = sorted((one, other), key=lambda each: len(each.identity))
    is_prefix = longer.identity[: len(shorter.identity)] == shorter.identity
    return is_prefix and (shorter.stray or len(shorter.identity) == len(longer.identity))
