"""Live mode's delays as the user meets them: from a click or key to the change in the page.

    python -m benchmarks.live_speed [--app FOLDER --page / --element h1]

The yardstick for a source variant is a second copy of the app on plain Vite, to which the same text is saved in turns.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from live import api
from tests.support.browser import VIEWPORT, copy_app, launch_chromium, vite
from tests.support.overlay import Overlay, live_process

# Resolves once a selector matches, in the page or the overlay: when that was, and how long after the last input.
WATCH = """(selector) => {
    const roots = [document, document.querySelector("scopekit-overlay")?.shadowRoot].filter(Boolean);
    window.seen = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (!roots.some((root) => root.querySelector(selector))) return;
            observer.disconnect();
            resolve({ at: performance.timeOrigin + performance.now(), delay: performance.now() - window.lastInput });
        });
        for (const root of roots) observer.observe(root, { subtree: true, childList: true, attributes: true });
    });
}"""
NOTE_INPUT = """for (const type of ["keydown", "pointerup"])
    addEventListener(type, (event) => (window.lastInput = event.timeStamp), true)"""
REST_SECONDS = 0.3  # Vite's watcher ignores a second change that follows the first too closely.


def watch(page, selector, act):
    time.sleep(REST_SECONDS)
    page.evaluate(WATCH, selector)
    act()
    return page.evaluate("seen")


def click_to_owner(overlay, element):
    """The pointer does not rest first, so nothing is known from hovering."""
    page = overlay.page
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    page.mouse.move(0, 0)
    page.evaluate("__gddLive.pick()")
    seen = watch(page, ".place bdi:not(:empty)", lambda: page.mouse.click(box["x"] + 2, box["y"] + box["height"] / 2))
    overlay.button("Try quick variants").wait_for()
    return seen["delay"]


def key_to(overlay, key, selector):
    return watch(overlay.page, selector, lambda: overlay.press(key))["delay"]


def save_to_screen(page, path, content, selector):
    saved = []
    seen = watch(page, selector, lambda: (saved.append(time.time() * 1000), path.write_bytes(content)))
    return seen["at"] - saved[0]


def measure(live, overlay, plain, plain_root, selector, rounds):
    element, root = overlay.page.locator(selector).first, Path(live.root)
    times = {name: [] for name in ("owner", "style", "source", "vite", "accept style", "accept source")}
    for _ in range(rounds):
        times["owner"].append(click_to_owner(overlay, element))
        overlay.discard()

    overlay.pick(element)
    code = live.brief().element
    name, _, rest = code.code.replace(">", " >", 1).partition(" ")
    marked = [{"jsx": f'{name} data-take="{number}" {rest}'} for number in (1, 2)]
    styled = [{"style": {"letter-spacing": f"{number}px"}} for number in (1, 2)]
    live.submit(styled)
    for number in [2, 1] * rounds:
        times["style"].append(key_to(overlay, str(number), f'[data-gdd-variant="{number}"]'))
    live.submit(marked)
    for number in [2, 1] * rounds:
        take = f'[data-take="{number}"]'
        times["source"].append(key_to(overlay, str(number), take))
        overlay.await_variant(number)
        times["vite"].append(save_to_screen(plain, plain_root / code.file, (root / code.file).read_bytes(), take))
    overlay.discard()

    original = (root / code.file).read_bytes()
    for number in range(rounds):
        for kind, variant in (("source", marked[0]), ("style", {"style": {"letter-spacing": f"{number + 1}px"}})):
            (root / code.file).write_bytes(original)
            overlay.page.reload(wait_until="networkidle")
            overlay.pick(element)
            live.submit([variant])
            times[f"accept {kind}"].append(key_to(overlay, "Enter", ".toast"))
    return {name: statistics.median(taken) for name, taken in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--app", type=os.path.abspath, help="a Vite app with its packages (default: an example)")
    parser.add_argument("--page", default="/")
    parser.add_argument("--element", default="h1", help="a selector for an element that is used once")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, launch_chromium() as browser:
        os.environ["SCOPEKIT_CACHE_DIR"] = os.path.join(scratch, "cache")
        root, plain_root = (copy_app(arguments.app or "bakery", Path(scratch, name)) for name in ("live", "plain"))
        with vite(root) as app, vite(plain_root) as plain_app, live_process(root, "--url", app.url):
            live = api.attach(root)
            page, plain = browser.new_page(viewport=VIEWPORT), browser.new_page(viewport=VIEWPORT)
            page.add_init_script(NOTE_INPUT)
            plain.goto(plain_app.url + arguments.page, wait_until="networkidle", timeout=120_000)
            overlay = Overlay(page, live.address.rstrip("/") + arguments.page)
            page.wait_for_load_state("networkidle")
            median = measure(live, overlay, plain, plain_root, arguments.element, arguments.rounds)
    rows = [
        ("click to owner shown", median["owner"], 50),
        ("flip to a style variant", median["style"], 1000 / 60),
        (
            f"flip to a source variant ({median['source'] / median['vite']:.2f}x)",
            median["source"],
            1.25 * median["vite"],
        ),
        ("plain Vite, save to screen", median["vite"], None),
        ("accept a style variant", median["accept style"], 100),
        ("accept a source variant", median["accept source"], 100),
    ]
    print(f"{'':36}{'median ms':>10}  target")
    for name, taken, target in rows:
        verdict = f"  <= {target:.0f} {'met' if taken <= target else 'MISSED'}" if target else ""
        print(f"{name:36}{taken:10.1f}{verdict}")


if __name__ == "__main__":
    main()
