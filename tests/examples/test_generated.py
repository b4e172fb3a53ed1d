"""Hold `locate` to Chromium on an app with far more instances than could ever be listed."""

import pytest

from tests.support.browser import VIEWPORT, observe, vite
from tests.support.generated import ROUTES, write_generated_app
from tests.support.projects import read_project
from tests.support.scoring import Scores, check_scores, locate_all, sample

LIMITS = {
    "snapshot": Scores(top1=97, exact=75, call_site=90),
    "mention": Scores(top1=85, exact=30, call_site=60),
    "pick": Scores(top1=75, exact=50, call_site=15),  # A pick of a shared leaf does not show its caller.
}


def visit(browser, root):
    with vite(root, truth=True) as app, browser.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(120_000)
        page, pages = context.new_page(), []
        page.goto(f"{app.url}/{ROUTES[0]}")
        for route in ROUTES:
            page.get_by_role("link", name=route.title()).click()
            page.locator(f"main.{route}-page").wait_for()
            pages.append(observe(page))
        return pages


@pytest.fixture(scope="module")
def shown(chromium, tmp_path_factory):
    root = write_generated_app(tmp_path_factory.mktemp("app"))
    return root, sample(visit(chromium, root), 150)


@pytest.mark.browser
@pytest.mark.parametrize("kind", LIMITS)
def test_evidence_leads_to_the_element(shown, kind):
    check_scores(locate_all(*shown, kind), LIMITS[kind])


def test_a_seed_fixes_the_app(tmp_path):
    first, again, other = (
        read_project(write_generated_app(tmp_path / str(n), seed)) for n, seed in enumerate([1, 1, 2])
    )
    assert first == again != other
    assert sum(name.endswith(".jsx") for name in first) >= 300
