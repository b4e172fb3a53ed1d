"""The live loop as MCP tools. Each reaches the project's one live server, whoever started it."""

import time
from typing import Annotated, Any

import anyio.to_thread
from mcp.server.mcpserver import MCPServer
from pydantic import Field

from live import api
from live.models import DEFAULT_VARIANTS, Brief, Event, Outcome, Round, Status, Variant
from live.server import presence
from live.variants.guidance import Domain
from live.variants.sessions import list_sessions
from scopekit.api.project import Project
from scopekit.errors import ScopekitError
from scopekit.mcp.tools import tool

WAIT_SECONDS = 50  # Hosts commonly give up on a tool after a minute.
SLICE_SECONDS = 1.0


def register(server: MCPServer[Any], project: Project) -> None:
    root = project.root

    @tool(server, idempotent=True)
    def live_start(
        url: Annotated[str | None, Field(description="The dev server. Default: what the project's files say.")] = None,
        resume: Annotated[str | None, Field(description="A session from `resumable`, if the user wants it.")] = None,
        variants: int = DEFAULT_VARIANTS,
        degraded: Annotated[bool, Field(description="Work without a page, on a named target.")] = False,
    ) -> Status:
        """Start live mode, or join the one that runs. Tell the user any `notices` first, then to open `address` and
        pick an element; then call live_wait. If `resumable` names a session, ask whether to continue it or go on fresh.
        In degraded mode, name the target with live_pick instead."""
        if presence.running(root):
            running = api.attach(root)
            status = running.status()
            is_other = resume not in (None, status.session) or (url and status.mode == "degraded")
            if not is_other or status.owner:
                return status
            running.stop()
        return api.start(root, url, resume=resume, variants=variants, degraded=degraded).status()

    @tool(server, read_only=True)
    def live_status() -> Status:
        """The mode, the address, the picked element and the variants with their findings."""
        return api.attach(root).status()

    @tool(server, read_only=True)
    def live_sessions() -> dict[str, Any]:
        """The project's live sessions, newest first."""
        return {"sessions": list_sessions(root)[:20]}

    @tool(server, read_only=True)
    def live_runtime() -> dict[str, str]:
        """JavaScript for a preview tool's `preview_eval`. It starts the overlay in the dev server's own page, as
        `window.__gddLive`. Evaluate it again after each navigation. A page opened at `address` needs none of this."""
        return {"expression": api.attach(root).runtime()}

    @tool(server)
    async def live_wait(timeout: Annotated[float, Field(ge=0, le=86_400)] = WAIT_SECONDS) -> Event:
        """Wait for the user. `pick` and `request` come with a brief (source, call site, rules, tokens, reach,
        guidance): answer with live_submit. `failed` carries a variant's compile error. After `timeout`, wait again."""
        live, deadline = api.attach(root), time.monotonic() + timeout
        # In slices, so that a cancelled call stops listening.
        while True:
            left = max(0, deadline - time.monotonic())
            event = await anyio.to_thread.run_sync(live.wait, min(left, SLICE_SECONDS))
            if event.event != "timeout" or left <= SLICE_SECONDS:
                return event

    @tool(server)
    def live_pick(
        selector: str | None = None,
        at: Annotated[str | None, Field(description="FILE:LINE[:COLUMN] of an element.")] = None,
        file: Annotated[str | None, Field(description="A whole file; its variants are patches.")] = None,
    ) -> Brief:
        """Name the target that the user described, when it cannot be picked in a page. Give one of the three."""
        given = {key: value for key, value in {"selector": selector, "at": at, "file": file}.items() if value}
        if len(given) != 1:
            raise ScopekitError("usage", "Give exactly one of selector, at and file.")
        return api.attach(root).pick(**given)

    @tool(server, read_only=True)
    def live_brief(domain: Domain | None = None) -> Brief:
        """The brief for the picked element again, with the guidance of another domain if one is given."""
        return api.attach(root).brief(domain)

    @tool(server, destructive=True)
    def live_submit(variants: list[Variant], pick: int | None = None) -> Round:
        """Submit all variants in one batch, each a distinct idea with a hypothesis; do not edit the files yourself.
        Prefer `style` and `text`, which swap at once. Each is guarded and checked, and the first is shown. The batch
        replaces any earlier one. Then call live_wait: the user decides in the page."""
        return api.attach(root).submit(variants, pick)

    @tool(server, destructive=True, idempotent=True)
    def live_show(number: int) -> Round:
        """Show a variant, or with 0 the original."""
        return api.attach(root).show(number)

    @tool(server)
    def live_screenshot(number: int, path: str) -> Round:
        """Keep an image file that you took of a variant beside it in the session."""
        return api.attach(root).screenshot(number, path)

    @tool(server, destructive=True)
    def live_accept(number: int | None = None) -> Outcome:
        """Keep the variant that the user chose (default: the one shown) as a clean edit, which `revert` can undo."""
        return api.attach(root).accept(number)

    @tool(server, destructive=True, idempotent=True)
    def live_discard() -> Outcome:
        """Drop the pick and its variants. Source is as it was, with the user's own edits kept."""
        return api.attach(root).discard() if presence.running(root) else Outcome(notices=api.recover(root))

    @tool(server, destructive=True, idempotent=True)
    def live_stop() -> dict[str, bool]:
        """Take back any variant on trial, and end live mode."""
        api.attach(root).stop()
        return {"stopped": True}
