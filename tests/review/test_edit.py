import json

from playwright.sync_api import expect

from tests.support.overlay import SERVER_RENDERED, hydrate
from tests.support.projects import position_of, read_project, write_project

PAGE = {
    "index.html": """
        <!doctype html><link rel="stylesheet" href="site.css">
        <body><h1>Title</h1>
        <button><svg width="9" height="9"></svg> Save</button>
        <p>Split <b>by</b> a child</p></body>
    """,
    "site.css": "h1 {\n  color: #111111;\n}\n",
}


def overrides(session):
    return json.loads(session.file("overrides.json").read_bytes())["byRef"]


def changed_lines(before, root):
    after = read_project(root)
    return {
        name: [line.strip() for line in after[name].decode().splitlines() if line not in old.decode().splitlines()]
        for name, old in before.items()
        if after[name] != old and not name.endswith("overrides.json")
    }


def test_a_change_shows_in_every_tab_and_is_promoted_and_taken_back(review):
    session = review("bakery")
    agent, first, second = session.agent(), session.tab(), session.tab()
    before = read_project(session.root)
    first.use("edit")
    first.click(first.app.locator(".hero-title"))
    line = position_of(session.root, "src/styles/base.css", "font-family: Georgia")["line"]
    expect(first.root.locator('[data-property="fontFamily"]')).to_contain_text(f"h1 · base.css:{line}")
    line = position_of(session.root, "src/styles/base.css", "color: var(--ink)")["line"]
    expect(first.root.locator('[data-property="color"] .origin')).to_have_text(f"↑ body · base.css:{line}")
    expect(first.field("Text colour")).to_have_value("--ink")

    first.field("Text colour").click()
    expect(first.root.get_by_role("option").first).to_contain_text("--paper")
    first.root.get_by_role("option", name="--brand").click()
    first.set("Text", "Bread & <butter>")
    for tab in (first, second):
        expect(tab.app.locator(".hero-title")).to_have_css("color", "rgb(154, 63, 18)")
        expect(tab.app.locator(".hero-title")).to_have_text("Bread & <butter>")
    assert read_project(session.root) == before
    [state] = agent.call("design_space_feedback_get")["overrideSources"]
    assert state["promotable"]
    assert state["source"].startswith("src/components/Hero.jsx:10")

    expect(first.plan()).to_contain_text("color: var(--brand);")
    first.button("Write to source").click()
    expect(first.root.get_by_text("Wrote 2 files")).to_be_visible()
    assert overrides(session) == {}
    for tab in (first, second):
        expect(tab.app.locator("[data-scopekit-override]")).to_have_count(0)
        expect(tab.app.locator(".hero-title")).to_have_css("color", "rgb(154, 63, 18)")
        expect(tab.app.locator(".hero-title")).to_have_text("Bread & <butter>")

    first.button("Revert").click()
    expect(first.root.get_by_text("The source is as it was")).to_be_visible()
    assert read_project(session.root) == before
    assert len(overrides(session)) == 1


def test_the_agent_promotes_on_the_example_design_and_no_tab_writes_it_back(review):
    session = review("design-space")
    agent, first, second = session.agent(), session.tab(), session.tab()
    button = second.app.get_by_role("button", name="Find a sailing")
    expect(button).to_have_css("background-color", "rgb(180, 72, 15)")
    expect(button).to_have_css("height", "52px")
    first.use("edit")
    first.click(first.app.get_by_text("Sailings today"))
    first.set("Font size", "28")
    expect(second.app.get_by_text("Sailings today")).to_have_css("font-size", "28px")
    assert overrides(session)["sailings:1.0.0"]["styles"] == {"fontSize": "28px"}
    first.settle()
    assert "Sailings today" in agent.call("design_space_dom_snapshot")["snapshot"]

    assert "sailings:1.0.0" in [each["ref"] for each in agent.call("promote")["promoted"]]
    assert "fontSize: 28 }}>Sailings today" in session.file("pages/screens.jsx").read_text(encoding="utf-8")
    heading = second.app.get_by_text("Sailings today")
    expect(heading).not_to_have_attribute("data-scopekit-override")
    expect(heading).to_have_css("font-size", "28px")
    assert "sailings:1.0.0" not in overrides(session)


def test_this_one_or_all_in_a_list(review):
    session = review("bakery")
    tab, before = session.tab(), read_project(session.root)
    names = tab.app.locator(".loaf__name")
    tab.use("edit")
    tab.click(names.nth(1))
    tab.set("Font size", "30")
    expect(names.nth(1)).to_have_css("font-size", "30px")
    expect(names.nth(0)).not_to_have_css("font-size", "30px")
    expect(tab.button("All 3")).to_have_attribute("aria-pressed", "false")

    expect(tab.plan()).to_contain_text("Staying as overrides")
    expect(tab.button("Write to source")).to_be_disabled()
    tab.button("Apply to all").click()
    expect(names.nth(0)).to_have_css("font-size", "30px")
    tab.button("Write to source").click()
    expect(tab.root.get_by_text("Wrote menu.scss")).to_be_visible()
    assert changed_lines(before, session.root) == {"src/styles/menu.scss": ["font-size: 30px;"]}


def test_tailwind_tokens_come_first_and_are_written_as_classes(review):
    session = review("console")
    tab, before = session.tab(), read_project(session.root)
    heading = tab.app.get_by_role("heading", level=1)
    tab.use("edit")
    tab.click(heading)
    expect(tab.root.locator('[data-property="fontSize"] .origin')).to_contain_text("text-")
    tab.field("Text colour").click()
    expect(tab.root.get_by_role("option").first).to_contain_text("text-brand")
    tab.page.keyboard.press("ArrowDown")
    expect(heading).to_have_css("color", "rgb(67, 56, 202)")
    tab.page.keyboard.press("Enter")
    tab.set("Padding", "8")
    tab.promote()
    [[line]] = changed_lines(before, session.root).values()
    assert {"text-brand", "p-2"} <= set(line.split('"')[1].split())
    expect(tab.root.locator('[data-property="padding"] .origin')).to_contain_text("p-2 · ")


def test_an_override_follows_its_element_when_react_hands_its_node_to_another(review):
    session = review("bakery")
    tab, source = session.tab(), session.root / "src/App.jsx"
    tab.use("edit")
    tab.click(tab.app.get_by_role("link", name="Order", exact=True))
    tab.set("Font size", "29")
    order = '<a className="link" href="#order">Order</a>'

    source.write_text(source.read_text().replace(order, f'<a className="link" href="#new">New</a>\n{order}'))
    expect(tab.app.get_by_role("link", name="New")).to_have_css("font-size", "16px")
    expect(tab.app.locator("[data-scopekit-override]")).to_have_text("Order")
    planned = session.agent().call("promote", dry_run=True)
    assert "New" not in "".join(line for line in planned["diff"].splitlines() if line.startswith("+"))

    source.write_text(source.read_text().replace(order, "").replace('<a className="link" href="#menu">Bread</a>', ""))
    expect(tab.side("Edit")).to_contain_text("Element lost")
    expect(tab.app.locator("[data-scopekit-override]")).to_have_count(0)
    expect(tab.plan()).to_contain_text("not on the page now")
    expect(tab.button("Write to source")).to_be_disabled()
    assert session.agent().call("promote", dry_run=True)["diff"] == ""


def test_an_override_waits_for_hydration(review, tmp_path):
    session = review(write_project(tmp_path, SERVER_RENDERED))
    tab, complaints = session.tab(), []
    tab.page.on("console", lambda message: "hydrat" in message.text.lower() and complaints.append(message.text))
    title = tab.app.locator("h1")

    hydrate(tab.page)
    tab.use("edit")
    tab.click(title)
    tab.set("Text", "Welcome")
    tab.page.reload()
    expect(tab.side("Edit")).to_contain_text("Element lost")
    hydrate(tab.page)
    expect(title).to_have_text("Welcome")
    assert complaints == []


def test_on_a_phone_the_chosen_element_moves_clear_of_the_panel(review):
    tab = review({"index.html": '<!doctype html><body style="padding-block: 480px 900px"><h1>Title</h1></body>'}).tab()
    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.use("edit")
    tab.click(tab.app.locator("h1"))
    title = tab.app.locator("h1").bounding_box()
    assert 0 < title["y"] < tab.side("Edit").bounding_box()["y"] - title["height"]


def test_text_is_edited_in_place_with_its_spaces_and_its_icon(review):
    session = review(PAGE)
    tab = session.tab()
    button = tab.app.locator("button")
    tab.use("edit")
    tab.click(button.locator("svg"))
    tab.page.keyboard.press("ArrowUp")
    tab.page.keyboard.press("Enter")
    expect(tab.field("Text, in place")).to_be_focused()
    tab.page.keyboard.type("Save it now\n")
    tab.settle()
    tab.page.reload()
    expect(button).to_have_text("Save it now")
    expect(button.locator("svg")).to_have_count(1)

    expect(tab.side("Edit")).to_be_visible()
    tab.click(tab.app.locator("p"))
    expect(tab.side("Edit")).to_contain_text("Other elements split this text")
    tab.promote()
    assert "</svg> Save it now</button>" in (session.root / "index.html").read_text()


def test_undo_and_redo_outlive_a_reload_and_spare_an_outside_change(review):
    session = review(PAGE)
    tab = session.tab()
    title = tab.app.locator("h1")
    tab.use("edit")
    tab.click(title)
    tab.set("Padding top", "5")
    tab.set("Padding", "9")
    expect(title).to_have_css("padding", "9px")
    tab.page.reload()
    expect(tab.button("Undo")).to_be_enabled()
    tab.page.keyboard.press("Control+z")
    expect(title).to_have_css("padding", "5px 0px 0px")
    tab.button("Redo").click()
    expect(title).to_have_css("padding", "9px")

    entries = overrides(session)
    entries["/:0"]["styles"] = {"padding": "20px"}
    session.file("overrides.json").write_text(json.dumps({"byRef": entries, "kept": 1}))
    expect(title).to_have_css("padding", "20px")
    tab.button("Undo").click()
    expect(tab.root.get_by_text("changed elsewhere")).to_be_visible()
    tab.click(title)
    tab.set("Opacity", "0.5")
    document = json.loads(session.file("overrides.json").read_bytes())
    assert (document["kept"], document["byRef"]["/:0"]["styles"]) == (1, {"padding": "20px", "opacity": "0.5"})


def test_looking_saves_a_snapshot_and_nothing_else(review):
    session = review(PAGE)
    tab = session.tab()
    tab.page.clock.install()
    tab.use("edit")
    tab.click(tab.app.locator("h1"))
    tab.set("Font size", "huge; } body { display: none")
    expect(tab.field("Font size")).to_have_attribute("aria-invalid", "true")
    tab.field("Font size").fill("50")
    expect(tab.app.locator("h1")).to_have_css("font-size", "50px")
    tab.page.keyboard.press("Escape")
    expect(tab.app.locator("h1")).to_have_css("font-size", "32px")
    tab.page.clock.fast_forward("10:00")
    tab.use("edit")
    tab.settle()
    assert [path.name for path in session.file("").iterdir()] == ["dom-snapshot.txt"]

    tab.use("edit")
    tab.click(tab.app.locator("h1"))
    tab.set("Text", "Another title")
    expect(tab.button("1 change")).to_be_visible()
    tab.use("edit")
    tab.page.evaluate("import('/__scopekit/runtime/transport.js').then(({ call }) => call('review.state'))")
    assert "\n    Another title\n" in session.file("dom-snapshot.txt").read_text()
    assert len(session.file("events.jsonl").read_text().splitlines()) == 1


def test_a_diff_that_is_out_of_date_is_shown_again_and_not_written(review):
    session = review(PAGE)
    tab = session.tab()
    tab.use("edit")
    tab.click(tab.app.locator("h1"))
    tab.set("Text colour", "teal")
    expect(tab.plan()).to_contain_text("color: #111111")
    edited = PAGE["site.css"].replace("#111111", "#222222")
    (session.root / "site.css").write_text(edited)
    tab.button("Write to source").click()
    expect(tab.root.get_by_role("dialog")).to_contain_text("nothing was written")
    expect(tab.root.get_by_role("dialog")).to_contain_text("color: #222222")
    assert (session.root / "site.css").read_text() == edited


def test_the_hosts_shared_overrides_can_be_discarded_and_restored(review):
    session = review("design-space")
    document = json.loads(session.file("overrides.json").read_bytes()) | {"canvas": {"backgroundColor": "#123456"}}
    session.file("overrides.json").write_text(json.dumps(document))
    tab = session.tab()
    board = tab.app.locator(".design-canvas")
    expect(board).to_have_css("background-color", "rgb(18, 52, 86)")
    tab.use("edit")
    for name in ("#123456", "height: 52px"):
        tab.root.locator(".card", has_text=name).get_by_role("button", name="Discard").click()
    expect(board).to_have_css("background-color", "rgb(236, 234, 228)")
    expect(tab.app.get_by_text("Add to wallet")).to_have_css("height", "48px")
    for _ in range(2):
        tab.button("Undo").click()
    tab.settle()
    assert json.loads(session.file("overrides.json").read_bytes()) == document


def test_enter_takes_the_only_token_that_is_listed(review):
    tab = review("bakery").tab()
    tab.use("edit")
    tab.click(tab.app.locator(".hero-title"))
    expect(tab.field("Text colour")).to_have_value("--ink")
    tab.field("Text colour").fill("pape")
    tab.field("Text colour").press("Enter")
    expect(tab.field("Text colour")).to_have_value("--paper")
