"""A project's files, their text and their summaries, each worked out when first asked for.

Invariant: answers describe the disk as of the last `refresh`, or of their first use since. Asking about one file
touches only that file; the project is scanned when something first asks about all of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar

from scopekit.graph.index import spelling
from scopekit.graph.index.derived import ANY_CHANGE, CONTENT, ENTRY, FILES, LISTING, PHRASE, Memory, derived
from scopekit.graph.index.disk import Disk, is_among, read_bytes
from scopekit.graph.index.files import FileTree, is_source
from scopekit.graph.index.store import SUMMARY, Store, pack, version_of
from scopekit.parsers import dialects
from scopekit.parsers.summary import Summary

if TYPE_CHECKING:
    from scopekit.graph.index.watch import Watcher
    from scopekit.graph.index.words import WordIndex

Value = TypeVar("Value")
MAX_DERIVED = 150_000  # Past this many kept values, a long-lived process starts afresh.


class Index:
    """Paths are relative to the root, with `/`. Lists of paths are sorted, and are not to be changed."""

    is_on_disk = True

    def __init__(self, root: str) -> None:
        self.root = root
        self.memory = Memory()
        self._disk = Disk(root)
        self.store = Store(root)
        self._word_index: WordIndex | None = None
        self._watcher: Watcher | None = None
        self._parsed: dict[str, dict[str, Any]] = {}
        self._by_suffix: dict[str, list[str]] = {}

    def refresh(self) -> set[str]:
        """Catch up with the disk, and return the paths that were changed, added or removed."""
        words = self._word_index
        if words and len(self.memory) > MAX_DERIVED:
            self.memory.clear()
            words.forget_searches()
        suspects = self._watcher.suspects(words.tree) if self._watcher and words else None
        edited, moved = self._disk.changes(suspects)
        reworded, phrases = words.update(suspects) if words else (set(), set())
        changed = edited | moved | reworded
        for path in changed:
            self._parsed.pop(path, None)
        suffixes = [suffix for suffix in self._by_suffix if self._is_outdated(suffix, reworded)]
        for suffix in suffixes:
            del self._by_suffix[suffix]
        self.memory.forget(
            [
                *((CONTENT, path) for path in changed),
                *((ENTRY, path) for path in moved),
                *((LISTING, path.rpartition("/")[0]) for path in moved),
                *((PHRASE, phrase) for phrase in phrases),
                *((FILES, suffix) for suffix in suffixes),
                *[ANY_CHANGE][: len(changed)],
            ]
        )
        return changed

    def _is_outdated(self, suffix: str, changed: set[str]) -> bool:
        listed, files = self._by_suffix[suffix], self._words.files
        sources = (path for path in changed if path.endswith(suffix) and is_source(path))
        return any((path in files) != is_among(path, listed) for path in sources)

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

    def source(self, path: str) -> bytes:
        """The bytes that the file's summary describes; empty if there is no such file."""
        self.memory.note((CONTENT, path))
        return self._read(path)

    def entries(self, folder: str) -> Mapping[str, str]:
        """Whether each name in a folder is a `file` or a `folder`, ignored ones included."""
        self.memory.note((LISTING, folder))
        return self._listing_of(folder)

    def kind(self, path: str) -> str:
        """`file`, `folder`, or empty if it is neither."""
        self.memory.note((ENTRY, path))
        folder, _, name = path.rpartition("/")
        return self._listing_of(folder).get(name, "")

    def exists(self, path: str) -> bool:
        return self.kind(path) == "file"

    def _listing_of(self, folder: str) -> Mapping[str, str]:
        entries = self._list(folder)
        if not entries and folder and not folder.endswith(".."):
            self.kind(folder)  # A folder that is missing is watched through the one above.
        return entries

    def _read(self, path: str) -> bytes:
        return self._disk.read(path)

    def _list(self, folder: str) -> Mapping[str, str]:
        return self._disk.entries(folder)

    def summary(self, path: str) -> Summary:
        if not path.endswith(dialects.PARSED_SUFFIXES):
            return Summary()
        return self.parsed(SUMMARY, path, lambda source: dialects.summarize(path, source))

    def parsed(self, kind: str, path: str, parse: Callable[[bytes], Value]) -> Value:
        """`parse(source)`, kept for later processes until the file or anything in `scopekit.parsers` changes."""
        self.memory.note((CONTENT, path))
        known = self._parsed.setdefault(path, {})
        if kind not in known:
            known[kind] = self._load(kind, path, parse)
        result: Value = known[kind]
        return result

    def _load(self, kind: str, path: str, parse: Callable[[bytes], Value]) -> Value:
        source = self.source(path)
        value: Value | None = self.store.get(kind, path, source)
        if value is None:
            value = parse(source)
            self.store.put([pack(kind, path, source, value)])
        return value

    def summaries(self, paths: Iterable[str]) -> dict[str, Summary]:
        """Many summaries at once, parsed on all cores if many are missing."""
        from scopekit.graph.index.bulk import worker_count, workers_on

        paths = list(paths)
        unloaded = [path for path in paths if SUMMARY not in self._parsed.get(path, ())]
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

        # The workers start from a plain listing, and the words are indexed meanwhile.
        listed = [
            path for path in FileTree(self.root).update(None) or () if is_source(path) and not path.endswith(".py")
        ]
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
        self.store.remove(SUMMARY, self.store.versions(SUMMARY).keys() - set(self.files))
        return total

    def _unstored(self, paths: list[str], read: Callable[[str], bytes]) -> list[str]:
        versions = self.store.versions(SUMMARY) if paths else {}
        return [path for path in paths if path not in versions or versions[path] != version_of(read(path))]

    def _peek(self, path: str) -> bytes:
        """A file's bytes, not kept, and no more of them than any parser takes."""
        return read_bytes(self._disk.prefix + path, dialects.MAX_SOURCE_BYTES + 1)

    @property
    def files(self) -> list[str]:
        """Every source file."""
        return self.with_suffix("")

    def ending_in(self, suffix: str) -> list[str]:
        self.memory.note((FILES, suffix))
        if suffix not in self._by_suffix:
            self._by_suffix[suffix] = [path for path in self._words.files if path.endswith(suffix) and is_source(path)]
        return self._by_suffix[suffix]

    def with_phrase(self, phrase: str) -> list[str]:
        self.memory.note((PHRASE, phrase))
        return self._words.with_phrase(phrase)

    @derived
    def with_suffix(self, *suffixes: str) -> list[str]:
        return self._visible(sorted({path for suffix in suffixes for path in self.ending_in(suffix)}))

    def markup_files(self) -> list[str]:
        """The files that may write or mount elements."""
        return self.with_phrase(spelling.MARKUP_WORD)

    def mounting_files(self) -> list[str]:
        """The files that may put markup on a page when they are run."""
        return self.with_phrase(spelling.MOUNT_WORD)

    def passing_on(self) -> list[str]:
        """The scripts that may load a whole module, and so use an export without spelling its name."""
        return self.with_phrase(spelling.WHOLE_MODULE_WORD)

    @derived
    def mentioning(self, word: str, may_go_on: bool = False) -> list[str]:
        """The files that hold a whole word or run of words, in this case. Any punctuation may stand between them."""
        phrase = spelling.phrase_of(word)
        return self._visible(self.with_phrase(phrase + "*" * may_go_on)) if phrase else self.containing(word)

    @derived
    def containing(self, wanted: str) -> list[str]:
        """The files that hold exactly this text, which may begin or end inside a word."""
        text = wanted.encode(errors="replace")
        words = spelling.spell(text).split()
        if whole_starts := words[1:] if text[:1].isalnum() else words:
            candidates = self.with_phrase(" ".join(whole_starts) + "*" * text[-1:].isalnum())
        else:
            candidates = self.with_phrase(f"*{words[0]}*") if words else self.files
        return [path for path in self._visible(candidates) if is_source(path) and text in self.source(path)]

    def unread(self, name: str) -> list[str]:
        """The pages, templates and sheets that are not parsed and hold a name, as `parsers.unread` spells it."""
        return self.with_phrase(spelling.unread_phrase(name))

    def importing(self, name: str) -> list[str]:
        """The scripts and sheets that may load a specifier whose last part holds this name; for ".", has no name.

        Those that `importing_place` finds may be left out.
        """
        return self.with_phrase(spelling.import_phrase(name.encode(errors="replace")))

    def importing_place(self, place: str) -> list[str]:
        """Those that may load a file or folder by a relative specifier. Where there are links, one with its name."""
        return self.with_phrase(spelling.place_phrase(place, in_any_folder=bool(self._words.tree.links)))

    @property
    def _words(self) -> WordIndex:
        if self._word_index is None:
            from scopekit.graph.index.words import WordIndex

            self._word_index = WordIndex(self.root)
        return self._word_index

    def _visible(self, paths: list[str]) -> list[str]:
        hidden = self._other_python()
        return [path for path in paths if path not in hidden] if hidden else paths

    @derived
    def _other_python(self) -> set[str]:
        """The Python files that build no page: a back end is not worth parsing."""
        scripts = set(self.ending_in(".py"))
        return scripts.difference(self.markup_files()) if scripts else scripts


def module_name(path: str) -> str:
    """The last name in an import of this file: its own without suffixes, or its folder's if it is an entry point."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] if stem in ("index", "_index", "__init__") else stem
