"""Time things side by side.

Invariant: the things compared take turns, so a machine that is busy or speeding up treats them alike. A figure is a
median, and a target is a ratio to a yardstick from the same run.
"""

import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

PYTHON_START = [sys.executable, "-c", "pass"]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program is compiled once, not on every run.


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of the process and its workers. For a call, of this process only."""
    megabytes: float = 0
    """The peak of the largest single process."""


def program(name: str) -> str:
    """A program's path, preferring the one installed beside this interpreter."""
    found = shutil.which(name, path=os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]))
    return found or sys.exit(f"This benchmark needs `{name}` on the PATH.")


def run(command: Sequence[object], stdin: bytes = b"", exit_codes: Sequence[int] = (0,)) -> Cost:
    """Time a whole process. An unexpected exit code stops the benchmark: a failure is always quick."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert process.stdin
    with process.stdin:
        process.stdin.write(stdin)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in exit_codes:
        sys.exit(f"{command} exited with {process.returncode}.")
    return Cost(
        seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    )


def run_apart(command: Sequence[object]) -> Cost:
    """`run`, from a small process: a child's peak memory starts at its parent's size."""
    launcher = "import sys; from benchmarks.timing import run; print(*run(sys.argv[1:]))"
    return Cost(*map(float, subprocess.check_output([sys.executable, "-c", launcher, *map(str, command)]).split()))


def call(function: Callable[[], object]) -> Cost:
    started, cpu_started = time.perf_counter(), time.process_time()
    function()
    return Cost(time.perf_counter() - started, time.process_time() - cpu_started)


def in_turns(trials: Mapping[str, Callable[[], Cost]], rounds: int, warm_up: int = 1) -> dict[str, Cost]:
    """Each trial's median cost. A trial may prepare itself before it calls `run` or `call`."""
    costs: dict[str, list[Cost]] = {name: [] for name in trials}
    for _ in range(warm_up + rounds):
        for name, trial in trials.items():
            costs[name].append(trial())
    return {name: Cost(*map(statistics.median, zip(*taken[warm_up:], strict=True))) for name, taken in costs.items()}


def report(costs: Mapping[str, Cost], yardstick: str, targets: Mapping[str, float] | None = None) -> None:
    """Print each cost with its ratio to the yardstick's, and whether that meets its target."""
    print(f"\n{'':44}{'wall ms':>10}{'cpu ms':>10}{'peak MB':>9}{'by cpu':>8}{'ratio':>8}  target")
    for name, cost in costs.items():
        ratio = cost.seconds / costs[yardstick].seconds
        target = (targets or {}).get(name)
        verdict = "" if target is None else f"  <= {target}x {'met' if ratio <= target else 'MISSED'}"
        process = ""
        if cost.megabytes and costs[yardstick].megabytes:
            by_cpu = cost.cpu_seconds / costs[yardstick].cpu_seconds
            process = f"{cost.cpu_seconds * 1000:10.1f}{cost.megabytes:9.0f}{by_cpu:7.2f}x"
        print(f"{name:44}{cost.seconds * 1000:10.1f}{process:27}{ratio:7.2f}x{verdict}", flush=True)
