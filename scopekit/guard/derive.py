"""Work out a target's scope from the graph.

Invariant: a span is the target's own only if all that it renders is the target's. When the evidence shows one element
and the source makes several, that source is shared, even if it cannot be told which of them was meant.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

from scopekit.graph.interpret.values import Closure, Markup, Obj
from scopekit.graph.render.nodes import Node
from scopekit.graph.styles.catalog import styles_of
from scopekit.guard.paths import design_around
from scopekit.guard.rule_reach import users_beyond
from scopekit.guard.rules import subject_names
from scopekit.guard.scope import Pick, Region, Scope
from scopekit.guard.territory import (
    UNFOLLOWED,
    Territory,
    descendants,
    is_picked,
    is_written_in,
    label,
    rows_of,
)
from scopekit.guard.values import Place, place_of, shown_by, written_within
from scopekit.guard.verdict import MAX_AFFECTED, Reason, reason
from scopekit.locate.evidence.spots import elements_at, project_path, read_place
from scopekit.locate.search.decision import Located, locate
from scopekit.locate.search.selector import select
from scopekit.parsers.summary import Entry
from scopekit.transaction.change import as_text

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

MAX_STYLED_NODES = 40  # The rules of further descendants are still in scope, but are judged with the graph.
MAX_COMPARED_NODES = 60  # A call that makes more is not taken for the target's alone.
MAX_OWN_RULES = 12  # Further rules are judged with the graph too.
MAX_OWN_RULES_STEPS = 2_400  # And so are those for which these steps do not last.
MAX_SHARING_STEPS = 600  # A rule or template whose users take more to find counts as shared.
ONE_ELEMENT = ("mention", "pick", "ref", "snapshot", "dom")


def scope_for(graph: Graph, targets: Sequence[Mapping[str, Any]]) -> Scope:
    """One scope for all of these elements."""
    return _joined(graph, [(locate(graph, dict(evidence)), evidence) for evidence in targets])


def scope_of(graph: Graph, located: Located, evidence: Mapping[str, Any] | None = None) -> Scope:
    """Without the evidence, it is taken to show one element, as a pick does."""
    return _joined(graph, [(located, evidence or {})])


def _joined(graph: Graph, targets: list[tuple[Located, Mapping[str, Any]]]) -> Scope:
    picks: list[Pick] = []
    for located, evidence in targets:
        found = _picks(graph, located, evidence) if located.status == "exact" else _wrapper(graph, evidence)
        if not found:
            return Scope("an element that was not found", unresolved=_unresolved(located))
        picks += found
    names = (
        f"<{element.label}> at {path}:{element.line}"
        for path, start, _ in dict.fromkeys(pick.sites[0] for pick in picks)
        for element in graph.index.summary(path).elements
        if element.start == start
    )
    design = design_around(graph.root, (path for pick in picks for path, _, _ in pick.sites))
    return derived(graph, Scope(", ".join(names), design=design), tuple(dict.fromkeys(picks)), [])


def _wrapper(graph: Graph, evidence: Mapping[str, Any]) -> list[Pick]:
    """An element that makes no DOM of its own, such as a provider, can still be named by its place."""
    parts = read_place(evidence.get("at", ""))
    if parts is None:
        return []
    name, line, column = parts
    path = project_path(graph, name)
    found = elements_at(graph, path, line, column)
    return [Pick(((path, element.start, element.end),)) for element in found if len(found) == 1]


def _unresolved(located: Located) -> Reason:
    sites = (match.site for match in located.matches)
    candidates = [f"{site.path}:{site.element.line}:{site.element.column} <{site.element.label}>" for site in sites]
    cause = "The target could be any of several elements." if candidates else "No element in source fits the target."
    return reason("unresolved-target", None, None, cause, candidates)


def _place(site: Markup) -> Place:
    return site.path, site.element.start, site.element.end


def _picks(graph: Graph, located: Located, evidence: Mapping[str, Any]) -> list[Pick]:
    match = located.matches[0]
    proven, nodes = tuple(map(_place, (match.site, *match.call_sites))), match.instances or [match.node]
    shows_one = any(key in evidence for key in ONE_ELEMENT)
    if "at" in evidence:
        return [Pick(proven)]
    is_open = any(map(graph.instances.is_open, nodes))
    each = {
        Pick(tuple(map(_place, (node.site, *node.call_sites))), rows_of(node), None not in rows_of(node))
        for node in nodes
    }
    if len(each) == 1 and not is_open and (only := next(iter(each))).is_whole:
        return [only]
    if "selector" in evidence and not shows_one:
        certain = {
            node.identity for node, is_certain in select(graph, evidence["selector"], evidence.get("url")) if is_certain
        }
        if all(node.identity in certain for node in nodes):
            picks = sorted((pick._replace(is_whole=True) for pick in each), key=repr)
            is_all = all(any(is_picked(node, pick) for pick in picks) for node in graph.instances.of(*match.site.place))
            return [Pick(proven)] if is_all else picks
    return [Pick(proven, is_whole=False)]


def renewed(graph: Graph, scope: Scope) -> Scope:
    """The scope derived again from where its target is now, with all that it has come to own."""
    from scopekit.guard.check import files_made_for

    if scope.unresolved:
        return scope
    territory = Territory(graph, scope._replace(files=()))
    own = [(path, start, end) for path, spans in territory.own.items() for start, end in spans]
    if scope.picks and not own and not territory.picks:
        return scope
    # An element that was rewritten may no longer be made through its old call sites, or be a call itself.
    picked = {site for pick in territory.picks for site in pick.sites}
    rewritten = [Pick((place,)) for place in own if place not in picked and scope.level == "element"]
    files = tuple(dict.fromkeys((*scope.files, *files_made_for(graph, scope))))
    return derived(graph, scope._replace(files=files), (*territory.picks, *rewritten), own)


def derived(graph: Graph, scope: Scope, picks: tuple[Pick, ...], own: list[Place]) -> Scope:
    """`scope` with its spans and selectors worked out from picks and own spans that address the graph's sources."""
    regions = _Regions(graph, scope._replace(picks=picks))
    for place in own:
        regions.add(place, "own")
    territory = Territory(graph, regions.scope())
    for pick in picks:
        _add_sites(regions, territory, pick)
    territory = Territory(graph, regions.scope())
    written = territory.written_nodes()
    _add_styles(regions, territory, written)
    _add_supplies(regions, written)
    _add_parents(regions, territory)
    return regions.scope()._replace(selectors=_own_selectors(territory, written))


class _Regions:
    def __init__(self, graph: Graph, scope: Scope) -> None:
        self.graph, self._scope = graph, scope
        self._found: dict[Place, Region] = {}

    def add(self, place: Place, role: str, affects: Sequence[str] = ()) -> None:
        """The first role given to a span stands, unless the span is later found to be the target's own."""
        if role == "own" or place not in self._found:
            self._found[place] = Region(*place[1:], role, tuple(affects[: MAX_AFFECTED + 1]))

    def covers(self, place: Place, *roles: str) -> bool:
        return any(
            path == place[0] and start <= place[1] and place[2] <= end and (path, start, end) != place
            for (path, start, end), region in self._found.items()
            if region.role in roles
        )

    def scope(self) -> Scope:
        regions: dict[str, list[Region]] = {}
        for place, region in sorted(self._found.items()):
            if not self.covers(place, "own"):
                regions.setdefault(place[0], []).append(region)
        paths = [*regions, *(path for pick in self._scope.picks for path, _, _ in pick.sites)]
        sources = {path: as_text(self.graph.index.source(path)) for path in paths}
        return self._scope._replace(regions=regions, sources=sources)


def _add_sites(regions: _Regions, territory: Territory, pick: Pick) -> None:
    graph, bare = regions.graph, Pick(pick.sites[:1])
    for depth, place in enumerate(pick.sites):
        made = graph.instances.tops(*place[:2], territory.along - {inner[:2] for inner in pick.sites[:depth]})
        made, is_all = descendants(made, MAX_COMPARED_NODES, inside=place[:2]) if depth else (made, True)
        others = [node for node in made if not territory.holds(node)]
        if not others and pick.is_whole and is_all:
            regions.add(place, "own")
        elif depth == 0:
            regions.add(place, "shared-component", territory.others(others))
            _add_component_head(regions, place, territory.others(others))
        elif is_all and all(_is_from(pick, node) for node in others):
            regions.add(place, "shared-component", territory.others(n for n in others if is_picked(n, bare)))
        else:
            regions.add(place, "call")
            return


def _is_from(pick: Pick, node: Node) -> bool:
    return any(is_written_in(site, *pick.sites[0]) for site in (node.site, *node.site.callers()))


def _add_component_head(regions: _Regions, place: Place, affects: list[str]) -> None:
    """The parameters and statements ahead of a shared element's markup, where a new prop would be declared."""
    path, start, _ = place
    summary = regions.graph.index.summary(path)
    for function in [found for found in summary.functions if found.start <= start < found.end][-1:]:
        first = next(element.start for element in summary.elements if element.start >= function.start)
        regions.add((path, function.start, first), "shared-component", affects)


def _style_places(node: Node) -> Iterator[tuple[Place, bool]]:
    """Where the node's CSS-in-JS is written, and whether each piece is a template."""
    for style in (style for layer in node.styled for style in layer.styles):
        if place := place_of(style):
            yield place, not isinstance(style, Obj | Closure)


def _add_styles(regions: _Regions, territory: Territory, written: list[Node]) -> None:
    graph = regions.graph
    for place, is_template in dict.fromkeys(found for node in written for found in _style_places(node)):
        if not is_template:
            regions.add(place, "styles")
            continue

        def is_user(node: Node, place: Place = place) -> bool:
            return any(used == place for used, _ in _style_places(node))

        gaps = graph.spread.gaps
        with graph.effort.within(MAX_SHARING_STEPS):
            users = filter(is_user, graph.spread.nodes(graph.spread.of_spans(place[0], [place[1:]], MAX_AFFECTED + 1)))
            others = territory.others(territory.settled(users, is_user))
        others += [UNFOLLOWED] * (graph.spread.gaps > gaps)
        regions.add(place, "shared-rule" if others else "template", others)


def _add_supplies(regions: _Regions, written: list[Node]) -> None:
    """The values that the target shows. One that only some of its instances get belongs to those instances."""
    by_instance: dict[tuple[str, int], dict[object, set[Place]]] = {}
    for node in written:
        places = by_instance.setdefault(node.site.place, {}).setdefault(node.identity, set())
        places.update(place for place, _ in written_within(shown_by(node)))
    for instances in by_instance.values():
        for place in sorted(set.intersection(*instances.values())):
            if not regions.covers(place, "own", "shared-component", "call"):
                regions.add(place, "supply")


def _add_parents(regions: _Regions, territory: Territory) -> None:
    """The tags and CSS-in-JS of the element around the target: on the page, and in source."""
    index, chain = regions.graph.index, {site[:2] for pick in territory.picks for site in pick.sites}
    for parent in {top.parent.identity: top.parent for top in territory.tops if top.parent}.values():
        siblings = sorted({label(node.site) for node in parent.children if not territory.touches(node)})
        sites = [site for site in (parent.site, *parent.site.callers()) if site.place not in chain]
        for site in sites if parent.site.place not in chain else ():
            for place in _opening_tag(site, index.source(site.path)):
                regions.add(place, "parent-layout", siblings)
            if site.frame.site and not _wraps_target(site.frame.site, territory):
                break
        for place, _ in _style_places(parent):
            regions.add(place, "parent-layout", siblings)


def _wraps_target(site: Markup, territory: Territory) -> bool:
    return any(is_written_in(own, *_place(site)) for top in territory.tops for own in (top.site, *top.site.callers()))


def _opening_tag(site: Markup, source: bytes) -> list[Place]:
    entries = [(site.path, entry.start, entry.end) for entry in site.element.attributes if isinstance(entry, Entry)]
    if not source.startswith(b"<", site.element.start):
        return entries
    last = max((end for _, _, end in entries), default=site.element.start)
    return [(site.path, site.element.start, source.find(b">", last))]


def _own_selectors(territory: Territory, written: list[Node]) -> dict[str, list[str]]:
    catalog = styles_of(territory.graph)
    nodes = islice({node.site.place: node for node in written}.values(), MAX_STYLED_NODES)
    applied = (each for node in nodes for each in catalog.rules_for(node, only_sheets=True))
    rules = {(each.rule.path, each.selector): each.rule for each in applied if {".", "#"} & set(each.selector)}
    selectors: dict[str, list[str]] = {}
    writers = catalog.names.writers
    # A class that many files spell is hardly the target's alone, and finding out would take long.
    likely = (
        key
        for key in rules
        if min((len(writers(name[1:])) for name in subject_names(key[1])), default=0) <= 3
        or catalog.loading.is_module(key[0])
    )
    effort = territory.graph.effort
    with effort.within(MAX_OWN_RULES_STEPS):
        for path, selector in takewhile(lambda _: not effort.is_spent, islice(likely, MAX_OWN_RULES)):
            with effort.within(MAX_SHARING_STEPS):
                if not users_beyond(territory, rules[path, selector]._replace(selectors=(selector,))):
                    selectors.setdefault(path, []).append(selector)
    return selectors
