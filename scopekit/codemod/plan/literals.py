"""Where else a literal is used.

Invariant: a use that the graph can follow is never left out.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from scopekit.errors import Refused
from scopekit.graph.interpret.values import Const, External, Items, Obj, Value, parts_of
from scopekit.graph.reach.influence import influence_of
from scopekit.graph.render.nodes import Text, leaves

if TYPE_CHECKING:
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node, Place
    from scopekit.graph.render.views import View

LABELS = frozenset({"key", "alt", "title", "aria-label", "placeholder"})
"""Attributes that should say what the text says, or that only need to be distinct."""
_MAX_DEPTH = 12


class Use(NamedTuple):
    node: Node
    prop: str
    """`children` for its text."""


def uses_of(graph: Graph, path: str, start: int, along: Collection[Place]) -> list[Use]:
    """The nodes that show, or are given, the literal or the record's entry at this offset."""
    known: dict[Value, frozenset[Place]] = {}

    def props_with_it(node: Node) -> list[str]:
        values = [("children", leaf.value) for leaf in leaves(node.content, portals=True) if isinstance(leaf, Text)]
        values += [(key, field.value) for key, field in node.props.fields.items() if key != "children"]
        return [prop for prop, value in values if (path, start) in _places_in(value, known, _MAX_DEPTH)]

    nodes = [node for view in _readers(graph, path, start) for node in influence_of(view).nodes]
    found = graph.instances.climb(filter(props_with_it, nodes), props_with_it, along)
    return [Use(node, prop) for node in found for prop in props_with_it(node)]


def sites_given(graph: Graph, literal: Const) -> list[tuple[Markup, str]]:
    """The calls of components that are given a literal, each with the prop, or "" if it is inside a record or list."""
    known: dict[Value, frozenset[Place]] = {}
    nodes = (node for view in _readers(graph, literal.path, literal.start) for node in influence_of(view).nodes)
    return [
        (site, "" if type(field.value) in (Obj, Items) else prop)
        for site in dict.fromkeys(site for node in nodes for site in node.site.callers())
        for prop, field in site.props.fields.items()
        if prop != "key" and (literal.path, literal.start) in _places_in(field.value, known, _MAX_DEPTH)
    ]


def _readers(graph: Graph, path: str, start: int) -> list[View]:
    gaps = graph.spread.gaps
    views = list(dict.fromkeys(graph.spread.of_spans(path, [(start, start + 1)])))
    graph.spread.nodes(views)
    if graph.spread.gaps > gaps:
        raise Refused("shared-component", f"Not all uses of a value in {path} could be followed.")
    return views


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
