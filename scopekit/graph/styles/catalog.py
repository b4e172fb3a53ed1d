"""The rules that style a node, and the nodes that a rule reaches.

Invariant: nothing that may match is left out, and a match is certain only if it holds in every state of the page.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from scopekit.errors import ScopekitError
from scopekit.graph.classes import readings
from scopekit.graph.forest import is_test
from scopekit.graph.styles.cascade import Applied
from scopekit.graph.styles.loading import Bundle, Loading, is_module
from scopekit.graph.styles.matching import MAYBE, YES, Matcher, Subject, states
from scopekit.graph.styles.names import Names
from scopekit.graph.styles.own import Own, OwnStyles
from scopekit.graph.styles.selectors import Selector, parse_selector
from scopekit.graph.styles.sighted import Scene, Sighted, Sighting
from scopekit.graph.styles.subjects import Subjects, Written
from scopekit.parsers.css.sheet import HOLE, SELF, Rule
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.nodes import Node
    from scopekit.graph.project import Graph
    from scopekit.graph.styles.tokens import Token

UNSURE = "the source does not settle it"
NOT_LOADED = "its stylesheet may not be loaded on this page"
INNER = "a dependency decides which of its elements gets it"


class Reached(NamedTuple):
    node: Node
    certain: bool


def styles_of(graph: Graph) -> Catalog:
    if Catalog not in graph.cache:
        graph.cache[Catalog] = Catalog(graph)
    catalog: Catalog = graph.cache[Catalog]
    return catalog


class Catalog:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.loading = Loading(graph)
        self.names = Names(graph, self.rules_in)
        self.own = OwnStyles(graph.index)
        self._subjects = Subjects(self.names)
        self.layers = cache(lambda node: list(self.own.layers(node)))
        self._page = cache(self._files_around)

    def rules_in(self, path: str) -> list[Rule]:
        """The rules written in a stylesheet or in a file's `<style>` blocks, as they come out of Sass."""
        return self.loading.rules_in(path)

    def rules_for(self, node: Node, seen: Sighting | None = None) -> list[Applied]:
        """Every rule that may style a node. Evidence of the very element settles what the source leaves open."""
        written = self._subjects.of(node)
        sighted = Scene(self._subjects, node, seen).subject if seen else None
        matcher = Matcher()
        applied = list(self._from_sheets(matcher, written, sighted))
        doubt = INNER if sighted and not sighted.is_outermost else ""
        applied += self._from_scripts(matcher, written, doubt)
        if not (seen and seen.all_attributes and doubt and "style" not in seen.attributes):
            for order, (rule, unsure) in enumerate(self.own.inline(node)):
                applied.append(Applied(rule, "style", "inline", (0, 0, 0), order, doubt=unsure or doubt))
        return applied

    def _from_sheets(self, matcher: Matcher, written: Written, sighted: Sighted | None) -> Iterator[Applied]:
        files, outermost = self._page(written.node)
        shelf = self.loading.shelf(files | written.modules)
        best: dict[tuple[Bundle, int], tuple[int, Selector, str]] = {}
        for bundle, order, text in shelf.entries(_keys(shelf.keys, written, sighted)):
            for selector in _parsed(text, bundle.module):
                is_page_wide = selector.pseudo_element and selector.specificity == (0, 0, 1)  # `::selection`
                if not is_page_wide and (outcome := matcher.match(selector, sighted or written)):
                    rival = best.get((bundle, order))
                    if not rival or _merit(outcome, selector) > _merit(*rival[:2]):
                        best[bundle, order] = outcome, selector, text
        has_utilities = shelf.has_tailwind and any(
            not module and f".{name}" not in shelf.keys for module, name in written.classes
        )
        found: dict[object, Applied] = {}
        for (bundle, order), (outcome, selector, text) in sorted(
            best.items(), key=lambda it: (it[0][0].path, it[0][1])
        ):
            if (
                loaded := YES
                if bundle.path in written.modules
                else self.loading.presence(bundle.path, files, outermost)
            ):
                rule = bundle.rules[order]
                applied = _applied(rule, text, selector, outcome, order)
                rank = shelf.layer_rank(rule.layer)
                applied = applied._replace(
                    bundle=bundle,
                    doubt=applied.doubt or NOT_LOADED * (loaded == MAYBE),
                    layer_rank=rank,
                    below_utilities=has_utilities and shelf.is_below_utilities(rank, selector.specificity),
                )
                # A sheet that two others import is in both of their bundles.
                place = rule.path, rule.start, rule.selectors, rule.conditions
                if place not in found or found[place].doubt:
                    found[place] = applied
        return iter(found.values())

    def _from_scripts(self, matcher: Matcher, written: Written, doubt: str) -> Iterator[Applied]:
        """The rules of its own generated classes, and those that its ancestors' nest for it."""
        holders = [each for each in written.ancestors() if isinstance(each, Written)][::-1]
        order = 0
        for holder in [*holders, written]:
            for name, owns in self.layers(holder.node):
                for own in owns:
                    order += 1
                    found = self._match_own(matcher, own, name or holder.prop_class, written, holder is written)
                    if found:
                        outcome, selector, text = found
                        applied = _applied(own.rule, own.rule.head if text == SELF else text, selector, outcome, order)
                        yield applied._replace(kind="styled", doubt=applied.doubt or own.doubt or doubt)

    def _match_own(
        self, matcher: Matcher, own: Own, name: str, subject: Subject, is_holder: bool
    ) -> tuple[int, Selector, str] | None:
        if not own.rule.declarations or (own.rule.selectors == (SELF,) and not is_holder):
            return None
        found = [
            (outcome, selector, text)
            for text in own.rule.selectors
            for selector in _parsed(re.sub(rf"{re.escape(SELF)}(?!\d)", f".{name}", text), "")
            if (outcome := matcher.match(selector, subject))
        ]
        return max(found, key=lambda it: _merit(*it[:2]), default=None)

    def _files_around(self, node: Node) -> tuple[frozenset[str], str]:
        """The files that must have run for a node to show, and the one that holds the top of its tree."""
        own = self._subjects.of(node).files
        if node.outer is None:
            return own, node.identity[-1][0]
        files, outermost = self._page(node.outer)
        return files if own <= files else files | own, outermost

    def select(self, text: str, url: str | None = None, module: str = "") -> list[Reached]:
        """The nodes that a selector list may match. `module` is the CSS module that it is written in."""
        return self._select(parse_selector(text, module), url)

    def _select(self, selectors: Iterable[Selector], url: str | None) -> list[Reached]:
        matcher, found = Matcher(), dict[object, Reached]()
        for selector in selectors:
            for node in self._nodes_for(selector):
                subject = self._subjects.of(node)
                outcome = matcher.match(selector, subject)
                if node.gap and not outcome:
                    outcome = min(MAYBE, matcher.match(selector, subject.inside))
                if outcome and node.on_page(url) and not (node in found and found[node].certain):
                    found[node] = Reached(node, outcome == YES)
        return list(found.values())

    def _nodes_for(self, selector: Selector) -> list[Node]:
        graph = self._graph
        if not graph.is_large:
            return graph.forest().nodes
        for compound in reversed(selector.compounds):
            if modules := [test.module for test in compound.classes if is_module(test.module)]:
                return self.nodes_around(self.loading.users_of_module(modules[0]))
            names = [test.name for test in compound.classes] + list(compound.ids)
            names += [test.value for test in compound.attributes if test.operator == "=" and test.name != "type"]
            if spelled := [self._spellers(name) for name in names if HOLE not in name and name.strip()]:
                return self.nodes_around(min(spelled, key=lambda paths: (not paths, len(paths))))
        return graph.forest().nodes

    def nodes_around(self, paths: Iterable[str]) -> list[Node]:
        """Nodes that include all that these files bear on. Tests and stories make no page."""
        chosen = [path for path in paths if not is_test(path)]
        return self._graph.forest_around(chosen).nodes if chosen else []

    def _spellers(self, name: str) -> list[str]:
        """The files that may give an element this name: whole, as a module's export, or as the start of a template."""
        local = [name, *(reading.name for reading in readings(name))]
        camel = [re.sub(r"-+(\w)", lambda found: found[1].upper(), each) for each in local]
        paths = {path for each in {*local, *camel} for path in self.names.writers(each)}
        for cut in re.finditer(r"(?<=[^\W_]{2})[-_]+", name):
            paths.update(self._graph.index.containing(name[: cut.end()] + "${"))
        return sorted(paths)

    def reached_by(self, rule: Rule, url: str | None = None) -> list[Reached]:
        """The nodes that a rule may style. Its `path` says where it is written, and so on which pages it is loaded."""
        if any(SELF in selector for selector in rule.selectors):
            return self._reached_from_script(rule, url)
        bundles = self.loading.bundles_holding(rule.path)
        found: dict[Node, Reached] = {}
        for bundle in bundles:
            selectors = [each for text in rule.selectors for each in parse_selector(text, bundle.module)]
            for node, certain in self._select(selectors, url):
                is_imported = bundle.path in self._subjects.of(node).modules
                loaded = YES if is_imported else self.loading.presence(bundle.path, *self._page(node))
                if loaded and not (node in found and found[node].certain):
                    found[node] = Reached(node, certain and loaded == YES and not rule.conditions)
        return list(found.values())

    def _reached_from_script(self, rule: Rule, url: str | None) -> list[Reached]:
        found = []
        for node in self.nodes_around([rule.path]):
            subject = self._subjects.of(node)
            if node.on_page(url):
                applied = list(self._from_scripts(Matcher(), subject, ""))
                own = [each for each in applied if (each.rule.path, each.rule.start) == (rule.path, rule.start)]
                found += [Reached(node, any(each.certain for each in own))] if own else []
        return found

    def readable(self, rule: Rule) -> tuple[str, ...]:
        """A rule's selectors, without those that `reached_by` would refuse."""
        return tuple(text for text in rule.selectors if _parsed(text, ""))

    def rules_touching(self, path: str, start: int, end: int) -> list[Rule]:
        """The rules that a span of a stylesheet helps to write: as a selector, a declaration, a mixin or a variable."""
        rules = self.rules_in(path)
        around = [rule for rule in rules if rule.start <= end and start < rule.end]
        opening = [rule for rule in around if start <= rule.body_start]
        if opening:  # The rules nested in it take their selectors from it.
            return [rule for rule in rules if any(outer.start <= rule.start < outer.end for outer in opening)]
        if around:
            innermost = max(rule.start for rule in around)
            return [rule for rule in around if rule.start == innermost]
        variable = re.match(rb"(\$[\w-]+)\s*:", self._graph.index.source(path)[start:end])
        uses = re.compile(rf"{re.escape(variable[1].decode())}(?![\w-])") if variable else None
        return [
            rule
            for bundle in self.loading.bundles_holding(path)
            for rule in bundle.rules
            if any(
                (each.path == path and each.start <= end and start < each.end) or (uses and uses.search(each.value))
                for each in rule.declarations
            )
        ]

    def rules_naming(self, text: str) -> list[tuple[Rule, str]]:
        """The rules, each with a selector of its, that require all the classes and ids of a selector's last step."""
        found: dict[tuple[str, int], tuple[Rule, str]] = {}
        for wanted in parse_selector(text):
            last = wanted.compounds[-1]
            names = [{test.name, *(reading.name for reading in readings(test.name))} for test in last.classes]
            names += [{name} for name in last.ids]
            for path in self._sheets_spelling(names[0]) if names else ():
                for rule in self.rules_in(path):
                    for selector in rule.selectors if rule.declarations else ():
                        words = set(re.findall(r"[.#]((?:\\.|[\w-])+)", selector))
                        if all(each & {word.replace("\\", "") for word in words} for each in names):
                            found.setdefault((path, rule.start), (rule, selector))
        return list(found.values())

    def _sheets_spelling(self, names: set[str]) -> list[str]:
        """Sass may write `card__icon` as `&__icon` within `.card`, so the first and last words are looked for apart."""
        index, paths = self._graph.index, set()
        for words in filter(None, (re.findall(r"[A-Za-z0-9]+", name) for name in names)):
            for path in set(index.mentioning(words[0])).intersection(index.mentioning(words[-1])):
                is_sheet = path.endswith(STYLE_SUFFIXES + DOCUMENT_SUFFIXES)
                if is_sheet and re.search(rb"&[\w-]|" + r"\W*?_*".join(words).encode(), index.source(path)):
                    paths.add(path)
        return sorted(paths)

    def token(self, name: str) -> Token:
        """Where a custom property is defined and used, through any others that are defined by it."""
        from scopekit.graph.styles.tokens import trace

        return trace(self._graph, self, name)

    def token_users(self, name: str, url: str | None = None) -> list[Reached]:
        from scopekit.graph.styles.tokens import users

        return users(self._graph, self, self.token(name), url)


def _parsed(text: str, module: str) -> tuple[Selector, ...]:
    """A browser drops a rule whose selector it cannot read."""
    try:
        return parse_selector(text, module)
    except ScopekitError:
        return ()


def _merit(outcome: int, selector: Selector) -> tuple[bool, int, tuple[int, int, int]]:
    return not selector.pseudo_element, outcome, selector.specificity


def _keys(known: Iterable[str], written: Written, sighted: Sighted | None) -> Iterable[str]:
    """The keys under which rules for an element are shelved."""
    subject, node = sighted or written, written.node
    is_closed = not (node.classes.open or node.library or written.patterns or node.tag in ("html", "body"))
    if subject.tag is None or not (is_closed or (sighted and sighted.has_all_classes and not written.patterns)):
        return known
    names = [name for _, name in written.classes]
    for shown in sighted.classes if sighted else ():
        names += [shown, *(reading.name for reading in readings(shown))]
    return ["", subject.tag, *(f".{name}" for name in names)]


def _applied(rule: Rule, text: str, selector: Selector, outcome: int, order: int) -> Applied:
    in_states = () if outcome == YES else tuple(dict.fromkeys(states(selector)))
    doubt = UNSURE * (outcome == MAYBE and not in_states)
    conditions = rule.conditions + in_states
    return Applied(rule, text, "sheet", selector.specificity, order, None, doubt, conditions, selector.pseudo_element)
