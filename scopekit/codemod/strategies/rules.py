"""Write a property into a rule: of a stylesheet, a styled template or a style object.

Invariant: a rule is changed only if every element that its text may style is one that may change.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tinycss2.color4 import parse_color

from scopekit.codemod.plan.literals import uses_of
from scopekit.codemod.strategies.sx import spelled_for_sx
from scopekit.codemod.writers.declarations import set_declaration
from scopekit.errors import Refused
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.unread import unread_users
from scopekit.parsers.css.sheet import SELF

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace
    from scopekit.codemod.strategies.contest import Contest
    from scopekit.graph.render.nodes import Node
    from scopekit.graph.styles.cascade import Applied
    from scopekit.parsers.css.sheet import Declaration, Dialect, Rule

_NAMED = re.compile(r"(?:[.#][\w-]+|\])(?::[\w-]+(?:\([^()]*\))?)*$")
_GIVES_CLASS = rb"(?:classList\.(?:add|toggle|replace)\(|\.className\s*\+?=|@apply\s)[^;)}\n]*"


def homes(contest: Contest) -> list[Applied]:
    """The rules that might take a property which they do not have yet, the likeliest first."""
    plain = (each for each in contest.applied if each.kind != "inline" and not (each.doubt or each.rule.conditions))
    return sorted(
        (each for each in plain if len(each.rule.selectors) == 1 and "*" not in each.selector),
        key=lambda each: (_is_by_name(each), each.specificity, each.order),
        reverse=True,
    )


def _is_by_name(applied: Applied) -> bool:
    return applied.rule.selectors == (SELF,) or _NAMED.search(applied.selector) is not None


def set_in_rule(
    work: Workspace, target: Target, contest: Contest, value: str, has_utility: bool, home: Applied
) -> Mark:
    if "*" in home.selector and not _is_by_name(home):
        raise Refused("shared-rule", f"The rule at {home.rule.path}:{home.rule.line} is for any element.")
    if not contest.would_win(home, has_utility):
        raise Refused("outranked", f"{contest.name} might not win in the rule at {home.rule.path}:{home.rule.line}.")
    old = contest.winner.declaration if contest.winner and contest.winner.applied is home else None
    # Widening is for a value that is shared, and never reaches a reset such as `h1, h2` or `*`.
    if target.wish.reach == "shared" and not (_is_by_name(home) and len(home.rule.selectors) == 1):
        target = target._replace(wish=target.wish._replace(reach="all"))
    return write_in_rule(work, target, home, old, spelled_like(old, contest.name), value)


def spelled_like(old: Declaration | None, name: str) -> str:
    """`background: white` gets its new colour in place."""
    is_colour = old and old.name == "background" and name == "background-color" and parse_color(old.value) is not None
    return "background" if is_colour else name


def write_in_rule(
    work: Workspace, target: Target, home: Applied, old: Declaration | None, name: str, value: str | None
) -> Mark:
    rule = home.rule
    if home.kind == "sheet" and target.wish.reach != "shared":
        _require_no_hidden_use(work, target, home)
    holders = target.require_own(_reached(work, target, home), f"The rule at {rule.path}:{rule.line}", "shared-rule")
    is_own = old is not None and old.path in ("", rule.path) and rule.body_start <= old.start < rule.body_end
    if value is None and old and not is_own:
        raise Refused("shared-rule", f"{name} comes from {old.path or rule.path}:{old.line}, which others may use.")
    if home.kind == "styled" and _is_record(work, rule):
        if old and not is_own:
            raise Refused("computed-style", f"{name} is spread into the object at {rule.path}:{rule.line}.")
        if value and rule.head == "sx":
            value = spelled_for_sx(work, rule.path, name, value)
        entry = work.at(rule.path, old.start if old else rule.start)
        at = work.writer(rule.path).set_entry(entry, name, value, system=rule.head == "sx")
    else:
        dialect: Dialect = "scss" if rule.path.endswith(".scss") else "css"
        start, end = work.span(rule.path, rule.body_start, rule.body_end)
        draft = work.draft(rule.path)
        if home.kind == "styled" and rule.selectors == (SELF,) and draft.source[start - 1 : start] in (b"'", b'"'):
            raise Refused("computed-style", f"The styles at {rule.path}:{rule.line} are in a plain string.")
        in_script = not rule.path.lower().endswith((".css", ".scss", ".html", ".htm"))
        if in_script and home.kind == "sheet":
            raise Refused("computed-style", f"The rule at {rule.path}:{rule.line} is in a string of a script.")
        at = set_declaration(draft, start, end, "template" if in_script else dialect, name, value)
    work.touch_shared(target, holders, name, f"The rule at {rule.path}:{rule.line}")
    return work.mark(rule.path, at)


def _is_record(work: Workspace, rule: Rule) -> bool:
    return work.graph.index.source(rule.path)[rule.start : rule.body_start] == b"{"


def _reached(work: Workspace, target: Target, home: Applied) -> list[Node]:
    rule, catalog = home.rule, styles_of(work.graph)
    # A Sass mixin or loop makes several rules of one text.
    rules = [each for each in home.bundle.rules if each.body_start == rule.body_start] if home.bundle else [rule]
    gaps = work.graph.spread.gaps
    nodes = [it.node for each in rules if each.path == rule.path for it in catalog.reached_by(each, along=target.along)]
    if work.graph.spread.gaps > gaps and target.wish.reach != "shared":
        raise Refused(
            "shared-rule", f"The rule at {rule.path}:{rule.line} may style more elements than can be followed."
        )
    if home.kind == "styled" and _is_record(work, rule):
        own = (each for each in rule.declarations if rule.start < each.start < rule.end and not each.path)
        nodes += [use.node for each in own for use in uses_of(work.graph, rule.path, each.start, target.along)]
    elif not _is_by_name(home) and work.graph.index.mentioning("dangerouslySetInnerHTML"):
        raise Refused(
            "shared-rule", f"The rule at {rule.path}:{rule.line} may also style markup that is made at run time."
        )
    return nodes


def _require_no_hidden_use(work: Workspace, target: Target, home: Applied) -> None:
    """A class can also be given by a script, in a string of HTML, by `@apply`, or by data that only the page shows."""
    if unread := unread_users(work.graph, home.rule):
        message = f"The rule at {home.rule.path}:{home.rule.line} may also style elements in {unread[0]}."
        raise Refused("shared-rule", message)
    subject = re.findall(r"\.([\w-]+)", re.split(r"[\s>+~]", home.selector)[-1])
    if not subject:
        return
    index, seen, name = work.graph.index, target.seen, re.escape(subject[-1]).encode()
    is_given = False
    for path in index.mentioning(subject[-1]):
        giver = _GIVES_CLASS if path.lower().endswith((".html", ".htm")) else rb"%s|\bclass=[^>\n]*" % _GIVES_CLASS
        is_given |= bool(re.search(rb"(?:%s)(?<![\w-])%s(?![\w-])" % (giver, name), index.source(path)))
    if seen and target.wish.reach == "instance":
        needed = set(re.findall(r"\.([\w-]+)", home.selector))
        alike = (each for each in seen.lineage()[0].walk() if each is not seen and set(subject) <= set(each.classes))
        is_given |= any(needed <= {name for outer in each.lineage() for name in outer.classes} for each in alike)
    if is_given:
        raise Refused("shared-rule", f"The rule at {home.rule.path}:{home.rule.line} may style other elements too.")
