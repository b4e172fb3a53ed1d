"""The Dash and FastHTML examples, running for real."""

import json

import pytest
from playwright.sync_api import expect

from live import api
from tests.support.browser import copy_app, observe
from tests.support.overlay import Overlay
from tests.support.projects import read_project, run_cli
from tests.support.python_pages import STAMP_COMPONENTS, python_app
from tests.support.scoring import check_accuracy, locate_all

pytestmark = pytest.mark.browser


def garden(page, url):
    page.goto(url)
    page.wait_for_selector(".plan b")
    page.wait_for_selector("input#minutes")
    page.evaluate(STAMP_COMPONENTS)
    yield observe(page)
    page.fill("input#minutes", "0")
    page.wait_for_selector(".plan-off")
    yield observe(page)


def recipes(page, url):
    for path in ("/", "/tips", "/tips?fridge=leeks"):
        page.goto(url + path)
        yield observe(page)


EXAMPLES = {"dash-garden": ("app.py", garden), "fasthtml-recipes": ("main.py", recipes)}


@pytest.mark.parametrize("name", EXAMPLES)
def test_elements_lead_to_the_calls_that_built_them(page, tmp_path, name):
    script, visit = EXAMPLES[name]
    root = copy_app(name, tmp_path)
    with python_app(root, script) as url:
        pages = list(visit(page, url))
    check_accuracy(locate_all(root, pages), at_least=97)
    check_accuracy(locate_all(root, pages, "mention"), at_least=90)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_promoted_style_shows_and_reverts(page, tmp_path, name):
    script, visit = EXAMPLES[name]
    root = copy_app(name, tmp_path)
    before = read_project(root)
    with python_app(root, script) as url:
        seen = next(visit(page, url))
    heading, words = seen.find("h1"), 'It\'s "{new}" <b>'
    override = {"evidence": seen.evidence(heading), "styles": {"letterSpacing": "3px"}, "textContent": words}
    design = root / ".design/designs/app"
    design.mkdir(parents=True)
    (design / "overrides.json").write_text(json.dumps({"byRef": {"heading": override}}))

    assert run_cli(root, "promote", "--json").json["skipped"] == []
    with python_app(root, script) as url:
        next(visit(page, url))
        expect(page.locator("h1")).to_have_css("letter-spacing", "3px")
        expect(page.locator("h1")).to_have_text(words)
        expect(page.locator("h2").first).not_to_have_css("letter-spacing", "3px")

    assert run_cli(root, "revert").code == 0
    assert read_project(root) == before


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_live_pick_becomes_an_edit(page, tmp_path, name):
    script, _ = EXAMPLES[name]
    root = copy_app(name, tmp_path)
    before = read_project(root)
    with python_app(root, script) as url, api.start(root, url) as live:
        overlay = Overlay(page, live.address)
        heading = page.locator("h1")
        words = heading.text_content()
        overlay.pick(heading)
        live.submit([{"name": "Short", "text": "Hello"}])
        expect(overlay.await_variant(1)).to_have_text("Hello")
        overlay.accept()
    assert read_project(root) == before | {script: before[script].replace(words.encode(), b"Hello")}
