"""Gather a file's styles, however they are written, as blocks of CSS declarations.

Invariant: everything comes from the parsed file, so a comment, a name such as `debounce` or a sentence on the page is
never taken for a style.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scopekit.codemod.plan.css_values import UNITLESS, css_name, read_declarations
from scopekit.codemod.tailwind.theme import Theme
from scopekit.codemod.tailwind.utilities import read_utility
from scopekit.errors import ScopekitError
from scopekit.parsers import dialects
from scopekit.parsers import summary as syntax
from scopekit.parsers.css.parse import parse_sheet
from scopekit.parsers.css.sheet import Sheet, Statement

STYLE_TAGS = {"styled", "css", "keyframes", "createGlobalStyle", "injectGlobal"}
VIEWPORT = "viewport"
"""Stands as a property name for the `content` of the viewport's `<meta>`."""


class Style(NamedTuple):
    name: str
    value: str
    start: int
    written: str


class Block(NamedTuple):
    """Declarations that apply together."""

    styles: tuple[Style, ...]
    selector: str = ""
    """A rule's selector, or else the element's tag (if known) followed by its states: `button:focus`."""
    owner: object = None
    """Blocks with one owner style the same elements."""
    is_inline: bool = False


class _Context(NamedTuple):
    tag: str = ""
    states: str = ""
    owner: object = None
    attribute: str = ""


def blocks_in(path: str, source: bytes, theme: Theme | None) -> Iterator[Block]:
    summary = dialects.summarize(path, source)
    for sheet in summary.sheets:
        yield from _sheet_blocks(sheet, theme)
    # Elements come off the stack first, so that a value is met with the element that it styles.
    roots = [*summary.bindings.values(), *summary.exports.values(), *summary.mounts, *summary.elements]
    stack: list[tuple[object, _Context]] = [(root, _Context()) for root in roots]
    seen: set[int] = set()
    while stack:
        node, context = stack.pop()
        if not isinstance(node, tuple) or id(node) in seen:
            continue
        seen.add(id(node))
        yield from _own_blocks(node, context, source, theme)
        stack.extend(_parts(node, context))


def _parts(node: tuple[object, ...], context: _Context) -> Iterator[tuple[object, _Context]]:
    if isinstance(node, syntax.Element):
        inner = _Context(node.tag if isinstance(node.tag, str) else "", "", node.start)
        for attribute in node.attributes:
            name = attribute.key if isinstance(attribute, syntax.Entry) and isinstance(attribute.key, str) else ""
            yield attribute.value, inner._replace(attribute=name)
        yield from ((child, _Context(inner.tag, attribute="children")) for child in node.children)
    elif isinstance(node, syntax.Entry) and isinstance(node.key, str) and re.match(r"[&:]", node.key):
        yield node.value, context._replace(states=context.states + node.key.removeprefix("&"))
    elif isinstance(node, syntax.Block):
        yield from ((part, context) for part in (*node.bindings.values(), node.result))
    else:
        if isinstance(node, syntax.Call | syntax.Record) and context.owner is None:
            context = context._replace(owner=id(node))
        elif isinstance(node, syntax.Function):
            context = context._replace(owner=None)
        yield from ((part, context) for part in node)


def _own_blocks(node: tuple[object, ...], context: _Context, source: bytes, theme: Theme | None) -> Iterator[Block]:
    if isinstance(node, syntax.Record):
        styles = tuple(style for entry in node.entries for style in _entry_styles(entry, source))
        yield Block(styles, context.tag + context.states, context.owner, context.attribute == "style")
    elif isinstance(node, syntax.Call) and _is_style_tag(node.callee):
        for argument in node.arguments:
            yield from _template_blocks(argument, source, theme)
    elif context.tag == "style" and context.attribute == "children":
        yield from _template_blocks(node, source, theme)
    elif isinstance(node, syntax.Literal) and isinstance(node.value, str):
        if context.attribute == "style" and ":" in node.value:
            declared = read_declarations(node.value)
            styles = tuple(Style(name, value, node.start, f"{name}: {value}") for name, value, _ in declared)
            yield Block(styles, context.tag, context.owner, is_inline=True)
        elif context.attribute == "content" and context.tag == "meta":
            yield Block((Style(VIEWPORT, node.value, node.start, node.value),))
        elif theme and (context.attribute == "" or context.attribute.lower().endswith(("class", "classname"))):
            yield from _class_blocks(theme, node.value, source[node.start : node.end], node.start, context)


def _is_style_tag(callee: object) -> bool:
    while isinstance(callee, syntax.Member | syntax.Call):
        callee = callee[0]
    return isinstance(callee, syntax.Name | syntax.Import) and callee.name in STYLE_TAGS


def _template_blocks(node: object, source: bytes, theme: Theme | None) -> Iterator[Block]:
    if isinstance(node, syntax.Template | syntax.Literal) and source[node.start : node.start + 1] == b"`":
        yield from _sheet_blocks(parse_sheet(source, "template", node.start + 1, node.end - 1)[0], theme)


def _object_style(key: str, value: object, start: int, written: str) -> Style:
    name = css_name(key)
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, int | float):
        value = f"{value:g}" + ("" if name in UNITLESS or name.endswith("scale") or not value else "px")
    return Style(name, str(value), start, written)


def _entry_styles(entry: syntax.Entry | syntax.Spread, source: bytes) -> Iterator[Style]:
    if not isinstance(entry, syntax.Entry) or not isinstance(entry.key, str):
        return
    written = source[entry.start : entry.end].decode(errors="replace")
    try:
        yield from [_object_style(entry.key, value, entry.start, written) for value in _possible_values(entry.value)]
    except ScopekitError:
        return  # The key is no property's name, so this is some other object.


def _possible_values(expression: syntax.Expr) -> list[object]:
    if isinstance(expression, syntax.Literal):
        return [] if expression.value is None else [expression.value]
    if isinstance(expression, syntax.Choice):
        return _possible_values(expression.then) + _possible_values(expression.otherwise)
    if isinstance(expression, syntax.Operation) and expression.operator in ("&&", "||", "??"):
        return _possible_values(expression.right)
    if isinstance(expression, syntax.Template):
        parts = (part.value if isinstance(part, syntax.Literal) else "var(--unknown)" for part in expression.parts)
        return ["".join(map(str, parts))]
    return []


def _class_blocks(theme: Theme, text: str, written: bytes, start: int, context: _Context) -> Iterator[Block]:
    groups: dict[tuple[str, ...], list[Style]] = {}
    position = 0
    for name in text.split():
        position = max(written.find(name.encode(errors="replace"), position), position)
        if utility := read_utility(theme, name):
            styles = (Style(key, value, start + position, name) for key, value in utility.declarations.items())
            groups.setdefault(utility.variants, []).extend(styles)
    for variants, group in groups.items():
        states = "".join(f":{variant}" for variant in variants)
        yield Block(tuple(group), context.tag + states, start if context.owner is None else context.owner)


def _sheet_blocks(sheet: Sheet, theme: Theme | None) -> Iterator[Block]:
    for rule in sheet.rules:
        styles = tuple(
            Style(each.name, each.value, each.start, f"{each.name}: {each.value}") for each in rule.declarations
        )
        for selector in rule.selectors:
            owner = (sheet.start, re.sub(r":focus(-visible|-within)?", "", selector))
            yield Block(styles, selector, owner)
            for applied in (each for each in rule.declarations if each.name == "@apply"):
                if theme:
                    context = _Context(selector, owner=owner)
                    yield from _class_blocks(theme, applied.value, applied.value.encode(), applied.value_start, context)
    for statement in sheet.others:
        if re.match(r"@(-\w+-)?keyframes", statement.head):
            yield from (Block(tuple(_frame_styles(frame.body or ()))) for frame in statement.body or ())


def _frame_styles(statements: Iterable[Statement]) -> Iterator[Style]:
    for statement in statements:
        for name, value, _ in read_declarations(statement.head):
            yield Style(name, value, statement.start, statement.head)
