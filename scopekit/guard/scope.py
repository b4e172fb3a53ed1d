"""What may be written, as plain data.

Invariant: spans address the contents in `sources`, which never change; `spans.follow` finds them in later contents.
A scope holds all that an ordinary edit is judged by, so that the hook needs no graph.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from scopekit.errors import ScopekitError
from scopekit.guard.verdict import Reason
from scopekit.transaction.change import path_inside

VERSION = 1
LEVELS = ("element", "component", "files")


class Region(NamedTuple):
    """A span, and what a change within it means.

    `own`: an element or function of the target's. `template`: a styled template that only it uses. `supply`, `styles`
    and `call`: a value, a style object and a call site that it reads, judged by what else would render differently.
    Any other role is the code to ask with.
    """

    start: int
    end: int
    role: str
    affects: tuple[str, ...] = ()


class Pick(NamedTuple):
    """The instances that the user pointed at: those made through these elements, innermost first."""

    sites: tuple[tuple[str, int, int], ...]
    rows: tuple[int | None, ...] = ()
    """Its row in each list around it, innermost first, if one row was picked."""
    is_whole: bool = True
    """False if these sites also make elements that were not meant, and source cannot tell them apart."""


class Scope(NamedTuple):
    target: str
    """For messages, such as `<button> at src/Cart.tsx:88`."""
    level: str = "element"
    picks: tuple[Pick, ...] = ()
    sources: dict[str, str] = {}  # noqa: RUF012 (scopes are never mutated)
    regions: dict[str, list[Region]] = {}  # noqa: RUF012
    selectors: dict[str, list[str]] = {}  # noqa: RUF012
    """For each stylesheet that styles the target, selectors that match nothing outside it."""
    files: tuple[str, ...] = ()
    """Files whose markup and code are all in scope. Shared rules and tokens in them are still shared."""
    granted: tuple[str, ...] = ()
    """Files and folders that the user has opened up altogether."""
    accepted: tuple[str, ...] = ()
    """The `ask` codes that the user has agreed to."""
    design: str | None = None
    """In a Design Space repository, the folder that bounds every write, until the user lifts it."""
    comment: str | None = None
    """The id of the review comment that it was set from."""
    unresolved: Reason | None = None

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, **self._asdict()}

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Scope":
        if fields["version"] > VERSION:
            raise ScopekitError("newer-format", "The scope was set by a newer scopekit. Upgrade, or clear the scope.")
        scope = Scope(**{key: value for key, value in fields.items() if key != "version"})
        return scope._replace(
            picks=tuple(Pick(tuple(map(tuple, sites)), tuple(rows), whole) for sites, rows, whole in fields["picks"]),
            regions={
                path: [Region(start, end, role, tuple(affects)) for start, end, role, affects in regions]
                for path, regions in fields["regions"].items()
            },
            files=tuple(scope.files),
            granted=tuple(scope.granted),
            accepted=tuple(scope.accepted),
        )


def scope_of_files(root: str, paths: Iterable[str]) -> Scope:
    """Whole files, for when a person names a file and no element."""
    from scopekit.guard.paths import design_around

    files = tuple(path_inside(root, path) for path in paths)
    return Scope(", ".join(files), "files", files=files, design=design_around(root, files))
