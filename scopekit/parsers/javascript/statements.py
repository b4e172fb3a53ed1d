"""Lower a run of statements to bindings and one result.

Invariant: every name ends as one expression. A later assignment, `push` or property write wraps the earlier value
in the conditions and loops that stand around the write.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from scopekit.parsers.summary import (
    NOTHING,
    UNKNOWN_EXPR,
    Argument,
    Array,
    Block,
    Call,
    Choice,
    Entry,
    Expr,
    Function,
    Literal,
    Member,
    Name,
    Operation,
    Record,
    Repeat,
    Spread,
    Template,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from scopekit.parsers.javascript.expressions import Lowering

_ALWAYS = Literal(True, 0, 0)
_EMPTY = Array(())
_NO_TEXT = Literal("", 0, 0)
_MATTERS = re.compile(rb"return|\.push\(|\.unshift\(|\.forEach\(|\.sort\(|[^=!<>]=[^=>]|</|/>|import\(|continue|break")
_LOOPS = {"for_statement", "for_in_statement", "while_statement", "do_statement"}


class Guard(NamedTuple):
    test: Expr


class Loop(NamedTuple):
    over: Expr
    bindings: dict[str, Expr]


class Body:
    def __init__(self, lowering: Lowering, bindings: dict[str, Expr]) -> None:
        self.lowering = lowering
        self._around: list[dict[str, Expr] | Guard | Loop] = [bindings]
        self._returns: list[tuple[Expr, Expr]] = []
        self._unwritten: list[tuple[dict[str, Expr], str, Expr, Expr]] = []
        self._callbacks = 0

    def run(self, block: Node) -> Expr:
        for statement in block.named_children:
            self.statement(statement)
        return self.finish()

    def finish(self) -> Expr:
        # A `let` or an empty collection that no write here reached is written somewhere that we do not follow.
        for bindings, name, first, instead in self._unwritten:
            if bindings[name] is first:
                bindings[name] = instead
        return _first_that_holds([*self._returns, (_ALWAYS, NOTHING)])

    def statement(self, node: Node | None) -> None:
        if node is None or not self.lowering.enter(node):
            return
        kind, lowering = node.type, self.lowering
        if kind == "lexical_declaration" or kind == "variable_declaration":
            self._declare(node)
        elif kind == "return_statement":
            self._return(node)
        elif kind == "expression_statement":
            self._effect(node.named_children[0])
        elif kind == "function_declaration" or kind == "class_declaration":
            self._bindings()[str(lowering.key(node.child_by_field_name("name")))] = lowering.lower(node)
        elif kind == "enum_declaration":
            self._enumerate(node)
        elif kind == "continue_statement":
            self._leave_turn()
        elif kind == "ERROR":
            for child in node.named_children:
                self.statement(child)
        elif kind == "comment" or kind.startswith(("type_", "interface_")):
            pass
        elif not kind.endswith(("_statement", "_block", "_clause")):
            lowering.lower(node)
        elif _MATTERS.search(lowering.source, node.start_byte, node.end_byte):
            self._control(node)
        lowering.depth -= 1

    def _control(self, node: Node) -> None:
        kind, field, lower = node.type, node.child_by_field_name, self.lowering.lower
        if kind == "if_statement":
            test = lower(field("condition"))
            self._within(Guard(test), [field("consequence")])
            if otherwise := field("alternative"):
                self._within(Guard(Operation("!", test, NOTHING)), list(otherwise.named_children))
        elif kind == "switch_statement":
            self._switch(node)
        elif kind == "statement_block":
            self._within({}, list(node.named_children))
        elif kind == "try_statement":
            self._within(Guard(UNKNOWN_EXPR), list(node.named_children))
        elif kind in _LOOPS:
            bindings: dict[str, Expr] = {}
            walks_items = any(child.type == "of" for child in node.children)
            self.lowering.bind(field("left"), Argument(0), bindings)
            if (counter := field("initializer")) and counter.type.endswith("declaration"):
                self.lowering.bind(counter.named_children[0].child_by_field_name("name"), UNKNOWN_EXPR, bindings)
            self._within(Loop(lower(field("right")) if walks_items else UNKNOWN_EXPR, bindings), [field("body")])
        else:
            self.statement(field("body"))

    def _within(self, context: dict[str, Expr] | Guard | Loop, statements: list[Node | None]) -> None:
        self._around.append(context)
        for statement in statements:
            self.statement(statement)
        self._leave(statements)

    def _leave(self, statements: list[Node | None]) -> None:
        context = self._around.pop()
        if not isinstance(context, Guard) and statements and (first := statements[0]) and (last := statements[-1]):
            bindings, over = (context.bindings, context.over) if isinstance(context, Loop) else (context, None)
            self.lowering.mutations.apply(bindings, first.start_byte, last.end_byte, over)

    def _bindings(self) -> dict[str, Expr]:
        return next(context for context in reversed(self._around) if isinstance(context, dict))

    def _switch(self, node: Node) -> None:
        subject, body = self.lowering.lower(node.child_by_field_name("value")), node.child_by_field_name("body")
        cases = [case for case in (body.named_children if body else []) if case.type.startswith("switch_")]
        labels = [case.child_by_field_name("value") for case in cases]
        tests = [Operation("==", subject, self.lowering.lower(label)) if label else None for label in labels]
        falling: list[Expr] = []
        for case, test in zip(cases, tests, strict=True):
            falling.append(test or Operation("!", _any_of([test for test in tests if test]), NOTHING))
            if statements := case.children_by_field_name("body"):
                self._around.append(Guard(_any_of(falling)))
                self._within({}, list(statements))
                self._around.pop()
                falling = []

    def _declare(self, node: Node) -> None:
        lowering, bindings = self.lowering, self._bindings()
        constant = lowering.source.startswith(b"const", node.start_byte)
        for declarator in node.named_children:
            target, given = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            if target is None:
                lowering.salvage(declarator)
            elif target.type != "identifier":
                lowering.bind(target, lowering.lower(given), bindings)
            else:
                name = lowering.name(target).name
                value = bindings[name] = lowering.lower(given, name) if given else Literal(None, 0, 0)
                if type(value) is Array and not value.items:
                    self._unwritten.append((bindings, name, value, Repeat(UNKNOWN_EXPR)))
                elif type(value) is Record and not value.entries:
                    self._unwritten.append((bindings, name, value, UNKNOWN_EXPR))
                elif not constant and type(value) is Literal:
                    self._unwritten.append((bindings, name, value, Choice(UNKNOWN_EXPR, value, UNKNOWN_EXPR)))

    def _enumerate(self, node: Node) -> None:
        lowering, body = self.lowering, node.child_by_field_name("body")
        entries: list[Entry | Spread] = [Spread(UNKNOWN_EXPR)]
        for member in body.named_children if body else []:
            if member.type == "enum_assignment":
                key, value = member.child_by_field_name("name"), member.child_by_field_name("value")
                entries.append(Entry(lowering.key(key), lowering.lower(value), member.start_byte, member.end_byte))
        self._bindings()[str(lowering.key(node.child_by_field_name("name")))] = Record(tuple(entries), 0, 0)

    def _return(self, node: Node) -> None:
        given = [child for child in node.named_children if child.type != "comment"]
        value = self.lowering.lower(given[0]) if given else NOTHING
        if self._callbacks:
            return self._leave_turn()
        test: Expr = _ALWAYS
        for context in reversed(self._around[1:]):
            if isinstance(context, Guard):
                test = context.test if test is _ALWAYS else Operation("&&", context.test, test)
            elif isinstance(context, Loop):
                test, value = UNKNOWN_EXPR, _for_any_item(context, value)
            elif context:
                test, value = test if test is _ALWAYS else Block(context, test), Block(context, value)
        self._returns.append((test, value))
        return None

    def _leave_turn(self) -> None:
        """After a `continue`, the rest of the loop no longer runs once for each item."""
        for at in reversed(range(len(self._around))):
            loop = self._around[at]
            if isinstance(loop, Loop):
                self._around[at] = Loop(Call(Member(loop.over, "filter"), (UNKNOWN_EXPR,)), loop.bindings)
                return

    def _effect(self, node: Node) -> None:
        kind, field, lowering = node.type, node.child_by_field_name, self.lowering
        if kind in ("assignment_expression", "augmented_assignment_expression"):
            return self._assign(node)
        callee, given = field("function"), field("arguments")
        if kind == "call_expression" and callee and given and callee.type == "member_expression":
            owner, method = callee.named_children[0], lowering.text(callee.named_children[-1])
            arguments = [child for child in given.named_children if child.type != "comment"]
            if method in ("push", "unshift") and owner.type == "identifier":
                return self._push(owner, arguments, at_end=method == "push")
            if method == "forEach" and arguments and arguments[-1].type in ("arrow_function", "function_expression"):
                return self._for_each(owner, arguments)
        if lowering.has_markup(node):
            lowering.lower(node)
        return None

    def _for_each(self, owner: Node, arguments: list[Node]) -> None:
        lowering, body = self.lowering, arguments[-1].child_by_field_name("body")
        if body is None:
            return
        over = lowering.lower(owner)
        if len(arguments) == 2:  # `Children.forEach(children, visit)`
            over = Call(Member(over, "toArray"), (lowering.lower(arguments[0]),))
        self._around.append(Loop(over, lowering.parameters(arguments[-1])))
        self._callbacks += 1
        (self.statement if body.type == "statement_block" else self._effect)(body)
        self._callbacks -= 1
        self._leave([body])

    def _earlier(self, name: str, at: Node) -> tuple[dict[str, Expr], Name, list[dict[str, Expr] | Guard | Loop]]:
        """The bindings that hold `name`, an alias for its value so far, and what stands between there and here."""
        for depth in reversed(range(len(self._around))):
            bindings = self._around[depth]
            if isinstance(bindings, dict) and name in bindings:
                alias = f"{name}#{at.start_byte}"
                bindings[alias] = bindings[name]
                return bindings, Name(alias), self._around[:depth:-1]
        return {}, Name(name), []

    def _push(self, owner: Node, arguments: list[Node], at_end: bool) -> None:
        if not arguments:
            return
        name, lower = self.lowering.text(owner), self.lowering.lower
        added: Expr = Array(
            tuple(Spread(lower(item)) if item.type == "spread_element" else lower(item) for item in arguments)
        )
        bindings, earlier, between = self._earlier(name, arguments[0])
        if bindings:
            self.lowering.mutations.followed(owner)
        parts = (Spread(earlier), Spread(_added(added, between, _EMPTY)))
        bindings[name] = Block({name: earlier}, Array(parts if at_end else parts[::-1]))

    def _assign(self, node: Node) -> None:
        lowering, field = self.lowering, node.child_by_field_name
        target, symbol = field("left"), field("operator")
        owner = target and (target.child_by_field_name("object") or target)
        if target is None or owner is None or owner.type != "identifier":
            lowering.salvage(node)
            return
        name = lowering.text(owner)
        place = lowering.lower(target)
        if type(place) is Member and place.key == "propTypes":
            return
        value = lowering.lower(field("right"), name if type(place) is Name else "")
        operator = lowering.text(symbol)[:-1] if symbol else ""
        bindings, earlier, between = self._earlier(name, node)
        is_text = type(value) is Template or (type(value) is Literal and isinstance(value.value, str))
        if operator == "+" and is_text and type(place) is Name and not any(type(it) is Loop for it in between):
            # The earlier text is named once: under a choice, each append would double the ways to spell the whole.
            bindings[name] = Block({name: earlier}, Operation("+", earlier, _added(value, between, _NO_TEXT)))
            return
        if operator:
            value = Operation(operator, place, value) if operator in ("+", "||", "&&", "??") else UNKNOWN_EXPR
        if type(place) is Member:
            written = Record((Entry(place.key, value, node.start_byte, node.end_byte),), 0, 0)
            value = Call(Member(Name("Object"), "assign"), (earlier, written))
        for context in between:
            if isinstance(context, Guard):
                value = Choice(context.test, value, earlier)
            elif isinstance(context, Loop):
                options = Choice(UNKNOWN_EXPR, _for_any_item(context, value), UNKNOWN_EXPR)
                value = Choice(UNKNOWN_EXPR, options, earlier)
            elif context:
                value = Block(context, value)
        bindings[name] = Block({name: earlier}, value)


def _added(value: Expr, between: list[dict[str, Expr] | Guard | Loop], nothing: Expr) -> Expr:
    """What an append adds, as seen from outside the conditions and loops around it."""
    for context in between:
        if isinstance(context, Guard):
            value = Choice(context.test, value, nothing)
        elif isinstance(context, Loop):
            value = Call(Member(context.over, "flatMap"), (Function("", Block(context.bindings, value), 0, 0),))
        elif context:
            value = Block(context, value)
    return value


def _for_any_item(loop: Loop, value: Expr) -> Expr:
    return Call(Function("", Block(loop.bindings, value), 0, 0), (Member(loop.over, UNKNOWN_EXPR), UNKNOWN_EXPR))


def _any_of(tests: list[Expr]) -> Expr:
    if len(tests) < 2:
        return tests[0] if tests else NOTHING
    half = len(tests) // 2
    return Operation("||", _any_of(tests[:half]), _any_of(tests[half:]))


def _first_that_holds(returns: list[tuple[Expr, Expr]]) -> Expr:
    """The value of the first return whose test holds. Halving keeps a long `switch` shallow."""
    returns = returns[: next((at + 1 for at, (test, _) in enumerate(returns) if test is _ALWAYS), None)]
    if len(returns) == 1:
        return returns[0][1]
    half = len(returns) // 2
    tests = _any_of([test for test, _ in returns[:half]])
    return Choice(tests, _first_that_holds(returns[:half]), _first_that_holds(returns[half:]))
