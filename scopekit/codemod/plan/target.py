"""Which instances a wish is for, and how far out one must go to speak of them alone.

Invariant: whatever is written at `chain[level]`, or further out, reaches no instance outside `group`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from scopekit.codemod.plan.chains import Link, chain_of, lineage
from scopekit.codemod.plan.repeats import (
    instance_key,
    is_endless,
    is_in_own_loop,
    is_same,
    is_stamped,
    is_stray_copy,
    may_recur,
    render_prop_host,
)
from scopekit.errors import Refused
from scopekit.graph.interpret.values import Markup
from scopekit.graph.render.nodes import Node, Place, may_be_same

if TYPE_CHECKING:
    from scopekit.codemod.plan.wishes import Wish
    from scopekit.codemod.plan.workspace import Workspace
    from scopekit.locate.evidence.seen import Seen
    from scopekit.locate.search.decision import Match

_NAMED_PLACES = 3
_UNFOLLOWED = "not all of its uses could be followed"


class Target(NamedTuple):
    wish: Wish
    node: Node
    group: list[Node]
    chain: list[Link]
    level: int
    obstacle: Refused | None
    """Why no site speaks of the group alone, if none does."""
    is_distinct: bool = False
    """Despite the obstacle, the node is one known element, so a value that is its own can be changed."""
    helper: int | None = None
    """Despite the obstacle, one call of the plain function that holds this link of the chain makes the group alone."""

    named: Place | None = None
    """The site that the wish names, if it is for all that this site makes."""

    @property
    def along(self) -> tuple[Place, ...]:
        return self.node.identity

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
        holders = list(dict.fromkeys(holders))
        own, held = {instance_key(node) for node in self.group}, {instance_key(node) for node in holders}
        others = [node for node in holders if instance_key(node) not in own]
        if self.named:  # Two climbs may stop at different callers.
            others = [it for it in others if it.site.place != self.node.site.place or self.named not in it.identity]
            held.update(
                instance_key(it)
                for it in self.group
                if any(
                    may_be_same(it, each) and (it.stray or each.stray) and it.identity != each.identity
                    for each in holders
                )
            )
        if self.obstacle and (others or len(holders) > len(self.group) or not self.is_distinct):
            raise self.obstacle
        if self.wish.reach == "shared" and len(held) > 1 and instance_key(self.node) in held:
            return holders
        if others:
            raise Refused(code, f"{what} is shared with {describe(others)}. Use --reach all to change them too.")
        if not own <= held:
            raise Refused(code, f"{what} is not used by every instance of the element at {self.where}.")
        return holders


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
    instances = work.graph.instances.of(*node.site.place, node.identity)
    if wish.reach != "instance":
        named = node.identity[match.node.identity.index(match.site.place)]
        instances += (
            each
            for each in work.graph.instances.tops(*named)
            if each.site.place == node.site.place and not any(may_be_same(each, it) for it in instances)
        )
    elif any(map(work.first_graph.instances.is_open, match.instances)):
        match = match._replace(instances=work.first_graph.instances.climb(match.instances, along=match.node.identity))
        if len(match.instances) == 1:
            raise shared_refusal(node, instances, _UNFOLLOWED)
        if any(map(work.first_graph.instances.is_open, match.instances)):
            refusal = shared_refusal(node, instances, _UNFOLLOWED)
            raise Refused(refusal.code, f"{refusal.message} Or name the call site of one with --at.")
    return _among(instances or [node], node, wish, match)


def _among(instances: list[Node], node: Node, wish: Wish, match: Match) -> Target:
    chain = chain_of(node)
    if wish.reach != "instance":
        named = node.identity[match.node.identity.index(match.site.place)]
        group = [each for each in instances if named in each.identity]
        level = next((at for at, link in enumerate(chain) if link.site.place == named), 0)
        is_row = wish.reach == "site" and any(is_in_own_loop(each, named) for each in group)
        return Target(wish, node, group, chain, level, _row_refusal(node, instances) if is_row else None, named=named)

    if len(possible := {each.identity for each in match.instances}) > 1:
        message = (
            f"The element at {where(node.site)} is {describe(instances)}, and the target fits {len(possible)} of its "
            "uses. Pick one, name its call site with --at, or use --reach all to change them all."
        )
        raise Refused("shared-component", message)
    if wish.located.seen and node.context.fallback and not all(each.context.fallback for each in instances):
        raise shared_refusal(node, instances, "the page does not tell its own from the one in a loading fallback")
    twins = [each for each in instances if each.identity == node.identity]
    group = [node, *(each for each in twins if each is not node and is_same(node, each))]
    seen = wish.located.seen
    is_many = is_endless(node) or may_recur(node, seen) or is_stamped(node, seen) or is_stray_copy(node, seen)
    if is_many or len(group) < len(twins):
        is_known = all(each is match.node or is_same(match.node, each) for each in match.instances)
        is_distinct = is_known and not is_many
        helper = _own_call(chain, [each for each in instances if each not in group]) if is_distinct else None
        return Target(wish, node, group, chain, 0, _row_refusal(node, instances), is_distinct, helper=helper)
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


def _own_call(chain: list[Link], rivals: list[Node]) -> int | None:
    """The first link that is written in a helper, by a call that makes none of the rivals."""
    others = [chain_of(each) for each in rivals]
    for level, site in enumerate(link.site for link in chain):
        others = [other for other in others if level < len(other) and other[level].site.place == site.place]
        if site.frame.call_end and all(other[level].site.frame.call_end != site.frame.call_end for other in others):
            return level
    return None


def shared_refusal(node: Node, instances: list[Node], why: str) -> Refused:
    message = f"The source at {where(node.site)} makes {describe(instances)}, and {why}."
    return Refused("shared-component", f"{message} Use --reach all to change them all.")


def _row_refusal(node: Node, instances: list[Node]) -> Refused:
    looped = (site for site in (node.site, *node.call_sites) if site.frame.row and is_in_own_loop(node, site.place))
    endless = (each.site for each in lineage(node) if each.many and is_endless(node))
    top = next(looped, None) or next(endless, None) or render_prop_host(node)
    if top is None:
        message = f"The source at {where(node.site)} is shown in several places, by one function, variable or prop."
        reach = f", {describe(instances)}" if len(instances) > 1 else ""
        return Refused("shared-component", f"{message} Use --reach all to change them all{reach}.")
    message = f"This is one row of a list: the source at {where(top)} makes every row."
    is_shared = len({each.identity for each in instances}) > 1
    reach = f", and every other use of {where(node.site)}" if is_shared else ""
    return Refused("list-row", f"{message} Use --reach all to change them all{reach}.")
