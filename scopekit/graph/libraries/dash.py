"""The outermost element of Dash's components, as `tag.class`. A part is left out if props or the version decide it."""

from __future__ import annotations

_CORE = "dash.dcc"
_BOOTSTRAP = "dash_bootstrap_components"
_OLD_NAMES = {"dash_core_components": _CORE, "dash_extensions.enrich.dcc": _CORE, "dash_table": "dash.dash_table"}

# One element around the content.
_SINGLE = {
    _CORE: {"Button": "button", "Link": "a", "Textarea": "textarea"},
    _BOOTSTRAP: {
        "Accordion": "div.accordion",
        "Badge": ".badge",
        "Button": ".btn",
        "ButtonGroup": "div",
        "CardBody": "div.card-body",
        "CardFooter": "div.card-footer",
        "CardGroup": "div.card-group",
        "CardHeader": "div.card-header",
        "CardImg": "img",
        "CardImgOverlay": "div.card-img-overlay",
        "CardLink": "a.card-link",
        "Col": "div",
        "Collapse": "div",
        "Container": "",
        "DropdownMenuItem": "",
        "Fade": "",
        "Form": "form",
        "FormFeedback": "div",
        "FormFloating": "div.form-floating",
        "FormText": "small.form-text",
        "Input": "input",
        "InputGroup": "div.input-group",
        "InputGroupText": "span.input-group-text",
        "Label": "label",
        "ListGroup": ".list-group",
        "ListGroupItem": ".list-group-item",
        "ModalBody": ".modal-body",
        "ModalFooter": ".modal-footer",
        "ModalTitle": ".modal-title",
        "Nav": "",
        "NavItem": "div.nav-item",
        "NavLink": "a.nav-link",
        "Navbar": ".navbar",
        "NavbarBrand": ".navbar-brand",
        "PopoverBody": "div.popover-body",
        "PopoverHeader": "div.popover-header",
        "Row": "div.row",
        "Stack": "div",
        "Textarea": "textarea",
    },
}
# One element, with more of the library's own inside.
_COMPOUND = {
    "dash": {"page_container": "div"},
    "dash.dash_table": {"DataTable": "div.dash-table-container"},
    _CORE: {"Checklist": "div", "Graph": "div.dash-graph", "Markdown": "div", "RadioItems": "div"},
    _BOOTSTRAP: {
        "AccordionItem": "div.accordion-item",
        "Alert": "div.alert",
        "Breadcrumb": "nav",
        "Card": "div.card",
        "Checkbox": "div.form-check",
        "Checklist": "div",
        "ModalHeader": "div.modal-header",
        "NavbarSimple": "nav.navbar",
        "NavbarToggler": "button.navbar-toggler",
        "RadioButton": "div.form-check",
        "RadioItems": "div",
        "Select": "select.form-select",
        "Switch": "div.form-check",
        "Toast": "div.toast",
    },
}


def outermost(package: str, name: str) -> tuple[bool, str | None, str]:
    """Whether it is the component's only element, its tag and its class."""
    package = _OLD_NAMES.get(package, package)
    single = _SINGLE.get(package, {}).get(name)
    tag, _, root_class = (single or _COMPOUND.get(package, {}).get(name, "")).partition(".")
    return single is not None, tag or None, root_class
