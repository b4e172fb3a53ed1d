"""Say which nodes can have made an element of a DOM tree, by going down the tree and the source together.

Invariant: a candidate's cost covers every ancestor, each one's siblings, and, where that leaves a choice, a few levels
inside all of those. So twins tie, and the work for one element does not grow with the rest of the page.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from heapq import nsmallest
from itertools import islice
from math import inf
from typing import NamedTuple

from scopekit.graph.interpret.values import spelled_as, spellings
from scopekit.graph.render.nodes import Node, dom_ancestors
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.affinity import affinity
from scopekit.locate.scoring.order import START, Order, order_of
from scopekit.locate.scoring.traits import may_be_transparent, texts_of
from scopekit.locate.search.finder import Finder
from scopekit.locate.search.restarts import Restart
from scopekit.parsers.css.sheet import HOLE

MAX_STEPS = 60_000  # Pairs of a node and an element that are compared for one question.
LOOKAHEAD = 3  # Levels compared inside an element. An only child is free, because wrappers say little.
_DEPTHS = (0, 1, LOOKAHEAD)
_WIDTH = 8  # Children compared on each of those levels.
_MAX_LIFTS, _FILES_A_LIFT, _MAX_RESTARTS = 8, 6, 8
_MOUNT_DEPTH = 3
_MAX_STATES = 24
_MAX_WITNESSES = 16


class Maker(NamedTuple):
    """A node that made an element. `inner` says that it is not the outermost of a gap's."""

    node: Node
    inner: bool


class Fit(NamedTuple):
    total: float
    own: float
    """The part of it that is for the element itself and what is inside it."""


Fits = dict[Maker | None, Fit]
"""None stands for no node at all."""
Edge = tuple[int, int, Maker | None, float, float]
"""The states before and after a child, its maker, and the costs of the step and of the child."""


class Aligner:
    def __init__(self, finder: Finder, url: str | None) -> None:
        self._finder, self._likeness, self._url = finder, finder.survey.likeness, url
        self.steps_left = MAX_STEPS
        """Past the last, nothing more is compared inside an element."""
        self._local: dict[tuple[Node, Seen, bool], float] = {}
        self._inside: dict[tuple[Node, Seen, int], tuple[float, bool]] = {}
        self._unexplained: dict[tuple[Seen, int], float] = {}
        self._marginals: dict[tuple[Node, Seen, int], list[Fits]] = {}
        self._routes: dict[tuple[Node, Seen], dict[Node, float]] = {}
        self._affinity = cache(partial(affinity, self._likeness.lexicon))
        self._fits: dict[Seen, Fits] = {}

    def makers(self, seen: Seen) -> dict[Maker | None, float]:
        """Best first, each with how much worse than the best it is."""
        for hop in seen.lineage():
            if hop not in self._fits:
                self._fits[hop] = self._fit(hop)
        fits = self._fits[seen]
        best = min(fits.values()).total
        return {maker: fit.total - best for maker, fit in fits.items()}

    def is_anchored(self, seen: Seen, node: Node) -> bool:
        """Whether anything on the page is a sign of this node. A gap alone fits any element."""
        line = set(dom_ancestors(node))
        for hop in reversed(seen.lineage()):
            maker = next(iter(self.makers(hop)))
            if maker is None or maker.node not in line:
                break
            if self._is_told(maker, hop):
                return True
        below = ((each, next(iter(self.makers(each)))) for each in islice(seen.walk(), 1, _MAX_WITNESSES))
        return any(maker and self._is_told(maker, each) and node in dom_ancestors(maker.node) for each, maker in below)

    def _is_told(self, maker: Maker, seen: Seen) -> bool:
        return not maker.node.gap or self._likeness.is_sign_of(maker.node, seen, maker.inner)

    def _fit(self, seen: Seen) -> Fits:
        """Looks inside the element and its siblings only as deep as it takes to tell its makers apart."""
        restart = None
        for depth in _DEPTHS:
            found, context = self._under_parent(seen, depth)
            unexplained = self._without_maker(seen, depth)
            # A snapshot of a part of a page starts somewhere in the source, so not finding that place costs too.
            is_part = seen.parent is None and seen.tag not in ("html", "body")
            nothing = Fit(context + unexplained + weights.RESTART_AT_TOP * is_part, unexplained)
            if self._is_doubtful(seen, found, nothing, depth):
                if not depth:
                    continue
                restart = restart or Restart(self._finder, seen, self._affinity(seen))
                is_in_hole = seen.parent is not None and self._is_hole(next(iter(self._fits[seen.parent])))
                entry, least = (
                    context - weights.RESTART_IN_HOLE_REBATE * is_in_hole,
                    min(fit.total for fit in (*found.values(), nothing)),
                )
                kit = self._kit_around(seen, found)
                for maker, (total, own) in self._restart(restart, seen, depth, least - entry + weights.BEAM).items():
                    total += weights.RESTART_IN_SAME_KIT * bool(
                        kit and maker and maker.node.gap and maker.node.library == kit
                    )
                    if entry + total < found.get(maker, (inf,))[0]:
                        found[maker] = Fit(entry + total, own)
            totals = nsmallest(2, (fit.total for fit in (*found.values(), nothing)))
            if found and totals[1] - totals[0] >= weights.CLEAR_LEAD and totals[0] < nothing.total:
                break
        ranked = sorted({**found, None: nothing}.items(), key=lambda pair: pair[1].total)[:_MAX_STATES]
        return {maker: fit for maker, fit in ranked if fit.total < ranked[0][1].total + weights.BEAM}

    def _under_parent(self, seen: Seen, depth: int) -> tuple[Fits, float]:
        """The makers that the parent's lead to, and the least cost of everything but the element itself."""
        parent, found = seen.parent, Fits()
        context = 0.0 if parent is None else inf
        for maker, (total, own) in self._fits[parent].items() if parent else ():
            assert parent and seen.position
            if maker is None:
                siblings = sum(self._without_maker(other, depth) for other in parent.children if other is not seen)
                context = min(context, total - own + self._likeness.unexplained(parent) + siblings)
                continue
            above = total - own + self._cost(maker.node, parent, maker.inner)
            for child, fit in self._child_fits(maker.node, parent, depth)[seen.position[0]].items():
                # A restart may also take the place of the child that the source has here.
                context = min(context, above + fit.total - fit.own + (weights.UNEXPECTED_CHILD if child else 0.0))
                if child and above + fit.total < found.get(child, (inf,))[0]:
                    found[child] = Fit(above + fit.total, fit.own)
        return found, context

    def _is_doubtful(self, seen: Seen, found: Fits, nothing: Fit, depth: int) -> bool:
        """Whether a maker that the parent does not lead to may fit better than those that it does."""
        leader = min(found, key=found.__getitem__, default=None)
        if leader is None or (leader.node.gap and not leader.node.library):
            return True
        local, alone = self._cost(leader.node, seen, leader.inner), self._likeness.unexplained(seen)
        if leader.node.gap and not (_is_near_top(seen) or self._is_hole(leader) or self._is_written(seen, leader)):
            return False  # A dependency holds only its own elements, and what it is given.
        if (
            local > max(weights.POOR_FIT, weights.UNEXPLAINED_SHARE * alone)
            or (leader.inner and (_is_near_top(seen) or not depth))
            or self._likeness.is_misnamed(leader.node, seen)
            or found[leader].total > nothing.total
        ):
            return True
        inside = nothing.own - alone
        return (
            depth > 0
            and found[leader].own - local > max(weights.POOR_FIT_INSIDE, weights.UNEXPLAINED_INSIDE_SHARE * inside)
            and not self._is_hole(leader)
        )

    def _kit_around(self, seen: Seen, found: Fits) -> str:
        """The package of a dependency that seems to make this element inside itself, as it may with its own parts."""
        leader = min(found, key=found.__getitem__, default=None)
        if not (leader and leader.inner and leader.node.library) or _is_near_top(seen) or self._is_hole(leader):
            return ""
        return leader.node.library

    def _is_written(self, seen: Seen, leader: Maker) -> bool:
        """Whether an element, or its first child, shows what only a file or two spell and its maker lacks."""
        likeness = self._likeness
        rare = [
            lead
            for lead in likeness.sighting(seen).leads
            if lead.weight >= weights.RARE_LEAD and lead.kind != "component"
        ]
        is_told = any(not likeness.shows(leader.node, lead) for lead in rare)
        if is_told or likeness.starts_component(seen):
            return True
        inside = (lead for each in islice(seen.walk(), 1, 5) for lead in likeness.sighting(each).leads)
        return not leader.node.children and any(
            lead.weight >= weights.RARE_LEAD and lead.kind == "attribute" for lead in inside
        )

    def _is_hole(self, maker: Maker | None) -> bool:
        """Whether it holds something that was not followed."""
        if maker is None:
            return False
        node = maker.node
        return texts_of(node).any_elements or any(each.gap and not each.library for each in (node, *node.children))

    def _restart(self, restart: Restart, seen: Seen, depth: int, limit: float) -> Fits:
        """The makers that the element's parent need not lead to."""
        instances = self._finder.survey.graph.instances
        found: Fits = {}
        met: set[Node] = set()

        def judge(nodes: Iterable[Node]) -> None:
            nonlocal limit
            fresh = [node for node in dict.fromkeys(nodes) if node not in met and node.tag in (None, seen.tag)]
            met.update(fresh)
            entries = [self._entry(node, seen) for node in fresh]
            for cost, at in sorted((entries[at] + self._cost(node, seen), at) for at, node in enumerate(fresh)):
                total = cost + self._children_cost(fresh[at], seen, depth, limit - cost) if cost <= limit else inf
                if total <= limit:
                    found[Maker(fresh[at], False)] = Fit(total, total - entries[at])
                    limit = min(limit, total + weights.BEAM)

        judge([*restart.voted, *(self._finder.tops if _is_near_top(seen) else ())])
        # Its callers say what a component holds and where it stands, and are its call sites.
        lifted: set[Maker | None] = set()
        for _ in range(_MAX_LIFTS):
            near = (
                each for each in found if each and each.node.stray and found[each].total <= limit - weights.BEAM / 2
            )
            maker = min((each for each in near if each not in lifted), key=found.__getitem__, default=None)
            if maker is None:
                break
            lifted.add(maker)
            callers = instances.lift(maker.node, restart.preferred, _FILES_A_LIFT)
            judge(callers.instances)
            if (
                callers.instances
                and callers.is_whole
                and any(Maker(each, False) in found for each in callers.instances)
            ):
                del found[maker]
            elif callers.instances:
                found[maker] = found[maker]._replace(total=found[maker].total + weights.NO_KNOWN_CALLER)
        return dict(sorted(found.items(), key=lambda pair: pair[1])[:_MAX_RESTARTS])

    def _entry(self, node: Node, seen: Seen) -> float:
        """The cost of starting anew at a node."""
        top, fit = node, inf
        while top.parent:
            if seen.parent:
                fit = min(fit, *(self._cost(top.parent, seen.parent, inner) for inner in {False, top.parent.gap}))
            if not may_be_transparent(top.parent):
                cost = min(weights.RESTART, weights.RESTART_IN_PLACE + fit)
                break
            top = top.parent
        else:
            cost = (
                weights.RESTART_AT_TOP
                if top.context.in_portal or not (top.stray and seen.parent)
                else weights.RESTART_OPEN - weights.NO_KNOWN_CALLER
            )
        cost += weights.NO_KNOWN_CALLER * node.stray + weights.UNEXPECTED_CHILD * (
            node.stray and may_be_transparent(node) and not node.children
        )
        return cost + weights.OFF_PAGE * (not node.on_page(self._url)) + weights.FALLBACK * node.context.fallback

    def _cost(self, node: Node, seen: Seen, inner: bool = False) -> float:
        key = node, seen, inner
        cost = self._local.get(key)
        if cost is None:
            self.steps_left -= 1
            cost = self._local[key] = self._likeness.cost(node, seen, inner)
        return cost

    def _without_maker(self, seen: Seen, depth: int) -> float:
        if (seen, depth) not in self._unexplained:
            below = depth - (len(seen.children) > 1)
            inside = sum(self._without_maker(child, below) for child in seen.children[:_WIDTH]) if depth else 0.0
            self._unexplained[seen, depth] = self._likeness.unexplained(seen) + inside
        return self._unexplained[seen, depth]

    def _children_cost(self, node: Node, seen: Seen, depth: int, limit: float) -> float:
        """Infinite if it is over the limit."""
        if not depth or not seen.all_children:
            return 0.0
        if self.steps_left < 0 or (node.tag == "svg" and node.gap and not node.children):
            return self._without_maker(seen, depth) - self._likeness.unexplained(seen)
        if seen.id and texts_of(node).is_mount and _has_id(node, seen.id):
            return 0.0
        key = node, seen, depth
        cost, is_exact = self._inside.get(key, (0.0, False))
        if is_exact or cost > limit:
            return cost if is_exact else inf
        order, below = order_of(node), depth - (len(seen.children) > 1)
        states = {START: 0.0}
        for child in seen.children[:_WIDTH]:
            states = _advance(states, self._edges(node, order, states, child, below, limit), limit)
            if not states:
                self._inside[key] = limit + 0.01, False
                return inf
        is_whole = len(seen.children) <= _WIDTH
        cost = min(so_far + is_whole * order.steps(state)[1] for state, so_far in states.items())
        self._inside[key] = cost, True
        return cost

    def _edges(
        self, parent: Node, order: Order, states: dict[int, float], child: Seen, depth: int, limit: float
    ) -> list[Edge]:
        route, tag = parent.context.route, child.tag
        least = min(states.values())
        surcharge = self._surcharge(parent)
        unexplained = self._without_maker(child, depth)
        best = least + surcharge + unexplained
        steps: list[tuple[float, bool, int, int, int, Node, float, float]] = []
        for before, so_far in states.items():
            for node, after, step in order.steps(before)[0]:
                if node.tag == tag or node.tag is None:
                    if node.context.route is not route:
                        step += self._route_costs(parent, child)[node]
                    step += weights.BRANCH * (node.context.unlikely - parent.context.unlikely)
                    step += weights.FALLBACK * (node.context.fallback > parent.context.fallback)
                    if node in order.beside and not parent.gap and child.parent:
                        shown = self._likeness.sighting(child.parent).texts
                        step += weights.MISSING_TEXT_BESIDE * any(text not in shown for text in order.beside[node])
                    if so_far + step <= limit:
                        own = self._cost(node, child)
                        steps.append((so_far + step + own, node.gap, len(steps), before, after, node, step, own))
        steps.sort()
        edges: list[Edge] = [(state, state, None, surcharge, unexplained) for state in states]
        first = steps[0][0] if steps else inf
        for total, _, _, before, after, node, step, own in steps:
            if total > min(first + weights.BEAM, best + weights.BEAM, limit):
                break
            if node.gap and total > first + weights.GAP_BEAM:
                continue
            inside = self._children_cost(node, child, depth, min(best + weights.BEAM, limit) - total)
            if inside < inf:
                best = min(best, total + inside)
                edges.append((before, after, Maker(node, False), step, own + inside))
        for holder in self._holders(parent, child) if parent.gap else ():
            own = self._cost(holder, child, inner=True)
            if (
                least + own <= first + weights.INNER_BEAM
                or best - least > weights.UNEXPLAINED_SHARE * unexplained + weights.BEAM
            ):
                own += self._children_cost(holder, child, depth, min(best + weights.BEAM, limit) - least - own)
                edges += ((state, state, Maker(holder, True), 0.0, own) for state in states if own < inf)
        return edges

    def _route_costs(self, parent: Node, child: Seen) -> dict[Node, float]:
        """For each of the pages that a node can show, by the address and by which file spells what is shown."""
        if (parent, child) not in self._routes:
            known = self._affinity(child.parent or child)
            pages = [node for node in order_of(parent).nodes if node.context.route is not parent.context.route]
            own = {path for path, _ in parent.identity}
            worths = [
                max((known.get(path, 0.0) for path, _ in node.identity if path not in own), default=0.0)
                for node in pages
            ]
            best = max(worths)
            self._routes[parent, child] = {
                node: weights.OFF_PAGE * (not node.on_page(self._url))
                + min(weights.MOST_FOR_OTHER_PAGE, max(0.0, best - worth - weights.CLOSE_AFFINITY))
                for node, worth in zip(pages, worths, strict=True)
            }
        return self._routes[parent, child]

    def _holders(self, gap: Node, child: Seen) -> list[Node]:
        """A gap, and the one around it if the child is a part that this handed down through a render prop."""
        outer = gap.parent
        if outer and outer.gap and self._cost(outer, child, True) + weights.INNER_BEAM <= self._cost(gap, child, True):
            return [gap, outer]
        return [gap]

    def _surcharge(self, parent: Node) -> float:
        """For a child that the source does not have, by how likely other code is to put one there."""
        traits = texts_of(parent)
        if parent.tag == "body" or traits.any_elements:
            return 0.0
        return (
            weights.FILLED_CHILD
            if traits.may_be_filled
            else weights.CHILD_OF_GAP
            if parent.gap
            else weights.UNEXPECTED_CHILD
        )

    def _child_fits(self, node: Node, seen: Seen, depth: int) -> list[Fits]:
        """For each child and each of its makers, the best explanation of all the children."""
        if (node, seen, depth) not in self._marginals:
            order = order_of(node)
            lattice: list[tuple[dict[int, float], list[Edge]]] = []
            states = {START: 0.0}
            for child in seen.children:
                lattice.append((states, self._edges(node, order, states, child, depth, inf)))
                states = _advance(*lattice[-1], inf)
            behind = {state: order.steps(state)[1] for state in states}
            found: list[Fits] = []
            for ahead, edges in reversed(lattice):
                earlier, fits = dict[int, float](), Fits()
                for before, after, maker, step, own in edges:
                    if after in behind:
                        rest = step + own + behind[after]
                        earlier[before] = min(earlier.get(before, inf), rest)
                        fits[maker] = min(fits.get(maker, Fit(inf, inf)), Fit(ahead[before] + rest, own))
                behind = earlier
                found.append(fits)
            self._marginals[node, seen, depth] = found[::-1]
        return self._marginals[node, seen, depth]


def _advance(states: dict[int, float], edges: list[Edge], limit: float) -> dict[int, float]:
    reached: dict[int, float] = {}
    for before, after, _, step, own in edges:
        cost = states[before] + step + own
        if cost < reached.get(after, inf):
            reached[after] = cost
    limit = min(limit, min(reached.values()) + weights.BEAM)
    kept = [(cost, state) for state, cost in reached.items() if cost <= limit]
    return {state: cost for cost, state in (sorted(kept)[:_MAX_STATES] if len(kept) > _MAX_STATES else kept)}


def _has_id(node: Node, shown: str) -> bool:
    return any(text.strip(HOLE) and spelled_as(text, shown) for text in spellings(node.attribute("id")))


def _is_near_top(seen: Seen) -> bool:
    """Whether it can stand right in a mount point or a portal."""
    above: Seen | None = seen
    for _ in range(_MOUNT_DEPTH + 1):
        above = above and above.parent
    return above is None
