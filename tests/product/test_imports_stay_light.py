"""Start-up is most of the time of the hook and of a one-shot query, and each of these libraries would double it."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.projects import run_cli, write_project

HEAVY = {"networkx", "pydantic", "libcst", "mcp", "rich"}
APP = {
    "App.jsx": 'import "./app.css";\nexport const App = () => <main><b className="tag">New</b><i /></main>;\n',
    "app.css": ".tag { color: red }\n",
    "page.py": 'from dash import html\nlayout = html.Div(className="page")\n',
    ".gitignore": "*.log\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("app"), APP)
    assert run_cli(root, "index").code == run_cli(root, "scope", "set", "--selector", ".tag").code == 0
    return root


def imported(root, *arguments, stdin=""):
    command = [sys.executable, "-X", "importtime", "-m", "scopekit", *arguments]
    done = subprocess.run(command, cwd=root, input=stdin, capture_output=True, text=True, check=True)
    modules = set(re.findall(r"(?m)^import time:.*\| +([\w.]+)$", done.stderr))
    assert "scopekit.cli" in modules
    return modules


@pytest.mark.parametrize("arguments", [("owner", "b"), ("impact", "App"), ("locate", "--at", "App.jsx:2:32", "--json")])
def test_a_warm_query(root, arguments):
    assert not imported(root, *arguments) & HEAVY


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse", "UserPromptSubmit"])
@pytest.mark.parametrize(
    ("file", "old", "new"), [("App.jsx", "New", "Old"), ("App.jsx", "<i", "<u"), ("app.css", "red", "tan")]
)
def test_the_hook(root, event, file, old, new):
    edit = {"file_path": str(root / file), "old_string": old, "new_string": new}
    payload = {"hook_event_name": event, "cwd": str(root), "tool_name": "Edit", "tool_input": edit}
    assert not imported(root, "hook", stdin=json.dumps(payload)) & HEAVY
