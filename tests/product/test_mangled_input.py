"""Whatever is done to a piece of evidence or a patch, the result is an answer or an error that names the cause."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit import Project, ScopekitError
from tests.support.projects import write_project

APP = """
    // file: designs/active.json
    {"name": "shop"}
    // file: designs/shop/Design.jsx
    export default () => (
      <main id="top" data-dc-slot="shop">
        <ul>{["Rye", "Oat"].map((name) => <li className="loaf">{name}</li>)}</ul>
        <button className="pay big" aria-label="Pay now">Pay</button>
      </main>
    );
"""
FILE = "designs/shop/Design.jsx"
MENTION = """<mentioned-element>
react: Design
dom: body › main#top › … › button.pay.big[2/2]
text: "Pay" · aria-label: "Pay now"
children: text
id: shop:1
comment: Bigger
</mentioned-element>"""
SNAPSHOT = """<body>
  <main id="top" data-dc-slot="shop">
    <ul>
      …
    </ul>
    <button class="pay big" aria-label="Pay now">
      Pay
    </button>
  </main>
</body>"""
PICK = {
    "tagName": "BUTTON",
    "selector": "button.pay.big",
    "classList": ["pay", "big"],
    "computedStyle": {"color": "rgb(0, 0, 0)", "fontSize": "16px"},
    "boundingRect": {"width": 40, "height": 20},
    "hint": {"file": FILE, "line": 4, "column": 5},
    "text": "Pay",
    "url": "/",
}
BUTTON = '    <button className="pay big" aria-label="Pay now">Pay</button>'
PATCH = f"--- a/{FILE}\n+++ b/{FILE}\n@@ -4,2 +4,2 @@\n-{BUTTON}\n+{BUTTON.replace('big', 'huge')}\n   </main>\n"
EVIDENCE = {
    "mention": ({}, MENTION),
    "dom": ({"path": "0.1"}, SNAPSHOT),
    "path": ({"dom": SNAPSHOT}, "0.1"),
    "ref": ({}, "shop:1"),
    "at": ({}, f"{FILE}:4:5"),
    "selector": ({}, 'main > ul + button.pay:not([type="x"]):nth-child(2n)'),
    "url": ({"selector": ".pay"}, "http://localhost/a?b#c"),
}
NOISE = st.sampled_from([*"\n\r\0\ud800 \"'\\/<>[]().:#*+-@…›🎉²", "", "0", "9" * 30, "9" * 5000, "../", "    "])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NOISE,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*PICK["hint"], "color", "width"]), inner)
    ),
    max_leaves=4,
)
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@st.composite
def mangled(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(NOISE) + text[start + draw(st.sampled_from([0, 0, 1, 4, 20, len(text)])) :]
    return text


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(write_project(tmp_path_factory.mktemp("app"), APP))


def check(project, evidence):
    with suppress(ScopekitError):
        answer = project.locate(evidence)
        assert (answer.status == "none") == (not answer.candidates)
        assert all(candidate.file == FILE for candidate in answer.candidates)
        answer.model_dump_json()


def test_the_samples_are_sound_before_they_are_mangled(project):
    for evidence in [*(rest | {key: text} for key, (rest, text) in EVIDENCE.items()), json.dumps(PICK)]:
        assert str(project.locate(evidence).candidates[0]) == f"{FILE}:4:5", evidence
    assert project.guard({"selector": ".pay"}, PATCH).verdict == "allow"


@pytest.mark.parametrize("key", EVIDENCE)
@seeded
@given(st.data())
def test_mangled_evidence(project, key, data):
    rest, text = EVIDENCE[key]
    check(project, rest | {key: data.draw(mangled(text))})


@seeded
@given(st.dictionaries(st.sampled_from(list(PICK)), VALUES, min_size=1, max_size=2))
def test_a_pick_with_wrong_values(project, wrong):
    check(project, json.dumps(PICK | wrong))


@seeded
@given(mangled(PATCH))
def test_a_mangled_patch(project, patch):
    with suppress(ScopekitError):
        judgement = project.guard({"selector": ".pay"}, patch)
        assert judgement.verdict == "allow" or judgement.reasons
