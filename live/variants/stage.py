"""Keep at most one variant in source.

Invariant: a variant on trial is one standing transaction with a known label, so the journal alone, after any crash,
says what to take back. A flip writes each file once, and a person's edits are merged and kept.
"""

from collections.abc import Sequence

from scopekit.transaction import store
from scopekit.transaction.change import Change
from scopekit.transaction.journal import Entry
from scopekit.transaction.merge import Conflict, rebase

TRIAL = "live: variant on trial"
EDITED = "live: variant that was edited by hand"


class Stage:
    def __init__(self, root: str) -> None:
        self._root = root
        self._trial: str | None = None
        self._placed: Sequence[Change] = ()

    def put(self, changes: Sequence[Change]) -> None:
        """Have source hold these changes and no earlier trial. With none, source is as it was."""
        self._trial, self._placed = self._write(changes, TRIAL), changes

    def keep(self, changes: Sequence[Change], label: str) -> str | None:
        """Make these changes an ordinary transaction, which `scopekit revert` undoes."""
        if changes is self._placed and (entry := self._standing()):
            # Nothing is written, so whatever the user has tuned in the variant stays.
            transaction: str | None = entry["transaction"]
            store.relabel(self._root, entry["transaction"], label)
        else:
            transaction = self._write(changes, label)
        self._trial, self._placed = None, ()
        return transaction

    def clear(self) -> str | None:
        """End the trial, so that source is as it was. If it cannot be, returns what to tell the user."""
        entry = self._standing()
        conflict = _take_back(self._root, entry) if entry else None
        self._trial, self._placed = None, ()
        return conflict

    def _standing(self) -> Entry | None:
        """None also if the user has run `scopekit revert` on the trial."""
        trials = _standing_trials(self._root) if self._trial else []
        return next((entry for entry in trials if entry["transaction"] == self._trial), None)

    def _write(self, changes: Sequence[Change], label: str) -> str | None:
        if self._trial:
            return store.apply(self._root, changes, label, replaces=self._trial)["transaction"]
        return store.apply(self._root, rebase(self._root, changes), label)["transaction"]


def take_back_trials(root: str) -> list[str]:
    """Undo the variants that a process left in source when it died. Returns what to tell the user."""
    notices = []
    for entry in _standing_trials(root):
        if conflict := _take_back(root, entry):
            notices.append(conflict)
        elif entry["files"]:
            notices.append(f"A variant that an interrupted session left in {', '.join(entry['files'])} was taken back.")
    return notices


def _standing_trials(root: str) -> list[Entry]:
    return [entry for entry in store.history(root) if entry["label"] == TRIAL and not entry["reverted"]]


def _take_back(root: str, entry: Entry) -> str | None:
    transaction = entry["transaction"]
    try:
        store.revert(root, transaction)
    except Conflict:
        # From here on it is the user's work, which no later start may undo.
        store.relabel(root, transaction, EDITED)
        return (
            f"The variant is still in {', '.join(entry['files'])}, because its own lines were edited since, and taking "
            f"it back would lose that edit. `scopekit history {transaction}` shows what was there before."
        )
    return None
