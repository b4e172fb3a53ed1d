"""What is asked of the planner, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from scopekit.locate.search.decision import Located
    from scopekit.transaction.change import Change

Reach: TypeAlias = Literal["instance", "all"]
Extent: TypeAlias = Reach | Literal["site", "shared"]
"""`all` is every instance of the element and nothing else. `site` is the same, but not if it is a row of a list.
`shared` is `all`, and may also change a rule or constant that other elements use."""


class Wish(NamedTuple):
    """Changes to one element, made all together or not at all."""

    located: Located
    styles: Mapping[str, str | None] = MappingProxyType({})
    """By CSS or camelCase name, applied in order. None removes the property."""
    text: str | None = None
    attributes: Mapping[str, str] = MappingProxyType({})
    reach: Extent = "instance"
    width: int | None = None
    """The width of the window that the user saw, which decides between breakpoints."""
    everywhere: bool = False
    """Win as an `!important` override does: over what single instances set, and at every width if none is given."""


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
