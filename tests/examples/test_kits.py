"""Hold `locate` to Chromium on apps whose DOM is mostly made by a component kit.

Here lookalikes abound and evidence runs out, so scoring weights, `exact` margins and the kits' tables all show.
"""

import pytest

from tests.support.browser import VIEWPORT, copy_app, observe, vite
from tests.support.scoring import Scores, check_scores, locate_all

pytestmark = pytest.mark.browser

# For each example: the text that leads to its second view, and the button that opens its dialog.
CLICKS = {
    "clinic": ("Patients", "Book a visit"),
    "depot": ("Stock", "New shipment"),
    "ledger": ("Invoices", "New invoice"),
    "campus": ("Grades", "Enrol now"),
}
# Floors are a few points under what is scored. A ceiling over 0.5 allows for answers that are known to be wrong.
LIMITS = {
    "clinic": {
        "snapshot": Scores(top1=98, exact=97, call_site=97),
        "mention": Scores(top1=91, exact=77, call_site=89),
        "pick": Scores(top1=63, exact=0, call_site=38),
    },
    "depot": {
        "snapshot": Scores(top1=96, exact=83, call_site=96, wrong_exact=1),
        "mention": Scores(top1=88, exact=38, call_site=85),
        "pick": Scores(top1=19, exact=0, call_site=16),
    },
    "ledger": {
        "snapshot": Scores(top1=97, exact=93, call_site=97),
        "mention": Scores(top1=82, exact=63, call_site=77, wrong_exact=5.5),
        "pick": Scores(top1=59, exact=0, call_site=42),
    },
    "campus": {
        "snapshot": Scores(top1=93, exact=90, call_site=93, wrong_exact=1),
        "mention": Scores(top1=82, exact=50, call_site=78, wrong_exact=5),
        "pick": Scores(top1=68, exact=0, call_site=47),
    },
}
IS_AT_REST = "document.getAnimations().every((animation) => animation.playState !== 'running')"


def visit(browser, root, view, button):
    """The first view, and the second under the dialog."""
    with vite(root, truth=True) as app, browser.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(app.url)
        opener = page.get_by_role("button", name=button)
        opener.wait_for()
        page.wait_for_function(IS_AT_REST)
        first = observe(page)
        # A real pointer would leave ripples, which come and go with time.
        page.get_by_text(view, exact=True).dispatch_event("click")
        opener.dispatch_event("click")
        page.get_by_role("dialog").wait_for()
        page.wait_for_function(IS_AT_REST)
        return [first, observe(page)]


@pytest.fixture(scope="module", params=CLICKS)
def shown(request, chromium, tmp_path_factory):
    root = copy_app(request.param, tmp_path_factory.mktemp("app"))
    return LIMITS[request.param], root, visit(chromium, root, *CLICKS[request.param])


@pytest.mark.parametrize("kind", ["snapshot", "mention", "pick"])
def test_evidence_leads_to_the_element(shown, kind):
    limits, root, pages = shown
    check_scores(locate_all(root, pages, kind), limits[kind])
