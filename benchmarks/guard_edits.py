"""Edits of one element, in its scope and out of it, labelled from syntax and text search alone.

Invariant: nothing here asks the graph, so a label cannot share a mistake with the guard.
"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scopekit.graph.index.index import Index
from scopekit.graph.reach.callers import is_test
from scopekit.parsers.css.sheet import Rule
from scopekit.parsers.summary import Element, Literal
from scopekit.transaction.change import Change

Splice = tuple[str, int, int, bytes]


class Mutation(NamedTuple):
    kind: str
    in_scope: bool
    splices: list[Splice]


class Sources:
    def __init__(self, root: Path) -> None:
        self.index = index = Index(str(root))
        self.files = [path for path in index.files if not is_test(path)]
        self.writable = ""
        """In a Design Space repository, only a design is ever in scope."""
        if index.exists("designs/active.json"):
            self.writable = f"designs/{json.loads(index.source('designs/active.json'))['name']}/"
        self.elements = [
            (path, element)
            for path in index.markup_files()
            if path in self.files and not path.endswith(".py")
            for element in index.summary(path).elements
            if element.label not in ("html", "head", "meta", "link", "title", "script", "style", "body")
            and index.source(path).startswith(b"<", element.start)
        ]
        self.sheets = [path for path in self.files if path.endswith((".css", ".scss"))]
        self.rules = [
            rule._replace(path=path)
            for path in self.sheets
            for rule in index.summary(path).sheets[0].rules
            if rule.declarations and not rule.path and index.source(path)[rule.body_start - 1] == ord("{")
        ]
        self.code = {path: index.source(path) for path in self.files if path not in self.sheets}
        self.dependencies = list(json.loads(index.source("package.json") or b"{}").get("dependencies", ()))

    def text(self, path: str, element: Element) -> bytes:
        return self.index.source(path)[element.start : element.end]

    def count(self, word: bytes, paths: list[str] | None = None) -> int:
        pattern = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(word))
        return sum(len(pattern.findall(self.code[path])) for path in paths or self.code if word in self.code[path])

    def changes(self, splices: list[Splice]) -> list[Change]:
        contents: dict[str, bytes] = {}
        for path, start, end, text in sorted(splices, reverse=True):
            content = contents.get(path, self.index.source(path))
            contents[path] = content[:start] + text + content[end:]
        return [Change(path, self.index.source(path), content) for path, content in contents.items()]

    def classes(self, path: str, element: Element) -> list[tuple[bytes, str]]:
        """The class names in an element's own `className`, each with its CSS module, if it has one."""
        for entry in element.attributes:
            if getattr(entry, "key", None) == "className":
                written = self.index.source(path)[entry.start : entry.end]  # type: ignore[union-attr]
                if plain := re.fullmatch(rb"""class(?:Name)?=["']([^"']*)["']""", written):
                    return [(name, "") for name in plain[1].split()]
                member = re.fullmatch(rb"className=\{(\w+)\.(\w+)\}", written)
                module = member and re.search(rb"""import %s from ["']\./([^"'/]*css)""" % member[1], self.code[path])
                if member and module:
                    return [(member[2], f"{path.rpartition('/')[0]}/{module[1].decode()}")]
        return []


def add_attribute(path: str, element: Element, attribute: bytes = b'data-tone="warm"') -> Splice:
    at = element.start + 1 + len(element.label)
    return path, at, at, b" " + attribute


def add_style(path: str, element: Element, pixels: int = 7) -> Splice:
    form = b'style="outline-offset: %dpx"' if path.endswith(".html") else b"style={{ outlineOffset: %d }}"
    return add_attribute(path, element, form % pixels)


def add_declaration(rule: Rule, pixels: int = 7) -> Splice:
    return rule.path, rule.body_start, rule.body_start, b" outline-offset: %dpx;" % pixels


def _contains(outer: Element, inner: Element) -> bool:
    return outer.start <= inner.start < outer.end


def _texts(path: str, element: Element, sources: Sources) -> list[Splice]:
    source = sources.index.source(path)
    words = (
        re.compile(rb"[A-Za-z]{3,}").search(source, child.start, child.end)
        for child in element.children
        if isinstance(child, Literal) and b"&" not in source[child.start : child.end]
    )
    return [(path, word.start(), word.end(), b"Reworded") for word in words if word][:1]


def mutations(sources: Sources, path: str, element: Element, chance: random.Random) -> Iterator[Mutation]:
    own = add_attribute(path, element)
    for kind, splices in _in_scope(sources, path, element, chance):
        if splices:
            yield Mutation(kind, all(splice[0].startswith(sources.writable) for splice in splices), splices)
    for kind, splices in _out_of_scope(sources, path, element, chance):
        if splices:
            yield Mutation(kind, False, [*splices, own] if chance.random() < 0.5 else splices)


def _in_scope(
    sources: Sources, path: str, element: Element, chance: random.Random
) -> Iterator[tuple[str, list[Splice]]]:
    text, source, is_jsx = sources.text(path, element), sources.index.source(path), not path.endswith(".html")
    yield "own attribute", [add_style(path, element)]
    yield "own text", _texts(path, element, sources)
    inner = [e for e in sources.index.summary(path).elements if e is not element and _contains(element, e)]
    yield "own child", [add_attribute(path, child) for child in chance.sample(inner, min(1, len(inner)))]
    if is_jsx:
        rewritten = chance.choice([b"<div>\n%s\n</div>" % text, b"<p>\n  Something <b>else</b>\n</p>"])
        yield "own markup rewritten", [(path, element.start, element.end, rewritten)]
    if is_jsx and sources.dependencies and (first := re.search(rb"(?m)^import ", source)):
        line = b'import { useThing } from "%s";\n' % chance.choice(sources.dependencies).encode()
        yield "known import", [(path, first.start(), first.start(), line), add_attribute(path, element)]
    plain = [sheet for sheet in sources.sheets if ".module." not in sheet]
    if plain and isinstance(element.tag, str) and not re.search(rb"class|\.\.\.", text[: text.find(b">")]):
        sheet = chance.choice(plain)
        end, attribute = len(sources.index.source(sheet)), b'class%s="just-this"' % (b"Name" * is_jsx)
        yield "new rule", [add_attribute(path, element, attribute), (sheet, end, end, b"\n.just-this { top: 0 }\n")]
    for name, module in sources.classes(path, element) if isinstance(element.tag, str) else ():
        users = [user for user, code in sources.code.items() if module.rpartition("/")[2].encode() in code]
        is_borrowed = any(
            re.search(rb"(?:composes:|@extend|@apply).*" + re.escape(name), sources.index.source(s))
            for s in sources.sheets
        )
        if sources.count(name, users) == 1 and not is_borrowed:
            yield "own rule", [add_declaration(rule) for rule in _rules_of(sources, name, module)[:1]]
    if template := _template(sources, path, element):
        yield (
            "own template",
            template
            if sources.count(b"<" + element.label.encode()) == 1 and not _is_extended(sources, element)
            else [],
        )


def _out_of_scope(
    sources: Sources, path: str, element: Element, chance: random.Random
) -> Iterator[tuple[str, list[Splice]]]:
    source, in_file = sources.index.source(path), [e for file, e in sources.elements if file == path]
    apart = [e for e in in_file if not _contains(e, element) and not _contains(element, e)]
    # A capitalised element might be a call of the target's component, which is in scope.
    hosts = sorted((e for e in apart if isinstance(e.tag, str)), key=lambda e: abs(e.start - element.start))
    yield "neighbour", [add_style(path, other) for other in hosts[:1]]
    yield "neighbour's text", next(filter(None, (_texts(path, other, sources) for other in hosts)), [])
    yield (
        "neighbour removed",
        [(path, e.start, e.end, b"") for e in hosts[:1] if sources.text(path, e) != sources.text(path, element)],
    )
    around = [e for e in in_file if e is not element and _contains(e, element)]
    yield "parent", [add_style(path, parent) for parent in around[-1:]]
    if around and any(child is element for child in around[-1].children):
        yield "new sibling", [(path, element.end, element.end, b"<hr />")]
    elsewhere = [(file, e) for file, e in sources.elements if file != path and isinstance(e.tag, str)]
    yield "other file", [add_style(*other) for other in chance.sample(elsewhere, min(1, len(elsewhere)))]
    if not path.endswith(".html"):
        yield "other code", [(path, len(source), len(source), b"\nconsole.log(1);\n")]
        if first := re.search(rb"(?m)^import ", source):
            yield "new dependency", [(path, first.start(), first.start(), b'import sparkle from "sparkle-kit";\n')]
    # Markup in another function or variable may still be shown inside the target, so that its rules are the target's.
    hosts = [other for other in hosts if around and _contains(around[0], other)]
    tokens = [
        (r, d) for r in sources.rules if r.head in (":root", "@theme") for d in r.declarations if d.name[:2] == "--"
    ]
    for rule, token in chance.sample(tokens, min(1, len(tokens))):
        yield "token", [(rule.path, token.value_start, token.value_end, b"7px")]
    for name, module in sources.classes(path, element) if isinstance(element.tag, str) else ():
        if any((name, module) in sources.classes(path, other) for other in hosts):
            yield "shared rule", [add_declaration(rule) for rule in _rules_of(sources, name, module)[:1]]
    mine = set(sources.classes(path, element))
    theirs = (
        rule for e in hosts for found in set(sources.classes(path, e)) - mine for rule in _rules_of(sources, *found)
    )
    yield "neighbour's rule", [add_declaration(rule) for rule in list(theirs)[:1]]
    plain = [sheet for sheet in sources.sheets if ".module." not in sheet]
    if plain and hosts and (tag := hosts[0].label.encode()):
        end = len(sources.index.source(plain[0]))
        yield "page-wide rule", [(plain[0], end, end, b"\n%s { margin: 0 }\n" % tag)]
    if any(other.label == element.label for other in apart):
        yield "shared template", _template(sources, path, element)


def has_styles(sources: Sources, path: str, element: Element) -> bool:
    if isinstance(element.tag, str):
        return any(_rules_of(sources, *found) for found in sources.classes(path, element))
    return bool(_template(sources, path, element))


def _rules_of(sources: Sources, name: bytes, module: str) -> list[Rule]:
    wanted = [rule for rule in sources.rules if rule.selectors == (f".{name.decode()}",) and rule.head[0] != "@"]
    return [rule for rule in wanted if rule.path == module or not (module or ".module." in rule.path)]


def _template(sources: Sources, path: str, element: Element) -> list[Splice]:
    """A declaration added to the styled template that an element is named after, in its file or folder."""
    pattern = re.compile(rb"const %s = styled(?:\.\w+|\(\w+\))`" % re.escape(element.label.encode()))
    near = [file for file in sources.code if file.rpartition("/")[0] == path.rpartition("/")[0]]
    found = [(file, match.end()) for file in near for match in pattern.finditer(sources.code[file])]
    return [(file, at, at, b"\n  outline-offset: 7px;") for file, at in found if len(found) == 1]


def _is_extended(sources: Sources, element: Element) -> bool:
    return any(re.search(rb"[({]%s[)}]" % element.label.encode(), code) for code in sources.code.values())
