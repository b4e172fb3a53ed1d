"""An element as some evidence describes it.

Invariant: what is stated is so. A flag says whether what is not stated is absent or just unknown.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scopekit.locate.scoring.likeness import Likeness, Sighting
    from scopekit.locate.search.alignment import Aligner

CUT = "…"
SVG_TAGS = frozenset(
    {"svg", "g", "defs", "use", "mask", "stop", "text", "tspan"}
    | {"path", "circle", "rect", "line", "polyline", "polygon", "ellipse"}
)


class Seen:
    __slots__ = (
        "alignments",
        "all_attributes",
        "all_children",
        "all_classes",
        "attributes",
        "children",
        "classes",
        "component",
        "elided",
        "lacks",
        "leading_classes",
        "parent",
        "position",
        "sighting",
        "stamps",
        "tag",
        "texts",
    )

    def __init__(self, tag: str, parent: Seen | None = None) -> None:
        self.tag = tag
        self.parent = parent
        """None at the top of what the evidence shows."""
        self.elided = False
        """An unknown number of ancestors, at least one, stand between it and `parent`."""
        self.classes: tuple[str, ...] = ()
        """A name that ends in `CUT` is only the start of one."""
        self.attributes: dict[str, str] = {}
        """With the DOM's names; `id` and, in a snapshot, `class` are among them."""
        self.lacks: frozenset[str] = frozenset()
        """Attributes that it is known not to have, although not all are known."""
        self.leading_classes = False
        """`classes` are the first ones, in order."""
        self.children: list[Seen] = []
        self.texts: list[str] = []
        """Its own text nodes, trimmed and collapsed."""
        self.position: tuple[int, int] | None = None
        """Its index among its parent's element children, from 0, and their number."""
        self.component = ""
        """The nearest component around it, which need not be the one that wrote it."""
        self.stamps: set[str] = parent.stamps if parent else set()
        """The `component` of every element of its snapshot."""
        self.alignments: dict[str | None, Aligner] = {}
        self.sighting: tuple[Likeness, Sighting] | None = None
        self.all_classes = self.all_attributes = self.all_children = False

    @property
    def id(self) -> str | None:
        return self.attributes.get("id")

    @property
    def is_shell(self) -> bool:
        """Whether it is the document's own, or looks like the point where an app is mounted."""
        is_mount = bool(self.id and self.parent and self.parent.tag == "body" and not self.component)
        return self.tag in ("html", "body") or (is_mount and not self.classes)

    def lineage(self) -> list[Seen]:
        """From the top down to this one."""
        chain = [self]
        while chain[-1].parent:
            chain.append(chain[-1].parent)
        return chain[::-1]

    def walk(self) -> Iterator[Seen]:
        pending = [self]
        while pending:
            seen = pending.pop()
            yield seen
            pending += reversed(seen.children)

    def __repr__(self) -> str:
        return ".".join((self.tag + (f"#{self.id}" if self.id else ""), *self.classes[:2]))
