"""List a theme's tokens for one property, for a person to choose from.

Invariant: only tokens whose value is known are listed, and setting that value spells a class of the theme.
"""

from __future__ import annotations

from typing import TypedDict

from scopekit.codemod.tailwind import defaults
from scopekit.codemod.tailwind.families import FAMILIES
from scopekit.codemod.tailwind.theme import Theme
from scopekit.codemod.tailwind.utilities import token_value, tokens_of

COMMON_STEPS = ("0", "1", "2", "3", "4", "5", "6", "8", "10", "12", "16")


class Token(TypedDict):
    name: str
    """Its class, without the project's prefix."""
    token: str
    value: str
    own: bool
    """The project added it to the stock theme, or gave it another value."""


def offered_tokens(theme: Theme, name: str) -> list[Token]:
    family = next((each for each in FAMILIES if each.properties == (name,)), None)
    if family is None or not theme.complete:
        return []
    tokens = tokens_of(theme, family)
    if theme.version == 4:
        stock = {token for token, _ in tokens.items() & tokens_of(Theme(4, theme.stock), family).items()}
        if family.bare in ("spacing", "fraction") and name != "line-height":
            tokens |= {step: token_value(theme, family, step) or "" for step in COMMON_STEPS}
            stock.update(COMMON_STEPS)
    else:
        stock = {
            *defaults.KEYS_3.get(family.key, ()),
            *defaults.KEYS_3.get(defaults.INHERITS_3.get(family.key, ""), ()),
        }
    return [
        Token(name=f"{family.prefix}-{token}".rstrip("-"), token=token, value=value, own=token not in stock)
        for token, value in tokens.items()
        if value
    ]
