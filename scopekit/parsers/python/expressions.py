"""Lower Python expressions to the summary language.

Invariant: each expression is lowered once, even if its value is not followed, so that no element in it is missed.
A function takes one argument: a record of its keywords, with the positional ones as a list under `POSITIONAL`.
"""

from __future__ import annotations

import warnings
from ast import literal_eval
from collections import ChainMap
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import libcst as cst
from libcst.helpers import get_full_name_for_node

from scopekit.parsers import summary as written
from scopekit.parsers.python import idioms
from scopekit.parsers.python.frameworks import DASH_APPS, PAGE_CONTAINER, Maker, Vocabulary
from scopekit.parsers.python.markup import Arguments, Page
from scopekit.parsers.python.syntax import Tree, first_name
from scopekit.parsers.summary import NOTHING, UNKNOWN_EXPR, Array, Block, Choice, Entry, Expr, Literal, Member, Spread

_KEYWORDS = {"None": None, "True": True, "False": False}
_COMPARISONS: dict[type, str] = {
    **dict.fromkeys((cst.Equal, cst.Is), "=="),
    **dict.fromkeys((cst.NotEqual, cst.IsNot), "!="),
    cst.LessThan: "<",
    cst.LessThanEqual: "<=",
    cst.GreaterThan: ">",
    cst.GreaterThanEqual: ">=",
}


class Lowering:
    """One file's lowering, and what it collects on the way."""

    def __init__(self, tree: Tree, source: bytes) -> None:
        self.span = tree.span
        self.vocabulary = Vocabulary(tree)
        self.page = Page(tree, source, self.vocabulary)
        self.functions: list[written.Function] = []
        self.base: Maker | None = None
        """In a constructor, the tag that its class extends."""
        self.latest: ChainMap[str, Expr] = ChainMap()
        """What each local name stands for at this point in the code."""

    def lower(self, node: cst.CSTNode | None) -> Expr:
        return NOTHING if node is None else _RULES.get(type(node), Lowering.salvage)(self, node)

    def salvage(self, node: cst.CSTNode) -> Expr:
        """Collect the elements inside code whose value is not followed."""
        for child in node.children:
            self.lower(child)
        return UNKNOWN_EXPR

    def test(self, node: cst.BaseExpression) -> Expr:
        if isinstance(node, cst.BooleanOperation):
            symbol = "&&" if isinstance(node.operator, cst.And) else "||"
            return written.Operation(symbol, self.test(node.left), self.test(node.right))
        return idioms.truth(self.lower(node))

    def _name(self, node: cst.Name) -> Expr:
        name = node.value
        if self._dotted(node) == PAGE_CONTAINER:
            return self.page.container(name, self.span(node))
        return (
            Literal(_KEYWORDS[name], *self.span(node))
            if name in _KEYWORDS
            else self.latest.get(name, written.Name(name))
        )

    def _dotted(self, node: cst.BaseExpression) -> str | None:
        return None if first_name(node) in self.latest else self.vocabulary.dotted(node)

    def _attribute(self, node: cst.Attribute) -> Expr:
        if self._dotted(node) == PAGE_CONTAINER:
            return self.page.container(get_full_name_for_node(node) or "", self.span(node))
        # A module's are the only attributes that are followed. `from pages import home` may name one.
        module = self._dotted(node.value)
        return written.Import(module, node.attr.value) if module else self.salvage(node)

    def _number(self, node: cst.Integer | cst.Float) -> Expr:
        value = node.evaluated_value
        # A summary's numbers are JavaScript's, which would print 1.0 as 1.
        is_same = abs(value) < 2**53 and (isinstance(value, int) or not value.is_integer())
        return Literal(float(value), *self.span(node)) if is_same else UNKNOWN_EXPR

    def _string(self, node: cst.SimpleString) -> Expr:
        return UNKNOWN_EXPR if "b" in node.prefix else self._text(node.value, node)

    def _text(self, spelling: str, node: cst.CSTNode) -> Expr:
        with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            return Literal(literal_eval(spelling), *self.span(node))
        return UNKNOWN_EXPR

    def _formatted(self, node: cst.FormattedString) -> Expr:
        parts: list[Expr] = []
        for part in node.parts:
            if isinstance(part, cst.FormattedStringText):
                text = part.value.replace("{{", "{").replace("}}", "}")
                parts.append(self._text(f"{node.prefix.replace('f', '')}{node.quote}{text}{node.quote}", part))
            elif isinstance(part, cst.FormattedStringExpression):
                value = self.lower(part.expression)
                parts.append(UNKNOWN_EXPR if part.conversion or part.format_spec or part.equal else value)
        return written.Template(tuple(parts), *self.span(node))

    def _concatenated(self, node: cst.ConcatenatedString) -> Expr:
        pieces: list[cst.BaseExpression] = [node]
        while isinstance(last := pieces[-1], cst.ConcatenatedString):
            pieces[-1:] = last.left, last.right
        parts = tuple(map(self.lower, pieces))
        texts = [str(part.value) for part in parts if type(part) is Literal]
        is_plain = len(texts) == len(parts)
        return Literal("".join(texts), *self.span(node)) if is_plain else written.Template(parts, *self.span(node))

    def _unary(self, node: cst.UnaryOperation) -> Expr:
        if isinstance(node.operator, cst.Not):
            return idioms.negated(self.test(node.expression))
        value = self.lower(node.expression)
        if isinstance(node.operator, cst.Minus) and type(value) is Literal and type(value.value) is float:
            return Literal(-value.value, *self.span(node))
        return UNKNOWN_EXPR

    def _binary(self, node: cst.BinaryOperation) -> Expr:
        left, right, operator = self.lower(node.left), self.lower(node.right), type(node.operator)
        if operator is cst.Add:
            return idioms.added(left, right)
        if operator is cst.Subtract:
            return written.Operation("-", left, right)
        if operator is cst.BitOr and written.Record in (type(left), type(right)):
            return idioms.merged(left, right)
        if operator is cst.Modulo and type(left) is Literal and isinstance(left.value, str):
            return idioms.interpolated(left.value, right)
        if operator is cst.Multiply and type(left) is Array:
            return written.Repeat(Member(left, UNKNOWN_EXPR))
        return UNKNOWN_EXPR

    def _boolean(self, node: cst.BooleanOperation) -> Expr:
        return idioms.boolean(self.lower(node.left), self.lower(node.right), isinstance(node.operator, cst.And))

    def _comparison(self, node: cst.Comparison) -> Expr:
        if len(node.comparisons) > 1:
            return self.salvage(node)
        operator = type(node.comparisons[0].operator)
        left, right = self.lower(node.left), self.lower(node.comparisons[0].comparator)
        if operator in _COMPARISONS:
            is_collection = {type(left), type(right)} & {Array, written.Record}  # These are equal by content.
            return UNKNOWN_EXPR if is_collection else written.Operation(_COMPARISONS[operator], left, right)
        missing = idioms.negated(idioms.contains(right, left))
        return missing if operator is cst.NotIn else idioms.negated(missing)

    def _subscript(self, node: cst.Subscript) -> Expr:
        part = node.slice[0].slice
        if len(node.slice) > 1 or (isinstance(part, cst.Slice) and part.step):
            return self.salvage(node)
        owner = self.lower(node.value)
        if isinstance(part, cst.Slice):
            first = self.lower(part.lower) if part.lower else idioms.constant(0)
            return idioms.method(idioms.items(owner), "slice", first, *([self.lower(part.upper)] if part.upper else []))
        key = self.lower(part.value) if isinstance(part, cst.Index) else UNKNOWN_EXPR
        if type(key) is Literal and type(key.value) is float and key.value < 0:
            return idioms.method(idioms.items(owner), "at", key)
        return Member(owner, key)

    def _sequence(self, node: cst.List | cst.Tuple) -> Expr:
        return Array(tuple(self._item(item.value, isinstance(item, cst.StarredElement)) for item in node.elements))

    def _item(self, node: cst.BaseExpression, is_starred: bool) -> Expr | Spread:
        return Spread(idioms.items(self.lower(node))) if is_starred else self.lower(node)

    def _dictionary(self, node: cst.Dict) -> Expr:
        entries: list[Entry | Spread] = []
        for item in node.elements:
            if isinstance(item, cst.DictElement):
                key = self.lower(item.key)
                name = key.value if type(key) is Literal and isinstance(key.value, str) else key
                entries.append(Entry(name, self.lower(item.value), *self.span(item)))
            else:
                entries.append(Spread(self.lower(item.value)))
        return written.Record(tuple(entries), *self.span(node))

    def _comprehension(self, node: cst.ListComp | cst.GeneratorExp) -> Expr:
        return self._for_each(node.for_in, node.elt)

    def _for_each(self, clause: cst.CompFor, item: cst.BaseExpression) -> Expr:
        over, outer = idioms.items(self.lower(clause.iter)), self.latest
        bindings = destructure(clause.target, written.Argument(0))
        self.latest = outer.new_child({name: written.Name(name) for name in bindings})
        for condition in clause.ifs:
            over = idioms.method(over, "filter", idioms.function(self.test(condition.test), bindings))
        inner = clause.inner_for_in
        turn = idioms.function(self._for_each(inner, item) if inner else self.lower(item), bindings)
        self.latest = outer
        return idioms.method(over, "flatMap" if inner else "map", turn)

    def arguments(self, given: Sequence[cst.Arg]) -> Arguments:
        arguments = Arguments([], [])
        for each in given:
            if each.keyword:
                arguments.keywords.append(Entry(each.keyword.value, self.lower(each.value), *self.span(each)))
            elif each.star == "**":
                arguments.keywords.append(Spread(self.lower(each.value)))
            else:
                arguments.positional.append(self._item(each.value, bool(each.star)))
        return arguments

    def _call(self, node: cst.Call) -> Expr:
        calls = [node]
        while isinstance(calls[0].func, cst.Call):
            calls.insert(0, calls[0].func)
        callee, span = calls[0].func, self.span(node)
        name = callee.value if isinstance(callee, cst.Name) and not self._is_bound(callee.value) else ""
        if len(calls) > 1 and not (self.vocabulary.is_fasthtml and self.vocabulary.maker(callee)):
            return self.salvage(node)
        is_starmap = name == "starmap" or self._dotted(callee) == "itertools.starmap"
        if (name == "map" or is_starmap) and len(node.args) == 2 and not any(each.star for each in node.args):
            mapped, over = node.args[0].value, idioms.items(self.lower(node.args[1].value))
            item = Spread(idioms.items(written.Argument(0))) if is_starmap else written.Argument(0)
            turn = self._applied(mapped, Arguments([item], []), self.span(mapped))
            return idioms.method(over, "map", idioms.function(turn))
        arguments = self.arguments([each for call in calls for each in call.args])
        if name == "dict" and not arguments.is_spread:
            return written.Record((*map(Spread, arguments.plain), *arguments.keywords), *span)
        if name in idioms.FUNCTIONS:
            return _idiom(idioms.FUNCTIONS[name], arguments, [], keywords_matter=name != "sorted")
        return self._applied(callee, arguments, span)

    def _is_bound(self, name: str) -> bool:
        return name in self.latest or name in self.vocabulary.imported or name in self.vocabulary.defined

    def _applied(self, callee: cst.BaseExpression, arguments: Arguments, span: tuple[int, int]) -> Expr:
        label = (isinstance(callee, cst.Name | cst.Attribute) and get_full_name_for_node(callee)) or ""
        if first_name(callee) not in self.latest and (maker := self.vocabulary.maker(callee)):
            return self.page.element(maker, label, arguments, span)
        if isinstance(callee, cst.Attribute) and (callee.attr.value in idioms.METHODS or not self._dotted(callee)):
            owner, name = self.lower(callee.value), callee.attr.value
            if name == "format" and type(owner) is Literal and isinstance(owner.value, str):
                given = [] if arguments.is_spread else arguments.plain
                return idioms.formatted(owner.value, given, written.Record(tuple(arguments.keywords), 0, 0))
            return _idiom(idioms.METHODS[name], arguments, [owner]) if name in idioms.METHODS else UNKNOWN_EXPR
        if self._dotted(callee) in DASH_APPS:
            self.page.configure(arguments)
        return self.page.invocation(self.lower(callee), label, arguments, span)

    def function(
        self, node: cst.FunctionDef | cst.Lambda, body: Callable[[dict[str, Expr]], Expr], constructs: str = ""
    ) -> written.Function:
        """`body` is given the bindings, which hold the parameters, and returns the result.

        A constructor takes the name of the class that it `constructs`, and its callers pass no `self`.
        """
        listed = node.params.with_changes(params=node.params.params[1:]) if constructs else node.params
        bindings, outer, before = self._parameters(listed), self.latest, len(self.page.elements)
        self.latest = ChainMap()
        for name, value in list(bindings.items()):
            bindings[f"{name}#"], self.latest[name] = value, written.Name(f"{name}#")
        bindings |= self.latest
        result = body(bindings)
        self.latest = outer
        name = node.name.value if isinstance(node, cst.FunctionDef) else ""
        function = written.Function(constructs or name, Block(bindings, result), *self.span(node))
        if len(self.page.elements) > before:
            self.functions.append(function)
        return function

    def _parameters(self, listed: cst.Parameters) -> dict[str, Expr]:
        record, positional = written.Argument(0), Member(written.Argument(0), idioms.POSITIONAL)
        ordered = [*listed.posonly_params, *listed.params]
        bindings: dict[str, Expr] = {}
        for position, parameter in enumerate([*ordered, *listed.kwonly_params]):
            name, value = parameter.name.value, self.lower(parameter.default) if parameter.default else UNKNOWN_EXPR
            if position < len(ordered):
                is_given = written.Operation(">", Member(positional, "length"), idioms.constant(position))
                value = Choice(is_given, Member(positional, str(position)), value)
            for key in dict.fromkeys((name, self.vocabulary.prop(name))):
                is_named = idioms.method(idioms.keys(record), "includes", idioms.constant(key))
                value = Choice(is_named, Member(record, key), value)
            bindings[name] = value
        taken = (idioms.POSITIONAL, *map(self.vocabulary.prop, bindings))
        if isinstance(listed.star_arg, cst.Param):
            bindings[listed.star_arg.name.value] = idioms.method(positional, "slice", idioms.constant(len(ordered)))
        if listed.star_kwarg:
            bindings[listed.star_kwarg.name.value] = written.Without(record, taken)
        return bindings


def destructure(target: cst.BaseExpression, value: Expr) -> dict[str, Expr]:
    """Each name that an assignment to `target` binds, with its part of `value`."""
    if isinstance(target, cst.Name):
        return {target.value: value}
    bindings: dict[str, Expr] = {}
    for position, item in enumerate(target.elements if isinstance(target, cst.Tuple | cst.List) else ()):
        value = UNKNOWN_EXPR if isinstance(item, cst.StarredElement) else value
        bindings |= destructure(item.value, Member(value, str(position)))
    return bindings


def _idiom(idiom: idioms.Idiom, arguments: Arguments, owner: list[Expr], keywords_matter: bool = True) -> Expr:
    counts, lower = idiom
    given = [*owner, *arguments.plain]
    is_understood = len(given) in counts and not arguments.is_spread and not (keywords_matter and arguments.keywords)
    return lower(*given) if is_understood else UNKNOWN_EXPR


_RULES: dict[type, Callable[[Lowering, Any], Expr]] = {
    cst.Name: Lowering._name,
    cst.Attribute: Lowering._attribute,
    cst.Integer: Lowering._number,
    cst.Float: Lowering._number,
    cst.SimpleString: Lowering._string,
    cst.FormattedString: Lowering._formatted,
    cst.ConcatenatedString: Lowering._concatenated,
    cst.UnaryOperation: Lowering._unary,
    cst.BinaryOperation: Lowering._binary,
    cst.BooleanOperation: Lowering._boolean,
    cst.Comparison: Lowering._comparison,
    cst.Subscript: Lowering._subscript,
    cst.List: Lowering._sequence,
    cst.Tuple: Lowering._sequence,
    cst.Dict: Lowering._dictionary,
    cst.ListComp: Lowering._comprehension,
    cst.GeneratorExp: Lowering._comprehension,
    cst.Call: Lowering._call,
    cst.IfExp: lambda self, node: Choice(self.test(node.test), self.lower(node.body), self.lower(node.orelse)),
    cst.Await: lambda self, node: self.lower(node.expression),
    cst.Lambda: lambda self, node: self.function(node, lambda _: self.lower(node.body)),
}
