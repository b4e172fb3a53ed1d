"""Render the examples, and hold scopekit's answers to React's and Chromium's own."""

import pytest

from tests.support.browser import VIEWPORT, copy_app, observe, vite
from tests.support.projects import run_cli
from tests.support.scoring import check_accuracy, lines, locate_all, place

pytestmark = pytest.mark.browser

# For each example: the button that opens its dialog, and selectors to ask about.
EXAMPLES = {
    "bakery": ("Reserve", [".nav .link", "a.link", "#visit dd", "form > button", "section h2", "dialog *"]),
    "console": ("Invite teammate", ["button", "table td", "nav a", "input[type=email]", ".flex.justify-end > *"]),
    "trails": ("Plan", ["header h1", "main > a", "#planner-title", "label input", "article button"]),
}


@pytest.fixture(scope="module", params=EXAMPLES)
def shown(request, chromium, tmp_path_factory):
    """An example's root, its page without and with the dialog, and the origins that each selector matched."""
    button, selectors = EXAMPLES[request.param]
    root = copy_app(request.param, tmp_path_factory.mktemp("app"))
    with vite(root, truth=True) as app, chromium.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(app.url)
        opener = page.get_by_role("button", name=button).first
        opener.wait_for()
        closed = observe(page)
        opener.click()
        page.get_by_role("dialog").wait_for()
        page.mouse.move(-1, -1)
        opened = observe(page)
        matches = "([paths, selector]) => paths.map((path) => document.querySelector(path).matches(selector))"
        paths, matched = [element["css"] for element in opened.elements], {}
        for selector in selectors:
            verdicts = zip(opened.elements, page.evaluate(matches, [paths, selector]), strict=True)
            matched[selector] = {place(element["origin"]) for element, verdict in verdicts if verdict}
    return root, [closed, opened], matched


@pytest.fixture(scope="module")
def cases(shown):
    root, pages, _ = shown
    return locate_all(root, pages)


def test_a_snapshot_leads_to_the_element(cases):
    check_accuracy(cases, at_least=100)


def test_a_mention_leads_to_the_element(shown):
    root, pages, _ = shown
    check_accuracy(locate_all(root, pages, "mention"), at_least=95)


def test_the_call_site_is_reacts_owner(cases):
    sited = [case for case in cases if case.is_right and case.element["call_site"]]
    assert sited
    for case in sited:
        sites = case.answer["candidates"][0]["call_sites"]
        assert list(map(place, sites[:1])) == [place(case.element["call_site"])], case


def test_every_matching_rule_is_listed_and_every_certain_one_matches(cases):
    for case in cases:
        matching, listed = lines(case.element["rules"]), case.answer["rules"]
        sheets = [rule for rule in listed if rule["file"].endswith("css")]  # Chromium's side marks stylesheets alone.
        assert lines(rule for rule in sheets if rule["certain"]) <= matching <= lines(listed), case


def test_owner_lists_what_the_selector_matches(shown):
    root, _, matched = shown
    for selector, origins in matched.items():
        elements = run_cli(root, "owner", selector, "--json").json["elements"]
        assert origins, selector
        assert {place(each) for each in elements if each["certain"]} <= origins <= set(map(place, elements)), selector
