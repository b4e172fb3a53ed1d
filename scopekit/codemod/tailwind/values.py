"""CSS values as Tailwind meets them: compared, typed, and spelled inside square brackets.

Invariant: two values have one canonical form only if a browser computes them alike. Nothing is rounded.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from scopekit.codemod.tailwind.families import Kind
from scopekit.codemod.tailwind.theme import Theme

MAX_VARIABLE_HOPS = 8  # Ends a cycle of custom properties.
MATH = ("calc", "min", "max", "clamp")
Quantity = tuple[float, str]


def _tokens(value: str) -> list[Any]:
    return _significant(tinycss2.parse_component_value_list(value, skip_comments=True))


def _significant(tokens: Sequence[Any]) -> list[Any]:
    return [token for token in tokens if token.type != "whitespace"]


def quantity(theme: Theme, value: str) -> Quantity | None:
    """The one number that a value comes to, with its unit; `rem` becomes `px` where the root size is known."""
    return _evaluate(theme, _tokens(value), 0)


def _evaluate(theme: Theme, tokens: list[Any], depth: int) -> Quantity | None:
    if depth > MAX_VARIABLE_HOPS or not tokens:
        return None
    for operators in ("+-", "*/"):
        for index in range(len(tokens) - 2, 0, -1):
            if tokens[index].type == "literal" and tokens[index].value in operators:
                left = _evaluate(theme, tokens[:index], depth + 1)
                right = _evaluate(theme, tokens[index + 1 :], depth + 1)
                return _combine(tokens[index].value, left, right) if left and right else None
    token = tokens[0]
    if len(tokens) > 1:
        return None
    if token.type in ("number", "percentage"):
        return token.value, "%" if token.type == "percentage" else ""
    if token.type == "dimension":
        if token.lower_unit == "rem" and theme.rem:
            return token.value * theme.rem, "px"
        return (token.value * 1000, "ms") if token.lower_unit == "s" else (token.value, token.lower_unit)
    if token.type == "() block":
        return _evaluate(theme, _significant(token.content), depth + 1)
    if token.type == "function" and token.lower_name == "calc":
        return _evaluate(theme, _significant(token.arguments), depth + 1)
    if token.type == "function" and token.lower_name == "var":
        constant = theme.constants.get(tinycss2.serialize(token.arguments).strip(), "")
        return _evaluate(theme, _tokens(constant), depth + 1)
    return None


def _combine(operator: str, left: Quantity, right: Quantity) -> Quantity | None:
    if operator in "+-" and left[1] == right[1]:
        return left[0] + (right[0] if operator == "+" else -right[0]), left[1]
    if operator == "*" and not (left[1] and right[1]):
        return left[0] * right[0], left[1] or right[1]
    if operator == "/" and right[0] and not right[1]:
        return left[0] / right[0], left[1]
    return None


def canonical(theme: Theme, name: str, value: str) -> str:
    """A spelling shared by the values that mean the same for the property `name`."""
    if name == "font-weight":
        value = {"normal": "400", "bold": "700"}.get(value, value)
    if name == "font-family":
        return ",".join(family.strip(" \t\r\n'\"") for family in value.split(","))
    if amount := quantity(theme, value):
        number, unit = (amount[0] / 100, "") if name == "opacity" and amount[1] == "%" else amount
        return "0" if number == 0 and unit in ("", "px", "em") else f"{number:.10g}{unit}"
    return " ".join(_canonical_token(token) for token in _tokens(value))


def _canonical_token(token: Any) -> str:
    color = parse_color(token)
    if color is not None and not isinstance(color, str):
        if color.space == "srgb":
            return f"rgb({','.join(f'{part:.8g}' for part in (*color.to('srgb').coordinates, color.alpha))})"
        return f"{color.space}({','.join(f'{part or 0:.8g}' for part in (*color.coordinates, color.alpha))})"
    if token.type == "function":
        return f"{token.lower_name}({' '.join(_canonical_token(part) for part in _significant(token.arguments))})"
    if token.type in ("number", "dimension"):
        unit = getattr(token, "lower_unit", "")
        return "0" if token.value == 0 and unit in ("", "px") else f"{token.value:.10g}{unit}"
    return "currentcolor" if color else str(token.serialize())


def kind_of(value: str) -> Kind | None:
    """The type that Tailwind infers for an arbitrary value, where both versions agree."""
    tokens = _tokens(value)
    first = tokens[0] if tokens else None
    function = first.lower_name if first and first.type == "function" else ""
    if first is None or function == "var":
        return None
    if first.type == "url" or function == "url" or function.endswith("-gradient"):
        return "image"
    if len(tokens) > 1:
        return "shadow" if sum(token.type in ("number", "dimension") for token in tokens) >= 2 else None
    if function in ("rgb", "rgba", "hsl", "hsla", "color-mix") or parse_color(first) is not None:
        return "color"
    if first.type == "number":
        return "number"
    return "length" if first.type in ("dimension", "percentage") or function in MATH else None


def decode(text: str) -> str:
    """The value that Tailwind reads between square brackets."""
    parts = re.split(r"(url\([^)]*\)|var\(--[\w-]*[^\W_])", text)
    parts[::2] = [re.sub(r"(?<!\\)_", " ", part).replace("\\_", "_") for part in parts[::2]]
    value = "".join(parts)
    if value.startswith(tuple(f"{name}(" for name in MATH)):
        value = re.sub(r"(?<![\w-])([\d.]+[a-z%]*)([+-])(?=[\d.(]|var\()|(\))([+-])", r"\1\3 \2\4 ", value)
    return value


def encode(value: str, quote: str = "") -> str | None:
    """Spell a value for square brackets, or None if Tailwind would not read it back from source as it is.

    Tailwind scans source as plain text, so a character that a string literal must escape cannot be used at all.
    """
    value = re.sub(r"""url\(\s*(["'])([\w./:%#?=~+@-]*)\1\s*\)""", r"url(\2)", value)
    if quote and quote not in value:
        value = re.sub("[\"']", quote, value)
    if any("," in text or "  " in text for _, text in re.findall(r"""(["'])(.*?)\1""", value)):
        return None
    if "_" in re.sub(r"url\([^)]*\)", "", value) or re.search(r"url\([^)]*\s", value):
        return None
    text = re.sub(r"\s+", "_", re.sub(r"\s*,\s*", ",", value.strip()))
    safe = re.fullmatch(rf"[\w.,:%#?=~+*/@(){quote}-]+", text) and "/*" not in text and "*/" not in text
    balanced = not any(token.type == "error" for token in _tokens(text)) and text.count("(") == text.count(")")
    return text if safe and balanced else None
