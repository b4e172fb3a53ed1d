"""The writer for JavaScript and TypeScript."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.writers import js_helpers, js_objects
from scopekit.codemod.writers import js_source as js
from scopekit.codemod.writers.base import Option, Writer
from scopekit.codemod.writers.js_props import Component, class_at, passed_by_class
from scopekit.errors import Refused

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from tree_sitter import Node

    from scopekit.codemod.plan.draft import Draft

_JOINERS = ("cn", "cx", "clsx", "classNames", "classnames", "twMerge", "twJoin")
_TIGHT = ("identifier", "member_expression", "subscript_expression", "call_expression", "parenthesized_expression")
_FUNCTIONS = ("arrow_function", "function_expression")
_STRINGS = ("string", "template_string")


class JsxWriter(Writer):
    def set_attribute(self, element: int, name: str, value: str) -> int:
        draft = self.draft
        tag = js.opening_tag(draft, element)
        text = f"{js.spelling_of(draft, tag, name)}={js.jsx_attribute_value(draft, value, js.attribute_quote(draft))}"
        attribute = js.attribute_named(draft, tag, name)
        if attribute is None:
            return js.add_attribute(draft, tag, text)
        old = js.value_of(attribute)
        if old is not None and old.type == "string":
            return self.set_literal(old.start_byte, old.end_byte, value)
        draft.splice(attribute.start_byte, attribute.end_byte, text)
        return attribute.start_byte

    def add_classes(self, element: int, names: Sequence[str], attribute: str = "className") -> int:
        draft, text = self.draft, " ".join(names)
        value = self._value(element, attribute)
        if value is None:
            return self.set_attribute(element, attribute, text)
        if value.type == "call_expression" and js.text_of(draft, value.child_by_field_name("function")) in _JOINERS:
            # The caller's own classes stay last, so that they go on winning.
            listed = js.parts(js.parts(value)[-1])
            own = [node for node in listed if not js.text_of(draft, node).endswith("className")]
            if not own and listed:
                return js.prepend_item(draft, listed[0], js.string(text, js.usual_quote(draft)))
            if own and own[-1].type != "string":
                return js.append_item(draft, own[-1], js.string(text, js.usual_quote(draft)))
            value = own[-1] if own else value
        if value.type not in _STRINGS:
            raise Refused("computed-class", f"The classes at {draft.where(value.start_byte)} are computed.")
        end = value.end_byte - 1
        gap = "" if end == value.start_byte + 1 or draft.source[end - 1 : end].isspace() else " "
        draft.insert(end, gap + self.escape_within(value.start_byte, value.end_byte, text))
        return end

    def set_style(
        self, element: int, name: str, value: str | None, *, last: bool = False, attribute: str = "style"
    ) -> int:
        return self._set_object(element, attribute, name, value, system=False, last=last)

    def set_system_style(
        self, element: int, name: str, value: str | None, *, last: bool = False, attribute: str = "sx"
    ) -> int:
        return self._set_object(element, attribute, name, value, system=True, last=last)

    def _set_object(
        self, element: int, attribute: str, name: str, value: str | None, *, system: bool, last: bool
    ) -> int:
        draft = self.draft
        old = self._value(element, attribute)
        record = old and js.unwrapped(old)
        if system and record is not None:
            record = _system_record(record, last)
        if record is not None and record.type == "object":
            at = js_objects.set_entry(draft, record, name, value, system=system, last=last)
            return self._drop_if_empty(element, attribute) if value is None else at
        if value is None:
            return element
        return self._add_entry(element, attribute, js_objects.entry_text(draft, name, value, system=system), system)

    def set_part_style(self, element: int, selector: str, name: str, value: str, attribute: str) -> int:
        draft, old = self.draft, self._value(element, attribute)
        record = old and _system_record(js.unwrapped(old), last=True)
        inner = js_objects.entry_text(draft, name, value, system=True)
        entry = f"{js.string(selector, js.usual_quote(draft))}: {{ {inner} }}"
        if record is None or record.type != "object":
            return self._add_entry(element, attribute, entry, system=True)
        if nested := js_objects.nested_record(draft, record, selector):
            return js_objects.set_entry(draft, nested, name, value, system=True, last=True)
        entries = js.parts(record)
        return js.append_item(draft, entries[-1], entry) if entries else js.fill_braces(draft, record, entry)

    def _add_entry(self, element: int, attribute: str, entry: str, system: bool) -> int:
        """To an attribute that is missing, or is no object literal."""
        draft, old = self.draft, self._value(element, attribute)
        record = old and js.unwrapped(old)
        if old is None:
            return js.add_attribute(draft, js.opening_tag(draft, element), f"{attribute}={{{{ {entry} }}}}")
        if system and record is not None and record.type == "array" and js.parts(record):
            return js.append_item(draft, js.parts(record)[-1], f"{{ {entry} }}")
        if system:
            raise Refused("computed-style", f"The {attribute} at {draft.where(old.start_byte)} is computed.")
        return self._spread_with(old, entry)

    def _drop_if_empty(self, element: int, name: str) -> int:
        attribute = js.attribute_named(self.draft, js.opening_tag(self.draft, element), name)
        if attribute is not None and re.fullmatch(r"\w+=\{\s*\{\s*\}\s*\}", js.text_of(self.draft, attribute)):
            self.draft.remove(attribute.start_byte, attribute.end_byte)
        return element

    def _spread_with(self, old: Node, entry: str) -> int:
        """Turn `style={old}` into `style={{ ...old, entry }}`."""
        if js.unwrapped(old).type in (*_FUNCTIONS, *_STRINGS, "array"):
            raise Refused("computed-style", f"The style at {self.draft.where(old.start_byte)} is not an object.")
        before, after = ("{ ...", ", ") if old.type in _TIGHT else ("{ ...(", "), ")
        self.draft.insert(old.end_byte, f"{after}{entry} }}")
        self.draft.insert(old.start_byte, before)
        return old.end_byte + len(before) + len(after)

    def set_entry(self, entry: int, name: str, value: str | None, *, system: bool = False) -> int:
        record = js.around(self.draft, entry, ("object",))
        if record is None:
            raise self.cannot(f"edit the style at line {self.draft.line(entry)}")
        return js_objects.set_entry(self.draft, record, name, value, system=system, last=False)

    def set_text(self, element: int, text: str) -> int:
        draft = self.draft
        tag = js.opening_tag(draft, element)
        closing = (
            tag.parent.child_by_field_name("close_tag") if tag.type == "jsx_opening_element" and tag.parent else None
        )
        if closing is None:
            end = len(draft.source[: tag.end_byte - 2].rstrip())
            name = js.text_of(draft, tag.child_by_field_name("name"))
            draft.splice(end, tag.end_byte, f">{js.jsx_text(draft, text)}</{name}>")
            return end
        return self._replace_run(tag.end_byte, draft.source.index(b"</", closing.start_byte), text, whole=True)

    def _replace_run(self, start: int, end: int, text: str, *, whole: bool) -> int:
        """Keep the space that lays out the source and, unless the run is the whole content, that which parts words."""
        raw = self.draft.source[start:end]
        lead = raw[: len(raw) - len(raw.lstrip())]
        trail = raw[max(len(lead), len(raw.rstrip())) :]
        start += len(lead) if b"\n" in lead or not whole else 0
        end -= len(trail) if b"\n" in trail or not whole else 0
        self.draft.splice(start, end, js.jsx_text(self.draft, text))
        return start

    def set_literal(self, start: int, end: int, text: str) -> int:
        draft = self.draft
        node = js.root_of(draft).named_descendant_for_byte_range(start, end)
        kind, parent = (node.type, node.parent) if node else ("", None)
        in_attribute = parent is not None and parent.type == "jsx_attribute"
        if in_attribute:
            quote = chr(draft.source[start]) if kind == "string" else js.attribute_quote(draft)
            draft.splice(start, end, js.jsx_attribute_value(draft, text, quote))
        elif kind in ("jsx_text", "html_character_reference", "jsx_element", "jsx_expression"):
            outer = next(outer for outer in js.ancestors(node) if outer.type == "jsx_element")
            first, last = outer.children[0].end_byte, outer.children[-1].start_byte
            if draft.source[first:start].strip() or draft.source[end:last].strip():
                return self._replace_run(start, end, text, whole=False)
            return self.set_text(outer.start_byte, text)
        elif kind in ("number", "unary_expression"):
            # Code may do arithmetic on it, or its type may say so.
            if not re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{0,5}[1-9])?", text) or text == "-0":
                raise Refused("computed-text", f"The value at {draft.where(start)} is a number, and {text!r} is not.")
            draft.splice(start, end, text)
        elif kind in _STRINGS and node is not None and node.byte_range == (start, end):
            quote = chr(draft.source[start])
            draft.splice(start, end, f"`{js.escaped(text, quote)}`" if quote == "`" else js.string(text, quote))
        else:
            raise Refused("computed-text", f"The text at {draft.where(start)} is part of a larger expression.")
        return start

    def escape_within(self, start: int, end: int, text: str) -> str:
        literal = js.around(self.draft, min(start + 1, end - 1), _STRINGS)
        if literal is None:
            raise Refused("computed-class", f"The classes at {self.draft.where(start)} are not in a string.")
        quote = chr(self.draft.source[literal.start_byte])
        if literal.parent is not None and literal.parent.type == "jsx_attribute":
            return text.replace(quote, "&quot;" if quote == '"' else "&apos;")
        return js.escaped(text, quote)

    def passed_prop(self, element: int, attribute: str, function: int, given: Collection[str]) -> str | None:
        try:
            if holder := class_at(self.draft, function):
                return passed_by_class(self.draft, holder, js.opening_tag(self.draft, element), attribute)
            return Component(self.draft, function, js.opening_tag(self.draft, element)).passed_prop(attribute, given)
        except Refused:
            return None

    def add_style_prop(self, element: int, attribute: str, function: int, names: Sequence[str]) -> str:
        draft, version = self.draft, self.draft.version
        tag = js.opening_tag(draft, element)
        name = Component(draft, function, tag).free_name(names)
        old = self._value(element, attribute)
        if old is None:
            js.add_attribute(draft, tag, f"{attribute}={{{name}}}")
        elif (record := js.unwrapped(old)).type != "object":
            self._spread_with(old, f"...{name}")
        elif entries := js.parts(record):
            js.append_item(draft, entries[-1], f"...{name}")
        else:
            js.fill_braces(draft, record, f"...{name}")
        self._component(element, function, version).declare(name, "React.CSSProperties")
        return name

    def add_value_prop(
        self, element: int, attribute: str, function: int, names: Sequence[str], default: str | None
    ) -> str:
        draft, version = self.draft, self.draft.version
        tag = js.opening_tag(draft, element)
        name = Component(draft, function, tag).free_name(names)
        written = js.attribute_named(draft, tag, attribute)
        if attribute == "children":
            draft.splice(*_text_span(draft, tag), f"{{{name}}}")
        elif written is None:
            js.add_attribute(draft, tag, f"{attribute}={{{name}}}")
        elif default is not None:
            draft.splice(written.start_byte, written.end_byte, f"{attribute}={{{name}}}")
        else:
            raise Refused("no-pass-through", f"The element at {draft.where(element)} sets {attribute} itself.")
        fallback = "" if default is None else js.string(default, js.usual_quote(draft))
        self._component(element, function, version).declare(name, "string", fallback)
        return name

    def add_options(self, function: int) -> tuple[int, int]:
        return js_helpers.add_options(self.draft, function)

    def set_option_text(self, option: Option, text: str) -> int:
        return js_helpers.set_option(self.draft, option, js.string(text, js.usual_quote(self.draft)))

    def set_option_style(self, option: Option, name: str, value: str) -> int:
        return js_helpers.set_option_style(self.draft, option, name, value)

    def _component(self, element: int, function: int, version: int) -> Component:
        return Component(self.draft, function, js.opening_tag(self.draft, self.draft.follow(element, version)))

    def _value(self, element: int, name: str) -> Node | None:
        attribute = js.attribute_named(self.draft, js.opening_tag(self.draft, element), name)
        return attribute and js.value_of(attribute)


def _text_span(draft: Draft, tag: Node) -> tuple[int, int]:
    """The span of an element's text, which child elements may stand around but not within."""
    children = [node for node in js.parts(tag.parent or tag)[1:-1] if js.text_of(draft, node).strip(" \t\r\n{}'\"")]
    is_text = [
        node.type in ("jsx_text", "html_character_reference")
        or (node.type == "jsx_expression" and [part.type for part in js.parts(node)] == ["string"])
        for node in children
    ]
    run = [node for node, wanted in zip(children, is_text, strict=True) if wanted]
    if not run or not all(is_text[children.index(run[0]) : children.index(run[-1])]):
        raise Refused("mixed-content", f"The text at {draft.where(tag.start_byte)} has several parts.")
    raw = draft.source[run[0].start_byte : run[-1].end_byte]
    start = run[0].start_byte + len(raw) - len(raw.lstrip())
    return start, start + len(raw.strip())


def _system_record(value: Node, last: bool) -> Node:
    """The object to edit in an `sx`, which may also be a function of the theme, or a list."""
    if value.type == "array":
        own = [node for node in js.parts(value) if last or node.type != "spread_element"]
        inner = _system_record(js.unwrapped(own[-1]), last) if own else value
    elif value.type == "arrow_function" and (body := value.child_by_field_name("body")):
        inner = js.unwrapped(body)
    else:
        return value
    return inner if inner.type == "object" else value
