"""The seam between the planner and a syntax.

Invariant: a writer splices a `Draft` and does nothing else. Offsets are those of the draft as it is now, and an
element is named by the offset at which it starts. Writing what is already there changes nothing. What a syntax
cannot say raises `Refused`, and the planner then throws the draft away.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from scopekit.errors import Refused

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from scopekit.codemod.plan.draft import Draft
    from scopekit.graph.interpret.values import Field


class Option(NamedTuple):
    """A key of the record that one call passes to a helper."""

    closing: int
    """The offset of the call's closing parenthesis."""
    position: int
    name: str


class Writer:
    """A method that writes returns the offset of what it wrote."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def set_attribute(self, element: int, name: str, value: str) -> int:
        raise self.cannot("set an attribute")

    def add_classes(self, element: int, names: Sequence[str], attribute: str = "className") -> int:
        """Add to the element's classes, whatever state it is in."""
        raise self.cannot("add a class")

    def set_style(
        self, element: int, name: str, value: str | None, *, last: bool = False, attribute: str = "style"
    ) -> int:
        """Set or remove one CSS property of the element's inline style, or of a prop that becomes one.

        `last` asks that it also beat the styles which are spread into the element's own.
        """
        raise self.cannot("set an inline style")

    def set_system_style(
        self, element: int, name: str, value: str | None, *, last: bool = False, attribute: str = "sx"
    ) -> int:
        raise self.cannot("set sx")

    def set_part_style(self, element: int, selector: str, name: str, value: str, attribute: str) -> int:
        """Set a property under a nested selector of `sx`."""
        raise self.cannot("set sx")

    def set_entry(self, entry: int, name: str, value: str | None, *, system: bool = False) -> int:
        """Set or remove a CSS property in the style object that has this entry. `system` is the dialect of `sx`."""
        raise self.cannot("edit a style object")

    def set_text(self, element: int, text: str) -> int:
        """Make `text` the element's whole content."""
        raise self.cannot("set text")

    def set_literal(self, start: int, end: int, text: str) -> int:
        """Make the string, number or run of markup text with this span say `text`."""
        raise self.cannot("edit a literal")

    def escape_within(self, start: int, end: int, text: str) -> str:
        """`text` as it must be spelled inside the literal with this span."""
        raise self.cannot("edit a literal")

    def passed_prop(self, element: int, attribute: str, function: int, given: Mapping[str, Field]) -> str | None:
        """The prop that the component at `function` hands to this attribute of the element, and to nothing else.

        `given` are the props that the caller passes today.
        """
        return None

    def add_style_prop(self, element: int, attribute: str, function: int, names: Sequence[str]) -> str:
        """Give the component such a prop, merged over the attribute, under the first free name. Returns that name."""
        raise self.cannot("add a prop to a component")

    def add_value_prop(
        self, element: int, attribute: str, function: int, names: Sequence[str], default: str | None
    ) -> str:
        """The same for a string that is the whole attribute, or the element's one text if that is `children`."""
        raise self.cannot("add a prop to a component")

    def add_options(self, function: int) -> tuple[int, int]:
        """See that a plain function's last parameter is a record of options. Returns its offset and its position.

        Given that offset as `function`, the methods above treat the options as props.
        """
        raise self.cannot("add a parameter to a function")

    def set_option_text(self, option: Option, text: str) -> int:
        raise self.cannot("pass an option")

    def set_option_style(self, option: Option, name: str, value: str) -> int:
        raise self.cannot("pass an option")

    def replace_classes(self, start: int, end: int, remove: Sequence[str], add: Sequence[str]) -> int:
        """Within a literal, put `add` where the first of `remove` was, and drop the rest."""
        draft, new = self.draft, self.escape_within(start, end, " ".join(add))
        names = b"|".join(re.escape(self.escape_within(start, end, name).encode()) for name in remove)
        spans = [
            (start + found.start(), start + found.end())
            for found in re.finditer(rb"""(?<![^\s"'`=])(?:%s)(?![^\s"'`])""" % names, draft.source[start:end])
        ]
        if not spans:
            raise Refused("computed-class", f"{remove[0]} is put together at {draft.where(start)}, not written whole.")
        for at, until in reversed(spans):
            if new and at == spans[0][0]:
                draft.splice(at, until, new)
            elif draft.source[at - 1 : at].isspace() and draft.source[start:at].strip(b"\"'` \t\r\n"):
                draft.remove(at, until)
            else:
                spare = draft.source[until : until + 1] == b" " and not draft.source[at - 1 : at].isspace()
                draft.splice(at, until + spare, "")
        return spans[0][0]

    def cannot(self, what: str) -> Refused:
        return Refused("unsupported-syntax", f"scopekit cannot {what} in {self.draft.path}.")
