"""Tell from a class such as `ant-card-head` or `MuiChip-label` which dependency's component made an element.

Invariant: a class says something only if it starts with the name of a package that the project's markup uses.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from scopekit.graph.interpret.values import options, text_of
from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import CUT
from scopekit.locate.scoring.traits import name_key

_VAGUE_WORDS = frozenset({"core", "design", "icon", "icons", "js", "lab", "material", "react", "system", "ui"})
_CLASS_PREFIXES = {"antd": "ant", "@ant-design/icons": "anticon", "primereact": "p", "material-ui": "mui"}
_MODIFIER_PROPS = ("variant", "size")
_OTHER_PACKAGE, _OTHER_COMPONENT, _OTHER_PART, _OTHER_MODIFIER = 2.2, 2.0, 1.2, 0.8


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


@lru_cache(maxsize=1024)
def _family(package: str) -> str:
    prefix = next((prefix for name, prefix in _CLASS_PREFIXES.items() if name in package), "")
    return prefix or next((word for word in re.findall("[a-z]+", package) if word not in _VAGUE_WORDS), "")


def pedigree(node: Node) -> Pedigree:
    if not node.library:
        return Pedigree()
    family = _family(node.library)
    written = (node.name, node.site.element.label.replace(".", ""), *node.shape.classes.replace("-", "").split())
    given = (node.attribute(key) for key in _MODIFIER_PROPS if key in node.props.fields)
    texts = [text_of(option) for value in given for option in options(value)]
    return Pedigree(
        family,
        frozenset(name_key(name.lower().removeprefix(family)) for name in written) - {""},
        frozenset(map(name_key, node.shape.parts.split())),
        None if None in texts else frozenset(text.lower() for text in texts if text),
    )


class Kinship:
    def __init__(self, pedigrees: Iterable[Pedigree]) -> None:
        self._modifiers: dict[str, dict[str, set[str]]] = {}
        for each in pedigrees:
            for name in each.names | each.parts if each.family else ():
                self._modifiers.setdefault(each.family, {}).setdefault(name, set()).update(each.modifiers or ())

    def read(self, name: str) -> Kin | None:
        spelled = re.sub(r"^Mui", "mui-", name).lower()
        words = re.split("[-_]+", spelled.removeprefix("react-").replace("-icon-", "-"))
        if not words or words[0] not in self._modifiers:
            return None
        family, known = words[0], self._modifiers[words[0]]
        length = next((n for n in range(len(words), 1, -1) if "".join(words[1:n]) in known), 1)
        rest = "".join(words[length:])
        is_cut_root = rest.endswith(CUT) and "root".startswith(rest[:-1])
        return Kin(family, "".join(words[1:length]), "root" if is_cut_root else rest)

    def cost(self, own: Pedigree, kin: list[Kin], inner: bool) -> float:
        related = [each for each in kin if each.family == own.family]
        if not related:
            return _OTHER_PACKAGE if own.family else _OTHER_PACKAGE / 2
        named = [each for each in related if each.name]
        if not named or (inner and any(each.name in own.parts for each in named)):
            return 0.0
        named = [each for each in named if each.name in own.names]
        if not named:
            return _OTHER_COMPONENT
        if any(each.is_root for each in named) == inner:
            return _OTHER_PART
        if inner or own.modifiers is None:
            return 0.0
        known = self._modifiers[own.family]
        shown = {word for each in named for word in known[each.name] if each.rest in (word, f"size{word}")}
        return _OTHER_MODIFIER * len(shown - own.modifiers)
