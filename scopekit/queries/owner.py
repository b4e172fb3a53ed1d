"""Answer for every element that a selector can match.

Invariant: an element is listed once, however many instances of it match, and is certain if one of them surely does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scopekit.graph.styles.catalog import UNSURE, Reached, styles_of
from scopekit.graph.styles.lookup import rules_naming
from scopekit.graph.styles.selectors import parse_selector, readable_selectors
from scopekit.graph.styles.unread import unread_matches
from scopekit.locate.search.decision import _shared_call_sites
from scopekit.locate.search.selector import select
from scopekit.parsers.css.nesting import split_outside_brackets
from scopekit.queries import reports
from scopekit.queries.answer import (
    MAX_COUNTED,
    cut_off_since,
    describe,
    diagnostics,
    rule_key,
    rule_report,
    shared_rules,
    styling,
)
from scopekit.queries.unread import possible_uses

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node
    from scopekit.graph.styles.cascade import Applied

MAX_STYLED = 24  # The rules of this many elements are worked out.


def owner(graph: Graph, selector: str, url: str | None = None) -> reports.Ownership:
    cut_offs = graph.spread.cut_offs
    groups = by_site(select(graph, selector, url))
    elements = candidates(graph, groups, f"matches {selector}")
    applied = _rules_of(graph, groups, selector)
    found = styling(applied, with_winners=len(groups) == 1)
    names = _class_names(selector)
    found["rules"].sort(key=lambda rule: not _names_all(rule["selector"], names))
    found["rules"] += [] if groups else _unmatched_rules(graph, selector)
    # A reset styles everything, so it says nothing about who owns this; nor does a rule that only may match.
    sheets = [
        each.rule.path
        for each in applied
        if each.selector == selector
        or (names and _names_all(each.selector, names))
        or (any(each.specificity[:2]) and each.doubt != UNSURE)
    ]
    sheets += [] if groups else [rule["file"] for rule in found["rules"]]
    files = list(dict.fromkeys([each["file"] for each in elements] + class_files(groups, selector) + sheets))
    return {
        "files": files,
        "elements": elements,
        **found,
        "diagnostics": diagnostics(graph, files + spellers(graph, selector))
        + cut_off_since(graph, cut_offs)
        + possible_uses(unread_matches(graph, selector))
        + _hints(graph, selector, elements),
    }


def _rules_of(graph: Graph, groups: list[list[Reached]], selector: str) -> list[Applied]:
    """A rule is certain if it holds for an element that surely matches, or for any if none surely does."""
    tags = {each.compounds[-1].tag for each in parse_selector(selector)}
    has_sure = bool(groups) and any(certain for _, certain in groups[0])
    found: dict[object, Applied] = {}
    graph.spread.cut_offs += len(groups) > MAX_STYLED
    for group in groups[:MAX_STYLED]:
        is_weak = has_sure and not any(certain for _, certain in group)
        for each in shared_rules(graph, distinct(node for node, _ in group)):
            needed = {own.compounds[-1].tag for own in readable_selectors(each.selector, "")}
            if each.kind == "sheet" and "" not in tags | needed and tags.isdisjoint(needed):
                continue  # The element's tag is unknown in source, but the question says what it is.
            if is_weak:
                found.setdefault(rule_key(each), each._replace(doubt=each.doubt or UNSURE))
            elif rule_key(each) not in found or each.certain:
                found[rule_key(each)] = each
    return list(found.values())


def _hints(graph: Graph, selector: str, elements: list[reports.Candidate]) -> list[reports.DiagnosticReport]:
    """`md:flex` and `card` are valid selectors, but of tags."""
    if any(each["certain"] for each in elements) or not re.fullmatch(r"[a-z][\w:-]*", selector):
        return []
    if not styles_of(graph).names.is_class(selector):
        return []
    escaped = selector.replace(":", "\\:")
    return [{"code": "not-a-class", "message": f"`{selector}` was read as a tag. For the class, write `.{escaped}`."}]


def _names_all(selector: str, names: list[str]) -> bool:
    """Whether the last step of a selector has all these classes."""
    selector = split_outside_brackets(selector, " >+~")[-1] if selector.strip(" >+~") else selector
    return all(re.search(rf"\.{re.escape(name)}(?![\w-])", selector.replace("\\", "")) for name in names)


def by_site(reached: Iterable[Reached]) -> list[list[Reached]]:
    """The certain ones first, then in the order of the source."""
    groups: dict[tuple[str, int], list[Reached]] = {}
    for each in reached:
        groups.setdefault(each.node.site.place, []).append(each)
    return sorted(
        groups.values(), key=lambda group: (not any(each.certain for each in group), group[0].node.site.place)
    )


def distinct(nodes: Iterable[Node]) -> list[Node]:
    """Without those that differ only by their row in a list, and have the same classes."""
    found = {(node.identity, tuple(use.name for use in node.classes.uses)): node for node in nodes}
    return list(found.values())


def candidates(graph: Graph, groups: list[list[Reached]], why: str) -> list[reports.Candidate]:
    count_uses = len(groups) <= MAX_COUNTED
    found = []
    for group in groups:
        nodes = [node for node, _ in group]
        element = describe(graph, nodes[0].site, nodes, _shared_call_sites(nodes), count_uses)
        element["certain"] = any(certain for _, certain in group)
        element["why"] = [why if element["certain"] else f"{why}, depending on state or on values that are not known"]
        found.append(element)
    return found


def _class_names(selector: str) -> list[str]:
    return [test.name for each in parse_selector(selector) for test in each.compounds[-1].classes]


def class_files(groups: list[list[Reached]], selector: str) -> list[str]:
    """Where the selector's classes are written, which may be at a call site or in a table of variants."""
    names = _class_names(selector)
    uses = (use for group in groups for node, _ in group for use in node.classes.uses)
    return sorted({use.origin.path for use in uses if use.origin and use.name in names})


def spellers(graph: Graph, selector: str) -> list[str]:
    """The files that spell its classes. If one cannot be read, the answer may lack an element."""
    return sorted({path for name in _class_names(selector) for path in styles_of(graph).names.writers(name)})


def _unmatched_rules(graph: Graph, selector: str) -> list[reports.RuleReport]:
    found = [rule_report(rule, text, False, rule.conditions) for rule, text in rules_naming(graph, selector)]
    return [{**each, "doubt": "no element in source is seen to match it"} for each in found]
