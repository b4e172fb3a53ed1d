"""The elements that a piece of source has a say in: its own, and those of the components that it gives something.

Invariant: a component that is given nothing known renders here as it does in its own view, so it is not looked into.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.interpret.modules import writes_markup
from scopekit.graph.interpret.values import (
    Closure,
    Const,
    External,
    Joined,
    Markup,
    ModuleClass,
    Styled,
    StyledClass,
    Value,
    options,
    parts_of,
)
from scopekit.graph.reach.descent import MAX_STEPS
from scopekit.graph.reach.scent import Scent
from scopekit.graph.render.nodes import Call, Node, Text, Use, pieces

if TYPE_CHECKING:
    from scopekit.graph.render.views import View

MAX_NESTING = 6  # Of components that hand a value on.
_MAX_DATA_NESTING = 4


class Influence(NamedTuple):
    nodes: list[Node]
    """Each after its parent."""
    calls: list[Call]
    speakers: list[Node]
    """The nodes that hold text themselves."""
    is_whole: bool
    steps: int


def influence_of(view: View) -> Influence:
    if Influence not in view.notes:
        view.notes[Influence] = influence([view.root], Scent(view.module.linker.index, {view.path: [view.span]}))
    found: Influence = view.notes[Influence]
    return found


def influence(starts: Iterable[Node | Use], own: Scent) -> Influence:
    nodes: list[Node] = []
    calls: list[Call] = []
    speakers: dict[Node, None] = {}
    pending = deque((part, 0) for part in starts)
    steps = 0
    while pending and steps <= MAX_STEPS:
        part, depth = pending.popleft()
        parent = part if isinstance(part, Node) else part.context.parent
        if parent is part:
            nodes.append(part)
        for each in pieces(part.parts, portals=True):
            steps += 1
            if isinstance(each, Text):
                if parent:
                    speakers[parent] = None
            elif isinstance(each, Node):
                pending.append((each, depth))
            elif type(each) is not Call:
                if own.is_in(each):
                    pending.append((each, depth))
            else:
                calls.append(each)
                if not any(map(_is_component, options(each.site.kind.value))):
                    pending.append((each, depth))
                elif _is_given_something(each.site, own) and (depth < MAX_NESTING or own.is_in(each)):
                    pending.append((each, 1 if each.site.frame.site is None else depth + 1))
    return Influence(nodes, calls, list(speakers), not pending, steps)


def _is_component(kind: Value) -> bool:
    return type(kind) is Closure or (type(kind) is External and any(map(_is_component, kind.given[:1])))


def _is_given_something(site: Markup, own: Scent) -> bool:
    """Something known, that the component which holds the site does not always give."""
    function = site.frame.calls[0] if site.frame.calls and site.frame.site else None

    def is_news(path: str, start: int) -> bool:
        is_always = function and path == site.path and function.start <= start < function.end
        return bool(path) and (not is_always or own.overlaps(path, start, start + 1))

    def holds_news(value: Value, depth: int) -> bool:
        if type(value) is Const:
            return is_news(value.path, value.start)
        if type(value) is Markup:
            return is_news(*value.place) or (depth > 0 and holds_news(value.props, _MAX_DATA_NESTING))
        if type(value) is Closure:
            return writes_markup(value) and is_news(value.scope.module.path, value.function.start)
        if isinstance(value, ModuleClass | StyledClass | Styled):
            return True
        if type(value) is External and not value.given:
            return value.name[:1].isupper()  # A dependency's component, such as an icon.
        return depth > 0 and any(holds_news(part, depth - (not isinstance(value, Joined))) for part in parts_of(value))

    given = (field for key, field in site.props.fields.items() if not (key[:2] == "on" and key[2:3].isupper()))
    return any(holds_news(field.value, _MAX_DATA_NESTING) for field in given)
