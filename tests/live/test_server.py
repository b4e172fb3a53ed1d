"""The proxy and the checks at the door, against a small dev server of the test's own."""

import asyncio
import gzip
import re
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Upstream

from live import api
from scopekit.errors import Refused, ScopekitError
from tests.support.projects import write_project

PAGE = b"<!doctype html><html><head><title>App</title></head><body>Hello</body></html>"
POLICY = "script-src 'nonce-abc123' 'strict-dynamic'"


def dev_server(go_on):
    async def page(_):
        headers = {"Content-Encoding": "gzip", "Content-Security-Policy": POLICY, "Access-Control-Allow-Origin": "*"}
        return web.Response(body=gzip.compress(PAGE), content_type="text/html", headers=headers)

    async def stream(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        await response.write(b"<html><head></head><body>first\n")
        await go_on.wait()
        await response.write(b"second")
        return response

    async def sign_in(request):
        cookies = [("Set-Cookie", "a=1; Domain=localhost; HttpOnly"), ("Set-Cookie", "b=2")]
        return web.Response(status=303, headers=[("Location", f"http://{request.host}/home?x=1"), *cookies])

    async def echo(request):
        seen = {name: request.headers.get(name) for name in ("Host", "Origin", "Cookie")}
        return web.json_response(seen | {"path": request.raw_path, "size": len(await request.read())})

    async def hmr(request):
        socket = web.WebSocketResponse(protocols=["vite-hmr"])
        await socket.prepare(request)
        await socket.send_str(await socket.receive_str() + " back")
        await socket.send_bytes(b"\0\1")
        await socket.close(code=4001)
        return socket

    application = web.Application(client_max_size=2**26)
    routes = [web.get("/", page), web.get("/stream", stream), web.get("/in", sign_in), web.get("/hmr", hmr)]
    application.add_routes([*routes, web.post("/echo/{rest:.*}", echo)])
    return application


@asynccontextmanager
async def proxied(root):
    go_on = asyncio.Event()
    async with Upstream(dev_server(go_on)) as upstream:
        live = await asyncio.to_thread(api.start, root, str(upstream.make_url("/")))
        try:
            async with aiohttp.ClientSession(live.address, cookie_jar=aiohttp.DummyCookieJar()) as browser:
                yield browser, live, upstream, go_on
        finally:
            await asyncio.to_thread(live.stop)


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path / "site", {"index.html": PAGE, ".env": "SECRET=1", "about/index.html": "<p>About"})


def test_the_proxy_adds_one_tag_and_passes_all_else_through(root):
    async def check():
        async with proxied(root) as (browser, live, upstream, go_on):
            page = await browser.get("/")
            text = await page.read()
            assert re.sub(rb'<script type="module" [^>]* nonce="abc123"></script>', b"", text) == PAGE != text
            assert page.headers["Content-Security-Policy"] == POLICY
            assert "Access-Control-Allow-Origin" not in page.headers
            assert await (await browser.get("/", headers={"Sec-Fetch-Dest": "iframe"})).read() == PAGE

            stream = await browser.get("/stream")
            assert (await stream.content.readline()).endswith(b"</script></head><body>first\n")
            go_on.set()
            assert await stream.read() == b"second"

            moved = await browser.get("/in", allow_redirects=False)
            assert moved.headers["Location"] == f"{live.address}home?x=1"
            assert moved.headers.getall("Set-Cookie") == ["a=1; HttpOnly", "b=2"]

            headers = {"Origin": live.address.rstrip("/"), "Cookie": "a=1"}
            echoed = await browser.post("/echo/a%2Fb?q=%26", data=b"x" * 500_000, headers=headers)
            host = f"127.0.0.1:{upstream.port}"
            expected = {"Host": host, "Origin": f"http://{host}", "Cookie": "a=1", "path": "/echo/a%2Fb?q=%26"}
            assert await echoed.json() == expected | {"size": 500_000}

            async with browser.ws_connect("/hmr", protocols=["vite-hmr"]) as socket:
                await socket.send_str("ping")
                assert (socket.protocol, await socket.receive_str()) == ("vite-hmr", "ping back")
                assert await socket.receive_bytes() == b"\0\1"
                assert (await socket.receive()).data == 4001

    asyncio.run(check())


def test_a_foreign_host_or_origin_or_a_missing_token_is_refused(root):
    async def check():
        async with proxied(root) as (browser, *_):
            token = re.search(r'data-scopekit-token="([^"]+)"', await (await browser.get("/")).text())[1]
            assert token not in await (await browser.get("/__scopekit/runtime/main.js")).text()
            for path in ("/", "/__scopekit/runtime/main.js"):
                assert (await browser.get(path, headers={"Host": "elsewhere.test"})).status == 403
                assert (await browser.get(path, headers={"Origin": "http://elsewhere.test"})).status == 403
            for headers in ({}, {"Authorization": f"Bearer {token}"}):  # The page's token is not the agent's.
                assert (await browser.post("/__scopekit/command/status", json={}, headers=headers)).status == 403
            for protocols, origin in ((["scopekit", "wrong"], None), (["scopekit", token], "http://elsewhere.test")):
                with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                    await browser.ws_connect("/__scopekit/socket", protocols=protocols, origin=origin)

            async with browser.ws_connect("/__scopekit/socket", protocols=["scopekit", token]) as socket:
                for message, code in (
                    ("{", "bad-message"),
                    ('{"id": 1, "name": "nothing", "data": {}}', "unknown-message"),
                    ('{"id": 2, "name": "live.show", "data": {"number": "x"}}', "bad-input"),
                ):
                    await socket.send_str(message)
                    while "name" in (reply := await socket.receive_json()):
                        pass
                    assert reply["error"]["code"] == code

    asyncio.run(check())


def test_a_static_site_is_served_without_its_hidden_files(root):
    (root.parent / "outside.txt").write_text("private")
    (root / "link.txt").symlink_to(root.parent / "outside.txt")

    async def check(address):
        async with aiohttp.ClientSession(address) as browser:
            about = await browser.get("/about")
            assert (about.url.path, "data-scopekit-token" in await about.text()) == ("/about/", True)
            for path in ("/.env", "/link.txt", "/..%2Foutside.txt", "/.design/telemetry/events.jsonl", "/a%00"):
                assert (await browser.get(path)).status == 404, path

    with api.start(root) as live:
        asyncio.run(check(live.address))


def test_a_project_has_one_server_and_a_taken_port_is_named(root, tmp_path):
    with api.start(root) as live:
        assert api.attach(root).status().session == live.status().session
        with pytest.raises(Refused, match="already runs"):
            api.start(root)
        port = int(live.address.split(":")[2].strip("/"))
        with pytest.raises(ScopekitError, match=f"Port {port} cannot be used"):
            api.start(write_project(tmp_path / "other", {"index.html": PAGE}), port=port)
    with pytest.raises(Refused, match="not running"):
        api.attach(root)


def test_the_server_listens_on_loopback_alone(root, monkeypatch):
    listeners, create_server = [], socket.create_server

    def spy(*arguments):
        listeners.append(create_server(*arguments))
        return listeners[-1]

    monkeypatch.setattr(socket, "create_server", spy)
    with api.start(root):
        assert [listener.getsockname()[0] for listener in listeners] == ["127.0.0.1"]
