"""The call sites through which a prop can come down to an element."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from scopekit.codemod.plan.dependencies import rendered_as
from scopekit.graph.interpret.operators import as_record
from scopekit.graph.interpret.values import Closure, External, Markup, Obj, Styled, Value, options, truth
from scopekit.graph.render.nodes import Node, ancestors

if TYPE_CHECKING:
    from scopekit.parsers.summary import Function


class Link(NamedTuple):
    site: Markup
    function: Function | None
    """The component that holds the site and is called by the next link."""
    defaults: Collection[str] = ()
    """Its `defaultProps`, which a caller would replace by passing one."""


def chain_of(node: Node) -> list[Link]:
    """The node's site, then the call of the component that holds it, and so on. Only these can hand a prop down."""
    chain, site = [], node.site
    for caller in node.site.callers():
        for closure in (*components_in(caller.kind.value), *components_in(rendered_as(caller))):
            function = closure.function
            if closure.scope.module.path == site.path and function.start <= site.element.start < function.end:
                defaults = as_record(closure.statics.get("defaultProps")).fields if closure.statics else {}
                chain.append(Link(site, function, [key for key, each in defaults.items() if not _is_empty(each.value)]))
                site = caller
                break
    return [*chain, Link(site, None)]


def _is_empty(value: Value) -> bool:
    return truth(value) is False or (type(value) is Obj and not (value.fields or value.open))


def components_in(kind: Value) -> Iterator[Closure]:
    for option in options(kind):
        if type(option) is Closure:
            yield option
        elif type(option) is Styled:
            yield from components_in(option.base)
        elif type(option) is External and option.given:
            yield from components_in(option.given[0])


def lineage(node: Node) -> list[Node]:
    """The node and those around it in React's tree, innermost first."""
    return list(ancestors(node))
