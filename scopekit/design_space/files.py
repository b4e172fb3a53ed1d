"""Read and write the files of one design.

Invariant: a write is atomic, happens under the project's design lock, and never replaces a file that could not be
read. Reading writes nothing.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from pydantic import BaseModel

from scopekit.design_space import layout
from scopekit.design_space.events import append_event
from scopekit.design_space.models import fault
from scopekit.errors import ScopekitError
from scopekit.transaction.change import path_inside
from scopekit.transaction.files import locked, private_folder, write_atomically

LOCK = "designs"
SETTLE_SECONDS = 1.0  # The host rewrites files in place, so one that does not parse may only be half written.


def read_document(root: str, path: str, model: type[BaseModel]) -> tuple[bytes | None, Any]:
    """A file's bytes and its checked JSON; both are None if there is no such file."""
    absolute = os.path.join(root, path)
    deadline = time.monotonic() + SETTLE_SECONDS
    while (content := layout.read_bytes(absolute)) is not None:
        try:
            document = layout.parse_json(content, path)
        except ScopekitError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)
            continue
        if document is not None and (problem := fault(model, document)):
            raise layout.corrupt(path, problem)
        return content, document
    return None, None


def write_file(root: str, path: str, content: bytes) -> None:
    absolute = os.path.join(root, path_inside(root, path))
    with locked(root, LOCK):
        if layout.read_bytes(absolute) != content:
            write_atomically(absolute, content)


class DesignFiles:
    def __init__(self, root: str, name: str | None = None) -> None:
        self.root = root
        self.name = layout.active_design(root) if name is None else layout.checked_name(name)
        self.hosted = layout.is_hosted(root)
        self.prefix = f"{layout.designs_folder(root)}/{self.name}/"
        self.folder = os.path.normpath(os.path.join(root, self.prefix))

    def path(self, file: str) -> str:
        return os.path.join(self.folder, file)

    def absence(self) -> str | None:
        """What to tell a caller who named a design that does not exist."""
        names = layout.design_names(self.root)
        if self.name in names:
            return None
        return f"There is no design named {self.name}. This project has: {', '.join(names) or 'none'}."

    def require(self) -> None:
        if message := self.absence():
            raise ScopekitError("unknown-design", message)

    def create_folder(self) -> str:
        """Only the default design of an app under review is made on demand."""
        self.require()
        if not self.hosted:
            private_folder(self.root, "designs")
            os.makedirs(self.folder, exist_ok=True)
        return self.folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.create_folder()
        with locked(self.root, LOCK):
            yield

    def planning(self, dry_run: bool) -> AbstractContextManager[None]:
        """Keep the design's files still from plan to write. A dry run leaves no trace, so it takes no lock."""
        return nullcontext() if dry_run else self.locked()

    def read(self, file: str, model: type[BaseModel]) -> Any:
        return read_document(self.root, self.prefix + file, model)[1]

    def write(self, file: str, document: object) -> None:
        self.write_bytes(file, layout.encode_json(document))

    def write_text(self, file: str, text: str) -> None:
        self.write_bytes(file, text.encode(errors="replace"))

    def write_bytes(self, file: str, content: bytes) -> None:
        with self.locked():
            write_file(self.root, self.prefix + file, content)

    def log(self, kind: str, **details: object) -> None:
        with self.locked():
            path = path_inside(self.root, f"{self.prefix}events.jsonl")
            append_event(os.path.join(self.root, path), self.name, kind, **details)
