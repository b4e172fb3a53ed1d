"""What is asked of the planner, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from scopekit.locate.search import Located
    from scopekit.transaction.change import Change

Reach: TypeAlias = Literal["instance", "all"]


class Wish(NamedTuple):
    """Changes to one element, made all together or not at all."""

    located: Located
    styles: Mapping[str, str | None] = MappingProxyType({})
    """By CSS or camelCase name, applied in order. None removes the property."""
    text: str | None = None
    attributes: Mapping[str, str] = MappingProxyType({})
    reach: Reach = "instance"
    width: int | None = None
    """The width of the window that the user saw, which decides between breakpoints."""
    everywhere: bool = False
    """Win as an `!important` override does: at every width, and over what single instances set for themselves."""


class Place(NamedTuple):
    file: str
    line: int


class Declined(NamedTuple):
    code: str
    message: str


class Outcome(NamedTuple):
    places: tuple[Place, ...] = ()
    """Where the values stand once the plan is written, whether or not they had to change."""
    declined: Declined | None = None
    notes: tuple[str, ...] = ()


class Plan(NamedTuple):
    changes: list[Change]
    outcomes: list[Outcome]
    """One for each wish, in order."""
