"""Keep a write to `overrides.json` from being undone by an open host tab.

Invariant: the tab's open edit panel saves its own copy of the overrides several times a second, until the page has
reloaded. What it writes back meanwhile is taken out again, and what the person really changed stays.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from scopekit.design_space import layout
from scopekit.errors import ScopekitError
from scopekit.transaction import store
from scopekit.transaction.change import Change, read_file
from scopekit.transaction.merge import merge

QUIET_SECONDS = 1.5  # A few of the panel's saves.
PATIENCE_SECONDS = 10.0


def saving_folder(root: str) -> str | None:
    """The folder, from the root, of the design whose edit panel is open. Each save writes both of these files."""
    with suppress(OSError, ScopekitError):
        folder = f"{layout.HOSTED}/{layout.active_design(root)}/"
        saved = min(os.path.getmtime(os.path.join(root, folder, file)) for file in ("overrides.json", "events.jsonl"))
        if time.time() - saved < QUIET_SECONDS:
            return folder
    return None


def reload_tab(root: str) -> None:
    if layout.is_hosted(root):
        os.utime(os.path.join(root, layout.RELOAD_TRIGGER))


def outlast(root: str, folder: str | None, changes: Iterable[Change]) -> None:
    """Hold changes that were just written against the panel that was open on `folder` before, if one was."""
    change = next((change for change in changes if folder and change.path == f"{folder}overrides.json"), None)
    if change is None:
        return
    from scopekit.design_space.files import write_file

    started = disturbed = time.monotonic()
    while (moment := time.monotonic()) < min(disturbed + QUIET_SECONDS, started + PATIENCE_SECONDS):
        time.sleep(0.02)
        current = read_file(root, change.path)
        if current and current != change.after:
            with suppress(ScopekitError):  # A conflict is a new edit by the person, which stays.
                if (wanted := merge(change, current).after) and wanted != current:
                    write_file(root, change.path, wanted)
                    reload_tab(root)
                    disturbed = moment


def revert(root: str, transaction: str | None = None) -> store.Reverted:
    """Undo any transaction, and see that the overrides which this restores are not lost to the tab."""
    folder = saving_folder(root)
    done = store.revert(root, transaction)
    if folder and done["transaction"]:
        outlast(root, folder, store.changes_of(root, done["transaction"]))
    return done
