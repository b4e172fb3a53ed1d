"""How badly a node's classes fit those of an element that was seen.

Invariant: the cost depends only on the node's `Look` and the element's `SeenClasses`, so it is worked out once a pair.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.graph.interpret.classes import ClassUse, readings
from scopekit.locate.evidence.seen import CUT, Seen
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.kinship import Kinship, pedigree
from scopekit.locate.scoring.lexicon import Lead, Lexicon, labels_in
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.summary import Element

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.nodes import Node

_GENERATED = re.compile(r"sc-\w+(?:-\d+)?|.*-sc-[\w-]+|css-[\w-]+|[a-zA-Z]{4,8}|e[a-z0-9]{7,10}|go\d+|jsx-\w+")
_STYLED_COMPONENT = re.compile(r"sc-|.*-sc-")
_MAX_KEPT = 4096


def _labels(node: Node) -> frozenset[str]:
    """The names that its generated classes may hold."""
    given = {layer.label for layer in node.styled if layer.label}
    return frozenset(given or [node.site.element.label.rpartition(".")[2]][: len(node.styled)])


def _holds_elements(node: Node) -> bool:
    return any(type(child) is Element for child in node.site.element.children)


class Look:
    """What the nodes with the same classes have in common. `node` is one of them."""

    def __init__(self, node: Node) -> None:
        self.node, self.pedigree = node, pedigree(node)
        classes = node.classes
        self.is_open = classes.open or bool(node.library or node.gap)
        self.fuzzy = [use for use in classes.uses if use.module or HOLE in use.name]
        self.plain = {use.name: use for use in classes.uses if use not in self.fuzzy}
        self.certain = [use for use in classes.uses if use.certain]
        self.layers = sum(layer.package.startswith("styled-components") for layer in node.styled)
        self.holds_elements = _holds_elements(node)
        self.labels, self.is_labelled = _labels(node), any(layer.label for layer in node.styled)


class SeenClasses:
    """What the elements with the same classes have in common."""

    def __init__(self, seen: Seen, costs: ClassCosts) -> None:
        self.names, self.are_all, self.are_leading = seen.classes, seen.all_classes, seen.leading_classes
        self.leads = list(map(costs.lexicon.of_class, seen.classes))
        self.weighed = [(lead.name, _weight(lead)) for lead in self.leads]
        self.are_all_written = bool(self.leads) and all(lead.weight for lead in self.leads)
        self.layers = sum(_STYLED_COMPONENT.match(name) is not None for name in seen.classes)
        labels = (label for name in seen.classes for label in labels_in(name))
        self.labels = frozenset(filter(costs.lexicon.spells, labels))
        self.kin = {name: kin for name, weight in self.weighed if (kin := costs.kinship.read(name, bool(weight)))}
        self.costs: tuple[dict[Look, float], dict[Look, float]] = ({}, {})
        """For outermost elements, and for inner ones."""
        self.doubts: dict[Look, float] = {}
        known = sum(weight for name, weight in self.weighed if name not in self.kin)
        self.unexplained = min(
            weights.MOST_FOR_UNNAMED_CLASSES,
            known
            + weights.UNEXPLAINED_KIT_CLASS * bool(self.kin)
            + weights.UNEXPLAINED_LABEL * bool(self.labels)
            + weights.UNEXPLAINED_STYLED * (bool(self.layers) and costs.has_layers),
        )


def _weight(lead: Lead) -> float:
    return max(lead.weight, weights.ROOT_CLASS_RARITY) if lead.weight and lead.name.endswith("-root") else lead.weight


class ClassCosts:
    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index, self.lexicon = index, lexicon
        self._seen: dict[object, SeenClasses] = {}
        self._looks: dict[Node, Look] = {}
        self._distinct: dict[object, Look] = {}
        self.kinship = Kinship(lexicon)
        self.has_layers = lexicon.imports_from("styled-components")

    def look_of(self, node: Node) -> Look:
        look = self._looks.get(node)
        if look is None:
            classes = node.classes
            uses = tuple([(use.name, use.certain, use.module, use.merged) for use in classes.uses])
            named = (_labels(node), len(classes.styled)) if classes.styled else None
            key = (
                uses,
                classes.open,
                node.gap and 1 + _holds_elements(node),
                named,
                node.library and (node.shape, pedigree(node)),
            )
            look = self._looks[node] = self._distinct.get(key) or self._distinct.setdefault(key, Look(node))
        return look

    def has(self, node: Node, name: str) -> bool:
        """Whether the source gives a node this class, or its dependency names the class after it."""
        look = self.look_of(node)
        if name in look.plain or any(use.fits(name) for use in look.fuzzy):
            return True
        if name[-1] == CUT and any(written.startswith(name[:-1]) for written in look.plain):
            return True
        kin = self.kinship.read(name, False) if node.library else None
        return bool(kin and kin.name in look.pedigree.names) or not look.labels.isdisjoint(labels_in(name))

    def of(self, seen: Seen) -> SeenClasses:
        key = seen.classes, seen.all_classes, seen.leading_classes
        if key not in self._seen:
            if len(self._seen) >= _MAX_KEPT:
                self._seen.clear()
            self._seen[key] = SeenClasses(seen, self)
        return self._seen[key]

    def cost(self, node: Node, seen: SeenClasses, inner: bool) -> float:
        look, known = self.look_of(node), seen.costs[inner]
        cost = known.get(look)
        if cost is None:
            cost = known[look] = self._cost(look, seen, inner)
        return cost

    def doubt(self, node: Node, seen: SeenClasses) -> float:
        """The part of the cost that is for classes which the node does not name."""
        look = self.look_of(node)
        if look not in seen.doubts:
            kin = self.kinship.cost(look.pedigree, list(seen.kin.values()), False) if seen.kin else 0.0
            seen.doubts[look] = min(self._of_shown(look, seen, False)[0] + kin, self.cost(node, seen, False))
        return seen.doubts[look]

    def _cost(self, look: Look, seen: SeenClasses, inner: bool) -> float:
        node = look.node
        cost, found = self._of_shown(look, seen, inner)
        if not inner and not node.root_class and any(kin.name in look.pedigree.names for kin in seen.kin.values()):
            cost *= weights.NAMESAKE_SHARE  # The other classes of a dependency's own element may well be its own too.
        if seen.kin and look.is_open:
            cost += self.kinship.cost(look.pedigree, list(seen.kin.values()), inner)
        if seen.labels and (inner or look.labels.isdisjoint(seen.labels)):
            cost += weights.OTHER_LABEL
        elif seen.are_all and not seen.labels and not inner and look.is_labelled:
            cost += weights.MISSING_LABEL
        if inner:
            return cost + weights.UNEXPLAINED_STYLED * (bool(seen.layers) and self.has_layers)
        are_told = seen.are_all or bool(seen.names and seen.are_leading)
        if node.root_class and are_told and not any(use.name == node.root_class for use in found):
            return cost + (weights.MISSING_ROOT_CLASS if seen.are_all else weights.UNSEEN_ROOT_CLASS)
        expected = look.certain
        if not seen.are_all:
            order = node.classes.uses
            last = max(map(order.index, found)) if found and seen.are_leading else 0
            expected = [use for use in order[:last] if use.certain]
        if are_told:
            cost += weights.OTHER_STYLED_DEPTH * (
                look.layers != seen.layers if seen.are_all else bool(look.layers) != bool(seen.layers)
            )
            cost += weights.MISSING_CLASS * bool(node.styled and not seen.names and not node.gap)
        missing = sum(self._absence(use) for use in expected if use not in found)
        return cost + min(
            weights.MOST_FOR_MISSING_CLASSES_OF_GAP if node.gap and not node.root_class else weights.MOST_FOR_CLASSES,
            missing,
        )

    def _of_shown(self, look: Look, seen: SeenClasses, inner: bool) -> tuple[float, list[ClassUse]]:
        """The cost of the classes that were seen, and the node's that they are."""
        plain, fuzzy = ({}, []) if inner and look.node.root_class else (look.plain, look.fuzzy)
        extra = doubt = 0.0
        found = []
        for name, weight in seen.weighed:
            use = plain.get(name)
            if use is None and name[-1] == CUT:
                use = next((each for written, each in plain.items() if written.startswith(name[:-1])), None)
            if use is None and fuzzy:
                use = next((each for each in fuzzy if each.fits(name)), None)
                doubt += (
                    self._module_doubt(use.module, name)
                    if use and use.module
                    else weights.BUILT_CLASS * bool(use and weight)
                )
            if use:
                found.append(use)
            elif name in seen.kin and look.is_open:
                doubt += (
                    0.0 if inner or not look.node.root_class or seen.kin[name].name in look.pedigree.names else weight
                )
            elif look.is_open or (readings(name) and any(self._composes(use.module) for use in fuzzy)):
                doubt += weight
            elif weight or not look.node.styled or not _GENERATED.fullmatch(name):
                extra += weights.EXTRA_CLASS
        return min(weights.MOST_FOR_UNNAMED_CLASSES, doubt) + min(weights.MOST_FOR_CLASSES, extra), found

    def _absence(self, use: ClassUse) -> float:
        if use.module:  # A name that its sheet lacks is `undefined`.
            return (
                weights.MISSING_CLASS
                if f".{use.name}".encode() in self._index.source(use.module)
                else weights.MISSING_UNDEFINED_CLASS
            )
        return weights.MISSING_MERGED_CLASS if use.merged else weights.MISSING_CLASS

    def _composes(self, module: str) -> bool:
        return bool(module) and b"composes" in self._index.source(module)

    def _module_doubt(self, module: str, name: str) -> float:
        """Vite's names end in a hash of the module's text, which tells same-named classes apart."""
        known = self.lexicon.modules_by_hash()
        homes = [path for reading in readings(name) for path in known.get(reading.hash, ())]
        return weights.OTHER_MODULE * (bool(homes) and module not in homes)
