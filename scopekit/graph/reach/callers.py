"""Find the places that use a top-level name, through aliases, barrels and data, without rendering anything.

Invariant: files are opened one at a time, the likeliest first, so stopping early costs no more than what was taken.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.frameworks.homes import home_of
from scopekit.graph.frameworks.tanstack import providers_of
from scopekit.graph.index.derived import derived
from scopekit.graph.index.disk import child, is_among
from scopekit.graph.index.root import ancestors
from scopekit.graph.reach.effort import FILE_STEPS, Effort
from scopekit.graph.reach.references import EXPORT, MOUNT, NOWHERE, Reference, References
from scopekit.graph.reach.unread import unread_takers
from scopekit.graph.resolve.globs import GLOB, matching
from scopekit.parsers.summary import Call, Element

if TYPE_CHECKING:
    from scopekit.graph.interpret.modules import Linker

_TEST_FILE = re.compile(
    r"\.(?:test|spec|stories|story|cy)\.[^/]*$|(?:^|/)(?:__tests__|__mocks__|__(?:test)?fixtures__)/"
)
_MAX_HOPS = 24  # Aliases, barrels and data between a definition and its use.


def is_test(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


class Spot(NamedTuple):
    """A place that names the unit in question."""

    path: str
    unit: str
    start: int
    """Of the element or function there; `NOWHERE` in a mount or a folder of routes."""
    way: tuple[str, ...]
    """The files that the name came through."""
    is_tag: bool = False
    is_direct: bool = False
    """Only aliases stand between, and no data that may be read for something else."""


class _Lead(NamedTuple):
    path: str
    unit: str
    member: str
    """If set, only this key of the unit leads back."""
    way: tuple[str, ...]
    is_direct: bool


class Callers:
    def __init__(self, linker: Linker) -> None:
        self.linker, self.index, self.resolver, self.memory = linker, linker.index, linker.resolver, linker.memory

    @derived
    def references(self, path: str) -> References:
        return References(self.index.summary(path))

    def search(
        self, path: str, unit: str, preferred: Mapping[str, float] | None = None, effort: Effort | None = None
    ) -> CallerSearch:
        """Files with a higher score in `preferred` come first."""
        return CallerSearch(self, path, unit, preferred or {}, effort or Effort())

    @derived
    def possible_takers(self, path: str, export: str) -> list[str]:
        """The files that may take an export, judged by their words."""
        index, found = self.index, self.resolver.likely_importers(path)
        if path.endswith(".py"):  # Dash finds its pages by their folder, and a package's barrel is in no search.
            barrels = (child(folder, "__init__.py") for folder in ancestors(path.rpartition("/")[0]))
            apps = (each for each in index.mounting_files() if each.endswith(".py"))
            found = sorted({*found, *apps, *filter(index.exists, barrels)} - {path})
        elif export != "default" and len(found) > 1:
            # A barrel has many importers, and few of them name a given export or pass all of them on.
            found = sorted({*index.mentioning(export), *index.passing_on()}.intersection(found))
        return [each for each in found if not is_test(each)]

    @derived
    def takings(self, importer: str, path: str) -> tuple[list[tuple[str, Reference]], bool]:
        """Each name that one file imports from another, with where; and whether it passes all of them on."""
        if not self.resolver.may_import(importer, path):
            return [], False
        summary, to_import = self.index.summary(importer), self.references(importer).to_import
        specifiers = self.resolver.specifiers_of(path, importer)
        passes_all = any(each in summary.reexports for each in specifiers)
        specifiers += ["*"] * passes_all
        specifiers += (
            it for it in to_import if GLOB in it and path in matching(self.index, self.resolver, importer, it)
        )
        return [taking for specifier in specifiers for taking in to_import.get(specifier, ())], passes_all

    @derived
    def by_convention(self, path: str, export: str) -> list[tuple[str, str, int]]:
        """Where a framework shows an export that no code names."""
        if home := home_of(self.linker, path, export):
            return [(home, "", NOWHERE)]
        hosts = providers_of(self.linker, path, export)
        return [(host, self.references(host).unit_at.get(start, ""), start) for host, start in hosts]

    @derived
    def first_element_of(self, path: str, unit: str) -> int:
        """In a unit such as `icon(<path />)`, which is markup itself although it holds no component."""
        summary = self.index.summary(path)
        value = summary.bindings.get(unit) or summary.exports.get(unit.removeprefix(EXPORT))
        given = (each for each in value.arguments if type(each) is Element) if type(value) is Call else iter(())
        return next((each.start for each in given if each.label), NOWHERE)


class CallerSearch:
    """Yields the spots of one file at a time."""

    def __init__(self, callers: Callers, path: str, unit: str, preferred: Mapping[str, float], effort: Effort) -> None:
        self._callers, self._preferred, self._effort = callers, preferred, effort
        self.is_cut_off = False
        """It ended for want of steps."""
        self._seen: set[tuple[str, str, str]] = set()
        self._leads = [_Lead(path, unit, "", (path,), True)]
        self._files: list[tuple[bool, float, str, _Lead]] = []
        self.unread: set[str] = set()
        """The files met so far that may use it and are not read."""

    def go_on_from(self, spot: Spot) -> None:
        """The spot only hands the value on, as a hook or a table does, so its own users count too."""
        self._leads.append(_Lead(spot.path, spot.unit, "", (*spot.way, spot.path), False))

    def __iter__(self) -> Iterator[list[Spot]]:
        while self._leads or self._files:
            spots: list[Spot] = []
            if not self._leads:
                if self._effort.is_spent:
                    self.is_cut_off = True
                    return
                self._effort.steps += 1
                *_, importer, lead = heappop(self._files)
                self._take(importer, lead, spots)
            while self._leads:
                self._follow(self._leads.pop(), spots)
            if spots:
                self._effort.steps += FILE_STEPS
                yield spots

    def _follow(self, lead: _Lead, spots: list[Spot]) -> None:
        callers, (path, unit, member, way, _) = self._callers, lead
        if (path, unit, member) in self._seen or len(way) > _MAX_HOPS:
            return
        self._seen.add((path, unit, member))
        if not unit.startswith(EXPORT):
            for reference in callers.references(path).to_unit.get(unit, ()):
                self._arrive(path, reference, lead, member, spots)
            return
        spots += (Spot(*place, way) for place in callers.by_convention(path, unit[1:]))
        self.unread.update(unread_takers(callers.linker, path, unit[1:]))
        barrels = callers.index.passing_on()
        for importer in callers.possible_takers(path, unit[1:]):
            # What is behind a barrel cannot be put in order until the barrel is opened.
            is_barrel = bool(self._preferred) and (
                "/index." in importer or (importer[-1] != "x" and is_among(importer, barrels))
            )
            heappush(self._files, (not is_barrel, -self._preferred.get(importer, 0.0), importer, lead))

    def _take(self, importer: str, lead: _Lead, spots: list[Spot]) -> None:
        export = lead.unit[1:]
        takings, passes_all = self._callers.takings(importer, lead.path)
        lead = lead._replace(way=(*lead.way, importer))
        if passes_all and export != "default" and export not in self._callers.index.summary(importer).exports:
            self._leads.append(lead._replace(path=importer))
        for name, reference in takings:
            if name == export:
                self._arrive(importer, reference, lead, lead.member, spots)
            elif name == "*":
                self._arrive(importer, reference, lead, export, spots)

    def _arrive(self, path: str, reference: Reference, lead: _Lead, member: str, spots: list[Spot]) -> None:
        unit, start, taken, key, is_tag, is_whole = reference
        if member and member != taken and (is_tag or (taken and taken != "then")):
            return
        is_direct = lead.is_direct and taken == member
        if start in self._callers.references(path).unheld:
            spots.append(Spot(path, unit, start, lead.way, is_tag, is_direct))
            start, is_tag = NOWHERE, False
        if start == NOWHERE and not is_whole:
            start = self._callers.first_element_of(path, unit)
        if start != NOWHERE or unit.startswith(MOUNT):
            spots.append(Spot(path, unit, start, lead.way, is_tag, is_direct))
        elif is_whole:
            self._leads.append(lead._replace(path=path, unit=unit, member=member))
        else:
            self._leads.append(_Lead(path, unit, key, lead.way, False))
