"""Read a DOM snapshot: one tag or text node a line, indented by depth.

Invariant: nothing in a snapshot is escaped, so a line is an element only if a closing tag at its own depth ends it.
"""

from __future__ import annotations

import re

from scopekit.locate.evidence.reading import bad_evidence
from scopekit.locate.evidence.seen import CUT, Seen

MAX_DEPTH = 512
_OPENING = re.compile(r'<([a-z][^\s<>/]*)((?: [^\s="]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([^\s="]+)="([^"]*)"')
_PATH = re.compile(r"(?:\d{1,9}(?:\.\d{1,9})*)?", re.ASCII)


def read_snapshot(text: str) -> Seen:
    lines = [line.rstrip("\r") for line in text.removeprefix("\ufeff").split("\n") if line.strip()]
    depths = [len(line) - len(line.lstrip(" ")) for line in lines]
    root: Seen | None = None
    open_elements: list[tuple[Seen, int]] = []
    for number, (line, depth) in enumerate(zip(lines, depths, strict=True)):
        body = line[depth:]
        if open_elements and depth <= open_elements[-1][1]:
            open_elements.pop()
            if not open_elements:
                break
            continue
        opening = _OPENING.fullmatch(body) if body[0] == "<" and number + 1 < len(lines) else None
        parent = open_elements[-1][0] if open_elements else None
        if opening and (depths[number + 1] > depth or lines[number + 1] == f"{line[:depth]}</{opening[1]}>"):
            if len(open_elements) >= MAX_DEPTH:
                raise bad_evidence(f"The snapshot is nested more than {MAX_DEPTH} deep.")
            seen = _element(opening, parent)
            root = root or seen
            open_elements.append((seen, depth))
        elif parent:
            parent.texts.append(body)
        else:
            break
    if root is None:
        raise bad_evidence("This is not a DOM snapshot: its first line must be an opening tag, such as <body>.")
    for seen in root.walk():
        if seen.texts == [CUT] and not seen.children:
            seen.texts, seen.all_children = [], False
        for index, child in enumerate(seen.children):
            child.position = index, len(seen.children)
    return root


def _element(opening: re.Match[str], parent: Seen | None) -> Seen:
    seen = Seen(opening[1], parent)
    seen.attributes = {name: value.replace("&quot;", '"') for name, value in _ATTRIBUTE.findall(opening[2])}
    seen.component = seen.attributes.pop("data-react-component", "")
    seen.stamps.add(seen.component)
    seen.classes = tuple(dict.fromkeys(seen.attributes.get("class", "").split()))
    seen.all_classes = seen.all_attributes = seen.all_children = True
    if parent:
        parent.children.append(seen)
    return seen


def read_path(path: str) -> list[int]:
    if not _PATH.fullmatch(path):
        raise bad_evidence(f"`{path[:80]}` is not a path. Give element-child indices, such as 0.2.1.")
    return [int(step) for step in path.split(".") if step]


def element_at(root: Seen, steps: list[int]) -> Seen | None:
    for step in steps:
        if step >= len(root.children):
            return None
        root = root.children[step]
    return root
