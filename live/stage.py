"""Keep at most one variant in source.

Invariant: a variant on trial is one standing transaction with a known label, so the journal alone, after any crash,
says what to take back. A flip writes each file once, and a person's edits are merged and kept.
"""

from collections.abc import Sequence

from scopekit.errors import Refused
from scopekit.transaction import store
from scopekit.transaction.change import Change
from scopekit.transaction.merge import rebase

TRIAL = "live: variant on trial"


class Stage:
    def __init__(self, root: str) -> None:
        self._root = root
        self._trial: str | None = None

    def put(self, changes: Sequence[Change]) -> None:
        """Have source hold these changes and no earlier trial. With none, source is as it was."""
        self._trial = self._write(changes, TRIAL)

    def keep(self, changes: Sequence[Change], label: str) -> str | None:
        """Make these changes an ordinary transaction, which `scopekit revert` undoes."""
        transaction = self._write(changes, label)
        self._trial = None
        return transaction

    def clear(self) -> None:
        """End the trial, so that source is as it was and the history has nothing of it left to revert."""
        if self._trial:
            _take_back(self._root, self._trial)
        self._trial = None

    def _write(self, changes: Sequence[Change], label: str) -> str | None:
        if self._trial:
            return store.apply(self._root, changes, label, replaces=self._trial)["transaction"]
        return store.apply(self._root, rebase(self._root, changes), label)["transaction"]


def _take_back(root: str, transaction: str) -> None:
    try:
        store.revert(root, transaction)
    except Refused as refusal:
        if refusal.code != "already-reverted":  # The user ran `scopekit revert`.
            raise


def take_back_trials(root: str) -> list[str]:
    """Undo the variants that a process left in source when it died. Returns what to tell the user."""
    notices = []
    for entry in store.history(root):
        if entry["label"] == TRIAL and not entry["reverted"]:
            files = ", ".join(entry["files"])
            try:
                _take_back(root, entry["transaction"])
                if files:
                    notices.append(f"A variant that an interrupted session left in {files} was taken back.")
            except Refused as refusal:
                notices.append(f"A variant is still in {files} (transaction {entry['transaction']}). {refusal.message}")
    return notices
