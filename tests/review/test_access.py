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


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_every_panel_fits_and_has_no_serious_fault(review, scheme, width):
    session = review(SITE)
    tab = session.tab()
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size({"width": width, "height": 800})
    tab.page.evaluate((example_packages() / "axe-core/axe.min.js").read_text(encoding="utf-8"))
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
    tab.button("Cancel").click()
    tab.use("tweaks")
    tab.field("On").click()
    check()
    Project(session.root).design().ask(QUESTIONS)
    tab.field("Calm").check()
    check()


def test_an_edit_is_made_and_promoted_with_the_keyboard_alone(review):
    session = review(SITE)
    tab = session.tab()
    keyboard = tab.page.keyboard

    def tab_to(control):
        for _ in range(60):
            keyboard.press("Tab")
            if control.evaluate("(element) => element.matches(':focus')"):
                return
        pytest.fail(f"Tab never reached {control}")

    for key in ("Alt+e", "ArrowDown", "ArrowDown", "Enter"):
        keyboard.press(key)
    expect(tab.side("Edit")).to_contain_text("h1 · site.css:6")
    tab_to(tab.field("Text colour"))
    for key in ("Alt+ArrowDown", "ArrowDown", "Enter"):
        keyboard.press(key)
    tab_to(tab.field("Font size"))
    for key in ("Shift+ArrowUp", "ArrowDown", "Enter"):
        keyboard.press(key)
    tab.settle()
    tab_to(tab.button("Promote…"))
    keyboard.press("Enter")
    expect(tab.button("Write to source")).to_be_focused()
    keyboard.press("Enter")
    expect(tab.root.get_by_text("Wrote site.css")).to_be_visible()
    assert "h1 {\n  color: var(--brand);\n  font-size: 41px;\n}" in (session.root / "site.css").read_text()
    for _ in range(3):
        keyboard.press("Escape")
    expect(tab.side("Edit")).to_be_hidden()
