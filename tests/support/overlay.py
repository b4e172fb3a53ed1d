"""Work live mode's overlay as a person does: with the pointer and the keyboard, reading what is on screen."""

import json
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=60_000)

SERVER_RENDERED = {
    "package.json": '{"type": "module"}',
    "index.html": '<body><div id="root"><h1>Hello</h1></div><script type="module" src="/main.jsx"></script></body>',
    "main.jsx": """
        import React from "react";
        import { hydrateRoot } from "react-dom/client";
        const App = ({ done }) => <h1 ref={done}>Hello</h1>;
        window.hydrate = (done) => hydrateRoot(document.getElementById("root"), <App done={() => done()} />);
    """,
}


def hydrate(page):
    """Let `SERVER_RENDERED` hydrate, and wait until it has."""
    page.wait_for_function("'hydrate' in window")
    page.evaluate("new Promise(hydrate)")


class Overlay:
    def __init__(self, page, address, evaluate=None):
        self.page = page
        self.errors = []
        self.root = page.locator("scopekit-overlay")
        self.panel = self.root.get_by_role("region", name="Picked element")
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.goto(address)
        if evaluate:
            page.evaluate(f"async () => void (await {evaluate})")
        expect(self.root.get_by_role("img", name="Connected to scopekit")).to_be_visible()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def point_at(self, element):
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        self.page.mouse.move(box["x"] + min(8, box["width"] / 2), box["y"] + box["height"] / 2)

    def pick(self, element):
        """Pick a locator's element, and wait until the server has made it the target."""
        self.page.evaluate("window.__gddLive.pick()")
        self.point_at(element)
        self.page.mouse.down()
        self.page.mouse.up()
        expect(self.button("Try quick variants")).to_be_visible()

    def press(self, *keys):
        self.panel.focus()
        for key in keys:
            self.page.keyboard.press(key)

    def await_variant(self, number):
        """The element that shows this variant, once the page has confirmed it."""
        element = self.page.locator(f'[data-gdd-variant="{number}"]')
        expect(element).to_be_visible()
        return element

    def accept(self):
        expect(self.button("Accept")).to_be_enabled()
        self.press("Enter")
        expect(self.panel).to_be_hidden()
        expect(self.root.get_by_text("To undo it")).to_be_visible()

    def discard(self):
        self.press("Escape")
        expect(self.panel).to_be_hidden()


@contextmanager
def live_process(root, *options):
    """A real `scopekit live` process, and the status that it printed."""
    command = [sys.executable, "-m", "scopekit", "live", "--root", str(root), "--json", *map(str, options)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            yield process, json.loads(process.stdout.readline())
        finally:
            process.kill()
