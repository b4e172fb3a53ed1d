"""The three-valued matcher, held to cssselect2 on pages that are fully known and then partly hidden."""

import random
from xml.etree import ElementTree

import cssselect2
import pytest

from scopekit.errors import ScopekitError
from scopekit.graph.styles.matching import ANYTHING, MAYBE, NO, YES, Matcher, Subject, value_matches
from scopekit.graph.styles.selectors import parse_selector
from scopekit.graph.styles.shelf import subject_keys

TAGS, CLASSES = ("p", "b", "i"), ("x", "y")


class Known(Subject):
    """An element of a real tree. One that is `blurred` hides its classes, and that it is there at all."""

    def __init__(self, element, parent, blur):
        self.element, self.parent, self.blurred = element, parent, blur()
        self.below = [Known(child, self, blur) for child in element]

    optional = property(lambda self: self.blurred)
    many = filler = False
    tag = property(lambda self: self.element.tag)

    def has_class(self, test):
        return MAYBE if self.blurred else YES * (test.name in self.element.get("class").split())

    def has_attribute(self, test):
        return value_matches(test, self.element.get(test.name))

    def has_text(self):
        return NO

    def ancestors(self):
        return [self.parent, *self.parent.ancestors()] if self.parent else []

    def before(self):
        return self.parent.below[: self.parent.below.index(self)][::-1] if self.parent else []

    def after(self):
        return self.parent.below[self.parent.below.index(self) + 1 :] if self.parent else []

    def children(self):
        return self.below

    def walk(self):
        return [self, *(each for child in self.below for each in child.walk())]


def random_tree(chance, depth=3):
    element = ElementTree.Element(chance.choice(TAGS), {"class": " ".join(c for c in CLASSES if chance.random() < 0.5)})
    if chance.random() < 0.4:
        element.set("title", chance.choice(["a", "a-b", "b a"]))
    element.extend(random_tree(chance, depth - 1) for _ in range(chance.randrange(5) if depth else 0))
    return element


def random_selector(chance, depth=1):
    def compound():
        formula = chance.choice(["1", "2", "odd", "2n", "n+3", "-n+2", "3n-1"])
        extras = [
            *(".x", ".y", "", "", "[title]", "[title|=a]", "[title~=a]", "[title$=b]", ":empty"),
            *(
                ":first-child",
                ":last-of-type",
                ":only-child",
                f":nth-child({formula})",
                f":nth-last-of-type({formula})",
            ),
        ]
        if depth:
            inner = random_selector(chance, 0)
            extras += [f":not({inner})", f":is({inner}, b)", f":has(> {chance.choice(TAGS)})", ":has(.x)", ":has(+ b)"]
        return chance.choice([*TAGS, "*", "*"]) + chance.choice(extras)

    return compound() + "".join(
        chance.choice([" ", " > ", " + ", " ~ "]) + compound() for _ in range(chance.randrange(3))
    )


@pytest.mark.parametrize("blur", [0, 0.3])
def test_a_definite_answer_is_the_true_one(blur):
    chance = random.Random(7)
    outcomes = set()
    for _ in range(250):
        tree, text = ElementTree.Element("html", {"class": ""}), random_selector(chance)
        tree.append(random_tree(chance))
        (reference,) = cssselect2.compile_selector_list(text)
        (selector,) = parse_selector(text)
        assert selector.specificity == reference.specificity, text
        subjects = Known(tree, None, lambda: chance.random() < blur).walk()
        matcher = Matcher()
        for subject, wrapper in zip(
            subjects, cssselect2.ElementWrapper.from_xml_root(tree).iter_subtree(), strict=True
        ):
            found, truth = matcher.match(selector, subject), bool(reference.test(wrapper))
            outcomes.add(found)
            assert found in (YES * truth, MAYBE), text
            for key in filter(None, subject_keys(text)) if truth else ():
                assert key in [subject.tag, *(f".{name}" for name in subject.element.get("class").split())], text
    assert outcomes == ({NO, MAYBE, YES} if blur else {NO, YES})


def test_long_chains_over_unknown_elements_end():
    (selector,) = parse_selector(" ".join(["a ~ b:has(c d)"] * 30))
    assert Matcher().match(selector, ANYTHING) == MAYBE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a >", "nothing after it"),
        ("a..b", "class name must follow"),
        (".md:1", "written `\\:`"),
        (".w-1/2", "put `\\` before it"),
        ("#1a", '[id="1a"]'),
        ("a[href", None),
        ("li:nth-child(x)", "takes a number"),
        (":is(" * 40, "nest more than"),
    ],
)
def test_a_bad_selector_names_its_cause(text, cause):
    if cause is None:  # CSS closes what is open at the end of its input.
        assert parse_selector(text)[0].compounds[0].attributes[0].name == "href"
        return
    with pytest.raises(ScopekitError) as caught:
        parse_selector(text)
    assert (caught.value.code, cause in caught.value.message) == ("bad-selector", True)
