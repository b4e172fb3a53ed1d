"""Make a pick the guard's active scope, and give the earlier one back afterwards.

Invariant: what was there before is on disk before it is replaced, so even a crash gives it back. A target that the
agent names never displaces a scope of the user's, and a scope that the user sets meanwhile is left alone.
"""

import json
import os

from scopekit.graph.project import Graph
from scopekit.guard.active import clear_scope, load_scope, save, set_scope
from scopekit.guard.scope import Scope
from scopekit.transaction.change import read_file
from scopekit.transaction.files import private_folder, remove

LOAN = ".design/scope/live.json"


def enforce(graph: Graph, scope: Scope, *, by_user: bool) -> None:
    release(graph)
    earlier = load_scope(graph.root)
    if not scope.unresolved and (by_user or earlier is None):
        private_folder(graph.root, "scope")
        save(graph.root, LOAN, {"target": scope.target, "earlier": earlier and earlier.to_json()})
        set_scope(graph, scope)


def release(graph: Graph) -> None:
    if (content := read_file(graph.root, LOAN)) is None:
        return
    loan, active = json.loads(content), load_scope(graph.root)
    if active and active.target == loan["target"]:
        if loan["earlier"]:
            set_scope(graph, Scope.from_json(loan["earlier"]))
        else:
            clear_scope(graph.root)
    remove(os.path.join(graph.root, LOAN))
