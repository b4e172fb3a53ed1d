"""Find or add the prop by which a function component lets its caller style one of its elements.

Invariant: a prop counts only if it goes to that one attribute and nowhere else, and an added prop changes nothing for
a caller that does not pass it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.writers import js_source as js
from scopekit.errors import Refused

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from tree_sitter import Node

    from scopekit.codemod.plan.draft import Draft

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "class_declaration", "class")
_REFERENCES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_EMPTY_DEFAULTS = ("", "{}", "''", '""', "[]", "undefined", "null")


class Component:
    """A component's parameter, and the uses that its body makes of it."""

    def __init__(self, draft: Draft, start: int, tag: Node) -> None:
        function = js.around(draft, start, _FUNCTIONS)
        if function is None or function.type.startswith("class") or not js.holds(function, tag):
            raise Refused(
                "no-pass-through",
                f"The element at {draft.where(tag.start_byte)} is not written in a function component's body.",
            )
        self.draft, self.function, self.tag = draft, function, tag
        self.parameters = function.child_by_field_name("parameters")
        listed = js.parts(self.parameters) if self.parameters else [function.child_by_field_name("parameter")]
        # Given the offset of a later parameter, that one holds the props: they are a helper's options.
        self.position = next((at for at, node in enumerate(listed) if node and node.start_byte == start), 0)
        self.parameter = listed[self.position] if listed else None
        self.pattern = self.parameter and (
            self.parameter.child_by_field_name("pattern")
            or self.parameter.child_by_field_name("left")
            or self.parameter
        )
        self.rest = ""
        self.props: dict[str, str] = {}
        """The prop that each local name stands for, leaving out those with a default that would be lost."""
        self.taken: set[str] = set()
        if self.pattern is not None:
            self._read(self.pattern)
        body = function.child_by_field_name("body")
        for statement in js.parts(body) if body and self.rest and not self.taken else ():
            for declarator in js.parts(statement) if statement.type == "lexical_declaration" else ():
                value, name = declarator.child_by_field_name("value"), declarator.child_by_field_name("name")
                if js.text_of(draft, value) == self.rest and name and name.type == "object_pattern":
                    if len(self.uses(self.rest)) == 1:
                        self.rest, self.pattern = "", name
                        self._read(name)
                    return

    def _read(self, pattern: Node) -> None:
        draft = self.draft
        if pattern.type == "identifier":
            self.rest = js.text_of(draft, pattern)
        for item in js.parts(pattern):
            if item.type == "rest_pattern":
                self.rest = js.text_of(draft, js.parts(item)[0])
                continue
            target = item.child_by_field_name("value") or item
            local = js.text_of(draft, target.child_by_field_name("left") or target)
            prop = js.text_of(draft, item.child_by_field_name("key")) or local
            self.taken.add(prop)
            if js.text_of(draft, target.child_by_field_name("right")) in _EMPTY_DEFAULTS:
                self.props[local] = prop

    def uses(self, name: str) -> list[Node]:
        declared = [node for node in (self.parameter, self.pattern) if node is not None]
        return [
            node
            for node in js.words(self.draft, self.function, name)
            if node.type in _REFERENCES and not any(js.holds(outer, node) for outer in declared)
        ]

    def passed_prop(self, attribute: str, given: Collection[str]) -> str | None:
        draft = self.draft
        written = js.attribute_named(draft, self.tag, attribute)
        spread = next(
            (node for node in js.attributes_of(self.tag) if js.text_of(draft, js.parts(node)[0]) == f"...{self.rest}"),
            None,
        )
        if spread is not None and attribute not in self.taken:
            overrides = written is not None and spread.start_byte > written.start_byte
            if written is None or (overrides and attribute in given):
                return attribute if self._rest_goes_only_here(spread, attribute) else None
            if overrides:
                return None  # Passing it would replace what the component sets for itself.
        value = written and js.value_of(written)
        if written is None or value is None:
            return None
        for carrier in _carriers(draft, value, attribute):
            owner, _, member = js.text_of(draft, carrier).replace("?.", ".").partition(".")
            if not member and owner in self.props:
                prop, uses = self.props[owner], self.uses(owner)
            elif owner == self.rest and member.isidentifier():
                prop, uses = member, [use for use in self.uses(owner) if self._member(use) in (member, "")]
            else:
                continue
            here = [written, *([spread] if spread else [])]
            if all(any(js.holds(node, use) for node in here) or _apart(use, written) for use in uses):
                return prop
        return None

    def _member(self, use: Node) -> str:
        parent = use.parent
        return js.text_of(self.draft, parent.child_by_field_name("property")) if parent else ""

    def _rest_goes_only_here(self, spread: Node, attribute: str) -> bool:
        return all(
            js.holds(spread, use) or _apart(use, spread) or self._member(use) not in ("", attribute)
            for use in self.uses(self.rest)
        )

    def free_name(self, names: Sequence[str]) -> str:
        def is_used(word: Node) -> bool:
            parent = word.parent.type if word.parent else ""
            return word.type in _REFERENCES or parent in ("member_expression", "pair_pattern", "property_signature")

        for name in names:
            if name not in self.taken and not any(map(is_used, js.words(self.draft, self.function, name))):
                return name
        raise Refused("no-pass-through", f"{self.draft.where(self.function.start_byte)} has no free name for a prop.")

    def declare(self, name: str, kind: str, default: str = "") -> None:
        """Add an optional prop to the parameter and, in TypeScript, to its type."""
        draft, pattern, version = self.draft, self.pattern, self.draft.version
        start, item = self.function.start_byte, f"{name} = {default}" if default else name
        if pattern is None and self.parameters is not None:
            draft.insert(self.parameters.start_byte + 1, f"{{ {item} }}")
        elif pattern is not None and pattern.type == "identifier":
            text = f"{{ {item}, ...{self.rest} }}"
            draft.splice(pattern.start_byte, pattern.end_byte, text if self.parameters else f"({text})")
        elif pattern is not None and pattern.type == "object_pattern":
            items = js.parts(pattern)
            if named := [node for node in items if node.type != "rest_pattern"]:
                js.append_item(draft, named[-1], item)
            elif items:
                js.prepend_item(draft, items[0], item)
            else:
                js.fill_braces(draft, pattern, item)
        else:
            raise Refused("no-pass-through", f"The props at {draft.where(start)} are taken in an unusual way.")
        if js.is_typescript(draft):
            _declare_type(draft, js.around(draft, draft.follow(start, version), _FUNCTIONS), self.position, name, kind)


def class_at(draft: Draft, start: int) -> Node | None:
    found = js.around(draft, start, _FUNCTIONS)
    if found is None or not found.type.startswith("class"):
        return None
    return found if found.is_named else found.parent  # The keyword has the same type as the expression.


def passed_by_class(draft: Draft, component: Node, tag: Node, attribute: str) -> str | None:
    """The prop that a class reads once, for this attribute: as `this.props.x`, or by `const { x } = this.props`."""
    written, source = js.attribute_named(draft, tag, attribute), js.text_of(draft, component)
    value = written and js.value_of(written)
    if value is None or "...this.props" in source:
        return None
    for carrier in _carriers(draft, value, attribute):
        name = js.text_of(draft, carrier).removeprefix("this.props.")
        uses = re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$=])", source)
        is_taken_apart = re.search(rf"[{{,]\s*{re.escape(name)}\s*(?:,[^{{}}]*)?\}}\s*=\s*this\.props\b", source)
        is_read = is_taken_apart or name != js.text_of(draft, carrier)
        if name.isidentifier() and is_read and len(uses) == 1 + bool(is_taken_apart):
            return name
    return None


def _carriers(draft: Draft, value: Node, attribute: str) -> list[Node]:
    """The parts of an attribute's value that have the last word on it."""
    value = js.unwrapped(value)
    inner, classes = js.parts(value), attribute.lower().endswith("classname")
    if value.type in ("identifier", "member_expression", "shorthand_property_identifier"):
        return [value]
    if value.type == "ternary_expression":
        is_normalising = js.text_of(draft, inner[0]).startswith("Array.isArray(")
        return _carriers(draft, inner[1], attribute) if is_normalising else []
    if value.type == "binary_expression":
        operator = js.text_of(draft, value.child_by_field_name("operator"))
        if operator in ("??", "||") and js.text_of(draft, inner[1]) in _EMPTY_DEFAULTS:
            return _carriers(draft, inner[0], attribute)
        return _carriers(draft, inner[1], attribute) if classes and operator == "+" else []
    if not inner:
        return []
    if value.type in ("spread_element", "array") or (value.type == "object" and inner[-1].type == "spread_element"):
        return _carriers(draft, inner[-1], attribute)
    if classes and value.type in ("call_expression", "arguments", "template_string", "template_substitution", "object"):
        # Of two classes that conflict, tailwind-merge keeps the later.
        inner = inner[-1:] if value.type == "arguments" else inner
        found = [carrier for node in inner for carrier in _carriers(draft, node, attribute)]
        return [carrier for carrier in found if js.text_of(draft, carrier).lower().endswith("classname")]
    return []


def _apart(one: Node, other: Node) -> bool:
    """Whether the two are in branches of which at most one is rendered."""
    shared = next(node for node in js.ancestors(one) if js.holds(node, other))
    if shared.type == "ternary_expression":
        test = js.parts(shared)[0]
        return not js.holds(test, one) and not js.holds(test, other)

    def is_returned(node: Node) -> bool:
        between = [outer.type for outer in js.ancestors(node) if js.holds(shared, outer) and outer != shared]
        return "return_statement" in between and not set(between) & set(_FUNCTIONS)

    return is_returned(one) and is_returned(other)


def _declare_type(draft: Draft, function: Node | None, position: int, name: str, kind: str) -> None:
    parameters = function and function.child_by_field_name("parameters")
    if function is None or parameters is None:
        return None
    parameter, member = js.parts(parameters)[position], f"{name}?: {kind}"
    if annotation := parameter.child_by_field_name("type"):
        return _extend_type(draft, js.parts(annotation)[0], name, member)
    for outer in js.ancestors(function.parent):
        if outer.type == "call_expression" and (arguments := outer.child_by_field_name("type_arguments")):
            listed = js.parts(arguments)
            if js.text_of(draft, outer.child_by_field_name("function")).endswith("forwardRef") and len(listed) == 1:
                return draft.insert(listed[0].end_byte, f", {{ {member} }}")
            return _extend_type(draft, listed[-1], name, member)
        if outer.type == "variable_declarator" and (annotation := outer.child_by_field_name("type")):
            declared = js.parts(annotation)[0]
            if arguments := declared.child_by_field_name("type_arguments"):
                return _extend_type(draft, js.parts(arguments)[0], name, member)
            if js.text_of(draft, declared).endswith(("FC", "FunctionComponent")):
                return draft.insert(declared.end_byte, f"<{{ {member} }}>")
            raise Refused("no-pass-through", f"The type at {draft.where(declared.start_byte)} cannot take a new prop.")
        if outer.type not in ("arguments", "call_expression", "parenthesized_expression", "variable_declarator"):
            break
    pattern = parameter.child_by_field_name("pattern") or parameter
    if len(js.parts(pattern)) == 1:
        draft.insert(pattern.end_byte, f": {{ {member} }}")
    return None


def _extend_type(draft: Draft, declared: Node, name: str, member: str) -> None:
    body = _own_members(draft, declared)
    if body is None or not (members := js.parts(body)):
        loose = declared.type in ("union_type", "conditional_type")
        draft.insert(declared.end_byte, f"{')' * loose} & {{ {member} }}")
        draft.insert(declared.start_byte, "(" * loose)
    elif all(js.text_of(draft, node.child_by_field_name("name")) != name for node in members):
        separator, end = draft.separator(members[-1].start_byte), members[-1].end_byte
        mark = draft.source[end : end + 1].decode(errors="replace")
        if mark in (";", ","):
            draft.insert(draft.past_comment(end + 1) if "\n" in separator else end + 1, separator + member + mark)
        elif "\n" in separator:
            draft.insert(draft.past_comment(end), separator + member)
        else:
            draft.insert(end, f"; {member}")


def _own_members(draft: Draft, declared: Node) -> Node | None:
    """The braces of a props type, if they are in this file and describe this component alone."""
    if declared.type == "object_type":
        return declared
    if declared.type == "intersection_type":
        return next((node for node in js.parts(declared) if node.type == "object_type"), None)
    name = re.escape(js.text_of(draft, declared).encode())
    if declared.type != "type_identifier" or len(re.findall(rb"\b%s\b" % name, draft.source)) != 2:
        return None
    found = re.search(rb"\b(?:type|interface)\s+%s\b" % name, draft.source)
    definition = found and js.around(draft, found.start(), ("type_alias_declaration", "interface_declaration"))
    if definition is None:
        return None
    value = definition.child_by_field_name("value")
    return definition.child_by_field_name("body") if value is None else _own_members(draft, value)
