"""How well the guard tells edits in an element's scope from edits beyond it.

Usage: python -m benchmarks.guard [APP…] [--targets N] [--seed N] [--browser]

Seeded edits are judged on the examples and on any other apps named; nothing is written to them. With `--browser`,
elements of the running examples are picked instead, and each style edit that the guard allows is made and looked at
in Chromium.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from benchmarks.guard_edits import Sources, Splice, add_declaration, add_style, has_styles, mutations
from scopekit.graph.project import Graph
from scopekit.guard.derive import scope_for
from scopekit.guard.judge import judge
from scopekit.guard.verdict import describe
from scopekit.transaction.store import apply, revert
from tests.support.browser import VIEWPORT, copy_app, launch_chromium, observe, vite
from tests.support.projects import EXAMPLES

WEB_EXAMPLES = ("bakery", "console", "trails", "library", "design-space")
RELOADS = 2  # Vite may not have noticed the write yet. An edit that never shows is under a state or a media query.
CHANGED_PATHS = """(value) => {
  const has = (e) => [null, "::before", "::after"].some((part) => getComputedStyle(e, part).outlineOffset === value);
  const index = (e) => [...e.parentElement.children].indexOf(e);
  const path = (e) => (e === document.body || !e.parentElement ? [] : [...path(e.parentElement), index(e)]);
  return [...document.querySelectorAll("*")].filter(has).map((element) => path(element).join("."));
}"""


def mutate(root: Path, targets: int, seed: int) -> Counter[tuple[str, bool, bool]]:
    """How many edits of each kind were in scope, and allowed. Each mistake is printed."""
    sources, graph, chance = Sources(root), Graph(str(root)), random.Random(seed)
    counts: Counter[tuple[str, bool, bool]] = Counter()
    candidates = [(path, element) for path, element in sources.elements if path.startswith(sources.writable)]
    chance.shuffle(candidates)
    # Few elements have a rule or template that a text search can vouch for, so a third are drawn from those.
    styled = islice((found for found in candidates if has_styles(sources, *found)), targets // 3)
    for path, element in islice(
        {(path, e.start): (path, e) for path, e in chain(styled, candidates)}.values(), targets
    ):
        at = f"{path}:{element.line}:{element.column}"
        scope = scope_for(graph, [{"at": at}])
        for kind, in_scope, splices in mutations(sources, path, element, chance):
            judged = judge(graph.root, scope, sources.changes(splices), graph)
            counts[kind, in_scope, judged["verdict"] == "allow"] += 1
            if in_scope != (judged["verdict"] == "allow"):
                print(f"{root.name} {at}: {kind}: {judged['verdict']} {describe(judged['reasons'][:1])}", flush=True)
    return counts


def _style_edits(sources: Sources, elements: list[dict[str, Any]], pixels: int) -> Iterator[Splice]:
    """A new declaration in each place that made or styles these elements, as the browser reports them."""
    for element in elements:
        places = [(at["file"], at["line"], at["column"]) for at in (element["origin"], element["call_site"]) if at]
        for path, written in sources.elements:
            if (path, written.line, written.column) in places and b"style" not in sources.text(path, written).partition(
                b">"
            )[0]:
                yield add_style(path, written, pixels)
        lines = [(at["file"], at["line"]) for at in element["rules"]]
        yield from (add_declaration(rule, pixels) for rule in sources.rules if (rule.path, rule.line) in lines)


def confirm(page: Any, name: str, folder: Path, targets: int, seed: int) -> Counter[str]:
    root, chance = copy_app(name, folder), random.Random(seed)
    counts: Counter[str] = Counter()
    with vite(root, truth=True) as app:
        page.goto(app.url, wait_until="networkidle")
        seen, sources, graph = observe(page), Sources(root), Graph(str(root))
        allowed: dict[Splice, list[str]] = {}
        for target in chance.sample(seen.elements, min(targets, len(seen.elements))):
            scope = scope_for(graph, [seen.evidence(target)])
            parent = [other for other in seen.elements if other["path"] == target["path"].rpartition(".")[0]]
            for splice in set(_style_edits(sources, [target, *parent, chance.choice(seen.elements)], 4321)):
                counts["judged"] += 1
                if judge(graph.root, scope, sources.changes([splice]), graph)["verdict"] == "allow":
                    allowed.setdefault(splice, []).append(target["path"])
        edits = [
            (sources.changes([(*s[:3], s[3].replace(b"4321", b"%d" % n))]), n, s) for n, s in enumerate(allowed, 100)
        ]
        for changes, pixels, splice in edits:
            apply(graph.root, changes)
            changed = _changed(page, app.url, pixels)
            revert(graph.root)
            for path in allowed[splice]:
                leaks = [found for found in changed if not f"{found}.".startswith(f"{path}.")]
                counts["changed outside" if leaks else "changed only the target" if changed else "changed nothing"] += 1
                if leaks:
                    print(f"{name}: {splice} for {path} also changed {leaks}")
    return counts


def _changed(page: Any, url: str, pixels: int) -> list[str]:
    from playwright.sync_api import Error

    for _ in range(RELOADS):
        try:
            page.goto(url, wait_until="networkidle")
            if found := page.evaluate(CHANGED_PATHS, f"{pixels}px"):
                return list(found)
        except Error:  # Vite reloaded the page meanwhile.
            continue
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", type=Path)
    parser.add_argument("--targets", type=int, default=18, help="elements of each app")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--browser", action="store_true")
    given = parser.parse_args()
    if given.browser:
        with launch_chromium() as browser, tempfile.TemporaryDirectory() as scratch:
            page = browser.new_page(viewport=VIEWPORT)
            looks = [confirm(page, name, Path(scratch, name), given.targets, given.seed) for name in WEB_EXAMPLES]
        total = sum(looks, Counter())
        print(f"{total['judged']} style edits judged. In Chromium, of those allowed:")
        for outcome in ("changed only the target", "changed nothing", "changed outside"):
            print(f"{total[outcome]:5} {outcome}")
        return int(total["changed outside"] > 0)
    roots = [*(EXAMPLES / name for name in WEB_EXAMPLES), *given.apps]
    counts = sum((mutate(root.resolve(), given.targets, given.seed) for root in roots), Counter())
    totals: Counter[tuple[bool, bool]] = Counter()
    for in_scope, kind in sorted({(in_scope, kind) for kind, in_scope, _ in counts}):
        passed, refused = counts[kind, in_scope, True], counts[kind, in_scope, False]
        totals.update({(in_scope, True): passed, (in_scope, False): refused})
        print(f"{'in ' if in_scope else 'out'} {kind:22}{passed:5} allowed of {passed + refused}")
    share = totals[True, True] / (totals[True, True] + totals[True, False])
    print(f"{totals.total()} edits. In scope: {share:.2%} allowed. Out of scope: {totals[False, True]} allowed.")
    return int(share < 0.98 or totals[False, True] > 0)


if __name__ == "__main__":
    sys.exit(main())
