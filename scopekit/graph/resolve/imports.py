"""Follow an import to the project's file, and a file back to those that import it.

Invariant: a file has one name however it is reached, the one that the index lists. A dependency, a URL or a missing
file is None. A source file above the root, as in a monorepo, has a name that starts with `../`.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator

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
        self._index = index
        self._forget()

    def _forget(self) -> None:
        self._generation = self._index.generation
        self._packages = Packages(self._index)
        self._resolved: dict[tuple[str, str, str], str | None] = {}
        self._importers: dict[str, list[str]] = {}
        self._specifiers: dict[str, set[str]] = {}
        self._names: dict[str, set[str]] = {}
        self._real_folders: dict[str, str] = {}

    @property
    def packages(self) -> Packages:
        if self._generation != self._index.generation:
            self._forget()
        return self._packages

    def resolve(self, importer: str, specifier: str) -> str | None:
        if self._generation != self._index.generation:
            self._forget()
        folder, _, name = importer.rpartition("/")
        key = folder, name[name.rfind(".") :], specifier
        if key not in self._resolved:
            found = next(filter(self._index.exists, self._candidates(*key)), None)
            found = found and next(filter(self._index.exists, [self._packages.for_browser(found)]), found)
            self._resolved[key] = None if found is None or "node_modules/" in found else self._real(found)
        return self._resolved[key]

    def importers(self, path: str) -> list[str]:
        """The files that load this one, sorted."""
        if self._generation != self._index.generation:
            self._forget()
        if path not in self._importers:
            likely = self._index.summaries(self.likely_importers(path))
            self._importers[path] = [found for found in likely if self.specifiers_of(path, found)]
        return self._importers[path]

    def specifiers_of(self, path: str, importer: str) -> list[str]:
        """The specifiers by which `importer` loads a file."""
        return list(self._leading_to(path, importer, self._index.summary(importer).imports))

    def likely_importers(self, path: str, exports: frozenset[str] | None = None) -> list[str]:
        """Those and perhaps others, judged by their text. Scripts that can use none of `exports` are left out."""
        index, folder, names = self._index, path.rpartition("/")[0], self._names_of(path)
        loaders = {found for name in names for found in index.importing(name)}.union(index.importing_place(path))
        loaders.update(found for other in self._packages.replaced_by(path) for found in index.importing_place(other))
        if module_name(path) != path.rpartition("/")[2].partition(".")[0]:  # An entry point goes by its folder.
            loaders.update(index.importing_place(folder))
            loaders.update(found for found in index.importing(".") if found.startswith(child(folder, "")))
        if (package := self._packages.scope(folder).package) is not None:
            loaders.update(index.importing_place(package))
        if path.endswith(SCRIPT_SUFFIXES):
            loaders = {found for found in loaders if found.endswith(SCRIPT_SUFFIXES)}
        if loaders and exports is not None and "default" not in exports:
            # A barrel has many importers, and few of them name a given export or pass all of them on.
            loaders &= {found for name in exports for found in index.mentioning(name)}.union(index.passing_on())
        others = index.with_suffix(*DOCUMENT_SUFFIXES, ".py")
        pages = {found for name in names for found in index.mentioning(name)}.intersection(others) if others else set()
        return sorted(pages.union(found for found in loaders if self._may_import(found, path)))

    def _names_of(self, path: str) -> set[str]:
        """A specifier that leads to the file holds one of these, unless it is all dots and slashes."""
        packages = self.packages
        if path not in self._names:
            folder, _, name = path.rpartition("/")
            names = {module_name(path).lstrip("_"), name.partition(".")[0].lstrip("_")} - {""}
            names.update(map(module_name, packages.replaced_by(path)))
            for home in {folder, "", *packages.local_packages(folder).values()}:
                probe = child(home, "_.ts")
                names.update(fixed for fixed in packages.fixed_names(home) if self.resolve(probe, fixed) == path)
            self._names[path] = names
        return self._names[path]

    def _may_import(self, loader: str, path: str) -> bool:
        if loader not in self._specifiers:
            self._specifiers[loader] = set(map(os.fsdecode, seeming_specifiers(loader, self._index.source(loader))))
        return any(self._leading_to(path, loader, self._specifiers[loader]))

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
            yield from self._files_at(place, self._packages.extensions(folder), suffix in STYLE_SUFFIXES, is_folder)

    def _places(self, folder: str, suffix: str, specifier: str) -> Iterator[str]:
        packages = self._packages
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
        if name not in ("", "..") and self._index.entries(folder).get(name) != "folder":
            return
        if follow_manifest:
            for entry in self._packages.entry_points(place):
                files = self._files_at(entry, endings, is_style, False, False)
                yield from (file for file in files if file.endswith(STYLE_SUFFIXES) == is_style)
        names = ("_index.scss", "index.scss", "index.css") if is_style else ("index" + s for s in endings)
        yield from (child(place, name) for name in names)

    def _python_modules(self, folder: str, specifier: str) -> Iterator[str]:
        dotted = specifier.lstrip(".")
        if levels := len(specifier) - len(dotted):
            homes = [self._packages.join(folder, "./" + "../" * (levels - 1))]
        else:
            homes = [*ancestors(folder), "src"]
        for home in homes:
            place = self._packages.join(home, "./" + dotted.replace(".", "/"))
            yield child(place, "__init__.py")
            if dotted:
                yield f"{place}.py"

    def _real(self, path: str) -> str:
        """The path with links resolved, unless they lead out of the project."""
        root = os.path.join(self._index.root, "")
        folder, _, name = path.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(root + folder)
        real = os.path.join(self._real_folders[folder], name)
        real = os.path.realpath(real) if os.path.islink(real) else real
        return real.removeprefix(root).replace(os.sep, "/") if real.startswith(root) else path
