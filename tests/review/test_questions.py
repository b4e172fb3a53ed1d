import json

import pytest
from playwright.sync_api import expect

from scopekit.api.project import Project
from tests.support.review import QUESTIONS

PAGE = {"index.html": "<!doctype html><body><h1>Title</h1></body>"}


def stored(session):
    return json.loads(session.file("questions.json").read_bytes())


@pytest.mark.parametrize("example", ["bakery", "design-space"])
def test_every_kind_is_answered_and_half_typed_answers_are_kept(review, example):
    session = review(example)
    agent, first, second = session.agent(), session.tab(), session.tab()
    agent.call("design_space_questions_ask", payload={"title": "Refine it", "questions": QUESTIONS})
    outcome = agent.start("design_space_questions_wait", timeout=240)
    expect(second.root.get_by_role("dialog", name="Refine it")).to_be_visible()

    first.field("Calm").check()
    first.field("Ticket").check()
    first.field("Which screens need work? Other").fill("Receipt")
    first.field("Square").check()
    first.field("Corner radius").press("ArrowRight")
    first.field("Anything else?").fill("Half ty")
    Project(session.root).design().add_comment("Meanwhile", [])
    expect(first.root.locator('[data-tool="comment"] .badge')).to_have_text("1" if example == "bakery" else "3")
    expect(first.field("Anything else?")).to_be_focused()
    first.page.reload()
    expect(first.field("Anything else?")).to_have_value("Half ty")
    first.button("See the page").click()
    first.button("Answer").click()
    first.field("Your logo").set_input_files({"name": "é.png", "mimeType": "image/png", "buffer": b"\x89PNG\xff"})
    assert first.page.evaluate("window.ran") is None
    first.button("Send answers").click()

    answers = outcome.result()["answers"]
    assert session.file(answers.pop("logo")).read_bytes() == b"\x89PNG\xff"
    assert answers == {"tone": "Calm", "screens": ["Ticket", "Receipt"], "mark": "1", "radius": 18, "notes": "Half ty"}
    expect(second.root.get_by_role("dialog")).to_be_hidden()
    assert "Meanwhile" in session.file("agent-feedback.md").read_text(encoding="utf-8")


def test_it_opens_only_on_ask_and_records_a_dismissal(review):
    session = review(PAGE)
    store, tab = Project(session.root).design(), session.tab()
    dialog = tab.root.get_by_role("dialog")
    store.ask(QUESTIONS, show=False)
    store.add_comment("Proof that the tab has caught up", [])
    expect(tab.root.locator('[data-tool="comment"] .badge')).to_have_text("1")
    expect(dialog).to_be_hidden()

    for dismiss in (tab.button("Dismiss").click, lambda: tab.page.keyboard.press("Escape")):
        store.ask()
        tab.field("Anything else?").press_sequentially("a")
        dismiss()
        expect(dialog).to_be_hidden()
        assert (stored(session)["status"], stored(session)["dismissReason"]) == ("dismissed", "user")
    store.ask()
    expect(tab.field("Anything else?")).to_have_value("aa")


def test_five_minutes_without_input_in_any_tab_dismiss_it(review, page):
    page.context.clock.install()
    session = review(PAGE)
    first, second = session.tab(), session.tab()
    Project(session.root).design().ask(QUESTIONS)
    for tab in (first, second):
        expect(tab.root.get_by_role("dialog")).to_be_visible()
    second.page.evaluate("new BroadcastChannel('scopekit:questions').onmessage = () => (window.told = true)")
    page.context.clock.fast_forward("03:00")
    first.field("Calm").check()
    second.page.wait_for_function("window.told")
    page.context.clock.fast_forward("03:00")
    second.page.evaluate("import('/__scopekit/runtime/transport.js').then(({ call }) => call('review.state'))")
    assert stored(session)["status"] == "pending"

    page.context.clock.fast_forward("03:00")
    expect(first.root.get_by_role("dialog")).to_be_hidden()
    assert stored(session)["dismissReason"] == "idle"
