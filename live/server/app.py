"""The HTTP surface: the app, the runtime, the page's socket and the agent's commands.

Invariant: a request with a foreign Host or Origin is refused, and nothing is done for a caller without its token.
The page and the agent have different tokens, so that a command cannot answer a question meant for the user.
"""

import asyncio
import json
import logging
import secrets
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from live.server.hub import Hub, Message
from live.server.inject import PREFIX
from scopekit.errors import ScopekitError

MAX_MESSAGE_BYTES = 16 * 1024 * 1024
LOOPBACK_NAMES = ("127.0.0.1", "localhost")
RUNTIME = Path(__file__).parent.with_name("runtime")
_RUNTIME_TYPES = {".js": "text/javascript", ".css": "text/css"}

_log = logging.getLogger(__name__)


class Site(Protocol):
    blocked_by: str | None

    async def is_up(self) -> bool: ...
    async def handle(self, request: web.Request) -> web.StreamResponse: ...
    async def close(self) -> None: ...


class Surface:
    def __init__(self, hub: Hub, port: int, page_token: str, agent_token: str) -> None:
        self.site: Site | None = None
        self.app_origins: set[str] = set()  # The dev server's own pages, which may load the runtime by evaluation.
        self._hub = hub
        self._hosts = {f"{name}:{port}" for name in LOOPBACK_NAMES}
        self._page_token = page_token
        self._agent_token = agent_token
        self._runtime = {
            file.relative_to(RUNTIME).as_posix(): file for file in RUNTIME.rglob("*") if file.suffix in _RUNTIME_TYPES
        }

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._admit], client_max_size=MAX_MESSAGE_BYTES)
        application.router.add_get(f"{PREFIX}/runtime/{{name:.+}}", self._runtime_file)
        application.router.add_get(f"{PREFIX}/alive", self._alive)
        application.router.add_get(f"{PREFIX}/socket", self._socket)
        application.router.add_post(f"{PREFIX}/command/{{name}}", self._command)
        application.router.add_route("*", "/{path:.*}", self._page)
        return application

    @web.middleware
    async def _admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Host") not in self._hosts:
            raise web.HTTPForbidden(text="scopekit answers only at its own loopback address.")
        origin = request.headers.get("Origin")
        if origin is None or origin == f"http://{request.host}":
            return await handler(request)
        if origin not in self.app_origins or not request.path.startswith(f"{PREFIX}/"):
            raise web.HTTPForbidden(text="scopekit does not answer other sites.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update({"Access-Control-Allow-Origin": origin, "Vary": "Origin"})
        return response

    async def _page(self, request: web.Request) -> web.StreamResponse:
        if self.site is None:
            raise web.HTTPNotFound(text="scopekit runs in degraded mode, with no app to show. Start it with --url.")
        return await self.site.handle(request)

    async def _alive(self, _: web.Request) -> web.Response:
        return web.Response(status=204, headers={"Cache-Control": "no-store"})

    async def _runtime_file(self, request: web.Request) -> web.StreamResponse:
        if (file := self._runtime.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        kind = f"{_RUNTIME_TYPES[file.suffix]}; charset=utf-8"
        return web.FileResponse(file, headers={"Content-Type": kind, "Cache-Control": "no-cache"})

    async def _command(self, request: web.Request) -> web.Response:
        _check_token(request.headers.get("Authorization", "").removeprefix("Bearer "), self._agent_token)
        if (command := self._hub.commands.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        try:
            data = await request.json()
        except ValueError:
            raise web.HTTPBadRequest(text="A command takes one JSON object.") from None
        return web.json_response(await _outcome(command(data)))

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        _check_token(request.headers.get("Sec-WebSocket-Protocol", "").rpartition(",")[2].strip(), self._page_token)
        socket = web.WebSocketResponse(protocols=["scopekit"], max_msg_size=MAX_MESSAGE_BYTES, compress=False)
        await socket.prepare(request)
        # Replies and pushes share one queue, so the page gets them in the order in which they were made.
        outbox: asyncio.Queue[str] = asyncio.Queue()
        sender = asyncio.create_task(_send_all(outbox, socket))
        self._hub.tabs.add(outbox)
        self._hub.push("tabs", len(self._hub.tabs))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    outbox.put_nowait(json.dumps(await self._answer(frame.data)))
        finally:
            self._hub.tabs.discard(outbox)
            self._hub.push("tabs", len(self._hub.tabs))
            sender.cancel()
        return socket

    async def _answer(self, text: str) -> Message:
        with suppress(ValueError):
            match json.loads(text):
                case {"id": int(number), "name": str(name), "data": dict(data)}:
                    return {"id": number, **await _outcome(self._hub.handle(name, data))}
        return _failure(ScopekitError("bad-message", "A message is a JSON object with id, name and data."))


def _check_token(given: str, expected: str) -> None:
    if not secrets.compare_digest(given.encode(errors="replace"), expected.encode()):
        raise web.HTTPForbidden(text="The token is missing or wrong.")


async def _send_all(outbox: asyncio.Queue[str], socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())


async def _outcome(work: Awaitable[object]) -> Message:
    try:
        return {"data": await work}
    except ScopekitError as error:
        return _failure(error)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'input'}: {fault['msg']}" for fault in error.errors()[:3])
        return _failure(ScopekitError("bad-input", f"{'; '.join(faults)}."))
    except OSError as error:
        return _failure(ScopekitError("io-error", f"{error.filename or 'A file'}: {error.strerror or error}."))
    except Exception as error:
        # One failed request must not cost the user the session, and with it the means to discard.
        _log.exception("A request failed")
        return _failure(ScopekitError("internal-error", f"scopekit failed: {error!r}. Please report this."))


def _failure(error: ScopekitError) -> Message:
    return {"error": {"code": error.code, "message": error.message, "exit_code": error.exit_code}}
