"""The `<design-space-activity>` block that the prompt hook adds to a person's message.

Invariant: each event is counted in exactly one block, and the block never holds a comment's text. This runs before
every prompt, so it imports next to nothing.
"""

from __future__ import annotations

import os
from typing import Any

from scopekit.design_space import layout
from scopekit.design_space.events import EventLog, now

VERSION = 1
SHOWN_REFS = 8


def activity_block(root: str) -> str:
    """What happened in the active design since the last call, or "" if nothing did."""
    name = layout.active_design(root)
    folder = f"{layout.designs_folder(root)}/{name}"
    mark_file = f".design/activity/{name}.json"
    mark = _read_mark(root, mark_file)
    counts: dict[str, int] = {}
    refs: dict[str, dict[str, None]] = {"comment.added": {}, "override.updated": {}}
    with EventLog(os.path.join(root, folder, "events.jsonl")) as log:
        end = log.offset(mark["cursor"]) if mark else 0
        for event, end in log.read(end):  # noqa: B007, B020 (the last place is the new mark)
            counts[event["type"]] = counts.get(event["type"], 0) + 1
            if (seen := refs.get(event["type"])) is not None and len(seen) < SHOWN_REFS:
                named = event["refs"] if isinstance(event.get("refs"), list) else [event.get("ref")]
                seen.update(dict.fromkeys(ref for ref in named if isinstance(ref, str)))
        if not counts:
            return ""
        _write_mark(root, mark_file, log.cursor(end))
    shown = {kind: ", ".join(list(seen)[:SHOWN_REFS]) for kind, seen in refs.items()}
    summary = ", ".join(f"{kind}={count}" for kind, count in counts.items())
    lines = [f"{sum(counts.values())} new event(s) since {mark['at'] if mark else 'session start'}: {summary}"]
    if "comment.added" in counts:
        lines.append(f"- new comments on refs: {shown['comment.added']}")
        lines.append("  Read with the design_space_feedback_get MCP tool to see the text and targets.")
    if sent := counts.get("comment.sent"):
        lines.append(f"- {sent} comment(s) sent to agent. Check design_space_inbox_get — these were marked urgent.")
    if saves := counts.get("override.updated"):
        lines.append(f"- {saves} style override update(s) on refs: {shown['override.updated']}")
        lines.append(f"  These are user edits via the Edit panel — saved to {folder}/overrides.json.")
    if deleted := counts.get("comment.deleted"):
        lines.append(f"- {deleted} comment(s) deleted (resolved or discarded)")
    # Refs come from the page, so they must not be able to end a line or the block.
    body = "\n".join(" ".join(line.splitlines()).replace("<", "&lt;") for line in lines)
    return f'<design-space-activity design="{name}">\n{body}\n</design-space-activity>'


def _read_mark(root: str, file: str) -> dict[str, Any] | None:
    content = layout.read_bytes(os.path.join(root, file))
    if content is None:
        return None
    mark = layout.parse_json(content, file)
    if isinstance(mark, dict) and mark.get("version", VERSION) != VERSION:
        from scopekit.transaction.journal import require_version

        require_version(file, mark["version"], VERSION)
    if not isinstance(mark, dict) or not all(isinstance(mark.get(key), str) for key in ("cursor", "at")):
        raise layout.corrupt(file, "it should have a `cursor` and an `at`")
    return mark


def _write_mark(root: str, file: str, cursor: str) -> None:
    from scopekit.transaction.files import private_folder, write_atomically

    private_folder(root, "activity")
    write_atomically(os.path.join(root, file), layout.encode_json({"version": VERSION, "cursor": cursor, "at": now()}))
