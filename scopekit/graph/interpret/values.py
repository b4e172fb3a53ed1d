"""What an expression may be worth, as far as source alone can tell.

Invariant: a value covers every run of the program; what cannot be followed is `UNKNOWN`, never a guess. A value that
is written in source knows where: `path`, and a half-open range of bytes. A computed one has an empty `path`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from scopekit.parsers.css.sheet import HOLE

if TYPE_CHECKING:
    from scopekit.graph.interpret.evaluate import Scope
    from scopekit.parsers.summary import Element, Entry, Function

MAX_OPTIONS = 256  # Alternatives kept for one value; the rest become unknown.
MAX_SPELLINGS = 64
MAX_SIZE = 20_000  # Parts of a named value, however nested, each counted as often as it occurs.
MAX_PASSING_SIZE = 100_000  # The same, within an expression. It is larger so that a name is met first, and reported.
CHARACTERS_A_PART = 64


class Value:
    __slots__ = ()

    @property
    def size(self) -> int:
        """How many parts it was made of. Over `MAX_PASSING_SIZE`, the largest of them have become unknown."""
        return 1


UNKNOWN = Value()
_size_of = attrgetter("size")


class Compound(Value):
    """A value made of others. They are shared, so that a few lines of source can double it again and again."""

    __slots__ = ("size",)
    size: int

    def _fitted(self, values: Iterable[Value], rest: Value = UNKNOWN) -> tuple[Value, ...]:
        parts = tuple(values)
        self.size = sum(map(_size_of, parts), 1)
        if self.size <= MAX_PASSING_SIZE:
            return parts
        share = MAX_PASSING_SIZE // len(parts)
        if not share:
            return (rest,)
        return tuple(part if part.size <= share else rest if isinstance(part, Maybe) else UNKNOWN for part in parts)


class Const(Value):
    """A string, number, boolean or null. A string's span includes its quotes; a template chunk or JSX text has none."""

    __slots__ = ("end", "path", "start", "value")

    def __init__(self, value: str | float | bool | None, path: str = "", start: int = 0, end: int = 0) -> None:
        self.value, self.path, self.start, self.end = value, path, start, end

    @property
    def size(self) -> int:
        return 1 + len(self.value) // CHARACTERS_A_PART if type(self.value) is str else 1

    @property
    def text(self) -> str:
        value = self.value
        if isinstance(value, str):
            return value
        return "undefined" if value is None else str(value).lower().removesuffix(".0")


NULL, TRUE, FALSE, EMPTY, SPACE = Const(None), Const(True), Const(False), Const(""), Const(" ")


class Joined(Compound):
    """Text made of parts: a template, a sum, or what a class joiner such as `clsx` returns."""

    __slots__ = ("end", "parts", "path", "start")

    def __init__(self, parts: Iterable[Value], path: str = "", start: int = 0, end: int = 0) -> None:
        self.parts, self.path, self.start, self.end = self._fitted(parts), path, start, end


class Merged(Joined):
    """Classes that went through tailwind-merge, so a later one may have displaced an earlier one."""

    __slots__ = ()


class OneOf(Compound):
    """Two or more alternatives, none of them a `OneOf`. Make one with `one_of`."""

    __slots__ = ("options",)

    def __init__(self, options: tuple[Value, ...]) -> None:
        self.options = self._fitted(options)


class Field:
    """A key's value, worked out when first asked for. `entry` is where it is written, if it is."""

    __slots__ = ("_value", "entry", "key", "path")

    def __init__(self, value: Value | Callable[[], Value], path: str = "", entry: Entry | None = None) -> None:
        self._value, self.path, self.entry = value, path, entry
        self.key: Value | None = None
        """The key's value, if it is computed and is no known text."""

    @property
    def value(self) -> Value:
        if not isinstance(self._value, Value):
            compute, self._value = self._value, UNKNOWN  # A value that needs itself is unknown.
            self._value = compute()
        return self._value


class Obj(Value):
    """A record or props, spreads applied. If `open`, it may have any further key except those in `absent`."""

    __slots__ = ("absent", "end", "fields", "open", "path", "start")

    def __init__(self, fields: dict[str, Field], is_open: bool = False, absent: frozenset[str] = frozenset()) -> None:
        self.fields, self.open, self.absent = fields, is_open, absent
        self.path, self.start, self.end = "", 0, 0

    def get(self, key: str) -> Value:
        if field := self.fields.get(key):
            return field.value
        return UNKNOWN if self.open and key not in self.absent else NULL

    def having(self, **values: Value) -> Obj:
        return Obj(self.fields | {key: Field(value) for key, value in values.items()}, self.open, self.absent)

    def without(self, *keys: str) -> Obj:
        fields = {key: field for key, field in self.fields.items() if key not in keys}
        return Obj(fields, self.open, self.absent.union(keys) if self.open else self.absent)


ANY_PROPS = Obj({}, is_open=True)


class Items(Compound):
    """A list. Its length is known unless an item is a `Maybe` or a `Many`."""

    __slots__ = ("items",)

    def __init__(self, items: Iterable[Value]) -> None:
        self.items: tuple[Value, ...] = self._fitted(items, ANY_ITEMS)

    @property
    def exact(self) -> bool:
        return not any(isinstance(item, Maybe) for item in self.items)


class Maybe(Value):
    """An item that may be missing from its list."""

    __slots__ = ("item",)

    def __init__(self, item: Value) -> None:
        self.item = item

    @property
    def size(self) -> int:
        return self.item.size


class Many(Maybe):
    """Any number of such items."""

    __slots__ = ()


ANY_ITEMS = Many(UNKNOWN)


class Row(NamedTuple):
    """One turn of a loop. `position` counts from 0, and is None unless the list is known whole."""

    position: int | None
    item: Value
    outer: Row | None
    copies: int
    """How many turns were unrolled here and in the loops around."""


class Frame(NamedTuple):
    """What was going on when code ran. `site` is the element whose component was rendering: React's owner."""

    site: Markup | None = None
    row: Row | None = None
    calls: tuple[Function, ...] = ()
    call_end: int = 0
    """Where the call of the last of them ends, if the project's code called it directly."""


class Closure(Value):
    __slots__ = ("function", "scope", "statics")

    def __init__(self, function: Function, scope: Scope, statics: Obj | None = None) -> None:
        self.function, self.scope, self.statics = function, scope, statics


class Native(Value):
    """A function whose behaviour scopekit knows."""

    __slots__ = ("get", "run")

    def __init__(self, run: Callable[[list[Value], Frame], Value], get: Callable[[str], Value] | None = None) -> None:
        self.run, self.get = run, get


class Markup(Value):
    """One evaluation of a written element: a site, with the props that it got there."""

    __slots__ = ("component", "element", "frame", "kind", "path", "props", "traces")

    def __init__(self, path: str, element: Element, kind: Field, props: Obj, frame: Frame, component: str) -> None:
        self.path, self.element, self.kind, self.props, self.frame = path, element, kind, props, frame
        self.component = component
        """The name of the component that wrote it."""
        self.traces: tuple[tuple[str, int, int], ...] | None = None
        """Where the markup in its props is written, once a search has asked."""

    def with_props(self, props: Obj) -> Markup:
        return Markup(self.path, self.element, self.kind, props, self.frame, self.component)

    @property
    def place(self) -> tuple[str, int]:
        return self.path, self.element.start

    def callers(self) -> Iterator[Markup]:
        site = self.frame.site
        while site:
            yield site
            site = site.frame.site


class External(Value):
    """Something from a dependency, reached by `names`; `()` stands for a call.

    `given` holds the last call's arguments, then what was called if that had arguments of its own.
    """

    __slots__ = ("given", "names", "package", "texts")

    def __init__(self, package: str, names: tuple[str, ...] = (), given: tuple[Value, ...] = ()) -> None:
        self.package, self.names, self.given = package, names, given
        self.texts: tuple[str, ...] = ()
        """What a translator's call comes to in English."""

    @property
    def name(self) -> str:
        """The last name that it goes by, which for a default import is in the specifier."""
        names = (name for name in reversed(self.names) if name not in ("()", "default"))
        return next(names, None) or self.package.rpartition("/")[2]


class Namespace(Value):
    """A project module as a whole, or a CSS module's map of classes."""

    __slots__ = ("get", "path")

    def __init__(self, path: str, get: Callable[[str], Value]) -> None:
        self.path, self.get = path, get


class ModuleClass(Value):
    """The generated name of a CSS module's class. `name` holds `HOLE` where a part is unknown."""

    __slots__ = ("name", "path")

    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name


class StyledClass(Compound):
    """The class that a CSS-in-JS library generates from templates (`Const`, `Joined`), records and functions."""

    __slots__ = ("label", "package", "styles")

    def __init__(self, package: str, styles: tuple[Value, ...], label: str = "") -> None:
        self.package, self.styles = package, self._fitted(styles)
        self.label = label
        """The name that it is given for its class and for React's tools."""


class Styled(Value):
    """A component that renders `base` with one more generated class."""

    __slots__ = ("attrs", "base", "layer", "statics")

    def __init__(self, base: Value, layer: StyledClass, attrs: tuple[Value, ...], statics: Obj | None = None) -> None:
        self.base, self.layer, self.attrs, self.statics = base, layer, attrs, statics


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is OneOf else (value,)


def one_of(values: Iterable[Value]) -> Value:
    distinct: dict[Value, None] = {}
    for value in values:
        if type(value) is OneOf:
            distinct.update(dict.fromkeys(value.options))
        else:
            distinct[value] = None
    if len(distinct) < 2:
        return next(iter(distinct), NULL)
    kept = tuple(distinct)
    return OneOf(kept if len(kept) <= MAX_OPTIONS else (*kept[:MAX_OPTIONS], UNKNOWN))


def is_opaque(value: Value) -> bool:
    return value is UNKNOWN or type(value) is External


def is_null(value: Value) -> bool:
    return type(value) is Const and value.value is None


def argument(values: list[Value], position: int) -> Value:
    return values[position] if position < len(values) else NULL


def verdict(outcome: bool | None) -> Value:
    return UNKNOWN if outcome is None else TRUE if outcome else FALSE


def truth(value: Value) -> bool | None:
    """None if it could go either way."""
    if type(value) is Const:
        return bool(value.value)
    if type(value) is OneOf:
        outcomes = set(map(truth, value.options))
        return outcomes.pop() if len(outcomes) == 1 else None
    if isinstance(value, Joined):
        return any(type(part) is Const and part.text for part in value.parts) or None
    if type(value) is External:
        return ("()" not in value.names and value.package != "" and value.name[:1].isupper()) or None
    return None if value is UNKNOWN else True


def spellings(value: Value) -> list[str]:
    """Each text that a value may turn into, with `HOLE` for every part that is unknown."""
    if type(value) is Const:
        return [value.text]
    if type(value) is OneOf:
        return list(dict.fromkeys(text for option in value.options for text in spellings(option)))
    if not isinstance(value, Joined):
        return [HOLE]
    texts = [""]
    for part in value.parts:
        endings = spellings(part)
        endings = endings if len(texts) * len(endings) <= MAX_SPELLINGS else [HOLE]
        texts = [text + ending for text in texts for ending in endings]
    return texts


def text_of(value: Value) -> str | None:
    """The one text that a string or number has, if that is known."""
    if type(value) is Const:
        return None if value.value is None or isinstance(value.value, bool) else value.text
    texts = spellings(value)
    return texts[0] if len(texts) == 1 and HOLE not in texts[0] else None


def spelled_as(pattern: str, text: str) -> bool:
    """Whether a text fits a spelling, holes and all."""
    first, *others = pattern.split(HOLE)
    if not others or not text.startswith(first):
        return text == pattern
    at = len(first)
    for piece in others[:-1]:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return len(text) - at >= len(others[-1]) and text.endswith(others[-1])


def parts_of(value: Value) -> Iterable[Value]:
    match value:
        case Joined():
            return value.parts
        case OneOf():
            return value.options
        case Obj():
            return [field.value for field in value.fields.values()]
        case Items():
            return value.items
        case Maybe():
            return [value.item]
        case StyledClass():
            return value.styles
        case External():
            return value.given
    return ()
