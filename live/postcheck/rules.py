"""The eleven rules. Each judges one parsed declaration, in the light of the blocks that style the same element.

Invariant: a rule flags what the browser would do, not how it is spelled: `#000` and `black` are both pure black.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from live.postcheck.blocks import VIEWPORT, Block, Style

STRIPE_PIXELS = 2
MIN_ZOOM = 2  # WCAG asks that text can be doubled.
PIXELS = {"px": 1, "rem": 16, "em": 16, "pt": 4 / 3}
FOCUSABLE = {"a", "button", "input", "select", "summary", "textarea"}
FOCUS_CUES = ("outline", "box-shadow", "--tw-ring-shadow", "border", "background", "text-decoration")
EASING_NAMES = re.compile(r"(animation|transition)(-name|-timing-function)?|ease|easing")

Rule = Callable[[Style, Block, Sequence[Block]], bool]


def _tokens(value: str) -> list[Any]:
    tokens = tinycss2.parse_component_value_list(value, skip_comments=True)
    return [token for token in tokens if token.type != "whitespace"]


def _functions(value: str) -> Iterator[tuple[str, list[float]]]:
    """Each function, with its numeric arguments."""
    for token in _tokens(value):
        if token.type == "function":
            yield token.lower_name, [each.value for each in token.arguments if each.type in ("number", "percentage")]


def _words(value: str) -> set[str]:
    return {token.lower_value for token in _tokens(value) if token.type == "ident"}


def _widths(value: str) -> list[float]:
    named = {"thin": 1.0, "medium": 3.0, "thick": 5.0}
    return [
        named[token.lower_value] if token.type == "ident" else token.value * PIXELS.get(getattr(token, "unit", ""), 0)
        for token in _tokens(value)
        if token.type in ("dimension", "number") or (token.type == "ident" and token.lower_value in named)
    ]


def _colors(value: str) -> list[Any]:
    return [color for token in _tokens(value) if (color := parse_color(token)) and not isinstance(color, str)]


def _is_black(color: Any) -> bool:
    parts = [part or 0 for part in color.coordinates]
    if color.space == "hsl":
        return bool(parts[2] == 0)
    if color.space == "hwb":
        return bool(parts[1] == 0 and parts[2] >= 100)
    return not any(parts[:2] if color.space.endswith("lch") else parts)


def _is_white(color: Any) -> bool:
    if color.space in ("srgb", "hsl", "hwb"):
        return all(part >= 1 for part in color.to("srgb").coordinates)
    return bool(color.coordinates[0] in (1, 100) and not color.coordinates[1])


def _is_off(value: str) -> bool:
    return bool(_words(value) & {"none", "hidden", "transparent"}) or set(_widths(value)) == {0}


def _subject(block: Block) -> str:
    """The tag that a block's selector ends on, if it names one."""
    last = re.split(r"[\s>+~]+", re.sub(r"\([^)]*\)|\[[^\]]*\]", "", block.selector).strip())[-1]
    return re.split(r"[.#:]", last)[0].lower()


def side_stripe(style: Style, block: Block, _: Sequence[Block]) -> bool:
    if style.name == "border-width":
        widths = _widths(style.value)
        return max(widths[::2], default=0) < STRIPE_PIXELS <= max(widths[1::2], default=0)
    if not re.fullmatch(r"border-(left|right|inline-start|inline-end)(-width)?", style.name) or _is_off(style.value):
        return False
    width = max(_widths(style.value), default=0)
    # A corner or a triangle drawn with borders has a top or bottom edge as heavy as its side.
    edges = (each for each in block.styles if re.fullmatch(r"border-(top|bottom|block)(-width)?", each.name))
    return width >= STRIPE_PIXELS and not any(max(_widths(each.value), default=0) >= width for each in edges)


def gradient_text(style: Style, block: Block, _: Sequence[Block]) -> bool:
    def clips(each: Style) -> bool:
        return each.name.removeprefix("-webkit-") in ("background-clip", "background") and "text" in _words(each.value)

    first = next(filter(clips, block.styles), None)
    if first:
        return style is first
    return style.name.endswith("text-fill-color") and any(color.alpha == 0 for color in _colors(style.value))


def bouncing(style: Style, block: Block, _: Sequence[Block]) -> bool:
    is_easing = EASING_NAMES.fullmatch(style.name.removeprefix("-webkit-")) is not None
    if not is_easing and not style.name.startswith("--"):
        return False
    for name, numbers in _functions(style.value):
        if name == "spring" or (name == "cubic-bezier" and any(not 0 <= y <= 1 for y in numbers[1::2])):
            return True
    names = (token.value for token in _tokens(style.value) if token.type == "ident")
    return is_easing and any(re.search(r"(?<![a-zA-Z])(bounce|elastic)|Bounce|Elastic", name) for name in names)


def pure_black(style: Style, block: Block, _: Sequence[Block]) -> bool:
    is_surface = style.name in ("background", "background-color")
    return is_surface and any(color.alpha == 1 and _is_black(color) for color in _colors(style.value))


def no_zoom(style: Style, block: Block, _: Sequence[Block]) -> bool:
    if style.name == VIEWPORT:
        settings = re.findall(r"([\w-]+)\s*=\s*([\w.]+)", style.value.lower())
    else:
        settings = [(style.name, style.value.lower())]
    return any(
        (name == "user-scalable" and value in ("no", "0"))
        or (name == "maximum-scale" and any(each.type == "number" and each.value < MIN_ZOOM for each in _tokens(value)))
        for name, value in settings
    )


def naked_outline(style: Style, block: Block, related: Sequence[Block]) -> bool:
    if style.name not in ("outline", "outline-style", "outline-width") or not _is_off(style.value):
        return False
    if re.search(r":not\(:focus-visible\)|:not-focus", block.selector):
        return False
    has_focus = re.search(r":focus(-visible)?(?![\w-])", block.selector)
    if not (has_focus or _subject(block) in FOCUSABLE or (block.is_inline and not block.selector)):
        return False
    cues = (each for other in related if ":focus" in other.selector for each in other.styles)
    return not any(
        each.name.startswith(FOCUS_CUES) and not each.name.endswith(("-offset", "-radius")) and not _is_off(each.value)
        for each in cues
    )


def transition_all(style: Style, block: Block, _: Sequence[Block]) -> bool:
    return style.name.removeprefix("-webkit-") == "transition" and (
        "all" in _words(style.value)
        # With no property named, a transition is on all of them.
        or re.fullmatch(r"[\d.]+m?s(\s+(ease[\w-]*|linear|cubic-bezier\([^)]*\)|[\d.]+m?s))*", style.value) is not None
    )


def from_nothing(style: Style, block: Block, _: Sequence[Block]) -> bool:
    if style.name in ("scale", "--tw-scale"):
        return re.fullmatch(r"0%?(\s+0%?){0,2}", style.value) is not None
    scales = (numbers[:2] for name, numbers in _functions(style.value) if name in ("scale", "scale3d"))
    return style.name.removeprefix("-webkit-") == "transform" and any(each and not any(each) for each in scales)


def tinted_image_outline(style: Style, block: Block, _: Sequence[Block]) -> bool:
    if style.name not in ("outline", "outline-color") or _subject(block) != "img" or ":focus" in block.selector:
        return False
    if re.search(r"outline-[a-z]+-\d", style.written):
        return True  # A shade of the palette, whose value may not be known.
    return any(color.alpha and not _is_black(color) and not _is_white(color) for color in _colors(style.value))


def _is_all(name: str) -> Rule:
    return lambda style, block, related: style.name.removeprefix("-webkit-") == name and "all" in _words(style.value)


RULES: dict[str, Rule] = {
    "BAN-01": side_stripe,
    "BAN-02": gradient_text,
    "BAN-03": bouncing,
    "BAN-05": pure_black,
    "BAN-06": no_zoom,
    "BAN-07": naked_outline,
    "BAN-08": transition_all,
    "BAN-09": from_nothing,
    "BAN-11": tinted_image_outline,
    "BAN-12": _is_all("transition-property"),
    "BAN-13": _is_all("will-change"),
}
