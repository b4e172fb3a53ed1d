"""Costs from what a mention or a pick says beyond the element's classes and ancestors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from scopekit.graph.interpret.values import External, spelled_as, spellings
from scopekit.graph.render.nodes import Node, Text
from scopekit.locate.evidence.mention import Mention
from scopekit.locate.evidence.pick import Pick
from scopekit.locate.evidence.seen import CUT, Seen
from scopekit.locate.scoring.order import START, order_of
from scopekit.locate.scoring.survey import Survey
from scopekit.locate.scoring.traits import shown_as, squash, texts_of
from scopekit.locate.scoring.wording import Wording

_INNER_PLACE = 0.6
_OTHER_MESSAGE = 4.0
Clue = Callable[[Node, bool], float]
"""A cost for a node, and whether the element is taken for an inner one of its."""


class Clues(NamedTuple):
    quick: list[Clue]
    slow: list[Clue]
    closing: list[Clue]
    """For a node that turns out to have no caller."""
    allowance: float
    """What even the right node pays if its text comes from data."""
    text: str = ""
    components: Sequence[str] = ()


def mention_clues(survey: Survey, mention: Mention, target: Seen) -> Clues:
    clues = _text_clues(survey, mention.text)._replace(components=mention.components)
    if position := target.position:
        places = survey.places()
        clues.quick.insert(0, lambda node, inner: _INNER_PLACE if inner else places.cost(node, *position))
    if mention.components:
        around, closing = survey.surroundings.clues(mention.components)
        clues.quick.insert(0, around)
        clues.closing.append(closing)
    if (tags := mention.child_tags) is not None:
        clues.slow.insert(0, lambda node, inner: _children_cost(node, inner, tags))
    if mention.alt and target.tag == "img":
        clues.quick.append(lambda node, _: _alt_cost(node, mention.alt))
    return clues


def pick_clues(survey: Survey, pick: Pick) -> Clues:
    from scopekit.locate.scoring.appearance import observed

    clues = _text_clues(survey, pick.text)
    if (rank := pick.rank) is not None:
        places = survey.places(pick.target.tag)
        clues.quick.insert(0, lambda node, inner: _INNER_PLACE if inner else places.cost_of_rank(node, rank))
    if shown := observed(pick.computed):
        clues.slow.insert(0, lambda node, inner: survey.appearance.cost(node, inner, shown))
    return clues


def _text_clues(survey: Survey, text: str | None) -> Clues:
    if text is None:
        return Clues([], [], [], 0.0)
    wording = Wording(text)
    quick: list[Clue] = []
    if survey.lexicon.is_in_catalogue(text):
        quick.append(lambda node, _: _OTHER_MESSAGE * _is_other_message(node, squash(text)))
    return Clues(quick, [wording.cost], [], max(0.0, wording.unknown - 3.0), text)


def _is_other_message(node: Node, shown: str) -> bool:
    """Whether it holds just one translated text, which the page's own language spells differently."""
    value = node.parts[0].value if len(node.parts) == 1 and type(node.parts[0]) is Text else None
    if type(value) is not External or not value.texts:
        return False
    return not any(spelled_as(squash(text), shown) for text in shown_as(value)[:-1])


def _children_cost(node: Node, inner: bool, tags: list[str]) -> float:
    traits, order = texts_of(node), order_of(node)
    unexpected = 0.5 if node.gap else 1.5 if traits.any_elements else 5.0
    states = {START: 0.0}
    for tag in tags:
        if tag in ("text", CUT):
            continue
        reached = {state: cost + unexpected for state, cost in states.items()}
        for state, so_far in states.items():
            for child, after, cost in order.steps(state)[0]:
                fit = 0.0 if child.tag == tag else 0.2 if child.tag is None else 4.0 if child.gap else inf
                if so_far + cost + fit < reached.get(after, inf):
                    reached[after] = so_far + cost + fit
        best = min(reached.values())
        states = {state: cost for state, cost in reached.items() if cost <= best + 4.0}
    is_cut = tags[-1:] == [CUT]
    cost = min(cost + (0.0 if is_cut else order.steps(state)[1]) for state, cost in states.items())
    if "text" in tags:
        cost += 4.0 * (not (traits.any_text or traits.texts or traits.text_patterns))
    elif not is_cut and not node.gap:
        cost += 4.0 * bool(traits.required_texts)
    if node.gap and not inner and not tags and node.children:
        cost += 2.0
    return min(2.0 if inner else 8.0, cost)


def _alt_cost(node: Node, alt: str) -> float:
    texts = spellings(node.attribute("alt"))
    if any(text == alt or (alt.endswith(CUT) and text.startswith(alt[:-1])) for text in texts):
        return 0.0
    return 1.0 if node.gap or alt.endswith(CUT) or any(spelled_as(text, alt) for text in texts) else 4.0
