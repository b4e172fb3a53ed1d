"""Indexing and queries as whole processes on the large tree, beside ast-grep and ripgrep.

python -m benchmarks.queries [--tree DIR]
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from benchmarks.timing import Cost, in_turns, program, report, run
from benchmarks.tree import add_tree_option, clear_index, scratch_tree

# A class on one plain element, one that is handed to a much-used component, and one that is used across a package.
CLASSES = ("components-snackbar__icon", "components-snackbar__action", "block-editor-block-list__block")
BATCH_CASES = 40
MAX_MEGABYTES = 250
MAX_MILLISECONDS_A_CASE = 5


def cold(root: Path, rounds: int) -> None:
    def without_index(*arguments: str) -> Cost:
        clear_index()
        return run([program("scopekit"), *arguments, "--root", root])

    trials = {
        "ast-grep": lambda: run(
            [program("ast-grep"), "run", "-k", "jsx_attribute", "-l", "tsx", "--json=stream", root]
        ),
        **{f"first answer: .{name}": lambda name=name: without_index("owner", f".{name}") for name in CLASSES},
        "complete index": lambda: without_index("index"),
    }
    costs = in_turns(trials, rounds, warm_up=0)
    report(costs, "ast-grep", {name: 4 if name == "complete index" else 2 for name in list(trials)[1:]})
    peak = max(cost.megabytes for name, cost in costs.items() if name != "ast-grep")
    print(f"peak memory of a process: {peak:.0f} MB (target <= {MAX_MEGABYTES})")


def warm(root: Path, name: str, rounds: int) -> None:
    owner = [program("scopekit"), "owner", "--root", root]
    found = json.loads(subprocess.check_output([*owner, "--json", f".{name}"]))
    unrelated = root / "create-vite-9.4.1/template-lit/src/my-element.js"
    spellings: Iterator[str] = (f".{name}{' ' * spaces}" for spaces in count(1))

    def after_changing(path: Path) -> Callable[[], Cost]:
        def trial() -> Cost:
            with path.open("a") as file:
                file.write("\n")
            return run([*owner, f".{name}"])

        return trial

    trials = {
        "rg": lambda: run([program("rg"), "--line-number", name, root]),
        "owner, asked before": lambda: run([*owner, f".{name}"]),
        "owner, a new question": lambda: run([*owner, next(spellings)]),
        "owner, after another file changed": after_changing(unrelated),
        "owner, after the owning file changed": after_changing(root / found["elements"][0]["file"]),
    }
    print(f"\n.{name}: {len(found['elements'])} elements", end="")
    report(in_turns(trials, rounds), "rg", {trial: 3 if "changed" in trial else 2.5 for trial in list(trials)[1:]})


def mentions(root: Path) -> list[bytes]:
    """Elements from all over the tree, each with a class that is written out in its source."""
    pattern = r'<(div|span|button)\s+className="([a-z][\w-]*[-_][\w-]+)"'
    search = [
        program("rg"),
        "--no-filename",
        "--sort=path",
        "-o",
        "-r",
        "$1.$2",
        "-g",
        "!*.{test,stories,md}*",
        pattern,
    ]
    steps = list(dict.fromkeys(subprocess.check_output([*search, root], text=True).split()))
    blocks = (f"<mentioned-element>\ndom: {step}\n</mentioned-element>" for step in steps[:: len(steps) // BATCH_CASES])
    return [json.dumps({"mention": block}).encode() + b"\n" for block in blocks][:BATCH_CASES]


def batch(root: Path) -> None:
    cases = mentions(root)
    command = [program("scopekit"), "locate", "--batch", "--root", str(root)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        print(
            f"\nlocate --batch, {len(cases)} elements from all over the tree (target <= {MAX_MILLISECONDS_A_CASE} ms)"
        )
        for turn in ("first time", "again"):
            started = time.perf_counter()
            process.stdin.write(b"".join(cases))
            process.stdin.flush()
            statuses = [json.loads(process.stdout.readline())["status"] for _ in cases]
            each = (time.perf_counter() - started) * 1000 / len(cases)
            print(f"{turn:44}{each:10.1f} ms a case, {len(cases) - statuses.count('none')} found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tree_option(parser)
    parser.add_argument("--only", choices=("cold", "warm", "batch"))
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each command")
    arguments = parser.parse_args()
    with scratch_tree(arguments.tree) as root:
        if arguments.only in (None, "cold"):
            cold(root, arguments.rounds)
        if arguments.only != "cold":
            run([program("scopekit"), "index", "--root", root])
        for name in CLASSES if arguments.only in (None, "warm") else ():
            warm(root, name, arguments.rounds)
        if arguments.only in (None, "batch"):
            batch(root)


if __name__ == "__main__":
    main()
