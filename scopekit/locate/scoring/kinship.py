"""Tell from a class such as `ant-card-head` or `MuiChip-label` which dependency's component made an element.

Invariant: a class says something only if it starts with the name of a package that the project uses, or is named after
a dependency's component that the project uses.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from scopekit.graph.interpret.values import options, text_of
from scopekit.graph.libraries import antd
from scopekit.graph.libraries.vocabulary import tags_of
from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import CUT
from scopekit.locate.scoring import weights
from scopekit.locate.scoring.lexicon import ICON_STYLES, Lexicon
from scopekit.locate.scoring.traits import name_key

_VAGUE_WORDS = frozenset({"core", "design", "icon", "icons", "js", "lab", "material", "react", "system", "ui"})
_CLASS_PREFIXES = {"antd": "ant", "@ant-design/icons": "anticon", "primereact": "p", "material-ui": "mui"}
_WITH_TABLES = ("mui", "ant")
_FULL_WORDS = {"btn": "button"}
_ANT_NAMES = {
    *(root.removeprefix("ant").replace("-", "") for root in antd.ROOT_CLASSES.values()),
    *(part for parts in antd.PARTS.values() for part in parts.split()),
}
_MODIFIER_PROPS = ("variant", "size")


class Kin(NamedTuple):
    """What one class says. `name` is empty if it names no component that the project uses."""

    family: str
    name: str
    rest: str

    @property
    def is_root(self) -> bool:
        return self.rest in ("", "root")


class Pedigree(NamedTuple):
    """What a dependency's component is called in classes."""

    family: str = ""
    names: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()
    modifiers: frozenset[str] | None = frozenset()
    """None if they are not known."""
    is_closed: bool = False
    """`parts` are all that it has."""


@lru_cache(maxsize=1024)
def _family(package: str) -> str:
    if package.startswith("@mui/"):
        return "mui"
    prefix = next((prefix for name, prefix in _CLASS_PREFIXES.items() if name in package), "")
    return prefix or next((word for word in re.findall("[a-z]+", package) if word not in _VAGUE_WORDS), "")


def pedigree(node: Node) -> Pedigree:
    if not node.library:
        return Pedigree()
    family = _family(node.library)
    bare = re.sub(r"^[A-Z](?=[A-Z][a-z])", "", node.name)  # Some kits put a letter before each name.
    written = (node.name, bare, node.site.element.label.replace(".", ""), *node.shape.classes.replace("-", "").split())
    given = (node.attribute(key) for key in _MODIFIER_PROPS if key in node.props.fields)
    texts = [text_of(option) for value in given for option in options(value)]
    return Pedigree(
        family,
        frozenset(name_key(name.lower().removeprefix(family)) for name in written) - {""},
        frozenset(name_key(_FULL_WORDS.get(part, part)) for part in node.shape.parts.split()),
        None if None in texts else frozenset(text.lower() for text in texts if text),
        tags_of(node) is not None,
    )


class Kinship:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.read = cache(self._read)

    def _read(self, name: str, is_written: bool) -> Kin | None:
        """`is_written` says that the project spells the class too."""
        spelled = re.sub(r"^Mui", "mui-", name).removeprefix("react-").replace("-icon-", "-")
        first, *words = [_FULL_WORDS.get(word, word) for word in re.split("[-_]+", spelled)]
        family = first.lower() if self._is_family(first.lower()) else ""
        if is_written and family not in _WITH_TABLES and family:
            return None
        words = [word for word in words if not re.fullmatch(r"v\d+|c", word)] if family else [first, *words]
        length = next((n for n in range(len(words), 0, -1) if self._is_component(words[:n], family)), 0)
        rest = "".join(words[length:]).lower()
        if not family and not length:
            return None
        is_cut_root = rest.endswith(CUT) and "root".startswith(rest[:-1])
        return Kin(family, name_key("".join(words[:length])) if length else "", "root" if is_cut_root else rest)

    def _is_family(self, word: str) -> bool:
        packages = [package for package, prefix in _CLASS_PREFIXES.items() if prefix == word]
        is_name = word.isalpha() and word not in _VAGUE_WORDS and len(word) > 2
        return self._lexicon.imports_from(*packages, *[word, f"react-{word}"] * is_name)

    def _is_component(self, words: list[str], family: str) -> bool:
        if family == "mui":
            return len(words) == 1 and bool(self._lexicon.of_class(f"Mui{words[0]}-part").paths)
        if family == "ant" and "".join(words) in _ANT_NAMES:
            return True
        titled = [word[:1].upper() + word[1:] for word in words]
        spellings = (
            "".join(titled),
            " ".join(titled),
            *[f"{''.join(titled)}{each}" for each in ICON_STYLES if family],
        )
        return all(word.isalnum() for word in words) and any(
            map(self._lexicon.dependency_named, dict.fromkeys(spellings))
        )

    def cost(self, own: Pedigree, kin: list[Kin], inner: bool) -> float:
        related = [each for each in kin if own.family and each.family in (own.family, "")]
        if not related:
            return weights.OTHER_KIT if own.family else weights.OTHER_KIT / 2
        named = [each for each in related if each.name]
        if not named or (inner and any(each.name in own.parts for each in named)):
            return 0.0
        if not any(each.family for each in named):
            return _unprefixed_cost(own, named, inner)
        named = [each for each in named if each.name in own.names]
        if not named:
            return weights.NO_SUCH_KIT_PART if inner and own.is_closed else weights.OTHER_KIT_COMPONENT
        if any(each.is_root for each in named) == inner:
            return weights.OTHER_KIT_PART
        if inner or own.modifiers is None:
            return 0.0
        words = {each.rest.removeprefix("size") for each in named} - own.modifiers - {"", "root"}
        spells = self._lexicon.spells
        return weights.OTHER_KIT_MODIFIER * sum(
            any(spells(f"{prop} {word}") for prop in _MODIFIER_PROPS) for word in words
        )


def _unprefixed_cost(own: Pedigree, kin: list[Kin], inner: bool) -> float:
    """In a kit such as Bootstrap, `card-body` may be a component or a part of one, and `col-12` a modifier."""
    if alike := [each for each in kin if each.name in own.names]:
        if any(each.is_root for each in alike):
            return weights.OTHER_KIT_PART * inner
        return weights.OTHER_KIT_MODIFIER * (inner != all(each.rest.isalpha() for each in alike))
    is_related = any(name.startswith(each.name) or each.name.startswith(name) for each in kin for name in own.names)
    return weights.OTHER_KIT_MODIFIER if is_related else weights.OTHER_KIT_COMPONENT
