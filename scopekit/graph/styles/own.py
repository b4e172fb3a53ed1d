"""The styles that an element carries itself: `style`, `sx`, `css`, and the templates and records of CSS-in-JS.

Invariant: each becomes ordinary rules whose spans lie in the script, and a value that is not known is shown as written.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.interpret.values import (
    Closure,
    Const,
    Field,
    Items,
    Joined,
    Maybe,
    Obj,
    Styled,
    StyledClass,
    Value,
    is_null,
    options,
    text_of,
    truth,
)
from scopekit.graph.styles.fragments import Holes, given_props
from scopekit.graph.styles.shorthands import css_name
from scopekit.graph.styles.subjects import styled_name
from scopekit.parsers.css.nesting import nest
from scopekit.parsers.css.parse import parse_sheet
from scopekit.parsers.css.sheet import HOLE, SELF, Declaration, Rule
from scopekit.parsers.positions import line_at, position_at

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.nodes import Node

MAX_NESTING = 8
SOMETIMES = "it depends on a prop or on state"
_SIDES = {"": [""], "x": ["-inline"], "y": ["-block"], "t": ["-top"], "r": ["-right"], "b": ["-bottom"], "l": ["-left"]}
_SX_NAMES = {"bgcolor": "background-color"} | {
    f"{box[0]}{side}": f"{box}{ending}" for box in ("margin", "padding") for side, (ending,) in _SIDES.items()
}
_GENERATED = re.compile(rf"{re.escape(SELF)}\d*")
_NESTED_KEY = re.compile(r"[&:.#>\[*@ ]")


def shown(text: str) -> str:
    """A selector or name as a person would write it."""
    return text if text.isascii() else _GENERATED.sub("&", text.replace(f":{HOLE}", "")).replace(HOLE, "…")


class Own(NamedTuple):
    rule: Rule
    """`SELF` in its selectors is the element."""
    doubt: str = ""


class OwnStyles:
    def __init__(self, index: Index, fills_holes: bool = False) -> None:
        """With `fills_holes`, a template's rule is cut into pieces, between which its fragments' rules stand."""
        self._index, self._fills_holes = index, fills_holes
        self._template = cache(self._read_template)

    def inline(self, node: Node) -> list[Own]:
        field = node.props.fields.get("style")
        return list(self._of(field.value, node, field, "style", 0)) if field else []

    def layers(self, node: Node) -> Iterator[tuple[str, list[Own]]]:
        """Each generated class of a node and its rules, the one that wins last. A prop's class has no name."""
        for layer in node.styled:
            yield styled_name(layer), list(self._of(layer, node, None, "styled", 0))
        for prop in ("css", "sx"):
            if field := node.props.fields.get(prop):
                yield "", list(self._of(field.value, node, field, prop, 0))

    def _of(self, value: Value, node: Node, field: Field | None, head: str, depth: int) -> Iterator[Own]:
        choices = options(value) if depth < MAX_NESTING else ()
        for option in choices:
            for own in self._of_one(option, node, field, head, depth + 1):
                yield own._replace(doubt=SOMETIMES) if len(choices) > 1 else own

    def _of_one(self, value: Value, node: Node, field: Field | None, head: str, depth: int) -> Iterator[Own]:
        if isinstance(value, StyledClass | Items):
            for each in value.styles if isinstance(value, StyledClass) else value.items:
                yield from self._of(each, node, field, head, depth)
        elif isinstance(value, Maybe):
            yield from (own._replace(doubt=SOMETIMES) for own in self._of(value.item, node, field, head, depth))
        elif type(value) is Closure:
            yield from self._of(given_props(value, node), node, field, head, depth)
        elif type(value) is Obj:
            yield from map(Own, self._record(value, field, (SELF,), (), head, depth))
        elif isinstance(value, Const | Joined) and value.path and truth(value):
            rules = self._template(value.path, value.start, value.end, head)
            named = (_with_components(rule, value) for rule in rules)
            if self._fills_holes and isinstance(value, Joined) and depth < MAX_NESTING:
                holes = Holes(value, self._index.source(value.path), node)
                yield from (own for rule in named for own in self._filled(rule, holes, node, depth))
            else:
                yield from map(Own, named)

    def _filled(self, rule: Rule, holes: Holes, node: Node, depth: int) -> Iterator[Own]:
        piece: list[Declaration] = []
        for declaration in rule.declarations:
            fragments = holes.fragments(declaration)
            if fragments is None:
                piece.append(holes.filled(declaration))
                continue
            yield Own(rule._replace(declarations=tuple(piece)))
            piece = []
            for inner, doubt in (own for each in fragments for own in self._of(each, node, None, "styled", depth)):
                selectors = tuple(each.replace(SELF, outer, 1) for outer in rule.selectors for each in inner.selectors)
                yield Own(inner._replace(selectors=selectors, conditions=rule.conditions + inner.conditions), doubt)
        yield Own(rule._replace(declarations=tuple(piece)))

    def _read_template(self, path: str, start: int, end: int, head: str) -> list[Rule]:
        source = self._index.source(path)
        is_quoted = source[start : start + 1] in b"`'\""
        sheet, _ = parse_sheet(source, "template", start + is_quoted, end - is_quoted, path)
        return [rule._replace(head=rule.head or head) for rule in sheet.rules]

    def _record(
        self,
        record: Obj,
        holder: Field | None,
        selectors: tuple[str, ...],
        when: tuple[str, ...],
        head: str,
        depth: int,
    ) -> Iterator[Rule]:
        fields = {key: field for key, field in record.fields.items() if field.entry}
        path, start, end = record.path, record.start, record.end
        if not path and (anchor := holder if holder and holder.entry else next(iter(fields.values()), None)):
            assert anchor.entry
            path, start, end = anchor.path, anchor.entry.start, anchor.entry.end
        if not path or depth > MAX_NESTING:
            return
        declarations, nested = [], []
        for key, field in fields.items():
            inner = field.value
            is_block = type(inner) is Obj and head != "style" and (_NESTED_KEY.search(key) or not key.isidentifier())
            if is_block or (type(inner) is Obj and head == "styled"):
                nested.append((key, field, inner))
            elif not is_null(inner):
                declarations.append(self._declaration(key, field, path, head))
        line, column = position_at(self._index.source(path), start)
        yield Rule(selectors, tuple(declarations), when, "", start, end, start + 1, end - 1, line, column, head, path)
        for key, field, inner in nested:
            assert type(inner) is Obj
            if key.startswith("@") or not key.isprintable():
                condition = key if key.isprintable() else self._written(field).partition("]")[0] + "]"
                yield from self._record(inner, field, selectors, (*when, condition), head, depth + 1)
            else:
                below = nest(selectors, f"&{key}" if key.startswith(":") else key, native=False)
                yield from self._record(inner, field, below, when, head, depth + 1)

    def _written(self, field: Field) -> str:
        assert field.entry
        return self._index.source(field.path)[field.entry.start : field.entry.end].decode(errors="replace")

    def _declaration(self, key: str, field: Field, rule_path: str, head: str) -> Declaration:
        entry, value = field.entry, field.value
        assert entry
        name = (_SX_NAMES.get(key) if head == "sx" else None) or (css_name(key) if key.isprintable() else HOLE)
        text = text_of(value) or self._written(field).partition(":")[2].strip() or key
        is_literal = type(value) is Const and value.path == field.path and entry.start <= value.start < entry.end
        span = (value.start, value.end) if type(value) is Const and is_literal else (entry.start, entry.end)
        line = line_at(self._index.source(field.path), entry.start)
        plain = text.removesuffix("!important").rstrip()
        return Declaration(
            name, plain, plain != text, entry.start, entry.end, *span, line, field.path * (field.path != rule_path)
        )


def _with_components(rule: Rule, template: Const | Joined) -> Rule:
    """Put the classes of the styled components that a template names in the holes of a rule's selectors."""
    if not isinstance(template, Joined) or not any(f".{HOLE}" in selector for selector in rule.selectors):
        return rule
    named = {styled_name(part.layer): None for part in template.parts if type(part) is Styled}
    if not named:
        return rule
    # With several, which hole holds which is not known; an unknown pseudo-class makes the match a maybe.
    classes = ", ".join(f".{name}" for name in named)
    either = classes if len(named) == 1 else f":is({classes}):{HOLE}"
    return rule._replace(selectors=tuple(selector.replace(f".{HOLE}", either) for selector in rule.selectors))
