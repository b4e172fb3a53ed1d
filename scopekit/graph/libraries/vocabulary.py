"""Which tags and classes a dependency's component may put on the page, as its outermost element or inside it.

Invariant: a component that is in no table here may make any tag, and any class that is named after it or its package.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from scopekit.graph.libraries import mui

if TYPE_CHECKING:
    from scopekit.graph.render.nodes import Node

_SVG = "svg path g circle ellipse line polygon polyline rect text title desc defs use mask stop clippath lineargradient"
_HEADINGS = "h1 h2 h3 h4 h5 h6"
# The tags that Material UI's components make themselves, besides `div`, `span` and those in `mui.SINGLE`.
_MUI_TAGS = {
    "Accordion": "h3",
    "Autocomplete": "li ul",
    "Avatar": "img",
    "Breadcrumbs": "li nav ol",
    "Button": _SVG,
    "ButtonBase": "a button",
    "Checkbox": "input",
    "CircularProgress": _SVG,
    "Divider": "hr",
    "FormControlLabel": "label",
    "ImageList": "ul",
    "ImageListItem": "li",
    "InputBase": "input textarea",
    "ListItem": "li",
    "ListSubheader": "li",
    "MenuItem": "li",
    "NativeSelect": f"select {_SVG}",
    "OutlinedInput": "fieldset legend",
    "Pagination": "li nav ul",
    "Radio": "input",
    "Rating": "input label",
    "Select": "input fieldset legend",
    "Slider": "input",
    "SvgIcon": _SVG,
    "Switch": "input",
    "TableCell": "td th",
    "TableFooter": "tfoot",
    "TextareaAutosize": "textarea",
    "Typography": f"p {_HEADINGS}",
}
# Those that are built from more than the tables say.
_MUI_OPEN = re.compile(r"(?:Speed|Step|Mobile|Snackbar|Tooltip|Tree|Masonry|TabList|Pagination.|CardMedia).*|.*Picker")
_MUI_CLASS = re.compile(r"Mui([A-Z][A-Za-z\d]*)-")
_REPLACES_PARTS = re.compile(r"as|asChild|slots|.*[cC]omponents?|variantMapping")
_RADIX_TAGS = frozenset(f"div span a button input option select p style svg polygon {_HEADINGS}".split())
_RADIX_WITH_LISTS = ("navigation-menu", "toast", "form")
# Libraries whose classes do not say where they are from.
UNPREFIXED = ("react-bootstrap", "reactstrap", "semantic-ui-react", "react-bulma-components", "@coreui/", "dash_boot")
PREFIXES = {"antd": "ant", "primereact": "p", "react-quill": "ql", "@blueprintjs/": "bp", "@fullcalendar/": "fc"}
_SAY_NOTHING = {"react", "dom", "core", "components", "component", "root", "container", "wrapper"}


def _is_mui(package: str, component: str) -> bool:
    return package.startswith(mui.PACKAGES) and not _MUI_OPEN.fullmatch(component)


@cache
def _mui_parts(component: str) -> frozenset[str]:
    """The components whose classes show in it, itself included."""
    parts = {component, *mui.PARTS.get(component, "").split()}
    return frozenset(parts).union(*(_mui_parts(mui.BASES[part]) for part in parts if part in mui.BASES))


@cache
def _mui_tags(component: str) -> frozenset[str]:
    tables = (mui.SINGLE, _MUI_TAGS)
    own = (tag for part in _mui_parts(component) for table in tables for tag in table.get(part, "").split())
    return frozenset(("div", "span", *own))


def mui_components(part: str = "", tag: str = "") -> list[str]:
    """Those that hold another one, or that may make a tag."""
    known = sorted({*mui.SINGLE, *mui.BASES, *mui.PARTS, *_MUI_TAGS})
    return [name for name in known if part in _mui_parts(name) or tag in _mui_tags(name)]


def tags_of(node: Node) -> frozenset[str] | None:
    """None if it may make any."""
    package = node.library
    if package and node.tag == "svg":
        return frozenset(_SVG.split())
    if any(map(_REPLACES_PARTS.fullmatch, node.props.fields)):
        return None
    if _is_mui(package, node.name):
        return _mui_tags(node.name)
    return _RADIX_TAGS if package.startswith("@radix-ui/") and not package.endswith(_RADIX_WITH_LISTS) else None


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+", name)) - _SAY_NOTHING


@lru_cache(maxsize=1 << 15)
def suits(name: str, package: str, component: str) -> bool:
    """Whether a class looks like one that this component makes."""
    if _is_mui(package, component) and (owner := _MUI_CLASS.match(name)):
        return owner[1] in _mui_parts(component)
    own, words = _words(package), _words(name)
    if words & own and words - own and package.startswith(("@mui/", "@material-ui/", "@mantine/")):
        return bool((words - own) & _words(component)) or name.startswith("Mui-")
    prefixes = tuple(prefix for start, prefix in PREFIXES.items() if package.startswith(start))
    return bool(words & (own | _words(component))) or name.startswith(prefixes) or package.startswith(UNPREFIXED)
