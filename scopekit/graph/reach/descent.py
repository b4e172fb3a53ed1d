"""Go down into a view only where something that is sought can be.

Invariant: a component is looked into if it is sought itself, or is given what is sought. So a search costs what the way
to its goal costs, however much else the view could render.
"""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.reach.scent import Scent
from scopekit.graph.render.nodes import Instance, Node, Place, Showing, Text, Use, pieces

if TYPE_CHECKING:
    from scopekit.graph.render.views import View

MAX_STEPS = 1_500  # Elements and components that one search of one view looks at.
MAX_BLIND_STEPS = 80  # Of those, the ones that nothing leads to, tried when all leads have failed.


class Goal(NamedTuple):
    """The instances in a view whose identity starts with a given one."""

    identity: tuple[Place, ...]
    kind: type[Instance]
    way: frozenset[Place]
    """Further elements that are known to stand on the way there."""
    files: frozenset[str] = frozenset()
    source: View | None = None
    """The view that they have already been found in, which this one is thought to use."""


class Found(NamedTuple):
    instances: list[Instance]
    is_sure: bool
    """If there are none, that is because the view does not show them, and not because the way was lost."""
    steps: int


def find(view: View, goal: Goal) -> Found:
    key = goal[:4], goal.source and (goal.source.path, goal.source.span)
    if key not in view.notes:
        # A caller nearly always shows an instance by the way that it has in its own view.
        first = _search(view, goal, keeps_to_way=True)
        is_settled = (first.instances and first.is_sure) or not goal.source
        view.notes[key] = first if is_settled else _search(view, goal, keeps_to_way=False)
    found: Found = view.notes[key]
    return found


def _is_written_in(view: View, part: Node | Use) -> bool:
    """In the view's own run of its component, and not around the outlet of a route."""
    if not isinstance(part, Instance) or part.context.outlet or part.site.frame.site:
        return False
    return part.site.path == view.path and view.returns(part.site.element.start)


def _search(view: View, goal: Goal, keeps_to_way: bool) -> Found:
    spans: dict[str, list[tuple[int, int]]] = {}
    for path, start in (*goal.identity, *goal.way):
        spans.setdefault(path, []).append((start, start + 1))
    scent, (path, start), length = (
        Scent(view.module.linker.index, spans, goal.files),
        goal.identity[0],
        len(goal.identity),
    )
    # What a component returns as it is written cannot also be among what its other elements are given.
    first, last = view.span
    sought = [at for at, _ in spans.get(view.path, ()) if first <= at < last]
    is_in_plain_view = bool(sought) and all(map(view.returns, sought))
    holder = goal.source and goal.source.holder
    found: list[Instance] = []
    has_entered = False
    pending: list[Node | Use] = [view.root]
    passed: deque[Node | Use] = deque()
    in_source: set[Node | Use] = set()
    steps = blind_steps = 0
    while pending or (passed and holder and not (found or has_entered) and blind_steps < MAX_BLIND_STEPS):
        blind_steps += not pending
        part = pending.pop() if pending else passed.popleft()
        is_there = isinstance(part, Instance) and part.site.element.start == start and part.site.path == path
        if is_there and isinstance(part, goal.kind) and part.identity[:length] == goal.identity:
            found.append(part)
            if isinstance(part, Use):
                continue
        inside = [each for each in pieces(part.parts, portals=True) if not isinstance(each, Text)]
        enters = isinstance(part, Use) and any(each is holder for each in part.entered)
        has_entered = has_entered or enters
        if is_known := keeps_to_way and (enters or part in in_source):
            in_source.update(inside)
        steps += len(inside)
        if steps > MAX_STEPS:
            return Found(found, False, steps)
        for each in reversed(inside):
            is_sources = is_known and isinstance(each, Instance) and each.site.frame.site is not None
            if scent.is_in(each, by_place=is_sources or (is_in_plain_view and _is_written_in(view, each))):
                pending.append(each)
            elif each.context.use is not view.root or type(each) is Showing:
                passed.append(each)
    return Found(found, bool(found) or has_entered, steps)
