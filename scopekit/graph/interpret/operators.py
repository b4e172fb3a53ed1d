"""Operators and spreads, on values that are only partly known."""

from __future__ import annotations

import operator
from functools import partial

from scopekit.graph.interpret.values import (
    ANY_PROPS,
    NULL,
    UNKNOWN,
    Closure,
    Const,
    External,
    Field,
    Items,
    Joined,
    Many,
    Maybe,
    Obj,
    OneOf,
    Value,
    is_opaque,
    one_of,
    options,
    text_of,
    verdict,
)
from scopekit.parsers.summary import REORDERED, REWRITTEN

COMPUTED = "\0"
"""Starts the key of a field whose real key is not known."""
_MAX_PAIRS = 64
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def binary(symbol: str, left: Value, right: Value) -> Value:
    if symbol in (REORDERED, REWRITTEN):
        return _changed_in_place(left, [text_of(key) for key in as_list(right).items], symbol == REWRITTEN)
    lefts, rights = options(left), options(right)
    if symbol == "+" and not (any(map(_is_number, lefts)) and any(map(_is_number, rights))):
        return Joined((left, right)) if any(map(_is_text, (*lefts, *rights))) else UNKNOWN
    if len(lefts) * len(rights) > _MAX_PAIRS:
        return UNKNOWN
    return one_of(_on_pair(symbol, first, second) for first in lefts for second in rights)


def _changed_in_place(value: Value, keys: list[str | None], may_grow: bool) -> Value:
    """The value, once the list that `keys` lead to has lost its order. Anything but a list stays as it is."""

    def inner(part: Value) -> Value:
        return _changed_in_place(part, keys[1:], may_grow)

    def inner_field(field: Field) -> Field:
        changed = Field(lambda: inner(field.value), field.path, field.entry)
        changed.key = field.key
        return changed

    if type(value) is OneOf:
        each = tuple(_changed_in_place(option, keys, may_grow) for option in value.options)
        return value if each == value.options else one_of(each)
    if type(value) is Items and keys:
        return Items(type(item)(inner(item.item)) if isinstance(item, Maybe) else inner(item) for item in value.items)
    if type(value) is Items:
        rows = [*map(bare, value.items), *[UNKNOWN] * may_grow]
        return Items([Many(one_of(rows))]) if rows else value
    if type(value) is not Obj or not keys:
        return value
    changed = {key: inner_field(field) for key, field in value.fields.items() if keys[0] in (None, key)}
    record = Obj(value.fields | changed, value.open, value.absent)
    record.path, record.start, record.end = value.path, value.start, value.end
    return record if changed else value


def _on_pair(symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("==", "!="):
        same = equal(left, right)
        return verdict(None if same is None else same == (symbol == "=="))
    if not (type(left) is Const and type(right) is Const):
        return UNKNOWN
    if type(left.value) is not float or type(right.value) is not float:
        return UNKNOWN
    if symbol in _ORDERS:
        return verdict(_ORDERS[symbol](left.value, right.value))
    return Const(left.value + right.value if symbol == "+" else left.value - right.value)


def _is_number(value: Value) -> bool:
    return type(value) is Const and type(value.value) is float


def _is_text(value: Value) -> bool:
    return not is_opaque(value) and not _is_number(value)


def equal(left: Value, right: Value) -> bool | None:
    if type(left) is Const and type(right) is Const:
        return left.value == right.value
    if is_opaque(left) or is_opaque(right) or type(left) is OneOf or type(right) is OneOf:
        return None
    if type(left) is Closure and type(right) is Closure:
        return left.function is right.function
    if isinstance(left, Joined) or isinstance(right, Joined):
        texts = text_of(left), text_of(right)
        return None if None in texts else texts[0] == texts[1]
    return left is right


def as_record(value: Value) -> Obj:
    if type(value) is Obj:
        return value
    if type(value) is not OneOf:
        return ANY_PROPS if is_opaque(value) else Obj({})
    records = [as_record(option) for option in value.options]
    fields: dict[str, Field] = {}
    for record in records:
        for key, field in record.fields.items():
            fields.setdefault(key, Field(partial(_from_any, records, key), field.path, field.entry))
    absences = [record.absent for record in records if record.open]
    return Obj(fields, bool(absences), frozenset.intersection(*absences) if absences else frozenset())


def _from_any(records: list[Obj], key: str) -> Value:
    return one_of(record.get(key) for record in records)


def spread_into(record: Obj, value: Value) -> None:
    added, fields = as_record(value), record.fields
    if added.open:
        for key, field in fields.items():
            if key not in added.fields and key not in added.absent:
                fields[key] = Field(partial(_or_else, Field(UNKNOWN), field, True), field.path, field.entry)
        record.absent = record.absent & added.absent if record.open else added.absent
        record.open = True
    for key, field in added.fields.items():
        if key in fields and type(value) is OneOf:
            field = Field(partial(_or_else, field, fields[key], False), field.path, field.entry)
        fields[key] = field


def _or_else(later: Field, earlier: Field, may_be_missing: bool) -> Value:
    given = [option for option in options(later.value) if option is not NULL]
    return one_of((earlier.value, *given) if may_be_missing or len(given) < len(options(later.value)) else given)


def as_list(value: Value) -> Items:
    if type(value) is Items:
        return value
    if type(value) is External:
        return Items([Many(External(value.package, (*value.names, "[]"), value.given))])
    if type(value) is OneOf:
        lists = [as_list(option) for option in value.options]
        return Items(item if isinstance(item, Maybe) else Maybe(item) for each in lists for item in each.items)
    return Items([Many(UNKNOWN)] if value is UNKNOWN else [])


def bare(item: Value) -> Value:
    return item.item if isinstance(item, Maybe) else item


def any_item(items: Items) -> Value:
    return one_of(map(bare, items.items))
