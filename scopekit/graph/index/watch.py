"""Learn which paths may have changed, without asking after each.

Invariant: `suspects` covers every write that finished before it was called. It writes a marker file and waits for
that event, which inotify delivers after all earlier ones. Where events promise no such order, or cannot be had,
the answer is None and the caller checks everything.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterable

from watchfiles._rust_notify import RustNotify, WatchfilesRustInternalError

from scopekit.graph.index.disk import Disk
from scopekit.graph.index.files import FileTree

MARKER_SECONDS = 0.5
MAX_EVENTS = 2_000  # Past this the kernel's queue may have overflowed, and a full check is as quick.
# File systems on which every write goes through this kernel. A network or virtual-machine share reports only some.
LOCAL_FILE_SYSTEMS = {"ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay", "ecryptfs"}


def can_watch(root: str) -> bool:
    if sys.platform != "linux" or not os.path.exists("/proc/self/mounts"):
        return False
    with open("/proc/self/mounts", errors="surrogateescape") as table:
        mounts = {os.path.join(line.split()[1].replace("\\040", " "), ""): line.split()[2] for line in table}
    nearest = max((point for point in mounts if os.path.join(root, "").startswith(point)), key=len, default="")
    return mounts.get(nearest) in LOCAL_FILE_SYSTEMS


class Watcher:
    def __init__(self, root: str, disk: Disk) -> None:
        self._root = root
        self._disk = disk
        self._is_possible = can_watch(root)
        self._markers = tempfile.TemporaryDirectory(prefix="scopekit-watch-")
        self._marker_count = 0
        self._events: RustNotify | None = None
        self._folders: dict[str, object] = {}
        self._root_inode = 0
        self._unwatched: set[str] = set()
        self._classified = 0

    def suspects(self, tree: FileTree) -> set[str] | None:
        if not self._is_possible:
            return None
        try:
            paths = self._drain() if self._is_watching(tree) else None
            # An event on a folder itself may mean that it was replaced, and its watch lost.
            if paths is None or len(paths) > MAX_EVENTS or any(path in self._folders for path in paths):
                self._start(tree)
                return None
        except (FileNotFoundError, WatchfilesRustInternalError):  # A folder went away; the caller's check will see.
            self._stop()
            return None
        except OSError:  # The user's allowance of watches is spent.
            self.close()
            return None
        self._note_unwatched(self._disk.seen[self._classified :])
        self._classified = len(self._disk.seen)
        paths.update([path.rpartition("/")[0] for path in paths])
        return paths.union(filter(self._disk.has_moved, self._unwatched), tree.links)

    def close(self) -> None:
        self._is_possible = False
        self._stop()
        self._markers.cleanup()

    def _is_watching(self, tree: FileTree) -> bool:
        if self._events is None or os.stat(self._root).st_ino != self._root_inode:
            return False
        if tree.folders is not self._folders and tree.folders.keys() != self._folders.keys():
            return False
        self._folders = tree.folders  # type: ignore[assignment]
        return True

    def _start(self, tree: FileTree) -> None:
        self._stop()
        os.makedirs(self._markers.name, mode=0o700, exist_ok=True)
        self._root_inode = os.stat(self._root).st_ino
        self._folders, self._unwatched, self._classified = dict(tree.folders), set(), 0
        folders = [self._markers.name, *(self._disk.prefix + folder for folder in self._folders)]
        self._events = RustNotify(folders, False, False, 0, False, True)

    def _stop(self) -> None:
        if self._events:
            self._events.close()
        self._events = None

    def _drain(self) -> set[str] | None:
        assert self._events
        self._marker_count += 1
        marker = os.path.join(self._markers.name, str(self._marker_count))
        os.mkdir(marker)
        os.rmdir(marker)
        paths: set[str] = set()
        deadline = time.monotonic() + MARKER_SECONDS
        while marker not in paths:
            if time.monotonic() > deadline:
                return None
            if isinstance(events := self._events.watch(0, 0, 1, None), set):
                paths.update(path for _, path in events)
            else:
                time.sleep(0.0002)
        inside = (path for path in paths if os.path.dirname(path) != self._markers.name)
        return {path[len(self._disk.prefix) :].rstrip("/") for path in inside}

    def _note_unwatched(self, paths: Iterable[str]) -> None:
        for path in paths:
            full = self._disk.prefix + path
            is_covered = path.rpartition("/")[0] in self._folders and os.path.isfile(full) and not os.path.islink(full)
            if not is_covered and path not in self._folders:
                self._unwatched.add(path)
