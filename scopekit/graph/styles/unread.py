"""Find the files that scopekit does not read and whose elements a selector may match."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.graph.index.disk import child
from scopekit.graph.interpret.classes import folded
from scopekit.graph.reach.unread import unread_spellers, unread_takers
from scopekit.graph.styles.catalog import styles_of

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.parsers.css.sheet import Rule

_EITHER = re.compile(r":(?:is|where)\(([^()]*)\)")
_GLOBAL = re.compile(r":global\(([^()]*)\)")
_UNNAMED = re.compile(r"(?<!\\)(?:\[[^\]]*\]|::?[\w-]+(?:\((?:[^()]|\([^()]*\))*\))?)")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)+")
_TAG = re.compile(r"[a-z][\w-]*")
_MAX_CHOICES = 4  # Of the `:is()` lists in one selector, that are taken apart.


def unread_matches(graph: Graph, selector: str) -> list[str]:
    return sorted({path for names in _needs(selector) for path in unread_spellers(graph.callers.linker, names)})


def unread_users(graph: Graph, rule: Rule) -> list[str]:
    """Of a rule in a stylesheet."""
    loading = styles_of(graph).loading
    found: set[str] = set()
    for selector in rule.selectors:
        for bundle in loading.bundles_holding(rule.path):
            if bundle.module and ":global" not in selector:
                found.update(_module_users(graph, bundle.module, selector))
            else:
                found.update(_near(graph, bundle.path, unread_matches(graph, _GLOBAL.sub(r"\1", selector))))
    return sorted(found)


def _near(graph: Graph, sheet: str, paths: list[str]) -> list[str]:
    """A server's templates lie outside the package whose built sheet they link to. Another app's lie in its own."""
    loading = styles_of(graph).loading
    around = [path for path in paths if sheet.startswith(child(loading.package_of(path) or "", ""))]
    return paths if around == paths else [*around, *loading.near(sheet, paths)]


def _module_users(graph: Graph, module: str, selector: str) -> list[str]:
    """A module's class is given only by a file that imports it."""
    found = []
    for names in _needs(selector):
        for export in {"default", *(name[1:] for name in names)}:
            for path in unread_takers(graph.callers.linker, module, export):
                text = folded(graph.index.source(path).decode(errors="replace"))
                found += [path] * all(folded(name.lstrip(".#")) in text for name in names)
    return found


def _needs(selector: str, choices: int = _MAX_CHOICES) -> list[list[str]]:
    """For each selector of a list: the names of its last compound that has any, or else the tag that it styles."""
    if choices and (either := _EITHER.search(selector)):
        before, after = selector[: either.start()], selector[either.end() :]
        return [names for each in either[1].split(",") for names in _needs(before + each.strip() + after, choices - 1)]
    found = []
    for each in _UNNAMED.sub("", selector).split(","):
        compounds = re.split(r"[\s>+~]+", each.strip())
        names = next(filter(None, map(_NAME.findall, reversed(compounds))), None) or _TAG.findall(compounds[-1])
        found.append([name.replace("\\", "") for name in names])
    return found
