"""What is worked out about a forest for locating, and kept for as long as the forest lasts."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from scopekit.locate.likeness import Likeness
from scopekit.locate.order import Order
from scopekit.locate.places import Places
from scopekit.locate.restarts import Restarts

if TYPE_CHECKING:
    from scopekit.graph.forest import Forest
    from scopekit.graph.project import Graph


class Survey:
    def __init__(self, graph: Graph, forest: Forest) -> None:
        self.forest = forest
        self.likeness = Likeness(forest, graph.index)
        self.restarts = Restarts(self.likeness)
        self.order = cache(Order)
        self.places = cache(Places)


def survey_of(graph: Graph, forest: Forest) -> Survey:
    survey = forest.cache.get(Survey)
    if not isinstance(survey, Survey):
        survey = forest.cache[Survey] = Survey(graph, forest)
    return survey
