"""Hold writes to a comment's elements while the agent works on it.

Invariant: the comment is the user's consent. So a scope that came from a comment gives way to the next comment's and
ends when it is resolved, and any other scope is the user's to lift.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.design_space.models import Json, contexts_of, is_open
from scopekit.design_space.sources import Sources
from scopekit.errors import Refused
from scopekit.guard.active import load_scope, set_scope
from scopekit.guard.derive import scope_for
from scopekit.guard.outline import outline

if TYPE_CHECKING:
    from scopekit.graph.project import Graph


def hold_to_comment(graph: Graph, design: str, comment: Json) -> Json:
    if not is_open(comment):
        raise Refused("resolved-comment", f"{comment['id']} is resolved. The user can send it again.")
    if not (contexts := contexts_of(comment)):
        raise Refused("unresolved-target", f"{comment['id']} is not about any element.")
    if (active := load_scope(graph.root)) and not active.comment:
        message = f"Writes are held to {active.target}. The user can lift that with `scopekit scope clear`."
        raise Refused("needs-consent", message)
    sources = Sources(graph, design)
    scope = scope_for(graph, [sources.evidence(context) for context in contexts])._replace(comment=comment["id"])
    set_scope(graph, scope)
    return outline(graph, scope)
