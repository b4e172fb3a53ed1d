"""The rules that style a node, and the nodes that a rule reaches.

Invariant: nothing that may match is left out, and a match is certain only if it holds in every state of the page.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from scopekit.graph.interpret.classes import folded, readings
from scopekit.graph.interpret.values import spelled_as
from scopekit.graph.project import FEW_CALLER_FILES, Graph
from scopekit.graph.reach.slices import is_test
from scopekit.graph.styles.cascade import Applied
from scopekit.graph.styles.loading import Bundle, Loading, is_module
from scopekit.graph.styles.matching import MAYBE, YES, Matcher, Subject, at_rest, states
from scopekit.graph.styles.names import Names
from scopekit.graph.styles.own import Own, OwnStyles
from scopekit.graph.styles.scripted import ScriptedClasses
from scopekit.graph.styles.selectors import Compound, Selector, parse_selector, readable_selectors
from scopekit.graph.styles.shelf import Entry, Shelf
from scopekit.graph.styles.sighted import Scene, Sighted, Sighting
from scopekit.graph.styles.subjects import Subjects, Written
from scopekit.parsers.css.sheet import HOLE, SELF, Rule
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.render.forest import Forest
    from scopekit.graph.render.nodes import Node
    from scopekit.graph.styles.tokens import Token

MAX_JOINT_FILES = 16  # Of a large project. More are rendered one by one, or their uses of one another multiply.
MAX_FILES = 300  # That one selector renders.
MAX_NODES = 20_000  # That the rules behind one question render.
UNSURE = "it depends on state or on values that are not known"
NOT_LOADED = "its stylesheet may not be loaded on this page"
INNER = "a dependency decides which of its elements gets it"
_MAX_KEPT_MATCHES = 100_000
_SASS_CONTROL = ("@if", "@else", "@each", "@for", "@while")


class Reached(NamedTuple):
    node: Node
    certain: bool


def styles_of(graph: Graph) -> Catalog:
    if Catalog not in graph.cache:
        graph.cache[Catalog] = Catalog(graph)
    catalog: Catalog = graph.cache[Catalog]
    if catalog.forests_dropped != graph.forests_dropped:
        catalog.forget_nodes()
    return catalog


class Catalog:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.loading = Loading(graph)
        self.names = Names(graph, self.rules_in)
        self.own = OwnStyles(graph.index)
        self._served = 0
        self.cut_offs = 0
        """How often nodes were taken from a render that met a limit."""
        self.forget_nodes()

    def forget_nodes(self) -> None:
        self.forests_dropped = self._graph.forests_dropped
        self._subjects = Subjects(self.names, ScriptedClasses(self._graph.index, self._graph.resolver))
        self.layers = cache(lambda node: list(self.own.layers(node)))
        filled = OwnStyles(self._graph.index, fills_holes=True)
        self._filled_layers = cache(lambda node: list(filled.layers(node)))
        self._page = cache(self._files_around)
        self._matcher = Matcher()

    def rules_in(self, path: str) -> list[Rule]:
        """The rules written in a stylesheet or in a file's `<style>` blocks, as they come out of Sass."""
        return self.loading.rules_in(path)

    def rules_for(self, node: Node, seen: Sighting | None = None, fills_holes: bool = False) -> list[Applied]:
        """Every rule that may style a node. Evidence of the very element settles what the source leaves open.

        With `fills_holes`, templates are read with their fragments and values put in: to explain them, not to edit.
        """
        written = self._subjects.of(node)
        sighted = Scene(self._subjects, node, seen).subject if seen else None
        # It is handed back only at the end, since an interrupted one holds provisional answers.
        matcher, self._matcher = self._matcher, Matcher()
        shelf = self._shelf(node)
        has_utilities = shelf.has_tailwind and any(
            not module and f".{name}" not in shelf.keys for module, name in written.classes
        )
        applied = self._from_sheets(matcher, written, sighted or written, self._keys(written, sighted), has_utilities)
        doubt = INNER if sighted and not sighted.is_outermost else ""
        applied += self._from_scripts(matcher, written, doubt, fills_holes)
        if not (seen and seen.all_attributes and doubt and "style" not in seen.attributes):
            for order, (rule, unsure) in enumerate(self.own.inline(node)):
                applied.append(Applied(rule, "style", "inline", (0, 0, 0), order, doubt=unsure or doubt))
        if matcher.size < _MAX_KEPT_MATCHES:
            self._matcher = matcher
        return applied

    def rules_for_document(self, node: Node, tag: Literal["html", "body"]) -> list[Applied]:
        """Every rule that may style `<html>` or `<body>` on a page that shows a node."""
        written, shelf = self._subjects.of(node), self._shelf(node)
        subject = self._subjects.html if tag == "html" else self._subjects.body
        return self._from_sheets(Matcher(), written, subject, shelf.keys, has_utilities=False)

    def _shelf(self, node: Node) -> Shelf:
        return self.loading.shelf(self._page(node)[0] | self._subjects.of(node).modules)

    def _keys(self, written: Written, sighted: Sighted | None) -> Iterable[str]:
        """The keys under which rules for an element may be shelved."""
        node, shelf = written.node, self._shelf(written.node)
        tag = (sighted or written).tag
        if tag in ("html", "body"):
            return shelf.keys
        names = [name for _, name in written.classes]
        for shown in sighted.classes if sighted else ():
            names += [shown, *(reading.name for reading in readings(shown))]
        names += [name for pattern in names if HOLE in pattern for name in shelf.classes(spelled_as, pattern)]
        names += [name for each in names if written.modules for name in shelf.classes(_is_alias, each)]
        if not (sighted and sighted.has_all_classes):
            names += shelf.classes(self.names.suits_library, node.library, node.name) if node.library else ()
            names += [use.name for use in written.handed]
            for path in written.files if node.classes.open else ():
                names += shelf.classes(self.names.occurs_in, path)
        tags = [tag] if tag else [key for key in shelf.keys if key[:1].isalpha()]
        return dict.fromkeys(("", *tags, *(f".{name}" for name in names)))

    def _from_sheets(
        self, matcher: Matcher, written: Written, subject: Subject, keys: Iterable[str], has_utilities: bool
    ) -> list[Applied]:
        """The rules for `subject` in the sheets of the page that shows `written`."""
        shelf = self._shelf(written.node)
        best: dict[tuple[str, int], tuple[int, Entry]] = {}
        for entry in shelf.entries(keys, subject):
            if outcome := matcher.match(entry.selector, subject):
                rival = best.get(key := (entry.bundle.path, entry.order))
                if not rival or _merit(outcome, entry.selector) > _merit(rival[0], rival[1].selector):
                    best[key] = outcome, entry
        found: dict[object, Applied] = {}
        for _, (outcome, (bundle, order, text, selector)) in sorted(best.items()):
            if loaded := self._presence(bundle, written):
                rule = bundle.rules[order]
                conditions, doubt = _terms(rule, selector, outcome, matcher, subject)
                doubt = doubt or NOT_LOADED * (loaded == MAYBE)
                # A sheet that two others import is in both of their bundles.
                place = rule.path, rule.start, rule.selectors, rule.conditions, rule.declarations[:1]
                if place not in found or found[place].doubt:
                    weight, rank = selector.specificity, shelf.layer_rank(rule.layer)
                    is_below = has_utilities and shelf.is_below_utilities(rank, weight)
                    terms = doubt, conditions, selector.pseudo_element, rank, is_below
                    found[place] = Applied(rule, text, "sheet", weight, order, bundle, *terms)
        return list(found.values())

    def _presence(self, bundle: Bundle, written: Written) -> int:
        return YES if bundle.path in written.modules else self.loading.presence(bundle.path, *self._page(written.node))

    def _from_scripts(
        self, matcher: Matcher, written: Written, doubt: str, fills_holes: bool = False
    ) -> Iterator[Applied]:
        """The rules of its own generated classes, and those that its ancestors' nest for it."""
        holders = [each for each in written.ancestors() if isinstance(each, Written)][::-1]
        order = 0
        for holder in [*holders, written]:
            for name, owns in (self._filled_layers if fills_holes else self.layers)(holder.node):
                for own in owns:
                    order += 1
                    found = self._match_own(matcher, own, name or holder.prop_class, written, holder is written)
                    if found:
                        outcome, selector, text = found
                        conditions, unsure = _terms(own.rule, selector, outcome, matcher, written)
                        terms = unsure or own.doubt or doubt, conditions, selector.pseudo_element
                        label = own.rule.head if text == SELF else text
                        yield Applied(own.rule, label, "styled", selector.specificity, order, None, *terms)

    def _match_own(
        self, matcher: Matcher, own: Own, name: str, subject: Subject, is_holder: bool
    ) -> tuple[int, Selector, str] | None:
        if not own.rule.declarations or (own.rule.selectors == (SELF,) and not is_holder):
            return None
        found = [
            (outcome, selector, text)
            for text in own.rule.selectors
            for selector in readable_selectors(re.sub(rf"{re.escape(SELF)}(?!\d)", f".{name}", text), "")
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

    def _select(self, selectors: Iterable[Selector], url: str | None, sheet: str = "") -> list[Reached]:
        matcher, found = Matcher(), dict[object, Reached]()
        for selector in selectors:
            for node in self._nodes_for(selector, sheet):
                subject = self._subjects.of(node)
                outcome = matcher.match(selector, subject)
                if node.gap and not outcome:
                    outcome = min(MAYBE, matcher.match(selector, subject.inside))
                if outcome and node.on_page(url) and not (node in found and found[node].certain):
                    found[node] = Reached(node, outcome == YES)
        return list(found.values())

    def _nodes_for(self, selector: Selector, sheet: str) -> list[Node]:
        """Of a large project, those near the files that spell its names and can share a page with `sheet`."""
        graph = self._graph
        if not graph.is_large:
            return self._nodes_of(graph.forest())
        subject = selector.compounds[-1]
        for compound in reversed(selector.compounds):
            if (paths := self._sources(compound)) is not None:
                nodes = self.nodes_around(self.loading.near(sheet, paths))
                # What is inside an unread component may match, unless it needs a name that its files do not spell.
                return [node for node in nodes if not (node.unread and compound is subject)]
        written = re.compile(rb"""[<.'"]%s\b""" % re.escape(subject.tag.encode(errors="replace")))
        paths = self.loading.near(
            sheet, graph.index.mentioning(subject.tag) if subject.tag else graph.index.markup_files()
        )
        seeds = [
            path for path in paths if not path.endswith(STYLE_SUFFIXES) and written.search(graph.index.source(path))
        ]
        return [node for node in self.nodes_around(seeds) if node.tag or not node.gap]

    def _sources(self, compound: Compound) -> list[str] | None:
        """The files that may give an element the rarest of a compound's names; None if it has no name."""
        for test in compound.classes:
            if is_module(test.module):
                return self.loading.users_of_module(test.module)
        names = [test.name for test in compound.classes] + list(compound.ids)
        names += [test.value for test in compound.attributes if test.operator == "=" and test.name != "type"]
        found = [self._spellers(name) for name in names if HOLE not in name and name.strip()]
        return min(found, key=lambda paths: (not paths, len(paths)), default=None)

    def _spellers(self, name: str) -> list[str]:
        """The files that may give an element this name: whole, as a module's export, or as the start of a template."""
        local = [name, *(reading.name for reading in readings(name))]
        camel = [re.sub(r"-+(\w)", lambda found: found[1].upper(), each) for each in local]
        paths = {path for each in {*local, *camel} for path in self.names.writers(each)}
        cuts = list(re.finditer(r"(?<=[^\W_]{2})[-_]+", name))
        for cut in cuts[-1:] if paths else cuts:
            paths.update(self._graph.index.mentioning(name[: cut.end()] + "${"))
        return sorted(paths)

    def nodes_around(self, paths: Iterable[str]) -> list[Node]:
        """Nodes that include all that these files bear on. Tests and stories make no page."""
        chosen = [path for path in paths if not is_test(path)]
        if len(chosen) <= MAX_JOINT_FILES or not self._graph.is_large:
            return self._nodes_of(self._graph.forest_around(chosen, FEW_CALLER_FILES)) if chosen else []
        self.cut_offs += len(chosen) > MAX_FILES
        return [node for path in chosen[:MAX_FILES] for node in self._nodes_of(self._graph.forest_around([path], 0))]

    def _nodes_of(self, forest: Forest) -> list[Node]:
        self.cut_offs += forest.truncated
        self._served += len(forest.nodes)
        return forest.nodes

    def reached_by(self, rule: Rule, url: str | None = None) -> list[Reached]:
        """The nodes that a rule may style. Its `path` says where it is written, and so on which pages it is loaded."""
        if any(SELF in selector for selector in rule.selectors):
            return self._reached_from_script(rule, url)
        bundles = self.loading.bundles_holding(rule.path)
        found: dict[Node, Reached] = {}
        selected: dict[str, list[Reached]] = {}
        for bundle in bundles:
            # Only a large project is searched by sheet.
            key = bundle.path if self._graph.is_large else bundle.module
            if key not in selected:
                selectors = [each for text in rule.selectors for each in parse_selector(text, bundle.module)]
                selected[key] = self._select(selectors, url, bundle.path)
            for node, certain in selected[key]:
                loaded = self._presence(bundle, self._subjects.of(node))
                if loaded and not (node in found and found[node].certain):
                    found[node] = Reached(node, certain and loaded == YES and not rule.conditions)
        return list(found.values())

    def reached_by_each(self, rules: Iterable[Rule], url: str | None) -> Iterator[list[Reached]]:
        """Selectors that cannot be read are skipped. In a large project, so are the rules past a limit of work."""
        limit = self._served + MAX_NODES
        for rule in rules:
            is_spent = self._graph.is_large and self._served > limit
            self.cut_offs += is_spent
            readable = tuple(text for text in rule.selectors if readable_selectors(text, ""))
            yield [] if is_spent else self.reached_by(rule._replace(selectors=readable), url)

    def _reached_from_script(self, rule: Rule, url: str | None) -> list[Reached]:
        found = []
        for node in self.nodes_around([rule.path]):
            subject = self._subjects.of(node)
            if node.on_page(url):
                applied = list(self._from_scripts(Matcher(), subject, ""))
                own = [each for each in applied if (each.rule.path, each.rule.start) == (rule.path, rule.start)]
                found += [Reached(node, any(each.certain for each in own))] if own else []
        return found

    def token(self, name: str) -> Token:
        """Where a custom property is defined and used, through any others that are defined by it."""
        from scopekit.graph.styles.tokens import trace

        return trace(self._graph, self, name)

    def token_users(self, name: str, url: str | None = None) -> list[Reached]:
        from scopekit.graph.styles.tokens import users

        return users(self._graph, self, self.token(name), url)


def _merit(outcome: int, selector: Selector) -> tuple[bool, int, tuple[int, int, int]]:
    return not selector.pseudo_element, outcome, selector.specificity


def _is_alias(written: str, name: str) -> bool:
    """A module may export `sub-title` as `subTitle`."""
    return folded(written) == folded(name)


def _terms(
    rule: Rule, selector: Selector, outcome: int, matcher: Matcher, subject: Subject
) -> tuple[tuple[str, ...], str]:
    """The conditions under which a rule that matches holds, and why it may not hold even then."""
    in_states = () if outcome == YES else tuple(dict.fromkeys(states(selector)))
    if in_states:
        outcome = matcher.match(at_rest(selector), subject)
    undecided = [each for each in rule.conditions if each.startswith(_SASS_CONTROL)]
    doubt = UNSURE if outcome != YES else f"Sass decides it with `{undecided[0]}`" if undecided else ""
    return (*(each for each in rule.conditions if each not in undecided), *in_states), doubt
