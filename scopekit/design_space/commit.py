"""Write source and a design's own files in one guarded transaction, and make an open host notice.

Invariant: source and `overrides.json` move together, also on `revert`. An open host tab keeps its own copy of the
overrides and saves it several times a second, so it is reloaded, and what it writes back meanwhile is taken out again.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from scopekit.design_space import layout
from scopekit.design_space.files import DesignFiles, write_file
from scopekit.design_space.models import Json
from scopekit.errors import ScopekitError
from scopekit.guard.judge import hold_to_active_scope
from scopekit.transaction.change import Change, read_file
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.merge import merge
from scopekit.transaction.store import apply

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

QUIET_SECONDS = 1.5  # A few of the edit panel's saves; a file left alone this long has no panel open on it.
PATIENCE_SECONDS = 10.0


def commit(
    files: DesignFiles, graph: Graph | None, source: list[Change], state: list[Change], label: str, dry_run: bool
) -> Json:
    """`{transaction, diff}`. The diff shows the source alone, which is what a person reviews."""
    hold_to_active_scope(files.root, source, graph)
    if dry_run:
        return {"transaction": None, "diff": unified_diff(source)}
    panel_open = files.hosted and _is_busy(files.path("overrides.json"))
    # The host takes no lock, and may have saved since the plan was made.
    state = [merge(change, read_file(files.root, change.path)) for change in state]
    applied = apply(files.root, [*source, *state], label=label, touch=[layout.RELOAD_TRIGGER] if files.hosted else [])
    if panel_open:
        _outlast_host(files.root, state)
    return {"transaction": applied["transaction"], "diff": unified_diff(source)}


def _is_busy(path: str) -> bool:
    return os.path.exists(path) and time.time() - os.path.getmtime(path) < QUIET_SECONDS


def _outlast_host(root: str, state: list[Change]) -> None:
    started = disturbed = time.monotonic()
    while (moment := time.monotonic()) < min(disturbed + QUIET_SECONDS, started + PATIENCE_SECONDS):
        time.sleep(0.02)
        for change in state:
            current = read_file(root, change.path)
            if current and current != change.after:
                with suppress(ScopekitError):  # A conflict is a new edit by the person, which stays.
                    if (wanted := merge(change, current).after) and wanted != current:
                        write_file(root, change.path, wanted)
                        os.utime(os.path.join(root, layout.RELOAD_TRIGGER))
                        disturbed = moment
