"""What is known of how dependencies' components take styles. Nothing is written on the strength of a guess."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.errors import Refused
from scopekit.graph.interpret.values import NULL, External, Styled

if TYPE_CHECKING:
    from collections.abc import Iterable

    from scopekit.codemod.plan.target import Target
    from scopekit.graph.interpret.values import Markup, Value
    from scopekit.graph.render.nodes import Node

SYSTEM = ("@mui/",)
"""Their components take `sx`."""
MOTION = ("framer-motion", "motion/", "@react-spring/")
# These hand `style` and `className` to their outermost element. The first kind brings no styles of its own.
_BARE = (
    *MOTION,
    *("@ark-ui/", "@base-ui", "@headlessui/", "@radix-ui/", "radix-ui", "react-aria-components", "cmdk", "vaul"),
    *("next/", "gatsby", "react-router", "@remix-run/", "@tanstack/react-router", "wouter", "@reach/router"),
    *("lucide-react", "react-feather", "formik", "dash", "fasthtml"),
)
_DRESSED = (
    *SYSTEM,
    *("@material-ui/", "@chakra-ui/", "@coreui/", "@fluentui/", "@fortawesome/", "@mantine/", "@patternfly/"),
    *("antd", "react-bootstrap", "reactstrap", "primereact/", "semantic-ui-react", "simplebar-react"),
    "react-apexcharts",
)
_PARSERS = ("markdown", "remark", "mdx", "highlight", "prism", "latex", "katex", "mathjax", "linkify")


def is_bare(node: Node) -> bool:
    """Whether every style that the element has is in the project, so that the cascade can be worked out."""
    is_dressed = any(_package_of(site) and rendered_as(site) is not NULL for site in node.call_sites[:2])
    return _brings_no_styles(node) and not is_dressed


def _brings_no_styles(node: Node) -> bool:
    library = node.library
    return not (library or node.gap) or library.startswith(_BARE) or "icon" in library or ".svg" in library


def drops_styles(node: Node) -> bool:
    """Radix's Select throws away the `className` and `style` of these parts."""
    return "radix" in node.library and node.name.endswith(("Value", "ItemText"))


def parses_text(node: Node) -> bool:
    """Whether its text is source in some language, so that another text may become other elements."""
    return any(word in node.library for word in _PARSERS)


def require_unmanaged(target: Target) -> None:
    """A widget that is handed a bare element by `ref` dresses it, and may put look-alikes of its own beside it."""
    node, fields = target.node, target.node.props.fields
    is_bare_tag = not (node.library or node.gap or node.props.open or "className" in fields)
    if is_bare_tag and "ref" in fields and target.seen and target.seen.classes:
        message = f"A script takes over the element at {target.where}, so this may be one that the script made."
        raise Refused("library-element", f"{message} Write a rule for it, or name the element with --at.")


def takes_style(node: Node) -> bool:
    is_given = node.site.props.fields.get("style") is not None
    return _brings_no_styles(node) or node.library.startswith(_DRESSED) or (bool(node.library) and is_given)


def maker(node: Node) -> str:
    return f"<{node.site.element.label}> of {node.library}" if node.library else f"<{node.site.element.label}>"


def has_state(classes: Iterable[str]) -> bool:
    """Whether MUI has marked the element as selected, disabled or the like, which it styles with more force."""
    return any(name.startswith("Mui-") for name in classes)


def element_refusal(target: Target) -> Refused:
    message = f"{maker(target.node)} at {target.where} is not known to pass a style to this element."
    return Refused("library-element", f"{message} Write a rule for it instead.")


def part_refusal(target: Target) -> Refused:
    return Refused(
        "library-part",
        f"This is a part inside what {maker(target.node)} draws, at {target.where}, and no prop is known to reach it "
        "alone. Pick the whole, or write a rule for the part.",
    )


def rendered_as(site: Markup) -> Value:
    """The component that a site renders through, with its `style` and children, as in `<Link component={Ours}>`."""
    key = next((key for key in ("component", "as") if key in site.props.fields), None)
    package = _package_of(site) if key else None
    return site.props.get(key) if key and (not package or package.startswith(_DRESSED)) else NULL


def _package_of(site: Markup) -> str:
    kind = site.kind.value
    while type(kind) is Styled:
        kind = kind.base
    return kind.package if type(kind) is External else ""
