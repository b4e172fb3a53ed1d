"""Give a plain function that returns markup a last parameter of options, and pass one of them in one call.

Invariant: every use of the function is a call in its own file that stops short of that parameter, or means to fill it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.writers import js_objects
from scopekit.codemod.writers import js_source as js
from scopekit.errors import Refused

if TYPE_CHECKING:
    from tree_sitter import Node

    from scopekit.codemod.plan.draft import Draft
    from scopekit.codemod.writers.base import Option

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_OPTIONS = re.compile(r"\{.*\}\s*=\s*\{\s*\}", re.DOTALL)


def add_options(draft: Draft, start: int) -> tuple[int, int]:
    """The offset and the position of the options parameter of the function at `start`, which is added if missing."""
    function = js.around(draft, start, _FUNCTIONS)
    if function is None:
        raise _refusal(draft, start, "is a method")
    parameters, lone = function.child_by_field_name("parameters"), function.child_by_field_name("parameter")
    listed = js.parts(parameters) if parameters else [lone] if lone else []
    calls = _calls_of(draft, function)
    if listed and _OPTIONS.fullmatch(js.text_of(draft, listed[-1])):
        return listed[-1].start_byte, len(listed) - 1
    is_variadic = any(js.text_of(draft, each).startswith("...") for each in listed)
    if is_variadic or js.words(draft, function, "arguments") or any(len(given) > len(listed) for given in calls):
        raise _refusal(draft, start, "takes any number of arguments")
    if lone:
        draft.splice(lone.start_byte, lone.end_byte, f"({js.text_of(draft, lone)}, {{}} = {{}})")
        return lone.end_byte + len("(, "), 1
    assert parameters
    return _append(draft, parameters, "{} = {}"), len(listed)


def _calls_of(draft: Draft, function: Node) -> list[list[Node]]:
    """The arguments of each call, if calls are all that is done with the function."""
    holder = function if function.type == "function_declaration" else function.parent
    name = holder and holder.child_by_field_name("name")
    if not (holder and name) or holder.type not in ("function_declaration", "variable_declarator"):
        raise _refusal(draft, function.start_byte, "has no name of its own")
    statement = holder if holder is function else holder.parent
    if statement and statement.parent and statement.parent.type == "export_statement":
        raise _refusal(draft, function.start_byte, "is exported")
    if holder.child_by_field_name("type"):
        raise _refusal(draft, function.start_byte, "has a declared type")
    calls = []
    for word in js.words(draft, js.root_of(draft), js.text_of(draft, name)):
        if word == name or word.type not in ("identifier", "shorthand_property_identifier"):
            continue
        given = word.parent and word.parent.type == "call_expression" and word.parent.child_by_field_name("arguments")
        if not given or any(each.type == "spread_element" for each in js.parts(given)):
            raise _refusal(draft, function.start_byte, f"may get other arguments at {draft.where(word.start_byte)}")
        calls.append(js.parts(given))
    return calls


def set_option(draft: Draft, option: Option, text: str) -> int:
    record = _options_in(draft, option.closing, option.position)
    if old := _value_in(draft, record, option.name):
        draft.splice(old.start_byte, old.end_byte, text)
        return old.start_byte
    entries, entry = js.parts(record), f"{option.name}: {text}"
    return js.append_item(draft, entries[-1], entry) if entries else js.fill_braces(draft, record, entry)


def set_option_style(draft: Draft, option: Option, name: str, value: str) -> int:
    version = draft.version
    old = _value_in(draft, _options_in(draft, option.closing, option.position), option.name)
    if old is None:
        entry = js_objects.entry_text(draft, name, value)
        return set_option(draft, option._replace(closing=draft.follow(option.closing, version)), f"{{ {entry} }}")
    if old.type != "object":
        raise Refused("computed-style", f"The {option.name} at {draft.where(old.start_byte)} is computed.")
    return js_objects.set_entry(draft, old, name, value, system=False, last=True)


def _options_in(draft: Draft, closing: int, position: int) -> Node:
    arguments, version = js.around(draft, closing, ("arguments",)), draft.version
    assert arguments
    given = js.parts(arguments)
    if len(given) <= position:
        _append(draft, arguments, "undefined, " * (position - len(given)) + "{}")
        return _options_in(draft, draft.follow(closing, version), position)
    record = given[position]
    if record.type != "object" or any(each.type != "pair" for each in js.parts(record)):
        raise Refused("computed-style", f"The options at {draft.where(record.start_byte)} are computed.")
    return record


def _value_in(draft: Draft, record: Node, option: str) -> Node | None:
    entries = reversed(js.parts(record))
    named = (each for each in entries if js.text_of(draft, each.child_by_field_name("key")).strip("'\"") == option)
    return next((each.child_by_field_name("value") for each in named), None)


def _append(draft: Draft, parentheses: Node, text: str) -> int:
    if items := js.parts(parentheses):
        return js.append_item(draft, items[-1], text)
    draft.insert(parentheses.start_byte + 1, text)
    return parentheses.start_byte + 1


def _refusal(draft: Draft, start: int, why: str) -> Refused:
    return Refused("no-pass-through", f"the function at {draft.where(start)} {why}")
