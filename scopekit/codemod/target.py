"""Which instances a wish is for, and how far out one must go to speak of them alone.

Invariant: whatever is written at `chain[level]`, or further out, reaches no instance outside `group`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from scopekit.codemod.dependencies import rendered_as
from scopekit.errors import Refused
from scopekit.graph.libraries import GAP, ROUTERS, shape_of
from scopekit.graph.nodes import Alt, Loop, Node, Part, Portal, nodes_in
from scopekit.graph.operators import as_record
from scopekit.graph.values import NULL, Closure, External, Markup, Obj, Styled, Value, options, truth
from scopekit.parsers.summary import Element

if TYPE_CHECKING:
    from scopekit.codemod.wishes import Wish
    from scopekit.codemod.workspace import Workspace
    from scopekit.graph.project import Graph
    from scopekit.locate.search import Match
    from scopekit.locate.seen import Seen
    from scopekit.parsers.summary import Function

_NAMED_PLACES = 3


class Link(NamedTuple):
    site: Markup
    function: Function | None
    """The component that holds the site and is called by the next link."""
    defaults: Collection[str] = ()
    """Its `defaultProps`, which a caller would replace by passing one."""


class Target(NamedTuple):
    wish: Wish
    node: Node
    group: list[Node]
    chain: list[Link]
    level: int
    obstacle: Refused | None
    """Why no site speaks of the group alone, if none does. A value that is its own can still be changed."""
    echoes: frozenset[tuple[str, int]] = frozenset()
    """Mounts that repeat the target's own. What they render is the same elements over again."""

    @property
    def is_part(self) -> bool:
        return self.wish.located.matches[0].inner

    @property
    def seen(self) -> Seen | None:
        return self.wish.located.seen

    @property
    def where(self) -> str:
        return where(self.node.site)

    def require_level(self) -> int:
        if self.obstacle:
            raise self.obstacle
        return self.level

    def require_own(self, holders: Iterable[Node], what: str, code: str) -> list[Node]:
        """Refuse unless changing something that these nodes share changes the target, and only what may change."""
        holders = [node for node in dict.fromkeys(holders) if node.identity[-1] not in self.echoes]
        # A large project's forests overlap, so there the same instance may be two nodes.
        own, held = {_key(node) for node in self.group}, {_key(node) for node in holders}
        others = [node for node in holders if _key(node) not in own]
        if self.obstacle and (
            others or len(holders) > len(self.group) or self.node.row is None or _is_endless(self.node)
        ):
            raise self.obstacle
        if self.wish.reach == "shared" and len(held) > 1 and _key(self.node) in held:
            return holders
        if others:
            raise Refused(code, f"{what} is shared with {describe(others)}. Use --reach all to change them too.")
        if not own <= held:
            raise Refused(code, f"{what} is not used by every instance of the element at {self.where}.")
        return holders


def _key(node: Node) -> object:
    item = node.row and node.row.item
    return node.identity, node.row and (node.row.position, getattr(item, "start", None))


def where(site: Markup) -> str:
    return f"{site.path}:{site.element.line}"


def describe(nodes: list[Node]) -> str:
    """Such as `2 elements (a.jsx:3, b.jsx:9)`, each by the innermost site that tells them apart."""
    depth = len({node.site.place for node in nodes}) == 1 and len({node.identity for node in nodes}) > 1
    places = list(
        dict.fromkeys(where(node.call_sites[0] if depth and node.call_sites else node.site) for node in nodes)
    )
    listed = ", ".join(places[:_NAMED_PLACES]) + (", …" if len(places) > _NAMED_PLACES else "")
    return f"{len(nodes)} element{'s' * (len(nodes) != 1)} ({listed})"


def target_of(work: Workspace, wish: Wish) -> Target:
    match = wish.located.matches[0]
    node = work.find(match.node)
    if wish.reach == "instance" and work.graph.forest_around([node.site.path]).truncated:
        message = f"The project renders too much for every use of {where(node.site)} to be known."
        raise Refused("shared-component", f"{message} Use --reach all to change them all.")
    echoes = _echoes(work.graph, node)
    instances = [each for each in work.graph.instances(*node.site.place) if each.identity[-1] not in echoes]
    first_echoes = _echoes(work.first_graph, match.node)
    match = match._replace(instances=[each for each in match.instances if each.identity[-1] not in first_echoes])
    return _among(instances or [node], node, wish, match)._replace(echoes=echoes)


def _echoes(graph: Graph, node: Node) -> frozenset[tuple[str, int]]:
    """An entry file may mount one app in two ways, such as by `hydrateRoot` or else by `createRoot`."""
    path, start = node.identity[-1]
    mounts = [each for each in graph.index.summary(path).mounts if type(each) is Element]
    own = next((each for each in mounts if each.start <= start < each.end), None)
    if own is None or len(mounts) == 1 or len(node.identity) == 1:
        return frozenset()
    source = graph.index.source(path)
    same = (each for each in mounts if each is not own and source[each.start : each.end] == source[own.start : own.end])
    return frozenset((path, each.start + start - own.start) for each in same)


def _among(instances: list[Node], node: Node, wish: Wish, match: Match) -> Target:
    chain = chain_of(node)
    if wish.reach != "instance":
        named = node.identity[match.node.identity.index(match.site.place)]
        group = [each for each in instances if named in each.identity]
        level = next((at for at, link in enumerate(chain) if link.site.place == named), 0)
        is_row = wish.reach == "site" and any(_is_in_own_loop(each, named) for each in group)
        return Target(wish, node, group, chain, level, _row_refusal(node, instances) if is_row else None)

    if len(possible := {each.identity for each in match.instances}) > 1:
        message = (
            f"The element at {where(node.site)} is {describe(instances)}, and the target fits {len(possible)} of its "
            "uses. Pick one, name its call site with --at, or use --reach all to change them all."
        )
        raise Refused("shared-component", message)
    twins = [each for each in instances if each.identity == node.identity]
    group = [node, *(each for each in twins if each is not node and _is_same(node, each))]
    seen = wish.located.seen
    if len(group) < len(twins) or _is_endless(node) or _may_recur(node, seen) or _is_stray_copy(node, seen):
        if len({_key(each) for each in match.instances}) > 1:
            raise _row_refusal(node, instances)
        return Target(wish, node, group, chain, 0, _row_refusal(node, instances))
    others = [chain_of(each) for each in instances if each.identity != node.identity]
    counts = []
    for level, link in enumerate(chain):
        others = [other for other in others if level < len(other) and other[level].site.place == link.site.place]
        if not others:
            return Target(wish, node, group, chain, level, None)
        counts.append(len(others) + 1)
    refusal = shared_refusal(node, instances, "this use comes from a router or library, which passes no prop")
    site = chain[counts.index(counts[-1])].site
    if site is not node.site and not (node.outer and site in node.outer.call_sites):
        narrower = f"--at {where(site)}:{site.element.column} changes only the {counts[-1]} which that line makes."
        refusal = Refused(refusal.code, f"{refusal.message} {narrower}")
    return Target(wish, node, group, chain, 0, refusal)


def shared_refusal(node: Node, instances: list[Node], why: str) -> Refused:
    message = f"The source at {where(node.site)} makes {describe(instances)}, and {why}."
    return Refused("shared-component", f"{message} Use --reach all to change them all.")


def _row_refusal(node: Node, instances: list[Node]) -> Refused:
    looped = (site for site in (node.site, *node.call_sites) if site.frame.row and _is_in_own_loop(node, site.place))
    top = next(looped, None) or _render_prop_host(node)
    if top is None:
        message = f"The source at {where(node.site)} is shown in several places, by one function or variable."
        uses = f", {describe(instances)}" if len(instances) > 1 else ""
        return Refused("shared-component", f"{message} Use --reach all to change them all{uses}.")
    message = (
        f"This is one row of a list: the source at {where(top)} makes every row. Use --reach all to change them all"
    )
    uses = len({each.identity for each in instances}) - 1
    return Refused("list-row", f"{message}{f', and the {uses} other uses of {where(node.site)}' * bool(uses)}.")


def chain_of(node: Node) -> list[Link]:
    """The node's site, then the call of the component that holds it, and so on. Only these can hand a prop down."""
    chain, site = [], node.site
    for caller in node.site.callers():
        for closure in (*components_in(caller.kind.value), *components_in(rendered_as(caller))):
            function = closure.function
            if closure.scope.module.path == site.path and function.start <= site.element.start < function.end:
                defaults = as_record(closure.statics.get("defaultProps")).fields if closure.statics else {}
                chain.append(Link(site, function, [key for key, each in defaults.items() if not _is_empty(each.value)]))
                site = caller
                break
    return [*chain, Link(site, None)]


def _is_empty(value: Value) -> bool:
    return truth(value) is False or (type(value) is Obj and not (value.fields or value.open))


def components_in(kind: Value) -> Iterator[Closure]:
    for option in options(kind):
        if type(option) is Closure:
            yield option
        elif type(option) is Styled:
            yield from components_in(option.base)
        elif type(option) is External and option.given:
            yield from components_in(option.given[0])


def lineage(node: Node) -> list[Node]:
    """The node and those around it in React's tree, innermost first."""
    found = [node]
    while outer := found[-1].outer:
        found.append(outer)
    return found


def _is_in_own_loop(node: Node, place: tuple[str, int]) -> bool:
    site = next(site for site in (node.site, *node.call_sites) if site.place == place)
    return site.frame.row is not (site.frame.site.frame.row if site.frame.site else None)


def _is_endless(node: Node) -> bool:
    """Whether this one node stands for any number of elements. Markup that is only handed to a loop does not."""
    is_called = any(site.frame.row or len(site.frame.calls) > 1 for site in (node.site, *node.call_sites))
    return is_called and any(each.many for each in lineage(node))


def _render_prop_host(node: Node) -> Markup | None:
    """The innermost dependency that calls the code which makes the node. A router calls it once."""
    for site in node.call_sites:
        kind = site.kind.value
        if type(kind) is not External or kind.package.startswith(ROUTERS) or rendered_as(site) is not NULL:
            continue
        if shape_of(kind.package, kind.names, kind.name) is GAP:
            return site
    return None


def _may_recur(node: Node, seen: Seen | None) -> bool:
    """A dependency may call a render prop once or for each row. Only the page can tell."""
    host = _render_prop_host(node)
    if host is None:
        return False
    if seen is None or not seen.lineage()[0].all_children:
        return True
    alike = seen.lineage()[:1]
    for step in seen.lineage()[1:]:
        alike = [
            child for each in alike for child in each.children if (child.tag, child.classes) == (step.tag, step.classes)
        ]
    # Look-alikes within one call are written apart.
    depth = sum(host in each.call_sites for each in lineage(node))
    return len({each.lineage()[-depth:][0] for each in alike}) > 1


def _is_stray_copy(node: Node, seen: Seen | None) -> bool:
    """Markup that no page leads to, such as an icon in a theme, is shown by a dependency as often as that likes."""
    if not (node.stray and seen):
        return False

    def outline(top: Seen) -> list[tuple[str, str | None]]:
        return [(each.tag, each.classes[0] if each.classes else None) for each in top.walk()]

    top = seen.lineage()[-len(lineage(node)) :][0]
    own = outline(top)
    return any(each is not top and each.tag == top.tag and outline(each) == own for each in top.lineage()[0].walk())


def _is_same(one: Node, other: Node) -> bool:
    """Whether two nodes of one identity are never on a page together, and so are one element in two layouts."""
    if _key(one) != _key(other):
        return False
    first, second = lineage(one), lineage(other)
    if first[-1] is not second[-1]:
        return first[-1].optional or one.context.route is not other.context.route
    while first and second and first[-1] is second[-1]:
        shared = first.pop()
        second.pop()
    return bool(first and second) and _in_other_branches(shared.content, {first[-1], second[-1]})


def _in_other_branches(parts: list[Part], pair: set[Node]) -> bool:
    for part in parts:
        if isinstance(part, Alt | Portal | Loop) and pair <= set(nodes_in([part], portals=True)):
            if isinstance(part, Portal):
                return _in_other_branches(part.body, pair)
            if isinstance(part, Loop):
                return False
            holder = next((each for each in part.branches if pair <= set(nodes_in(each, portals=True))), None)
            return holder is None or _in_other_branches(holder, pair)
    return False
