"""Find the nodes that a selector from a person, an agent or a browser can match.

Invariant: a class in it may be a global one, a CSS module's own name, or the name that a bundler generates from that.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.graph.styles.catalog import Reached, styles_of
from scopekit.graph.styles.subjects import ANY_MODULE

if TYPE_CHECKING:
    from collections.abc import Collection

    from scopekit.graph.project import Graph
    from scopekit.graph.render.nodes import Place


def select(graph: Graph, selector: str, url: str | None = None, along: Collection[Place] = ()) -> list[Reached]:
    return styles_of(graph).select(selector, url, ANY_MODULE, along)
