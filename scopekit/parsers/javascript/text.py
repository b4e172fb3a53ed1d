"""What string literals and JSX text mean."""

import re

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|[\s\S]))")
_SIMPLE_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}
_LINE_BREAK = re.compile(r"[ \t]*[\r\n][ \t\r\n]*")
_ENTITY = re.compile(r"&#?\w+;")


def string_value(raw: bytes) -> str:
    """The value of what stands between a string's quotes."""
    text = raw.decode(errors="replace")
    if "\\" not in text:
        return text
    # The round trip joins surrogate pairs that were written as two escapes.
    return _ESCAPE.sub(_unescape, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(min(int(digits, 16), 0x10FFFF)) if digits else _SIMPLE_ESCAPES.get(match[4], match[4])


def markup_value(text: str) -> str:
    """JSX text or a JSX attribute, with character references resolved."""
    if "&" not in text:
        return text
    from html import unescape

    return _ENTITY.sub(lambda match: unescape(match[0]), text)


def jsx_text(source: bytes, start: int, end: int) -> tuple[str, int, int]:
    """The value of a run of JSX text, and its span without the line breaks around it, which JSX drops."""
    raw = source[start:end]
    lead = len(raw) - len(raw.lstrip())
    if lead == len(raw):
        return ("" if b"\n" in raw else raw.decode()), start, end
    if b"\n" in raw[:lead]:
        start += lead
    kept = len(raw.rstrip())
    if b"\n" in raw[kept:]:
        end -= len(raw) - kept
    return markup_value(_LINE_BREAK.sub(" ", source[start:end].decode(errors="replace"))), start, end
