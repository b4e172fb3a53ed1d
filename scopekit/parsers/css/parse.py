"""Parse a stylesheet, or the part of another file that is one.

Invariant: this never raises on bad source, and imports little, because the hook calls it before every write.
"""

from __future__ import annotations

from scopekit.parsers.css.blocks import read_statements
from scopekit.parsers.css.flatten import Flattener, TemplateFlattener
from scopekit.parsers.css.sheet import Dialect, Sheet, Statement
from scopekit.parsers.positions import position_at
from scopekit.parsers.summary import Diagnostic, Summary


def summarize(source: bytes, suffix: str) -> Summary:
    sheet, diagnostics = parse_sheet(source, "scss" if suffix == ".scss" else "css")
    return Summary(imports=tuple(load.specifier for load in sheet.loads), sheets=(sheet,), diagnostics=diagnostics)


def parse_sheet(
    source: bytes, dialect: Dialect = "css", start: int = 0, end: int | None = None, path: str = ""
) -> tuple[Sheet, tuple[Diagnostic, ...]]:
    """Parse `source[start:end]`. For a template, that is the text between the backticks."""
    end = len(source) if end is None else end
    statements, diagnostics = read_statements(source, dialect, start, end)
    if dialect == "scss":
        from scopekit.parsers.css.sass import SassFlattener

        flattener: Flattener = SassFlattener()
    else:
        flattener = TemplateFlattener() if dialect == "template" else Flattener()
    whole = Statement("", start, end, *position_at(source, start), statements, start, end)
    sheet = flattener.sheet(statements, whole, path)
    if dialect == "scss":
        sheet = sheet._replace(statements=statements)
    return sheet, tuple(dict.fromkeys(diagnostics + flattener.diagnostics))
