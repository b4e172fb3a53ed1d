"""The reference pages keep up with the product."""

import inspect
import re
import shutil
import subprocess
import sys
from importlib import import_module

import scopekit
from scopekit.cli import COMMANDS
from tests.support.environment import REPOSITORY
from tests.support.mcp import mcp_client
from tests.support.projects import EXAMPLES, read_project, run_cli, write_project


def section(page, title):
    return re.search(rf"(?ms)^## {title}\n(.*?)(?=^## |\Z)", (REPOSITORY / "docs" / page).read_text("utf-8"))[1]


def test_every_command_is_named_with_flags_that_exist(tmp_path):
    rows = dict(re.findall(r"(?m)^\| `scopekit (\w+)([^`]*)`", section("reference.md", "Commands")))
    assert set(rows) == set(COMMANDS)
    for name, usage in rows.items():
        shown = run_cli(tmp_path, name, "--help")
        assert shown.code == 0
        assert set(re.findall(r"--[\w-]+", usage)) <= set(re.findall(r"--[\w-]+", shown.stdout))


def test_every_tool_is_named_and_described(tmp_path):
    with mcp_client(write_project(tmp_path, {})) as client:
        tools = client.tools()
    assert set(re.findall(r"`(\w+)`", section("reference.md", "MCP tools"))) == set(tools)
    assert all(tool.description and tool.annotations for tool in tools.values())


def test_every_method_and_result_type_of_the_api_is_named():
    methods = section("python-api.md", "Methods")
    public = {name for name in dir(scopekit.Project) if not name.startswith("_")}
    assert set(re.findall(r"(?m)^\| `(\w+)\(", methods)) == public - {"close", "fresh"}
    assert set(re.findall(r"[`\[]([A-Z]\w+)", methods)) - {"None"} <= set(scopekit.__all__)
    for name, listed in re.findall(r"(?m)^\| `(\w+)\((.*?)\)`", methods):
        parameters = inspect.signature(getattr(scopekit.Project, name)).parameters
        assert ["self", *re.findall(r'(?<!")\b\w+', listed)] == list(parameters)
    assert all(getattr(scopekit, name).__name__ == name for name in scopekit.__all__)


def test_every_limit_is_a_constant_with_the_value_given():
    table = section("architecture.md", "Limits")
    rows = re.findall(r"(?m)^\|[^|]+\| ([\d,]*) ?\| `(\w+)` \| `([\w/]+)\.py`", table)
    assert len(rows) == table.count(".py`") > 0
    for value, name, path in rows:
        actual = getattr(import_module(f"scopekit.{path.replace('/', '.')}"), name)
        assert value in ("", f"{actual:,}"), name


def test_the_python_example_runs_and_leaves_the_source_as_it_was(tmp_path):
    root = shutil.copytree(EXAMPLES / "bakery", tmp_path / "bakery", ignore=shutil.ignore_patterns("node_modules"))
    before = read_project(root)
    example = re.search(r"(?s)```python\n(.*?)```", (REPOSITORY / "docs/python-api.md").read_text("utf-8"))[1]
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=root, text=True)
    assert printed.startswith(re.search(r"# (src/.*)", example)[1])
    assert "teal" in printed
    assert "outside-scope" in printed
    assert read_project(root) == before
