"""Where a property goes in a list of declarations, be it a rule, a style object or a `style` attribute.

Invariant: afterwards the property has the last word on each of its longhands, and no other longhand has changed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from scopekit.errors import Refused
from scopekit.graph.styles.shorthands import longhands

if TYPE_CHECKING:
    from collections.abc import Sequence


class Placement(NamedTuple):
    replace: int | None
    """The item whose value is replaced. If None, a new one is inserted."""
    after: int | None
    """The item that a new one must follow, if any."""
    remove: list[int]


def overlaps(one: str, other: str) -> bool:
    return one == other or not longhands(one).isdisjoint(longhands(other))


def covers(name: str, other: str) -> bool:
    return longhands(other) <= longhands(name)


def place(names: Sequence[str | None], name: str) -> Placement:
    """`names` are the items' properties; None stands for an item that may set anything."""
    covered = [i for i, other in enumerate(names) if other and covers(name, other)]
    barrier = max(
        (i for i, other in enumerate(names) if i not in covered and (other is None or overlaps(name, other))),
        default=-1,
    )
    same = max((i for i in covered if names[i] == name and i > barrier), default=None)
    if same is not None:
        # What stands before it has no effect, and may be a fallback for older browsers.
        return Placement(same, None, [i for i in covered if i > same])
    last = max([barrier, *covered])
    return Placement(None, last if last >= 0 else None, covered)


def removable(names: Sequence[str | None], name: str, where: str) -> list[int]:
    for other in names:
        if other and overlaps(name, other) and not covers(name, other):
            raise Refused("in-shorthand", f"{name} is part of {other} at {where}. Set it to a value instead.")
    return [i for i, other in enumerate(names) if other and covers(name, other)]
