"""How badly one node fits one element that was seen, leaving their relatives aside.

Invariant: a cost is never negative, and is 0 for a perfect fit. It reads as surprise: about 1 for a slight oddity, 3
for a contradiction. A feature that a node only *could* have costs something only if another node names it outright.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import inf, log
from typing import TYPE_CHECKING

from scopekit.graph.classes import ClassUse, module_hash, readings
from scopekit.graph.values import spelled_as
from scopekit.locate.seen import CUT, Seen
from scopekit.locate.traits import PRESENT, Traits, attribute_key, name_key, squash
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.forest import Forest
    from scopekit.graph.index import Index
    from scopekit.graph.nodes import Node

Feature = tuple[str, str]
CLASS, MODULE_CLASS, TEXT, NAME = ".", "_", '"', "<"
OFF_PAGE = 7.0
INNER = 0.7
"""For an element that a dependency makes inside its outermost one."""
_GENERATED = re.compile(r"sc-\w+(?:-\d+)?|.*-sc-[\w-]+|css-[\w-]+|[a-zA-Z]{4,8}|e[a-z0-9]{7,10}|go\d+|jsx-\w+")
_PLAIN_VALUE = re.compile(r"-?\d{1,4}(?:\.\d{1,2})?(?:px|%|r?em)?|[a-z-]+")
_UNSTABLE = frozenset({"class", "style"})


class Sighting:
    """A seen element's features, worked out once."""

    __slots__ = ("attributes", "classes", "layers", "name", "style", "texts")

    def __init__(self, seen: Seen, likeness: Likeness) -> None:
        weigh = likeness.weight
        self.classes = [(name, likeness.class_weight(name)) for name in seen.classes]
        self.layers = sum(name.startswith("sc-") or "-sc-" in name for name in seen.classes)
        pairs = ((attribute_key(name), value) for name, value in seen.attributes.items() if name not in _UNSTABLE)
        self.attributes = {key: (value, weigh((key, value))) for key, value in pairs}
        self.texts = {text: weigh((TEXT, text)) for text in map(squash, seen.texts)}
        self.name = name_key(seen.component) if name_key(seen.component) in likeness.names else ""
        declarations = (part.partition(":") for part in seen.attributes.get("style", "").split(";"))
        self.style = {name.strip(): value.strip() for name, colon, value in declarations if colon}

    def features(self) -> Iterator[Feature]:
        for name, weight in self.classes:
            if weight:
                yield from _class_features(name)
        yield from ((key, value) for key, (value, weight) in self.attributes.items() if weight)
        yield from ((TEXT, text) for text, weight in self.texts.items() if weight)
        if self.name:
            yield NAME, self.name


@lru_cache(maxsize=8192)
def _class_features(name: str) -> tuple[Feature, ...]:
    return ((CLASS, name), *((MODULE_CLASS, _folded(reading.name)) for reading in readings(name)))


def _folded(name: str) -> str:
    return name.replace("-", "").lower()


class Likeness:
    """Compares a forest's nodes with elements, and finds them by feature."""

    def __init__(self, forest: Forest, index: Index) -> None:
        self.forest, self._index = forest, index
        self.traits = {node: Traits(node) for node in forest.nodes}
        self.having: dict[Feature, list[Node]] = {}
        self.names: dict[str, bool] = {}
        """Each component's name, and whether the project defines one by it."""
        self._weights: dict[Feature, float] = {}
        self._tagged: dict[str, list[Node]] = {}
        self._completions: dict[str, list[Feature]] = {}
        for node, traits in self.traits.items():
            for feature in _features_of(traits):
                self.having.setdefault(feature, []).append(node)
            within, known = node.context.within, node.outer.context.within if node.outer else None
            while within and within is not known:
                key = name_key(within.name)
                self.names[key] = self.names.get(key, False) or within.is_project
                within = within.outer

    def with_tag(self, tag: str) -> list[Node]:
        """The nodes that can make such an element."""
        if tag not in self._tagged:
            self._tagged[tag] = [node for node in self.traits if node.gap or node.tag in (None, tag)]
        return self._tagged[tag]

    def weight(self, feature: Feature) -> float:
        """What it costs to pass over the nodes that name a feature: more, the fewer sites do."""
        weight = self._weights.get(feature)
        if weight is None:
            nodes = self.having.get(feature)
            if not nodes:
                return 0.0
            weight = self._weights[feature] = max(1.0, 3.5 - 0.5 * log(len({node.site.place for node in nodes})))
        return weight

    def class_features(self, name: str) -> list[Feature]:
        if not name.endswith(CUT):
            return list(_class_features(name))
        if name not in self._completions:
            stems = {(CLASS, name[:-1]), *((MODULE_CLASS, _folded(reading.name)) for reading in readings(name))}
            self._completions[name] = [
                (kind, text)
                for kind, text in self.having
                if any(kind == wanted and text.startswith(stem.rstrip(HOLE)) for wanted, stem in stems)
            ]
        return self._completions[name]

    def class_weight(self, name: str) -> float:
        weight = max(map(self.weight, self.class_features(name)), default=0.0)
        return max(weight, 3.0) if weight and name.endswith("-root") else weight

    def sighting(self, seen: Seen) -> Sighting:
        if seen.sighting is None or seen.sighting[0] is not self:
            seen.sighting = self, Sighting(seen, self)
        return seen.sighting[1]

    def cost(self, node: Node, seen: Seen, inner: bool = False) -> float:
        """`inner` takes the element for one inside a gap's outermost."""
        cost = INNER if inner else 0.0
        if not inner and node.tag and node.tag != seen.tag:
            if not node.gap:
                return inf
            cost = 6.0
        traits, sighting = self.traits[node], self.sighting(seen)
        cost += self._class_cost(traits, seen, sighting, inner) + _attribute_cost(traits, seen, sighting, inner)
        if seen.all_children:
            cost += _text_cost(traits, sighting)
        if seen.all_attributes and not inner and (sighting.style or "style" in node.props.fields):
            cost += _style_cost(traits, sighting)
        return cost + self._name_cost(node, sighting.name, inner) if sighting.name else cost

    def unexplained(self, seen: Seen) -> float:
        """The cost of saying that no node made an element."""
        sighting = self.sighting(seen)
        classes = min(6.0, sum(weight for _, weight in sighting.classes))
        attributes = min(4.0, sum(weight for _, weight in sighting.attributes.values()))
        return 1.0 + classes + attributes + min(4.0, sum(sighting.texts.values()))

    def _class_cost(self, traits: Traits, seen: Seen, sighting: Sighting, inner: bool) -> float:
        node, plain = traits.node, traits.plain
        if inner and node.root_class:
            return min(6.0, sum(weight for _, weight in sighting.classes))
        extra = doubt = 0.0
        found = []
        for name, weight in sighting.classes:
            use = plain.get(name)
            if use is None and name[-1] == CUT:
                use = next((each for written, each in plain.items() if written.startswith(name[:-1])), None)
            if use is None and traits.fuzzy:
                use = next((each for each in traits.fuzzy if each.fits(name)), None)
                doubt += self._module_doubt(use.module, name) if use and use.module else 0.3 * bool(use and weight)
            if use:
                found.append(use)
            elif node.styled and not weight and _GENERATED.fullmatch(name):
                pass
            elif traits.more_classes or (readings(name) and any(self._composes(use.module) for use in traits.fuzzy)):
                doubt += weight
            else:
                extra += 3.0
        cost = min(6.0, doubt) + min(10.0, extra)
        if inner:
            return cost
        expected = traits.certain
        if not seen.all_classes:
            order = node.classes.uses
            last = max(map(order.index, found)) if found and seen.leading_classes else 0
            expected = [use for use in order[:last] if use.certain]
        missing = sum(self._absence(use) for use in expected if use not in found)
        if node.root_class and seen.all_classes and node.root_class not in seen.classes:
            return cost + 8.0
        if seen.all_classes or (seen.classes and seen.leading_classes):
            layers = sum(layer.package.startswith("styled-components") for layer in node.styled)
            cost += 2.5 * (layers != sighting.layers if seen.all_classes else bool(layers) != bool(sighting.layers))
            cost += 3.0 * bool(node.styled and not seen.classes and not node.gap)
        return cost + min(2.0 if node.gap and not node.root_class else 10.0, missing)

    def _absence(self, use: ClassUse) -> float:
        if use.module:  # A name that its sheet lacks is `undefined`.
            return 3.0 if f".{use.name}".encode() in self._index.source(use.module) else 0.3
        return 0.7 if use.merged else 3.0

    def _composes(self, module: str) -> bool:
        return bool(module) and b"composes" in self._index.source(module)

    def _module_doubt(self, module: str, name: str) -> float:
        """Vite's names end in a hash of the module's text, which tells same-named classes apart."""
        hashes = {reading.hash for reading in readings(name)}
        return 4.0 * (self._hashes[module] not in hashes and not hashes.isdisjoint(self._hashes.values()))

    @cached_property
    def _hashes(self) -> dict[str, str]:
        modules = {use.module for traits in self.traits.values() for use in traits.fuzzy if use.module}
        return {path: self._index.derived("module-hash", path, module_hash) for path in modules}

    def _name_cost(self, node: Node, name: str, inner: bool) -> float:
        within, distance = node.context.within, 0
        while within and name_key(within.name) != name:
            within, distance = within.outer, distance + 1
        if within:
            return min(1.5, 0.5 * distance)
        return 2.5 if self.names[name] and not node.gap else 0.0 if inner else 1.5


def _features_of(traits: Traits) -> set[Feature]:
    features = {(CLASS, name) for name in traits.plain} | {(TEXT, text) for text in traits.texts}
    features.update((MODULE_CLASS, _folded(use.name)) for use in traits.fuzzy if use.module and HOLE not in use.name)
    for key, texts in traits.attributes.items():
        features.update((key, text) for text in texts if HOLE not in text)
    within, outer = traits.node.context.within, traits.node.outer
    if within and (outer is None or within is not outer.context.within):
        features.add((NAME, name_key(within.name)))
    return features


def _attribute_cost(traits: Traits, seen: Seen, sighting: Sighting, inner: bool) -> float:
    cost = doubt = 0.0
    is_open = traits.is_foreign or traits.node.props.open
    for key, (value, weight) in sighting.attributes.items():
        texts = traits.attributes.get(key)
        if texts is None:
            if is_open:
                doubt += weight * (1.0 if len(value) > 30 else 0.6 if "data" in key or key == "id" else 0.3)
            else:
                cost += 1.5
        elif (
            value in texts
            or PRESENT in texts
            or (value.endswith(CUT) and any(text.startswith(value[:-1]) for text in texts))
        ):
            pass
        elif any(spelled_as(text, value) for text in texts):
            doubt += weight * 0.3
        else:
            cost += 3.0 if not traits.is_foreign or "data" in key else 1.0 if inner else 1.5
    if not inner and traits.required:
        known = traits.required if seen.all_attributes else seen.lacks.intersection(traits.required)
        cost += sum(key not in sighting.attributes for key in known) * (1.0 if traits.node.gap else 2.0)
    return min(7.0, cost) + min(4.0, doubt)


def _text_cost(traits: Traits, sighting: Sighting) -> float:
    cost = 0.0
    for text, weight in sighting.texts.items():
        if text not in traits.texts:
            if any(spelled_as(pattern, text) for pattern in traits.text_patterns):
                cost += 0.2 * weight
            else:
                cost += 0.2 + 0.7 * weight if traits.any_text else 1.5 if traits.may_be_filled else 3.5
    if not traits.node.gap:
        cost += 2.5 * sum(text not in sighting.texts for text in traits.required_texts)
    return min(5.0, cost)


def _style_cost(traits: Traits, sighting: Sighting) -> float:
    """Browsers rewrite values and split or join shorthands, so only families and plain values are compared."""
    (written, is_open), shown = traits.style, sighting.style
    families = {_family(name) for name in shown}
    cost = 0.0 if is_open else 0.7 * len(families - {_family(name) for name in written})
    for name, texts in written.items():
        if texts is None:
            continue
        value = shown.get(name)
        if value is None:
            cost += 0.7 * (_family(name) not in families)
        elif all(map(_PLAIN_VALUE.fullmatch, (value, *texts))):
            cost += value.removesuffix("px") not in (text.removesuffix("px") for text in texts)
    return min(2.0 if traits.node.gap else 5.0, cost)


def _family(name: str) -> str:
    first = name.removeprefix("-").removeprefix("webkit-").partition("-")[0]
    return "inset" if first in ("top", "right", "bottom", "left") else first
