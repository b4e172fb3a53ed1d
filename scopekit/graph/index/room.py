"""Keep a long-lived process small, by letting go of what can be worked out again.

Invariant: this happens only between questions, and changes no answer.
"""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from scopekit.graph.index.index import Index

MAX_BLOCKS = 1_600_000  # Of Python's allocator, at about 100 bytes each. Kept values differ too much to be counted.
MAX_SHARE_IDLE = 0.75
MAX_SHARE_LEFT = 0.6  # If more is in use once all that was rendered is gone, the summaries go too.
IDLE_SECONDS = 2.0  # Letting go takes up to a second, so a server does it early if it is left alone for so long.


class Room:
    def __init__(self, index: Index, owns_process: bool) -> None:
        self.lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self._index, self._owns_process = index, owns_process
        self._floor = sys.getallocatedblocks()
        self._is_in_use = False

    @contextmanager
    def for_question(self) -> Iterator[None]:
        """What is rendered lives until it is let go of, so a server spares the collector from searching it before."""
        if self._timer:
            self._timer.cancel()
        is_within_another, self._is_in_use = self._is_in_use, True
        if not is_within_another and self._used() > MAX_BLOCKS:
            self._make()
        is_pausing = self._owns_process and gc.isenabled()
        if is_pausing:
            gc.disable()
        try:
            yield
        finally:
            self._is_in_use = is_within_another
            if is_pausing:
                gc.freeze()
                gc.enable()
                if self._used() > MAX_SHARE_IDLE * MAX_BLOCKS:
                    self._timer = threading.Timer(IDLE_SECONDS, self._make_if_idle)
                    self._timer.daemon = True
                    self._timer.start()

    def _make_if_idle(self) -> None:
        with self.lock:
            if self._used() > MAX_SHARE_IDLE * MAX_BLOCKS:
                self._make()

    def _used(self) -> int:
        return sys.getallocatedblocks() - self._floor

    def _make(self) -> None:
        if self._owns_process:
            gc.unfreeze()
        self._index.memory.forget_objects()
        gc.collect()
        if self._used() > MAX_SHARE_LEFT * MAX_BLOCKS:
            self._index.forget_all()
            if self._used() > MAX_SHARE_LEFT * MAX_BLOCKS:
                gc.collect()
            if self._used() > MAX_SHARE_LEFT * MAX_BLOCKS:
                self._floor = sys.getallocatedblocks()  # What is left belongs to the rest of the program.
