"""Follow a custom property from where it is defined to the elements that use it.

Invariant: a token that is defined by another counts as a use of that one, and so does a Tailwind class that the
project's theme makes from it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.interpret.values import Const
from scopekit.graph.reach.callers import is_test
from scopekit.graph.styles.catalog import Catalog, Reached
from scopekit.graph.styles.matching import MAYBE, YES
from scopekit.graph.styles.prospects import MAX_STEPS
from scopekit.graph.styles.takers import values_of, written
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.parsers.summary import Literal, Record, Spread

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Node
    from scopekit.parsers.css.sheet import Declaration, Rule

_COLOURED = (
    "bg|text|border(?:-[xytrblse])?|ring(?:-offset)?|inset-ring|outline|divide|fill|stroke|from|via|to|accent|caret"
    "|decoration|placeholder|(?:inset-|drop-|text-)?shadow"
)
_SPACED = (
    "[pm][xytrblse]?|gap(?:-[xy])?|space-[xy]|(?:min-|max-)?[wh]|size|inset(?:-[xy])?|top|right|bottom|left|start|end"
    "|basis|indent|translate(?:-[xy])?|scroll-[pm][xytrblse]?"
)
_ROUNDED = "rounded(?:-[trblse]{1,2})?"
# Tailwind 4's namespace and Tailwind 3's theme key: the utilities that take their values.
_NAMESPACES = {
    ("color", "colors"): _COLOURED,
    ("background-color", "backgroundColor"): "bg",
    ("text-color", "textColor"): "text",
    ("border-color", "borderColor"): "border(?:-[xytrblse])?|divide",
    ("spacing", "spacing"): _SPACED,
    ("radius", "borderRadius"): _ROUNDED,
    ("font-weight", "fontWeight"): "font",
    ("font", "fontFamily"): "font",
    ("text", "fontSize"): "text",
    ("container", "maxWidth"): "(?:min-|max-)?w|basis|columns",
    ("shadow", "boxShadow"): "shadow",
    ("tracking", "letterSpacing"): "tracking",
    ("leading", "lineHeight"): "leading",
    ("animate", "animation"): "animate",
    ("ease", "transitionTimingFunction"): "ease",
    ("blur", "blur"): "(?:backdrop-)?blur",
    ("aspect", "aspectRatio"): "aspect",
}


class Use(NamedTuple):
    rule: Rule
    declaration: Declaration


class Token(NamedTuple):
    definitions: list[Use]
    uses: list[Use]
    """In stylesheets and style blocks, other than to define a token."""
    names: set[str]
    """Its own, and those of the tokens that take their value from it."""
    aliases: list[Use]
    """The definitions of those others."""
    utilities: dict[str, str]
    """A word that some Tailwind classes hold, by the pattern that they fit."""


def _reference(names: set[str]) -> re.Pattern[str]:
    return re.compile(rf"[(\[:,]\s*(?:{'|'.join(map(re.escape, sorted(names)))})(?![\w-])")


def trace(graph: Graph, catalog: Catalog, name: str) -> Token:
    token = Token([], [], {name}, [], {})
    uses: dict[tuple[str, int, tuple[str, ...]], Use] = {}
    pending = [name]
    for current in pending:
        reference = _reference({current})
        for path in graph.index.containing(current):
            if path.rpartition("/")[2].startswith("tailwind.config."):
                token.utilities.update(_configured_utilities(graph, path, reference))
            for use in _declarations(catalog, path):
                rule, declaration = use
                if declaration.name == current:
                    token.definitions.extend([use] * (current == name))
                    token.utilities.update(_theme_utilities(current) if rule.head.startswith("@theme") else {})
                elif reference.search(declaration.expanded or declaration.value):
                    if not declaration.name.startswith("--"):
                        uses[rule.path, declaration.start, rule.selectors] = use
                    elif use not in token.aliases:
                        token.aliases.append(use)
                        pending += {declaration.name} - token.names
                        token.names.add(declaration.name)
    for pattern, word in token.utilities.items():
        for path in graph.index.mentioning(word):
            for use in _declarations(catalog, path) if path.endswith(STYLE_SUFFIXES) else ():
                rule, declaration = use
                if declaration.name == "@apply" and any(
                    re.fullmatch(pattern, each) for each in declaration.value.split()
                ):
                    uses[rule.path, declaration.start, rule.selectors] = use
    token.uses.extend(uses.values())
    return token


def _declarations(catalog: Catalog, path: str) -> Iterator[Use]:
    """With those that a Sass mixin in the file gives to rules elsewhere."""
    bundles = catalog.loading.bundles_holding(path)
    distinct = {(rule.path, rule.start, rule.selectors): rule for bundle in bundles for rule in bundle.rules}
    for rule in distinct.values():
        is_near = rule.path == path or path.endswith(".scss")
        yield from (Use(rule, declaration) for declaration in rule.declarations if is_near)


def _utility(prefixes: str, key: str) -> dict[str, str]:
    ending = f"-{re.escape(key)}" if key else r"-[\d.]+" if prefixes == _SPACED else ""
    return {rf"(?:.*:)?[!-]*(?:{prefixes}){ending}(?:/\S+)?!?": key or re.split(r"\W", prefixes)[0] or "className"}


def _theme_utilities(name: str) -> dict[str, str]:
    if name.startswith("--breakpoint-"):
        key = name.removeprefix("--breakpoint-")
        return {rf"(?:.*:)?(?:max-)?{re.escape(key)}:.*": key}
    for (namespace, _), prefixes in _NAMESPACES.items():
        if f"{name}-".startswith(f"--{namespace}-"):
            return _utility(prefixes, name[len(namespace) + 3 :].partition("--")[0])
    return {}


def _configured_utilities(graph: Graph, path: str, reference: re.Pattern[str]) -> dict[str, str]:
    summary, source = graph.index.summary(path), graph.index.source(path)
    found: dict[str, str] = {}

    def visit(expression: object, keys: tuple[str, ...]) -> None:
        if isinstance(expression, Record):
            for entry in expression.entries:
                if not isinstance(entry, Spread) and isinstance(entry.key, str):
                    if isinstance(entry.value, Record):
                        visit(entry.value, (*keys, entry.key))
                    elif reference.search(source[entry.start : entry.end].decode(errors="replace")):
                        note((*keys, entry.key))
        elif isinstance(expression, tuple) and not isinstance(expression, Literal):
            for part in expression:
                visit(part, keys)

    def note(keys: tuple[str, ...]) -> None:
        for (_, theme_key), prefixes in _NAMESPACES.items():
            if theme_key in keys:
                rest = keys[keys.index(theme_key) + 1 :]
                found.update(_utility(prefixes, "-".join(key for key in rest if key != "DEFAULT")))

    visit((*summary.bindings.values(), *summary.exports.values()), ())
    return found


def users(graph: Graph, catalog: Catalog, token: Token, url: str | None) -> list[Reached]:
    found: dict[Node, bool] = {}
    rules = {(use.rule.path, use.rule.start, use.rule.selectors): use.rule for use in token.uses}
    for reached in catalog.reached_by_each(list(rules.values()), url):
        for node, certain in reached:
            found[node] = found.get(node, False) or certain
    reference = _reference(token.names)
    utility = re.compile("|".join([*token.utilities, rf".*{reference.pattern}.*"]))
    paths = {path for name in token.names for path in graph.index.containing(name)}
    paths.update(path for word in token.utilities.values() for path in graph.index.mentioning(word))
    scripts = sorted(path for path in paths if not path.endswith(STYLE_SUFFIXES) and not is_test(path))
    words = [*token.names, *token.utilities.values()]
    spelled = re.compile("|".join(map(re.escape, words)).encode(errors="replace"))

    def outcome(node: Node) -> int:
        classes = [use.certain for use in node.classes.uses if utility.fullmatch(use.name)]
        is_written = not classes and any(
            reference.search(value.text if type(value) is Const else written(graph, value))
            for value in values_of(node, skipped=["children"])
        )
        return (YES if is_written or any(classes) else MAYBE * bool(classes)) * node.on_page(url)

    nodes: list[Node] = []
    with graph.effort.within(MAX_STEPS):
        for path in takewhile(lambda _: not graph.spread.is_spent(), scripts):
            source = graph.index.source(path)
            nodes += graph.spread.given(path, [it.span() for it in spelled.finditer(source)] or [(0, len(source))])
    for node in graph.instances.climb(filter(outcome, nodes), outcome):
        found[node] = found.get(node, False) or outcome(node) == YES
    return [Reached(*pair) for pair in found.items()]
