"""`edit` as an MCP tool."""

from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from pydantic import Field

from scopekit.api.edits import Edited
from scopekit.api.project import Project
from scopekit.codemod.plan.wishes import Reach
from scopekit.mcp.tools import tool

TARGET = 'The element, as evidence for `locate`: {"at": "src/A.tsx:12"}, {"selector": …}, {"mention": …} and so on.'


def register(server: MCPServer[Any], project: Project) -> None:
    @tool(server, idempotent=True)
    def edit(
        target: Annotated[dict[str, Any], Field(description=TARGET)],
        styles: Annotated[dict[str, str | None] | None, Field(description="CSS values. null removes one.")] = None,
        text: Annotated[str | None, Field(description="The element's new text, as plain text.")] = None,
        reach: Reach = "instance",
        width: Annotated[int | None, Field(description="The window's width in px, to choose a breakpoint.")] = None,
        dry_run: bool = False,
    ) -> Edited:
        """Change one element's styles or text in source, where the value lives and in the file's own manner (Tailwind,
        CSS, CSS-in-JS, `style`). Prefer it to a patch. By default no other element changes; where that cannot be, it
        declines and says what `reach: "all"` would change. Ask the user before widening. `revert` undoes it."""
        return project.edit(target, styles=styles, text=text, reach=reach, width=width, dry_run=dry_run)
