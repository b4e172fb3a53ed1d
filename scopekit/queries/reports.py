"""The JSON of the queries. Paths are relative to the root; lines and UTF-16 columns start at 1."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict


class Place(TypedDict):
    file: str
    line: int
    column: int


class CallSite(Place):
    tag: str


class Candidate(Place):
    tag: str
    component: str
    call_sites: list[CallSite]
    why: list[str]
    certain: NotRequired[bool]
    library: NotRequired[str]
    uses: NotRequired[int]
    more_uses: NotRequired[bool]
    used_at: NotRequired[list[CallSite]]
    repeated: NotRequired[bool]
    row: NotRequired[int]
    entry: NotRequired[Place]


class RuleReport(Place):
    selector: str
    certain: bool
    kind: NotRequired[Literal["styled", "inline"]]
    conditions: NotRequired[list[str]]
    layer: NotRequired[str]
    doubt: NotRequired[str]


class DeclarationReport(TypedDict):
    property: str
    value: str
    file: str
    line: int
    selector: str
    important: NotRequired[bool]
    conditions: NotRequired[list[str]]


class WinnerReport(DeclarationReport):
    certain: bool
    doubt: NotRequired[str]
    beats: NotRequired[list[DeclarationReport]]
    yields_to: NotRequired[list[DeclarationReport]]


class DiagnosticReport(TypedDict):
    file: NotRequired[str]
    line: NotRequired[int]
    code: str
    message: str


class Styling(TypedDict):
    rules: list[RuleReport]
    styles: list[RuleReport]
    winners: list[WinnerReport]


class Answer(Styling):
    status: Literal["exact", "ambiguous", "none"]
    candidates: list[Candidate]
    diagnostics: list[DiagnosticReport]


class Ownership(Styling):
    files: list[str]
    elements: list[Candidate]
    diagnostics: list[DiagnosticReport]


class Impact(TypedDict):
    kind: Literal["selector", "token", "component", "element", "rule", "value"]
    elements: list[Candidate]
    files: list[str]
    rules: list[RuleReport]
    definitions: list[DeclarationReport]
    diagnostics: list[DiagnosticReport]
