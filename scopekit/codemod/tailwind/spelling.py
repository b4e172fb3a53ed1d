"""Spell one declaration as a utility.

Invariant: a token is offered only if its value is exactly the one asked for; the nearest one never is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopekit.codemod.tailwind import values
from scopekit.codemod.tailwind.families import FAMILIES, FAMILIES_BY_PREFIX, STATICS, Family
from scopekit.codemod.tailwind.theme import Theme
from scopekit.codemod.tailwind.utilities import token_value, tokens_of

MAX_SPACING_STEP = 96  # Version 4 takes any multiple, but `w-[523px]` reads better than `w-130.75`.


def spellings(theme: Theme, name: str, value: str, quote: str = "") -> Iterator[str]:
    """Utilities, without variants or prefix, that declare `name: value`: the one a developer would write first."""
    wanted = values.canonical(theme, name, value)
    for base, declarations in STATICS[theme.version].items():
        if declarations == {name: wanted}:
            yield base
    family = next((each for each in FAMILIES if each.properties == (name,) and (each.key or theme.version == 4)), None)
    if family and theme.complete:
        for sign, token in _exact_tokens(theme, family, value):
            yield f"{sign}{family.prefix}-{token}".rstrip("-")
    text = values.encode(_unquote_fonts(value) if name == "font-family" else value, quote)
    if text is None:
        return
    # `shadow-[…]` would add the ring's layers and take a `shadow-red-500` tint, so it is not the value asked for.
    if family and not name.startswith("--") and family.kind != "shadow":
        needs_hint = len(FAMILIES_BY_PREFIX[family.prefix]) > 1 and values.kind_of(value) != family.kind
        variable = re.fullmatch(r"var\((--[\w-]+)\)", text)
        if theme.version == 4 and variable and family.kind == "color":
            needs_hint = False
        if family.kind == "family-name" and not text.startswith("var("):
            needs_hint = theme.version == 3 and "_" in text
        # The two versions name the types of a size and a weight differently.
        if not (needs_hint and family.kind in ("size", "number")):
            hint = f"{family.kind}:" if needs_hint else ""
            short = theme.version == 4 and variable
            yield f"{family.prefix}-({hint}{variable[1]})" if short and variable else f"{family.prefix}-[{hint}{text}]"
        if family.kind == "family-name":
            yield f"{family.prefix}-[family-name:{text}]"
    yield f"[{name}:{text}]"


def _unquote_fonts(value: str) -> str:
    """Quotes are needless around a name of several plain words, or of one with a capital."""
    return re.sub(r"""(["'])([A-Z][A-Za-z\d-]*(?: [A-Za-z][A-Za-z\d-]*)*)\1""", r"\2", value)


def _exact_tokens(theme: Theme, family: Family, value: str) -> Iterator[tuple[str, str]]:
    name = family.properties[0]
    if theme.version == 4:
        for namespace in family.namespaces:
            reference = re.fullmatch(rf"var\(--(?:{theme.prefix}-)?{namespace}-([\w-]+)\)", value)
            if reference and reference[1] in theme.scale(namespace):
                yield "", reference[1]
    amount = values.quantity(theme, value) if "var(" not in value else None
    sign = "-" if amount and amount[0] < 0 and family.negative and family.key != "letterSpacing" else ""
    wanted = values.canonical(theme, name, f"calc({value} * -1)" if sign else value)
    # A keyword or a reference says more than the number that it comes to today.
    known = sorted(tokens_of(theme, family).items(), key=lambda item: (item[1] != value, not item[0]))
    if theme.version == 4 and amount:
        bare = _bare_token(theme, family, (abs(amount[0]), amount[1]) if sign else amount)
        known.append((bare, token_value(theme, family, bare) or "") if bare else ("", ""))
    for token, token_text in known:
        if "var(" in value and token_text != value:
            continue
        if token_text and values.canonical(theme, name, token_text) == wanted:
            yield sign, token


def _bare_token(theme: Theme, family: Family, amount: values.Quantity) -> str:
    number, unit = amount
    if family.bare == "fraction" and unit == "%":
        return {25: "1/4", 50: "1/2", 75: "3/4", 20: "1/5", 40: "2/5", 60: "3/5", 80: "4/5"}.get(round(number), "")
    if family.bare in ("spacing", "fraction"):
        step = values.quantity(theme, theme.scale("spacing").get("", ""))
        steps = number / step[0] if step and step[0] else -1.0
        return f"{steps:g}" if 0 <= steps <= MAX_SPACING_STEP and steps % 0.5 == 0 else ""
    return f"{number * 100 if family.bare == 'percent' and not unit else number:.10g}"
