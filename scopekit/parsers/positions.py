"""Convert between byte offsets and the lines and UTF-16 columns that editors and browsers use."""

from codecs import BOM_UTF8


def column_at(source: bytes, line_start: int, offset: int) -> int:
    before = source[line_start:offset]
    if before.isascii():
        return len(before) + 1
    return len(before.removeprefix(BOM_UTF8).decode(errors="replace").encode("utf-16-le")) // 2 + 1


def position_at(source: bytes, offset: int) -> tuple[int, int]:
    """The line and column of a byte offset, both starting at 1."""
    return source.count(b"\n", 0, offset) + 1, column_at(source, source.rfind(b"\n", 0, offset) + 1, offset)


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
