"""Design Space's ten tools under their own names and arguments, and the tools that move its overrides into source."""

from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from scopekit.api.designs import Anchored, Promotion
from scopekit.api.project import Project
from scopekit.codemod.plan.wishes import Reach
from scopekit.design_space.layout import encode_json
from scopekit.errors import ScopekitError
from scopekit.mcp.tools import tool

Design = Annotated[str | None, Field(description="The design's name. Default: the active one.")]
Page = Annotated[int, Field(description="Which of the reply's `pages`.")]
Since = Annotated[str | None, Field(description="An ISO time, such as the `at` of the last event that you saw.")]
Cursor = Annotated[str | None, Field(description="The `cursor` of an earlier reply. It outranks `since`.")]
Seconds = Annotated[float, Field(description="Seconds.")]


def register(server: MCPServer[Any], project: Project) -> None:
    @tool(server, read_only=True)
    def design_space_active_get() -> CallToolResult:
        """The active design's name."""
        return _whole({"design": project.design().name})

    @tool(server, read_only=True)
    def design_space_feedback_get(design: Design = None, page: Page = 1) -> CallToolResult:
        """A design's comments, overrides, questions and latest events. `agentFeedback` gives each open comment with
        its `source:` line; `overrideSources` gives each override's, and whether `promote` can write it."""
        return _whole(project.review(design).feedback(page))

    @tool(server, read_only=True)
    def design_space_inbox_get(design: Design = None, page: Page = 1) -> CallToolResult:
        """The comments that the user sent to you, which come first. `markdown` gives each one's `source:` line."""
        return _whole(project.review(design).inbox(page))

    @tool(server, read_only=True)
    def design_space_events_poll(
        design: Design = None, since: Since = None, cursor: Cursor = None, limit: int = 50
    ) -> CallToolResult:
        """Events, oldest first. While `more` is true, call again with the reply's `cursor`."""
        return _whole(project.review(design).poll(since, cursor, limit))

    @tool(server, read_only=True)
    async def design_space_events_wait(
        context: Context, design: Design = None, since: Since = None, cursor: Cursor = None, timeout: Seconds = 600
    ) -> CallToolResult:
        """Wait for the user's next comment, edit or answer. With no `since` or `cursor` it goes on from the last
        reply, so nothing is missed. A comment's event has its text and `source:` line in `mention`."""
        return _whole(await project.review(design).wait(since, cursor, timeout, context.report_progress))

    @tool(server)
    def design_space_questions_ask(payload: dict[str, Any] | list[Any], design: Design = None) -> CallToolResult:
        """Open a form in the browser, then call design_space_questions_wait. `payload` is `{title, questions}`. A
        question has `id`, `title`, optionally `subtitle`, and a `kind`: `text-options` or `svg-options` (with
        `options`, `multi`), `slider` (`min`, `max`, `step`, `default`), `freeform`, or `file` (`accept`)."""
        return _whole(project.review(design).ask(payload))

    @tool(server)
    async def design_space_questions_wait(
        context: Context, design: Design = None, timeout: Seconds = 600
    ) -> CallToolResult:
        """Wait until `status` is `answered` (see `answers`) or `dismissed` (see `dismissReason`)."""
        return _whole(await project.review(design).wait_for_answers(timeout, context.report_progress))

    @tool(server, idempotent=True)
    def design_space_comments_resolve(
        design: Design = None,
        commentIds: Annotated[list[str] | None, Field(description="Default: every open comment.")] = None,
    ) -> CallToolResult:
        """Mark comments as dealt with."""
        return _whole(project.review(design).resolve(commentIds))

    @tool(server, idempotent=True)
    def design_space_feedback_export(design: Design = None, page: Page = 1) -> CallToolResult:
        """Rewrite agent-feedback.md, with each comment's `source:` line, and return it."""
        return _text(project.review(design).export(page))

    @tool(server, read_only=True)
    def design_space_dom_snapshot(design: Design = None, page: Page = 1) -> CallToolResult:
        """The page's DOM as the browser last saved it. To find one element's source, `locate` its ref instead."""
        return _whole(project.review(design).snapshot(page))

    @tool(server, idempotent=True)
    def design_space_comment_scope(commentId: str, design: Design = None) -> dict[str, Any]:
        """Hold your writes to the elements of one comment. Call it before you act on that comment."""
        return project.scope_comment(commentId, design)

    @tool(server, idempotent=True)
    def promote(
        design: Design = None,
        refs: Annotated[list[str] | None, Field(description="Only these overrides. Default: all.")] = None,
        reach: Annotated[Reach, Field(description="`all` also changes an element's other uses and rows.")] = "instance",
        tweaks: Annotated[bool, Field(description="Fold tweaks.json into tweaks.defaults.json instead.")] = False,
        dry_run: bool = False,
    ) -> Promotion:
        """Write the user's visual overrides into source, and take them out of overrides.json. What cannot be written
        exactly stays there, and is listed in `skipped` with the reason. `revert` undoes both."""
        if tweaks and refs:
            raise ScopekitError("usage", "`tweaks` folds every saved tweak, and takes no refs.")
        if tweaks:
            return project.promote_tweaks(design, dry_run=dry_run)
        return project.promote(design, refs=refs, reach=reach, dry_run=dry_run)

    @tool(server, idempotent=True)
    def anchor(ref: str, name: str | None = None, design: Design = None, dry_run: bool = False) -> Anchored:
        """Give an element such as `welcome:1.0.2` a ref that survives changes around it, and move its overrides and
        comments there. Call it before you add or remove the element's earlier siblings."""
        return project.anchor(ref, name, design, dry_run=dry_run)


def _whole(document: dict[str, Any]) -> CallToolResult:
    """These replies page themselves. Cutting one short would lose events that its cursor has passed."""
    return _text(encode_json(document, indent=None).decode().rstrip())


def _text(text: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=text.encode(errors="replace").decode())])
