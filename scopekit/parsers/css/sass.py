"""Expand SCSS far enough to know its rules: variables, mixins, functions, control flow, imports and `@extend`.

Invariant: what cannot be computed is admitted. An undecided `@if` or a missing mixin becomes a condition, unknown
text in a selector becomes `HOLE`, and the work is bounded. No file is read here: the caller's `Opener` supplies them.
"""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeAlias

from scopekit.parsers.css import sass_values as values
from scopekit.parsers.css.flatten import Flattener, Place, squeeze
from scopekit.parsers.css.nesting import MAX_SELECTORS, split_outside_brackets
from scopekit.parsers.css.sass_values import UNKNOWN, Value, variable_name
from scopekit.parsers.css.sheet import Load, Rule, Statement

MAX_STEPS = 100_000
"""Statements that mixins and loops may add to one sheet."""
MAX_DEPTH = 100
MAX_CALLS = 6
"""Functions that may be running at once. One more gives an unknown value."""

Opener: TypeAlias = Callable[[str, Load], "tuple[str, tuple[Statement, ...]] | None"]
"""Given the loading file's path and a load, the path and statements of the Sass file that it names."""
Variables: TypeAlias = "ChainMap[str, Value]"

_ASSIGNMENT = re.compile(r"((?:[\w-]+\.)?\$[\w-]+)\s*:\s*(.*)", re.DOTALL)
_FLAG = re.compile(r"!(?:default|global)\b")
_SIGNATURE = re.compile(r"([\w.-]*)\s*(?:\((.*)\))?", re.DOTALL)
_NESTED_PROPERTY = re.compile(r"([\w-]+):(\s.*)?", re.DOTALL)
_EACH = re.compile(r"(.*?)\sin\s(.*)", re.DOTALL)
_FOR = re.compile(r"(\$[\w-]+) from (.*?) (through|to) (.*)")
_CONFIGURATION = re.compile(r"\swith\s*\((.*)\)", re.DOTALL)
_REFERENCE = re.compile(r"#\{[^}]*\}|(?:[\w-]+\.)?\$[\w-]+")
_EXTENDABLE = re.compile(r"[.#%][\w-]+|(?<![\w:\[=\"'-])[a-z][\w-]*")


class _Mixin(NamedTuple):
    parameters: list[str]
    body: tuple[Statement, ...]
    path: str


class _Content(NamedTuple):
    """The block given to an `@include`, with the surroundings that it was written in."""

    statement: Statement
    place: Place
    variables: Variables
    outer: _Content | None


class SassFlattener(Flattener):
    native = False

    def __init__(self, opener: Opener | None = None) -> None:
        super().__init__()
        self._opener = opener
        self._variables: Variables = ChainMap()
        self._mixins: dict[str, _Mixin] = {}
        self._content: _Content | None = None
        self._extensions: dict[str, list[str]] = {}
        self._used: set[str] = set()
        self._importing: list[str] = []
        self._taken: bool | None = False
        """Whether an earlier branch of the current `@if` chain was taken; None if that is unknown."""
        self._undecided = 0
        self._expanding = 0
        self._steps = 0
        self._depth = 0
        self._cut_off = False
        self._results: list[list[Value]] = []
        """For each function that is running, what it has returned: nothing yet, or one value."""

    def rules(self) -> tuple[Rule, ...]:
        return tuple(rule._replace(selectors=self._extended(rule.selectors)) for rule in super().rules())

    def interpolate(self, text: str) -> str:
        return values.interpolate(text.replace("#{&}", "&"), self._variables)

    def expanded(self, value: str) -> str:
        def text(written: re.Match[str]) -> str:
            found = values.evaluate(written[0], self._variables)
            return found if isinstance(found, str) and UNKNOWN not in found else written[0]

        return _REFERENCE.sub(text, value) if self._expanding else value

    def walk(self, statements: tuple[Statement, ...], place: Place) -> None:
        if not statements or not self._spend(len(statements) if self._expanding else 0, statements[0]):
            return
        self._depth += 1
        super().walk(statements, place)
        self._depth -= 1

    def _spend(self, steps: int, statement: Statement) -> bool:
        self._steps += steps
        if not self._cut_off and (self._steps > MAX_STEPS or self._depth > MAX_DEPTH):
            self._cut_off = True
            self.report("Mixins and loops expand too far here; the rest is skipped.", statement, "too-large")
        return not self._cut_off

    def visit(self, statement: Statement, place: Place) -> None:
        if self._results and self._results[-1]:
            return
        if statement.body is None and (assignment := _ASSIGNMENT.match(statement.head)):
            self._keep(statement)
            self._assign(variable_name(assignment[1]), assignment[2])
        elif statement.body is not None and place.rule and (nested := _NESTED_PROPERTY.fullmatch(statement.head)):
            if nested[2]:
                self.declaration(statement, place)
            self.walk(statement.body, place._replace(prefix=f"{place.prefix}{nested[1]}-"))
        else:
            super().visit(statement, place)

    def style_rule(self, written: str, statement: Statement, place: Place) -> None:
        outer = self._variables
        self._variables = outer.new_child()
        super().style_rule(written, statement, place)
        self._variables = outer

    def open(self, statement: Statement, place: Place, position: Statement | Rule) -> Place:
        self._variables["&"] = list(place.selectors)
        return super().open(statement, place, position)

    def imported(self, prelude: str) -> list[str]:
        parts = split_outside_brackets(prelude)
        return parts if all(part[0] in "\"'" for part in parts) else [prelude]

    def load(self, keyword: str, prelude: str, statement: Statement, place: Place) -> Load | None:
        load = super().load(keyword, prelude, statement, place)
        opened = self._opener(place.path, load) if load and self._opener else None
        if not opened or opened[0] in self._importing or (keyword != "import" and opened[0] in self._used):
            return load
        path, statements = opened
        self._used.add(path)
        if configuration := _CONFIGURATION.search(prelude):
            self._variables.update(self._arguments(configuration[1])[1])
        self._importing.append(path)
        if self._spend(len(statements), statement):
            self.walk(statements, place._replace(path=path))
        self._importing.pop()
        return load

    def at_rule(self, keyword: str, prelude: str, statement: Statement, place: Place) -> None:
        if keyword in ("use", "forward"):
            self.load(keyword, prelude, statement, place)
        elif keyword == "mixin":
            self._keep(statement)
            name, parameters = _signature(prelude)
            self._mixins[name] = _Mixin(split_outside_brackets(parameters), statement.body or (), place.path)
        elif keyword == "function":
            self._keep(statement)
            name, parameters = _signature(prelude)
            function = _Mixin(split_outside_brackets(parameters), statement.body or (), place.path)
            self._variables.maps[-1][f"{name}()"] = partial(self._call, function)
        elif keyword == "return" and self._results:
            self._results[-1].append(UNKNOWN if self._undecided else values.evaluate(prelude, self._variables))
        elif keyword == "include":
            self._include(prelude, statement, place)
        elif keyword == "content":
            self._yield(place)
        elif keyword in ("if", "else"):
            self._branch(keyword, prelude, statement, place)
        elif keyword in ("each", "for", "while"):
            self._loop(keyword, prelude, statement, place)
        elif keyword == "extend":
            for target in split_outside_brackets(self.interpolate(prelude).replace("!optional", "")):
                self._extensions.setdefault(target, []).extend(place.selectors)
        elif keyword == "at-root":
            if prelude and not prelude.startswith("("):
                self.style_rule(prelude, statement, place if "&" in prelude else place._replace(selectors=()))
            else:
                self.walk(statement.body or (), place._replace(selectors=()))
        elif keyword in ("media", "container", "supports"):
            prelude = _REFERENCE.sub(self._known_text, prelude)
            super().at_rule(keyword, prelude, statement, place)
        elif keyword not in ("debug", "warn", "error"):
            super().at_rule(keyword, prelude, statement, place)

    def _known_text(self, written: re.Match[str]) -> str:
        text = values.as_text(values.evaluate(written[0], self._variables))
        return written[0].removeprefix("#{").removesuffix("}") if UNKNOWN in text else text

    def _keep(self, statement: Statement) -> None:
        if not self._expanding:
            self.others.append(statement)

    def _assign(self, name: str, written: str) -> None:
        if "!default" in written and self._variables.get(name) is not None:
            return
        value = UNKNOWN if self._undecided else values.evaluate(_FLAG.sub("", written), self._variables)
        scopes = self._variables.maps
        holder = scopes[-1] if "!global" in written else next((s for s in scopes[:-1] if name in s), scopes[0])
        holder[name] = value

    def _arguments(self, written: str) -> tuple[list[Value], dict[str, Value]]:
        positional: list[Value] = []
        named: dict[str, Value] = {}
        for argument in split_outside_brackets(written):
            if keyword := _ASSIGNMENT.match(argument):
                named[variable_name(keyword[1])] = values.evaluate(keyword[2], self._variables)
            else:
                positional.append(values.evaluate(argument, self._variables))
        return positional, named

    def _include(self, prelude: str, statement: Statement, place: Place) -> None:
        name, written = _signature(prelude)
        mixin = self._mixins.get(name)
        if mixin is None:
            if statement.body is None:
                super().at_rule("include", prelude, statement, place)
            elif "keyframes" not in name:
                self._maybe(statement, place)
            return
        variables = self._bound(mixin, written)
        variables["&"] = list(place.selectors) or None
        content = _Content(statement, place, self._variables, self._content)
        self._expand(mixin.body, place._replace(path=mixin.path, mixin=name), variables, content)

    def _call(self, function: _Mixin, written: str) -> Value:
        if len(self._results) >= MAX_CALLS:
            return UNKNOWN
        variables, saved = self._bound(function, written), (self._taken, self._undecided)
        self._results.append([])
        self._undecided = 0
        self._expand(function.body, Place(function.path), variables, None)
        self._taken, self._undecided = saved
        return next(iter(self._results.pop()), UNKNOWN)

    def _bound(self, called: _Mixin, written: str) -> Variables:
        positional, named = self._arguments(written)
        is_spread = written.rstrip().endswith("...")
        variables: Variables = ChainMap({}, self._variables.maps[-1])
        for position, parameter in enumerate(called.parameters):
            label, _, default = parameter.partition(":")
            key = variable_name(label.strip().removesuffix("..."))
            if is_spread and (position >= len(positional) - 1 or label.endswith("...")):
                variables[key] = UNKNOWN
            elif label.endswith("..."):
                variables[key] = positional[position:]
            elif position < len(positional):
                variables[key] = positional[position]
            else:
                variables[key] = named.get(key, values.evaluate(default, variables) if default else UNKNOWN)
        return variables

    def _yield(self, place: Place) -> None:
        if self._content:
            statement, written, variables, outer = self._content
            inner = place._replace(path=written.path, mixin=written.mixin)
            if place.rule and written.rule and place.rule is not written.rule and place.selectors == written.selectors:
                # As with a breakpoint mixin: the rule's own bytes are the block, not the mixin's `@media`.
                inner = self.regroup(statement, inner._replace(rule=written.rule))
            self._expand(statement.body or (), inner, variables.new_child(), outer)

    def _expand(
        self, body: tuple[Statement, ...], place: Place, variables: Variables, content: _Content | None
    ) -> None:
        saved = self._variables, self._content
        self._variables, self._content = variables, content
        self._expanding += 1
        self.walk(body, place)
        self._expanding -= 1
        self._variables, self._content = saved

    def _maybe(self, statement: Statement, place: Place) -> None:
        """Walk a block that may or may not be part of the output."""
        self._undecided += 1
        self.group(statement, place._replace(conditions=(*place.conditions, squeeze(statement.head))))
        self._undecided -= 1

    def _branch(self, keyword: str, prelude: str, statement: Statement, place: Place) -> None:
        taken = False if keyword == "if" else self._taken
        if taken:
            return
        test = prelude if keyword == "if" else prelude.removeprefix("if") or "true"
        holds = values.truth(values.evaluate(test, self._variables))
        if holds and taken is False:
            self.walk(statement.body or (), place)
        elif holds is not False:
            self._maybe(statement, place)
        self._taken = taken if holds is False else holds

    def _loop(self, keyword: str, prelude: str, statement: Statement, place: Place) -> None:
        names: list[str] = []
        rows: Iterable[Value] | None = None
        if keyword == "each" and (each := _EACH.match(prelude)):
            names, source = split_outside_brackets(each[1]), values.evaluate(each[2], self._variables)
            rows = None if values.is_unknown(source) else values.items(source)
        elif keyword == "for" and (count := _FOR.match(squeeze(prelude))):
            names = [count[1]]
            first, last = (values.as_integer(values.evaluate(count[at], self._variables)) for at in (2, 4))
            if first is not None and last is not None and 0 <= last - first <= values.MAX_SIZE:
                rows = map(str, range(first, last + (count[3] == "through")))
        names = [variable_name(name) for name in names]
        if rows is None:
            outer = self._variables
            counters = names or [variable_name(name) for name in re.findall(r"\$[\w-]+", prelude)]
            self._variables = outer.new_child(dict.fromkeys(counters, UNKNOWN))
            self._maybe(statement, place)
            self._variables = outer
        for row in rows or ():
            if not self._spend(1, statement):
                return
            bound = dict(zip(names, values.items(row) if len(names) > 1 else [row], strict=False))
            self._expand(statement.body or (), place, self._variables.new_child(bound), self._content)

    def _extended(self, selectors: tuple[str, ...]) -> tuple[str, ...]:
        """Add the selectors that `@extend` one of these, and drop placeholders, which match nothing."""
        found = list(selectors)
        known = set(found)
        for selector in found if self._extensions else ():
            for part in _EXTENDABLE.finditer(selector):
                before, after = selector[: part.start()], selector[part.end() :]
                for extender in self._extensions.get(part[0], ()):
                    fits = not before or (extender[:1] in ".#" and " " not in extender)
                    added = before + (extender if fits else f":is({extender})") + after
                    if added not in known and len(found) < MAX_SELECTORS and len(added) < values.MAX_SIZE:
                        known.add(added)
                        found.append(added)
        return tuple(selector for selector in found if not re.search(r"(?<!\\)%[a-zA-Z_-]", selector))


def _signature(prelude: str) -> tuple[str, str]:
    found = _SIGNATURE.match(prelude.partition(" using ")[0])
    assert found
    return variable_name(found[1]), found[2] or ""
