"""Fill the `${…}` of a CSS-in-JS template with what they stand for on one element.

Invariant: a hole gives way only to something that is fully known. Any other stays, and so keeps winners in doubt.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.graph.interpret.evaluate import call
from scopekit.graph.interpret.values import (
    Closure,
    Const,
    Items,
    Joined,
    Obj,
    StyledClass,
    Value,
    one_of,
    options,
    text_of,
    truth,
)
from scopekit.parsers.css.blocks import hole_spans

if TYPE_CHECKING:
    from scopekit.graph.render.nodes import Node
    from scopekit.parsers.css.sheet import Declaration


def given_props(value: Value, node: Node) -> Value:
    """A style that is a function, called as its library would call it."""
    if type(value) is not Closure:
        return value
    return call(value, [Obj(node.props.without("theme").fields, is_open=True)], node.site.frame)


class Holes:
    def __init__(self, template: Const | Joined, source: bytes, node: Node) -> None:
        self._source, self._node = source, node
        begin = template.start + 1
        spans = [(begin + start, begin + end) for start, end in hole_spans(source[begin : template.end - 1])]

        def is_between_holes(part: Value) -> bool:
            is_inside = type(part) is Const and part.path == template.path and begin <= part.start < template.end
            return is_inside and not any(start < getattr(part, "start", 0) < end for start, end in spans)

        parts = [part for part in getattr(template, "parts", ()) if not is_between_holes(part)]
        self._values = dict(zip(spans, parts, strict=True)) if len(spans) == len(parts) else {}

    def _within(self, declaration: Declaration) -> dict[tuple[int, int], Value]:
        return {
            span: one_of(given_props(option, self._node) for option in options(value))
            for span, value in self._values.items()
            if declaration.start <= span[0] < declaration.end
        }

    def fragments(self, declaration: Declaration) -> list[Value] | None:
        """The styles that a statement of holes stands for; None if it is no such statement, or they are not known."""
        values = list(self._within(declaration).values()) if declaration.name == "${}" else []
        is_known = all(_is_readable(option) for value in values for option in options(value))
        return values if values and is_known else None

    def filled(self, declaration: Declaration) -> Declaration:
        text = self._source[declaration.value_start : declaration.value_end]
        for (start, end), value in reversed(self._within(declaration).items()):
            if (known := text_of(value)) and start >= declaration.value_start:
                at = start - declaration.value_start
                text = text[:at] + known.encode(errors="replace") + text[at + end - start :]
        expanded = text.decode(errors="replace")
        return declaration._replace(expanded=expanded * (expanded != declaration.value))


def _is_readable(value: Value) -> bool:
    if isinstance(value, StyledClass | Items):
        parts = value.styles if isinstance(value, StyledClass) else value.items
        return all(_is_readable(option) for part in parts for option in options(part))
    if type(value) is Obj:
        return bool(value.path) and not value.open
    return isinstance(value, Const | Joined) and (bool(value.path) or truth(value) is False)
