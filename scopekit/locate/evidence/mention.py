"""Read a `<mentioned-element>` block, plain or rich.

Invariant: the comment is the user's free text and may look like anything, so nothing after its first line is read.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from scopekit.locate.evidence.reading import bad_evidence
from scopekit.locate.evidence.seen import CUT, SVG_TAGS, Seen
from scopekit.locate.evidence.snapshot import MAX_DEPTH

_FIELD = re.compile(r"[ \t>]*(artboard|source|react|dom|text|children|id|comment):[ \t]*(.*)")
_HOP = re.compile(r'([a-zA-Z][\w-]*)(?:#([^.\[]*))?(.*?)(?:\[screen="(.*)"\])?(?:\[(\d{1,9})/(\d{1,9})\])?')
_CLASS_DOT = re.compile(r"\.(?!\d+(?![a-z])|[^\[\]]*\])")  # Not the dot in `py-0.5` or `text-[0.8rem]`.
_SAID = re.compile(r'(?:^| · )(aria-label: |alt: |^)"(.*?)(?:"(?= · (?:aria-label|alt)| · …|$)|$)')
_MAX_LINE = 10_000
_SHOWN_CLASSES = 2
_SHOWN_CHILDREN = 12


class Mention(NamedTuple):
    target: Seen | None
    components: list[str]
    """Around it, outermost first. The last is `CUT` if inner ones were left out."""
    text: str | None
    """How its visible text starts, ending in `CUT` if there is more. None if the block does not say."""
    child_tags: list[str] | None
    """`text` stands for a text node, and `CUT` for any further children."""
    alt: str
    ref: str
    source: str


def read_mention(block: str) -> Mention:
    fields: dict[str, str] = {}
    is_rich = False
    for line in block.split("\n"):
        if "</mentioned-element>" in line and not _FIELD.match(line):
            break
        if field := _FIELD.fullmatch(line[:_MAX_LINE].rstrip()):
            if field[1] == "comment":
                break
            fields.setdefault(field[1], field[2])
            is_rich = is_rich or (field[1] == "dom" and field[2].startswith("body ›"))
    if not fields.keys() & {"dom", "id"}:
        raise bad_evidence("The <mentioned-element> block has neither a `dom:` nor an `id:` line.")
    target = read_hops(fields["dom"], is_rich) if "dom" in fields else None
    said = {key.rstrip(": "): value for key, value in _SAID.findall(fields.get("text", ""))}
    if target and "aria-label" in said:
        target.attributes["aria-label"] = said["aria-label"]
    components = [name.strip() for name in fields.get("react", "").split("›") if name.strip()]
    if components and components[-1].endswith(CUT):
        components[-1] = CUT
    elif target and components and is_rich:
        target.component = components[-1]
    tags = [tag.strip() for tag in fields.get("children", "").split(",") if tag.strip()]
    if tags and (tags[-1].endswith(CUT) or len(tags) >= _SHOWN_CHILDREN):
        tags[-1] = CUT
    # A rich block leaves out only what is empty, but one with just a `dom` line may be a plain one, padded.
    is_whole = is_rich and bool(fields.keys() & {"text", "children", "react"} or (target and target.parent))
    text = said.get("", "") if is_whole or "text" in fields else None
    child_tags = tags if is_whole or tags else None
    return Mention(
        target, components, text, child_tags, said.get("alt", ""), fields.get("id", ""), fields.get("source", "")
    )


def read_hops(path: str, is_rich: bool) -> Seen:
    hops = [hop.strip() for hop in re.split(r" [›>] ", path)]
    if len(hops) > MAX_DEPTH:
        raise bad_evidence(f"The `dom:` line has more than {MAX_DEPTH} steps.")
    seen: Seen | None = None
    elided = in_svg = False
    for hop in hops:
        if hop == CUT:
            elided = True
            continue
        parts = _HOP.fullmatch(hop)
        if parts is None:
            raise bad_evidence(f"`{hop[:80]}` in the `dom:` line is not an element, such as div.card.")
        seen = Seen(parts[1].lower(), seen)
        seen.elided, elided = elided, False
        seen.classes = tuple(name for name in _CLASS_DOT.split(parts[3])[1:] if name)
        # The class of an SVG element is not a string, and the host leaves it out.
        in_svg = in_svg or seen.tag in SVG_TAGS
        seen.all_classes = is_rich and len(seen.classes) < _SHOWN_CLASSES and not in_svg
        seen.leading_classes = is_rich
        seen.lacks = frozenset({"id"} if is_rich and parts[2] is None else ())
        for name, value in (("id", parts[2]), ("data-screen-label", parts[4])):
            if value is not None:
                seen.attributes[name] = value
        if parts[5]:
            seen.position = int(parts[5]) - 1, int(parts[6])
    if seen is None:
        raise bad_evidence("The `dom:` line names no element.")
    if is_rich:
        seen.position = seen.position or (0, 1)
    return seen
