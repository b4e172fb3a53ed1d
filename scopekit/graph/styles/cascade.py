"""Decide which declaration gives each property its value.

Invariant: importance, inline style, layer, specificity and order count as they do in a browser. Conditional rules
never win here, and whatever else could change the outcome is named in `doubt`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from scopekit.graph.styles.shorthands import longhands

if TYPE_CHECKING:
    from scopekit.graph.styles.loading import Bundle
    from scopekit.graph.styles.selectors import Specificity
    from scopekit.parsers.css.sheet import Declaration, Rule

UNLAYERED = 1 << 30


class Applied(NamedTuple):
    """A rule that can style an element."""

    rule: Rule
    selector: str
    """The member of the rule's selector list that matches."""
    kind: Literal["sheet", "styled", "inline"]
    specificity: Specificity
    order: int
    """Within its bundle; without one, among the element's own styles."""
    bundle: Bundle | None = None
    doubt: str = ""
    """Why it may not match or not be loaded, conditions aside."""
    conditions: tuple[str, ...] = ()
    """At-rules, and states such as `:hover`."""
    pseudo_element: str = ""
    layer_rank: int = UNLAYERED
    below_utilities: bool = False
    """The element has classes that may be Tailwind utilities, and those would outrank this rule."""

    @property
    def certain(self) -> bool:
        return not (self.doubt or self.conditions or self.pseudo_element)


class Entrant(NamedTuple):
    declaration: Declaration
    applied: Applied

    @property
    def path(self) -> str:
        return self.declaration.path or self.applied.rule.path

    @property
    def place(self) -> str:
        return f"{self.path}:{self.declaration.line}"


class Winner(NamedTuple):
    declaration: Declaration
    applied: Applied
    longhands: frozenset[str]
    """Those of its longhands that it wins."""
    beats: tuple[Entrant, ...]
    yields_to: tuple[Entrant, ...]
    """The declarations that take over while their conditions hold."""
    doubt: str

    @property
    def certain(self) -> bool:
        return not self.doubt

    @property
    def path(self) -> str:
        return self.declaration.path or self.applied.rule.path

    @property
    def property(self) -> str:
        return self.declaration.name


def winners(applied: Iterable[Applied]) -> list[Winner]:
    """Every declaration that wins at least one longhand, by name."""
    ranked = _ranked(applied)
    contests: dict[str, list[int]] = {}
    opaque = [at for at, entrant in enumerate(ranked) if entrant.declaration.opaque]
    for at, (declaration, _) in enumerate(ranked):
        if not declaration.opaque and declaration.name != "composes":
            for longhand in longhands(declaration.name):
                contests.setdefault(longhand, []).append(at)
    won: dict[int, tuple[set[str], set[int]]] = {}
    for longhand, contest in contests.items():
        if (first := _first(ranked, contest)) is not None:
            names, rivals = won.setdefault(first, (set(), set()))
            names.add(longhand)
            rivals.update(contest)
    found = [_judge(ranked, at, names, sorted(rivals), opaque) for at, (names, rivals) in won.items()]
    return sorted(found, key=lambda winner: (winner.property.startswith("-"), winner.property))


def winner_of(applied: Iterable[Applied], name: str) -> Winner | None:
    """The winner that sets a property, which may be a shorthand. Of several, the one that outranks the others."""
    wanted = longhands(name)
    ranked = _ranked(applied)
    opaque = [at for at, entrant in enumerate(ranked) if entrant.declaration.opaque]
    contest = [at for at, entrant in enumerate(ranked) if wanted & longhands(entrant.declaration.name)]
    first = _first(ranked, contest)
    if first is None:
        return None
    return _judge(ranked, first, wanted & longhands(ranked[first].declaration.name), contest, opaque)


def _strength(entrant: Entrant) -> tuple[bool, bool, int, Specificity]:
    important, applied = entrant.declaration.important, entrant.applied
    return (
        important,
        applied.kind == "inline",
        -applied.layer_rank if important else applied.layer_rank,
        applied.specificity,
    )


def _ranked(applied: Iterable[Applied]) -> list[Entrant]:
    """Strongest first."""
    own = [each for each in applied if not each.pseudo_element]
    # Where a bundle is loaded takes a walk through the imports, so it is asked only where it can matter.
    needs_place = len({id(each.bundle) for each in own if each.bundle}) > 1
    own.sort(key=lambda each: (not each.bundle, each.bundle.place if each.bundle and needs_place else (), each.order))
    entrants = [Entrant(declaration, each) for each in own for declaration in each.rule.declarations]
    return sorted(entrants, key=_strength)[::-1]


def _first(ranked: list[Entrant], contest: list[int]) -> int | None:
    standing = [at for at in contest if not ranked[at].applied.conditions]
    return next((at for at in standing if not ranked[at].applied.doubt), standing[0] if standing else None)


def _judge(ranked: list[Entrant], at: int, names: Iterable[str], contest: list[int], opaque: list[int]) -> Winner:
    entrant = ranked[at]
    above = [ranked[other] for other in contest if other < at]
    below = [ranked[other] for other in contest if other > at and not ranked[other].applied.conditions]
    hidden = [ranked[other] for other in opaque if other < at]
    yields_to = tuple(other for other in above if other.applied.conditions)
    return Winner(*entrant, frozenset(names), tuple(below), yields_to, _doubt(entrant, above + hidden, below))


def _doubt(entrant: Entrant, above: list[Entrant], below: list[Entrant]) -> str:
    applied = entrant.applied
    if applied.doubt:
        return applied.doubt
    for other in above:
        if not other.applied.conditions:
            what = "may set it too" if other.declaration.opaque else f"may override it: {other.applied.doubt}"
            return f"`{other.declaration.name}` at {other.place} {what}"
    for other in below:
        is_tie = _strength(other) == _strength(entrant) and _value(other) != _value(entrant)
        if is_tie and not _order_is_known(applied.bundle, other.applied.bundle):
            return f"it ties with {other.place}, and their load order is unknown"
    if applied.below_utilities and not entrant.declaration.important:
        return "a Tailwind utility on the element may override it"
    return ""


def _value(entrant: Entrant) -> str:
    return entrant.declaration.expanded or entrant.declaration.value


def _order_is_known(first: Bundle | None, second: Bundle | None) -> bool:
    return first is second or bool(first and second and first.loads_in_step_with(second))
