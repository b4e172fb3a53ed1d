"""Nodes, as the matcher sees them.

Invariant: what surrounds the project's own elements is never taken to be empty. A dependency's component has elements
inside it, a root has a document above it, and a component that nothing is seen to use may stand anywhere.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from scopekit.graph.interpret.classes import ClassUse, class_prop, classes_in, folded
from scopekit.graph.interpret.values import (
    Const,
    Joined,
    Obj,
    StyledClass,
    Value,
    is_opaque,
    options,
    spelled_as,
    spellings,
)
from scopekit.graph.libraries.vocabulary import tags_of
from scopekit.graph.render.nodes import Node, Text, leaves
from scopekit.graph.styles.matching import MAYBE, NO, YES, Subject, agreed, name_matches, value_matches
from scopekit.graph.styles.names import STATE, ModuleName, Names
from scopekit.graph.styles.scripted import ScriptedClasses
from scopekit.graph.styles.selectors import AttributeTest, ClassTest
from scopekit.parsers.css.sheet import HOLE, SELF
from scopekit.parsers.summary import Entry, Literal

ANY_MODULE = "*"
"""The module of a class that a user typed: it may be global, local to any module, or a generated name."""
_PROPS = {"for": "htmlfor", "value": "defaultvalue", "checked": "defaultchecked"}
_ONLY_AS_WRITTEN = ("id", "data-testid", "data-test", "data-cy", "name", "alt", "placeholder")
_ENUMERATED = ("contenteditable", "draggable", "spellcheck")
_EXCLUSIVE = (
    {"block", "inline", "inline-block", "flex", "inline-flex", "grid", "inline-grid", "table", "contents", "hidden"},
    {"static", "relative", "absolute", "fixed", "sticky"},
)
_CONTAINERS = ("div", "main", "section")


def styled_name(layer: StyledClass) -> str:
    """What stands for a generated class in the selectors of CSS-in-JS. It is the same for every run of one template."""
    written = next((style for style in layer.styles if getattr(style, "path", "")), None)
    key = (written.path, written.start) if written else id(layer)  # type: ignore[attr-defined]
    return f"{SELF[1:]}{abs(hash(key))}"


class Subjects:
    """Gives each node one subject, so that the matcher can remember its answers."""

    def __init__(self, names: Names, scripted: ScriptedClasses | None = None) -> None:
        self.names, self.scripted = names, scripted
        self._written: dict[Node, Written] = {}
        self.html = Outside(names, "html", ())
        self.body = Outside(names, "body", (self.html,))
        self.shell = Outside(names, None, (self.body, self.html))

    def of(self, node: Node) -> Written:
        if node not in self._written:
            self._written[node] = Written(self, node)
        return self._written[node]


class Outside(Subject):
    """`<html>`, `<body>`, or (with no tag) what a document has between those and a React root or portal."""

    def __init__(self, names: Names, tag: str | None, above: tuple[Subject, ...]) -> None:
        self._names, self._tag, self._above = names, tag, above

    @property
    def tag(self) -> str | None:
        return self._tag

    @property
    def filler(self) -> bool:
        return self._tag is None

    optional = many = filler

    def is_tag(self, tag: str) -> int:
        return YES * (tag == self._tag) if self._tag else MAYBE * (tag in _CONTAINERS)

    def has_class(self, test: ClassTest) -> int:
        if is_private(test):
            return NO
        name, names = test.name, self._names
        is_theme = self._tag is not None and any(word in name for word in ("dark", "light", "theme"))
        return MAYBE * (is_theme or names.is_in_document("class", name) or names.is_scripted(name))

    def may_gain(self, test: ClassTest, has_others: bool) -> bool:
        return not is_private(test)

    def has_attribute(self, test: AttributeTest) -> int:
        if test.name == "id" and test.operator == "=":
            return MAYBE * (self._names.is_in_document("id", test.value) or not self._names.writers(test.value))
        if test.name.startswith("data-"):
            return MAYBE * self._names.may_mark_document(test.name)
        return MAYBE * (test.name.startswith("aria-") or test.name in ("class", "dir", "lang", "style", "id"))

    def ancestors(self) -> Iterable[Subject]:
        return self._above if self._tag else (self, *self._above)

    def before(self) -> Iterable[Subject]:
        return () if self._tag == "html" else (self,) if self._tag is None else (Subject(),)

    after = before


def is_private(test: ClassTest) -> bool:
    """Only code that imports its module or its template can use this class."""
    return test.module not in ("", ANY_MODULE) or test.name.startswith(SELF[1:]) or test.name == HOLE


class Unseen(Subject):
    """Elements that no node stands for, beside or above one: a dependency's own, or those of unknown callers."""

    def __init__(self, near: Written, above: Iterable[Subject], is_library: bool) -> None:
        self._near, self._is_library = near, is_library
        self._above = (self, *above)

    def is_tag(self, tag: str) -> int:
        return MAYBE * (self._near.may_make(tag) if self._is_library else tag not in ("html", "body"))

    def has_class(self, test: ClassTest) -> int:
        near = self._near
        if self._is_library:
            return MAYBE * (near.library_may_add(test) or near.is_handed(test))
        return MAYBE * (not is_private(test) or test.module in near.modules)

    def may_gain(self, test: ClassTest, has_others: bool) -> bool:
        return not is_private(test)

    def has_attribute(self, test: AttributeTest) -> int:
        return MAYBE * (not self._is_library or self._near.library_may_set(test))

    def ancestors(self) -> Iterable[Subject]:
        return self._above

    def children(self) -> Iterable[Subject]:
        return (self, *self._near.written_children) if self._is_library else (Subject(),)


class Written(Subject):
    """A node. Of a dependency's component, its outermost element."""

    def __init__(self, subjects: Subjects, node: Node) -> None:
        self._subjects, self._names, self.node = subjects, subjects.names, node
        self._has: dict[ClassTest, int] = {}

    @property
    def optional(self) -> bool:
        return self.node.optional or self.node.gap

    @property
    def many(self) -> bool:
        return self.node.many or self.node.gap

    @property
    def filler(self) -> bool:
        return self.node.gap

    @property
    def tag(self) -> str | None:
        return self.node.tag

    def is_tag(self, tag: str) -> int:
        return MAYBE * self.may_make(tag) if self.node.tag is None else YES * (self.node.tag == tag)

    def may_make(self, tag: str) -> bool:
        """Of the elements that the source does not show: its own, if its tag is unknown, and those inside it."""
        return tag not in ("html", "body") and (self._tags is None or tag in self._tags)

    @cached_property
    def _tags(self) -> frozenset[str] | None:
        return tags_of(self.node) if self.node.gap or self.node.tag is None else None

    @cached_property
    def sites(self) -> frozenset[tuple[str, int]]:
        return frozenset(self.node.identity)

    @cached_property
    def files(self) -> frozenset[str]:
        """Those that can have given it a prop."""
        return frozenset(path for path, _ in self.sites)

    @cached_property
    def classes(self) -> dict[ModuleName, int]:
        """With `composes` followed."""
        found: dict[ModuleName, int] = {}
        uses = self.node.classes.uses
        for at, use in enumerate(uses):
            is_kept = use.certain and not (
                use.merged and any(_may_displace(it.name, use.name) for it in uses[at + 1 :])
            )
            for key in self._names.exported(use.module, use.name) if use.module else [("", use.name)]:
                found[key] = max(found.get(key, NO), YES if is_kept and HOLE not in use.name else MAYBE)
        scripted = self._subjects.scripted
        for change, names in scripted.changes_to(self.node) if scripted else ():
            if change.overwrites and change.receiver.kind != "unknown":
                found = dict.fromkeys(found, MAYBE)
            for module, name in names:
                for key in self._names.exported(module, name) if module else [("", name)]:
                    if change.removes if key in found else change.adds:
                        found[key] = MAYBE
        return found

    @cached_property
    def patterns(self) -> list[ModuleName]:
        return [key for key in self.classes if HOLE in key[1]]

    @cached_property
    def modules(self) -> frozenset[str]:
        """The CSS modules that it, or an element around it, takes a class from."""
        outer = self.node.outer
        own = frozenset(module for module, _ in self.classes if module)
        return own | self._subjects.of(outer).modules if outer else own

    @property
    def prop_class(self) -> str:
        """What stands for the class that is generated from its `css` or `sx`."""
        return f"{SELF[1:]}{id(self.node)}"

    def has_class(self, test: ClassTest) -> int:
        if test not in self._has:
            self._has[test] = self._has_class(test)
        return self._has[test]

    def _has_class(self, test: ClassTest) -> int:
        name, module = test
        if name.startswith(SELF[1:]):
            return YES * (name == self.prop_class or any(styled_name(layer) == name for layer in self.node.styled))
        if name == HOLE:
            return NO
        if module == ANY_MODULE:
            generated = (has for (home, each), has in self.classes.items() if home and _reads_as(home, each, name))
            return max(self.has_class(ClassTest(name, "")), max(generated, default=NO))
        if HOLE in name:
            return max((name_matches(name, each) for home, each in self.classes if home == module), default=NO)
        if has := self.classes.get((module, name)):
            return has
        if any(home == module and spelled_as(each, name) for home, each in self.patterns):
            return MAYBE
        return MAYBE * (self.library_may_add(test) or (self.node.classes.open and self._may_be_given(test)))

    def _may_be_given(self, test: ClassTest) -> bool:
        if test.module:
            return self._names.is_spelled_in(self._names.importing(self.files, test.module), test.name)
        return self._names.may_reach(self.sites, "className", test.name)

    def library_may_add(self, test: ClassTest) -> bool:
        node = self.node
        return (
            bool(node.library)
            and not is_private(test)
            and self._names.suits_library(node.library, node.name, test.name)
        )

    @cached_property
    def handed(self) -> list[ClassUse]:
        """The classes in props such as `contentClassName` or `classes`, for a dependency's inner elements."""
        values = [
            field.value
            for key, field in self.node.props.fields.items()
            if "class" in key.lower() and key not in ("class", "className")
        ]
        values += [field.value for value in values if type(value) is Obj for field in value.fields.values()]
        return [use for value in values for use in classes_in(value).uses] if self.node.gap else []

    def is_handed(self, test: ClassTest) -> bool:
        return any(spelled_as(use.name, test.name) and test.module in (use.module, ANY_MODULE) for use in self.handed)

    def may_gain(self, test: ClassTest, has_others: bool) -> bool:
        if is_private(test):
            return False
        node, name = self.node, test.name
        if node.tag in ("html", "body") or self._names.is_scripted(name):
            return True
        return bool(node.library) and (bool(STATE.search(name)) or (has_others and not self._names.writers(name)))

    def has_attribute(self, test: AttributeTest) -> int:
        node = self.node
        if test.name == "class":
            return self._has_class_text(test)
        wanted = {folded(test.name), _PROPS.get(test.name)}
        given = [field.value for key, field in node.props.fields.items() if folded(key) in wanted]
        is_own = test.name in _ONLY_AS_WRITTEN or test.name.startswith("data-")
        if given:
            choices = [option for value in given for option in options(value)]
            if is_own and node.props.open and self._is_always_literal(test.name):
                # What is unknown comes from a spread, which has the attribute only if some code puts it there.
                choices = [option for option in choices if type(option) is Const] or choices
            found = agreed(outcome for option in choices for outcome in _gives(test, option))
            if not found and is_own and node.props.open:
                return MAYBE * self._may_be_spread(test)
            return min(found, MAYBE) if node.gap and not test.name.startswith(("id", "data-", "aria-")) else found
        if node.tag in ("html", "body"):
            return NO if test.name == "id" else self._subjects.html.has_attribute(test)
        is_spread = node.props.open and (not is_own or self._may_be_spread(test))
        return MAYBE * (is_spread or (bool(node.library) and self.library_may_set(test)))

    def _is_always_literal(self, attribute: str) -> bool:
        entries = (entry for site in (self.node.site, *self.node.site.callers()) for entry in site.element.attributes)
        return all(type(entry.value) is Literal for entry in entries if type(entry) is Entry and entry.key == attribute)

    def _may_be_spread(self, test: AttributeTest) -> bool:
        if test.operator == "=" and test.value:
            return self._names.may_reach(self.sites, test.name, test.value)
        return self._names.is_spelled_in(self.files, test.name)

    def library_may_set(self, test: AttributeTest) -> bool:
        name = test.name
        if name == "class":
            return self.library_may_add(ClassTest(test.value.strip(), "")) or not test.operator
        if name in _ONLY_AS_WRITTEN:
            return False
        return not name.startswith("data-") or name == "data-state" or not self._names.is_set_in_markup(name)

    def _has_class_text(self, test: AttributeTest) -> int:
        node = self.node
        if test.operator == "~=":
            return self.has_class(ClassTest(test.value, ""))
        found = agreed(outcome for option in options(class_prop(node.props)) for outcome in _gives(test, option))
        if found == MAYBE and test.operator == "*=" and " " not in test.value and not self.patterns:
            found = max((has for (_, name), has in self.classes.items() if test.value in name), default=NO)
            return max(found, MAYBE * node.classes.open)
        return max(found, MAYBE * (bool(node.library) and self.library_may_set(test)))

    def has_text(self) -> int:
        content = self.node.content
        if any(type(part) is Text and type(part.value) is Const for part in content):
            return MAYBE if self.node.gap else YES
        return MAYBE * (bool(self.node.library) or any(type(leaf) is Text for leaf in leaves(content)))

    @cached_property
    def inside(self) -> Unseen:
        """A dependency's inner elements."""
        return Unseen(self, (self, *self._above), is_library=True)

    @cached_property
    def _above(self) -> tuple[Subject, ...]:
        node, subjects = self.node, self._subjects
        if node.parent:
            parent = subjects.of(node.parent)
            return tuple(parent.inside.ancestors()) if node.parent.gap else (parent, *parent._above)
        if node.tag in ("html", "body"):
            return () if node.tag == "html" else (subjects.html,)
        document = subjects.shell.ancestors()
        return tuple(
            Unseen(self, document, is_library=False).ancestors() if node.stray and not node.outer else document
        )

    def ancestors(self) -> Iterable[Subject]:
        return self._above

    @cached_property
    def written_children(self) -> list[Written]:
        return [self._subjects.of(child) for child in self.node.children]

    @cached_property
    def _row(self) -> list[Subject]:
        """Its children, with room for more wherever its content is not known."""
        unknown = Unseen(self, (self, *self._above), is_library=True)
        if self.node.gap:
            return [self.inside, *(each for child in self.written_children for each in (child, self.inside))]
        found = (leaf for leaf in leaves(self.node.content) if type(leaf) is Node or is_opaque(leaf.value))  # type: ignore[union-attr]
        return [self._subjects.of(leaf) if type(leaf) is Node else unknown for leaf in found]

    @cached_property
    def _positions(self) -> dict[Subject, int]:
        return {child: at for at, child in enumerate(self._row)}

    def children(self) -> Iterable[Subject]:
        return self._row

    def before(self) -> Iterable[Subject]:
        return self._siblings(-1)

    def after(self) -> Iterable[Subject]:
        return self._siblings(1)

    def _siblings(self, step: int) -> Iterator[Subject]:
        if self.node.parent is None:
            yield from self._above[:1] if self.node.tag != "html" else ()
            return
        parent = self._subjects.of(self.node.parent)
        row, at = parent._row, parent._positions.get(self)
        if at is None:  # Its parent has too many components to render them all.
            yield Subject()
            return
        if self.node.many:  # Another turn of its loop, which may hold any of the repeated siblings.
            yield from (each for each in row if each.many)
        yield from (row[other] for other in range(at + step, len(row) if step > 0 else -1, step))


def _may_displace(later: str, earlier: str) -> bool:
    """Whether tailwind-merge may take two classes to set the same thing, as `p-4` after `px-2` does."""
    (variants, _, strong), (same, _, weak) = later.rpartition(":"), earlier.rpartition(":")
    if variants != same:
        return False
    family, dash, _ = strong.lstrip("-").partition("-")
    is_related = bool(dash) and "-" in weak and (weak.lstrip("-").startswith(family) or family in ("size", "inset"))
    return is_related or any(strong in group and weak in group for group in _EXCLUSIVE)


def _reads_as(module: str, name: str, typed: str) -> bool:
    return (HOLE not in name and folded(name) == folded(typed)) or ClassUse(name, True, None, module).fits(typed)


def _gives(test: AttributeTest, value: Value) -> Iterator[int]:
    """How a test turns out for each text that a prop may become."""
    if type(value) is Const and not isinstance(value.value, str):
        is_spelled = value.value is not None and (test.name.startswith(("data-", "aria-")) or test.name in _ENUMERATED)
        text = value.text if is_spelled or type(value.value) in (int, float) else "" if value.value else None
        yield value_matches(test, text)
        return
    for text in spellings(value):
        if HOLE not in text:
            yield value_matches(test, text)
        elif not test.operator:
            yield YES if isinstance(value, Joined) else MAYBE
        else:
            yield MAYBE * (test.operator != "=" or test.ignore_case or spelled_as(text, test.value))
