import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.design_space.anchoring import anchor
from scopekit.design_space.folding import fold_tweaks, spliced
from scopekit.design_space.promotion import promote
from scopekit.design_space.store import DesignStore
from scopekit.errors import ScopekitError
from scopekit.graph.project import Graph
from scopekit.transaction.store import revert
from tests.support.projects import read_project, write_project

DESIGN = "designs/ferry/Design.jsx"
BUTTON = "const Button = ({ children, style }) => <button style={{ borderRadius: 4, ...style }}>{children}</button>;"
BUTTONS = "Button|unknown-source|button"


def draw(root, markup, by_ref, above="", **sections):
    """Make `markup` the inside of the element `a:1.0`."""
    source = f"""import {{ DCArtboard, DesignCanvas }} from "../../src/lib/design-canvas.jsx";
{above}
export default function Design() {{
  return <DesignCanvas><DCArtboard id="a"><div>
{markup}
  </div></DCArtboard></DesignCanvas>;
}}
"""
    (root / DESIGN).write_text(source, encoding="utf-8")
    (root / "designs/ferry/overrides.json").write_text(json.dumps({"byRef": by_ref, **sections}, indent=2))


def drawn(root):
    return (root / DESIGN).read_text(encoding="utf-8").splitlines()[4]


def left(root):
    return DesignStore(str(root)).overrides()


def run(root, **options):
    return promote(Graph(str(root)), **options)


def codes(result):
    return {each["ref"]: each["code"] for each in result["skipped"]}


def test_the_example_is_promoted_whole_once_and_reverted_exactly(root):
    before = read_project(root)
    os.utime(root / "designs/active.json", (0, 0))
    result = run(root)
    assert (len(result["promoted"]), result["skipped"]) == (6, [])
    assert left(root) == {"byRef": {}, "canvas": {}, "components": {}}
    assert (root / "designs/active.json").stat().st_mtime > 0, "an open host would not reload"
    assert run(root) == {"transaction": None, "diff": "", "promoted": [], "skipped": []}
    os.utime(root / "designs/active.json", (0, 0))
    revert(str(root))
    assert read_project(root) == before
    assert (root / "designs/active.json").stat().st_mtime > 0


def test_revert_keeps_an_override_made_since(root, store):
    refs = list(left(root)["byRef"])
    run(root)
    store.set_override("ticket:1.0.0", {"styles": {"color": "red"}})
    revert(str(root))
    assert set(left(root)["byRef"]) == {*refs, "ticket:1.0.0"}


@pytest.mark.parametrize(
    ("entry", "style"),
    [
        ({"cssText": "color: red; top: 1px"}, 'color: "blue", top: 1'),
        ({"cssText": "color: red !important"}, 'color: "red"'),
        ({"styles": {"color": "green"}, "cssText": "color: red"}, 'color: "green"'),
        ({"styles": {"color": "green"}, "cssText": "color: red !important"}, 'color: "red"'),
        (
            {"styles": {"paddingTop": "2px", "top": " "}, "cssText": "padding: 1px"},
            'color: "blue", padding: 1, paddingTop: 2',
        ),
        ({"cssText": "color: red"}, 'color: "blue"'),
    ],
)
def test_it_writes_what_showed(root, entry, style):
    draw(root, '<p style={{ color: "blue" }}>Hi</p>', {"a:1.0.0": entry})
    assert run(root)["skipped"] == []
    assert drawn(root) == f"<p style={{{{ {style} }}}}>Hi</p>"
    assert left(root)["byRef"] == {}


def test_a_declaration_that_never_showed_is_named_as_it_goes(root):
    draw(root, '<p style={{ color: "blue" }}>Hi</p>', {"a:1.0.0": {"cssText": "color: red; top: 1px"}})
    assert run(root)["promoted"][0]["notes"] == ["color: red never showed, because the source outranks it."]


def test_plain_css_that_only_half_showed_stays(root):
    draw(root, "<p style={{ paddingTop: 2 }}>Hi</p>", {"a:1.0.0": {"cssText": "padding: 9px; top: 1px", "note": "x"}})
    assert codes(run(root)) == {"a:1.0.0": "partly-shown"}
    assert drawn(root) == "<p style={{ paddingTop: 2, top: 1 }}>Hi</p>"
    assert left(root)["byRef"] == {"a:1.0.0": {"cssText": "padding: 9px", "note": "x"}}


def draw_buttons(root):
    by_ref = {"a:1.0.0": {"styles": {"borderRadius": "27px", "color": "red"}}}
    components = {BUTTONS: {"styles": {"borderRadius": "12px"}}}
    draw(root, "<Button>A</Button><Button>B</Button>", by_ref, BUTTON, components=components)


def test_a_component_override_beats_an_elements(root):
    draw_buttons(root)
    assert run(root)["skipped"] == []
    assert drawn(root) == '<Button style={{ color: "red" }}>A</Button><Button>B</Button>'
    assert "borderRadius: 12" in (root / DESIGN).read_text()


def test_promoting_one_side_of_that_never_reveals_the_hidden_value(root):
    draw_buttons(root)
    assert codes(run(root, refs=["a:1.0.0"])) == {"a:1.0.0": "overridden"}
    assert left(root)["byRef"] == {"a:1.0.0": {"styles": {"borderRadius": "27px"}}}
    draw_buttons(root)
    run(root, refs=[BUTTONS])
    assert left(root)["byRef"] == {"a:1.0.0": {"styles": {"color": "red"}}}


def test_a_component_override_reaches_the_children_that_it_encloses(root):
    card = "const Card = ({ children }) => <section><p>Own</p>{children}</section>;"
    components = {"Card|unknown-source|p": {"styles": {"top": "1px"}}}
    draw(root, "<Card><p>In</p></Card><p>Out</p>", {}, card, components=components)
    assert run(root)["skipped"] == []
    assert drawn(root) == "<Card><p style={{ top: 1 }}>In</p></Card><p>Out</p>"
    assert "<p style={{ top: 1 }}>Own" in (root / DESIGN).read_text()


def test_the_canvas_goes_to_the_designs_own_call(root):
    draw(root, "<p>Hi</p>", {}, canvas={"backgroundColor": "#eef"})
    assert [each["ref"] for each in run(root)["promoted"]] == ["canvas"]
    assert '<DesignCanvas style={{ backgroundColor: "#eef" }}>' in (root / DESIGN).read_text()


def test_what_cannot_be_promoted_stays_with_its_reason(root):
    red = {"styles": {"color": "red"}}
    by_ref = {
        "a:1.0.0": {"textContent": "Flat"},
        "a:1.0.0.0": {"styles": {}},
        "a:1.0.9": red,
        "gone:1.0": red,
        "ds-3": red,
        "a:1": red,
        "a:1.0": {"styles": {"color": "red; top: 0"}},
    }
    draw(root, "<p>Hi <b>you</b></p>", by_ref)
    before = read_project(root)
    found = codes(run(root, refs=[*by_ref, "typo"]))
    assert set(found) == {*by_ref, "typo"}
    expected = ["text-not-shown", "empty", "not-found", "not-found", "not-found"]
    assert [found[ref] for ref in by_ref][:5] == expected
    assert read_project(root) == before


SNAPSHOT = """<main class="design-canvas">
  <div data-dc-slot="a">
    <div class="dc-header">
    </div>
    <div class="dc-card">
      <div>
        <p>
          First
        </p>
        <p>
          {}
        </p>
      </div>
    </div>
  </div>
</main>"""


@pytest.mark.parametrize("markup", ["<p>New</p><p>First</p><p>Second</p>", "<p>First</p><h2>New</h2><p>Second</p>"])
def test_a_ref_that_has_moved_is_never_applied_to_its_neighbour(root, store, markup):
    draw(root, markup, {"a:1.0.1": {"styles": {"color": "red"}}})
    store.write_snapshot(SNAPSHOT.format("Second"))
    assert codes(run(root)) == {"a:1.0.1": "stale-ref"}
    assert drawn(root) == markup


def test_a_snapshot_that_shows_the_new_text_still_fits(root, store):
    draw(root, "<p>First</p><p>Second</p>", {"a:1.0.1": {"textContent": "First"}})
    store.write_snapshot(SNAPSHOT.format("First"))
    assert run(root)["skipped"] == []
    assert drawn(root) == "<p>First</p><p>First</p>"


def test_any_app_is_promoted_by_evidence_and_reach(tmp_path):
    source = 'export default () => <ul>{["a", "b"].map((x) => <li className="row" key={x}>{x}</li>)}</ul>;\n'
    store = DesignStore(str(write_project(tmp_path, {"src/App.jsx": source})))
    dom = '<ul>\n  <li class="row">\n    a\n  </li>\n  <li class="row">\n    b\n  </li>\n</ul>'
    store.set_override("o-1", {"styles": {"top": "1px"}, "evidence": {"dom": dom, "path": "1"}})
    assert list(codes(run(tmp_path))) == ["o-1"]
    store.set_override("o-1", {"reach": "all"})
    assert run(tmp_path)["promoted"][0]["file"] == "src/App.jsx"
    assert store.overrides()["byRef"] == {}


def test_an_anchor_takes_overrides_and_comments_with_it(root, store):
    store.set_override("ticket:1.0.0", {"styles": {"color": "red"}})
    store.add_comment("Hm.", [{"ref": "ticket:1.0.0", "anchor": "ticket:1.0.0"}])
    before = read_project(root)
    assert anchor(Graph(str(root)), "ticket:1.0.0")["ref"] == "ticket:@you-are-booked"
    assert 'data-ds-anchor="you-are-booked"' in (root / "designs/ferry/pages/screens.jsx").read_text(encoding="utf-8")
    assert "ticket:1.0.0" not in json.dumps([store.overrides(), store.comments()])
    assert anchor(Graph(str(root)), "ticket:@you-are-booked")["transaction"] is None
    revert(str(root))
    assert read_project(root) == before


@pytest.mark.parametrize(
    ("ref", "name"),
    [("ticket:1.0.0", "refund"), ("ticket:1.0.0", 'a:"b'), ("ticket:9", "x"), ("sailings:1.0.1.1", "x")],
)
def test_an_anchor_that_would_not_name_its_element_is_refused(root, ref, name):
    before = read_project(root)
    with pytest.raises(ScopekitError):
        anchor(Graph(str(root)), ref, name)
    assert read_project(root) == before


def test_tweaks_fold_into_their_defaults(root, store):
    merged = store.merge_tweaks({"radius": 2, "font": "Serif"})["merged"]
    before = read_project(root)
    result = fold_tweaks(store)
    assert [(each["ref"], each["line"]) for each in result["promoted"]] == [("radius", 3), ("font", 13)]
    assert store.tweaks() == {"defaults": merged, "saved": {}, "merged": merged}
    assert fold_tweaks(store)["transaction"] is None
    revert(str(root))
    assert read_project(root) == before


def test_folding_keeps_the_files_own_manner():
    before = '\ufeff{\r\n\t"é": [1,  2],\r\n\t"n" : 1.50\r\n}'.encode()
    after = '\ufeff{\r\n\t"é": [1,  2],\r\n\t"n" : 2,\r\n\t"new": true\r\n}'.encode()
    assert spliced(before, {"n": 2, "new": True}) == after


VALUES = st.recursive(
    st.booleans() | st.integers() | st.text(), lambda inner: st.dictionaries(st.text(), inner), max_leaves=4
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.dictionaries(st.text(), VALUES, min_size=1), st.dictionaries(st.text(), VALUES), st.sampled_from([None, 2, "\t"])
)
def test_folding_is_a_shallow_merge(defaults, saved, indent):
    content = json.dumps(defaults, indent=indent, ensure_ascii=False).encode()
    assert json.loads(spliced(content, saved)) == defaults | saved
    assert spliced(content, defaults) == content
