"""Write a property into the `sx` of a MUI component.

Invariant: `sx` is used only where nothing of the library's can outrank it. It ties with the component's own styles
and comes later, so it loses only to their breakpoints, their state classes and what a parent sets on its children.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.plan import dependencies
from scopekit.codemod.strategies.passing import carry
from scopekit.codemod.strategies.system import has_shorthands, in_steps
from scopekit.errors import Refused

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace
    from scopekit.codemod.strategies.contest import Contest
    from scopekit.graph.project import Graph

_LAYOUT = r"padding.*|margin.*|.*width|min-height|flex.*|.*gap"
# What a component, or a theme's typography, commonly sets anew at a breakpoint.
_RESPONSIVE = {
    "Box": re.compile(r"(?!)"),
    "Typography": re.compile(r"font|font-size|line-height"),
    **dict.fromkeys(("Container", "Grid", "Grid2", "Stack", "Toolbar", "Tab", "MenuItem"), re.compile(_LAYOUT)),
}
_STYLES_ITS_CHILDREN = re.compile(r"Mui(?:Stack|\w*Group|Grid2?|\w+Actions|Button|Chip|Tab\w*|InputAdornment)-")
_SETS_SPACING = re.compile(rb"""(?<![\w.-])spacing["']?\s*[:,}]|\.spacing\s*=[^=]|--(?:mui-)?spacing\s*:""")
_THEMELESS = ("@mui/", "@emotion/", "@fontsource", "next/")


def set_in_sx(work: Workspace, target: Target, contest: Contest, value: str) -> Mark:
    node, name = target.node, contest.name
    own = [each for each in contest.applied if each.rule.head == "sx" and each.specificity == (0, 1, 0)]
    others = (each for each in contest.rivals if each.applied not in own)
    is_outranked = any(
        each.applied.kind == "sheet" and each.applied.specificity >= (0, 1, 0) for each in others
    ) or any(
        each.declaration.important
        or each.applied.specificity > (0, 1, 0)
        or each.applied.rule.conditions
        or each.applied.doubt
        for each in contest.rivals
        if each.applied.specificity >= (0, 1, 0)
    )
    is_unread = any(declaration.opaque for each in own for declaration in each.rule.declarations)
    is_set_here = bool(contest.winner and contest.winner.applied in own and contest.winner.declaration.name == name)
    if (
        not node.library.startswith(dependencies.SYSTEM)
        or is_outranked
        or is_unread
        or _may_lose(target, contest, is_set_here)
    ):
        raise Refused("outranked", f"{name} might not win in the sx at {target.where}.")
    site, prop = carry(work, target, "sx")
    last = any(
        each.path != site.path or not site.element.start <= each.declaration.start < site.element.end
        for each in contest.rivals
        if each.applied in own
    )
    value = spelled_for_sx(work, site.path, name, value)
    at = work.writer(site.path).set_system_style(work.element(site), name, value, last=last, attribute=prop)
    return work.mark(site.path, at)


def spelled_for_sx(work: Workspace, path: str, name: str, value: str) -> str:
    """The value in the theme's steps, if the file counts in them and they are known to be MUI's own."""
    steps = in_steps(name, value)
    is_wanted = steps != value and has_shorthands(work.draft(path).original)
    return steps if is_wanted and _has_stock_spacing(work.first_graph) else value


def _has_stock_spacing(graph: Graph) -> bool:
    index = graph.index
    if any(_SETS_SPACING.search(index.source(path)) for path in index.mentioning("spacing")):
        return False
    named = (path for word in ("createTheme", "extendTheme") for path in index.mentioning(word))
    makers = [path for path in named if _makes_theme(index.source(path))]
    providers = [path for word in ("ThemeProvider", "CssVarsProvider") for path in index.mentioning(word)]
    # A theme, or a part of one, that comes from a dependency is not read.
    return (bool(makers) or not providers) and all(
        specifier == "react" or specifier.startswith(_THEMELESS) or graph.resolver.resolve(path, specifier)
        for path in makers
        for specifier in index.summary(path).imports
    )


def _makes_theme(source: bytes) -> bool:
    """A call with no options is only a look at the defaults."""
    names = [b"createTheme", b"extendTheme", *re.findall(rb"\b(?:create|extend)Theme\s+as\s+(\w+)", source)]
    return re.search(rb"\b(?:%s)\(\s*[^\s)]" % b"|".join(names), source) is not None


def _may_lose(target: Target, contest: Contest, is_set_here: bool) -> bool:
    node, seen = target.node, target.seen
    responsive = _RESPONSIVE.get(node.name)
    uses_typography = any(each.declaration.name == "font" for each in contest.rivals)
    if uses_typography or (responsive and responsive.fullmatch(contest.name) and not is_set_here):
        return True
    states = seen.classes if seen else [f"Mui-{key}" for key in node.props.fields if key in ("disabled", "selected")]
    around = (
        seen.parent.classes
        if seen and seen.parent
        else [use.name for use in node.outer.classes.uses]
        if node.outer
        else []
    )
    is_spaced = contest.name.startswith(("margin", "border", "font-size", "color", "padding"))
    return dependencies.has_state(states) or (is_spaced and any(map(_STYLES_ITS_CHILDREN.match, around)))
