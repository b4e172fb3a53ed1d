"""The scales that Tailwind starts from.

Invariant: only values that hold across a major version are here. The palette and the font stacks are known by name,
and get their values from the copy of Tailwind that the project has installed.
"""

from __future__ import annotations

from scopekit.codemod.tailwind.families import CONTENT_SIZES, CURSORS, TRANSITIONS, pairs
from scopekit.codemod.tailwind.theme import UNREAD

HUES = "slate gray zinc neutral stone red orange amber yellow lime green emerald teal cyan sky blue indigo violet"
HUES += " purple fuchsia pink rose"
PALETTE = {f"{hue}-{shade}": UNREAD for hue in HUES.split() for shade in (50, *range(100, 1000, 100), 950)}
PALETTE |= pairs("black=#000 white=#fff")
FONTS = dict.fromkeys(("sans", "serif", "mono"), UNREAD)
WEIGHT_NAMES = ("thin", "extralight", "light", "normal", "medium", "semibold", "bold", "extrabold", "black")
WEIGHTS = {name: f"{index}00" for index, name in enumerate(WEIGHT_NAMES, 1)}
TRACKING = pairs("tighter=-0.05em tight=-0.025em normal=0em wide=0.025em wider=0.05em widest=0.1em")
LEADING = pairs("tight=1.25 snug=1.375 normal=1.5 relaxed=1.625 loose=2")
EASINGS = pairs("in=cubic-bezier(0.4,0,1,1) out=cubic-bezier(0,0,0.2,1) in-out=cubic-bezier(0.4,0,0.2,1)")
ANIMATIONS = dict.fromkeys(("spin", "ping", "pulse"), UNREAD) | {"bounce": "bounce 1s infinite"}
CONTAINERS = pairs("xs=20rem sm=24rem md=28rem lg=32rem xl=36rem 2xl=42rem 3xl=48rem 4xl=56rem 5xl=64rem 6xl=72rem")
CONTAINERS["7xl"] = "80rem"
RADII = pairs("md=0.375rem lg=0.5rem xl=0.75rem 2xl=1rem 3xl=1.5rem")
SCREENS = {"sm": 640, "md": 768, "lg": 1024, "xl": 1280, "2xl": 1536}
# Font size and line height in rem; the largest sizes have a line height of 1.
TYPE_SCALE = {"xs": (0.75, 1), "sm": (0.875, 1.25), "base": (1, 1.5), "lg": (1.125, 1.75), "xl": (1.25, 1.75)}
TYPE_SCALE |= {"2xl": (1.5, 2), "3xl": (1.875, 2.25), "4xl": (2.25, 2.5)}
TYPE_SCALE |= {"5xl": (3, 0), "6xl": (3.75, 0), "7xl": (4.5, 0), "8xl": (6, 0), "9xl": (8, 0)}


def _shadow(opacity: float, *layers: str) -> str:
    return ", ".join(f"{layer} rgb(0 0 0 / {opacity})" for layer in layers)


FAINT_SHADOW = _shadow(0.05, "0 1px 2px 0")
SHADOWS = {
    "": _shadow(0.1, "0 1px 3px 0", "0 1px 2px -1px"),
    "md": _shadow(0.1, "0 4px 6px -1px", "0 2px 4px -2px"),
    "lg": _shadow(0.1, "0 10px 15px -3px", "0 4px 6px -4px"),
    "xl": _shadow(0.1, "0 20px 25px -5px", "0 8px 10px -6px"),
    "2xl": _shadow(0.25, "0 25px 50px -12px"),
    "inner": _shadow(0.05, "inset 0 2px 4px 0"),
}


def _font_sizes(version: int) -> dict[str, str]:
    sizes = {}
    for name, (size, height) in TYPE_SCALE.items():
        sizes[name] = f"{size}rem"
        leading = f"{height}rem" if version == 3 else f"calc({height} / {size})"
        sizes[f"{name}--line-height"] = leading if height else "1"
    return sizes


def _numbered(numbers: tuple[int, ...] | range, pattern: str = "{}") -> dict[str, str]:
    return {str(number): pattern.format(number) for number in numbers}


def _fractions(*denominators: int) -> dict[str, str]:
    parts = ((top, bottom) for bottom in denominators for top in range(1, bottom))
    return {f"{top}/{bottom}": f"{round(100 * top / bottom, 6):.8g}%" for top, bottom in parts}


NAMESPACES_4: dict[str, dict[str, str]] = {
    "color": PALETTE,
    "spacing": {"": "0.25rem"},
    "font": FONTS,
    "font-weight": WEIGHTS,
    "text": _font_sizes(4),
    "tracking": TRACKING,
    "leading": LEADING,
    "container": pairs("3xs=16rem 2xs=18rem") | CONTAINERS,
    "max-width": {"prose": "65ch"},
    "breakpoint": {name: f"{width // 16}rem" for name, width in SCREENS.items()},
    "radius": pairs("xs=0.125rem sm=0.25rem 4xl=2rem =0.25rem") | RADII,
    "shadow": {"2xs": _shadow(0.05, "0 1px"), "xs": FAINT_SHADOW, "sm": SHADOWS[""]} | SHADOWS,
    "ease": EASINGS,
    "animate": ANIMATIONS,
    "aspect": {"video": "16 / 9"},
}

STEPS_3 = (0.5, 1, 1.5, 2, 2.5, 3, 3.5, *range(4, 13), 14, *range(16, 65, 4), 72, 80, 96)
WIDTHS_3 = _numbered((0, 1, 2, 4, 8), "{}px")
TIMES_3 = _numbered((0, 75, 100, 150, 200, 300, 500, 700, 1000), "{}ms")
TRACKS_3 = {"none": "none"} | _numbered(range(1, 13), "repeat({}, minmax(0, 1fr))")
SPANS_3 = pairs("auto span-full=1_/_-1") | {f"span-{count}": f"span {count} / span {count}" for count in range(1, 13)}
HEIGHTS_3 = pairs(f"{CONTENT_SIZES} screen=100vh svh=100svh lvh=100lvh dvh=100dvh")
SIZES_3 = pairs(f"auto {CONTENT_SIZES}") | _fractions(2, 3, 4, 5, 6, 12)
KEYS_3: dict[str, dict[str, str]] = {
    "colors": PALETTE | pairs("inherit transparent current=currentColor"),
    "spacing": pairs("0=0px px=1px") | {str(step): f"{step / 4:g}rem" for step in STEPS_3},
    "screens": {name: f"{width}px" for name, width in SCREENS.items()},
    "inset": pairs("auto full=100%") | _fractions(2, 3, 4),
    "translate": pairs("full=100%") | _fractions(2, 3, 4),
    "margin": pairs("auto"),
    "size": SIZES_3,
    "width": SIZES_3 | pairs("screen=100vw svw=100svw lvw=100lvw dvw=100dvw"),
    "minWidth": pairs(CONTENT_SIZES),
    "maxWidth": pairs(f"none prose=65ch {CONTENT_SIZES}") | CONTAINERS,
    "height": pairs("auto") | HEIGHTS_3 | _fractions(2, 3, 4, 5, 6),
    "minHeight": HEIGHTS_3,
    "maxHeight": pairs("none") | HEIGHTS_3,
    "flexBasis": pairs("auto full=100%") | _fractions(2, 3, 4, 5, 6, 12),
    "borderWidth": pairs("=1px 0=0px 2=2px 4=4px 8=8px"),
    "borderRadius": pairs("none=0px sm=0.125rem =0.25rem full=9999px") | RADII,
    "zIndex": pairs("auto") | _numbered(range(0, 51, 10)),
    "order": pairs("first=-9999 last=9999 none=0") | _numbered(range(1, 13)),
    "aspectRatio": pairs("auto square=1_/_1 video=16_/_9"),
    "flex": pairs("1=1_1_0% auto=1_1_auto initial=0_1_auto none"),
    "flexShrink": pairs("0 =1"),
    "flexGrow": pairs("0 =1"),
    "gridTemplateColumns": TRACKS_3,
    "gridTemplateRows": TRACKS_3,
    "gridColumn": SPANS_3,
    "gridRow": SPANS_3,
    "backgroundImage": pairs("none"),
    "backgroundSize": pairs("auto cover contain"),
    "backgroundPosition": pairs("center top right bottom left"),
    "fill": pairs("none"),
    "stroke": pairs("none"),
    "strokeWidth": _numbered((0, 1, 2)),
    "fontFamily": FONTS,
    "fontWeight": WEIGHTS,
    "fontSize": _font_sizes(3),
    "lineHeight": pairs("none=1") | LEADING | {str(step): f"{step / 4:g}rem" for step in range(3, 11)},
    "letterSpacing": TRACKING,
    "textUnderlineOffset": pairs("auto") | WIDTHS_3,
    "opacity": {str(percent): f"{percent / 100:g}" for percent in range(0, 101, 5)},
    "boxShadow": {"sm": FAINT_SHADOW, "none": "0 0 #0000"} | SHADOWS,
    "outlineWidth": WIDTHS_3,
    "outlineOffset": WIDTHS_3,
    "ringWidth": pairs("=3px") | WIDTHS_3,
    "cursor": pairs(CURSORS),
    "transitionProperty": pairs(TRANSITIONS),
    "transitionDelay": TIMES_3,
    "transitionDuration": TIMES_3,
    "transitionTimingFunction": pairs("linear") | EASINGS,
    "animation": pairs("none") | ANIMATIONS,
    "willChange": pairs("auto contents transform scroll=scroll-position"),
    "rotate": _numbered((0, 1, 2, 3, 6, 12, 45, 90, 180), "{}deg"),
    "skew": _numbered((0, 1, 2, 3, 6, 12), "{}deg"),
    "scale": {str(percent): f"{percent / 100:g}" for percent in (0, 50, 75, 90, 95, 100, 105, 110, 125, 150)},
}
_SPACED = "inset translate margin padding gap size width minWidth maxWidth height minHeight maxHeight flexBasis"
_COLORED = "backgroundColor borderColor textColor textDecorationColor caretColor accentColor outlineColor"
# In version 3 these keys start from another key's tokens, unless the project replaces them outright.
INHERITS_3 = dict.fromkeys(f"{_SPACED} textIndent".split(), "spacing")
INHERITS_3 |= dict.fromkeys(f"{_COLORED} boxShadowColor fill stroke".split(), "colors")
