"""What Design Space's canvas shows, which it decides from saved state that the source does not hold.

Invariant: the host's own components are still what is rendered. Only the names that depend on that state are settled
here, so that each page and each artboard is a slot of its own with only its own content.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopekit.graph.interpret.evaluate import call, evaluate
from scopekit.graph.interpret.values import (
    FALSE,
    TRUE,
    Closure,
    Const,
    Field,
    Frame,
    Items,
    Markup,
    Maybe,
    Native,
    Obj,
    OneOf,
    Value,
    one_of,
    options,
    text_of,
)

_SETTLED = {"DesignCanvas": {"activePage", "isMultiPage"}, "DCSection": {"order", "byId", "rest"}}


def canvas_result(closure: Closure, props: Obj, frame: Frame) -> Value | None:
    """What a call of the host's canvas or section returns. None for any other component."""
    function = closure.function
    if function.name not in _SETTLED or not function.body.bindings.keys() >= _SETTLED[function.name]:
        return None
    children = list(_flat(props.get("children")))
    results = []
    for state in _pages(children) if function.name == "DesignCanvas" else [_artboards(children)]:
        scope = closure.scope.inside(function, [props], frame._replace(calls=(function,)))
        scope.values.update(state)
        results.append(evaluate(function.body.result, scope))
    # Pages and artboards are only read, never rendered. Emptied, they add nothing, and are not taken for strays.
    markers = [site.with_props(Obj({})) for name in ("DCPage", "DCArtboard") for site in _uses_of(name, children)]
    return Items([one_of(results), *markers])


def _flat(value: Value) -> Iterator[Value]:
    if isinstance(value, Items | OneOf):
        for inner in value.items if isinstance(value, Items) else value.options:
            yield from _flat(inner)
    elif isinstance(value, Maybe):
        yield from _flat(value.item)
    elif type(value) is Markup and text_of(value.kind.value) == "":
        yield from _flat(value.props.get("children"))
    else:
        yield value


def _uses_of(name: str, children: list[Value]) -> list[Markup]:
    sites = (child for child in children if type(child) is Markup)
    return [s for s in sites if any(type(k) is Closure and k.function.name == name for k in options(s.kind.value))]


def _pages(children: list[Value]) -> list[dict[str, Value]]:
    pages: list[dict[str, Value]] = [{"isMultiPage": TRUE, "activePage": it} for it in _uses_of("DCPage", children)]
    return pages or [{"isMultiPage": FALSE}]


def _artboards(children: list[Value]) -> dict[str, Value]:
    boards = _uses_of("DCArtboard", children)

    def each(arguments: list[Value], frame: Frame) -> Value:
        # Any of them may be hidden. They are not rows of a list, as they would be after a real `map`.
        return Items(Maybe(call(arguments[0], [Const(str(at))], frame)) for at in range(len(boards)))

    return {
        "order": Obj({"map": Field(Native(each))}, is_open=True),
        "byId": Obj({str(at): Field(board) for at, board in enumerate(boards)}),
        "rest": Items(Maybe(child) for child in children if child not in boards),
    }
