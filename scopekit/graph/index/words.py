"""Search the text of a project's files without reading them.

Invariant: a search never misses a file. Every version of a file gets a number that is never reused, and the manifest
says which numbers are current, so processes that share the database cannot mislead one another.
"""

import marshal
import os
import posixpath
import re
import sqlite3
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from typing import TypeVar

from scopekit.graph.index import files
from scopekit.graph.index.cache import Database
from scopekit.graph.index.disk import fingerprint, read_bytes, settled_stamp, stamp
from scopekit.graph.index.files import FileTree
from scopekit.graph.index.store import parsers_stamp
from scopekit.parsers.dialects import MAX_SOURCE_BYTES, loads_whole, may_hold_markup, reason_to_skip, seeming_specifiers

Result = TypeVar("Result")

SCHEMA = """
CREATE TABLE IF NOT EXISTS manifest (only INTEGER PRIMARY KEY, checksum INTEGER, value BLOB);
CREATE TABLE IF NOT EXISTS versions (number INTEGER PRIMARY KEY, fingerprint INTEGER UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content='', columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);
"""
# A word is a run of ASCII letters and digits. SQLite folds ASCII case, so capitals are moved out of its reach.
# So is NUL, which stands for a template's `${`: classes are looked for by the text before one.
SPELLING = b"\xfc" + bytes(
    byte + 128 if bytes([byte]).isupper() else byte if bytes([byte]).isalnum() else 32 for byte in range(1, 256)
)
MARKUP_WORD, WHOLE_MODULE_WORD = "\xff", "\xfd"  # No text spells these.
MARKS = {MARKUP_WORD: may_hold_markup, WHOLE_MODULE_WORD: loads_whole}
IMPORT_MARK = "\xfe"  # Nor this, which stands before each word of the last part of a specifier.
PLACE_MARK = "\xfb"  # Nor this, which stands before the place that a relative specifier names.
PLAIN_RELATIVE = re.compile(rb"\.\.?(?:/[^%#!?\\]*)?")
SPARE_VERSIONS = 5_000  # The database starts afresh once old versions outnumber current ones by this many.


def spell(text: bytes) -> str:
    return text.replace(b"\0", b" ").replace(b"${", b" \0 ").translate(SPELLING).decode("latin-1")


def import_words(specifier: bytes) -> list[str]:
    """The mark alone for a specifier that names nothing, such as `..`."""
    name = specifier.partition(b"?")[0].rstrip(b"/").rpartition(b"/")[2]
    return [IMPORT_MARK + word for word in spell(name).split() or [""]]


def _place_word(place: str) -> tuple[str, str]:
    """The word for the relative imports of a file, in two halves: for its bare name, and for its folder."""
    folder, _, name = os.fsencode(place).rpartition(b"/")
    return f"{PLACE_MARK}{zlib.crc32(name.partition(b'.')[0].lstrip(b'_')):08x}", f"{zlib.crc32(folder):x}"


def _text(path: str, source: bytes, folders: Collection[str]) -> str:
    words = [spell(source), *(mark for mark, holds in MARKS.items() if holds(path, source))]
    home = path[: path.rfind("/") + 1]
    for specifier in seeming_specifiers(path, source):
        place = posixpath.normpath(home + os.fsdecode(specifier)) if PLAIN_RELATIVE.fullmatch(specifier) else ".."
        # A folder that is not listed may hide a link, so an import through one is found by its name.
        if not place.startswith("..") and place.rpartition("/")[0] in folders:
            words.append("".join(_place_word(place)))
        else:
            words += import_words(specifier)
    return " ".join(words)


class WordIndex:
    def __init__(self, root: str) -> None:
        self._root = root
        self._prefix = os.path.join(root, "")
        self._database = Database(root, "words-3.sqlite", SCHEMA)
        self._rules = zlib.crc32(b"%d" % (stamp(__file__) + stamp(files.__file__)), parsers_stamp())
        """What another release of scopekit stored is not trusted."""
        self._identity: int | None = None
        """Tells the database that our numbers belong to from one that has replaced it."""
        self._stamps: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        self._paths: dict[int, str] = {}
        self._changed: set[str] = set()
        self._by_suffix: dict[tuple[str, ...], list[str]] = {}
        self._by_mark: dict[str, list[str]] = {}
        """These two grow with the project, so they outlast the edits that leave them true."""
        self._is_overgrown = False
        self.tree = FileTree(root)
        self._run(lambda _: None)
        self._changed.clear()

    @property
    def files(self) -> Collection[str]:
        """In sorted order."""
        return self._stamps.keys()

    @property
    def state(self) -> int:
        """Equal in two processes only if they hold the same versions of the same files."""
        return hash((self._identity or 0, self._rules, *self._numbers.values()))

    def update(self, suspects: Collection[str] | None) -> set[str]:
        """Catch up on the suspect paths (None: on all), and return the files that differ."""
        self._run(lambda connection: self._catch_up(connection, suspects))
        changed, self._changed = self._changed, set()
        return changed

    def with_phrase(self, words: list[str], open_ended: bool = False) -> list[str]:
        """The files in which spelled words follow one another; if `open_ended`, the last may go on."""
        return self._matching(f'"{" ".join(words)}"{"*" * open_ended}')

    def with_import_of(self, place: str) -> list[str]:
        """The files with a relative import of a file or folder. Where there are links, of anything with its name."""
        name, folder = _place_word(place)
        return self.with_phrase([name], open_ended=True) if self.tree.links else self.with_phrase([name + folder])

    def with_fragment(self, fragment: str) -> list[str]:
        """The files with a word that holds the spelled fragment."""
        query = "SELECT rowid FROM words WHERE words MATCH '\"' || ? || '\"'"

        def search(connection: sqlite3.Connection) -> set[int]:
            words = connection.execute("SELECT term FROM vocabulary WHERE instr(term, ?)", (fragment,)).fetchall()
            return {number for word in words for (number,) in connection.execute(query, word)}

        return self._current(self._run(search))

    def with_suffix(self, *suffixes: str) -> list[str]:
        if suffixes not in self._by_suffix:
            self._by_suffix[suffixes] = [path for path in self._stamps if path.endswith(suffixes)]
        return self._by_suffix[suffixes]

    def with_markup(self) -> list[str]:
        return self._marked(MARKUP_WORD)

    def with_whole_modules(self) -> list[str]:
        return self._marked(WHOLE_MODULE_WORD)

    def _marked(self, mark: str) -> list[str]:
        if mark not in self._by_mark:
            self._by_mark[mark] = self.with_phrase([mark])
        return self._by_mark[mark]

    def _matching(self, phrase: str) -> list[str]:
        query = "SELECT rowid FROM words WHERE words MATCH ?"
        return self._current(self._run(lambda connection: [row[0] for row in connection.execute(query, (phrase,))]))

    def _current(self, numbers: Collection[int]) -> list[str]:
        return sorted(filter(None, map(self._paths.get, numbers)))

    def _run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        def checked(connection: sqlite3.Connection) -> Result:
            known, self._identity = self._identity, None  # A failure part-way leaves it unset.
            identity = _identity_of(connection)
            if identity != known:
                self._load(connection)
            result = work(connection)
            self._identity = identity
            return result

        result = self._database.run(checked)
        if self._is_overgrown:
            self._is_overgrown = False
            self._database.discard()
        return result

    def _load(self, connection: sqlite3.Connection) -> None:
        self._changed.update(self._stamps)
        self._by_suffix, self._by_mark = {}, {}
        row = connection.execute("SELECT checksum, CAST(value AS BLOB) FROM manifest WHERE value NOT NULL").fetchone()
        if row and zlib.crc32(row[1], self._rules) != row[0]:
            raise sqlite3.DatabaseError("Damaged, or from another release: none of it is of use.")
        state, self._stamps, numbers = marshal.loads(row[1]) if row else (None, {}, [])
        self._numbers = dict(zip(self._stamps, numbers, strict=True))
        self._paths = dict(zip(numbers, self._stamps, strict=True))
        self.tree = FileTree(self._root, state)
        self._catch_up(connection, None)

    def _catch_up(self, connection: sqlite3.Connection, suspects: Collection[str] | None) -> None:
        prefix = self._prefix
        stale = set()
        if (found := self.tree.update(suspects)) is not None:
            self._by_suffix, self._by_mark = {}, {}
            for path in self._stamps.keys() - found:
                del self._paths[self._numbers.pop(path)]
                self._changed.add(path)
            self._stamps = {path: self._stamps.get(path, -1) for path in found}
            stale = self._stamps.keys() - self._numbers.keys()
        if suspects is None:
            stale.update(path for path, known in self._stamps.items() if stamp(prefix + path) != known)
        else:
            stale.update(path for path in suspects if path in self._stamps)
        # A watching process leaves the manifest behind: writing it costs as much as the project is large.
        should_save = suspects is None and (stale or self.tree.restamped)
        if not stale and not should_save:
            return
        connection.execute("BEGIN IMMEDIATE")
        for path in sorted(stale):
            self._read(connection, path)
        if should_save:
            value = marshal.dumps((self.tree.state, self._stamps, [self._numbers[path] for path in self._stamps]))
            connection.execute(
                "INSERT OR REPLACE INTO manifest VALUES (1, ?, ?)", (zlib.crc32(value, self._rules), value)
            )
            self.tree.restamped = False
        (newest,) = connection.execute("SELECT coalesce(max(number), 0) FROM versions").fetchone()
        self._is_overgrown = newest > 2 * len(self._stamps) + SPARE_VERSIONS
        connection.commit()

    def _read(self, connection: sqlite3.Connection, path: str) -> None:
        self._stamps[path] = settled_stamp(self._prefix + path)
        source = read_bytes(self._prefix + path, MAX_SOURCE_BYTES + 1)
        key = (fingerprint(os.fsencode(path) + b"\0" + source, self._rules),)
        if known := connection.execute("SELECT number FROM versions WHERE fingerprint = ?", key).fetchone():
            number = known[0]
        else:
            number = connection.execute("INSERT INTO versions (fingerprint) VALUES (?)", key).lastrowid
            if not reason_to_skip(path, source):
                text = _text(path, source, self.tree.folders)
                connection.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, text))
        if (previous := self._numbers.get(path, 0)) != number:
            self._paths.pop(previous, None)
            self._numbers[path], self._paths[number] = number, path
            self._changed.add(path)
            for mark, marked in list(self._by_mark.items()):
                was_marked = bisect_left(marked, path) < bisect_right(marked, path)
                if was_marked != (MARKS[mark](path, source) and not reason_to_skip(path, source)):
                    del self._by_mark[mark]


def _identity_of(connection: sqlite3.Connection) -> int:
    identity: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if not identity:
        identity = int.from_bytes(os.urandom(3)) + 1
        connection.execute(f"PRAGMA user_version = {identity}")
    return identity
