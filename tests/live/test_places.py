"""Variants in places where a wrapper, a marker or an early change would break the page."""

import re

import pytest
from playwright.sync_api import expect

from live import api
from tests.support.overlay import SERVER_RENDERED, Overlay, hydrate
from tests.support.projects import read_project, write_project

pytestmark = pytest.mark.browser

TIGHT = """
    // file: index.html
    <!doctype html><body><div id="root"></div><script type="module" src="/main.jsx"></script></body>
    // file: vite.config.mjs
    import react from "@vitejs/plugin-react";
    export default { plugins: [react()] };
    // file: main.jsx
    import { createRoot } from "react-dom/client";
    import App from "./App";
    createRoot(document.getElementById("root")).render(<App />);
    // file: App.jsx
    import { cloneElement } from "react";
    const Trigger = ({ children }) => cloneElement(children, { "data-state": "open" });
    const roomy = { display: "block", padding: 20 }; // So that the pointer can be on the row and on no cell.
    export default function App() {
      return (
        <main>
          <nav><Trigger asChild><button>Open</button></Trigger></nav>
          <table><tbody><tr style={roomy}><td>Rye</td></tr></tbody></table>
          <header>{window.isLate ? <i>Closed</i> : <b>Welcome</b>}</header>
          <footer><p>Hours</p></footer>
        </main>
      );
    }
"""
# The old markup, its variant, and a selector that holds only if nothing stands around the variant.
REPLACEMENTS = [
    ("<button>Open</button>", "<button><em>Open</em></button>", "nav > button[data-state=open]:only-child > em"),
    ("<tr style={roomy}><td>Rye</td></tr>", "<tr><th>Rye</th></tr>", "tbody > tr:only-child > th"),
    ("<b>Welcome</b>", "<b><u>Welcome</u></b>", "header > b:only-child > u"),
]


def test_a_variant_stands_alone_in_its_elements_place(serve, page, tmp_path):
    app = serve(write_project(tmp_path, TIGHT))
    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        for old, new, selector in REPLACEMENTS:
            before = read_project(app.root)
            expected = before | {"App.jsx": before["App.jsx"].replace(old.encode(), new.encode())}
            overlay.pick(page.locator("main").locator(re.match(r"<(\w+)", old)[1]))
            live.submit([{"jsx": new}])
            overlay.await_variant(1)
            expect(page.locator(selector)).to_be_visible()
            assert read_project(app.root) == expected
            live.accept(1)
            expect(overlay.panel).to_be_hidden()
            assert read_project(app.root) == expected

        overlay.pick(page.locator("footer p"))
        assert live.submit([{"jsx": "<><p>Open</p><p>daily</p></>"}]).variants[0].status == "denied"
        assert (read_project(app.root), overlay.errors) == (expected, [])


def test_a_preview_waits_for_hydration_after_a_reload(serve, page, tmp_path):
    app = serve(write_project(tmp_path, SERVER_RENDERED))
    complaints = []
    page.on("console", lambda message: "hydrat" in message.text.lower() and complaints.append(message.text))

    with api.start(app.root, app.url) as live:
        overlay = Overlay(page, live.address)
        hydrate(page)
        overlay.pick(page.locator("h1"))
        live.submit([{"text": "Rye", "style": {"color": "rgb(1, 2, 3)"}}])
        overlay.await_variant(1)

        page.reload()
        expect(overlay.panel).to_be_visible()
        hydrate(page)
        expect(overlay.await_variant(1)).to_have_text("Rye")
        expect(page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        assert (overlay.errors, complaints) == ([], [])
