"""The names whose values grew past the limit, so that an answer can say so."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from scopekit.graph.interpret.values import MAX_SIZE, UNKNOWN, Value
from scopekit.parsers.positions import line_at
from scopekit.parsers.summary import Diagnostic

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.resolve.imports import Resolver


class Oversized:
    def __init__(self) -> None:
        self._first_names: dict[str, str] = {}

    def forget(self, path: str) -> None:
        self._first_names.pop(path, None)

    def checked(self, value: Value, path: str, name: str) -> Value:
        if value.size <= MAX_SIZE:
            return value
        self._first_names.setdefault(path, name.partition("#")[0])
        return UNKNOWN

    def faults(self, index: Index, resolver: Resolver, paths: Collection[str]) -> Iterator[tuple[str, Diagnostic]]:
        """Those in these files, and in the files that they import."""
        if not self._first_names:
            return
        imported = {resolver.resolve(path, specifier) for path in paths for specifier in index.summary(path).imports}
        for path, name in sorted(self._first_names.items()):
            if path in paths or path in imported:
                source = index.source(path)
                written = re.search(rb"(?<![\w$])%s\b" % re.escape(name.encode(errors="replace")), source)
                subject = f"`{name}`" if name else "A value"
                message = (
                    f"{subject} has over {MAX_SIZE:,} parts, so it is taken as unknown. Load such data at run time."
                )
                yield path, Diagnostic("too-large", message, line_at(source, written.start()) if written else 1)
