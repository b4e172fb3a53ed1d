"""Write source and a design's own files in one guarded transaction, and make an open host notice.

Invariant: source and `overrides.json` move together, also on `revert`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.design_space import host_tab, layout
from scopekit.design_space.files import DesignFiles
from scopekit.design_space.models import Json
from scopekit.guard.judge import hold_to_active_scope
from scopekit.transaction.change import Change
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.merge import rebase
from scopekit.transaction.store import apply

if TYPE_CHECKING:
    from scopekit.graph.project import Graph


def commit(
    files: DesignFiles, graph: Graph | None, source: list[Change], state: list[Change], label: str, dry_run: bool
) -> Json:
    """`{transaction, diff}`. The diff shows the source alone, which is what a person reviews."""
    hold_to_active_scope(files.root, source, graph)
    if dry_run:
        return {"transaction": None, "diff": unified_diff(source)}
    saving = host_tab.saving_folder(files.root)
    state = rebase(files.root, state)  # The host takes no lock, and may have saved since the plan was made.
    applied = apply(files.root, [*source, *state], label=label, touch=[layout.RELOAD_TRIGGER] if files.hosted else [])
    host_tab.outlast(files.root, saving, state)
    return {"transaction": applied["transaction"], "diff": unified_diff(source)}
