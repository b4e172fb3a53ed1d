"""Read a live-mode pick report."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from scopekit.locate.evidence.reading import bad_evidence
from scopekit.locate.evidence.seen import Seen

_ID = re.compile(r"#([^\s>\\]+)")
_TEST_ID = re.compile(r'\[data-testid="([^"]*)"\]')
_NTH = re.compile(r":nth-of-type\((\d{1,9})\)$")


class Pick(NamedTuple):
    target: Seen
    rank: int | None
    """Its index among the siblings of its tag. -1 if it is the only one, and None if the report does not say."""
    computed: dict[str, str]
    text: str | None


def read_pick(report: dict[str, Any]) -> Pick:
    tag, classes, selector = report.get("tagName"), report.get("classList"), report.get("selector", "")
    if not isinstance(tag, str) or not tag or not isinstance(selector, str):
        raise bad_evidence("A pick report needs a `tagName`, and its `selector` must be text.")
    if classes is not None and not (isinstance(classes, list) and all(isinstance(name, str) for name in classes)):
        raise bad_evidence("A pick report's `classList` must be a list of names.")
    target = Seen(tag.lower())
    target.classes, target.all_classes = tuple(filter(None, classes or ())), classes is not None
    rank = None
    if named := _ID.fullmatch(selector):
        target.attributes["id"] = named[1]
    elif named := _TEST_ID.fullmatch(selector):
        target.attributes["data-testid"], target.lacks = named[1], frozenset({"id"})
    elif nth := _NTH.search(selector):
        rank = int(nth[1]) - 1
    # The usual selector is an id or a test id if there is one, and has no rank only if it needs none.
    if selector.partition(":nth-of-type(")[0] == ".".join((target.tag, *target.classes[:2])):
        target.lacks, rank = frozenset({"id", "datatestid"}), -1 if rank is None else rank
    computed, text = report.get("computedStyle"), report.get("text")
    styles = {name: str(value) for name, value in computed.items()} if isinstance(computed, dict) else {}
    box = report.get("boundingRect")
    styles |= {side: str(box[side]) for side in ("width", "height") if isinstance(box, dict) and side in box}
    return Pick(target, rank, styles, text if isinstance(text, str) else None)
