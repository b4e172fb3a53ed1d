"""How well the text inside a node fits the visible text of an element.

Invariant: white space and case are ignored, because CSS changes both. Written text may be hidden, at a cost.
"""

from __future__ import annotations

from math import inf

from scopekit.graph.nodes import Alt, Loop, Node, Part, Text
from scopekit.graph.values import spellings
from scopekit.locate.likeness import Likeness
from scopekit.locate.seen import CUT
from scopekit.parsers.css.sheet import HOLE

WORST = 6.5
_HIDDEN = 1.2  # For written text that is not shown.
_BY_UNKNOWN, _BY_UNKNOWN_CHARACTER, _MOST_BY_UNKNOWN = 0.6, 0.15, 3.0
_MAX_PARTS = 300
_MAX_STATES = 8
States = dict[tuple[int, bool], float]
"""How much of the text is explained and whether an unknown value may explain more, with the cost so far."""


class Wording:
    def __init__(self, likeness: Likeness, shown: str) -> None:
        self._likeness = likeness
        self._is_cut = shown.endswith(CUT)
        self._text = _bare(shown.removesuffix(CUT))
        self._budget = 0

    def cost(self, node: Node, inner: bool) -> float:
        self._budget = _MAX_PARTS
        start: States = {(0, False): 0.0}
        states = self._node(node, start)
        costs = [cost + self._rest(at, is_open or self._budget < 0) for (at, is_open), cost in states.items()]
        # An inner element holds all of a gap's content, or none.
        return min([WORST, *costs, self._rest(0, True) + 0.3 * bool(self._text) if inner else WORST])

    def _rest(self, at: int, is_open: bool) -> float:
        left = len(self._text) - at
        return 0.0 if not left else _unknown(left) if is_open else inf

    def _node(self, node: Node, states: States) -> States:
        if node.tag in ("style", "script") or (node.tag == "svg" and node.gap):
            return states
        if not node.library and not node.gap:
            return self._parts(node.content, states)
        before = states
        for label in self._likeness.traits[node].labels:
            states = _merged(states, self._piece(_bare(label), states, inf))
        if not node.gap:
            return self._parts(node.content, states) if node.content else _opened(states)
        return _merged(_opened(self._parts(node.content, _opened(states))), _more(before, 0.8))

    def _parts(self, parts: list[Part], states: States) -> States:
        for part in parts:
            self._budget -= 1
            if self._budget < 0 or not states or (self._is_cut and min(states)[0] == len(self._text)):
                break
            if isinstance(part, Node):
                states = self._node(part, states)
            elif isinstance(part, Text):
                states = _merged(*(self._spelled(text, states) for text in spellings(part.value)))
            elif isinstance(part, Alt):
                states = _merged(*(self._parts(branch, states) for branch in part.branches))
            elif isinstance(part, Loop):
                for _ in range(3):
                    states = _merged(states, self._parts(part.body, states))
                states = _merged(states, _more(_opened(states), 0.5))
        return states

    def _spelled(self, spelling: str, states: States) -> States:
        for at, piece in enumerate(_bare(spelling).split(HOLE)):
            states = self._piece(piece, _opened(states) if at else states, _HIDDEN)
        return states

    def _piece(self, piece: str, states: States, hidden: float) -> States:
        if not piece:
            return states
        text, found = self._text, States()
        for (at, is_open), cost in states.items():
            start = text.find(piece, at) if is_open else at if text.startswith(piece, at) else -1
            if start < 0 and self._is_cut:
                start = text.find(piece[:8], at) if is_open and at < len(text) else at
                start = start if start >= 0 and piece.startswith(text[start:]) else -1
            if start >= 0:
                key = min(len(text), start + len(piece)), False
                found[key] = min(found.get(key, inf), cost + _unknown(start - at))
            if cost + hidden < min(WORST, found.get((at, is_open), inf)):
                found[at, is_open] = cost + hidden
        return _merged(found)


def _bare(text: str) -> str:
    return "".join(text.split()).lower()


def _unknown(length: int) -> float:
    return min(_MOST_BY_UNKNOWN, _BY_UNKNOWN + _BY_UNKNOWN_CHARACTER * length) if length else 0.0


def _opened(states: States) -> States:
    return _merged(*({(at, True): cost} for (at, _), cost in states.items()))


def _more(states: States, extra: float) -> States:
    return {state: cost + extra for state, cost in states.items()}


def _merged(*alternatives: States) -> States:
    found: States = {}
    for states in alternatives:
        for state, cost in states.items():
            if cost < found.get(state, inf):
                found[state] = cost
    if len(found) > _MAX_STATES:
        return dict(sorted(found.items(), key=lambda pair: pair[1] - 0.1 * pair[0][0])[:_MAX_STATES])
    return found
