"""Which properties a shorthand sets.

Invariant: two declarations compete exactly when their longhands meet. Longhands are physical, and logical properties
are mapped as in left-to-right, top-to-bottom writing.
"""

from __future__ import annotations

import re
from functools import cache

SIDES = ("top", "right", "bottom", "left")
CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")
_LOGICAL_SIDES = {
    "inline": ("left", "right"),
    "block": ("top", "bottom"),
    "inline-start": ("left",),
    "inline-end": ("right",),
    "block-start": ("top",),
    "block-end": ("bottom",),
}
_LOGICAL_CORNERS = ("start-start", "start-end", "end-end", "end-start")
_STROKE = ("width", "style", "color")

# A part that starts with `-` follows the shorthand's own name.
_WRITTEN = {
    "animation": "-name -duration -timing-function -delay -iteration-count -direction -fill-mode -play-state",
    "background": "-color -image -position -size -repeat -attachment -origin -clip",
    "background-position": "-x -y",
    "border": "-width -style -color -image",
    "border-image": "-source -slice -width -outset -repeat",
    "column-rule": "-width -style -color",
    "columns": "column-width column-count",
    "container": "-name -type",
    "flex": "-grow -shrink -basis",
    "flex-flow": "flex-direction flex-wrap",
    "font": "-style -variant -weight -stretch -size line-height -family -feature-settings -variation-settings -kerning",
    "font-variant": "-caps -ligatures -numeric -east-asian -alternates -position",
    "gap": "row-gap column-gap",
    "grid": "-template -auto-rows -auto-columns -auto-flow",
    "grid-area": "grid-row grid-column",
    "grid-column": "-start -end",
    "grid-column-gap": "column-gap",
    "grid-gap": "gap",
    "grid-row": "-start -end",
    "grid-row-gap": "row-gap",
    "grid-template": "-rows -columns -areas",
    "list-style": "-type -position -image",
    "mask": "-image -mode -position -size -repeat -origin -clip -composite",
    "outline": "-width -style -color",
    "overflow": "-x -y",
    "overscroll-behavior": "-x -y",
    "place-content": "align-content justify-content",
    "place-items": "align-items justify-items",
    "place-self": "align-self justify-self",
    "text-decoration": "-line -style -color -thickness",
    "text-emphasis": "-style -color",
    "text-wrap": "-mode -style",
    "transition": "-property -duration -timing-function -delay -behavior",
    "white-space": "-collapse text-wrap-mode",
    "word-wrap": "overflow-wrap",
}


@cache
def _table() -> dict[str, tuple[str, ...]]:
    table = {
        name: tuple(name + part if part[0] == "-" else part for part in parts.split())
        for name, parts in _WRITTEN.items()
    }
    boxes = {name: f"{name}-{{}}" for name in ("margin", "padding", "scroll-margin", "scroll-padding")}
    boxes |= {f"border-{part}": f"border-{{}}-{part}" for part in _STROKE}
    for name, pattern in (boxes | {"inset": "{}"}).items():
        table[name] = tuple(map(pattern.format, SIDES))
        for logical, sides in _LOGICAL_SIDES.items():
            table[boxes.get(name, "inset-{}").format(logical)] = tuple(map(pattern.format, sides))
    for side in (*SIDES, *_LOGICAL_SIDES):
        table[f"border-{side}"] = tuple(f"border-{side}-{part}" for part in _STROKE)
    table["border-radius"] = tuple(f"border-{corner}-radius" for corner in CORNERS)
    for logical, corner in zip(_LOGICAL_CORNERS, CORNERS, strict=True):
        table[f"border-{logical}-radius"] = (f"border-{corner}-radius",)
    for bound in ("", "min-", "max-"):
        table[f"{bound}inline-size"] = (f"{bound}width",)
        table[f"{bound}block-size"] = (f"{bound}height",)
    return table


def parts_of(name: str) -> tuple[str, ...]:
    """What a shorthand sets directly, in the order of its values: `padding` gives top, right, bottom, left."""
    return _table().get(name, ())


@cache
def longhands(name: str) -> frozenset[str]:
    """The physical longhands that a property sets. A longhand gives itself."""
    parts = parts_of(name)
    return frozenset().union(*map(longhands, parts)) if parts else frozenset((name,))


def css_name(name: str) -> str:
    """`fontSize` or `WebkitMask` as CSS spells it. Names in CSS spelling are unchanged."""
    if name.startswith("--"):
        return name
    dashed = re.sub(r"[A-Z]", lambda capital: f"-{capital[0].lower()}", name) if not name.isupper() else name.lower()
    return f"-{dashed}" if dashed.startswith("ms-") else dashed
