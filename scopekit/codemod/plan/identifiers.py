"""Whether a text is only shown. One that code compares, looks up or hands to a function is an identifier.

Invariant: names are matched by spelling, in every function that is given the text, so a doubt counts as a use.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.codemod.plan.chains import components_in
from scopekit.codemod.plan.literals import LABELS, sites_given
from scopekit.parsers import summary as written

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.graph.interpret.values import Const, Markup
    from scopekit.graph.project import Graph

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "-")


def find_reader(graph: Graph, target: Target, literal: Const) -> tuple[str, int] | None:
    """The file and offset of some code that computes with the literal."""
    summary = graph.index.summary(literal.path)
    keys = {
        key
        for key, value in _definitions((summary.bindings, summary.exports))
        if type(value) is written.Literal and value.start == literal.start
    } - {"children"}
    functions: list[tuple[str, written.Function]] = []
    if not any(each.start <= literal.start < each.end for each in summary.functions):
        for path in (literal.path, *graph.resolver.importers(literal.path)):
            module = graph.index.summary(path)
            values = (*module.functions, *module.bindings.values(), *module.exports.values())
            functions += [(path, each) for each in values if type(each) is written.Function]
    # What each function calls it, as far as the markup tells: `grade` for `<b>{grade}</b>` or `<Tag label={grade} />`.
    local: dict[int, set[str]] = {}
    given = sites_given(graph, literal)
    for site, prop in (*given, *((link.site, "children") for link in target.chain)):
        entries = (each for each in site.element.attributes if type(each) is written.Entry and each.key == prop)
        shown = site.element.children if prop == "children" else [each.value for each in entries]
        for path, function in _around_site(graph, site):
            functions.append((path, function))
            local.setdefault(id(function), set()).update(filter(None, map(_last_name, shown)))
    for site, prop in given:
        for closure in components_in(site.kind.value):
            functions.append((closure.scope.module.path, closure.function))
            local.setdefault(id(closure.function), set()).update(filter(None, [prop]))
    for path, function in {id(each[1]): each for each in functions}.values():
        names = keys | local.get(id(function), set())
        source = b"" if isinstance(literal.value, str) else graph.index.source(path)[function.start : function.end]
        if names and (_computes_with(function, names) or _does_arithmetic(source, names)):
            return path, function.start
    return None


def _does_arithmetic(source: bytes, names: set[str]) -> bool:
    """Read from the text, since a summary keeps no products."""
    name = "|".join(map(re.escape, names)).encode()
    return re.search(rb"\b(?:%s)\s*[+*/%%]|[+*/%%]\s*[\w.]*\b(?:%s)\b(?!>)" % (name, name), source) is not None


def _around_site(graph: Graph, site: Markup) -> list[tuple[str, written.Function]]:
    functions = graph.index.summary(site.path).functions
    return [(site.path, each) for each in functions if each.start <= site.element.start < each.end][:1]


def _expressions(root: object) -> Iterator[tuple[object, ...]]:
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending += item.values()
        elif isinstance(item, tuple) and not (type(item) is written.Entry and item.key in LABELS - {"title"}):
            yield item
            pending += item


def _definitions(root: tuple[dict[str, written.Expr], ...]) -> Iterator[tuple[str, written.Expr]]:
    """Each name and key, with what it is given."""
    for bindings in root:
        yield from bindings.items()
    for item in _expressions(root):
        if type(item) is written.Block:
            yield from item.bindings.items()
        elif type(item) is written.Entry and isinstance(item.key, str):
            yield item.key, item.value


def _last_name(expression: object) -> str | None:
    """`title` for both `title` and `card.title`."""
    if type(expression) is written.Member and isinstance(expression.key, str):
        return expression.key
    return expression.name if type(expression) is written.Name else None


def _computes_with(function: written.Function, names: set[str]) -> bool:
    items = list(_expressions(function))
    for bindings in (item.bindings for item in items if type(item) is written.Block):
        for name, value in bindings.items():
            source = value.left if type(value) is written.Operation and value.operator == "??" else value
            names = names | {name} if _last_name(source) in names else names
    return any(_last_name(operand) in names for item in items for operand in _operands(item))


def _operands(item: tuple[object, ...]) -> Iterator[object]:
    if type(item) is written.Operation and item.operator in _COMPARISONS:
        sides = item.left, item.right
        # A test for null, or of a type, has the same outcome for any text.
        if not any(
            type(side) is written.Unknown or (type(side) is written.Literal and not side.value) for side in sides
        ):
            yield from sides
    elif type(item) is written.Member or type(item) is written.Entry:
        yield item.key
    elif type(item) is written.Call:
        yield item.callee.owner if type(item.callee) is written.Member else None
        for argument in item.arguments:
            yield from (each.value for each in argument.entries) if type(argument) is written.Record else [argument]
