import json

from playwright.sync_api import expect

from tests.support.projects import position_of

PAGE = {"index.html": "<!doctype html><body><main><h1>Title</h1>\n<p>One</p>\n<p>Two</p></main></body>"}


def comments(session):
    return json.loads(session.file("comments.json").read_bytes())["comments"]


def is_pinned_to(pin, element):
    pin, box = pin.bounding_box(), element.bounding_box()
    return abs(pin["x"] - box["x"] - box["width"]) < 30 and abs(pin["y"] - box["y"]) < 30


def test_a_comment_reaches_the_agent_and_its_resolution_every_tab(review):
    session = review("bakery")
    agent, first, second = session.agent(), session.tab(), session.tab()
    cursor = agent.call("design_space_events_poll")["cursor"]
    woken = agent.start("design_space_events_wait", cursor=cursor, timeout=120)
    first.use("comment")
    first.comment(first.app.locator(".hero-title"), "Make it <b>bolder</b>")

    event = woken.result()["events"][0]
    place = position_of(session.root, "src/components/Hero.jsx", "<h1")
    assert "source:   {file}:{line}:{column}".format(**place) in event["mention"]
    assert "Make it <b>bolder</b>" in agent.call("design_space_inbox_get")["markdown"]
    expect(second.pin(1)).to_be_visible()
    second.page.reload()
    expect(second.pin(1)).to_be_visible()
    assert is_pinned_to(second.pin(1), second.app.locator(".hero-title"))

    agent.call("design_space_comments_resolve", commentIds=[event["commentId"]])
    for tab in (first, second):
        expect(tab.pin(1)).to_be_hidden()
    expect(first.button("1 resolved")).to_be_visible()
    first.comment(first.app.locator(".hero-lead"), "Shorter", "Save")
    assert [(each["status"], each["sentToAgent"]) for each in comments(session)] == [
        ("resolved", False),
        ("open", False),
    ]


def test_comments_on_the_example_design_use_the_hosts_refs(review):
    session = review("design-space")
    agent, first, second = session.agent(), session.tab(), session.tab()
    expect(first.pin(2)).to_be_visible()
    assert is_pinned_to(first.pin(2), first.app.get_by_text("Add to wallet"))
    first.use("comment")
    first.click(first.app.locator(".dc-title"))
    expect(first.side("New comment")).to_be_hidden()
    first.comment(first.app.get_by_text("Sailings today"), "Name the day")

    context = comments(session)[-1]["context"]
    assert (context["ref"], context["sectionId"], context["artboardLabel"]) == (
        "sailings:1.0.0",
        "flow",
        "2 · Sailings",
    )
    place = position_of(session.root, "designs/ferry/pages/screens.jsx", "<h2 style={{ margin: 0, fontSize: 24 }}>Sail")
    assert "{file}:{line}:{column}".format(**place) in agent.call("design_space_inbox_get")["markdown"]
    expect(second.pin(3)).to_be_visible()
    agent.call("design_space_comments_resolve")
    expect(second.root.locator(".pin")).to_have_count(0)


def test_a_box_a_shift_click_and_the_keyboard_each_choose_several(review):
    session = review(PAGE)
    tab = session.tab()
    tab.page.add_style_tag(content="main { margin: 60px; width: 300px }")
    one, two = tab.app.get_by_text("One", exact=True), tab.app.get_by_text("Two", exact=True)
    keyboard, mouse = tab.page.keyboard, tab.page.mouse

    def save(text, count):
        keyboard.type(text)
        keyboard.press("Enter")
        expect(tab.pin(count)).to_be_visible()
        expect(tab.side("New comment")).to_be_hidden()

    keyboard.press("Alt+c")
    mouse.move(40, one.bounding_box()["y"] - 4)
    mouse.down()
    mouse.move(400, two.bounding_box()["y"] + 30, steps=3)
    mouse.up()
    save("By a box", 1)

    tab.click(two)
    keyboard.down("Shift")
    tab.click(one)
    keyboard.up("Shift")
    save("By clicks", 2)

    tab.point_at(tab.app.locator("h1"))
    for key in ("ArrowRight", "Shift+Enter", "ArrowRight", "Shift+Enter", "Tab"):
        keyboard.press(key)
    save("By keys", 3)

    tab.click(one)
    keyboard.press("ArrowUp")
    save("The parent", 4)
    refs = [[context["ref"] for context in each["contexts"]] for each in comments(session)]
    assert refs == [["/:0.1", "/:0.2"], ["/:0.2", "/:0.1"], ["/:0.1", "/:0.2"], ["/:0"]]


def test_a_comment_is_edited_sent_and_deleted_and_a_stale_edit_is_refused(review):
    session = review(PAGE)
    first, second = session.tab(), session.tab()
    first.use("comment")
    first.comment(first.app.locator("h1"), "First words", "Save")
    second.use("comment")
    for tab, text in ((first, "From the first tab"), (second, "From the second tab")):
        tab.button("Edit comment").click()
        tab.root.get_by_role("textbox", name="Edit comment").fill(text)
    first.button("Save").click()
    expect(second.side("Comments").get_by_text("From the first tab")).to_be_visible()
    second.button("Save").click()
    expect(second.root.get_by_text("changed elsewhere")).to_be_visible()
    assert comments(session)[0]["text"] == "From the first tab"
    expect(second.root.get_by_role("textbox", name="Edit comment")).to_have_value("From the second tab")

    first.button("Send to agent").click()
    expect(first.root.get_by_text("Sent to agent")).to_be_visible()
    first.button("Delete comment").click()
    first.button("Delete").click()
    expect(second.pin(1)).to_be_hidden()
    expect(first.pin(1)).to_be_hidden()
    events = [json.loads(line)["type"] for line in session.file("events.jsonl").read_text().splitlines()]
    assert events == ["comment.added", "comment.updated", "comment.sent", "comment.deleted"]


def test_what_was_typed_into_the_app_reaches_no_file(review):
    session = review({"index.html": "<!doctype html><body><main>Diary<textarea></textarea><p></p></main></body>"})
    tab = session.tab()
    field = tab.app.locator("textarea")
    # React mirrors a value into the textarea's text, and the app shows it again.
    field.evaluate("(it) => void (it.oninput = () => (it.textContent = it.nextSibling.textContent = it.value))")
    field.fill("a private matter")
    tab.use("comment")
    tab.comment(tab.app.locator("main"), "Wider")
    tab.use("edit")
    tab.click(tab.app.locator("p"))
    tab.set("Opacity", "0.5")
    expect(tab.button("1 change")).to_be_visible()
    assert comments(session)[0]["context"]["text"] == "Diary"
    assert [path.name for path in session.file("").iterdir() if b"private" in path.read_bytes()] == []


def test_a_pin_stays_clear_of_the_panel(review):
    tab = review(PAGE).tab()
    tab.use("comment")
    tab.comment(tab.app.locator("h1"), "As wide as the window", "Save")
    tab.pin(1).click()
    expect(tab.side("Comments").get_by_role("button", name="h1 Title")).to_be_focused()


def test_a_corrupt_file_is_named_and_kept_and_so_is_the_new_comment(review):
    session = review(PAGE)
    tab = session.tab()
    tab.use("comment")
    session.file("comments.json").write_text('{"comments": [')
    expect(tab.side("Comments")).to_contain_text("comments.json cannot be read")
    tab.click(tab.app.locator("h1"))
    tab.page.keyboard.type("Do not lose this")
    tab.page.keyboard.press("Enter")
    expect(tab.root.locator(".toast")).to_contain_text("comments.json cannot be read")
    assert session.file("comments.json").read_text() == '{"comments": ['

    tab.page.reload()
    expect(tab.side("Comments")).to_be_visible()
    tab.click(tab.app.locator("h1"))
    expect(tab.side("New comment").get_by_role("textbox")).to_have_value("Do not lose this")
