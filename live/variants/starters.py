"""Variants to try when no agent is attached. They are steps away from the element's computed style, not designs."""

import re
from collections.abc import Mapping

from live.models import Variant

_TRANSPARENT = "rgba(0, 0, 0, 0)"


def starters(style: Mapping[str, str], *, has_text: bool) -> list[Variant]:
    size = _pixels(style.get("fontSize", ""), 16)[0]
    padding = _pixels(style.get("padding", ""), 0)
    is_box = style.get("backgroundColor", _TRANSPARENT) != _TRANSPARENT or any(_pixels(style.get("borderWidth", ""), 0))
    options: list[tuple[str, str, dict[str, str | None]]] = []
    if any(padding) or not has_text:
        roomier = " ".join(f"{round(side * 1.5 / 2) * 2}px" for side in padding) if any(padding) else "16px"
        options.append(("Roomier", "More space inside makes it calmer and easier to hit.", {"padding": roomier}))
    if is_box or not has_text:
        is_round = _pixels(style.get("borderRadius", ""), 0)[0] >= 14
        corners = ("Squarer", "Tighter corners look more exact.") if is_round else ("Rounder", "Soft corners invite.")
        options.append((*corners, {"border-radius": "4px" if is_round else "20px"}))
        options.append(("Lifted", "A shadow sets it off from the page.", {"box-shadow": "0 6px 20px rgb(0 0 0 / 0.2)"}))
    if has_text:
        options.append(("Larger", "A step up in size draws the eye first.", {"font-size": f"{round(size * 1.2)}px"}))
        is_bold = style.get("fontWeight", "400") >= "600"
        weight = ("Lighter", "Less weight reads as quieter.") if is_bold else ("Bolder", "More weight adds emphasis.")
        options.append((*weight, {"font-weight": "400" if is_bold else "700"}))
        options.append(("Wider", "Open letters feel less crowded.", {"letter-spacing": "0.04em"}))
    return [Variant(name=name, hypothesis=why, style=change) for name, why, change in options[:3]]


def _pixels(value: str, default: float) -> list[float]:
    return [float(number) for number in re.findall(r"(\d+(?:\.\d+)?(?:e\+\d+)?)px", value)] or [default]
