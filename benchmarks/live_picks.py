"""How often a pick through the live runtime names the right line, with React's hint and without.

    python -m benchmarks.live_picks [APP_FOLDER[=/page,/page]]...

With no app, the examples are used. An app is a Vite project with its packages installed; a copy of it is run. The right
answers come from Babel and React (tests/support/web), and owe nothing to scopekit.
"""

import argparse
import os
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from live import api
from tests.support.browser import VIEWPORT, copy_app, launch_chromium, observe, vite
from tests.support.overlay import Overlay

EXAMPLES = ["bakery", "console", "trails", "library=/,/join.html"]
IS_AT_REST = """() => {
    const [before, now] = [window.elementCount, document.body.querySelectorAll("*").length];
    window.elementCount = now;
    return now === before && Boolean(window.__gddLive);
}"""
ASK = """async ([selectors, hints]) => {
    const { ownerOf, settings } = await import("/__scopekit/runtime/evidence.js");
    for (const element of document.querySelectorAll("[data-origin]")) element.removeAttribute("data-origin");
    settings.hints = hints;
    const owners = [];
    for (const selector of selectors) {
        const started = performance.now();
        const owner = await ownerOf(document.querySelector(selector)).catch(({ message }) => ({ status: message }));
        owners.push({ ...owner, milliseconds: performance.now() - started });
    }
    return owners;
}"""


def open_at_rest(page, address):
    """A lazy route shows a placeholder for as long as its modules take to compile."""
    loading = set()
    page.on("request", lambda request: loading.add(request))
    for end in ("requestfinished", "requestfailed"):
        page.on(end, lambda request: loading.discard(request))
    Overlay(page, address)
    quiet_looks = 0
    while quiet_looks < 3:
        page.wait_for_timeout(700)
        is_quiet = page.evaluate(IS_AT_REST) and not any(request.resource_type == "script" for request in loading)
        quiet_looks = quiet_looks + 1 if is_quiet else 0


def score_page(page, most, tallies, times, misses):
    visible = [element for element in observe(page).elements if element["visible"]]
    elements = visible[:: max(1, -(-len(visible) // most))]
    for hints, tally in tallies.items():
        owners = page.evaluate(ASK, [[element["css"] for element in elements], hints])
        for element, owner in zip(elements, owners, strict=True):
            is_right = all(owner.get(key) == element["origin"][key] for key in ("file", "line"))
            is_exact = owner["status"] == "exact"
            tally.update(all=1, right=is_right, exact=is_exact, wrong=is_exact and not is_right)
            times[hints].append(owner["milliseconds"])
            if not is_right:
                truth, given = (f"{place.get('file')}:{place.get('line')}" for place in (element["origin"], owner))
                misses[f"hint={hints} <{element['tag']}> {truth}: {owner['status']} {given}"] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", default=EXAMPLES)
    parser.add_argument("--most", type=int, default=400, help="elements a page, evenly spaced")
    parser.add_argument("--misses", type=int, default=0, help="how many kinds of miss to list for each app")
    arguments = parser.parse_args()
    print(f"{'':18}{'hint':>5}{'elements':>10}{'right line':>12}{'exact':>8}{'exact but wrong':>17}{'median ms':>11}")
    with tempfile.TemporaryDirectory() as scratch, launch_chromium() as browser:
        os.environ["SCOPEKIT_CACHE_DIR"] = os.path.join(scratch, "cache")
        for name, _, paths in (app.partition("=") for app in arguments.apps):
            root = copy_app(Path(name).resolve() if os.path.isdir(name) else name, Path(scratch, Path(name).name))
            tallies, times, misses = {True: Counter(), False: Counter()}, {True: [], False: []}, Counter()
            with vite(root, truth=True) as app, api.start(root, app.url) as live:
                for path in (paths or "/").split(","):
                    with browser.new_page(viewport=VIEWPORT) as page:
                        page.set_default_timeout(120_000)
                        open_at_rest(page, live.address.rstrip("/") + path)
                        score_page(page, arguments.most, tallies, times, misses)
            for hints, tally in tallies.items():
                right, exact = (tally[key] / tally["all"] for key in ("right", "exact"))
                taken = statistics.median(times[hints])
                row = f"{tally['all']:10}{right:12.1%}{exact:8.1%}{tally['wrong']:17}{taken:11.1f}"
                print(f"{root.name:18}{'on' if hints else 'off':>5}{row}", flush=True)
            for miss, count in misses.most_common(arguments.misses):
                print(f"    {count:3} {miss}")


if __name__ == "__main__":
    main()
