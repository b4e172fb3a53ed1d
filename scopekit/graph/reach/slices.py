"""The part of a large project that bears on some files: those files, and the files that use what they export.

Invariant: a file whose users were not all taken in is `unfinished`, so that its exports are also rendered for a caller
that is not known.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from scopekit.parsers.summary import Element, Expr, Import, Member, Name, Summary

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.resolve.imports import Resolver

_TEST_FILE = re.compile(r"\.(?:test|spec|stories|story|cy)\.[^/]*$|(?:^|/)(?:__tests__|__mocks__|__fixtures__)/")
_PASSED_ON = frozenset({"className", "style", "id"})
_MAX_WRAPPERS = 8


def is_test(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


class Slice:
    def __init__(
        self, index: Index, resolver: Resolver, seeds: Collection[str], max_callers: int, max_indirect: int
    ) -> None:
        """Callers of callers are taken in only while there are fewer than `max_indirect` callers in all."""
        self._index, self._resolver = index, resolver
        self.seeds = frozenset(seeds)
        self.paths = dict.fromkeys(seeds)
        self.unfinished: dict[str, set[str]] = {}
        """By file, the exports that may have callers outside `paths`."""
        self._leads = {path: set(summary.exports) for path, summary in index.summaries(seeds).items()}
        """For each file, the exports that lead to a seed."""
        pending = list(seeds)
        direct = set(seeds)  # With the barrels that pass their exports on.
        for path in pending:
            limit = len(seeds) + (max_callers if path in direct else min(max_callers, max_indirect))
            users = self._users(path)
            while len(self.paths) < limit and (user := next(users, None)):
                importer, names, is_caller = user
                if is_caller:
                    self.paths[importer] = None
                elif path in direct:
                    direct.add(importer)
                if not names <= self._leads.setdefault(importer, set()):
                    self._leads[importer] |= names
                    pending.append(importer)
            if len(self.paths) >= limit and self._leads[path]:
                self.unfinished[path] = self._leads[path]

    def _users(self, path: str) -> Iterator[tuple[str, set[str], bool]]:
        """Each file that imports a lead, its exports that then are leads, and whether it does more than pass it on."""
        names = frozenset(self._leads[path])
        for importer in self._resolver.likely_importers(path, names) if names else ():
            if is_test(importer) or importer == path:
                continue
            summary = self._index.summary(importer)
            specifiers = set(self._resolver.specifiers_of(path, importer))
            imported = [
                each for each in (*summary.bindings.values(), *summary.exports.values()) if type(each) is Import
            ]
            wanted = [each for each in imported if each.specifier in specifiers and each.name in (*names, "*")]
            origins = {name: _origin(summary, value) for name, value in summary.exports.items()}
            passed = {name for name, origin in origins.items() if type(origin) is Import and origin in wanted}
            passed.update(names - {"default"} if specifiers.intersection(summary.reexports) else ())
            is_loaded_whole = specifiers.difference(summary.reexports, (each.specifier for each in imported))
            own = {name for name, origin in origins.items() if type(origin) is not Import}
            is_caller = bool(is_loaded_whole or (wanted and (own or summary.elements)))
            if is_caller or passed:
                yield importer, passed | own if is_caller else passed, is_caller

    def uses_like(self, site: Markup) -> set[tuple[str, int]]:
        """The places in these files that use the very export that an element uses; none if it imports no component."""
        wanted = self._export_used(site.path, site.element)
        elements = ((path, element) for path in self.paths for element in self._index.summary(path).elements)
        return {(path, each.start) for path, each in elements if wanted and self._export_used(path, each) == wanted}

    def _export_used(self, path: str, element: Element) -> tuple[str, str] | None:
        origin = _origin(self._index.summary(path), element.tag) if type(element.tag) is Name else None
        if type(origin) is not Import or (target := self._resolver.resolve(path, origin.specifier)) not in self._leads:
            return None
        return target or "", origin.name

    def follows(self, site: Markup) -> bool:
        """Whether to look inside the component that an element uses."""
        tag = site.element.tag
        while type(tag) is Member:
            tag = tag.owner
        origin = _origin(self._index.summary(site.path), tag) if not isinstance(tag, str) else None
        if type(origin) is not Import or site.path in self.seeds:
            return True
        target = self._resolver.resolve(site.path, origin.specifier)
        leads = self._leads.get(target or "", ())
        if target is None or origin.name in leads or (leads and origin.name == "*"):
            return True
        # What a seed gives to a component may reach the DOM through several more.
        is_passing = not _PASSED_ON.isdisjoint(site.props.fields)
        return is_passing and any(caller.path in self.seeds for caller in islice(site.callers(), _MAX_WRAPPERS))


def _origin(summary: Summary, value: Expr) -> Expr:
    return summary.bindings.get(value.name, value) if type(value) is Name else value
