"""Name the files that scopekit does not read and that an answer may also bear on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from scopekit.graph.reach.unread import unread_spellers
from scopekit.graph.styles.unread import unread_matches, unread_users
from scopekit.parsers.css.sheet import SELF

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node
    from scopekit.queries import reports
    from scopekit.queries.impact import Reach

MAX_NAMED = 20  # Files that get a diagnostic each. All are among the answer's files.


def possible_users(graph: Graph, name: str, reach: Reach) -> list[str]:
    found = set(_showing(graph, (node for node, _ in reach.nodes)))
    if reach.kind == "selector":
        found.update(unread_matches(graph, name))
    else:
        rules = (rule for rule, _, _ in reach.rules if not any(SELF in each for each in rule.selectors))
        found.update(path for rule in rules for path in unread_users(graph, rule))
    if reach.kind == "token":
        tokens = {declaration.name for _, declaration in reach.definitions}
        found.update(path for token in tokens for path in unread_spellers(graph.callers.linker, [token]))
    if reach.kind == "component":
        for home in reach.files:
            search = graph.callers.search(home, name.strip("</> ").partition(".")[0])
            list(search)
            found.update(search.unread)
    return sorted(found)


def _showing(graph: Graph, nodes: Iterable[Node]) -> Iterable[str]:
    """A node stays in its own component's view if that has a caller which cannot be followed."""
    strays = {node.context.view: node for node in nodes if node.stray}
    return (path for node in strays.values() for path in graph.instances.lift(node, limit=2).unread)


def possible_uses(paths: list[str]) -> list[reports.DiagnosticReport]:
    message = "It may be used here too. scopekit does not read this kind of file, so its elements are not listed."
    return [{"file": path, "line": 1, "code": "possible-use", "message": message} for path in paths[:MAX_NAMED]]
