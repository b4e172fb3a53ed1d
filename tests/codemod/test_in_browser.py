"""Chromium as the oracle: a page with its overrides promoted looks as it did with them shown."""

import pytest

from benchmarks.promotion import EXAMPLES, measure


@pytest.mark.parametrize("name", EXAMPLES)
def test_promoted_overrides_look_the_same(chromium, serve, name):
    app = serve(name)
    tally = measure(chromium, app.root.resolve(), [app.url + EXAMPLES[name][0]], count=40, seed=1)
    assert tally["wrong"] == 0
    assert tally["promoted"] >= 0.9 * (tally.total() - tally["promoted row"] - tally["declined row"]) > 0
