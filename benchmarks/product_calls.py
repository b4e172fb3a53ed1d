"""Put one question to an MCP server or to a whole process, within a time limit.

Invariant: a call that passes the limit is ended, counts as the limit, and holds up no later call.
"""

import json
import os
import re
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.product_questions import Question
from benchmarks.timing import program
from tests.support.mcp import mcp_client


class Asked(NamedTuple):
    question: Question
    seconds: float
    reply: dict[str, Any] | None
    """None if it was late."""

    @property
    def outcome(self) -> str:
        """Shown beside the times, because a failure is always quick."""
        if self.reply is None:
            return "late"
        if refusal := self.reply.get("error") or self.reply.get("declined"):
            return str(refusal["code"])
        if "files" in self.reply and "elements" in self.reply:
            return "found" if self.reply["elements"] else "none"
        return str(self.reply.get("status") or self.reply.get("verdict") or "done")


def ask_process(root: Path, question: Question, limit: float) -> Asked:
    command = [program("scopekit"), *question.command, "--json", "--root", str(root)]
    started = time.perf_counter()
    try:
        done = subprocess.run(command, input=question.stdin.encode(), stdout=subprocess.PIPE, timeout=limit)
    except subprocess.TimeoutExpired:
        return Asked(question, limit, None)
    seconds = time.perf_counter() - started
    return Asked(question, seconds, json.loads(done.stdout) if done.stdout else {"error": {"code": "crashed"}})


class Server:
    """A `scopekit mcp` process, started when it is needed and again after a late call."""

    def __init__(self, root: Path, limit: float, warm_up: Question) -> None:
        self._root, self._limit, self._warm_up = root, limit, warm_up
        self._running: ExitStack | None = None

    def start(self) -> None:
        if self._running:
            return
        self._running = ExitStack()
        others = _children()
        self._client = self._running.enter_context(mcp_client(self._root))
        self._started = _children() - others
        self.first = self._call(self._warm_up)

    def ask(self, question: Question) -> Asked:
        self.start()
        asked = self._call(question)
        if asked.reply is None:
            self.close()
        return asked

    def megabytes(self) -> tuple[float, float]:
        """Resident now, and at the peak. Linux only."""
        (pid,) = self._started
        kilobytes = dict(re.findall(r"(Vm\w+):\s+(\d+)", Path(f"/proc/{pid}/status").read_text()))
        return int(kilobytes["VmRSS"]) / 1024, int(kilobytes["VmHWM"]) / 1024

    def close(self) -> None:
        if self._running:
            self._running.close()
        self._running = None

    def _call(self, question: Question) -> Asked:
        started = time.perf_counter()
        pending = self._client.start(question.tool, **question.arguments)
        try:
            reply = pending.result(self._limit)
        except TimeoutError:
            pending.cancel()
            return Asked(question, self._limit, None)
        return Asked(question, time.perf_counter() - started, reply)


def _children() -> set[int]:
    """The MCP client does not tell which process it started."""
    found = set()
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{os.getpid()}\n" in status.read_text(errors="replace"):
                found.add(int(status.parent.name))
    return found
