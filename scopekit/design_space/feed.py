"""Hand a design's events to one reader, a page at a time.

Invariant: pages run oldest first and each starts where the last one ended, so every event is delivered once.
The only events folded away are the edit panel's saves of a target that the same page reports in a later state,
and, in a wait, saves that changed nothing since the reader last heard of that target.
"""

from __future__ import annotations

import json
import threading

from scopekit.design_space.events import SAVES, EventLog
from scopekit.design_space.models import Json
from scopekit.design_space.store import DesignStore
from scopekit.errors import ScopekitError

PAGE_BYTES = 16_000
REMEMBERED_PAGES = 256
AGENT_EVENTS = ("comment.resolved", "questions.opened")


class EventFeed:
    def __init__(self, store: DesignStore) -> None:
        self._store = store
        self._path = store.path("events.jsonl")
        self._lock = threading.Lock()
        self._reached: str | None = None
        self._page_ends: dict[str, str] = {}
        self._reported: dict[str, object] = {}

    def poll(self, since: str | None = None, cursor: str | None = None, limit: int = 50) -> Json:
        if limit < 0:
            raise ScopekitError("bad-input", "`limit` cannot be negative. Use 0 for as many as fit in one reply.")
        with self._lock, EventLog(self._path) as log:
            return self._page(log, self._start(log, since, cursor) or 0, limit)

    def recent(self, size: int) -> Json:
        """The events in the last `size` bytes of the log. `more` says that there are older ones."""
        with self._lock, EventLog(self._path) as log:
            start = log.line_after(log.end() - size)
            return self._page(log, start, 0) | {"more": start > 0}

    def begin_wait(self, since: str | None, cursor: str | None) -> str:
        """Where a wait starts. With no place given it goes on from the last reply, or else from now."""
        with self._lock, EventLog(self._path) as log:
            start = self._start(log, since, cursor)
            if start is None:
                start = log.offset(self._reached) if self._reached else log.end()
                for event, after in log.read(start):
                    if event["type"] not in AGENT_EVENTS:
                        break
                    start = after  # The agent's own doing since the last reply is no reason to wake it.
            self._reached = self._reached or log.cursor(start)
            return log.cursor(start)

    def news(self, cursor: str) -> Json:
        """A page without the saves that an open edit panel repeats while nobody touches it."""
        with self._lock, EventLog(self._path) as log:
            known = dict(self._reported)
            while True:
                page = self._page(log, log.offset(cursor), 0)
                fresh = [event for event in page["events"] if not self._is_repeat(event, known)]
                if fresh or not page["more"]:
                    return page | {"count": len(fresh), "events": fresh}
                cursor = page["cursor"]

    def rewind(self, cursor: str) -> None:
        """Take back what was read for a wait whose reply was never sent."""
        with self._lock:
            self._reached = cursor
            self._reported.clear()

    def _is_repeat(self, event: Json, known: dict[str, object]) -> bool:
        target = _target(event)
        return target is not None and target in known and known[target] == self._reported.get(target)

    def _start(self, log: EventLog, since: str | None, cursor: str | None) -> int | None:
        # A reader that knows only `since` passes the time of the last event it got, which names that reply's end.
        if cursor := cursor or self._page_ends.get(since or ""):
            return log.offset(cursor)
        return log.after(since) if since else None

    def _page(self, log: EventLog, start: int, limit: int) -> Json:
        events: dict[str | int, Json] = {}
        end, size, more = start, 0, False
        for event, after in log.read(start):
            key = _target(event) or after
            if earlier := events.pop(key, None):
                event["saves"] = earlier.get("saves", 1) + 1
            elif events and (len(events) == limit or size + after - end > PAGE_BYTES):
                more = True
                break
            else:
                size += after - end
            events[key], end = event, after
        page = list(events.values())
        cursor = log.cursor(end)
        if self._reached is None or end >= log.offset(self._reached):
            self._reached = cursor
        if page:
            self._remember(page, cursor)
        return {"count": len(page), "events": page, "cursor": cursor, "more": more}

    def _remember(self, page: list[Json], cursor: str) -> None:
        for stamp in (page[-1]["at"], max(event["at"] for event in page)):
            self._page_ends[stamp] = cursor
        for stamp in list(self._page_ends)[:-REMEMBERED_PAGES]:
            del self._page_ends[stamp]
        if saves := {target: event for event in page if (target := _target(event))}:
            try:
                overrides = self._store.overrides()
            except ScopekitError:
                self._reported.clear()  # With no way to tell what changed, every save is news.
                return
            for target, event in saves.items():
                self._reported[target] = (event.get("keys"), _saved(overrides, event))


def _target(event: Json) -> str | None:
    if event["type"] not in SAVES:
        return None
    return json.dumps(
        {key: value for key, value in event.items() if key not in ("at", "keys", "saves")}, sort_keys=True
    )


def _saved(overrides: Json, event: Json) -> object:
    if event["type"] == "canvas.updated":
        return overrides.get("canvas")
    section, key = ("byRef", "ref") if event["type"] == "override.updated" else ("components", "componentKey")
    return (overrides.get(section) or {}).get(str(event.get(key)))
