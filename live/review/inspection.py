"""Say where an element's style values are written, and which Tailwind tokens could replace them.

Invariant: a value whose origin is not in the project has none, and an origin that may be outranked says so in `doubt`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from live.variants.target import owner_of
from scopekit.codemod.strategies.conditions import holds
from scopekit.codemod.tailwind.change import holds_at, winner
from scopekit.codemod.tailwind.offers import offered_tokens
from scopekit.codemod.tailwind.setup import tailwind_for
from scopekit.codemod.tailwind.utilities import split_class
from scopekit.graph.project import Graph
from scopekit.graph.render.nodes import Node
from scopekit.graph.styles.cascade import UNLAYERED, Applied, Winner, winner_of
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.matching import YES
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.search.decision import locate
from scopekit.parsers.positions import position_at

INHERITED = ("color", "font-", "line-height", "letter-spacing", "text-align", "text-transform")


class Origin(NamedTuple):
    by: str
    """A selector, a utility class, or the kind of style."""
    declaration: str
    file: str
    line: int
    doubt: str = ""


class Giver(NamedTuple):
    """An element from which a value may come."""

    hops: int
    rules: list[Applied]
    written: tuple[Node, Seen] | None
    doubt: str = ""


def inspect(
    graph: Graph, evidence: dict[str, Any], properties: Sequence[str], width: int, states: Sequence[str]
) -> dict[str, Any]:
    """`states` are the Tailwind variants that hold, breakpoints aside. An origin's `hops` count ancestors up to it."""
    located = locate(graph, evidence)
    facts: dict[str, Any] = {"owner": owner_of(located), "instances": 1, "origins": {}, "tokens": {}}
    if located.status != "exact" or located.seen is None:
        return facts
    node = located.matches[0].node
    facts["instances"] = len(graph.instances.of(*node.site.place))
    if theme := tailwind_for(graph, node.site.path):
        facts["tokens"] = {name: offered_tokens(theme, name) for name in properties}
    wanted = list(properties)
    for giver in _givers(graph, node, located.seen):
        applied = [_at_width(each, width) for each in giver.rules]
        for name in wanted:
            utility = giver.written and _utility(graph, *giver.written, name, width, states)
            rule = winner_of(applied, name)
            if origin := _of_rule(rule) if rule and (not utility or _outranks_utilities(rule)) else utility:
                facts["origins"][name] = origin._asdict() | {"hops": giver.hops, "doubt": origin.doubt or giver.doubt}
        wanted = [name for name in wanted if name.startswith(INHERITED) and name not in facts["origins"]]
        if not wanted:
            break
    return facts


def _givers(graph: Graph, node: Node, seen: Seen) -> Iterator[Giver]:
    """An element, its ancestors up to the first that a dependency may style in unknown ways, and the document."""
    styles, hops = styles_of(graph), 0
    yield Giver(hops, styles.rules_for(node, seen), (node, seen))
    while not node.gap and node.parent and seen.parent and node.parent.tag == seen.parent.tag:
        node, seen, hops = node.parent, seen.parent, hops + 1
        yield Giver(hops, styles.rules_for(node, seen), (node, seen))
    to_body = len(seen.lineage()) - 1
    doubt = "an element in between may set it too" if node.gap or node.parent else ""
    if to_body:
        yield Giver(hops + to_body, styles.rules_for_document(node, "body"), None, doubt)
    yield Giver(hops + to_body + 1, styles.rules_for_document(node, "html"), None, doubt * bool(to_body))


def _at_width(applied: Applied, width: int) -> Applied:
    return applied._replace(conditions=tuple(each for each in applied.conditions if holds(each, width) != YES))


def _outranks_utilities(rule: Winner) -> bool:
    applied = rule.applied
    is_plain = applied.layer_rank == UNLAYERED and not applied.below_utilities
    return rule.declaration.important or applied.kind == "inline" or is_plain


def _of_rule(rule: Winner) -> Origin:
    applied = rule.applied
    by = {"inline": "style", "styled": "sx" if applied.rule.head == "sx" else "styled", "sheet": applied.selector}
    declaration = f"{rule.property}: {rule.declaration.value}"
    return Origin(by[applied.kind], declaration, rule.path, rule.declaration.line, rule.doubt)


def _utility(graph: Graph, node: Node, seen: Seen, name: str, width: int, states: Sequence[str]) -> Origin | None:
    theme = tailwind_for(graph, node.site.path)
    if theme is None:
        return None
    variants = {variant for each in seen.classes for variant in (split_class(theme, each) or ((),))[0]}
    active = [variant for variant in variants if variant in states or holds_at(theme, variant, width)]
    utility = winner(theme, seen.classes, name, active=active)
    if utility is None:
        return None
    literal = next((use.origin for use in node.classes.uses if use.name == utility.name and use.origin), None)
    if literal is None:
        path, line = node.site.path, node.site.element.line
    else:
        source = graph.index.source(path := literal.path)
        start = max(literal.start, source.find(utility.name.encode(), literal.start, literal.end))
        line = position_at(source, start)[0]
    declaration = "; ".join(f"{each}: {value}" for each, value in utility.declarations.items() if value)
    return Origin(utility.name, declaration, path, line)
