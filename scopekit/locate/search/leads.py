"""The words by which a large project's files are chosen for some evidence.

Invariant: an element outside those files fits worse than one that has a word, and may fit as well as one that has none.
So only an element that is tied to a word can be the exact answer.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from scopekit.graph.interpret.classes import readings
from scopekit.graph.render.nodes import Node, dom_ancestors
from scopekit.locate.evidence.seen import CUT, Seen

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.locate.scoring.likeness import Likeness

MAX_SEED_FILES = 40
_MAX_WORDS = _MAX_WORD_LENGTH = 80
_NEAR_BELOW, _NEAR_ABOVE = 12, 8
_NAMING_ATTRIBUTES = ("id", "data-testid", "aria-label", "placeholder")


def rarest_words(index: Index, given: Iterable[str], target: Seen | None) -> list[str]:
    words = list(given)
    if target:
        for seen in (*islice(target.walk(), _NEAR_BELOW), *target.lineage()[::-1][1:_NEAR_ABOVE]):
            words += (*seen.classes, *seen.texts, seen.component)
            words += (seen.attributes.get(name, "") for name in _NAMING_ATTRIBUTES)
    # `card__title` looks like a generated name too, so a word that the source spells is kept as it is.
    spelled = (word if "_" in word and index.mentioning(word) else _as_written(word) for word in dict.fromkeys(words))
    counts = {word: len(index.mentioning(word)) for word in islice(filter(None, spelled), _MAX_WORDS)}
    chosen: list[str] = []
    files = 0
    for word in sorted(filter(counts.get, counts), key=counts.__getitem__):
        files += counts[word]
        if files <= MAX_SEED_FILES or not chosen:
            chosen.append(word)
    return chosen


def _as_written(word: str) -> str:
    if mui := re.match(r"Mui([A-Z][A-Za-z]*?)(?:-|Root$)", word):
        return mui[1]
    word = next((reading.name for reading in readings(word)), word)
    word = re.sub(rf"\w*{CUT}$", "", word)[:_MAX_WORD_LENGTH]
    return word if re.search(r"[A-Za-z]{2}", word) else ""


def is_tied(likeness: Likeness, node: Node, words: Iterable[str]) -> bool:
    """Whether a node has one of the words, or holds one, or has an ancestor with one that allows no unseen rival."""
    near = [node]
    for each in near:
        near += each.children[: _NEAR_BELOW * 4 - len(near)]
    # A caller that was left out may put its own children in another file's element.
    is_whole = not likeness.forest.lacks_callers
    near += (above for above in dom_ancestors(node.parent) if is_whole or above.site.path == node.site.path)
    spelled = "\n".join(text for each in near for text in _spelled_by(likeness, each)).lower()
    return any(re.search(rf"(?<![\w-]){re.escape(word.lower())}", spelled) for word in words)


def _spelled_by(likeness: Likeness, node: Node) -> Iterator[str]:
    traits = likeness.traits[node]
    yield from (node.name, node.site.component, *traits.texts, *traits.text_patterns)
    yield from (use.name for use in node.classes.uses)
    yield from (text for texts in traits.attributes.values() for text in texts)
