"""Turn a file into the words that it is found by, and a question into a phrase of such words.

A phrase is words with single spaces between. One that ends in `*` may go on, and `*part*` may stand inside a word.
"""

import os
import posixpath
import re
import zlib
from collections.abc import Collection

from scopekit.graph.index.files import is_source
from scopekit.parsers.dialects import loads_whole, may_hold_markup, may_mount, reason_to_skip, seeming_specifiers
from scopekit.parsers.unread import UNREAD_SUFFIXES, names_in

# A word is a run of ASCII letters and digits. SQLite folds ASCII case, so capitals are moved out of its reach.
# So is NUL, which stands for a template's `${`: classes are looked for by the text before one.
_SPELLING = b"\xfc" + bytes(
    byte + 128 if bytes([byte]).isupper() else byte if bytes([byte]).isalnum() else 32 for byte in range(1, 256)
)
MARKUP_WORD, WHOLE_MODULE_WORD, MOUNT_WORD = "\xff", "\xfd", "\xfa"  # No text spells these.
_MARKS = {MARKUP_WORD: may_hold_markup, WHOLE_MODULE_WORD: loads_whole, MOUNT_WORD: may_mount}
_IMPORT_MARK = "\xfe"  # Nor this, which stands before each word of the last part of a specifier.
_PLACE_MARK = "\xfb"  # Nor this, which stands before the place that a relative specifier names.
_FOREIGN_MARK = "\xf9"  # Nor this, which stands before the checksum of a run of other characters than ASCII.
_UNREAD_MARK = "\xf8"  # Nor this, which stands before the checksum of a name in a file that is only skimmed.
_PLAIN_RELATIVE = re.compile(rb"\.\.?(?:/[^%#!?\\]*)?")
_FOREIGN = re.compile(rb"[\x80-\xff]+")


def spell(text: bytes) -> str:
    return text.replace(b"\0", b" ").replace(b"${", b" \0 ").translate(_SPELLING).decode("latin-1")


def phrase_of(text: str) -> str:
    """By its ASCII words; if it has none, by its longest run of other characters. Empty if it has neither."""
    raw = text.encode(errors="replace")
    return " ".join(spell(raw).split() or _foreign_words(max(_FOREIGN.findall(raw), key=len, default=b"")))


def import_phrase(specifier: bytes) -> str:
    """The mark alone for a specifier that names nothing, such as `..`."""
    name = specifier.partition(b"?")[0].rstrip(b"/").rpartition(b"/")[2]
    return " ".join(_IMPORT_MARK + word for word in spell(name).split() or [""])


def place_phrase(place: str, in_any_folder: bool = False) -> str:
    """For the relative imports of a file or folder."""
    folder, _, name = os.fsencode(place).rpartition(b"/")
    start = f"{_PLACE_MARK}{zlib.crc32(name.partition(b'.')[0].lstrip(b'_')):08x}"
    return start + ("*" if in_any_folder else f"{zlib.crc32(folder):x}")


def unread_phrase(name: str) -> str:
    return f"{_UNREAD_MARK}{zlib.crc32(name.encode(errors='replace')):x}"


def _foreign_words(source: bytes) -> list[str]:
    return [] if source.isascii() else [f"{_FOREIGN_MARK}{zlib.crc32(run):x}" for run in set(_FOREIGN.findall(source))]


def words_of(path: str, source: bytes, folders: Collection[str]) -> str:
    if not source or reason_to_skip(path, source):
        return ""
    words = list(map(unread_phrase, names_in(path, source))) if path.endswith(UNREAD_SUFFIXES) else []
    if not is_source(path):
        return " ".join(words)
    words += [spell(source), *(mark for mark, holds in _MARKS.items() if holds(path, source)), *_foreign_words(source)]
    home = path[: path.rfind("/") + 1]
    for specifier in seeming_specifiers(path, source):
        place = posixpath.normpath(home + os.fsdecode(specifier)) if _PLAIN_RELATIVE.fullmatch(specifier) else ".."
        # A folder that is not listed may hide a link, so an import through one is found by its name.
        is_listed = not place.startswith("..") and place.rpartition("/")[0] in folders
        words.append(place_phrase(place) if is_listed else import_phrase(specifier))
    return " ".join(words)


class Wordlist:
    """One file's words, to tell without the database whether a search finds it."""

    def __init__(self, path: str, source: bytes, folders: Collection[str]) -> None:
        words = words_of(path, source, folders).split()
        self._words, self._text = set(words), f" {' '.join(words)} "

    def holds(self, phrase: str) -> bool:
        if phrase[-1] == "*":
            return (phrase[1:-1] if phrase[0] == "*" else f" {phrase[:-1]}") in self._text
        first, space, _ = phrase.partition(" ")
        return first in self._words and (not space or f" {phrase} " in self._text)
