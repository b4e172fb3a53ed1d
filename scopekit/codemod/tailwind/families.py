"""The utilities that are modelled, as data.

Invariant: within each table, entries that set as many of the same longhands are in the order of version 4's
stylesheet, so the later wins. Utilities that style other elements (`space-x-2`, `divide-y`) are left out.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal["length", "color", "number", "family-name", "image", "position", "size", "shadow", "any"]
Bare = Literal["", "spacing", "fraction", "integer", "px", "percent", "ms", "deg", "tracks", "span"]


class Family(NamedTuple):
    """Classes spelled `prefix-token` or `prefix-[value]`."""

    prefix: str
    properties: tuple[str, ...]
    key: str
    """The theme key in version 3; empty if the family came with version 4."""
    namespaces: tuple[str, ...] = ()
    """The theme namespaces in version 4, strongest first."""
    bare: Bare = ""
    """What version 4 makes of a plain number. `fraction` is `spacing` that also takes `1/2`."""
    keywords: dict[str, str] = {}  # noqa: RUF012 (never mutated)
    """Names that version 4 knows without a theme."""
    kind: Kind = "any"
    """Tells apart the families that share a prefix."""
    negative: bool = False


def pairs(text: str) -> dict[str, str]:
    """Read `name=value` words. `_` is a space, and a word alone is its own value."""
    words = (word.partition("=") for word in text.split())
    return {name: (value if equals else name).replace("_", " ") for name, equals, value in words}


SIDES = {"": "", "x": "-inline", "y": "-block", "s": "-inline-start", "e": "-inline-end", "bs": "-block-start"}
SIDES |= {"be": "-block-end", "t": "-top", "r": "-right", "b": "-bottom", "l": "-left"}
CORNERS = {
    "s": "start-start end-start",
    "e": "start-end end-end",
    "ss": "start-start",
    "se": "start-end",
    "ee": "end-end",
    "es": "end-start",
    "t": "top-left top-right",
    "l": "top-left bottom-left",
    "tl": "top-left",
    "r": "top-right bottom-right",
    "tr": "top-right",
    "b": "bottom-right bottom-left",
    "br": "bottom-right",
    "bl": "bottom-left",
}
COLOR_KEYWORDS = pairs("inherit transparent current=currentcolor")
CONTENT_SIZES = "px=1px full=100% min=min-content max=max-content fit=fit-content"
VIEWPORT_SIZES = "svw=100svw lvw=100lvw dvw=100dvw svh=100svh lvh=100lvh dvh=100dvh"


def _family(prefix: str, properties: str, key: str, namespaces: str = "", bare: Bare = "", keywords: str = "", *,
            kind: Kind = "any", negative: bool = False) -> Family:  # fmt: skip
    known = pairs(keywords) | (COLOR_KEYWORDS if kind == "color" else {})
    return Family(prefix, tuple(properties.split()), key, tuple(namespaces.split()), bare, known, kind, negative)


def _color(prefix: str, name: str, key: str, namespace: str = "") -> Family:
    return _family(prefix, name, key, f"{namespace or name} color", kind="color")


def _size(prefix: str, name: str, key: str, namespaces: str, keywords: str) -> Family:
    return _family(prefix, name, key, namespaces, "fraction", f"{CONTENT_SIZES} {VIEWPORT_SIZES} {keywords}")


def _families() -> list[Family]:
    def key_for(side: str, key: str) -> str:
        return "" if side in ("bs", "be") else key

    found = []
    insets = {"inset": "inset", "inset-x": "inset-inline", "inset-y": "inset-block"}
    insets |= {"inset-s": "inset-inline-start", "start": "inset-inline-start"}
    insets |= {"inset-e": "inset-inline-end", "end": "inset-inline-end"} | pairs("top right bottom left")
    for prefix, name in insets.items():
        key = "" if prefix in ("inset-s", "inset-e") else "inset"
        found.append(_family(prefix, name, key, "inset spacing", "fraction", "auto px=1px full=100%", negative=True))
    for side, suffix in SIDES.items():
        border = f"border-{side}".rstrip("-")
        margin, padding = key_for(side, "margin"), key_for(side, "padding")
        width, color = key_for(side, "borderWidth"), key_for(side, "borderColor")
        found += [
            _family(f"m{side}", f"margin{suffix}", margin, "margin spacing", "spacing", "auto px=1px", negative=True),
            _family(f"p{side}", f"padding{suffix}", padding, "padding spacing", "spacing", "px=1px"),
            _family(border, f"border{suffix}-width", width, "border-width", "px", "=1px", kind="length"),
            _color(border, f"border{suffix}-color", color, "border-color"),
        ]
    radii = {"rounded": "border-radius"}
    for side, corners in CORNERS.items():
        radii[f"rounded-{side}"] = " ".join(f"border-{corner}-radius" for corner in corners.split())
    for prefix, names in radii.items():
        found.append(_family(prefix, names, "borderRadius", "radius", "", "none=0 full=calc(infinity_*_1px)"))
    for prefix, name in pairs("gap gap-x=column-gap gap-y=row-gap").items():
        found.append(_family(prefix, name, "gap", "gap spacing", "spacing", "px=1px"))
    return [
        *found,
        _size("size", "width height", "size", "size spacing", "auto"),
        _size("w", "width", "width", "width spacing container", "auto screen=100vw"),
        _size("min-w", "min-width", "minWidth", "min-width spacing container", "auto screen=100vw"),
        _size("max-w", "max-width", "maxWidth", "max-width spacing container", "none screen=100vw"),
        _size("h", "height", "height", "height spacing", "auto screen=100vh lh=1lh"),
        _size("min-h", "min-height", "minHeight", "min-height height spacing", "auto screen=100vh lh=1lh"),
        _size("max-h", "max-height", "maxHeight", "max-height height spacing", "none screen=100vh lh=1lh"),
        _family("z", "z-index", "zIndex", "z-index", "integer", "auto", negative=True),
        _family("order", "order", "order", "order", "integer", "first=-9999 last=9999", negative=True),
        _family("aspect", "aspect-ratio", "aspectRatio", "aspect", "", "auto square=1_/_1"),
        _family("flex", "flex", "flex", "", "integer", "auto none initial=0_auto"),
        _family("shrink", "flex-shrink", "flexShrink", "", "integer", "=1"),
        _family("flex-shrink", "flex-shrink", "flexShrink", "", "integer", "=1"),
        _family("grow", "flex-grow", "flexGrow", "", "integer", "=1"),
        _family("flex-grow", "flex-grow", "flexGrow", "", "integer", "=1"),
        _family("basis", "flex-basis", "flexBasis", "flex-basis spacing container", "fraction", "auto full=100%"),
        _family("grid-cols", "grid-template-columns", "gridTemplateColumns", "grid-template-columns", "tracks", "none"),
        _family("grid-rows", "grid-template-rows", "gridTemplateRows", "grid-template-rows", "tracks", "none"),
        _family("col", "grid-column", "gridColumn", "grid-column", "span", "auto span-full=1_/_-1"),
        _family("row", "grid-row", "gridRow", "grid-row", "span", "auto span-full=1_/_-1"),
        _color("bg", "background-color", "backgroundColor"),
        _family("bg", "background-image", "backgroundImage", "background-image", "", "none", kind="image"),
        _family("bg", "background-size", "backgroundSize", "", "", "auto cover contain", kind="size"),
        _family("bg", "background-position", "backgroundPosition", "", "", "center top right bottom left",
                kind="position"),
        _family("fill", "fill", "fill", "fill color", "", "none", kind="color"),
        _family("stroke", "stroke", "stroke", "stroke color", "", "none", kind="color"),
        _family("stroke", "stroke-width", "strokeWidth", "stroke-width", "integer", kind="length"),
        _family("indent", "text-indent", "textIndent", "text-indent spacing", "spacing", "px=1px", negative=True),
        _family("font", "font-family", "fontFamily", "font", kind="family-name"),
        _family("font", "font-weight", "fontWeight", "font-weight", kind="number"),
        _color("text", "color", "textColor", "text-color"),
        _family("text", "font-size", "fontSize", "text", kind="length"),
        _family("leading", "line-height", "lineHeight", "leading spacing", "spacing", "none=1"),
        _family("tracking", "letter-spacing", "letterSpacing", "tracking", negative=True),
        _color("decoration", "text-decoration-color", "textDecorationColor"),
        _family("underline-offset", "text-underline-offset", "textUnderlineOffset", "", "px", "auto"),
        _color("caret", "caret-color", "caretColor"),
        _color("accent", "accent-color", "accentColor"),
        _family("opacity", "opacity", "opacity", "opacity", "percent"),
        _family("shadow", "box-shadow", "boxShadow", "shadow", "", "none=0_0_#0000", kind="shadow"),
        _family("outline", "outline-width", "outlineWidth", "outline-width", "px", "=1px", kind="length"),
        _family("outline-offset", "outline-offset", "outlineOffset", "outline-offset", "px", negative=True),
        _color("outline", "outline-color", "outlineColor"),
        _family("cursor", "cursor", "cursor", "cursor", "", CURSORS),
        _family("transition", "transition-property", "transitionProperty", "transition-property", "", TRANSITIONS),
        _family("delay", "transition-delay", "transitionDelay", "transition-delay", "ms"),
        _family("duration", "transition-duration", "transitionDuration", "transition-duration", "ms"),
        _family("ease", "transition-timing-function", "transitionTimingFunction", "ease", "", "linear"),
        _family("animate", "animation", "animation", "animate", "", "none"),
        _family("will-change", "will-change", "willChange", "", "", "auto contents transform scroll=scroll-position"),
        _family("transform", "transform", ""),
        # Parts of a value that several utilities build together. They are read, to be kept or removed, never written.
        _color("shadow", "--tw-shadow-color", "boxShadowColor", "box-shadow-color"),
        _family("ring", "--tw-ring-shadow", "ringWidth", "ring-width", "px", "=1px", kind="length"),
        _family("bg-opacity", "--tw-bg-opacity", "opacity"),
        _family("text-opacity", "--tw-text-opacity", "opacity"),
        _family("border-opacity", "--tw-border-opacity", "opacity"),
        *(
            _family(f"{name}{axis}", f"--tw-{name}{axis}", key, key, bare, keywords, negative=True)
            for name, key, bare, keywords in TRANSFORMS
            for axis in (("",) if name == "rotate" else ("", "-x", "-y"))
        ),
    ]  # fmt: skip


CURSORS = "auto default pointer wait text move help not-allowed none progress crosshair grab grabbing zoom-in zoom-out"
TRANSITIONS = "none all opacity shadow=box-shadow transform= colors= ="
TRANSFORMS: tuple[tuple[str, str, Bare, str], ...] = (
    ("translate", "translate", "fraction", "px=1px full=100%"),
    ("rotate", "rotate", "deg", ""),
    ("skew", "skew", "deg", ""),
    ("scale", "scale", "percent", ""),
)
FAMILIES = tuple(_families())
FAMILIES_BY_PREFIX: dict[str, list[Family]] = {}
for _entry in FAMILIES:
    FAMILIES_BY_PREFIX.setdefault(_entry.prefix, []).append(_entry)

FLEX_EDGES = "start=flex-start end=flex-end center stretch"
SPREADS = "between=space-between around=space-around evenly=space-evenly normal"
OVERFLOWS = "auto hidden clip visible scroll"
KEYWORD_CLASSES = (
    ("", "position", "static fixed absolute relative sticky"),
    ("", "visibility", "visible invisible=hidden collapse"),
    ("", "display", "block inline-block inline flex inline-flex grid inline-grid contents flow-root list-item"),
    ("", "display", "table inline-table table-row table-cell table-caption hidden=none"),
    ("box-", "box-sizing", "border=border-box content=content-box"),
    ("float-", "float", "left right none"),
    ("flex-", "flex-direction", "row row-reverse col=column col-reverse=column-reverse"),
    ("flex-", "flex-wrap", "wrap wrap-reverse nowrap"),
    ("place-content-", "place-content", "center start end stretch between=space-between"),
    ("place-items-", "place-items", "center start end stretch baseline"),
    ("content-", "align-content", f"{FLEX_EDGES} {SPREADS} baseline"),
    ("items-", "align-items", f"{FLEX_EDGES} baseline"),
    ("justify-", "justify-content", f"{FLEX_EDGES} {SPREADS}"),
    ("justify-items-", "justify-items", "start end center stretch"),
    ("place-self-", "place-self", "auto start end center stretch"),
    ("self-", "align-self", f"auto {FLEX_EDGES} baseline"),
    ("justify-self-", "justify-self", "auto start end center stretch"),
    ("overflow-", "overflow", OVERFLOWS),
    ("overflow-x-", "overflow-x", OVERFLOWS),
    ("overflow-y-", "overflow-y", OVERFLOWS),
    ("text-", "text-overflow", "ellipsis clip"),
    ("whitespace-", "white-space", "normal nowrap pre pre-line pre-wrap break-spaces"),
    ("text-", "text-wrap", "wrap nowrap balance pretty"),
    ("border-", "border-style", "solid dashed dotted double hidden none"),
    ("bg-clip-", "background-clip", "text border=border-box padding=padding-box content=content-box"),
    ("bg-", "background-repeat", "repeat no-repeat repeat-x repeat-y"),
    ("object-", "object-fit", "contain cover fill none scale-down"),
    ("text-", "text-align", "left center right justify start end"),
    ("align-", "vertical-align", "baseline top middle bottom text-top text-bottom sub super"),
    ("", "text-transform", "uppercase lowercase capitalize normal-case=none"),
    ("", "font-style", "italic not-italic=normal"),
    ("", "text-decoration-line", "underline overline line-through no-underline=none"),
    ("list-", "list-style-type", "none disc decimal"),
    ("outline-", "outline-style", "dashed dotted double"),
    ("pointer-events-", "pointer-events", "none auto"),
    ("select-", "user-select", "none text all auto"),
    ("transform-", "transform", "none"),
)
# These lose to every utility that sets just one of their properties.
BUNDLES = {
    "sr-only": pairs(
        "position=absolute width=1px height=1px padding=0 margin=-1px overflow=hidden white-space=nowrap border-width=0"
    ),
    "container": {"width": "100%"},
    "truncate": pairs("overflow=hidden text-overflow=ellipsis white-space=nowrap"),
}
_SINGLES = {
    prefix + name: {property_name: value}
    for prefix, property_name, names in KEYWORD_CLASSES
    for name, value in pairs(names).items()
}
STATICS = {
    3: _SINGLES
    | {
        "outline-none": pairs("outline=2px_solid_transparent outline-offset=2px"),
        "outline": {"outline-style": "solid"},
    },
    4: _SINGLES
    | {f"outline-{name}": {"outline-style": style} for name, style in pairs("none hidden=none solid").items()}
    | {f"justify-self-{edge}": {"justify-self": f"flex-{edge}"} for edge in ("start", "end")},
}
