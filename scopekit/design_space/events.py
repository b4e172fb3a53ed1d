"""Append to and read a design's `events.jsonl`.

Invariant: a reader's place is a byte offset just past a newline, never a time, so no clock, limit or half-written
line can lose an event, and a read costs what is new rather than what is there. The prompt hook imports this module,
so it stays light.
"""

from __future__ import annotations

import io
import json
import os
import re
import time
from binascii import crc32
from collections.abc import Iterator
from typing import Any, BinaryIO

from scopekit.design_space.layout import encode_json
from scopekit.errors import ScopekitError

SAVES = ("override.updated", "componentOverride.updated", "canvas.updated")
WITNESS_BYTES = 128  # A cursor carries a checksum of this much of the log before it, to notice a replaced log.
DISORDER_BYTES = 2048  # Writers stamp an event before they append it, so neighbours can be out of order.


def now() -> str:
    seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{milliseconds:03}Z"


def append_event(path: str, design: str, kind: str, **details: object) -> None:
    line = encode_json({"at": now(), "type": kind, "design": design, **details}, indent=None)
    with open(path, "a+b", buffering=0) as log:
        if log.seek(0, os.SEEK_END):
            log.seek(-1, os.SEEK_END)
            if log.read(1) != b"\n":
                line = b"\n" + line  # A writer died mid-line; do not be part of its fragment.
        log.write(line)


class EventLog:
    """An open log. One that does not exist reads as empty."""

    def __init__(self, path: str) -> None:
        try:
            self._file: BinaryIO = open(path, "rb")  # noqa: SIM115 (closed by __exit__)
        except FileNotFoundError:
            self._file = io.BytesIO()

    def __enter__(self) -> EventLog:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def cursor(self, offset: int) -> str:
        self._file.seek(max(0, offset - WITNESS_BYTES))
        return f"{offset}-{crc32(self._file.read(min(offset, WITNESS_BYTES))):08x}"

    def offset(self, cursor: str) -> int:
        """The place that a cursor names, or the start if the log has been replaced since."""
        if not re.fullmatch(r"[0-9]{1,12}-[0-9a-f]{8}", cursor):
            raise ScopekitError("bad-cursor", f"{cursor!r} is not a cursor. Pass the `cursor` of an earlier reply.")
        offset = int(cursor.partition("-")[0])
        return offset if offset <= self._file.seek(0, os.SEEK_END) and self.cursor(offset) == cursor else 0

    def end(self) -> int:
        """The place after the last whole line."""
        position = self._file.seek(0, os.SEEK_END)
        while position:
            start = max(0, position - 4096)
            self._file.seek(start)
            if (found := self._file.read(position - start).rfind(b"\n")) >= 0:
                return start + found + 1
            position = start
        return 0

    def line_after(self, position: int) -> int:
        """The first start of a line that is not before `position`."""
        if position <= 0:
            return 0
        self._file.seek(position - 1)
        line = self._file.readline()
        return position - 1 + len(line) if line.endswith(b"\n") else self.end()

    def after(self, since: str) -> int:
        """The place just past the first event stamped `since`, or else before the first that is not older."""
        moment = _stamp(since)
        end, back = self.end(), DISORDER_BYTES
        while back < end and self._first_stamp(end - back) >= moment:
            back *= 2
        newer = None
        previous = self.line_after(end - back - DISORDER_BYTES)
        for event, offset in self.read(previous):
            if event["at"] == since:
                return offset
            if newer is None and event["at"] >= moment:
                newer = previous
            if newer is not None and previous > newer + DISORDER_BYTES:
                break
            previous = offset
        return previous if newer is None else newer

    def read(self, offset: int) -> Iterator[tuple[dict[str, Any], int]]:
        """Each event from `offset` on, with the place after it. A line still being written is left for later."""
        self._file.seek(offset)
        for line in self._file:
            if not line.endswith(b"\n"):
                return
            offset += len(line)
            # The host appends blindly, so its event may follow the fragment of a writer that died.
            if event := _parse(line) or _parse(line[max(0, line.rfind(b'{"at"')) :]):
                yield event, offset

    def _first_stamp(self, position: int) -> str:
        return next((event["at"] for event, _ in self.read(self.line_after(position))), "~")


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None
    sound = isinstance(event, dict) and isinstance(event.get("at"), str) and isinstance(event.get("type"), str)
    return event if sound else None


def _stamp(moment: str) -> str:
    """Any ISO 8601 time as the log spells it, which sorts as text."""
    from datetime import UTC, datetime

    try:
        parsed = datetime.fromisoformat(moment)
        universal = parsed.astimezone(UTC) if parsed.tzinfo else parsed
    except (ValueError, OverflowError):
        raise ScopekitError("bad-time", f"{moment!r} is not an ISO time such as 2030-01-31T09:00:00.000Z.") from None
    return f"{universal.replace(tzinfo=None).isoformat(timespec='milliseconds')}Z"
