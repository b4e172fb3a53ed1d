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
