"""How badly one node fits one element that was seen, leaving their relatives aside.

Invariant: a cost is never negative, and is 0 for a perfect fit. It reads as surprise: about 1 for a slight oddity, 3
for a contradiction. A feature that a node only *could* have costs something only if another node names it outright.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from math import inf, log
from typing import TYPE_CHECKING

from scopekit.graph.interpret.classes import folded, readings
from scopekit.graph.interpret.values import spelled_as
from scopekit.locate.evidence.seen import CUT, SVG_TAGS, Seen
from scopekit.locate.scoring.class_costs import ClassCosts, Look, SeenClasses
from scopekit.locate.scoring.traits import PRESENT, Traits, attribute_key, name_key, squash
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.forest import Forest
    from scopekit.graph.render.nodes import Node

Feature = tuple[str, str]
CLASS, MODULE_CLASS, TEXT, NAME = ".", "_", '"', "<"
OFF_PAGE = 7.0
INNER = 0.7
"""For an element that a dependency makes inside its outermost one."""
_LONG_VALUE = 30  # A longer value, such as a path's data, is hardly the same by chance.
_TELLING = 1.5
_SHAPE_BULK = 0.3
_MAX_KEPT = 512
_PLAIN_VALUE = re.compile(r"-?\d{1,4}(?:\.\d{1,2})?(?:px|%|r?em)?|[a-z-]+")
_UNSTABLE = frozenset({"class", "style"})


class Sighting:
    """A seen element's features, worked out once."""

    __slots__ = ("attributes", "bulk", "classes", "name", "style", "texts")

    def __init__(self, seen: Seen, likeness: Likeness, classes: SeenClasses) -> None:
        weigh = likeness.weight
        self.classes = classes
        # The shapes in a drawing are many and alike, so their number says little.
        self.bulk = _SHAPE_BULK if seen.tag in SVG_TAGS and seen.tag != "svg" else 1.0
        pairs = ((attribute_key(name), value) for name, value in seen.attributes.items() if name not in _UNSTABLE)
        self.attributes = {key: (value, weigh((key, value))) for key, value in pairs}
        self.texts = {text: weigh((TEXT, text)) for text in map(squash, seen.texts)}
        self.name = name_key(seen.component) if name_key(seen.component) in likeness.names else ""
        declarations = (part.partition(":") for part in seen.attributes.get("style", "").split(";"))
        self.style = {name.strip(): value.strip() for name, colon, value in declarations if colon}

    def features(self) -> Iterator[Feature]:
        for name, weight in self.classes.weighed:
            if weight:
                yield from _class_features(name)
        yield from ((key, value) for key, (value, weight) in self.attributes.items() if weight)
        yield from ((TEXT, text) for text, weight in self.texts.items() if weight)
        if self.name:
            yield NAME, self.name


@lru_cache(maxsize=8192)
def _class_features(name: str) -> tuple[Feature, ...]:
    return ((CLASS, name), *((MODULE_CLASS, folded(reading.name)) for reading in readings(name)))


class Likeness:
    """Compares a forest's nodes with elements, and finds them by feature."""

    def __init__(self, forest: Forest, index: Index) -> None:
        self.forest = forest
        self._classes = ClassCosts(forest.nodes, index, self.class_weight)
        self.traits = {node: Traits(node) for node in forest.nodes}
        self.having: dict[Feature, list[Node]] = {}
        self.names: dict[str, bool] = {}
        """Each component's name, and whether the project defines one by it."""
        self._weights: dict[Feature, float] = {}
        self._lookalikes: dict[tuple[str, str | None], list[tuple[list[Node], bool, bool]]] = {}
        self._completions: dict[str, list[Feature]] = {}
        for node, traits in self.traits.items():
            for feature in _features_of(traits, self._classes.looks[node]):
                self.having.setdefault(feature, []).append(node)
            within, known = node.context.within, node.outer.context.within if node.outer else None
            while within and within is not known:
                key = name_key(within.name)
                self.names[key] = self.names.get(key, False) or within.is_project
                within = within.outer

    def lookalikes(self, tag: str, url: str | None) -> list[tuple[list[Node], bool, bool]]:
        """The nodes that can make such an element, grouped by their classes.

        With each group, whether the element would be an inner one, and whether routes keep it off the page.
        """
        if (tag, url) not in self._lookalikes:
            if len(self._lookalikes) >= _MAX_KEPT:
                self._lookalikes.clear()
            groups: dict[tuple[Look, bool, bool], list[Node]] = {}
            for node, look in self._classes.looks.items():
                if node.tag in (None, tag):
                    groups.setdefault((look, False, not node.on_page(url)), []).append(node)
                if node.gap:
                    groups.setdefault((look, True, not node.on_page(url)), []).append(node)
            self._lookalikes[tag, url] = [(nodes, inner, is_off) for (_, inner, is_off), nodes in groups.items()]
        return self._lookalikes[tag, url]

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
            stems = {(CLASS, name[:-1]), *((MODULE_CLASS, folded(reading.name)) for reading in readings(name))}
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
            seen.sighting = self, Sighting(seen, self, self._classes.of(seen))
        return seen.sighting[1]

    def cost(self, node: Node, seen: Seen, inner: bool = False) -> float:
        """`inner` takes the element for one inside a gap's outermost."""
        cost = 0.0
        if not inner and node.tag and node.tag != seen.tag:
            if not node.gap:
                return inf
            cost = 6.0
        return cost + self.class_cost(node, seen, inner) + self.cost_beyond_classes(node, seen, inner)

    def class_cost(self, node: Node, seen: Seen, inner: bool) -> float:
        sighting = self.sighting(seen)
        return INNER * inner * sighting.bulk + self._classes.cost(node, sighting.classes, inner)

    def cost_beyond_classes(self, node: Node, seen: Seen, inner: bool) -> float:
        traits, sighting = self.traits[node], self.sighting(seen)
        cost = _attribute_cost(traits, seen, sighting, inner) if sighting.attributes or traits.required else 0.0
        if seen.all_children:
            cost += _text_cost(traits, sighting)
        if seen.all_attributes and not inner and (sighting.style or "style" in node.props.fields):
            cost += _style_cost(traits, sighting)
        return cost + self._name_cost(node, sighting.name, inner) if sighting.name else cost

    def unexplained(self, seen: Seen) -> float:
        """The cost of saying that no node made an element."""
        sighting = self.sighting(seen)
        attributes = min(4.0, sum(weight for _, weight in sighting.attributes.values()))
        return (
            INNER * sighting.bulk + sighting.classes.unexplained + attributes + min(4.0, sum(sighting.texts.values()))
        )

    def is_sign_of(self, node: Node, seen: Seen, inner: bool) -> bool:
        """Whether an element shows something particular to a node. Attributes such as `fill` are not."""
        traits, sighting = self.traits[node], self.sighting(seen)
        within = node.context.within
        return (
            sighting.classes.unexplained - self._classes.cost(node, sighting.classes, inner) > _TELLING
            or any(text in traits.texts for text in sighting.texts)
            or bool(within and sighting.name == name_key(within.name))
            or any(
                value in traits.attributes.get(key, ())
                for key, (value, _) in sighting.attributes.items()
                if key.startswith(("data", "aria", "id", "name", "href")) or len(value) > _LONG_VALUE
            )
        )

    def _name_cost(self, node: Node, name: str, inner: bool) -> float:
        within, distance = node.context.within, 0
        while within and name_key(within.name) != name:
            within, distance = within.outer, distance + 1
        if within:
            return min(1.5, 0.5 * distance)
        return 2.5 if self.names[name] and not node.gap else 0.0 if inner else 1.5


def _features_of(traits: Traits, look: Look) -> set[Feature]:
    features = {(CLASS, name) for name in look.plain} | {(TEXT, text) for text in traits.texts}
    features.update((MODULE_CLASS, folded(use.name)) for use in look.fuzzy if use.module and HOLE not in use.name)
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
                doubt += weight * (2.0 if len(value) > _LONG_VALUE else 0.6 if "data" in key or key == "id" else 0.3)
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
    return min(7.0, cost) + min(7.0, doubt)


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
