"""Costs from what a mention says beyond its line of ancestors."""

from __future__ import annotations

from functools import cache
from math import inf

from scopekit.graph.nodes import Node, Within
from scopekit.graph.values import spelled_as, spellings
from scopekit.locate.alignment import Maker
from scopekit.locate.ancestry import Clue
from scopekit.locate.mention import Mention
from scopekit.locate.order import START
from scopekit.locate.seen import CUT, Seen
from scopekit.locate.survey import Survey
from scopekit.locate.traits import name_key
from scopekit.locate.wording import Wording


def mention_clues(survey: Survey, mention: Mention, target: Seen) -> list[Clue]:
    clues: list[Clue] = []
    if position := target.position:
        places = survey.places()
        clues.append(lambda maker: 0.6 if maker.inner else places.cost(maker.node, *position))
    if mention.components:
        clues.append(_components(survey, mention.components))
    if (tags := mention.child_tags) is not None:
        clues.append(lambda maker: _children_cost(survey, maker, tags))
    if mention.text is not None:
        wording = Wording(survey.likeness, mention.text)
        clues.append(lambda maker: wording.cost(*maker))
    if mention.alt and target.tag == "img":
        clues.append(lambda maker: _alt_cost(maker.node, mention.alt))
    return clues


def _components(survey: Survey, components: list[str]) -> Clue:
    known = survey.likeness.names
    shown = frozenset(map(name_key, components))
    wanted = {name: 3.0 if known[name] else 1.0 for name in shown if name in known}

    def names_around(within: Within | None) -> set[str]:
        names = set()
        while within:
            names.add(name_key(within.name))
            within = within.outer
        return names

    @cache
    def unmentioned(node: Node | None) -> frozenset[str]:
        """The project's components that are nearest to an ancestor, and so should have been named."""
        if node is None:
            return frozenset()
        within = node.context.within
        is_missing = within and within.is_project and not node.library and name_key(within.name) not in shown
        return unmentioned(node.parent) | {within.name} if within and is_missing else unmentioned(node.parent)

    def cost(maker: Maker) -> float:
        around = names_around(maker.node.context.within)
        missing = sum(weight for name, weight in wanted.items() if name not in around) * (
            0.6 if maker.node.stray else 1
        )
        return min(9.0, missing) + (0.0 if components[-1] == CUT else min(3.0, 1.0 * len(unmentioned(maker.node))))

    return cost


def _children_cost(survey: Survey, maker: Maker, tags: list[str]) -> float:
    node = maker.node
    traits, order = survey.likeness.traits[node], survey.order(node)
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
    if node.gap and not maker.inner and not tags and node.children:
        cost += 2.0
    return min(2.0 if maker.inner else 8.0, cost)


def _alt_cost(node: Node, alt: str) -> float:
    texts = spellings(node.attribute("alt"))
    if any(text == alt or (alt.endswith(CUT) and text.startswith(alt[:-1])) for text in texts):
        return 0.0
    return 1.0 if node.gap or alt.endswith(CUT) or any(spelled_as(text, alt) for text in texts) else 4.0
