"""Find a project's source files.

Invariant: each real file is found under one name, and dependencies, build output, tests and what git ignores are left
out. A folder is listed again only when its stamp moves, and ignore rules are read only for new names.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, TypeAlias

from scopekit.graph.index.disk import child, kind_of, list_folder, read_bytes, settled_stamp, stamp
from scopekit.graph.index.root import ancestors
from scopekit.parsers.dialects import SCRIPT_SUFFIXES, SOURCE_SUFFIXES
from scopekit.parsers.unread import UNREAD_SUFFIXES, is_unread

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

DEPENDENCY_FOLDERS = frozenset({"node_modules", "bower_components", "jspm_packages", "site-packages", "__pycache__"})
# Only beside a package.json or at the root: deeper down, `build` or `out` is as likely to be a route.
OUTPUT_FOLDERS = frozenset({"dist", "build", "out", "coverage", "storybook-static"})
# What a test renders is on no page, and would be a false owner of every element that it imitates.
TEST_FOLDERS = frozenset({"__tests__", "__mocks__"})
NOT_PAGE_SOURCE = tuple(f".{kind}{suffix}" for kind in ("test", "spec", "cy", "d", "min") for suffix in SCRIPT_SUFFIXES)
_CATALOGUE = re.compile(r"(?:(?:^|/)en(?:[-_](?:US|GB))?(?:/[^/]+)?|\benglish\b[^/]*(?:/src/index)?)\.(?:json|[jt]s)$")
IGNORE_FILE = ".gitignore"

Folder: TypeAlias = tuple[int, str, str]
"""A stamp, the names that could matter, and those that do. Names are joined by NUL; a folder's ends with `/`."""
TreeState: TypeAlias = tuple[dict[str, Folder], dict[str, int], set[str]]


class FileTree:
    def __init__(self, root: str, state: TreeState | None = None, suffixes: tuple[str, ...] = ()) -> None:
        """With `suffixes`, every file that ends in one is found, and not only the source of pages."""
        self._suffixes = suffixes
        self._root = root
        self._prefix = os.path.join(root, "")
        self.folders, self.ignore_files, self.links = state or ({}, {}, set())
        self._specs: dict[str, GitIgnoreSpec] = {}
        self._outer = _outer_ignore_files(root)
        self.restamped = False
        """Whether `state` has moved on from the one given."""

    @property
    def state(self) -> TreeState:
        return self.folders, self.ignore_files, self.links

    def update(self, suspects: Collection[str] | None) -> list[str] | None:
        """Catch up on the suspect paths (None: on all). Returns every source file, or None if they are the same."""
        prefix, folders = self._prefix, self.folders
        if any(stamp(prefix + path) != known for path, known in self.ignore_files.items()) or not folders:
            return self._walk({})
        if suspects is None:
            moved = [path for path, folder in folders.items() if stamp(prefix + path) != folder[0]]
        else:
            moved = [path for path in suspects if path in folders]
        reusable = None
        for path in moved:
            self.restamped = True
            _, candidates, kept = folders[path]
            known, names = settled_stamp(prefix + path), self._candidates(path)
            if "\0".join(names) == candidates:
                folders[path] = known, candidates, kept
            elif (IGNORE_FILE in names) != (child(path, IGNORE_FILE) in self.ignore_files):
                return self._walk({})
            else:
                reusable = dict(folders) if reusable is None else reusable
                del reusable[path]
        return None if reusable is None else self._walk(reusable)

    def _walk(self, reusable: dict[str, Folder]) -> list[str]:
        self.restamped = True
        if not reusable:
            self._specs.clear()
            self.ignore_files = {path: settled_stamp(self._prefix + path) for path, _ in self._outer}
            self.links = set()
        self.folders, files, pending = {}, [], [""]
        entered = [self._root]
        while pending:
            path = pending.pop()
            if path in self.links:
                target = os.path.realpath(self._prefix + path)
                if any(_within(target, other) or _within(other, target) for other in entered):
                    continue
                entered.append(target)
            folder = self.folders[path] = reusable.get(path) or self._read_folder(path)
            for name in folder[2].split("\0"):
                if name.endswith("/"):
                    pending.append(child(path, name[:-1]))
                elif name:
                    files.append(child(path, name))
        found = set(files)
        # A link to a file that is found anyway would double every match in it.
        return sorted(found - {link for link in self.links & found if self._real(link) in found})

    def _real(self, path: str) -> str:
        return os.path.realpath(self._prefix + path).removeprefix(self._prefix).replace(os.sep, "/")

    def _read_folder(self, path: str) -> Folder:
        known, names = settled_stamp(self._prefix + path), self._candidates(path)
        if IGNORE_FILE in names:
            ignore_file = child(path, IGNORE_FILE)
            self.ignore_files[ignore_file] = settled_stamp(self._prefix + ignore_file)
        rules = list(self._rules(path))
        kept = [name for name in names if name != IGNORE_FILE and not (rules and _is_ignored(rules, name))]
        return known, "\0".join(names), "\0".join(kept)

    def _candidates(self, path: str) -> list[str]:
        entries = list_folder(self._prefix + path)
        is_package = not path or any(entry.name == "package.json" for entry in entries)
        names = []
        for entry in entries:
            name, kind = entry.name, kind_of(entry)
            if name.startswith("."):
                if name != IGNORE_FILE:
                    continue
            elif kind == "folder":
                if name in DEPENDENCY_FOLDERS or (is_package and name in OUTPUT_FOLDERS):
                    continue
                if name in TEST_FOLDERS and not self._suffixes:
                    continue
                name += "/"
            elif kind != "file" or not (
                name.endswith(self._suffixes) if self._suffixes else _is_page_source(path, name)
            ):
                continue
            names.append(name)
            if entry.is_symlink():
                self.links.add(child(path, entry.name))
            elif self.links:
                self.links.discard(child(path, entry.name))
        return sorted(names)

    def _rules(self, path: str) -> Iterator[tuple[GitIgnoreSpec, str]]:
        """The ignore rules that bear on a folder, strongest first, each with the folder's path as it sees it."""
        inside = child(path, "")
        for folder in ancestors(path):
            if (ignore_file := child(folder, IGNORE_FILE)) in self.ignore_files:
                yield self._spec(ignore_file), inside.removeprefix(child(folder, ""))
        for ignore_file, way_in in self._outer:
            # Naming an ignored folder as the root is asking for it to be read.
            if self.ignore_files.get(ignore_file) and not (way_in and self._spec(ignore_file).match_file(way_in + "_")):
                yield self._spec(ignore_file), way_in + inside

    def _spec(self, path: str) -> GitIgnoreSpec:
        if path not in self._specs:
            from pathspec import GitIgnoreSpec

            patterns: list[GitIgnoreSpecPattern] = []
            for line in read_bytes(self._prefix + path).decode("utf-8-sig", "replace").splitlines():
                try:
                    # To git, `a/**` is all that is in the folder, and not the folder.
                    patterns += GitIgnoreSpec.from_lines([line + "/*" * line.endswith("/**")]).patterns
                except ValueError:  # Git skips a malformed pattern too.
                    continue
            self._specs[path] = GitIgnoreSpec(patterns)
        return self._specs[path]


def _is_page_source(folder: str, name: str) -> bool:
    if name.endswith(UNREAD_SUFFIXES):
        return is_unread(name) or is_source(child(folder, name))
    return name.endswith(SOURCE_SUFFIXES) and not name.endswith(NOT_PAGE_SOURCE)


def is_source(path: str) -> bool:
    """False for a file of the tree that is only skimmed."""
    return not path.endswith(UNREAD_SUFFIXES) or (path.endswith(".json") and is_catalogue(path))


def is_catalogue(path: str) -> bool:
    """Whether a file is named as the English texts of a translated app are."""
    return _CATALOGUE.search(path) is not None


def _is_ignored(rules: list[tuple[GitIgnoreSpec, str]], name: str) -> bool:
    for spec, folder in rules:
        for pattern in reversed(spec.patterns):
            # pathspec lets a rule for a folder speak for all that is in it; git decides again at each level.
            matches = pattern.regex.finditer(folder + name) if pattern.regex else ()
            if any(not match.lastgroup or match.end() == len(folder + name) for match in matches):
                return bool(pattern.include)
    return False


def _outer_ignore_files(root: str) -> list[tuple[str, str]]:
    """The ignore files of the repository around the root, each with the way from its folder down to the root."""
    found = []
    way_out = way_in = ""
    for folder in ancestors(root):
        if way_in:
            found.append((way_out + IGNORE_FILE, way_in))
        if os.path.exists(os.path.join(folder, ".git")):
            return [*found, (way_out + ".git/info/exclude", way_in)]
        way_out, way_in = way_out + "../", f"{os.path.basename(folder)}/{way_in}"
    return []


def _within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))
