"""List what a change to a selector, token, component or line reaches.

Invariant: whatever may be reached is listed. The places that use a shared element count among its elements.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from scopekit.errors import ScopekitError
from scopekit.graph.styles.catalog import Reached, styles_of
from scopekit.graph.values import Const, Joined, Markup, Obj, Value, options
from scopekit.locate import reports
from scopekit.locate.answer import declaration_report, describe, diagnostics, rule_report
from scopekit.locate.owner import by_site, candidates, class_files
from scopekit.locate.selector import select
from scopekit.locate.spots import elements_at, project_path
from scopekit.parsers.dialects import SOURCE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.nodes import Node
    from scopekit.graph.project import Graph
    from scopekit.graph.styles.tokens import Use
    from scopekit.parsers.css.sheet import Rule

MAX_VALUE_DEPTH = 6
_TOKEN = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,.*)?\)|(--[\w-]+)")
_PLACE = re.compile(r"(.+\.\w+):(\d{1,9})(?::(\d{1,9}))?")
_COMPONENT = re.compile(r"<?([A-Z][\w$]*(?:\.[A-Z][\w$]*)*)\s*/?>?")


class Reach(NamedTuple):
    kind: Literal["selector", "token", "component", "element", "rule"]
    nodes: list[Reached]
    why: str
    rules: Iterable[tuple[Rule, str]] = ()
    definitions: Iterable[Use] = ()
    users: Iterable[tuple[Markup, Node]] = ()
    """The sites that use what is changed, each with a node that it makes."""
    files: Iterable[str] = ()


def impact(graph: Graph, name: str, url: str | None = None) -> reports.Impact:
    reach = reach_of(graph, name, url)
    elements = candidates(graph, by_site(reach.nodes), reach.why)
    listed = {node.site.place for node, _ in reach.nodes}
    for place, (site, node) in sorted({site.place: (site, node) for site, node in reach.users}.items()):
        if place not in listed:
            used = describe(graph, site, [node], [], count_uses=False)
            elements.append({**used, "certain": True, "why": [f"uses <{site.element.label}>"]})
    matched = {node for node, certain in reach.nodes if certain}
    rules = [
        rule_report(rule, text, bool(matched) and not rule.conditions, rule.conditions) for rule, text in reach.rules
    ]
    definitions = [
        declaration_report(rule, declaration, ", ".join(rule.selectors), rule.conditions)
        for rule, declaration in reach.definitions
    ]
    sites = [site["file"] for each in elements for site in (*each["call_sites"][:1], *each.get("used_at", ()))]
    named = [each["file"] for each in (*definitions, *rules, *elements)]
    files = sorted({*named, *reach.files, *(sites if reach.kind != "component" else ())})
    return {
        "kind": reach.kind,
        "elements": elements,
        "files": files,
        "rules": rules,
        "definitions": definitions,
        "diagnostics": diagnostics(graph, files),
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
    files = class_files([nodes], name)
    return Reach("selector", nodes, f"matches {name}", styles_of(graph).rules_naming(name), files=files)


def source_path(graph: Graph, name: str) -> str:
    path = project_path(graph, name)
    if not graph.index.exists(path):
        raise ScopekitError("no-file", f"There is no file {name} in {graph.root}.")
    return path


def _of_token(graph: Graph, name: str, url: str | None) -> Reach:
    catalog = styles_of(graph)
    token = catalog.token(name)
    rules = {(rule.path, rule.start): (rule, ", ".join(rule.selectors)) for rule, _ in token.uses}
    whole = re.compile(rb"%s(?![\w-])" % re.escape(name.encode()))
    files = [path for path in graph.index.containing(name) if whole.search(graph.index.source(path))]
    nodes = catalog.token_users(name, url)
    return Reach("token", nodes, f"uses {name}", rules.values(), token.definitions + token.aliases, files=files)


def _of_component(graph: Graph, name: str, url: str | None) -> Reach:
    """Its own elements, and the sites that use it, whatever name they import it by."""
    last = name.rpartition(".")[2]
    nodes, users = [], []
    for node in styles_of(graph).nodes_around(graph.index.mentioning(last)):
        if node.on_page(url):
            for site in (node.site, *node.site.callers()):
                if site.element.label == name:
                    users.append((site, node))
                elif site.component == last:
                    users += [(site.frame.site, node)] if site.frame.site else []
                    users += [(site, node)] if site is not node.site else []
                    nodes += [Reached(node, True)] if site is node.site else []
    return Reach("component", nodes, f"is written in {name}", users=users)


def _of_line(graph: Graph, path: str, line: int, column: int | None, url: str | None) -> Reach:
    catalog, source = styles_of(graph), graph.index.source(path)
    lines = source.split(b"\n")
    if not 1 <= line <= len(lines):
        raise ScopekitError("bad-place", f"{path} has no line {line}; it has {len(lines)}.")
    start = sum(map(len, lines[: line - 1])) + line - 1
    end = start + len(lines[line - 1])
    start += len(lines[line - 1]) - len(lines[line - 1].lstrip())
    place = f"{path}:{line}"
    rules = catalog.rules_touching(path, start, end)
    tokens = {each.name for rule in rules for each in rule.declarations if each.line == line and rule.line != line}
    if len(tokens) == 1 and min(tokens).startswith("--"):
        return _of_token(graph, min(tokens), url)
    if rules:
        nodes = [
            each for rule in rules for each in catalog.reached_by(rule._replace(selectors=catalog.readable(rule)), url)
        ]
        named = [(rule, ", ".join(rule.selectors)) for rule in rules]
        return Reach("rule", nodes, f"is styled by {place}", named, files=[path])
    near = [node for node in graph.forest_around([path]).nodes if node.on_page(url)]
    if elements := elements_at(graph, path, line, column):
        places = {(path, element.start) for element in elements}
        chains = [(node, [node.site, *node.site.callers()]) for node in near if not places.isdisjoint(node.identity)]
        users = [
            (site, node)
            for node, chain in chains
            for at, own in enumerate(chain)
            if own.place in places
            for site in chain[at : at + 2]
        ]
        nodes = [Reached(node, True) for node, _ in chains if node.site.place in places]
        return Reach("element", nodes, f"is written at {place}", users=users, files=[path])
    if nodes := [Reached(node, True) for node in near if _takes_from(node, path, start, end)]:
        return Reach("element", nodes, f"takes a value from {place}", files=[path])
    around = [each.name for each in graph.index.summary(path).functions if each.start <= end and start < each.end]
    if name := next((name for name in around if name[:1].isupper()), None):
        reach = _of_component(graph, name, url)
        made = [each for each in reach.nodes if each.node.site.path == path]
        users = [(site, node) for site, node in reach.users if any(file == path for file, _ in node.identity)]
        return reach._replace(nodes=made, users=users, files=[path])
    raise ScopekitError("bad-place", f"{place} holds no element, rule or component, nor a value that an element takes.")


def _takes_from(node: Node, path: str, start: int, end: int) -> bool:
    """Whether a prop, a class or a template of a node is written in a span."""

    def overlaps(value: Value, depth: int) -> bool:
        for option in options(value) if depth else ():
            if (
                isinstance(option, Const | Joined | Obj)
                and option.path == path
                and option.start <= end
                and start < option.end
            ):
                return True
            inner = (
                option.parts if isinstance(option, Joined) else getattr(option, "styles", getattr(option, "items", ()))
            )
            if type(option) is Obj:
                inner = [field.value for field in option.fields.values()]
            if any(overlaps(each, depth - 1) for each in inner):
                return True
        return False

    return any(overlaps(field.value, MAX_VALUE_DEPTH) for field in node.props.fields.values())
