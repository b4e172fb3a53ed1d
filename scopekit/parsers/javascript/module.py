"""Lower a module's top level: imports, exports and bindings."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from scopekit.parsers.javascript.expressions import Lowering
from scopekit.parsers.javascript.recovery import parse_around_errors
from scopekit.parsers.javascript.statements import Body
from scopekit.parsers.summary import Diagnostic, Expr, Import, Name, Summary

if TYPE_CHECKING:
    from tree_sitter import Node


def summarize_module(source: bytes, suffix: str) -> Summary:
    tree, source, broken_rows = parse_around_errors(source, suffix)
    module = _Module(source, tree.root_node)
    for statement in tree.root_node.named_children:
        module.read(statement, is_data=suffix == ".json")
    module.body.finish()
    lowering = module.lowering
    lowering.mutations.apply(module.bindings, 0, len(source))
    diagnostics = [
        Diagnostic("syntax-error", "This does not parse, so elements near it may be missed.", row + 1)
        for row in broken_rows
    ]
    by_start = attrgetter("start")
    return Summary(
        bindings=module.bindings,
        exports=module.exports,
        reexports=tuple(module.reexports),
        imports=tuple(dict.fromkeys(lowering.imports)),
        mounts=tuple(lowering.mounts),
        elements=tuple(sorted(lowering.elements, key=by_start)),
        functions=tuple(sorted(lowering.functions, key=by_start)),
        diagnostics=(*diagnostics, *([lowering.too_deep] if lowering.too_deep else [])),
    )


class _Module:
    def __init__(self, source: bytes, root: Node) -> None:
        self.lowering = Lowering(source, root)
        self.bindings: dict[str, Expr] = {}
        self.exports: dict[str, Expr] = {}
        self.reexports: list[str] = []
        self.body = Body(self.lowering, self.bindings)

    def read(self, node: Node, is_data: bool = False) -> None:
        kind, source = node.type, self.lowering.source
        if kind == "import_statement":
            self._import(node)
        elif kind == "export_statement":
            self._export(node)
        elif kind == "ERROR" and self.lowering.enter(node):
            for child in node.named_children:
                self.read(child)
            self.lowering.depth -= 1
        elif kind == "expression_statement" and is_data:
            self.exports["default"] = self.lowering.lower(node.named_children[0])
        elif kind == "expression_statement" and source.startswith(b"module.exports =", node.start_byte):
            self.exports["default"] = self.lowering.lower(node.named_children[0].child_by_field_name("right"))
        else:
            self.body.statement(node)

    def _specifier(self, node: Node) -> str | None:
        """What an import or re-export loads; None if it has no source or brings only types."""
        source = node.child_by_field_name("source")
        if source is None or node.children[1].type == "type":
            return None
        specifier = str(self.lowering.string(source).value)
        self.lowering.imports.append(specifier)
        return specifier

    def _pairs(self, clause: Node) -> list[tuple[str, str]]:
        """Each `name as alias` in braces."""
        items = (item for item in clause.named_children if item.type.endswith("specifier"))
        names = ([item.child_by_field_name("name"), item.children[-1]] for item in items)  # `default` is a keyword.
        return [(str(self.lowering.key(parts[0])), str(self.lowering.key(parts[-1]))) for parts in names]

    def _import(self, node: Node) -> None:
        specifier, clause = self._specifier(node), node.named_children[0]
        if specifier is None or clause.type != "import_clause":
            return
        for part in clause.named_children:
            if part.type == "identifier":
                self.bindings[self.lowering.text(part)] = Import(specifier, "default")
            elif part.type == "namespace_import":
                self.bindings[self.lowering.text(part.named_children[-1])] = Import(specifier, "*")
            else:
                for name, alias in self._pairs(part):
                    self.bindings[alias] = Import(specifier, name)

    def _export(self, node: Node) -> None:
        declaration, value = node.child_by_field_name("declaration"), node.child_by_field_name("value")
        if value is not None:
            self.exports["default"] = self.lowering.lower(value)
        elif declaration is not None:
            self.body.statement(declaration)
            is_default = any(child.type == "default" for child in node.children)
            for name in self._declared(declaration):
                self.exports["default" if is_default else name] = Name(name)
        else:
            specifier = self._specifier(node)
            parts = {child.type: child for child in node.named_children}
            if "export_clause" in parts:
                for name, alias in self._pairs(parts["export_clause"]):
                    self.exports[alias] = Import(specifier, name) if specifier else Name(name)
            elif specifier and "namespace_export" in parts:
                self.exports[self.lowering.text(parts["namespace_export"].children[-1])] = Import(specifier, "*")
            elif specifier:
                self.reexports.append(specifier)

    def _declared(self, declaration: Node) -> list[str]:
        names: dict[str, Expr] = {}
        for part in (declaration, *declaration.named_children):
            if part is declaration or part.type == "variable_declarator":
                target = part.child_by_field_name("name")
                if target and target.type.endswith("identifier"):
                    names[self.lowering.text(target)] = Name("")
                elif target:
                    Lowering(self.lowering.source).bind(target, Name(""), names)
        return [name for name in names if name in self.bindings and not name.startswith("#")]
