"""The rules of some bundles, filed so that an element is tested against few of them.

Invariant: a selector is filed under each `.class` and tag that its subject must have. Without any, or if an id
or `:root` names the subject too, it is filed under "".
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from scopekit.graph.styles.cascade import UNLAYERED
from scopekit.graph.styles.selectors import AttributeTest, ClassTest, Selector, Specificity, readable_selectors
from scopekit.parsers.css.sheet import HOLE, Rule

if TYPE_CHECKING:
    from scopekit.graph.styles.loading import Bundle
    from scopekit.graph.styles.matching import Subject

Gate: TypeAlias = ClassTest | AttributeTest | str | None
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\]]*\]")
_KEY = re.compile(r"\.[\w-]+|\A[a-z][a-z0-9-]*(?![^:#])")


class Entry(NamedTuple):
    bundle: int
    """Its index on the shelf."""
    order: int
    """Its rule's index in the bundle."""
    text: str
    selector: Selector


def subject_keys(selector: str) -> list[str]:
    """A test of the text that spares parsing most selectors."""
    if "\\" in selector or not selector.isascii():
        last = [each.compounds[-1] for each in readable_selectors(selector, "")]
        keys = [key for each in last for key in (each.tag, *(f".{test.name}" for test in each.classes))]
        return [key for key in keys if key and HOLE not in key] or [""]
    if "(" in selector or "[" in selector:
        selector, removed = re.sub(r"\"[^\"]*\"|'[^']*'", "", selector), 1
        while removed:
            selector, removed = _BRACKETED.subn(":", selector)
    step = selector.replace(">", " ").replace("+", " ").replace("~", " ").rpartition(" ")[2]
    keys = _KEY.findall(step)
    return keys if keys and "#" not in step and ":root" not in step else ["", *keys]


def _gate(selector: Selector) -> Gate:
    """One test that some ancestor must pass."""
    above = [each for each, below in pairwise(selector.compounds) if below.combinator in " >"]
    tests: list[Gate] = [test for each in above for test in each.classes]
    tests += [AttributeTest("id", "=", name) for each in above for name in each.ids]
    tests += [each.tag for each in above if each.tag and HOLE not in each.tag]
    return tests[0] if tests else None


def _passes(gate: Gate, subject: Subject) -> bool:
    if isinstance(gate, ClassTest):
        return any(each.has_class(gate) or each.may_gain(gate, True) for each in subject.ancestors())
    if isinstance(gate, AttributeTest):
        return any(each.has_attribute(gate) for each in subject.ancestors())
    return gate is None or any(each.is_tag(gate) for each in subject.ancestors())


class Filing:
    """The selectors of some bundles by key. Each bundle is given as its CSS module, if it is one, and its rules."""

    def __init__(self, bundles: list[tuple[str, list[Rule]]]) -> None:
        self._modules = [module for module, _ in bundles]
        self.entries: dict[str, list[tuple[int, int, str]]] = {}
        self.gated = cache(self._read)
        for bundle, (_, rules) in enumerate(bundles):
            for order, rule in enumerate(rules):
                is_dropped = not rule.declarations and rule.path.endswith(".scss")  # Sass emits no empty rule.
                for selector in () if is_dropped else rule.selectors:
                    for key in subject_keys(selector):
                        self.entries.setdefault(key, []).append((bundle, order, selector))

    def _read(self, key: str) -> Collection[tuple[Gate, list[Entry]]]:
        found: dict[Gate, list[Entry]] = {}
        for bundle, order, text in self.entries[key]:
            for selector in readable_selectors(text, self._modules[bundle]):
                if not (selector.pseudo_element and selector.specificity == (0, 0, 1)):  # `::selection` is page-wide.
                    found.setdefault(_gate(selector), []).append(Entry(bundle, order, text, selector))
        return found.items()


class Shelf:
    def __init__(self, bundles: list[Bundle], filing: Filing) -> None:
        self.bundles, self._filing = bundles, filing
        self.has_tailwind = any(bundle.has_tailwind for bundle in bundles)
        self._classes: dict[Hashable, list[str]] = {}

    @property
    def keys(self) -> Collection[str]:
        return self._filing.entries.keys()

    def classes(self, test: Callable[..., bool], *details: Hashable) -> list[str]:
        """The class names for which `test(*details, name)` holds. The answer is kept."""
        if (test, details) not in self._classes:
            self._classes[test, details] = [key[1:] for key in self.keys if key[:1] == "." and test(*details, key[1:])]
        return self._classes[test, details]

    def entries(self, keys: Iterable[str], subject: Subject) -> Iterable[Entry]:
        """The selectors under some keys, without those that ask for an ancestor that the subject cannot have."""
        passes, filing = cache(lambda gate: _passes(gate, subject)), self._filing
        groups = (group for key in keys if key in filing.entries for gate, group in filing.gated(key) if passes(gate))
        return {entry[:3]: entry for group in groups for entry in group}.values()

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
