"""What locating has worked out about nodes and words, kept until a file changes."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING

from scopekit.locate.scoring.lexicon import Lexicon
from scopekit.locate.scoring.likeness import Likeness
from scopekit.locate.scoring.places import Places
from scopekit.locate.scoring.surroundings import Surroundings

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.locate.scoring.appearance import Appearance


class Survey:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lexicon = Lexicon(graph)
        self.likeness = Likeness(graph.index, self.lexicon)
        self.places = cache(Places)
        self.surroundings = Surroundings(self.lexicon)

    @cached_property
    def appearance(self) -> Appearance:
        from scopekit.locate.scoring.appearance import Appearance

        return Appearance(self.graph.index)
