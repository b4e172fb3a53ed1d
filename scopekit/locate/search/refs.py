"""Follow a Design Space ref, such as `welcome:1.0.2`, through a snapshot or through the source alone."""

from __future__ import annotations

import json
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.reading import bad_evidence
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.evidence.snapshot import MAX_DEPTH, element_at, read_path
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.survey import Survey
from scopekit.locate.scoring.traits import attribute_key, may_be_transparent, traits_of
from scopekit.locate.search.alignment import Maker
from scopekit.locate.search.finder import Finder

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

SLOT, ANCHOR = "data-dc-slot", "data-ds-anchor"
_MAX_SLOT_NODES = 20_000


class Ref(NamedTuple):
    slot: str
    steps: list[int]
    anchor: str


def read_ref(text: str) -> Ref:
    slot, _, rest = text.strip().partition(":")
    if not slot:
        raise bad_evidence(f"`{text[:80]}` is not a ref. Give one such as welcome:1.0.2.")
    if rest.startswith("@"):
        return Ref(slot, [], rest[1:])
    steps = [] if rest == "root" else read_path(rest)
    if len(steps) > MAX_DEPTH:
        raise bad_evidence(f"The ref has more than {MAX_DEPTH} steps.")
    return Ref(slot, steps, "")


def design_folder(graph: Graph, name: str | None) -> str:
    """Empty outside a Design Space project."""
    if not name:
        try:
            name = json.loads(graph.index.source("designs/active.json"))["name"]
        except (ValueError, LookupError, TypeError):
            return ""
    return f"designs/{name}/"


def in_snapshot(root: Seen, ref: Ref) -> Seen | None:
    slot = next((seen for seen in root.walk() if seen.attributes.get(SLOT) == ref.slot), None)
    if slot and ref.anchor:
        return next((seen for seen in slot.walk() if seen.attributes.get(ANCHOR) == ref.anchor), None)
    return element_at(slot, ref.steps) if slot else None


def in_source(finder: Finder, ref: Ref, folder: str) -> dict[Maker, float]:
    survey, key = finder.survey, attribute_key(SLOT)
    lead = survey.lexicon.of_attribute(SLOT, ref.slot)

    def is_slot(node: Node) -> bool:
        return survey.likeness.shows(node, lead)

    slots = survey.graph.instances.climb((node for path in lead.paths for node in finder.having(lead, path)), is_slot)
    found = {
        Maker(node, False): weights.REF_UNSURE_SLOT * (len(traits_of(node).attributes[key]) > 1)
        + weights.REF_OTHER_DESIGN * _is_in_other_design(node, folder)
        for node in slots
    }
    if ref.anchor:
        anchor = survey.lexicon.of_attribute(ANCHOR, ref.anchor)
        inside = ((node, cost) for (slot, _), cost in found.items() for node in _within(slot))
        found = {Maker(node, False): cost for node, cost in inside if survey.likeness.shows(node, anchor)}
    for step in ref.steps:
        found = _children_at(survey, found, step)
    return found


def _within(slot: Node) -> list[Node]:
    nodes = [slot]
    for node in nodes:
        nodes += node.children[: _MAX_SLOT_NODES - len(nodes)]
    return nodes


def _is_in_other_design(node: Node, folder: str) -> bool:
    homes = [path for path, _ in node.identity if path.startswith("designs/")]
    return bool(folder) and not any(path.startswith(folder) for path in homes)


def _children_at(survey: Survey, parents: dict[Maker, float], index: int) -> dict[Maker, float]:
    found: dict[Maker, float] = {}
    for (parent, _), so_far in parents.items():
        children = list(parent.children)
        for child in children:
            children += child.children if may_be_transparent(child) else ()
            before = survey.places().around(child)[0]
            if before.least <= index <= before.most:
                maker = Maker(child, False)
                found[maker] = min(found.get(maker, inf), so_far + before.cost(index))
        if parent.gap:
            found[Maker(parent, True)] = so_far + weights.REF_INSIDE_GAP
    best = min(found.values(), default=inf)
    return {maker: cost for maker, cost in found.items() if cost <= best + weights.BEAM}
