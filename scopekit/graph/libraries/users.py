"""The files that use a dependency which may make some class or tag. The project's own source spells neither."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.graph.libraries import antd, mui
from scopekit.graph.libraries.vocabulary import PREFIXES, UNPREFIXED, mui_components

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index

_LINKS = {"a": ("Link", "NavLink"), "img": ("Image",), "svg": ("lucide react", "icons", "Icon")}


def importers_of(index: Index, package: str) -> list[str]:
    """`package` may be the start of a name."""
    found = {*index.mentioning(f"from {package}", True), *index.mentioning(f"import {package}", True)}
    quoted = re.compile(rb"""(?:from|import)\s+(?:["']@?)?%s""" % re.escape(package.lstrip("@").encode()))
    return sorted(found) if any(quoted.search(index.source(path)) for path in sorted(found)[:8]) else []


def components_named_by(name: str) -> list[str]:
    """The components that a class may be named after, the likeliest first."""
    if owner := re.match(r"Mui([A-Z][A-Za-z\d]*)", name):
        return [owner[1], *mui_components(part=owner[1])]
    if known := [component for component, root in antd.ROOT_CLASSES.items() if f"{name}-".startswith(f"{root}-")]:
        return sorted(known, key=len, reverse=True)
    words = [word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z][A-Za-z\d]*", name)][:5]
    runs = [words[start:end] for start in (0, 1) for end in range(len(words), start, -1)]
    return list(dict.fromkeys(spelled for run in runs for spelled in ("".join(run), " ".join(run))))


def users_of_class(index: Index, name: str, is_written: bool) -> list[str]:
    """Those that name a component like the class come first."""
    if is_written and not name.startswith("Mui"):
        return []
    words = re.findall(r"[A-Z]?[a-z]+", name)
    packages = [package for package, prefix in PREFIXES.items() if name.startswith(prefix)]
    packages += (*UNPREFIXED, *(start + word.lower() for word in words[:2] for start in ("", "react-")))
    users = {path for package in packages for path in importers_of(index, package)}
    named = [path for component in components_named_by(name) for path in index.mentioning(component)]
    if name.startswith("Mui") and not name.startswith("Mui-"):
        return list(dict.fromkeys(named))
    markup = set(index.markup_files()) if named else set()
    return list(dict.fromkeys([*(path for path in named if path in markup), *sorted(users)]))


def users_of_tag(index: Index, tag: str) -> list[str]:
    names = list(_LINKS.get(tag, ()))
    if any(importers_of(index, package) for package in mui.PACKAGES):
        names += mui_components(tag=tag)
    return list(dict.fromkeys(path for name in names for path in index.mentioning(name)))
