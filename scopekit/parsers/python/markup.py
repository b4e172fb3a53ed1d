"""Make elements of Dash's and FastHTML's calls, and collect what a file puts on a page."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from scopekit.parsers.css.parse import parse_sheet
from scopekit.parsers.positions import Columns
from scopekit.parsers.python import idioms
from scopekit.parsers.python.callbacks import outputs_by_id
from scopekit.parsers.python.frameworks import DASH_INVISIBLE, FIRST_PROP, Maker, Vocabulary
from scopekit.parsers.summary import (
    NOTHING,
    UNKNOWN_EXPR,
    Array,
    Diagnostic,
    Element,
    Entry,
    Expr,
    Import,
    Invocation,
    Literal,
    Record,
    Spread,
)

if TYPE_CHECKING:
    from scopekit.parsers.css.sheet import Sheet
    from scopekit.parsers.python.syntax import Tree

_MOVED_TO_HEAD = ("base", "link", "meta", "style", "title")
_TABLE_SECTIONS = ("caption", "colgroup", "tbody", "tfoot", "thead")


class Arguments(NamedTuple):
    positional: list[Expr | Spread]
    keywords: list[Entry | Spread]

    @property
    def plain(self) -> list[Expr]:
        return [each for each in self.positional if not isinstance(each, Spread)]

    @property
    def is_spread(self) -> bool:
        return Spread in map(type, self.positional)

    def keyword(self, name: str) -> Expr | None:
        return next((each.value for each in self.keywords if type(each) is Entry and each.key == name), None)


class Page:
    def __init__(self, tree: Tree, source: bytes, vocabulary: Vocabulary) -> None:
        self.elements: list[Element] = []
        self.imports: list[str] = []
        self.sheets: list[Sheet] = []
        self.diagnostics: list[Diagnostic] = []
        self._source, self._vocabulary = source, vocabulary
        self._outputs = outputs_by_id(tree)
        self._pages_folder = "pages"
        self._columns = Columns(source)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def invocation(self, callee: Expr, label: str, arguments: Arguments, span: tuple[int, int]) -> Expr:
        keywords = [
            each._replace(key=self._vocabulary.prop(str(each.key))) if type(each) is Entry else each
            for each in arguments.keywords
        ]
        positional = Entry(idioms.POSITIONAL, Array(tuple(arguments.positional)), 0, 0)
        return Invocation(self._placed(callee, label, [*keywords, positional], [], span))

    def element(self, maker: Maker, label: str, arguments: Arguments, span: tuple[int, int]) -> Expr:
        if maker.tag is None and maker.name in DASH_INVISIBLE:
            return NOTHING
        is_fasthtml = maker.module.startswith("fasthtml")
        attributes, content = self._fasthtml(maker, arguments) if is_fasthtml else self._dash(maker, arguments, span)
        given = Arguments(content, [])
        children: list[Expr] = [Array(tuple(content))] if given.is_spread else given.plain
        if is_fasthtml and maker.tag == "table" and "Tbody" not in self._vocabulary.names:
            children = self._with_body(children, span[0])
        element = self._placed(maker.tag or Import(maker.module, maker.name), label, attributes, children, span)
        self.elements.append(element)
        self._load_styles(maker, arguments)
        return idioms.either(element, NOTHING) if is_fasthtml and maker.tag in _MOVED_TO_HEAD else element

    def container(self, label: str, span: tuple[int, int]) -> Element:
        """Where Dash shows the `layout` of one of the modules in the pages folder."""
        layouts = Import(f"./{self._pages_folder}/**/*.py", "layout")
        self.elements.append(self._placed(Import("dash", "page_container"), label, [], [layouts], span))
        return self.elements[-1]

    def _placed(
        self, tag: str | Expr, label: str, attributes: list[Entry | Spread], content: list[Expr], span: tuple[int, int]
    ) -> Element:
        line = bisect_right(self._line_starts, span[0])
        column = self._columns.at(self._line_starts[line - 1], span[0])
        return Element(tag, label, tuple(attributes), tuple(content), *span, line, column)

    def _attributes(self, maker: Maker, keywords: list[Entry | Spread]) -> list[Entry | Spread]:
        attributes: list[Entry | Spread] = []
        for each in keywords:
            if type(each) is Spread and type(each.value) is Record:
                attributes += self._attributes(maker, list(each.value.entries))
            elif type(each) is Entry and isinstance(each.key, str):
                attributes.append(each._replace(key=self._vocabulary.attribute(each.key, maker)))
            else:
                attributes.append(each)
        return attributes

    def _fasthtml(self, maker: Maker, arguments: Arguments) -> tuple[list[Entry | Spread], list[Expr | Spread]]:
        records = [Spread(each) for each in arguments.positional if type(each) is Record]
        attributes = self._attributes(maker, [*arguments.keywords, *records])
        for at, each in enumerate(attributes):
            if type(each) is Entry and each.key == "className":
                attributes[at] = each._replace(value=idioms.spaced(each.value))
        return attributes, [each for each in arguments.positional if type(each) is not Record]

    def _dash(
        self, maker: Maker, arguments: Arguments, span: tuple[int, int]
    ) -> tuple[list[Entry | Spread], list[Expr | Spread]]:
        order = ["children", "id"] if maker.tag else [FIRST_PROP.get(maker.name, "children")]
        given = [UNKNOWN_EXPR] if arguments.is_spread else arguments.plain
        named = [Entry(key, value, 0, 0) for key, value in zip(order, given, strict=False)]
        attributes = self._attributes(maker, [*named, *arguments.keywords])
        self._follow_callbacks(attributes, span)
        # Markdown shows other text than it is given.
        content = UNKNOWN_EXPR if maker.name == "Markdown" else Arguments([], attributes).keyword("children")
        attributes = [each for each in attributes if isinstance(each, Spread) or each.key != "children"]
        return attributes, list(content.items) if type(content) is Array else [] if content is None else [content]

    def _follow_callbacks(self, attributes: list[Entry | Spread], span: tuple[int, int]) -> None:
        """A prop is what the layout gives it, or what a callback returns for it."""
        identity = Arguments([], attributes).keyword("id")
        if identity is None:
            return
        entries = {each.key: at for at, each in enumerate(attributes) if type(each) is Entry and type(each.key) is str}
        outputs = self._outputs.get(str(identity.value) if type(identity) is Literal else "", [])
        results: list[tuple[str, Expr]] = [
            (output.prop, UNKNOWN_EXPR if output.start <= span[0] < output.end else output.result) for output in outputs
        ]
        if not outputs and "children" not in entries:
            results.append(("children", UNKNOWN_EXPR))  # Another file's callback may fill it.
        for prop, result in results:
            at = entries.setdefault(prop, len(attributes))
            first = attributes[at] if at < len(attributes) else Entry(prop, NOTHING, 0, 0)
            attributes[at : at + 1] = [first._replace(value=idioms.either(first.value, result))]

    def _with_body(self, children: list[Expr], start: int) -> list[Expr]:
        """A browser puts a table's loose rows into a `tbody`, at an offset where no written element starts."""
        sections = [each for each in children if type(each) is Element and each.tag in _TABLE_SECTIONS]
        rows = [each for each in children if not (type(each) is Element and each.tag in _TABLE_SECTIONS)]
        body = self._placed("tbody", "", [], rows, (start, start))._replace(start=start + 1, end=start + 1)
        return [*sections, body] if rows else children

    def configure(self, app: Arguments) -> None:
        """Note a Dash app's folders. It serves every stylesheet below the one for assets."""
        if type(pages := app.keyword("pages_folder")) is Literal and pages.value:
            self._pages_folder = str(pages.value)
        folder = app.keyword("assets_folder")
        if folder is None or type(folder) is Literal:
            self.imports.append(f"./{'assets' if folder is None else folder.value}/**/*.css")

    def _load_styles(self, maker: Maker, arguments: Arguments) -> None:
        relation, address = arguments.keyword("rel"), arguments.keyword("href")
        if maker.tag == "link" and type(relation) is Literal and relation.value == "stylesheet":
            self.imports += [str(address.value)] if type(address) is Literal else []
        for text in arguments.plain if maker.tag == "style" else ():
            # Only a string without escapes is the same CSS in the file as on the page.
            if type(text) is Literal and text.value:
                spelled = self._source[text.start : text.end]
                quote = 3 if spelled.endswith((b'"""', b"'''")) else 1
                start, end = text.end - len(spelled.lstrip(b"rRuU")) + quote, text.end - quote
                if self._source[start:end].replace(b"\r\n", b"\n") == str(text.value).encode(errors="replace"):
                    sheet, diagnostics = parse_sheet(self._source, "css", start, end)
                    self.sheets.append(sheet)
                    self.diagnostics += diagnostics
