"""The rules of some bundles, filed so that an element is tested against few of them.

Invariant: a selector is filed under each `.class` and tag that its subject must have, or else under "".
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.graph.styles.cascade import UNLAYERED
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.styles.loading import Bundle
    from scopekit.graph.styles.selectors import Specificity

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\]]*\]")
_KEY = re.compile(r"\.[\w-]+|\A[a-z][a-z0-9-]*(?![^:#])")


def subject_keys(selector: str) -> list[str]:
    """A test of the text that spares parsing most selectors."""
    if "\\" in selector or HOLE in selector or not selector.isascii():
        return [""]
    removed = "(" in selector or "[" in selector
    selector = re.sub(r"\"[^\"]*\"|'[^']*'", "", selector) if removed else selector
    while removed:
        selector, removed = _BRACKETED.subn(":", selector)  # type: ignore[assignment]
    last = selector.replace(">", " ").replace("+", " ").replace("~", " ").rpartition(" ")[2]
    return _KEY.findall(last) or [""]


class Shelf:
    def __init__(self, bundles: list[Bundle]) -> None:
        self.bundles = bundles
        self.has_tailwind = any(bundle.has_tailwind for bundle in bundles)
        self._entries: dict[str, list[tuple[Bundle, int, str]]] = {}
        for bundle in bundles:
            for order, rule in enumerate(bundle.rules):
                is_dropped = not rule.declarations and rule.path.endswith(".scss")  # Sass emits no empty rule.
                for selector in () if is_dropped else rule.selectors:
                    for key in subject_keys(selector):
                        self._entries.setdefault(key, []).append((bundle, order, selector))

    @property
    def keys(self) -> Collection[str]:
        return self._entries.keys()

    def entries(self, keys: Iterable[str]) -> Iterable[tuple[Bundle, int, str]]:
        """Each selector, with its bundle and its rule's index there."""
        return dict.fromkeys(entry for key in keys for entry in self._entries.get(key, ()))

    @cached_property
    def _layer_ranks(self) -> dict[str, int]:
        layered = [bundle for bundle in self.bundles if bundle.layers]
        if len(layered) > 1:
            layered = sorted(layered, key=lambda bundle: bundle.place)
        first: dict[str, int] = {}
        for name in (name for bundle in layered for name in bundle.layers):
            for outer in _lineage(name):
                first.setdefault(outer, len(first))
        # A layer's own rules outrank those of the layers in it.
        ordered = sorted(first, key=lambda name: [*(first[outer] for outer in _lineage(name)), UNLAYERED])
        return {name: rank for rank, name in enumerate(ordered)}

    def layer_rank(self, layer: str) -> int:
        return self._layer_ranks.get(layer, UNLAYERED - 1) if layer else UNLAYERED

    def is_below_utilities(self, rank: int, specificity: Specificity) -> bool:
        """Tailwind 4 puts its utilities in a layer; those of Tailwind 3 are single classes outside any."""
        if "utilities" in self._layer_ranks:
            return rank < self._layer_ranks["utilities"]
        return rank < UNLAYERED or specificity <= (0, 1, 0)


def _lineage(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[: end + 1]) for end in range(len(parts))]
