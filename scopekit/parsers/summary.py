"""What a parser keeps of one file: a small expression language in which markup is a value.

Invariant: a summary depends only on the file's bytes and dialect, and names no syntax. JSX, HTML and Python all
lower to it. `start` and `end` are a half-open range of UTF-8 bytes in the file as it is on disk, BOM included.
These are tuples for speed, so tell them apart by type and identity, never by `==`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from scopekit.parsers.css.sheet import Sheet


class Unknown(NamedTuple):
    """An expression that the language has no form for."""


class Literal(NamedTuple):
    """A string (its span includes any quotes), markup text, number, boolean or null."""

    value: str | float | bool | None
    start: int
    end: int


class Template(NamedTuple):
    """Text joined from parts."""

    parts: tuple[Expr, ...]
    start: int
    end: int


class Name(NamedTuple):
    name: str


class Argument(NamedTuple):
    """The nth argument of the enclosing function. Parameters are bindings to these."""

    position: int


class Member(NamedTuple):
    owner: Expr
    key: str | Expr


class Without(NamedTuple):
    """What is left of a record once some keys are taken, as in `{a, ...rest}`."""

    owner: Expr
    keys: tuple[str, ...]


class Operation(NamedTuple):
    """`&&`, `||`, `??`, `==`, `!=`, `+`, `-`, `<`, `<=`, `>`, `>=`, or `!` (which ignores `right`).

    Also `REORDERED` and `REWRITTEN`, whose `right` is the array of keys that lead to the list; null is any key.
    """

    operator: str
    left: Expr
    right: Expr


class Choice(NamedTuple):
    test: Expr
    then: Expr
    otherwise: Expr


class Spread(NamedTuple):
    value: Expr


class Entry(NamedTuple):
    """A key and its value in a record, or an attribute. The span covers both."""

    key: str | Expr
    value: Expr
    start: int
    end: int


class Record(NamedTuple):
    entries: tuple[Entry | Spread, ...]
    start: int
    end: int


class Array(NamedTuple):
    items: tuple[Expr | Spread, ...]


class Repeat(NamedTuple):
    """A list that holds `item` any number of times, such as one filled in a loop."""

    item: Expr


class Call(NamedTuple):
    """A call. A tagged template is a call with one `Template`; a comprehension is a call of `.map`."""

    callee: Expr
    arguments: tuple[Expr | Spread, ...]
    end: int = 0
    """Past the closing parenthesis, if the call is written so in JavaScript."""


class Block(NamedTuple):
    """Names that are bound lazily, in any order, and the value that they lead to."""

    bindings: dict[str, Expr]
    result: Expr


class Function(NamedTuple):
    """A function or class component. `name` is empty if it has none; `body` sees the `Argument`s."""

    name: str
    body: Block
    start: int
    end: int


class Import(NamedTuple):
    """A name from another module: `default`, an export's name, or `*` for the whole module."""

    specifier: str
    name: str


class Element(NamedTuple):
    """An element as written. `tag` is a DOM tag, "" for a fragment, or the expression that names a component.

    Attributes have React's names (`className`, `htmlFor`). `label` is the tag as it is spelled in source.
    `line` and `column` start at 1, and the column counts UTF-16 units.
    """

    tag: str | Expr
    label: str
    attributes: tuple[Entry | Spread, ...]
    children: tuple[Expr, ...]
    start: int
    end: int
    line: int
    column: int


class Invocation(NamedTuple):
    """A call that is also a call site: `site.tag` is called at once, with `site.attributes` as its one argument."""

    site: Element


Expr: TypeAlias = (
    Unknown
    | Literal
    | Template
    | Name
    | Argument
    | Member
    | Without
    | Operation
    | Choice
    | Record
    | Array
    | Repeat
    | Call
    | Block
    | Function
    | Import
    | Element
    | Invocation
)
UNKNOWN_EXPR = Unknown()
NOTHING = Literal(None, 0, 0)
REORDERED = "reordered"
"""The operator for a list whose items are moved or dropped in place."""
REWRITTEN = "rewritten"
"""The same, if it may also gain items."""
LOCAL_CLASSES = "#classes"
"""The key, on a CSS module as a whole, of the function that turns a text of its class names into those classes."""


class Diagnostic(NamedTuple):
    code: str
    message: str
    line: int


class Summary(NamedTuple):
    bindings: dict[str, Expr] = {}  # noqa: RUF012 (summaries are never mutated)
    """Top-level names, imported ones included."""
    exports: dict[str, Expr] = {}  # noqa: RUF012
    reexports: tuple[str, ...] = ()
    """Specifiers of `export * from`."""
    imports: tuple[str, ...] = ()
    """Every specifier that the file loads, in order: stylesheets, dynamic imports and `<link>`s too."""
    mounts: tuple[Expr, ...] = ()
    """Markup that running the file puts on a page: a document's root, or what is given to `render`."""
    elements: tuple[Element, ...] = ()
    """Every element written in the file, in source order, fragments aside."""
    sheets: tuple[Sheet, ...] = ()
    """A stylesheet's one sheet, or a document's `<style>` blocks."""
    diagnostics: tuple[Diagnostic, ...] = ()
    functions: tuple[Function, ...] = ()
    """The functions that hold an element, outer before inner. They give an element its names and its component."""
