"""How badly one node fits one element that was seen, leaving their relatives aside.

Invariant: a cost is never negative, and is 0 for a perfect fit. It reads as surprise: about 1 for a slight oddity, 3
for a contradiction. A feature that a node only *could* have costs something only if another node names it outright.
"""

from __future__ import annotations

import re
from math import inf
from typing import TYPE_CHECKING

from scopekit.graph.interpret.values import spelled_as
from scopekit.locate.evidence.seen import CUT, SVG_TAGS, Seen
from scopekit.locate.scoring.class_costs import ClassCosts, SeenClasses
from scopekit.locate.scoring.traits import (
    PRESENT,
    Texts,
    Traits,
    attribute_key,
    may_be_transparent,
    name_key,
    squash,
    texts_of,
    traits_of,
)
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.nodes import Node
    from scopekit.locate.scoring.lexicon import Lead, Lexicon

OFF_PAGE = 7.0
INNER = 0.7
"""For an element that a dependency makes inside its outermost one."""
_INNER_OF_HOLDER = 1.4  # The same, if the dependency is given elements to show: those are likelier.
_STAMPED_SHARE = 0.75
_LONG_VALUE = 30  # A longer value, such as a path's data, is hardly the same by chance.
_TELLING = 1.5
_FAR_NAME = 1.5
_SHAPE_BULK = 0.3
_PLAIN_VALUE = re.compile(r"-?\d{1,4}(?:\.\d{1,2})?(?:px|%|r?em)?|[a-z-]+")
_UNSTABLE = frozenset({"class", "style"})


class Sighting:
    """A seen element's features, worked out once."""

    __slots__ = ("as_unknown", "attributes", "bulk", "classes", "is_own_name", "leads", "name", "style", "texts")

    def __init__(self, seen: Seen, lexicon: Lexicon, classes: SeenClasses) -> None:
        self.classes = classes
        self.as_unknown = 2 * OFF_PAGE if seen.tag in ("html", "body") else 5.0 * seen.is_shell
        """For a node that does not say what it makes. A page's shell is written out."""
        # The shapes in a drawing are many and alike, so their number says little.
        self.bulk = _SHAPE_BULK if seen.tag in SVG_TAGS and seen.tag != "svg" else 1.0
        attributes = [lexicon.of_attribute(*pair) for pair in seen.attributes.items() if pair[0] not in _UNSTABLE]
        texts = list(map(lexicon.of_text, seen.texts))
        self.attributes = {attribute_key(lead.name): (lead.value, lead.weight) for lead in attributes}
        self.texts = {squash(lead.value): lead.weight for lead in texts}
        stamp = lexicon.of_component(seen.component)
        self.name, self.is_own_name = name_key(stamp.name) if stamp.paths else "", stamp.is_own
        self.leads = [lead for lead in (*classes.leads, *attributes, *texts, stamp) if lead.paths]
        declarations = (part.partition(":") for part in seen.attributes.get("style", "").split(";"))
        self.style = {name.strip(): value.strip() for name, colon, value in declarations if colon}


class Likeness:
    """Compares nodes with elements."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._classes = ClassCosts(index, lexicon)
        self.look_of = self._classes.look_of

    def shows(self, node: Node, lead: Lead) -> bool:
        """Whether a node has what a lead stands for."""
        if lead.kind == "class":
            return self._classes.has(node, lead.name)
        if lead.kind == "attribute":
            start = lead.value.removesuffix(CUT)
            texts = traits_of(node).attributes.get(attribute_key(lead.name), ())
            if lead.spelling.startswith(b"}"):
                return any(text.endswith(HOLE + lead.spelling[1:].decode()) for text in texts)
            return any(text == start or (start != lead.value and text.startswith(start)) for text in texts)
        if lead.kind == "text":
            wanted, own = squash(lead.value), texts_of(node)
            return any(wanted in text for text in (*own.texts, *own.text_patterns))
        within, known = node.context.within, node.outer.context.within if node.outer else None
        while within and within is not known:
            if name_key(within.name) == name_key(lead.name):
                return True
            within = within.outer
        return False

    def sighting(self, seen: Seen) -> Sighting:
        if seen.sighting is None or seen.sighting[0] is not self:
            seen.sighting = self, Sighting(seen, self.lexicon, self._classes.of(seen))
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
        prior = (
            (INNER if node.root_class or not self.look_of(node).holds_elements else _INNER_OF_HOLDER) * sighting.bulk
            if inner
            else 0.0
        )
        cost = self._classes.cost(node, sighting.classes, inner)
        # React says which component it is, so classes that only the dependency accounts for say little against it.
        is_stamped = not inner and node.name == seen.component and node.gap
        is_stamped = is_stamped and not (may_be_transparent(node) and sighting.classes.are_all_written)
        return prior + cost - (_STAMPED_SHARE * self._classes.doubt(node, sighting.classes) if is_stamped else 0.0)

    def cost_beyond_classes(self, node: Node, seen: Seen, inner: bool) -> float:
        traits, sighting = traits_of(node), self.sighting(seen)
        cost = _attribute_cost(traits, seen, sighting, inner) if sighting.attributes or traits.required else 0.0
        if node.tag is None or inner:
            cost += sighting.as_unknown
        if inner and traits.tags is not None and seen.tag not in traits.tags:
            cost += 3.0
        if seen.all_children:
            cost += _text_cost(texts_of(node), sighting)
        if seen.all_attributes and not inner and (sighting.style or "style" in node.props.fields):
            cost += _style_cost(traits, sighting)
        if not inner and node.gap and node.name != seen.component and node.name in seen.stamps:
            return cost + 4.0  # Its own elements go by its name on this page.
        named = _name_cost(node, sighting, inner) if sighting.name else 0.0
        is_contradicted = named > _FAR_NAME and not (node.library or node.gap) and self.starts_component(seen)
        return cost + named + 4.0 * is_contradicted

    def unexplained(self, seen: Seen) -> float:
        """The cost of saying that no node made an element."""
        sighting = self.sighting(seen)
        attributes = min(4.0, sum(weight for _, weight in sighting.attributes.values()))
        attributes += 2.5 * self.starts_component(seen)
        return (
            INNER * sighting.bulk + sighting.classes.unexplained + attributes + min(4.0, sum(sighting.texts.values()))
        )

    def starts_component(self, seen: Seen) -> bool:
        """Whether React says that one of the project's components begins here."""
        sighting, parent = self.sighting(seen), seen.parent
        is_new = seen.all_attributes and parent is not None and parent.component != seen.component
        return bool(is_new and sighting.name and sighting.is_own_name)

    def is_misnamed(self, node: Node, seen: Seen) -> bool:
        """Whether it does, and the node is not in that component."""
        return self.starts_component(seen) and _name_cost(node, self.sighting(seen), False) > _FAR_NAME

    def is_sign_of(self, node: Node, seen: Seen, inner: bool) -> bool:
        """Whether an element shows something particular to a node. Attributes such as `fill` are not."""
        traits, sighting = traits_of(node), self.sighting(seen)
        within = node.context.within
        return (
            sighting.classes.unexplained - self._classes.cost(node, sighting.classes, inner) > _TELLING
            or any(text in texts_of(node).texts for text in sighting.texts)
            or bool(within and sighting.name == name_key(within.name))
            or any(
                value in traits.attributes.get(key, ())
                for key, (value, _) in sighting.attributes.items()
                if key.startswith(("data", "aria", "id", "name", "href")) or len(value) > _LONG_VALUE
            )
        )


def _name_cost(node: Node, sighting: Sighting, inner: bool) -> float:
    within, distance = node.context.within, 0
    while within and name_key(within.name) != sighting.name:
        within, distance = within.outer, distance + 1
    if within:
        return min(_FAR_NAME, 0.5 * distance)
    if not inner and node.root_class and name_key(node.root_class.replace("-", "")) == sighting.name:
        return 0.0
    if node.stray and not distance:  # The component around it is not known.
        return 0.5
    if sighting.is_own_name:
        return 4.0 if node.library and node.gap else 2.5
    return 0.0 if inner and node.root_class else 1.0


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


def _text_cost(traits: Texts, sighting: Sighting) -> float:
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
