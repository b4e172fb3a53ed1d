"""Read how imports are resolved out of a Vite or webpack configuration, without running it.

Invariant: only what the text settles is reported. Paths that the file builds from its own place start with `HERE`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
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
MAX_CONSTANT_HOPS = 24
MAX_STEPS = 50_000
MAX_PATH_LENGTH = 4_096
_SETTINGS = (b"alias", b"Alias", b"modules", b"xtensions", b"condition")
_NOT_FOR_THE_BROWSER = ("test", "ssr", "jest", "resolveLoader")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "spread_element", "return_statement")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")


class Alias(NamedTuple):
    find: str
    replacement: str
    is_pattern: bool
    """Whether `find` is a regular expression."""


class Bundler(NamedTuple):
    aliases: tuple[Alias, ...] = ()
    module_folders: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    """In the order in which they are tried. webpack's "..." stands for its defaults."""
    conditions: tuple[str, ...] = ()


class _Term(NamedTuple):
    """An expression, with the arguments of the helper that it is written in."""

    node: Node
    bound: Mapping[str, _Term]
    hops: int

    def at(self, node: Node) -> _Term:
        return _Term(node, self.bound, self.hops + 1)


def read_bundler(source: bytes, suffix: str) -> Bundler:
    if not any(word in source for word in _SETTINGS):
        return Bundler()
    from scopekit.parsers.javascript.syntax import parse

    return _Reader(parse(source, suffix).root_node).read()


class _Reader:
    def __init__(self, root: Node) -> None:
        self._nodes = list(_descendants(root))
        self._steps = 0
        self._constants = {
            _text(node.child_by_field_name("name")): node.child_by_field_name("value") or node
            for node in self._nodes
            if node.type in ("variable_declarator", "function_declaration")
        }

    def read(self) -> Bundler:
        aliases: list[Alias] = []
        folders: list[str] = []
        extensions: list[str] = []
        conditions: list[str] = []
        for holder, name, value in self._settings():
            if name in ("alias", "resolveAlias"):
                aliases += self._aliases(value)
            elif holder == "alias":
                aliases += (Alias(name, replacement, False) for replacement in self._strings(value))
            elif name == "modules":
                folders += (folder for folder in self._strings(value) if not folder.endswith("node_modules"))
            elif name == "resolveExtensions" or (holder, name) == ("resolve", "extensions"):
                extensions += self._strings(value)
            elif holder == "resolve" and name in ("conditions", "conditionNames"):
                conditions += self._strings(value)
        return Bundler(tuple(dict.fromkeys(aliases)), tuple(folders), tuple(extensions), tuple(conditions))

    def _settings(self) -> Iterator[tuple[str, str, _Term]]:
        """Each key that is written or assigned, after the name of what holds it if that matters."""
        for node in self._nodes:
            if node.type in ("pair", "shorthand_property_identifier"):
                name, value = _key(node), _Term(node.child_by_field_name("value") or node, {}, 0)
                yield "", name, value
                if name == "resolve":
                    yield from ((name, *field) for field in self._fields(value).items())
            elif node.type == "assignment_expression":
                target, *_, given = _parts(node)
                if target.type in ("member_expression", "subscript_expression"):
                    holder, *_, key = _parts(target)
                    yield _text(holder).rpartition(".")[2], _key(key), _Term(given, {}, 0)

    def _aliases(self, term: _Term) -> Iterator[Alias]:
        for find, value in self._fields(term).items():
            yield from (Alias(find, replacement, False) for replacement in self._strings(value))
        for fields in map(self._fields, self._items(term)):
            if "find" in fields and "replacement" in fields and (replacement := self._string(fields["replacement"])):
                for written in self._values(fields["find"]):
                    pattern = _text(written.node.child_by_field_name("pattern"))
                    if name := pattern or self._string(written):
                        yield Alias(name, replacement, bool(pattern))

    def _values(self, term: _Term) -> Iterator[_Term]:
        """What a term may stand for, past names, conditions and the calls of the file's own helpers."""
        node, bound, hops = term
        self._steps += 1
        if hops > MAX_CONSTANT_HOPS or self._steps > MAX_STEPS:
            return
        field, parts = node.child_by_field_name, _parts(node)
        inner: list[_Term] = []
        if node.type.endswith("identifier") and _text(node) not in KNOWN_PLACES:
            if _text(node) in bound:
                inner = [bound[_text(node)]._replace(hops=hops + 1)]
            elif constant := self._constants.get(_text(node)):
                inner = [term.at(constant)]
        elif node.type in _WRAPPERS:
            inner = [term.at(part) for part in parts[:1]]
        elif node.type == "ternary_expression":
            inner = [term.at(part) for part in parts[1:]]
        elif node.type == "binary_expression" and _text(field("operator")) in ("&&", "||", "??"):
            inner = [term.at(part) for part in parts]
        elif node.type == "statement_block":
            inner = [term.at(part) for part in parts if part.type == "return_statement"]
        elif node.type == "call_expression":
            inner = self._result_of_helper(term)
        if not inner:
            yield term
        for each in inner:
            yield from self._values(each)

    def _result_of_helper(self, call: _Term) -> list[_Term]:
        helper = self._constants.get(_text(call.node.child_by_field_name("function")))
        if helper is None or helper.type not in _FUNCTIONS or not (body := helper.child_by_field_name("body")):
            return []
        only = helper.child_by_field_name("parameter")
        parameters = [only] if only else _parts(helper.child_by_field_name("parameters"))
        names = (_text(parameter).replace("=", ":").partition(":")[0].strip(". ?") for parameter in parameters)
        arguments = map(call.at, _parts(call.node.child_by_field_name("arguments")))
        return [_Term(body, dict(zip(names, arguments, strict=False)), call.hops + 1)]

    def _fields(self, term: _Term) -> dict[str, _Term]:
        fields: dict[str, _Term] = {}
        for value in self._values(term):
            if _text(value.node.child_by_field_name("function")) == "Object.assign":
                for part in _parts(value.node.child_by_field_name("arguments")):
                    fields |= self._fields(value.at(part))
            for entry in _parts(value.node) if value.node.type == "object" else ():
                if entry.type == "spread_element":
                    fields |= self._fields(value.at(entry))
                else:
                    fields[_key(entry)] = value.at(entry.child_by_field_name("value") or entry)
        return fields

    def _items(self, term: _Term) -> Iterator[_Term]:
        for value in self._values(term):
            for item in _parts(value.node) if value.node.type == "array" else ():
                yield from self._items(value.at(item)) if item.type == "spread_element" else [value.at(item)]

    def _strings(self, term: _Term) -> list[str]:
        """A setting that may be one string or a list of them."""
        return [text for item in list(self._items(term)) or [term] if (text := self._string(item))]

    def _string(self, term: _Term) -> str | None:
        texts = (self._spelling(value) for value in self._values(term))
        return next((text for text in texts if text is not None and len(text) <= MAX_PATH_LENGTH), None)

    def _spelling(self, term: _Term) -> str | None:
        node, text = term.node, _text(term.node)

        def each(holder: Node | None) -> list[str] | None:
            values = [self._string(term.at(part)) for part in _parts(holder)]
            return None if None in values else [value or "" for value in values]

        if text in KNOWN_PLACES:
            return KNOWN_PLACES[text]
        if node.type == "string_fragment":
            return text
        if node.type == "member_expression" and text.endswith((".pathname", ".href")):
            return self._string(term.at(node.named_children[0]))
        is_sum = node.type == "binary_expression" and _text(node.child_by_field_name("operator")) == "+"
        if is_sum or node.type in ("string", "template_string", "template_substitution"):
            return None if (parts := each(node)) is None else "".join(parts)
        arguments = each(node.child_by_field_name("arguments"))
        return _call(_text(node.named_children[0]).rpartition(".")[2], arguments) if arguments else None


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
        if node.type != "pair" or _key(node) not in _NOT_FOR_THE_BROWSER:
            pending += reversed(node.named_children)


def _parts(node: Node | None) -> list[Node]:
    return [part for part in node.named_children if part.type != "comment"] if node else []


def _key(entry: Node) -> str:
    return _text(entry.child_by_field_name("key") or entry).strip("'\"")


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
