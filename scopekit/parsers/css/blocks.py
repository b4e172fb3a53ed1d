"""Split CSS-like bytes into nested statements.

Invariant: only strings, comments, brackets and semicolons are understood here, so an at-rule or value that nobody has
invented yet keeps its span and cannot hide its neighbours. Broken source gives what could be read, and diagnostics.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8

from scopekit.parsers.css.sheet import Dialect, Statement
from scopekit.parsers.positions import column_at, line_at, position_at
from scopekit.parsers.summary import Diagnostic

MAX_NESTING = 64
MAX_DIAGNOSTICS = 20

_SHARED = rb"""
    [{};()]
  | /\*.*?(?:\*/|\Z)
  | "(?:[^"\\\n]|\\\r\n|\\.)*+"? | '(?:[^'\\\n]|\\\r\n|\\.)*+'?
  | \\.
  | url\((?:[^"'()\\\n]|\\.)*+\)
"""
_TOKENS = {
    "css": _SHARED,
    "scss": _SHARED + rb"| //[^\n]* | \#\{",
    "template": _SHARED + rb"| (?<!:)//[^\n]*",
}
_IN_TEMPLATE = re.compile(rb"\\.|\$\{|`", re.DOTALL)
_IN_CODE = re.compile(rb"""[{}`]|"[^"\n]*"|'[^'\n]*'""")
_HOLE_STANDS_ALONE = re.compile(rb"[ \t]*(?:\Z|\}|\r?\n(?!\s*[{,])|[ \t][\w-]+:[ \t])")


def read_statements(
    source: bytes, dialect: Dialect, start: int, end: int
) -> tuple[tuple[Statement, ...], list[Diagnostic]]:
    if source.startswith(BOM_UTF8, start):
        start += len(BOM_UTF8)
    scanner = _Scanner(source, dialect, start, end)
    return scanner.run(), scanner.diagnostics


def hole_spans(text: bytes) -> list[tuple[int, int]]:
    """Where a JavaScript template has `${…}`."""
    spans = []
    in_code: list[bool] = []
    start = at = 0
    while match := (_IN_CODE if in_code and in_code[-1] else _IN_TEMPLATE).search(text, at):
        token, at = match[0], match.end()
        if token in (b"${", b"{"):
            start = start if in_code else match.start()
            in_code.append(True)
        elif token == b"`" and in_code and in_code[-1]:
            in_code.append(False)
        elif token in (b"}", b"`") and in_code:
            in_code.pop()
            if not in_code:
                spans.append((start, at))
    return [*spans, (start, len(text))] if in_code else spans


def _mask_holes(text: bytes) -> tuple[bytes, set[int]]:
    """Holes as identifiers of equal length, and the ends of those that may be statements without a semicolon."""
    masked = bytearray(text)
    alone = set()
    for start, end in hole_spans(text):
        masked[start:end] = b"_" * (end - start)
        if _HOLE_STANDS_ALONE.match(text, end):
            masked[end - 1] = 0
            alone.add(start)
    return bytes(masked), alone


class _Scanner:
    """Offsets are relative to the slice until a statement is made."""

    def __init__(self, source: bytes, dialect: Dialect, start: int, end: int) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._base = start
        self._masked = source[start:end]
        self._text = bytearray(self._masked)
        self._lone_holes: set[int] = set()
        pattern = _TOKENS[dialect]
        if dialect == "template":
            self._masked, self._lone_holes = _mask_holes(self._masked)
            pattern += rb"| \x00"
        self._tokens = re.compile(pattern, re.VERBOSE | re.DOTALL)
        self._source = source
        self._cursor = start
        self._line, self._column = position_at(source, start)

    def run(self) -> tuple[Statement, ...]:
        text = self._text
        body: list[Statement] = []
        opened: list[tuple[Statement, list[Statement]]] = []
        brackets: list[bytes] = []
        begin, stop = 0, len(text)
        for match in self._tokens.finditer(self._masked):
            token, at = match[0], match.start()
            if token == b";":
                if not brackets:
                    self._add(body, begin, at)
                    begin = at + 1
            elif token in (b"(", b"#{"):
                brackets.append(token)
            elif token == b")":
                if brackets[-1:] == [b"("]:
                    brackets.pop()
                else:
                    self._report("This `)` closes nothing.", at)
            elif token == b"}" and brackets[-1:] == [b"#{"]:
                brackets.pop()
            elif token in (b"{", b"}"):
                if brackets:
                    self._report("A `(` before this brace is never closed.", at)
                    brackets.clear()
                if token == b"}":
                    self._add(body, begin, at)
                    if opened:
                        body = self._close(*opened.pop(), body, at, at + 1)
                    else:
                        self._report("This `}` closes nothing.", at)
                elif len(opened) == MAX_NESTING:
                    self._report(f"Blocks nest more than {MAX_NESTING} deep; the rest is skipped.", at, "too-deep")
                    begin = stop = at
                    break
                else:
                    opened.append((self._statement(begin, at)._replace(body_start=self._base + at + 1), body))
                    body = []
                begin = at + 1
            elif token == b"\0":
                if at - len(text[begin:at].lstrip()) in self._lone_holes:
                    self._add(body, begin, at + 1)
                    begin = at + 1
            elif token[:1] == b"/":
                text[at : match.end()] = b" " * len(token)
                if token[1:2] == b"*" and not token[2:].endswith(b"*/"):
                    self._report("This comment is never closed.", at)
            elif token[:1] in b"\"'" and not token[1:].endswith(token[:1]):
                self._report("This string is never closed.", at)
        if brackets:
            self._report("A `(` is never closed.", stop)
        self._add(body, begin, stop)
        while opened:
            statement, outer = opened.pop()
            self._report(f"The block of `{statement.head[:60]}` is never closed.", statement.start - self._base)
            body = self._close(statement, outer, body, stop, stop)
        return tuple(body)

    def _add(self, body: list[Statement], begin: int, end: int) -> None:
        if self._text[begin:end].strip():
            body.append(self._statement(begin, end))

    def _close(
        self, statement: Statement, outer: list[Statement], body: list[Statement], body_end: int, end: int
    ) -> list[Statement]:
        outer.append(statement._replace(body=tuple(body), body_end=self._base + body_end, end=self._base + end))
        return outer

    def _statement(self, begin: int, end: int) -> Statement:
        head = self._text[begin:end].lstrip()
        start = self._base + end - len(head)
        head = head.rstrip()
        # Positions advance from the last statement, so that a minified file's one line is not read again and again.
        newline = self._source.rfind(b"\n", self._cursor, start)
        if newline >= 0:
            self._line += self._source.count(b"\n", self._cursor, start)
            self._cursor, self._column = newline + 1, 1
        self._column += column_at(self._source, self._cursor, start) - 1
        self._cursor = start
        return Statement(head.decode(errors="surrogateescape"), start, start + len(head), self._line, self._column)

    def _report(self, message: str, at: int, code: str = "syntax-error") -> None:
        if len(self.diagnostics) < MAX_DIAGNOSTICS:
            self.diagnostics.append(Diagnostic(code, message, line_at(self._source, self._base + at)))
