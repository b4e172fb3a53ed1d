"""Set or remove one CSS property where its value lives.

Invariant: a place is used only if the new value is sure to win there and to reach only the target. When no rule or
class is such a place, the inline style is, since it beats everything that is not `!important`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from scopekit.codemod.plan import dependencies
from scopekit.codemod.strategies import inline, parts, rules, sx
from scopekit.codemod.strategies.contest import Contest
from scopekit.codemod.strategies.utilities import Utilities
from scopekit.errors import Refused

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace


def set_style(work: Workspace, target: Target, name: str, value: str | None) -> Mark:
    if target.is_part:
        return parts.set_on_part(work, target, name, value)
    if dependencies.drops_styles(target.node):
        raise dependencies.element_refusal(target)
    contest, utilities = Contest(work, target, name), Utilities(work, target, name)
    if value is None:
        return _remove(work, target, contest, utilities)
    utilities.require_known()
    if not contest.inline and not inline.is_set_elsewhere(target, name) and _is_uniform(work, target, contest):
        for way in _ways(work, target, contest, utilities, value):
            with suppress(Refused), work.attempt():
                mark = way()
                work.notes += _takeovers(contest, utilities, "still takes over")
                return mark
    _require_unimportant(contest, utilities)
    mark = inline.set_inline(work, target, contest, value)
    work.notes += _takeovers(contest, utilities, "no longer shows on this element")
    return mark


def _ways(
    work: Workspace, target: Target, contest: Contest, utilities: Utilities, value: str
) -> Iterator[Callable[[], Mark]]:
    """Best first: the place that sets the property now, then the one that holds the element's other styles."""
    winner = contest.winner and contest.winner.applied
    in_rule = partial(rules.set_in_rule, work, target, contest, value, utilities.competes)
    is_bare = dependencies.is_bare(target.node)
    # A dependency's own stylesheet may be beating the project's, but not what is generated on top of it.
    if winner and winner.rule.head != "sx" and (is_bare or winner.kind == "styled" or contest.is_won_by_force):
        yield partial(in_rule, winner)
    if utilities.competes:
        yield partial(utilities.change, contest, value)
        # tailwind-merge lets an arbitrary value displace a shared class, where it would not know the project's token.
        yield partial(utilities.change, contest, value, tokens=False)
    if is_bare:
        yield from (partial(in_rule, home) for home in rules.homes(contest) if home is not winner)
        if not utilities.competes:
            yield partial(utilities.change, contest, value)
    elif not utilities.competes:
        yield partial(sx.set_in_sx, work, target, contest, value)


def _is_uniform(work: Workspace, target: Target, contest: Contest) -> bool:
    """Whether what wins on the picked instance will win on the others, where that is asked."""
    if not target.wish.everywhere or target.wish.reach == "instance":
        return True

    def rivals(each: Contest) -> set[object]:
        return {(entrant.path, entrant.declaration.start) for entrant in (*each.rivals, *each.inline)}

    own = rivals(Contest(work, target, contest.name, target.node))
    return all(rivals(Contest(work, target, contest.name, node)) == own for node in target.group)


def _require_unimportant(contest: Contest, utilities: Utilities) -> None:
    strong = [
        f"at {each.place}" for each in contest.rivals if each.declaration.important and each.applied.kind != "inline"
    ]
    strong += [f"in the class {each.name}" for each in utilities.in_force if each.important]
    if strong:
        raise Refused(
            "important",
            f"{contest.name} is !important {strong[0]}, which cannot be changed for this element alone and would win. "
            "Remove the !important, or use --reach all.",
        )


def _takeovers(contest: Contest, utilities: Utilities, fate: str) -> list[str]:
    rivals = [f"`{' '.join(each.applied.conditions)}` at {each.place}" for each in contest.dormant]
    rivals += [f"`{each.name}`" for each in utilities.dormant]
    return [f"The {contest.name} of {', '.join(dict.fromkeys(rivals))} {fate}."] if rivals else []


def _remove(work: Workspace, target: Target, contest: Contest, utilities: Utilities) -> Mark:
    """Take out the declaration that wins. What it was hiding shows again."""
    winner = contest.winner
    if winner and winner.applied.kind == "inline":
        return inline.remove_inline(work, target, winner, contest.name)
    if utilities.competes and (winner is None or winner.applied.below_utilities):
        utilities.require_known()
        return utilities.change(contest, None)
    if winner:
        return rules.write_in_rule(work, target, winner.applied, winner.declaration, contest.name, None)
    return work.mark(target.node.site.path, work.element(target.node.site))
