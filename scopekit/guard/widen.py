"""Widen a scope as the user asks. Widening never takes anything away."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scopekit.errors import ScopekitError
from scopekit.guard.derive import derived, renewed
from scopekit.guard.scope import LEVELS, Scope
from scopekit.guard.spans import wholes
from scopekit.guard.territory import own_spans
from scopekit.guard.verdict import ASK_CODES
from scopekit.transaction.change import path_inside

if TYPE_CHECKING:
    from scopekit.graph.project import Graph


def widened(
    graph: Graph,
    scope: Scope,
    level: str | None = None,
    paths: Sequence[str] = (),
    accept: Sequence[str] = (),
    host: bool = False,
) -> Scope:
    """With nothing asked for, the next level."""
    if unknown := [*(code for code in accept if code not in ASK_CODES), *({level} - {None, *LEVELS})]:
        raise ScopekitError("usage", f"{unknown[0]} is neither a level nor one of {', '.join(ASK_CODES)}.")
    rank = LEVELS.index(scope.level)
    wanted = LEVELS.index(level) if level else rank + (not (paths or accept or host))
    if wanted == len(LEVELS):
        raise ScopekitError("usage", "The scope already covers its files. Open more with --path, or clear it.")
    if wanted < rank:
        raise ScopekitError(
            "usage", f"The scope is already wider than that ({scope.level}). Set it again to narrow it."
        )
    scope = scope._replace(
        granted=tuple(dict.fromkeys((*scope.granted, *(path_inside(graph.root, path) for path in paths)))),
        accepted=tuple(dict.fromkeys((*scope.accepted, *accept))),
        design=None if host else scope.design,
    )
    if wanted == rank:
        return scope
    scope = renewed(graph, scope)
    own = [(path, *span) for path, spans in own_spans(graph, scope._replace(files=())).items() for span in spans]
    for path, start, end in (pick.sites[0] for pick in scope.picks):
        summary = graph.index.summary(path)
        around = [span for span in wholes(summary) if span[0] <= start and end <= span[1]]
        own.append((path, *min(around, key=lambda span: span[0] - span[1], default=(start, end))))
    owning = [path for path, regions in scope.regions.items() if any(region.role == "template" for region in regions)]
    files = [*(path for path, _, _ in own), *owning, *scope.selectors] if LEVELS[wanted] == "files" else []
    scope = scope._replace(level=LEVELS[wanted], files=tuple(dict.fromkeys((*scope.files, *files))))
    return derived(graph, scope, scope.picks, own)
