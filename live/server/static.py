"""Serve a site that has no dev server, and tell its open pages when a file changes.

Invariant: nothing outside the site's folder is served, and no hidden file or folder.
"""

import asyncio
from pathlib import Path

from aiohttp import web
from watchfiles import DefaultFilter, awatch

from live.server import inject
from live.server.hub import Hub

_FRESH = {"Cache-Control": "no-store"}
_PAGE_PARTS = frozenset({".html", ".htm", ".css", ".js", ".mjs", ".svg"})


class StaticSite:
    blocked_by: str | None = None

    def __init__(self, hub: Hub, folder: Path, token: str) -> None:
        self._hub = hub
        self._folder = folder.resolve()
        self._token = token
        self._closed = asyncio.Event()
        hub.background(self._watch)

    async def is_up(self) -> bool:
        return True

    async def close(self) -> None:
        self._closed.set()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        name = request.path.strip("/")
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ["GET", "HEAD"])
        file = self._file(name) or self._file(f"{name}.html")
        if file is None and (file := self._file(f"{name}/index.html".lstrip("/"))) and not request.path.endswith("/"):
            raise web.HTTPFound(request.rel_url.with_path(f"/{name}/", keep_query=True))
        if file is None:
            raise web.HTTPNotFound(text=f"The site has no /{name}.")
        if file.suffix.lower() not in (".html", ".htm") or not inject.wants_runtime(request):
            return web.FileResponse(file, headers=_FRESH)
        page = inject.with_tag(file.read_bytes(), inject.script_tag(self._token))
        return web.Response(body=page, content_type="text/html", headers=_FRESH)

    def _file(self, name: str) -> Path | None:
        try:
            file = (self._folder / name).resolve()
            return file if self._is_public(file) and file.is_file() else None
        except (ValueError, OSError):
            return None

    def _is_public(self, file: Path) -> bool:
        inside = file.is_relative_to(self._folder)
        return inside and not any(part.startswith(".") for part in file.relative_to(self._folder).parts)

    async def _watch(self) -> None:
        changes = awatch(self._folder, watch_filter=DefaultFilter(), step=10, stop_event=self._closed)
        async for batch in changes:
            files = {Path(path) for _, path in batch}
            if suffixes := {file.suffix for file in files if self._is_public(file)} & _PAGE_PARTS:
                # Through the worker, so that a page hears what a write was for before it reloads.
                await self._hub.run(self._hub.push, "site.changed", {"onlyStyles": suffixes == {".css"}})
