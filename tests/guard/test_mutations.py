"""A quick seeded part of the mutation benchmark."""

import pytest

from benchmarks.guard import confirm, mutate
from tests.support.projects import EXAMPLES


@pytest.mark.parametrize("example", ["bakery", "console", "trails", "library"])
def test_seeded_edits_are_allowed_exactly_when_they_are_in_scope(example):
    counts = mutate(EXAMPLES / example, targets=4, seed=1)
    assert counts.total() > 30
    assert [key for key in counts if key[1] != key[2]] == []


@pytest.mark.browser
def test_in_chromium_an_allowed_style_edit_changes_nothing_outside_the_target(page, tmp_path):
    counts = confirm(page, "trails", tmp_path, targets=5, seed=1)
    assert counts["changed only the target"] > 0
    assert counts["changed outside"] == 0
