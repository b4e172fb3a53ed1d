"""The rules that style a node, and the nodes that a rule reaches.

Invariant: nothing that may match is left out, and a match is certain only if it holds in every state of the page.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from scopekit.graph.interpret.classes import folded, readings
from scopekit.graph.interpret.values import spelled_as
from scopekit.graph.project import Graph
from scopekit.graph.reach.instances import MAX_CLIMB_STEPS
from scopekit.graph.styles.cascade import Applied
from scopekit.graph.styles.loading import Bundle, Loading
from scopekit.graph.styles.matching import MAYBE, NO, YES, Matcher, Subject, at_rest, states
from scopekit.graph.styles.names import Names
from scopekit.graph.styles.own import Own, OwnStyles
from scopekit.graph.styles.prospects import MAX_STEPS, Prospects
from scopekit.graph.styles.scripted import ScriptedClasses
from scopekit.graph.styles.selectors import Selector, parse_selector, readable_selectors
from scopekit.graph.styles.shelf import Entry, Shelf
from scopekit.graph.styles.sighted import Scene, Sighted, Sighting
from scopekit.graph.styles.subjects import Subjects, Written
from scopekit.parsers.css.sheet import HOLE, SELF, Rule

if TYPE_CHECKING:
    from scopekit.graph.render.nodes import Node, Place
    from scopekit.graph.styles.tokens import Token

MAX_RULES_STEPS = 6_000  # That all the rules behind one question may take.
UNSURE = "it depends on state or on values that are not known"
NOT_LOADED = "its stylesheet may not be loaded on this page"
INNER = "a dependency decides which of its elements gets it"
_FEW, _FEW_FACTOR = 3, 4
_MAX_KEPT_MATCHES = 100_000
_SASS_CONTROL = ("@if", "@else", "@each", "@for", "@while")


class Reached(NamedTuple):
    node: Node
    certain: bool


def styles_of(graph: Graph) -> Catalog:
    return graph.until_changed(Catalog)


class Catalog:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.loading = Loading(graph)
        self.names = Names(graph, self.rules_in)
        self.own = OwnStyles(graph.index)
        scripted = ScriptedClasses(graph.index, graph.resolver)
        self._prospects = Prospects(graph, self.names, self.loading, scripted)
        self._subjects = Subjects(self.names, scripted)
        self.layers = cache(lambda node: list(self.own.layers(node)))
        filled = OwnStyles(self._graph.index, fills_holes=True)
        self._filled_layers = cache(lambda node: list(filled.layers(node)))
        self._page = cache(self._files_around)
        self._matcher = Matcher()

    def rules_in(self, path: str) -> list[Rule]:
        """The rules written in a stylesheet or in a file's `<style>` blocks, as they come out of Sass."""
        return self.loading.rules_in(path)

    def rules_for(
        self, node: Node, seen: Sighting | None = None, fills_holes: bool = False, only_sheets: bool = False
    ) -> list[Applied]:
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
        applied += () if only_sheets else self._from_scripts(matcher, written, doubt, fills_holes)
        if not only_sheets and not (seen and seen.all_attributes and doubt and "style" not in seen.attributes):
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
        best: dict[tuple[int, int], tuple[int, Entry]] = {}
        for entry in shelf.entries(keys, subject):
            if outcome := matcher.match(entry.selector, subject):
                rival = best.get(key := entry[:2])
                if not rival or _merit(outcome, entry.selector) > _merit(rival[0], rival[1].selector):
                    best[key] = outcome, entry
        found: dict[object, Applied] = {}
        for _, (outcome, (number, order, text, selector)) in sorted(best.items()):
            bundle = shelf.bundles[number]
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
            return own, node.context.view.path if node.context.view.holder else node.identity[-1][0]
        files, outermost = self._page(node.outer)
        return files if own <= files else files | own, outermost

    def select(
        self, text: str, url: str | None = None, module: str = "", along: Collection[Place] = ()
    ) -> list[Reached]:
        """The nodes that a selector list may match. `module` is the CSS module that it is written in."""
        return self._select(parse_selector(text, module), url, "", along, None)

    def _select(
        self,
        selectors: Sequence[Selector],
        url: str | None,
        sheet: str,
        along: Collection[Place],
        climb_steps: int | None,
    ) -> list[Reached]:
        matcher = Matcher()

        def outcome(node: Node, selectors: Iterable[Selector] = selectors) -> int:
            subject = self._subjects.of(node)
            found = matcher.match_any(selectors, subject) if node.on_page(url) else NO
            return (
                min(MAYBE, matcher.match_any(selectors, subject.inside))
                if node.gap and not found and node.on_page(url)
                else found
            )

        nodes = [
            node
            for each in selectors
            for node in self._prospects.of(each, sheet, lambda it, start: outcome(it, [start]))
        ]
        nodes = list(filter(outcome, nodes))
        if climb_steps is None:  # Where few elements match, it is worth finding what stands far above them.
            climb_steps = MAX_CLIMB_STEPS * (_FEW_FACTOR if len({it.site.place for it in nodes}) <= _FEW else 1)
        climbed = self._graph.instances.climb(nodes, outcome, along, steps=climb_steps)
        return [Reached(node, outcome(node) == YES) for node in climbed]

    def reached_by(
        self, rule: Rule, url: str | None = None, along: Collection[Place] = (), climb_steps: int = MAX_CLIMB_STEPS
    ) -> list[Reached]:
        """The nodes that a rule may style. Its `path` says where it is written, and so on which pages it is loaded."""
        if any(SELF in selector for selector in rule.selectors):
            return self._reached_from_script(rule, url, along)
        found: dict[Node, Reached] = {}
        selected: dict[object, list[Reached]] = {}
        for bundle in self.loading.bundles_holding(rule.path):
            key = bundle.module, self.loading.package_of(bundle.path)
            if key not in selected:
                selectors = [each for text in rule.selectors for each in parse_selector(text, bundle.module)]
                selected[key] = self._select(selectors, url, bundle.path, along, climb_steps)
            for node, certain in selected[key]:
                loaded = self._presence(bundle, self._subjects.of(node))
                if loaded and not (node in found and found[node].certain):
                    found[node] = Reached(node, certain and loaded == YES and not rule.conditions)
        return list(found.values())

    def reached_by_each(self, rules: Collection[Rule], url: str | None) -> list[list[Reached]]:
        """Selectors that cannot be read are skipped, and so are the rules past a limit of work."""
        found: list[list[Reached]] = []
        # At most half is for climbing, which only settles what was found.
        share = min(MAX_CLIMB_STEPS, MAX_RULES_STEPS // max(2 * len(rules), 1))
        with self._graph.effort.within(MAX_RULES_STEPS):
            for rule in rules:
                readable = rule._replace(selectors=tuple(it for it in rule.selectors if readable_selectors(it, "")))
                found.append([] if self._graph.spread.is_spent() else self.reached_by(readable, url, (), share))
        return found

    def _reached_from_script(self, rule: Rule, url: str | None, along: Collection[Place]) -> list[Reached]:
        def matches(node: Node) -> list[Applied]:
            applied = self._from_scripts(Matcher(), self._subjects.of(node), "") if node.on_page(url) else ()
            return [each for each in applied if (each.rule.path, each.rule.start) == (rule.path, rule.start)]

        def has_layer(node: Node) -> bool:
            rules = (own.rule for _, owns in self.layers(node) for own in owns)
            return any((each.path, each.start) == (rule.path, rule.start) for each in rules)

        spread, instances = self._graph.spread, self._graph.instances
        with self._graph.effort.within(MAX_STEPS):
            nodes = list(filter(has_layer, spread.nodes(spread.of_spans(rule.path, [(rule.start, rule.end)]))))
        if rule.selectors != (SELF,):
            nodes = instances.climb(nodes, has_layer, along)
            with self._graph.effort.within(MAX_STEPS):
                nodes = self._prospects.around(nodes)
        found = instances.climb(filter(matches, nodes), matches, along)
        return [Reached(node, any(each.certain for each in matches(node))) for node in found]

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
