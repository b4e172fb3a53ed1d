import json

from playwright.sync_api import expect

from tests.support.projects import run_cli

DEFAULTS = {"title": "tan", "gap": 1.5, "density": "cosy", "columns": [1, 2]}
CONTROLS = {"$controls": {"density": {"options": ["cosy", "compact"]}}}


def test_the_example_design_follows_the_panel_the_file_and_the_other_tab(review):
    session = review("design-space")
    agent, first, second = session.agent(), session.tab(), session.tab()
    first.use("tweaks")
    first.field("Corner radius slider").press("ArrowRight")
    first.root.get_by_role("switch", name="Show prices").click()
    button = second.app.get_by_text("Add to wallet")
    expect(button).to_have_css("border-radius", "16px")
    expect(second.app.get_by_text("€14")).to_be_hidden()
    assert json.loads(session.file("tweaks.json").read_bytes()) == {"radius": 16, "showPrices": False}

    assert run_cli(session.root, "design", "tweaks", "set", "radius", "4").code == 0
    expect(first.field("Corner radius")).to_have_value("4")
    second.page.reload()
    expect(button).to_have_css("border-radius", "4px")

    first.button("Reset show prices").click()
    expect(second.app.get_by_text("€14")).to_be_visible()
    assert '"radius": 4' in agent.call("promote", tweaks=True)["diff"]
    expect(first.button("Reset all")).to_be_disabled()
    expect(button).to_have_css("border-radius", "4px")
    assert json.loads(session.file("tweaks.defaults.json").read_bytes())["radius"] == 4


def test_any_app_gets_controls_and_values_once_it_has_defaults(review):
    session = review("bakery")
    agent, tab, other = session.agent(), session.tab(), session.tab()
    other.page.evaluate("addEventListener('scopekit:tweaks', ({ detail }) => (window.heard = detail))")
    tab.use("tweaks")
    expect(tab.side("Tweaks")).to_contain_text("put values in tweaks.defaults.json")
    (session.root / "tweaks.defaults.json").write_text(json.dumps(DEFAULTS | CONTROLS))

    tab.field("Title").fill("Hello")
    tab.field("Gap").fill("2.25")
    tab.field("Columns").fill("[1,")
    expect(tab.field("Columns")).to_have_attribute("aria-invalid", "true")
    tab.field("Columns").fill("[3]")
    tab.field("Columns").blur()
    tab.field("Density").select_option(label="compact")
    expect(tab.button("Reset density")).to_be_visible()
    wanted = {"title": "Hello", "gap": 2.25, "density": "compact", "columns": [3]}
    other.page.wait_for_function("window.heard?.density === 'compact'")
    assert other.page.evaluate("[window.heard, window.scopekitTweaks]") == [wanted, wanted]
    assert json.loads(session.file("tweaks.json").read_bytes()) == wanted
    assert '"title": "Hello"' in agent.call("promote", tweaks=True, dry_run=True)["diff"]

    tab.button("Reset all").click()
    expect(tab.field("Title")).to_have_value("tan")
    assert tab.page.evaluate("window.scopekitTweaks") == DEFAULTS

    tab.field("Density").select_option(label="compact")
    tab.promote("Make default…")
    assert json.loads((session.root / "tweaks.defaults.json").read_bytes())["density"] == "compact"
