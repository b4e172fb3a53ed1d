"""Which stylesheets reach a page, and in what order.

Invariant: a sheet is certainly loaded only along static imports from code that is on the page, and certainly absent
only if it belongs to other pages altogether. Two sheets have a known order only if one entry point loads both eagerly.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.index.derived import derived
from scopekit.graph.index.lasting import lasting
from scopekit.graph.project import Graph
from scopekit.graph.resolve.globs import GLOB, matching
from scopekit.graph.styles.matching import MAYBE, NO, YES
from scopekit.graph.styles.plain_modules import is_used_as_module
from scopekit.graph.styles.shelf import Filing, Shelf
from scopekit.parsers.css.sheet import Load, Rule, Sheet, Statement
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, SCRIPT_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.settings import table
from scopekit.parsers.summary import Diagnostic, Literal, Template

if TYPE_CHECKING:
    pass

MAX_IMPORTERS = 24  # How far the way to an entry point is followed.
_DEPENDENCY_KINDS = ("dependencies", "devDependencies", "peerDependencies")


class Contents(NamedTuple):
    """What a sheet holds once its imports and its Sass are expanded."""

    rules: list[Rule]
    layers: tuple[str, ...]
    has_tailwind: bool
    faults: dict[str, list[Diagnostic]]


def is_module(path: str) -> bool:
    return path.endswith(STYLE_SUFFIXES) and path.rpartition(".")[0].endswith(".module")


class _Expansion(NamedTuple):
    done: set[str]
    layers: dict[str, None]
    with_tailwind: set[str]
    faults: dict[str, list[Diagnostic]]


class Bundle:
    """A sheet with all that it imports, or the style blocks of one file: rules whose order is known."""

    def __init__(self, loading: Loading, path: str, contents: Contents) -> None:
        self._loading = loading
        self.path = path
        self.module = path if loading.is_module(path) else ""
        self.rules, self.layers, self.has_tailwind, self.faults = contents

    @cached_property
    def _route(self) -> tuple[str, tuple[int, ...], bool]:
        return self._loading.route_to(self.path)

    @property
    def place(self) -> tuple[bool, str, tuple[int, ...]]:
        """Sorts bundles into their likeliest load order."""
        entry, steps, is_eager = self._route
        return not is_eager, entry, steps

    def loads_in_step_with(self, other: Bundle) -> bool:
        return self._route[2] and other._route[2] and self._route[0] == other._route[0]


class Loading:
    def __init__(self, graph: Graph) -> None:
        self._index, self._resolver, self.memory = graph.index, graph.resolver, graph.memory
        self._bundles: dict[str, Bundle] = {}
        self._shelves: dict[tuple[str, ...], Shelf] = {}
        self.shelf = cache(self._shelf)
        self.presence = cache(self._presence)
        self.rules_in = cache(self._rules_in)

    def faults_in(self, path: str) -> list[Diagnostic]:
        """What went wrong in expanding a Sass sheet with its imports."""
        holders = self.bundles_holding(path) if path.endswith(".scss") else ()
        return next((each.faults[path] for each in holders if path in each.faults), [])

    @derived
    def is_module(self, path: str) -> bool:
        return is_module(path) or is_used_as_module(self._index, self._resolver, path)

    def package_of(self, path: str) -> str | None:
        return self._resolver.packages.scope(path.rpartition("/")[0]).package

    @derived
    def packages_used_by(self, package: str | None) -> set[str | None]:
        """Itself, and those of its dependencies that are in the project."""
        if package is None:
            return {None}
        packages = self._resolver.packages
        manifest = packages.manifest(package)
        needed = {name for kind in _DEPENDENCY_KINDS for name in table(manifest.get(kind))}
        return {package, *(folder for name, folder in packages.local_packages(package).items() if name in needed)}

    def near(self, sheet: str, paths: list[str]) -> list[str]:
        """The files whose package can share a page with a sheet; all, if no sheet is named."""
        if not sheet:
            return paths

        def sharing_with(loaders: Iterable[str]) -> list[str]:
            used = {each for loader in loaders for each in self.packages_used_by(self.package_of(loader))}
            return [path for path in paths if not used.isdisjoint(self.packages_used_by(self.package_of(path)))]

        return paths if sharing_with([sheet]) == paths else sharing_with([sheet, *self._resolver.importers(sheet)])

    @derived
    def sheets_loaded_by(self, path: str) -> list[str]:
        summary = self._index.summary(path)
        is_sheet = path.endswith(STYLE_SUFFIXES)
        specifiers = [
            specifier for specifier in summary.imports if is_sheet or "css" in specifier.lower() or "style" in specifier
        ]
        if is_sheet:
            unseen = {load.specifier for sheet in summary.sheets for load in sheet.loads if not _inlines(load)}
            specifiers = [specifier for specifier in specifiers if specifier not in unseen]
        found = (sheet for specifier in specifiers for sheet in self._targets(path, specifier))
        return [sheet for sheet in found if sheet and sheet.endswith(STYLE_SUFFIXES)]

    def _targets(self, importer: str, specifier: str) -> list[str | None]:
        if GLOB not in specifier:
            return [self._resolver.resolve(importer, specifier)]
        # Dash loads its assets folder by folder, each in the order of the names.
        found = matching(self._index, self._resolver, importer, specifier)
        return [*sorted(found, key=lambda path: path.rpartition("/"))]

    def _files_of(self, package: str | None, suffixes: tuple[str, ...]) -> list[str]:
        below = (path for path in self._index.with_suffix(*suffixes) if not package or path.startswith(f"{package}/"))
        return [path for path in below if self.package_of(path) == package]

    @derived
    def _roots_in(self, package: str | None) -> dict[str, tuple[Contents, set[str]]]:
        """A package's sheets, except those that are part of another, each with the files that it is made of.

        Expanding their Sass is much of a first answer's time, and few edits change it.
        """

        def expand() -> dict[str, tuple[Contents, set[str]]]:
            sheets = self._files_of(package, STYLE_SUFFIXES)
            inner = {loaded for path in sheets for loaded in self.sheets_loaded_by(path)}
            roots = [path for path in sheets if path not in inner]
            # Sheets that import one another in a ring have no root; the first of them stands for the ring.
            reached = _closure(roots, self.sheets_loaded_by)
            for path in sheets:
                if path not in reached:
                    roots.append(path)
                    reached |= self.parts_of(path)
            return {path: (self._expanded(path), self.parts_of(path)) for path in roots}

        has_sheets = self._files_of(package, STYLE_SUFFIXES)
        return lasting(self._index, f"sheets of {package}", expand) if has_sheets else {}

    def _shelf(self, files: frozenset[str]) -> Shelf:
        """The rules that may reach a page that is written in these files."""
        homes = {home for path in files for home in self.packages_used_by(self.package_of(path))}
        paths = {path for home in homes for path in self._roots_in(home)}
        paths.update(path for home in homes for path in self._documents_in(home))
        for path in files:
            paths.update([path] if is_module(path) else self.sheets_loaded_by(path))
            may_style = b"<style" in self._index.source(path) if path.endswith(SCRIPT_SUFFIXES) else self._sheets(path)
            paths.update([path] if may_style else ())
        key = tuple(sorted(paths))
        if key not in self._shelves:
            self._shelves[key] = Shelf([self.bundle(path) for path in key], self._filing(key))
        return self._shelves[key]

    @derived
    def _filing(self, paths: tuple[str, ...]) -> Filing:
        return Filing([(path if self.is_module(path) else "", self._contents(path).rules) for path in paths])

    @derived
    def _documents_in(self, package: str | None) -> list[str]:
        """The documents that have style blocks and run a script, which may mount anything."""
        sources = {path: self._index.source(path) for path in self._files_of(package, DOCUMENT_SUFFIXES)}
        return [path for path, source in sources.items() if b"<style" in source and b"<script" in source]

    def _sheets(self, path: str) -> Iterable[Sheet]:
        summary = self._index.summary(path)
        if not path.endswith(SCRIPT_SUFFIXES):
            return summary.sheets
        from scopekit.parsers.css.parse import parse_sheet

        source = self._index.source(path)
        blocks = [child for element in summary.elements if element.tag == "style" for child in element.children]
        spans = ((block.start + 1, block.end - 1) for block in blocks if isinstance(block, Literal | Template))
        return [parse_sheet(source, "css", start, end)[0] for start, end in spans if source[start - 1] in b"`'\""]

    def _rules_in(self, path: str) -> list[Rule]:
        # A Sass partial takes its variables and mixins from the sheet that imports it.
        bundles = self.bundles_holding(path) if path.endswith(".scss") and not is_module(path) else [self.bundle(path)]
        found = {(rule.start, rule.selectors): rule for bundle in bundles for rule in bundle.rules if rule.path == path}
        return list(found.values())

    def bundles_holding(self, path: str) -> list[Bundle]:
        """The bundles that a file's rules end up in."""
        holders = self._holders_in(self.package_of(path)).get(path) if path.endswith(STYLE_SUFFIXES) else None
        return [self.bundle(root) for root in holders or [path]]

    @derived
    def _holders_in(self, package: str | None) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for root, (_, parts) in self._roots_in(package).items():
            for path in parts:
                found.setdefault(path, []).append(root)
        return found

    def parts_of(self, path: str) -> set[str]:
        """A sheet and all that it imports."""
        return _closure([path], self.sheets_loaded_by)

    def users_of_module(self, path: str) -> list[str]:
        """The scripts that can use a CSS module's classes, also by way of `composes`."""
        found = _closure([path], lambda file: self._resolver.importers(file) if file.endswith(STYLE_SUFFIXES) else ())
        return sorted(file for file in found if not file.endswith(STYLE_SUFFIXES))

    def bundle(self, path: str) -> Bundle:
        if path not in self._bundles:
            self._bundles[path] = Bundle(self, path, self._contents(path))
        return self._bundles[path]

    def _contents(self, path: str) -> Contents:
        root = self._roots_in(self.package_of(path)).get(path) if path.endswith(STYLE_SUFFIXES) else None
        return root[0] if root else self._expanded(path)

    @derived
    def _expanded(self, path: str) -> Contents:
        found = _Expansion(set(), {}, set(), {})
        rules = self._inlined(path, Load("import", "", (), "", 0), found)
        return Contents(rules, tuple(found.layers), bool(found.with_tailwind), found.faults)

    def _inlined(self, path: str, via: Load, found: _Expansion) -> list[Rule]:
        done, layers, with_tailwind, faults = found
        done.add(path)
        prefix = f"{via.layer}." if via.layer else ""
        rules: list[Rule] = []
        for sheet in self._sheets(path):
            own, named, loads = sheet.rules, sheet.layers, [(path, load) for load in sheet.loads]
            if sheet.statements:
                own, named, loads = self._expand_sass(path, sheet.statements, faults)
            if any(load.specifier.partition("/")[0] == "tailwindcss" for _, load in loads):
                layers.update(dict.fromkeys(("theme", "base", "components", "utilities")))
                with_tailwind.add(path)
            # Under Tailwind 3, `@layer` only says where to put the rules: the browser sees no layer.
            is_layered = not any(other.head.startswith("@tailwind") for other in sheet.others)
            with_tailwind.update(() if is_layered else [path])
            layers.update(dict.fromkeys(prefix + name for name in named if is_layered))
            for importer, load in loads:
                target = self._resolver.resolve(importer, load.specifier) if _inlines(load) else None
                if target and target not in done and target.endswith(STYLE_SUFFIXES):
                    inner = load._replace(
                        conditions=via.conditions + load.conditions, layer=(prefix + load.layer).rstrip(".")
                    )
                    rules += self._inlined(target, inner, found)
            for rule in own:
                layer = (prefix + rule.layer).rstrip(".") if is_layered else via.layer
                rules.append(
                    rule._replace(path=rule.path or path, conditions=via.conditions + rule.conditions, layer=layer)
                )
        return rules

    def _expand_sass(
        self, path: str, statements: tuple[Statement, ...], faults: dict[str, list[Diagnostic]]
    ) -> tuple[tuple[Rule, ...], tuple[str, ...], list[tuple[str, Load]]]:
        from scopekit.parsers.css.sass import SassFlattener

        plain_loads = []

        def open_sass(importer: str, load: Load) -> tuple[str, tuple[Statement, ...]] | None:
            target = self._resolver.resolve(importer, load.specifier)
            if target and target.endswith(".scss"):
                return target, tuple(each for sheet in self._index.summary(target).sheets for each in sheet.statements)
            plain_loads.append((importer, load))
            return None

        flattener = SassFlattener(open_sass)
        sheet = flattener.sheet(statements, Statement("", 0, 0, 1, 1), path)
        faults[path] = [each._replace(line=1) for each in flattener.diagnostics if each.code == "too-large"]
        return sheet.rules, sheet.layers, plain_loads

    def _presence(self, path: str, files: frozenset[str], outermost: str) -> int:
        """Whether a sheet is on a page that is written in `files`, of which `outermost` holds the top element."""
        if path in files or any(path in self.sheets_loaded_by(file) for file in files):
            return YES
        if not self.near(path, list(files)):
            return NO
        eager = self._importers_above(path, True)
        if eager & files:
            return YES
        loaders = self._importers_above(path, False)
        if all(file.endswith(STYLE_SUFFIXES) for file in eager | loaders):
            return MAYBE  # No code is seen to load it, so the way to the page's entry point would say nothing.
        page = self._importers_above(outermost, False)
        if eager & page:
            return YES
        if max(len(page), len(loaders)) >= MAX_IMPORTERS:
            return MAYBE
        tops = [file for file in loaders if not self._resolver.importers(file)]
        if loaders & page or not tops or not any(map(self._is_entry, page)):
            return MAYBE
        return NO if all(map(self._is_entry, tops)) else MAYBE

    @derived
    def route_to(self, path: str) -> tuple[str, tuple[int, ...], bool]:
        """The entry point that loads a sheet, the position of each import on the way, and whether all are static."""
        for app in self._index.with_suffix(".py"):
            if b"Dash(" in self._index.source(app) and path in (assets := self.sheets_loaded_by(app)):
                return app, (assets.index(path),), True
        for eager in (True, False):
            above = self._importers_above(path, eager)
            if len(above) >= MAX_IMPORTERS:
                break
            tops = sorted(file for file in above if not self._resolver.importers(file))
            entries = [file for file in tops if self._is_entry(file)] or tops
            if entries:
                steps = self._first_visit(entries[0], path, above)
                # Which of a document's links and style blocks comes first is not recorded.
                return entries[0], steps, eager and path.endswith(STYLE_SUFFIXES)
        return path, (), False

    def _first_visit(self, entry: str, goal: str, within: set[str]) -> tuple[int, ...]:
        pending: list[tuple[str, tuple[int, ...]]] = [(entry, ())]
        visited = set()
        while pending:
            file, steps = pending.pop()
            if file == goal:
                return steps
            if file not in visited:
                visited.add(file)
                imports = self._index.summary(file).imports
                for at in reversed(range(len(imports))):
                    target = self._resolver.resolve(file, imports[at])
                    if target and target in within and not self._is_lazy(file, imports[at]):
                        pending.append((target, (*steps, at)))
        return ()

    @derived
    def _importers_above(self, path: str, eager: bool) -> set[str]:
        def importers(file: str) -> list[str]:
            return [each for each in self._resolver.importers(file) if not eager or self._loads_eagerly(each, file)]

        return _closure([path], importers, MAX_IMPORTERS)

    def _loads_eagerly(self, importer: str, path: str) -> bool:
        return any(not self._is_lazy(importer, each) for each in self._resolver.specifiers_of(path, importer))

    def _is_lazy(self, importer: str, specifier: str) -> bool:
        if specifier.endswith(("?inline", "?raw")):
            return True
        source = self._index.source(importer)
        if not importer.endswith(SCRIPT_SUFFIXES) or b"import(" not in source:
            return False
        return specifier.encode() in re.findall(rb"""import\(\s*(?:/\*.*?\*/\s*)?["'`]([^"'`]*)""", source)

    def _is_entry(self, path: str) -> bool:
        return bool(self._index.summary(path).mounts)


def _inlines(load: Load) -> bool:
    return load.keyword not in ("composes", "reference")


def _closure(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]], limit: int = sys.maxsize) -> set[str]:
    reached = set(starts)
    pending = sorted(reached)
    while pending and len(reached) < limit:
        fresh = set(neighbours(pending.pop())) - reached
        reached |= fresh
        pending += sorted(fresh)
    return reached
