"""The project before and after some changes, for the questions that a scope cannot answer alone.

Invariant: nothing is loaded until it is asked for, and the two states hold exactly the contents in the changes,
whichever of them is on disk.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.guard.scope import Scope
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.transaction.change import Change, as_bytes, read_file

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.project import Graph
    from scopekit.graph.resolve.imports import Resolver
    from scopekit.guard.territory import Territory

LINKS = rb"(?:composes|@(?:extend|apply|import|use|forward))\b[^;{}]*"


class Reach:
    def __init__(self, root: str, scope: Scope, changes: list[Change], graph: Graph | None) -> None:
        self.root, self.scope, self.changes = root, scope, changes
        self._given = graph

    @cached_property
    def _graph(self) -> Graph:
        from scopekit.graph.project import Graph

        return self._given or Graph(self.root)

    def _with(self, contents: dict[str, bytes | None]) -> Graph:
        index = self._graph.index
        differing = {
            path: content
            for path, content in contents.items()
            if content != (index.source(path) if index.exists(path) else None)
        }
        return self._graph.overlay(differing) if differing else self._graph

    @cached_property
    def before(self) -> Graph:
        return self._with({change.path: change.before for change in self.changes})

    @cached_property
    def after(self) -> Graph:
        return self._with({change.path: change.after for change in self.changes})

    @cached_property
    def territories(self) -> tuple[Territory, Territory]:
        """The target's elements before and after."""
        from scopekit.guard.territory import Territory

        return Territory(self.before, self.scope), Territory(self.after, self.scope)

    @cached_property
    def keeps_matches(self) -> bool:
        """Whether a selector matches the same elements after as before, because only rules change."""
        return all(
            path.endswith(STYLE_SUFFIXES) and before and after and re.findall(LINKS, before) == re.findall(LINKS, after)
            for path, before, after, _, _ in self.changes
        )

    @property
    def index(self) -> Index:
        return self.before.index

    @property
    def resolver(self) -> Resolver:
        return self.before.resolver

    def is_behind(self) -> bool:
        """Whether the target's files have been edited since the scope was derived."""
        planned = {change.path: change.before for change in self.changes}
        return any(
            as_bytes(source) != (planned[path] if path in planned else read_file(self.root, path))
            for path, source in self.scope.sources.items()
        )

    def catch_up(self) -> None:
        """Derive the scope again from the project as it is before the changes."""
        from scopekit.guard.derive import renewed

        self.scope = renewed(self.before, self.scope)
        vars(self).pop("territories", None)

    def resolve(self, importer: str, specifier: str) -> str | None:
        return self.after.resolver.resolve(importer, specifier) or self.resolver.resolve(importer, specifier)

    def is_imported_by_target(self, path: str) -> bool:
        """Whether a new file is loaded by the target's files, or through other new files, and displaces no file."""
        created = {change.path for change in self.changes if change.before is None}
        pending, reached = [*self.scope.regions, *self.scope.selectors, *self.scope.files], set[str]()
        while pending:
            importer = pending.pop()
            for specifier in self.after.index.summary(importer).imports:
                found = self.after.resolver.resolve(importer, specifier)
                if found in created - reached and self.resolver.resolve(importer, specifier) is None:
                    reached.add(found)
                    pending.append(found)
        return path in reached

    def own_text(self) -> bytes:
        """The target's markup after the changes, in all of its files."""
        from scopekit.guard.territory import own_spans

        spans = own_spans(self.after, self.scope).items()
        return b"\n".join(self.after.index.source(path)[start:end] for path, found in spans for start, end in found)

    def mentions(self, text: str) -> Iterator[str]:
        for path in self.index.containing(text):
            lines = self.index.source(path).split(b"\n")
            yield from (f"{path}:{number}" for number, line in enumerate(lines, 1) if os.fsencode(text) in line)
