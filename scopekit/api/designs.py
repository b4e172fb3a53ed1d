"""Design Space: the review loop, and promotion of what the person changed in the browser."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from scopekit.api.base import ProjectBase
from scopekit.codemod.plan.wishes import Reach
from scopekit.design_space.anchoring import anchor
from scopekit.design_space.folding import fold_tweaks
from scopekit.design_space.promotion import promote
from scopekit.design_space.review import Review
from scopekit.design_space.store import DesignStore


class Promoted(BaseModel):
    ref: str
    file: str
    line: int
    notes: list[str] = []


class Skipped(BaseModel):
    ref: str
    code: str
    message: str


class Promotion(BaseModel):
    """An override of which only some properties could be written is in both lists."""

    transaction: str | None
    diff: str
    promoted: list[Promoted]
    skipped: list[Skipped]


class Anchored(BaseModel):
    transaction: str | None
    diff: str
    ref: str
    file: str
    line: int


class Designs(ProjectBase):
    @cached_property
    def _reviews(self) -> dict[str, Review]:
        return {}

    def design(self, name: str | None = None) -> DesignStore:
        """One design's comments, questions, overrides and tweaks. By default, the active design's."""
        return DesignStore(self.root, name, self.fresh)

    def review(self, design: str | None = None) -> Review:
        """The agent's side of a design's review. It remembers how far its events have been read."""
        store = self.design(design)
        return self._reviews.setdefault(store.folder, Review(store))

    def scope_comment(self, comment_id: str, design: str | None = None) -> dict[str, Any]:
        """Make a comment's elements the scope that the guard holds writes to."""
        return self.review(design).scope(comment_id)

    def promote(
        self,
        design: str | None = None,
        *,
        refs: Sequence[str] | None = None,
        reach: Reach = "instance",
        dry_run: bool = False,
    ) -> Promotion:
        """Move a design's overrides, or those of `refs`, into source."""
        with self.fresh() as graph:
            return Promotion.model_validate(promote(graph, design, refs=refs, reach=reach, dry_run=dry_run))

    def promote_tweaks(self, design: str | None = None, *, dry_run: bool = False) -> Promotion:
        """Make a design's saved tweaks its defaults."""
        return Promotion.model_validate(fold_tweaks(self.design(design), dry_run))

    def anchor(
        self, ref: str, name: str | None = None, design: str | None = None, *, dry_run: bool = False
    ) -> Anchored:
        """Give an element a ref that survives changes around it. By default it is named after its text."""
        with self.fresh() as graph:
            return Anchored.model_validate(anchor(graph, ref, name, design, dry_run=dry_run))
