"""Stand between the browser and a dev server.

Invariant: requests go to that one server, and all but a page's added script tag passes through as it arrives.
"""

import asyncio
import re
from collections.abc import AsyncIterable
from contextlib import suppress

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from live.server import inject
from live.server.builds import Builds
from live.server.hub import Hub

_HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer", "transfer-encoding"}
) | {"upgrade", "host"}
_COOKIE_DOMAIN = re.compile(r";\s*domain=[^;]*", re.IGNORECASE)
_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


class Proxy:
    def __init__(self, hub: Hub, upstream: URL, token: str) -> None:
        self.blocked_by: str | None = None  # The directive of the last page's policy that shuts the runtime out.
        self._hub = hub
        self._upstream = upstream.origin()
        self._token = token
        self._builds = Builds(hub)
        self._client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=5),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_field_size=64 * 1024,
        )

    async def is_up(self) -> bool:
        """Whether the dev server takes connections. No page is asked for: the first may take long to compile."""
        try:
            _, writer = await asyncio.wait_for(asyncio.open_connection(self._upstream.host, self._upstream.port), 3)
        except OSError:
            return False
        writer.close()
        return True

    async def close(self) -> None:
        await self._client.close()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        url = URL(f"{self._upstream}{request.rel_url.raw_path_qs}", encoded=True)
        headers = _passed_on(request.headers)
        # The dev server checks these against its own address; ours were checked on the way in.
        for name in {"Origin", "Referer"} & {name.title() for name in headers}:
            headers[name] = headers[name].replace(f"http://{request.host}", str(self._upstream), 1)
        try:
            if request.headers.get("Upgrade", "").lower() == "websocket":
                return await self._socket(request, url, headers)
            return await self._forward(request, url, headers)
        except (aiohttp.ClientError, TimeoutError) as error:
            message = f"scopekit cannot reach the dev server at {self._upstream} ({error}). Start it, then reload."
            raise web.HTTPBadGateway(text=message) from None

    async def _forward(self, request: web.Request, url: URL, headers: CIMultiDict[str]) -> web.StreamResponse:
        is_page = inject.wants_runtime(request) and request.method != "HEAD"
        if is_page:
            # A cached page would hold an old token, or no runtime at all.
            for name in ("If-None-Match", "If-Modified-Since", "Accept-Encoding"):
                headers.popall(name, None)
        body = request.content if request.body_exists else None
        async with self._client.request(
            request.method, url, headers=headers, data=body, allow_redirects=False, auto_decompress=is_page
        ) as answer:
            response = web.StreamResponse(status=answer.status, headers=self._reply_headers(request, answer))
            chunks: AsyncIterable[bytes] = answer.content.iter_any()
            if is_page and "Content-Encoding" in response.headers:
                del response.headers["Content-Encoding"]
                response.headers.popall("Content-Length", None)
            if is_page and answer.content_type == "text/html" and _is_shown(answer):
                chunks = inject.streamed_with_tag(chunks, self._tag_for(response))
            await response.prepare(request)
            try:
                async for chunk in chunks:
                    await response.write(chunk)
            except (aiohttp.ClientError, ConnectionError):
                # The status is sent; only a broken connection can still say that the body is not whole.
                if request.transport:
                    request.transport.close()
            return response

    def _tag_for(self, response: web.StreamResponse) -> bytes:
        for name in ("Content-Length", "ETag", "Last-Modified", "Access-Control-Allow-Origin"):
            response.headers.popall(name, None)
        response.headers["Cache-Control"] = "no-store"
        policies = response.headers.getall("Content-Security-Policy", [])
        blocked_by = next(filter(None, map(inject.blocking_directive, policies)), None)
        if blocked_by != self.blocked_by:
            self.blocked_by = blocked_by
            self._hub.push("policy")
        return inject.script_tag(self._token, policies)

    def _reply_headers(self, request: web.Request, answer: aiohttp.ClientResponse) -> CIMultiDict[str]:
        headers = _passed_on(answer.headers)
        own = str(self._upstream)
        if (location := headers.get("Location", "")) == own or location.startswith((f"{own}/", f"{own}?")):
            headers["Location"] = f"http://{request.host}{location.removeprefix(own)}"
        headers.extend(("Set-Cookie", _COOKIE_DOMAIN.sub("", cookie)) for cookie in headers.popall("Set-Cookie", []))
        return headers

    async def _socket(self, request: web.Request, url: URL, headers: CIMultiDict[str]) -> web.StreamResponse:
        offered = [name.strip() for name in headers.get("Sec-WebSocket-Protocol", "").split(",") if name.strip()]
        kept = [(name, value) for name, value in headers.items() if not name.lower().startswith("sec-websocket-")]
        async with self._client.ws_connect(url, protocols=offered, headers=kept, max_msg_size=0) as server:
            browser = web.WebSocketResponse(protocols=[server.protocol or ""], max_msg_size=0, compress=False)
            await browser.prepare(request)
            await asyncio.gather(self._pump(server, browser), self._pump(browser, server))
            return browser

    async def _pump(self, source: _Socket, sink: _Socket) -> None:
        with suppress(ConnectionError):
            async for message in source:
                if message.type is aiohttp.WSMsgType.TEXT:
                    await sink.send_str(message.data)
                    if isinstance(sink, web.WebSocketResponse):
                        self._builds.overhear(message.data)
                elif message.type is aiohttp.WSMsgType.BINARY:
                    await sink.send_bytes(message.data)
        # 1005 and 1006 describe a closure; they cannot be sent.
        await sink.close(code=code if (code := source.close_code) and code not in (1005, 1006) else 1001)


def _is_shown(answer: aiohttp.ClientResponse) -> bool:
    is_download = answer.headers.get("Content-Disposition", "").startswith("attachment")
    return not is_download and answer.status not in (204, 206) and not 300 <= answer.status < 400


def _passed_on(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in _HOP_BY_HOP)
