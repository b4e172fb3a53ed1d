"""Spell `<mentioned-element>` blocks and the two Markdown files that hold them.

Invariant: what a person or a page wrote stays text. It cannot close a block or open another, and only the
comment, which comes last, can span lines.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from scopekit.design_space.models import Json, is_open

Blocks = Callable[[Json], str]
"""Gives a comment's blocks."""

RICH_KEYS = ("react", "dom", "text", "children")
HOST_TEXT_UNITS = 120  # The host cuts a context's text here, and leaves no mark.


def block(context: Json, comment: str | None, source: Sequence[tuple[str, str]] = ()) -> str:
    """The padded block for one element. `source` holds the lines that say where it is written."""
    lines: list[tuple[str, str | None]] = []
    if slot := context.get("artboardId"):
        label = f" ({context['artboardLabel']})" if context.get("artboardLabel") else ""
        lines.append(("artboard", f"{context.get('sectionId') or 'main'}/{slot}{label}"))
    lines += source
    rich = [(key, value.strip()) for key, _, value in (line.partition(":") for line in context.get("rich") or ())]
    cut = "…" * (len((context.get("text") or "").encode("utf-16-le", "replace")) >= 2 * HOST_TEXT_UNITS)
    text = f'"{context["text"]}{cut}"' if context.get("text") else None
    plain = [("react", context.get("react")), ("dom", context.get("dom")), ("text", text)]
    lines += [(key, value) for key, value in rich if key in RICH_KEYS] or plain
    lines.append(("id", context.get("ref") or context.get("anchor")))
    body = [f"{key + ':':<10}{' '.join(value.splitlines())}" for key, value in lines if value]
    if comment:
        body.append(f"comment:  {comment}")
    return "\n".join(["<mentioned-element>", *map(inert, body), "</mentioned-element>"])


def inert(text: str) -> str:
    return re.sub(r"<(?=/?mentioned-element)", "&lt;", text)


def feedback(design: str, comments: list[Json], questions: Json | None, blocks: Blocks) -> str:
    parts = []
    if questions and questions.get("problem"):
        parts += ["## Refinement answers", questions["problem"]]
    elif questions and questions.get("status") == "answered" and (answers := _answers(questions)):
        parts += ["## Refinement answers", "\n".join(answers)]
    if opened := [comment for comment in comments if is_open(comment)]:
        parts += ["## Inline comments (open)", *(_labelled(comment, blocks) for comment in opened)]
    if sent := [comment for comment in opened if comment.get("sentToAgent")]:
        parts += ["## Sent to agent (priority)", "\n".join(inert(f"- [{c['id']}] {c.get('text')}") for c in sent)]
    lead = "Open items only. Resolved comments are omitted. Poll inbox for urgent sends."
    return "\n\n".join([f"# Agent feedback — {design}", lead, *(parts or ["_No open feedback._"])]) + "\n"


def inbox(design: str, comments: list[Json], blocks: Blocks) -> str:
    parts = [_labelled(comment, blocks) for comment in comments if is_open(comment) and comment.get("sentToAgent")]
    lead = "User sent these comments directly. Acknowledge via `comments resolve` or MCP after handling."
    return "\n\n".join([f"# Agent inbox — {design}", lead, *(parts or ["_Inbox empty._"])]) + "\n"


def _labelled(comment: Json, blocks: Blocks) -> str:
    return f"### {inert(comment['id'])}\n\n{blocks(comment)}"


def _answers(questions: Json) -> list[str]:
    lines = []
    for question in questions.get("questions", []):
        answer = (questions.get("answers") or {}).get(question.get("id"))
        if answer not in (None, ""):
            label = question.get("title") or question.get("prompt") or question["id"]
            lines.append(inert(f"- **{label}** {', '.join(map(str, answer)) if isinstance(answer, list) else answer}"))
    return lines
