"""Parse Python with LibCST, and say where each node is in the file's bytes.

Invariant: spans are exact. A top-level statement that does not parse, is nested too deeply, or that LibCST would
print differently (it counts offsets by printing) is blanked at equal length and reported, and the rest is read.
"""

from __future__ import annotations

import ast
import re
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq

import libcst as cst
from libcst.metadata import ByteSpanPositionProvider, MetadataWrapper

from scopekit.parsers.positions import line_at
from scopekit.parsers.summary import Diagnostic

MAX_NESTING = 150  # Levels of syntax tree. LibCST's native parser overflows its stack at a few thousand.
MAX_REPAIRS = 10
_MAX_UNCHECKED_MARKS = 1000  # Each level takes a mark, so a statement with fewer is safe to try.
_MARK = re.compile(rb"[^\w\s]|\b(?:not|if|await)\b")
_STATEMENT = re.compile(rb"^(?!(?:else|elif|except|finally)\b)[\w@]", re.MULTILINE)


class Tree:
    def __init__(self, module: cst.Module, shift: int, diagnostics: list[Diagnostic]) -> None:
        self.module = module
        self.diagnostics = diagnostics
        self._shift = shift
        self._spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(ByteSpanPositionProvider)

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        """An expression's span leaves out the parentheses around it."""
        span = self._spans[node]
        return self._shift + span.start, self._shift + span.start + span.length

    @cached_property
    def nodes(self) -> list[cst.CSTNode]:
        """Every node, inner before outer."""
        return list(self._spans)

    def starting_at(self, offset: int) -> Iterator[cst.CSTNode]:
        return (node for node, span in self._spans.items() if span.start == offset - self._shift)


def last_name(node: cst.CSTNode) -> str:
    """`c`, of `c` or `a.b.c`."""
    name = node.attr if isinstance(node, cst.Attribute) else node
    return name.value if isinstance(name, cst.Name) else ""


def first_name(node: cst.CSTNode) -> str:
    """`a`, of `a`, `a.b` or `a[b]`."""
    while isinstance(node, cst.Attribute | cst.Subscript):
        node = node.value
    return node.value if isinstance(node, cst.Name) else ""


def calls_base(call: cst.Call) -> bool:
    """`super().__init__(...)`."""
    match call.func:
        case cst.Attribute(value=cst.Call(func=cst.Name(value="super")), attr=cst.Name(value="__init__")):
            return True
    return False


@lru_cache(maxsize=4)
def parse(source: bytes) -> Tree:
    shift = len(BOM_UTF8) if source.startswith(BOM_UTF8) else 0
    # Each byte that is not UTF-8 becomes one question mark.
    text = source[shift:].decode(errors="surrogateescape").encode(errors="replace")
    text = checked = re.sub(rb"[\f\0]|\r(?!\n)", b" ", text)
    diagnostics: list[Diagnostic] = []
    for _ in range(MAX_REPAIRS):
        offset = _first_error(checked)
        if offset is None:
            module = cst.parse_module(text.decode())
            printed = module.code.encode()
            if printed.rstrip() == text.rstrip():
                return Tree(module, shift, diagnostics)
            offset = sum(takewhile(bool, map(eq, printed, text)))
        starts = [0, *(found.start() for found in _STATEMENT.finditer(text)), len(text)]
        start = max(at for at in starts[:-1] if at <= offset)
        end = min(at for at in starts if at > start)
        checked = _blank(checked, start, end)
        if not _is_newer_syntax(text[start:end]):
            text = _blank(text, start, end)
            message = "This statement does not parse, so the elements in it are missed."
            diagnostics.append(Diagnostic("syntax-error", message, line_at(text, offset)))
    diagnostics.append(Diagnostic("syntax-error", "The file has too many errors to read.", 1))
    return Tree(cst.parse_module(""), shift, diagnostics)


def _first_error(text: bytes) -> int | None:
    """Python's own parser says where an error begins, which LibCST does not, and refuses deep nesting safely."""
    try:
        with warnings.catch_warnings(action="ignore"):
            level: list[ast.AST] = [ast.parse(text.decode())]
    except SyntaxError as error:
        return sum(map(len, text.splitlines(keepends=True)[: (error.lineno or 1) - 1]))
    except MemoryError as error:
        raise RecursionError from error
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise RecursionError
    return None


def _is_newer_syntax(statement: bytes) -> bool:
    """LibCST also reads versions of Python newer than the one that runs scopekit."""
    if len(_MARK.findall(statement)) > _MAX_UNCHECKED_MARKS or not statement.strip():
        return False
    try:
        return cst.parse_module(statement.decode()).code.encode() == statement
    except (cst.ParserSyntaxError, cst.CSTValidationError):
        return False


def _blank(text: bytes, start: int, end: int) -> bytes:
    return text[:start] + re.sub(rb"[^\r\n]", b" ", text[start:end]) + text[end:]
