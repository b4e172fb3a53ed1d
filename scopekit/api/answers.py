"""What the queries return. Paths are relative to the root; lines and UTF-16 columns start at 1."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Place(Model):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class CallSite(Place):
    tag: str


class Candidate(Place):
    """An element in source, at its opening `<`."""

    tag: str
    component: str
    """The component that wrote it."""
    call_sites: list[CallSite]
    """Innermost first, as far as they are proven."""
    why: list[str]
    certain: bool | None = None
    """Whether it surely matches the selector."""
    library: str | None = None
    """The dependency that makes the DOM element."""
    uses: int | None = None
    """How many places use its component."""
    more_uses: bool = False
    """Not every use was looked at."""
    used_at: list[CallSite] = []
    """The next call site of each matching instance, where they differ."""
    repeated: bool = False
    row: int | None = None
    """Its index in the list, from 0."""
    entry: Place | None = None
    """The list's entry for that row."""


class Rule(Place):
    selector: str
    certain: bool
    kind: Literal["sheet", "styled", "inline"] = "sheet"
    conditions: list[str] = []
    layer: str | None = None
    doubt: str | None = None


class Declaration(Model):
    property: str
    value: str
    file: str
    line: int
    selector: str
    important: bool = False
    conditions: list[str] = []


class Winner(Declaration):
    certain: bool
    doubt: str | None = None
    beats: list[Declaration] = []
    yields_to: list[Declaration] = []
    """Declarations that take over while their conditions hold."""


class Diagnostic(Model):
    file: str | None = None
    line: int | None = None
    code: str
    message: str


class Answer(Model):
    status: Literal["exact", "ambiguous", "none"]
    candidates: list[Candidate]
    rules: list[Rule]
    """From stylesheets, for the first candidate."""
    styles: list[Rule]
    """CSS-in-JS and inline styles."""
    winners: list[Winner]
    diagnostics: list[Diagnostic]


class Ownership(Model):
    files: list[str]
    elements: list[Candidate]
    rules: list[Rule]
    styles: list[Rule]
    winners: list[Winner]
    """Given only if one element matches."""
    diagnostics: list[Diagnostic]


class Impact(Model):
    kind: Literal["selector", "token", "component", "element", "rule", "value"]
    elements: list[Candidate]
    files: list[str]
    rules: list[Rule]
    definitions: list[Declaration]
    """Of a token."""
    diagnostics: list[Diagnostic]
