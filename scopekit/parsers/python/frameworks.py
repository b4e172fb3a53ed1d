"""What Dash and FastHTML call their elements and attributes, and which of a file's names mean them."""

from __future__ import annotations

from typing import NamedTuple

import libcst as cst
from libcst.helpers import get_full_name_for_node

from scopekit.parsers.python.syntax import Tree


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


DASH_APPS = _names("dash.Dash dash_extensions.enrich.DashProxy")
PAGE_CONTAINER = "dash.page_container"
DASH_HTML = _names("dash.html dash_html_components dash_extensions.enrich.html")
DASH_LIBRARIES = _names(
    "dash.dcc dash.dash_table dash_ag_grid dash_bootstrap_components dash_core_components dash_cytoscape dash_daq "
    "dash_extensions dash_extensions.enrich.dcc dash_iconify dash_leaflet dash_mantine_components dash_table"
)
# Dash components whose first argument is not their content.
FIRST_PROP = {
    **dict.fromkeys(("Checklist", "Dropdown", "RadioItems", "Select"), "options"),
    **dict.fromkeys(("RangeSlider", "Slider"), "min"),
    **dict.fromkeys(("Input", "Textarea"), "value"),
    **dict.fromkeys(("Graph", "Interval", "Location", "Store"), "id"),
    "DataTable": "data",
}
DASH_INVISIBLE = _names("Download Interval Location Store")
FASTHTML_TAGS = _names(
    "A Abbr Address Area Article Aside Audio B Base Bdi Bdo Blockquote Body Br Button Canvas Caption Cite Code Col "
    "Colgroup Data Datalist Dd Del Details Dfn Dialog Div Dl Dt Em Embed Fieldset Figcaption Figure Footer Form H1 H2 "
    "H3 H4 H5 H6 Head Header Hgroup Hr Html I Iframe Img Input Ins Kbd Label Legend Li Link Main Map Mark Menu Meta "
    "Meter Nav Noscript Object Ol Optgroup Option Output P Picture Pre Progress Q Rp Rt Ruby S Samp Script Section "
    "Select Slot Small Source Span Strong Style Sub Summary Sup Svg Table Tbody Td Template Textarea Tfoot Th Thead "
    "Time Title Tr Track U Ul Var Video Wbr"
)
FASTHTML_COMPONENTS = _names("AX Card CheckboxX Container DialogX Grid Group Hidden Search Titled")
_FASTHTML_PROPS = {
    **dict.fromkeys(("class", "cls", "klass", "_class", "htmlclass"), "className"),
    **dict.fromkeys(("for", "fr", "_for", "htmlfor"), "htmlFor"),
}
_KEYWORDS = {"className": "cls", "htmlFor": "fr"}


class Maker(NamedTuple):
    """A framework's callable that makes markup. `tag` is None if it is a component with markup of its own."""

    module: str
    name: str
    tag: str | None


class Vocabulary:
    def __init__(self, tree: Tree) -> None:
        self.imported: dict[str, tuple[str, str]] = {}
        """Each imported name's module, and its name there or `*` for the module itself."""
        self.stars: list[str] = []
        self.modules: list[str] = []
        for node in tree.nodes:
            if isinstance(node, cst.Import):
                for alias in node.names:
                    module = alias.evaluated_name
                    top = module.partition(".")[0]
                    self.imported[alias.evaluated_alias or top] = (module if alias.asname else top, "*")
                    self.modules.append(module)
            elif isinstance(node, cst.ImportFrom):
                module = "." * len(node.relative) + ((node.module and get_full_name_for_node(node.module)) or "")
                self.modules.append(module)
                if isinstance(node.names, cst.ImportStar):
                    self.stars.append(module)
                    continue
                for alias in node.names:
                    self.imported[alias.evaluated_alias or alias.evaluated_name] = (module, alias.evaluated_name)
        self.is_fasthtml = any(module.partition(".")[0] == "fasthtml" for module in self.modules)
        self.other_stars = [star for star in self.stars if star.partition(".")[0] not in ("dash", "fasthtml")]
        self.names = {node.value for node in tree.nodes if isinstance(node, cst.Name)}
        self.defined = {node.name.value for node in tree.nodes if isinstance(node, cst.FunctionDef | cst.ClassDef)}

    def dotted(self, node: cst.BaseExpression) -> str | None:
        """The full name of something imported, such as `dash.html.Div`."""
        if isinstance(node, cst.Attribute):
            owner = self.dotted(node.value)
            return owner and f"{owner}.{node.attr.value}"
        if isinstance(node, cst.Name) and node.value in self.imported and node.value not in self.defined:
            module, name = self.imported[node.value]
            return module if name == "*" else submodule(module, name)
        return None

    def maker(self, callee: cst.BaseExpression) -> Maker | None:
        if dotted := self.dotted(callee):
            return _maker(*dotted.rpartition(".")[::2], by_star=False)
        if isinstance(callee, cst.Attribute) and isinstance(callee.value, cst.Name) and "dash" in self.stars:
            return _maker(f"dash.{callee.value.value}", callee.attr.value, by_star=True)
        if not isinstance(callee, cst.Name) or callee.value in self.defined:
            return None
        return next(filter(None, (_maker(star, callee.value, by_star=True) for star in reversed(self.stars))), None)

    def prop(self, keyword: str) -> str:
        """A keyword argument's name in a summary, where attributes have React's names."""
        return _FASTHTML_PROPS.get(keyword, keyword) if self.is_fasthtml else keyword

    def attribute(self, keyword: str, maker: Maker) -> str:
        if self.is_fasthtml:
            return self.prop(keyword).lstrip("_").replace("_", "-")
        return "className" if keyword == "class_name" and maker.tag is None else keyword

    def keyword(self, attribute: str) -> str:
        return _KEYWORDS.get(attribute, attribute.replace("-", "_")) if self.is_fasthtml else attribute


def submodule(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


def _maker(module: str, name: str, *, by_star: bool) -> Maker | None:
    if name == "from_dataframe":
        module, _, name = module.rpartition(".")
    if not name[:1].isupper():
        return None
    if module in DASH_HTML and (not by_star or name.removesuffix("El") in FASTHTML_TAGS):
        return Maker(module, name, name.removesuffix("El").lower())
    if module in DASH_LIBRARIES and (not by_star or module.startswith("dash.")):
        return Maker(module, name, None)
    if module.partition(".")[0] != "fasthtml":
        return None
    if name in FASTHTML_COMPONENTS:
        return Maker(module, name, None)
    # `fasthtml.components` makes a tag of any name that is asked of it.
    is_tag = name in FASTHTML_TAGS or (module in ("fasthtml.components", "fasthtml.svg") and not by_star)
    return Maker(module, name, name.lower().replace("_", "-")) if is_tag else None
