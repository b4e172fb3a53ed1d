"""The nodes that are worth matching a selector against, found from the names in it.

Invariant: an element has a name only if some file spells it, builds it from a template, or uses a dependency that
makes it. A subject with no name is sought inside the nearest step that has one, and else by its tag.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.interpret.classes import readings
from scopekit.graph.libraries.users import users_of_class, users_of_tag
from scopekit.graph.reach.callers import is_test
from scopekit.graph.render.nodes import Node, nodes_in
from scopekit.graph.styles.selectors import Compound, Selector, readable_selectors
from scopekit.graph.styles.subjects import ANY_MODULE
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.styles.loading import Loading
    from scopekit.graph.styles.names import Names
    from scopekit.graph.styles.scripted import ScriptedClasses

MAX_FILES = 100  # That are rendered for one selector.
MAX_SHEETS = 12  # That are asked whether a typed class is a module's.
MAX_GUESSED_FILES = 24  # In which a dependency that is in no table is taken to make a tag.
MAX_INNER_NODES = 1_500  # That are looked at inside the elements which one step of a selector matches.


class _Sources(NamedTuple):
    paths: list[str]
    spellings: tuple[bytes, ...] = ()
    """Where in them; none for anywhere."""


class Prospects:
    def __init__(self, graph: Graph, names: Names, loading: Loading, scripted: ScriptedClasses) -> None:
        self._scripted, self._following = scripted, set[str]()
        self._graph, self._index, self._names, self._loading = graph, graph.index, names, loading

    def of(self, selector: Selector, sheet: str, may_match: Callable[[Node, Selector], int]) -> list[Node]:
        """Only in the packages that can share a page with `sheet`, if that is given."""
        *above, subject = selector.compounds
        if sources := self._sources(subject):
            return self._nodes(sources, sheet)
        by_tag = self._tag_sources(subject.tag)
        for at, compound in reversed(list(enumerate(above))):
            if (sources := self._sources(compound)) and sources.paths and not self._may_be_outside(compound):
                start = selector._replace(compounds=selector.compounds[: at + 1], pseudo_element="")

                def is_anchor(node: Node, start: Selector = start) -> int:
                    return may_match(node, start)

                anchors = self._graph.instances.climb(filter(is_anchor, self._nodes(sources, sheet)), is_anchor)
                is_beside = selector.compounds[at + 1].combinator in "+~"
                inside = self.around(each.parent or each if is_beside else each for each in anchors)
                if anchors and not any(map(self._graph.instances.is_open, anchors)):
                    return inside
                return [*inside, *self._nodes(by_tag, sheet)]
        return self._nodes(by_tag, sheet)

    def around(self, tops: Iterable[Node]) -> list[Node]:
        """Some nodes with all that is inside them."""
        found = list(seen := dict.fromkeys(tops))
        for node in found:
            if len(found) > MAX_INNER_NODES:
                self._graph.spread.cut_offs += 1
                break
            inner = [each for each in nodes_in(node.content, portals=True) if each not in seen]
            seen.update(dict.fromkeys(inner))
            found += inner
        return found

    def _nodes(self, sources: _Sources, sheet: str) -> list[Node]:
        spread = self._graph.spread
        paths = self._loading.near(sheet, [path for path in sources.paths if not is_test(path)])
        spread.cut_offs += len(paths) > MAX_FILES
        each = (list(spread.of_text(path, sources.spellings)) or spread.of_file(path) for path in paths[:MAX_FILES])
        return spread.nodes(view for views in each for view in views)

    def _may_be_outside(self, compound: Compound) -> bool:
        """Whether it may be the document's own element, or get its name from a script."""
        names, named = (
            self._names,
            [*(("class", it.name) for it in compound.classes), *(("id", it) for it in compound.ids)],
        )
        is_theme = any(word in name for _, name in named for word in ("dark", "light", "theme"))
        is_given = any(names.is_in_document(*each) or names.is_scripted(each[1]) for each in named)
        return not named or is_theme or is_given or compound.tag in ("html", "body")

    def _sources(self, compound: Compound) -> _Sources | None:
        """The files that may give an element the rarest of a compound's names; None if it has no name."""
        for test in compound.classes:
            if test.module not in ("", ANY_MODULE):
                return _Sources(self._loading.users_of_module(test.module))
        names = [test.name for test in compound.classes] + list(compound.ids)
        names += [test.value for test in compound.attributes if test.operator == "=" and test.name != "type"]
        names += [test.name for test in compound.attributes if test.name.startswith("data-") and not names]
        found = [self._spellers(name) for name in names if HOLE not in name and name.strip()]
        for pseudo in compound.pseudos if not found else ():
            each = [self._sources(inner.compounds[-1]) for inner in pseudo.selectors]
            if pseudo.name in ("is", "where") and all(each):
                return _Sources(sorted({path for it in each if it for path in it.paths}))
        return min(found, key=lambda it: (not it.paths, len(it.paths)), default=None)

    def _spellers(self, name: str) -> _Sources:
        """Whole, as a module's export, in two parts, or as the start of a template."""
        index, writers = self._index, self._names.writers
        local = [name, *(reading.name for reading in readings(name))]
        words = {*local, *(re.sub(r"-+(\w)", lambda found: found[1].upper(), each) for each in local)}
        paths = {path for each in words for path in writers(each)}
        cuts = list(re.finditer(r"(?<=[^\W_]{2})[-_]+", name))
        for cut in cuts[-1:] if paths else cuts:
            if builders := index.mentioning(name[: cut.end()] + "${"):
                paths.update(builders)
                words.add(name[: cut.end()] + "${")
        for cut in () if paths else cuts:
            if builders := sorted(
                writers(name[: cut.start()]).intersection(index.containing("}" + name[cut.start() :]))
            ):
                paths.update(builders)
                words.add("}" + name[cut.start() :])
        sheets = [path for each in local for path in index.mentioning(each) if path.endswith(STYLE_SUFFIXES)]
        modules = filter(self._loading.is_module, sheets[:MAX_SHEETS])
        others = {user for module in modules for user in self._loading.users_of_module(module)}
        others.update(self._scripted_users(name))
        if others - paths:
            return _Sources(sorted(paths | others))
        if users := users_of_class(index, name, is_written=bool(writers(name))):
            return _Sources(list(dict.fromkeys([*sorted(paths), *users])))
        return _Sources(sorted(paths), tuple(each.encode(errors="replace") for each in words))

    def _scripted_users(self, name: str) -> Iterator[str]:
        """The files with the elements that a script may give a class."""
        for path, receiver in self._scripted.givers_of(name):
            yield from (path, *self._graph.resolver.importers(path))
            for selector in readable_selectors(receiver, "") if name not in self._following else ():
                self._following.add(name)
                subject = selector.compounds[-1]
                yield from (self._sources(subject) or self._tag_sources(subject.tag)).paths
                self._following.discard(name)

    def _tag_sources(self, tag: str) -> _Sources:
        index = self._index
        if not tag or HOLE in tag:
            return _Sources(index.markup_files())
        name = re.escape(tag.encode(errors="replace"))
        written = re.compile(rb"""(?:[<.'"]%s|\b%s)\b""" % (name, name.capitalize()))
        spelled = sorted({*index.mentioning(tag), *index.mentioning(tag.capitalize())})
        paths = [path for path in spelled if len(spelled) > 4 * MAX_FILES or written.search(index.source(path))]
        known = [*paths, *users_of_tag(index, tag)]
        return _Sources(list(dict.fromkeys([*known, *index.markup_files()[: max(0, MAX_GUESSED_FILES - len(known))]])))
