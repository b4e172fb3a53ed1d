"""Turn a variant into changes, and judge and check them.

Invariant: nothing here writes. Every variant is planned against source with no variant in it, and the guard sees
exactly the changes that an accept would make.
"""

import re
import textwrap
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from live.models import Variant, VariantState
from live.postcheck.check import check_files
from live.postcheck.findings import card_text, report
from live.variants.target import Target
from scopekit.codemod.plan.planner import plan
from scopekit.codemod.plan.wishes import Wish
from scopekit.codemod.tailwind.setup import tailwind_for
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.project import Graph
from scopekit.guard.active import load_scope
from scopekit.guard.judge import judge
from scopekit.parsers.positions import indent_at, newline_at
from scopekit.transaction.change import Change, as_bytes, combined
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.merge import merge
from scopekit.transaction.patch import read_patch

_VERDICTS = {"allow": "ready", "ask": "ask", "deny": "denied"}


@dataclass
class Trial:
    spec: Variant
    state: VariantState
    changes: list[Change] = field(default_factory=list)
    is_previewed: bool = False
    """Whether the runtime shows it with no write. One that reaches past the picked element must be seen in source."""
    was_seen: bool = False

    @property
    def pattern(self) -> str:
        return self.spec.pattern or re.sub(r"\W+", "-", self.spec.name.lower()).strip("-")

    def note(self, findings: list[Any]) -> None:
        self.state.findings = findings
        self.state.check = card_text(report(findings))


def prepare(graph: Graph, target: Target, number: int, spec: Variant) -> Trial:
    name = spec.name or f"Variant {number}"
    trial = Trial(spec, VariantState(number=number, name=name, hypothesis=spec.hypothesis, status="denied"))
    try:
        changes, wider = _override(graph, target, spec) if spec.is_override else (_source(graph, target, spec), [])
        if not changes:
            raise Refused("no-change", "The source already says this.")
    except ScopekitError as error:
        trial.state.reasons = [{"code": error.code, "message": error.message}]
        return trial
    # The active scope is the pick's, unless the user has widened it or had set another before the agent named this.
    verdict = judge(graph.root, load_scope(graph.root) or target.scope, changes, graph)
    status = "ask" if wider and verdict["verdict"] == "allow" else _VERDICTS[verdict["verdict"]]
    reasons = [dict(reason) for reason in verdict["reasons"]] or wider
    trial.state = trial.state.model_copy(update={"status": status, "reasons": reasons, "diff": unified_diff(changes)})
    if status != "denied":
        trial.changes = changes
        trial.is_previewed = spec.is_override and status == "ready" and _can_preview(target, spec)
        contents = {change.path: (change.before, change.after) for change in changes}
        trial.note(check_files(contents, partial(tailwind_for, graph)))
    return trial


def _can_preview(target: Target, spec: Variant) -> bool:
    # What shows once a property is removed is for the cascade to say, which an override cannot imitate.
    return target.page is not None and spec.reach == "instance" and None not in spec.style.values()


def _override(graph: Graph, target: Target, spec: Variant) -> tuple[list[Change], list[dict[str, Any]]]:
    """The changes, and the question for the user if they cannot be kept to this one instance."""
    width = (target.page or {}).get("width")
    wish = Wish(target.located(graph), spec.style, spec.text, reach=spec.reach, width=width)
    planned = plan(graph, [wish])
    if (declined := planned.outcomes[0].declined) is None:
        return planned.changes, []
    if spec.reach == "instance" and (wider := plan(graph, [wish._replace(reach="all")])).outcomes[0].declined is None:
        message = "It cannot be written for this one alone, so it changes every element that shares its source."
        return wider.changes, [{"code": "shared-component", "message": message}]
    raise Refused(declined.code, declined.message)


def _source(graph: Graph, target: Target, spec: Variant) -> list[Change]:
    changes = read_patch(graph.root, as_bytes(spec.patch)) if spec.patch else []
    if not spec.jsx:
        return combined(changes)
    match = target.located(graph).matches[0]
    if spec.replaces == "call_site" and not match.call_sites:
        raise Refused("no-call-site", "The element has no proven call site. Replace the `element` instead.")
    site = match.call_sites[0] if spec.replaces == "call_site" else match.site
    source = graph.index.source(site.path)
    replacement = Change(site.path, source, with_markup(source, site.element.start, site.element.end, spec.jsx))
    patched = next((change.after for change in changes if change.path == site.path), source)
    return combined([*changes, merge(replacement, patched)])


def with_markup(source: bytes, start: int, end: int, markup: str) -> bytes:
    """`source` with a span replaced by markup, indented as the span's line is and with that line's ending."""
    first, _, rest = markup.strip().replace("\r\n", "\n").partition("\n")
    indent, newline = indent_at(source, start), newline_at(source, start)
    # The last line closes the element, so it belongs at the depth of the first, however the markup came indented.
    lines = [as_bytes(line) for line in textwrap.dedent(rest).split("\n")] if rest else []
    text = newline.join([as_bytes(first), *(indent + line if line else line for line in lines)])
    return source[:start] + text + source[end:]
