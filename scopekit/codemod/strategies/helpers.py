"""Hand a value to one call of a plain helper, such as `renderLink("Home")`, by an option.

Invariant: an option that is added changes nothing for the helper's other calls.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.codemod.plan.chains import Link, chain_of
from scopekit.codemod.plan.target import shared_refusal, where
from scopekit.codemod.strategies.passing import carry, comes_by_spread, names_for
from scopekit.codemod.writers.base import Option
from scopekit.errors import Refused

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Workspace
    from scopekit.codemod.strategies.passing import Adder


def carry_to_call(work: Workspace, target: Target, attribute: str, add: Adder, start: int = 0) -> tuple[str, Option]:
    """The file of the target's own call, and the option there that becomes `attribute` at `chain[start]`."""
    assert target.helper is not None
    helper_site = target.chain[target.helper].site
    function, path = helper_site.frame.calls[-1], helper_site.path
    site, prop = carry(work, target._replace(obstacle=None, level=target.helper), attribute, add, start)
    instances = work.graph.instances.of(*target.node.site.place, target.along)
    twins = [link.site for each in instances for link in chain_of(each) if link.site.place == helper_site.place]
    writer = work.writer(path)
    try:
        if site is not helper_site or any(each.props.open or comes_by_spread(each, prop) for each in twins):
            raise Refused("no-pass-through", f"a spread at {where(helper_site)} may supply {prop}")
        options, position = writer.add_options(work.at(path, function.start))
        name = writer.passed_prop(work.element(site), prop, options, {})
        if name is None:
            names = names_for(work, Link(site, function), prop)
            name = add(writer, work.element(site), prop, options, names)
            work.notes.append(
                f"{function.name} in {path} has a new option, `{name}`, so that its other calls stay as they are. "
                "With --reach all they change too, and need none."
            )
    except Refused as refusal:
        why = f"this call cannot be given an option: {refusal.message.rstrip('.')}"
        raise shared_refusal(target.node, instances, why) from None
    return path, Option(work.at(path, helper_site.frame.call_end - 1), position, name)
