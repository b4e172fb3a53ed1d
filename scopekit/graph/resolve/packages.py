"""What a project's own settings say about where a bare specifier leads: tsconfig, bundler, package.json.

Invariant: this yields places to try, best first, and never decides that a file exists. Settings are read through the
index. They may lie above the root, as in a monorepo.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from scopekit.graph.index.derived import derived
from scopekit.graph.index.disk import child
from scopekit.graph.index.index import Index
from scopekit.graph.index.root import ancestors
from scopekit.graph.resolve.patterns import mapped, without_braces
from scopekit.parsers.bundler import HERE, Bundler, read_bundler
from scopekit.parsers.dialects import SCRIPT_SUFFIXES
from scopekit.parsers.settings import json_faults, read_json, read_pnpm_workspaces, strings, table
from scopekit.parsers.summary import Diagnostic

MANIFESTS = ("package.json", "tsconfig.json", "jsconfig.json")
BUNDLER_FILES = (
    "webpack.",
    *(f"{name}.config." for name in ("vite", "rspack", "rsbuild", "craco", "next", "docusaurus")),
)
BUNDLER_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
BUILT_FOLDER = r"^(?:\./)?(?:dist|build|out)(?:/(?:esm?|cjs|src))?/"
VITE_EXTENSIONS = (".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json")
WEBPACK_EXTENSIONS = (".js", ".json")
MAX_LEVELS_ABOVE_ROOT = 4
MAX_WORKSPACE_DEPTH = 5


class Scope(NamedTuple):
    """The settings in force in a folder. Each is the nearest of its kind."""

    package: str | None = None
    tsconfig: str | None = None
    bundlers: tuple[str, ...] = ()
    workspace: str | None = None


class Paths(NamedTuple):
    """A tsconfig's view of imports, after `extends`."""

    base_url: str | None = None
    patterns: Mapping[str, Any] | None = None
    patterns_folder: str = ""
    conditions: tuple[str, ...] = ()


class Packages:
    def __init__(self, index: Index) -> None:
        self._index, self.memory = index, index.memory
        self._empty: set[str] = set()

    def join(self, folder: str, path: str) -> str:
        joined = posixpath.normpath(child(folder, path.replace("\\", "/"))).lstrip("/")
        if joined.startswith(".."):  # It may lead back in.
            joined = os.path.relpath(os.path.join(self._index.root, joined), self._index.root).replace(os.sep, "/")
        return "" if joined == "." else joined

    def settings(self, path: str) -> dict[str, Any]:
        if not self._index.exists(path):
            return {}
        if not (settings := self._index.parsed("json", path, read_json)):
            self._empty.add(path)
        return settings

    def faults(self, paths: Iterable[str]) -> list[tuple[str, Diagnostic]]:
        """The settings in force for these files that could not be read."""
        folders = {posixpath.dirname(path) for path in paths}
        for folder in folders:
            self._paths_for(folder)
        above = {each for folder in folders for each in ancestors(folder)}
        return [
            (path, fault)
            for path in sorted(self._empty)
            if posixpath.dirname(path) in above or path.startswith("../")
            for fault in self._index.parsed("json-faults", path, json_faults)
        ]

    @derived
    def scope(self, folder: str) -> Scope:
        # What else comes and goes in a folder above the root, such as a home folder, is no change to the project.
        is_plain = folder.startswith("..") and not any(self._index.source(child(folder, n)) for n in MANIFESTS)
        names = {} if is_plain else self._index.entries(folder)
        parent = self.join(folder, "..")
        is_top = parent.startswith("..") and (
            parent == folder
            or parent.count("..") > MAX_LEVELS_ABOVE_ROOT
            or os.path.exists(os.path.join(self._index.root, folder, ".git"))
        )
        outer = Scope() if is_top else self.scope(parent)
        tsconfig = next((child(folder, n) for n in ("tsconfig.json", "jsconfig.json") if n in names), None)
        bundlers = [n for n in names if n.startswith(BUNDLER_FILES) and n.endswith(BUNDLER_SUFFIXES)]
        is_package = "package.json" in names
        return Scope(
            folder if is_package else outer.package,
            tsconfig or outer.tsconfig,
            tuple(child(folder, name) for name in sorted(bundlers, key=len)) or outer.bundlers,
            folder if is_package and self._workspace_patterns(folder) else outer.workspace,
        )

    def places(self, folder: str, specifier: str) -> Iterator[str]:
        """Where a specifier that is not relative may lead from a folder."""
        scope = self.scope(folder)
        for config in scope.bundlers:
            yield from self._aliased(config, specifier)
            if specifier.startswith("@site/") and posixpath.basename(config).startswith("docusaurus."):
                yield self.join(posixpath.dirname(config), specifier.replace("@site", ".", 1))
        if (replacement := self._browser_field(scope.package).get(specifier)) is not None:
            yield replacement
        tsconfigs = self._paths_for(folder)
        for paths in tsconfigs:
            base = paths.patterns_folder if paths.base_url is None else paths.base_url
            for target in mapped(paths.patterns or {}, specifier):
                own = target.removeprefix("${configDir}/")
                yield self.join(base if own == target else posixpath.dirname(scope.tsconfig or ""), own)
        if specifier.startswith("/"):
            return
        if specifier.startswith("#") and scope.package is not None:
            imports = table(self.manifest(scope.package).get("imports"))
            for target in mapped(imports, specifier, self._conditions(folder)):
                is_file = target.startswith(".")
                yield from self._sources(scope.package, target) if is_file else self._in_package(folder, target)
        yield from (self.join(paths.base_url, specifier) for paths in tsconfigs if paths.base_url is not None)
        for config in scope.bundlers:
            for modules in self._bundler(config).module_folders:
                yield self.join(posixpath.dirname(config), f"{modules.replace(HERE, '.')}/{specifier}")
        yield from self._in_package(folder, specifier)

    def entry_points(self, package: str) -> Iterator[str]:
        manifest = self.manifest(package)
        for field in ("source", "browser", "module", "jsnext:main", "jsnext", "main", "sass", "style"):
            for target in strings(manifest.get(field)):
                yield from self._sources(package, target)

    @derived
    def settings_home(self, folder: str) -> str:
        """The outermost folder that has the same settings as this one."""
        parent = folder.rpartition("/")[0]
        is_plain = folder and not folder.startswith("..") and self.scope(parent) == self.scope(folder)
        return self.settings_home(parent) if is_plain and self._paths_for(parent) == self._paths_for(folder) else folder

    @derived
    def extensions(self, folder: str) -> tuple[str, ...]:
        """The endings to try on a specifier that a script in this folder loads, in its bundler's order."""
        listed = [ending for config in self.scope(folder).bundlers for ending in self._bundler(config).extensions]
        own = [each for ending in listed for each in (WEBPACK_EXTENSIONS if ending == "..." else [ending])]
        usual = VITE_EXTENSIONS if self.is_built_by(folder, "vite") else ()
        return tuple(dict.fromkeys([*own, *usual, *SCRIPT_SUFFIXES, ".json"]))

    def is_built_by(self, folder: str, tool: str) -> bool:
        scope = self.scope(folder)
        if scope.bundlers:
            return all(posixpath.basename(config).startswith(f"{tool}.") for config in scope.bundlers)
        return tool in self.dependencies(folder)

    def dependencies(self, folder: str) -> set[str]:
        package = self.scope(folder).package
        manifest = {} if package is None else self.manifest(package)
        return {name for group in ("dependencies", "devDependencies") for name in table(manifest.get(group))}

    def for_browser(self, path: str) -> str:
        """The file that a package's `browser` field puts in place of this one, or else the same."""
        return self._browser_field(self.scope(posixpath.dirname(path)).package).get(f"./{path}", path)

    def replaced_by(self, path: str) -> list[str]:
        """The files that this one is put in place of."""
        field = self._browser_field(self.scope(posixpath.dirname(path)).package)
        return [key[2:] for key, target in field.items() if target == path and key.startswith("./")]

    @derived
    def _browser_field(self, package: str | None) -> dict[str, str]:
        """Replacements by bare specifier, or by `./` and a path from the root."""
        found = {}
        for key, target in table(self.manifest(package).get("browser")).items() if package is not None else ():
            if isinstance(target, str) and target.startswith("."):
                name = f"./{self.join(package or '', key)}" if key.startswith(".") else key
                found[name] = self.join(package or "", target)
        return found

    def _conditions(self, folder: str) -> set[str]:
        named = {name for config in self.scope(folder).bundlers for name in self._bundler(config).conditions}
        return named.union(*(paths.conditions for paths in self._paths_for(folder)))

    def fixed_names(self, folder: str) -> set[str]:
        """The specifiers that the settings in a folder spell out whole. These need not hold their file's name."""
        scope = self.scope(folder)
        names = {key for paths in self._paths_for(folder) for key in paths.patterns or ()}
        for config in scope.bundlers:
            names.update(alias.find.strip("^$").replace("\\", "") for alias in self._bundler(config).aliases)
        names.update(name for name in self._browser_field(scope.package) if not name.startswith("."))
        if scope.package is not None:
            names.update(table(self.manifest(scope.package).get("imports")))
        for name, package in self.local_packages(folder).items():
            manifest = self.manifest(package)
            names.update([name, *table(manifest.get("imports"))])
            names.update(name + key[1:] for key in table(manifest.get("exports")) if key.startswith("./"))
        return {name for name in names if "*" not in name}

    def manifest(self, package: str) -> dict[str, Any]:
        return self.settings(child(package, "package.json"))

    def local_packages(self, folder: str) -> dict[str, str]:
        """The folders of the packages that are source here and not installed copies, by name."""
        scope = self.scope(folder)
        if scope.package is None:
            return {}
        return self._members(scope.package)

    @derived
    def _members(self, package: str) -> dict[str, str]:
        scope = self.scope(package)
        assert scope.package is not None
        members = [scope.package] if "exports" in self.manifest(scope.package) else []
        if scope.workspace is not None:
            members += self._workspace_members(scope.workspace)
        found = {name: member for member in members for name in strings(self.manifest(member).get("name"))}
        for group in ("devDependencies", "dependencies"):
            for name, version in table(self.manifest(scope.package).get(group)).items():
                if isinstance(version, str) and version.startswith(("file:.", "link:.")):
                    found[name] = self.join(scope.package, version.partition(":")[2])
        return found

    def _in_package(self, folder: str, specifier: str, is_settings: bool = False) -> Iterator[str]:
        name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
        if (package := self.local_packages(folder).get(name)) is None:
            return
        inside = "." + specifier.removeprefix(name)
        exports = self.manifest(package).get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        for target in mapped(table(exports), inside, () if is_settings else self._conditions(folder)):
            yield from self._sources(package, target)
        yield self.join(package, inside)
        yield self.join(package, f"src/{inside}")

    def _sources(self, package: str, target: str) -> Iterator[str]:
        """A built file stands for its twin under `src`: the copy is never what a person should edit."""
        twin = re.sub(r"(?:\.d|\.esm?)?\.[cm]?[jt]s$", "", target)
        if re.match(BUILT_FOLDER, target):
            yield self.join(package, re.sub(BUILT_FOLDER, "src/", twin))
            return
        if re.match(r"(?:\./)?lib/", target):
            yield self.join(package, twin.replace("lib/", "src/", 1))
        yield self.join(package, target)

    def _bundler(self, config: str) -> Bundler:
        return self._index.parsed("bundler", config, lambda source: read_bundler(source, os.path.splitext(config)[1]))

    def _aliased(self, config: str, specifier: str) -> Iterator[str]:
        for find, replacement, is_pattern in self._bundler(config).aliases:
            if not is_pattern:
                find = re.escape(find[:-1]) + "$" if find.endswith("$") else re.escape(find.rstrip("/")) + "(?=/|$)"
            try:
                target, count = re.subn(
                    find if is_pattern else "^" + find, re.sub(r"\$(\d)", r"\\g<\1>", replacement), specifier, count=1
                )
            except re.error:  # JavaScript's patterns are not all Python's.
                continue
            if count and target.startswith(("/", ".")):
                yield self.join(posixpath.dirname(config), "./" + target.removeprefix(HERE))
            elif count:
                yield from self._in_package(posixpath.dirname(config), target)

    def _paths_for(self, folder: str) -> list[Paths]:
        """From the nearest tsconfig and the projects that it refers to, those that include the folder first."""
        if (config := self.scope(folder).tsconfig) is None:
            return []
        inside = child(folder, "")
        return [paths for included, paths in self._projects(config) if inside.startswith(child(included, ""))]

    @derived
    def _projects(self, config: str) -> list[tuple[str, Paths]]:
        home, references = posixpath.dirname(config), self.settings(config).get("references")
        listed = references if isinstance(references, list) else []
        referred = [self.join(home, path) for item in listed for path in strings(table(item).get("path"))]
        return [
            (self.join(posixpath.dirname(path), included.partition("*")[0]), self._paths(path, home, ()))
            for path in referred
            for included in strings(self.settings(path).get("include", "."))
            if self._index.exists(path)
        ] + [("", self._paths(config, home, ()))]

    def _paths(self, config: str, home: str, extending: tuple[str, ...]) -> Paths:
        folder, settings, paths = posixpath.dirname(config), self.settings(config), Paths()
        conditions: tuple[str, ...] = ()
        for name in strings(settings.get("extends")):
            parent = next(filter(self._index.exists, self._extended(folder, name)), None)
            if parent and parent not in extending:
                inherited = self._paths(parent, home, (*extending, config))
                paths = paths._replace(base_url=inherited.base_url) if inherited.base_url is not None else paths
                paths = inherited._replace(base_url=paths.base_url) if inherited.patterns is not None else paths
                conditions = inherited.conditions or conditions
        options = table(settings.get("compilerOptions"))
        for base_url in strings(options.get("baseUrl")):
            origin = home if "${configDir}" in base_url else folder
            paths = paths._replace(base_url=self.join(origin, base_url.replace("${configDir}", ".")))
        if "paths" in options:
            paths = paths._replace(patterns=table(options["paths"]), patterns_folder=folder)
        return paths._replace(conditions=tuple(strings(options.get("customConditions"))) or conditions)

    def _extended(self, folder: str, name: str) -> Iterator[str]:
        if name.startswith("."):
            places = [self.join(folder, name)]
        else:
            installed = [self.join(above, f"node_modules/{name}") for above in ancestors(folder)]
            places = [*self._in_package(folder, name, is_settings=True), *installed]
        for place in places:
            yield from (place, f"{place}.json", f"{place}/tsconfig.json")

    def _workspace_patterns(self, package: str) -> list[str]:
        if self._index.exists(pnpm := child(package, "pnpm-workspace.yaml")):
            return read_pnpm_workspaces(self._index.source(pnpm))
        listed = self.manifest(package).get("workspaces")
        return strings(table(listed).get("packages", listed))

    def _workspace_members(self, workspace: str) -> list[str]:
        patterns = [each for pattern in self._workspace_patterns(workspace) for each in without_braces(pattern)]
        excluded = [self.join(workspace, pattern[1:]) for pattern in patterns if pattern.startswith("!")]
        found = [
            member
            for pattern in patterns
            if not pattern.startswith("!")
            for member in self._glob(workspace, posixpath.normpath(pattern).split("/"), MAX_WORKSPACE_DEPTH)
        ]
        return [member for member in found if not any(fnmatchcase(member, pattern) for pattern in excluded)]

    def _glob(self, folder: str, parts: list[str], depth: int) -> Iterator[str]:
        if not parts:
            yield folder
            return
        if not any(wildcard in parts[0] for wildcard in "*?["):
            yield from self._glob(self.join(folder, parts[0]), parts[1:], depth)
            return
        if parts[0] == "**":
            yield from self._glob(folder, parts[1:], depth)
        for name, kind in self._index.entries(folder).items() if depth else ():
            if kind == "folder" and name != "node_modules" and name[0] != "." and fnmatchcase(name, parts[0]):
                yield from self._glob(self.join(folder, name), parts if parts[0] == "**" else parts[1:], depth - 1)
