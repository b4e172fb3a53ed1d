"""What to tell an agent before and after a tool call, while a scope is active. An empty answer is no opinion."""

from typing import Any

from scopekit.guard.active import load_scope
from scopekit.hook import calls, hosts


def before_tool(root: str, event: dict[str, Any]) -> str:
    tool = calls.tool_of(event)
    if tool in calls.SHELLS and calls.loosens_scope(calls.command_of(event)):
        message = "This command may change or lift scopekit's scope, which is the user's to decide."
        return hosts.decision(event, "ask", message + " Ask the user to run it." * (not hosts.can_ask(event)))
    changes = calls.changes_of(root, event)
    if not changes or (scope := load_scope(root)) is None:
        return ""
    from scopekit.guard.judge import judge
    from scopekit.guard.verdict import describe

    judged = judge(root, scope, changes)
    if judged["verdict"] == "allow":
        return ""
    message = f"scopekit: this write reaches beyond the scope, {scope.target}.\n{describe(judged['reasons'])}"
    if judged["verdict"] == "ask" and not hosts.can_ask(event):
        flags = " ".join(dict.fromkeys(f"--accept {found['code']}" for found in judged["reasons"]))
        message += f"\nThe user can consent with `scopekit scope widen {flags}`."
    return hosts.decision(event, judged["verdict"], message)


def after_tool(root: str, event: dict[str, Any]) -> str:
    tool = calls.tool_of(event)
    if tool not in calls.SHELLS + calls.EDITORS + calls.PATCHERS or (scope := load_scope(root)) is None:
        return ""
    from scopekit.guard.check import unreported
    from scopekit.guard.verdict import ASK_CODES, describe
    from scopekit.transaction.change import real_path

    named = calls.path_of(event["tool_input"]) if tool in calls.EDITORS else None
    path = real_path(root, named) if named else None
    reasons = unreported(root, scope, [path] if path else None)
    if path and hosts.can_ask(event):  # The user was asked about these, and the call went ahead.
        reasons = [found for found in reasons if found["code"] not in ASK_CODES]
    if not reasons:
        return ""
    return hosts.context(
        event,
        f"scopekit: files have changed beyond the scope, {scope.target}.\n{describe(reasons)}\n"
        "Undo those changes that you made unasked. Leave any that the user made or agreed to.",
    )
