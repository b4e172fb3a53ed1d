"""The one scope that the hook enforces, kept in `.design/scope/`.

Invariant: only a missing file means that there is no scope. One that cannot be read is an error, so the hook refuses.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from scopekit.errors import Refused, ScopekitError
from scopekit.guard.scope import Scope
from scopekit.transaction.change import read_file

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

ACTIVE = ".design/scope/active.json"
BASELINE = ".design/scope/baseline.jsonl"
REPORTED = ".design/scope/reported.json"


def has_scope(root: str) -> bool:
    return os.path.lexists(os.path.join(root, ACTIVE))


def load_scope(root: str) -> Scope | None:
    content = read_file(root, ACTIVE)
    try:
        return None if content is None else Scope.from_json(json.loads(content))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(ACTIVE, error) from None


def require_scope(root: str) -> Scope:
    scope = load_scope(root)
    if scope is None:
        raise ScopekitError("no-scope", "No scope is set. Name an element, or set one with `scopekit scope set`.")
    return scope


def damaged(path: str, error: Exception) -> ScopekitError:
    return ScopekitError("bad-scope", f"{path} is damaged ({error}). The user can run `scopekit scope clear`.")


def set_scope(graph: Graph, scope: Scope, *, keep_baseline: bool = False) -> None:
    """Make a scope the active one, and note how the project stands for `check`. For what the user asked for."""
    from scopekit.guard.check import take_baseline
    from scopekit.guard.verdict import describe
    from scopekit.transaction.files import locked, private_folder, remove

    if scope.unresolved:
        raise Refused("unresolved-target", describe([scope.unresolved]))
    with locked(graph.root, "scope"):
        private_folder(graph.root, "scope")
        if not keep_baseline:
            save(graph.root, BASELINE, *take_baseline(graph, scope))
            remove(os.path.join(graph.root, REPORTED))
        save(graph.root, ACTIVE, scope.to_json())


def clear_scope(root: str) -> None:
    from scopekit.transaction.files import remove

    for path in (ACTIVE, BASELINE, REPORTED):
        remove(os.path.join(root, path))


def save(root: str, path: str, *documents: object) -> None:
    """One document a line."""
    from scopekit.transaction.files import write_atomically

    write_atomically(os.path.join(root, path), "\n".join(map(json.dumps, documents)).encode())
