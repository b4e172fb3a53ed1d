"""The whole loop in Chromium, with a real MCP client as the agent."""

import json
import os
import signal
import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from live import api
from scopekit.errors import Refused
from scopekit.guard.active import load_scope
from tests.support.browser import copy_app
from tests.support.mcp import mcp_client
from tests.support.overlay import Overlay, live_process
from tests.support.projects import position_of, read_project, run_cli, write_project

pytestmark = pytest.mark.browser

HERO = "src/components/Hero.jsx"
TITLE = '<h1 className="hero-title">Slow bread for fast mornings</h1>'
WARM = {"name": "Warm", "hypothesis": "The brand colour draws the eye.", "style": {"color": "rgb(154, 63, 18)"}}
STRESSED = {"name": "Stressed", "jsx": '<h1 className="hero-title">\n  <em>Slow</em> bread\n</h1>'}
SHORT = {"name": "Short", "jsx": '<h2 className="hero-title">Good bread</h2>'}


def edit(path, old, new):
    assert old in path.read_text()
    time.sleep(0.2)  # Vite's watcher drops a change that comes within 50 ms of the last, as no person's would.
    path.write_text(path.read_text().replace(old, new))


def next_event(agent, kind):
    while (event := agent.call("live_wait"))["event"] != kind:
        assert event["event"] != "timeout"
    return event


@pytest.fixture
def bakery(serve, page):
    """The title of the bakery is picked."""
    app = serve("bakery")
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        overlay.pick(page.locator("h1"))
        yield app.root, live, overlay


def test_the_whole_loop_on_vite(serve, page):
    app = serve("bakery")
    original = read_project(app.root)
    with mcp_client(app.root) as agent:
        status = agent.call("live_start", url=app.url)
        assert (status["mode"], status["dev_server"]["kind"]) == ("full", "vite")
        overlay = Overlay(page, status["address"])
        page.fill("input[name=name]", "Grace")

        overlay.button("Pick").click()
        overlay.point_at(page.locator("h1"))
        expect(overlay.root.locator(".outline-label")).to_contain_text(f"{HERO}:10")
        overlay.pick(page.locator("h1"))
        brief = next_event(agent, "pick")["brief"]
        assert brief["element"] == position_of(app.root, HERO, "<h1") | {"code": TITLE}
        assert brief["call_site"]["code"] == "<Hero />"
        assert ".hero-title" in [rule["selector"] for rule in brief["rules"]]
        assert (brief["tokens"]["--brand"], brief["domain"]) == ("#9a3f12", "typography")
        assert f"{HERO}:10" in load_scope(str(app.root)).target

        overlay.root.get_by_label("Request to the agent").fill("a warmer colour")
        page.keyboard.press("Enter")
        asked = next_event(agent, "request")["brief"]
        assert (asked["request"], asked["domain"]) == ("a warmer colour", "color")

        round_ = agent.call("live_submit", variants=[WARM, STRESSED, SHORT], pick=brief["pick"])
        assert ([variant["status"] for variant in round_["variants"]], round_["shown"]) == (["ready"] * 3, 1)
        expect(overlay.await_variant(1)).to_have_css("color", WARM["style"]["color"])
        assert read_project(app.root) == original

        overlay.press("ArrowLeft", "ArrowLeft")
        expect(overlay.await_variant(3)).to_have_text("Good bread")
        overlay.press("ArrowLeft", "d")
        expect(overlay.await_variant(2).locator("em")).to_have_text("Slow")
        expect(overlay.panel.locator(".diff .removed")).to_contain_text(TITLE)
        overlay.accept()

        outcome = next_event(agent, "accepted")["outcome"]
        accepted = b'<h1 className="hero-title">\n        <em>Slow</em> bread\n      </h1>'
        assert read_project(app.root) == original | {HERO: original[HERO].replace(TITLE.encode(), accepted)}
        expect(page.locator("input[name=name]")).to_have_value("Grace")
        expect(page.locator("[data-gdd-variant]")).to_have_count(0)
        assert load_scope(str(app.root)) is None

        overlay.pick(page.locator("#menu h2"))
        assert next_event(agent, "pick")["brief"]["accepted_before"][0]["pattern"] == "stressed"
        overlay.discard()
        assert agent.call("live_stop") == {"stopped": True}

    session = json.loads((app.root / f".design/live-sessions/{status['session']}.json").read_text())
    assert [event["kind"] for event in session["events"]] == ["pick", "generate", "accept", "pick", "discard"]
    assert session["status"] == "completed"
    telemetry = (app.root / ".design/telemetry/events.jsonl").read_text().splitlines()
    stages = ("boot", "pick", "generate", "postcheck", "accept", "discard")
    assert {json.loads(line)["type"] for line in telemetry} == {f"live_{stage}" for stage in stages}
    assert run_cli(app.root, "revert", "--json").json["reverted"] == outcome["transaction"]
    assert (read_project(app.root), overlay.errors) == (original, [])


def test_the_whole_loop_on_a_static_site_under_a_strict_policy(tmp_path, page):
    root = write_project(copy_app("library", tmp_path), {"package.json": "{}"})
    policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'self'; img-src data:" />"""
    edit(root / "join.html", "<head>", f"<head>{policy}")
    original = read_project(root)
    refusals = []
    page.on("console", lambda message: message.type == "error" and refusals.append(message.text))
    with mcp_client(root) as agent:
        overlay = Overlay(page, agent.call("live_start")["address"] + "join.html")
        page.fill("input[name=email]", "ada@example.com")
        overlay.pick(page.get_by_role("button", name="Sign me up"))
        assert page.url.endswith("/join.html")
        assert next_event(agent, "pick")["brief"]["element"]["code"] == "<button>Sign me up</button>"

        pale = {"name": "Pale", "style": {"color": "white", "transition": "all 1s"}}
        marked = {"name": "Marked", "jsx": "<button><b>Join</b> now</button>"}
        agent.call("live_submit", variants=[pale, marked, {"name": "Plain <i>", "text": "Join <today>"}])
        expect(overlay.await_variant(1)).to_have_css("color", "rgb(255, 255, 255)")
        expect(overlay.panel).to_contain_text("Low Text Contrast")
        findings = agent.call("live_status")["round"]["variants"][0]["findings"]
        assert {"BAN-08", "CONTRAST"} <= {finding["ruleId"] for finding in findings}

        overlay.press("2")
        expect(overlay.await_variant(2).locator("b")).to_have_text("Join")
        expect(page.locator("input[name=email]")).to_have_value("ada@example.com")
        overlay.press("3")
        expect(overlay.await_variant(3)).to_have_text("Join <today>")
        expect(overlay.panel.get_by_role("heading", name="Plain <i>")).to_be_visible()
        assert read_project(root) == original
        overlay.accept()
        next_event(agent, "accepted")
    assert read_project(root)["join.html"] == original["join.html"].replace(b"Sign me up", b"Join &lt;today&gt;")
    assert (refusals, overlay.errors) == ([], [])


def test_a_reload_keeps_the_pick_and_its_variant(bakery, page):
    root, live, overlay = bakery
    live.submit([WARM, SHORT])
    for number, tag in ((1, "H1"), (2, "H2")):
        overlay.press(str(number))
        overlay.await_variant(number)
        page.reload()
        assert overlay.await_variant(number).evaluate("element => element.tagName") == tag
    overlay.press("1")
    overlay.await_variant(1)
    overlay.accept()
    page.reload()
    expect(page.locator("h1")).to_have_css("color", WARM["style"]["color"])
    assert TITLE.partition(">")[2] in (root / HERO).read_text()


def test_quick_flips_end_on_the_last_and_a_variant_that_does_not_compile_is_reported(bakery, page):
    root, live, overlay = bakery
    original = read_project(root)
    page.fill("input[name=name]", "Grace")
    # It parses, so the guard passes it, and only the bundler can object.
    broken = {"name": "Broken", "jsx": '<h1 className="hero-title">{await bread}</h1>'}
    unparsable = {"name": "Unclosed", "jsx": "<h1>Bread"}
    round_ = live.submit([STRESSED, SHORT, broken, unparsable])
    assert [variant.status for variant in round_.variants] == ["ready", "ready", "ready", "denied"]

    overlay.press("0", "1", "2", "3")
    expect(overlay.panel).to_contain_text("This variant does not run")
    expect(overlay.button("Accept")).to_be_disabled()
    event = live.wait(60)
    assert (event.event, event.variant, "await" in event.message) == ("failed", 3, True)
    with pytest.raises(Refused, match="does not run"):
        live.accept(3)
    assert read_project(root) == original

    overlay.press("1", "0", "1", "2")
    expect(overlay.await_variant(2)).to_have_text("Good bread")
    expect(page.locator("vite-error-overlay")).to_have_count(0)
    expect(page.locator("input[name=name]")).to_have_value("Grace")


def test_a_variant_that_throws_is_taken_back(bakery, page):
    _, live, overlay = bakery
    live.submit([{"jsx": "<h1>{headline.text}</h1>"}, SHORT])
    expect(overlay.panel).to_contain_text("headline is not defined")
    expect(page.locator("h1")).to_have_text("Slow bread for fast mornings")
    overlay.press("2")
    expect(overlay.await_variant(2)).to_have_text("Good bread")


def test_a_variant_that_throws_into_an_error_boundary_is_taken_back(serve, page, tmp_path):
    main = """
        import { createRoot } from "react-dom/client";
        import { createBrowserRouter, RouterProvider } from "react-router";
        import App from "./App";
        const router = createBrowserRouter([{ path: "/", Component: App, errorElement: <h1>Oops</h1> }]);
        createRoot(document.getElementById("root")).render(<RouterProvider router={router} />);
    """
    app = serve(write_project(copy_app("bakery", tmp_path), {"src/main.jsx": main}))
    original = read_project(app.root)
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        overlay.pick(page.locator("h1"))
        live.submit([{"jsx": "<h1>{headline.text}</h1>"}, SHORT])
        expect(overlay.panel).to_contain_text("headline is not defined")
        assert (live.wait(60).event, read_project(app.root)) == ("failed", original)


def test_a_variant_whose_module_cannot_load_is_never_confirmed(bakery, page):
    root, live, overlay = bakery
    original = read_project(root)
    patch = (
        f"--- a/{HERO}\n+++ b/{HERO}\n@@ -1,2 +1,3 @@\n"
        ' import { Button } from "./Button";\n+import { Crumb } from "./Button";\n \n'
    )
    live.submit([{"jsx": "<h1><Crumb /></h1>", "patch": patch}])
    expect(overlay.panel).to_contain_text("does not provide an export named 'Crumb'")
    assert (live.wait(60).event, read_project(root)) == ("failed", original)


def test_a_variant_written_while_the_page_starts_is_really_shown(bakery, page):
    _, live, overlay = bakery
    live.submit([WARM, SHORT])
    held = []
    page.route("**/Button.jsx*", lambda route: held.append(route), times=1)
    with page.expect_response("**/Hero.jsx*"):
        page.reload(wait_until="commit")
    expect(overlay.panel).to_be_visible()
    live.show(2)
    with suppress(Error):  # The page may have started again already.
        held[0].continue_()
    expect(overlay.await_variant(2)).to_have_text("Good bread")


def test_discard_keeps_an_outside_edit_and_removes_the_variants_own_file(bakery, page):
    root, live, overlay = bakery
    original = read_project(root)
    patch = (
        f"--- a/{HERO}\n+++ b/{HERO}\n@@ -1,2 +1,3 @@\n"
        f' import {{ Button }} from "./Button";\n+import "./hero.css";\n \n'
        "--- /dev/null\n+++ b/src/components/hero.css\n@@ -0,0 +1 @@\n+.hero-wide { letter-spacing: 4px; }\n"
    )
    live.submit([{"jsx": TITLE.replace("hero-title", "hero-title hero-wide"), "patch": patch}])
    expect(overlay.await_variant(1)).to_have_css("letter-spacing", "4px")
    edit(root / HERO, "Since 2009", "Since 2008")
    expect(page.get_by_text("Since 2008")).to_be_visible()
    overlay.discard()
    assert read_project(root) == original | {HERO: original[HERO].replace(b"2009", b"2008")}
    expect(page.locator("h1")).to_have_css("letter-spacing", "normal")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
def test_kill_mid_variant_then_resume_then_ctrl_c(serve, page):
    app = serve("bakery")
    original = read_project(app.root)
    with mcp_client(app.root) as agent:
        with live_process(app.root, "--url", app.url) as (process, status):
            overlay = Overlay(page, status["address"])
            overlay.pick(page.locator("h1"))
            agent.call("live_submit", variants=[SHORT, STRESSED])
            overlay.await_variant(1)
            process.send_signal(signal.SIGKILL)
        edit(app.root / HERO, "Since 2009", "Since 2008")
        edited = original | {HERO: original[HERO].replace(b"2009", b"2008")}
        assert read_project(app.root) != edited
        expect(overlay.panel).to_be_hidden()

        port = status["address"].split(":")[2].strip("/")
        options = ("--url", app.url, "--port", port, "--resume", status["session"])
        with live_process(app.root, *options) as (process, resumed):
            assert (resumed["session"], read_project(app.root)) == (status["session"], edited)
            assert "taken back" in resumed["notices"][0]
            assert [variant["name"] for variant in resumed["round"]["variants"]] == ["Short", "Stressed"]
            expect(page.locator("h1")).to_be_visible()
            overlay.press("2")
            expect(overlay.await_variant(2).locator("em")).to_be_visible()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
    assert read_project(app.root) == edited
    assert load_scope(str(app.root)) is None


def test_a_wider_change_waits_for_the_user_in_the_page(bakery, page):
    root, live, overlay = bakery
    original = read_project(root)
    sheet = "src/styles/base.css"
    patch = (
        f"--- a/{sheet}\n+++ b/{sheet}\n@@ -3,2 +3,2 @@\n-  --ink: #2d2118;\n+  --ink: #000080;\n   --muted: #6b5b4d;\n"
    )
    stray = "--- a/src/App.jsx\n+++ b/src/App.jsx\n@@ -41 +41 @@\n-" + original["src/App.jsx"].decode().split("\n")[40]
    round_ = live.submit([{"patch": patch}, {"patch": f"{stray}\n+        Gone\n"}])
    assert [(variant.status, variant.reasons[0]["code"]) for variant in round_.variants] == [
        ("ask", "shared-token"),
        ("denied", "outside-scope"),
    ]
    for step in (live.allow, live.accept):
        with pytest.raises(Refused):
            step(1)
    assert read_project(root) == original
    overlay.button("Allow and show").click()
    expect(overlay.await_variant(1)).to_have_css("color", "rgb(0, 0, 128)")
    overlay.discard()
    assert read_project(root) == original


def test_a_pick_whose_element_is_deleted_closes_itself(bakery, page):
    root, live, overlay = bakery
    live.submit([WARM])
    overlay.await_variant(1)
    edit(root / HERO, TITLE, "")
    expect(overlay.root.get_by_text("The picked element is gone")).to_be_visible()
    overlay.pick(page.locator("#menu h2"))
    assert live.status().owner["file"] == "src/components/Section.jsx"


def test_an_edit_of_the_variants_own_line_is_never_lost(bakery, page):
    root, live, overlay = bakery
    live.submit([WARM])
    overlay.await_variant(1)
    edit(root / HERO, "fast mornings", "early mornings")
    expect(overlay.await_variant(1)).to_contain_text("early")
    overlay.accept()
    page.reload()
    expect(page.get_by_text("early mornings")).to_have_css("color", WARM["style"]["color"])

    overlay.pick(page.locator("h1"))
    live.submit([{"jsx": "<h1>Good bread</h1>"}])
    expect(overlay.await_variant(1)).to_have_text("Good bread")
    edit(root / HERO, "Good bread", "Very good bread")
    overlay.accept()
    assert "<h1>Very good bread</h1>" in (root / HERO).read_text()

    overlay.pick(page.get_by_text("Very good bread"))
    live.submit([{"jsx": "<h1>Fine bread</h1>"}])
    edit(root / HERO, "Fine bread", "Finest bread")
    overlay.discard()
    expect(overlay.root.get_by_text("The variant is still in")).to_be_visible()
    live.stop()
    assert api.recover(root) == []
    assert "<h1>Finest bread</h1>" in (root / HERO).read_text()


def test_the_page_says_why_no_variant_can_be_shown(bakery):
    _, live, overlay = bakery
    live.submit([{"name": "Unclosed", "jsx": "<h1>"}])
    expect(overlay.root.locator(".callout")).to_contain_text("would not parse")


def test_the_brief_leads_with_the_tokens_behind_tailwind_classes(tmp_path, page):
    filler = "".join(f"--color-tint-{number}: red;" for number in range(60))
    files = {
        "index.html": '<link rel="stylesheet" href="a.css"><body><h1 class="bg-calm-50">Hi</h1></body>',
        "a.css": f"@theme {{ --font-*: initial; {filler} --color-calm-50: teal; }}",
    }
    with api.start(write_project(tmp_path, files)) as live:
        Overlay(page, live.address).pick(page.locator("h1"))
        assert list(live.wait().brief.tokens)[:2] == ["--color-calm-50", "--color-tint-0"]
