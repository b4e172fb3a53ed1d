"""Play the person in the real Design Space host, and the agent through MCP, on a copy of an installed checkout.

Usage: python -m benchmarks.design_host CHECKOUT [saved] [comment] [questions] [override]

`saved` promotes the overrides that the checkout's `demo` design has, and compares the page before and after.
"""

import json
import os
import re
import sys
import tempfile
import time
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from tests.support.browser import App, copy_app, launch_chromium, vite
from tests.support.mcp import McpClient, mcp_client

SCREENS = "designs/demo/pages/onboarding/screens.jsx"
WHOLE_CANVAS = {"width": 3400, "height": 1200}
PATIENCE_SECONDS = 120
STYLES = """() => [...document.querySelectorAll(".design-canvas, .dc-card *")].map((element) => {
  const style = getComputedStyle(element);
  const names = [...style].filter((name) => name !== "opacity" || style.animationName === "none");
  return [element.textContent, ...names.map((name) => style.getPropertyValue(name))].join();
})"""
# Two loads of one page can differ by a few levels along an edge.
CHANGED_PIXELS = """async (pictures) => {
  const [one, other] = await Promise.all(pictures.map(async (picture) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${picture}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, image.width, image.height).data;
  }));
  const changed = new Set();
  one.forEach((level, at) => Math.abs(level - other[at]) > 8 && changed.add(at >> 2));
  return changed.size;
}"""


def saved(app: App, page: Page, agent: McpClient) -> None:
    def look() -> tuple[str, list[str]]:
        page.goto(f"{app.url}/preview.html", wait_until="networkidle")
        page.wait_for_selector(".dc-card")
        page.add_style_tag(content=".ds-review-ui { display: none }")
        return b64encode(page.screenshot(animations="disabled")).decode(), page.evaluate(STYLES)

    def compare(label: str) -> None:
        picture, styles = look()
        pixels = page.evaluate(CHANGED_PIXELS, [first_picture, picture])
        elements = sum(old != new for old, new in zip(first_styles, styles, strict=True))
        print(f"{label}: {pixels} pixels and {elements} of {len(styles)} elements differ")
        assert not pixels + elements
        page.goto("about:blank")

    page.set_viewport_size(WHOLE_CANVAS)
    look()  # The first load reloads itself once Vite has found its dependencies.
    first_picture, first_styles = look()
    page.goto("about:blank")
    result = agent.call("promote")
    print(f"promoted {len(result['promoted'])}; skipped", {each["ref"]: each["code"] for each in result["skipped"]})
    compare("after promote")
    agent.call("revert")
    compare("after revert")


def comment(app: App, page: Page, agent: McpClient) -> None:
    button = open_host(app, page, "Comments", "Create account")
    page.evaluate("window.isSameLoad = true")
    agent.call("design_space_events_wait", timeout=0)
    waiting = agent.start("design_space_events_wait", timeout=PATIENCE_SECONDS)
    say(page, button, "Make it shorter.")
    reply = waiting.result(PATIENCE_SECONDS)
    assert reply.get("events"), reply
    event = reply["events"][0]
    for key, markup in (("source", "<button"), ("callsite", "<PrimaryButton color={p.primary}>Create account")):
        found = re.search(rf"{key}: +{SCREENS}:(\d+):", event["mention"])
        assert found, event
        assert markup in (app.root / SCREENS).read_text(encoding="utf-8").splitlines()[int(found[1]) - 1]

    assert "error" not in agent.call("design_space_comment_scope", commentId=event["commentId"])
    elsewhere = agent.call("edit", target={"ref": "phone:1.0.2.0.0.1.0"}, styles={"color": "red"})
    assert elsewhere.get("error", elsewhere.get("declined"))["code"] == "outside-scope", elsewhere
    edited = agent.call("edit", target={"mention": event["mention"]}, styles={"height": "40px"})
    assert edited.get("transaction"), edited
    expect(button).to_have_css("height", "40px")
    agent.call("design_space_comments_resolve", commentIds=[event["commentId"]])

    # The tab still holds that comment as open, and saves it so with the next one.
    waiting = agent.start("design_space_events_wait", since=last_stamp(app), timeout=PATIENCE_SECONDS)
    say(page, preview_text(page, "I already have an account"), "And this.")
    waiting.result(PATIENCE_SECONDS)
    assert event["commentId"] not in [each["id"] for each in agent.call("design_space_inbox_get")["inbox"]["comments"]]
    assert page.evaluate("window.isSameLoad"), "a reload would lose what the person is typing"
    print("comment: woke with its source, was held to it, edited, and stayed resolved")


def questions(app: App, page: Page, agent: McpClient) -> None:
    page.goto(app.url, wait_until="networkidle")
    payload = {"questions": [{"id": "tone", "kind": "text-options", "title": "Which?", "options": ["Calm", "Loud"]}]}
    outcomes = []
    for answers in (True, False):
        agent.call("design_space_questions_ask", payload=payload)
        waiting = agent.start("design_space_questions_wait", timeout=PATIENCE_SECONDS)
        expect(page.get_by_role("dialog")).to_be_visible()
        if answers:
            # The host wipes unsent answers every three seconds, so choose and send in one go.
            page.evaluate("""async () => {
              for (const text of ["Calm", "Continue"]) {
                [...document.querySelectorAll("label, button")].find((it) => it.innerText === text).click();
                await new Promise(requestAnimationFrame);
              }
            }""")
        else:
            page.keyboard.press("Escape")
        outcomes.append(waiting.result(PATIENCE_SECONDS))
        expect(page.get_by_role("dialog")).to_be_hidden()
    assert (outcomes[0]["status"], outcomes[0]["answers"]) == ("answered", {"tone": "Calm"}), outcomes
    assert (outcomes[1]["status"], outcomes[1]["dismissReason"]) == ("dismissed", "user"), outcomes
    print("questions: answered, then dismissed")


def override(app: App, page: Page, agent: McpClient) -> None:
    ref = "phone:1.0.2.0.0.1.0"

    def entry() -> object:
        return agent.call("design_space_feedback_get")["overrides"]["byRef"].get(ref, {}).get("styles")

    def settle() -> None:
        page.wait_for_timeout(3000)
        expect(heading).to_have_css("font-size", "21px")

    heading = open_host(app, page, "Edit", "your number")
    click(page, heading)
    panel = page.frame_locator("iframe")
    panel.get_by_role("button", name=re.compile("^Typography")).click()
    panel.get_by_label("Font size", exact=True).fill("21")
    settle()
    assert entry() == {"fontSize": "21px"}
    result = agent.call("promote", refs=[ref])  # The panel is still open, and saving.
    assert result["transaction"], result
    settle()
    page.get_by_role("radio", name="Edit").click()
    click(page, preview_text(page, "Create account"))
    settle()
    assert not entry()
    agent.call("revert")
    settle()
    assert entry() == {"fontSize": "21px"}
    print("override: promoted with the panel open, did not come back, and was restored by revert")


def open_host(app: App, page: Page, mode: str, text: str) -> Locator:
    for file in ("comments.json", "overrides.json", "dom-snapshot.txt"):
        (app.root / "designs/demo" / file).unlink(missing_ok=True)
    page.goto(app.url, wait_until="networkidle")
    expect(element := preview_text(page, text)).to_be_visible()
    page.get_by_role("radio", name=mode).click()
    return element


def preview_text(page: Page, text: str) -> Locator:
    return page.frame_locator("iframe").locator(".dc-card").get_by_text(text).first


def click(page: Page, element: Locator) -> None:
    page.wait_for_timeout(500)  # The mode reaches the preview by a message.
    element.click(force=True, position={"x": 12, "y": 12})


def say(page: Page, element: Locator, text: str) -> None:
    click(page, element)
    preview = page.frame_locator("iframe")
    preview.get_by_label("What should change?").fill(text)
    preview.get_by_role("button", name="Send to agent").click()


def last_stamp(app: App) -> str:
    lines = (app.root / "designs/demo/events.jsonl").read_text(encoding="utf-8").splitlines()
    return str(json.loads(lines[-1])["at"])


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["SCOPEKIT_CACHE_DIR"] = os.path.join(temporary, "cache")
        root = copy_app(Path(sys.argv[1]).resolve(), Path(temporary).resolve() / "host")
        os.environ["DESIGN_SPACE_ROOT"] = str(root)
        with vite(root) as app, launch_chromium() as browser, mcp_client(root) as agent:
            for play in (saved, comment, questions, override):
                if play.__name__ in sys.argv[2:] or not sys.argv[2:]:
                    started = time.monotonic()
                    with browser.new_context(viewport={"width": 1800, "height": 1200}) as context:
                        context.set_default_timeout(PATIENCE_SECONDS * 1000)
                        play(app, context.new_page(), agent)
                    print(f"  ({time.monotonic() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
