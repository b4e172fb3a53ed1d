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
_SPACED = re.compile(r"(?:margin|padding)(?:-top|-right|-bottom|-left)?|(?:row-|column-)?gap")
_STEP = 8  # In pixels, unless the theme has a `spacing` of its own.
# A number for one of these is a multiple of something in the theme.
_SCALED = re.compile(r"margin.*|padding.*|.*gap|border.*|outline|box-shadow")


def property_of_key(key: str, *, system: bool) -> str:
    return _ALIASES[key] if system and key in _ALIASES else css_name(key)


def has_shorthands(source: bytes) -> bool:
    """Whether a file writes such things as `pt: 4`."""
    return re.search(rb"[{,]\s*[mp][trblxy]?:\s*-?\d", source) is not None


def shorthand_for(name: str) -> str | None:
    return next((key for key, each in _ALIASES.items() if each == name), None) if _SPACED.fullmatch(name) else None


def in_steps(name: str, value: str) -> str:
    """A spacing as a bare number of the stock theme's steps, if it is a whole number of quarters."""
    pixels = re.fullmatch(r"(-?\d{0,3}[02468])px", value)
    return f"{int(pixels[1]) / _STEP:g}" if pixels and _SPACED.fullmatch(name) else value


def is_in_steps(name: str, value: str) -> bool:
    return bool(_SPACED.fullmatch(name) and re.fullmatch(r"-?[\d.]+", value))


def takes_plain_numbers(name: str, number: float) -> bool:
    """Whether the number means in `sx` what it means in `style`. A width of 1 or less is a fraction."""
    if number == 0:
        return name != "box-shadow"
    return not _SCALED.fullmatch(name) and not (name.endswith(("width", "height")) and number <= 1)
