"""The hook as a process, on each host's payloads."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.projects import run_cli
from tests.support.scopes import CSS, PAGE, shop, write_edits

HOSTS = {"claude": {"session_id": "s"}, "codex": {"turn_id": "t"}, "cursor": {"cursor_version": "3"}}
EVERY_GAP = {"old_string": "4px", "new_string": "0", "replace_all": True}
DELETION = "*** Begin Patch\n*** Delete File: auth.js\n*** End Patch"
RENAME = "*** Begin Patch\n*** Update File: app.css\n*** Move to: b.css\n*** End Patch"


@pytest.fixture(scope="module")
def scoped(tmp_path_factory):
    return with_scope(shop(tmp_path_factory.mktemp("a shop")))


def with_scope(root):
    assert run_cli(root, "scope", "set", "--selector", ".badge").code == 0
    return root


def hook(cwd, payload, python=("-m", "scopekit", "hook")):
    stdin = payload if isinstance(payload, str) else json.dumps(payload)
    environment = {key: value for key, value in os.environ.items() if not key.endswith("_PROJECT_DIR")}
    command = [sys.executable, *python]
    return subprocess.run(command, input=stdin, cwd=cwd, env=environment, capture_output=True, text=True)


def event(host, root, tool, given, when="Pre"):
    name = f"{when.lower() if host == 'cursor' else when}ToolUse"
    return HOSTS[host] | {"hook_event_name": name, "cwd": str(root / "src"), "tool_name": tool, "tool_input": given}


def edit_event(host, root, path, old, new):
    text = (root / path).read_text()
    if host == "claude":
        return event(host, root, "Edit", {"file_path": str(root / path), "old_string": old, "new_string": new})
    if host == "cursor":
        return event(host, root, "Write", {"file_path": str(root / path), "content": text.replace(old, new)})
    line = next(line for line in text.split("\n") if old in line)
    patch = f"*** Begin Patch\n*** Update File: ../{path}\n@@\n-{line}\n+{line.replace(old, new)}\n*** End Patch\n"
    return event(host, root, "apply_patch", {"command": patch})


def decision(root, payload, **options):
    """The verdict and its message, read as that payload's host would read them."""
    done = hook(root.parent, payload, **options)
    assert (done.returncode, done.stderr) == (0, "")
    if "cursor_version" in payload:
        reply = json.loads(done.stdout)
        return reply.get("permission"), reply.get("agent_message")
    if not done.stdout:
        return None, None
    reply = json.loads(done.stdout)["hookSpecificOutput"]
    return reply["permissionDecision"], reply["permissionDecisionReason"]


@pytest.mark.parametrize("host", HOSTS)
def test_each_host_is_answered_in_its_dialect_and_never_with_allow(scoped, host):
    assert decision(scoped, edit_event(host, scoped, PAGE, ">New<", ">Old<")) == (None, None)
    verdict, message = decision(scoped, edit_event(host, scoped, PAGE, "Fish", "Cod"))
    assert verdict == "deny"
    assert f"{PAGE}:11: outside-scope" in message
    verdict, message = decision(scoped, edit_event(host, scoped, CSS, "teal", "red"))
    assert verdict == ("ask" if host == "claude" else "deny")
    assert f"{PAGE}:11 <h1>" in message
    assert ("--accept shared-token" in message) == (host != "claude")


@pytest.mark.parametrize(
    ("host", "tool", "given", "expected"),
    [
        ("claude", "Edit", {"file_path": "app.css", **EVERY_GAP}, "ask"),
        ("claude", "Edit", {"file_path": "app.css", "old_string": "4px", "new_string": "0"}, "deny"),
        ("claude", "Edit", {"file_path": "Page.jsx", "old_string": "> New<", "new_string": ">Old<"}, "deny"),
        ("claude", "MultiEdit", {"file_path": "Page.jsx", "edits": [{"old_string": "New", "new_string": "Old"}]}, None),
        ("claude", "Write", {"file_path": "../.design/scope/active.json", "content": "{}"}, "deny"),
        ("claude", "NotebookEdit", {"notebook_path": "a.ipynb", "new_source": "x"}, "deny"),
        ("claude", "Edit", {"file_path": 3}, "deny"),
        ("claude", "Read", {"file_path": "auth.js"}, None),
        ("claude", "Bash", {"command": "npm test && scopekit scope check && git status"}, None),
        ("claude", "Bash", {"command": "python -m scopekit --json scope 'clear'"}, "ask"),
        ("claude", "Bash", {"command": "scopekit apply --yes fix.diff"}, "ask"),
        ("codex", "Bash", {"command": "rm -r ../.design"}, "deny"),
        ("codex", "Bash", {"command": f"apply_patch <<'E'\n{DELETION}\nE"}, "deny"),
        ("codex", "apply_patch", {"command": RENAME}, "deny"),
        ("cursor", "Shell", {"command": "scopekit scope widen"}, "deny"),
        ("cursor", "Delete", {"file_path": "auth.js"}, "deny"),
    ],
)
def test_tool_calls(scoped, host, tool, given, expected):
    assert decision(scoped, event(host, scoped, tool, given))[0] == expected


def test_an_edit_written_with_lf_is_judged_in_a_crlf_file(tmp_path):
    root = shop(tmp_path)
    write_edits(root, (PAGE, "\n", "\r\n"))
    assert decision(with_scope(root), edit_event("claude", root, PAGE, "New</span>\n", "\nOld</span>\n"))[0] is None


@pytest.mark.parametrize("payload", ["", "{", "[]", "[" * 5000])
def test_bad_input_blocks_only_while_a_scope_is_active(scoped, tmp_path, payload):
    assert hook(scoped, payload).returncode == 2
    done = hook(tmp_path, payload)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_with_no_scope_it_stays_out_of_the_way(tmp_path):
    assert decision(shop(tmp_path), edit_event("claude", tmp_path, PAGE, "Fish", "Cod")) == (None, None)


@pytest.mark.parametrize("content", ["{", '{"version": 99}'])
def test_a_scope_that_cannot_be_read_refuses_and_says_how_to_recover(tmp_path, content):
    root = with_scope(shop(tmp_path))
    (root / ".design/scope/active.json").write_text(content)
    verdict, message = decision(root, edit_event("claude", root, PAGE, ">New<", ">Old<"))
    assert verdict == "deny"
    assert "clear" in message
    assert run_cli(root, "scope", "clear").code == 0


def test_running_out_of_time_refuses(scoped):
    stalled = (
        "import time, scopekit.hook.run as hook, scopekit.hook.answers as answers;"
        "hook.DEADLINE_SECONDS = 0.05; answers.before_tool = lambda *_: time.sleep(60); hook.run([])"
    )
    assert decision(scoped, edit_event("claude", scoped, PAGE, ">New<", ">Old<"), python=["-c", stalled])[0] == "deny"


@pytest.mark.parametrize("edit", [(PAGE, ">New<", ">Old<"), (CSS, ".badge {", ".badge { top: 0;")])
def test_an_ordinary_edit_loads_no_graph_and_nothing_heavy(scoped, edit):
    listing = "import sys; from scopekit.cli import main; main(['hook']); print(*sys.modules)"
    loaded = hook(scoped, edit_event("claude", scoped, *edit), python=["-c", listing]).stdout.split()
    assert "scopekit.guard.judge" in loaded
    assert not {"scopekit.graph.project", "sqlite3", "pydantic", "networkx", "libcst", "mcp", "filelock"} & set(loaded)


@pytest.mark.parametrize("host", HOSTS)
def test_a_write_by_a_shell_is_reported_afterwards_and_once(tmp_path, host):
    root = with_scope(shop(tmp_path))
    write_edits(root, (PAGE, ">New<", ">Old<"), ("src/auth.js", "false", "true"))
    after = event(host, root, "Shell" if host == "cursor" else "Bash", {"command": "sed -i …"}, "Post")
    reply = json.loads(hook(root, after).stdout)
    told = reply["additional_context"] if host == "cursor" else reply["hookSpecificOutput"]["additionalContext"]
    assert "src/auth.js" in told
    assert "auth" not in hook(root, after).stdout


def test_a_prompt_gets_the_designs_new_activity(tmp_path):
    root = shop(tmp_path, **{"designs/active.json": '{"name": "demo"}'})
    (root / "designs/demo").mkdir()
    (root / "designs/demo/events.jsonl").write_text('{"at": "2030-01-01T00:00:00.000Z", "type": "comment.sent"}\n')
    prompt = {"hook_event_name": "UserPromptSubmit", "cwd": str(root / "src"), "prompt": "go"}
    assert hook(root, prompt).stdout.startswith('<design-space-activity design="demo">')
    (root / "designs/active.json").write_text("{")
    assert hook(root, prompt).returncode == 0
