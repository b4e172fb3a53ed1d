"""Who may put a class or an attribute on an element, besides the markup that writes it.

Invariant: a name that the source does not spell out comes from a dependency or not at all. Names that arrive as data,
such as from a server, are not seen.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING

from scopekit.graph.index.derived import derived
from scopekit.graph.index.spelling import CLASS_ASSIGNMENT_WORD
from scopekit.graph.interpret.classes import folded
from scopekit.graph.libraries.vocabulary import suits
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.summary import Entry

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.parsers.css.sheet import Rule

STATE = re.compile(r"active|open|selected|disabled|focus|show|current|checked|enter|exit|pending|dark|light|theme")
_CLASS_SETTERS = rb"classList \.className\s*\+?= addClass\b toggleClass\b bodyAttributes htmlAttributes <Helmet"
_CHANGES_CLASSES = [re.compile(each) for each in _CLASS_SETTERS.split()]  # Apart, each starts with fixed text.
_COMPOSES = re.compile(r"""(.*?)(?:\s+from\s+(?:global|["']([^"']+)["']))?\s*""", re.DOTALL)

ModuleName = tuple[str, str]


def _escaped(name: str) -> bytes:
    return re.escape(name.encode(errors="replace"))


def _quoted(name: str) -> re.Pattern[bytes]:
    """A name in a string, alone or in a list of words."""
    return re.compile(rb"""(?<=["'`])(?:[\w:/ -]* )?(%s)(?=(?: [\w:/ -]*)?["'`$])""" % _escaped(name))


class Names:
    """Lasts for one generation of the index."""

    def __init__(self, graph: Graph, rules_in: Callable[[str], list[Rule]]) -> None:
        self._index, self._resolver, self._rules_in = graph.index, graph.resolver, rules_in
        self._exported: dict[ModuleName, set[ModuleName]] = {}
        self._locals = cache(self._read_locals)
        self.writers = cache(self._writers)
        self.is_in_document = cache(self._is_in_document)
        self._quoters = cache(self._find_quoters)
        self._holders = cache(self._find_holders)
        self.memory = graph.memory
        self.is_scripted = cache(self._is_scripted)
        self.is_set_in_markup = cache(self._is_set_in_markup)
        self.may_mark_document = cache(self._may_mark_document)

    def _writers(self, name: str) -> frozenset[str]:
        """The scripts and documents that spell a name."""
        # A pattern that starts with fixed text is many times quicker, so this looks behind only afterwards.
        whole = re.compile(rb"%s(?<![\w-]%s)(?![\w-])" % (_escaped(name), _escaped(name)))
        paths = (path for path in self._index.mentioning(name) if not path.endswith(STYLE_SUFFIXES))
        return frozenset(path for path in paths if whole.search(self._index.source(path)))

    def _is_scripted(self, name: str) -> bool:
        """Whether code that sets classes on the DOM itself spells this one."""
        paths = (path for path in self._index.mentioning(name) if not path.endswith(STYLE_SUFFIXES))
        scripts = (path for path in paths if path in self._may_change_classes() and self._changes_classes(path))
        return any(self._is_quoted_in(path, name) for path in scripts)

    @derived
    def _may_change_classes(self) -> set[str]:
        """Judged by their words, which spares reading all the files that spell a common name."""
        words = ("classList", "addClass", "toggleClass", "bodyAttributes", "htmlAttributes", "Helmet")
        paths = {path for word in words for path in self._index.mentioning(word, True)}
        return paths.union(self._index.with_phrase(CLASS_ASSIGNMENT_WORD))

    @derived
    def _is_quoted_in(self, path: str, name: str) -> bool:
        return _quoted(name).search(self._index.source(path)) is not None

    @derived
    def _changes_classes(self, path: str) -> bool:
        source = self._index.source(path)
        return any(pattern.search(source) for pattern in _CHANGES_CLASSES)

    def _find_quoters(self, name: str) -> frozenset[str]:
        return frozenset(path for path in self.writers(name) if _quoted(name).search(self._index.source(path)))

    def _is_in_document(self, attribute: str, name: str) -> bool:
        given = rb"""\b%s=["']?(?:[\w -]* )?%s(?![\w-])""" % (attribute.encode(), _escaped(name))
        documents = (path for path in self._index.mentioning(name) if path.endswith(DOCUMENT_SUFFIXES))
        return any(re.search(given, self._index.source(path)) for path in documents)

    def is_class(self, name: str) -> bool:
        """Whether some element has it in a string in its `className`."""
        return any(any(self._holders(path, "className", name)) for path in self._quoters(name))

    def occurs_in(self, path: str, name: str) -> bool:
        return name.encode(errors="replace") in self._index.source(path)

    def is_spelled_in(self, paths: Collection[str], name: str) -> bool:
        return any(self.occurs_in(path, name) for path in paths) and not self.writers(name).isdisjoint(paths)

    def may_reach(self, sites: Collection[tuple[str, int]], attribute: str, text: str) -> bool:
        """Whether a string in the files of an element's sites can become its attribute by a way that was not followed.

        One that is written as the same attribute of an unrelated element stays there.
        """
        holders = (holder for path in {path for path, _ in sites} for holder in self._holders(path, attribute, text))
        return any(holder is None or holder in sites for holder in holders)

    def _find_holders(self, path: str, attribute: str, text: str) -> set[tuple[str, int] | None]:
        """The elements that have a string in this attribute, and None if it also stands anywhere else."""
        source = self._index.source(path)
        found = list(_quoted(text).finditer(source)) if self.occurs_in(path, text) else []
        spans = [
            (entry.start, entry.end, (path, element.start))
            for element in (self._index.summary(path).elements if found else ())
            for entry in element.attributes
            if isinstance(entry, Entry) and entry.key == attribute
        ]
        return {next((site for start, end, site in spans if start <= each.start(1) < end), None) for each in found}

    def _is_set_in_markup(self, attribute: str) -> bool:
        written = re.compile(rb"%s(?<=\s%s)=" % (_escaped(attribute), _escaped(attribute)))
        return any(written.search(self._index.source(path)) for path in self.writers(attribute))

    def _may_mark_document(self, attribute: str) -> bool:
        """Whether `<html>` or `<body>` may get a `data-` attribute: from a document, a script or a dependency."""
        key = re.sub(r"-(\w)", lambda found: found[1].upper(), attribute.removeprefix("data-"))
        return bool(
            STATE.search(attribute)
            or not self.is_set_in_markup(attribute)
            or any(b"setAttribute" in self._index.source(path) for path in self._quoters(attribute))
            or self._index.containing(f"dataset.{key} =")
            or any(path.endswith(DOCUMENT_SUFFIXES) for path in self.writers(attribute))
        )

    def importing(self, paths: Iterable[str], module: str) -> list[str]:
        resolve, summary = self._resolver.resolve, self._index.summary
        return [
            path for path in paths if any("css" in it and resolve(path, it) == module for it in summary(path).imports)
        ]

    def suits_library(self, package: str, component: str, name: str) -> bool:
        """Whether a class looks like one that this component of a dependency makes."""
        return suits(name, package, component) and (name.startswith("Mui") or not self.writers(name))

    def exported(self, module: str, name: str) -> set[ModuleName]:
        """The classes that `styles[name]` gives, as (module, name). A global one has no module."""
        if (module, name) not in self._exported:
            known = self._locals(module)
            written = [name] if name in known or HOLE in name else [n for n in known if folded(n) == folded(name)]
            found = self._exported[module, name] = {(module, each) for each in written or [name]}
            for value in (value for each in written for value in known.get(each, ())):
                parts = _COMPOSES.fullmatch(value)
                assert parts
                origin = self._resolver.resolve(module, parts[2]) if parts[2] else module * (parts[1] == value.rstrip())
                for composed in parts[1].replace(",", " ").split():
                    found |= self.exported(origin, composed) if origin else {("", composed)}
        return self._exported[module, name]

    def _read_locals(self, module: str) -> dict[str, list[str]]:
        """A module's class names, each with what it `composes`."""
        known: dict[str, list[str]] = {}
        for rule in self._rules_in(module):
            composed = [each.value for each in rule.declarations if each.name == "composes"]
            for selector in rule.selectors:
                for name in re.findall(r"\.([\w-]+)", selector):
                    known.setdefault(name, []).extend(composed)
        return known
