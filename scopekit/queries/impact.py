"""List what a change to a selector, token, component or line reaches.

Invariant: whatever may be reached is listed. The places that use a shared element count among its elements.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from scopekit.errors import ScopekitError
from scopekit.graph.reach import components
from scopekit.graph.reach.influence import influence_of
from scopekit.graph.styles.catalog import Reached, styles_of
from scopekit.graph.styles.lookup import rules_naming, rules_touching
from scopekit.graph.styles.takers import takers
from scopekit.locate.evidence.spots import elements_at, project_path
from scopekit.locate.search.selector import select
from scopekit.parsers.dialects import SOURCE_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.positions import with_line_feeds
from scopekit.queries import reports
from scopekit.queries.answer import at_site, cut_off_since, declaration_report, diagnostics, rule_report
from scopekit.queries.owner import by_site, candidates, class_files, distinct
from scopekit.queries.unread import possible_users, possible_uses

if TYPE_CHECKING:
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.project import Graph
    from scopekit.graph.styles.tokens import Use
    from scopekit.parsers.css.sheet import Rule

MAX_PLACED_USES = 40  # Of a component. Further uses are listed whichever page they are on.
_TOKEN = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,.*)?\)|(--[\w-]+)")
_PLACE = re.compile(r"(.+\.\w+):(\d{1,9})(?::(\d{1,9}))?")
_COMPONENT = re.compile(r"<?([A-Z][\w$]*(?:\.[A-Z][\w$]*)*)\s*/?>?")


class Reach(NamedTuple):
    kind: Literal["selector", "token", "component", "element", "rule", "value"]
    nodes: list[Reached]
    why: str
    rules: Iterable[tuple[Rule, str, bool]] = ()
    """Each with a selector of its, and whether that surely matches something."""
    definitions: Iterable[Use] = ()
    users: Iterable[Markup] = ()
    """The sites that use what is changed."""
    files: Iterable[str] = ()


def impact(graph: Graph, name: str, url: str | None = None) -> reports.Impact:
    cut_offs, met = graph.spread.cut_offs, graph.spread.unread.copy()
    reach = reach_of(graph, name, url)
    elements = candidates(graph, by_site(reach.nodes), reach.why)
    listed = {node.site.place for node, _ in reach.nodes}
    for place, site in sorted({site.place: site for site in reach.users}.items()):
        if place not in listed:
            elements.append({**at_site(site), "certain": True, "why": [f"uses <{site.element.label}>"]})
    rules = [rule_report(rule, text, certain, rule.conditions) for rule, text, certain in reach.rules]
    # A sheet that several others import is in each of their bundles.
    written = {(rule.path, it.start, rule.selectors, rule.conditions): (rule, it) for rule, it in reach.definitions}
    definitions = [
        declaration_report(rule, declaration, ", ".join(rule.selectors), rule.conditions)
        for rule, declaration in written.values()
    ]
    # The call that mounts an app shows nothing of its own.
    sites = filter(None, (node.site.frame.site for node, _ in reach.nodes))
    callers = [each.path for each in sites if each.frame.site or not graph.index.summary(each.path).mounts]
    named = [each["file"] for group in (definitions, rules, elements) for each in group]
    files = sorted({*named, *reach.files, *(callers if reach.kind != "component" else ())})
    unread = sorted({*possible_users(graph, name, reach), *(graph.spread.unread - met)})
    return {
        "kind": reach.kind,
        "elements": elements,
        "files": sorted({*files, *unread}),
        "rules": rules,
        "definitions": definitions,
        "diagnostics": diagnostics(graph, files) + cut_off_since(graph, cut_offs) + possible_uses(unread),
    }


def reach_of(graph: Graph, name: str, url: str | None) -> Reach:
    name = name.strip()
    if token := _TOKEN.fullmatch(name):
        return _of_token(graph, token[1] or token[2], url)
    if (place := _PLACE.fullmatch(name)) and place[1].endswith(SOURCE_SUFFIXES):
        return _of_line(graph, source_path(graph, place[1]), int(place[2]), int(place[3]) if place[3] else None, url)
    if component := _COMPONENT.fullmatch(name):
        return _of_component(graph, component[1], url)
    if name.endswith(SOURCE_SUFFIXES) and ("/" in name or graph.index.exists(name)):
        raise ScopekitError("usage", f"`{name}` is a whole file. Give FILE:LINE, or see `scopekit graph {name}`.")
    nodes = select(graph, name, url)
    catalog = styles_of(graph)
    sure = distinct(node for node, certain in nodes if certain)
    holding = {(each.rule.path, each.rule.start) for node in sure for each in catalog.rules_for(node) if each.certain}
    rules = [(rule, text, (rule.path, rule.start) in holding) for rule, text in rules_naming(graph, name)]
    return Reach("selector", nodes, f"matches {name}", rules, files=class_files([nodes], name))


def source_path(graph: Graph, name: str) -> str:
    path = project_path(graph, name)
    if not graph.index.exists(path):
        raise ScopekitError("no-file", f"There is no file {name} in {graph.root}.")
    return path


def _of_token(graph: Graph, name: str, url: str | None) -> Reach:
    catalog = styles_of(graph)
    token = catalog.token(name)
    rules = {(rule.path, rule.start): (rule, ", ".join(rule.selectors), not rule.conditions) for rule, _ in token.uses}
    whole = re.compile(rb"%s(?![\w-])" % re.escape(name.encode()))
    files = [path for path in graph.index.containing(name) if whole.search(graph.index.source(path))]
    nodes = catalog.token_users(name, url)
    return Reach("token", nodes, f"uses {name}", rules.values(), token.definitions + token.aliases, files=files)


def _of_component(graph: Graph, name: str, url: str | None, home: str = "") -> Reach:
    """Its own elements, and the sites that use it. `home` picks one of several that have the name."""
    last = name.rpartition(".")[2]
    homes = [home] if home else components.definers(graph, last)
    own = {path: components.inner_names(graph.index.summary(path), last) for path in homes}
    nodes: list[Reached] = []
    users: list[Markup] = []
    for path, names in own.items():
        starts = [each.start for each in graph.index.summary(path).functions if each.name in names]
        views = [next(graph.views.around(path, start)) for start in starts]
        written = [
            node for node in graph.spread.nodes(views) if node.site.component in names and node.site.path == path
        ]
        nodes += (Reached(node, True) for node in graph.instances.climb(written, lambda node: node.on_page(url)))
        users += (
            call.site
            for view in views
            for call in influence_of(view).calls
            if call.site.path == path and call.site.component in names and call.site.element.label
        )
    users += filter(None, (node.site.frame.site for node, _ in nodes))
    sites = list(components.uses(graph, name, homes))
    users += (site for at, site in enumerate(sites) if not url or at >= MAX_PLACED_USES or _is_shown(graph, site, url))
    return Reach("component", nodes, f"is written in {name}", users=users, files=homes)


def _is_shown(graph: Graph, site: Markup, url: str) -> bool:
    written = graph.instances.written_at(*site.place)
    return not written or bool(graph.instances.climb(written, lambda each: each.on_page(url)))


def _of_line(graph: Graph, path: str, line: int, column: int | None, url: str | None) -> Reach:
    catalog, source = styles_of(graph), graph.index.source(path)
    lines = with_line_feeds(source).split(b"\n")
    if not 1 <= line <= len(lines):
        raise ScopekitError("bad-place", f"{path} has no line {line}; it has {len(lines)}.")
    start = sum(map(len, lines[: line - 1])) + line - 1
    end = start + len(lines[line - 1])
    start += len(lines[line - 1]) - len(lines[line - 1].lstrip())
    place = f"{path}:{line}"
    rules = rules_touching(graph, path, start, end)
    tokens = {each.name for rule in rules for each in rule.declarations if each.line == line and rule.line != line}
    if len(tokens) == 1 and min(tokens).startswith("--"):
        return _of_token(graph, min(tokens), url)
    if rules:
        reached = list(catalog.reached_by_each(rules, url))
        named = [
            (rule, ", ".join(rule.selectors), any(certain for _, certain in nodes))
            for rule, nodes in zip(rules, reached, strict=True)
            if rule.declarations
        ]
        return Reach(
            "rule", [each for nodes in reached for each in nodes], f"is styled by {place}", named, files=[path]
        )
    if elements := elements_at(graph, path, line, column):
        tops = [
            (each.start, node)
            for each in elements
            for node in graph.instances.tops(path, each.start)
            if node.on_page(url)
        ]
        chains = (([node.site, *node.call_sites], node.identity.index((path, at))) for at, node in tops)
        users = [site for chain, at in chains for site in chain[at : at + 2]]
        if (view := next(graph.views.around(path, elements[0].start))).is_component and not view.is_page and not url:
            users += components.uses_of(graph, path, view.unit)
        nodes = [Reached(node, True) for at, node in tops if node.site.place == (path, at)]
        return Reach("element", nodes, f"is written at {place}", users=users, files=[path])
    if nodes := [Reached(node, True) for node in takers(graph, path, start, end) if node.on_page(url)]:
        return Reach("value", nodes, f"takes a value from {place}", files=[path])
    around = [each.name for each in graph.index.summary(path).functions if each.start <= end and start < each.end]
    if name := next((name for name in around if name[:1].isupper()), None):
        return _of_component(graph, name, url, home=path)
    if start >= end or (path.endswith(STYLE_SUFFIXES) and not path.endswith(".scss")):
        raise ScopekitError("bad-place", f"{place} holds no element, rule, component or value.")
    # Code that is not followed, such as a helper that mixes colours, may still carry it to these files.
    return Reach("value", [], "", files=[path, *graph.resolver.importers(path)])
