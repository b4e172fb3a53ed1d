"""How well the styles that a node carries itself fit an element's computed style and size.

Invariant: only plain lengths, colours and keywords are compared. Any sheet may override them, so no misfit is fatal.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from scopekit.graph.styles.own import OwnStyles
from scopekit.graph.styles.shorthands import css_name, longhands, parts_of
from scopekit.locate.scoring import weights
from scopekit.parsers.css.colours import rgba
from scopekit.parsers.css.sheet import SELF

if TYPE_CHECKING:
    from scopekit.graph.index.index import Index
    from scopekit.graph.render.nodes import Node

_INHERITED = ("color", "font-size", "font-weight")
_RESTING = {
    **dict.fromkeys(("padding-top", "padding-right", "padding-bottom", "padding-left"), "0"),
    **dict.fromkeys(("margin-top", "margin-right", "margin-bottom", "margin-left"), "0"),
    **dict.fromkeys(("border-top-left-radius", "border-top-width", "border-bottom-width"), "0"),
    "background-color": "rgba(0,0,0,0)",
    "box-shadow": "none",
}
_SCALED = ("padding", "margin", "border")
_KEYWORDS = {"bold": "700", "normal": "400", "inline-flex": "flex", "inline-block": "block", "inline": "block"}
_DISPLAYS = ("block", "flex", "grid", "none")
_PIXELS = re.compile(r"(-?\d*\.?\d+)(?:px)?")
Declared = dict[str, set[str | None]]
"""The values that each longhand may have. None is one that cannot be compared."""


@lru_cache(maxsize=4096)
def _plain(name: str, value: str) -> str | None:
    value = value.strip("'\" ").lower()
    if name.endswith("color"):
        if (colour := rgba(value)) is None:
            return None
        red, green, blue, alpha = colour
        return f"rgba({red},{green},{blue},{round(alpha, 2):g})"
    if name == "box-shadow":
        return "none" if value == "none" else "some" if "px" in value else None
    if pixels := _PIXELS.fullmatch(value):
        return str(round(float(pixels[1])))
    value = _KEYWORDS.get(value, value)
    return value if value.isdigit() or (name == "display" and value in _DISPLAYS) else None


def _spread(name: str, value: str) -> Iterator[tuple[str, str | None]]:
    parts, values = parts_of(name), value.strip("'\"").split()
    if not parts:
        yield name, _plain(name, value)
    elif len(parts) == 4 and name != "border" and 0 < len(values) <= 4 and "(" not in value:
        top, right, bottom, left = (values * 4)[:4] if len(values) != 3 else (*values, values[1])
        yield from ((part, _plain(part, each)) for part, each in zip(parts, (top, right, bottom, left), strict=True))
    elif name == "background":
        yield "background-color", _plain("color", value)
    else:
        width = _plain("width", values[0]) if values and name.startswith("border") else None
        yield from ((part, width if part.endswith("width") else None) for part in longhands(name))


def observed(computed: Mapping[str, str]) -> dict[str, str]:
    pairs = (pair for name, value in computed.items() for pair in _spread(css_name(name), value))
    compared = {*_RESTING, *_INHERITED, "display", "width", "height"}
    return {name: value for name, value in pairs if value is not None and name in compared}


class Appearance:
    def __init__(self, index: Index) -> None:
        self._own = OwnStyles(index)
        self._declared: dict[Node, Declared] = {}

    def cost(self, node: Node, inner: bool, shown: Mapping[str, str]) -> float:
        declared = {} if inner else self._of(node)
        is_styled_elsewhere = inner or node.library or node.gap or node.classes.uses or node.classes.open
        cost = 0.0
        for name, value in shown.items():
            values = declared.get(name)
            if values is None:
                is_resting = value == _RESTING.get(name, "block" if name == "display" else value)
                cost += (
                    0.0 if is_resting else weights.VAGUE_STYLE * 2 if is_styled_elsewhere else weights.UNDECLARED_STYLE
                )
            elif value not in values:
                cost += weights.VAGUE_STYLE if None in values else weights.OTHER_COMPUTED_STYLE
        return min(weights.MOST_FOR_APPEARANCE, cost)

    def _of(self, node: Node) -> Declared:
        if node not in self._declared:
            above = self._of(node.parent) if node.parent else {}
            self._declared[node] = declared = {name: above[name] for name in _INHERITED if name in above}
            if node.library or node.gap or node.classes.uses:
                declared.update({name: {None} for name in declared})
            layers = [own for _, owns in self._own.layers(node) for own in owns]
            for rule, doubt in (*layers, *self._own.inline(node)):
                if rule.selectors != (SELF,):
                    continue
                for declaration in rule.declarations:
                    for name, value in _spread(declaration.name, declaration.value):
                        # A bare number in `sx` counts in the theme's steps.
                        is_scaled = rule.head == "sx" and name.startswith(_SCALED) and value != "0"
                        others = declared.get(name, {_RESTING.get(name)}) if doubt or rule.conditions else set()
                        declared[name] = others | {None if is_scaled else value}
        return self._declared[node]
