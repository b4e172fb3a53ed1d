"""An element is found again as itself or not at all, whatever happens to the markup around it."""

import random

import pytest

from live import api
from tests.support.projects import write_project

FIND = """async ([before, after]) => {
  const { survey } = await import("/__scopekit/runtime/review/fingerprint.js");
  document.body.innerHTML = before;
  const print = JSON.parse(JSON.stringify(survey().describe(document.querySelector("[it]"))));
  document.body.innerHTML = after;
  const found = survey().find(print);
  return found ? (found.hasAttribute("it") ? "found" : "wrong") : "lost";
}"""


@pytest.fixture(scope="module")
def follow(chromium, tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("site"), {"index.html": "<!doctype html><body></body>"})
    with api.start(root) as live, chromium.new_context() as context:
        page = context.new_page()
        page.goto(live.address)
        yield lambda before, after: page.evaluate(FIND, [before, after])


def row(name, mark=""):
    return f"<li><b>{name}</b><button {mark}>Edit</button></li>"


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("<a>A</a><a it>B</a>", "<a>A</a><a>New</a><a it>B</a>", "found"),
        ("<a>A</a><a it>B</a><a>C</a>", "<a>A</a><a>C</a>", "lost"),
        ("<a>A</a><a it>B</a>", "<a it>B</a><a>A</a>", "found"),
        ("<a>A</a><a it>B</a>", "<a>A</a><a it>Reworded</a>", "found"),
        ("<a>A</a><a it>B</a>", "<a>C</a><a>D</a>", "lost"),
        ("<a it class=x>B</a>", "<div><a it class=x>B</a></div>", "found"),
        ("<a it class=x>B</a>", "<a it class=y>B</a>", "found"),
        ("<a it>B</a>", "<a>B</a><a it>B</a>", "lost"),
        ("<p it id=total>1</p>", "<hr><p it id=total>2</p>", "found"),
        ("<img it alt=A><img alt=B>", "<img alt=B>", "lost"),
        (row("A") + row("B", "it"), row("New") + row("A") + row("B", "it"), "found"),
        (row("A", "it") + row("B"), row("B"), "lost"),
        ("<p><b it>A</b><i>Buy</i></p><p><b>B</b><i>Buy</i></p>", "<p><b>B</b><i>Buy</i></p>", "lost"),
        ("<i></i><i it></i><i></i>", "<i></i><i it></i><i></i>", "found"),
        ("<i></i><i it></i><i></i>", "<i></i><i></i>", "lost"),
    ],
)
def test_changes_around_an_element(follow, before, after, outcome):
    assert follow(before, after) == outcome


def test_rows_that_come_go_and_move_never_pass_it_on(follow):
    chance = random.Random(7)
    for _ in range(150):
        names = chance.sample("ABCDEFGH", chance.randint(2, 6))
        target = chance.choice(names)
        later = chance.sample("ABCDEFGH", chance.randint(1, 7))
        before, after = ("".join(row(name, "it" * (name == target)) for name in each) for each in (names, later))
        assert follow(before, after) == ("found" if target in later else "lost"), (names, target, later)
