"""An element that evidence shows, as the matcher sees it.

Invariant: what the evidence states outranks the source. The source fills in the rest, and says which CSS module a
generated class name comes from.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from scopekit.graph.interpret.classes import ClassUse, readings
from scopekit.graph.render.nodes import Node
from scopekit.graph.styles.matching import ANYTHING, MAYBE, NO, YES, Subject, name_matches, value_matches
from scopekit.graph.styles.selectors import AttributeTest, ClassTest
from scopekit.graph.styles.subjects import Subjects, Written, is_private
from scopekit.parsers.css.sheet import HOLE, SELF

_CUT = "…"


class Sighting(Protocol):
    """What is needed of `scopekit.locate.evidence.seen.Seen`."""

    tag: str
    elided: bool
    classes: tuple[str, ...]
    all_classes: bool
    all_attributes: bool
    all_children: bool

    @property
    def parent(self) -> Sighting | None: ...
    @property
    def children(self) -> Sequence[Sighting]: ...
    @property
    def attributes(self) -> Mapping[str, str]: ...
    @property
    def texts(self) -> Sequence[str]: ...


class Scene:
    """A sighting and the elements around it, with its ancestors paired to their nodes where classes allow."""

    def __init__(self, subjects: Subjects, node: Node, seen: Sighting) -> None:
        self.subjects = subjects
        self._sighted: dict[Sighting, Sighted] = {}
        self.subject = self._sighted[seen] = Sighted(self, seen, subjects.of(node))
        self._node, self._seen = node, seen

    def of(self, seen: Sighting) -> Sighted:
        if seen not in self._sighted:
            self._sighted[seen] = Sighted(self, seen, self._twins.get(seen))
        return self._sighted[seen]

    @cached_property
    def _twins(self) -> dict[Sighting, Written]:
        nodes, node = [], self._node if self._node.gap else self._node.outer
        while node:
            nodes += [self.subjects.of(node)] if node.classes.uses or node.styled else []
            node = node.outer
        twins, seen = {self._seen: self.subjects.of(self._node)}, self._seen.parent
        while seen:
            at = next((at for at, each in enumerate(nodes) if _could_be(each.node, seen)), None)
            if at is not None:
                twins[seen], nodes = nodes[at], nodes[at + 1 :]
            seen = seen.parent
        return twins

    @cached_property
    def homes(self) -> dict[str, set[str]]:
        """The modules that a generated name, or the hash that a module's names share, is known to stand for."""
        found: dict[str, set[str]] = {}
        for seen, twin in self._twins.items():
            for module, name in twin.classes:
                for shown in _showing(seen, module, name) if module else ():
                    for key in _marks(shown):
                        found.setdefault(key, set()).add(module)
        return found


def _could_be(node: Node, seen: Sighting) -> bool:
    uses = node.classes.uses
    fitting = [use for use in uses if any(map(use.fits, seen.classes))]
    needed = (use for use in uses if use.certain and not use.merged)
    return node.tag in (None, seen.tag) and bool(fitting) and all(use in fitting for use in needed)


def _showing(seen: Sighting, module: str, name: str) -> list[str]:
    return list(filter(ClassUse(name, True, None, module).fits, seen.classes))


def _marks(generated: str) -> list[str]:
    return [generated, *(reading.hash for reading in readings(generated) if reading.hash)]


class Sighted(Subject):
    optional = many = filler = False

    def __init__(self, scene: Scene, seen: Sighting, twin: Written | None) -> None:
        self._scene, self._seen, self._twin = scene, seen, twin

    @property
    def tag(self) -> str | None:
        return self._seen.tag or (self._twin.tag if self._twin else None)

    @property
    def classes(self) -> tuple[str, ...]:
        return self._seen.classes

    @cached_property
    def has_all_classes(self) -> bool:
        return self._seen.all_classes and not any(name.endswith(_CUT) for name in self._seen.classes)

    @cached_property
    def _source(self) -> Subject:
        """What the source says of this very element."""
        twin = self._twin
        return ANYTHING if twin is None else twin if self.is_outermost else twin.inside

    @cached_property
    def is_outermost(self) -> bool:
        """False if it may be an element inside the dependency's component that its node stands for."""
        assert self._twin
        node, shown = self._twin.node, self._seen.classes
        if not node.gap:
            return True
        if any(use.fits(name) for use in node.classes.uses for name in shown):
            return True
        return any(name.endswith(f"{node.name}-root") for name in shown) or (
            node.tag == self._seen.tag and not any(use.certain for use in node.classes.uses)
        )

    def has_class(self, test: ClassTest) -> int:
        seen = self._seen
        if test.name.startswith(SELF[1:]):
            return self._source.has_class(test)
        if test.module:
            return self._has_local(test)
        if test.name in seen.classes:
            return YES
        if HOLE in test.name:
            return max((name_matches(test.name, name) for name in seen.classes), default=NO)
        return NO if self.has_all_classes else self._source.has_class(test)

    def _has_local(self, test: ClassTest) -> int:
        seen, twin = self._seen, self._twin
        written = twin.has_class(test) if twin else NO
        showing = _showing(seen, test.module, test.name)
        if not showing:
            if not self.has_all_classes:
                return self._source.has_class(test)
            # A bundler may be set to generate names that hold nothing of the source's.
            is_legible = not written or not seen.classes or any(map(readings, seen.classes)) or (twin and twin.node.gap)
            return NO if is_legible else written
        if written:
            return YES
        homes = {home for name in showing for key in _marks(name) for home in self._scene.homes.get(key, ())}
        return YES * (test.module in homes) if homes else MAYBE

    def may_gain(self, test: ClassTest, has_others: bool) -> bool:
        return not self.has_all_classes and not is_private(test) and self._source.may_gain(test, has_others)

    def has_attribute(self, test: AttributeTest) -> int:
        seen = self._seen
        if test.name in self._attributes or seen.all_attributes:
            return value_matches(test, self._attributes.get(test.name))
        if test.name == "class" and self.has_all_classes:
            return value_matches(test, " ".join(seen.classes) or None)
        return self._source.has_attribute(test)

    @cached_property
    def _attributes(self) -> dict[str, str]:
        return {name.lower(): value for name, value in self._seen.attributes.items()}

    def has_text(self) -> int:
        return YES * bool(self._seen.texts) if self._seen.all_children else self._source.has_text()

    @cached_property
    def _above(self) -> tuple[Subject, ...]:
        seen, subjects = self._seen, self._scene.subjects
        if self._twin and not (seen.all_attributes and seen.parent) and self._seen.tag not in ("html", "body"):
            return tuple(self._source.ancestors())
        if seen.parent and not seen.elided:
            parent = self._scene.of(seen.parent)
            return (parent, *parent._above)
        return {"html": (), "body": (subjects.html,)}.get(seen.tag, (ANYTHING,))

    def ancestors(self) -> Iterable[Subject]:
        return self._above

    def _siblings(self, step: int) -> Iterable[Subject]:
        seen = self._seen
        if not seen.parent or seen.elided or not seen.parent.all_children:
            return self._source.after() if step > 0 else self._source.before()
        row = seen.parent.children
        at = row.index(seen)
        return map(self._scene.of, row[at + 1 :] if step > 0 else row[:at][::-1])

    def before(self) -> Iterable[Subject]:
        return self._siblings(-1)

    def after(self) -> Iterable[Subject]:
        return self._siblings(1)

    def children(self) -> Iterable[Subject]:
        return map(self._scene.of, self._seen.children) if self._seen.all_children else self._source.children()
