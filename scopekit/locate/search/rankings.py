"""Rank nodes by each kind of evidence, and add the rankings up.

Invariant: one description of the element leads: a snapshot, else a mention, else a pick. A ref, a selector and a hint
then count against the candidates that they do not name.
"""

from __future__ import annotations

import os
from math import inf
from typing import TYPE_CHECKING, Any

from scopekit.graph.frameworks.routes import telling_address
from scopekit.graph.interpret.values import spellings
from scopekit.graph.render.nodes import Node, may_be_same
from scopekit.locate.evidence.mention import Mention, read_mention
from scopekit.locate.evidence.pick import Pick, read_pick
from scopekit.locate.evidence.reading import MAX_EVIDENCE_BYTES, bad_evidence
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.evidence.snapshot import element_at, read_path, read_snapshot
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.clues import Clues, mention_clues, pick_clues
from scopekit.locate.scoring.survey import Survey
from scopekit.locate.search import refs
from scopekit.locate.search.alignment import MAX_STEPS, Aligner, Maker
from scopekit.locate.search.finder import Finder
from scopekit.locate.search.hints import weigh_hint
from scopekit.locate.search.prospecting import prospect

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

_GUESS = weights.MARGINS["other"]
_KEPT_SNAPSHOTS = 16


class Ranking:
    def __init__(self, graph: Graph, url: str | None) -> None:
        self.graph, self.url = graph, url
        self.costs: dict[Maker, float] = {}
        self.margin = weights.MARGINS["other"]
        self.fits = True
        """The best candidate is good in itself, not just the best."""
        self.seen: Seen | None = None
        self.text = ""
        self.methods: list[str] = []
        self.notes: list[tuple[str, str]] = []

    @property
    def survey(self) -> Survey:
        return self.graph.until_changed(Survey)

    def note_limit(self) -> None:
        self.fits = False
        self.notes.append(("step-limit", "This question met its limit of steps, so a better candidate may exist."))

    def lead(self, kind: str, costs: dict[Maker, float], fit: float) -> None:
        self.costs = costs if fit < weights.NO_FIT else {}
        self.margin, self.fits = weights.MARGINS[kind], fit <= weights.WORST_FIT[kind]

    def add(self, costs: dict[Maker, float], method: str) -> None:
        """Count a further ranking in."""
        best = min(costs.values(), default=inf)
        if not self.seen:
            self.costs = {maker: cost for maker, cost in costs.items() if not self.methods or maker in self.costs}
        elif costs:
            named: dict[tuple[object, bool], list[tuple[Node, float]]] = {}
            for (node, inner), cost in costs.items():
                named.setdefault((node.site.place, inner), []).append((node, cost))
            for maker in self.costs:
                alike = named.get((maker.node.site.place, maker.inner), ())
                least = min((cost for node, cost in alike if may_be_same(node, maker.node)), default=inf)
                self.costs[maker] += min(weights.NOT_NAMED, least - best)
        self.methods.append(method)


def rank(graph: Graph, evidence: dict[str, Any]) -> Ranking:
    hint = evidence.get("hint") or evidence.get("pick", {}).get("hint")
    ranking = Ranking(graph, telling_address(graph.index, evidence.get("url")))
    mention = read_mention(evidence["mention"]) if "mention" in evidence else None
    pick = read_pick(evidence["pick"]) if "pick" in evidence else None
    written_ref = evidence.get("ref") or (mention.ref if mention and ":" in mention.ref else "")
    ref = refs.read_ref(written_ref) if written_ref or "ref" in evidence else None
    if "dom" in evidence or "snapshot" in evidence:
        _by_snapshot(ranking, evidence, ref)
    else:
        if mention and mention.target:
            _by_mention(ranking, mention, mention.target)
        elif pick:
            _by_pick(ranking, pick)
        if ref:
            folder = refs.design_folder(graph, evidence.get("design"))
            ranking.add(refs.in_source(graph.until_changed(Finder), ref, folder), f"ref {written_ref}")
    if "selector" in evidence:
        _by_selector(ranking, evidence["selector"])
    if ranking.seen and hint:
        weigh_hint(ranking, hint)
    return ranking


def _snapshots(_: Graph) -> dict[str | bytes, Seen]:
    return {}


def _snapshot(graph: Graph, evidence: dict[str, Any]) -> Seen:
    text = evidence.get("dom")
    if text is None:
        name = evidence["snapshot"]
        with open(name if os.path.exists(name) else os.path.join(graph.root, name), "rb") as file:
            text = file.read(MAX_EVIDENCE_BYTES + 1)
    if len(text) > MAX_EVIDENCE_BYTES:
        raise bad_evidence(f"The snapshot is over {MAX_EVIDENCE_BYTES // 10**6} MB. Take one of a part of the page.")
    kept = graph.until_changed(_snapshots)
    if text not in kept:
        if len(kept) >= _KEPT_SNAPSHOTS:
            del kept[next(iter(kept))]
        kept[text] = read_snapshot(text if isinstance(text, str) else text.decode(errors="replace"))
    return kept[text]


def _by_snapshot(ranking: Ranking, evidence: dict[str, Any], ref: refs.Ref | None) -> None:
    root = _snapshot(ranking.graph, evidence)
    seen = (
        refs.in_snapshot(root, ref) if ref and "path" not in evidence else element_at(root, read_path(evidence["path"]))
    )
    if seen is None:
        raise bad_evidence(f"The snapshot has no element at {evidence.get('path', evidence.get('ref'))}.")
    ranking.seen = seen
    survey = ranking.survey
    aligner = root.alignments.pop(ranking.url, None) or Aligner(ranking.graph.until_changed(Finder), ranking.url)
    aligner.steps_left = MAX_STEPS
    makers = aligner.makers(seen)
    costs = {maker: cost for maker, cost in makers.items() if maker}
    best = next(iter(costs), None)
    ranking.lead("snapshot", costs, survey.likeness.cost(best.node, seen, best.inner) if best else inf)
    ranking.fits = ranking.fits and makers.get(None, inf) >= ranking.margin
    # What was not followed may hold any of the project's own elements.
    ranking.fits = ranking.fits and not (best and best.inner and not best.node.library)
    ranking.fits = ranking.fits and best is not None and aligner.is_anchored(seen, best.node)
    if aligner.steps_left < 0:
        ranking.note_limit()
    else:
        root.alignments = {ranking.url: aligner}
    ranking.methods.append("its place among its ancestors, siblings and children")


def _by_selector(ranking: Ranking, selector: str) -> None:
    from scopekit.locate.search.selector import select

    def is_guess(node: Node) -> bool:
        """Almost any selector may match inside a dependency's DOM."""
        given = (text for key in node.props.fields if key != "children" for text in spellings(node.attribute(key)))
        names = (*(use.name for use in node.classes.uses), *given)
        return node.gap and not any(name and name in selector for name in names)

    along = {place for maker in ranking.costs for place in maker.node.identity}
    cut_offs = ranking.graph.spread.cut_offs
    doubts = {
        Maker(node, False): 0.0 if certain else _GUESS if is_guess(node) else _GUESS / 2
        for node, certain in select(ranking.graph, selector, ranking.url, along)
    }
    if not ranking.methods and min(doubts.values(), default=0.0) >= _GUESS:
        ranking.fits = False
    if not ranking.methods and ranking.graph.spread.cut_offs > cut_offs:
        ranking.note_limit()
    ranking.add(doubts, "fits the selector")


def _by_mention(ranking: Ranking, mention: Mention, target: Seen) -> None:
    ranking.seen, ranking.text = target, mention.text or ""
    _by_ancestry(ranking, "mention", target, mention_clues(ranking.survey, mention, target))
    ranking.methods.append("its ancestors and what it holds")


def _by_pick(ranking: Ranking, pick: Pick) -> None:
    ranking.seen, ranking.text = pick.target, pick.text or ""
    _by_ancestry(ranking, "pick", pick.target, pick_clues(ranking.survey, pick))
    ranking.methods.append("the pick report")


def _by_ancestry(ranking: Ranking, kind: str, target: Seen, clues: Clues) -> None:
    costs, is_complete, is_spent = prospect(ranking.graph, target, ranking.url, clues, weights.MARGINS[kind])
    best = min(costs, key=costs.__getitem__, default=None)
    ranking.lead(kind, costs, costs[best] - clues.allowance if best else inf)
    if not is_complete or (best and best.node.gap and costs[best] - clues.allowance > weights.WORST_FIT_OF_GAP):
        ranking.fits = False
    if is_spent:
        ranking.note_limit()
