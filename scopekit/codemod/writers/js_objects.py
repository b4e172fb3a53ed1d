"""Edit a style object: React's `style`, emotion's and styled-components' objects, and MUI's `sx`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.plan.css_values import as_number, camel_name
from scopekit.codemod.strategies.system import (
    has_shorthands,
    is_in_steps,
    property_of_key,
    shorthand_for,
    takes_plain_numbers,
)
from scopekit.codemod.writers import js_source as js
from scopekit.codemod.writers.placement import place, removable
from scopekit.errors import Refused

if TYPE_CHECKING:
    from tree_sitter import Node

    from scopekit.codemod.plan.draft import Draft

_ENTRIES = ("pair", "shorthand_property_identifier", "spread_element")


def entry_text(draft: Draft, name: str, value: str, *, system: bool = False) -> str:
    key = (system and has_shorthands(draft.original) and shorthand_for(name)) or camel_name(name)
    if key.startswith("--"):
        key = js.string(key, js.usual_quote(draft))
        # React's type for a style has no custom properties.
        key = f"[{key} as string]" if js.is_typescript(draft) and not system else key
    return f"{key}: {_value_text(draft, name, value, None, system)}"


def set_entry(draft: Draft, record: Node, name: str, value: str | None, *, system: bool, last: bool) -> int:
    """With `last`, a spread counts as setting the property, so the entry goes after them all."""
    entries = js.parts(record)
    names = [_property(draft, entry, system, last) for entry in entries]
    start, version = record.start_byte, draft.version
    if value is None:
        gone = removable(names, name, draft.where(start))
        _remove(draft, [entries[index].start_byte for index in gone], version)
        return start

    placement = place(names, name)
    text = entry_text(draft, name, value, system=system)
    if placement.replace is not None:
        entry = entries[placement.replace]
        at, old = entry.start_byte, entry.child_by_field_name("value")
        if old is None:
            draft.insert(entry.end_byte, f": {_value_text(draft, name, value, None, system)}")
        else:
            draft.splice(old.start_byte, old.end_byte, _value_text(draft, name, value, js.unwrapped(old), system))
    elif placement.after is not None:
        at = js.append_item(draft, entries[placement.after], text)
    elif own := [entry for entry in entries if entry.type != "spread_element"]:
        at = js.append_item(draft, own[-1], text)
    elif entries:
        at = js.prepend_item(draft, entries[0], text)
    else:
        at = js.fill_braces(draft, record, text)
    written = draft.version
    _remove(draft, [entries[index].start_byte for index in placement.remove], version)
    return draft.follow(at, written)


def nested_record(draft: Draft, record: Node, selector: str) -> Node | None:
    for entry in reversed(js.parts(record)):
        value = entry.child_by_field_name("value")
        if value and value.type == "object" and js.text_of(draft, entry.child_by_field_name("key"))[1:-1] == selector:
            return value
    return None


def _remove(draft: Draft, starts: list[int], version: int) -> None:
    for start in reversed(starts):
        if entry := js.around(draft, draft.follow(start, version), _ENTRIES):
            js.remove_item(draft, entry)


def _property(draft: Draft, entry: Node, system: bool, last: bool) -> str | None:
    """The entry's CSS property, None if it may be any, and "" if it is none."""
    if entry.type == "spread_element":
        return None if last else ""
    key = entry.child_by_field_name("key") or entry
    if key.type == "computed_property_name":
        key = js.unwrapped(js.parts(key)[0])
        if key.type != "string":
            return None if last else ""
    found = re.fullmatch(r"""["']?([\w-]+)["']?""", js.text_of(draft, key))
    return property_of_key(found[1], system=system) if found else ""


def _value_text(draft: Draft, name: str, value: str, old: Node | None, system: bool) -> str:
    if old is not None and old.type in ("object", "array"):
        where = draft.where(old.start_byte)
        raise Refused("responsive-value", f"{name} has a value for each breakpoint at {where}.")
    if system and is_in_steps(name, value):
        return value
    written = js.text_of(draft, old)
    number = as_number(name, value)
    was_measured = re.fullmatch(r"""["'][-\d.]+(?:px)?["']""", written)
    if number and not was_measured and (not system or takes_plain_numbers(name, float(number))):
        return number
    if system and value == "grey":
        value = "gray"  # The same colour; `grey` would be looked up in the palette.
    return js.string(value, written[0] if old is not None and old.type == "string" else js.usual_quote(draft))
