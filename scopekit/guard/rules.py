"""Judge a change to CSS by the rules that it adds, alters and removes, wherever in the file they stand.

Invariant: a rule passes without the graph only if each of its selectors is narrower than one known to match nothing
outside the target.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from scopekit.guard.verdict import ASK_CODES, Reason, reason
from scopekit.parsers.css.nesting import split_outside_brackets
from scopekit.parsers.css.sheet import Rule, Sheet, Statement
from scopekit.transaction.diff import hunks

if TYPE_CHECKING:
    from scopekit.guard.reach import Reach

ENOUGH_REASONS = 20  # Each further rule would be matched against every page, and could not turn a `deny`.


class RuleEdit(NamedTuple):
    rule: Rule
    properties: set[str]
    """Those that are added, removed or given another value."""
    is_new: bool


def rule_edits(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[RuleEdit]:
    """A rule that only moves is listed too, since order decides the cascade."""
    known = {_head(rule) for rule in old}
    for start, end, new_start, new_end in hunks(*([repr(_content(rule)).encode() for rule in r] for r in (old, new))):
        removed: dict[object, list[Rule]] = {}
        for rule in old[start:end]:
            removed.setdefault(_head(rule), []).append(rule)
        for rule in new[new_start:new_end]:
            twins = removed.get(_head(rule))
            was, now = set(_content(twins.pop(0))[1] if twins else ()), set(_content(rule)[1])
            yield RuleEdit(rule, {name for name, *_ in was ^ now or now}, _head(rule) not in known)
        for rule in (rule for rules in removed.values() for rule in rules):
            yield RuleEdit(rule, {declaration.name for declaration in rule.declarations}, False)


def _head(rule: Rule) -> object:
    return rule.selectors, rule.conditions, rule.layer


def _content(rule: Rule) -> tuple[object, list[tuple[str, str, bool]]]:
    return _head(rule), [(found.name, " ".join(found.value.split()), found.important) for found in rule.declarations]


def anchors(selector: str) -> Iterator[str]:
    """Parts of a selector such that whatever it matches is, or lies inside, something that the part matches."""
    steps = _steps(selector)
    for index, step in enumerate(steps):
        if step not in ">+~" and steps[index + 1 : index + 2] not in (["+"], ["~"]):
            yield " ".join(steps[: index + 1])
            yield from _names(step)


def _steps(selector: str) -> list[str]:
    """Compounds and combinators. A combinator may be written with no space around it."""
    steps, at = [], 0
    for compound in split_outside_brackets(selector, " >+~"):
        start = selector.index(compound, at)
        steps += [*selector[at:start].split(), compound]
        at = start + len(compound)
    return steps


def required_names(selector: str) -> list[str]:
    """The classes and ids that must be on a page for a selector to match."""
    return [name for step in _steps(selector) for name in _names(step)]


def subject_names(selector: str) -> list[str]:
    """Those that the styled element itself must have."""
    return [name for step in _steps(selector)[-1:] for name in _names(step)]


def _names(compound: str) -> list[str]:
    """The classes and ids that a compound requires."""
    while "(" in compound or "[" in compound:
        compound, count = re.subn(r"(?<!\\)(?:\([^()]*\)|\[[^\[\]]*\])", " ", compound)
        if not count:
            break
    return re.findall(r"[.#](?:\\.|[^\s.#:\\])+", compound) if ":global" not in compound else []


def is_confined(selector: str, own: Iterable[str]) -> bool:
    parts = set(anchors(selector))
    return any(
        part == known or (part.startswith(known) and part[len(known)] in ":.[#" and " " not in part[len(known) :])
        for known in (" ".join(_steps(known)) for known in own)
        for part in parts
    )


def judge_sheets(
    path: str, old: Sequence[Sheet], new: Sequence[Sheet], own: Sequence[str], reach: Reach
) -> tuple[list[Reason], bool]:
    """The reasons against a change, and whether it changes any CSS at all."""
    edited = list(rule_edits(*([rule for sheet in sheets for rule in sheet.rules] for sheets in (old, new))))
    reasons: list[Reason] = []
    for edit in edited:
        if len(reasons) > ENOUGH_REASONS and any(found["code"] not in ASK_CODES for found in reasons):
            break
        if edit.properties and not (edit.rule.selectors and all(is_confined(s, own) for s in edit.rule.selectors)):
            from scopekit.guard.rule_reach import judge_rule

            reasons += judge_rule(reach, path, edit)
    was, now = ({_spelled(other): other for sheet in sheets for other in sheet.others} for sheets in (old, new))
    heads = {other.head for other in was.values()}
    for text, other in (was | now).items():
        if (text in was) != (text in now) and not (text in was and any(o.head == other.head for o in now.values())):
            reasons += _judge_statement(path, other, text in now and other.head not in heads, new, own, reach)
    return reasons, bool(edited) or was.keys() != now.keys()


def _spelled(statement: Statement) -> str:
    return " ".join(statement.head.split()) + "{" + ";".join(map(_spelled, statement.body or ())) + "}"


def _judge_statement(
    path: str, statement: Statement, is_new: bool, sheets: Sequence[Sheet], own: Sequence[str], reach: Reach
) -> Iterator[Reason]:
    """What styles no element itself: a variable, a mixin, keyframes, an import."""
    line, head = statement.line, " ".join(statement.head.split())
    keyword, _, rest = head.partition(" ")
    rules = [rule for sheet in sheets for rule in sheet.rules]
    around = [rule for rule in rules if rule.body_start <= statement.start < rule.body_end]
    if is_new and around and "!global" not in head and all(is_confined(s, own) for s in around[-1].selectors):
        return
    name = re.split(r"[\s:(]", head if head.startswith("$") else rest)[0]
    loads = [load for sheet in sheets for load in sheet.loads if is_new and load.line == line]
    if loads:
        specifier = loads[0].specifier
        if found := reach.resolve(path, specifier):
            from scopekit.guard.rule_reach import judge_loaded_sheet

            yield from judge_loaded_sheet(reach, found, path, line)
        elif not specifier.startswith(("sass:", ".")):
            yield reason("new-dependency", path, line, f"`{specifier}` would be loaded for the whole page.")
    elif head.startswith("$"):
        if not is_new or reach.index.containing(name):
            yield reason("shared-token", path, line, f"`{name}` is a shared variable.", reach.mentions(name))
    elif keyword.endswith("keyframes") or keyword in ("@mixin", "@function"):
        users = [rule for rule in rules if any(name in found.value for found in rule.declarations)]
        is_own = (
            keyword.endswith("keyframes") and users and all(is_confined(s, own) for r in users for s in r.selectors)
        )
        elsewhere = [found for found in reach.index.mentioning(name) if found != path or not is_own]
        if (elsewhere and not (is_own and ".module." in path)) or not (is_new or is_own):
            yield reason("shared-rule", path, line, f"`{keyword} {name}` is shared.", reach.mentions(name))
    else:
        yield reason("shared-rule", path, line, f"`{head[:60]}` bears on the whole page.")
