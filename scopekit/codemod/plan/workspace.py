"""The drafts of one plan, and the graph that describes them.

Invariant: the graph may lag behind the drafts, but never about something that is being asked: whoever writes says
what was touched, and a second touch brings the graph up to date first. An attempt that is refused leaves no trace.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.plan.target import Target, describe
from scopekit.codemod.plan.wishes import Place
from scopekit.codemod.writers.choice import writer_for
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.styles.shorthands import longhands
from scopekit.guard.paths import GENERATED_MARK, GENERATED_NAME, MARK_WITHIN_BYTES
from scopekit.parsers.positions import line_at
from scopekit.transaction.change import Change

if TYPE_CHECKING:
    from scopekit.codemod.writers.base import Writer
    from scopekit.graph.interpret.values import Const, Markup
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node

_COMPILED = rb"! tailwindcss v\d|/\*# sourceMappingURL="


class Mark(NamedTuple):
    """An offset in one version of a draft."""

    path: str
    offset: int
    version: int


class Workspace:
    def __init__(self, graph: Graph, writable: Callable[[str], bool] | None) -> None:
        self.graph = self.first_graph = graph
        self.notes: list[str] = []
        self.carried: set[tuple[str, str, str]] = set()
        """Props that this plan hands through components, which the graph may not know yet: file, component, prop."""
        self._writable = writable
        self._drafts: dict[str, Draft] = {}
        self._known: dict[str, int] = {}  # The version of each draft that the graph describes.
        self._touched: set[tuple[object, str]] = set()

    def draft(self, path: str) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = Draft(path, self.first_graph.index.source(path))
        return self._drafts[path]

    def writer(self, path: str) -> Writer:
        return writer_for(self.draft(path))

    def at(self, path: str, offset: int) -> int:
        """Where an offset of the graph's is in the draft."""
        return self.draft(path).follow(offset, self._known.get(path, 0))

    def span(self, path: str, start: int, end: int) -> tuple[int, int]:
        return self.draft(path).follow_span(start, end, self._known.get(path, 0))

    def literal(self, literal: Const) -> tuple[int, int]:
        """The literal's span in the draft. What has since been written against its quotes is no part of it."""
        path, start, end = literal.path, literal.start, literal.end
        text = self.graph.index.source(path)[start:end]
        quote = int(len(text) > 1 and text[0] == text[-1] and text[0] in b"'\"`")
        start, end = self.span(path, start + quote, end - quote)
        return start - quote, end + quote

    def element(self, site: Markup) -> int:
        return self.at(*site.place)

    def where(self, path: str, offset: int) -> str:
        line = line_at(self.graph.index.source(path), offset)
        return f"{path}:{line}"

    def mark(self, path: str, offset: int) -> Mark:
        return Mark(path, offset, self.draft(path).version)

    def place(self, mark: Mark) -> Place:
        return Place(mark.path, self.draft(mark.path).line(mark.offset, mark.version))

    def touch(self, nodes: Iterable[Node], subjects: Iterable[str]) -> None:
        identities = {node.identity for node in nodes}
        self._touched |= {(identity, subject) for subject in subjects for identity in identities}

    def touch_shared(self, target: Target, holders: list[Node], name: str, what: str) -> None:
        self.touch(holders, longhands(name))
        if len(holders) > len(target.group):
            self.notes.append(f"{what} is shared: this changes {describe(holders)}.")

    def is_touched(self, nodes: Iterable[Node], subjects: Iterable[str]) -> bool:
        identities = {node.identity for node in nodes}
        return any((identity, subject) in self._touched for subject in subjects for identity in identities)

    def catch_up(self) -> None:
        versions = {path: draft.version for path, draft in self._drafts.items() if draft.version}
        if versions != self._known:
            self.graph = self.first_graph.overlay({path: self._drafts[path].source for path in versions})
        self._known, self._touched = versions, set()

    def find(self, node: Node) -> Node:
        """A node of the first graph, in the present one."""
        if self.graph is self.first_graph:
            return node
        moved = tuple((path, self.draft(path).follow(at, 0, self._known.get(path, 0))) for path, at in node.identity)
        before = [
            each
            for each in self.first_graph.instances.of(*node.site.place, node.identity)
            if each.identity == node.identity
        ]
        after = [each for each in self.graph.instances.of(*moved[0], moved) if each.identity == moved]
        if not after or len(before) != len(after):
            raise Refused("superseded", f"An earlier change replaced the element in {node.site.path}.")
        return after[before.index(node) if node in before else 0]

    @contextmanager
    def attempt(self) -> Iterator[None]:
        drafts = {path: draft.copy() for path, draft in self._drafts.items()}
        saved = drafts, self.graph, self._known, set(self._touched), list(self.notes)
        try:
            yield
            for path, draft in self._drafts.items():
                if draft.version != (drafts[path].version if path in drafts else 0):
                    self._require_writable(draft)
        except ScopekitError:
            self._drafts, self.graph, self._known, self._touched, self.notes = saved
            raise

    def _require_writable(self, draft: Draft) -> None:
        path, head = draft.path, draft.original[:MARK_WITHIN_BYTES]
        is_compiled = path.lower().endswith(".css") and re.search(_COMPILED, draft.original)
        if is_compiled or re.search(GENERATED_NAME, path) or re.search(GENERATED_MARK, head):
            raise Refused("generated-file", f"The change belongs in {path}, which a tool writes and would overwrite.")
        if self._writable and not self._writable(path):
            raise Refused("read-only", f"The change belongs in {path}, which is outside what may be edited.")

    def changes(self) -> list[Change]:
        edited = (draft for draft in self._drafts.values() if draft.source != draft.original)
        return sorted(Change(draft.path, draft.original, draft.source) for draft in edited)
