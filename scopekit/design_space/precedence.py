"""Work out which of an override's declarations the person actually saw.

The host emits `styles` with `!important`, then `cssText` as typed, and component rules after element rules at equal
specificity. So, weakest first: an element's plain `cssText`, a component's plain `cssText`, the inline style,
an element's `styles`, a component's `styles`.

Invariant: declarations that set a common longhand share a group, in that order, and a group is promoted whole or not
at all. What stays in `overrides.json` therefore never fights what moved into source.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from scopekit.codemod.plan.css_values import css_name, read_declarations
from scopekit.design_space.models import Json
from scopekit.design_space.store import is_set
from scopekit.errors import ScopekitError
from scopekit.graph.styles.shorthands import longhands


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool
    key: str | None
    """Its key in `styles`, or None if it is from `cssText`."""


def declarations(entry: Json) -> list[Declaration]:
    """An entry's declarations, weakest first."""
    styles = [(key, value) for key, value in (entry.get("styles") or {}).items() if is_set(value)]
    found = [Declaration(_name(key), str(value).strip(), True, key) for key, value in styles]
    typed = read_declarations(" ".join((entry.get("cssText") or "").split()))
    found += [Declaration(name, value, important, None) for name, value, important in typed]
    return sorted(found, key=lambda declaration: declaration.important)


def _name(key: str) -> str:
    try:
        return css_name(key)
    except ScopekitError:
        return key  # The planner declines it, with the reason.


def covered(found: Iterable[Declaration]) -> frozenset[str]:
    return frozenset().union(*(longhands(declaration.name) for declaration in found))


def groups(found: list[Declaration]) -> list[list[Declaration]]:
    """Split declarations into groups that share no longhand, each in its given order."""
    joined: list[list[Declaration]] = []
    for declaration in found:
        touching = [group for group in joined if covered(group) & longhands(declaration.name)]
        members = {member for group in touching for member in group} | {declaration}
        joined = [group for group in joined if group not in touching] + [[d for d in found if d in members]]
    return joined


def beating(declaration: Declaration, later: Iterable[Declaration]) -> list[Declaration]:
    """Those of a later rule's declarations that win over some of this one."""
    own = longhands(declaration.name)
    return [other for other in later if other.important >= declaration.important and own & longhands(other.name)]


def visible(group: list[Declaration]) -> list[Declaration]:
    """A group without the declarations that later ones hide altogether."""
    return [d for at, d in enumerate(group) if not longhands(d.name) <= covered(group[at + 1 :])]


def without(entry: Json, gone: list[Declaration]) -> Json:
    """The entry once some declarations have left it."""
    keys = {declaration.key for declaration in gone}
    rest = dict(entry)
    if entry.get("styles"):
        rest["styles"] = {key: value for key, value in entry["styles"].items() if key not in keys}
    if None in keys:
        kept = [d for d in declarations(entry) if d.key is None and d not in gone]
        rest["cssText"] = ";\n".join(f"{d.name}: {d.value}{' !important' * d.important}" for d in kept)
        if not kept:
            del rest["cssText"]
    return rest
