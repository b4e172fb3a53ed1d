"""What a node shows, and where in source that comes from.

Invariant: a node's `appearance` holds no offset, so it is equal before and after an edit that does not alter the node.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from typing import TYPE_CHECKING

from scopekit.graph.interpret.values import (
    Closure,
    Const,
    External,
    Joined,
    Markup,
    ModuleClass,
    Obj,
    StyledClass,
    Value,
    parts_of,
)
from scopekit.graph.render.nodes import Node, Text, leaves

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index

Place = tuple[str, int, int]
MAX_DEPTH = 12  # Lazy values may nest without end.
ECHOES = frozenset({"key", "alt", "title", "aria-label"})
"""Attributes that draw nothing, and that should say what a text says or only need to be distinct."""


def place_of(value: Value) -> Place | None:
    if isinstance(value, Closure):
        return value.scope.module.path, value.function.start, value.function.end
    return (value.path, value.start, value.end) if isinstance(value, Const | Joined | Obj) and value.path else None


def shown_by(node: Node) -> list[Value]:
    """Its attributes and its own text."""
    return [*(field.value for name, field in node.props.fields.items() if name != "children"), *texts_of(node)]


def texts_of(node: Node) -> list[Value]:
    return [leaf.value for leaf in leaves(node.content, portals=True) if isinstance(leaf, Text)]


def written_within(values: Iterable[Value], depth: int = MAX_DEPTH) -> Iterator[tuple[Place, Value]]:
    """The literals, templates and records that some values are made of. CSS-in-JS is left out."""
    for value in values if depth else ():
        if isinstance(value, StyledClass | Closure):
            continue
        if place := place_of(value):
            yield place, value
        yield from written_within(parts_of(value), depth - 1)


class Appearances:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._known: dict[Value, int] = {}

    def of(self, node: Node, echoed: Set[Place] = frozenset()) -> int:
        """Leaves out the `ECHOES` that repeat a text written at one of `echoed`."""
        site, attributes = node.site, self._attributes(node, echoed)
        shown = map(self._of, (*attributes.values(), *texts_of(node)))
        return hash((site.path, site.element.label, node.tag, *attributes, *shown))

    def _attributes(self, node: Node, echoed: Set[Place]) -> dict[str, Value]:
        return {
            name: field.value
            for name, field in node.props.fields.items()
            if name != "children"
            and not (name in ECHOES and any(place in echoed for place, _ in written_within([field.value])))
        }

    def _of(self, value: Value, depth: int = MAX_DEPTH) -> int:
        if value not in self._known and depth:
            self._known[value] = 0
            parts = [value.props] if isinstance(value, Markup) else parts_of(value)
            self._known[value] = hash((self._head(value), *(self._of(part, depth - 1) for part in parts)))
        return self._known.get(value, 0)

    def _head(self, value: Value) -> object:
        match value:
            case Const():
                return value.text
            case Closure():
                return self._index.source(value.scope.module.path)[value.function.start : value.function.end]
            case Obj():
                # The text covers the entries that the evaluator cannot follow.
                return *value.fields, value.path and self._index.source(value.path)[value.start : value.end]
            case Markup():
                return value.element.label
            case ModuleClass():
                return value.path, value.name
            case External():
                return value.package, value.names
        return None
