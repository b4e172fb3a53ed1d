"""Tell the sheets that are CSS modules although they are not named so, as with css-loader's `modules: true`.

Invariant: this goes by use and not by the loader's rules: only of a module can a script take a class.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.parsers.dialects import SCRIPT_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.summary import Entry, Import

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.resolve.imports import Resolver

# A sheet may also be imported as its text, or as style-loader's handle.
_TAKES_A_CLASS = rb"(?<![\w$./-])NAME(?:\[|\??\.(?!(?:use|unuse|toString)\(|s?css\b))|bind\(NAME\)|\} = NAME\b"


def is_used_as_module(index: Index, resolver: Resolver, sheet: str) -> bool:
    if not sheet.endswith(STYLE_SUFFIXES):
        return False
    folder, packages = sheet.rpartition("/")[0], resolver.packages
    has_plugin = any("react-css-modules" in name for name in packages.dependencies(folder))
    if not has_plugin and (packages.is_built_by(folder, "vite") or packages.is_built_by(folder, "next")):
        return False
    for script in (path for path in resolver.importers(sheet) if path.endswith(SCRIPT_SUFFIXES)):
        specifiers = {each for each in resolver.specifiers_of(sheet, script) if "?" not in each.rpartition("!")[2]}
        if _takes_classes(index, script, specifiers) or _has_style_names(index, script, specifiers, has_plugin):
            return True
    return False


def _takes_classes(index: Index, script: str, specifiers: set[str]) -> bool:
    return any(
        value.name not in ("default", "*")
        or name.startswith("#")  # It is taken apart at once.
        or re.search(_TAKES_A_CLASS.replace(b"NAME", re.escape(name.encode(errors="replace"))), index.source(script))
        for name, value in index.summary(script).bindings.items()
        if type(value) is Import and value.specifier in specifiers
    )


def _has_style_names(index: Index, script: str, specifiers: set[str], has_plugin: bool) -> bool:
    source = index.source(script)
    if b"styleName" not in source:
        return False
    from scopekit.parsers.javascript.style_names import named_sheets

    summary = index.summary(script)
    return not specifiers.isdisjoint(named_sheets(summary.imports)) and any(
        type(entry) is Entry and source.startswith(b"styleName", entry.start)
        for element in summary.elements
        if has_plugin or isinstance(element.tag, str)
        for entry in element.attributes
    )
