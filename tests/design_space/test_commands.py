import json
import subprocess
import sys

from scopekit.cli import main
from tests.support.projects import read_project, run_cli, write_project

TEMPLATE = {
    "designs/_template/Design.jsx": 'export default () => <h1 title="__TITLE__" id="__NAME__">__TITLE__</h1>;\n',
    "designs/_template/meta.json": '{"title": "__TITLE__"}\n',
    "designs/_template/tweaks.defaults.json": "{}\n",
}


def design(capsys, root, *words):
    code = main(["design", *words, "--root", str(root), "--json"])
    return code, json.loads(capsys.readouterr().out)


def test_scaffold_use_list_and_validate(root, capsys):
    write_project(root, TEMPLATE)
    title = 'A "b" <c> {d}'
    assert design(capsys, root, "scaffold", "next", "--title", title)[0] == 0
    assert design(capsys, root, "validate") == (0, {"design": "next", "valid": True, "problems": []})
    assert design(capsys, root, "scaffold", "next")[1]["error"]["code"] == "design-exists"
    assert design(capsys, root, "use", "nope")[0] == 2
    design(capsys, root, "use", "ferry")
    assert run_cli(root, "design", "list").stdout == f"ferry (active) — Skerry ferry tickets\nnext — {title}\n"


def test_validate_names_every_problem(root, capsys):
    (root / "designs/ferry/tweaks.defaults.json").unlink()
    (root / "designs/ferry/overrides.json").write_text('{"byRef": []}')
    code, report = design(capsys, root, "validate")
    assert (code, len(report["problems"])) == (1, 2)


def test_values_are_set_and_read_back(root, capsys):
    assert design(capsys, root, "tweaks", "set", "radius", "4")[1]["merged"]["radius"] == 4
    assert design(capsys, root, "tweaks", "merge", '{"accent": "red"}')[1]["saved"] == {"radius": 4, "accent": "red"}
    assert design(capsys, root, "tweaks", "set", "accent", "blue")[1]["error"]["code"] == "bad-json"
    state = {"sections": {"flow": {"order": ["ticket"]}}}
    design(capsys, root, "state", "set", json.dumps(state))
    assert design(capsys, root, "state", "get") == (0, state)
    assert design(capsys, root, "overrides", "set", '{"byRef": 1}')[0] == 2
    assert design(capsys, root, "overrides", "set", '{"byRef": {}}') == (0, {"byRef": {}})


def test_a_dismissal_ends_a_wait(root, capsys):
    design(capsys, root, "questions", "ask", '[{"id": "q"}]')
    design(capsys, root, "questions", "dismiss")
    code, outcome = design(capsys, root, "questions", "wait", "--timeout", "30")
    assert (code, outcome["status"]) == (1, "dismissed")
    assert design(capsys, root, "events", "poll")[1]["count"] == 2


def test_comments_are_sent_and_resolved(root, capsys):
    first = design(capsys, root, "comments", "get")[1]["comments"][0]["id"]
    design(capsys, root, "comments", "send", first)
    assert design(capsys, root, "inbox", "get")[1]["inbox"]["count"] == 2
    assert len(design(capsys, root, "comments", "resolve")[1]["resolved"]) == 2
    assert "_No open feedback._" in design(capsys, root, "feedback", "export")[1]["markdown"]


def test_reading_and_dry_runs_write_nothing(root):
    before = read_project(root)
    assert "can be promoted" in run_cli(root, "design", "feedback", "get").stdout
    assert "fontSize: 26" in run_cli(root, "promote", "--dry-run").stdout
    assert read_project(root) == before
    assert not (root / ".design").exists()


def test_the_prompt_hook_works_from_a_subfolder(root, store):
    store.log("comment.sent", commentId="c-1")
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "cwd": str(root / "designs/ferry/pages")})
    command = [sys.executable, "-X", "importtime", "-m", "scopekit", "hook"]
    first, second = (subprocess.run(command, input=event, capture_output=True, encoding="utf-8") for _ in range(2))
    assert "1 comment(s) sent to agent" in first.stdout
    assert "pydantic" not in first.stderr
    assert second.stdout == ""
