"""A change to one file as a value, and the paths that it may name.

Invariant: nothing here writes, and a path is judged by where it really leads, never by its spelling.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from scopekit.errors import Refused, ScopekitError


class Change(NamedTuple):
    """`before` is what the plan read and `after` what it wants; None means that there is no such file."""

    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None
    """Permissions for a file that is created. An existing file keeps its own."""
    link: str | None = None
    """Set when the file that is deleted or created is a symbolic link: where it points."""


def real_path(root: str, path: str, *, follow: bool = True) -> str | None:
    """Where `path` leads, relative to the root and with `/`, or None if that is outside the project.

    With `follow=False`, a path that is itself a link names the link.
    """
    if "\0" in path:
        raise ScopekitError("bad-path", f"{path!r} is not a file name.")
    folder, name = os.path.split(os.path.join(root, path))
    if follow or name in ("", ".", ".."):
        real = os.path.realpath(os.path.join(folder, name))
    else:
        real = os.path.join(os.path.realpath(folder), name)
    inside = os.path.join(os.path.realpath(root), "")
    if not os.path.normcase(real).startswith(os.path.normcase(inside)):
        return None
    return real[len(inside) :].replace(os.sep, "/")


def path_inside(root: str, path: str, *, follow: bool = True) -> str:
    real = real_path(root, path, follow=follow)
    if real is None:
        raise Refused("outside-root", f"{path} leads outside the project {root}. Change it by hand, or use --root.")
    return real


def read_file(root: str, path: str) -> bytes | None:
    """A file's bytes, or None if there is none."""
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def combined(changes: Iterable[Change]) -> list[Change]:
    """One change for each file, from changes that follow one another. Those that cancel out are dropped."""
    by_path: dict[str, Change] = {}
    for change in changes:
        earlier = by_path.get(change.path)
        if earlier and earlier.after != change.before:
            raise ScopekitError("overlapping-changes", f"{change.path} is changed twice. Join the two changes in one.")
        by_path[change.path] = change._replace(before=earlier.before) if earlier else change
    return [change for change in by_path.values() if change.before != change.after]


def as_text(content: bytes) -> str:
    """Bytes as text that JSON can hold and `as_bytes` turns back exactly, whatever their encoding."""
    return content.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError as error:
        raise ScopekitError("bad-text", f"The text holds half of a surrogate pair at offset {error.start}.") from None
