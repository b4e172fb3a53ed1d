"""Lower JavaScript expressions, JSX included, to the summary language.

Invariant: code that cannot affect what is rendered (handlers, effects, types) is passed over unless it holds markup.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from scopekit.parsers.javascript.mutations import Mutations
from scopekit.parsers.javascript.statements import Body
from scopekit.parsers.javascript.style_names import STYLE_NAME, with_style_names
from scopekit.parsers.javascript.text import jsx_text, markup_value, string_value
from scopekit.parsers.positions import Columns
from scopekit.parsers.summary import (
    NOTHING,
    UNKNOWN_EXPR,
    Argument,
    Array,
    Block,
    Call,
    Choice,
    Diagnostic,
    Element,
    Entry,
    Expr,
    Function,
    Import,
    Literal,
    Member,
    Name,
    Operation,
    Record,
    Spread,
    Template,
    Without,
)

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_NESTING = 128  # Levels of expression or statement. Hand-written files stay under 70.

_MARKUP = re.compile(rb"</|/>|createElement\(|import\(")
_HANDLER = re.compile(r"on[A-Z]|ref$")
_OPERATORS = {b"===": "==", b"!==": "!="} | {
    symbol.encode(): symbol for symbol in ("&&", "||", "??", "==", "!=", "+", "-", "<", "<=", ">", ">=")
}
_REACT_NAMES = {"class": "className", "for": "htmlFor"}  # Preact and Solid spell them as HTML does.
_MOUNT_CALLS = {"render", "hydrate", "hydrateRoot"}
FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "method_definition"}


class Lowering:
    """One file's lowering, and what it collects on the way."""

    def __init__(self, source: bytes, root: Node | None = None) -> None:
        self.source = source
        self.mutations = Mutations(source, root)
        self.elements: list[Element] = []
        self.functions: list[Function] = []
        self.mounts: list[Expr] = []
        self.imports: list[str] = []
        self.too_deep: Diagnostic | None = None
        self.depth = 0
        self._columns = Columns(source)
        self._has_style_names = STYLE_NAME.encode() in source
        self._names: dict[bytes, Name] = {}

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def has_markup(self, node: Node) -> bool:
        return _MARKUP.search(self.source, node.start_byte, node.end_byte) is not None

    def enter(self, node: Node) -> bool:
        """Go one level deeper, or note that the limit forbids it."""
        if self.depth < MAX_NESTING:
            self.depth += 1
            return True
        if self.too_deep is None and self.has_markup(node):
            message = f"Code nested more than {MAX_NESTING} deep is not read. Split it into components."
            self.too_deep = Diagnostic("too-deep", message, node.start_point.row + 1)
        return False

    def lower(self, node: Node | None, name: str = "") -> Expr:
        """`name` is what an anonymous function here would be called."""
        if node is None:
            return UNKNOWN_EXPR
        kind = node.type
        if kind == "identifier":
            return self.name(node)
        if not self.enter(node):
            return UNKNOWN_EXPR
        if kind in FUNCTIONS:
            value = self.function(node, name)
        elif kind == "call_expression":
            value = self._call(node, name)
        else:
            value = _RULES.get(kind, Lowering.salvage)(self, node)
        self.depth -= 1
        return value

    def salvage(self, node: Node) -> Expr:
        """Collect the elements inside code whose value is not followed."""
        if node.type == "jsx_opening_element":
            self._element(node, node, ())
        elif self.has_markup(node) or node.is_error:
            for child in node.named_children:
                self.lower(child)
        return UNKNOWN_EXPR

    def name(self, node: Node) -> Name:
        raw = self.source[node.start_byte : node.end_byte]
        known = self._names.get(raw)
        if known is None:
            known = self._names[raw] = Name(raw.decode(errors="replace"))
        return known

    def string(self, node: Node) -> Literal:
        start, end = node.start_byte, node.end_byte
        return Literal(string_value(self.source[start + 1 : end - 1]), start, end)

    def _number(self, node: Node) -> Expr:
        try:
            return Literal(float(self.source[node.start_byte : node.end_byte]), node.start_byte, node.end_byte)
        except ValueError:
            return UNKNOWN_EXPR

    def _template(self, node: Node) -> Expr:
        start, end = node.start_byte, node.end_byte
        parts: list[Expr] = []
        at = start + 1
        for child in node.named_children:
            if child.type == "template_substitution":
                parts += (self._chunk(at, child.start_byte), self._inner(child))
                at = child.end_byte
        last = self._chunk(at, end - 1)
        return Template((*parts, last), start, end) if parts else Literal(last.value, start, end)

    def _chunk(self, start: int, end: int) -> Literal:
        return Literal(string_value(self.source[start:end].replace(b"\r\n", b"\n")), start, end)

    def _inner(self, node: Node) -> Expr:
        for child in node.named_children:
            if child.type != "comment":
                return self.lower(child)
        return NOTHING

    def _member(self, node: Node) -> Expr:
        parts = node.named_children
        if parts[0].type in ("as_expression", "satisfies_expression"):
            return self.lower(parts[0])  # The grammar cuts `x as () => A.B.C` before `.C`, which is part of the type.
        return Member(self.lower(parts[0]), self.name(parts[-1]).name)

    def _subscript(self, node: Node) -> Expr:
        return Member(self.lower(node.child_by_field_name("object")), self.lower(node.child_by_field_name("index")))

    def _binary(self, node: Node) -> Expr:
        symbol = node.child_by_field_name("operator")
        operator = symbol and _OPERATORS.get(self.source[symbol.start_byte : symbol.end_byte])
        if not operator:
            return self.salvage(node)
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        return Operation(operator, self.lower(left), self.lower(right))

    def _unary(self, node: Node) -> Expr:
        symbol = node.children[0].type
        value = self.lower(node.child_by_field_name("argument"))
        if symbol == "!":
            return Operation("!", value, NOTHING)
        if symbol == "typeof":
            return Call(Name("typeof"), (value,))
        if symbol == "-" and type(value) is Literal and isinstance(value.value, float):
            return Literal(-value.value, node.start_byte, node.end_byte)
        return UNKNOWN_EXPR

    def _ternary(self, node: Node) -> Expr:
        field = node.child_by_field_name
        return Choice(
            self.lower(field("condition")), self.lower(field("consequence")), self.lower(field("alternative"))
        )

    def _items(self, node: Node, name: str = "") -> tuple[Expr | Spread, ...]:
        items: list[Expr | Spread] = []
        for child in node.named_children:
            kind = child.type
            if kind == "spread_element":
                items.append(Spread(self._inner(child)))
            elif kind != "comment":
                items.append(self.lower(child, name))
        return tuple(items)

    def key(self, node: Node | None) -> str | Expr:
        if node is None:
            return UNKNOWN_EXPR
        kind = node.type
        if kind == "string":
            return str(self.string(node).value)
        return self._inner(node) if kind == "computed_property_name" else self.name(node).name

    def _object(self, node: Node) -> Expr:
        entries: list[Entry | Spread] = []
        for child in node.named_children:
            kind = child.type
            if kind == "pair":
                parts = child.named_children
                key = self.key(parts[0])
                value = self.lower(parts[-1], key if isinstance(key, str) else "")
            elif kind == "shorthand_property_identifier":
                value = self.name(child)
                key = value.name
            elif kind == "method_definition":
                key, value = self.key(child.child_by_field_name("name")), self.lower(child)
            else:
                if kind == "spread_element":
                    entries.append(Spread(self._inner(child)))
                elif child.is_error:
                    self.salvage(child)
                continue
            entries.append(Entry(key, value, child.start_byte, child.end_byte))
        return Record(tuple(entries), node.start_byte, node.end_byte)

    def _call(self, node: Node, name: str) -> Expr:
        target, given = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if target is None or given is None:
            return self.salvage(node)
        callee = self.lower(target)
        called = callee.name if type(callee) is Name else callee.key if type(callee) is Member else ""
        if given.type == "template_string":
            return Call(callee, (self._template(given),))
        if called == "useCallback" and not self.has_markup(given):
            return UNKNOWN_EXPR
        # `const Card = memo(() => ...)` defines Card, but `const rows = list.map(() => ...)` names no function.
        arguments = self._items(given, name if name[:1].isupper() else "")
        first = arguments[0] if arguments else None
        if (called == "require" or target.type == "import") and type(first) is Literal:
            self.imports.append(str(first.value))
            return Import(str(first.value), "*")
        if (
            called == "createElement"
            and first is not None
            and type(first) is not Record
            and not self.text(target).lower().count("doc")
        ):
            return self._created(node, given, arguments)
        if called in _MOUNT_CALLS:
            self.mounts += [argument for argument in arguments if type(argument) is Element]
        return Call(callee, arguments, node.end_byte)

    def _created(self, node: Node, given: Node, arguments: tuple[Expr | Spread, ...]) -> Expr:
        kind, props, *children = [part.value if type(part) is Spread else part for part in (*arguments, NOTHING)]
        assert not isinstance(kind, Spread) and not isinstance(props, Spread)
        tag = kind.value if type(kind) is Literal and isinstance(kind.value, str) else kind
        label = tag if isinstance(tag, str) else self.text(given.named_children[0])
        attributes = props.entries if type(props) is Record else (Spread(props),)
        content = tuple(child for child in children[:-1] if not isinstance(child, Spread))
        return self._keep(node, tag, label, attributes, content)

    def _jsx_element(self, node: Node) -> Expr:
        opening, *inside = node.named_children
        children: list[Expr] = []
        at = opening.end_byte
        for child in inside:
            kind = child.type
            if kind == "jsx_text" or kind == "html_character_reference":
                continue
            start = child.start_byte
            if start > at:
                text = jsx_text(self.source, at, start)
                if text[0]:
                    children.append(Literal(*text))
            at = child.end_byte
            if kind != "jsx_closing_element":
                value = self._inner(child) if kind == "jsx_expression" else self.lower(child)
                if value is not NOTHING:
                    children.append(value)
        return self._element(node, opening, tuple(children))

    def _element(self, node: Node, opening: Node, children: tuple[Expr, ...]) -> Expr:
        named = opening.child_by_field_name("name")
        if named is None:
            return Element("", "", (), children, node.start_byte, node.end_byte, 0, 0)
        label = self.name(named).name
        tag: str | Expr = label
        if "." in label or not (label[:1].islower() or "-" in label):
            first, *rest = label.split(".")
            tag = Name(first)
            for part in rest:
                tag = Member(tag, part)
        attributes: list[Entry | Spread] = []
        for child in opening.named_children:
            kind = child.type
            if kind == "jsx_attribute":
                attributes.append(self._attribute(child, tag is label))
            elif kind == "jsx_expression":
                attributes.append(Spread(self._inner(child)))
        if self._has_style_names:
            attributes = with_style_names(attributes, self.imports, tag is label)
        return self._keep(node, tag, label, tuple(attributes), children)

    def _attribute(self, node: Node, is_tag: bool) -> Entry:
        parts = node.named_children
        key, given = self.name(parts[0]).name, parts[-1]
        start, end = node.start_byte, node.end_byte
        value: Expr
        if len(parts) == 1:
            value = Literal(True, start, end)
        elif given.type == "string":
            at = given.start_byte
            text = self.source[at + 1 : end - 1].decode(errors="replace")
            value = Literal(markup_value(text.replace("\r\n", "\n")), at, end)
        elif _HANDLER.match(key) and not self.has_markup(given):
            value = UNKNOWN_EXPR
        else:
            value = self._inner(given) if given.type == "jsx_expression" else self.lower(given)
        return Entry(_REACT_NAMES.get(key, key) if is_tag else key, value, start, end)

    def _keep(
        self, node: Node, tag: str | Expr, label: str, attributes: tuple[Entry | Spread, ...], content: tuple[Expr, ...]
    ) -> Element:
        start = node.start_byte
        row, offset = node.start_point
        column = self._columns.at(start - offset, start)
        element = Element(tag, label, attributes, content, start, node.end_byte, row + 1, column)
        self.elements.append(element)
        return element

    def function(self, node: Node, name: str) -> Expr:
        field = node.child_by_field_name
        own_name, body = field("name"), field("body")
        if body is None or (self.source.startswith(b"async ", node.start_byte) and not self.has_markup(body)):
            return UNKNOWN_EXPR
        before = len(self.elements)
        bindings = self.parameters(node)
        result = Body(self, bindings).run(body) if body.type == "statement_block" else self.lower(body)
        self.mutations.apply(bindings, node.start_byte, node.end_byte)
        function = Function(
            self.text(own_name) if own_name else name, Block(bindings, result), node.start_byte, node.end_byte
        )
        if len(self.elements) > before:
            self.functions.append(function)
        return function

    def parameters(self, function: Node) -> dict[str, Expr]:
        bindings: dict[str, Expr] = {}
        listed = function.child_by_field_name("parameters")
        given = listed.named_children if listed else [function.child_by_field_name("parameter")]
        for position, parameter in enumerate(part for part in given if part and part.type != "comment"):
            value: Expr = Argument(position)
            if self.source.startswith(b"...", parameter.start_byte):
                value = Call(Member(Name("arguments"), "slice"), (Literal(float(position), 0, 0),))
            self.bind(parameter, value, bindings)
        return bindings

    def bind(self, pattern: Node | None, value: Expr, bindings: dict[str, Expr]) -> None:
        """Bind each name in a destructuring pattern to its part of `value`."""
        if pattern is None:
            return
        kind, field = pattern.type, pattern.child_by_field_name
        if kind == "identifier" or kind == "shorthand_property_identifier_pattern":
            bindings[self.name(pattern).name] = value
        elif not self.enter(pattern):
            return
        else:
            if kind in ("required_parameter", "optional_parameter"):
                default = field("value")
                self.bind(field("pattern"), Operation("??", value, self.lower(default)) if default else value, bindings)
            elif kind in ("assignment_pattern", "object_assignment_pattern"):
                self.bind(field("left"), Operation("??", value, self.lower(field("right"))), bindings)
            elif kind == "rest_pattern":
                self.bind(pattern.named_children[0], value, bindings)
            elif kind in ("object_pattern", "array_pattern"):
                if type(value) not in (Name, Argument):  # Evaluate the source once, however many names it feeds.
                    holder = f"#{pattern.start_byte}"
                    bindings[holder], value = value, Name(holder)
                (self._bind_keys if kind == "object_pattern" else self._bind_items)(pattern, value, bindings)
            self.depth -= 1

    def _bind_keys(self, pattern: Node, value: Expr, bindings: dict[str, Expr]) -> None:
        taken: list[str] = []
        for part in pattern.named_children:
            kind = part.type
            if kind == "rest_pattern":
                self.bind(part, Without(value, tuple(taken)), bindings)
            elif kind != "comment":
                key = self.key(part.named_children[0] if part.named_child_count else part)
                if isinstance(key, str):
                    taken.append(key)
                target = part.child_by_field_name("value") if kind == "pair_pattern" else part
                self.bind(target, Member(value, key), bindings)

    def _bind_items(self, pattern: Node, value: Expr, bindings: dict[str, Expr]) -> None:
        position = 0
        for part in pattern.children:
            if part.type == ",":
                position += 1
            elif part.type == "rest_pattern":
                self.bind(part, Call(Member(value, "slice"), (Literal(float(position), 0, 0),)), bindings)
            elif part.is_named:
                self.bind(part, Member(value, str(position)), bindings)

    def component_class(self, node: Node) -> Expr:
        """A class with a `render` method is a function of its props, in which `this` holds the methods."""
        own_name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None or not (self.has_markup(body) or b"render(" in self.source[body.start_byte : body.end_byte]):
            return UNKNOWN_EXPR
        members: list[Entry | Spread] = [Spread(UNKNOWN_EXPR), Entry("props", Argument(0), 0, 0)]
        statics: list[Entry | Spread] = []
        for member in body.named_children:
            field = member.child_by_field_name
            key = self.key(field("name") or field("property"))
            value = self.lower(member if member.type == "method_definition" else field("value"))
            words = {child.type for child in member.children[:3]}
            # Fields other than functions, such as `state`, change while the component lives.
            if "static" in words:
                statics.append(Entry(key, value, member.start_byte, member.end_byte))
            elif type(value) is Function:
                members.append(Entry(key, Call(value, ()) if "get" in words else value, 0, 0))
        block = Block({"this": Record(tuple(members), 0, 0)}, Call(Member(Name("this"), "render"), ()))
        self.mutations.apply(block.bindings, node.start_byte, node.end_byte)
        function = Function(self.text(own_name) if own_name else "", block, node.start_byte, node.end_byte)
        self.functions.append(function)
        return Call(Member(Name("Object"), "assign"), (function, Record(tuple(statics), 0, 0))) if statics else function


def _keyword(value: bool | None) -> Callable[[Lowering, Node], Expr]:
    return lambda _, node: Literal(value, node.start_byte, node.end_byte)


def _statements(lowering: Lowering, node: Node) -> Expr:
    return Body(lowering, {}).run(node)


_RULES: dict[str, Callable[[Lowering, Node], Expr]] = {
    "string": Lowering.string,
    "template_string": Lowering._template,
    "number": Lowering._number,
    "true": _keyword(True),
    "false": _keyword(False),
    "null": _keyword(None),
    "undefined": _keyword(None),
    "this": Lowering.name,
    "member_expression": Lowering._member,
    "subscript_expression": Lowering._subscript,
    "binary_expression": Lowering._binary,
    "unary_expression": Lowering._unary,
    "ternary_expression": Lowering._ternary,
    "object": Lowering._object,
    "array": lambda lowering, node: Array(lowering._items(node)),
    "jsx_element": Lowering._jsx_element,
    "jsx_self_closing_element": lambda lowering, node: lowering._element(node, node, ()),
    "class": Lowering.component_class,
    "class_declaration": Lowering.component_class,
    "statement_block": _statements,
    **dict.fromkeys(
        (
            "parenthesized_expression",
            "as_expression",
            "satisfies_expression",
            "non_null_expression",
            "await_expression",
            "instantiation_expression",
            "spread_element",
        ),
        Lowering._inner,
    ),
}
