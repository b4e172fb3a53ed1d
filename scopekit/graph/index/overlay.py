"""An index of the project as it would be after some writes. It stores nothing, and lasts until the next refresh."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.graph.index.derived import CONTENT, ENTRY, FILES, LISTING, PHRASE, Input, Memory
from scopekit.graph.index.disk import child
from scopekit.graph.index.files import is_source
from scopekit.graph.index.index import Index, Value
from scopekit.graph.index.spelling import Wordlist
from scopekit.parsers.dialects import SOURCE_SUFFIXES
from scopekit.parsers.summary import Summary
from scopekit.parsers.unread import is_unread

if TYPE_CHECKING:
    from scopekit.graph.index.words import WordIndex


class Overlay(Index):
    is_on_disk = False

    def __init__(self, base: Index, contents: Mapping[str, bytes | None]) -> None:
        super().__init__(base.root)
        self._base, self.store = base, base.store
        self._contents = contents
        self.memory = Memory(base.memory, self._differs)

    def _differs(self, read: Input) -> bool:
        (kind, subject), base = read, self._base
        if kind == CONTENT:
            return subject in self._contents
        if kind in (ENTRY, LISTING):
            return any(path == subject or path.startswith(child(subject, "")) for path in self._moved)
        if kind == PHRASE:
            return self.with_phrase(subject) != base.with_phrase(subject)
        return kind != FILES or any(path.endswith(subject) for path in self._moved)

    @cached_property
    def _moved(self) -> list[str]:
        return [path for path, content in self._contents.items() if (content is not None) != self._base.exists(path)]

    def _read(self, path: str) -> bytes:
        return self._contents[path] or b"" if path in self._contents else self._base.source(path)

    def _list(self, folder: str) -> Mapping[str, str]:
        if not self._moved:
            return self._base.entries(folder)
        entries, inside = dict(self._base.entries(folder)), child(folder, "")
        for path in self._moved:
            if path.startswith(inside):
                name, deeper, _ = path.removeprefix(inside).partition("/")
                if self._contents[path] is not None:
                    entries[name] = "folder" if deeper else "file"
                elif not deeper:
                    entries.pop(name, None)
        return entries

    def _load(self, kind: str, path: str, parse: Callable[[bytes], Value]) -> Value:
        return parse(self.source(path)) if path in self._contents else self._base.parsed(kind, path, parse)

    def summaries(self, paths: Iterable[str]) -> dict[str, Summary]:
        paths = list(paths)
        self._base.summaries(path for path in paths if path not in self._contents)
        return {path: self.summary(path) for path in paths}

    def ending_in(self, suffix: str) -> list[str]:
        written = (path for path in self._written if path.endswith(suffix) and is_source(path))
        return self._amended(self._base.ending_in(suffix), written)

    def with_phrase(self, phrase: str) -> list[str]:
        holding = (path for path, words in self._written.items() if words.holds(phrase))
        return self._amended(self._base.with_phrase(phrase), holding)

    @property
    def _words(self) -> WordIndex:
        return self._base._words

    @cached_property
    def _written(self) -> dict[str, Wordlist]:
        return {
            path: Wordlist(path, content, self._words.tree.folders)
            for path, content in self._contents.items()
            if content is not None and (path.endswith(SOURCE_SUFFIXES) or is_unread(path.rpartition("/")[2]))
        }

    def _amended(self, found: list[str], written: Iterable[str]) -> list[str]:
        return sorted([*(path for path in found if path not in self._contents), *written])
