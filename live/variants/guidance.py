"""Short design guidance for the agent, chosen by what the user asked for or else by the element."""

import re
from typing import Literal

Domain = Literal["spatial", "interaction", "color", "typography", "motion"]

GUIDANCE: dict[Domain, list[str]] = {
    "spatial": [
        "Take every gap and padding from the project's spacing scale.",
        "Keep the space inside a group smaller than the space around it; reach for a border only when space fails.",
        "Give one thing the emphasis, and align the rest to edges that are already there.",
        "A nested corner's radius is the outer radius less the padding between them.",
        "Let content set sizes, and check the variant at a phone's width.",
    ],
    "interaction": [
        "Keep the native element, its accessible name, its handlers and its place in the tab order.",
        "Design rest, hover, focus, pressed and disabled together; focus must stay plainly visible.",
        "Make the target at least 24 px each way, and 44 px where it is touched.",
        "A view has one primary action. Label it with the verb for what happens next.",
        "Never let colour alone carry a state or an error.",
    ],
    "color": [
        "Use tokens by their role (surface, text, accent, danger) before you add a literal colour.",
        "Text needs 4.5:1 against its background; large text, icons and control borders need 3:1.",
        "Derive tints and shades by changing lightness in OKLCH while the hue holds.",
        "Spend the accent on one thing in a view, and check the dark theme if there is one.",
        "Pair red and green with a shape or a word.",
    ],
    "typography": [
        "Move along the project's type scale, and use only the families and weights that it loads.",
        "Make hierarchy with one of size, weight or colour before you combine them.",
        "Running text wants a line height near 1.5 and 45 to 75 characters a line; headings want 1.1 to 1.25.",
        "Tighten large headings slightly, and open up small capitals.",
        "Use tabular figures where numbers line up or change.",
    ],
    "motion": [
        "Animate only to explain a change; what is used constantly or by keyboard should be instant.",
        "Name the properties, and keep to transform and opacity.",
        "Ease out, in 120 to 250 ms and never more than 400; leave faster than you arrive.",
        "Enter from close to the final size and place, without bounce.",
        "Give prefers-reduced-motion a still version.",
    ],
}

_WORDS: dict[Domain, str] = {
    "motion": r"animat|transition|motion|fade|slide|easing",
    "color": r"colou?r|contrast|palette|tint|dark|bright|warm|vivid|background",
    "typography": r"font|typograph|text|headline|heading|readab|bold|italic|serif",
    "spatial": r"spac|padding|margin|layout|align|grid|gap|dense|compact|roomy|radius|shadow",
    "interaction": r"hover|focus|click|tap\b|keyboard|accessib|disabled|state",
}
_KINDS: dict[str, tuple[Domain, str]] = {
    "button": ("interaction", "button summary"),
    "link": ("interaction", "a"),
    "field": ("interaction", "input select textarea label"),
    "form": ("interaction", "form fieldset dialog"),
    "navigation": ("interaction", "nav menu"),
    "heading": ("typography", "h1 h2 h3 h4 h5 h6"),
    "text": ("typography", "p span strong em b i small blockquote figcaption time code dt dd td th"),
    "icon": ("color", "svg"),
    "image": ("spatial", "img picture video figure"),
    "list": ("spatial", "ul ol dl table"),
}


def kind_of(tag: str | None) -> str:
    """The kind of element that the bandit keeps score for."""
    return next((kind for kind, (_, tags) in _KINDS.items() if tag in tags.split()), "container")


def domain_for(tag: str | None, request: str = "") -> Domain:
    asked = (domain for domain, words in _WORDS.items() if re.search(rf"\b(?:{words})", request, re.IGNORECASE))
    kind = kind_of(tag)
    return next(asked, _KINDS[kind][0] if kind in _KINDS else "spatial")
