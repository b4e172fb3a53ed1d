"""Which top-level parts of one file name which others.

A *unit* is a top-level binding, an export or a mount. Invariant: every name that a summary can evaluate to a unit has a
reference here, so following references backwards misses no use that rendering could find.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from scopekit.parsers.summary import (
    Block,
    Call,
    Element,
    Entry,
    Function,
    Import,
    Invocation,
    Literal,
    Member,
    Name,
    Operation,
    Record,
    Summary,
    Template,
)

EXPORT, MOUNT = ">", "^"
"""Before an export's name and a mount's number, as the names of units."""
NOWHERE = -1


class Reference(NamedTuple):
    unit: str
    """The one that names the other."""
    start: int
    """Of the innermost element, or function with elements, around the name."""
    member: str
    """The key that is taken from the value at once, if any."""
    key: str
    """The key under which the unit, a record, holds the value."""
    is_tag: bool
    is_whole: bool
    """The unit is nothing but this name."""


class References:
    def __init__(self, summary: Summary) -> None:
        self.to_unit: dict[str, list[Reference]] = {}
        self.to_import: dict[str, list[tuple[str, Reference]]] = {}
        """By specifier, with the name that is imported."""
        self.unit_at: dict[int, str] = {}
        """By the start of each element and of each function with elements."""
        self.spans: dict[str, tuple[int, int]] = {}
        """From each unit's first literal to its last."""
        self.unheld: set[int] = set()
        """The starts of the Python calls that no element or function with elements holds, and so no view."""
        self._bindings = summary.bindings
        self._holders = {function.start for function in summary.functions}
        self._unit, self._first, self._last = "", 0, 0
        self._visited: set[int] = set()
        for number, mount in enumerate(summary.mounts):
            self._read(f"{MOUNT}{number}", mount)
        for name, value in summary.bindings.items():
            self._read(name, value)
        for name, value in summary.exports.items():
            self._read(EXPORT + name, value)
        for element in summary.elements:  # Those in code whose value is not kept, such as a handler.
            if id(element) not in self._visited:
                around = (each.start for each in summary.functions if each.start <= element.start < each.end)
                self._read(self.unit_at.get(next(around, NOWHERE), ""), element)
        self._visited.clear()

    def _read(self, unit: str, value: object) -> None:
        self._unit = unit
        self._first, self._last = self.spans.get(unit, (1 << 60, 0))
        if isinstance(value, Name | Import):
            self._note(value, Reference(unit, NOWHERE, "", "", False, True))
        else:
            self._walk_top(value, frozenset())
        if self._last:
            self.spans[unit] = self._first, self._last

    def _walk_top(self, value: Any, hidden: frozenset[str]) -> None:
        """Keys are told apart in a record, and in what `Object.assign` or `Menu.Item = …` adds to a component."""
        if type(value) is Block:
            for inner in value.bindings.values():
                self._walk_top(inner, hidden)
            self._walk_top(value.result, hidden | value.bindings.keys())
        elif type(value) is Call and type(value.callee) is Member and value.callee.key == "assign":
            for argument in value.arguments:
                self._walk_top(argument, hidden)
        elif type(value) is Record:
            for entry in value.entries:
                key = entry.key if type(entry) is Entry and isinstance(entry.key, str) else ""
                self._walk(entry, NOWHERE, key, hidden)
        else:
            self._walk(value, NOWHERE, "", hidden)

    def _walk(self, value: Any, start: int, key: str, hidden: frozenset[str], is_tag: bool = False) -> None:
        kind = type(value)
        if kind is Literal or kind is Template or kind is Entry:
            if value.end:
                self._first, self._last = min(self._first, value.start), max(self._last, value.end)
            if kind is Literal:
                return
        member = ""
        if kind is Member and isinstance(value.key, str) and type(value.owner) in (Name, Import):
            value, member, kind = value.owner, value.key, type(value.owner)
        if kind is Name or kind is Import:
            if kind is Import or (value.name in self._bindings and value.name not in hidden):
                self._note(value, Reference(self._unit, start, member, key, is_tag, False))
            return
        if kind is Element or kind is Function:
            if id(value) in self._visited:
                # A decorated Python function stands in a second unit as itself, and not by its name.
                if kind is Function and (first := self.unit_at.get(value.start, self._unit)) != self._unit:
                    self._note(Name(first), Reference(self._unit, start, "", key, is_tag, False))
                return
            self._visited.add(id(value))
            if value.label if kind is Element else value.start in self._holders:
                start = value.start
                self.unit_at.setdefault(start, self._unit)
            if kind is Element:
                self._walk(value.tag, start, key, hidden, is_tag=True)
                value = (*value.attributes, *value.children)
        elif kind is Invocation and (start == NOWHERE or start in self.unheld):
            self.unheld.add(value.site.start)
        elif kind is Block:
            hidden = hidden.union(name for name in value.bindings if name in self._bindings)
            value = (*value.bindings.values(), value.result)
        elif kind is Operation and value.operator in ("==", "!="):  # `child.type === Tab` shows no Tab.
            value = tuple(side for side in value[1:] if type(side) is not Name)
        if isinstance(value, tuple):
            for part in value:
                if isinstance(part, tuple):
                    self._walk(part, start, key, hidden, is_tag and kind is Member)

    def _note(self, named: Name | Import, reference: Reference) -> None:
        if type(named) is Import:
            self.to_import.setdefault(named.specifier, []).append((named.name, reference))
        else:
            self.to_unit.setdefault(named.name, []).append(reference)
