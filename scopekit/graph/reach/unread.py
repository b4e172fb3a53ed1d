"""Find the files that scopekit does not read, such as MDX pages and server templates, which may use what it does.

Invariant: the index says which files hold a name, so only one that seems to import the file in question is opened.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scopekit.graph.index.derived import derived
from scopekit.graph.index.disk import child
from scopekit.graph.index.index import module_name
from scopekit.parsers.unread import WHOLE, imports_in, provided_name, taken_name

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Linker

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?|(?:__)?fixtures(?:__)?)/|\.stor(?:y|ies)\.")


@derived
def unread_takers(linker: Linker, path: str, export: str) -> list[str]:
    """Those that import one export of a file, or all of it."""
    index, packages = linker.index, linker.resolver.packages
    stems = {module_name(path), path.rpartition("/")[2].partition(".")[0], ""}
    if (package := packages.scope(path.rpartition("/")[0]).package) is not None:
        stems.add(str(packages.manifest(package).get("name", "")))
    names = {taken_name(export, ""), *(taken_name(WHOLE, stem) for stem in stems)}
    found = {user for name in names for user in index.unread(name) if _takes(linker, user, path, export)}
    name = module_name(path) if export == "default" else export
    found.update(index.unread(provided_name(name)) if name[:1].isupper() else ())
    return sorted(_without_tests(found))


def _takes(linker: Linker, user: str, path: str, export: str) -> bool:
    as_script = child(user.rpartition("/")[0], "page.tsx")  # Its imports are resolved as a script's are.
    return any(
        name in (export, WHOLE) and linker.resolver.resolve(as_script, specifier) == path
        for name, specifier in _imports(linker, user)
    )


@derived
def _imports(linker: Linker, user: str) -> set[tuple[str, str]]:
    return imports_in(user, linker.index.source(user))


def unread_spellers(linker: Linker, names: Iterable[str]) -> list[str]:
    """Those that have all of these classes, ids, tags or tokens."""
    holders = [set(linker.index.unread(name)) for name in names]
    return sorted(_without_tests(set.intersection(*holders))) if holders else []


def _without_tests(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not _TEST_FILE.search(path)]
