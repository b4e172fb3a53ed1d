"""The review tools work by keyboard, fit a phone, and pass axe-core."""

import json

import pytest
from playwright.sync_api import expect

from scopekit.api.project import Project
from tests.support.browser import example_packages
from tests.support.review import QUESTIONS

SITE = {
    "index.html": '<!doctype html><link rel="stylesheet" href="site.css"><body><h1>Title</h1>\n<p>Words</p></body>',
    "site.css": ":root {\n  --brand: #b4480f;\n}\n\nh1 {\n  color: #111111;\n}\n",
    "tweaks.defaults.json": json.dumps({"accent": "#0b6e75", "on": True, "gap": 4, "$controls": {"gap": {"max": 9}}}),
}
AXE = """async () => {
  const { violations } = await axe.run("scopekit-overlay");
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [1280, 390])
def test_every_panel_fits_and_has_no_serious_fault(review, page, scheme, width):
    page.context.add_init_script(path=example_packages() / "axe-core/axe.min.js")
    session = review(SITE)
    tab = session.tab()
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size({"width": width, "height": 800})
    title = tab.app.locator("h1")

    def check():
        assert tab.page.evaluate(AXE) == []
        for panel in tab.root.locator(".panel:visible, .offers:visible, .bar").all():
            box = panel.bounding_box()
            assert 0 <= box["x"] <= width - box["width"]
            assert 0 <= box["y"] <= 800 - box["height"]

    tab.use("comment")
    tab.click(title)
    check()
    tab.comment(title, "Larger")
    check()
    tab.button("Resolve").click()
    tab.button("1 resolved").click()
    check()
    tab.use("edit")
    tab.click(title)
    tab.set("Text colour", "teal")
    for section in ("Size", "Layout", "Border", "Shadow", "Raw CSS"):
        tab.root.locator("summary", has_text=section).click()
    tab.field("Background").click()
    check()
    tab.field("Background").press("Escape")
    tab.button("1 change").click()
    check()
    tab.plan()
    check()
    tab.button("Write to source").click()
    expect(tab.button("Revert")).to_be_visible()
    check()
    tab.use("tweaks")
    tab.field("On").click()
    check()
    Project(session.root).design().ask(QUESTIONS)
    tab.field("Calm").check()
    check()


def tab_to(control, *keys):
    for _ in range(60):
        control.page.keyboard.press("Tab")
        if control.evaluate("(element) => element.matches(':focus')"):
            break
    else:
        pytest.fail(f"Tab never reached {control}")
    for key in keys:
        control.page.keyboard.press(key)


def test_comments_tweaks_and_answers_need_only_the_keyboard(review):
    session = review(SITE)
    tab, store = session.tab(), Project(session.root).design()
    for key in ("Alt+c", "ArrowDown", "ArrowDown", "Enter", "H", "i", "Enter"):
        tab.page.keyboard.press(key)
    expect(tab.side("New comment")).to_be_hidden()
    tab_to(tab.button("Send to agent"), "Enter")
    expect(tab.root.get_by_text("Sent to agent")).to_be_visible()
    tab_to(tab.button("Resolve"), "Enter")
    expect(tab.button("1 resolved")).to_be_visible()

    tab.page.keyboard.press("Alt+t")
    tab_to(tab.field("On"), "Space")
    tab_to(tab.field("Gap slider"), "ArrowRight")
    expect(tab.button("Reset gap")).to_be_visible()
    assert store.tweaks()["saved"] == {"on": False, "gap": 5}

    store.ask(QUESTIONS)
    expect(tab.root.get_by_role("dialog")).to_be_focused()
    tab_to(tab.field("Calm"), "ArrowRight")
    tab_to(tab.field("Ticket"), "Space", "Control+Enter")
    expect(tab.root.get_by_role("dialog")).to_be_hidden()
    assert store.questions()["answers"] == {"tone": "Bold", "screens": ["Ticket"]}


def test_an_edit_is_made_and_promoted_with_the_keyboard_alone(review):
    session = review(SITE)
    tab = session.tab()
    keyboard = tab.page.keyboard
    for key in ("Alt+e", "ArrowDown", "ArrowDown", "Enter"):
        keyboard.press(key)
    expect(tab.side("Edit")).to_contain_text("h1 · site.css:6")
    tab_to(tab.field("Text colour"), "Alt+ArrowDown", "ArrowDown", "Enter")
    tab_to(tab.field("Font size"), "Shift+ArrowUp", "ArrowDown", "Enter")
    tab.settle()
    tab_to(tab.button("Promote…"), "Enter")
    expect(tab.button("Write to source")).to_be_focused()
    keyboard.press("Enter")
    expect(tab.root.get_by_text("Wrote site.css")).to_be_visible()
    assert "h1 {\n  color: var(--brand);\n  font-size: 41px;\n}" in (session.root / "site.css").read_text()
    for _ in range(3):
        keyboard.press("Escape")
    expect(tab.side("Edit")).to_be_hidden()
