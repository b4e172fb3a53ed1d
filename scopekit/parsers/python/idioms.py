"""Say Python's operators, built-in functions and methods in the summary language, whose own are JavaScript's.

Invariant: where the two languages differ, as over an empty list's truth, the result is Python's or else unknown.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from string import Formatter

from scopekit.parsers.summary import (
    NOTHING,
    UNKNOWN_EXPR,
    Argument,
    Array,
    Block,
    Call,
    Choice,
    Expr,
    Function,
    Literal,
    Member,
    Name,
    Operation,
    Record,
    Repeat,
    Spread,
    Template,
)

POSITIONAL = "*"
"""The key of a call's positional arguments, in the record that also holds its keywords."""
EMPTY = Array(())
RESERVED = ("Array", "Object", "typeof")
"""The global names that these idioms use."""
_LEFT, _RIGHT = Name("#left"), Name("#right")
_PERCENT_FIELD = re.compile(r"(%(?:\(\w+\))?[-+ #0-9.*]*[a-zA-Z%])")


def constant(value: str | float | bool) -> Literal:
    return Literal(float(value) if type(value) is int else value, 0, 0)


def method(owner: Expr, name: str, *arguments: Expr) -> Call:
    return Call(Member(owner, name), arguments)


def function(result: Expr, bindings: dict[str, Expr] | None = None) -> Function:
    return Function("", Block(bindings or {}, result), 0, 0)


def either(one: Expr, other: Expr) -> Choice:
    return Choice(UNKNOWN_EXPR, one, other)


def negated(test: Expr) -> Operation:
    return Operation("!", test, NOTHING)


def concatenated(*lists: Expr) -> Array:
    return Array(tuple(map(Spread, lists)))


def _given(left: Expr, right: Expr, result: Expr) -> Call:
    """`result`, which may name each operand several times, although it is worked out once."""
    return Call(function(result, {_LEFT.name: Argument(0), _RIGHT.name: Argument(1)}), (left, right))


def is_list(value: Expr) -> Call:
    return method(Name("Array"), "isArray", value)


def is_type(value: Expr, name: str) -> Operation:
    return Operation("==", Call(Name("typeof"), (value,)), constant(name))


def keys(value: Expr) -> Call:
    return method(Name("Object"), "keys", value)


def _size(value: Name) -> Expr:
    is_sequence = Operation("||", is_list(value), is_type(value, "string"))
    return Choice(is_sequence, Member(value, "length"), Member(keys(value), "length"))


def truth(value: Expr) -> Expr:
    if type(value) is Operation and value.operator not in ("+", "??"):
        return value
    return _given(value, NOTHING, Operation("&&", _LEFT, Choice(is_type(_LEFT, "object"), _size(_LEFT), _LEFT)))


def boolean(left: Expr, right: Expr, is_and: bool) -> Expr:
    """`left and right`, or `left or right`."""
    if truth(left) is left:
        return Operation("&&" if is_and else "||", left, right)
    holder = {"#first": left}
    first = Name("#first")
    return Block(holder, Choice(truth(first), right, first) if is_and else Choice(truth(first), first, right))


def items(value: Expr) -> Expr:
    """What a loop over the value visits."""
    if type(value) is Array:
        return value
    return _given(value, NOTHING, Choice(is_list(_LEFT), _LEFT, UNKNOWN_EXPR))


def added(left: Expr, right: Expr) -> Expr:
    kinds = {type(left), type(right)}
    if Array in kinds:
        return concatenated(left, right)
    if kinds & {Literal, Template}:
        return Operation("+", left, right)
    lists = Choice(is_list(_LEFT), is_list(_LEFT), is_list(_RIGHT))
    return _given(left, right, Choice(lists, concatenated(_LEFT, _RIGHT), Operation("+", _LEFT, _RIGHT)))


def spaced(value: Expr) -> Expr:
    """FastHTML takes a list of classes as well as a string."""
    if type(value) in (Literal, Template):
        return value
    return _given(value, NOTHING, Choice(is_list(_LEFT), method(_LEFT, "join", constant(" ")), _LEFT))


def merged(*records: Expr) -> Record:
    return Record(tuple(map(Spread, records)), 0, 0)


def contains(owner: Expr, part: Expr) -> Expr:
    is_dict = Choice(is_list(_LEFT), constant(False), is_type(_LEFT, "object"))
    return _given(owner, part, method(Choice(is_dict, keys(_LEFT), _LEFT), "includes", _RIGHT))


def formatted(pattern: str, arguments: list[Expr], keywords: Expr) -> Expr:
    """`pattern.format(...)`."""
    parts: list[Expr] = []
    unnamed = iter(arguments)
    try:
        for text, field, style, conversion in Formatter().parse(pattern):
            parts.append(constant(text))
            if field is not None:
                value = next(unnamed, UNKNOWN_EXPR) if not field else Member(keywords, field)
                parts.append(UNKNOWN_EXPR if style or conversion or not (field or "_").isidentifier() else value)
    except ValueError:
        return UNKNOWN_EXPR
    return Template(tuple(parts), 0, 0)


def interpolated(pattern: str, given: Expr) -> Expr:
    """`pattern % given`."""
    pieces = _PERCENT_FIELD.split(pattern)
    values = iter(range(len(pieces)))
    parts: list[Expr] = [constant(pieces[0])]
    for field, text in zip(pieces[1::2], pieces[2::2], strict=True):
        value = constant("%") if field == "%%" else Member(_LEFT, str(next(values)))
        parts += (value if field in ("%s", "%%") else UNKNOWN_EXPR, constant(text))
    return _given(given if type(given) is Array else Array((given,)), NOTHING, Template(tuple(parts), 0, 0))


def _range(first: Expr, stop: Expr | None = None) -> Expr:
    first, stop = (constant(0), first) if stop is None else (first, stop)
    blank = Call(Name("Array"), (Operation("-", stop, first),))
    return method(blank, "map", function(Operation("+", Name("#index"), first), {"#index": Argument(1)}))


def _enumerate(values: Expr, first: Expr | None = None) -> Expr:
    index = Name("#index") if first is None else Operation("+", Name("#index"), first)
    return method(items(values), "map", function(Array((index, Argument(0))), {"#index": Argument(1)}))


def _zip(first: Expr, second: Expr) -> Expr:
    same_length = Operation("==", Member(_LEFT, "length"), Member(_RIGHT, "length"))
    pairs = method(_LEFT, "map", function(Array((Argument(0), Member(_RIGHT, Argument(1))))))
    return _given(items(first), items(second), Choice(same_length, pairs, Repeat(UNKNOWN_EXPR)))


def _get(owner: Expr, key: Expr, default: Expr = NOTHING) -> Expr:
    return Operation("??", Member(owner, key), default)


Idiom = tuple[tuple[int, ...], Callable[..., Expr]]
"""The numbers of positional arguments that are understood, and what they lower to. A method's owner comes first."""

FUNCTIONS: dict[str, Idiom] = {
    "bool": ((1,), lambda value: negated(negated(truth(value)))),
    "enumerate": ((1, 2), _enumerate),
    "len": ((1,), lambda value: _given(value, NOTHING, _size(_LEFT))),
    "list": ((0, 1), lambda values=EMPTY: items(values)),
    "range": ((1, 2), _range),
    "reversed": ((1,), lambda values: method(items(values), "reverse")),
    "sorted": ((1,), lambda values: method(items(values), "sort")),
    "str": ((1,), lambda value: Template((value,), 0, 0)),
    "tuple": ((0, 1), lambda values=EMPTY: items(values)),
    "zip": ((2,), _zip),
}
METHODS: dict[str, Idiom] = {
    "copy": ((1,), lambda owner: owner),
    "endswith": ((2,), lambda text, end: method(text, "endsWith", end)),
    "get": ((2, 3), _get),
    "items": ((1,), lambda owner: method(Name("Object"), "entries", owner)),
    "join": ((2,), lambda separator, values: method(items(values), "join", separator)),
    "keys": ((1,), keys),
    "lower": ((1,), lambda text: method(text, "toLowerCase")),
    "split": ((2,), lambda text, separator: method(text, "split", separator)),
    "startswith": ((2,), lambda text, start: method(text, "startsWith", start)),
    "upper": ((1,), lambda text: method(text, "toUpperCase")),
    "values": ((1,), lambda owner: method(Name("Object"), "values", owner)),
}
