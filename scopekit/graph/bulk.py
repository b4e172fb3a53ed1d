"""Parse many files on all cores.

Invariant: workers only fill the store, so one that dies loses time and nothing else. They are fresh interpreters,
since forking a server with threads is unsafe and `multiprocessing` would import the caller's script again.
"""

import gc
import os
import sys
from collections.abc import Callable, Iterator

from scopekit.graph.disk import read_bytes
from scopekit.graph.store import SUMMARY, Store, pack
from scopekit.parsers.dialects import MAX_SOURCE_BYTES, summarize

FILES_PER_WORKER = 100  # Fewer are parsed before a new interpreter has started.
FILES_PER_WRITE = 64
MAX_WORKERS = 16


def worker_count(files: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, MAX_WORKERS, files // FILES_PER_WORKER))


def parse_all(root: str, store: Store, paths: list[str], progress: Callable[[int, int], None]) -> None:
    """Put the summaries of `paths` into the store. This process takes a share, and reports by it."""
    import subprocess

    count = worker_count(len(paths)) if store.database.persistent else 1
    # -P keeps the working directory, which may be the project, off the import path.
    command = [sys.executable, "-P", "-m", __name__, root]
    workers = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for _ in range(1, count)
    ]
    try:
        for share, worker in enumerate(workers, 1):
            assert worker.stdin
            try:
                with worker.stdin:
                    worker.stdin.write(os.fsencode("\0".join(paths[share::count])))
            except BrokenPipeError:
                continue
        for done in _parse_share(root, store, paths[::count]):
            progress(min(done * count, len(paths) - 1), len(paths))
        for worker in workers:
            worker.wait()
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
    progress(len(paths), len(paths))


def _parse_share(root: str, store: Store, paths: list[str]) -> Iterator[int]:
    for start in range(0, len(paths), FILES_PER_WRITE):
        rows = []
        for path in paths[start : start + FILES_PER_WRITE]:
            source = read_bytes(os.path.join(root, path), MAX_SOURCE_BYTES + 1)
            rows.append(pack(SUMMARY, path, source, summarize(path, source)))
        store.put(rows)
        yield start + len(rows)


if __name__ == "__main__":
    gc.set_threshold(100_000)
    for _ in _parse_share(sys.argv[1], Store(sys.argv[1]), os.fsdecode(sys.stdin.buffer.read()).split("\0")):
        pass
