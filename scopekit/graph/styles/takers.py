"""Find the elements that show or are styled by a value that is written on some line of a script.

Invariant: a value is followed through props, content and CSS-in-JS, and through the functions in those.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from scopekit.graph.evaluate import call
from scopekit.graph.values import Closure, Const, Items, Joined, Many, Maybe, Obj, StyledClass, Value, options

if TYPE_CHECKING:
    from scopekit.graph.nodes import Node

MAX_DEPTH = 12


def values_of(node: Node, skipped: Collection[str] = ()) -> Iterator[Value]:
    """The texts, templates and records in a node's props."""
    props = Obj(node.props.without("theme").fields, is_open=True)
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
                inner = (call(value, [props], node.site.frame),)
            yield from walk(inner, is_style, depth - 1)

    for key, field in node.props.without(*skipped).fields.items():
        yield from walk([field.value], key in ("sx", "css"), MAX_DEPTH)


def takes_from(node: Node, path: str, start: int, end: int) -> bool:
    """A record counts only by its first line: each of the others holds one field, which the node may not take."""
    return any(
        start <= value.start or (start < value.end and type(value) is not Obj)
        for value in values_of(node)
        if isinstance(value, Const | Joined | Obj) and value.path == path and value.start <= end
    )
