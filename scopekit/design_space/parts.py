"""Split overrides into parts that can each be promoted on their own, and say what each wishes of the source.

Invariant: a part asks only for what showed on the page, on the elements where it showed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scopekit.codemod.plan.css_values import checked
from scopekit.codemod.plan.wishes import Declined, Place, Reach, Wish
from scopekit.design_space.models import Json
from scopekit.design_space.precedence import Declaration, beating, covered, declarations, groups, visible
from scopekit.design_space.sources import Sources, enclosing_key, require_exact
from scopekit.design_space.store import has_effect
from scopekit.errors import ScopekitError
from scopekit.graph.styles.cascade import UNLAYERED, winner_of
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.shorthands import longhands

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.locate.search.decision import Located

HOST_SPECIFICITY = (0, 1, 0)  # The host's rules select by one attribute, and come after the page's own.


@dataclass(eq=False)
class Part:
    section: str
    key: str
    chosen: bool
    declarations: list[Declaration] = field(default_factory=list)
    is_text: bool = False
    located: Located | None = None
    wishes: list[Wish] = field(default_factory=list)
    """All are granted or none. A part that never showed has none, and only leaves `overrides.json`."""
    hidden_by: list[Part] = field(default_factory=list)
    declined: Declined | None = None
    place: Place | None = None
    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def subject(self) -> str:
        return ", ".join(dict.fromkeys(declaration.name for declaration in self.declarations))


def split(sources: Sources, overrides: Json, refs: Sequence[str] | None, reach: Reach) -> list[Part]:
    """Every part, in the order in which their wishes must be planned: a later one wins."""

    def chosen(key: str) -> bool:
        return refs is None or key in refs

    canvas = {"styles": overrides.get("canvas")}
    parts = []
    if has_effect(canvas) and chosen("canvas"):
        parts += _entry_parts(sources, Part("canvas", "canvas", True), canvas, "all", [])
    shared = [
        part
        for key, entry in (overrides.get("components") or {}).items()
        for part in _entry_parts(sources, Part("components", key, chosen(key)), entry, "all", [])
    ]
    single = [
        part
        for ref, entry in (overrides.get("byRef") or {}).items()
        if chosen(ref) or any(part.chosen for part in shared)
        for part in _entry_parts(sources, Part("byRef", ref, chosen(ref)), entry, entry.get("reach") or reach, shared)
    ]
    strong = [part for part in shared if all(declaration.important for declaration in part.declarations)]
    return [*parts, *(part for part in shared if part not in strong), *single, *strong]


def _entry_parts(sources: Sources, whole: Part, entry: Json, reach: Reach, shared: list[Part]) -> list[Part]:
    found = declarations(entry)
    text = entry.get("textContent") if whole.section == "byRef" else None
    if not found and text is None:
        cause = "holds no declaration that a browser would read" if has_effect(entry) else "changes nothing"
        whole.declined = Declined("empty", f"This override {cause}.")
        return [whole]
    try:
        if whole.section == "components":
            targets = sources.component(whole.key)
        else:
            whole.located = sources.canvas() if whole.section == "canvas" else sources.located(whole.key, entry)
            targets = [(require_exact(whole.key, whole.located), reach)]
    except ScopekitError as error:
        whole.declarations, whole.declined = found, Declined(error.code, error.message)
        return [whole]

    located = targets[0][0]
    match = located.matches[0]
    node = match.node
    place = Place(match.site.path, match.site.element.line)
    parts = [
        Part(whole.section, whole.key, whole.chosen, group, located=located, place=place) for group in groups(found)
    ]
    for part in parts:
        _wish_styles(
            sources, part, targets, [rival for rival in shared if rival.key == enclosing_key(node)], entry.get("width")
        )
    if text is not None:
        parts.append(part := Part(whole.section, whole.key, whole.chosen, is_text=True, located=located, place=place))
        part.wishes = [Wish(located, text=text, reach=reach)]
        if not entry.get("evidence") and any(child.tag and not child.optional for child in node.children):
            message = "The element has child elements, so the host does not show this text. Edit it in the source."
            part.declined = Declined("text-not-shown", message)
    return parts


def _wish_styles(
    sources: Sources, part: Part, targets: list[tuple[Located, Reach]], rivals: list[Part], width: int | None
) -> None:
    shown: list[Declaration] = []
    try:
        for declaration in part.declarations:
            checked(declaration.name, declaration.value)  # One that the browser ignored would hide nothing.
    except ScopekitError as error:
        part.declined = Declined(error.code, error.message)
        return
    own = visible(part.declarations)
    for at, declaration in enumerate(own):
        hiding = {rival: found for rival in rivals if (found := beating(declaration, rival.declarations))}
        stronger = [other for found in hiding.values() for other in found]
        contested = longhands(declaration.name) - covered([*own[at + 1 :], *stronger])
        if not contested:
            part.hidden_by += hiding
            part.remarks.append(f"{declaration.name}: {declaration.value} was hidden by a component override.")
            continue
        fates = {True} if declaration.important else _fates(sources.graph, targets, contested)
        if fates == {False}:
            part.remarks.append(
                f"{declaration.name}: {declaration.value} never showed, because the source outranks it."
            )
        elif fates == {True} and all(other.important or not hiding for other in stronger):
            shown.append(declaration)
        else:
            message = (
                f"`{declaration.name}` has no !important, and may not have won everywhere. Add it, or use a field."
            )
            part.declined = Declined("partly-shown", message)
            return
    if shown and part.chosen:
        styles = {declaration.name: declaration.value for declaration in shown}
        strong = any(declaration.important for declaration in shown)
        part.wishes = [Wish(located, styles, reach=reach, width=width, everywhere=strong) for located, reach in targets]
    elif shown:
        part.hidden_by = []  # It was not asked for, and some of it shows, so it stays as it is.


def _fates(graph: Graph, targets: list[tuple[Located, Reach]], names: frozenset[str]) -> set[bool | None]:
    """Whether a declaration without `!important` wins each longhand on each element. None means unknown."""
    fates: set[bool | None] = set()
    for located, _ in targets:
        for node in located.matches[0].instances or [located.matches[0].node]:
            applied = styles_of(graph).rules_for(node, located.seen)
            for name in names:
                winner = winner_of(applied, name)
                outranked = winner is not None and (
                    winner.declaration.important
                    or winner.applied.kind == "inline"
                    or (winner.applied.layer_rank == UNLAYERED and winner.applied.specificity > HOST_SPECIFICITY)
                )
                fates.add(None if winner and outranked and winner.applied.doubt else not outranked)
    return fates
