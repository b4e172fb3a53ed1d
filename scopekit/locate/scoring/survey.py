"""What is worked out about a forest for locating, and kept for as long as the forest lasts."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING

from scopekit.graph.project import collector_paused
from scopekit.locate.scoring.likeness import Likeness
from scopekit.locate.scoring.order import Order
from scopekit.locate.scoring.places import Places
from scopekit.locate.scoring.surroundings import Surroundings
from scopekit.locate.scoring.wording import Phrasebook
from scopekit.locate.search.restarts import Restarts

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.graph.render.forest import Forest
    from scopekit.locate.scoring.appearance import Appearance


class Survey:
    def __init__(self, graph: Graph, forest: Forest) -> None:
        self.forest = forest
        self.likeness = Likeness(forest, graph.index)
        self.restarts = Restarts(self.likeness)
        self.order = cache(Order)
        self.places = cache(Places)
        self.phrasebook = Phrasebook(self.likeness)
        self.surroundings = Surroundings()
        self._index = graph.index

    @cached_property
    def appearance(self) -> Appearance:
        from scopekit.locate.scoring.appearance import Appearance

        return Appearance(self._index)


def survey_of(graph: Graph, forest: Forest) -> Survey:
    survey = forest.cache.get(Survey)
    if not isinstance(survey, Survey):
        with collector_paused():
            survey = forest.cache[Survey] = Survey(graph, forest)
    return survey
