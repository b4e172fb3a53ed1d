"""Durable writes and locks, for source and for every store that scopekit keeps in a project.

Invariant: a reader sees a file's old bytes or its new bytes, never a part, and its links and permissions stay.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scopekit.errors import Refused

LOCK_WAIT_SECONDS = 60
TEMPORARY_SUFFIX = ".scopekit-tmp"


def stage(temporary: str, target: str, content: bytes, mode: int | None = None) -> None:
    """Write and sync a file that is ready to be renamed over `target`, whose mode and owner it takes."""
    with open(temporary, "xb") as file:
        with suppress(FileNotFoundError):
            old = os.stat(target)
            mode = stat.S_IMODE(old.st_mode)
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(temporary, old.st_uid, old.st_gid)
        if mode is not None:
            os.chmod(temporary, mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: str) -> None:
    """Make renames in a folder outlast a power cut. Windows cannot open a folder, and has no need to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)


def write_atomically(path: str | os.PathLike[str], content: bytes, mode: int | None = None) -> None:
    """Replace or create one file, and its folders. For scopekit's own data: source goes through `apply`."""
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        stage(temporary, target, content, mode)
        os.replace(temporary, target)
    except BaseException:
        remove(temporary)
        raise
    sync_folder(folder)


def private_folder(root: str | os.PathLike[str], name: str) -> str:
    """`.design/<name>` in the project, made if need be, and ignored by git."""
    folder = os.path.join(root, ".design", name)
    ignore = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore) or not os.path.getsize(ignore):
        os.makedirs(folder, exist_ok=True)
        with open(ignore, "wb") as file:
            file.write(b"*\n")
    return folder


def lock_path(root: str | os.PathLike[str], name: str) -> str:
    return os.path.realpath(os.path.join(private_folder(root, "locks"), f"{name}.lock"))


@contextmanager
def locked(root: str | os.PathLike[str], name: str) -> Iterator[None]:
    """Hold the project's lock of this name against other processes and threads. A thread may take it again."""
    from filelock import FileLock, Timeout

    path = lock_path(root, name)
    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS, poll_interval=0.01)
    except Timeout:
        raise Refused(
            "busy", f"Another scopekit process has held {path} for a minute. Let it end, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()
