"""The same guarded loop with no page, from the command line and from MCP."""

import json

import pytest

from live import api
from live.variants.changes import with_markup
from scopekit.errors import Refused, ScopekitError
from scopekit.guard.active import load_scope
from tests.support.mcp import mcp_client
from tests.support.overlay import live_process
from tests.support.projects import read_project, run_cli, write_project

PROJECT = """
    // file: src/main.jsx
    import { createRoot } from "react-dom/client";
    import "./site.css";
    import { Card } from "./Card";
    createRoot(document.body).render(<Card />);
    // file: src/Card.jsx
    export const Card = () => (
      <div className="card">
        <h2 className="title">Tea</h2>
        <p className="note">Hot</p>
        <p className="note">Cold</p>
      </div>
    );
    // file: src/site.css
    :root { --brand: teal; }
    .title { color: var(--brand); }
    .note { color: var(--brand); }
"""
TOKEN = "--- a/src/site.css\n+++ b/src/site.css\n@@ -1 +1 @@\n-:root { --brand: teal; }\n+:root { --brand: red; }\n"
COFFEE = {"name": "Coffee", "text": "Coffee"}


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path / "my app", PROJECT)


def test_the_loop_from_the_command_line(root, tmp_path):
    original = read_project(root)
    (tmp_path / "shot.png").write_bytes(b"\x89PNG")
    with live_process(root) as (process, status):
        assert (status["mode"], status["notices"][0][:13]) == ("degraded", "Degraded mode")
        assert run_cli(root, "live", "status").stdout.startswith("Degraded mode")
        assert run_cli(root, "live", "pick", "--selector", ".note").code == 3
        assert '<h2 className="title">Tea</h2>' in run_cli(root, "live", "pick", "--selector", ".title").stdout

        variants = [{"style": {"font-size": "2rem"}}, COFFEE, {"patch": TOKEN}]
        round_ = run_cli(root, "live", "submit", "--json", stdin=json.dumps(variants)).json
        assert [variant["status"] for variant in round_["variants"]] == ["ready", "ready", "ask"]
        assert "font-size: 2rem" in (root / "src/site.css").read_text()
        assert run_cli(root, "live", "allow", 3, "--json").json["error"]["code"] == "needs-user"
        shot = run_cli(root, "live", "screenshot", 1, tmp_path / "shot.png", "--json").json["variants"][0]["screenshot"]
        assert (root / shot).read_bytes() == b"\x89PNG"

        assert run_cli(root, "live", "accept", 2).code == 0
        assert run_cli(root, "live", "stop").code == 0
        assert process.wait(60) == 0
    assert read_project(root) == original | {"src/Card.jsx": original["src/Card.jsx"].replace(b"Tea", b"Coffee")}


def test_after_a_crash_discard_needs_no_server_and_the_old_session_is_offered(root):
    original = read_project(root)
    with live_process(root) as (_, status):
        live = api.attach(root)
        live.pick(selector=".title")
        live.submit([COFFEE])
    assert read_project(root) != original
    with mcp_client(root) as agent:
        assert "taken back" in agent.call("live_discard")["notices"][0]
        assert (read_project(root), load_scope(str(root))) == (original, None)
        assert agent.call("live_start")["resumable"] == [status["session"]]
        resumed = agent.call("live_start", resume=status["session"])
        assert (resumed["round"]["variants"][0]["name"], read_project(root)) == ("Coffee", original)
        agent.call("live_show", number=1)
        assert read_project(root) != original
    assert read_project(root) == original  # The agent's host has gone, with the variant undecided.


def test_a_session_whose_element_is_gone_closes_itself(root):
    with api.start(root) as live:
        session = live.status().session
        live.pick(selector=".title")
        live.submit([COFFEE])
    (root / "src/Card.jsx").write_text("export const Card = () => <div />;\n")
    with api.start(root, resume=session) as live:
        status = live.status()
        assert (status.session != session, status.owner, status.resumable) == (True, None, [])
        assert "is gone" in status.notices[-1]


def test_a_whole_file_takes_patches_and_the_users_scope_stays(root):
    patch = '--- a/src/Card.jsx\n+++ b/src/Card.jsx\n@@ -4 +4 @@\n-    <p className="note">Hot</p>\n+    <p>Warm</p>\n'
    with api.start(root) as live:
        live.pick(file="src/Card.jsx")
        assert [variant.status for variant in live.submit([{"patch": patch}, COFFEE]).variants] == ["ready", "denied"]
        live.discard()

        assert run_cli(root, "scope", "set", "--selector", ".title").code == 0
        scope = load_scope(str(root))
        brief = live.pick(file="src/Card.jsx")
        assert live.submit([{"patch": patch}]).variants[0].status == "denied"
        with pytest.raises(Refused, match="another element"):
            live.submit([COFFEE], pick=brief.pick - 1)
    assert load_scope(str(root)) == scope


@pytest.mark.parametrize("variants", [[], [{}], [{"text": "a", "jsx": "<b />"}], [{"colour": "red"}], [COFFEE] * 10])
def test_a_bad_batch_is_named_and_the_open_one_stays(root, variants):
    with api.start(root) as live:
        live.pick(selector=".title")
        live.submit([COFFEE])
        with pytest.raises(ScopekitError, match="variants") as raised:
            live.submit(variants)
        assert (raised.value.code, live.status().round.shown) == ("bad-input", 1)


def test_markup_takes_the_indent_and_line_ending_of_its_place():
    source = b"(\r\n\t<a>\xc3\xa9</a>\r\n)"
    assert with_markup(source, 4, 13, "  <b>\n    é\n  </b>\n") == b"(\r\n\t<b>\r\n\t  \xc3\xa9\r\n\t</b>\r\n)"
    assert with_markup(b"x =\r\n<a />", 5, 10, "<b>\n</b>") == b"x =\r\n<b>\r\n</b>"


def test_the_target_is_followed_when_a_twin_moves_into_its_line(root):
    card = root / "src/Card.jsx"
    with api.start(root) as live:
        live.pick(at="src/Card.jsx:5")
        card.write_text("// One line more.\n" + card.read_text())
        live.submit([COFFEE])
        assert ("Hot" in card.read_text(), "Cold" in card.read_text()) == (True, False)
        live.discard()

        live.pick(at="src/Card.jsx:5")
        card.write_text(card.read_text().replace('    <p className="note">Hot</p>\n', ""))
        assert live.submit([COFFEE]).variants[0].reasons[0]["code"] == "target-gone"
