"""Version 4's theme, which is written in CSS: `@theme` variables and `@utility` classes.

Invariant: blocks apply in cascade order, so `--color-*: initial` clears only what came before it.
"""

from __future__ import annotations

from collections.abc import Iterable

from scopekit.codemod.tailwind.families import FAMILIES
from scopekit.codemod.tailwind.theme import Theme
from scopekit.parsers.css.sheet import Rule

# Longest first, so that `--font-weight-bold` is not a font named `weight-bold`.
NAMESPACES = sorted(
    {namespace for family in FAMILIES for namespace in family.namespaces}
    | {"breakpoint", "text-shadow", "inset-shadow", "inset-ring"},
    key=lambda namespace: (-len(namespace), namespace),
)


def apply_variables(theme: Theme, rules: Iterable[Rule]) -> Theme:
    scales = {namespace: dict(tokens) for namespace, tokens in theme.scales.items()}
    custom = dict(theme.custom)
    for rule in rules:
        if rule.head.startswith("@utility"):
            declared = {each.name: each.value for each in rule.declarations if not each.opaque}
            custom[rule.head.split()[-1]] = declared
        elif rule.head.startswith("@theme"):
            for declaration in rule.declarations:
                _define(scales, declaration.name.replace("\\", "").removeprefix("--"), declaration.value)
    return theme._replace(scales=scales, custom=custom)


def _define(scales: dict[str, dict[str, str]], name: str, value: str) -> None:
    if name == "*":
        scales.clear()
        return
    namespace = next((each for each in NAMESPACES if name == each or name.startswith(f"{each}-")), None)
    if namespace is None:
        return
    token = name[len(namespace) + 1 :]
    tokens = scales.setdefault(namespace, {})
    if token.endswith("*"):
        for cleared in [each for each in tokens if each.startswith(token.rstrip("-*"))]:
            del tokens[cleared]
    elif value == "initial":
        tokens.pop(token, None)
    else:
        tokens[token] = " ".join(value.split())
