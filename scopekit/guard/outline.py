"""A scope as a person or an agent reads it, with lines as they are now."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scopekit.graph.styles.catalog import styles_of
from scopekit.guard.derive import renewed
from scopekit.guard.rules import is_confined
from scopekit.guard.scope import Scope
from scopekit.parsers.positions import line_at
from scopekit.transaction.change import as_bytes

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

KINDS = {
    "own": "markup",
    "template": "styles",
    "call": "props, where they reach nothing else",
    "styles": "styles, if nothing else takes them",
    "supply": "value, if nothing else shows it",
}


def outline(graph: Graph, scope: Scope) -> dict[str, Any]:
    if any(as_bytes(source) != graph.index.source(path) for path, source in scope.sources.items()):
        scope = renewed(graph, scope)

    def line(path: str, offset: int) -> int:
        return line_at(as_bytes(scope.sources[path]), offset)

    def is_shared(path: str) -> bool:
        """Values in a component that others use too are in the scope only to be asked about."""
        roles = {region.role for region in scope.regions[path]}
        return "own" not in roles and bool(graph.index.summary(path).elements)

    spans = [
        {"file": path, "line": line(path, region.start), "end_line": line(path, region.end - 1), "kind": kind}
        for role, kind in KINDS.items()
        for path, regions in scope.regions.items()
        for region in regions
        if region.role == role and not (role == "supply" and is_shared(path))
    ]
    rules = [
        {"file": path, "line": rule.line, "selector": ", ".join(rule.selectors)}
        for path, own in scope.selectors.items()
        for rule in styles_of(graph).rules_in(path)
        if all(is_confined(selector, own) for selector in rule.selectors)
    ]
    return {
        "target": scope.target,
        "level": scope.level,
        "spans": list({tuple(span.values()): span for span in spans}.values()),
        "rules": rules,
        "files": [*scope.files, *scope.granted],
        "accepted": list(scope.accepted),
        "design": scope.design,
    }
