"""Hand a prop from the site that speaks of one instance down to its element.

Invariant: the prop reaches that element alone, and a pass-through that is added changes nothing for other callers.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from scopekit.codemod.plan.chains import Link, chain_of
from scopekit.codemod.plan.target import Target, shared_refusal, where
from scopekit.errors import Refused
from scopekit.graph.interpret.values import is_null
from scopekit.parsers.summary import Name, Spread

if TYPE_CHECKING:
    from scopekit.codemod.plan.workspace import Workspace
    from scopekit.codemod.writers.base import Writer
    from scopekit.graph.interpret.values import Markup

    Adder = Callable[[Writer, int, str, int, list[str]], str]
    """Takes the writer, the element, its attribute, the component and the names to try. Returns the new prop."""

_WORDS = {"a": "link", "p": "text", "span": "text", "li": "item", "ul": "list", "ol": "list", "img": "image"}
_WORDS |= {"svg": "icon", "div": "box", "td": "cell", "th": "cell", "tr": "row"} | {
    f"h{n}": "heading" for n in "123456"
}


def carry(
    work: Workspace, target: Target, attribute: str, add: Adder | None = None, start: int = 0
) -> tuple[Markup, str]:
    """The site to write at, and the prop there that becomes `attribute` at `chain[start]`."""
    level, chain = target.require_level(), target.chain
    for at, (site, function, defaults) in enumerate(chain[start:], start):
        if at >= level and not (target.wish.reach == "instance" and comes_by_spread(site, attribute)):
            break
        if function is None:
            raise Refused("computed-style", f"The {attribute} at {where(site)} comes from a spread that is not a prop.")
        writer, element, start = work.writer(site.path), work.element(site), work.at(site.path, function.start)
        prop = writer.passed_prop(element, attribute, start, chain[at + 1].site.props.fields)
        if prop in defaults and prop not in chain[at + 1].site.props.fields:
            prop = None
        if prop is None and at >= level:
            raise Refused("computed-style", f"The {attribute} at {where(site)} is supplied by a spread or a wrapper.")
        if prop is None and add is None:
            raise Refused(
                "no-pass-through", f"The component at {where(site)} does not pass {attribute} to the element."
            )
        if prop is None and add is not None:
            try:
                prop = add(writer, element, attribute, start, names_for(work, chain[at], attribute))
            except Refused as refusal:
                instances = work.graph.instances.of(*target.node.site.place, target.along)
                why = f"no prop can be added for this one: {refusal.message.rstrip('.')}"
                raise shared_refusal(target.node, instances, why) from None
            work.notes.append(new_prop_note(chain[at], prop))
        attribute = prop or attribute
        work.carried.add((site.path, site.component, attribute))
    return site, attribute


def new_prop_note(link: Link, prop: str) -> str:
    return (
        f"{link.site.component} in {link.site.path} has a new optional prop, `{prop}`, so that its other uses stay as "
        "they are. With --reach all they change too, and need none."
    )


def pass_style(writer: Writer, element: int, attribute: str, function: int, names: list[str]) -> str:
    return writer.add_style_prop(element, attribute, function, names)


def pass_value(writer: Writer, element: int, attribute: str, function: int, names: list[str]) -> str:
    return writer.add_value_prop(element, attribute, function, names, None)


def comes_by_spread(site: Markup, name: str) -> bool:
    field = None if name == "children" and site.element.children else site.props.fields.get(name)
    return bool(field and not is_null(field.value)) and not any(
        field and field.entry is e for e in site.element.attributes
    )


def names_for(work: Workspace, link: Link, attribute: str) -> list[str]:
    """Names for a new prop, best first, without those that some caller passes already."""
    site = link.site
    base = "text" if attribute == "children" else _camel(attribute.removeprefix("data-ds-"))
    label = site.element.label.rpartition(".")[2]
    stem = _WORDS.get(label, label[:1].lower() + label[1:])
    named = stem + base[:1].upper() + base[1:]
    nodes = work.graph.instances.tops(*site.place)
    given = {prop for path, component, prop in work.carried if (path, component) == (site.path, site.component)}
    for chain in map(chain_of, nodes):
        for inner, outer in pairwise(chain):
            if inner.site.place == site.place:
                given |= outer.site.props.fields.keys()
    # `style` is by custom the outermost element's, which also takes what a dependency may put there.
    is_root = not any(
        other.start < site.element.start < other.end and link.function and link.function.start < other.start
        for other in work.graph.index.summary(site.path).elements
    )
    spreads = any(type(entry) is Spread and type(entry.value) is Name for entry in site.element.attributes)
    plain = [base] if base != "style" or is_root or spreads else []
    return [
        name for name in (*plain, _camel(named), *(f"{_camel(named)}{n}" for n in range(2, 10))) if name not in given
    ]


def _camel(name: str) -> str:
    return re.sub(r"[^\w]+(.?)", lambda found: found[1].upper(), name)
