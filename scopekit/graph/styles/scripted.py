"""The classes that scripts put on an element, or take off it, through the DOM.

Invariant: such a class is never certain. Where a script does not say which element it has, the class may go to any in
its own file, and to those with a `ref` in the files that import it. `Names.is_scripted` covers the rest of the page.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.graph.index.derived import derived
from scopekit.graph.index.spelling import CLASS_ASSIGNMENT_WORD
from scopekit.graph.interpret.values import spellings
from scopekit.graph.reach.callers import is_test
from scopekit.graph.styles.selectors import readable_selectors
from scopekit.parsers.class_changes import ClassChange, class_changes
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, STYLE_SUFFIXES
from scopekit.parsers.summary import Entry, Import, Literal

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.nodes import Node
    from scopekit.graph.resolve.imports import Resolver
    from scopekit.graph.styles.names import ModuleName

_Change = tuple[str, ClassChange]


class ScriptedClasses:
    def __init__(self, index: Index, resolver: Resolver) -> None:
        self._index, self._resolver = index, resolver
        self.memory = index.memory
        self._imported: dict[str, list[str]] = {}

    def changes_to(self, node: Node) -> Iterator[tuple[ClassChange, list[ModuleName]]]:
        """Each change that may be made to the node, with the classes that it names."""
        if self._by_file:
            for path, change in (*self._selecting(node), *self._holding(node)):
                yield change, list(self._named(path, change))

    def givers_of(self, name: str) -> Iterator[tuple[str, str]]:
        """Each script that may set a class, with the selector by which it finds the element, if it has one."""
        for path, changes in self._by_file.items():
            for change in changes if name.encode(errors="replace") in self._index.source(path) else ():
                if any(each == name for _, each in self._named(path, change)):
                    yield path, change.receiver.text if change.receiver.kind == "selector" else ""

    @cached_property
    def _by_file(self) -> dict[str, tuple[ClassChange, ...]]:
        return self._changes()

    @derived
    def _changes(self) -> dict[str, tuple[ClassChange, ...]]:
        index = self._index
        paths = {path for word in ("classList", "setAttribute") for path in index.mentioning(word)}
        paths.update(index.with_phrase(CLASS_ASSIGNMENT_WORD))
        scripts = (path for path in sorted(paths) if not path.endswith(STYLE_SUFFIXES) and not is_test(path))
        return {path: found for path in scripts if (found := index.parsed("class-changes", path, class_changes))}

    @cached_property
    def _by_subject(self) -> dict[str, list[_Change]]:
        """The changes to what a selector finds, under one thing that it asks of the element."""
        found: dict[str, list[_Change]] = {}
        for path, changes in self._by_file.items():
            for change in (each for each in changes if each.receiver.kind == "selector"):
                for selector in readable_selectors(change.receiver.text, ""):
                    last = selector.compounds[-1]
                    keys = [*(f"#{name}" for name in last.ids), *(f".{test.name}" for test in last.classes)]
                    keys += [*(f"[{test.name}" for test in last.attributes), last.tag]
                    found.setdefault(keys[0], []).append((path, change))
        return found

    def _selecting(self, node: Node) -> Iterator[_Change]:
        if self._by_subject:
            keys = [node.tag or "", *(f".{use.name}" for use in node.classes.uses)]
            keys += [
                *(f"#{name}" for name in spellings(node.attribute("id"))),
                *(f"[{key}" for key in node.props.fields),
            ]
            yield from (change for key in keys for change in self._by_subject.get(key, ()))

    def _holding(self, node: Node) -> Iterator[_Change]:
        """The changes by code that has the element itself. A caller's `ref` may be forwarded to it."""
        has_ref = "ref" in node.props.fields
        for site in (node.site, *node.site.callers()) if has_ref else (node.site,):
            entries = [entry for entry in site.element.attributes if type(entry) is Entry]
            ref = next((entry for entry in entries if entry.key == "ref"), None)
            written = self._index.source(site.path)[ref.start + len("ref") : ref.end] if ref else b""
            for change in self._by_file.get(site.path, ()):
                kind, name = change.receiver
                if kind == "ref":
                    reaches = name in re.findall(r"[\w$]+", written.decode(errors="replace"))
                elif kind == "event":
                    reaches = site is node.site and any(str(entry.key).startswith("on") for entry in entries)
                else:
                    reaches = kind == "unknown" and (site is node.site or ref is not None)
                if reaches:
                    yield site.path, change
            # A hook is handed a ref, or makes one.
            for path in self._scripts_imported_by(site.path) if ref else ():
                yield from ((path, each) for each in self._by_file[path] if each.receiver.kind in ("ref", "unknown"))

    def _scripts_imported_by(self, path: str) -> list[str]:
        if path not in self._imported:
            index = self._index
            found = (self._resolver.resolve(path, specifier) for specifier in index.summary(path).imports)
            self._imported[path] = [it for it in found if it in self._by_file and not index.summary(it).elements]
        return self._imported[path]

    def _named(self, path: str, change: ClassChange) -> Iterator[ModuleName]:
        yield from (("", name) for name in change.names)
        for variable, key in change.references if not path.endswith(DOCUMENT_SUFFIXES) else ():
            value = self._index.summary(path).bindings.get(variable)
            if type(value) is Literal and isinstance(value.value, str):
                yield from (("", name) for name in value.value.split())
            elif type(value) is Import and key:
                sheet = self._resolver.resolve(path, value.specifier)
                yield from [(sheet, key)] if sheet and sheet.endswith(STYLE_SUFFIXES) else ()
