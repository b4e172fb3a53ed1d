"""Change one property in a list of classes.

Invariant: after a change, the property has the new value by Tailwind's own order, and every other property that the
classes set has the value it had. A utility goes only if it would otherwise win, or would be left with nothing to do.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from scopekit.codemod.tailwind import values
from scopekit.codemod.tailwind.families import FAMILIES
from scopekit.codemod.tailwind.spelling import spellings
from scopekit.codemod.tailwind.theme import Theme
from scopekit.codemod.tailwind.utilities import ARBITRARY_RANK, Utility, join_class, read_utility, split_class
from scopekit.errors import Refused
from scopekit.graph.styles.shorthands import longhands
from scopekit.parsers.css.nesting import split_outside_brackets

# The only names that tailwind-merge takes for a size; it reads any other `text-name` as a colour.
SIZE_NAME = re.compile(r"(base|\d*(xs|sm|md|lg|xl)|[\[(].*)(/.*)?")
# The tokens that tailwind-merge knows, colours aside.
MERGE_TOKEN = re.compile(
    r"|[\d./]+|[\[(].*|\d*(xs|sm|md|lg|xl)|px|auto|full|none|screen(-.+)?|min|max|fit|prose|[dsl]v[wh]|lh|first|last"
    r"|tight(er)?|snug|normal|relaxed|loose|wide(r|st)?|thin|(extra)?light|medium|(semi|extra)?bold|black|square|video"
)

# Tailwind's own utilities that share a prefix with a modelled family and set something else.
UNRELATED = re.compile(
    r"(bg-(blend|origin|fixed|local|scroll|repeat|left|right|top|bottom)|border-(collapse|separate|spacing)|text-shadow"
    r"|font-stretch|inset-(ring|shadow))\b"
)


class ClassChange(NamedTuple):
    add: tuple[str, ...]
    remove: tuple[str, ...]
    conditional: tuple[Utility, ...]
    """Utilities that still set the property whenever their variants hold."""


def _breakpoint(theme: Theme, variant: str) -> tuple[bool, float] | None:
    """Whether a variant is an upper bound, and its width in pixels."""
    parts = re.fullmatch(r"(max-|min-)?(?:\[(.+)\]|(.+))", variant)
    if not parts:
        return None
    screens = theme.scale("screens" if theme.version == 3 else "breakpoint")
    # Media queries count rem by the browser's setting, whatever the page's own root size.
    width = values.quantity(theme._replace(rem=16), parts[2] or screens.get(parts[3], ""))
    if not width or width[1] not in ("px", "em"):
        return None
    return parts[1] == "max-", width[0] * (16 if width[1] == "em" else 1)


def holds_at(theme: Theme, variant: str, width: float) -> bool | None:
    """Whether a breakpoint variant holds in a viewport this wide; None for any other variant."""
    bound = _breakpoint(theme, variant)
    return None if bound is None else (width < bound[1] if bound[0] else width >= bound[1])


def _variant_order(theme: Theme, variant: str) -> tuple[int, float]:
    if bound := _breakpoint(theme, variant):
        return (1, -bound[1]) if bound[0] else (2, bound[1])
    return (3 if variant == "dark" else 0, 0)


def _order(theme: Theme, utility: Utility) -> tuple[object, ...]:
    variants = sorted((_variant_order(theme, variant) for variant in utility.variants), reverse=True)
    is_size = "font-size" in utility.declarations
    breadth = len(utility.longhands)
    if theme.version == 3:
        # Here `truncate` comes after the `overflow-*` utilities, and arbitrary properties come last of all.
        breadth = 1 if is_size or "text-overflow" in utility.declarations else breadth
        return utility.important, variants, utility.rank == ARBITRARY_RANK, not is_size, -breadth, utility.name
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(8), utility.name)
    return utility.important, variants, not is_size, -breadth, utility.rank, name


def _read(theme: Theme, classes: Iterable[str]) -> list[Utility]:
    return [utility for name in classes if (utility := read_utility(theme, name))]


def beats(theme: Theme, new_class: str, old_class: str) -> bool:
    """Whether one utility comes after another in the stylesheet, and so wins where both apply."""
    found = _read(theme, (new_class, old_class))
    return len(found) == 2 and _order(theme, found[0]) > _order(theme, found[1])


def _merge_group(utility: Utility) -> frozenset[str]:
    """What tailwind-merge takes a utility to set."""
    first = next(iter(utility.declarations))
    if utility.family is None and (len(utility.declarations) > 1 or f"[{first}:" in utility.name):
        return frozenset([f"[{first}]"])
    if first == "font-size":
        return frozenset([first if SIZE_NAME.fullmatch(utility.token) else "color"])
    if utility.family and utility.family.kind != "color" and not MERGE_TOKEN.fullmatch(utility.token):
        # It does not read the theme: to it, `font-hefty` is a family, `shadow-card` a colour and `p-gutter` nothing.
        return frozenset(["font-family" if first.startswith("font-") else utility.name])
    if first.startswith("--") or re.search(r"(inline|block)-(start|end)|(start|end)-(start|end)", first):
        return frozenset(utility.declarations)
    return utility.longhands


def _merge_drops(later: Utility, earlier: Utility) -> bool:
    if (set(later.variants), later.important) != (set(earlier.variants), earlier.important):
        return False
    taken, given = _merge_group(later), _merge_group(earlier)
    if taken == {"font-size"} and given == {"line-height"}:
        return True
    is_whole = len(taken) == 4 and earlier.family is not None and earlier.longhands <= taken
    return given <= taken or (is_whole and not any(name.startswith("--") for name in given))


def surviving(theme: Theme, classes: Sequence[str]) -> list[str]:
    """The classes that tailwind-merge keeps."""
    kept: list[tuple[str, Utility | None]] = []
    for name in classes:
        if utility := read_utility(theme, name):
            kept = [(other, read) for other, read in kept if not (read and _merge_drops(utility, read))]
        kept.append((name, utility))
    return [name for name, _ in kept]


def _applying(theme: Theme, classes: Sequence[str], active: Collection[str], merged: bool) -> list[Utility]:
    """The utilities in force, weakest first."""
    utilities = _read(theme, surviving(theme, classes) if merged else classes)
    in_force = (utility for utility in utilities if all(variant in active for variant in utility.variants))
    return sorted(in_force, key=lambda utility: _order(theme, utility))


def _winners(theme: Theme, utilities: Iterable[Utility]) -> dict[str, Utility]:
    found: dict[str, Utility] = {}
    for utility in utilities:
        # In version 4 a size token defers to `leading-*` and the like, even from a stronger variant.
        defers = theme.version == 4 and "font-size" in utility.declarations and "/" not in utility.token
        for name in utility.longhands:
            if not (defers and name in found and "font-size" not in found[name].declarations):
                found[name] = utility
    return found


def winner(
    theme: Theme, classes: Sequence[str], name: str, *, active: Collection[str] = (), merged: bool = False
) -> Utility | None:
    """The strongest utility that sets any part of a property while the `active` variants hold."""
    winners = _winners(theme, _applying(theme, classes, active, merged))
    found = [winners[part] for part in sorted(longhands(name)) if part in winners]
    return max(found, key=lambda utility: _order(theme, utility), default=None)


def _value(utility: Utility, longhand: str) -> str | None:
    """What a utility gives one longhand, if that can be said apart from the rest."""
    for name, value in utility.declarations.items():
        parts = longhands(name)
        if longhand in parts:
            is_uniform = len(split_outside_brackets(value, " ")) == 1 and name not in ("flex", "outline", "animation")
            return value if value and (len(parts) == 1 or is_uniform) else None
    return None


def _says(theme: Theme, utility: Utility | None, longhand: str, value: str | None) -> bool:
    own = utility and _value(utility, longhand)
    if not own or not value or (("var(" in value) and own != value):
        return False
    return values.canonical(theme, longhand, own) == values.canonical(theme, longhand, value)


def plan_change(
    theme: Theme,
    classes: Sequence[str],
    name: str,
    value: str | None,
    *,
    active: Collection[str] = (),
    merged: bool = False,
    current: Mapping[str, str] | None = None,
    quote: str = "",
) -> ClassChange:
    """The classes to add and remove so that the property `name` is `value`, or is no longer set if that is None.

    `active` names the variants that hold; the change is made under those of the utility that wins now. `merged` says
    that the classes pass through tailwind-merge. `current` may give the element's computed `direction`, which lets
    `ps-2` stay a logical utility. `quote` is a quotation mark that the literal being written can hold unescaped.
    """
    target = longhands(name)
    kept = _read(theme, surviving(theme, classes) if merged else classes)
    conditional = tuple(each for each in kept if each.longhands & target and not set(each.variants) <= set(active))
    leader = winner(theme, classes, name, active=active, merged=merged)
    if value is None and leader is None:
        return ClassChange((), (), conditional)
    before = _winners(theme, _applying(theme, classes, active, merged))
    if all(_says(theme, before.get(part), part, value) for part in target):
        return ClassChange((), (), conditional)
    _refuse_unknown_rivals(theme, classes, target, active)
    planner = _Planner(theme, classes, active, merged, quote, target, leader, before)
    is_ltr = (current or {}).get("direction") == "ltr"
    if value is not None and is_ltr and leader and leader.family and leader.longhands == target:
        name = leader.family.properties[0] if "-inline-" in leader.family.properties[0] else name
    for base in [None] if value is None else spellings(theme, name, value, quote):
        if found := planner.attempt(base, name):
            add, remove = found
            return ClassChange((), (), conditional) if add == remove else ClassChange(add, remove, conditional)
    wish = f"remove {name} alone" if value is None else f"say {name}: {value}"
    raise Refused("tailwind-unspellable", f"No Tailwind class can {wish} on this element. Write it in a stylesheet.")


def _refuse_unknown_rivals(
    theme: Theme, classes: Sequence[str], target: frozenset[str], active: Collection[str]
) -> None:
    themed = (family for family in FAMILIES if family.namespaces and theme.has_unread_names)
    prefixes = tuple(f"{family.prefix}-" for family in themed if longhands(family.properties[0]) & target)
    for name in classes:
        variants, base, _ = split_class(theme, name) or ((), "", False)
        is_suspect = base.startswith(prefixes) and set(variants) <= set(active) and not UNRELATED.match(base)
        if is_suspect and not read_utility(theme, name):
            raise Refused(
                "tailwind-unknown-class",
                f"`{name}` may set this property too, but it is not in the part of the Tailwind theme that can be read "
                "without running code. Change that class by hand.",
            )


class _Planner(NamedTuple):
    theme: Theme
    classes: Sequence[str]
    active: Collection[str]
    merged: bool
    quote: str
    target: frozenset[str]
    leader: Utility | None
    before: dict[str, Utility]

    def attempt(self, base: str | None, name: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """Add one utility (or none), take out what stands in its way, and put back what that disturbed."""
        new = self._dressed(base, self.leader) if base else None
        if base and not (new and name in new.declarations and self._merges_as_meant(new)):
            return None
        remove = self._in_the_way(new)
        add = [new] if new else []
        for longhand in sorted(self._outcome(add, remove).keys() | self.before.keys()):
            if not self._is_disturbed(longhand, self._outcome(add, remove)):
                continue
            options = self._restoring(longhand, add, remove)
            chosen = next((each for each in options if not self._is_disturbed(longhand, self._outcome(*each))), None)
            if chosen is None:
                return None
            add, remove = chosen
        outcome = self._outcome(add, remove)
        if any(outcome.get(part) != (add[0] if new else None) for part in self.target):
            return None
        if any(self._is_disturbed(longhand, outcome) for longhand in outcome):
            return None
        return tuple(each.name for each in add), tuple(each for each in dict.fromkeys(self.classes) if each in remove)

    def _dressed(self, base: str, like: Utility | None) -> Utility | None:
        variants, important = (like.variants, like.important) if like else ((), False)
        return read_utility(self.theme, join_class(self.theme, variants, base, important))

    def _merges_as_meant(self, new: Utility) -> bool:
        is_taken_for_colour = "font-size" in new.declarations and _merge_group(new) == {"color"}
        is_taken_for_weight = "font-family" in new.declarations and re.search(r"font-[\[(](?!family-name:)", new.name)
        is_taken_for_family = "font-weight" in new.declarations and _merge_group(new) == {"font-family"}
        return not (self.merged and (is_taken_for_colour or is_taken_for_weight or is_taken_for_family))

    def _in_the_way(self, new: Utility | None) -> set[str]:
        found = set()
        # Removing a class can bring back an earlier one that tailwind-merge had dropped in its favour.
        for old in _applying(self.theme, self.classes, self.active, self.merged and new is not None):
            if not old.longhands & self.target:
                continue
            main = next(iter(old.declarations))
            own = longhands(main) if main == "font-size" else old.longhands
            if new is None:
                goes = True
            elif (old.variants, old.important) != (new.variants, new.important):
                goes = _order(self.theme, old) > _order(self.theme, new)
            elif own <= self.target:
                # A logical side is the same side only in one writing direction, so it stays, and loses.
                is_logical = "-inline-" in main and len(self.target) == 1 and main not in new.declarations
                goes = not is_logical or _order(self.theme, old) > _order(self.theme, new)
            else:
                goes = _order(self.theme, old) > _order(self.theme, new)
            if goes:
                found.add(old.name)
        return found

    def _outcome(self, add: list[Utility], remove: set[str]) -> dict[str, Utility]:
        classes = [*(name for name in self.classes if name not in remove), *(each.name for each in add)]
        return _winners(self.theme, _applying(self.theme, classes, self.active, self.merged))

    def _is_disturbed(self, longhand: str, outcome: dict[str, Utility]) -> bool:
        old, now = self.before.get(longhand), outcome.get(longhand)
        if longhand in self.target or old == now:
            return False
        return not (old and _says(self.theme, now, longhand, _value(old, longhand)))

    def _restoring(
        self, longhand: str, add: list[Utility], remove: set[str]
    ) -> Iterator[tuple[list[Utility], set[str]]]:
        old = self.before.get(longhand)
        if old is None:
            return
        if old.name not in remove:
            # tailwind-merge dropped it in favour of the new class, so it moves behind that one.
            yield [*add, old], remove | {old.name}
        value = _value(old, longhand)
        for base in spellings(self.theme, longhand, value, self.quote) if value else ():
            size = add[0] if add and "font-size" in add[0].declarations and add[0].family else None
            if size and self.theme.version == 4 and base.startswith("leading-"):
                # As a modifier it leaves `md:text-lg` its own line height, which a `leading-*` class would take.
                if joined := self._dressed(f"text-{size.token}/{base.removeprefix('leading-')}", size):
                    yield [joined, *add[1:]], remove
            elif extra := self._dressed(base, old):
                yield [*add, extra], remove
