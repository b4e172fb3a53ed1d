"""Set an element's text in the literal that supplies it, wherever that is written.

Invariant: child elements and computed parts stay, and a literal changes only if nothing else depends on it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.codemod.plan import literals
from scopekit.codemod.plan.dependencies import drops_styles, maker, parses_text
from scopekit.codemod.plan.identifiers import find_reader
from scopekit.codemod.plan.target import where
from scopekit.codemod.strategies.helpers import carry_to_call
from scopekit.codemod.strategies.parts import outermost_seen
from scopekit.codemod.strategies.passing import carry, names_for, new_prop_note, pass_value
from scopekit.errors import Refused
from scopekit.graph.interpret.values import Const, Joined, Markup, Value, options, text_of
from scopekit.graph.render.nodes import Alt, Loop, Node, Part, Text
from scopekit.parsers import summary as written

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace
    from scopekit.codemod.writers.base import Writer

MAX_TEXT_LENGTH = 100_000
_MAX_READINGS = 256
_TEXTLESS = frozenset("area base br col embed hr img input link meta script source style textarea track wbr".split())  # noqa: SIM905

Piece = Value | Node


def set_text(work: Workspace, target: Target, text: str) -> Mark:
    node = target.node
    if len(text) > MAX_TEXT_LENGTH or re.search("[\0\ud800-\udfff]", text):
        raise Refused("bad-text", f"The text holds a NUL or half a character, or is over {MAX_TEXT_LENGTH} long.")
    if (target.seen.tag if target.seen else node.tag) in _TEXTLESS or "dangerouslySetInnerHTML" in node.props.fields:
        raise Refused("no-text", f"The element at {target.where} shows no text of its own.")
    if parses_text(node):
        message = f"{maker(node)} at {target.where} parses its text, so a new one may not show as it is typed."
        raise Refused("computed-text", f"{message} Change its source by hand.")
    pieces = _reading(work, target)
    words = [piece for piece in pieces if isinstance(piece, Value) and (text_of(piece) or "?").strip()]
    is_filled = drops_styles(node) or (target.seen and "".join(target.seen.texts).strip())
    if not (pieces or node.gap or node.site.element.children or is_filled):
        return _at_call_site(work, target, text)
    if not words:
        raise Refused("no-text", f"The element at {target.where} has no text of its own. Pick the one that has.")
    if len(words) == 1 and type(words[0]) is Const and words[0].path:
        return _set_literal(work, target, words[0], text)
    has_elements = any(isinstance(piece, Node) for piece in pieces)
    children = node.site.element.children
    is_plain = children and not has_elements and all(type(child) is written.Literal for child in children)
    if is_plain and not node.gap and target.require_level() == 0:
        return work.mark(node.site.path, work.writer(node.site.path).set_text(work.element(node.site), text))
    if found := _changed_part(pieces, text):
        return _set_literal(work, target, *found)
    if has_elements:
        message = f"The text at {target.where} runs around other elements, and the new text does not keep theirs."
        raise Refused("mixed-content", f"{message} Change one run of it at a time.")
    raise Refused(
        "computed-text",
        f"The text at {target.where} is computed when the page runs: {_excerpt(work, node)}. Change what supplies it.",
    )


def _excerpt(work: Workspace, node: Node) -> str:
    element = node.site.element
    start = max((each.end for each in element.attributes if type(each) is written.Entry), default=element.start)
    start = start if element.children else element.start
    source = " ".join(work.graph.index.source(node.site.path)[start : element.end].decode(errors="replace").split())
    content = re.search(r">\s*(.*?)\s*</[^<]*$", source)
    return f"`{(content[1] if content else source)[:80]}`"


def _reading(work: Workspace, target: Target) -> list[Piece]:
    """The element's content, in the one way of choosing among its alternatives that fits the page."""
    node, seen = target.node, target.seen
    readings = _readings(node.content)
    shown = "".join("".join(seen.texts).split()) if seen else ""
    if _may_show_props(node):
        labels = (field.value for key, field in node.props.fields.items() if key not in ("children", "key", "value"))
        readings += [
            [each] for label in labels for each in options(label) if shown and _pattern([each]) == re.escape(shown)
        ]
    if shown and (len(readings) > 1 or _may_show_props(node)):
        fitting = [each for each in readings if re.fullmatch(_pattern(each), shown)]
        if _may_show_props(node) and not fitting and shown != "…" and work.graph is work.first_graph:
            raise Refused(
                "library-part", f"This text is written by {maker(node)}, not by the source at {target.where}."
            )
        spelled = [each for each in fitting if ".*" not in _pattern(each)]
        readings = spelled or fitting or readings
    texts = {tuple(piece for piece in each if isinstance(piece, Value)): each for each in readings}
    if len(texts) > 1:
        texts.pop((), None)
    if len(texts) > 1:
        message = f"The text at {target.where} depends on a condition: {_excerpt(work, node)}."
        raise Refused("computed-text", f"{message} Pick the element on the page, or change it there by hand.")
    return next(iter(texts.values()))


def _may_show_props(node: Node) -> bool:
    """Whether a dependency may take the text from a prop, such as `label` or `placeholder`."""
    return node.gap or bool(node.library and not node.content)


def _readings(parts: list[Part]) -> list[list[Piece]]:
    readings: list[list[Piece]] = [[]]
    for part in parts:
        if isinstance(part, Node):
            endings: list[list[Piece]] = [[part]]
        elif isinstance(part, Text):
            endings = [list(_flat(part.value))]
        elif isinstance(part, Alt):
            endings = [each for branch in part.branches for each in _readings(branch)]
        else:
            endings = _readings(part.body) if isinstance(part, Loop) else [[]]
        readings = [[*start, *ending] for start in readings for ending in endings][:_MAX_READINGS]
    return readings


def _flat(value: Value) -> Iterator[Value]:
    if isinstance(value, Joined):
        for part in value.parts:
            yield from _flat(part)
    elif text_of(value) != "":
        yield value


def _pattern(pieces: list[Piece]) -> str:
    """Matches the element's own text, with all white space taken out."""
    texts = (text_of(piece) for piece in pieces if isinstance(piece, Value))
    return re.sub(
        r"(\.\*)+", ".*", "".join(".*" if text is None else re.escape("".join(text.split())) for text in texts)
    )


def _changed_part(pieces: list[Piece], text: str) -> tuple[Const, str] | None:
    """The one literal to change, and its new text, if the new text keeps all the other pieces."""
    texts = [_shown(piece) for piece in pieces]
    if None in texts:
        return None
    for at, piece in enumerate(pieces):
        before, after = "".join(filter(None, texts[:at])), "".join(filter(None, texts[at + 1 :]))
        if type(piece) is Const and piece.path and piece.text.strip() and len(before + after) < len(text):
            old = piece.text
            before, after = before + old[: len(old) - len(old.lstrip())], old[len(old.rstrip()) :] + after
            if text.startswith(before) and text.endswith(after) and len(before + after) < len(text):
                return piece, text[len(before) : len(text) - len(after)]
    return None


def _shown(piece: Piece) -> str | None:
    if isinstance(piece, Value):
        return text_of(piece)
    inner, *others = _readings(piece.content)
    texts = [_shown(each) for each in inner]
    return None if others or None in texts else "".join(filter(None, texts))


def _set_literal(work: Workspace, target: Target, literal: Const, text: str) -> Mark:
    old, what = literal.text, f"The text at {work.where(literal.path, literal.start)}"
    start, end = work.literal(literal)
    if old.strip() == text:
        return work.mark(literal.path, start)
    is_child = [at for at, link in enumerate(target.chain) if _is_written_at(link.site, literal)]
    if is_child and not target.obstacle and is_child[0] < target.level:
        return _lift(work, target, literal, is_child[0], text)
    if is_child and is_child[0] == target.helper:
        return _lift_to_call(work, target, literal, is_child[0], text)
    uses = literals.uses_of(work.graph, literal.path, literal.start, target.along)
    shown = [
        use.node for use in uses if use.prop == "children" or (_may_show_props(use.node) and use.node in target.group)
    ]
    holders = target.require_own(shown, what, "shared-value")
    given = [
        use
        for use in uses
        if use.prop not in (*literals.LABELS, "children") and use.node not in filter(_may_show_props, shown)
    ]
    if target.wish.reach != "shared":
        if given:
            place = where(given[0].node.site)
            raise Refused(
                "shared-value", f"{what} is also the {given[0].prop} at {place}. Use --reach all to change both."
            )
        _require_only_shown(work, target, literal, what)
        _require_shown_once(target, what)
    if len(holders) > len(target.group):
        work.notes.append(f"{what} is shared by {len(holders)} elements, which all change.")
    work.touch(holders, ["#text"])
    if not _is_markup_text(work, literal) and len(_reading(work, target)) > 1:
        text = old[: len(old) - len(old.lstrip())] + text + old[len(old.rstrip()) :]
    return work.mark(literal.path, work.writer(literal.path).set_literal(start, end, text))


def _is_markup_text(work: Workspace, literal: Const) -> bool:
    source = work.graph.index.source(literal.path)
    return source[: literal.start].rstrip()[-1:] in (b">", b"}") and source[literal.end :].lstrip()[:1] in (b"<", b"{")


def _is_written_at(site: Markup, literal: Const) -> bool:
    """Whether the literal is a child of the site, or the whole of one of its attributes."""
    values = (
        *site.element.children,
        *(each.value for each in site.element.attributes if isinstance(each, written.Entry)),
    )
    return site.path == literal.path and any(
        type(each) is written.Literal and each.start == literal.start for each in values
    )


def _require_only_shown(work: Workspace, target: Target, literal: Const, what: str) -> None:
    if not _is_markup_text(work, literal) and (reader := find_reader(work.graph, target, literal)):
        raise Refused(
            "shared-value",
            f"{what} is not only shown: the code at {work.where(*reader)} compares it, looks it up or "
            "passes it to a function. Use --reach all to change it all the same.",
        )


def _require_shown_once(target: Target, what: str) -> None:
    root, seen = outermost_seen(target), target.seen
    if root and seen and seen.texts and sum(each.texts == seen.texts for each in root.walk()) > 1:
        message = f"{what} is shown in more than one place by {maker(target.node)}."
        raise Refused("shared-value", f"{message} Use --reach all to change each.")


def _lift(work: Workspace, target: Target, literal: Const, at: int, text: str) -> Mark:
    """Make a shared component's literal the default of a new prop, and pass the new text at the call site."""
    site, function, _ = target.chain[at]
    assert function
    attribute = _attribute_of(site, literal)
    names = names_for(work, target.chain[at], attribute)
    start = work.at(site.path, function.start)
    name = work.writer(site.path).add_value_prop(work.element(site), attribute, start, names, literal.text.strip())
    work.notes.append(new_prop_note(target.chain[at], name))
    work.touch(work.graph.instances.of(*target.node.site.place, target.along), ["#text"])
    caller, prop = carry(work, target, name, pass_value, at + 1)
    return work.mark(caller.path, work.writer(caller.path).set_attribute(work.element(caller), prop, text))


def _lift_to_call(work: Workspace, target: Target, literal: Const, at: int, text: str) -> Mark:
    """The same for a helper's literal, with a new option."""

    def add(writer: Writer, element: int, attribute: str, function: int, names: list[str]) -> str:
        return writer.add_value_prop(element, attribute, function, names, literal.text.strip())

    path, option = carry_to_call(work, target, _attribute_of(target.chain[at].site, literal), add, at)
    work.touch(work.graph.instances.of(*target.node.site.place, target.along), ["#text"])
    return work.mark(path, work.writer(path).set_option_text(option, text))


def _attribute_of(site: Markup, literal: Const) -> str:
    named = (each for each in site.element.attributes if isinstance(each, written.Entry))
    return next((str(each.key) for each in named if each.start <= literal.start < each.end), "children")


def _at_call_site(work: Workspace, target: Target, text: str) -> Mark:
    site, prop = carry(work, target, "children")
    if prop != "children" or site.element.children:
        raise Refused("computed-text", f"The content at {where(site)} is computed.")
    return work.mark(site.path, work.writer(site.path).set_text(work.element(site), text))
