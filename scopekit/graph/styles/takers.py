"""Find the elements that show or are styled by a value that is written on some line of a script.

Invariant: a value is followed through props, content and CSS-in-JS, and through the functions in those.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from scopekit.graph.interpret.values import Closure, Const, Items, Joined, Many, Maybe, Obj, StyledClass, Value, options
from scopekit.graph.styles.fragments import given_props

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node

MAX_DEPTH = 12
_CONSTANT = re.compile(rb"(?m)^(?:export\s+)?(?:const|let|var)\s+(\w+)")
_FIELD = re.compile(rb"(\w+)\s*:")
_HOLES = re.compile(r"\$\{[^}]*")


def values_of(node: Node, skipped: Collection[str] = ()) -> Iterator[Value]:
    """The texts, templates and records in a node's props."""
    seen: set[Value] = set()

    def walk(values: Iterable[Value], is_style: bool, depth: int) -> Iterator[Value]:
        for value in (option for each in values for option in options(each)) if depth else ():
            if value in seen:
                continue
            seen.add(value)
            yield value
            inner: Iterable[Value] = ()
            if isinstance(value, Joined):
                inner = value.parts
            elif type(value) is Obj:
                inner = (field.value for field in value.fields.values())
            elif type(value) is Items:
                inner = value.items
            elif isinstance(value, Many | Maybe):
                inner = (value.item,)
            elif type(value) is StyledClass:
                yield from walk(value.styles, True, depth - 1)
            elif type(value) is Closure and is_style:
                inner = (given_props(value, node),)
            yield from walk(inner, is_style, depth - 1)

    for key, field in node.props.without(*skipped).fields.items():
        yield from walk([field.value], key in ("sx", "css"), MAX_DEPTH)


def written(graph: Graph, value: Value) -> str:
    """The source of a text or template, with the expressions and functions in it."""
    if isinstance(value, Const | Joined) and value.path:
        return graph.index.source(value.path)[value.start : value.end].decode(errors="replace")
    return ""


def takers(graph: Graph, path: str, start: int, end: int) -> list[Node]:
    reference = _reference(graph, path, start, end)
    readers = {path, *graph.resolver.importers(path)} if reference else set()

    def is_from_there(value: Const | Joined | Obj) -> bool:
        # A record counts only by its first line: each of the others holds one field, which may not be taken.
        if value.path == path and value.start <= end and start < (value.start + 1 if type(value) is Obj else value.end):
            return True
        # A template of known parts has become one text, which no longer says where they were from.
        holes = _HOLES.findall(written(graph, value)) if value.path in readers else ()
        return bool(reference and any(map(reference.search, holes)))

    def takes(node: Node) -> bool:
        return any(is_from_there(value) for value in values_of(node) if isinstance(value, Const | Joined | Obj))

    nodes = graph.spread.nodes(graph.spread.of_spans(path, [(start, end)]))
    return graph.instances.climb(filter(takes, nodes), takes)


def _reference(graph: Graph, path: str, start: int, end: int) -> re.Pattern[str] | None:
    """How code refers to the constant, or the field of one, that a line defines."""
    source = graph.index.source(path)
    if constant := _CONSTANT.match(source, start, end):
        return re.compile(rf"(?<![\w.]){constant[1].decode()}\b")
    field, holders = _FIELD.match(source, start, end), _CONSTANT.findall(source, 0, start)
    if field and holders:
        return re.compile(rf"\b{holders[-1].decode()}(?:[\w.]*\.{field[1].decode()}\b|\[)")
    return None
