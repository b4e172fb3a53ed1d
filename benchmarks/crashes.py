"""Kill, fail and race transactions, and check that a project always ends wholly before or wholly after.

Usage: python -m benchmarks.crashes [--seeds N]

A forked child dies by SIGKILL, or gets a disk error, at the nth system call that a transaction makes, for every n.
Half of the kills are followed by a second one, during recovery.
"""

import argparse
import errno
import os
import random
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from types import FrameType

import filelock  # noqa: F401 (loaded before any fork, so that importing it is not counted as steps)

from scopekit.errors import ScopekitError
from scopekit.transaction.change import Change, read_file
from scopekit.transaction.store import apply, history, recover, revert

STEPS = {"open", "write", "flush", "fsync", "replace", "unlink", "mkdir", "rmdir", "chmod", "symlink", "close"}
Tree = dict[str, tuple[bytes | None, int]]


def tree(root: Path) -> Tree:
    """Every file and folder with its mode. Of scopekit's own folder, only what should never be left there."""
    return {
        path.relative_to(root).as_posix(): (path.read_bytes() if path.is_file() else None, path.lstat().st_mode)
        for path in root.rglob("*")
        if ".design" not in path.parts or "tmp" in path.name or "pending" in path.name
    }


def make_project(root: Path, seed: int) -> list[Change]:
    """A few files, and changes that edit, create and delete some of them."""
    chance = random.Random(seed)
    changes = []
    for number in range(chance.randint(4, 6)):
        path = f"{chance.choice(['', 'src/', 'src/é ü/'])}file{number}.css"
        before = chance.randbytes(chance.randint(1, 20_000))
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(before)
        (root / path).chmod(chance.choice([0o644, 0o664, 0o755]))
        changes.append(Change(path, before, chance.randbytes(300) if number else None))
    (root / "link.css").symlink_to(changes[-1].path)
    changes[-1] = changes[-1]._replace(path="link.css")
    return [*changes, Change("new/deep/made.css", None, b"made")]


def in_child(action: Callable[[], object], step: int = -1, fault: str = "kill") -> bool:
    """Run `action` in a fork, with a fault at its `step`th system call. True if the fault was reached."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 7, -signal.SIGKILL), f"the child failed at step {step}"
        return status != 0
    calls, status = count(), 0

    def watch(frame: FrameType, event: str, called: object) -> None:
        nonlocal status
        ours = f"{os.sep}transaction{os.sep}" in frame.f_code.co_filename or frame.f_code.co_name == "makedirs"
        is_step = getattr(called, "__name__", "") in STEPS and not isinstance(getattr(called, "__self__", None), str)
        if event == "c_call" and ours and is_step and next(calls) == step:
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            status = 7
            if called is not os.rmdir:  # An empty folder that cannot be removed is left, and is no failure.
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    try:
        sys.setprofile(watch)
        action()
    except (ScopekitError, OSError):
        status = status or 1
    except BaseException:
        status = 1
    os._exit(status)


def interrupt_everywhere(seed: int, operation: str, fault: str, stride: int = 1) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for step in count(seed % stride, stride):
        with tempfile.TemporaryDirectory() as folder:
            root, model = Path(folder, "project"), Path(folder, "model")
            for place in (model, root):
                changes = make_project(place, seed)
                action: Callable[[], object] = partial(apply, str(place), changes)
                if operation != "apply":
                    action()
                    action = partial(revert, str(place))
                if operation == "replace":
                    action = partial(apply, str(place), [changes[1]._replace(after=b"other")], replaces="1")
                if place is model:
                    before = tree(model)
                    action()
            entries = history(str(root))
            if not in_child(action, step, fault):
                return outcomes
            if fault == "kill":
                if step % 2:
                    in_child(partial(recover, str(root)), random.Random(seed + step).randrange(25))
                recover(str(root))
            found = tree(root)
            # The history must agree with the files, or a later revert would undo the wrong thing.
            expected = before if history(str(root)) == entries else tree(model)
            outcomes["torn" if found != expected else "before" if found == before else "after"] += 1
    raise AssertionError


def race(writers: int, rounds: int) -> Counter[str]:
    """Each writer adds its own lines to three files at once, planning again when another got in first."""
    with tempfile.TemporaryDirectory() as root:
        names = ["a.css", "b.css", "c/d.css"]
        children = []
        for writer in range(writers):
            if child := os.fork():
                children.append(child)
                continue
            try:
                for turn in range(rounds):
                    while not _append(root, names, b"%d.%d\n" % (writer, turn)):
                        pass
            finally:
                os._exit(0)
        for child in children:
            os.waitpid(child, 0)
        contents = {read_file(root, name) or b"" for name in names}
        whole = len(contents) == 1 and len(set(contents.pop().split())) == writers * rounds
        done = len(history(root))
        for _ in range(done):
            revert(root)
        return Counter(transactions=done, torn=int(not whole or bool(tree(Path(root)))))


def _append(root: str, names: list[str], line: bytes) -> bool:
    found = {name: read_file(root, name) for name in names}
    try:
        apply(root, [Change(name, before, (before or b"") + line) for name, before in found.items()])
    except ScopekitError as error:
        if error.code != "file-changed":
            raise
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    results = {"8 writers at once": race(8, 10)}
    for fault in ("kill", "error"):
        for operation in ("apply", "revert", "replace"):
            runs = (interrupt_everywhere(seed, operation, fault) for seed in seeds)
            results[f"{fault} during {operation}"] = sum(runs, Counter())
    for name, outcomes in results.items():
        print(f"{name:22} {dict(outcomes) | {'torn': outcomes['torn']}}")
    return int(any(outcomes["torn"] for outcomes in results.values()))


if __name__ == "__main__":
    sys.exit(main())
