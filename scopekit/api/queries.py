"""Questions to the ownership graph. None of them writes into the project."""

from collections.abc import Mapping
from typing import Any, Literal

from scopekit.api.answers import Answer, Impact, Ownership
from scopekit.api.base import ProjectBase
from scopekit.errors import ScopekitError
from scopekit.locate.evidence.reading import read_evidence
from scopekit.locate.search.decision import locate
from scopekit.queries.answer import answer
from scopekit.queries.impact import impact
from scopekit.queries.owner import owner


class Queries(ProjectBase):
    def locate(self, evidence: Mapping[str, Any] | str) -> Answer:
        """Find the source of one element, given as an evidence object or as text that `scopekit locate` reads."""
        first, *others = self.locate_all(evidence)
        if others:
            raise ScopekitError("bad-evidence", f"This names {len(others) + 1} elements. Use `locate_all`.")
        return first

    def locate_all(self, *evidence: Mapping[str, Any] | str) -> list[Answer]:
        """One answer for each element, in order. A text may mention several."""
        questions = [
            question
            for each in evidence
            for question in (read_evidence(each.encode(errors="replace")) if isinstance(each, str) else [dict(each)])
        ]
        with self.fresh() as graph:
            return [Answer.model_validate(answer(graph, locate(graph, question))) for question in questions]

    def owner(self, selector: str, *, url: str | None = None) -> Ownership:
        """Every element that a selector can match, and the rules that style them."""
        with self.fresh() as graph:
            return Ownership.model_validate(owner(graph, selector, url))

    def impact(self, name: str, *, url: str | None = None) -> Impact:
        """What a change reaches. `name` is a selector, `var(--token)`, a component or `FILE:LINE`."""
        with self.fresh() as graph:
            return Impact.model_validate(impact(graph, name, url))

    def graph(self, name: str, form: Literal["mermaid", "dot", "json"] = "mermaid", *, url: str | None = None) -> str:
        """The neighbourhood of a file, or of anything that `impact` takes, as a diagram or node-link JSON."""
        from scopekit.queries.export import export
        from scopekit.queries.neighbourhood import neighbourhood

        with self.fresh() as graph:
            return export(neighbourhood(graph, name, url), form)
