"""Change an element's styles or text in source."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from scopekit.api.base import ProjectBase
from scopekit.codemod.editing import edit
from scopekit.codemod.plan.wishes import Reach
from scopekit.errors import Refused


class Written(BaseModel):
    file: str
    line: int


class Edited(BaseModel):
    transaction: str | None
    """None after a dry run, and when the source already said so."""
    diff: str
    files: list[str]
    places: list[Written]
    notes: list[str]


class Edits(ProjectBase):
    def edit(
        self,
        target: Mapping[str, Any],
        *,
        styles: Mapping[str, str | None] | None = None,
        text: str | None = None,
        reach: Reach = "instance",
        width: int | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Set styles (None removes one) and text where they live, all or nothing. Raises `Refused` with the reason.

        `width` is that of the user's window, and chooses between breakpoints.
        """
        with self.fresh() as graph:
            result = edit(graph, target, styles=styles, text=text, reach=reach, width=width, dry_run=dry_run)
        if "declined" in result:
            raise Refused(**result["declined"])
        return Edited.model_validate(result)
