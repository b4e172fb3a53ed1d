"""Turn wishes into changes to files. Nothing is written.

Invariant: a wish is granted whole or leaves no trace, and where two wishes disagree the later one wins.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from scopekit.codemod.plan.css_values import checked, css_name
from scopekit.codemod.plan.dependencies import part_refusal, require_unmanaged
from scopekit.codemod.plan.target import Target, target_of, where
from scopekit.codemod.plan.wishes import Declined, Outcome, Plan, Wish
from scopekit.codemod.plan.workspace import Mark, Workspace
from scopekit.codemod.strategies.passing import carry, pass_value
from scopekit.codemod.strategies.styling import set_style
from scopekit.codemod.strategies.text import set_text
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.styles.shorthands import longhands

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

    Step = Callable[[Workspace, Target], Mark]


def plan(graph: Graph, wishes: Sequence[Wish], writable: Callable[[str], bool] | None = None) -> Plan:
    work = Workspace(graph, writable)
    answers: list[tuple[list[Mark], Declined | None, list[str]]] = []
    for wish in wishes:
        work.notes = []
        try:
            with work.attempt():
                _require_exact(wish)
                marks = [_take(work, wish, subjects, step) for subjects, step in _steps(wish)]
            answers.append((marks, None, work.notes))
        except ScopekitError as error:
            answers.append(([], Declined(error.code, error.message), []))
    outcomes = [
        Outcome(tuple(dict.fromkeys(map(work.place, marks))), declined, tuple(dict.fromkeys(notes)))
        for marks, declined, notes in answers
    ]
    return Plan(work.changes(), outcomes)


def _require_exact(wish: Wish) -> None:
    status, matches = wish.located.status, wish.located.matches
    if status == "none":
        raise Refused("no-match", "No element in source fits the target. `scopekit locate` may say why.")
    if status != "exact":
        listed = ", ".join(f"{where(match.site)}:{match.site.element.column}" for match in matches[:5])
        doubt = "may be any of several elements" if len(matches) > 1 else "fits only loosely, at best"
        raise Refused("ambiguous", f"The target {doubt}: {listed}. Name the element with --at.")


def _steps(wish: Wish) -> Iterator[tuple[frozenset[str], Step]]:
    """Each step, with what it needs the graph to be right about."""
    for name, value in wish.styles.items():
        name = css_name(name)
        yield longhands(name), partial(set_style, name=name, value=None if value is None else checked(name, value))
    if wish.text is not None:
        yield frozenset(["#text"]), partial(set_text, text=wish.text)
    for name, value in wish.attributes.items():
        yield frozenset([f"@{name}"]), partial(_set_attribute, name=name, value=value)


def _take(work: Workspace, wish: Wish, subjects: frozenset[str], step: Step) -> Mark:
    target = target_of(work, wish)
    require_unmanaged(target)
    if work.is_touched(target.group, subjects):
        work.catch_up()
        target = target_of(work, wish)
    mark = step(work, target)
    work.touch(target.group, subjects)
    return mark


def _set_attribute(work: Workspace, target: Target, name: str, value: str) -> Mark:
    if target.is_part:
        raise part_refusal(target)
    site, prop = carry(work, target, name, pass_value)
    return work.mark(site.path, work.writer(site.path).set_attribute(work.element(site), prop, value))
