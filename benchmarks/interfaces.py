"""Every feature through every interface, on one app: alone, beside the large tree, and beside ten copies of it.

    python -m benchmarks.interfaces [--tree DIR] [--copies 0 1 10]

The questions and their answers are the same at each size, so any growth is the cost of the rest of the project.
"""

import argparse
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from difflib import unified_diff
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.timing import PYTHON_START, Cost, call, in_turns, program, run, run_apart
from benchmarks.tree import add_tree_option, clear_index, scratch_tree
from scopekit import Project
from tests.support.mcp import McpClient, mcp_client
from tests.support.projects import EXAMPLES

Trials = dict[str, Callable[[], Cost]]
COMPONENT, SELECTOR = "Hero", ".hero-title"
TARGET = {"selector": SELECTOR}
MENTION = {"mention": "<mentioned-element>\ndom: section.hero › h1.hero-title\n</mentioned-element>"}
FILE = "app/src/components/Hero.jsx"
OLD, NEW = "Slow bread", "Good bread"
GROWTH_TARGETS = {"index (CLI)": 12, "owner (MCP)": 2, "locate (MCP)": 2, "judge an edit (hook)": 2}


def through_python(project: Project, patch: str) -> Trials:
    features: dict[str, Callable[[], object]] = {
        "locate": lambda: project.locate(MENTION),
        "owner": lambda: project.owner(SELECTOR),
        "impact": lambda: project.impact(COMPONENT),
        "graph": lambda: project.graph(SELECTOR),
        "guard": lambda: project.guard(TARGET, patch),
        "scope show": project.scope,
        "scope check": project.check_scope,
        "apply": lambda: project.apply(TARGET, patch),
        "revert": project.revert,
        "edit": lambda: project.edit(TARGET, styles={"color": "red"}),
        "revert an edit": project.revert,
        "history": lambda: project.history(20),
    }
    return {f"{name} (Python)": partial(call, feature) for name, feature in features.items()}


def through_mcp(client: McpClient, patch: str) -> Trials:
    def use(tool: str, arguments: dict[str, Any]) -> None:
        reply = client.call(tool, **arguments)
        assert "error" not in reply, reply

    features: dict[str, tuple[str, dict[str, Any]]] = {
        "locate": ("locate", {"evidence": MENTION}),
        "owner": ("owner", TARGET),
        "impact": ("impact", {"name": COMPONENT}),
        "graph": ("graph", {"name": SELECTOR}),
        "guard": ("guard", {"target": TARGET, "patch": patch}),
        "scope show": ("scope", {}),
        "scope check": ("scope", {"action": "check"}),
        "apply": ("apply", {"target": TARGET, "patch": patch}),
        "revert": ("revert", {}),
        "edit": ("edit", {"target": TARGET, "styles": {"color": "red"}}),
        "revert an edit": ("revert", {}),
        "history": ("history", {}),
    }
    return {f"{name} (MCP)": partial(call, partial(use, *feature)) for name, feature in features.items()}


def through_cli(root: Path, patch: str) -> Trials:
    def use(*arguments: str, stdin: str = "") -> Callable[[], Cost]:
        return lambda: run([program("scopekit"), *arguments, "--root", root], stdin.encode())

    features = {
        "locate": use("locate", stdin=json.dumps(MENTION)),
        "owner": use("owner", SELECTOR),
        "impact": use("impact", COMPONENT),
        "graph": use("graph", SELECTOR),
        "guard": use("guard", "--selector", SELECTOR, stdin=patch),
        "scope show": use("scope"),
        "scope check": use("scope", "check"),
        "apply": use("apply", "--selector", SELECTOR, stdin=patch),
        "revert": use("revert"),
        "edit": use("edit", "--selector", SELECTOR, "--style", "color=red"),
        "revert an edit": use("revert"),
        "history": use("history"),
    }
    return {f"{name} (CLI)": feature for name, feature in features.items()}


def through_hook(root: Path) -> Trials:
    def on(event: str, tool: str, given: Mapping[str, str]) -> Callable[[], Cost]:
        payload = {"hook_event_name": event, "cwd": str(root), "tool_name": tool, "tool_input": given}
        return lambda: run([program("scopekit"), "hook"], json.dumps(payload).encode())

    edit = {"file_path": str(root / FILE), "old_string": OLD, "new_string": NEW}
    return {
        "judge an edit (hook)": on("PreToolUse", "Edit", edit),
        "check after a shell call (hook)": on("PostToolUse", "Bash", {"command": "ls"}),
        "a prompt (hook)": on("UserPromptSubmit", "", {}),
        "python -c pass": lambda: run(PYTHON_START),
    }


@contextmanager
def project_beside(tree: Path, copies: int) -> Iterator[Path]:
    root = tree.with_name(f"beside-{copies}")
    shutil.copytree(EXAMPLES / "bakery", root / "app", ignore=shutil.ignore_patterns("node_modules"))
    for copy in range(copies):
        shutil.copytree(tree, root / f"copy-{copy}", copy_function=os.link)
    yield root
    shutil.rmtree(root)


def measure(root: Path, rounds: int) -> dict[str, Cost]:
    clear_index()
    costs = {"index (CLI)": run_apart([program("scopekit"), "index", "--root", root])}
    before = (root / FILE).read_text()
    lines = before.splitlines(True), before.replace(OLD, NEW).splitlines(True)
    patch = "".join(unified_diff(*lines, f"a/{FILE}", f"b/{FILE}"))
    with Project(root, watch=True) as project, mcp_client(root) as client:
        project.set_scope(TARGET)
        for trials in (
            through_python(project, patch),
            through_mcp(client, patch),
            through_cli(root, patch),
            through_hook(root),
        ):
            # What follows a write is timed with that change to catch up on; the rest are timed warm.
            writes = {name: trials.pop(name) for name in list(trials) if name.startswith(("apply", "revert", "edit"))}
            costs |= in_turns(trials, rounds) | in_turns(writes, rounds)
    return costs


def print_table(sizes: Mapping[int, dict[str, Cost]]) -> None:
    def growth(figures: list[float]) -> str:
        return f"{figures[-1] / figures[-2]:9.1f}x" if len(figures) > 1 and figures[-2] else " " * 10

    def row(name: str, figures: list[float], cpu: list[float], target: float | None) -> None:
        goal = f"  <= {target}x" if target else ""
        print(f"{name:34}{''.join(f'{figure:12.1f}' for figure in figures)}{growth(figures)}{growth(cpu)}{goal}")

    print(f"\n{'wall ms':34}{''.join(f'{copies:6} trees' for copies in sizes)}{'growth':>10}{'by cpu':>10}")
    for name in next(iter(sizes.values())):
        taken = [costs[name] for costs in sizes.values()]
        cpu = [] if "MCP" in name else [cost.cpu_seconds for cost in taken]  # A call's is the client's alone.
        row(name, [cost.seconds * 1000 for cost in taken], cpu, GROWTH_TARGETS.get(name))
    row("index, peak MB of a process", [costs["index (CLI)"].megabytes for costs in sizes.values()], [], 12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tree_option(parser)
    parser.add_argument("--copies", type=int, nargs="+", default=[0, 1, 10], help="of the tree, for each size")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each feature")
    arguments = parser.parse_args()
    sizes = {}
    with scratch_tree(arguments.tree) as tree:
        for copies in arguments.copies:
            with project_beside(tree, copies) as root:
                sizes[copies] = measure(root, arguments.rounds)
    print_table(sizes)


if __name__ == "__main__":
    main()
