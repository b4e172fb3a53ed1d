"""The part of the ownership graph around a file, selector, token, component or line, as a NetworkX graph.

Invariant: a node's key is its kind and place, so the same thing is the same node in every export.
"""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

import networkx

from scopekit.graph.styles.catalog import UNSURE, Reached, styles_of
from scopekit.graph.styles.own import shown
from scopekit.parsers.dialects import SOURCE_SUFFIXES
from scopekit.queries.impact import reach_of, source_path
from scopekit.queries.owner import by_site, distinct

if TYPE_CHECKING:
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node
    from scopekit.graph.styles.cascade import Applied
    from scopekit.parsers.css.sheet import Rule

MAX_LABEL = 60
MAX_TAGS = 12


def neighbourhood(graph: Graph, name: str, url: str | None = None) -> networkx.DiGraph:
    drawing = _Drawing(graph)
    if name.endswith(SOURCE_SUFFIXES) and ("/" in name or graph.index.exists(name)):
        drawing.whole_file(source_path(graph, name), url)
        return drawing.network
    reach = reach_of(graph, name, url)
    drawing.elements(reach.nodes)
    for rule, *_ in reach.rules:
        drawing.rule(rule)
    for rule, declaration in reach.definitions:
        token = drawing.token(declaration.name)
        drawing.link(drawing.file(rule.path), token, "defines")
        drawing.tokens_in(token, declaration.value)
    for site in reach.users:
        drawing.element(site)
    if reach.kind == "token":
        for node, certain in reach.nodes:
            element = drawing.element(node.site)
            for token in [key for key in drawing.network if key.startswith("token:")][:1]:
                if not networkx.has_path(drawing.network, element, token):
                    drawing.link(element, token, "uses-token", certain)
    return drawing.network


def _is_reset(rule: Rule) -> bool:
    """It would be tied to nearly every element, and hide the rest."""
    return len(rule.selectors) > MAX_TAGS or any(selector.endswith("*") for selector in rule.selectors)


def _is_near(applied: Applied, node: Node) -> bool:
    """Of the rules that only may match, those that name one of the element's own classes."""
    subject = applied.selector.rpartition(" ")[2]
    return applied.doubt != UNSURE or any(f".{use.name}" in subject for use in node.classes.uses)


class _Drawing:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._catalog = graph, styles_of(graph)
        self.network = networkx.DiGraph()

    def link(self, source: str, target: str, kind: str, certain: bool = True) -> None:
        known = self.network.get_edge_data(source, target, {})
        self.network.add_edge(source, target, kind=kind, certain=certain or known.get("certain", False))

    def _add(self, kind: str, place: str, label: str, **data: object) -> str:
        self.network.add_node(f"{kind}:{place}", kind=kind, label=label, **data)
        return f"{kind}:{place}"

    def file(self, path: str) -> str:
        return self._add("file", path, path, file=path)

    def token(self, name: str) -> str:
        return self._add("token", name, name)

    def tokens_in(self, user: str, value: str) -> None:
        for name in re.findall(r"var\(\s*(--[\w-]+)", value):
            self.link(user, self.token(name), "uses-token")

    def _component(self, site: Markup) -> str:
        key = self._add("component", f"{site.path}#{site.component}", site.component, file=site.path)
        self.link(self.file(site.path), key, "defines")
        return key

    def element(self, site: Markup) -> str:
        label, line, column = site.element.label, site.element.line, site.element.column
        key = self._add(
            "element", f"{site.path}:{line}:{column}", f"<{label}>", file=site.path, line=line, column=column
        )
        self.link(self._component(site), key, "renders")
        return key

    def rule(self, rule: Rule) -> str:
        label = shown(" ".join([*rule.conditions, ", ".join(rule.selectors)]))
        label = textwrap.shorten(label, MAX_LABEL, placeholder="…")
        place = {"file": rule.path, "line": rule.line, "column": rule.column}
        key = self._add("rule", f"{rule.path}:{rule.line}:{rule.column}", label, **place)
        self.link(self.file(rule.path), key, "defines")
        for declaration in rule.declarations:
            if not declaration.name.startswith("--"):
                self.tokens_in(key, declaration.value)
        return key

    def elements(self, reached: list[Reached]) -> None:
        places = {node.site.place for node, _ in reached}
        groups = by_site(reached)
        for group in groups:  # First, because a diagram that is too large keeps its first nodes.
            self.element(group[0].node.site)
        for group in groups:
            for node in distinct(node for node, _ in group):
                key = self.element(node.site)
                if node.parent and node.parent.site.place in places:
                    self.link(self.element(node.parent.site), key, "contains")
                if caller := node.site.frame.site:
                    self.link(self.element(caller), self._component(node.site), "uses")
                self._styles(key, node)

    def _styles(self, key: str, node: Node) -> None:
        for applied in self._catalog.rules_for(node):
            if applied.kind == "inline":
                self.tokens_in(key, " ".join(each.value for each in applied.rule.declarations))
            elif applied.rule.declarations and not _is_reset(applied.rule) and _is_near(applied, node):
                self.link(key, self.rule(applied.rule), "styled-by", applied.certain)

    def whole_file(self, path: str, url: str | None) -> None:
        graph, key = self._graph, self.file(path)
        for specifier in graph.index.summary(path).imports:
            if target := graph.resolver.resolve(path, specifier):
                self.link(key, self.file(target), "imports")
        for importer in graph.resolver.importers(path):
            self.link(self.file(importer), key, "imports")
        rules = [rule for rule in self._catalog.rules_in(path) if rule.declarations]
        for rule in rules:
            drawn = self.rule(rule)
            for declaration in rule.declarations:
                if declaration.name.startswith("--"):
                    self.link(drawn, self.token(declaration.name), "defines")
        rules = [rule for rule in rules if not _is_reset(rule)]
        for rule, reached in zip(rules, self._catalog.reached_by_each(rules, url), strict=True):
            for node, certain in reached:
                self.link(self.element(node.site), self.rule(rule), "styled-by", certain)
        if graph.index.summary(path).elements:
            near = graph.instances.climb(graph.spread.nodes(graph.spread.of_file(path)), lambda node: node.on_page(url))
            self.elements([Reached(node, True) for node in near if node.site.path == path])
            for node in near:
                if (caller := node.site.frame.site) and caller.path == path:
                    self.link(self.element(caller), self._component(node.site), "uses")
