"""Find out whether a file is styled with Tailwind, and with which theme.

Invariant: only a stylesheet that loads Tailwind counts. A dependency alone generates no classes, and in a monorepo
one package's theme is never taken for another's.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.codemod.tailwind import config, defaults, values
from scopekit.codemod.tailwind.theme import Theme
from scopekit.codemod.tailwind.variables import apply_variables
from scopekit.graph.index.derived import derived
from scopekit.graph.index.root import ancestors
from scopekit.parsers.css.sheet import Rule, Sheet
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

ENTRY = re.compile(r"""@tailwind\s+utilities|@import\s+(?:url\()?["']tailwindcss(/utilities(?:\.css)?)?["']""")
CONFIG_NAMES = tuple(f"tailwind.config.{suffix}" for suffix in ("js", "cjs", "mjs", "ts", "cts", "mts"))
ROOT_SELECTORS = {":root", "html", ":host"}


def tailwind_for(graph: Graph, path: str) -> Theme | None:
    """The theme of the Tailwind build that scans `path`, or None if there is none."""
    return _theme_of(graph, _package_of(graph, path))


@derived
def _theme_of(graph: Graph, package: str) -> Theme | None:
    entry = _entry_for(graph, package)
    return _read_theme(graph, entry) if entry else None


def _package_of(graph: Graph, path: str) -> str:
    holders = (
        folder
        for folder in ancestors(posixpath.dirname(path))
        if graph.index.exists(posixpath.join(folder, "package.json"))
    )
    return next(holders, "")


def _heads(graph: Graph, path: str) -> list[str]:
    return [statement.head for sheet in graph.index.summary(path).sheets for statement in sheet.others]


def _rules_in(graph: Graph, path: str) -> list[Rule]:
    return [rule for sheet in graph.index.summary(path).sheets for rule in sheet.rules]


def _entry_for(graph: Graph, package: str) -> str | None:
    """The package's own entry stylesheet, or else one in another package that it imports or that scans it."""
    naming = {*graph.index.mentioning("tailwind utilities"), *graph.index.mentioning("tailwindcss")}
    candidates = (path for path in sorted(naming) if path.endswith(STYLE_SUFFIXES))
    entries = [path for path in candidates if any(ENTRY.match(head) for head in _heads(graph, path))]
    # A CSS module may load Tailwind again, just to use `@apply`.
    entries.sort(key=lambda path: (".module." in path, path.count("/")))
    for entry in entries:
        if _package_of(graph, entry) == package:
            return entry
    for entry in entries:
        if any(_package_of(graph, importer) == package for importer in graph.resolver.importers(entry)):
            return entry
    return next((entry for entry in entries if package and _scans(graph, entry, package)), None)


def _scans(graph: Graph, entry: str, package: str) -> bool:
    globs = [(entry, found[1]) for head in _heads(graph, entry) if (found := re.match(r"@source\s+.(.+).", head))]
    if path := _config_path(graph, entry, _heads(graph, entry), version=3):
        globs += [(path, glob) for glob in config.content_globs(graph, path)]
    folders = (posixpath.join(posixpath.dirname(path), re.split("[*{]", glob)[0]) for path, glob in globs)
    scanned = [posixpath.normpath(folder) + "/" for folder in folders]
    return any(folder.startswith(f"{package}/") or f"{package}/".startswith(folder) for folder in scanned)


def _loaded_sheets(graph: Graph, path: str, seen: set[str]) -> Iterator[tuple[str, Sheet]]:
    """A stylesheet and those that it imports, in cascade order."""
    seen.add(path)
    for sheet in graph.index.summary(path).sheets:
        for load in sheet.loads:
            target = graph.resolver.resolve(path, load.specifier)
            if target and target not in seen:
                yield from _loaded_sheets(graph, target, seen)
        yield path, sheet


def _installed(graph: Graph, entry: str, name: str) -> str | None:
    places = (
        posixpath.join(folder, "node_modules/tailwindcss", name) for folder in ancestors(posixpath.dirname(entry))
    )
    return next((place for place in places if graph.index.source(place)), None)


def _config_path(graph: Graph, entry: str, heads: list[str], version: int) -> str | None:
    for head in heads:
        if named := re.match(r"@config\s+.(.+).", head):
            return posixpath.normpath(posixpath.join(posixpath.dirname(entry), named[1]))
    places = (posixpath.join(folder, name) for folder in ancestors(posixpath.dirname(entry)) for name in CONFIG_NAMES)
    return next((place for place in places if version == 3 and graph.index.exists(place)), None)


def _read_theme(graph: Graph, entry: str) -> Theme:
    sheets = list(_loaded_sheets(graph, entry, set()))
    heads = [statement.head for _, sheet in sheets for statement in sheet.others]
    loads = [head for head in heads if re.match(r"""@import\s+(url\()?["']tailwindcss""", head)]
    # Version 3 has only `@tailwind …` and `tailwindcss/base|components|utilities`.
    version = 4 if any(re.search(r"""tailwindcss(/theme|/preflight|/\w+\.css)?["']""", head) for head in loads) else 3
    path = _config_path(graph, entry, heads, version)
    if version == 3:
        theme = config.read_theme(graph, path, _installed(graph, entry, "src/public/colors.js"))
    else:
        options = " ".join(loads)
        prefix = re.search(r"\bprefix\((\w+)\)", options)
        important = re.search(r"\simportant\b", options) is not None
        theme = Theme(4, defaults.NAMESPACES_4, prefix[1] if prefix else "", important=important)
        from_packages = any(
            load.specifier.partition("/")[0] != "tailwindcss" and not graph.resolver.resolve(each, load.specifier)
            for each, sheet in sheets
            for load in sheet.loads
        )
        theme = theme._replace(has_unread_names=from_packages or any(head.startswith("@plugin") for head in heads))
        if stock := _installed(graph, entry, "theme.css"):
            theme = apply_variables(theme, _rules_in(graph, stock))
        theme = theme._replace(stock=theme.scales)
        if path:
            theme = config.extend_version_4(graph, path, theme)
    rules = [rule for _, sheet in sheets for rule in sheet.rules]
    if version == 4:
        theme = apply_variables(theme, rules)
    package = _package_of(graph, entry)
    others = [each for each in graph.index.with_suffix(*STYLE_SUFFIXES) if _package_of(graph, each) == package]
    loaded = {each for each, _ in sheets}
    rules += [rule for each in others if each not in loaded for rule in _rules_in(graph, each)]
    return _with_page_facts(theme, rules)


def _is_root(rule: Rule) -> bool:
    return not rule.conditions and not ROOT_SELECTORS.isdisjoint(rule.selectors)


def _with_page_facts(theme: Theme, rules: list[Rule]) -> Theme:
    """Add what the project's plain CSS decides: the root font size, and which custom properties vary."""
    constants: dict[str, str] = {}
    varying: set[str] = set()
    overridden: set[str] = set()
    rem = theme.rem
    for rule in rules:
        is_about_root = any(
            selector.startswith((":root", "html")) and " " not in selector for selector in rule.selectors
        )
        for declaration in rule.declarations:
            name, value = declaration.name, declaration.value
            if name.startswith("--"):
                if not rule.head.startswith("@theme"):
                    overridden.add(name)
                if constants.setdefault(name, value) != value or not _is_root(rule):
                    varying.add(name)
            elif is_about_root and name in ("font-size", "font"):
                size = values.quantity(theme, value) if _is_root(rule) and rem else None
                scale = {"px": 1, "%": 0.16, "em": 16}.get(size[1]) if size else None
                rem = size[0] * scale if size and scale else None
    scales = {namespace: dict(tokens) for namespace, tokens in theme.scales.items()}
    for namespace, tokens in scales.items() if theme.version == 4 else ():
        for token, value in tokens.items():
            # A token that a rule such as `.dark` sets again no longer stands for the value in `@theme`.
            name = f"--{namespace}-{token}".rstrip("-")
            if name in overridden and not value.startswith("var("):
                tokens[token] = f"var({name})"
    fixed = {name: value for name, value in constants.items() if name not in varying}
    return theme._replace(scales=scales, rem=rem, constants=fixed)
