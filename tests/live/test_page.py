"""The runtime in a page: what can be picked, what is reported, and what the app never notices."""

import pytest
from playwright.sync_api import expect

from live import api
from tests.support.browser import example_packages
from tests.support.overlay import Overlay
from tests.support.projects import position_of, write_project

pytestmark = pytest.mark.browser

AWKWARD = """
    <!doctype html>
    <html lang="en">
    <title>Awkward</title>
    <p id="twice" class="md:flex w-1/2">One</p>
    <p id="twice" class="md:flex w-1/2">Two</p>
    <div><div><p class="2xl" data-test="x" data-testid='a"b'>Three</p></div></div>
    <div><div><p class="2xl">Four <b>bold</b></p></div></div>
    <button disabled>Off</button>
    <div id="host"><template shadowrootmode="open"><p>Shadow</p><div><p>Deeper</p></div></template></div>
    <svg width="20" height="20"><linearGradient id="1"></linearGradient><path d="M0 0h20v20z" /></svg>
"""
REPORTED_STYLES = """color backgroundColor fontSize fontWeight fontFamily lineHeight padding margin borderRadius
    borderColor borderWidth display boxShadow"""


@pytest.fixture
def awkward(tmp_path, page):
    with api.start(write_project(tmp_path, {"index.html": AWKWARD})) as live:
        yield live, Overlay(page, live.address)


def test_every_selector_names_its_element_alone(awkward, page):
    misses = page.evaluate("""async () => {
        const { findElement } = await import("/__scopekit/runtime/selector.js");
        const all = [...document.body.querySelectorAll("*"), ...host.shadowRoot.querySelectorAll("*")];
        const isNamed = (element, selector) =>
            findElement(selector) === element &&
            element.getRootNode().querySelectorAll(selector.split(" >>> ").at(-1)).length === 1;
        return all.filter((element) => !isNamed(element, __gddLive.buildSelector(element))).map((e) => e.outerHTML);
    }""")
    assert misses == []


def test_the_documented_members_behave_as_documented(awkward, page):
    live, overlay = awkward
    assert page.evaluate("[__gddLive.getLastPick(), __gddLive.swapVariant({n: 1}), __gddLive.revert()]") == [
        None,
        None,
        False,
    ]
    assert page.evaluate(f"async () => (await {live.runtime()}) === __gddLive")
    expect(overlay.root).to_have_count(1)

    element = page.locator("p.\\32 xl").last
    overlay.pick(element)
    report = page.evaluate("__gddLive.getLastPick()")
    assert (report["tagName"], report["classList"], report["variant"]) == ("p", ["2xl"], None)
    assert list(report["computedStyle"]) == REPORTED_STYLES.split()
    assert set(report["boundingRect"]) == {"x", "y", "width", "height", "top", "right", "bottom", "left"}

    before = element.evaluate("element => (window.kept = element.lastChild, element.outerHTML)")
    assert page.evaluate("__gddLive.swapVariant({n: 1, style: {fontSize: '40px'}, html: '<i>New</i>'})") == 1
    expect(overlay.await_variant(1).locator("i")).to_have_css("font-size", "40px")
    page.evaluate("__gddLive.swapVariant({n: 2, style: {color: 'red'}})")
    expect(overlay.await_variant(2)).to_have_css("font-size", "16px")
    assert page.evaluate("[__gddLive.currentVariant(), __gddLive.revert(), kept.isConnected]") == [2, True, True]
    assert element.evaluate("element => element.outerHTML") == before


def test_a_disabled_control_can_be_picked_and_so_can_anything_by_keyboard(awkward, page):
    live, overlay = awkward
    overlay.pick(page.get_by_role("button", name="Off"))
    assert live.brief().element.code == "<button disabled>Off</button>"
    overlay.discard()
    page.mouse.move(0, 0)
    for key in ("Alt+p", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(overlay.panel).to_contain_text("index.html:5")


def test_an_open_shadow_root_is_picked_into(tmp_path, serve, page):
    files = {
        "index.html": '<!doctype html><div id="host"></div><script type="module" src="/main.jsx"></script>',
        "main.jsx": """
            import { createRoot } from "react-dom/client";
            import { Widget } from "./Widget";
            createRoot(document.getElementById("host").attachShadow({ mode: "open" })).render(<Widget />);
        """,
        "Widget.jsx": """
            export const Widget = () => (
              <section className="widget">
                <h2>Inside</h2>
              </section>
            );
        """,
    }
    app = serve(write_project(tmp_path, files))
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        overlay.pick(page.locator("#host h2"))
        brief = live.brief()
        assert (brief.element.file, brief.element.line, brief.report["selector"]) == ("Widget.jsx", 3, "#host >>> h2")
        live.submit([{"style": {"color": "rgb(0, 0, 255)"}}])
        expect(overlay.await_variant(1)).to_have_css("color", "rgb(0, 0, 255)")


def test_nothing_that_the_user_typed_leaves_the_page(tmp_path, serve, page):
    files = {
        "index.html": '<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>',
        "main.jsx": """
            import { useState } from "react";
            import { createRoot } from "react-dom/client";
            function Form() {
              const [typed, setTyped] = useState({ name: "", password: "", note: "" });
              const bind = (name) => ({
                name, value: typed[name], onChange: (event) => setTyped({ ...typed, [name]: event.target.value }),
              });
              return (
                <form data-draft={JSON.stringify(typed)}>
                  <input {...bind("name")} />
                  <input type="password" {...bind("password")} />
                  <textarea {...bind("note")} />
                  <p title={typed.name}>Hello, {typed.name.toUpperCase()}</p>
                  <div contentEditable style={{ height: 20 }} />
                  <input type="submit" value="Sign up" />
                </form>
              );
            }
            createRoot(document.getElementById("root")).render(<Form />);
        """,
    }
    app = serve(write_project(tmp_path, files))
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        fields = ["[name=name]", "[name=password]", "textarea", "[contenteditable]"]
        for number, field in enumerate(fields):
            page.locator("form").locator(field).fill(f"private-{number}")
        for selector, line in zip([*fields, "p"], (10, 11, 12, 14, 13), strict=True):
            overlay.pick(page.locator("form").locator(selector))
            assert live.brief().element.line == line
            overlay.discard()
        sent.append(page.evaluate("import('/__scopekit/runtime/evidence.js').then(({ snapshot }) => snapshot())"))
    assert "Sign up" in sent[-1]
    assert [frame for frame in sent if "private-" in frame.lower()] == []


@pytest.mark.parametrize(
    ("example", "opener", "closer", "file", "markup"),
    [
        ("console", "Invite teammate", "Cancel", "src/components/Invite.tsx", '<Button variant="outline"'),
        ("bakery", "Reserve", "Close", "src/components/Receipt.jsx", "<Button"),
    ],
    ids=["portal", "modal dialog"],
)
def test_picking_in_a_dialog_neither_closes_it_nor_clicks(serve, page, example, opener, closer, file, markup):
    app = serve(example)
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        page.get_by_role("button", name=opener).click()
        button = page.get_by_role("dialog").get_by_role("button", name=closer).first
        expect(button).to_be_visible()
        overlay.button("Pick").click()
        overlay.pick(button)
        assert live.brief().call_site.model_dump(exclude={"code"}) == position_of(app.root, file, markup)

        overlay.root.get_by_label("Request to the agent").click()
        page.keyboard.type("rounder")
        page.keyboard.press("Enter")
        expect(overlay.panel).to_contain_text("Saved for when the agent asks")
        assert live.brief().request == "rounder"
        overlay.button("Try quick variants").click()
        overlay.await_variant(1)
        overlay.discard()
        expect(button).to_be_visible()
        assert overlay.errors == []


def test_the_runtime_can_be_evaluated_in_the_dev_servers_own_page(serve, page):
    app = serve("trails")
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, app.url, evaluate=live.runtime())
        overlay.pick(page.locator("h1"))
        assert live.wait(60).brief.element.file == "src/App.jsx"
        live.submit([{"jsx": "<h1>Walk</h1>"}])
        expect(overlay.await_variant(1)).to_have_text("Walk")


def test_a_policy_that_blocks_the_runtime_is_named_and_left_alone(tmp_path, serve, page):
    config = """export default { server: { headers: { "Content-Security-Policy": "script-src 'none'" } } };"""
    app = serve(write_project(tmp_path, {"index.html": "<h1>Locked</h1>", "vite.config.mjs": config}))
    with api.start(app.root, app.url) as live:
        assert page.goto(live.address).headers["content-security-policy"] == "script-src 'none'"
        status = live.status()
        assert (status.mode, "script-src 'none'" in status.notices[0]) == ("degraded", True)
        with pytest.raises(Exception, match="Content Security Policy"):
            page.evaluate(live.runtime())


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_overlay_has_no_accessibility_violation(awkward, page, scheme):
    live, overlay = awkward
    page.emulate_media(color_scheme=scheme)
    page.evaluate((example_packages() / "axe-core/axe.min.js").read_text(encoding="utf-8"))

    def violations():
        found = page.evaluate("axe.run('scopekit-overlay')")["violations"]
        return [(violation["id"], [node["html"] for node in violation["nodes"]]) for violation in found]

    overlay.pick(page.get_by_text("Three"))
    assert violations() == []
    live.submit([{"name": "Pale", "style": {"color": "#ddd", "will-change": "all"}}, {"text": "3"}])
    overlay.press("d")
    expect(overlay.panel).to_contain_text("Low Text Contrast")
    assert violations() == []
