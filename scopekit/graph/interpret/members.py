"""Read a property of a value that is only partly known."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from scopekit.graph.interpret import lists
from scopekit.graph.interpret.builtins import external
from scopekit.graph.interpret.classes import local_classes
from scopekit.graph.interpret.evaluate import call
from scopekit.graph.interpret.operators import COMPUTED, as_list
from scopekit.graph.interpret.values import (
    NULL,
    UNKNOWN,
    Closure,
    Const,
    External,
    Frame,
    Items,
    Joined,
    Markup,
    ModuleClass,
    Namespace,
    Native,
    Obj,
    OneOf,
    Styled,
    Value,
    argument,
    is_null,
    one_of,
    options,
    spelled_as,
    spellings,
    text_of,
)
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.parsers.summary import LOCAL_CLASSES

_STRING_METHODS: dict[str, Callable[..., str | bool | list[str]]] = {
    "toUpperCase": str.upper,
    "toLowerCase": str.lower,
    "startsWith": lambda text, start: bool(text.startswith(start)),
    "endsWith": lambda text, end: bool(text.endswith(end)),
    "includes": lambda text, part: part in text,
    "split": lambda text, separator: text.split(separator) if separator else list(text),
}
_ARITY = {"toUpperCase": 0, "toLowerCase": 0}


def member(owner: Value, key: str) -> Value:
    if type(owner) is Obj:
        return owner.get(key)
    if type(owner) is OneOf:
        # A property of nothing is either an error or, with `?.`, nothing.
        return one_of(NULL if is_null(option) else member(option, key) for option in owner.options)
    if owner is UNKNOWN or type(owner) is External:
        if key in ("map", "flatMap") and not (type(owner) is External and len(owner.names) < 2):
            return Native(partial(lists.METHODS[key], as_list(owner)))
        return external(owner.package, (*owner.names, key), owner.given) if type(owner) is External else UNKNOWN
    if type(owner) is Items:
        if key in lists.METHODS:
            return Native(partial(lists.METHODS[key], owner))
        if key == "length":
            return Const(float(len(owner.items))) if owner.exact else UNKNOWN
        return lists.item_at(owner, int(key)) if key.isdecimal() and len(key) < 10 else UNKNOWN
    if type(owner) is Namespace:
        if key == "then":
            return Native(lambda arguments, frame: call(argument(arguments, 0), [owner], frame))
        if key == LOCAL_CLASSES:
            return Native(lambda arguments, _: local_classes(owner.path, argument(arguments, 0)))
        return owner.get(key)
    if type(owner) is Markup:
        return owner.props if key == "props" else owner.kind.value if key == "type" else UNKNOWN
    if type(owner) is Closure or type(owner) is Styled:
        if key == "bind":
            return Native(lambda *_: owner)
        return owner.statics.get(key) if owner.statics and key in owner.statics.fields else UNKNOWN
    if type(owner) is Native:
        return owner.get(key) if owner.get else UNKNOWN
    return _of_text(owner, key)


def _of_text(owner: Value, key: str) -> Value:
    if is_null(owner):
        return NULL
    if key in ("trim", "toString", "trimStart", "trimEnd"):
        return Native(lambda *_: owner)
    text = text_of(owner)
    if text is not None and key == "length":
        return Const(float(len(text)))
    if text is not None and key in _STRING_METHODS:
        return Native(partial(_on_text, text, key))
    if key == "concat":
        return Native(lambda arguments, _: Joined((owner, *arguments)))
    # The props and type of text are asked for by code that sorts through its children.
    return NULL if key in ("props", "type") else UNKNOWN


def _on_text(text: str, method: str, arguments: list[Value], _: Frame) -> Value:
    given = [text_of(each) for each in arguments]
    if None in given or len(given) != _ARITY.get(method, 1):
        return UNKNOWN
    result = _STRING_METHODS[method](text, *given)
    return Items(map(Const, result)) if isinstance(result, list) else Const(result)


def lookup(owner: Value, key: Value) -> Value:
    """`owner[key]`."""
    names = spellings(key)
    if not any(HOLE in name for name in names):
        return one_of(member(owner, name) for name in names)
    return one_of(_any_member(option, names) for option in options(owner))


def _any_member(owner: Value, patterns: list[str]) -> Value:
    if type(owner) is Obj:
        found = [
            field.value
            for key, field in owner.fields.items()
            if key.startswith(COMPUTED) or any(spelled_as(pattern, key) for pattern in patterns)
        ]
        return one_of([*found, UNKNOWN if owner.open else NULL])
    if type(owner) is Items:
        return lists.item_at(owner, None)
    if type(owner) is Namespace and owner.path.endswith(STYLE_SUFFIXES):
        return one_of([*(ModuleClass(owner.path, name) for name in patterns), NULL])
    return NULL if is_null(owner) else UNKNOWN
