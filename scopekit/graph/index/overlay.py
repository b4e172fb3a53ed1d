"""An index of the project as it would be after some writes. It stores nothing, and lasts until the next refresh."""

from collections.abc import Callable, Collection, Iterable, Mapping

from scopekit.graph.index.disk import child
from scopekit.graph.index.index import Index, Value
from scopekit.parsers.dialects import SOURCE_SUFFIXES, loads_whole, may_hold_markup, seeming_specifiers
from scopekit.parsers.summary import Summary


class Overlay(Index):
    is_on_disk = False

    def __init__(self, base: Index, contents: Mapping[str, bytes | None]) -> None:
        super().__init__(base.root)
        self._base, self.store = base, base.store
        self._contents = contents

    def source(self, path: str) -> bytes:
        return self._contents[path] or b"" if path in self._contents else self._base.source(path)

    def entries(self, folder: str) -> Mapping[str, str]:
        entries, inside = dict(self._base.entries(folder)), child(folder, "")
        for path, content in self._contents.items():
            if path.startswith(inside):
                name, deeper, _ = path.removeprefix(inside).partition("/")
                if content is not None:
                    entries[name] = "folder" if deeper else "file"
                elif not deeper:
                    entries.pop(name, None)
        return entries

    def derived(self, kind: str, path: str, compute: Callable[[bytes], Value]) -> Value:
        if path not in self._contents:
            return self._base.derived(kind, path, compute)
        return self._remembered((kind, path), lambda: compute(self.source(path)))

    def summaries(self, paths: Iterable[str]) -> dict[str, Summary]:
        paths = list(paths)
        self._base.summaries(path for path in paths if path not in self._contents)
        return {path: self.summary(path) for path in paths}

    def _files(self) -> Collection[str]:
        return dict.fromkeys(self._amend(self._base.files, lambda *_: True)).keys()

    def _with_suffix(self, *suffixes: str) -> list[str]:
        return self._amend(self._base.with_suffix(*suffixes), lambda path, _: path.endswith(suffixes))

    def _markup_files(self) -> list[str]:
        return self._amend(self._base.markup_files(), may_hold_markup)

    def _mentioning(self, word: str) -> list[str]:
        from scopekit.graph.index.words import spell

        words = spell(word.encode(errors="replace")).split()
        return self._amend(self._base.mentioning(word), lambda _, source: set(words) <= set(spell(source).split()))

    def _containing(self, wanted: str) -> list[str]:
        return self._amend(self._base.containing(wanted), lambda _, source: wanted.encode(errors="replace") in source)

    def _importing(self, name: str) -> list[str]:
        return self._amend(self._base.importing(name), _may_import)

    def _importing_place(self, place: str) -> list[str]:
        return self._amend(self._base.importing_place(place), _may_import)

    def _passing_on(self) -> list[str]:
        return self._amend(self._base.passing_on(), loads_whole)

    def _amend(self, found: Collection[str], holds: Callable[[str, bytes], bool]) -> list[str]:
        written = [
            path
            for path, content in self._contents.items()
            if content is not None and path.endswith(SOURCE_SUFFIXES) and holds(path, content)
        ]
        return sorted([*(path for path in found if path not in self._contents), *written])


def _may_import(path: str, source: bytes) -> bool:
    return bool(seeming_specifiers(path, source))
