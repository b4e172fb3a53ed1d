"""Array methods. A constant list is followed row by row, so that each row's markup knows its own data."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from scopekit.graph.interpret.evaluate import call
from scopekit.graph.interpret.operators import any_item, as_list, bare, equal
from scopekit.graph.interpret.values import (
    NULL,
    UNKNOWN,
    Const,
    Frame,
    Items,
    Joined,
    Many,
    Maybe,
    OneOf,
    Row,
    Value,
    argument,
    is_null,
    is_opaque,
    one_of,
    options,
    truth,
    verdict,
)

MAX_ROWS = 120  # Rows of a list that are followed one by one; a longer one is a single row that may be any of them.
MAX_UNSURE_ROWS = 30  # The same, for a list that is filtered or sorted at run time.
MAX_COPIES = 400  # The same, over nested lists.


def map_items(owner: Items, arguments: list[Value], frame: Frame) -> Items:
    exact, outer = owner.exact, frame.row
    turns = [(item, each) for item in owner.items for each in _turns_of(item)]
    copies = (outer.copies if outer else 1) * len(turns)
    if len(turns) > (MAX_ROWS if exact else MAX_UNSURE_ROWS) or copies > MAX_COPIES:
        owner, exact, copies = Items([Many(any_item(owner))]), False, copies // len(turns)
        is_merged = True
    else:
        is_merged = False

    def turn(item: Value, position: int | None) -> Value:
        index = UNKNOWN if position is None else Const(float(position))
        row = Row(position, item, outer, copies)
        return call(argument(arguments, 0), [item, index, owner], Frame(frame.site, row, frame.calls))

    if exact:
        return Items(turn(item, position) for position, item in enumerate(owner.items))
    return Items(
        _like(item, one_of(turn(each, None) for each in ((bare(item),) if is_merged else _turns_of(item))))
        for item in owner.items
    )


def _turns_of(item: Value) -> tuple[Value, ...]:
    return options(item.item) if type(item) is Many else (bare(item),)


def _like(item: Value, value: Value) -> Value:
    return type(item)(value) if isinstance(item, Maybe) else value


def _unsure(item: Value) -> Value:
    return item if isinstance(item, Maybe) else Maybe(item)


def _tested(owner: Items, test: Value, frame: Frame) -> Iterator[Value]:
    """The items that may pass, wrapped in `Maybe` unless they must."""
    if len(owner.items) > MAX_ROWS:
        yield Many(any_item(owner))
        return
    exact = owner.exact
    for position, item in enumerate(owner.items):
        index = Const(float(position)) if exact else UNKNOWN
        outcomes = {each: truth(call(test, [each, index, owner], frame)) for each in options(bare(item))}
        if passing := [each for each, holds in outcomes.items() if holds is not False]:
            kept = _like(item, one_of(passing))
            yield kept if all(outcomes.values()) else _unsure(kept)


def _find(owner: Items, arguments: list[Value], frame: Frame) -> Value:
    found = []
    for item in _tested(owner, argument(arguments, 0), frame):
        found.append(bare(item))
        if not isinstance(item, Maybe):
            return one_of(found)
    return one_of([*found, NULL])


def _some(owner: Items, arguments: list[Value], frame: Frame) -> Value:
    passing = list(_tested(owner, argument(arguments, 0), frame))
    return verdict(any(not isinstance(item, Maybe) for item in passing) or None if passing else False)


def _includes(owner: Items, arguments: list[Value], _: Frame) -> Value:
    outcomes = {equal(bare(item), argument(arguments, 0)) for item in owner.items}
    return verdict(False if outcomes <= {False} else True if True in outcomes and owner.exact else None)


def _slice(owner: Items, arguments: list[Value], _: Frame) -> Value:
    bounds = [whole_number(given) for given in arguments[:2]]
    if None in bounds or (not owner.exact and bounds not in ([], [0])):
        return Items(map(_unsure, owner.items))
    return Items(owner.items[slice(*(*bounds, None, None)[:2])])


def whole_number(value: Value) -> int | None:
    number = value.value if type(value) is Const else None
    return int(number) if type(number) is float and number.is_integer() else None


def flatten(value: Value, depth: int = 1) -> list[Value]:
    """The items that a value adds to a list when it is flattened into it."""
    inner = bare(value)
    if depth < 0 or not any(type(option) is Items for option in options(inner)):
        return [Many(inner) if is_opaque(inner) else value]
    if type(inner) is OneOf:
        items = [_unsure(item) for option in inner.options for item in flatten(option, depth)]
    else:
        items = [item for each in as_list(inner).items for item in (flatten(each, depth - 1) if depth else [each])]
    if type(value) is Many:
        return [Many(any_item(Items(items)))] if items else []
    return list(map(_unsure, items)) if type(value) is Maybe else items


def _flat(owner: Items) -> Items:
    return Items(item for each in owner.items for item in flatten(each, 0))


def _join(owner: Items, arguments: list[Value], _: Frame) -> Value:
    separator = arguments[0] if arguments else Const(",")
    if not owner.exact and not (type(separator) is Const and separator.text.isspace()):
        return UNKNOWN
    parts: list[Value] = []
    for item in owner.items:
        texts = (Const("") if is_null(each) else each for each in options(bare(item)))
        parts += (separator, one_of([*texts, *([Const("")] if isinstance(item, Maybe) else [])]))
    return Joined(parts[1:])


def _fill(owner: Items, arguments: list[Value], _: Frame) -> Value:
    return Items(_like(item, argument(arguments, 0)) for item in owner.items)


def item_at(owner: Items, position: int | None) -> Value:
    if position is None or not owner.exact:
        return one_of([any_item(owner), NULL])
    return owner.items[position] if -len(owner.items) <= position < len(owner.items) else NULL


def _sorted(owner: Items, *_: object) -> Value:
    return Items([Many(any_item(owner))]) if len(owner.items) > 1 else owner


def _reversed(owner: Items, *_: object) -> Value:
    return Items(reversed(owner.items))


METHODS: dict[str, Callable[[Items, list[Value], Frame], Value]] = {
    "map": map_items,
    "flatMap": lambda owner, arguments, frame: _flat(map_items(owner, arguments, frame)),
    "filter": lambda owner, arguments, frame: Items(_tested(owner, argument(arguments, 0), frame)),
    "find": _find,
    "some": _some,
    "includes": _includes,
    "slice": _slice,
    "flat": lambda owner, *_: _flat(owner),
    "concat": lambda owner, arguments, _: Items([*owner.items, *_flat(Items(arguments)).items]),
    "join": _join,
    "fill": _fill,
    "at": lambda owner, arguments, _: item_at(owner, whole_number(argument(arguments, 0))),
    "sort": _sorted,
    "toSorted": _sorted,
    "reverse": _reversed,
    "toReversed": _reversed,
}
