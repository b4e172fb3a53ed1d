"""Rank nodes for an element of which only a line of ancestors is known: go upward from the candidates, best first.

A candidate starts in the view of its own component, where what is above it is open and costs little. While it has a
rival, or no call site, it is lifted into its callers and judged again. Invariant: the cheapest candidate is always the
next to be looked at, so one is dropped only when it cannot come within the beam of the best.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from itertools import count
from math import inf

from scopekit.graph.render.nodes import Node, Place
from scopekit.locate.evidence.seen import SVG_TAGS, Seen
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.clues import Clue, Clues
from scopekit.locate.scoring.lineage import Lineage
from scopekit.locate.scoring.survey import Survey
from scopekit.locate.search.alignment import Maker
from scopekit.locate.search.finder import Group

MAX_STEPS = 8_000  # Costs that are worked out for one question.
_FINISHING_STEPS = 200  # After those, for the candidates that are nearly judged.
MAX_LIFTED_FILES = 24  # Files of callers that are opened for one question.
MAX_FILES_A_LIFT = 6
MAX_SLOW_STEPS = 150  # Candidates whose text and children are compared.
_UNSCORED = -1


class Ancestry:
    def __init__(
        self, survey: Survey, target: Seen, url: str | None, clues: Clues, margin: float, preferred: Mapping[str, float]
    ) -> None:
        self._likeness, self._instances = survey.likeness, survey.graph.instances
        self._target, self._url, self._margin, self._preferred = target, url, margin, preferred
        costs: dict[tuple[Node, Seen, bool], float] = {}
        self._open, self._closed = (Lineage(survey.likeness, share, costs) for share in (weights.OPEN_SHARE, 1.0))
        self._closing, self._beam = clues.closing, margin + weights.BEYOND_MARGIN
        self._most_spelled = max(preferred.values(), default=0.0)
        self._slow_from, self._slow_left, self._least_skipped = len(clues.quick) + 2, MAX_SLOW_STEPS, inf
        self._stages: list[Clue] = [
            *clues.quick,
            lambda node, inner: survey.likeness.cost_beyond_classes(node, target, inner),
            lambda node, inner: self._open.cost(node, target, inner),
            *clues.slow,
        ]
        self._in_svg = target.parent is None or any(hop.tag == "svg" for hop in target.parent.lineage())
        self._is_shape = target.tag in SVG_TAGS and target.tag != "svg"
        self._turns = count()
        self._on_page = frozenset[Place]()
        self._pending: list[tuple[float, int, int, list[Node], bool]] = []
        self._raised: set[Maker] = set()
        self._met: set[Maker] = set()
        self._found: dict[Maker, float] = {}
        self._least = inf
        self._unsettled: set[Maker] = set()
        """Those found whose callers have not been looked at."""
        self._lifted: dict[object, None] = {}
        self._files_left, self._steps_left = MAX_LIFTED_FILES, MAX_STEPS

    @property
    def is_spent(self) -> bool:
        return self._steps_left <= 0

    @property
    def has_skipped_rival(self) -> bool:
        return self._least_skipped < self._least + self._margin

    @property
    def has_rival(self) -> bool:
        near = (maker for maker, cost in self._found.items() if cost < self._least + self._margin)
        return len({maker.node.site.place for maker in near}) > 1

    def add(self, groups: Iterable[Group]) -> None:
        for nodes, inner in groups:
            if self._in_svg or not inner or nodes[0].tag != "svg":
                cost = self._likeness.class_cost(nodes[0], self._target, inner)
                heappush(self._pending, (cost, next(self._turns), _UNSCORED, nodes, inner))

    def know_page(self, places: frozenset[Place]) -> None:
        """Every instance that these elements have on the page is going to be added, so none needs lifting."""
        self._on_page = places
        self._found, self._pending, self._met = {}, [], set()
        self._least = self._least_skipped = inf

    def _is_superseded(self, node: Node) -> bool:
        return node.stray and node.site.place in self._on_page

    def ranked(self) -> dict[Maker, float]:
        """Of all that have been added so far."""
        self._score_pending()
        while not self.is_spent and (maker := self._next_to_lift()):
            self._lift(maker)
            self._least = min(self._found.values(), default=inf)
            self._score_pending()
        unopened = weights.NOT_MET_ON_PAGE if self._on_page else weights.CALLERS_UNOPENED
        costs = {maker: cost + unopened * (maker in self._unsettled) for maker, cost in self._found.items()}
        return {maker: cost for maker, cost in costs.items() if cost <= self._least + self._beam + unopened}

    def _score_pending(self) -> None:
        pending = self._pending
        while pending and pending[0][0] <= self._least + self._beam and self._steps_left > -_FINISHING_STEPS:
            floor, _, stage, nodes, inner = heappop(pending)
            if self.is_spent and stage < self._slow_from:
                continue
            for node in nodes:
                if self._on_page and self._is_superseded(node):
                    continue
                if stage != _UNSCORED:
                    self._score(node, inner, floor, stage, floor)
                elif (maker := Maker(node, inner)) not in self._met:
                    self._met.add(maker)
                    self._score(node, inner, floor + self._prior(node, inner), 0, floor)

    def _next_to_lift(self) -> Maker | None:
        """The best one whose callers can still change the answer."""
        reach = self._least + self._margin + weights.HOPE
        near = sorted(((cost, -at, maker) for at, (maker, cost) in enumerate(self._found.items()) if cost <= reach))
        if not near:
            return None
        best = near[0][2].node
        has_rival = any(maker.node.site.place != best.site.place for _, _, maker in near)
        own = [
            maker
            for cost, _, maker in near
            if cost <= self._least + weights.SAME_INSTANCE + weights.HOPE and maker.node.site.place == best.site.place
        ]
        if not has_rival and len({maker.node.identity for maker in own}) == 1 and len(best.identity) > 1:
            # Where there is one way up, it is cheap to see whether it leads to this page.
            is_open = self._url and near[0][2] in self._unsettled
            return near[0][2] if is_open and self._instances.only_caller(best) else None
        for maker in (maker for _, _, maker in near) if has_rival else own:
            key = maker.node.context.view, maker.node.identity
            if maker in self._unsettled and (self._files_left > 0 or key in self._lifted):
                return maker
        return None

    def _prior(self, node: Node, inner: bool) -> float:
        branches = inf if node.context.fallback else weights.CANDIDATE_BRANCH * node.context.unlikely
        cost = min(weights.MOST_FOR_BRANCHES, branches)
        cost += weights.OFF_PAGE * (not node.on_page(self._url))
        if not self._on_page:
            spelled = max([self._preferred.get(path, 0.0) for path, _ in node.identity])
            cost += min(weights.MOST_FOR_SPELLING_LESS, weights.SPELLS_LESS_SHARE * (self._most_spelled - spelled))
        if inner:
            return (
                cost
                + weights.INSIDE_UNFOLLOWED * (not node.library)
                + weights.SHAPE_IN_GAP * (self._is_shape and node.tag != "svg")
            )
        return (
            cost
            + weights.SHAPE_IN_GAP * (self._is_shape and not node.tag)
            + weights.UNKNOWN_TAG * (not node.tag and not node.root_class)
        )

    def _score(self, node: Node, inner: bool, cost: float, stage: int, floor: float) -> None:
        stages = self._stages
        # Going on a little past the cheapest saves most turns through the heap.
        bound = min(floor + weights.OVERSHOOT, self._least + self._beam)
        while cost <= bound and stage < len(stages):
            if stage == self._slow_from and node.stray:
                self._slow_left -= 1
                if self._slow_left < 0 and Maker(node, inner) not in self._raised:
                    self._least_skipped = min(self._least_skipped, cost)
                    return
            cost += stages[stage](node, inner)
            stage += 1
            self._steps_left -= 1
        if stage == len(stages) and cost < inf:
            self._found[maker := Maker(node, inner)], self._least = cost, min(self._least, cost)
            self._unsettled.update([maker] if node.stray else ())
        elif cost < inf:
            heappush(self._pending, (cost, -next(self._turns), stage, [node], inner))

    def _lift(self, maker: Maker) -> None:
        (node, inner), cost, tag = maker, self._found.pop(maker), self._target.tag
        self._unsettled.remove(maker)
        lifted = self._instances.lift(node, self._preferred, MAX_FILES_A_LIFT)
        if (key := (node.context.view, node.identity)) not in self._lifted:
            self._lifted[key] = None
            self._files_left -= lifted.files
        self._raised.update(Maker(each, inner) for each in lifted.instances)
        self.add(([each], inner) for each in lifted.instances if (each.gap if inner else each.tag in (None, tag)))
        # It stays for the ways up that were not opened, or that only a run would show.
        if lifted.instances and lifted.is_whole:
            doubt = weights.HIDDEN_CALLER + min(
                weights.OFF_PAGE * (not each.on_page(self._url)) for each in lifted.instances
            )
        else:
            doubt = min(
                self._closing_cost(node, inner), weights.MOST_FOR_DEAD_END if lifted.files else weights.MOST_FOR_UNUSED
            )
        self._found[maker] = cost + doubt

    def _closing_cost(self, node: Node, inner: bool) -> float:
        above = self._closed.cost(node, self._target, inner) - self._open.cost(node, self._target, inner)
        return weights.NO_CALLER + above + sum(clue(node, inner) for clue in self._closing)
