"""Guard and apply, as the command line and the API both offer them.

Invariant: a write is held to its target's scope and to the active one, so naming another target lifts nothing.
"""

from collections.abc import Sequence
from typing import Any

from scopekit.graph.project import Graph
from scopekit.guard.active import load_scope, require_scope
from scopekit.guard.derive import renewed, scope_for
from scopekit.guard.judge import judge
from scopekit.guard.verdict import Judgement, judgement
from scopekit.transaction.change import Change, read_file, real_path


def rewrite(root: str, path: str, content: bytes) -> Change:
    """The change that gives a file this content. A file outside the root is not read."""
    real = real_path(root, path)
    return Change(path, None if real is None else read_file(root, real), content)


def guard(graph: Graph, evidence: dict[str, Any] | None, changes: Sequence[Change]) -> Judgement:
    """With no evidence, the active scope alone decides."""
    root = graph.root
    if evidence is None:
        return judge(root, renewed(graph, require_scope(root)), changes, graph)
    active, named = load_scope(root), scope_for(graph, [evidence])
    if active is None:
        return judge(root, named, changes, graph)
    active = renewed(graph, active)
    named = named._replace(accepted=active.accepted, granted=active.granted, design=active.design)
    return judgement(found for scope in (active, named) for found in judge(root, scope, changes, graph)["reasons"])
