"""Where else a literal is used.

Invariant: a use that the graph can follow is never left out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from scopekit.graph.interpret.values import Const, External, Items, Obj, Value, parts_of
from scopekit.graph.render.nodes import Text, leaves

if TYPE_CHECKING:
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node

LABELS = frozenset({"key", "alt", "title", "aria-label", "placeholder"})
"""Attributes that should say what the text says, or that only need to be distinct."""
_MAX_DEPTH = 12


class Use(NamedTuple):
    node: Node
    prop: str
    """`children` for its text."""


def uses_of(graph: Graph, path: str, start: int) -> list[Use]:
    """The nodes that show, or are given, the literal or the record's entry at this offset."""
    forest = graph.forest_around([path])
    if Use not in forest.cache:
        index: dict[tuple[str, int], list[Use]] = {}
        known: dict[Value, frozenset[tuple[str, int]]] = {}
        for node in forest.nodes:
            values = [("children", leaf.value) for leaf in leaves(node.content, portals=True) if isinstance(leaf, Text)]
            values += [(key, field.value) for key, field in node.props.fields.items() if key != "children"]
            for prop, value in values:
                for place in _places_in(value, known, _MAX_DEPTH):
                    index.setdefault(place, []).append(Use(node, prop))
        forest.cache[Use] = index
    return cast("dict[tuple[str, int], list[Use]]", forest.cache[Use]).get((path, start), [])


def sites_given(graph: Graph, literal: Const) -> list[tuple[Markup, str]]:
    """The calls of components that are given a literal, each with the prop, or "" if it is inside a record or list."""
    forest = graph.forest_around([literal.path])
    if sites_given not in forest.cache:
        index: dict[tuple[str, int], list[tuple[Markup, str]]] = {}
        known: dict[Value, frozenset[tuple[str, int]]] = {}
        for site in dict.fromkeys(site for node in forest.nodes for site in node.site.callers()):
            for prop, field in site.props.fields.items():
                for place in _places_in(field.value, known, _MAX_DEPTH) if prop != "key" else ():
                    index.setdefault(place, []).append((site, "" if type(field.value) in (Obj, Items) else prop))
        forest.cache[sites_given] = index
    cached = cast("dict[tuple[str, int], list[tuple[Markup, str]]]", forest.cache[sites_given])
    return cached.get((literal.path, literal.start), [])


def _places_in(value: Value, known: dict[Value, frozenset[tuple[str, int]]], depth: int) -> frozenset[tuple[str, int]]:
    if type(value) is Const:
        return frozenset([(value.path, value.start)] if value.path else [])
    if value not in known and depth:
        known[value] = frozenset()
        fields = value.fields.values() if type(value) is Obj else ()
        entries = frozenset((field.path, field.entry.start) for field in fields if field.entry)
        inside = () if type(value) is External else parts_of(value)
        known[value] = entries.union(*(_places_in(inner, known, depth - 1) for inner in inside))
    return known.get(value, frozenset())
