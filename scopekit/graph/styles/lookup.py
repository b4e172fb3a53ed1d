"""Find rules by where they are written or by what they name, whether or not they match anything.

Invariant: rules are found as they come out of Sass, so a line of a mixin or a variable leads to the rules that use it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.graph.interpret.classes import readings
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.selectors import parse_selector
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.styles.loading import Bundle
    from scopekit.parsers.css.sheet import Rule

_SASS_DEFINITION = re.compile(r"(\$[\w-]+)\s*:|@function\s+([\w-]+)")


def rules_touching(graph: Graph, path: str, start: int, end: int) -> list[Rule]:
    """The rules that a span of a stylesheet helps to write: as a selector, a declaration, a mixin or a variable."""
    rules = styles_of(graph).rules_in(path)
    around = [rule for rule in rules if rule.start <= end and start < rule.end]
    opening = [rule for rule in around if start <= rule.body_start]
    if opening:  # The rules nested in it take their selectors from it.
        return [rule for rule in rules if any(outer.start <= rule.start < outer.end for outer in opening)]
    if around:
        innermost = max(rule.start for rule in around)
        return [rule for rule in around if rule.start == innermost]
    bundles = styles_of(graph).loading.bundles_holding(path)
    uses = _sass_uses(graph, path, start, bundles)
    return [
        rule
        for bundle in bundles
        for rule in bundle.rules
        if any(
            (each.path == path and each.start <= end and start < each.end) or (uses and uses.search(each.value))
            for each in rule.declarations
        )
    ]


def _sass_uses(graph: Graph, path: str, at: int, bundles: list[Bundle]) -> re.Pattern[str] | None:
    """What finds the variable or function that is defined at a byte, and those that are defined by it."""
    index, names = graph.index, list[str]()
    defined: list[tuple[str, str]] = []
    for file in {path}.union(*(styles_of(graph).loading.parts_of(bundle.path) for bundle in bundles)):
        for each in (other for sheet in index.summary(file).sheets for other in sheet.others):
            if name := _SASS_DEFINITION.match(each.head):
                defined.append((name[1] or name[2], index.source(file)[each.start : each.end].decode(errors="replace")))
                names += [name[1] or name[2]] * (file == path and each.start <= at < each.end)
    for known in names:
        names += dict.fromkeys(name for name, text in defined if name not in names and _naming([known]).search(text))
    return _naming(names) if names else None


def rules_naming(graph: Graph, text: str) -> list[tuple[Rule, str]]:
    """The rules, each with a selector of its, that require all the classes and ids of a selector's last step."""
    found: dict[tuple[str, int], tuple[Rule, str]] = {}
    for wanted in parse_selector(text):
        last = wanted.compounds[-1]
        names = [{test.name, *(reading.name for reading in readings(test.name))} for test in last.classes]
        names += [{name} for name in last.ids]
        for path in _sheets_spelling(graph, names[0]) if names else ():
            for rule in styles_of(graph).rules_in(path):
                for selector in rule.selectors if rule.declarations else ():
                    words = set(re.findall(r"[.#]((?:\\.|[\w-])+)", selector))
                    if all(each & {word.replace("\\", "") for word in words} for each in names):
                        found.setdefault((path, rule.start), (rule, selector))
    return list(found.values())


def _sheets_spelling(graph: Graph, names: set[str]) -> list[str]:
    """Sass may write `card__icon` as `&__icon` within `.card`, so the first and last words are looked for apart."""
    index, paths = graph.index, set()
    for words in filter(None, (re.findall(r"[A-Za-z0-9]+", name) for name in names)):
        for path in set(index.mentioning(words[0])).intersection(index.mentioning(words[-1])):
            is_sheet = path.endswith(STYLE_SUFFIXES + DOCUMENT_SUFFIXES)
            if is_sheet and re.search(rb"&[\w-]|" + r"\W*?_*".join(words).encode(), index.source(path)):
                paths.add(path)
    return sorted(paths)


def _naming(names: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$-])(?:{'|'.join(map(re.escape, names))})(?![\w-])")
