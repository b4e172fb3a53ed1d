"""Judge a change to the imports at the top of a file.

Invariant: an import may come or go if nothing outside the target can tell: no name that the rest of the file uses is
rebound, nothing is run or styled as a side effect, and the project needs no new package.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.guard.verdict import Reason, reason
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.parsers.summary import Import, Summary
from scopekit.transaction.change import Change

if TYPE_CHECKING:
    from scopekit.guard.reach import Reach

DEPENDENCY_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
SCRIPT_IMPORT = (
    rb"""import\s*(?:[\w$\x80-\xff*,\s]*(?:\{[^{}]*\})?\s*from\s*)?["'][^"'\n]*["'](?:\s*with\s*\{[^{}]*\})?;?"""
)
PYTHON_IMPORT = rb"(?:from[ \t]+[\w.]+[ \t]+)?import[ \t]+(?:\([^()]*\)|[\w., \t*]+)(?=[#\r\n]|\Z)"
PREAMBLE = rb"""\s+|\xef\xbb\xbf|(?://|\#)[^\n]*|/\*(?s:.*?)\*/|\"\"\"(?s:.*?)\"\"\"|["']use [\w ]+["'];?"""


def import_block(path: str, source: bytes) -> tuple[int, bytes]:
    """Where a file's leading imports end, and the comments and directives among them."""
    pattern = re.compile(b"(%s)|%s" % (PYTHON_IMPORT if path.endswith(".py") else SCRIPT_IMPORT, PREAMBLE))
    at, rest = 0, b""
    while found := pattern.match(source, at):
        at = found.end()
        rest += b"" if found[1] else found[0].strip()
    return at, rest


def judge_imports(change: Change, old: Summary, new: Summary, outside: bytes, reach: Reach) -> Iterator[Reason]:
    """`outside` is the part of the file that is neither imports nor in scope."""
    path = change.path
    for name, bound in old.bindings.items():
        now = new.bindings.get(name)
        is_rebound = isinstance(bound, Import) and not (isinstance(now, Import) and tuple(now) == tuple(bound))
        if is_rebound and re.search(rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode()), outside):
            cause = f"The import of `{name}` would change, and code outside the scope uses it."
            yield reason("outside-scope", path, _line(change.before, name), cause)
    kept = [[name for name in a.imports if name in b.imports and _is_style(name)] for a, b in ((old, new), (new, old))]
    if kept[0] != kept[1]:
        yield reason("shared-rule", path, _line(change.after, kept[1][0]), "Stylesheets would load in another order.")
    for summary, other, content in ((old, new, change.before), (new, old, change.after)):
        named = {bound.specifier for bound in summary.bindings.values() if isinstance(bound, Import)}
        for specifier in (name for name in summary.imports if name not in other.imports):
            line, found = _line(content, specifier), reach.resolve(path, specifier)
            is_local = found is not None or specifier.startswith((".", "/", "@/", "~", "#"))
            if summary is new and not is_local and not _is_dependency(path, specifier, reach):
                yield reason("new-dependency", path, line, f"The project does not depend on `{specifier}`.")
            elif _is_style(found or specifier):
                if not is_local:
                    yield reason("shared-rule", path, line, f"`{specifier}` styles the whole page.")
                elif found and ".module." not in found:
                    from scopekit.guard.rule_reach import judge_loaded_sheet

                    yield from judge_loaded_sheet(reach, found, path, line)
            elif specifier not in named and outside and re.search(_bare_import(specifier), content or b""):
                yield reason(
                    "outside-scope", path, line, f"`{specifier}` is imported only for what it does to the app."
                )


def _is_style(name: str) -> bool:
    return name.endswith(STYLE_SUFFIXES)


def _bare_import(specifier: str) -> bytes:
    return rb"""import\s*["']%s["']""" % re.escape(specifier.encode(errors="replace"))


def _line(content: bytes | None, text: str) -> int:
    return (content or b"").partition(text.encode(errors="replace"))[0].count(b"\n") + 1


def _is_dependency(path: str, specifier: str, reach: Reach) -> bool:
    """Whether a manifest lists the package, or the project imports it already."""
    if path.endswith(".py"):
        name, separator = specifier.partition(".")[0], "."
        if name in sys.stdlib_module_names:
            return True
    else:
        name, separator = "/".join(specifier.split("/")[: 1 + specifier.startswith("@")]), "/"
        packages = reach.resolver.packages
        settings = packages.scope(path.rpartition("/")[0])
        manifests = [
            packages.manifest(folder) for folder in (settings.package, settings.workspace) if folder is not None
        ]
        groups = [manifest.get(group) for manifest in manifests for group in DEPENDENCY_GROUPS]
        if name.startswith("node:") or any(isinstance(group, dict) and name in group for group in groups):
            return True
    name = specifier if ":" in name or not name else name
    imported = (found for user in reach.index.mentioning(name) for found in reach.index.summary(user).imports)
    return any(found == name or found.startswith(name + separator) for found in imported)


def judge_manifest(change: Change) -> Reason | None:
    """A change to package.json that does no more than add or move dependencies."""
    from scopekit.parsers.settings import read_json, table

    old, new = read_json(change.before or b""), read_json(change.after or b"")
    added = [
        name
        for group in DEPENDENCY_GROUPS
        for name, version in table(new.get(group)).items()
        if table(old.get(group)).get(name) != version
    ]
    if not added or any(old.get(key) != new.get(key) for key in old | new if key not in DEPENDENCY_GROUPS):
        return None
    cause = f"The project would depend on {', '.join(added)}."
    return reason("new-dependency", change.path, _line(change.after, f'"{added[0]}"'), cause)
