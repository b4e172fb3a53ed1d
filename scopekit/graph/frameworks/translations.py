"""The English texts that translation keys stand for. A catalogue is known by its name, such as `locales/en.json`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.graph.index.derived import derived
from scopekit.graph.index.files import is_catalogue
from scopekit.parsers.summary import Call, Entry, Literal, Record, Summary

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index

TRANSLATORS = frozenset({"t", "_", "__", "_x", "gettext", "translate"})
_PLURALS = re.compile(r"\s*\|\|\|\|\s*| \| ")
_MAX_CATALOGUES = 64


class Translations:
    def __init__(self, index: Index) -> None:
        self._index, self.memory = index, index.memory

    @derived
    def files(self) -> list[str]:
        likely = (path for path in self._index.files if "en" in path)
        return [path for path in likely if is_catalogue(path)][:_MAX_CATALOGUES]

    @derived
    def by_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files():
            for key, text in _entries(self._index.summary(path)):
                found.setdefault(key.removeprefix("translation."), []).extend(_PLURALS.split(text))
        return found

    def texts_of(self, key: str) -> list[str]:
        """A key may start with its namespace, as in `menu:open`."""
        known = self.by_key()
        return known.get(key) or known.get(key.partition(":")[2], [])

    @derived
    def _by_first_word(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for key, texts in self.by_key().items():
            for text in filter(str.strip, texts):
                found.setdefault(text.split()[0].lower(), []).append((" ".join(text.lower().split()), key))
        return found

    def starting(self, shown: str, is_cut: bool) -> list[tuple[str, str]]:
        """Each text, in lower case and with its key, that `shown` starts with, or that goes on past its cut."""
        shown = " ".join(shown.lower().split())
        return [
            (text, key)
            for text, key in self._by_first_word().get(shown.partition(" ")[0], ())
            if f"{shown} ".startswith(f"{text} ") or (is_cut and text.startswith(shown))
        ]


def _entries(summary: Summary) -> Iterator[tuple[str, str]]:
    pending: list[tuple[str, object]] = [
        ("", value) for value in (*summary.bindings.values(), *summary.exports.values())
    ]
    for prefix, value in pending:
        if type(value) is Record:
            entries = (each for each in value.entries if type(each) is Entry and isinstance(each.key, str))
            pending += ((f"{prefix}{each.key}.", each.value) for each in entries)
        elif type(value) is Literal and isinstance(value.value, str) and prefix:
            yield prefix[:-1], value.value
        elif type(value) is Call:
            pending += ((prefix, each) for each in value.arguments)
