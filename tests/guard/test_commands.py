import pytest
from mcp.types import ElicitResult

from scopekit.transaction.diff import unified_diff
from tests.support.mcp import mcp_client
from tests.support.projects import read_project, run_cli
from tests.support.scopes import BADGE, CSS, PAGE, changes_in, shop, write_edits

OWN, NEIGHBOUR, TOKEN = (PAGE, ">New<", ">Old<"), (PAGE, "Fish", "Cod"), (CSS, "teal", "red")


@pytest.fixture
def root(tmp_path):
    return shop(tmp_path)


def patch(root, *edits):
    return unified_diff(changes_in(root, edits))


def sources(root):
    return {path: content for path, content in read_project(root).items() if not path.startswith(".design/")}


@pytest.mark.parametrize(("edit", "verdict", "code"), [(OWN, "allow", 0), (NEIGHBOUR, "deny", 1), (TOKEN, "ask", 3)])
def test_guard_judges_a_patch_or_content_and_writes_nothing(root, edit, verdict, code):
    content = changes_in(root, [edit])[0].after.decode()
    for words, stdin in ((["-"], patch(root, edit)), (["--write", edit[0]], content)):
        run = run_cli(root, "guard", "--selector", ".badge", "--json", *words, stdin=stdin)
        assert (run.code, run.json["verdict"]) == (code, verdict)
    assert not (root / ".design").exists()


def test_apply_writes_all_or_nothing_and_revert_undoes_it(root):
    before, apply = sources(root), ("apply", "--selector", ".badge", "--json")
    assert run_cli(root, *apply, "--yes", stdin=patch(root, TOKEN, NEIGHBOUR)).code == 1
    assert run_cli(root, *apply, stdin=patch(root, OWN, TOKEN)).code == 3
    assert run_cli(root, *apply, stdin="not a patch").json["error"]["code"] == "bad-patch"
    assert sources(root) == before
    diff = patch(root, OWN, TOKEN)
    assert run_cli(root, *apply, "--yes", stdin=diff).json == {"transaction": "1", "files": [PAGE, CSS]}
    assert run_cli(root, "history", "1").stdout == diff
    assert run_cli(root, "revert").code == 0
    assert sources(root) == before
    assert "(reverted)" in run_cli(root, "history").stdout


def test_naming_another_target_does_not_step_round_the_active_scope(root):
    assert run_cli(root, "scope", "set", "--selector", ".pill").code == 3
    shown = run_cli(root, "scope", "set", "--selector", ".badge", "--json").json["scope"]
    assert shown["rules"] == [{"file": CSS, "line": 3, "selector": ".badge"}]
    assert run_cli(root, "apply", "--selector", "h1", stdin=patch(root, NEIGHBOUR)).code == 1
    assert "component scope" in run_cli(root, "scope", "widen").stdout
    assert run_cli(root, "apply", stdin=patch(root, NEIGHBOUR)).code == 0
    assert run_cli(root, "scope", "clear", "--json").json == {"scope": None}


def test_check_finds_what_a_shell_changed(root):
    (root / "logo.png").write_bytes(b"\x89PNG")
    run_cli(root, "scope", "set", "--selector", ".badge")
    write_edits(root, OWN, (CSS, "", ".badge:hover { top: 0 }"))
    assert run_cli(root, "scope", "check").code == 0
    write_edits(root, NEIGHBOUR, TOKEN, ("logo.png", "", None), ("src/auth.js", "false", "true"), ("a.md", "", "x"))
    run = run_cli(root, "scope", "check", "--json")
    assert run.code == 1
    assert {found["file"] for found in run.json["reasons"]} == {PAGE, CSS, "logo.png", "src/auth.js", "a.md"}


def test_check_sees_secrets_and_hook_settings_but_not_a_reviewers_notes(tmp_path):
    inbox, settings = "designs/demo/agent-inbox.md", ".claude/settings.json"
    root = shop(tmp_path, **{".env": "A=1\n", settings: "{}", inbox: "None"})
    run_cli(root, "scope", "set", "--selector", ".badge")
    write_edits(root, (".env", "1", "2"), (".env.local", "", "B=1"), (settings, "", None), (inbox, "None", "One"))
    reasons = run_cli(root, "scope", "check", "--json").json["reasons"]
    assert {found["file"] for found in reasons} == {".env", ".env.local", settings}


def test_an_mcp_client_locates_scopes_is_refused_writes_and_reverts(root):
    before = sources(root)
    with mcp_client(root) as client:
        tools = client.tools()
        assert tools["guard"].annotations.read_only_hint
        assert tools["apply"].annotations.destructive_hint
        assert "consent" not in tools["apply"].input_schema["properties"]
        found = client.call("locate", evidence=BADGE)["candidates"][0]
        target = {"at": "{file}:{line}:{column}".format(**found)}
        assert client.call("scope", action="set", target=target)["scope"]["spans"][0]["line"] == 10
        assert client.call("apply", patch=patch(root, NEIGHBOUR))["error"]["code"] == "outside-scope"
        assert client.call("apply", patch=patch(root, TOKEN), ask_user=True)["error"]["code"] == "shared-token"
        for action in ("widen", "clear", "set"):
            assert client.call("scope", action=action, target={"selector": "main"})["error"]["code"] == "needs-consent"
        assert sources(root) == before
        assert client.call("apply", patch=patch(root, OWN))["files"] == [PAGE]
        assert b">Old<" in (root / PAGE).read_bytes()
        assert client.call("scope", action="check")["check"]["verdict"] == "allow"
        assert client.call("revert")["reverted"] == client.call("history")["transactions"][1]["transaction"]
    assert sources(root) == before


def test_over_mcp_it_is_the_user_who_consents(root):
    answers, questions = [False, True, True], []

    async def user(context, request):
        questions.append(request.message)
        return ElicitResult(action="accept", content={"agree": answers.pop(0)})

    with mcp_client(root, elicitation_callback=user) as client:
        client.call("scope", action="set", target=BADGE)
        assert client.call("scope", action="clear")["error"]["code"] == "needs-consent"
        assert client.call("apply", patch=patch(root, TOKEN), ask_user=True)["files"] == [CSS]
        assert client.call("scope", action="widen")["scope"]["level"] == "component"
    assert f"{PAGE}:11 <h1>" in questions[1]
