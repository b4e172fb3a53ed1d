"""Find the live server of a project.

Invariant: a project has at most one, and it holds a lock for as long as it runs, so a record that a crash left behind
is never trusted. The record is kept out of the project, where a dev server would hand its token to any page.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from filelock import FileLock, Timeout

from scopekit.errors import Refused
from scopekit.graph.index.cache import cache_folder
from scopekit.transaction.files import lock_path, remove, write_atomically


class Address(NamedTuple):
    port: int
    token: str


@contextmanager
def claimed(root: str) -> Iterator[None]:
    lock = FileLock(lock_path(root, "live"))
    try:
        # Another process holds the lock for an instant when it looks for the server.
        lock.acquire(timeout=0.5)
    except Timeout:
        raise Refused("already-live", "Live mode already runs here. See `scopekit live status`, or `stop`.") from None
    try:
        remove(_record(root))
        yield
    finally:
        remove(_record(root))
        lock.release()


def announce(root: str, address: Address) -> None:
    os.makedirs(cache_folder(root), mode=0o700, exist_ok=True)
    write_atomically(_record(root), json.dumps(address).encode(), mode=0o600)


def running(root: str) -> Address | None:
    if not os.path.exists(_record(root)):
        return None
    try:
        with FileLock(lock_path(root, "live"), timeout=0):
            return None
    except Timeout:
        pass
    try:
        with open(_record(root), "rb") as file:
            return Address(*json.load(file))
    except FileNotFoundError:
        return None


def _record(root: str) -> str:
    return os.path.join(cache_folder(root), "live.json")
