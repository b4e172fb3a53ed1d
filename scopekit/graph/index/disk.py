"""Read a project's files and folders once, and notice when they change.

Invariant: between two calls of `changes`, a path always gives the same answer, so spans agree with the bytes that
they were measured in. A stamp is taken before the content is read, and never vouches for a write that is still
within the clock's tick.
"""

import os
import time
import zlib
from bisect import bisect_left
from collections.abc import Iterable

MISSING = 0
UNSETTLED = 1
"""Equal to no real stamp: the content has to be compared."""
FINE_TICK_NS = 30_000_000
COARSE_TICK_NS = 2_000_000_000  # File systems that keep whole seconds.


def stamp(path: str) -> int:
    """A number that changes with the content. It includes the change time, which no tool can set back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return MISSING
    return status.st_mtime_ns + status.st_ctime_ns + status.st_size


def settled_stamp(path: str) -> int:
    """The stamp to remember for content that is read next."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return MISSING
    tick = FINE_TICK_NS if status.st_ctime_ns % 10**9 else COARSE_TICK_NS
    now = time.time_ns()
    if abs(now - status.st_ctime_ns) < tick or abs(now - status.st_mtime_ns) < tick:
        return UNSETTLED
    return status.st_mtime_ns + status.st_ctime_ns + status.st_size


def read_bytes(path: str, limit: int = -1) -> bytes:
    """Empty if the file is gone or unreadable, since either can happen at any moment in a tree that is in use."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(limit if 0 <= limit < os.fstat(file.fileno()).st_size else -1)
    except (OSError, ValueError):
        return b""


def list_folder(path: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def kind_of(entry: os.DirEntry[str]) -> str:
    """`file` or `folder`, through any link; empty for a broken link, a loop or a device."""
    try:
        return "file" if entry.is_file() else "folder" if entry.is_dir() else ""
    except OSError:
        return ""


def fingerprint(content: bytes, seed: int = 0) -> int:
    """63 bits that tell one version of a file from the next."""
    return (zlib.adler32(content) >> 1) << 32 | zlib.crc32(content, seed)


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_among(path: str, paths: list[str]) -> bool:
    """`paths` are sorted."""
    at = bisect_left(paths, path)
    return at < len(paths) and paths[at] == path


class Disk:
    """Paths are relative to the root, with `/`; the root itself is the empty path."""

    def __init__(self, root: str) -> None:
        self.prefix = os.path.join(root, "")
        self.seen: list[str] = []
        """Every path that was read or listed, in order."""
        self._contents: dict[str, tuple[int, bytes]] = {}
        self._listings: dict[str, tuple[int, dict[str, str]]] = {}

    def read(self, path: str) -> bytes:
        if path not in self._contents:
            self.seen.append(path)
            self._read(path)
        return self._contents[path][1]

    def entries(self, folder: str) -> dict[str, str]:
        """The kind of each name in a folder, as in `kind_of`."""
        if folder not in self._listings:
            # Resolving an import tries many folders that do not exist. One listing above answers for all of them.
            parent, _, name = folder.rpartition("/")
            is_plain = name[:1] not in ("", ".") and not folder.startswith("..") and "node_modules" not in folder
            if is_plain and self.entries(parent).get(name) != "folder":
                return {}
            self.seen.append(folder)
            self._list(folder)
        return self._listings[folder][1]

    def has_moved(self, path: str) -> bool:
        """Whether the stamp of a path that was read or listed is no longer the same."""
        now = stamp(self.prefix + path)
        return any(path in kept and kept[path][0] != now for kept in (self._contents, self._listings))

    def changes(self, suspects: Iterable[str] | None) -> tuple[set[str], set[str]]:
        """Catch up on the suspect paths (None: on all). Returns those whose content differs, and whose kind does."""
        changed, moved = set(), set[str]()
        for path in {*self._contents, *self._listings} if suspects is None else suspects:
            if path in self._contents:
                known, content = self._contents[path]
                if (suspects is not None or stamp(self.prefix + path) != known) and self._read(path) != content:
                    changed.add(path)
            if path in self._listings:
                known, listing = self._listings[path]
                if suspects is not None or stamp(self.prefix + path) != known:
                    difference = self._list(path).items() ^ listing.items()
                    moved.update(child(path, name) for name, _ in difference if not name.startswith("."))
        return changed, moved

    def _read(self, path: str) -> bytes:
        self._contents[path] = settled_stamp(self.prefix + path), read_bytes(self.prefix + path)
        return self._contents[path][1]

    def _list(self, folder: str) -> dict[str, str]:
        known = settled_stamp(self.prefix + folder)
        self._listings[folder] = known, {entry.name: kind_of(entry) for entry in list_folder(self.prefix + folder)}
        return self._listings[folder][1]
