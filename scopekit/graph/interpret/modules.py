"""Link summaries: follow a name through imports, exports and barrels.

Invariant: a file is read only when one of its exports is needed. Import cycles end in an unknown value.
"""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from scopekit.graph.index.index import module_name
from scopekit.graph.interpret import members
from scopekit.graph.interpret.builtins import GLOBALS, external
from scopekit.graph.interpret.evaluate import Scope, evaluate
from scopekit.graph.interpret.oversized import Oversized
from scopekit.graph.interpret.values import UNKNOWN, Closure, External, ModuleClass, Namespace, Value, one_of
from scopekit.graph.resolve.globs import GLOB, matching
from scopekit.parsers.dialects import PARSED_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.summary import Call, Choice, Expr, Function, Member, Operation

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.resolve.imports import Resolver

FUEL = 20_000  # Function calls that are followed for one component's render.


class Linker:
    member = staticmethod(members.member)
    lookup = staticmethod(members.lookup)

    def __init__(self, index: Index, resolver: Resolver, oversized: Oversized | None = None) -> None:
        self.index, self.resolver, self.oversized = index, resolver, oversized or Oversized()
        self.fuel = FUEL
        self.called: set[int] = set()
        """The identities of the functions that were entered."""
        self._modules: dict[str, Module] = {}

    def module(self, path: str) -> Module:
        if path not in self._modules:
            self._modules[path] = Module(self, path)
        return self._modules[path]

    def global_value(self, name: str) -> Value:
        return GLOBALS.get(name, UNKNOWN)


class Module:
    def __init__(self, linker: Linker, path: str) -> None:
        self.linker = linker
        self.path: str = path
        self.name = module_name(path)
        self.summary = linker.index.summary(path)
        self.scope = Scope(self, self.summary.bindings)
        self._searches: dict[int, list[str]] = {}
        self._exports: dict[str, Value | None] = {}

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
        if specifier == "*":  # Whichever of the modules that this one takes whole has the name.
            return self._reexported(name) or UNKNOWN
        if GLOB in specifier:
            modules = map(self.linker.module, matching(self.linker.index, self.linker.resolver, self.path, specifier))
            return one_of([found for module in modules if (found := module._find(name))] or [UNKNOWN])
        path = self.linker.resolver.resolve(self.path, specifier)
        if path is None:
            if specifier.startswith((".", "/", "@/", "~/")):
                return UNKNOWN
            return external(specifier, () if name == "*" else (name,))
        if path.endswith(STYLE_SUFFIXES):
            return _sheet_member(path, name)
        if not path.endswith(PARSED_SUFFIXES):
            return External(specifier, (name,)) if ".svg" in path else UNKNOWN
        module = self.linker.module(path)
        return Namespace(path, module.export) if name == "*" else module.export(name)

    def export(self, name: str) -> Value:
        found = self._find(name)
        if found is None and name != "default" and self.path.endswith((".json", ".js", ".cjs")):
            return members.member(self._find("default") or UNKNOWN, name)
        return found or UNKNOWN

    def _find(self, name: str) -> Value | None:
        if name not in self._exports:
            self._exports[name] = None
            exports = self.summary.exports
            self._exports[name] = evaluate(exports[name], self.scope) if name in exports else self._reexported(name)
        return self._exports[name]

    def _reexported(self, name: str) -> Value | None:
        if name == "default":
            return None
        linker = self.linker
        paths = {specifier: linker.resolver.resolve(self.path, specifier) for specifier in self.summary.reexports}
        # In a large barrel, the file named like the export spares reading the others.
        wanted = name.lower()
        for path in sorted(
            filter(None, paths.values()), key=lambda it: module_name(it).replace("-", "").lower() not in wanted
        ):
            if found := linker.module(path)._find(name):
                return found
        packages = [specifier for specifier, path in paths.items() if not path and not specifier.startswith(".")]
        return external(packages[0], (name,)) if packages else None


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
