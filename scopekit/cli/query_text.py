"""Lay out the queries' answers for a person.

Invariant: a terminal gets colour and links, a pipe gets the same words plain, and text from the project can never
act on the terminal. Rich is loaded only for a terminal.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.queries import reports

Item = TypeVar("Item")
FRAMES = 3
FRAME_WIDTH = 110
VALUE_WIDTH = 44
_VISIBLE = dict.fromkeys((*range(32), *range(127, 160)), "�") | {9: " ", 10: " ", 13: "", 0xFEFF: ""}
_VENDOR = re.compile(r"\A-(?:webkit|moz|ms|o)-")
_STATUS_STYLES = {"exact": "bold green", "ambiguous": "bold yellow", "none": "bold red"}


class Span(NamedTuple):
    text: str
    style: str = ""
    file: str = ""


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _cut(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _place(item: Mapping[str, Any]) -> Span:
    parts = (item.get("file"), item.get("line"), item.get("column"))
    return Span(":".join(str(part) for part in parts if part), "cyan", item.get("file", ""))


def _declared(item: reports.DeclarationReport) -> str:
    return f"{item['property']}: {_cut(item['value'], VALUE_WIDTH)}{' !important' * item.get('important', False)}"


def _uses(element: reports.Candidate) -> str:
    return f"used in {'at least ' * element.get('more_uses', False)}{element['uses']} places"


class Page:
    def __init__(self, graph: Graph, limit: int) -> None:
        self._graph = graph
        self._limit = limit
        self._lines: list[list[Span]] = []

    def answers(self, answers: list[reports.Answer]) -> Self:
        for answer in answers:
            self._gap()
            status, candidates = answer["status"], answer["candidates"]
            note = {
                "exact": "",
                "ambiguous": f"  The evidence does not decide. {count(len(candidates), 'candidate')}, best first:",
                "none": "  No element in the project's source fits this evidence.",
            }[status]
            self._line(Span(status, _STATUS_STYLES[status]), note)
            self._elements(candidates[:1] if status == "exact" else candidates)
            self._styling(answer, " of the first candidate" * (status == "ambiguous"))
            self._diagnostics(answer["diagnostics"])
        return self

    def ownership(self, selector: str, found: reports.Ownership) -> Self:
        self._headline(selector, "matches", found["elements"], found["files"])
        self._elements(found["elements"])
        self._styling(found)
        self._diagnostics(found["diagnostics"])
        return self

    def impact(self, name: str, found: reports.Impact) -> Self:
        self._headline(name, f"({found['kind']}) reaches", found["elements"], found["files"])
        definitions = found["definitions"]
        self._table(
            "Defined",
            [[_place(each), Span(_declared(each)), self._where(each)] for each in definitions],
        )
        if found["kind"] == "value" and not found["elements"]:
            self._line("No element is seen to take it, but code that is not followed may carry it to these files.")
        self._table("Elements", [self._element_row(each) for each in found["elements"]])
        self._rules("Rules", found["rules"])
        self._table("Files", [[Span(file, "cyan", file)] for file in found["files"]])
        self._diagnostics(found["diagnostics"])
        return self

    def show(self) -> None:
        lines = [[span._replace(text=span.text.translate(_VISIBLE)) for span in line] for line in self._lines]
        if not sys.stdout.isatty():
            print("\n".join("".join(span.text for span in line).rstrip() for line in lines))
            return
        from pathlib import Path

        from rich.console import Console
        from rich.style import Style
        from rich.text import Text

        def styled(span: Span) -> tuple[str, Style]:
            link = Path(os.path.abspath(os.path.join(self._graph.root, span.file))).as_uri() if span.file else None
            return span.text, Style.parse(span.style) + Style(link=link)

        Console(soft_wrap=True).print(Text("\n").join(Text.assemble(*map(styled, line)) for line in lines))

    def _headline(self, name: str, verb: str, elements: list[reports.Candidate], files: list[str]) -> None:
        unsure = sum(not each.get("certain", True) for each in elements)
        amount = count(len(elements), "element") + f" ({unsure} maybe)" * bool(unsure) if elements else "no element"
        involved = f"; {count(len(files), 'file')} involved" if files else f" under {self._graph.root}"
        self._line(Span(name, "bold"), f" {verb} {amount}{involved}")

    def _elements(self, elements: list[reports.Candidate]) -> None:
        if len(elements) > FRAMES:
            self._table("", [self._element_row(each) for each in elements])
            return
        for element in elements:
            self._gap()
            self._line(_place(element), "  ", *self._title(element))
            self._frame(element)
            for at, site in enumerate(element["call_sites"]):
                self._field("" if at else "through", _place(site), f"  <{site['tag']}>")
            for at, site in enumerate(self._first(element.get("used_at", []))):
                self._field(
                    "" if at else "then" if element["call_sites"] else "used at", _place(site), f"  <{site['tag']}>"
                )
            if element.get("uses", 0) > 1:
                self._field("shared", f"{_uses(element)}; an edit here changes them all")
            if "row" in element:
                entry: list[Span | str] = [", from ", _place(element["entry"])] if "entry" in element else []
                self._field("repeated", f"item {element['row'] + 1} of a list", *entry, "; an edit here changes each")
            elif element.get("repeated"):
                self._field("repeated", "once for each item of a list; an edit here changes each")
            for at, reason in enumerate(element["why"]):
                self._field("" if at else "why", reason)

    def _title(self, element: reports.Candidate) -> Iterator[Span]:
        yield Span(f"<{element['tag']}>", "bold")
        yield Span(f" in {element['component']}" if element["component"] else "")
        yield Span(f", made by {element['library']}" if "library" in element else "", "dim")
        yield Span("" if element.get("certain", True) else "  maybe", "yellow")

    def _element_row(self, element: reports.Candidate) -> list[Span]:
        notes = ["maybe"] * (not element.get("certain", True)) + ["repeated"] * element.get("repeated", False)
        notes += [_uses(element)] if element.get("uses", 0) > 1 else []
        owner = f" in {element['component']}" if element["component"] else ""
        return [_place(element), Span(f"<{element['tag']}>{owner}"), Span(", ".join(notes), "dim")]

    def _frame(self, element: reports.Candidate) -> None:
        lines = self._graph.index.source(element["file"]).decode("utf-8-sig", errors="replace").split("\n")
        number = element["line"]
        shown = {at: lines[at - 1].rstrip() for at in range(max(1, number - 1), min(len(lines), number + 2) + 1)}
        if number not in shown:
            return
        units = shown[number].encode("utf-16-le")[: 2 * (element["column"] - 1)]
        column = len(units.decode("utf-16-le", errors="ignore"))
        indent = min((len(text) - len(text.lstrip()) for text in shown.values() if text), default=0)
        left = indent if column - indent < FRAME_WIDTH - 30 else column - 20
        width = len(str(max(shown)))
        for at, text in shown.items():
            text = text[left : left + FRAME_WIDTH] + "…" * (len(text) > left + FRAME_WIDTH)
            if text or at <= number:
                self._line(Span(f"  {at:>{width}} │ ", "dim"), Span(text, "" if at == number else "dim"))
            if at == number:
                marks = Span("^" * (len(element["tag"]) + 1), "bold green")
                self._line(Span(f"  {'':>{width}} │ ", "dim"), " " * (column - left), marks)

    def _styling(self, found: reports.Styling, whose: str = "") -> None:
        self._rules(f"Rules{whose}", found["rules"] + found["styles"])
        rows = []
        properties = {winner["property"] for winner in found["winners"]}
        for winner in sorted(found["winners"], key=lambda each: "doubt" in each):
            if _VENDOR.match(winner["property"]) and _VENDOR.sub("", winner["property"]) in properties:
                continue
            beaten = ", ".join(
                f"{_cut(each['value'], 20)} at {_place(each).text}" for each in winner.get("beats", [])[:2]
            )
            note = (
                Span(f"unsure: {winner['doubt']}", "yellow")
                if "doubt" in winner
                else Span(beaten and f"beats {beaten}", "dim")
            )
            rows.append([Span(_declared(winner)), _place(winner), note])
            for other in winner.get("yields_to", []):
                when = Span(f"when {' '.join(other.get('conditions', []))}", "dim")
                rows.append([Span(f"  ↳ {_declared(other)}", "dim"), _place(other), when])
        self._table("Winning declarations", rows, 4 * self._limit)

    def _rules(self, title: str, rules: list[reports.RuleReport]) -> None:
        rows = []
        for rule in rules:
            notes = [f"when {' '.join(rule['conditions'])}"] if "conditions" in rule else []
            notes += [f"maybe: {rule['doubt']}"] if "doubt" in rule else []
            notes += [f"@layer {rule['layer']}"] if "layer" in rule else []
            selector = Span(_cut(rule["selector"], VALUE_WIDTH), "" if rule["certain"] else "dim")
            rows.append([_place(rule), selector, Span("; ".join(notes), "dim")])
        self._table(title, rows, 2 * self._limit)

    def _where(self, declaration: reports.DeclarationReport) -> Span:
        return Span(" ".join([*declaration.get("conditions", []), _cut(declaration["selector"], VALUE_WIDTH)]), "dim")

    def _diagnostics(self, diagnostics: list[reports.DiagnosticReport]) -> None:
        self._table("Warnings", [[_place(each), Span(each["message"], "yellow")] for each in diagnostics])

    def _table(self, title: str, rows: list[list[Span]], limit: int = 0) -> None:
        if not rows:
            return
        self._gap()
        if title:
            self._line(Span(title, "bold"))
        widths = [max(len(cell.text) for cell in column) for column in zip(*rows[: limit or self._limit], strict=True)]
        for row in self._first(rows, limit):
            padded = [(cell, " " * (width - len(cell.text) + 2)) for cell, width in zip(row, widths, strict=True)]
            self._line("  ", *[part for pair in padded for part in pair][:-1])

    def _first(self, items: Sequence[Item], limit: int = 0) -> Iterator[Item]:
        limit = limit or self._limit
        yield from items[:limit]
        if len(items) > limit:
            self._line(Span(f"  … and {len(items) - limit} more (--all)", "dim"))

    def _field(self, label: str, *parts: Span | str) -> None:
        self._line(Span(f"  {label:<9}", "dim"), *parts)

    def _gap(self) -> None:
        if self._lines:
            self._line()

    def _line(self, *parts: Span | str) -> None:
        self._lines.append([Span(part) if isinstance(part, str) else part for part in parts])
