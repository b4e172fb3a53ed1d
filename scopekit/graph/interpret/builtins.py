"""The functions of JavaScript and React that shape what is rendered."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from scopekit.graph.interpret import lists, styling
from scopekit.graph.interpret.evaluate import call
from scopekit.graph.interpret.operators import COMPUTED, as_list, as_record, bare, spread_into
from scopekit.graph.interpret.route_config import ROUTE_HELPERS
from scopekit.graph.interpret.values import (
    NULL,
    UNKNOWN,
    Closure,
    Const,
    External,
    Field,
    Frame,
    Items,
    Joined,
    Many,
    Markup,
    Maybe,
    Namespace,
    Native,
    Obj,
    Styled,
    Value,
    argument,
    is_opaque,
    one_of,
    options,
    text_of,
    truth,
    verdict,
)

Function = Callable[[list[Value], Frame], Value]
REACT_PACKAGES = ("react", "preact", "preact/compat", "preact/hooks", "@wordpress/element")
_LAZY_LOADERS = ("next/dynamic", "@loadable/component")
_MAX_CHILD_NESTING = 8


def external(package: str, names: tuple[str, ...], given: tuple[Value, ...] = ()) -> Value:
    """What a dependency exports under these names."""
    if not given and "()" not in names:
        path = ".".join(names).removeprefix("default.")
        if package in REACT_PACKAGES and path in _REACT:
            return _REACT[path]
        if package in _LAZY_LOADERS and path == "default":
            return _REACT["lazy"]
        if package.startswith("lodash") and "mapValues" in (path, package.rpartition("/")[2]):
            return Native(_map_values)
        if known := styling.known(package, path) or ROUTE_HELPERS.get(package, {}).get(path):
            return known
    return External(package, names, given)


def _each(convert: Callable[[Value], Value]) -> Function:
    """A function of one argument that is worked out for each of its alternatives."""
    return lambda arguments, _: one_of(map(convert, options(argument(arguments, 0))))


def _first(arguments: list[Value], _: Frame) -> Value:
    return argument(arguments, 0)


def _assign(arguments: list[Value], _: Frame) -> Value:
    def onto(target: Value) -> Value:
        record = Obj({})
        is_component = isinstance(target, Closure | Styled)
        for source in (target.statics or NULL if isinstance(target, Closure | Styled) else target, *arguments[1:]):
            spread_into(record, bare(source))
        if type(target) is Closure:
            return Closure(target.function, target.scope, record)
        if type(target) is Styled:
            return Styled(target.base, target.layer, target.attrs, record)
        return record if is_component or type(target) is Obj or target is UNKNOWN else target

    return one_of(map(onto, options(argument(arguments, 0))))


def _listing(pick: Callable[[Value, Field], Value]) -> Function:
    def listed(value: Value) -> Value:
        record = as_record(value)
        items = [
            Maybe(pick(UNKNOWN, field)) if key.startswith(COMPUTED) else pick(Const(key), field)
            for key, field in record.fields.items()
        ]
        is_whole = type(value) is Obj and not record.open
        return Items(items if is_whole else [*items, Many(pick(UNKNOWN, Field(UNKNOWN)))])

    return _each(listed)


def _from_entries(arguments: list[Value], _: Frame) -> Value:
    pairs = as_list(argument(arguments, 0))
    found: dict[str, list[Value]] = {}
    for position, item in enumerate(pairs.items):
        for pair in options(bare(item)):
            key = text_of(lists.item_at(as_list(pair), 0))
            values = found.setdefault(f"{COMPUTED}{position}" if key is None else key, [])
            values.append(lists.item_at(as_list(pair), 1))
    is_open = not pairs.exact or any(key.startswith(COMPUTED) for key in found)
    return Obj({key: Field(one_of(values)) for key, values in found.items()}, is_open)


def _map_values(arguments: list[Value], frame: Frame) -> Value:
    record, convert = as_record(argument(arguments, 0)), argument(arguments, 1)
    if not record.fields:
        return UNKNOWN
    fields = record.fields.items()
    return Obj({key: Field(partial(call, convert, [old.value, Const(key)], frame)) for key, old in fields}, record.open)


def _of_length(length: Value) -> Items:
    count = lists.whole_number(length)
    return Items([NULL] * count if count is not None and 0 <= count <= lists.MAX_UNSURE_ROWS else [Many(NULL)])


def _array_from(arguments: list[Value], frame: Frame) -> Value:
    source = argument(arguments, 0)
    items = _of_length(source.get("length")) if type(source) is Obj else as_list(source)
    if type(source) is Const:
        items = Items([Many(UNKNOWN)])
    return lists.map_items(items, arguments[1:], frame) if arguments[1:] else items


def _type_of(value: Value) -> Value:
    if type(value) is Const:
        kinds = {str: "string", float: "number", bool: "boolean"}
        return Const(kinds[type(value.value)]) if value.value is not None else _NOTHING_TYPES
    if is_opaque(value) or type(value) is Closure:  # A memo or forwardRef is an object.
        return UNKNOWN
    return Const("string" if isinstance(value, Joined) else "object") if type(value) is not Native else UNKNOWN


def _is_a(kind: type[Value]) -> Function:
    return _each(lambda value: verdict(None if is_opaque(value) else type(value) is kind))


def _children(arguments: list[Value], _: Frame) -> Items:
    kept = []
    for item in lists.flatten(argument(arguments, 0), _MAX_CHILD_NESTING):
        each = options(bare(item))
        shown = [option for option in each if type(option) is not Const or isinstance(option.value, str | float)]
        if shown:
            wrap = type(item) if isinstance(item, Maybe) else Maybe if len(shown) < len(each) else None
            kept.append(wrap(one_of(shown)) if wrap else one_of(shown))
    return Items(kept)


def _clone(arguments: list[Value], _: Frame) -> Value:
    def clone(original: Value) -> Value:
        if type(original) is not Markup:
            return original
        props = Obj({})
        for source in (original.props, argument(arguments, 1)):
            spread_into(props, source)
        return original.with_props(props.having(children=Items(arguments[2:])) if arguments[2:] else props)

    return one_of(map(clone, options(argument(arguments, 0))))


def _lazy(arguments: list[Value], frame: Frame) -> Value:
    loaded = options(call(argument(arguments, 0), [], frame))
    return one_of(each.get("default") if isinstance(each, Namespace | Obj) else each for each in loaded)


def _state(arguments: list[Value], frame: Frame) -> Value:
    first = argument(arguments, 0)
    first = call(first, [], frame) if type(first) is Closure else first
    # A first value that is text or a number says nothing about the later ones, and no edit should go to it.
    return Items([UNKNOWN if type(first) is Const else one_of([first, UNKNOWN]), UNKNOWN])


def _natives(**functions: Function) -> Native:
    members = {name: Native(function) for name, function in functions.items()}
    return Native(functions.get("call", lambda *_: UNKNOWN), lambda name: members.get(name, UNKNOWN))


_NOTHING_TYPES = one_of([Const("undefined"), Const("object")])
_REACT: dict[str, Value] = {
    **dict.fromkeys(("memo", "forwardRef", "useCallback", "useDeferredValue"), Native(_first)),
    "lazy": Native(_lazy),
    "useMemo": Native(lambda arguments, frame: call(argument(arguments, 0), [], frame)),
    "useState": Native(_state),
    "cloneElement": Native(_clone),
    "isValidElement": Native(_is_a(Markup)),
    "Children": _natives(
        toArray=_children,
        only=_first,
        map=lambda arguments, frame: lists.map_items(_children(arguments, frame), arguments[1:], frame),
    ),
}
GLOBALS: dict[str, Value] = {
    "undefined": NULL,
    "React": External("react"),
    "ReactDOM": External("react-dom"),
    "typeof": Native(_each(_type_of)),
    "String": Native(_first),
    "Boolean": Native(_each(lambda value: verdict(truth(value)))),
    "Object": _natives(
        assign=_assign,
        freeze=_first,
        fromEntries=_from_entries,
        keys=_listing(lambda key, _: key),
        values=_listing(lambda _, field: field.value),
        entries=_listing(lambda key, field: Items([key, field.value])),
    ),
    "Array": _natives(
        call=lambda arguments, _: _of_length(argument(arguments, 0)),
        isArray=_is_a(Items),
        **{"from": _array_from},
    ),
}
