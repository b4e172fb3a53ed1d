"""Judge an edit to something that the target reads but does not own: a value, a style object, or a call's props.

Invariant: the project is rendered before and after, and the edit passes only if no node beyond the target differs. What
the evaluator cannot follow would look the same in both, so each changed part must also be seen to reach the target.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from scopekit.graph.reach.influence import influence
from scopekit.graph.reach.instances import tops_of
from scopekit.graph.reach.scent import Scent
from scopekit.graph.render.nodes import Node
from scopekit.guard.differences import differing
from scopekit.guard.markup import CAUSES, Edit
from scopekit.guard.scope import Region
from scopekit.guard.spans import Span
from scopekit.guard.territory import UNFOLLOWED, Territory, descendants
from scopekit.guard.values import Appearances, shown_by, texts_of, written_within
from scopekit.guard.verdict import Reason, reason
from scopekit.parsers.summary import Element, Entry, Function, Literal, Record, Summary, Template

MAX_COMPARED_NODES = 200  # Of a call that makes more, only what it hands something to is compared.
CODES = {"supply": "shared-token", "styles": "shared-rule", "call": "outside-scope"}


def judge_supply(edit: Edit, region: Region, span: Span, line: int) -> Iterator[Reason]:
    """`span` is where the region is after the edit."""
    path, (before, after) = edit.path, edit.reach.territories
    spans = (region.start, region.end), span
    old, new = (_written_at(summary, at) for summary, at in zip((edit.old, edit.new), spans, strict=True))
    if new is None or (region.role == "call") != isinstance(new, Element):
        yield reason("outside-scope", path, line, f"This goes past what {edit.scope.target} reads here.")
        return
    gaps = before.graph.spread.gaps + after.graph.spread.gaps
    nodes = [
        _reached(side, path, at, isinstance(new, Element)) for side, at in zip((before, after), spans, strict=True)
    ]
    found = differing((before, after), nodes, _looks)
    held, changed = (
        any(side.holds(node) for side, node in found),
        [each for each in found if not each[0].holds(each[1])],
    )
    if changed:
        places = {top.site.place for side in (before, after) for top in side.tops}
        is_instance = all(node.site.place in places or side.touches(node) for side, node in changed)
        code = "shared-component" if is_instance else CODES[region.role]
        affects = before.others(node for side, node in changed if side is before)
        yield reason(
            code,
            path,
            line,
            CAUSES.get(code, "These props also reach other parts of the component."),
            affects or after.others(node for _, node in changed),
        )
    elif before.graph.spread.gaps + after.graph.spread.gaps > gaps:
        yield reason(CODES[region.role], path, line, "Not all that this reaches could be followed.", [UNFOLLOWED])
    elif isinstance(old, Element) and isinstance(new, Element):
        was, now = _parts(old, edit.before), _parts(new, edit.after)
        altered = [key for key in was | now if was.get(key, (None,))[0] != now.get(key, (None,))[0]]
        unseen = [
            key for key in altered if not any(_feeds(s, path, p.get(key)) for s, p in ((before, was), (after, now)))
        ]
        if old.label != new.label or (unseen and not (held and len(altered) == 1)):
            yield reason(
                "outside-scope", path, line, f"This part of the call is not seen to reach {edit.scope.target}."
            )
    elif strangers := _other_importers(before, path):
        yield reason(CODES[region.role], path, line, "Other files import this one, and may use this too.", strangers)


def _other_importers(territory: Territory, path: str) -> list[str]:
    """The files that import a data file and have no part in making the target."""
    chain = {place[0] for top in territory.tops for place in top.identity}
    return [] if path in chain else [found for found in territory.graph.resolver.importers(path) if found not in chain]


def _reached(side: Territory, path: str, span: Span, is_call: bool) -> list[Node]:
    graph = side.graph
    if not is_call:
        return graph.spread.nodes(graph.spread.of_spans(path, [span]))
    tops = [node for call in graph.instances.written_at(path, span[0]) for node in tops_of(call)]
    made, is_all = descendants(tops, MAX_COMPARED_NODES)
    if is_all:
        return made
    given = influence(tops, Scent(graph.index, {path: [span]}))
    graph.spread.cut_offs += not given.is_whole
    return given.nodes


def _looks(side: Territory, nodes: list[Node]) -> list[Hashable]:
    looks = Appearances(side.graph.index)
    texts = {place for node in filter(side.holds, nodes) for place, _ in written_within(texts_of(node))}
    return [(side.holds(node), looks.of(node, texts)) for node in nodes]


def _written_at(summary: Summary, span: Span) -> object:
    """The expression that has exactly this span."""
    pending: list[object] = [summary.bindings, summary.exports, summary.mounts, summary.elements]
    seen = set()
    while pending:
        found = pending.pop()
        if isinstance(found, Literal | Template | Record | Function | Element) and (found.start, found.end) == span:
            return found
        if isinstance(found, dict | tuple) and id(found) not in seen:
            seen.add(id(found))
            pending += found.values() if isinstance(found, dict) else found
    return None


def _parts(element: Element, source: bytes) -> dict[str, tuple[bytes, Span]]:
    """A call's text, cut into its named props and, under "", all the rest."""
    entries = [entry for entry in element.attributes if isinstance(entry, Entry) and isinstance(entry.key, str)]
    bounds = [element.start, *(offset for entry in entries for offset in (entry.start, entry.end)), element.end]
    rest = b"".join(source[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    named = {str(entry.key): (source[entry.start : entry.end], (entry.start, entry.end)) for entry in entries}
    return named | {"": (b"".join(rest.split()), (0, 0))}


def _feeds(territory: Territory, path: str, part: tuple[bytes, Span] | None) -> bool:
    start, end = part[1] if part else (0, 0)
    for node in filter(territory.holds, influence(territory.tops, territory.scent).nodes):
        entries = [(field.path, field.entry.start) for field in node.props.fields.values() if field.entry]
        values = [place[:2] for place, _ in written_within(shown_by(node))]
        if any(found == path and start <= offset < end for found, offset in entries + values):
            return True
    return False
