import json
import os
import shlex
import subprocess
import tomllib

import json5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.agents import jsonc
from scopekit.cli import main
from tests.support.projects import read_project, run_cli, write_project

ALL = ("claude", "codex", "cursor")
THEIR_SETTINGS = {
    ".mcp.json": b'\xef\xbb\xbf{\r\n\t"mcpServers": {\r\n\t\t"caf\xc3\xa9": {"command": "x", "a": "&"}\r\n\t}\r\n}',
    ".claude/settings.json": b"""{
    "permissions": {"allow": ["Bash(ls:*)"]},
    "hooks": {
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
        ]
    }
}
""",
    ".cursor/mcp.json": b'// Ours.\n{\n  "mcpServers": {\n    "db": {"url": "x"}, // Staging.\n  },\n}\n',
    ".codex/config.toml": b'# Mine.\r\nmodel = "m"\r\n\r\n[mcp_servers.db]\r\ncommand = "db" # Staging.\r\n',
}


def init(root, *words):
    return main(["init", *words, "--root", str(root)])


def load(root, name):
    return json5.loads((root / name).read_text(encoding="utf-8-sig"))


def test_each_agent_gets_a_server_a_hook_and_a_skill(tmp_path):
    assert init(tmp_path, *ALL, "--command", "uv run scopekit") == 0
    server = {"command": "uv", "args": ["run", "scopekit", "mcp"]}
    assert load(tmp_path, ".mcp.json") == {"mcpServers": {"scopekit": server}}
    assert (
        tomllib.loads((tmp_path / ".codex/config.toml").read_text())["mcp_servers"]["scopekit"].items() > server.items()
    )
    for name in (".claude/settings.json", ".codex/hooks.json"):
        assert load(tmp_path, name)["hooks"]["PreToolUse"][0]["hooks"][0]["command"] == "uv run scopekit hook"
    cursor = load(tmp_path, ".cursor/hooks.json")
    assert cursor["version"] == 1
    assert cursor["hooks"]["preToolUse"][0]["failClosed"] is True
    for folder in (".claude", ".agents", ".cursor"):
        assert (tmp_path / folder / "skills/scopekit/SKILL.md").read_text().startswith("---\nname: scopekit\n")


@pytest.mark.parametrize("existing", [{}, THEIR_SETTINGS])
def test_init_is_idempotent_and_undo_restores_every_byte(tmp_path, existing):
    before = read_project(write_project(tmp_path, existing))
    folders = sorted(tmp_path.rglob("*"))
    init(tmp_path, *ALL)
    installed = read_project(tmp_path)
    assert all(installed[name] != content for name, content in existing.items())
    init(tmp_path, *ALL)
    assert read_project(tmp_path) == installed
    init(tmp_path, "--undo")
    assert read_project(tmp_path) == before
    assert sorted(tmp_path.rglob("*")) == folders


def test_what_was_there_and_what_came_later_both_stay(tmp_path):
    init(write_project(tmp_path, THEIR_SETTINGS), *ALL)
    assert list(load(tmp_path, ".mcp.json")["mcpServers"]) == ["café", "scopekit"]
    assert b"\n" not in (tmp_path / ".mcp.json").read_bytes().replace(b"\r\n", b"")
    edited = load(tmp_path, ".claude/settings.json")
    edited["hooks"]["PostToolUse"][0]["hooks"].append({"type": "command", "command": "format"})
    (tmp_path / ".claude/settings.json").write_text(json.dumps(edited))
    skill = tmp_path / ".claude/skills/scopekit/SKILL.md"
    skill.write_text(mine := skill.read_text().replace("Do not guess.", "Ask Sam."))
    init(tmp_path, "claude")
    init(tmp_path, "--undo")
    hooks = load(tmp_path, ".claude/settings.json")["hooks"]
    commands = {event: [h["command"] for group in groups for h in group["hooks"]] for event, groups in hooks.items()}
    assert commands == {"PreToolUse": ["lint"], "PostToolUse": ["format"]}
    assert skill.read_text() == mine


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".cursor/hooks.json", b'{"hooks": '),
        (".mcp.json", b"[]"),
        (".codex/config.toml", b"[a"),
        (".codex/hooks.json", b'{"hooks": {"Stop": 1}}'),
    ],
)
def test_one_unreadable_file_stops_all_writes(tmp_path, name, content):
    before = read_project(write_project(tmp_path, {name: content}))
    run = run_cli(tmp_path, "init", *ALL, "--json")
    assert (run.code, run.json["error"]["code"]) == (2, "bad-settings")
    assert name in run.json["error"]["message"]
    assert read_project(tmp_path) == before


def test_the_projects_own_agent_is_the_default_and_a_dry_run_writes_nothing(tmp_path):
    before = read_project(write_project(tmp_path, {".cursorrules": ""}))
    answer = run_cli(tmp_path, "init", "--dry-run", "--json").json
    assert answer["agents"] == ["cursor"]
    assert "+++ b/.cursor/hooks.json" in answer["diff"]
    assert read_project(tmp_path) == before


def test_another_environments_scopekit_on_the_path_is_not_registered(tmp_path, monkeypatch):
    write_project(tmp_path, {"bin/scopekit": ""})
    (tmp_path / "bin/scopekit").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("sys.base_prefix", "elsewhere")
    init(tmp_path, "claude")
    assert os.path.isabs(load(tmp_path, ".mcp.json")["mcpServers"]["scopekit"]["command"])


def test_the_registered_hook_starts_without_this_shells_path(tmp_path):
    init(write_project(tmp_path, {}), "claude")
    command = load(tmp_path, ".claude/settings.json")["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    event = {
        "hook_event_name": "PreToolUse",
        "cwd": str(tmp_path),
        "tool_name": "Bash",
        "tool_input": {"command": "ls"},
    }
    path = os.environ["PATH"] if command == "scopekit hook" else ""
    done = subprocess.run(
        shlex.split(command), input=json.dumps(event).encode(), capture_output=True, env=os.environ | {"PATH": path}
    )
    assert (done.returncode, done.stdout) == (0, b"")


values = st.recursive(st.integers() | st.text(max_size=4), lambda inner: st.lists(inner, max_size=2), max_leaves=3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dictionaries(st.text("ab&é", min_size=1, max_size=3), values, max_size=3),
    st.sampled_from([None, 2, "\t"]),
    st.sampled_from(["", " // c\n", ", /* c */"]),
)
def test_removing_what_was_added_keeps_the_rest(document, indent, tail):
    tail = tail if document else tail.lstrip(",")
    source = (json.dumps(document, indent=indent)[:-1].rstrip() + tail + "}").encode()
    added = jsonc.add(source, ["new", "list", -1], {"x": 1})
    assert json5.loads(added.decode()) == document | {"new": {"list": [{"x": 1}]}}
    assert jsonc.remove(added, ["new", "list", 0]) == source
    for key in filter(str.isascii, document):
        rest = json5.loads(jsonc.remove(added, [key]).decode())
        assert rest.keys() == document.keys() - {key} | {"new"}
