"""The nodes that are worth matching a selector against, found from the names in it.

Invariant: an element has a name only if some file spells it, builds it from a template, or uses a dependency that
makes it. A subject with no name is sought inside the nearest step that has one, and else by its tag.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from scopekit.graph.interpret.classes import readings
from scopekit.graph.libraries.users import users_of_class, users_of_tag
from scopekit.graph.reach.callers import is_test
from scopekit.graph.reach.effort import INSTANCE_STEPS
from scopekit.graph.reach.spread import Span
from scopekit.graph.render.nodes import Node, nodes_in
from scopekit.graph.styles.selectors import Compound, Selector, readable_selectors
from scopekit.graph.styles.subjects import ANY_MODULE, is_private
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import STYLE_SUFFIXES
from scopekit.parsers.summary import Element, Entry, Literal

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.styles.loading import Loading
    from scopekit.graph.styles.names import Names
    from scopekit.graph.styles.scripted import ScriptedClasses

MAX_STEPS = 3_000  # That finding the nodes for one selector may take.
MAX_READ_FILES = 400  # Of a name that more files hold, the text is searched only if the selector has no rarer one.
MAX_SHEETS = 12  # That are asked whether a typed class is a module's.
MAX_GUESSED_FILES = 24  # In which a dependency that is in no table is taken to make a tag.
MAX_INNER_NODES = 1_500  # That are looked at inside the elements which one step of a selector matches.


class _Sources(NamedTuple):
    paths: list[str]
    spellings: tuple[bytes, ...] = ()
    """Where in them; none for anywhere."""
    whole: Collection[str] = ()
    """Those in which it may be anywhere, whatever they spell."""


@lru_cache(256)
def _word(spelling: bytes) -> re.Pattern[bytes]:
    """Not as a part of a longer name. It starts with fixed text, which is many times quicker."""
    text = re.escape(spelling)
    before = rb"(?<![\w-]%s)" % text if spelling[:1].isalnum() else b""
    return re.compile(text + before + rb"(?![\w-])" * spelling[-1:].isalnum())


def spelled_in(source: bytes, spellings: Iterable[bytes]) -> list[Span]:
    return sorted(found.span() for each in spellings if each for found in _word(each).finditer(source))


def _line_of(source: bytes, span: Span) -> Span:
    end = source.find(b"\n", span[1])
    return source.rfind(b"\n", 0, span[0]) + 1, end if end >= 0 else len(source)


class Prospects:
    def __init__(self, graph: Graph, names: Names, loading: Loading, scripted: ScriptedClasses) -> None:
        self._scripted, self._following = scripted, set[str]()
        self._graph, self._index, self._names, self._loading = graph, graph.index, names, loading

    def of(self, selector: Selector, sheet: str, may_match: Callable[[Node, Selector], int]) -> list[Node]:
        """Only in the packages that can share a page with `sheet`, if that is given."""
        *above, subject = selector.compounds
        if sources := self._sources(subject):
            return self._nodes(sources, subject, sheet)
        for at, compound in reversed(list(enumerate(above))):
            if (sources := self._sources(compound)) and sources.paths and not self._may_be_outside(compound):
                start = selector._replace(compounds=selector.compounds[: at + 1], pseudo_element="")

                def is_anchor(node: Node, start: Selector = start) -> int:
                    return may_match(node, start)

                named = self._nodes(sources, compound, sheet)
                anchors = self._graph.instances.climb(filter(is_anchor, named), is_anchor)
                is_beside = selector.compounds[at + 1].combinator in "+~"
                inside = self.around(each.parent or each if is_beside else each for each in anchors)
                if anchors and not any(map(self._graph.instances.is_open, anchors)):
                    return inside
                return [*inside, *self._nodes(self._tag_sources(subject.tag), subject, sheet)]
        return self._nodes(self._tag_sources(subject.tag), subject, sheet)

    def around(self, tops: Iterable[Node]) -> list[Node]:
        """Some nodes with all that is inside them."""
        found = list(seen := dict.fromkeys(tops))
        for node in found:
            if len(found) > MAX_INNER_NODES or self._graph.effort.is_spent:
                self._graph.spread.cut_offs += 1
                break
            inner = [each for each in nodes_in(node.content, portals=True) if each not in seen]
            seen.update(dict.fromkeys(inner))
            found += inner
            self._graph.effort.steps += INSTANCE_STEPS * len(inner)
        return found

    def _nodes(self, sources: _Sources, compound: Compound, sheet: str) -> list[Node]:
        """The likeliest first, since the steps may not last for all."""
        spread, may_be = self._graph.spread, self._first_test(compound)
        paths = self._loading.near(sheet, [path for path in sources.paths if not is_test(path)])
        found: list[Node] = []
        with self._graph.effort.within(MAX_STEPS):
            for path, spans in self._places(sources._replace(paths=paths), compound):
                if spread.is_spent():
                    break
                found += spread.given(path, spans, may_be) if spans else spread.nodes(spread.of_file(path))
        return list(dict.fromkeys(found))

    def _places(self, sources: _Sources, compound: Compound) -> Iterator[tuple[str, list[Span]]]:
        """The lines that spell a compound as markup would, then those with all its names, then the rest.

        No span stands for a whole file.
        """
        index, classes = self._index, [it.name for it in compound.classes]
        pairs = [*(("id", it) for it in compound.ids), *((it.name, it.value) for it in compound.attributes if it.value)]
        as_markup = (*classes, *(f'{name}="{value}"' for name, value in pairs))
        done: dict[str, set[Span]] = {}
        holders: set[str] = set()
        for wanted in dict.fromkeys([as_markup, (*classes, *(value for _, value in pairs))]):
            names = [name for name in wanted if name.strip() and HOLE not in name]
            holders = set(sources.paths).intersection(*map(index.mentioning, names)) if names else set()
            texts = [name.encode(errors="replace") for name in names]
            for path in filter(holders.__contains__, sources.paths):
                source = index.source(path)
                spans = [
                    span
                    for span in spelled_in(source, sources.spellings or texts[:1])
                    if span not in done.get(path, ())
                    and all(_word(text).search(source, *_line_of(source, span)) for text in texts)
                ]
                if spans:
                    done.setdefault(path, set()).update(spans)
                    yield path, spans
        for path in sorted(sources.paths, key=lambda it: it not in holders):
            spans = [] if path in sources.whole else spelled_in(index.source(path), sources.spellings)
            rest = [span for span in spans if span not in done.get(path, ())]
            if rest or not spans:
                yield path, rest

    def _first_test(self, compound: Compound) -> Callable[[Element], bool]:
        """Whether a DOM element may match, judged by how it is written."""

        @cache
        def is_added(name: str) -> bool:
            return self._names.is_scripted(name) or any(self._scripted.givers_of(name))

        def may_be(element: Element) -> bool:
            tag = str(element.tag).lower()
            if compound.tag not in ("", tag) and HOLE not in compound.tag:
                return False
            entries = [each for each in element.attributes if type(each) is Entry]
            written = [each.value for each in entries if each.key in ("className", "class")]
            if len(entries) < len(element.attributes) or len(written) != 1 or tag in ("html", "body"):
                return True
            if type(written[0]) is not Literal or HOLE in (text := str(written[0].value)):
                return True
            plain = (it.name for it in compound.classes if not is_private(it) and HOLE not in it.name)
            return all(map(is_added, set(plain).difference(text.split())))

        return may_be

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
        counts = {name: len(self._index.mentioning(name)) for name in names if HOLE not in name and name.strip()}
        most = max(MAX_READ_FILES, min(filter(None, counts.values()), default=0))
        found = [self._spellers(name) for name, count in counts.items() if count <= most]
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
        users = sorted(others) if others - paths else users_of_class(index, name, is_written=bool(writers(name)))
        spellings = tuple(each.encode(errors="replace") for each in sorted(words))
        return _Sources(list(dict.fromkeys([*sorted(paths), *users])), spellings, {*others, *users})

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
        paths = [path for path in spelled if len(spelled) > MAX_READ_FILES or written.search(index.source(path))]
        known = [*paths, *users_of_tag(index, tag)]
        return _Sources(list(dict.fromkeys([*known, *index.markup_files()[: max(0, MAX_GUESSED_FILES - len(known))]])))
