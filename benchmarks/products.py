"""Speed and memory on real products: seeded questions, each new to the process that answers it.

    python -m benchmarks.products CHECKOUT... [--count 50] [--seed 1] [--only mcp,process,memory] [--limit 20]

Each part works on a temporary copy, with a new complete index, so that nothing is kept from another part.
A "start" is the quickest start of a bare Python in the same part.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.product_calls import Asked, Server, ask_process
from benchmarks.product_questions import Checkout, Question
from benchmarks.timing import program, run
from benchmarks.tree import clear_index

Results = dict[str, list[Asked]]
BARE_PYTHON = [sys.executable, "-S", "-c", "pass"]
QUERIES = ("locate", "owner")
OTHERS = ("scope set", "guard", "edit --dry-run", "impact")
MAX_OF_RG, MAX_OF_WARM = 0.5, 2
MAX_P95_STARTS = {"mcp": 20, "process": 40}
MAX_STARTS = 200
MAX_MEGABYTES, MAX_GROWTH_PERCENT = 300, 20
WRITING_SHARE, SETTLING_SHARE = 0.25, 0.2
REVERT = Question("revert", {}, ("revert",))


@contextmanager
def scratch_copy(checkout: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="scopekit-benchmark-") as scratch:
        os.environ["SCOPEKIT_CACHE_DIR"] = os.path.join(scratch, "cache")
        root = Path(scratch, "tree").resolve()
        shutil.copytree(checkout, root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".design"))
        subprocess.run([program("git"), "init", "--quiet", root], check=True)  # Else rg heeds no `.gitignore`.
        yield root


def figure(value: float, unit: str, target: float) -> str:
    return f"{value:8.2f} {unit:7}<= {target:<4}{'met' if value <= target else 'MISSED':7}"


def row(name: str, asked: list[Asked], *figures: str) -> None:
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in Counter(a.outcome for a in asked).most_common())
    print(f"  {name:22}{median(asked) * 1000:8.1f} ms{''.join(figures)} {outcomes}", flush=True)


def median(asked: list[Asked]) -> float:
    return statistics.median(each.seconds for each in asked)


def is_first(asked: Asked) -> bool:
    firsts = (asked.reply or {}).get("candidates", [])[:1]
    return any(asked.question.about and asked.question.about.at == "{file}:{line}:{column}".format(**c) for c in firsts)


def serve(checkout: Checkout, limit: float) -> closing[Server]:
    warm_up = {"mention": "<mentioned-element>\ndom: div › hr.warm-up\n</mentioned-element>"}
    return closing(Server(checkout.root, limit, Question("locate", {"evidence": warm_up}, ("locate",))))


def time_queries(checkout: Checkout, server: Server, count: int) -> Results:
    results: Results = defaultdict(list)
    # Dealt in turns, so that a small app has as many questions left for after an edit.
    samples = {name: list(islice(checkout.questions(name, "mcp"), 2 * count)) for name in QUERIES}
    searches = []
    for name, sample in samples.items():
        for question in sample[::2]:
            searches.append(run([program("rg"), "-n", "warm-up", checkout.root], exit_codes=(0, 1)).seconds)
            results[name].append(server.ask(question))
    # All warm questions come first: were an edit to drop everything, they would be slowed too, and hide it.
    for name, sample in samples.items():
        for question in sample[1::2]:
            own = question.about and question.about.file
            other = next((each for each in checkout.shuffled(str(question)) if each.file != own), checkout.elements[0])
            server.start()
            (checkout.root / other.file).write_bytes(checkout.edited(other))
            results[f"{name} after an edit"].append(server.ask(question))
            (checkout.root / other.file).write_bytes(checkout.sources[other.file])
            server.ask(server.first.question)  # Catches up, so that the next question meets one edit only.
    search = statistics.median(searches or [math.nan])
    print(f"  {'rg':22}{search * 1000:8.1f} ms")
    for name, asked in results.items():
        warm = median(results[name.split()[0]])
        ratio = (warm / search, "x rg", MAX_OF_RG) if name in QUERIES else (median(asked) / warm, "x warm", MAX_OF_WARM)
        is_cut_off = name not in QUERIES and any(each.reply is None for each in results[name.split()[0]])
        row(name, asked, " no ratio, as a warm call was late:" if is_cut_off else figure(*ratio))
    if located := results.get("locate", []) + results.get("locate after an edit", []):
        print(f"  locate puts the sampled element first in {sum(map(is_first, located))} of {len(located)}")
    return results


def time_others(checkout: Checkout, ask: Callable[[Question], Asked], part: str, count: int) -> Results:
    samples = {name: list(islice(checkout.questions(name, part), count)) for name in OTHERS}
    samples |= {name: [question] for name, question in checkout.most_used().items()}
    results: Results = defaultdict(list)
    starts = [run(BARE_PYTHON).seconds for _ in range(9)]
    for name, sample in samples.items():
        for question in sample:
            starts.append(run(BARE_PYTHON).seconds)
            results[name].append(ask(question))
            if question.tool == "scope":  # Over MCP, only the user can replace or clear a scope.
                run([program("scopekit"), "scope", "clear", "--root", checkout.root])
    print(f"  {'a start':22}{min(starts) * 1000:8.1f} ms")
    for name, asked in results.items():
        taken = sorted(each.seconds / min(starts) for each in asked)
        p95 = taken[math.ceil(0.95 * len(taken)) - 1]
        row(name, asked, figure(p95, "p95", MAX_P95_STARTS[part]), figure(taken[-1], "max", MAX_STARTS))
    return results


def over_mcp(checkout: Checkout, given: argparse.Namespace) -> Results:
    with serve(checkout, given.limit) as server:
        server.start()
        row("first question", [server.first])
        return time_queries(checkout, server, given.count) | time_others(checkout, server.ask, "mcp", given.count)


def as_processes(checkout: Checkout, given: argparse.Namespace) -> Results:
    return time_others(checkout, partial(ask_process, checkout.root, limit=given.limit), "process", given.count)


def writes(checkout: Checkout) -> Iterator[Question]:
    """Edits that are seldom declined: of DOM elements, in every instance."""
    for question in checkout.questions("edit --dry-run", "writes"):
        if question.about and question.about.tag:
            arguments = question.arguments | {"dry_run": False, "reach": "all"}
            yield question._replace(arguments=arguments, command=(*question.command[:-1], "--reach", "all"))


def memory(checkout: Checkout, given: argparse.Namespace) -> Results:
    kinds = [name for name in QUERIES + OTHERS if name != "scope set"]
    reads = cycle([cycle(checkout.questions(name, "memory")) for name in kinds])
    edits, written = cycle(writes(checkout)), 0
    calls: list[Asked] = []
    sizes: list[tuple[float, float]] = []
    with serve(checkout, given.limit) as server:
        while len(calls) < given.calls:
            if calls and calls[-1].question.tool == "edit" and (calls[-1].reply or {}).get("transaction"):
                question, written = REVERT, written + 2
            else:
                edit = next(edits, None) if written < WRITING_SHARE * len(calls) else None
                if not (question := edit or next(next(reads), None)):
                    continue
            calls.append(server.ask(question))
            if calls[-1].reply is None:
                print(f"  MISSED: call {len(calls)} was late, so the figures stop before it")
                break
            sizes.append(server.megabytes())
    row(f"{len(calls)} calls, {written} write", calls)
    if sizes:
        print(f"  {'peak':33}{figure(sizes[-1][1], 'MB', MAX_MEGABYTES)}")
    if len(sizes) > (settled := max(1, round(SETTLING_SHARE * given.calls))):
        before, after = sizes[settled - 1][0], sizes[-1][0]
        growth = figure(100 * (after / before - 1), "%", MAX_GROWTH_PERCENT)
        print(f"  {f'growth from call {settled}':33}{growth} {before:.0f} to {after:.0f} MB")
    return {"call": calls}


PARTS = {"mcp": over_mcp, "process": as_processes, "memory": memory}


def measure(root: Path, given: argparse.Namespace) -> None:
    checkout = Checkout(root, given.seed)
    print(f"{len(checkout.sources)} source files, {len(checkout.elements)} elements")
    for part in [name for name in PARTS if name in given.only and checkout.elements]:
        clear_index()
        index = run([program("scopekit"), "index", "--root", root])
        print(f"{part}, after an index of {index.seconds:.1f} s. Times are medians; p95 and max are in starts.")
        results = PARTS[part](checkout, given)
        everything = [(name, each) for name, asked in results.items() for each in asked]
        for name, each in sorted(everything, key=lambda pair: -pair[1].seconds)[: given.slowest]:
            print(f"    slow: {each.seconds * 1000:6.0f} ms, {name}, {each.outcome}: {each.question}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", type=Path, nargs="+", metavar="CHECKOUT")
    parser.add_argument("--count", type=int, default=50, help="elements for each operation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=lambda names: names.split(","), default=list(PARTS), help=",".join(PARTS))
    parser.add_argument("--calls", type=int, default=1000, help="for the memory part, which needs Linux")
    parser.add_argument("--limit", type=float, default=20, help="seconds after which a call is ended")
    parser.add_argument("--slowest", type=int, default=5, help="questions to print for each part")
    given = parser.parse_args()
    if unknown := set(given.only) - set(PARTS):
        parser.error(f"--only takes {', '.join(PARTS)}, not {', '.join(unknown)}")
    if missing := [str(path) for path in given.checkouts if not path.is_dir()]:
        parser.error(f"not a folder: {', '.join(missing)}")
    for path in given.checkouts:
        print(f"\n{path.resolve().name}: ", end="", flush=True)
        with scratch_copy(path) as root:
            measure(root, given)


if __name__ == "__main__":
    main()
