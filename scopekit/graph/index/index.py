"""A project's files, their text and their summaries, each worked out when first asked for.

Invariant: answers describe the disk as of the last `refresh`, or of their first use since. Asking about one file
touches only that file; the project is scanned when something first asks about all of it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar

from scopekit.graph.index.disk import Disk, Marks, fingerprint, read_bytes
from scopekit.graph.index.store import SUMMARY, Store, pack, version_of
from scopekit.parsers import dialects
from scopekit.parsers.summary import Summary

if TYPE_CHECKING:
    from scopekit.graph.index.watch import Watcher
    from scopekit.graph.index.words import WordIndex

Value = TypeVar("Value")
Basis = tuple[Marks, dict[tuple[str, ...], int], int]
"""What was read, the fingerprint of each search's result, and the state of the text that was searched."""


class Index:
    """Paths are relative to the root, with `/`. Lists of paths are sorted, and are not to be changed."""

    is_on_disk = True

    def __init__(self, root: str) -> None:
        self.root = root
        self.generation = 0
        """Goes up whenever a refresh finds a change."""
        self._disk = Disk(root)
        self.store = Store(root)
        self._word_index: WordIndex | None = None
        self._watcher: Watcher | None = None
        self._derived: dict[str, dict[str, Any]] = {}
        self._memos: dict[object, Any] = {}
        self._searches: dict[tuple[str, ...], Any] = {}

    def refresh(self) -> set[str]:
        """Catch up with the disk, and return the paths that were changed, added or removed."""
        words = self._word_index
        suspects = self._watcher.suspects(words.tree) if self._watcher and words else None
        changed = self._disk.changes(suspects) | (words.update(suspects) if words else set())
        if changed:
            self.generation += 1
            self._memos.clear()
            self._searches.clear()
            for path in changed:
                self._derived.pop(path, None)
        return changed

    def watch(self) -> None:
        """From now on, refresh from file events, so that its cost does not grow with the project."""
        from scopekit.graph.index.watch import Watcher

        self._watcher = self._watcher or Watcher(self.root, self._disk)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def overlay(self, contents: Mapping[str, bytes | None]) -> Index:
        """The project as it would be with these files written or (None) deleted."""
        from scopekit.graph.index.overlay import Overlay

        return Overlay(self, contents)

    def basis(self) -> Basis:
        """All that this index has told anyone."""
        searches = {search: paths_print(found) for search, found in self._searches.items()}
        return self._disk.marks(), searches, self._words.state if searches else 0

    def still_holds(self, basis: Basis) -> bool:
        marks, searches, state = basis
        if not self._disk.agrees_with(marks):
            return False
        if not searches or self._words.state == state:
            return True
        return all(paths_print(self.search(*search)) == found for search, found in searches.items())

    def source(self, path: str) -> bytes:
        """The bytes that the file's summary describes; empty if there is no such file."""
        return self._disk.read(path)

    def entries(self, folder: str) -> Mapping[str, str]:
        """Whether each name in a folder is a `file` or a `folder`, ignored ones included."""
        return self._disk.entries(folder)

    def exists(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name) == "file"

    def summary(self, path: str) -> Summary:
        try:
            return self._derived[path][SUMMARY]  # type: ignore[no-any-return]
        except KeyError:
            if not path.endswith(dialects.PARSED_SUFFIXES):
                return Summary()
            return self.derived(SUMMARY, path, lambda source: dialects.summarize(path, source))

    def derived(self, kind: str, path: str, compute: Callable[[bytes], Value]) -> Value:
        """`compute(source)`, kept for later processes until the file or anything in `scopekit.parsers` changes."""
        known = self._derived.setdefault(path, {})
        if kind not in known:
            source = self.source(path)
            value = self.store.get(kind, path, source)
            if value is None:
                value = compute(source)
                self.store.put([pack(kind, path, source, value)])
            known[kind] = value
        result: Value = known[kind]
        return result

    def summaries(self, paths: Iterable[str]) -> dict[str, Summary]:
        """Many summaries at once, parsed on all cores if many are missing."""
        from scopekit.graph.index.bulk import worker_count, workers_on

        paths = list(paths)
        unloaded = [path for path in paths if SUMMARY not in self._derived.get(path, ())]
        missing = self._unstored(unloaded, self.source) if worker_count(len(unloaded)) else []
        if (count := worker_count(len(missing))) and self.store.database.persistent:
            own_share = missing[::count]
            with workers_on(self.root, sorted({*missing} - {*own_share}), count - 1) as done:
                for path in own_share:
                    self.summary(path)
                list(done)
        return {path: self.summary(path) for path in paths}

    def build(self, progress: Callable[[int, int], None] = lambda done, total: None) -> int:
        """Parse every file that has no stored summary, and return how many there were."""
        from scopekit.graph.index.bulk import parse_here, worker_count, workers_on
        from scopekit.graph.index.files import FileTree

        # The workers start from a plain listing, and the words are indexed meanwhile.
        listed = [path for path in FileTree(self.root).update(None) or () if not path.endswith(".py")]
        missing = self._unstored(listed, self._peek)
        count = worker_count(len(missing)) * self.store.database.persistent
        finished = 0
        with workers_on(self.root, missing, count) as done:
            pages = self._unstored(self.with_suffix(".py"), self._peek)
            total = len(missing) + len(pages)
            for finished in done:
                progress(finished, total)
        rest = pages + (self._unstored(missing, self._peek) if finished < len(missing) else [])
        for finished in accumulate(parse_here(self.root, self.store, rest), initial=total - len(rest)):
            progress(finished, total)
        self.store.remove(SUMMARY, self.store.versions(SUMMARY).keys() - self.files)
        return total

    def _unstored(self, paths: list[str], read: Callable[[str], bytes]) -> list[str]:
        versions = self.store.versions(SUMMARY) if paths else {}
        return [path for path in paths if path not in versions or versions[path] != version_of(read(path))]

    def _peek(self, path: str) -> bytes:
        """A file's bytes, not kept, and no more of them than any parser takes."""
        return read_bytes(self._disk.prefix + path, dialects.MAX_SOURCE_BYTES + 1)

    @property
    def files(self) -> Collection[str]:
        """Every source file, in sorted order."""
        return self.search("_files")

    def with_suffix(self, *suffixes: str) -> list[str]:
        return self.search("_with_suffix", *suffixes)

    def markup_files(self) -> list[str]:
        """The files that may write or mount elements."""
        return self.search("_markup_files")

    def mentioning(self, word: str) -> list[str]:
        """The files that hold a whole word or run of words, in this case. Any punctuation may stand between them."""
        return self.search("_mentioning", word)

    def containing(self, text: str) -> list[str]:
        """The files that hold exactly this text, which may begin or end inside a word."""
        return self.search("_containing", text)

    def importing(self, name: str) -> list[str]:
        """The scripts and sheets that may load a specifier whose last part holds this name; for ".", has no name.

        Those that `importing_place` finds may be left out.
        """
        return self.search("_importing", name)

    def importing_place(self, place: str) -> list[str]:
        """The scripts and sheets that may load a file or folder by a relative specifier."""
        return self.search("_importing_place", place)

    def passing_on(self) -> list[str]:
        """The scripts that may load a whole module, and so use an export without spelling its name."""
        return self.search("_passing_on")

    def search(self, *search: str) -> list[str]:
        """A method's name and its arguments, so that another process can repeat the search."""
        if search not in self._searches:
            self._searches[search] = getattr(self, search[0])(*search[1:])
        found: list[str] = self._searches[search]  # Of `_files`, only a collection.
        return found

    def _files(self) -> Collection[str]:
        files = self._words.files
        return dict.fromkeys(self._visible(list(files))).keys() if self._other_python() else files

    def _with_suffix(self, *suffixes: str) -> list[str]:
        return self._visible(self._words.with_suffix(*suffixes))

    def _markup_files(self) -> list[str]:
        return self._words.with_markup()

    def _passing_on(self) -> list[str]:
        return self._words.with_whole_modules()

    def _mentioning(self, word: str) -> list[str]:
        from scopekit.graph.index.words import spell

        words = spell(word.encode(errors="replace")).split()
        return self._visible(self._words.with_phrase(words)) if words else self._containing(word)

    def _importing(self, name: str) -> list[str]:
        from scopekit.graph.index.words import import_words

        return self._words.with_phrase(import_words(name.encode(errors="replace")))

    def _importing_place(self, place: str) -> list[str]:
        return self._words.with_import_of(place)

    def _containing(self, wanted: str) -> list[str]:
        from scopekit.graph.index.words import spell

        text = wanted.encode(errors="replace")
        words = spell(text).split()
        whole_starts = words[1:] if text[:1].isalnum() else words
        if whole_starts:
            candidates = self._words.with_phrase(whole_starts, open_ended=text[-1:].isalnum())
        else:
            candidates = self._words.with_fragment(words[0]) if words else list(self.files)
        return [path for path in self._visible(candidates) if text in self._peek(path)]

    @property
    def _words(self) -> WordIndex:
        if self._word_index is None:
            from scopekit.graph.index.words import WordIndex

            self._word_index = WordIndex(self.root)
        return self._word_index

    def _remembered(self, key: object, compute: Callable[[], Value]) -> Value:
        if key not in self._memos:
            self._memos[key] = compute()
        result: Value = self._memos[key]
        return result

    def _visible(self, paths: list[str]) -> list[str]:
        hidden = self._other_python()
        return [path for path in paths if path not in hidden] if hidden else paths

    def _other_python(self) -> set[str]:
        """The Python files that build no page: a back end is not worth parsing."""

        def compute() -> set[str]:
            scripts = set(self._words.with_suffix(".py"))
            return scripts.difference(self._markup_files()) if scripts else scripts

        return self._remembered("other-python", compute)


def paths_print(paths: Collection[str]) -> int:
    return fingerprint(os.fsencode("\0".join(paths)))


def module_name(path: str) -> str:
    """The last name in an import of this file: its own without suffixes, or its folder's if it is an entry point."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] if stem in ("index", "_index", "__init__") else stem
