"""A file while it is being edited.

Invariant: the only change is a splice, so every byte outside one stays as it was. The graph speaks of offsets in
the original file; `follow` says where they are now, which is what lets edits compose.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.errors import Refused
from scopekit.parsers.positions import indent_at, line_at, newline_at

if TYPE_CHECKING:
    from tree_sitter import Tree


class Draft:
    def __init__(self, path: str, original: bytes) -> None:
        self.path = path
        self.original = original
        self.source = original
        self.tree: Tree | None = None
        """A writer's parse of `source`, dropped at each splice."""
        self._splices: list[tuple[int, int, int]] = []

    @property
    def version(self) -> int:
        return len(self._splices)

    def copy(self) -> Draft:
        twin = Draft(self.path, self.original)
        twin.source, twin.tree, twin._splices = self.source, self.tree, list(self._splices)
        return twin

    def splice(self, start: int, end: int, text: str | bytes) -> None:
        """Replace a range of the current source."""
        new = text.encode(errors="surrogateescape") if isinstance(text, str) else text
        if self.source[start:end] != new:
            self.source = self.source[:start] + new + self.source[end:]
            self.tree = None
            self._splices.append((start, end, len(new)))

    def insert(self, offset: int, text: str | bytes) -> None:
        self.splice(offset, offset, text)

    def follow(self, offset: int, since: int = 0, until: int | None = None) -> int:
        """Where the thing that began at `offset`, in the original or in a later `version`, begins now."""
        for start, end, length in self._splices[since:until]:
            if offset >= end:
                offset += length - (end - start)
            elif offset > start:
                raise Refused("superseded", f"An earlier change rewrote this part of {self.path}. Try it again.")
        return offset

    def follow_span(self, start: int, end: int, since: int = 0) -> tuple[int, int]:
        """Where an earlier range is now, with whatever has been written into it or against its ends."""
        for at, until, length in self._splices[since:]:
            if start <= at and until <= end:
                end += length - (until - at)
            elif until <= start:
                start, end = start + length - (until - at), end + length - (until - at)
            elif at < end:
                raise Refused("superseded", f"An earlier change rewrote this part of {self.path}. Try it again.")
        return start, end

    def line(self, offset: int, since: int | None = None) -> int:
        """The current line of an offset. One whose text has since been replaced counts as the start of that text."""
        for start, end, length in self._splices[self.version if since is None else since :]:
            offset = offset + length - (end - start) if offset >= end else min(offset, start)
        return line_at(self.source, offset)

    def where(self, offset: int) -> str:
        return f"{self.path}:{self.line(offset)}"

    def indent(self, offset: int) -> str:
        return indent_at(self.source, offset).decode()

    def starts_line(self, offset: int) -> bool:
        previous = self.source.rfind(b"\n", 0, offset)
        return previous >= 0 and not self.source[previous:offset].strip()

    def newline(self, offset: int) -> str:
        return newline_at(self.source, offset).decode()

    def separator(self, neighbour: int) -> str:
        """What sets a new item apart from the one at `neighbour`: a line like its own, or a space."""
        return self.newline(neighbour) + self.indent(neighbour) if self.starts_line(neighbour) else " "

    def past_comment(self, offset: int) -> int:
        """The end of the line, if only a comment stands between; a remark stays with the line that it is about."""
        rest = re.compile(rb"[ \t]*(?://[^\r\n]*|/\*(?:(?!\*/)[^\r\n])*\*/[ \t]*)(?=\r?\n)").match(self.source, offset)
        return rest.end() if rest else offset

    def remove(self, start: int, end: int) -> None:
        """Remove an item with its line if it has one to itself, or else with the space before it."""
        after = re.compile(rb"[ \t]*\r?\n").match(self.source, end)
        if after and self.starts_line(start):
            self.splice(self.source.rfind(b"\n", 0, start) + 1, after.end(), "")
        elif self.starts_line(start):
            self.splice(start, end + len(self.source[end:]) - len(self.source[end:].lstrip(b" \t")), "")
        else:
            self.splice(len(self.source[:start].rstrip(b" \t")), end, "")
