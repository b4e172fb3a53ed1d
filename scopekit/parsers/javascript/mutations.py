"""Find the lists that a script changes in place, which no longer have their written order.

Invariant: a change counts throughout the scope of the name, before it as well as after, and also where it stands in
code that is not lowered, such as a handler: a component runs many times.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from scopekit.parsers.summary import (
    REORDERED,
    REWRITTEN,
    Argument,
    Array,
    Block,
    Choice,
    Element,
    Expr,
    Function,
    Import,
    Literal,
    Member,
    Name,
    Operation,
    Record,
    Repeat,
    Template,
    Unknown,
)

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_CHANGES = 512  # In one scope. Names that are defined by one another would pass a change round for ever.

# The text is searched and the tree only asked about each hit: most statements are never visited.
_METHOD = re.compile(rb"\.(sort|reverse|shift|pop|copyWithin|splice|fill|push|unshift)\(|\.(length) ?-?=(?!=)")
_ITEM_WRITE = re.compile(rb"\]\]? ?=[^=>]")
_CALL = rb"(?:await )?+([\w$.]++)\(\s*+[\w$]"
_CALL_ON_ITS_LINE, _CALL_AFTER_CODE = re.compile(rb"(?:\n[ \t]*+)" + _CALL), re.compile(rb"[;{)&] ?+" + _CALL)
_ONLY_READS = re.compile(
    rb"console\.|JSON\.|Object\.freeze$|(?:.*\.)?(?:(?:use|set|on)[A-Z]|(?:push|unshift|add|set)$)"
)
_KEEPS_ITEMS = (b"sort", b"reverse", b"shift", b"pop", b"copyWithin", b"length")
_WRAPPERS = ("parenthesized_expression", "as_expression", "non_null_expression")
_STEPS = frozenset({"member_expression", "subscript_expression", *_WRAPPERS})
_PLACES = _STEPS | {"identifier"}
_COMPONENT = re.compile(rb"[A-Z][a-z]\w*")
_AROUND_A_STATEMENT = ("await_expression", "binary_expression")
_HAVE_NO_ORDER = (Literal, Template, Function, Element, Unknown, Repeat)

Keys = tuple[str | None, ...]


class Mutation(NamedTuple):
    at: int
    name: str
    keys: Keys
    operator: str
    is_push: bool = False


class Mutations:
    def __init__(self, source: bytes = b"", root: Node | None = None) -> None:
        self._source = source
        self._pending = sorted(self._find(root), key=_offset) if root else []

    def followed(self, place: Node) -> None:
        """The change that is made to this name here is lowered as what it is."""
        first, last = self._within(place.start_byte, place.end_byte)
        del self._pending[first:last]

    def apply(self, bindings: dict[str, Expr], start: int, end: int, over: Expr | None = None) -> None:
        """Settle the changes to the names of a scope. `over` is the list of which a loop binds each item."""
        if not self._pending or not bindings:
            return
        first, last = self._within(start, end)
        waiting, written = self._pending[first:last], dict(bindings) if first < last else bindings
        outer: list[Mutation] = []
        done: set[tuple[str, Keys, str]] = set()
        for mutation in waiting:
            _, name, keys, operator, is_push = mutation
            value = written.get(name)
            if value is None:
                outer.append(mutation)
            elif (name, keys, operator) not in done and len(done) < MAX_CHANGES:
                done.add((name, keys, operator))
                # Most of what is pushed to and is not written out here is a router's history.
                if type(value) in _HAVE_NO_ORDER or (is_push and type(value) not in (Array, Record, Block)):
                    continue
                if type(value) is Import:  # Those who list a file's imports look for them among its bindings.
                    bindings[f"{name}#imported"] = value
                path = Array(tuple(Literal(key, 0, 0) for key in keys))
                bindings[name] = Operation(operator, bindings[name], path)
                waiting += (mutation._replace(name=other, keys=way) for other, way in _aliased(value, keys, over))
        self._pending[first:last] = sorted(outer, key=_offset)

    def _within(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._pending, start, key=_offset), bisect_left(self._pending, end, key=_offset)

    def _find(self, root: Node) -> Iterator[Mutation]:
        source, node_at = self._source, root.named_descendant_for_byte_range
        for found in _METHOD.finditer(source):
            method, node = found[1] or found[2], node_at(found.start(), found.start() + 2)
            if node and node.type == "member_expression":
                operator = REORDERED if method in _KEEPS_ITEMS else REWRITTEN
                yield from self._of(node.named_children[0], operator, is_push=method == b"push")
        for found in _ITEM_WRITE.finditer(source):
            node = node_at(found.start(), found.start() + 1)
            if node and node.type == "subscript_expression":
                yield from self._of(node.named_children[0], REWRITTEN)
        for found in (*_CALL_ON_ITS_LINE.finditer(source), *_CALL_AFTER_CODE.finditer(source)):
            call = None if _ONLY_READS.match(found[1]) else node_at(found.start(1), found.end(1) + 1)
            if call and call.type == "call_expression" and _is_statement(call):
                for argument in call.named_children[-1].named_children:
                    if argument.type in _PLACES and not _COMPONENT.fullmatch(source, *argument.byte_range):
                        yield from self._of(argument, REWRITTEN)

    def _of(self, place: Node, operator: str, is_push: bool = False) -> Iterator[Mutation]:
        keys: list[str | None] = []
        while (kind := place.type) in _STEPS and (parts := place.named_children):
            if kind not in _WRAPPERS:
                keys.append(self._text(parts[-1]) if kind == "member_expression" else None)
            place = parts[0]
        if kind in ("identifier", "this"):
            yield Mutation(place.start_byte, self._text(place), tuple(reversed(keys)), operator, is_push)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def _offset(mutation: Mutation) -> int:
    return mutation.at


def _is_statement(call: Node) -> bool:
    """A function whose result is dropped is called for what it does, perhaps to its arguments."""
    outer = call.parent
    outer = outer.parent if outer and outer.type in _AROUND_A_STATEMENT else outer
    return outer is not None and outer.type == "expression_statement"


def _aliased(value: Expr, keys: Keys, over: Expr | None) -> Iterator[tuple[str, Keys]]:
    """The other names by which the same list may be reached."""
    if type(value) is Name:
        yield value.name, keys
    elif type(value) is Member:
        yield from _aliased(value.owner, (value.key if isinstance(value.key, str) else None, *keys), over)
    elif type(value) is Argument and value.position == 0 and over is not None:
        yield from _aliased(over, (None, *keys), None)
    elif type(value) is Choice:
        yield from (found for each in (value.then, value.otherwise) for found in _aliased(each, keys, over))
    elif type(value) is Operation and value.operator in ("||", "??"):
        yield from (found for each in (value.left, value.right) for found in _aliased(each, keys, over))
