"""The line around a byte offset, and its UTF-16 column as editors and browsers count it."""

from codecs import BOM_UTF8


def with_line_feeds(source: bytes) -> bytes:
    """A file whose lines all end in a bare CR, with LF in their place. Offsets stay as they are."""
    return source if b"\n" in source else source.replace(b"\r", b"\n")


def line_at(source: bytes, offset: int) -> int:
    return with_line_feeds(source).count(b"\n", 0, offset) + 1


def indent_at(source: bytes, offset: int) -> bytes:
    """The indentation of the line that holds `offset`."""
    start = end = with_line_feeds(source).rfind(b"\n", 0, offset) + 1
    while source[end : end + 1] in (b" ", b"\t"):
        end += 1
    return source[start:end]


def newline_at(source: bytes, offset: int) -> bytes:
    """The ending of the line that holds `offset`, or else of the one before it."""
    at = source.find(b"\n", offset)
    at = source.rfind(b"\n") if at < 0 else at
    return b"\r\n" if at > 0 and source[at - 1 : at] == b"\r" else b"\n"


def column_at(source: bytes, line_start: int, offset: int) -> int:
    before = source[line_start:offset]
    if before.isascii():
        return len(before) + 1
    return len(before.removeprefix(BOM_UTF8).decode(errors="replace").encode("utf-16-le")) // 2 + 1


def position_at(source: bytes, offset: int) -> tuple[int, int]:
    """The line and column of a byte offset, both starting at 1."""
    return line_at(source, offset), column_at(source, with_line_feeds(source).rfind(b"\n", 0, offset) + 1, offset)


class Columns:
    """Columns of many offsets in one file, in time that does not grow with the square of a line's length."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._plain = source.isascii()
        self._last = (-1, 0, 1)

    def at(self, line_start: int, offset: int) -> int:
        if self._plain:
            return offset - line_start + 1
        line, known, column = self._last if self._last[0] == line_start else (line_start, line_start, 1)
        step = column_at(self._source, min(known, offset), max(known, offset)) - 1
        self._last = (line, offset, column + step if offset >= known else column - step)
        return self._last[2]
