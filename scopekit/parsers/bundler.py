"""Read the import aliases out of a Vite or webpack configuration, without running it.

Invariant: only what the text settles is reported. Paths that the file builds from its own place start with `HERE`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

HERE = "/<here>"
KNOWN_PLACES = {
    "__dirname": HERE,
    "import.meta.dirname": HERE,
    "process.cwd()": HERE,
    "__filename": f"{HERE}/config",
    "import.meta.filename": f"{HERE}/config",
    "import.meta.url": f"{HERE}/config",
}
MAX_CONSTANT_HOPS = 12


class Alias(NamedTuple):
    find: str
    replacement: str
    is_pattern: bool
    """Whether `find` is a regular expression."""


class Bundler(NamedTuple):
    aliases: tuple[Alias, ...]
    module_folders: tuple[str, ...]


def read_bundler(source: bytes, suffix: str) -> Bundler:
    if b"alias" not in source and b"modules" not in source:
        return Bundler((), ())
    from scopekit.parsers.javascript.syntax import parse

    return _Reader(parse(source, suffix).root_node).read()


class _Reader:
    def __init__(self, root: Node) -> None:
        self._nodes = list(_descendants(root))
        self._constants = {
            _text(node.child_by_field_name("name")): value
            for node in self._nodes
            if node.type == "variable_declarator" and (value := node.child_by_field_name("value"))
        }

    def read(self) -> Bundler:
        aliases: list[Alias] = []
        folders: list[str] = []
        for node in self._nodes:
            if node.type == "object":
                fields = self._fields(node)
                if "alias" in fields:
                    aliases += self._aliases(fields["alias"])
                if "modules" in fields and fields["modules"].type == "array":
                    folders += filter(None, map(self._string, fields["modules"].named_children))
            elif node.type == "assignment_expression" and _text(node.named_children[0]).endswith(".alias"):
                aliases += self._aliases(node.named_children[-1])
        return Bundler(tuple(aliases), tuple(folder for folder in folders if not folder.endswith("node_modules")))

    def _aliases(self, node: Node) -> Iterator[Alias]:
        for find, value in self._fields(node).items():
            if replacement := self._string(value):
                yield Alias(find, replacement, False)
        for item in node.named_children if node.type == "array" else ():
            fields = self._fields(item)
            if "find" in fields and (replacement := self._string(fields.get("replacement"))):
                is_pattern = fields["find"].type == "regex"
                name = (
                    _text(fields["find"].child_by_field_name("pattern")) if is_pattern else self._string(fields["find"])
                )
                if name:
                    yield Alias(name, replacement, is_pattern)

    def _fields(self, node: Node) -> dict[str, Node]:
        fields = {}
        for entry in node.named_children if node.type == "object" else ():
            value = entry.child_by_field_name("value") or entry
            fields[_text(entry.child_by_field_name("key") or entry).strip("'\"")] = self._constant(value)
        return fields

    def _constant(self, node: Node) -> Node:
        return self._constants.get(_text(node), node) if node.type.endswith("identifier") else node

    def _string(self, node: Node | None, bound: dict[str, str] | None = None, hops: int = 0) -> str | None:
        if node is None or hops > MAX_CONSTANT_HOPS:
            return None
        bound, text = bound or {}, _text(node)
        if known := bound.get(text) or KNOWN_PLACES.get(text):
            return known

        def each(nodes: list[Node]) -> list[str] | None:
            values = [self._string(part, bound, hops + 1) for part in nodes if part.type != "comment"]
            return None if None in values else [value or "" for value in values]

        if node.type == "string_fragment":
            return text
        if node.type == "identifier":
            return self._string(self._constants.get(text), {}, hops + 1)
        if node.type == "member_expression" and text.endswith((".pathname", ".href")):
            return self._string(node.child_by_field_name("object"), bound, hops + 1)
        is_sum = node.type == "binary_expression" and _text(node.child_by_field_name("operator")) == "+"
        if is_sum or node.type in ("string", "template_string", "template_substitution", "parenthesized_expression"):
            return "".join(parts) if (parts := each(node.named_children)) else None
        listed = node.child_by_field_name("arguments")
        if listed is None or not (arguments := each(listed.named_children)):
            return None
        callee = _text(node.named_children[0])
        if (helper := self._constants.get(callee)) and helper.type == "arrow_function":
            parameters = helper.child_by_field_name("parameters")
            first = parameters.named_children[:1] if parameters else [helper.child_by_field_name("parameter")]
            names = {_text(parameter).partition(":")[0].strip(): arguments[0] for parameter in first}
            return self._string(helper.child_by_field_name("body"), names, hops + 1)
        return _call(callee.rpartition(".")[2], arguments)


def _call(name: str, arguments: list[str]) -> str | None:
    if name == "resolve":
        return "/".join(arguments if arguments[0].startswith(HERE) else [HERE, *arguments])
    if name == "join":
        return "/".join(arguments)
    if name == "dirname":
        return f"{arguments[0]}/.."
    if name == "URL" and len(arguments) == 2:
        return f"{arguments[1]}/../{arguments[0]}"
    return arguments[0] if name in ("fileURLToPath", "normalize", "normalizePath") else None


def _descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
