"""Whether one node of the graph is one element on the page, and whether two nodes are the same element.

Invariant: where the source cannot tell, a node counts as repeated unless the page shows that it is not.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from scopekit.codemod.plan.chains import lineage
from scopekit.codemod.plan.dependencies import rendered_as
from scopekit.graph.interpret.values import NULL, External, Items, Markup, Obj, OneOf, Value, parts_of
from scopekit.graph.libraries.shapes import ROUTERS, shape_of
from scopekit.graph.render.nodes import Alt, Loop, Node, Part, Portal, nodes_in

if TYPE_CHECKING:
    from scopekit.locate.evidence.seen import Seen

_CALL_ONCE = (*ROUTERS, "formik")
_BETWEEN_ITEMS = ("divider", "separator", "split")
_MAX_PROP_NESTING = 4


def instance_key(node: Node) -> object:
    item = node.row and node.row.item
    return node.identity, node.row and (node.row.position, getattr(item, "start", None))


def is_in_own_loop(node: Node, place: tuple[str, int]) -> bool:
    site = next(site for site in (node.site, *node.call_sites) if site.place == place)
    return site.frame.row is not (site.frame.site.frame.row if site.frame.site else None)


def is_endless(node: Node) -> bool:
    """Whether this one node stands for any number of elements. Markup that is only handed to a loop does not."""
    is_called = any(site.frame.row or len(site.frame.calls) > 1 for site in (node.site, *node.call_sites))
    return is_called and any(each.many for each in lineage(node))


def render_prop_host(node: Node) -> Markup | None:
    """The innermost dependency that calls the code which makes the node. Some are known to call it once."""
    for site in node.call_sites:
        kind = site.kind.value
        if type(kind) is not External or kind.package.startswith(_CALL_ONCE) or rendered_as(site) is not NULL:
            continue
        if shape_of(kind.package, kind.names, kind.name).kind == "gap":
            return site
    return None


def may_recur(node: Node, seen: Seen | None) -> bool:
    """A dependency may call a render prop once or for each row. Only the page can tell."""
    host = render_prop_host(node)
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


def is_stamped(node: Node, seen: Seen | None) -> bool:
    """A dependency may show markup that it gets in a prop many times, as with `<Stack divider={<hr />}>`."""
    for depth, (inner, host) in enumerate(pairwise(lineage(node)), 1):
        sites = {inner.site.place, *(site.place for site in inner.call_sites)}
        given = host.props.fields.items() if host.library else ()
        key = next((key for key, field in given if key != "children" and sites & _places_of(field.value)), None)
        if key in _BETWEEN_ITEMS or (key and seen and _has_double(seen.lineage()[-depth:][0], host.root_class)):
            return True
    return False


def _places_of(value: Value, depth: int = _MAX_PROP_NESTING) -> set[tuple[str, int]]:
    if type(value) is Markup:
        return {value.place}
    inside = parts_of(value) if depth and type(value) in (Obj, Items, OneOf) else ()
    return {place for each in inside for place in _places_of(each, depth - 1)}


def _has_double(seen: Seen, root_class: str) -> bool:
    def looks(top: Seen) -> object:
        return top.parent and top.parent.classes, [(each.tag, each.classes, each.texts) for each in top.walk()]

    around = seen.lineage()
    root = next((each for each in reversed(around[:-1]) if root_class in each.classes), around[-3:][0])
    return any(each is not seen and each.tag == seen.tag and looks(each) == looks(seen) for each in root.walk())


def is_stray_copy(node: Node, seen: Seen | None) -> bool:
    """Markup that no page leads to, such as an icon in a theme, is shown by a dependency as often as that likes."""
    if not (node.stray and seen):
        return False

    def outline(top: Seen) -> list[tuple[str, str | None]]:
        return [(each.tag, each.classes[0] if each.classes else None) for each in top.walk()]

    top = seen.lineage()[-len(lineage(node)) :][0]
    own = outline(top)
    return any(each is not top and each.tag == top.tag and outline(each) == own for each in top.lineage()[0].walk())


def is_same(one: Node, other: Node) -> bool:
    """Whether two nodes of one identity are never on a page together, and so are one element in two layouts."""
    if instance_key(one) != instance_key(other) or _helper_calls(one) != _helper_calls(other):
        return False
    first, second = lineage(one), lineage(other)
    if first[-1] is not second[-1]:
        return first[-1].optional or one.context.route is not other.context.route
    while first and second and first[-1] is second[-1]:
        shared = first.pop()
        second.pop()
    return bool(first and second) and _in_other_branches(shared.content, {first[-1], second[-1]})


def _helper_calls(node: Node) -> list[int]:
    return [site.frame.call_end for site in (node.site, *node.call_sites)]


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
