"""Put what was found into the queries' JSON.

Invariant: a call site is given only if every instance in question goes through it, and a key that has nothing to say
is left out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

from scopekit.graph.interpret.values import Const, Joined, Markup, Obj
from scopekit.graph.styles.cascade import Applied, Entrant, Winner, winners
from scopekit.graph.styles.catalog import NOT_LOADED, UNSURE, styles_of
from scopekit.graph.styles.own import shown
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES
from scopekit.parsers.positions import position_at
from scopekit.queries import reports

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node
    from scopekit.locate.search.decision import Located, Match
    from scopekit.parsers.css.sheet import Declaration, Rule

MAX_COUNTED = 3  # All uses are counted for this many elements of an answer; for more, those in question.
MAX_STYLED_INSTANCES = 12  # Of one element, whose rules are worked out.
MAX_DIAGNOSTICS = 3  # Of one file.
EMPTY = "it declares nothing of its own, so a build may drop it"


def answer(graph: Graph, located: Located) -> reports.Answer:
    candidates = [_of_match(graph, match, rank < MAX_COUNTED) for rank, match in enumerate(located.matches)]
    applied: list[Applied] = []
    if located.matches:
        first = located.matches[0]
        # A snapshot settles the rules. Other evidence may leave instances whose surroundings differ.
        is_settled = located.seen and located.seen.all_attributes
        applied = shared_rules(graph, first.instances[:1] if is_settled else first.instances, located)
    notes = [reports.DiagnosticReport(code=code, message=message) for code, message in located.notes]
    return {
        "status": located.status,
        "candidates": candidates,
        **styling(applied),
        "diagnostics": notes + diagnostics(graph, [each["file"] for each in candidates[:1]] + files_of(applied)),
    }


def shared_rules(graph: Graph, nodes: Sequence[Node], located: Located | None = None) -> list[Applied]:
    """The rules of any of some nodes. One that does not hold for all of them is in doubt."""
    catalog, seen = styles_of(graph), located.seen if located else None
    found: dict[object, list[Applied]] = {}
    has_page = not all(node.stray for node in nodes)
    is_sample, nodes = (
        len(nodes) > MAX_STYLED_INSTANCES,
        sorted(nodes, key=lambda each: each.stray)[:MAX_STYLED_INSTANCES],
    )
    for node in nodes:
        own = {rule_key(each): each for each in catalog.rules_for(node, seen, fills_holes=True)}
        for key, each in own.items():
            # Code that no page is seen to use says nothing about which sheets the pages load.
            is_unused = has_page and node.stray and each.doubt == NOT_LOADED
            found.setdefault(key, []).append(each._replace(doubt="") if is_unused and key in found else each)
    merged = []
    for group in found.values():
        weakest = max(group, key=lambda one: (bool(one.doubt), len(one.conditions)))
        is_partial = (len(group) < len(nodes) or (is_sample and " " in weakest.selector)) and not weakest.doubt
        merged.append(weakest._replace(doubt="it holds for only some instances") if is_partial else weakest)
    return merged


def rule_key(applied: Applied) -> object:
    rule = applied.rule
    return rule.path, rule.start, rule.selectors, rule.conditions, rule.declarations[:1], applied.pseudo_element


def _of_match(graph: Graph, match: Match, count_uses: bool) -> reports.Candidate:
    found = describe(graph, match.site, match.instances, match.call_sites, count_uses)
    found["why"] = match.why
    return found


def at_site(site: Markup) -> reports.Candidate:
    element, component = site.element, "" if site.path.endswith(DOCUMENT_SUFFIXES) else site.component
    return {
        "file": site.path,
        "line": element.line,
        "column": element.column,
        "tag": element.label,
        "component": component,
        "call_sites": [],
        "why": [],
    }


def describe(
    graph: Graph, site: Markup, nodes: Sequence[Node], call_sites: Sequence[Markup], count_uses: bool = True
) -> reports.Candidate:
    """A site that makes `nodes`, itself or as their call site. Without `count_uses`, only their uses are counted."""
    found, node = at_site(site), nodes[0]
    found["call_sites"] = [call_site(each) for each in call_sites]
    if node.library and site.element is node.site.element:
        found["library"] = node.library
    further = _next_sites(nodes, site, len(call_sites))
    if len(further) > 1:
        found["used_at"] = [call_site(each) for each in further]
    uses, has_more = _uses(graph, site, nodes) if count_uses else (len(_next_sites(nodes, site, 0)), True)
    if uses > 1:
        found["uses"] = uses
        if has_more:
            found["more_uses"] = True
    # Where the instances go different ways, a list around one of them says little of the element.
    if (all if len(further) > 1 else any)(each.repeated for each in nodes):
        found["repeated"] = True
        row = node.row
        if row and row.position is not None and all(each.row and each.row.position == row.position for each in nodes):
            found["row"] = row.position
            if isinstance(row.item, Const | Joined | Obj) and row.item.path:
                line, column = position_at(graph.index.source(row.item.path), row.item.start)
                found["entry"] = {"file": row.item.path, "line": line, "column": column}
    return found


def _uses(graph: Graph, site: Markup, nodes: Sequence[Node]) -> tuple[int, bool]:
    """How many places use the site's component, and whether there may be more."""
    known = {each.place for each in _next_sites(nodes, site, 0)}
    view = next(graph.views.around(*site.place), None)
    counted, has_more = graph.spread.uses(view.path, view.unit) if view and not view.is_page else (frozenset(), False)
    return len(known | counted), has_more


def _next_sites(nodes: Iterable[Node], site: Markup, skipped: int) -> list[Markup]:
    """The distinct call sites that come after `site` and `skipped` more."""
    found: dict[tuple[str, int], Markup] = {}
    for node in nodes:
        current: Markup | None = node.site
        while current and current.place != site.place:
            current = current.frame.site
        for _ in range(skipped + 1):
            current = current and current.frame.site
        if current:
            found[current.place] = current
    return [found[place] for place in sorted(found)]


def call_site(site: Markup) -> reports.CallSite:
    element = site.element
    return {"file": site.path, "line": element.line, "column": element.column, "tag": element.label}


def styling(applied: list[Applied], with_winners: bool = True) -> reports.Styling:
    """The rules that hold come first, then those that may; within each, the strongest."""
    rules = [each if each.rule.declarations or each.doubt else each._replace(doubt=EMPTY) for each in applied]
    rules.sort(
        key=lambda it: (it.certain, it.doubt not in (UNSURE, EMPTY), not it.conditions, it.layer_rank, it.specificity)
    )
    # Sass may make several rules of one block, and one line says enough of a rule that may not even match.
    sure = {_place(each) for each in rules if not each.doubt}
    distinct = {
        (_place(each), () if each.doubt else (each.conditions, each.pseudo_element)): each
        for each in rules
        if not each.doubt or _place(each) not in sure
    }
    kept = set(map(id, distinct.values()))
    ordered = [each for each in reversed(rules) if id(each) in kept]
    return {
        "rules": [_rule(each) for each in ordered if each.kind == "sheet"],
        "styles": [_rule(each) for each in ordered if each.kind != "sheet" and each.rule.declarations],
        "winners": [_winner(each) for each in winners(applied)] if with_winners else [],
    }


def _place(applied: Applied) -> tuple[str, int, int]:
    return applied.rule.path, applied.rule.line, applied.rule.column


def rule_report(rule: Rule, selector: str, certain: bool, conditions: Sequence[str]) -> reports.RuleReport:
    found: reports.RuleReport = {
        "file": rule.path,
        "line": rule.line,
        "column": rule.column,
        "selector": shown(selector),
        "certain": certain,
    }
    if conditions:
        found["conditions"] = [shown(condition) for condition in conditions]
    if rule.layer:
        found["layer"] = rule.layer
    return found


def _rule(applied: Applied) -> reports.RuleReport:
    found = rule_report(applied.rule, applied.selector, applied.certain, applied.conditions)
    if applied.kind != "sheet":
        found["kind"] = applied.kind
    if applied.doubt:
        found["doubt"] = applied.doubt
    return found


def declaration_report(
    rule: Rule, declaration: Declaration, selector: str, conditions: Sequence[str]
) -> reports.DeclarationReport:
    found: reports.DeclarationReport = {
        "property": shown(declaration.name),
        "value": declaration.expanded or declaration.value,
        "file": declaration.path or rule.path,
        "line": declaration.line,
        "selector": shown(selector),
    }
    if declaration.important:
        found["important"] = True
    if conditions:
        found["conditions"] = [shown(condition) for condition in conditions]
    return found


def _entrant(entrant: Entrant | Winner) -> reports.DeclarationReport:
    applied = entrant.applied
    return declaration_report(applied.rule, entrant.declaration, applied.selector, applied.conditions)


def _winner(winner: Winner) -> reports.WinnerReport:
    found = cast(reports.WinnerReport, {**_entrant(winner), "certain": winner.certain})
    if winner.doubt:
        found["doubt"] = winner.doubt
    if beaten := [each for each in winner.beats if not each.applied.doubt]:
        found["beats"] = [_entrant(each) for each in beaten]
    if winner.yields_to:
        found["yields_to"] = [_entrant(each) for each in winner.yields_to]
    return found


def files_of(applied: Iterable[Applied]) -> list[str]:
    return [each.rule.path for each in applied]


def cut_off_since(graph: Graph, cut_offs: int) -> list[reports.DiagnosticReport]:
    message = (
        "This bears on too much code to render in full, so elements may be missing. Ask for less, or in a smaller root."
    )
    return [{"code": "too-large", "message": message}] if graph.spread.cut_offs > cut_offs else []


def diagnostics(graph: Graph, paths: Iterable[str]) -> list[reports.DiagnosticReport]:
    """What could not be read of the files behind an answer."""
    expanding = styles_of(graph).loading.faults_in
    paths = dict.fromkeys(paths)
    faults = [
        (path, found)
        for path in paths
        for found in (*graph.index.summary(path).diagnostics[:MAX_DIAGNOSTICS], *expanding(path))
    ]
    faults += graph.resolver.packages.faults(paths)
    faults += graph.callers.linker.oversized.faults(graph.index, graph.resolver, paths)
    return [{"file": path, "line": found.line, "code": found.code, "message": found.message} for path, found in faults]
