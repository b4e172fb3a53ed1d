"""Recognise an optional prop that is added to a shared component, so that one of its uses can differ.

Invariant: such an edit holds only the prop's name, type and wiring, and no node beyond the target differs for it.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Set

from scopekit.graph.interpret.values import Const, Obj, Value, is_null
from scopekit.graph.render.nodes import Node
from scopekit.guard.differences import spares_others
from scopekit.guard.markup import Edit
from scopekit.guard.territory import Territory
from scopekit.guard.values import Appearances, Place
from scopekit.parsers.summary import Function
from scopekit.transaction.diff import Hunk

DEFAULT = rb"""\s=\s(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""


def wiring_among(edit: Edit, hunks: list[Hunk], widened: list[tuple[Function, set[str]]]) -> list[Hunk]:
    """The hunks that only add such props. There are none if another use of the component would change."""
    found = [hunk for function, names in widened for hunk in hunks if _is_wiring(edit, hunk, function, names)]
    if not found:
        return []
    sides = edit.reach.territories
    nodes = [side.graph.spread.nodes(side.graph.spread.of_file(edit.path)) for side in sides]
    return found if spares_others(sides, nodes, _looks) else []


def _looks(side: Territory, nodes: list[Node]) -> list[Hashable]:
    rendered = _Rendered(side.graph.index)
    return [(side.holds(node), rendered.of(node), *(path for path, _ in node.identity)) for node in nodes]


def _is_wiring(edit: Edit, hunk: Hunk, function: Function, names: set[str]) -> bool:
    name = rb"\b(?:%s)\b" % b"|".join(re.escape(name.encode()) for name in names)
    typing = rb"[\s;,:&<{]*%s\?: [\w.]+[\s;,}>]*" % name
    wiring = rb"(?:[\w-]+=\{|%s(?:%s)?|\(\{|\}\)|\.\.\.|[\s,{}])*+" % (name, DEFAULT)
    removed = edit.before[hunk.start : hunk.end].split()
    untyped = [re.sub(typing, b"", added) for added in _readings(edit.after, hunk)]
    if not removed and b"" in untyped:
        return True
    # A text or attribute that gives way to the prop lives on as its default.
    defaults = b"".join(re.findall(name + DEFAULT, edit.after))
    return (
        function.start <= hunk.start <= hunk.end <= function.end
        and all(word in defaults for word in removed)
        and any(re.fullmatch(wiring, added) for added in untyped)
    )


def _readings(after: bytes, hunk: Hunk) -> Iterator[bytes]:
    """What a hunk adds. A diff may cut an insertion anywhere, so also each text that has the same result."""
    start, end = hunk.new_start, hunk.new_end
    slides = hunk.start == hunk.end and start < end
    while slides and start and after[start - 1] == after[end - 1]:
        start, end = start - 1, end - 1
    yield after[start:end]
    while slides and end < len(after) and after[start] == after[end]:
        start, end = start + 1, end + 1
        yield after[start:end]


class _Rendered(Appearances):
    """What reaches the page, however it is spelled: a prop that is not passed is no attribute."""

    def _attributes(self, node: Node, echoed: Set[Place]) -> dict[str, Value]:
        return {name: value for name, value in super()._attributes(node, echoed).items() if not is_null(value)}

    def _head(self, value: Value) -> object:
        match value:
            case Obj():
                return *value.fields, value.open
            case Const():
                return value.text.strip()
        return super()._head(value)
