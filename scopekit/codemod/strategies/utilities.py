"""Set a property with a Tailwind class, in the literal that was in force or at the call site.

Invariant: a literal is changed only if it is the target's own, and the classes that result are read again to see
that they say what was asked.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.plan.chains import lineage
from scopekit.codemod.plan.literals import uses_of
from scopekit.codemod.strategies.conditions import PASSING
from scopekit.codemod.strategies.passing import carry, comes_by_spread
from scopekit.codemod.tailwind.change import holds_at, plan_change, surviving
from scopekit.codemod.tailwind.setup import tailwind_for
from scopekit.codemod.tailwind.utilities import Utility, read_utility, split_class
from scopekit.errors import Refused
from scopekit.graph.styles.cascade import UNLAYERED
from scopekit.graph.styles.matching import MAYBE, NO, YES
from scopekit.graph.styles.shorthands import longhands
from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace
    from scopekit.codemod.strategies.contest import Contest
    from scopekit.graph.interpret.values import Const
    from scopekit.graph.render.nodes import Node
    from scopekit.locate.evidence.seen import Seen

_PSEUDO_ELEMENTS = {
    "before",
    "after",
    "placeholder",
    "file",
    "selection",
    "marker",
    "backdrop",
    "first-letter",
    "first-line",
}
_DESCENDANTS = re.compile(r"\*\*?|\[&.*(?:_|>).*\]|prose-.+")
_ATTRIBUTE = re.compile(
    r"(group-|in-|peer-)?(?:(data|aria)-(?:\[([\w-]+)(?:=['\"]?([^'\"\]]+)['\"]?)?\]|([\w-]+))|(disabled))(?:/[\w-]+)?"
)
_HAS_CHILD = re.compile(r"has-\[>([a-z][a-z0-9]*)\]")
_SPACERS = {"space-x": "margin-inline", "space-y": "margin-block", "divide": "border"}


class Utilities:
    """An element's Tailwind classes, as they bear on one property."""

    def __init__(self, work: Workspace, target: Target, name: str) -> None:
        self.work, self.target, self.name = work, target, name
        self.theme = tailwind_for(work.graph, target.node.site.path)
        self.in_force: list[Utility] = []
        """Those that set the property, or may."""
        self.dormant: list[Utility] = []
        self._is_sure = True
        self._classes = self._classes_of(target.node, target.seen) if self.theme else []
        for utility in self._competing(self._classes):
            state = min(map(self._holds, utility.variants), default=YES)
            (self.in_force if state else self.dormant).append(utility)
            self._is_sure &= state != MAYBE
        if from_above := list(self._from_ancestors()):
            self.in_force += from_above
            self._is_sure = False

    @property
    def competes(self) -> bool:
        return bool(self.in_force)

    def _competing(self, classes: Sequence[str]) -> list[Utility]:
        found = (read_utility(self.theme, name) for name in classes if self.theme)
        own = (each for each in found if each and each.longhands & longhands(self.name))
        return [
            each for each in own if not any(v in _PSEUDO_ELEMENTS or _DESCENDANTS.fullmatch(v) for v in each.variants)
        ]

    def _classes_of(self, node: Node, seen: Seen | None) -> list[str]:
        uses = [use for use in node.classes.uses if not use.module and HOLE not in use.name]
        if not (seen and seen.all_classes):
            return [use.name for use in uses]
        # The page was seen before this plan's own edits, so it decides only on what the first graph left open.
        written = {use.name for use in self.target.wish.located.matches[0].node.classes.uses}
        names = [use.name for use in uses if use.certain or use.name in seen.classes or use.name not in written]
        return [*(name for name in seen.classes if name not in written and name not in names), *names]

    def _holds(self, variant: str) -> int:
        wish, seen = self.target.wish, self.target.seen
        assert self.theme
        if (at_width := holds_at(self.theme, variant, wish.width or 0)) is not None:
            return YES * at_width if wish.width else MAYBE * wish.everywhere
        if variant == "dark" and seen and any("dark" in each.classes for each in seen.lineage()):
            return MAYBE
        if (child := _HAS_CHILD.fullmatch(variant)) and seen and seen.all_children and wish.reach == "instance":
            return MAYBE * any(each.tag == child[1] for each in seen.children)
        if not (test := _ATTRIBUTE.fullmatch(variant)):
            return NO if PASSING.search(variant) and not variant.startswith("not-") else MAYBE
        if not (seen and seen.all_attributes):
            return MAYBE if wish.everywhere else NO
        name = test[6] or f"{test[2]}-{test[3] or test[5]}"
        wanted = test[4] or ("true" if test[2] == "aria" and test[5] else None)
        siblings = seen.parent.children if seen.parent else []
        holders = {None: [seen], "peer-": siblings}.get(test[1], seen.lineage()[:-1])
        return MAYBE * any(name in each.attributes and wanted in (None, each.attributes[name]) for each in holders)

    def _from_ancestors(self) -> Iterator[Utility]:
        """Classes such as `[&>svg]:size-4` and `space-y-2`, which style what is inside their element."""
        seen, theme = self.target.seen, self.theme
        if theme is None:
            return
        if seen and seen.all_classes:
            above = [each.classes for each in seen.lineage()[-2::-1]]
        else:
            above = [tuple(use.name for use in each.classes.uses) for each in lineage(self.target.node)[1:]]
        tag = seen.tag if seen else self.target.node.tag
        for depth, names in enumerate(above):
            for name in names:
                variants, base, important = split_class(theme, name) or ((), "", False)
                spaced = next((box for start, box in _SPACERS.items() if base.lstrip("-").startswith(start)), "")
                if spaced and depth == 0 and theme.version == 3 and longhands(spaced) & longhands(self.name):
                    yield Utility(name, variants, important, {}, longhands(spaced), 0)
                elif any(_may_select(variant, tag, depth) for variant in variants):
                    utility = read_utility(theme, name)
                    if utility and utility.longhands & longhands(self.name):
                        yield utility

    def require_known(self) -> None:
        """Of classes that come and go, only the page can say which was in force."""
        seen, uses = self.target.seen, {use.name: use for use in self.target.node.classes.uses}
        if (seen and seen.all_classes) or (self.target.wish.reach != "instance" and len(self.target.group) > 1):
            return
        for utility in self.in_force:
            if (
                (use := uses.get(utility.name))
                and not use.certain
                and use.origin
                and not (seen and use.name in seen.classes)
            ):
                raise Refused(
                    "conditional-class",
                    f"`{use.name}` at {self.work.where(use.origin.path, use.origin.start)} sets {self.name} only "
                    "sometimes, and the target does not say whether it did. Pick the element on the page.",
                )

    def change(self, contest: Contest, value: str | None, *, tokens: bool = True) -> Mark:
        work, target, theme = self.work, self.target, self.theme
        theme = theme if tokens or not theme else theme._replace(complete=False)
        node = target.node
        is_used = theme and any(
            read_utility(theme, use.name) for each in lineage(node)[:3] for use in each.classes.uses
        )
        if not (theme and is_used and self._is_sure and (value is None or self._outranks(contest))):
            raise Refused("outranked", f"A Tailwind class might not set {self.name} at {target.where}.")
        active = {variant for utility in self.in_force for variant in utility.variants}
        active |= {
            v for name in self._classes for v in (split_class(theme, name) or [()])[0] if self._is_breakpoint_on(v)
        }
        merged = any(use.merged for use in node.classes.uses)
        add, remove, _ = plan_change(theme, self._classes, self.name, value, active=active, merged=merged)
        origins = {use.name: use.origin for use in node.classes.uses}
        literal = origins.get(remove[-1] if remove else self.in_force[-1].name if self.in_force and not add else "")
        if not add and not remove and len(target.group) == 1:
            return work.mark(
                *(
                    (literal.path, work.at(literal.path, literal.start))
                    if literal
                    else (node.site.path, work.element(node.site))
                )
            )
        holders = self._holders(literal, value is None) if literal else None
        gone = [name for name in remove if holders and origins.get(name) is literal]
        for each in target.group:
            before = self._classes if each is node else self._classes_of(each, None)
            if each is node or target.wish.everywhere or not gone:
                after = _replaced(before, gone, add)
                again = plan_change(theme, after, self.name, value, active=active, merged=merged)
                if (again.add or again.remove) and (each is node or target.wish.everywhere):
                    raise Refused("outranked", f"Another class would still set {self.name} at {target.where}.")
        kept = set(surviving(theme, _replaced(self._classes, gone, add)) if merged else (*self._classes, *add))
        if (not add and not gone) or not kept >= set(add):
            raise Refused("outranked", f"Another class would displace the new one at {target.where}.")
        if literal and holders and gone:
            at = work.writer(literal.path).replace_classes(*work.literal(literal), gone, add)
            mark = work.mark(literal.path, at)
            work.touch_shared(target, holders, self.name, f"The class at {work.where(literal.path, literal.start)}")
        else:
            mark = self._append(add)
        for utility in filter(None, (read_utility(theme, name) for name in (*add, *remove))):
            work.touch(holders or target.group, utility.longhands)
        return mark

    def _is_breakpoint_on(self, variant: str) -> bool:
        width = self.target.wish.width
        return bool(width and self.theme and holds_at(self.theme, variant, width))

    def _outranks(self, contest: Contest) -> bool:
        """Whether a utility beats every rule that sets the property, or may."""
        assert self.theme
        opaque = (each for each in contest.applied if any(declaration.opaque for declaration in each.rule.declarations))
        if any(each.declaration.important for each in contest.rivals):
            return False
        return all(
            each.below_utilities
            or (each.kind == "sheet" and each.layer_rank != UNLAYERED and each.rule.layer in ("base", "components"))
            or (self.theme.version == 3 and each.specificity < (0, 1, 0))
            for each in (*(rival.applied for rival in contest.rivals), *opaque)
        )

    def _holders(self, literal: Const, must: bool) -> list[Node] | None:
        """The nodes that have the literal's classes, if it may be changed."""
        holders = (use.node for use in uses_of(self.work.graph, literal.path, literal.start, self.target.along))
        try:
            return self.target.require_own(
                holders, f"The class at {self.work.where(literal.path, literal.start)}", "shared-value"
            )
        except Refused:
            if must:
                raise
            return None

    def _append(self, names: Sequence[str]) -> Mark:
        site, prop = carry(self.work, self.target, "className")
        is_replaced = any(
            comes_by_spread(each.site, "className") for each in self.target.group if each.site.place == site.place
        )
        if is_replaced or tailwind_for(self.work.graph, site.path) is None:
            raise Refused("outranked", f"A class at {self.target.where} would not reach every instance.")
        return self.work.mark(site.path, self.work.writer(site.path).add_classes(self.work.element(site), names, prop))


def _replaced(classes: Sequence[str], gone: Sequence[str], add: Sequence[str]) -> list[str]:
    first = next((at for at, name in enumerate(classes) if name in gone), len(classes))
    return [*classes[:first], *add, *(name for name in classes[first:] if name not in gone)]


def _may_select(variant: str, tag: str | None, depth: int) -> bool:
    if not _DESCENDANTS.fullmatch(variant) or (depth and (variant == "*" or re.fullmatch(r"\[&>[^_>]*\]", variant))):
        return False
    subject = re.fullmatch(r"\[&.*?[_>]([a-z][a-z0-9]*)(?:[:\[.][^_>]*)?\]", variant)
    return not (subject and tag) or subject[1] == tag
