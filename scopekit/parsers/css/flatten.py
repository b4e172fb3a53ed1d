"""Turn nested statements into flat rules, each with its full selectors, conditions and layer.

Invariant: a rule comes before the rules nested in it, and a statement that is not understood is kept, never dropped.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from scopekit.parsers.css.blocks import MAX_DIAGNOSTICS, hole_spans
from scopekit.parsers.css.nesting import nest, split_outside_brackets
from scopekit.parsers.css.sheet import HOLE, SELF, Declaration, Load, Rule, Sheet, Statement
from scopekit.parsers.summary import Diagnostic

MAX_SELECTOR_LENGTH = 100_000

_CONDITIONS = {"media", "supports", "container", "scope", "starting-style", "variant", "screen", "document"}
_AT_RULE = re.compile(r"@([\w-]*)\s*(.*)", re.DOTALL)
_NAME = re.compile(r"((?:[#$]\{[^}]*\}|[^\s:])++)\s*:\s*")
_IMPORTANT = re.compile(r"!\s*important\Z", re.IGNORECASE)
_NEXT_DECLARATION = re.compile(r"\n[ \t]*[\w-]+:\s")
_SPECIFIER = re.compile(r"""(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s"')]+))\s*\)?\s*(.*)""", re.DOTALL)
_IMPORT_OPTION = re.compile(r"(layer|supports|source|prefix|theme|important|reference)(?:\((.*)\))?", re.DOTALL)
_COMPOSES_FROM = re.compile(r"""\sfrom\s+["']([^"']+)["']""")


class Place(NamedTuple):
    """Where a statement stands."""

    path: str
    selectors: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    layer: str = ""
    rule: Draft | None = None
    mixin: str = ""
    prefix: str = ""
    """Of property names, within Sass's `font: { size: … }`."""


class Draft(NamedTuple):
    rule: Rule
    declarations: list[Declaration]


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogateescape"))


def squeeze(text: str) -> str:
    return " ".join(text.split())


class Flattener:
    """Plain CSS, with native nesting and Tailwind's at-rules."""

    native = True

    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self.loads: list[Load] = []
        self.layers: dict[str, None] = {}
        self.others: list[Statement] = []
        self.diagnostics: list[Diagnostic] = []

    def sheet(self, statements: tuple[Statement, ...], whole: Statement, path: str) -> Sheet:
        self.walk(statements, self.top(whole, path))
        return Sheet(self.rules(), tuple(self.loads), tuple(self.layers), tuple(self.others), whole.start, whole.end)

    def rules(self) -> tuple[Rule, ...]:
        return tuple(
            rule._replace(declarations=tuple(declarations))
            for rule, declarations in self.drafts
            if declarations or not rule.head.startswith("@")
        )

    def top(self, whole: Statement, path: str) -> Place:
        return Place(path)

    def interpolate(self, text: str) -> str:
        return text

    def expanded(self, value: str) -> str:
        return value

    def walk(self, statements: tuple[Statement, ...], place: Place) -> None:
        for statement in statements:
            self.visit(statement, place)

    def visit(self, statement: Statement, place: Place) -> None:
        head = statement.head
        if at_rule := _AT_RULE.match(head):
            self.at_rule(at_rule[1].lower(), at_rule[2], statement, place)
        elif statement.body is None:
            self.declaration(statement, place)
        elif head.startswith(("--", ":export", ":import")):
            self.others.append(statement)
        else:
            self.style_rule(head, statement, place)

    def style_rule(self, written: str, statement: Statement, place: Place) -> None:
        if not written or written.endswith(",") or _NEXT_DECLARATION.search(f"\n{written}"):
            self.report(f"`{squeeze(written)[:60]} {{` does not start with a selector.", statement)
        selectors = nest(place.selectors, squeeze(self.interpolate(written)), native=self.native)
        if sum(map(len, selectors)) > MAX_SELECTOR_LENGTH:
            self.report(f"This selector grows past {MAX_SELECTOR_LENGTH:,} characters.", statement, "too-large")
            return
        self.walk(statement.body or (), self.open(statement, place._replace(selectors=selectors), statement))

    def open(self, statement: Statement, place: Place, position: Statement | Rule) -> Place:
        """Start the rule that takes the declarations directly in a block."""
        spans = statement.start, statement.end, statement.body_start, statement.body_end
        where = position.line, position.column, squeeze(statement.head), place.path
        draft = Draft(Rule(place.selectors, (), place.conditions, place.layer, *spans, *where), [])
        self.drafts.append(draft)
        return place._replace(rule=draft)

    def group(self, statement: Statement, place: Place) -> None:
        """Walk the block of an at-rule that keeps the selectors around it."""
        self.walk(statement.body or (), self.regroup(statement, place))

    def regroup(self, statement: Statement, place: Place) -> Place:
        if place.rule is None:
            return place
        around = place.rule.rule
        if around.path != place.path:
            # A mixin from another file: the rule stays where its selector is written.
            statement = Statement(
                statement.head, around.start, around.end, 0, 0, (), around.body_start, around.body_end
            )
        return self.open(statement, place._replace(path=around.path), around)._replace(path=place.path)

    def at_rule(self, keyword: str, prelude: str, statement: Statement, place: Place) -> None:
        if keyword in ("import", "reference"):
            for part in self.imported(prelude):
                self.load(keyword, part, statement, place)
        elif keyword == "layer":
            names = split_outside_brackets(self.interpolate(prelude)) or [f"(anonymous {statement.start})"]
            layers = [self.name_layer(place, name) for name in names]
            if statement.body is not None:
                self.group(statement, place._replace(layer=layers[0]))
        elif statement.body is None:
            if place.rule and keyword in ("apply", "include", "mixin"):
                self.declare(f"@{keyword}", prelude, statement, place)
            else:
                self.others.append(statement)
        elif keyword in _CONDITIONS:
            condition = squeeze(f"@{keyword} {self.interpolate(prelude)}")
            self.group(statement, place._replace(conditions=(*place.conditions, condition)))
        elif keyword == "theme":
            self.style_rule(":root", statement, place._replace(layer="theme"))
        elif keyword == "utility":
            self.style_rule(f".{prelude.replace('*', HOLE)}", statement, place._replace(layer="utilities"))
        elif keyword == "nest":
            self.style_rule(prelude, statement, place)
        else:
            self.others.append(statement)

    def name_layer(self, place: Place, name: str) -> str:
        layer = f"{place.layer}.{name}" if place.layer else name
        self.layers[layer] = None
        return layer

    def imported(self, prelude: str) -> list[str]:
        return [prelude]

    def load(self, keyword: str, prelude: str, statement: Statement, place: Place) -> Load | None:
        found = _SPECIFIER.match(prelude)
        if not found:
            self.report(f"`@{keyword}` names no file.", statement)
            return None
        conditions, layer, media = list(place.conditions), place.layer, []
        for word in split_outside_brackets(found[4], " ") if keyword == "import" else ():
            option = _IMPORT_OPTION.fullmatch(word)
            if not option:
                media.append(word)
            elif option[1] == "layer":
                layer = self.name_layer(place, option[2] or f"(anonymous {statement.start})")
            elif option[1] == "supports":
                conditions.append(f"@supports ({option[2]})")
        if media:
            conditions.append(f"@media {' '.join(media)}")
        load = Load(keyword, found[1] or found[2] or found[3] or "", tuple(conditions), layer, statement.line)
        self.loads.append(load)
        self.others.append(statement)
        return load

    def declaration(self, statement: Statement, place: Place) -> None:
        head = statement.head
        named = _NAME.match(head)
        if not named or place.rule is None:
            self.report(f"`{squeeze(head)[:60]}` is neither a rule nor a declaration in one.", statement)
            return
        name, value = place.prefix + self.interpolate(named[1]), head[named.end() :]
        if not name.startswith("--"):
            name = name.lower()
            if not value:
                self.report(f"`{name}` has no value.", statement)
            elif "\n" in value and _NEXT_DECLARATION.search(value.partition("(")[0].partition("${")[0]):
                self.report(f"A semicolon is missing after `{name}`.", statement)
        if name == "composes" and (origin := _COMPOSES_FROM.search(value)):
            self.loads.append(Load(name, origin[1], (), "", statement.line))
        self.declare(name or HOLE, value, statement, place)

    def declare(self, name: str, value: str, statement: Statement, place: Place) -> None:
        """Add a declaration whose head ends with `value`."""
        assert place.rule
        end = statement.start + byte_length(statement.head)
        value_start = end - byte_length(value)
        important = _IMPORTANT.search(value) if "!" in value else None
        if important:
            value = value[: important.start()].rstrip()
        spans = statement.start, end, value_start, value_start + byte_length(value)
        path = "" if place.path == place.rule.rule.path else place.path
        expanded = self.expanded(value)
        origin = statement.line, path, place.mixin, expanded * (expanded != value)
        place.rule.declarations.append(Declaration(name, value, bool(important), *spans, *origin))

    def report(self, message: str, statement: Statement, code: str = "syntax-error") -> None:
        if len(self.diagnostics) < MAX_DIAGNOSTICS:
            self.diagnostics.append(Diagnostic(code, message, statement.line))


class TemplateFlattener(Flattener):
    """The CSS in a styled-components or emotion template."""

    native = False

    def top(self, whole: Statement, path: str) -> Place:
        return self.open(whole, Place(path, (SELF,)), whole)

    def interpolate(self, text: str) -> str:
        raw = text.encode(errors="surrogateescape")
        for start, end in reversed(hole_spans(raw)):
            raw = raw[:start] + HOLE.encode() + raw[end:]
        return raw.decode(errors="surrogateescape")

    def style_rule(self, written: str, statement: Statement, place: Place) -> None:
        text = self.interpolate(written)
        if text.startswith(HOLE) and "(" in text and ":" in text.partition("(")[2]:
            # `${media.small} and (orientation: portrait) { … }`
            self.group(statement, place._replace(conditions=(*place.conditions, squeeze(written))))
            return
        # A hole that stands alone is another styled component, so a class.
        text = re.sub(rf"(?<![\w.#\-=\"'(]){HOLE}", f".{HOLE}", text)
        # Emotion, and styled-components before version 6, read a bare `:hover` as `&:hover`.
        parts = [f"&{part}" if part.startswith(":") else part for part in split_outside_brackets(text)]
        super().style_rule(", ".join(parts), statement, place)

    def declaration(self, statement: Statement, place: Place) -> None:
        if "${" in statement.head and not self.interpolate(statement.head).strip(f"{HOLE} \t\r\n"):
            self.declare("${}", statement.head, statement, place)
        else:
            super().declaration(statement, place)
