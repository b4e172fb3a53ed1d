"""Read a class name: its variants, and the declarations that Tailwind would generate for it.

Invariant: a prefix is not a property. `text-note` is a size or a colour by the project's theme, and a name that the
theme does not explain is not a utility at all.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from scopekit.codemod.tailwind import values
from scopekit.codemod.tailwind.families import BUNDLES, FAMILIES, FAMILIES_BY_PREFIX, STATICS, Family
from scopekit.codemod.tailwind.theme import UNREAD, Theme
from scopekit.graph.styles.shorthands import longhands

FONT_SIZE_COMPANIONS = ("line-height", "letter-spacing", "font-weight")
# The real property that each of Tailwind's own variables helps to build.
COMPOSED = {
    "--tw-shadow-color": "box-shadow",
    "--tw-ring-shadow": "box-shadow",
    "--tw-bg-opacity": "background-color",
    "--tw-text-opacity": "color",
    "--tw-border-opacity": "border-color",
}
HINTS = {"url": "image", "percentage": "length", "line-width": "length", "bg-size": "size", "weight": "number"}
STATIC_RANKS = {name: rank for rank, name in enumerate(STATICS[3] | STATICS[4])}
FAMILY_RANKS = {(family.prefix, family.properties): rank for rank, family in enumerate(FAMILIES)}
ARBITRARY_RANK = -2


class Utility(NamedTuple):
    name: str
    variants: tuple[str, ...]
    important: bool
    declarations: dict[str, str]
    """Theme values are filled in. A value is "" where the theme has the token but its value could not be read."""
    longhands: frozenset[str]
    rank: int
    """Orders the utilities that set the same longhands, as version 4's stylesheet does."""
    family: Family | None = None
    token: str = ""


def _split_name(text: str, separator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character in "[(") - (character in "])")
        if depth == 0 and index >= start and text.startswith(separator, index):
            parts.append(text[start:index])
            start = index + len(separator)
    return [*parts, text[start:]]


def split_class(theme: Theme, name: str) -> tuple[tuple[str, ...], str, bool] | None:
    """Variants, the utility without the project's prefix, and importance; None if the prefix is missing."""
    *variants, base = _split_name(name, theme.separator)
    important = base.startswith("!") or (theme.version == 4 and base.endswith("!"))
    base = base.strip("!") if important else base
    if theme.prefix and theme.version == 4:
        if variants[:1] != [theme.prefix]:
            return None
        del variants[0]
    elif theme.prefix and not base.startswith("["):
        sign = "-" if base.startswith("-") else ""
        if not base.startswith(theme.prefix, len(sign)):
            return None
        base = sign + base[len(sign) + len(theme.prefix) :]
    return tuple(variants), base, important


def join_class(theme: Theme, variants: tuple[str, ...], base: str, important: bool) -> str:
    mark = "!" if important else ""
    if theme.version == 4:
        return ":".join((*filter(None, [theme.prefix]), *variants, base + mark))
    if not base.startswith("["):
        base = f"-{theme.prefix}{base[1:]}" if base.startswith("-") else theme.prefix + base
    return theme.separator.join((*variants, mark + base))


def read_utility(theme: Theme, name: str) -> Utility | None:
    """What a class sets, or None if it is not a utility that is modelled."""
    parts = split_class(theme, name)
    found = parts and _read_base(theme, parts[1])
    if not parts or not found:
        return None
    declarations, rank, family, token = found
    touched = frozenset().union(*(longhands(_real_property(theme, key)) for key in declarations))
    return Utility(name, parts[0], parts[2], declarations, touched, rank, family, token)


def _real_property(theme: Theme, name: str) -> str:
    if transform := re.match(r"--tw-(translate|rotate|scale|skew)", name):
        return transform[1] if theme.version == 4 and transform[1] != "skew" else "transform"
    return COMPOSED.get(name, name)


def _read_base(theme: Theme, base: str) -> tuple[dict[str, str], int, Family | None, str] | None:
    if base in BUNDLES or base in theme.custom:
        return {**BUNDLES.get(base, {}), **theme.custom.get(base, {})}, -1, None, ""
    if base in STATICS[theme.version]:
        return STATICS[theme.version][base], STATIC_RANKS[base], None, ""
    if arbitrary := re.fullmatch(r"\[([a-z-][\w-]*):(.+)\]", base):
        return {arbitrary[1]: values.decode(arbitrary[2])}, ARBITRARY_RANK, None, ""
    if clamp := re.fullmatch(r"line-clamp-(\d+)", base):
        return {"overflow": "hidden", "display": "-webkit-box", "-webkit-line-clamp": clamp[1]}, -1, None, ""
    if re.match(r"-?bg-(gradient-to|linear|radial|conic)\b", base):
        return {"background-image": UNREAD}, -1, None, ""
    negative = base.startswith("-")
    words = _split_name(base.removeprefix("-"), "-")
    for count in range(min(len(words), 2), 0, -1):
        families = [
            family
            for family in FAMILIES_BY_PREFIX.get("-".join(words[:count]), ())
            if (family.negative or not negative) and (family.key or theme.version == 4)
        ]
        token = "-".join(words[count:])
        for family in families:
            if declarations := _declarations(theme, family, families, token, negative):
                return declarations, FAMILY_RANKS[family.prefix, family.properties], family, token
    return None


def _declarations(
    theme: Theme, family: Family, rivals: list[Family], token: str, negative: bool
) -> dict[str, str] | None:
    modifier = ""
    if family.kind == "color" or family.key in ("fontSize", "boxShadow"):
        token, modifier, *_ = [*_split_name(token, "/"), ""]
    if token.startswith(("[", "(")):
        value = _arbitrary_value(theme, family, rivals, token)
    else:
        value = token_value(theme, family, token)
        value = UNREAD if value and not theme.complete else value
    if value is None:
        return None
    if negative and value:
        value = f"calc({value} * -1)"
    if modifier and value and family.kind == "color":
        share = f"{modifier}%" if modifier[0].isdigit() else f"calc({_unbracket(modifier)} * 100%)"
        value = f"color-mix(in oklab, {value} {share.replace('% * 100%', '%')}, transparent)"
    declarations = dict.fromkeys(family.properties, value)
    if family.key == "fontSize":
        sizes = theme.scale("fontSize" if theme.version == 3 else "text")
        declarations |= {name: sizes[key] for name in FONT_SIZE_COMPANIONS if (key := f"{token}--{name}") in sizes}
        if modifier:
            leading = FAMILIES_BY_PREFIX["leading"]
            kept = declarations if theme.version == 3 else {"font-size": value}
            declarations = kept | (_declarations(theme, leading[0], leading, modifier, False) or {})
    return declarations


def _unbracket(token: str) -> str:
    inner = token[1:-1]
    return f"var({values.decode(inner)})" if inner.startswith("--") else values.decode(inner)


def _arbitrary_value(theme: Theme, family: Family, rivals: list[Family], token: str) -> str | None:
    if token[0] + token[-1] not in (("[]", "()") if theme.version == 4 else ("[]",)):
        return None
    hint = re.match(r".([a-z][a-z-]*):", token)
    value = _unbracket(token[0] + token[hint.end() :] if hint else token)
    kind = HINTS.get(hint[1], hint[1]) if hint else values.kind_of(value)
    kinds = [rival.kind for rival in rivals]
    if kind == "number" and kind not in kinds:
        kind = "length"
    elif kind in ("length", "shadow") and "position" in kinds and not hint:
        kind = "position"
    elif kind not in kinds:
        # With nothing to go on, Tailwind takes a shadow, a colour or a weight, whichever the prefix has.
        fallbacks = ("shadow", "color", "number" if value.startswith("var(") else "family-name", kinds[0])
        kind = next(fallback for fallback in fallbacks if fallback in kinds)
    return value if kind == family.kind and value else None


def tokens_of(theme: Theme, family: Family) -> dict[str, str]:
    """Every token that a family takes by name."""
    if theme.version == 3:
        found = dict(theme.scale(family.key))
    else:
        found = {}
        for namespace in reversed(family.namespaces):
            found |= {name: value for name, value in theme.scale(namespace).items() if name or namespace != "spacing"}
        found = family.keywords | found
    return {name: value for name, value in found.items() if "--" not in name}


def token_value(theme: Theme, family: Family, token: str) -> str | None:
    if "--" in token:
        return None
    if theme.version == 3:
        return theme.scale(family.key).get(token)
    for namespace in family.namespaces:
        if token in theme.scale(namespace) and (token or namespace != "spacing"):
            return theme.scale(namespace)[token]
    return family.keywords[token] if token in family.keywords else _bare_value(theme, family, token)


def _bare_value(theme: Theme, family: Family, token: str) -> str | None:
    if family.bare == "fraction" and re.fullmatch(r"\d+/\d+", token):
        return f"calc({token.replace('/', ' / ')} * 100%)"
    if family.bare == "span":
        span = re.fullmatch(r"span-(\d+)", token)
        return f"span {span[1]} / span {span[1]}" if span else None
    if not re.fullmatch(r"(0|[1-9]\d*)(\.(25|5|75))?", token):
        return None
    if family.bare in ("spacing", "fraction"):
        step = theme.scale("spacing").get("")
        return f"calc({step} * {token})" if step else None
    if family.bare == "percent":
        return f"{token}%"
    patterns = {"integer": "{}", "px": "{}px", "ms": "{}ms", "deg": "{}deg", "tracks": "repeat({}, minmax(0, 1fr))"}
    return patterns[family.bare].format(token) if family.bare and token.isdigit() else None
