"""Ask the browser whether a promoted override looks as the override did.

Usage: python -m benchmarks.promotion [--count N] [--seed N] [--show]
       python -m benchmarks.promotion FOLDER [PAGE]... [--count N] [--seed N] [--show]

With no folder, it runs on the examples. Otherwise FOLDER is a Vite app with its packages installed. A temporary copy
is served, edited, and reverted after each batch.

A batch of seeded overrides is shown with `!important`, and every computed style and text of every element is
recorded. The overrides are then written to source, and the page is loaded again without them. Any difference is
traced to the overrides that cause it. Elements are located from a DOM snapshot alone, with no hint from React.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Page, Request

from scopekit.codemod.plan.css_values import css_name
from scopekit.codemod.plan.planner import plan
from scopekit.codemod.plan.wishes import Outcome, Plan, Wish
from scopekit.graph.project import Graph
from scopekit.locate.search.decision import locate
from scopekit.transaction.change import Change
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.store import apply, revert
from tests.support.browser import VIEWPORT, copy_app, launch_chromium, observe, vite

EXAMPLES = {"bakery": ["/"], "console": ["/"], "trails": ["/"], "library": ["/", "/join.html"]}
COLOURS = ["#1b2a6b", "#FF6A2C", "rgba(255, 106, 44, 0.9)", "#ffffff", "teal"]
LENGTHS = ["0px", "3px", "8px", "13px", "24px", "1.5rem"]
SIDES = ["Top", "Right", "Bottom", "Left"]
# The properties of Design Space's Edit panel, and two shorthands.
VALUES = {
    **dict.fromkeys(["color", "backgroundColor", "borderColor"], COLOURS),
    **dict.fromkeys([box + side for box in ("padding", "margin") for side in SIDES], LENGTHS),
    **dict.fromkeys(["gap", "borderRadius", "borderTopWidth", "left", "top"], LENGTHS),
    "padding": ["12px", "4px 20px"],
    "margin": ["6px", "0 auto"],
    "fontFamily": ["monospace", '"Times New Roman", serif'],
    "fontSize": ["11px", "14px", "18px", "1.25rem", "32px"],
    "fontWeight": ["300", "500", "700"],
    "lineHeight": ["1.6", "1", "28px"],
    "letterSpacing": ["-0.2px", "0.05em"],
    "textAlign": ["center", "right"],
    "width": ["120px", "80%"],
    "height": ["48px", "auto"],
    "display": ["flex", "block", "inline-block"],
    "flexDirection": ["column", "row"],
    "justifyContent": ["center", "space-between"],
    "alignItems": ["center", "flex-end"],
    "position": ["relative"],
    "opacity": ["0.5", "0.85"],
    "borderStyle": ["dashed", "solid"],
    "boxShadow": ["0 2px 4px rgba(0,0,0,.2)", "none"],
    "transform": ["rotate(2deg)", "translateX(4px)"],
}
TEXTS = ["Hello", "Fish & chips", "a < b {c}", 'It\'s "new"', "né 🎉", "&amp; \\n `${x}`", "Two words"]
TEXT_SHARE = 0.2

# Each load must draw the same page, and be in its final state at once.
STEADY = """
let seed = 1;
Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
window.setInterval = () => 0;
const still = new CSSStyleSheet();
// Overrides show from the start, as promoted ones do: a chart or a scrollbar measures its surroundings only once.
const overrides = location.protocol === "http:" ? sessionStorage.overrides ?? "" : "";
still.replaceSync(`*, ::before, ::after { transition: none !important; animation: none !important } ${overrides}`);
document.adoptedStyleSheets.push(still);
"""
SETTLE = """() => new Promise((done) => {
  let timer = setTimeout(done, 700);
  setTimeout(done, 6000);
  new MutationObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(done, 700);
  }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
})"""
ELEMENTS = """() => {
  const found = [];
  const hasKey = (fiber) => fiber && fiber.key !== null && !/^\\.[\\d.:]*$/.test(fiber.key);
  const isRow = (fiber) => hasKey(fiber) && hasKey(fiber.index ? fiber.return.child : fiber.sibling);
  // The element's place in React's tree, with `*` for each row of a list.
  const placeOf = (element) => {
    const steps = [element.localName];
    let fiber = Object.entries(element).find(([key]) => /^__react(Fiber|InternalInstance)/.test(key))?.[1];
    for (; fiber; fiber = fiber.return) steps.push(isRow(fiber) ? "*" : fiber.index);
    return steps.join();
  };
  const visit = (parent, path) => [...parent.children].forEach((element, index) => {
    const { width, height } = element.getBoundingClientRect();
    const hasText = !element.children.length && element.textContent.trim() && element.localName !== "textarea";
    if (width * height > 1 && element.checkVisibility({ visibilityProperty: true })) {
      found.push({ path: [...path, index], tag: element.localName, text: Boolean(hasText), place: placeOf(element) });
    }
    if (element.localName !== "svg") visit(element, [...path, index]);
  });
  visit(document.body, []);
  return found;
}"""
SET_TEXTS = """(texts) => {
  for (const [path, text] of texts) {
    path.reduce((parent, index) => parent.children[index], document.body).textContent = text;
  }
}"""
CAPTURE = """() => {
  // Chromium reports an `auto` margin as 0px when it has reused a box's layout, so the page is laid out afresh.
  document.documentElement.style.display = "none";
  document.documentElement.getBoundingClientRect();
  document.documentElement.style.display = "";
  // CSS-in-JS libraries add the -webkit-box-* twins of flexbox properties, which have no effect on a flexbox.
  const names = [...getComputedStyle(document.body)].filter((name) => !/^--|^-webkit-box-/.test(name));
  const rows = {};
  const visit = (element, path) => {
    if (["script", "style", "noscript"].includes(element.localName)) return;
    const style = getComputedStyle(element);
    const text = [...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : "")).join("");
    const values = names.map((name) => style.getPropertyValue(name));
    rows[path] = [element.localName, text.replace(/\\s+/g, " ").trim(), ...values].join("\\0");
    [...element.children].forEach((child, index) => visit(child, path ? `${path}.${index}` : `${index}`));
  };
  visit(document.body, "");
  return JSON.stringify([["tag", "text", ...names], rows]);
}"""

Differences = dict[tuple[str, str], tuple[str, str]]
"""Two values, by an element's path and a property."""


class Override(NamedTuple):
    path: tuple[int, ...]
    tag: str
    rows: int
    """By React's own tree, how many rows of a list have such an element. 0 outside any list."""
    name: str
    value: str

    @property
    def rule(self) -> str:
        selector = " > ".join(["body", *(f":nth-child({index + 1})" for index in self.path)])
        return f"{selector}:not(#a#b) {{ {css_name(self.name)}: {self.value} !important }}"

    def __str__(self) -> str:
        return f"<{self.tag}> {'.'.join(map(str, self.path))} {self.name}={self.value!r}"


class Trial:
    """One page of one project."""

    def __init__(self, page: Page, root: Path, url: str) -> None:
        self.page, self.url, self.graph = page, url, Graph(str(root))
        self.requests: set[Request] = set()
        page.on("request", lambda request: self.requests.add(request))
        self.load()
        first = self.capture()
        self.load()
        self.noise = set(differences(first, self.capture()))
        self.observed = observe(page)
        self.elements = page.evaluate(ELEMENTS)

    def load(self) -> None:
        self.page.goto("about:blank")
        self.page.wait_for_timeout(400)  # For the server's watcher to notice what was written.
        self.requests.clear()
        self.page.goto(self.url)
        self.page.wait_for_function("() => document.body?.innerText.trim()")
        while self.requests:  # Each answer may lead to more, such as the code of a lazy route.
            self.requests, waiting = set(), self.requests
            for request in waiting:
                request.response()
            self.page.evaluate(SETTLE)

    def capture(self) -> Any:
        return json.loads(self.page.evaluate(CAPTURE))

    def draw(self, chance: random.Random, count: int) -> list[Override]:
        drawn: dict[object, Override] = {}
        with_text = [element for element in self.elements if element["text"]]
        places = Counter(element["place"] for element in self.elements)
        while len(drawn) < count:
            is_text = bool(with_text) and chance.random() < TEXT_SHARE
            element = chance.choice(with_text if is_text else self.elements)
            name = "text" if is_text else chance.choice(list(VALUES))
            value = chance.choice(TEXTS if is_text else VALUES[name])
            path = tuple(element["path"])
            rows = places[element["place"]] if "*" in element["place"] else 0
            drawn[path, name] = Override(path, element["tag"], rows, name, value)
        return list(drawn.values())

    def plan(self, overrides: Sequence[Override]) -> Plan:
        self.graph.refresh()
        wishes = []
        for each in overrides:
            located = locate(self.graph, self.observed.evidence({"path": ".".join(map(str, each.path))}))
            styles, text = ({}, each.value) if each.name == "text" else ({each.name: each.value}, None)
            wishes.append(Wish(located, styles, text, width=VIEWPORT["width"]))
        return plan(self.graph, wishes)

    def compare(self, overrides: Sequence[Override]) -> tuple[Differences, list[Change]]:
        """How the page with these overrides promoted differs from the page with them shown."""
        rules = "".join(each.rule for each in overrides if each.name != "text")
        self.page.evaluate("(rules) => { sessionStorage.overrides = rules }", rules)
        self.load()
        self.page.evaluate("delete sessionStorage.overrides")
        self.page.evaluate(SET_TEXTS, [[list(each.path), each.value] for each in overrides if each.name == "text"])
        self.page.evaluate(SETTLE)
        expected = self.capture()
        changes = self.plan(overrides).changes
        transaction = apply(self.graph.root, changes)["transaction"]
        try:
            for _ in range(2):  # On a busy machine, the first load may be of what the server had before.
                self.load()
                found = differences(expected, self.capture())
                if not (wrong := {key: pair for key, pair in found.items() if key not in self.noise}):
                    break
        finally:
            if transaction:
                revert(self.graph.root, transaction)
        if wrong:
            self.load()  # Outlast the reload that the revert sets off, since another comparison follows.
        return wrong, changes

    def faults(self, overrides: Sequence[Override]) -> Iterator[tuple[Sequence[Override], str]]:
        """The smallest groups whose promotion does not look like the overrides, each with what differs."""
        wrong, changes = self.compare(overrides)
        if wrong:
            half = len(overrides) // 2
            parts = (overrides[:half], overrides[half:]) if half else ()
            shown = "".join(f"    {path} {name}: {pair}\n" for (path, name), pair in list(wrong.items())[:6])
            inner = [fault for part in parts for fault in self.faults(part)]
            yield from inner or [(overrides, shown + unified_diff(changes))]


def differences(one: Any, other: Any) -> Differences:
    (names, before), (_, after) = one, other
    found = {}
    for path in before | after:
        if (old := before.get(path, "absent")) != (new := after.get(path, "absent")):
            pairs = zip(names, old.split("\0"), new.split("\0"), strict=False)
            found |= {(path, name): (was, now) for name, was, now in pairs if was != now}
    return found


def verdict(override: Override, outcome: Outcome) -> str:
    code = outcome.declined and outcome.declined.code
    if override.rows > 1 or (override.rows and code == "list-row"):
        return "declined row" if code else "promoted row"
    return code or "promoted"


def measure(
    browser: Browser, root: Path, urls: Sequence[str], count: int, seed: int, *, show: bool = False
) -> Counter[str]:
    """How many of `count` overrides on each page were promoted, wrong, or declined with each code."""
    tally: Counter[str] = Counter()
    with browser.new_context(viewport={"width": VIEWPORT["width"], "height": VIEWPORT["height"]}) as context:
        context.set_default_timeout(180_000)
        context.add_init_script(STEADY)
        for index, url in enumerate(urls):
            trial = Trial(context.new_page(), root, url)
            overrides = trial.draw(random.Random(f"{seed} {index}"), count)
            results = list(zip(overrides, trial.plan(overrides).outcomes, strict=True))
            tally.update(verdict(*result) for result in results)
            for override, outcome in results:
                if show and outcome.declined and verdict(override, outcome) != "declined row":
                    print(f"  declined {trial.observed.url} {override}:", *outcome.declined)
            for group, report in trial.faults([override for override, outcome in results if not outcome.declined]):
                tally.update(wrong=len(group))
                tally.subtract("promoted row" if each.rows > 1 else "promoted" for each in group)
                print(f"  WRONG {trial.observed.url} {'; '.join(map(str, group))}\n{report}")
            trial.page.close()
    return tally


def summary(name: str, tally: Counter[str]) -> str:
    rows = tally["promoted row"] + tally["declined row"]
    counted = tally.total() - rows
    granted = ("promoted", "wrong", "promoted row", "declined row")
    declined = ", ".join(f"{n} {code}" for code, n in tally.most_common() if code not in granted)
    return (
        f"{name}: {tally.total()} overrides, {tally['wrong']} wrong. {tally['promoted']} of {counted} promoted "
        f"({tally['promoted'] / max(counted, 1):.1%}), and {tally['promoted row']} of {rows} on rows of lists. "
        f"Declined: {declined or 'none'}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("pages", nargs="*", default=["/"])
    parser.add_argument("--count", type=int, default=50, help="overrides on each page")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="list what was declined, and why")
    arguments = parser.parse_args()
    apps = {arguments.folder.resolve(): arguments.pages} if arguments.folder else EXAMPLES
    total: Counter[str] = Counter()
    with launch_chromium() as browser:
        for source, pages in apps.items():
            with tempfile.TemporaryDirectory() as folder, vite(copy_app(source, Path(folder, "app"))) as app:
                urls = [app.url + page for page in pages]
                tally = measure(browser, app.root.resolve(), urls, arguments.count, arguments.seed, show=arguments.show)
            print(summary(Path(source).name, tally), flush=True)
            total.update(tally)
    if len(apps) > 1:
        print(summary("all", total))
    return 1 if total["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
