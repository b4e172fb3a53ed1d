"""The queries as MCP tools. Replies leave out the fields that have nothing to say."""

from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from pydantic import Field

from scopekit.api.project import Project
from scopekit.mcp.tools import tool

Url = Annotated[str | None, Field(description="The page's path, such as /cart, to narrow the search.")]
EVIDENCE = """Text with <mentioned-element> blocks, a pick report, or an object with any of: `selector`, `mention`, \
`pick`, `ref` (and `design`), `snapshot` and `path`, `at` (FILE:LINE[:COLUMN]), `url`."""


def register(server: MCPServer[Any], project: Project) -> None:
    @tool(server, read_only=True)
    def locate(evidence: Annotated[dict[str, Any] | str, Field(description=EVIDENCE)]) -> dict[str, Any]:
        """Find the file and line that make an element of the page, the call sites of that instance, its style rules
        and the winning declaration of each property. If `status` is `ambiguous`, ask the user which candidate is meant.
        `uses` or `repeated` on a candidate means that an edit there changes other elements too.
        For several mentions, `answers` has one answer each."""
        answers = [answer.model_dump(exclude_defaults=True) for answer in project.locate_all(evidence)]
        return answers[0] if len(answers) == 1 else {"answers": answers}

    @tool(server, read_only=True)
    def owner(selector: str, url: Url = None) -> dict[str, Any]:
        """List every element in source that a CSS selector can match, with the rules that style them. Class names may
        be as written or as a CSS module generates them. `certain` is false where a match depends on run-time values."""
        return project.owner(selector, url=url).model_dump(exclude_defaults=True)

    @tool(server, read_only=True)
    def impact(name: str, url: Url = None) -> dict[str, Any]:
        """List the elements and files that a change would reach. `name` is a CSS selector, a token as `var(--name)`,
        a component's name, or the FILE:LINE of an element or style rule. Call it before changing anything shared."""
        return project.impact(name, url=url).model_dump(exclude_defaults=True)

    @tool(server, read_only=True)
    def graph(name: str, format: Literal["mermaid", "dot", "json"] = "mermaid", url: Url = None) -> dict[str, str]:
        """Draw the files, components, elements, rules and tokens around a file, or anything that `impact` takes."""
        return {"format": format, "text": project.graph(name, format, url=url)}
