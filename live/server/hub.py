"""Where the page, the agent and the features meet.

Invariant: handlers run one at a time on one worker thread, so they share state without locks and never block the proxy.
"""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from scopekit.errors import ScopekitError

if TYPE_CHECKING:
    from scopekit.api.project import Project

Message = dict[str, Any]
Handler = Callable[[Message], object]
Command = Callable[[Message], Awaitable[object]]
Result = TypeVar("Result")


class Hub:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.root = project.root
        self.tabs: set[asyncio.Queue[str]] = set()  # Each open tab's outgoing messages.
        self.handlers: dict[str, Handler] = {}  # What a page may ask.
        self.commands: dict[str, Command] = {}  # What the agent may ask.
        self._loop = asyncio.get_running_loop()
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="scopekit-live")
        self._tasks: list[asyncio.Task[None]] = []
        self._changed = asyncio.Event()

    def on(self, name: str, handler: Handler) -> None:
        self.handlers[name] = handler

    def push(self, name: str, data: object = None) -> None:
        """Send a message to every open tab. Any thread may call this."""
        self._loop.call_soon_threadsafe(self._deliver, json.dumps({"name": name, "data": data}))

    def background(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._tasks.append(self._loop.create_task(work()))

    async def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        return await self._loop.run_in_executor(self._worker, function, *arguments)

    async def handle(self, name: str, data: Message) -> object:
        if name not in self.handlers:
            raise ScopekitError("unknown-message", f"The server has no message called {name!r}. Reload the page.")
        return await self.run(self.handlers[name], data)

    async def until(self, look: Callable[[], Result | None], seconds: float) -> Result | None:
        """What `look` finds, asking again after each push; None once the time is up."""
        deadline = self._loop.time() + seconds
        while True:
            changed = self._changed
            if (found := await self.run(look)) is not None:
                return found
            try:
                await asyncio.wait_for(changed.wait(), deadline - self._loop.time())
            except TimeoutError:
                return None

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.to_thread(self._worker.shutdown)

    def _deliver(self, message: str) -> None:
        for tab in self.tabs:
            tab.put_nowait(message)
        self._changed.set()
        self._changed = asyncio.Event()
