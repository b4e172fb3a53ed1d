"""The real Tailwind compiles each class, and Chromium says what it computes to."""

import itertools
import json
import random
import re
import subprocess
from pathlib import Path

import pytest

from scopekit.codemod.tailwind.change import beats, plan_change
from scopekit.codemod.tailwind.families import FAMILIES, STATICS
from scopekit.codemod.tailwind.setup import tailwind_for
from scopekit.codemod.tailwind.utilities import read_utility, tokens_of
from scopekit.errors import Refused
from scopekit.graph.project import Graph
from tests.support.browser import example_packages
from tests.support.projects import write_project

pytestmark = pytest.mark.browser

PROJECTS = {
    3: {
        "app.css": "@tailwind base;\n@tailwind utilities;\n:root { --ink: #123456; --gap: 7px }\n",
        "tailwind.config.cjs": """
            const colors = require("tailwindcss/colors");
            module.exports = { theme: { extend: {
              colors: { brand: { DEFAULT: "#0a7", soft: colors.sky[100] }, ink: "var(--ink)" },
              fontSize: { note: ["13px", { lineHeight: "17px", letterSpacing: "0.02em" }] },
              spacing: { gutter: "22px" },
            } } };
        """,
    },
    4: {
        "app.css": """
            @import "tailwindcss";
            :root { --ink: #123456; --gap: 7px; --round: 0.625rem }
            @theme { --color-brand: #0a7; --text-note: 13px; --text-note--line-height: 17px; --spacing-gutter: 22px }
            @theme inline { --color-ink: var(--ink); --radius-card: calc(var(--round) + 4px) }
        """
    },
}
GROUPS = """
    p-4 p-[3px] px-2 py-1.5 ps-3 pl-1 pt-gutter pe-6 | m-2 mx-auto -mt-1 ms-2 my-3 mb-px |
    size-10 w-1/2 w-full h-9 max-w-sm |
    text-sm text-note text-2xl text-lg/7 text-[15px] leading-none leading-6
    tracking-wide font-bold font-mono text-center |
    text-red-600 text-ink text-brand/50 bg-white bg-brand bg-[#eee] bg-gradient-to-r opacity-50 |
    border border-2 border-b border-x-4 border-dashed border-brand border-t-red-500 |
    rounded rounded-full rounded-t-lg rounded-l-md rounded-br-xl rounded-e-sm | shadow shadow-lg ring-2 shadow-brand |
    flex grid hidden flex-col items-center justify-between gap-2 gap-x-4 truncate
    relative inset-0 top-2 start-1 sr-only |
    md:p-8 md:text-xl md:bg-black lg:px-10 max-sm:p-0 hover:bg-brand sm:rounded-none
"""
LENGTHS = ["0px", "1px", "13px", "16px", "22px", "1.5rem", "37.5px", "var(--gap)", "calc(1rem + 3px)"]
COLORS = [
    "#00AA77",
    "#fff",
    "rgba(10, 20, 30, 0.5)",
    "var(--ink)",
    "tomato",
    "transparent",
    "#ef4444",
    "oklch(0.6 0.1 20)",
]
WISHES = {
    **dict.fromkeys(["padding", "padding-left", "padding-top", "margin-right", "gap", "row-gap", "top"], LENGTHS),
    **dict.fromkeys(["border-radius", "border-top-left-radius", "border-top-width", "border-width"], LENGTHS),
    **dict.fromkeys(["font-size", "letter-spacing", "line-height"], (*LENGTHS[2:], "18px")),
    **dict.fromkeys(["width", "height", "margin-top", "left"], (*LENGTHS, "auto", "50%")),
    **dict.fromkeys(["color", "background-color", "border-color", "border-left-color"], COLORS),
    "margin": ["-8px", "-3px", "4px 8px"],
    "font-weight": ["500", "bold", "450"],
    "font-family": ['"Open Sans", sans-serif', "Georgia", "monospace"],
    "opacity": ["0.5", "0.37", "1"],
    "display": ["flex", "none", "flow-root", "table-footer-group"],
    "position": ["absolute", "static"],
    "text-align": ["right", "center"],
    "justify-content": ["flex-end", "space-around", "start"],
    "border-style": ["dotted", "solid"],
    "box-shadow": ["0 2px 8px rgba(0, 0, 0, 0.2)", "0 1px 2px 0 rgb(0 0 0 / 0.05)", "none"],
    "transform": ["rotate(3deg)"],
    "white-space": ["pre-wrap"],
    "overflow-x": ["auto"],
}
# Each pair is [classes, declarations forced on top]; the answer is the properties on which the two differ.
COMPARE = """(pairs) => pairs.map((pair) => {
  const [first, second] = pair.map(([classes, forced]) => {
    const element = document.body.firstElementChild.appendChild(document.createElement("div"));
    element.className = classes;
    for (const [name, value] of Object.entries(forced)) element.style.setProperty(name, value, "important");
    const style = getComputedStyle(element);
    const emptyShadows = /rgba\\(0, 0, 0, 0\\) 0px 0px 0px 0px(, )?/g;
    const plain = (name) => style.getPropertyValue(name).replace(emptyShadows, "") || "none";
    const names = [...style].filter((name) => !name.startsWith("--"));
    const values = Object.fromEntries(names.map((name) => [name, plain(name)]));
    element.remove();
    return values;
  });
  const differing = Object.keys(first).filter((name) => first[name] !== second[name]);
  return differing.map((name) => [name, first[name], second[name]]);
})"""


@pytest.fixture(params=[3, 4])
def project(request, tmp_path):
    root = write_project(tmp_path, PROJECTS[request.param])
    (root / "node_modules").mkdir()
    for name, package in {
        "tailwindcss": "tailwindcss3" if request.param == 3 else "tailwindcss",
        "postcss": "postcss",
    }.items():
        (root / "node_modules" / name).symlink_to(example_packages() / package, target_is_directory=True)
    theme = tailwind_for(Graph(str(root)), "App.jsx")
    assert theme.version == request.param
    return root, theme


def compiled(project, classes):
    root, theme = project
    job = json.dumps({"version": theme.version, "root": str(root), "classes": sorted(classes)})
    script = Path(__file__).with_name("compile.mjs")
    return subprocess.run(["node", script], input=job, capture_output=True, text=True, check=True).stdout


def differences(page, project, pairs):
    css = compiled(project, {name for pair in pairs for names, _ in pair for name in names.split()})
    page.set_content('<!doctype html><main style="position: relative; width: 800px; height: 400px"></main>')
    page.add_style_tag(content=css)
    return [(pair, found[:3]) for pair, found in zip(pairs, page.evaluate(COMPARE, pairs), strict=True) if found]


def test_each_token_is_read_as_what_tailwind_generates(page, project):
    theme, pick = project[1], random.Random(1)
    names = list(STATICS[theme.version])
    for family in FAMILIES:
        tokens = sorted(tokens_of(theme, family))
        names += [f"{family.prefix}-{token}".rstrip("-") for token in [*pick.sample(tokens, min(len(tokens), 8)), "3"]]
    utilities = [utility for name in names if (utility := read_utility(theme, name))]
    # Transitions and animations come with timings that are not modelled, and a line's width with its style.
    skipped = ("--", "transition-property", "animation", "outline-width")
    plain = [
        each
        for each in utilities
        if all(value and not name.startswith(skipped) for name, value in each.declarations.items())
    ]
    assert len(plain) > 600
    found = differences(page, project, [[[each.name, {}], ["", each.declarations]] for each in plain])
    assert not found, "\n".join(map(str, found))


def test_a_change_computes_to_the_same_as_an_override(page, project):
    theme, pick = project[1], random.Random(2)
    groups = [group.split() for group in GROUPS.split("|")]
    pairs, refused = [], 0
    for _ in range(300):
        classes = [name for group in groups for name in pick.sample(group, pick.choice([0, 1, 2, 3]))]
        name = pick.choice(list(WISHES))
        value = pick.choice(WISHES[name])
        try:
            change = plan_change(theme, classes, name, value, active=("sm", "md", "lg"))
        except Refused:
            refused += 1
            continue
        after = [each for each in classes if each not in change.remove] + list(change.add)
        pairs.append([[" ".join(classes), {name: value}], [" ".join(after), {}]])
        assert plan_change(theme, after, name, value, active=("sm", "md", "lg"))[:2] == ((), ()), (classes, name, value)
    found = differences(page, project, pairs)
    assert not found, "\n".join(map(str, found))
    assert refused < 6


def test_rivals_are_ranked_as_in_the_stylesheet(project):
    theme = project[1]
    names = [name for name in GROUPS.split() if name != "|" and not name.startswith(("hover", "ring", "shadow-brand"))]
    css = compiled(project, names).replace("\\", "")
    places = {name: re.search(rf"\.{re.escape(name)} ?{{", css).start() for name in names if f".{name} {{" in css}
    parts = {name: read_utility(theme, name).longhands for name in places}
    rivals = [(one, other) for one, other in itertools.combinations(places, 2) if parts[one] & parts[other]]
    assert len(rivals) > 100
    assert [pair for pair in rivals if beats(theme, *pair) != (places[pair[0]] > places[pair[1]])] == []
