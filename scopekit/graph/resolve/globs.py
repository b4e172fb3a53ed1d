"""Resolve an import of a whole folder, such as the `./assets/**/*.css` that Dash loads by convention."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.resolve.imports import Resolver

GLOB = "/**/*"


def matching(index: Index, resolver: Resolver, importer: str, specifier: str) -> list[str]:
    folder, _, suffix = specifier.partition(GLOB)
    start = resolver.packages.join(importer.rpartition("/")[0], folder) + "/"
    return [path for path in index.with_suffix(suffix) if path.startswith(start)]
