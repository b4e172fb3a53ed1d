"""Each agent host's way of saying "no", "ask the user" and "by the way".

Invariant: no reply ever says `allow`, which would skip the user's own permission prompt. A host that cannot ask
carries on when told to, so there a question becomes a refusal.
"""

import json

MAX_REPLY_CHARACTERS = 6000
BEFORE_TOOL = ("PreToolUse", "preToolUse", "beforeShellExecution")
AFTER_TOOL = ("PostToolUse", "postToolUse")
PROMPT = "UserPromptSubmit"


def host_of(event: dict[str, object]) -> str:
    """Told from the payload, because Cursor also runs the hooks that were set up for Claude Code."""
    return "cursor" if "cursor_version" in event else "codex" if "turn_id" in event else "claude"


def can_ask(event: dict[str, object]) -> bool:
    return host_of(event) == "claude" or event.get("hook_event_name") == "beforeShellExecution"


def no_opinion(event: dict[str, object]) -> str:
    return "{}" if host_of(event) == "cursor" else ""  # Cursor may take an empty reply for a failure.


def decision(event: dict[str, object], verdict: str, message: str) -> str:
    verdict = verdict if can_ask(event) else "deny"
    message = message[:MAX_REPLY_CHARACTERS]
    if host_of(event) == "cursor":
        return json.dumps({"permission": verdict, "user_message": message, "agent_message": message})
    reply = {"hookEventName": "PreToolUse", "permissionDecision": verdict, "permissionDecisionReason": message}
    return json.dumps({"hookSpecificOutput": reply})


def context(event: dict[str, object], message: str) -> str:
    message = message[:MAX_REPLY_CHARACTERS]
    if host_of(event) == "cursor":
        return json.dumps({"additional_context": message})
    return json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": message}})
