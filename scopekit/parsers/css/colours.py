"""Read a CSS colour, in any notation, as sRGB."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, radians, sin

from tinycss2.color4 import parse_color

_Matrix = tuple[tuple[float, float, float], ...]
_OKLAB_TO_CONES = ((1, 0.3963377774, 0.2158037573), (1, -0.1055613458, -0.0638541728), (1, -0.0894841775, -1.291485548))
_CONES_TO_LINEAR = (
    (4.0767416621, -3.3077115913, 0.2309699292),
    (-1.2684380046, 2.6097574011, -0.3413193965),
    (-0.0041960863, -0.7034186147, 1.707614701),
)
_D50_TO_LINEAR = (
    (3.1341359569, -1.6173863321, -0.490661946),
    (-0.9787955029, 1.9162545672, 0.0334427311),
    (0.0719553798, -0.2289768264, 1.4053860583),
)


def rgba(text: str) -> tuple[int, int, int, float] | None:
    """Channels from 0 to 255, clipped, and alpha. None if it is no colour, or depends on something else."""
    try:
        colour = parse_color(text)
    except ValueError:  # An empty `color()`.
        return None
    if colour is None or isinstance(colour, str):
        return None
    try:
        if colour.space in ("oklab", "oklch"):
            lightness, a, b = (each or 0.0 for each in colour.coordinates)
            if colour.space == "oklch":
                a, b = a * cos(radians(b)), a * sin(radians(b))
            cones = [each**3 for each in _times(_OKLAB_TO_CONES, (lightness, a, b))]
            channels = list(map(_encoded, _times(_CONES_TO_LINEAR, cones)))
        elif colour.space in ("lab", "lch"):
            channels = list(map(_encoded, _times(_D50_TO_LINEAR, colour.to("xyz-d50").coordinates)))
        else:
            channels = colour.to("srgb").coordinates
        red, green, blue = (round(255 * min(1, max(0, each))) for each in channels)
    except (NotImplementedError, OverflowError, ValueError):  # Another space, or a number out of all range.
        return None
    return red, green, blue, colour.alpha


def _times(matrix: _Matrix, vector: Sequence[float]) -> list[float]:
    return [sum(weight * each for weight, each in zip(row, vector, strict=True)) for row in matrix]


def _encoded(linear: float) -> float:
    return 12.92 * linear if linear <= 0.0031308 else 1.055 * float(linear ** (1 / 2.4)) - 0.055
