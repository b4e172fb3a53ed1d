"""Wait for a design's files to change without holding up anything else.

Invariant: the watcher is armed before the first look, so a change between the two cannot be missed.
"""

from __future__ import annotations

import asyncio
import math
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import TypeVar

from watchfiles import awatch

from scopekit.errors import ScopekitError

T = TypeVar("T")
Progress = Callable[[float, float], Awaitable[None]]
"""Told the seconds waited so far and the timeout."""

HEARTBEAT_SECONDS = 2.0  # Also the longest delay on a file system that sends no notifications.


async def changes(folder: str) -> AsyncGenerator[None]:
    """Yield once the watcher is armed, then after each change in the folder and at every heartbeat."""
    changed, closed = asyncio.Event(), asyncio.Event()

    async def watch() -> None:
        async for _ in awatch(folder, watch_filter=None, debounce=20, step=10, recursive=False, stop_event=closed):
            changed.set()

    watcher = asyncio.create_task(watch())
    try:
        await asyncio.sleep(0)  # `awatch` arms itself before it first suspends.
        while True:
            changed.clear()
            yield
            if watcher.done():
                watcher.result()
            heartbeat = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, changed.set)
            try:
                await changed.wait()
            finally:
                heartbeat.cancel()
    finally:
        closed.set()  # Cancelling alone waits for the watcher's thread, which wakes only every five seconds.
        watcher.cancel()


async def wait_for(folder: str, look: Callable[[], T | None], timeout: float, progress: Progress | None) -> T | None:
    """The first thing that `look` finds, or None once `timeout` seconds have passed. It always looks once."""
    if not math.isfinite(timeout) or timeout < 0:
        raise ScopekitError("bad-input", "`timeout` must be a number of seconds, 0 or more.")
    clock = asyncio.get_running_loop().time
    started = reported = clock()
    async with aclosing(changes(folder)) as ticks:
        await anext(ticks)
        while True:
            # A look is never abandoned for the timeout, because it may already have moved the reader's place.
            if (found := await asyncio.to_thread(look)) is not None:
                return found
            if progress and clock() - reported >= HEARTBEAT_SECONDS / 2:
                reported = clock()
                await progress(reported - started, timeout)
            if clock() >= started + timeout:
                return None
            try:
                async with asyncio.timeout_at(started + timeout):
                    await anext(ticks)
            except TimeoutError:
                return await asyncio.to_thread(look)
