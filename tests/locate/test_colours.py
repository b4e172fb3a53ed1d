import pytest

from scopekit.locate.scoring.appearance import observed


@pytest.mark.parametrize(
    "red",
    [
        "rgb(255, 0, 0)",
        "rgb(255 0 0)",
        "rgb(100% 0% 0% / 1)",
        "hsl(0deg 100% 50%)",
        "oklch(0.62796 0.25768 29.234)",
        "oklab(0.62796 0.22486 0.12585)",
        "lab(54.29 80.8 69.89)",
        "color(srgb 1 0 0)",
        "#f00f",
    ],
)
def test_a_colour_is_the_same_in_every_notation(red):
    assert observed({"color": red}) == observed({"color": "red"}) != {}


@pytest.mark.parametrize(
    "text", ["currentcolor", "var(--a)", "color()", "oklch(1 1e999 0)x", "color(rec2020 1 0 0)", ""]
)
def test_other_values_are_not_compared(text):
    assert observed({"color": text}) == {}
