"""`scopekit index`: parse the whole project now, so that no later query has to."""

import sys
import time
from argparse import ArgumentParser, Namespace

from scopekit.cli.common import print_json
from scopekit.graph.index.cache import cache_folder
from scopekit.graph.index.index import Index
from scopekit.graph.index.root import find_root
from scopekit.graph.resolve.packages import Packages


def configure_index(parser: ArgumentParser) -> None:
    parser.add_argument("--problems", action="store_true", help="also list the files that could not be fully read")


def run_index(arguments: Namespace) -> int:
    started = time.monotonic()
    index = Index(find_root(arguments.root))
    parsed = _build_with_progress(index) if sys.stderr.isatty() else index.build()
    seconds = round(time.monotonic() - started, 2)
    problems = _problems(index) if arguments.problems else []
    if arguments.json:
        report = {"root": index.root, "cache": cache_folder(index.root), "files": len(index.files), "parsed": parsed}
        print_json(report | {"seconds": seconds} | ({"problems": problems} if arguments.problems else {}))
        return 0
    for problem in problems:
        print("{file}:{line}: {message} [{code}]".format_map(problem))
    print(f"Indexed {len(index.files):,} files in {index.root} ({parsed:,} parsed, {seconds} s).")
    return 0


def _problems(index: Index) -> list[dict[str, object]]:
    faults = [(path, fault) for path in index.files for fault in index.summary(path).diagnostics]
    return [{"file": path, **fault._asdict()} for path, fault in Packages(index).faults(index.files) + faults]


def _build_with_progress(index: Index) -> int:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Indexing", total=None)
        return index.build(lambda done, total: bar.update(task, completed=done, total=total))
