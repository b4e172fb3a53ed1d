"""Link summaries: follow a name through imports, exports and barrels.

Invariant: a file is read only when one of its exports is needed. Import cycles end in an unknown value.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.frameworks.translations import Translations
from scopekit.graph.index.derived import Result, derived, derived_object
from scopekit.graph.index.disk import is_among
from scopekit.graph.index.index import module_name
from scopekit.graph.interpret import members
from scopekit.graph.interpret.builtins import GLOBALS, external
from scopekit.graph.interpret.evaluate import Scope, evaluate
from scopekit.graph.interpret.oversized import Oversized
from scopekit.graph.interpret.values import UNKNOWN, Closure, External, ModuleClass, Namespace, Value, one_of
from scopekit.graph.resolve.globs import GLOB, matching
from scopekit.parsers.dialects import PARSED_SUFFIXES, SCRIPT_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.summary import Call, Choice, Expr, Function, Import, Member, Name, Operation

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.views import View
    from scopekit.graph.resolve.imports import Resolver


class Linker:
    member = staticmethod(members.member)
    lookup = staticmethod(members.lookup)

    def __init__(self, index: Index, resolver: Resolver) -> None:
        self.index, self.resolver, self.memory = index, resolver, index.memory
        self.oversized, self.translations = Oversized(), Translations(index)
        self.fuel = self.open_calls = 0

    @derived_object
    def module(self, path: str) -> Module:
        return Module(self, path)

    def global_value(self, name: str) -> Value:
        return GLOBALS.get(name, UNKNOWN)

    @derived
    def origin(self, path: str, name: str) -> Origin | None:
        """Where an export is made, past any barrels. So an edit to one file of a barrel leaves the others' users be."""
        return self._origin(path, name, set())

    def _origin(self, path: str, name: str, visited: set[tuple[str, str]]) -> Origin | None:
        if (path, name) in visited:
            return None
        visited.add((path, name))
        summary, resolve = self.index.summary(path), self.resolver.resolve
        if name not in summary.exports:
            return None if name == "default" else self.passed_on(path, name, visited)
        value = summary.exports[name]
        value = summary.bindings.get(value.name, value) if type(value) is Name else value
        if type(value) is Import and value.name != "*" and (target := resolve(path, value.specifier)):
            return self._origin(target, value.name, visited) or Origin(path, name)
        return Origin(path, name)

    def passed_on(self, path: str, name: str, visited: set[tuple[str, str]]) -> Origin | None:
        """The same, among the modules that a file takes whole."""
        paths, unjudged, packages = self._taken_whole(path)
        if len(paths) > 1:
            # In a large barrel, the files that spell the name spare reading the others.
            spellers = set(self.index.mentioning(name))
            paths = [*filter(spellers.__contains__, paths), *unjudged]
        found = (self._origin(each, name, visited) for each in paths)
        fallback = next((Origin(package, name, is_package=True) for package in packages), None)
        for origin in filter(None, found):
            if not origin.is_package:
                return origin
            fallback = fallback or origin
        return fallback

    @derived
    def _taken_whole(self, path: str) -> tuple[list[str], list[str], list[str]]:
        """The files; those of them that may have a name without spelling it; and the packages."""
        targets = {it: self.resolver.resolve(path, it) for it in self.index.summary(path).reexports}
        paths = list(filter(None, targets.values()))
        barrels = self.index.passing_on() if len(paths) > 1 else []
        unjudged = [
            it for it in paths if not it.endswith(SCRIPT_SUFFIXES) or it.startswith("../") or is_among(it, barrels)
        ]
        return paths, unjudged, [it for it, target in targets.items() if not target and not it.startswith(".")]


class Origin(NamedTuple):
    path: str
    name: str
    is_package: bool = False


class Module:
    """It lasts until its file changes, or one that it has taken a value from."""

    def __init__(self, linker: Linker, path: str) -> None:
        self.linker = linker
        self.path: str = path
        self.name = module_name(path)
        self.summary = linker.index.summary(path)
        self.scope = Scope(self, self.summary.bindings)
        self.views: dict[object, View] = {}
        linker.oversized.forget(path)
        self._cell = linker.memory.reader
        self._searches: dict[int, list[str]] = {}
        self._exports: dict[str, Value | None] = {}

    def reading(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Do some work on this module's behalf: it is forgotten when what the work read changes."""
        return self.linker.memory.run_for(self._cell, work, *arguments)

    @cached_property
    def writers(self) -> set[int]:
        """The identities of the functions that hold an element."""
        return set(map(id, self.summary.functions))

    def searches_in(self, function: Function) -> list[str]:
        """The names that a function binds to the result of a `find`."""
        if id(function) not in self._searches:
            self._searches[id(function)] = [name for name, value in function.body.bindings.items() if _finds(value)]
        return self._searches[id(function)]

    def imported(self, specifier: str, name: str) -> Value:
        return self.reading(self._imported, specifier, name)

    def _imported(self, specifier: str, name: str) -> Value:
        linker = self.linker
        if specifier == "*":  # Whichever of the modules that this one takes whole has the name.
            return self._made_at(linker.passed_on(self.path, name, set())) or UNKNOWN
        if GLOB in specifier:
            origins = (
                linker.origin(path, name) for path in matching(linker.index, linker.resolver, self.path, specifier)
            )
            return one_of(list(filter(None, map(self._made_at, origins))) or [UNKNOWN])
        path = linker.resolver.resolve(self.path, specifier)
        if path is None:
            if specifier.startswith((".", "/", "@/", "~/")):
                return UNKNOWN
            return external(specifier, () if name == "*" else (name,))
        if path.endswith(STYLE_SUFFIXES):
            return _sheet_member(path, name)
        if not path.endswith(PARSED_SUFFIXES):
            return External(specifier, (name,)) if ".svg" in path else UNKNOWN
        return Namespace(path, partial(self.take, path)) if name == "*" else self.take(path, name)

    def take(self, path: str, name: str) -> Value:
        """An export of another file."""
        found = self.reading(lambda: self._made_at(self.linker.origin(path, name)))
        if found is None and name != "default" and path.endswith((".json", ".js", ".cjs")):
            return members.member(self.take(path, "default"), name)
        return found or UNKNOWN

    def _made_at(self, origin: Origin | None) -> Value | None:
        if origin is None:
            return None
        path, name, is_package = origin
        return external(path, (name,)) if is_package else self.linker.module(path)._own_export(name)

    def _own_export(self, name: str) -> Value | None:
        if name not in self._exports:
            self._exports[name] = None
            self._exports[name] = evaluate(self.summary.exports[name], self.scope)
        return self._exports[name]


def _finds(expression: Expr) -> bool:
    if type(expression) is Choice:
        return _finds(expression.then) or _finds(expression.otherwise)
    if type(expression) is Operation:
        return _finds(expression.left) or _finds(expression.right)
    return type(expression) is Call and type(expression.callee) is Member and expression.callee.key == "find"


def _sheet_member(path: str, name: str) -> Value:
    if name == "*":
        return Namespace(path, partial(_sheet_member, path))
    return Namespace(path, partial(ModuleClass, path)) if name == "default" else ModuleClass(path, name)


def writes_markup(value: Value) -> bool:
    return type(value) is Closure and id(value.function) in value.scope.module.writers
