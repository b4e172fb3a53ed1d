"""Scopes and guarded writes as MCP tools.

Invariant: consent is never an argument. It comes from the user, through the host's own prompt, or not at all.
"""

from typing import Annotated, Any, Literal

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.resolve import Elicit, Resolve
from pydantic import BaseModel, Field

from scopekit.api.project import Project
from scopekit.api.writes import Applied, AskCode, Judgement, Level, Reverted, ScopeOutline, Transaction
from scopekit.errors import Refused, ScopekitError
from scopekit.guard.active import has_scope
from scopekit.guard.verdict import describe
from scopekit.mcp.tools import tool

Target = Annotated[
    dict[str, Any] | None,
    Field(description='Evidence, as for `locate`: {"at": "FILE:LINE:COLUMN"}, {"selector": …}, {"mention": …}.'),
]
Patch = Annotated[str | None, Field(description="A unified diff or a Codex patch, with paths from the project root.")]
Files = Annotated[dict[str, str] | None, Field(description="Instead of a patch: the whole new content of each path.")]
Action = Literal["show", "set", "check", "widen", "clear"]


class Consent(BaseModel):
    agree: bool = Field(default=False, description="Let the agent go ahead")


class ScopeState(BaseModel):
    scope: ScopeOutline | None
    check: Judgement | None = None


class History(BaseModel):
    transactions: list[Transaction]


def register(server: MCPServer[Any], project: Project) -> None:
    def scope_question(
        context: Context[Any, Any],
        action: Action,
        target: Target,
        to: Level | None,
        paths: list[str] | None,
        accept: list[AskCode] | None,
        host: bool,
    ) -> Consent | Elicit[Consent]:
        if action in ("show", "check") or not has_scope(project.root):
            return Consent(agree=True)
        wishes = {"to": to, "to open": ", ".join(paths or ()), "to accept": ", ".join(accept or ())}
        widening = "".join(f" {words} {wish}" for words, wish in wishes.items() if wish) + " past the design" * host
        wish = {"set": f"move it to {str(target)[:300]}", "widen": f"widen it{widening}", "clear": "lift it"}[action]
        return _ask(context, f"scopekit holds the agent's writes to a scope. The agent asks to {wish}.")

    @tool(server)
    def scope(
        consent: Annotated[ElicitationResult[Consent], Resolve(scope_question)],
        action: Action = "show",
        target: Target = None,
        to: Annotated[Level | None, Field(description="For `widen`. Default: one level up.")] = None,
        paths: Annotated[list[str] | None, Field(description="For `widen`: files or folders to open.")] = None,
        accept: Annotated[list[AskCode] | None, Field(description="For `widen`: stop asking about these.")] = None,
        host: Annotated[bool, Field(description="For `widen` in Design Space: allow writes outside it.")] = False,
    ) -> ScopeState:
        """`set` holds all later writes to a target element; `show` lists its spans and rules; `check` finds changes
        beyond it, however they were made. To `widen`, `clear` or replace a scope, the user is asked."""
        if not _agreed(consent):
            verb, command = ("move", "clear") if action == "set" else (action, action)
            message = f"Only the user can {verb} the scope. Ask them to run `scopekit scope {command}`, or keep to it."
            raise Refused("needs-consent", message)
        if action == "set":
            if target is None:
                raise ScopekitError("usage", "`set` needs a target.")
            return ScopeState(scope=project.set_scope(target))
        if action == "widen":
            return ScopeState(scope=project.widen_scope(to, paths=paths or (), accept=accept or (), host=host))
        if action == "clear":
            project.clear_scope()
        return ScopeState(scope=project.scope(), check=project.check_scope() if action == "check" else None)

    @tool(server, read_only=True)
    def guard(target: Target = None, patch: Patch = None, files: Files = None) -> Judgement:
        """Judge a change without writing it: `allow`, `ask` (it also changes what `affects` lists) or `deny`.
        With no target, the active scope decides."""
        return project.guard(target, patch, files=files)

    def write_question(
        context: Context[Any, Any], target: Target, patch: Patch, files: Files, ask_user: bool
    ) -> Consent | Elicit[Consent]:
        try:
            judged = project.guard(target, patch, files=files) if ask_user else None
        except (ScopekitError, OSError):  # The tool meets the same error, and reports it.
            judged = None
        if judged is None or judged.verdict != "ask":
            return Consent()
        return _ask(context, f"This change reaches beyond the element.\n{describe(judged.model_dump()['reasons'])}")

    @tool(server, destructive=True)
    def apply(
        consent: Annotated[ElicitationResult[Consent], Resolve(write_question)],
        target: Target = None,
        patch: Patch = None,
        files: Files = None,
        ask_user: Annotated[bool, Field(description="If the verdict is `ask`, put the question to the user.")] = False,
        label: Annotated[str, Field(description="A note for `history`.")] = "apply",
    ) -> Applied:
        """Guard a change, then write all of it or none, as one transaction that `revert` undoes.
        With no target, the active scope decides."""
        return project.apply(target, patch, files=files, consent=_agreed(consent), label=label)

    @tool(server, destructive=True)
    def revert(transaction: Annotated[str | None, Field(description="Default: the last.")] = None) -> Reverted:
        """Undo a transaction and keep the edits made since. On a conflict, nothing changes."""
        return project.revert(transaction)

    @tool(server, read_only=True)
    def history(limit: Annotated[int, Field(ge=1)] = 20) -> History:
        """Transactions, newest first."""
        return History(transactions=project.history(limit))


def _ask(context: Context[Any, Any], question: str) -> Consent | Elicit[Consent]:
    capabilities = context.client_capabilities
    return Elicit(question, Consent) if capabilities and capabilities.elicitation is not None else Consent()


def _agreed(consent: ElicitationResult[Consent]) -> bool:
    return isinstance(consent, AcceptedElicitation) and consent.data.agree
