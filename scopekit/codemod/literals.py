"""Where else a literal is used.

Invariant: a use that the graph can follow is never left out.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.nodes import Text, leaves
from scopekit.graph.values import Const, Items, Joined, Maybe, Obj, OneOf, StyledClass, Value
from scopekit.parsers import summary as written

if TYPE_CHECKING:
    from scopekit.graph.nodes import Node
    from scopekit.graph.project import Graph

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
    found: list[Use] = forest.cache[Use].get((path, start), [])  # type: ignore[attr-defined]
    return found


def _places_in(value: Value, known: dict[Value, frozenset[tuple[str, int]]], depth: int) -> frozenset[tuple[str, int]]:
    if type(value) is Const:
        return frozenset([(value.path, value.start)] if value.path else [])
    if value not in known and depth:
        known[value] = frozenset()
        fields = value.fields.values() if type(value) is Obj else ()
        entries = frozenset((field.path, field.entry.start) for field in fields if field.entry)
        known[value] = entries.union(*(_places_in(inner, known, depth - 1) for inner in _inside(value)))
    return known.get(value, frozenset())


def _inside(value: Value) -> tuple[Value, ...]:
    match value:
        case Joined():
            return value.parts
        case OneOf():
            return value.options
        case Items():
            return value.items
        case Maybe():
            return (value.item,)
        case StyledClass():
            return value.styles
        case Obj():
            return tuple(field.value for field in value.fields.values())
    return ()


def expressions_in(root: object) -> Iterator[tuple[object, ...]]:
    """Every expression and entry of a summary's expression, leaving out the attributes in `LABELS`."""
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending += item.values()
        elif isinstance(item, tuple) and not (type(item) is written.Entry and item.key in ("key", "aria-label", "alt")):
            yield item
            pending += item


def last_name(expression: object) -> str | None:
    """`title` for both `title` and `card.title`."""
    if type(expression) is written.Member and isinstance(expression.key, str):
        return expression.key
    return expression.name if type(expression) is written.Name else None


def is_computed_with(root: object, names: set[str]) -> bool:
    """Whether code compares something of one of these names, looks it up, or hands it to a function."""
    for item in expressions_in(root):
        operands: tuple[object, ...] = ()
        if type(item) is written.Operation and item.operator in ("==", "!=", "<", "<=", ">", ">=", "-"):
            is_null_check = any(type(side) is written.Literal and not side.value for side in (item.left, item.right))
            is_type_check = written.Unknown in (type(item.left), type(item.right))
            operands = () if is_null_check or is_type_check else (item.left, item.right)
        elif type(item) is written.Member:
            operands = (item.key,)
        elif type(item) is written.Call:
            operands = (*item.arguments, item.callee.owner if type(item.callee) is written.Member else None)
        if any(last_name(operand) in names for operand in operands):
            return True
    return False
