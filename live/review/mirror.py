"""Keep every open tab showing what the active design's files say.

Invariant: nothing here writes a file. One that cannot be read is reported, and the others still show.
"""

import asyncio
import os
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Any

from live.review.history import History
from live.server.hub import Hub
from scopekit.design_space.models import Json, contexts_of, normal_questions
from scopekit.design_space.store import DesignStore
from scopekit.design_space.waiting import HEARTBEAT_SECONDS, changes
from scopekit.errors import ScopekitError

SHOWN_FILES = ("comments.json", "overrides.json", "tweaks.json", "questions.json")


class Mirror:
    def __init__(self, hub: Hub, history: History) -> None:
        self._hub = hub
        self._history = history
        self._published: Json | None = None
        self._versions: object = None

    def state(self) -> Json:
        problems: dict[str, str] = {}

        def read(name: str, reader: Callable[[], Any]) -> Any:
            try:
                return reader()
            except ScopekitError as error:
                problems[name] = error.message
            except OSError as error:
                problems[name] = f"{error.filename} cannot be read ({error.strerror})."
            return None

        store: DesignStore | None = read("design", self._active)
        if store is None:
            return {"problems": problems}
        parts = {
            "comments": read("comments", lambda: [_shown_comment(comment) for comment in store.comments()]),
            "overrides": read("overrides", lambda: _shown_overrides(store.overrides())),
            "tweaks": read("tweaks", lambda: store.tweaks() | {"file": store.defaults_file}),
            "questions": read("questions", lambda: _asked(store.questions())),
        }
        known = {name: part for name, part in parts.items() if part is not None}
        history = {"history": self._history.depths(store), "receipt": self._history.receipt}
        return {"design": store.name, "problems": problems, **history, **known}

    def publish(self) -> None:
        if (state := self.state()) != self._published:
            self._published = state
            self._hub.push("review.state", state)

    async def follow(self) -> None:
        while True:
            # The design may not exist yet, or may lose its folder; `state` says so meanwhile.
            with suppress(ScopekitError, OSError):
                folder = await self._hub.run(lambda: self._active().create_folder())
                async with aclosing(changes(folder)) as ticks:
                    async for _ in ticks:
                        if await self._hub.run(self._look) != folder:
                            break
                continue
            await self._hub.run(self.publish)
            await asyncio.sleep(HEARTBEAT_SECONDS)

    def _active(self) -> DesignStore:
        store = self._hub.project.design()
        store.require()
        return store

    def _look(self) -> str:
        """Publish if a file has changed. Returns the folder to watch."""
        store = self._active()
        versions = [(path, _version(path)) for path in (*map(store.path, SHOWN_FILES), store.defaults_path)]
        if versions != self._versions:
            self._versions = versions
            self.publish()
        return store.folder


def _version(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _without_evidence(holder: Json) -> Json:
    """The page has no use for evidence, which is most of a file."""
    return {key: value for key, value in holder.items() if key != "evidence"}


def _shown_comment(comment: Json) -> Json:
    shown = {key: comment.get(key) for key in ("id", "text", "status", "sentToAgent", "resolvedBy")}
    return shown | {"contexts": [_without_evidence(context) for context in contexts_of(comment)]}


def _shown_overrides(overrides: Json) -> Json:
    return {
        "byRef": {ref: _without_evidence(entry) for ref, entry in overrides["byRef"].items()},
        "components": overrides.get("components") or {},
        "canvas": overrides.get("canvas") or {},
    }


def _asked(document: Json | None) -> Json | None:
    if not document or (document.get("status"), document.get("trigger")) != ("pending", "open"):
        return None
    shown = {key: document.get(key) for key in ("title", "askedAt", "answers")}
    return shown | {"questions": normal_questions(document)}
