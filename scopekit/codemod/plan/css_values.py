"""Check the styles that users give.

Invariant: a value that passes is one CSS value and nothing more, in CSS, Sass, a template literal and a `<style>`
block alike. It cannot end its declaration, open a block or a comment, or interpolate.
"""

from __future__ import annotations

import re
from typing import Any

import tinycss2

from scopekit.errors import ScopekitError
from scopekit.graph.styles import shorthands

MAX_VALUE_LENGTH = 100_000  # Room for an inlined image.
MAX_NESTING = 32

UNITLESS = frozenset(
    """animation-iteration-count aspect-ratio border-image-outset border-image-slice border-image-width column-count
    columns fill-opacity flex flex-grow flex-shrink flood-opacity font-weight grid-area grid-column grid-column-end
    grid-column-start grid-row grid-row-end grid-row-start line-clamp -webkit-line-clamp line-height opacity order
    orphans scale stop-opacity stroke-dasharray stroke-dashoffset stroke-miterlimit stroke-opacity stroke-width
    tab-size widows z-index zoom""".split()  # noqa: SIM905
)
"""Properties for which React and the CSS-in-JS libraries leave a bare number alone. Elsewhere they add `px`."""

_NAME = re.compile(r"--[A-Za-z0-9_-]+|-?[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_LENGTH = re.compile(
    r"(?:padding|margin|inset)(?:-[a-z-]+)?|(?:min-|max-)?(?:width|height)|top|right|bottom|left|(?:row-|column-)?gap"
    r"|font-size|letter-spacing|border(?:-[a-z]+)*-radius|border(?:-top|-right|-bottom|-left)?-width"
)
_COLOUR = re.compile(r"color|(?:background|outline|text-decoration|border-(?:top|right|bottom|left))-color")
_COLOUR_KEYWORDS = re.compile(
    r"inherit|initial|unset|revert(?:-layer)?|auto|-\w.*|(?:accentcolor|button|canvas|field|gray|highlight|link|mark"
    r"|active|visited|selecteditem)(?:text|face|border)?"
)
# Inside a string or a URL these are spelled as CSS escapes, which mean the same to the browser alone.
_ACTIVE = re.compile(r"[`<{}]")


def css_name(name: str) -> str:
    """`fontSize` and `font-size` are both `font-size`, and anything that is no name is an error."""
    name = shorthands.css_name(name.strip())
    if not _NAME.fullmatch(name):
        raise ScopekitError("bad-style", f"{name!r} is not the name of a CSS property.")
    return name


def camel_name(name: str) -> str:
    if name.startswith("--"):
        return name
    return re.sub("-([a-z])", lambda m: m[1].upper(), name[1:] if name.startswith("-ms-") else name)


def checked(name: str, value: str) -> str:
    """The value on one line, safe to write anywhere that CSS is written."""

    def bad(why: str) -> ScopekitError:
        return ScopekitError("bad-style", f"{value[:80]!r} cannot be a value of {name}: {why}.")

    if len(value) > MAX_VALUE_LENGTH:
        raise bad(f"it is longer than {MAX_VALUE_LENGTH} characters")
    text = re.sub(r"[ \t]*[\r\n\f]\s*", " ", value.strip())
    if re.search("[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff]", text):
        raise bad("it holds a control character")
    # The tokenizer closes what is left open at the end, so an end mark that it swallows gives that away.
    *tokens, end = tinycss2.parse_component_value_list(f"{text};")
    if end != ";":
        raise bad("a quote, bracket or comment is left open")
    if not tokens:
        raise bad("it is empty")
    if problem := _problem(tokens, 0) or (_misfit(name, tokens[0]) if len(tokens) == 1 else None):
        raise bad(problem)
    return _ACTIVE.sub(lambda m: f"\\{ord(m[0]):x} ", tinycss2.serialize(tokens)) if _ACTIVE.search(text) else text


def _problem(tokens: list[Any], depth: int) -> str | None:
    if depth > MAX_NESTING:
        return f"it nests more than {MAX_NESTING} brackets"
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token == "!":
            return "scopekit wins the cascade without !important"
        if token.type == "literal" and (token.value not in ",/*+-" or token == "/" == following):
            return f"{token.value!r} has no place in a value"
        if token.type in ("error", "comment", "at-keyword", "{} block"):
            return "it holds more than a value"
        inner = getattr(token, "arguments", None) or getattr(token, "content", None)
        if inner and (problem := _problem(inner, depth + 1)):
            return problem
    return None


def _misfit(name: str, token: Any) -> str | None:
    """The slips that a browser ignores in silence, and that would replace a working value with a dead one."""
    if token.type == "number" and token.value != 0 and _LENGTH.fullmatch(name):
        return f"a length needs a unit, as in {token.representation}px"
    if _COLOUR.fullmatch(name) and token.type != "function":
        from tinycss2.color4 import parse_color

        if parse_color(token) is None and not (token.type == "ident" and _COLOUR_KEYWORDS.fullmatch(token.lower_value)):
            return "it is not a colour"
    return None


def read_declarations(text: str) -> list[tuple[str, str, bool]]:
    """(property, value, important) for each declaration that a browser would take from `text`."""
    return [
        (
            item.name if item.name.startswith("--") else item.lower_name,
            tinycss2.serialize(item.value).strip(),
            item.important,
        )
        for item in tinycss2.parse_blocks_contents(text, skip_comments=True, skip_whitespace=True)
        if item.type == "declaration"
    ]


def as_number(name: str, value: str) -> str | None:
    """The number that means `value` in a style object, if one does."""
    if name.startswith("--"):
        return None
    unit = "" if name in UNITLESS or value == "0" else "px"
    found = re.fullmatch(rf"(-?(?:0|[1-9]\d*)(?:\.\d+)?){unit}", value)
    return found[1] if found else None
