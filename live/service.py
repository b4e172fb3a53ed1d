"""Boot a project's live server, and take it down again.

Invariant: the way in and the way out both leave no variant in source.
"""

import asyncio
import secrets
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from aiohttp import web
from yarl import URL

from live.models import DEFAULT_VARIANTS, Status
from live.review import handlers as review
from live.server import inject, presence
from live.server.app import LOOPBACK_NAMES, Surface
from live.server.devserver import DevServer, recognise
from live.server.hub import Hub
from live.server.proxy import Proxy
from live.server.static import StaticSite
from live.variants import scoping
from live.variants.commands import command, serve_agent, serve_page
from live.variants.loop import Loop
from live.variants.sessions import Session, list_sessions
from live.variants.stage import take_back_trials
from scopekit.api.project import Project
from scopekit.errors import ScopekitError

DEGRADED = "Degraded mode: {}, so nothing can be picked or swapped in a page. Name a file or selector instead."


class Options(NamedTuple):
    url: str | None = None
    port: int = 0
    resume: str | None = None
    variants: int = DEFAULT_VARIANTS
    degraded: bool = False


def recover(project: Project) -> list[str]:
    """Undo what a server that died left behind. The caller holds the project's claim."""
    notices = take_back_trials(project.root)
    with project.fresh() as graph:
        scoping.release(graph)
    return notices


class Service:
    def __init__(self, project: Project, options: Options) -> None:
        self._project = project
        self._options = options
        self._notices: list[str] = []
        self._stopping = asyncio.Event()
        self._page_token = secrets.token_urlsafe(24)

    def stop(self) -> None:
        self._stopping.set()

    async def run(self, on_ready: Callable[[presence.Address], None]) -> None:
        root, options = self._project.root, self._options
        self._server = DevServer("unknown") if options.degraded else recognise(Path(root), options.url)
        async with AsyncExitStack() as stack:
            stack.enter_context(presence.claimed(root))
            self._notices = recover(self._project)
            listener = stack.enter_context(_listen(options.port))
            address = presence.Address(listener.getsockname()[1], secrets.token_urlsafe(24))
            self._origin = f"http://127.0.0.1:{address.port}"
            self._hub = hub = Hub(self._project)
            stack.push_async_callback(hub.close)
            self._surface = Surface(hub, address.port, self._page_token, address.token)
            await self._attach_site(stack, address.port)

            self._loop = await hub.run(self._open_session)
            stack.push_async_callback(hub.run, self._close_session)
            serve_page(hub, self._loop)
            serve_agent(hub, self._loop)
            review.install(hub)
            hub.commands |= {name: command(getattr(self, f"_{name}")) for name in ("status", "runtime", "stop_now")}

            runner = web.AppRunner(
                self._surface.application(),
                access_log=None,
                handler_cancellation=True,
                shutdown_timeout=0.05,
                auto_decompress=False,
                max_field_size=64 * 1024,
            )
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.SockSite(runner, listener).start()
            presence.announce(root, address)
            status = await self._status()
            boot = {"mode": status.mode, "dev_server": status.dev_server, "resumed": options.resume == status.session}
            await hub.run(self._loop.session.log, "boot", boot)
            on_ready(address)
            await self._stopping.wait()

    async def _attach_site(self, stack: AsyncExitStack, port: int) -> None:
        surface = self._surface
        if self._server.folder:
            surface.site = StaticSite(self._hub, self._server.folder, self._page_token)
        elif self._server.url:
            upstream = URL(self._server.url)
            names = LOOPBACK_NAMES if upstream.host in LOOPBACK_NAMES else (upstream.host or "",)
            if upstream.port == port and names == LOOPBACK_NAMES:
                raise ScopekitError("bad-port", f"Port {port} is the dev server's. Give scopekit another, or none.")
            surface.site = Proxy(self._hub, upstream, self._page_token)
            surface.app_origins = {str(upstream.with_host(name).origin()) for name in names}
        if surface.site:
            stack.push_async_callback(surface.site.close)

    def _open_session(self) -> Loop:
        root, options = self._project.root, self._options
        dev_server = {"kind": self._server.kind, "url": self._server.url}
        if options.resume:
            session = Session.resume(root, options.resume)
            session.file.dev_server = dev_server
            loop = Loop(self._hub, session, options.variants)
            if not (steps := session.undecided()) or loop.restore(steps):
                return loop
            session.close("abandoned")
            self._notices.append(f"The element of {session.id} is gone, so that session is closed and a new one open.")
        return Loop(self._hub, Session.open(root, self._server.url or self._origin, dev_server), options.variants)

    def _close_session(self) -> None:
        """A session with variants that are still undecided stays open, so that it can be resumed."""
        self._loop.close()
        if len(self._loop.session.undecided()) < 2:
            self._loop.session.close()

    async def _status(self) -> Status:
        site, notices, loop = self._surface.site, list(self._notices), self._loop
        lack = None
        if self._options.degraded:
            lack = "it was asked for"
        elif site is None:
            lack = "no dev server or static site was recognised (give --url)"
        elif not self._hub.tabs and not await site.is_up():
            lack = f"nothing answers at {self._server.url} (start the dev server, and open this address)"
        elif site.blocked_by and not self._hub.tabs:
            lack = f"the page's Content Security Policy blocks the overlay ({site.blocked_by}; it needs 'self')"
        sessions = await self._hub.run(list_sessions, self._project.root)
        return Status(
            mode="degraded" if lack else "full",
            notices=[DEGRADED.format(lack), *notices] if lack else notices,
            address=self._origin + (URL(self._server.url).raw_path_qs if self._server.url else "/"),
            session=loop.session.id,
            dev_server=loop.session.file.dev_server,
            tabs=len(self._hub.tabs),
            owner=loop.target.owner if loop.target else None,
            round=await self._hub.run(loop.round),
            resumable=[
                session["sessionId"]
                for session in sessions
                if session["status"] == "in_progress" and session["sessionId"] != loop.session.id
                if (session["lastEvent"] or {}).get("kind") in ("pick", "generate")
            ][:3],
        )

    async def _runtime(self) -> str:
        return inject.loader(self._origin, self._page_token)

    async def _stop_now(self) -> None:
        """Source is put back before the answer, so that a conflict reaches the caller and keeps the server up."""
        await self._hub.run(self._close_session)
        self.stop()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise ScopekitError("bad-port", f"Port {port} cannot be used ({error}). Give another, or none.") from None
