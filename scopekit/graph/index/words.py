"""Search the text of a project's files without reading them.

Invariant: a search never misses a file. Every version of a file gets a number that is never reused, and the manifest
says which numbers are current, so processes that share the database cannot mislead one another.
"""

import marshal
import os
import sqlite3
import zlib
from collections.abc import Callable, Collection
from typing import TypeVar

from scopekit.graph.index import files, spelling
from scopekit.graph.index.cache import Database
from scopekit.graph.index.disk import fingerprint, is_among, read_bytes, settled_stamp, stamp
from scopekit.graph.index.files import FileTree
from scopekit.graph.index.spelling import Wordlist, words_of
from scopekit.graph.index.store import parsers_stamp
from scopekit.parsers.dialects import MAX_SOURCE_BYTES

Result = TypeVar("Result")

SCHEMA = """
CREATE TABLE IF NOT EXISTS manifest (only INTEGER PRIMARY KEY, checksum INTEGER, value BLOB);
CREATE TABLE IF NOT EXISTS versions (number INTEGER PRIMARY KEY, fingerprint INTEGER UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content='', columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);
"""
MAX_FOLLOWED_CHANGES = 50  # After more at once, searching again is quicker than checking each search.
SPARE_VERSIONS = 5_000  # The database starts afresh once old versions outnumber current ones by this many.


class WordIndex:
    def __init__(self, root: str) -> None:
        self._root = root
        self._prefix = os.path.join(root, "")
        self._database = Database(root, "words-3.sqlite", SCHEMA)
        self._rules = zlib.crc32(
            b"%d" % (stamp(__file__) + stamp(files.__file__) + stamp(spelling.__file__)), parsers_stamp()
        )
        """What another release of scopekit stored is not trusted."""
        self._identity: int | None = None
        """Tells the database that our numbers belong to from one that has replaced it."""
        self._stamps: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        self._paths: dict[int, str] = {}
        self._changed: set[str] = set()
        self._found: dict[str, list[str]] = {}
        self._outdated: set[str] = set()
        self._is_overgrown = False
        self.tree = FileTree(root)
        self._run(lambda _: None)
        self._changed.clear()

    @property
    def files(self) -> Collection[str]:
        """In sorted order."""
        return self._stamps.keys()

    def update(self, suspects: Collection[str] | None) -> tuple[set[str], set[str]]:
        """Catch up on the suspect paths (None: on all). Returns the files that differ, and the searches that do."""
        self._run(lambda connection: self._catch_up(connection, suspects))
        changes, self._changed, self._outdated = (self._changed, self._outdated), set(), set()
        return changes

    def with_phrase(self, phrase: str) -> list[str]:
        """The files that hold a phrase, as `spelling` writes one."""
        if phrase not in self._found:
            is_open = phrase.endswith("*")
            if phrase.startswith("*"):
                self._found[phrase] = self._with_fragment(phrase.strip("*"))
            else:
                self._found[phrase] = self._matching(f'"{phrase.rstrip("*")}"{"*" * is_open}')
        return self._found[phrase]

    def forget_searches(self) -> None:
        self._outdated.update(self._found)
        self._found = {}

    def _with_fragment(self, fragment: str) -> list[str]:
        query = "SELECT rowid FROM words WHERE words MATCH '\"' || ? || '\"'"

        def search(connection: sqlite3.Connection) -> set[int]:
            words = connection.execute("SELECT term FROM vocabulary WHERE instr(term, ?)", (fragment,)).fetchall()
            return {number for word in words for (number,) in connection.execute(query, word)}

        return self._current(self._run(search))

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
        self.forget_searches()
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
            for path in self._stamps.keys() - found:
                del self._paths[self._numbers.pop(path)]
                self._note_change(path, b"")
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
            if text := words_of(path, source, self.tree.folders):
                connection.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, text))
        if (previous := self._numbers.get(path, 0)) != number:
            self._paths.pop(previous, None)
            self._numbers[path], self._paths[number] = number, path
            self._note_change(path, source)

    def _note_change(self, path: str, source: bytes) -> None:
        self._changed.add(path)
        if len(self._changed) > MAX_FOLLOWED_CHANGES:
            self.forget_searches()
        if self._found:
            words = Wordlist(path, source, self.tree.folders)
            outdated = [phrase for phrase, found in self._found.items() if words.holds(phrase) != is_among(path, found)]
            self._outdated.update(outdated)
            for phrase in outdated:
                del self._found[phrase]


def _identity_of(connection: sqlite3.Connection) -> int:
    identity: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if not identity:
        identity = int.from_bytes(os.urandom(3)) + 1
        connection.execute(f"PRAGMA user_version = {identity}")
    return identity
