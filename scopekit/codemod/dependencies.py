"""What is known of how dependencies' components take styles. Nothing is written on the strength of a guess."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.errors import Refused

if TYPE_CHECKING:
    from scopekit.codemod.target import Target
    from scopekit.graph.nodes import Node

SYSTEM = ("@mui/",)
"""Their components take `sx`."""
MOTION = ("framer-motion", "motion/", "@react-spring/")
# These hand `style` and `className` to their outermost element. The first kind brings no styles of its own.
_BARE = (
    *MOTION,
    *("@ark-ui/", "@base-ui", "@headlessui/", "@radix-ui/", "radix-ui", "react-aria-components", "cmdk", "vaul"),
    *("next/", "gatsby", "react-router", "@remix-run/", "@tanstack/react-router", "wouter", "@reach/router"),
    *("lucide-react", "react-feather", "dash", "fasthtml"),
)
_DRESSED = (
    *SYSTEM,
    *("@material-ui/", "@chakra-ui/", "@coreui/", "@fluentui/", "@fortawesome/", "@mantine/", "@patternfly/"),
    *("antd", "react-bootstrap", "reactstrap", "primereact/", "semantic-ui-react", "simplebar-react"),
)


def is_bare(node: Node) -> bool:
    """Whether every style that the element has is in the project, so that the cascade can be worked out."""
    library = node.library
    return not (library or node.gap) or library.startswith(_BARE) or "icon" in library or ".svg" in library


def takes_style(node: Node) -> bool:
    is_given = node.site.props.fields.get("style") is not None
    return is_bare(node) or node.library.startswith(_DRESSED) or (bool(node.library) and is_given)


def maker(node: Node) -> str:
    return f"<{node.site.element.label}> of {node.library}" if node.library else f"<{node.site.element.label}>"


def require_outermost(target: Target) -> None:
    if target.wish.located.matches[0].inner:
        raise Refused(
            "library-part",
            f"This is a part inside what {maker(target.node)} draws, at {target.where}. The source can only style "
            "the whole of it: pick that, or write a rule for the part.",
        )
