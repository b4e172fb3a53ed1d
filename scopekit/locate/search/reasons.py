"""Say in words why a node is a candidate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.graph.interpret.values import Const, text_of
from scopekit.graph.render.nodes import Node, Text, leaves
from scopekit.locate.evidence.seen import CUT, Seen
from scopekit.locate.scoring.traits import squash
from scopekit.parsers.positions import line_at

if TYPE_CHECKING:
    from scopekit.locate.search.rankings import Ranking

_MAX_CLASSES = 3
_MAX_TEXT = 40
_TELLING_ATTRIBUTES = ("id", "data-testid", "data-slot", "aria-label", "name", "href")


def reasons(node: Node, inner: bool, ranking: Ranking) -> list[str]:
    why = list(_shared_with(node, ranking.seen, ranking)) if ranking.seen else []
    if node.library:
        why.append(f"{'part of' if inner else 'made by'} <{node.site.element.label}> from {node.library}")
    if not node.on_page(ranking.url):
        why.append(f"but no route shows it at {ranking.url}")
    return why + ranking.methods


def _shared_with(node: Node, seen: Seen, ranking: Ranking) -> list[str]:
    uses = node.classes.uses
    names = [name for name in seen.classes if any(use.fits(name) for use in uses)]
    why = [f"class {name}" for name in names[:_MAX_CLASSES]]
    for name in _TELLING_ATTRIBUTES:
        if name in seen.attributes and text_of(node.attribute(name)) == seen.attributes[name]:
            why.append(f'{name}="{seen.attributes[name]}"')
    shown = squash(" ".join(seen.texts) or ranking.text).removesuffix(CUT)
    for leaf in leaves(node.content) if shown else ():
        value = leaf.value if isinstance(leaf, Text) else None
        if type(value) is Const and value.path and (text := squash(value.text)) and text[:_MAX_TEXT] in shown:
            line = line_at(ranking.graph.index.source(value.path), value.start)
            words = " ".join(value.text.split())
            why.append(f'text "{words[:_MAX_TEXT]}{CUT * (len(words) > _MAX_TEXT)}" from {value.path}:{line}')
            break
    return why or [f"tag {seen.tag}"]
