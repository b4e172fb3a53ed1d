"""Lower `styleName`, which names classes of the sheets that a file imports, to the `className` that it becomes."""

from __future__ import annotations

from collections.abc import Iterable

from scopekit.parsers.summary import (
    LOCAL_CLASSES,
    UNKNOWN_EXPR,
    Call,
    Choice,
    Entry,
    Expr,
    Import,
    Literal,
    Member,
    Name,
    Operation,
    Record,
    Spread,
    Template,
)

STYLE_NAME = "styleName"
_SHEETS = (".css", ".scss", ".pcss", ".sass", ".less", ".styl")
_NO_TEXT, _SPACE = Literal("", 0, 0), Literal(" ", 0, 0)


def named_sheets(imports: Iterable[str]) -> list[str]:
    """The specifiers that `styleName` draws on. A dependency's sheet or a global one may be imported beside them."""
    sheets = [specifier for specifier in imports if specifier.endswith(_SHEETS)]
    return [each for each in sheets if ".module." in each] or [each for each in sheets if each[0] == "."] or sheets


def with_style_names(attributes: list[Entry | Spread], imports: Iterable[str], is_tag: bool) -> list[Entry | Spread]:
    """To a component, `styleName` may also be a prop like any other."""
    given = next((each for each in attributes if type(each) is Entry and each.key == STYLE_NAME), None)
    if given is None or not (sheets := named_sheets(imports)):
        return attributes
    added: Expr = _joined(_classes(given.value, sheets))
    others = [each for each in attributes if each is not given or not is_tag]
    earlier = Operation("??", Member(Record(tuple(others), 0, 0), "className"), _NO_TEXT)
    value = _joined([earlier, added if is_tag else Choice(UNKNOWN_EXPR, added, _NO_TEXT)])
    return [*others, Entry("className", value, given.start, given.end)]


def _classes(names: Expr, sheets: list[str]) -> list[Expr]:
    found: list[Expr] = []
    if type(names) is Literal and isinstance(names.value, str) and "." in names.value:
        words = [word.rpartition(".") for word in names.value.split()]  # `card.title` names its sheet's import.
        found += (Member(Name(sheet), name) for sheet, _, name in words if sheet)
        names = Literal(" ".join(name for sheet, _, name in words if not sheet), 0, 0)
    return found + [Call(Member(Import(sheet, "*"), LOCAL_CLASSES), (names,)) for sheet in sheets]


def _joined(parts: list[Expr]) -> Template:
    return Template(tuple(each for part in parts for each in (_SPACE, part))[1:], 0, 0)
