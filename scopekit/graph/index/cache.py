"""The databases in the user's cache folder.

Invariant: the cache is never needed for an answer. One that is damaged is replaced, and one that cannot be written
gives way to a database in memory.
"""

import os
import sqlite3
import sys
from collections.abc import Callable
from typing import TypeVar

from scopekit.graph.index.disk import fingerprint

Result = TypeVar("Result")
BUSY_SECONDS = 20
UNAVAILABLE = ("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL")


def cache_home() -> str:
    if chosen := os.environ.get("SCOPEKIT_CACHE_DIR"):
        return os.path.abspath(chosen)
    # What platformdirs gives, and a test holds it so; importing that takes longer than the hook may in all.
    if sys.platform == "win32":
        return os.path.join(os.path.expandvars("%LOCALAPPDATA%"), "scopekit", "Cache")
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual), "scopekit")


def cache_folder(root: str) -> str:
    return os.path.join(cache_home(), f"{os.path.basename(root)[:40]}-{fingerprint(os.fsencode(root)):x}")


class Database:
    def __init__(self, root: str, name: str, schema: str) -> None:
        self.path = os.path.join(cache_folder(root), name)
        self.persistent = True
        self._schema = schema
        self._connection: sqlite3.Connection | None = None

    def run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Do `work` as one transaction: on the database as it is, else on a new one, else in memory."""
        for is_last_on_disk in (False, True):
            try:
                return self._attempt(work)
            except (sqlite3.Error, OSError) as error:
                self.close()
                if is_last_on_disk or getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                    break
                if not getattr(error, "sqlite_errorname", "").startswith(UNAVAILABLE):
                    self.discard()
        self.persistent = False
        return self._attempt(work)

    def discard(self) -> None:
        self.close()
        try:
            os.remove(self.path)
        except OSError:
            return

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def __del__(self) -> None:
        self.close()

    def _attempt(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        if self._connection is None:
            if self.persistent:
                os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            place = self.path if self.persistent else ":memory:"
            self._connection = sqlite3.connect(place, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._connection.executescript("PRAGMA synchronous = OFF;" + self._schema)
        with self._connection:
            return work(self._connection)
