"""Match a selector against an element that is only partly known.

Invariant: YES and NO hold however the unknown parts turn out; anything else is MAYBE. The three are ordered, so
"and" is `min` and "or" is `max`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from scopekit.graph.styles.selectors import AttributeTest, ClassTest, Compound, Pseudo, Selector
from scopekit.parsers.css.sheet import HOLE

NO, MAYBE, YES = 0, 1, 2
MAX_DESCENDANTS = 60  # That `:has()` searches. An element with more may have anything below its children.

_FORM_CONTROLS = {"button", "input", "select", "textarea", "option", "optgroup", "fieldset"}
_EDGES = {
    "first-child": ("nth-child",),
    "last-child": ("nth-last-child",),
    "only-child": ("nth-child", "nth-last-child"),
    "first-of-type": ("nth-of-type",),
    "last-of-type": ("nth-last-of-type",),
    "only-of-type": ("nth-of-type", "nth-last-of-type"),
}
# pseudo-class: (the tags that can be in that state, the attribute that decides it, whether it must be present)
_BY_ATTRIBUTE = {
    "disabled": (_FORM_CONTROLS, "disabled", True),
    "enabled": (_FORM_CONTROLS, "disabled", False),
    "required": ({"input", "select", "textarea"}, "required", True),
    "optional": ({"input", "select", "textarea"}, "required", False),
    "any-link": ({"a", "area"}, "href", True),
}
_STATE_NEEDS_TAG = {
    "checked": {"input", "option"},
    "indeterminate": {"input", "progress"},
    "link": {"a", "area"},
    "visited": {"a", "area"},
    "placeholder-shown": {"input", "textarea"},
    "-moz-placeholder": {"input", "textarea"},
    "-ms-input-placeholder": {"input", "textarea"},
    "autofill": {"input", "select", "textarea"},
    "-webkit-autofill": {"input", "select", "textarea"},
    "host": set[str](),
}
_STRUCTURAL = {"is", "where", "not", "has", "root", "empty", *_EDGES, *_BY_ATTRIBUTE}


class Subject:
    """An element as the matcher sees it. This base knows nothing, so it stands for any run of unknown elements."""

    __slots__ = ()

    @property
    def optional(self) -> bool:
        """It may be missing from among its siblings."""
        return True

    @property
    def many(self) -> bool:
        """It may stand several times in a row."""
        return True

    @property
    def filler(self) -> bool:
        """It may be missing from among an element's ancestors."""
        return True

    @property
    def tag(self) -> str | None:
        return None

    def is_tag(self, tag: str) -> int:
        return MAYBE if self.tag is None else YES * (self.tag == tag)

    def has_class(self, test: ClassTest) -> int:
        return MAYBE

    def may_gain(self, test: ClassTest, has_others: bool) -> bool:
        """Whether code may add a class that it lacks. Asked only if the selector names it by a tag, id or class too."""
        return False

    def has_attribute(self, test: AttributeTest) -> int:
        return MAYBE

    def has_text(self) -> int:
        return MAYBE

    def ancestors(self) -> Iterable[Subject]:
        """Nearest first, as are the siblings."""
        return (self,)

    def before(self) -> Iterable[Subject]:
        return (self,)

    def after(self) -> Iterable[Subject]:
        return (self,)

    def children(self) -> Iterable[Subject]:
        return (self,)


ANYTHING = Subject()


def agreed(outcomes: Iterable[int]) -> int:
    """The answer when any one of several cases may hold."""
    distinct = set(outcomes)
    return distinct.pop() if len(distinct) == 1 else MAYBE


def name_matches(written: str, name: str) -> int:
    """Compare a name from a selector, which may have holes, with a real one."""
    if HOLE not in written:
        return YES * (written == name)
    first, *_, last = written.split(HOLE)
    return MAYBE * (bool(first or last) and name.startswith(first) and name[len(first) :].endswith(last))


def value_matches(test: AttributeTest, value: str | None) -> int:
    if value is None or not test.operator:
        return YES * (value is not None)
    wanted = test.value
    if HOLE in wanted:
        return MAYBE
    if test.ignore_case or test.name == "type":
        wanted, value = wanted.lower(), value.lower()
    match test.operator:
        case "=":
            return YES * (value == wanted)
        case "~=":
            return YES * (wanted in value.split())
        case "|=":
            return YES * (value == wanted or value.startswith(f"{wanted}-"))
        case "^=":
            return YES * (wanted != "" and value.startswith(wanted))
        case "$=":
            return YES * (wanted != "" and value.endswith(wanted))
    return YES * (wanted != "" and wanted in value)


def states(selector: Selector) -> Iterator[str]:
    """The pseudo-classes in a selector that depend on what the user is doing, such as `:hover`."""
    return (state for compound in selector.compounds for pseudo in compound.pseudos for state in _states_in(pseudo))


def _states_in(pseudo: Pseudo) -> Iterator[str]:
    if pseudo.name not in _STRUCTURAL and not pseudo.name.startswith("nth-"):
        yield f":{pseudo.name}"
    for inner in pseudo.selectors:
        yield from (f":not({state})" if pseudo.name == "not" else state for state in states(inner))


def at_rest(selector: Selector) -> Selector:
    """A selector without the pseudo-classes that `states` finds in it."""

    def is_lasting(pseudo: Pseudo) -> bool:
        return not any(_states_in(pseudo))

    steps = (each._replace(pseudos=tuple(filter(is_lasting, each.pseudos))) for each in selector.compounds)
    return selector._replace(compounds=tuple(steps))


class Matcher:
    """Remembers its answers, which keeps descendant and sibling combinators from backtracking exponentially."""

    __slots__ = ("_known", "_selectors")

    def __init__(self) -> None:
        self._known: dict[tuple[Subject | tuple[Subject, ...], int, int], int] = {}
        self._selectors: dict[int, Selector] = {}  # Keeps alive what `_known` names by identity.

    @property
    def size(self) -> int:
        return len(self._known)

    def match(self, selector: Selector, subject: Subject) -> int:
        if "placeholder" in selector.pseudo_element and not (subject.is_tag("input") or subject.is_tag("textarea")):
            return NO
        return self._up_to(selector, len(selector.compounds) - 1, subject)

    def match_any(self, selectors: Iterable[Selector], subject: Subject) -> int:
        return max((self.match(selector, subject) for selector in selectors), default=NO)

    def _up_to(self, selector: Selector, last: int, subject: Subject) -> int:
        compound = selector.compounds[last]
        result = _simple(compound, subject)
        if not result or not (last or compound.pseudos):
            return result
        key = subject, id(selector), last
        if (known := self._known.get(key)) is not None:
            return known
        self._selectors[id(selector)] = selector
        if last and compound.combinator in " >":
            # Siblings have the same ancestors, and so do all sightings of one node.
            above = tuple(subject.ancestors()), id(selector), last
            if above not in self._known:
                self._known[above] = self._among(above[0], selector, last, upward=True)
            result = min(result, self._known[above])
        elif last:
            result = min(result, self._among(subject.before(), selector, last, upward=False))
        result = self._known[key] = self._pseudos(compound, subject, result)
        return result

    def _among(self, related: Iterable[Subject], selector: Selector, last: int, upward: bool) -> int:
        find = _nearest if selector.compounds[last].combinator in ">+" else _any
        return find(related, lambda other: self._up_to(selector, last - 1, other), upward)

    def _pseudos(self, compound: Compound, subject: Subject, result: int) -> int:
        for pseudo in compound.pseudos:
            result = result and min(result, self._pseudo(pseudo, subject))
        return result

    def _pseudo(self, pseudo: Pseudo, subject: Subject) -> int:
        name = pseudo.name
        if name in ("is", "where"):
            return self.match_any(pseudo.selectors, subject)
        if name == "not":
            return YES - self.match_any(pseudo.selectors, subject)
        if name == "has":
            return max(self._onward(selector, 0, subject) for selector in pseudo.selectors)
        if name in _EDGES:
            return min(self._nth(Pseudo(each, offset=1), subject) for each in _EDGES[name])
        if name.startswith("nth-"):
            return self._nth(pseudo, subject)
        if name == "root":
            return subject.is_tag("html")
        if name == "empty":
            return YES - max(subject.has_text(), _any(subject.children(), lambda _: YES))
        if name in _BY_ATTRIBUTE:
            tags, attribute, wanted = _BY_ATTRIBUTE[name]
            present = subject.has_attribute(AttributeTest(attribute))
            if attribute == "disabled" and present != YES:
                present = max(present, min(MAYBE, _any(subject.ancestors(), _is_disabled_fieldset, upward=True)))
            return min(max(map(subject.is_tag, tags)), present if wanted else YES - present)
        if name in _STATE_NEEDS_TAG:
            return min(MAYBE, max(map(subject.is_tag, _STATE_NEEDS_TAG[name]), default=NO))
        return MAYBE

    def _onward(self, selector: Selector, first: int, anchor: Subject) -> int:
        """Match the rest of a `:has()` argument, left to right."""
        if first == len(selector.compounds):
            return YES
        key = anchor, id(selector), ~first
        if (known := self._known.get(key)) is not None:
            return known
        self._selectors[id(selector)] = selector
        self._known[key] = NO  # An unknown element is its own child.
        compound = selector.compounds[first]

        is_searched = compound.combinator == " " and _is_small(anchor)

        def fits(other: Subject) -> int:
            result = self._pseudos(compound, other, _simple(compound, other))
            result = result and min(result, self._onward(selector, first + 1, other))
            if compound.combinator == " " and result != YES:
                return max(result, self._onward(selector, first, other) if is_searched else MAYBE)
            return result

        related = anchor.children() if compound.combinator in " >" else anchor.after()
        result = self._known[key] = (_nearest if compound.combinator == "+" else _any)(related, fits)
        return result

    def _nth(self, pseudo: Pseudo, subject: Subject) -> int:
        def counts(other: Subject) -> int:
            if pseudo.name.endswith("type"):
                return other.is_tag(subject.tag) if subject.tag else MAYBE
            return self.match_any(pseudo.selectors, other) if pseudo.selectors else YES

        step, offset = pseudo.step, pseudo.offset
        least, spread, endless = 1, 0, False
        for other in subject.after() if "last" in pseudo.name else subject.before():
            if counted := counts(other):
                sure = counted == YES and not other.optional
                least, spread, endless = least + sure, spread + (not sure), endless or other.many
                if step <= 0 and least > offset:
                    return NO
        # The pattern repeats, so the two ends of the range and what lies around the offset settle it.
        most = max(least, offset) + abs(step) + 1 if endless else least + spread
        first_hit = max(least, offset) if step >= 0 else least
        first_hit += (offset - first_hit) % abs(step) if step else 0
        positions = {at for at in (least, least + 1, first_hit, most) if least <= at <= most}
        hits = (
            at == offset or (step != 0 and (at - offset) % step == 0 and (at - offset) * step > 0) for at in positions
        )
        own = self.match_any(pseudo.selectors, subject) if pseudo.selectors else YES
        return min(own, agreed(YES * hit for hit in hits))


def _simple(compound: Compound, subject: Subject) -> int:
    result = YES
    if compound.tag:
        result = MAYBE if HOLE in compound.tag else subject.is_tag(compound.tag)
    for attribute in chain(compound.attributes, (AttributeTest("id", "=", name) for name in compound.ids)):
        result = result and min(result, subject.has_attribute(attribute))
    if not result or not compound.classes:
        return result
    found = [subject.has_class(test) for test in compound.classes]
    if all(found):
        return min(result, *found)
    has_others = any(found) or bool(compound.ids)
    is_root = any(pseudo.name == "root" for pseudo in compound.pseudos)
    if not (has_others or is_root or compound.tag == subject.tag):
        return NO
    missing = (test for test, has in zip(compound.classes, found, strict=True) if not has)
    return MAYBE * all(subject.may_gain(test, has_others) for test in missing)


def _is_small(subject: Subject) -> bool:
    found, seen = [subject], {subject}
    for each in found:
        found += (fresh := [child for child in each.children() if child not in seen])
        seen.update(fresh)
        if len(found) > MAX_DESCENDANTS:
            return False
    return True


def _is_disabled_fieldset(subject: Subject) -> int:
    return subject.has_attribute(AttributeTest("disabled")) if subject.tag == "fieldset" else NO


def _any(others: Iterable[Subject], test: Callable[[Subject], int], upward: bool = False) -> int:
    best = NO
    for other in others:
        if result := test(other):
            if result == YES and not (other.filler if upward else other.optional):
                return YES
            best = MAYBE
    return best


def _nearest(others: Iterable[Subject], test: Callable[[Subject], int], upward: bool = False) -> int:
    outcomes = []
    for other in others:
        outcomes.append(test(other))
        if not (other.filler if upward else other.optional):
            return agreed(outcomes)
    return agreed([*outcomes, NO])
