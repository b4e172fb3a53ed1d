"""The agent's side of one design's review: the replies of the ten `design_space_*` tools.

Invariant: a reply has the original server's keys and a bounded size, and says how to get what it left out.
Reading a design that does not exist creates nothing, and the reply's `hint` says which ones do.
"""

from __future__ import annotations

import asyncio
import json
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from scopekit.design_space import layout, markdown
from scopekit.design_space.feed import EventFeed
from scopekit.design_space.models import Inbox, Json, is_open
from scopekit.design_space.promotion import preview
from scopekit.design_space.scoping import hold_to_comment
from scopekit.design_space.sources import Sources
from scopekit.design_space.store import DesignStore, inbox_of
from scopekit.design_space.waiting import Progress, wait_for
from scopekit.errors import Refused, ScopekitError

T = TypeVar("T")

# A feedback reply holds each comment up to four times over, so its pages are the smaller ones.
COMMENT_PAGE_CHARACTERS = 9_000
OVERRIDE_PAGE_CHARACTERS = 3_000
TEXT_PAGE_CHARACTERS = 30_000
RECENT_EVENT_BYTES = 16_000
MENTIONS_PER_WAKE = 10
HOST_EXPORT_SECONDS = 0.5  # The host saves answers first, and its own agent-feedback.md a moment later.
COMMENT_EVENTS = ("comment.added", "comment.sent", "comment.updated")
BROWSER_ONLY = ("evidence", "fingerprint")


class Review:
    def __init__(self, store: DesignStore) -> None:
        self.store = store
        self.name = store.name
        self._feed = EventFeed(store)
        self._is_asking = False

    def feedback(self, page: int = 1) -> Json:
        store = self.store
        document, questions, overrides = store.comments_file(), store.questions(), store.overrides()
        comment_pages = _comment_pages(document["comments"], first=is_open)
        entry_pages = _pages(overrides["byRef"].items(), OVERRIDE_PAGE_CHARACTERS)
        paging = _paging(page, max(len(comment_pages), len(entry_pages)))
        comments, entries = _page(comment_pages, page), dict(_page(entry_pages, page))
        with store.fresh() as graph:
            sources = Sources(graph, self.name)
            blocks = sources.blocks
            text = markdown.feedback(self.name, comments, questions, blocks)
            inbox_text = markdown.inbox(self.name, comments, blocks)
            states = preview(sources, store, overrides)
        events = self._feed.recent(RECENT_EVENT_BYTES if page == 1 else 0)
        shown = [s for s in states if s["ref"] in entries or (page == 1 and s["ref"] not in overrides["byRef"])]
        return self._reply(
            questions=questions,
            comments=_lean(document | {"comments": comments}),
            openComments=_lean([comment for comment in comments if is_open(comment)]),
            overrides=_lean(overrides | {"byRef": entries}),
            overrideSources=shown,
            agentFeedbackPath=store.path("agent-feedback.md"),
            agentFeedback=None if store.absence() else text,
            agentInboxPath=store.path("agent-inbox.json"),
            agentInbox=self._inbox(comments),
            agentInboxMd=None if store.absence() else inbox_text,
            events=events["events"],
            olderEvents=events["more"],
            cursor=events["cursor"],
            **paging,
        )

    def inbox(self, page: int = 1) -> Json:
        if absence := self.store.absence():
            return {"inbox": inbox_of([], None), "markdown": None, "hint": absence}
        pages = _comment_pages(inbox_of(self.store.comments(), None)["comments"], first=is_open)
        paging, comments = _paging(page, len(pages)), _page(pages, page)
        with self.store.fresh() as graph:
            text = markdown.inbox(self.name, comments, Sources(graph, self.name).blocks)
        return {"inbox": self._inbox(comments), "markdown": text, **paging}

    def export(self, page: int = 1) -> str:
        pages = _pages(self.store.export().split("\n\n"), TEXT_PAGE_CHARACTERS)
        text = "\n\n".join(_page(pages, _paging(page, len(pages))["page"]))
        return text if page == len(pages) else f"{text}\n\n_Page {page} of {len(pages)}. Ask for page {page + 1}._\n"

    def resolve(self, comment_ids: list[str] | None = None) -> Json:
        resolved = self.store.resolve_comments(comment_ids)
        pages = _comment_pages(self.store.comments(), first=lambda comment: comment["id"] in resolved)
        more = {"omitted": sum(map(len, pages[1:]))} if pages[1:] else {}
        return self._reply(resolved="all-open" if comment_ids is None else resolved, comments=_lean(pages[0]), **more)

    def mention(self, comment_id: str) -> str:
        """One comment's blocks, with their sources."""
        with self.store.fresh() as graph:
            return Sources(graph, self.name).blocks(self.store.comment(comment_id))

    def scope(self, comment_id: str) -> Json:
        """Hold writes to a comment's elements, until it is resolved."""
        with self.store.fresh() as graph:
            return hold_to_comment(graph, self.name, self.store.comment(comment_id))

    def snapshot(self, page: int = 1) -> Json:
        path = self.store.path("dom-snapshot.txt")
        content = layout.read_bytes(path)
        if content is None:
            hint = "No snapshot yet — open the design in the host and enter Edit mode to seed one."
            return self._reply(available=False, hint=hint)
        text = content.decode(errors="replace")
        # A line is cut only if it would overflow a page by itself, as an inlined image can.
        size = TEXT_PAGE_CHARACTERS
        pages = _pages(
            (line[at : at + size] for line in text.splitlines(True) for at in range(0, len(line), size)), size
        )
        paging = _paging(page, len(pages))
        modified = datetime.fromtimestamp(os.path.getmtime(path), UTC).isoformat(timespec="milliseconds")
        updated = modified.replace("+00:00", "Z")
        text = "".join(_page(pages, page))
        return self._reply(available=True, updatedAt=updated, bytes=len(content), snapshot=text, **paging)

    def poll(self, since: str | None = None, cursor: str | None = None, limit: int = 50) -> Json:
        return self._reply(since=since, **self._feed.poll(since, cursor, limit))

    async def wait(
        self,
        since: str | None = None,
        cursor: str | None = None,
        timeout: float = 600,
        progress: Progress | None = None,
    ) -> Json:
        """The next events. A comment's event carries its blocks, with their sources, as `mention`."""
        folder = self.store.create_folder()
        start = place = self._feed.begin_wait(since, cursor)

        def look() -> Json | None:
            nonlocal place
            page = self._feed.news(place)
            place = page["cursor"]
            return self._with_mentions(page) if page["events"] else None

        if timeout:
            _in_background(self._warm)
        try:
            page = await wait_for(folder, look, timeout, progress)
        except BaseException:
            self._feed.rewind(start)
            raise
        if page and any(event["type"] in (*COMMENT_EVENTS, "questions.answered") for event in page["events"]):
            self._export_later()
        nothing = {"count": 0, "events": [], "cursor": place, "more": False}
        return self._reply(since=since, timedOut=page is None, **(page or nothing))

    def ask(self, payload: Any) -> Json:
        questions = self.store.ask(payload)
        self._is_asking = True
        return self._reply(opened=True, questions=questions)

    async def wait_for_answers(self, timeout: float = 600, progress: Progress | None = None) -> Json:
        """The questions, once answered or dismissed. An outcome from before is never passed off as a new one."""
        folder = self.store.create_folder()
        found = await asyncio.to_thread(self.store.questions) or {}
        # A person may answer before the wait begins. That answer is new until a wait has returned it.
        is_new = (self._is_asking or "askedAt" in found) and "collectedAt" not in found
        old = None if is_new else found

        def look() -> Json | None:
            document = self.store.questions()
            return document if _is_closed(document) and document != old else None

        outcome = await wait_for(folder, look, timeout, progress)
        if outcome is None:
            message = f"Timed out after {timeout:g}s waiting for {self.store.prefix}questions.json"
            raise Refused("timeout", f"{message} (status: answered|dismissed)")
        await asyncio.to_thread(self.store.collect_outcome, outcome)
        self._is_asking = False
        if outcome["status"] == "answered":
            self._export_later(HOST_EXPORT_SECONDS)
        return outcome

    def _export_later(self, delay: float = 0) -> None:
        """The host has just rewritten the Markdown files with no sources. The reply does not wait for their return."""
        if self.store.hosted:
            _in_background(self.store.export, delay)

    def _warm(self) -> None:
        with self.store.fresh() as graph:
            Sources(graph, self.name).warm()

    def _with_mentions(self, page: Json) -> Json:
        about = {str(e.get("commentId")): e for e in reversed(page["events"]) if e["type"] in COMMENT_EVENTS}
        if not about:
            return page
        try:
            comments = [comment for comment in self.store.comments() if comment["id"] in about]
            if comments:
                with self.store.fresh() as graph:
                    sources = Sources(graph, self.name)
                    for comment in comments[:MENTIONS_PER_WAKE]:
                        about[comment["id"]]["mention"] = sources.blocks(comment)
        except ScopekitError as error:
            return page | {"hint": error.message}  # The events have been taken, so they must still go out.
        return page

    def _inbox(self, comments: list[Json]) -> Json:
        try:
            stored = self.store.read("agent-inbox.json", Inbox) or {}
        except ScopekitError:
            stored = {}  # It is derived from comments.json, and only its time is of use here.
        inbox: Json = _lean(inbox_of(comments, stored.get("updatedAt")))
        return inbox

    def _reply(self, **keys: object) -> Json:
        return {"design": self.name, **keys} | ({"hint": absence} if (absence := self.store.absence()) else {})


def _in_background(work: Callable[[], object], delay: float = 0) -> None:
    def run() -> None:
        time.sleep(delay)
        with suppress(ScopekitError, OSError):  # The next call that needs its result reports it.
            work()

    asyncio.get_running_loop().run_in_executor(None, run)


def _is_closed(questions: Json | None) -> bool:
    return questions is not None and questions.get("status") in ("answered", "dismissed")


def _lean(value: Any) -> Any:
    """A document without what only `locate` and the page need."""
    if isinstance(value, dict):
        return {key: _lean(item) for key, item in value.items() if key not in BROWSER_ONLY}
    return [_lean(item) for item in value] if isinstance(value, list | tuple) else value


def _pages(items: Iterable[T], size: int) -> list[list[T]]:
    pages: list[list[T]] = [[]]
    used = 0
    for item in items:
        length = len(json.dumps(_lean(item), ensure_ascii=False, separators=(",", ":")))
        if pages[-1] and used + length > size:
            pages.append([])
            used = 0
        pages[-1].append(item)
        used += length
    return pages


def _comment_pages(comments: list[Json], first: Callable[[Json], bool]) -> list[list[Json]]:
    """Pages that start with the comments that matter, each in the file's order."""
    pages = _pages(sorted(enumerate(comments), key=lambda pair: not first(pair[1])), COMMENT_PAGE_CHARACTERS)
    return [[comment for _, comment in sorted(page, key=lambda pair: pair[0])] for page in pages]


def _page(pages: list[list[T]], number: int) -> list[T]:
    return pages[number - 1] if number <= len(pages) else []


def _paging(page: int, pages: int) -> Json:
    if not 1 <= page <= pages:
        raise ScopekitError("bad-page", f"There is no page {page}. Ask for one from 1 to {pages}.")
    return {"page": page, "pages": pages}
