"""Judge a CSS rule by the elements that it can match.

Invariant: an element that a rule may match counts as matched, before the change or after it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.errors import ScopekitError
from scopekit.graph.interpret.values import spelled_as
from scopekit.graph.render.nodes import Node
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.loading import is_module
from scopekit.graph.styles.unread import unread_users
from scopekit.guard.rules import RuleEdit, is_confined, required_names, subject_names
from scopekit.guard.territory import UNFOLLOWED, Territory
from scopekit.guard.verdict import Reason, reason
from scopekit.parsers.css.sheet import Rule
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.transaction.change import as_bytes

if TYPE_CHECKING:
    from scopekit.guard.reach import Reach

LAYOUT = re.compile(
    r"display|position|direction|(?:row-|column-)?gap|columns|text-align|box-sizing"
    r"|(?:flex|grid|align|justify|place|padding|overflow|container)(?:-.*)?|(?:min-|max-)?(?:width|height)"
)
BORROWING = rb"(?:@extend|@apply|composes(?=[^;{}]*from\s+global))\b[^;{}]*?(?<![\w-])%s(?![\w-])"


def _reached(territory: Territory, rule: Rule) -> tuple[list[Node], list[str]]:
    """The nodes that a rule may style, and for a message, all that it styles beyond the target."""
    catalog = styles_of(territory.graph)
    gaps = territory.graph.spread.gaps
    nodes = [node for node, _ in catalog.reached_by(rule, along=territory.along)]
    # Classes that are unknown elsewhere cannot be one that only the target spells.
    for name in _spelled_only_by_target(territory, rule) if any(node.classes.open for node in nodes) else ():
        nodes = [n for n in nodes if territory.touches(n) or any(spelled_as(use.name, name) for use in n.classes.uses)]
    unseen = [UNFOLLOWED] * (territory.graph.spread.gaps > gaps)
    return nodes, [*territory.others(nodes), *_hidden_users(territory, rule), *unseen]


def _spelled_only_by_target(territory: Territory, rule: Rule) -> list[str]:
    """Of the classes that the rule's one selector asks of the element that it styles."""
    index, writers = territory.graph.index, styles_of(territory.graph).names.writers
    if len(rule.selectors) != 1 or b"composes" in index.source(rule.path):
        return []

    def is_own(name: str, path: str) -> bool:
        found = re.finditer(rb"(?<![\w-])%s(?![\w-])" % re.escape(as_bytes(name)), index.source(path))
        return all(any(start <= at.start() < end for start, end in territory.own.get(path, ())) for at in found)

    # A module's `a-b` may be spelled `aB` in a script.
    plain = r"\.\w+" if is_module(rule.path) else r"\.[\w-]+"
    names = [name[1:] for name in subject_names(rule.selectors[0]) if re.fullmatch(plain, name)]
    return [name for name in names if writers(name) and all(is_own(name, path) for path in writers(name))]


def users_beyond(territory: Territory, rule: Rule) -> list[str]:
    """What else the rule styles, for a message."""
    return _reached(territory, rule)[1]


def _hidden_users(territory: Territory, rule: Rule) -> Iterator[str]:
    """Files that use a class and make no node: by a rule that borrows it, by setting it on the DOM, or unread."""
    index, names = territory.graph.index, styles_of(territory.graph).names
    yield from (f"perhaps {path}" for path in unread_users(territory.graph, rule) if path not in territory.own)
    for name in (name[1:] for selector in rule.selectors for name in required_names(selector)[-1:] if name[0] == "."):
        borrowing = re.compile(BORROWING % re.escape(name.encode(errors="replace")))
        sheets = [rule.path] if is_module(rule.path) else index.mentioning(name)
        yield from (path for path in sheets if path.endswith(STYLE_SUFFIXES) and borrowing.search(index.source(path)))
        if not is_module(rule.path) and names.is_scripted(name):
            yield from sorted(names.writers(name) - territory.own.keys())


def judge_rule(reach: Reach, path: str, edit: RuleEdit) -> Iterator[Reason]:
    own, line = reach.scope.selectors.get(path, ()), edit.rule.line
    sides, rule = reach.territories[edit.is_new :], edit.rule._replace(path=path)
    if reach.keeps_matches and not (edit.is_new and is_module(path)):  # A module's rules decide what it exports.
        sides = reach.territories[:1]
    matched: list[tuple[Territory, Node]] = []
    others: list[str] = []
    unconfined = [selector for selector in rule.selectors if not is_confined(selector, own)]
    beyond = [] if rule.selectors else [rule.head]
    for selector in unconfined:
        single = rule._replace(selectors=(selector,))
        try:
            results = {side: _reached(side, single) for side in sides}
        except ScopekitError as error:
            yield reason("syntax-error" if edit.is_new else "outside-scope", path, line, error.message)
            return
        nodes = [(side, node) for side, (found, _) in results.items() for node in found]
        users = [user for _, found in results.values() for user in found]
        # A class that nothing has yet styles nothing. A bare tag may style what no source shows, such as <body>.
        is_idle = bool(required_names(selector)) and (edit.is_new or _was_the_targets(reach, single))
        if users or not (nodes or is_idle):
            beyond.append(selector)
        matched += nodes
        others += users
    if not beyond:
        return
    name = f"`{', '.join(beyond)[:80]}`"
    tokens = sorted(found for found in edit.properties if found.startswith("--"))
    properties = edit.properties.difference(tokens)
    if tokens:
        takers = (node for token in tokens for node, _ in styles_of(sides[0].graph).token_users(token))
        cause = f"`{tokens[0]}` is set for more than this element."
        written = next((one.line for one in edit.rule.declarations if one.name == tokens[0] and not one.path), line)
        yield reason("shared-token", path, written, cause, sides[0].others(takers))
    if not properties or (path in reach.scope.files and not reach.scope.picks):
        return
    is_targets = len(unconfined) < len(rule.selectors) or any(side.touches(node) for side, node in matched)
    if is_targets or path in reach.scope.files:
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


def judge_loaded_sheet(reach: Reach, sheet: str, path: str, line: int) -> Iterator[Reason]:
    """A stylesheet that comes or goes with an import counts as all of its rules."""
    side = reach.territories[reach.after.index.exists(sheet)]
    rules = styles_of(side.graph).rules_in(sheet)
    others = [found for rule in rules if rule.declarations for found in users_beyond(side, rule)]
    if others or not all(required_names(selector) for rule in rules for selector in rule.selectors):
        yield reason("shared-rule", path, line, f"{sheet} styles other elements too.", others)
