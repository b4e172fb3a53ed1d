"""Time the hook as a whole process, and the guard and `owner` through a warm MCP server, on a large tree.

Usage: python -m benchmarks.guard_speed [--tree DIR] [--rounds N]
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import PYTHON_START, Cost, call, in_turns, program, report, run
from benchmarks.tree import add_tree_option, scratch_tree
from tests.support.mcp import mcp_client

FOLDER = "create-vite-9.4.1/template-react-ts/src"
PAGE, SHEET, SELECTOR = f"{FOLDER}/App.tsx", f"{FOLDER}/App.css", ".counter"
LONG_PAGE = "patternfly-react-core-6.7.0/src/components/Slider/Slider.tsx"
HOOK_TARGET, OWNER_TARGET = 5, 0.5


def hook(root: Path, when: str, tool: str, **given: str) -> Callable[[], Cost]:
    event = {"hook_event_name": f"{when}ToolUse", "cwd": str(root), "tool_name": tool, "tool_input": given}
    return partial(run, [program("scopekit"), "hook"], json.dumps(event).encode())


def edit(root: Path, path: str, old: str, new: str) -> Callable[[], Cost]:
    text = (root / path).read_text()
    assert old in text
    return hook(root, "Pre", "Write", file_path=str(root / path), content=text.replace(old, new, 1))


def set_scope(root: Path, path: str, needle: str) -> dict[str, str]:
    at = f"{path}:{(root / path).read_text().partition(needle)[0].count(chr(10)) + 1}"
    cost = run([program("scopekit"), "scope", "set", "--root", root, "--at", at])
    print(f"scope set --at {at}: {cost.seconds:.2f} s")
    return {"at": at}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tree_option(parser)
    parser.add_argument("--rounds", type=int, default=15)
    given = parser.parse_args()
    with scratch_tree(given.tree) as root:
        start = {"python -c pass": partial(run, PYTHON_START)}

        def time_hook(ordinary: dict[str, Callable[[], Cost]], others: dict[str, Callable[[], Cost]]) -> None:
            targets = dict.fromkeys(ordinary, HOOK_TARGET)
            report(in_turns(start | ordinary | others, given.rounds), "python -c pass", targets)

        own = edit(root, PAGE, "<button", '<button title="x"')
        time_hook({"no scope": own}, {})
        run([program("scopekit"), "index", "--root", root])
        set_scope(root, LONG_PAGE, "<div")
        time_hook({"the element, in a long file": edit(root, LONG_PAGE, "<div", '<div title="x"')}, {})
        target = set_scope(root, PAGE, "<button")
        ordinary = {
            "the element": own,
            "its rule": edit(root, SHEET, f"{SELECTOR} {{", f"{SELECTOR} {{ top: 0;"),
            "a neighbour (denied)": edit(root, PAGE, "<h1", '<h1 title="x"'),
            "another file (denied)": edit(root, LONG_PAGE, "<div", '<div title="x"'),
            "before a shell command": hook(root, "Pre", "Bash", command="npm test"),
        }
        others = {
            "another rule (denied, by the graph)": edit(root, SHEET, ".hero {", ".hero { top: 0;"),
            "after a shell command (checks every file)": hook(root, "Post", "Bash", command="npm test"),
        }
        time_hook(ordinary, others)
        with mcp_client(root) as client:
            files = {PAGE: (root / PAGE).read_text().replace("<button", '<button title="x"', 1)}
            assert client.call("owner", selector=SELECTOR)["elements"]
            assert client.call("guard", target=target, files=files)["verdict"] == "allow"
            trials = {
                "rg": partial(run, [program("rg"), "-n", SELECTOR[1:], root]),
                "MCP owner": partial(call, partial(client.call, "owner", selector=SELECTOR)),
                "MCP guard": partial(call, partial(client.call, "guard", files=files)),
                "MCP guard with a target": partial(call, partial(client.call, "guard", target=target, files=files)),
            }
            report(in_turns(trials, given.rounds, warm_up=3), "rg", {"MCP owner": OWNER_TARGET})


if __name__ == "__main__":
    main()
