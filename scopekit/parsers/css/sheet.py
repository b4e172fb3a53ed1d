"""What is kept of a stylesheet.

Invariant: spans are half-open ranges of bytes in the file as it is on disk, also when the sheet is a slice of it.
Lines and columns start at 1, and columns count UTF-16 units.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

Dialect: TypeAlias = Literal["css", "scss", "template"]

HOLE = "\ue000"
"""Stands in a selector or property name for interpolated text that is not known. CSS reads it as a letter."""
SELF = ".\ue001"
"""Stands in a template's selectors for the class that styled-components or emotion generates."""


class Declaration(NamedTuple):
    """`name: value`, or a statement that adds declarations unseen: `@apply`, `@include` or a template's `${}`.

    The span leaves out the semicolon. The value is as written, and neither it nor its span has `!important`.
    """

    name: str
    value: str
    important: bool
    start: int
    end: int
    value_start: int
    value_end: int
    line: int
    path: str = ""
    """The file that the spans are in, if that is not the rule's."""
    mixin: str = ""
    """The Sass mixin that supplies it. Other rules may share those bytes."""
    expanded: str = ""
    """In a Sass mixin or loop, the value with its known variables put in, if that differs."""

    @property
    def opaque(self) -> bool:
        return self.name[0] in "@$" or HOLE in self.name


class Rule(NamedTuple):
    """Declarations and the selectors that they apply to, with nesting resolved.

    A rule's span holds the rules nested in it. Declarations directly in a nested at-rule are a rule of their own:
    its span is the at-rule's, while its line and column are those of the selector list around it.
    """

    selectors: tuple[str, ...]
    declarations: tuple[Declaration, ...]
    conditions: tuple[str, ...]
    """The at-rules that must hold, outermost first, such as `@media (width >= 40em)`."""
    layer: str
    """Dotted, and empty outside any layer."""
    start: int
    end: int
    body_start: int
    body_end: int
    """The bytes between the braces. A template's own declarations have the whole template as their body."""
    line: int
    column: int
    head: str
    """What is written before the brace: `&:hover`, `@theme inline`, or nothing for a template's own declarations."""
    path: str = ""
    """Empty in a summary. The graph fills it in."""


class Load(NamedTuple):
    """`@import`, `@use`, `@forward`, or the `from` of a `composes`."""

    keyword: str
    specifier: str
    conditions: tuple[str, ...]
    layer: str
    line: int


class Statement(NamedTuple):
    """Text up to a semicolon (`body` is None) or up to a block. Comments in `head` are blanked at equal length."""

    head: str
    start: int
    end: int
    line: int
    column: int
    body: tuple[Statement, ...] | None = None
    body_start: int = 0
    body_end: int = 0


class Sheet(NamedTuple):
    rules: tuple[Rule, ...]
    """In cascade order."""
    loads: tuple[Load, ...]
    layers: tuple[str, ...]
    """In the order that they are first named."""
    others: tuple[Statement, ...]
    """What styles no element itself: `@keyframes`, `@font-face`, `@config`, `@mixin`, `$variable: …` and the like."""
    start: int
    end: int
    statements: tuple[Statement, ...] = ()
    """All of a Sass sheet, so that it can be expanded again with the mixins and variables of other files."""
