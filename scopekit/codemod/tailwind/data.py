"""Read a configuration module as plain data, from its summary.

Invariant: nothing is run. Whatever would need running is None, and a record that spreads such a thing has the key
`OPEN`, with every earlier value forgotten, since the spread may have replaced it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

from scopekit.parsers import summary as syntax

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

Data: TypeAlias = "str | list[Data] | dict[str, Data] | None"
OPEN = "…"
MAX_DEPTH = 64  # Ends a cycle of names or imports.


class DataReader:
    def __init__(self, graph: Graph, packages: Mapping[str, Data]) -> None:
        self.graph = graph
        self.packages = packages
        self.known: dict[int, Data] = {}

    def export(self, path: str, name: str = "default", depth: int = 0) -> Data:
        exports = self.graph.index.summary(path).exports
        if name in exports:
            return self._read(exports[name], path, depth)
        if "default" in exports:
            # What `require` gives, and a named import from it, come from `module.exports`.
            whole = self._read(exports["default"], path, depth)
            return whole if name == "*" else _member(whole, name)
        return {key: self._read(value, path, depth) for key, value in exports.items()} if name == "*" else None

    def _read(self, node: syntax.Expr, path: str, depth: int) -> Data:
        if depth > MAX_DEPTH:
            return None
        if id(node) not in self.known:
            self.known[id(node)] = None
            self.known[id(node)] = self._work_out(node, path, depth + 1)
        return self.known[id(node)]

    def _work_out(self, node: syntax.Expr, path: str, depth: int) -> Data:
        match node:
            case syntax.Literal(value=bool(flag)):
                return "true" if flag else "false"
            case syntax.Literal(value=int(number) | float(number)):
                return f"{number:.10g}"
            case syntax.Literal(value=str(text)):
                return text
            case syntax.Template():
                parts = [self._read(part, path, depth) for part in node.parts]
                return "".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else None
            case syntax.Name():
                bound = self.graph.index.summary(path).bindings.get(node.name)
                return None if bound is None else self._read(bound, path, depth)
            case syntax.Member():
                key = node.key if isinstance(node.key, str) else self._read(node.key, path, depth)
                return _member(self._read(node.owner, path, depth), key) if isinstance(key, str) else None
            case syntax.Import():
                if (package := self.packages.get(node.specifier.removesuffix(".js"))) is not None:
                    return package if node.name in ("*", "default") else _member(package, node.name)
                target = self.graph.resolver.resolve(path, node.specifier)
                return self.export(target, node.name, depth) if target else None
            case syntax.Array():
                items: list[Data] = []
                for item in node.items:
                    value = self._read(item.value if isinstance(item, syntax.Spread) else item, path, depth)
                    items += value if isinstance(item, syntax.Spread) and isinstance(value, list) else [value]
                return items
            case syntax.Record():
                return self._record(node, path, depth)
        return None

    def _record(self, node: syntax.Record, path: str, depth: int) -> Data:
        record: dict[str, Data] = {}
        for entry in node.entries:
            value = self._read(entry.value, path, depth)
            if isinstance(entry, syntax.Entry):
                key = entry.key if isinstance(entry.key, str) else self._read(entry.key, path, depth)
                value = {key: value} if isinstance(key, str) else None
            if not isinstance(value, dict) or OPEN in value:
                record = dict.fromkeys([*record, OPEN])
            record |= value if isinstance(value, dict) else {}
        return record


def _member(owner: Data, key: str) -> Data:
    return owner.get(key) if isinstance(owner, dict) else None
