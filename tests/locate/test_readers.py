"""Damaged evidence gives an answer or a clear refusal, and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.errors import ScopekitError
from scopekit.locate.evidence.mention import read_mention
from scopekit.locate.evidence.reading import read_evidence
from scopekit.locate.search.decision import locate
from tests.support.markup import Page, marked_project, mention

BOARD = """
    // file: Design.jsx
    export default () => (
      <div data-dc-slot="welcome" className="card py-0.5"><h1 id="hi">Hello</h1><img alt="Logo" /></div>
    );
"""
PAGE = Page('<div data-dc-slot="welcome" class="card py-0.5"><h1 picked id="hi">Hello</h1><img alt="Logo"></img></div>')
MENTION = mention("body › div.card.py-0.5 › h1#hi[1/2]", react="Design", text='"Hello"', children="text")["mention"]
SAMPLES = {"mention": MENTION, "dom": PAGE.evidence["dom"], "ref": "welcome:0", "path": "0", "at": "Design.jsx:2:3"}
NOISE = st.text(alphabet=' \n\r\t<>/"›…·.:#[]@\\\0-09aZé🎉²\ud800', max_size=6)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NOISE,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["padding", "width", "file"]), inner),
    max_leaves=4,
)
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return marked_project(tmp_path_factory.mktemp("board"), BOARD)[0]


def answers_or_refuses(graph, evidence):
    try:
        assert locate(graph, evidence).status in ("exact", "ambiguous", "none")
    except ScopekitError as error:
        assert error.code == "bad-evidence"


@pytest.mark.parametrize("key", SAMPLES)
@seeded
@given(cuts=st.lists(st.tuples(st.integers(0, 200), st.integers(0, 5), NOISE), max_size=4))
def test_damaged_text(graph, key, cuts):
    text = SAMPLES[key]
    for at, length, noise in cuts:
        at %= len(text) + 1
        text = text[:at] + noise + text[at + length :]
    answers_or_refuses(graph, (PAGE.evidence if key in ("dom", "path") else {}) | {key: text})


@seeded
@given(
    st.dictionaries(st.sampled_from(["classList", "selector", "computedStyle", "boundingRect", "text", "hint"]), JSON)
)
def test_damaged_pick(graph, fields):
    answers_or_refuses(graph, {"pick": {"tagName": "h1", **fields}})


@pytest.mark.parametrize("evidence", [{"ref": "welcome:0"}, {"mention": MENTION}, {"at": "Design.jsx:2:56"}])
def test_every_kind_names_the_same_element(graph, evidence):
    found = locate(graph, evidence)
    assert (found.status, found.matches[0].site.element.label) == ("exact", "h1")


def test_a_comment_cannot_pose_as_a_field():
    block = read_mention("<mentioned-element>\ndom: p.a\ncomment: make it\nid: other:1\n</mentioned-element>")
    assert (block.target.classes, block.ref) == (("a",), "")


def test_saved_text_with_a_bom_and_crlf_reads_the_same(graph):
    saved = ("\ufeffPlease fix:\n" + MENTION).replace("\n", "\r\n").encode()
    (evidence,) = read_evidence(saved)
    assert locate(graph, evidence).matches[0].site.element.label == "h1"


def test_deep_nesting_is_refused(graph):
    with pytest.raises(ScopekitError, match="nested more than"):
        locate(graph, Page("<div picked>" + "<div>" * 600 + "</div>" * 601).evidence)
