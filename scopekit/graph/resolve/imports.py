"""Follow an import to the project's file, and a file back to those that import it.

Invariant: a file has one name however it is reached, the one that the index lists. A dependency, a URL or a missing
file is None. A source file above the root, as in a monorepo, has a name that starts with `../`.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator

from scopekit.graph.index.derived import derived
from scopekit.graph.index.disk import child
from scopekit.graph.index.index import Index, module_name
from scopekit.graph.index.root import ancestors
from scopekit.graph.resolve.packages import Packages
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, SCRIPT_SUFFIXES, STYLE_SUFFIXES, seeming_specifiers

# TypeScript has a file imported by the name that it will have once compiled.
COMPILED_FROM = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
SERVED_FOLDERS = ("", "public/", "static/")


class Resolver:
    def __init__(self, index: Index) -> None:
        self._index, self.memory = index, index.memory
        self.packages = Packages(index)

    def resolve(self, importer: str, specifier: str) -> str | None:
        folder, _, name = importer.rpartition("/")
        return self._resolve(folder, name[name.rfind(".") :], specifier)

    @derived
    def _resolve(self, folder: str, suffix: str, specifier: str) -> str | None:
        found = next(filter(self._index.exists, self._candidates(folder, suffix, specifier)), None)
        found = found and next(filter(self._index.exists, [self.packages.for_browser(found)]), found)
        return None if found is None or "node_modules/" in found else self._real(found)

    @derived
    def importers(self, path: str) -> list[str]:
        """The files that load this one, sorted."""
        likely = self._index.summaries(each for each in self.likely_importers(path) if self.may_import(each, path))
        return [found for found in likely if self.specifiers_of(path, found)]

    def specifiers_of(self, path: str, importer: str) -> list[str]:
        """The specifiers by which `importer` loads a file."""
        return list(self._leading_to(path, importer, self._index.summary(importer).imports))

    @derived
    def likely_importers(self, path: str) -> list[str]:
        """Those and perhaps others, judged by the words in them. No file is read."""
        index, folder, names = self._index, path.rpartition("/")[0], self._names_of(path)
        loaders = {found for name in names for found in index.importing(name)}.union(index.importing_place(path))
        loaders.update(found for other in self.packages.replaced_by(path) for found in index.importing_place(other))
        if module_name(path) != path.rpartition("/")[2].partition(".")[0]:  # An entry point goes by its folder.
            loaders.update(index.importing_place(folder))
            loaders.update(found for found in index.importing(".") if found.startswith(child(folder, "")))
        if (package := self.packages.scope(folder).package) is not None and path in self._fixed_names(package):
            loaders.update(index.importing_place(package))
        loaders.update(found for other in self.packages.replaced_by(path) for found in index.importing_place(other))
        if path.endswith(SCRIPT_SUFFIXES):
            loaders = {found for found in loaders if found.endswith(SCRIPT_SUFFIXES)}
        others = index.with_suffix(*DOCUMENT_SUFFIXES, ".py")
        pages = {found for name in names for found in index.mentioning(name)}.intersection(others) if others else set()
        return sorted(loaders | pages)

    @derived
    def _names_of(self, path: str) -> set[str]:
        """A specifier that leads to the file holds one of these, unless it is all dots and slashes."""
        folder, _, name = path.rpartition("/")
        names = {module_name(path).lstrip("_"), name.partition(".")[0].lstrip("_")} - {""}
        names.update(map(module_name, self.packages.replaced_by(path)))
        homes = {self.packages.settings_home(folder), "", *self.packages.local_packages(folder).values()}
        return names.union(*(self._fixed_names(home).get(path, ()) for home in homes)) - {"."}

    @derived
    def _fixed_names(self, home: str) -> dict[str, list[str]]:
        """By file, the specifiers that lead to it from a folder without holding its name."""
        found: dict[str, list[str]] = {}
        for fixed in (".", *self.packages.fixed_names(home)):
            if target := self._resolve(home, ".ts", fixed):
                found.setdefault(target, []).append(fixed)
        return found

    def may_import(self, loader: str, path: str) -> bool:
        """Judged by its text, which spares parsing it."""
        is_page = loader.endswith((*DOCUMENT_SUFFIXES, ".py"))
        return is_page or any(self._leading_to(path, loader, self._seeming_specifiers(loader)))

    @derived
    def _seeming_specifiers(self, path: str) -> set[str]:
        return set(map(os.fsdecode, seeming_specifiers(path, self._index.source(path))))

    def _leading_to(self, path: str, importer: str, specifiers: Iterable[str]) -> Iterator[str]:
        """Resolving lists folders, so a specifier that is spelled like another file's is not resolved."""
        names = self._names_of(path)
        is_encoded = not importer.endswith(SCRIPT_SUFFIXES)
        for specifier in specifiers:
            may_lead = is_encoded or not specifier.strip("./") or any(name in specifier for name in names)
            if may_lead and self.resolve(importer, specifier) == path:
                yield specifier

    def _candidates(self, folder: str, suffix: str, specifier: str) -> Iterator[str]:
        if suffix == ".py" and "/" not in specifier and not specifier.endswith(STYLE_SUFFIXES):
            yield from self._python_modules(folder, specifier)
            return
        specifier = specifier.rpartition("!")[2].partition("?")[0]
        if not specifier or specifier.startswith("//") or ":" in specifier.partition("/")[0]:
            return
        if suffix not in SCRIPT_SUFFIXES and ("%" in specifier or "#" in specifier[1:]):
            from urllib.parse import unquote

            specifier = unquote(specifier.partition("#")[0])
        for place in self._places(folder, suffix, specifier):
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            yield from self._files_at(place, self.packages.extensions(folder), suffix in STYLE_SUFFIXES, is_folder)

    def _places(self, folder: str, suffix: str, specifier: str) -> Iterator[str]:
        packages = self.packages
        is_relative = specifier.partition("/")[0] in (".", "..")
        if is_relative or (suffix not in SCRIPT_SUFFIXES and not specifier.startswith("/")):
            yield packages.join(folder, specifier)
        if is_relative:
            return
        yield from packages.places(folder, specifier)
        if specifier.startswith("~") and suffix in STYLE_SUFFIXES:
            yield from packages.places(folder, specifier[1:])
        if specifier.startswith("/") or suffix in (".scss", ".py", *DOCUMENT_SUFFIXES):
            # The folder that a server or a Sass load path starts from is set elsewhere; the nearest one will do.
            package = packages.scope(folder).package
            for above in ancestors(folder):
                for served in SERVED_FOLDERS:
                    yield packages.join(above, f"./{served}{specifier.removeprefix('%PUBLIC_URL%')}")
                if above == package:
                    break

    def _files_at(
        self, place: str, endings: tuple[str, ...], is_style: bool, is_folder: bool, follow_manifest: bool = True
    ) -> Iterator[str]:
        folder, _, name = place.rpartition("/")
        stem, suffix = posixpath.splitext(place)
        if not is_folder:
            yield place
            if is_style:
                for ending in ("", ".scss", ".css", ".pcss"):
                    yield from (place + ending, child(folder, f"_{name}{ending}"))
            else:
                yield from (stem + ending for ending in COMPILED_FROM.get(suffix, ()))
                yield from (place + ending for ending in endings)
        if name not in ("", "..") and self._index.kind(place) != "folder":
            return
        if follow_manifest:
            for entry in self.packages.entry_points(place):
                files = self._files_at(entry, endings, is_style, False, False)
                yield from (file for file in files if file.endswith(STYLE_SUFFIXES) == is_style)
        names = ("_index.scss", "index.scss", "index.css") if is_style else ("index" + s for s in endings)
        yield from (child(place, name) for name in names)

    def _python_modules(self, folder: str, specifier: str) -> Iterator[str]:
        dotted = specifier.lstrip(".")
        if levels := len(specifier) - len(dotted):
            homes = [self.packages.join(folder, "./" + "../" * (levels - 1))]
        else:
            homes = [*ancestors(folder), "src"]
        for home in homes:
            place = self.packages.join(home, "./" + dotted.replace(".", "/"))
            yield child(place, "__init__.py")
            if dotted:
                yield f"{place}.py"

    def _real(self, path: str) -> str:
        """The path with links resolved, unless they lead out of the project."""
        root = os.path.join(self._index.root, "")
        folder, _, name = path.rpartition("/")
        real = os.path.join(self._real_folder(folder), name)
        real = os.path.realpath(real) if os.path.islink(real) else real
        return real.removeprefix(root).replace(os.sep, "/") if real.startswith(root) else path

    @derived
    def _real_folder(self, folder: str) -> str:
        self._index.entries(folder)  # A link that is turned elsewhere shows as another listing.
        return os.path.realpath(os.path.join(self._index.root, folder))
