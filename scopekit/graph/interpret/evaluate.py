"""Work out what a summary's expressions are worth, without running anything.

Invariant: evaluation ends. Names are worked out once and only when needed, a name that needs itself is unknown, and
so is a call past the limits below.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from scopekit.graph.frameworks.translations import TRANSLATORS
from scopekit.graph.interpret import operators
from scopekit.graph.interpret.values import (
    FALSE,
    NULL,
    UNKNOWN,
    Closure,
    Const,
    External,
    Field,
    Frame,
    Items,
    Joined,
    Many,
    Markup,
    Native,
    Obj,
    OneOf,
    Styled,
    Value,
    is_null,
    is_opaque,
    one_of,
    options,
    spellings,
    text_of,
    truth,
    verdict,
)
from scopekit.parsers import summary as written
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Module

MAX_CALLS = 5_000  # That one call may lead to.
MAX_HELPER_CALLS = 300  # The same, for a function with no markup, when a prop's value is asked for.
MAX_CALL_DEPTH = 24
MAX_CASES = 32
MAX_RECURSION = 2  # Turns of a function that calls itself.
MAX_RECURSION_OVER_DATA = 6  # The same, while it walks a constant.


class Scope:
    __slots__ = ("arguments", "bindings", "component", "frame", "module", "outer", "values")

    def __init__(self, module: Module, bindings: dict[str, written.Expr], outer: Scope | None = None) -> None:
        self.module, self.bindings, self.outer = module, bindings, outer
        self.values: dict[str, Value] = {}
        self.frame: Frame = outer.frame if outer else Frame()
        self.component: str = outer.component if outer else ""
        self.arguments: list[Value] | None = outer.arguments if outer else None
        """None if they are not known."""

    def look_up(self, name: str) -> Value:
        scope: Scope | None = self
        while scope:
            if name in scope.bindings:
                value = scope.values.get(name)
                if value is None:
                    value = scope.values[name] = UNKNOWN
                    try:
                        found, module = evaluate(scope.bindings[name], scope), scope.module
                        value = scope.values[name] = module.linker.oversized.checked(found, module.path, name)
                    except RecursionError:  # Thousands of names, each defined by the one before.
                        return value
                return value
            scope = scope.outer
        if name == "arguments" and self.arguments is not None:
            return Items(self.arguments)
        return self.module.linker.global_value(name)

    def inside(self, function: written.Function, arguments: list[Value] | None, frame: Frame) -> Scope:
        scope = Scope(self.module, function.body.bindings, self)
        scope.arguments, scope.frame = arguments, frame
        if function.name[:1].isupper() or not self.component:
            scope.component = function.name
        return scope


class _Pending(Field):
    """An expression's value. Most are never asked for, and this takes a quarter of the room of a `partial`."""

    __slots__ = ("_expression", "_scope")

    def __init__(self, expression: written.Expr, scope: Scope, path: str = "", entry: written.Entry | None = None):
        self._expression = expression
        self._scope: Scope | None = scope
        self._value, self.path, self.entry, self.key = UNKNOWN, path, entry, None

    @property
    def value(self) -> Value:
        if scope := self._scope:
            self._scope = None  # A value that needs itself is unknown.
            self._value = evaluate(self._expression, scope)
        return self._value  # type: ignore[return-value]


def evaluate(expression: written.Expr, scope: Scope) -> Value:
    return _RULES[type(expression)](expression, scope)


def recursion_limit(frame: Frame) -> int:
    return MAX_RECURSION_OVER_DATA if frame.row and not is_opaque(frame.row.item) else MAX_RECURSION


def call(callee: Value, arguments: list[Value], frame: Frame) -> Value:
    if type(callee) is Closure:
        return enter(callee, arguments, frame)
    if type(callee) is Native:
        return callee.run(arguments, frame)
    if type(callee) is OneOf:
        return one_of(call(option, arguments, frame) for option in callee.options)
    if type(callee) is External:
        return External(callee.package, (*callee.names, "()"), (*arguments, callee) if callee.given else (*arguments,))
    if any(type(given) in (Closure, Markup, Styled) for given in arguments):
        return External("", ("()",), tuple(arguments))
    return NULL if is_null(callee) else UNKNOWN


def enter(closure: Closure, arguments: list[Value] | None, frame: Frame, call_end: int = 0) -> Value:
    function, linker, calls = closure.function, closure.scope.module.linker, frame.calls
    if not linker.open_calls:
        linker.fuel = MAX_CALLS if id(function) in closure.scope.module.writers or not call_end else MAX_HELPER_CALLS
    linker.fuel -= 1
    if linker.fuel < 0 or len(calls) > MAX_CALL_DEPTH:
        return UNKNOWN
    turns = 0
    for earlier in calls:
        turns += earlier is function
    if turns and turns >= recursion_limit(frame):
        return UNKNOWN
    linker.open_calls += 1
    try:
        return _result(closure, arguments, Frame(frame.site, frame.row, (*calls, function), call_end))
    finally:
        linker.open_calls -= 1


def _result(closure: Closure, arguments: list[Value] | None, frame: Frame) -> Value:
    function = closure.function
    scope = closure.scope.inside(function, arguments, frame)
    for name in closure.scope.module.searches_in(function):
        # The child that a component picks, such as the open tab, is one child wherever it is used.
        found = options(scope.look_up(name))
        if 1 < sum(type(option) is Markup for option in found) <= MAX_CASES:
            cases = [closure.scope.inside(function, arguments, scope.frame) for _ in found]
            for case, option in zip(cases, found, strict=True):
                case.values[name] = option
            return one_of(evaluate(function.body.result, case) for case in cases)
    return evaluate(function.body.result, scope)


def _argument(expression: written.Argument, scope: Scope) -> Value:
    given = scope.arguments
    return UNKNOWN if given is None else given[expression.position] if expression.position < len(given) else NULL


def _member(expression: written.Member, scope: Scope) -> Value:
    owner, key, linker = evaluate(expression.owner, scope), expression.key, scope.module.linker
    return linker.member(owner, key) if isinstance(key, str) else linker.lookup(owner, evaluate(key, scope))


def _without(expression: written.Without, scope: Scope) -> Value:
    return operators.as_record(evaluate(expression.owner, scope)).without(*expression.keys)


def _operation(expression: written.Operation, scope: Scope) -> Value:
    operator, left = expression.operator, evaluate(expression.left, scope)
    if operator == "!":
        holds = truth(left)
        return verdict(None if holds is None else not holds)
    if operator not in ("&&", "||", "??"):
        return operators.binary(operator, left, evaluate(expression.right, scope))
    kept: list[Value] = []
    goes_on = False
    for option in options(left):
        holds = truth(option) if operator != "??" else None if is_opaque(option) else not is_null(option)
        stops = None if holds is None else holds != (operator == "&&")
        if stops is not False:
            kept.append(FALSE if holds is None and operator == "&&" else option)
        goes_on = goes_on or not stops
    return one_of((*kept, evaluate(expression.right, scope)) if goes_on else kept)


def _choice(expression: written.Choice, scope: Scope) -> Value:
    holds = truth(evaluate(expression.test, scope))
    if holds is None:
        # The likelier outcome comes last: most flags are off.
        is_negated = type(expression.test) is written.Operation and expression.test.operator == "!"
        outcomes = evaluate(expression.then, scope), evaluate(expression.otherwise, scope)
        return one_of(outcomes[::-1] if is_negated else outcomes)
    return evaluate(expression.then if holds else expression.otherwise, scope)


def _fields(entries: Iterable[written.Entry | written.Spread], scope: Scope) -> Obj:
    record, path = Obj({}), scope.module.path
    for entry in entries:
        if isinstance(entry, written.Spread):
            operators.spread_into(record, evaluate(entry.value, scope))
            continue
        field = _Pending(entry.value, scope, path, entry)
        if isinstance(entry.key, str):
            record.fields[entry.key] = field
        elif (key := text_of(computed := evaluate(entry.key, scope))) is not None:
            record.fields[key] = field
        else:
            record.open, record.absent, field.key = True, frozenset(), computed
            record.fields[f"{operators.COMPUTED}{entry.start}"] = field
    return record


def _record(expression: written.Record, scope: Scope) -> Value:
    record = _fields(expression.entries, scope)
    record.path, record.start, record.end = scope.module.path, expression.start, expression.end
    return record


def _items(expressions: Iterable[written.Expr | written.Spread], scope: Scope) -> list[Value]:
    items: list[Value] = []
    for item in expressions:
        if isinstance(item, written.Spread):
            items += operators.as_list(evaluate(item.value, scope)).items
        else:
            items.append(evaluate(item, scope))
    return items


def _call(expression: written.Call, scope: Scope) -> Value:
    callee = evaluate(expression.callee, scope)
    arguments = _items(expression.arguments, scope)
    if type(callee) is not Native and not Items(arguments).exact:
        arguments = [operators.any_item(Items(arguments))] * 4
    if arguments and (translated := _translation(expression.callee, callee, arguments, scope)):
        return translated
    if type(callee) is Closure:
        return enter(callee, arguments, scope.frame, expression.end)
    return call(callee, arguments, scope.frame)


def _translation(named: written.Expr, callee: Value, arguments: list[Value], scope: Scope) -> Value | None:
    """What a translator's call shows is unknown, since it depends on the user's language, but it has a likely text."""
    name = named.name if type(named) is written.Name else named.key if type(named) is written.Member else ""
    if not isinstance(name, str) or name not in TRANSLATORS:
        return None
    module, keys = scope.module, spellings(arguments[0])
    texts = [text for key in keys for text in module.reading(module.linker.translations.texts_of, key)]
    if not texts and type(callee) is not External:
        return UNKNOWN if keys == [HOLE] else None
    found = (
        call(callee, arguments, scope.frame) if type(callee) is External else External("", (name, "()"), (*arguments,))
    )
    assert type(found) is External
    found.texts = tuple(texts)
    return found


def _element(element: written.Element, scope: Scope) -> Markup:
    props, tag, children = _fields(element.attributes, scope), element.tag, element.children
    if len(children) == 1:
        props.fields["children"] = _Pending(children[0], scope)
    elif children:
        props.fields["children"] = Field(lambda: Items([evaluate(child, scope) for child in children]))
    kind = Field(Const(tag)) if isinstance(tag, str) else _Pending(tag, scope)
    return Markup(scope.module.path, element, kind, props, scope.frame, scope.component or scope.module.name)


def _invocation(expression: written.Invocation, scope: Scope) -> Value:
    site = _element(expression.site, scope)
    frame = scope.frame._replace(site=site)
    kinds = options(site.kind.value)
    return one_of(enter(kind, [site.props], frame) if type(kind) is Closure else UNKNOWN for kind in kinds)


def _template(expression: written.Template, scope: Scope) -> Value:
    parts = [evaluate(part, scope) for part in expression.parts]
    return Joined(parts, scope.module.path, expression.start, expression.end)


_RULES: dict[type, Callable[[Any, Scope], Value]] = {
    written.Unknown: lambda _, scope: UNKNOWN,
    written.Literal: lambda it, scope: Const(it.value, scope.module.path if it.end else "", it.start, it.end),
    written.Template: _template,
    written.Name: lambda it, scope: scope.look_up(it.name),
    written.Argument: _argument,
    written.Member: _member,
    written.Without: _without,
    written.Operation: _operation,
    written.Choice: _choice,
    written.Record: _record,
    written.Array: lambda it, scope: Items(_items(it.items, scope)),
    written.Repeat: lambda it, scope: Items([Many(evaluate(it.item, scope))]),
    written.Call: _call,
    written.Block: lambda it, scope: evaluate(it.result, Scope(scope.module, it.bindings, scope)),
    written.Function: Closure,
    written.Import: lambda it, scope: scope.module.imported(it.specifier, it.name),
    written.Element: _element,
    written.Invocation: _invocation,
}
