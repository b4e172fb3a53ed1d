"""Judge a CSS rule by the elements that it can match.

Invariant: an element that a rule may match counts as matched, before the change or after it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.errors import ScopekitError
from scopekit.graph.nodes import Node
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.loading import is_module
from scopekit.guard.rules import RuleEdit, is_confined, required_names
from scopekit.guard.territory import Territory
from scopekit.guard.verdict import Reason, reason
from scopekit.parsers.css.sheet import Rule
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.guard.reach import Reach

LAYOUT = re.compile(
    r"display|position|direction|(?:row-|column-)?gap|columns|text-align|box-sizing"
    r"|(?:flex|grid|align|justify|place|padding|overflow|container)(?:-.*)?|(?:min-|max-)?(?:width|height)"
)
# Ways to take on a class that make no node: a rule that borrows it, and a script that sets it on the DOM.
BORROWED = rb"@(?:extend|apply)\b[^;{}]*?(?<![\w-])%s(?![\w-])"
SET_BY_SCRIPT = (
    rb"""(?:classList\.(?:add|toggle|replace)\(|\.className\s*\+?=|\bclass=\\?["'])[^)>;\n]*?(?<![\w-])%s(?![\w-])"""
)


def reached(territory: Territory, rule: Rule) -> list[Node]:
    return [node for node, _ in styles_of(territory.graph).reached_by(rule)]


def users_beyond(territory: Territory, rule: Rule) -> list[str]:
    """What else the rule styles, for a message."""
    return [*territory.others(reached(territory, rule)), *_hidden_users(territory, rule)]


def _hidden_users(territory: Territory, rule: Rule) -> Iterator[str]:
    index = territory.graph.index
    for name in {name[1:] for selector in rule.selectors for name in required_names(selector) if name[0] == "."}:
        for path in [rule.path] if is_module(rule.path) else index.mentioning(name):
            source = index.source(path)
            if path.endswith(STYLE_SUFFIXES) or path.endswith(("js", "ts", "sx")):
                pattern = BORROWED if path.endswith(STYLE_SUFFIXES) else SET_BY_SCRIPT
                for found in re.finditer(pattern % re.escape(name.encode(errors="replace")), source):
                    if not any(start <= found.start() < end for start, end in territory.own.get(path, ())):
                        yield f"{path}:{source.count(10, 0, found.start()) + 1}"


def judge_rule(reach: Reach, path: str, edit: RuleEdit) -> Iterator[Reason]:
    own, line = reach.scope.selectors.get(path, ()), edit.rule.line
    rule = edit.rule._replace(path=path, selectors=tuple(s for s in edit.rule.selectors if not is_confined(s, own)))
    name, sides = f"`{', '.join(rule.selectors)[:80]}`", reach.territories[edit.is_new :]
    try:
        matched = [(side, node) for side in sides for node in reached(side, rule)]
    except ScopekitError as error:
        yield reason("syntax-error", path, line, error.message)
        return
    others = list(dict.fromkeys(found for side in sides for found in users_beyond(side, rule)))
    is_page_wide = not all(map(required_names, rule.selectors))
    if matched and not others:
        return
    tokens = sorted(found for found in edit.properties if found.startswith("--"))
    properties = edit.properties.difference(tokens)
    if tokens and (others or is_page_wide):
        users = (node for token in tokens for node, _ in styles_of(sides[0].graph).token_users(token))
        cause = f"`{tokens[0]}` is set for more than this element."
        yield reason("shared-token", path, line, cause, sides[0].others(users))
        if not properties:
            return
    if not matched and not others and not is_page_wide:
        if not edit.is_new and not _was_the_targets(reach, rule):
            yield reason("outside-scope", path, line, f"{name} does not style {reach.scope.target}.")
        elif not is_module(path) and (package := _any_library(sides[-1])):
            cause = f"{name} matches nothing in source, but may match what a dependency such as {package} renders."
            yield reason(
                "shared-rule", path, line, cause, next_step="Give the element that class first, then the rule."
            )
    elif any(side.touches(node) for side, node in matched) or path in reach.scope.files:
        if reach.scope.picks:
            yield reason("shared-rule", path, line, f"{name} styles other elements too.", others)
    elif any(side.is_parent(node) for side, node in matched) and all(map(LAYOUT.fullmatch, properties)):
        siblings = (child for side, node in matched if side is sides[0] for child in node.children)
        cause = f"{name} lays out the element's siblings too."
        yield reason("parent-layout", path, line, cause, sides[0].others(siblings))
    else:
        yield reason("outside-scope", path, line, f"{name} does not style {reach.scope.target}.", others)


def _was_the_targets(reach: Reach, rule: Rule) -> bool:
    """Whether a rule that matches nothing now was added, or left behind, by an edit of the target."""
    from scopekit.guard.check import sheet_at_baseline

    earlier = sheet_at_baseline(reach.root, rule.path)
    names = {name.encode(errors="replace") for selector in rule.selectors for name in required_names(selector)}
    return earlier is not None and any(name not in earlier for name in names)


def _any_library(territory: Territory) -> str | None:
    return next((node.library for node in territory.graph.forest().nodes if node.gap), None)


def judge_loaded_sheet(reach: Reach, sheet: str, path: str, line: int) -> Iterator[Reason]:
    """A stylesheet that comes or goes with an import counts as all of its rules."""
    side = reach.territories[reach.after.index.exists(sheet)]
    rules = styles_of(side.graph).rules_in(sheet)
    others = [found for rule in rules if rule.declarations for found in users_beyond(side, rule)]
    if others or not all(required_names(selector) for rule in rules for selector in rule.selectors):
        yield reason("shared-rule", path, line, f"{sheet} styles other elements too.", others)
