"""Which files a whole part of a page is likely to come from, by the rare things anywhere inside it.

It tells apart pages and callers that begin alike, without comparing all that they hold.
"""

from __future__ import annotations

from collections.abc import Iterable

from scopekit.locate.evidence.seen import Seen
from scopekit.locate.scoring.lexicon import Lead, Lexicon, scores

_MAX_ELEMENTS = 600
_MAX_LEADS = 24  # Of each kind.
_RARE_FILES = 24
_MAX_TEXT = 60


def affinity(lexicon: Lexicon, top: Seen) -> dict[str, float]:
    inside = [top]
    for seen in inside:
        if len(inside) < _MAX_ELEMENTS and seen.tag != "svg":
            inside += seen.children[:12]
    texts = (text for seen in inside for text in seen.texts if 3 < len(text) < _MAX_TEXT and text[0].isalpha())
    stamps = (seen.component for seen in inside if not seen.component.startswith("Mui"))
    classes = (name for seen in inside for name in seen.classes if not name.startswith(("Mui", "css-")))
    leads: list[Lead] = [
        *map(lexicon.of_text, _spread(texts)),
        *map(lexicon.of_class, _spread(classes)),
        *map(lexicon.users_of, _spread(stamps)),
    ]
    return scores((lead, 1.0) for lead in leads if len(lead.paths) <= _RARE_FILES)


def _spread(names: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(names))
    return distinct[:: 1 + len(distinct) // _MAX_LEADS]
