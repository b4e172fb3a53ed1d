"""What scopekit knows of `sx`, the style prop of MUI's system."""

import re

from scopekit.graph.styles.shorthands import css_name

_SIDES = {"": "", "t": "-top", "r": "-right", "b": "-bottom", "l": "-left", "x": "-inline", "y": "-block"}
_ALIASES = {
    **{box[0] + letter: box + side for box in ("margin", "padding") for letter, side in _SIDES.items()},
    **{box + axis.upper(): box + _SIDES[axis] for box in ("margin", "padding") for axis in "xy"},
    "bgcolor": "background-color",
    "typography": "font",
}
# A number for one of these is a multiple of something in the theme.
_SCALED = re.compile(r"margin.*|padding.*|.*gap|border.*|outline|box-shadow")


def property_of_key(key: str, *, system: bool) -> str:
    return _ALIASES[key] if system and key in _ALIASES else css_name(key)


def takes_plain_numbers(name: str, number: float) -> bool:
    """Whether the number means in `sx` what it means in `style`. A width of 1 or less is a fraction."""
    if number == 0:
        return name != "box-shadow"
    return not _SCALED.fullmatch(name) and not (name.endswith(("width", "height")) and number <= 1)
