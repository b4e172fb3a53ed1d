"""Lower a run of statements to bindings and one result.

Invariant: a binding never changes. Each assignment makes a new one, branches are joined by a choice, and a plain name
is bound to its last value, which is what a function defined there sees when it runs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count

import libcst as cst

from scopekit.parsers.python import idioms
from scopekit.parsers.python.callbacks import result_name
from scopekit.parsers.python.expressions import Lowering, destructure
from scopekit.parsers.python.syntax import Tree, calls_base, first_name, last_name
from scopekit.parsers.summary import (
    NOTHING,
    REORDERED,
    REWRITTEN,
    UNKNOWN_EXPR,
    Argument,
    Array,
    Call,
    Choice,
    Element,
    Entry,
    Expr,
    Literal,
    Name,
    Operation,
    Record,
    Repeat,
)

_ADDED = "+"  # Before a name: what this turn of the enclosing loop has added to that list.
_MUTATORS = {"add", "append", "clear", "extend", "insert", "pop", "remove", "reverse", "setdefault", "sort", "update"}
_REORDERS = {"pop", "remove", "reverse", "sort"}
_ONLY_READ = {"print", "debug", "info", "warning", "error", "__init__", *_MUTATORS}
_ROUTES = {"delete", "get", "patch", "post", "put", "route", "rt"}


class Module:
    """What the bodies of one file share."""

    def __init__(self, tree: Tree, lowering: Lowering) -> None:
        self.lowering = lowering
        self.bindings: dict[str, Expr] = {}
        self.mounts: list[Expr] = []
        self.changed_elsewhere: set[str] = set()
        """Names that a function changes although they are not its own."""
        self.assigned: list[str] = []
        """Each name that was given a new value other than by adding to a list, in order."""
        self.serial = count()
        self._effects = sorted((tree.span(node)[0], word) for node in tree.nodes for word in _effects_of(node))
        self._changes = [(tree.span(node)[0], *change) for node in tree.nodes for change in _changes_of(node)]

    def changes_in(self, statements: Sequence[cst.CSTNode]) -> dict[str, str]:
        """The names whose lists may be changed in place there, each with the operator that says how."""
        if not (statements and self._changes):
            return {}
        start, end = self.lowering.span(statements[0])[0], self.lowering.span(statements[-1])[1]
        found = sorted((operator == REWRITTEN, name) for at, name, operator in self._changes if start <= at < end)
        return {name: REWRITTEN if may_grow else REORDERED for may_grow, name in found}

    def effects_in(self, node: cst.CSTNode) -> set[str]:
        start, end = (bisect_left(self._effects, (offset, "")) for offset in self.lowering.span(node))
        return {word for _, word in self._effects[start:end]}


def _changes_of(node: cst.CSTNode) -> Iterator[tuple[str, str]]:
    match node:
        case cst.Call(func=cst.Attribute(value=cst.Name(value=name), attr=cst.Name(value=method))):
            if method in _REORDERS or method == "insert":
                yield name, REORDERED if method in _REORDERS else REWRITTEN
        case cst.Expr(value=cst.Call() as call) if last_name(call.func) not in _ONLY_READ:
            # A function whose result is dropped is called for what it does, perhaps to its arguments.
            given = (each.value for each in call.args if not each.star)
            yield from ((each.value, REWRITTEN) for each in given if isinstance(each, cst.Name))


def _effects_of(node: cst.CSTNode) -> Iterator[str]:
    """The names that a node may change, or `return` or `break` if it leaves a loop's turn."""
    match node:
        case cst.AssignTarget() | cst.AnnAssign() | cst.AugAssign() | cst.Del() | cst.For():
            yield from (first_name(node.target), *destructure(node.target, NOTHING))
        case cst.Call() if last_name(node.func) in _MUTATORS:
            yield first_name(node.func)
        case cst.Return():
            yield "return"
        case cst.Break() | cst.Continue():
            yield "break"


class Body:
    def __init__(self, module: Module, bindings: dict[str, Expr], is_cut_short: bool = False) -> None:
        self._module, self._lowering, self._bindings = module, module.lowering, bindings
        self._is_cut_short = is_cut_short
        """It is a turn of a loop, and may end before its last statement."""
        self._changed: dict[str, str] = {}
        self._result = self._first_result = self._bind("result", NOTHING)
        """The binding that says what is returned from here on."""
        self._unfilled: dict[str, Name] = {}

    def run(self, statements: Sequence[cst.CSTNode]) -> Expr:
        self._changed = self._module.changes_in(statements)
        latest = self._lowering.latest
        for name in sorted(self._changed.keys() & latest.maps[0].keys()):  # Parameters.
            latest[name] = self._bind(name, self._as_changed(name, latest[name]))
        self._statements(statements)
        # An empty list that nothing here fills is filled somewhere that is not followed.
        self._bindings.update((empty.name, Repeat(UNKNOWN_EXPR)) for empty in self._unfilled.values())
        for name, value in self._lowering.latest.maps[0].items():
            if name in self._module.changed_elsewhere and type(value) is Name:
                self._bindings[value.name] = idioms.either(self._bindings[value.name], UNKNOWN_EXPR)
            self._bindings[name] = value
        return self._first_result

    def _bind(self, name: str, value: Expr) -> Name:
        unique = f"{name}#{next(self._module.serial)}"
        self._bindings[unique] = value
        return Name(unique)

    def _as_changed(self, name: str, value: Expr) -> Expr:
        """A change in place counts throughout the body, since a page's functions run many times."""
        return Operation(self._changed[name], value, idioms.EMPTY) if name in self._changed else value

    def _set(self, name: str, value: Expr) -> None:
        self._lowering.latest[name] = self._bind(name, self._as_changed(name, value))
        self._module.assigned.append(name)

    def _statements(self, statements: Sequence[cst.CSTNode]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: cst.CSTNode | None) -> None:
        lowering = self._lowering
        match node:
            case None | cst.Import() | cst.ImportFrom():
                pass
            case cst.SimpleStatementLine() | cst.IndentedBlock() | cst.SimpleStatementSuite():
                self._statements(node.body)
            case cst.Else() | cst.Finally() | cst.ExceptHandler() | cst.ExceptStarHandler():
                self._statement(node.body)
            case cst.Assign():
                self._assign([each.target for each in node.targets], lowering.lower(node.value))
            case cst.AnnAssign(value=cst.BaseExpression()):
                self._assign([node.target], lowering.lower(node.value))
            case cst.AugAssign(target=cst.Name(value=name), operator=cst.AddAssign()):
                self._add_to(name, lowering.lower(node.value))
            case cst.AugAssign():
                lowering.lower(node.value)
                self._assign([node.target], UNKNOWN_EXPR)
            case cst.Del():
                self._assign([node.target], UNKNOWN_EXPR)
            case cst.Global() | cst.Nonlocal():
                self._module.changed_elsewhere.update(each.name.value for each in node.names)
            case cst.Expr(value=cst.Call(func=cst.Attribute(attr=cst.Name(value=name))) as call) if name in _MUTATORS:
                self._mutate(call, name)
            case cst.Return() | cst.Raise():
                self._return(lowering.lower(node.value) if isinstance(node, cst.Return) else NOTHING)
            case cst.Expr(value=cst.Call() as call) if lowering.base and calls_base(call):
                arguments = lowering.arguments(call.args)
                self._return(lowering.page.element(lowering.base, "super", arguments, lowering.span(call)))
            case cst.Expr(value=cst.Yield()):
                self._return(lowering.salvage(node))
            case cst.If():
                self._branch(
                    lowering.test(node.test), partial(self._statement, node.body), partial(self._statement, node.orelse)
                )
            case cst.Match():
                self._any_of([*(case.body for case in node.cases), None])
            case cst.Try() | cst.TryStar():
                self._any_of([node.body, *node.handlers])
                self._statements([part for part in (node.orelse, node.finalbody) if part])
            case cst.With():
                for item in node.items:
                    lowering.lower(item.item)
                    self._assign([item.asname.name] if item.asname else [], UNKNOWN_EXPR)
                self._statement(node.body)
            case cst.For() | cst.While():
                self._loop(node)
                self._any_of([node.orelse, None] if node.orelse else [None])
            case cst.FunctionDef():
                self._define(node)
            case cst.ClassDef():
                self._define_class(node)
            case _:
                lowering.salvage(node)

    def _return(self, value: Expr) -> None:
        self._bindings[self._result.name] = value
        self._result = self._bind("unreached", NOTHING)

    def _assign(self, targets: Sequence[cst.BaseExpression], value: Expr) -> None:
        held = self._bind("value", value)
        for target in targets:
            if isinstance(target, cst.Attribute) and target.attr.value == "layout":
                self._mount(value)
            elif isinstance(target, cst.Subscript) and isinstance(target.value, cst.Name):
                self._write_key(target, target.value.value, held)
            elif isinstance(target, cst.Attribute | cst.Subscript):
                self._forget(target)
            for name, part in destructure(target, held).items():
                self._set(name, part)
                if type(value) is Array and not value.items:
                    self._unfilled[name] = held

    def _mount(self, layout: Expr) -> None:
        """Dash takes a layout, or a function that makes one."""
        if type(layout) is Element:
            self._module.mounts.append(layout)
        elif self._bindings is self._module.bindings:
            self._module.mounts += (layout, Call(layout, (UNKNOWN_EXPR,)))

    def _earlier(self, name: str) -> Expr:
        """The value of a name that is about to be changed in place."""
        self._unfilled.pop(name, None)
        if name not in self._lowering.latest:
            self._module.changed_elsewhere.add(name)
        return self._lowering.latest.get(name, UNKNOWN_EXPR)

    def _write_key(self, target: cst.Subscript, name: str, value: Expr) -> None:
        part = target.slice[0].slice
        key = self._lowering.lower(part.value) if isinstance(part, cst.Index) else UNKNOWN_EXPR
        if type(key) is Literal and isinstance(key.value, str):
            self._set(name, idioms.merged(self._earlier(name), Record((Entry(key.value, value, 0, 0),), 0, 0)))
        else:
            self._forget(target)

    def _forget(self, place: cst.BaseExpression) -> None:
        """Something inside a value is changed in a way that is not followed."""
        name = first_name(place)
        if name and name not in self._lowering.vocabulary.imported:
            self._earlier(name)
            self._set(name, UNKNOWN_EXPR)

    def _mutate(self, call: cst.Call, method: str) -> None:
        assert isinstance(call.func, cst.Attribute)
        owner, arguments = call.func.value, self._lowering.arguments(call.args)
        given = arguments.plain
        if not isinstance(owner, cst.Name) or arguments.is_spread:
            self._lowering.lower(owner)
            self._forget(owner)
        elif method in ("append", "extend") and len(given) == 1:
            self._extend(owner.value, Array((given[0],)) if method == "append" else idioms.items(given[0]))
        elif method == "update":
            keywords = Record(tuple(arguments.keywords), 0, 0)
            self._set(owner.value, idioms.merged(self._earlier(owner.value), *given, keywords))
        elif method not in ("sort", "reverse"):
            self._forget(owner)

    def _add_to(self, name: str, value: Expr) -> None:
        if type(value) is Array:
            self._extend(name, value)
        else:
            self._set(name, idioms.added(self._earlier(name), value))

    def _extend(self, name: str, items: Expr) -> None:
        latest, held = self._lowering.latest, self._bind("items", items)
        latest[name] = self._bind(name, self._as_changed(name, idioms.concatenated(self._earlier(name), held)))
        if _ADDED + name in latest:
            added = idioms.either(held, idioms.EMPTY) if self._is_cut_short else held
            latest[_ADDED + name] = self._bind(name, idioms.concatenated(latest[_ADDED + name], added))

    def _branch(self, test: Expr, *branches: Callable[[], None]) -> None:
        lowering, held = self._lowering, self._bind("test", test)
        outer, entry, after = lowering.latest, self._result, self._bind("result", NOTHING)
        starts, changes = [], []
        for branch in branches:
            self._result = self._bind("result", NOTHING)
            starts.append(self._result)
            lowering.latest = outer.new_child()
            branch()
            self._bindings[self._result.name] = after
            changes.append(lowering.latest.maps[0])
        self._bindings[entry.name] = Choice(held, *starts)
        lowering.latest, self._result = outer, after
        for name in {**changes[0], **changes[1]}:
            before = outer.get(name, UNKNOWN_EXPR)
            outer[name] = self._bind(name, Choice(held, *(each.get(name, before) for each in changes)))

    def _any_of(self, bodies: list[cst.CSTNode | None]) -> None:
        if len(bodies) == 1:
            self._statement(bodies[0])
        else:
            self._branch(UNKNOWN_EXPR, partial(self._statement, bodies[0]), partial(self._any_of, bodies[1:]))

    def _loop(self, node: cst.For | cst.While) -> None:
        lowering, latest = self._lowering, self._lowering.latest
        over = idioms.items(lowering.lower(node.iter)) if isinstance(node, cst.For) else lowering.salvage(node.test)
        items = destructure(node.target, Argument(0)) if isinstance(node, cst.For) else {}
        effects, log, before = self._module.effects_in(node.body), self._module.assigned, len(self._module.assigned)
        # What an earlier turn may have changed is unknown in this one.
        carried = [name for name in sorted(effects) if name in latest and name not in items]
        start: dict[str, Expr] = dict.fromkeys(carried, UNKNOWN_EXPR)
        start.update((_ADDED + name, idioms.EMPTY) for name in carried)
        bindings: dict[str, Expr] = {}
        end = self._in_turn(start | items, bindings, node.body, not effects.isdisjoint(("break", "return")))
        assigned = {*log[before:], *items}
        for name in (name for name in end if not name.startswith(_ADDED)):
            added = end.get(_ADDED + name)
            if name in assigned or type(added) is not Name:
                self._set(name, UNKNOWN_EXPR)
            elif bindings[added.name] is not idioms.EMPTY:
                self._extend(name, idioms.method(over, "flatMap", idioms.function(added, bindings)))
        if "return" in effects:
            self._branch(UNKNOWN_EXPR, partial(self._return, UNKNOWN_EXPR), lambda: None)

    def _in_turn(
        self, start: dict[str, Expr], bindings: dict[str, Expr], body: cst.CSTNode, is_cut_short: bool = False
    ) -> dict[str, Expr]:
        """Lower a loop's or class's body into bindings of its own. Returns what its names stand for at its end."""
        lowering, outer = self._lowering, self._lowering.latest
        turn = Body(self._module, bindings, is_cut_short)
        end: dict[str, Expr] = {name: turn._bind(name, value) for name, value in start.items()}
        lowering.latest = outer.new_child(end)
        turn.run([body])
        lowering.latest = outer
        return end

    def _define_class(self, node: cst.ClassDef) -> None:
        """A subclass of a tag, as Dash's all-in-one components are, is a function that returns that element."""
        lowering = self._lowering
        base = lowering.vocabulary.maker(node.bases[0].value) if len(node.bases) == 1 else None
        value: Expr = UNKNOWN_EXPR
        for member in node.body.body:
            if base and base.tag and isinstance(member, cst.FunctionDef) and member.name.value == "__init__":
                outer, lowering.base = lowering.base, base
                value = self._function(member, constructs=node.name.value)
                lowering.base = outer
            else:
                self._in_turn({}, {}, member)
        self._set(node.name.value, value)

    def _function(self, node: cst.FunctionDef, constructs: str = "") -> Expr:
        return self._lowering.function(node, lambda bindings: Body(self._module, bindings).run([node.body]), constructs)

    def _define(self, node: cst.FunctionDef) -> None:
        module, lowering = self._module, self._lowering
        function = self._function(node)
        self._set(node.name.value, function)
        result = Call(function, (UNKNOWN_EXPR,))
        for decorator in (each.decorator for each in node.decorators):
            module.bindings[result_name(lowering.span(node)[0])] = result
            callee = decorator.func if isinstance(decorator, cst.Call) else decorator
            if lowering.vocabulary.is_fasthtml and last_name(callee) in _ROUTES:
                module.mounts.append(result)
