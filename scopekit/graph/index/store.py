"""Keep what was worked out from a file, for the next process.

Invariant: a value is handed back only for the very bytes, and the very parsers, that made it.
"""

import io
import os
import pickle
import sqlite3
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

from scopekit import parsers
from scopekit.graph.index.cache import Database
from scopekit.graph.index.disk import fingerprint, list_folder, stamp

SCHEMA = """CREATE TABLE IF NOT EXISTS derived (
    kind TEXT, path BLOB, version INTEGER, value BLOB, UNIQUE (kind, path));"""
PARSER_LIBRARIES = ("tree_sitter_typescript", "tree_sitter_javascript", "tree_sitter_html", "tinycss2")
SUMMARY = "summary"

Row = tuple[str, bytes, int, bytes]


@cache
def parsers_stamp() -> int:
    """Changes when scopekit's parsers or their libraries are edited or installed anew."""
    libraries = [spec.origin for name in PARSER_LIBRARIES if (spec := PathFinder.find_spec(name)) and spec.origin]
    return zlib.crc32(b"%d" % sum(map(stamp, libraries), code_stamp(parsers.__path__[0])))


def code_stamp(folder: str) -> int:
    entries = (entry for entry in list_folder(folder) if entry.name != "__pycache__")
    return sum(code_stamp(entry.path) if entry.is_dir() else stamp(entry.path) for entry in entries)


def version_of(source: bytes) -> int:
    return fingerprint(source, parsers_stamp())


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Named tuples by way of `tuple`, which spares two calls of Python code for each, writing and reading."""
        return (_new_tuple, (type(value), value[:])) if isinstance(value, tuple) else NotImplemented


_new_tuple = tuple.__new__


def pack(kind: str, path: str, source: bytes, value: object) -> Row:
    buffer = io.BytesIO()
    try:
        _Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump(value)
        packed = zlib.compress(buffer.getbuffer(), 1)  # This also adds the checksum that gives damage away.
    except RecursionError:
        packed = b""
    return kind, os.fsencode(path), version_of(source), packed


class Store:
    def __init__(self, root: str) -> None:
        self.database = Database(root, "derived-1.sqlite", SCHEMA)

    def get(self, kind: str, path: str, source: bytes) -> Any:
        """The value, or None."""
        query = "SELECT CAST(value AS BLOB) FROM derived WHERE kind = ? AND path = ? AND version = ?"
        key = kind, os.fsencode(path), version_of(source)
        row = self.database.run(lambda connection: connection.execute(query, key).fetchone())
        try:
            return pickle.loads(zlib.decompress(row[0])) if row and row[0] else None
        except zlib.error:
            return None

    def versions(self, kind: str) -> dict[str, int]:
        query = "SELECT CAST(path AS BLOB), version FROM derived WHERE kind = ? AND path NOT NULL"
        rows = self.database.run(lambda connection: connection.execute(query, (kind,)).fetchall())
        return {os.fsdecode(path): version for path, version in rows}

    def put(self, rows: Sequence[Row]) -> None:
        self._write("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?)", rows)

    def remove(self, kind: str, paths: set[str]) -> None:
        self._write("DELETE FROM derived WHERE kind = ? AND path = ?", [(kind, os.fsencode(path)) for path in paths])

    def _write(self, statement: str, rows: Sequence[tuple[object, ...]]) -> None:
        def write(connection: sqlite3.Connection) -> None:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany(statement, rows)

        if rows:
            self.database.run(write)
