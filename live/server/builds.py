"""Overhear what Next.js or webpack tells a page of its builds. Vite tells the page's runtime itself.

Invariant: news of a build says when it began, since it holds only what was written before then.
"""

import json
import time
from contextlib import suppress

from live.server.hub import Hub


class Builds:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._started = 0.0
        self._is_running = False
        self._last_hash = ""

    def overhear(self, frame: str) -> None:
        with suppress(ValueError):
            match news := json.loads(frame):
                case {"errors": [{"message": str(message)}, *_], "hash": _}:
                    self._end("build.failed", news["hash"], message)
                case {"type": "errors", "data": [{"message": str(message)}, *_]}:
                    self._end("build.failed", None, message)
                case {"type": "building" | "invalid"} | {"action": "building"}:
                    self._started, self._is_running = time.time() * 1000, True
                case {"type": "built" | "ok"} | {"action": "built"}:
                    self._end("build.done", news.get("hash"))

    def _end(self, outcome: str, build_hash: str | None, message: str | None = None) -> None:
        # Turbopack does not announce a quick build, and reports each build more than once.
        if build_hash and build_hash != self._last_hash and not self._is_running:
            self._started = time.time() * 1000
        self._last_hash, self._is_running = build_hash or self._last_hash, False
        self._hub.push(outcome, {"started": self._started, "message": message})
