"""Write a property into an element's inline style, through call sites if the element is shared."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from scopekit.codemod.plan import dependencies
from scopekit.codemod.plan.css_values import read_declarations
from scopekit.codemod.plan.literals import uses_of
from scopekit.codemod.plan.target import where
from scopekit.codemod.strategies.contest import Contest
from scopekit.codemod.strategies.helpers import carry_to_call
from scopekit.codemod.strategies.passing import carry, comes_by_spread, pass_style
from scopekit.codemod.strategies.rules import spelled_like
from scopekit.codemod.writers.placement import overlaps
from scopekit.errors import Refused
from scopekit.graph.interpret.operators import as_record
from scopekit.graph.interpret.values import options
from scopekit.parsers.summary import Entry, Spread

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace
    from scopekit.graph.interpret.values import Markup
    from scopekit.graph.styles.cascade import Entrant, Winner


def is_set_elsewhere(target: Target, name: str) -> bool:
    """Whether the inline style has the property on the page, or may, for all that the source says."""
    seen = target.seen
    if seen and seen.all_attributes:
        return any(overlaps(name, other) for other, _, _ in read_declarations(seen.attributes.get("style", "")))
    return _is_partly_unknown(target)


def _is_partly_unknown(target: Target) -> bool:
    field = target.node.props.fields.get("style")
    return field is not None and any(as_record(each).open for each in options(field.value))


def set_inline(work: Workspace, target: Target, contest: Contest, value: str) -> Mark:
    winner = contest.winner if contest.winner and contest.winner.applied.kind == "inline" else None
    if winner and winner.certain and not any(_attribute_with(link.site, winner) for link in target.chain):
        with suppress(Refused), work.attempt():
            return _in_constant(work, target, winner, spelled_like(winner.declaration, contest.name), value)
    _require_effect(target, contest)
    if target.helper is not None:
        return _at_call(work, target, contest, value)
    if target.wish.reach == "instance":
        return _at_site(work, target, contest, value, contest.inline)
    _merge_what_callers_pass(work, target)
    site = target.chain[target.level].site
    others = [each for node in target.group for each in Contest(work, target, contest.name, node).inline]
    from_callers = [each for each in others if any(_attribute_with(caller, each) for caller in _callers(target))]
    beaten = others if target.wish.everywhere else [each for each in others if each not in from_callers]
    mark = _at_site(work, target, contest, value, beaten)
    own = [link.site for link in target.chain[target.level + 1 :] if winner and _attribute_with(link.site, winner)]
    if own and winner and not target.wish.everywhere and target.seen:
        work.writer(own[0].path).set_entry(work.at(winner.path, winner.declaration.start), contest.name, value)
    elif from_callers and not target.wish.everywhere:
        places = ", ".join(dict.fromkeys(each.place for each in from_callers))
        work.notes.append(f"Uses of {where(site)} that set {contest.name} for themselves keep it: {places}.")
    return mark


def _callers(target: Target) -> list[Markup]:
    place = target.chain[target.level].site.place
    return [site for node in target.group for site in node.call_sites[node.identity.index(place) :]]


def _at_site(work: Workspace, target: Target, contest: Contest, value: str, rivals: list[Entrant]) -> Mark:
    name, winner = contest.name, contest.winner
    site, prop = carry(work, target, "style", pass_style)
    outside = [each for each in rivals if not _attribute_with(site, each)]
    _require_last(contest, outside)
    if winner and winner.applied.kind == "inline" and _attribute_with(site, winner) and len(rivals) == 1:
        name = spelled_like(winner.declaration, name)
    last = bool(outside) or (_is_partly_unknown(target) and is_set_elsewhere(target, name))
    return work.mark(
        site.path, work.writer(site.path).set_style(work.element(site), name, value, last=last, attribute=prop)
    )


def _at_call(work: Workspace, target: Target, contest: Contest, value: str) -> Mark:
    _require_last(contest, contest.inline)
    path, option = carry_to_call(work, target, "style", pass_style)
    return work.mark(path, work.writer(path).set_option_style(option, contest.name, value))


def _require_last(contest: Contest, outside: list[Entrant]) -> None:
    """A key that is spread over an earlier one keeps that one's place in the order."""
    name, names = contest.name, [each.declaration.name for each in contest.inline]
    if name in names[:-1] and (later := contest.inline[-1]) in outside:
        raise Refused("shadowed", f"{name} would still be followed by {later.declaration.name} at {later.place}.")


def _attribute_with(site: Markup, entrant: Entrant | Winner) -> str | None:
    """The attribute of the site in which a declaration is written."""
    named = (entry for entry in site.element.attributes if isinstance(entry, Entry) and entrant.path == site.path)
    return next((str(entry.key) for entry in named if entry.start <= entrant.declaration.start < entry.end), None)


def _in_constant(work: Workspace, target: Target, winner: Winner, name: str, value: str | None) -> Mark:
    what, start = f"The style at {winner.path}:{winner.declaration.line}", winner.declaration.start
    uses = [
        *uses_of(work.graph, winner.path, start, target.along),
        *uses_of(work.graph, winner.path, winner.declaration.value_start, target.along),
    ]
    holders = target.require_own((use.node for use in uses), what, "shared-value")
    at = work.writer(winner.path).set_entry(work.at(winner.path, start), name, value)
    work.touch_shared(target, holders, name, what)
    return work.mark(winner.path, at)


def _require_effect(target: Target, contest: Contest) -> None:
    node, seen = target.node, target.seen
    if not dependencies.takes_style(node):
        raise dependencies.element_refusal(target)
    is_animated = contest.name in ("opacity", "transform") or is_set_elsewhere(target, contest.name)
    if (
        node.library.startswith(dependencies.MOTION)
        and is_animated
        and node.props.fields.keys() & {"animate", "variants"}
    ):
        raise Refused("animated", f"{dependencies.maker(node)} at {target.where} animates its {contest.name}.")
    is_given = seen is not None and seen.attributes.get("style") and "style" not in node.props.fields
    if is_given and not node.library and any(isinstance(entry, Spread) for entry in node.site.element.attributes):
        raise Refused("computed-style", f"The style at {target.where} comes from a spread that cannot be followed.")


def _merge_what_callers_pass(work: Workspace, target: Target) -> None:
    """A `style` that arrives by `{...props}` would replace the one to be written, so it is taken out and merged."""
    site, function, _ = target.chain[target.level]
    sites = (each for node in target.group for each in (node.site, *node.call_sites) if each.place == site.place)
    if not any(comes_by_spread(each, "style") for each in sites):
        return
    writer, element = work.writer(site.path), work.element(site)
    start = function and work.at(site.path, function.start)
    if start is None or any(getattr(entry, "key", "") == "style" for entry in site.element.attributes):
        raise Refused("computed-style", f"Some uses of {where(site)} replace its style with their own.")
    if writer.passed_prop(element, "style", start, target.chain[target.level + 1].site.props.fields) == "style":
        with suppress(Refused):  # The name is taken if an earlier property has been through here.
            writer.add_style_prop(element, "style", start, ["style"])


def remove_inline(work: Workspace, target: Target, winner: Winner, name: str) -> Mark:
    at = next((at for at, link in enumerate(target.chain) if _attribute_with(link.site, winner)), None)
    if at is None:
        return _in_constant(work, target, winner, name, None)
    if at < target.require_level():
        message = f"{name} is set at {winner.path}:{winner.declaration.line} for every use of that component."
        raise Refused("shared-component", f"{message} Set it to a value instead, or use --reach all.")
    site, start = target.chain[at].site, winner.declaration.start
    prop = _attribute_with(site, winner) or "style"
    writer, version = work.writer(site.path), work.draft(site.path).version
    offset = writer.set_style(work.element(site), name, None, attribute=prop)
    if work.draft(site.path).version == version:
        offset = writer.set_entry(work.at(site.path, start), name, None)
    return work.mark(site.path, offset)
