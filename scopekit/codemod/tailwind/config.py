"""The theme that a `tailwind.config.*` file describes.

Invariant: where a part cannot be read, the tokens that it could replace lose their values rather than keep Tailwind's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from scopekit.codemod.tailwind.data import OPEN, Data, DataReader
from scopekit.codemod.tailwind.defaults import INHERITS_3, KEYS_3
from scopekit.codemod.tailwind.families import FAMILIES
from scopekit.codemod.tailwind.theme import UNREAD, Theme
from scopekit.graph.styles.shorthands import css_name

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

Config = dict[str, Data]
Tokens = dict[str, str]
NAMESPACES = {family.key: family.namespaces[0] for family in FAMILIES if family.key and family.namespaces}
NAMESPACES |= {"colors": "color", "spacing": "spacing", "screens": "breakpoint"}


def _configs(graph: Graph, path: str | None, palette: Data = None) -> list[Config]:
    """A configuration after its presets, weakest first."""
    if path is None:
        return []
    stock: Config = {key: {name or "DEFAULT": value or None for name, value in KEYS_3[key].items()} for key in KEYS_3}
    packages = {"tailwindcss/colors": palette, "tailwindcss/defaultTheme": stock}
    return list(_with_presets(DataReader(graph, packages).export(path)))


def _with_presets(config: Data) -> Iterator[Config]:
    if not isinstance(config, dict):
        yield {OPEN: None}
        return
    presets = config.get("presets", [])
    for preset in presets if isinstance(presets, list) else [None]:
        yield from _with_presets(preset)
    yield config


def content_globs(graph: Graph, path: str) -> list[str]:
    contents = (config.get("content") for config in _configs(graph, path))
    lists = (content.get("files") if isinstance(content, dict) else content for content in contents)
    return [glob for globs in lists if isinstance(globs, list) for glob in globs if isinstance(glob, str)]


def _flatten(key: str, data: Data, name: str = "") -> Tokens:
    if isinstance(data, dict):
        found: Tokens = {}
        for part, value in data.items():
            joined = name if part == "DEFAULT" else f"{name}-{part}" if name else part
            found |= {OPEN: UNREAD} if part == OPEN else _flatten(key, value, joined)
        return found
    if not isinstance(data, list):
        return {name: re.sub(r"\s*/\s*<alpha-value>", "", data or UNREAD)}
    if key == "fontSize" and data:
        extras = data[1] if len(data) > 1 else {}
        found = _flatten(key, data[0], name)
        for extra, value in (extras if isinstance(extras, dict) else {"lineHeight": extras}).items():
            found |= _flatten(key, value, f"{name}--{css_name(extra)}")
        return found
    parts = data[0] if data and isinstance(data[0], list) else data
    return {name: ", ".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else UNREAD}


def _extended(key: str, tokens: Mapping[str, str], data: Data) -> Tokens:
    added = _flatten(key, data) if isinstance(data, dict) else {OPEN: UNREAD}
    kept = dict.fromkeys(tokens, UNREAD) if OPEN in added else tokens
    return {name: value for name, value in kept.items() if name.partition("--")[0] not in added} | added


def _sections(configs: list[Config]) -> tuple[list[Config], list[Config], bool]:
    """Each `theme`, each `theme.extend`, and whether all of them could be read."""
    themes = [config.get("theme", {}) for config in configs]
    extensions = [theme.get("extend", {}) for theme in themes if isinstance(theme, dict)]
    complete = all(isinstance(part, dict) and OPEN not in part for part in (*configs, *themes, *extensions))
    return _records(themes), _records(extensions), complete


def _records(parts: list[Data]) -> list[Config]:
    return [part for part in parts if isinstance(part, dict)]


def _scale(key: str, tokens: Mapping[str, str], themes: list[Config], extensions: list[Config]) -> Tokens:
    for theme in themes:
        if key in theme:
            is_read = isinstance(theme[key], dict) and OPEN not in _flatten(key, theme[key])
            tokens = _extended(key, {} if is_read else tokens, theme[key])
    for extension in extensions:
        if key in extension:
            tokens = _extended(key, tokens, extension[key])
    return dict(tokens)


def _has_unread_names(configs: list[Config], scales: Mapping[str, Mapping[str, str]]) -> bool:
    return any(config.get("plugins") for config in configs) or any(OPEN in tokens for tokens in scales.values())


def read_theme(graph: Graph, path: str | None, palette_path: str | None) -> Theme:
    """Version 3's theme: the defaults, with the installed palette, under the configuration at `path`."""
    palette = DataReader(graph, {}).export(palette_path) if palette_path else None
    configs = _configs(graph, path, palette)
    themes, extensions, complete = _sections(configs)
    shades = _flatten("colors", palette) if palette else {}
    scales: dict[str, Tokens] = {}
    for key in {**KEYS_3, **INHERITS_3}:
        stock = scales.get(INHERITS_3.get(key, ""), {}) | KEYS_3.get(key, {})
        if key == "colors":
            stock = {name: shades.get(name, value) for name, value in stock.items()}
        scales[key] = _scale(key, stock, themes, extensions)
    scales["borderColor"].pop("", None)
    settings = {name: value for config in configs for name, value in config.items() if isinstance(value, str)}
    return Theme(
        3,
        scales,
        prefix=settings.get("prefix", ""),
        separator=settings.get("separator") or ":",
        important=settings.get("important") == "true",
        complete=complete,
        has_unread_names=not complete or _has_unread_names(configs, scales),
    )


def extend_version_4(graph: Graph, path: str, theme: Theme) -> Theme:
    """Version 4's theme under a configuration that `@config` loads."""
    configs = _configs(graph, path)
    themes, extensions, complete = _sections(configs)
    scales = dict(theme.scales)
    for key, namespace in NAMESPACES.items():
        scales[namespace] = _scale(key, theme.scale(namespace), themes, extensions)
    unread = theme.has_unread_names or not complete or _has_unread_names(configs, scales)
    return theme._replace(scales=scales, complete=complete, has_unread_names=unread)
