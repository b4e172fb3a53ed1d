"""Apply, revert and recover transactions.

Invariant: once the lock is free and `recover` has run, every transaction is wholly on disk or wholly absent. The
steps are journal, stage every file, rename every file, rename the journal; until the last, recovery rolls back.
"""

import os
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import TypedDict

from scopekit.errors import Refused, ScopekitError
from scopekit.transaction import journal
from scopekit.transaction.change import Change, combined, path_inside, read_file
from scopekit.transaction.files import (
    TEMPORARY_SUFFIX,
    locked,
    private_folder,
    remove,
    stage,
    sync_folder,
    write_atomically,
)
from scopekit.transaction.journal import PENDING, Entry, Record, record_path
from scopekit.transaction.merge import Conflict, merge, rebase

LOCK = "source"


class Applied(TypedDict):
    transaction: str | None
    """None if the changes left every file as it was."""
    files: list[str]


class Reverted(Applied):
    reverted: str


def apply(
    root: str, changes: Iterable[Change], label: str = "", *, replaces: str | None = None, touch: Iterable[str] = ()
) -> Applied:
    """Write every change or none. Refused if a file is no longer what its `before` says.

    `replaces` undoes that transaction in the same write and takes over its id; the changes are then planned against
    the files without it, and edits made since are merged. Files in `touch` get a new modification time, now and at a
    revert, to wake whatever watches them.
    """
    with locked(root, LOCK):
        _recover(root)
        record = _new_record(root, label, [path_inside(root, path) for path in touch])
        if replaces and not _entry(root, replaces)["reverted"]:
            return _replace(root, journal.load(root, replaces), changes, record)
        planned = _planned(root, rebase(root, changes) if replaces else changes)
        return _commit(root, record._replace(changes=planned)) if planned else Applied(transaction=None, files=[])


def revert(root: str, transaction: str | None = None) -> Reverted:
    """Undo a transaction (default: the last that stands), keeping later edits. Reverting a revert redoes it."""
    recover(root)
    _revertible(root, transaction)  # Before the lock, which would leave a folder in a project that has no history.
    with locked(root, LOCK):
        _recover(root)
        old = journal.load(root, _revertible(root, transaction))
        planned = _planned(root, rebase(root, _inverse(root, old.changes)))
        record = _new_record(root, f"revert {old.id}", old.touch)._replace(changes=planned, reverts=old.id)
        applied = _commit(root, record, old.folders)
        return Reverted(**applied, reverted=old.id)


def history(root: str, limit: int | None = None) -> list[Entry]:
    """Transactions, newest first."""
    recover(root)
    return list(islice(journal.entries(root), limit))


def relabel(root: str, transaction: str, label: str) -> None:
    """Change what the history calls a transaction. No source is touched."""
    with locked(root, LOCK):
        _recover(root)
        record = journal.load(root, _entry(root, transaction)["transaction"])
        write_atomically(record_path(root, record.id), journal.encode(record._replace(label=label)))


def changes_of(root: str, transaction: str) -> list[Change]:
    return journal.load(root, _entry(root, transaction)["transaction"]).changes


def recover(root: str) -> None:
    """Roll back a transaction that a crash cut short, or wait for one that is being written."""
    if os.path.exists(record_path(root, PENDING)):
        with locked(root, LOCK):
            _recover(root)


def _entry(root: str, transaction: str) -> Entry:
    for entry in journal.entries(root):
        if entry["transaction"] == transaction:
            return entry
    raise ScopekitError("no-transaction", f"There is no transaction {transaction}. `scopekit history` lists them.")


def _revertible(root: str, transaction: str | None) -> str:
    if transaction is None:
        for entry in journal.entries(root):
            if not entry["reverted"] and not entry["reverts"]:
                return entry["transaction"]
        raise Refused("nothing-to-revert", "No transaction is left to revert.")
    if _entry(root, transaction)["reverted"]:
        raise Refused("already-reverted", f"Transaction {transaction} is already reverted. See `scopekit history`.")
    return transaction


def _planned(root: str, changes: Iterable[Change]) -> list[Change]:
    """The changes by their real paths, checked against the disk, with what is needed to bring deleted files back."""
    planned = combined(_by_real_path(root, changes))
    for index, change in enumerate(planned):
        _require_unchanged(root, change)
        target = os.path.join(root, change.path)
        if change.before is not None and not os.access(target, os.W_OK):
            raise Refused("read-only", f"{change.path} is read-only, so nothing was changed. Make it writable first.")
        if change.after is None:
            link = os.readlink(target) if os.path.islink(target) else None
            planned[index] = change._replace(mode=stat.S_IMODE(os.stat(target).st_mode), link=link)
    return planned


def _by_real_path(root: str, changes: Iterable[Change]) -> list[Change]:
    """Editing a link edits what it points to. Deleting one deletes the link."""
    return [c._replace(path=path_inside(root, c.path, follow=c.after is not None and not c.link)) for c in changes]


def _require_unchanged(root: str, change: Change) -> None:
    if read_file(root, change.path) != change.before:
        message = f"{change.path} changed after this edit was planned, so nothing was changed. Read it and try again."
        raise Refused("file-changed", message)


def _inverse(root: str, changes: list[Change]) -> list[Change]:
    return _by_real_path(root, (change._replace(before=change.after, after=change.before) for change in changes))


def _new_record(root: str, label: str, touch: list[str]) -> Record:
    number = max(journal.numbers(root), default=0) + 1
    return Record(str(number), time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), label, None, [], [], [], touch)


def _replace(root: str, old: Record, changes: Iterable[Change], record: Record) -> Applied:
    undo = rebase(root, _inverse(root, old.changes))
    without = {change.path: change.after for change in undo}
    net = [merge(c, without.get(c.path, read_file(root, c.path))) for c in _by_real_path(root, changes)]
    steps = _planned(root, undo + net)
    kept = {change.path: change for change in undo + steps if change.mode is not None}
    net = [kept.get(c.path, c)._replace(before=c.before, after=c.after) for c in combined(net)]
    # With nothing to write, steps that change nothing keep the record from being read as a first write.
    steps = steps or [change._replace(before=change.after) for change in net]
    return _commit(root, record._replace(id=old.id, changes=net, steps=steps), old.folders)


def _commit(root: str, record: Record, emptied: Iterable[str] = ()) -> Applied:
    """`emptied` are folders that an earlier transaction made, which go if this one leaves them empty."""
    folder = private_folder(root, "transactions")
    steps = combined(record.steps or record.changes)
    inherited = [] if record.reverts else emptied
    record = record._replace(folders=sorted({*inherited, *_missing_folders(root, steps)}))
    try:
        # An empty journal first, so that even a crash while the real one is written is noticed and swept up.
        open(record_path(root, PENDING), "wb").close()
        write_atomically(record_path(root, PENDING), journal.encode(record))
        _write(root, steps)
        _remove_folders(root, emptied)
        os.replace(record_path(root, PENDING), record_path(root, record.id))
    except BaseException as error:
        _recover(root)
        if isinstance(error, OSError):
            where = error.filename2 or error.filename or ", ".join(step.path for step in steps)
            message = f"Writing {where} failed ({error.strerror}), so nothing was changed."
            raise ScopekitError("write-failed", message) from None
        raise
    sync_folder(folder)
    for path in record.touch:
        with suppress(OSError):
            os.utime(os.path.join(root, path_inside(root, path)))
    return Applied(transaction=record.id, files=[change.path for change in record.changes])


def _temporary(root: str, change: Change) -> str:
    """The name is derived, so that recovery finds it, and short, so that it fits beside any file."""
    from hashlib import sha256

    name = f".{sha256(os.fsencode(change.path)).hexdigest()[:12]}{TEMPORARY_SUFFIX}"
    return os.path.join(root, os.path.dirname(change.path), name)


def _write(root: str, changes: list[Change]) -> None:
    for change in changes:
        if change.after is not None:
            temporary = _temporary(root, change)
            os.makedirs(os.path.dirname(temporary), exist_ok=True)
            if change.link is not None:
                os.symlink(change.link, temporary)
            else:
                stage(temporary, os.path.join(root, change.path), change.after, change.mode)
    # New files go first and deletions last, so that a dev server never sees an import of a missing file.
    for change in sorted(changes, key=lambda c: (c.after is None, c.before is not None, c.link is None)):
        if change.link is None:
            _require_unchanged(root, change)  # An editor takes no lock, so look again at the last moment.
        if change.after is None:
            os.unlink(os.path.join(root, change.path))
        else:
            os.replace(_temporary(root, change), os.path.join(root, change.path))
    for folder in {os.path.dirname(change.path) for change in changes}:
        sync_folder(os.path.join(root, folder))


def _missing_folders(root: str, changes: list[Change]) -> list[str]:
    missing = set()
    for change in changes:
        folder = os.path.dirname(change.path)
        while folder and not os.path.exists(os.path.join(root, folder)):
            missing.add(folder)
            folder = os.path.dirname(folder)
    return sorted(missing)


def _remove_folders(root: str, folders: Iterable[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # One that someone has put a file in stays.
            os.rmdir(os.path.join(root, path_inside(root, folder)))


def _recover(root: str) -> None:
    pending = record_path(root, PENDING)
    if not os.path.exists(pending):
        return
    for entry in os.scandir(os.path.dirname(pending)):
        if entry.name.endswith(TEMPORARY_SUFFIX):
            remove(entry.path)
    if os.path.getsize(pending):
        record = journal.load(root, PENDING)
        undo, edited = [], []
        for change in _inverse(root, record.steps or record.changes):
            remove(_temporary(root, change))
            try:
                undo.append(merge(change, read_file(root, change.path)))
            except Conflict:
                edited.append(change.path)
        _write(root, combined(undo))
        _remove_folders(root, record.folders)
        if edited:
            kept = record_path(root, f"interrupted-{time.time_ns()}")
            os.replace(pending, kept)
            print(
                f"scopekit: an interrupted write was undone, except in {', '.join(edited)}, edited since and left as "
                f"found. The contents from before and after that write are in {kept}.",
                file=sys.stderr,
            )
    remove(pending)
