"""The helpers with which a React Router app writes its `routes.ts`, as functions that give plain records.

A record has a `file`, `path`, `index` and `children`, as React Router's own has. One with `PREFIX` or `FLAT` stands for
several, and `FOLDER` is what its file is relative to.
"""

from __future__ import annotations

from functools import partial

from scopekit.graph.interpret.values import NULL, Const, Frame, Items, Native, Obj, Value, argument

PREFIX, FLAT, FOLDER = "<prefix>", "<flat>", "<folder>"
_EMPTY = Obj({})


def _children(arguments: list[Value]) -> Value:
    """They come after the options, if there are any."""
    return next((each for each in arguments if type(each) is not Obj), NULL)


def _route(base: Obj, arguments: list[Value], _: Frame) -> Value:
    return base.having(path=argument(arguments, 0), file=argument(arguments, 1), children=_children(arguments[2:]))


def _index(base: Obj, arguments: list[Value], _: Frame) -> Value:
    return base.having(file=argument(arguments, 0), index=Const(True))


def _layout(base: Obj, arguments: list[Value], _: Frame) -> Value:
    return base.having(file=argument(arguments, 0), children=_children(arguments[1:]))


def _prefix(base: Obj, arguments: list[Value], _: Frame) -> Value:
    return Items([base.having(**{PREFIX: argument(arguments, 0)}, children=argument(arguments, 1))])


def _helpers(base: Obj) -> dict[str, Value]:
    makers = {"route": _route, "index": _index, "layout": _layout, "prefix": _prefix}
    return {name: Native(partial(make, base)) for name, make in makers.items()}


def _relative(arguments: list[Value], _: Frame) -> Value:
    return _EMPTY.having(**_helpers(_EMPTY.having(**{FOLDER: argument(arguments, 0)})))


def _flat_routes(arguments: list[Value], _: Frame) -> Value:
    return Items([_EMPTY.having(**{FLAT: arguments[0] if arguments else _EMPTY})])


ROUTE_HELPERS: dict[str, dict[str, Value]] = {
    "@react-router/dev/routes": {**_helpers(_EMPTY), "relative": Native(_relative)},
    "@react-router/fs-routes": {"flatRoutes": Native(_flat_routes)},
}
