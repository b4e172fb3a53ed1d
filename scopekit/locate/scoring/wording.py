"""How well the text inside a node fits the visible text of an element.

Invariant: white space and case are ignored, because CSS changes both. Written text may be hidden, at a cost.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from scopekit.graph.render.nodes import Alt, Loop, Node, Part, Text
from scopekit.locate.evidence.seen import CUT
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.traits import shown_as, texts_of
from scopekit.parsers.css.sheet import HOLE

_DOUBLED_CHARACTERS = 8
_KEY_LENGTH = 8
_MAX_PARTS = 120  # That are read inside one node.
_MAX_PARTS_A_QUESTION, _FEW_PARTS = 12_000, 24  # Past the first, only the second.
_MAX_SURVEYED = 16
_MAX_STATES = 8
States = dict[tuple[int, bool], float]
"""How much of the text is explained and whether an unknown value may explain more, with the cost so far."""
_START: States = {(0, False): 0.0}


class _Vocabulary(NamedTuple):
    keys: frozenset[str]
    """How each text inside a node starts."""
    size: int


def _vocabulary(node: Node, allowance: int = _MAX_SURVEYED) -> _Vocabulary | None:
    """None if there are more nodes inside than the allowance."""
    known: _Vocabulary | int = node.notes.get(_Vocabulary, 0)
    if isinstance(known, _Vocabulary):
        return known if known.size <= allowance else None
    if allowance <= known:
        return None
    own = texts_of(node)
    pieces = (piece for text in (*own.texts, *own.text_patterns) for piece in _bare(text).split(HOLE))
    keys, size = {piece[:_KEY_LENGTH] for piece in pieces if piece}, 1
    for child in node.children if node.tag != "svg" else ():
        inner = _vocabulary(child, allowance - size)
        if inner is None:
            node.notes[_Vocabulary] = allowance
            return None
        keys |= inner.keys
        size += inner.size
    found = node.notes[_Vocabulary] = _Vocabulary(frozenset(keys), size)
    return found


class Wording:
    def __init__(self, shown: str) -> None:
        self._is_cut = shown.endswith(CUT)
        self._text = text = _bare(shown.removesuffix(CUT))
        self._budget = inf
        self._parts_left: float = _MAX_PARTS_A_QUESTION
        self.unknown = _unknown(len(text))
        """The cost of a node whose whole text is an unknown value."""
        self._endings = tuple(text[-length:] for length in range(2, _KEY_LENGTH)) if self._is_cut and text else ()
        self._speakers: dict[Node, bool] = {}

    def _may_speak(self, node: Node) -> bool:
        """Whether some of the words may be written inside it."""
        if node not in self._speakers:
            known, text = _vocabulary(node), self._text
            self._speakers[node] = not known or any(key in text or key.startswith(self._endings) for key in known.keys)
        return self._speakers[node]

    def cost(self, node: Node, inner: bool) -> float:
        self._budget = allowed = _MAX_PARTS if self._parts_left > 0 else _FEW_PARTS
        # An inner element holds all of a gap's content, or none.
        least = self.unknown + (
            weights.INNER_WORDS * bool(self._text)
            if inner
            else weights.OTHER_WORDS + weights.NO_WORDS * (not self._text)
        )
        states = self._node(node, _START)
        self._parts_left -= allowed - self._budget
        for (at, is_open), cost in states.items():
            left = len(self._text) - at
            if not left or is_open or self._budget < 0:
                least = min(least, cost + _unknown(left))
        return least

    def _node(self, node: Node, states: States) -> States:
        if self._may_speak(node):
            return self._spoken(node, states)
        silent: States | None = node.notes.get(Wording)
        if silent is None:
            silent = node.notes[Wording] = Wording("\0" + CUT)._spoken(node, _START)  # A text that no node has.
        end, found = len(self._text), States()
        for (at, is_open), cost in states.items():
            for (is_past_cut, opens), more in ({(0, False): 0.0} if self._is_cut and at == end else silent).items():
                key = (end, False) if is_past_cut else (at, is_open or opens)
                more += _unknown(end - at) - _unknown(1) if is_past_cut else 0.0
                if (self._is_cut or not is_past_cut) and cost + more < found.get(key, inf):
                    found[key] = cost + more
        return found

    def _spoken(self, node: Node, states: States) -> States:
        if node.tag in ("style", "script") or (node.tag == "svg" and node.gap):
            return states
        traits = texts_of(node)
        if not (node.library or node.gap):
            return self._opened(states) if traits.is_mount else self._parts(node.content, states)
        before = states
        for label in traits.labels:
            states = _merged(states, self._piece(_bare(label), self._opened(states), inf))
        if not node.gap:
            return self._parts(node.content, states) if node.content else self._opened(states)
        return _merged(
            self._opened(self._parts(node.content, self._opened(states))), _more(before, weights.GAP_HIDES_WORDS)
        )

    def _parts(self, parts: list[Part], states: States) -> States:
        for part in parts:
            self._budget -= 1
            if self._budget < 0 or not states or (self._is_cut and min(states)[0] == len(self._text)):
                break
            if isinstance(part, Node):
                states = self._node(part, states)
            elif isinstance(part, Text):
                states = _merged(*(self._spelled(text, states) for text in shown_as(part.value)))
            elif isinstance(part, Alt):
                states = _merged(*(self._parts(branch, states) for branch in part.branches))
            elif isinstance(part, Loop):
                for _ in range(3):
                    before, states = states, _merged(states, self._parts(part.body, states))
                    if states == before:
                        break
                states = _merged(states, _more(self._opened(states), weights.FILLED_WORDS))
        return states

    def _spelled(self, spelling: str, states: States) -> States:
        for at, piece in enumerate(_bare(spelling).split(HOLE)):
            states = self._piece(piece, self._opened(states) if at else states, weights.HIDDEN_WORDS)
        return states

    def _piece(self, piece: str, states: States, hidden: float) -> States:
        if not piece:
            return states
        text, found = self._text, States()
        for (at, is_open), cost in states.items():
            start = text.find(piece, at) if is_open else at if text.startswith(piece, at) else -1
            if start < 0 and self._is_cut:
                start = text.find(piece[:_KEY_LENGTH], at) if is_open and at < len(text) else at
                start = start if start >= 0 and piece.startswith(text[start:]) else -1
            if start >= 0:
                key = min(len(text), start + len(piece)), False
                found[key] = min(found.get(key, inf), cost + _unknown(start - at))
            if cost + hidden < found.get((at, is_open), inf):
                found[at, is_open] = cost + hidden
        return _merged(found)

    def _opened(self, states: States) -> States:
        """After an unknown value, which may also run past the cut."""
        end = len(self._text)
        opened = [{(at, True): cost} for (at, _), cost in states.items()]
        past = [{(end, False): cost + _unknown(end - at)} for (at, _), cost in states.items() if self._is_cut]
        return _merged(*opened, *past)


def _bare(text: str) -> str:
    return "".join(text.split()).lower()


def _unknown(length: int) -> float:
    return (
        weights.UNKNOWN_WORDS + weights.UNKNOWN_CHARACTER * (length + min(length, _DOUBLED_CHARACTERS))
        if length
        else 0.0
    )


def _more(states: States, extra: float) -> States:
    return {state: cost + extra for state, cost in states.items()}


def _merged(*alternatives: States) -> States:
    found: States = {}
    for states in alternatives:
        for state, cost in states.items():
            if cost < found.get(state, inf):
                found[state] = cost
    if len(found) > _MAX_STATES:
        return dict(
            sorted(found.items(), key=lambda pair: pair[1] - weights.UNKNOWN_CHARACTER * pair[0][0])[:_MAX_STATES]
        )
    return found
