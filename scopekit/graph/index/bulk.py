"""Parse many files on all cores.

Invariant: workers only fill the store, so one that dies loses time and nothing else. They are fresh interpreters,
since forking a server with threads is unsafe and `multiprocessing` would import the caller's script again.
"""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import accumulate

from scopekit.graph.index.disk import read_bytes
from scopekit.graph.index.store import SUMMARY, Store, pack
from scopekit.parsers.dialects import MAX_SOURCE_BYTES, summarize

FILES_PER_WORKER = 100  # Fewer are parsed before a new interpreter has started.
FILES_PER_WRITE = 64
MAX_WORKERS = 16


def worker_count(files: int) -> int:
    """Zero if this process would be as quick by itself."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    count = min(cores, MAX_WORKERS, files // FILES_PER_WORKER)
    return count if count > 1 else 0


@contextmanager
def workers_on(root: str, paths: list[str], count: int) -> Iterator[Iterator[int]]:
    """Have `count` workers store the summaries of `paths`. Gives the number done so far, until they end."""
    import subprocess

    # -P keeps the working directory, which may be the project, off the import path.
    command = [sys.executable, "-P", "-m", __name__, root]
    reading, writing = os.pipe()
    with open(reading, "rb") as reports, ExitStack() as stops:
        with open(writing, "wb") as sink:
            workers = [
                stops.enter_context(
                    subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sink, stderr=subprocess.DEVNULL)
                )
                for _ in range(count)
            ]
        for share, worker in enumerate(workers):
            stops.callback(worker.kill)
            assert worker.stdin
            with suppress(OSError), worker.stdin:  # A worker that has died.
                worker.stdin.write(os.fsencode("\0".join(paths[share::count])))
        yield accumulate(map(int, reports))


def parse_here(root: str, store: Store, paths: list[str]) -> Iterator[int]:
    """Store the summaries of `paths`, yielding the size of each batch."""
    for start in range(0, len(paths), FILES_PER_WRITE):
        rows = []
        for path in paths[start : start + FILES_PER_WRITE]:
            source = read_bytes(os.path.join(root, path), MAX_SOURCE_BYTES + 1)
            rows.append(pack(SUMMARY, path, source, summarize(path, source)))
        store.put(rows)
        yield len(rows)


if __name__ == "__main__":
    gc.set_threshold(100_000)
    for done in parse_here(sys.argv[1], Store(sys.argv[1]), os.fsdecode(sys.stdin.buffer.read()).split("\0")):
        os.write(1, b"%d\n" % done)
