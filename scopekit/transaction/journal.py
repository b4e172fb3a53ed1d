"""The record of transactions in `.design/transactions/`.

Invariant: a transaction is written whole as `pending.jsonl` before any source is touched, and counts as done from
the moment that file is renamed to `<id>.jsonl`. Line 1 describes it; each further line holds one file's contents.
"""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple, TypedDict

from scopekit.errors import ScopekitError
from scopekit.transaction import FOLDER
from scopekit.transaction.change import Change, as_bytes, as_text

VERSION = 1
PENDING = "pending"


class Entry(TypedDict):
    transaction: str
    time: str
    label: str
    files: list[str]
    reverts: str | None
    reverted: bool


class Record(NamedTuple):
    id: str
    time: str
    label: str
    reverts: str | None
    changes: list[Change]
    """What a revert undoes."""
    steps: list[Change]
    """What was written, where that differs: a transaction that replaces another starts from the other's contents."""
    folders: list[str]
    """The folders that it made, outermost first."""
    touch: list[str]


def record_path(root: str, name: str) -> str:
    return os.path.join(root, FOLDER, f"{name}.jsonl")


def encode(record: Record) -> bytes:
    paths = {"changes": [change.path for change in record.changes], "steps": [step.path for step in record.steps]}
    head = {"version": VERSION, **record._asdict(), **paths}
    bodies = (change._asdict() for change in record.changes + record.steps)
    return "".join(json.dumps(line, default=as_text) + "\n" for line in (head, *bodies)).encode()


def load(root: str, name: str, *, contents: bool = True) -> Record:
    """A record. Without `contents`, only its first line is read, and its changes hold only their paths."""
    path = record_path(root, name)
    with open(path, "rb") as file:
        try:
            head = json.loads(file.readline())
            require_version(path, head.pop("version"), VERSION)
            for key in ("changes", "steps"):
                head[key] = [
                    _change(json.loads(file.readline())) if contents else Change(path, None, None) for path in head[key]
                ]
            return Record(**head)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ScopekitError("bad-journal", f"{path} is damaged ({error}). Move it away to go on.") from None


def require_version(path: str, found: int, known: int) -> None:
    if found > known:
        message = f"{path} has format version {found}, and this scopekit reads up to {known}. Upgrade scopekit."
        raise ScopekitError("newer-format", message)


def _change(fields: dict[str, Any]) -> Change:
    before, after = (None if fields[key] is None else as_bytes(fields[key]) for key in ("before", "after"))
    return Change(**fields)._replace(before=before, after=after)


def numbers(root: str) -> list[int]:
    """The ids of finished transactions, newest first."""
    folder = os.path.dirname(record_path(root, PENDING))
    stems = (name.removesuffix(".jsonl") for name in (os.listdir(folder) if os.path.isdir(folder) else ()))
    return sorted((int(stem) for stem in stems if stem.isdecimal()), reverse=True)


def entries(root: str) -> Iterator[Entry]:
    """Finished transactions, newest first. One is reverted while a revert of it stands."""
    undone: set[str | None] = set()
    for number in numbers(root):
        record = load(root, str(number), contents=False)
        if record.id not in undone:
            undone.add(record.reverts)
        yield Entry(
            transaction=record.id,
            time=record.time,
            label=record.label,
            files=[change.path for change in record.changes],
            reverts=record.reverts,
            reverted=record.id in undone,
        )
