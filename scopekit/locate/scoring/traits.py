"""What a node would show in the DOM, in the form in which evidence is compared with it."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from scopekit.graph.frameworks.translations import TRANSLATORS
from scopekit.graph.interpret.operators import COMPUTED, as_record
from scopekit.graph.interpret.values import Const, External, Field, Joined, Value, is_opaque, options, spellings
from scopekit.graph.libraries.vocabulary import tags_of
from scopekit.graph.render.nodes import Node, Part, Text, leaves
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.summary import Literal

_NOT_ATTRIBUTES = frozenset(
    [
        "children",
        "className",
        "style",
        "key",
        "ref",
        "sx",
        "css",
        "dangerouslySetInnerHTML",
        "suppressHydrationWarning",
        "asChild",
        "as",
    ]
)
_DOM_NAMES = {"htmlFor": "for", "defaultValue": "value", "defaultChecked": "checked", "to": "href"}
_NEVER_REFLECTED = frozenset({"value", "checked", "autofocus", "muted", "selected"})
_LABELS = ("label", "title", "placeholder", "primary", "secondary", "subheader")
_CONTAINERS = ("div", "main", "pre", "section", "span")
_PLACEHOLDER = re.compile(r"%?\{+[^{}]*\}+|%(?:\d\$)?[sd]")
_WORDED = re.compile(r"[A-Z$€£\d]\S*(?:$| )|\w+ \w")
_CAPITAL = re.compile(r"(?<=[a-z])[A-Z]")
_ICON_AFFIX = re.compile(r"^(?:mui|lucide|icon|svg)|(?:icon|root|outlined|filled|twotone)$|\$\d+$")
PRESENT = HOLE + HOLE
"""The spelling of an attribute that is set to `true`."""


def squash(text: str) -> str:
    return " ".join(text.split()).lower()


@lru_cache(maxsize=4096)
def attribute_key(name: str) -> str:
    """The same for React's and the DOM's spelling."""
    return _DOM_NAMES.get(name, name).replace("-", "").replace(":", "").lower()


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for a component's name in source and in React's tools."""
    return _ICON_AFFIX.sub("", name.lower()) or name.lower()


def may_be_transparent(node: Node) -> bool:
    """Whether a gap may show its content with no element around it."""
    return node.gap and not node.tag and not node.root_class and not node.shape.solid


def shown_as(value: Value) -> list[str]:
    """A value's spellings. A translated text is unknown, and may well be the one that it was looked up by."""
    if type(value) is External and value.texts:
        return [*(_PLACEHOLDER.sub(HOLE, text) for text in value.texts), HOLE]
    key = value.given[0] if type(value) is External and value.given and value.name in TRANSLATORS else None
    return [_PLACEHOLDER.sub(HOLE, key.text), HOLE] if type(key) is Const else spellings(value)


def written_texts(parts: list[Part]) -> list[str]:
    values = (part.value for part in parts if isinstance(part, Text))
    return [text for value in values if type(value) is Const and (text := squash(value.text))]


def _is_worded(field: Field) -> bool:
    """Whether a prop is written as text for people, and not as a keyword."""
    written = field.entry.value if field.entry else None
    return type(written) is Literal and isinstance(written.value, str) and bool(_WORDED.match(written.value))


class Traits:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.is_foreign = bool(node.library or node.gap)
        self.tags = tags_of(node) if node.gap else None
        self.attributes: dict[str, list[str]] = {}
        self.required: list[str] = []
        self._read_attributes()
        if node.shape.test_id:
            self.attributes.setdefault("datatestid", [node.shape.test_id])

    def _read_attributes(self) -> None:
        node = self.node
        passes_all = not (self.is_foreign or node.styled)
        for name, field in node.props.fields.items():
            if name in _NOT_ATTRIBUTES or name[0] == COMPUTED or (name[:2] == "on" and name[2:3].isupper()):
                continue
            texts: list[str] = []
            is_set = True
            for option in options(field.value):
                if type(option) is Const and not isinstance(option.value, str | float):
                    is_set = False
                    if option.value is not None:
                        texts.append(option.text if "-" in name else PRESENT if option.value else option.text)
                else:
                    is_set = is_set and (type(option) is Const or isinstance(option, Joined))
                    texts += shown_as(option)
            key = attribute_key(name)
            if texts:
                self.attributes[key] = texts
            if is_set and key not in _NEVER_REFLECTED and (passes_all or "-" in name or name == "id"):
                self.required.append(key)

    @cached_property
    def style(self) -> tuple[dict[str, list[str] | None], bool]:
        """Each inline property's spellings (None if it may be unset), and whether there may be others."""
        record = as_record(self.node.attribute("style"))
        found: dict[str, list[str] | None] = {}
        for key, field in record.fields.items():
            is_set = all(
                isinstance(each, Joined)
                or (type(each) is Const and each.value not in (None, "") and each.value is not False)
                for each in options(field.value)
            )
            name = key if key.startswith("--") else _CAPITAL.sub(r"-\g<0>", key).lower()
            found[name] = spellings(field.value) if is_set else None
        given = self.node.attribute("style")
        return found, record.open or self.is_foreign or (type(given) is Const and bool(given.value))


class Texts:
    """What a node holds directly. To know that, the components among its children are looked into."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.texts: dict[str, Value] = {}
        self.text_patterns: list[str] = []
        self.labels: list[str] = []
        """Text that a dependency is given to show."""
        self.any_text = bool(node.library or node.gap)
        self.any_elements = False
        self._read_texts()

    def _read_texts(self) -> None:
        node = self.node
        for leaf in leaves(node.content):
            if isinstance(leaf, Node):
                self.any_text = self.any_text or may_be_transparent(leaf)
            else:
                self.any_elements = self.any_elements or is_opaque(leaf.value)
                for text in map(squash, shown_as(leaf.value)):
                    if HOLE not in text:
                        self.texts[text] = leaf.value
                    elif text.strip(HOLE + " "):
                        self.text_patterns.append(text)
                    else:
                        self.any_text = True
        self.texts.pop("", None)
        for name, field in node.props.fields.items() if node.library or node.gap else ():
            if name in _LABELS or (_is_worded(field) and name not in _NOT_ATTRIBUTES and "class" not in name.lower()):
                labels = [squash(text) for text in shown_as(field.value) if HOLE not in text]
                self.labels += labels
                self.texts.update(dict.fromkeys(labels, field.value))
        # An element that is written empty may be filled by other code.
        is_empty = not node.content and not node.site.element.children
        is_container = is_empty and node.tag in _CONTAINERS and (node.classes.uses or node.props.fields)
        self.is_mount = bool(is_container and node.props.fields.keys() & {"id", "ref"})
        self.any_elements = self.any_elements or self.is_mount
        self.may_be_filled = bool(is_container)
        self.any_text = self.any_text or self.any_elements or node.tag in ("textarea", "style", "script", "noscript")

    @cached_property
    def required_texts(self) -> list[str]:
        return [] if self.node.tag in ("style", "script", "noscript") else written_texts(self.node.content)


def traits_of(node: Node) -> Traits:
    traits: Traits | None = node.notes.get(Traits)
    if traits is None:
        traits = node.notes[Traits] = Traits(node)
    return traits


def texts_of(node: Node) -> Texts:
    texts: Texts | None = node.notes.get(Texts)
    if texts is None:
        texts = node.notes[Texts] = Texts(node)
    return texts
