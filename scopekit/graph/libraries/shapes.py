"""What is known of the DOM that popular dependencies make. Any other component is a gap of unknown shape."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from scopekit.graph.interpret.builtins import REACT_PACKAGES
from scopekit.graph.libraries import antd, dash, mui


class Shape(NamedTuple):
    kind: Literal["through", "portal", "hidden", "single", "gap"]
    """`through` shows its content and nothing else; `single` is one element around it."""
    tag: str | None = None
    classes: str = ""
    """Always on its outermost element."""
    optional: bool = False
    wraps: bool = False
    """It adds an element of its own even when it puts its props on its child."""
    parts: str = ""
    """The library's other components that it renders inside its outermost element."""
    in_portal: bool = False
    solid: bool = False
    """It has one outermost element, although the tag and classes of that are not known."""
    test_id: str = ""
    """The `data-testid` that it has in development."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


THROUGH, PORTAL, HIDDEN, GAP = Shape("through"), Shape("portal"), Shape("hidden"), Shape("gap")
ROUTERS = ("react-router", "@tanstack/react-router", "@remix-run/react", "wouter", "@reach/router")
_BY_NAME = {
    **dict.fromkeys(
        _names(
            "AnimatePresence BrowserRouter ClickAwayListener Consumer Controller ErrorBoundary FocusTrap Formik "
            "HashRouter LayoutGroup LazyMotion MemoryRouter MotionConfig NoSsr PersistGate Slottable Trans"
        ),
        THROUGH,
    ),
    **dict.fromkeys(_names("CssBaseline Global GlobalStyles Navigate Redirect ScrollRestoration"), HIDDEN),
    **dict.fromkeys(_names("FloatingPortal Head Helmet Portal"), PORTAL),
}
_BY_PACKAGE = {
    "next/link": Shape("single", "a"),
    "next/image": Shape("single", "img"),
    "next/form": Shape("single", "form"),
    "next/head": PORTAL,
    "next/script": HIDDEN,
    "react-textarea-autosize": Shape("single", "textarea"),
}
_ICON_WRAPPERS = {"@ant-design": "anticon", "@douyinfe/semi": "semi-icon"}  # Classes of a `span` around the `svg`.
_MOTION = ("framer-motion", "motion/react", "motion/react-client", "motion/react-m", "@react-spring/web")
# In any kit, a component whose name ends in one of these has one outermost element.
_SOLID = _names(
    "Accordion Alert Anchor Avatar Badge Bar Body Box Brand Breadcrumb Button Card Cell Center Check Checkbox Chip Col "
    "Container Divider Flex Footer Form Grid Group Head Header Heading Icon Image Input Item Label Link List Nav "
    "Navbar Paper Password Progress Row Search Select Sidebar Spacer Spinner Stack Subtitle Switch Table Tag Tbody "
    "Td Text Textarea Th Thead Title Toggle Toggler Tr"
)
_LAST_WORD = re.compile(r"[A-Z][a-z]+$")
_RADIX_WITHOUT_ROOT = _names("alertdialog contextmenu dialog dropdownmenu hovercard popover tooltip")
_RADIX_TAGS = {
    **dict.fromkeys(_names("Action Cancel Close Trigger"), "button"),
    **dict.fromkeys(_names("Fallback ItemIndicator ItemText Value"), "span"),
    **dict.fromkeys(_names("Anchor CheckboxItem Group Label Overlay RadioGroup RadioItem Separator SubTrigger"), "div"),
    "Description": None,
    "Image": "img",
    "Title": None,
}
_RADIX_ALWAYS_SHOWN = _names("Action Anchor Cancel Close Description Group Label Title Trigger Value")


@lru_cache(maxsize=4096)
def shape_of(package: str, names: tuple[str, ...], name: str) -> Shape:
    if package.startswith("dash") and package != "dash_iconify":
        is_single, tag, root_class = dash.outermost(package, name)
        return Shape("single" if is_single else "gap", tag, root_class)
    if package in _BY_PACKAGE:
        return _BY_PACKAGE[package]
    if package in REACT_PACKAGES or name.endswith("Provider"):
        return THROUGH
    if package.startswith("@radix-ui/") and "icons" not in package:
        return _radix(package.removeprefix("@radix-ui/react-").replace("-", ""), name)
    if package == "radix-ui" and len(names) == 2:
        return _radix(names[0].lower(), name)
    if package == "lucide-react":
        return Shape("gap", "svg", "lucide")
    if package.startswith(("@mui/icons-material", "@material-ui/icons")):
        return Shape("gap", "svg", "MuiSvgIcon-root", test_id=f"{name}Icon")
    if "icon" in package or ".svg" in package or "fontawesome" in package:
        wrapper = next((name for start, name in _ICON_WRAPPERS.items() if package.startswith(start)), "")
        return Shape("gap", "span", wrapper) if wrapper else Shape("gap", "svg")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if package in _MOTION and name.islower() and "()" not in names:
        return Shape("single", name)
    if package.startswith(ROUTERS):
        return {"Link": Shape("single", "a"), "NavLink": Shape("single", "a"), "Router": THROUGH}.get(name, GAP)
    if package.startswith(mui.PACKAGES) and name != "Tooltip" and re.fullmatch(r"[A-Z]\w+", name):
        return _mui(name)
    if package == "antd" and (dotted := ".".join(names)) in antd.ROOT_CLASSES:
        shape = Shape("single", antd.SINGLE[dotted] or None) if dotted in antd.SINGLE else GAP
        return shape._replace(classes=antd.ROOT_CLASSES[dotted], parts=antd.PARTS.get(dotted, ""))
    if package == "formik" and name == "Form":
        return Shape("single", "form")
    last = _LAST_WORD.search(name)
    return Shape("gap", solid=True) if last and last[0] in _SOLID and "headless" not in package else GAP


def _mui(name: str) -> Shape:
    if name in mui.TRANSITIONS:
        return THROUGH
    shape = Shape("single", mui.SINGLE[name] or None) if name in mui.SINGLE else GAP
    in_portal = name in mui.IN_PORTAL
    return shape._replace(classes=mui.root_classes(name), parts=mui.PARTS.get(name, ""), in_portal=in_portal)


def _radix(primitive: str, name: str) -> Shape:
    part = name[len(primitive) :] or "Root" if name.lower().startswith(primitive) else name
    if part == "Portal" or primitive == "portal":
        return PORTAL
    if part == "Sub" or (part == "Root" and primitive in _RADIX_WITHOUT_ROOT):
        return THROUGH
    if primitive in ("label", "separator"):
        return Shape("single", "label" if primitive == "label" else "div")
    if part in _RADIX_TAGS:
        return Shape("single", _RADIX_TAGS[part], "", part not in _RADIX_ALWAYS_SHOWN)
    if part in ("Content", "SubContent"):
        return Shape("gap", "div", wraps=primitive not in ("accordion", "alertdialog", "collapsible", "dialog", "tabs"))
    return GAP


def is_slot(package: str, names: tuple[str, ...]) -> bool:
    """Whether a component puts its props on its child in place of an element of its own."""
    return "radix" in package and names[-1:] != ("Slottable",) and ("Slot" in names or package.endswith("-slot"))
