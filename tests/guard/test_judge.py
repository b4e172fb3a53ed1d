import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.graph.project import Graph
from scopekit.guard.judge import judge
from scopekit.guard.scope import Scope, scope_of_files
from scopekit.guard.widen import widened
from scopekit.transaction.change import Change
from tests.support.projects import write_project
from tests.support.scopes import BADGE, CSS, PAGE, at, changes_in, scope_in, shop, write_edits

SPAN = '<span className="badge pill" title="né 🎉">New</span>'
IMPORT = 'import { plans } from "./data";\n'


def check(root, scope, expected, *edits):
    """`expected` is the codes of the reasons, or "allow"."""
    judged = judge(str(root), Scope.from_json(scope.to_json()), changes_in(root, edits))
    assert ({found["code"] for found in judged["reasons"]} or {"allow"}) == set(expected.split()), judged
    return judged


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("shop"))


@pytest.fixture
def root(tmp_path):
    return shop(tmp_path)


BADGE_EDITS = {
    "text": ("allow", (PAGE, ">New<", ">Fresh <b>today</b><")),
    "another tag": ("allow", (PAGE, SPAN, "<em\n  style={{ color: 'red' }}\n/>")),
    "wrapped": ("allow", (PAGE, SPAN, f"<div>{SPAN}</div>")),
    "comment": ("allow", (PAGE, SPAN, "{/* Shown for a week. */}\n" + SPAN)),
    "sibling among comments": ("parent-layout", (PAGE, SPAN, "{/* a */}<hr />{/* b */}" + SPAN)),
    "removed": ("allow", (PAGE, f"        {SPAN}\n", "")),
    "own rule": ("allow", (CSS, ".badge { color", ".badge { --own: 1; margin: 0; color")),
    "own rule removed": ("allow", (CSS, ".badge { color: var(--brand); gap: 4px; }\n", "")),
    "new narrow rules": ("allow", (CSS, "", "@media (width > 9em) { .hero>.badge:hover b, .badge::after { top: 0 } }")),
    "new class and rule": ("allow", (PAGE, "badge pill", "badge pill hot"), (CSS, "", ".hot { color: red }")),
    "new rule first": ("allow", (CSS, "", ".hot { color: red }")),
    "new keyframes": ("allow", (CSS, "", ".badge { animation: pop 1s } @keyframes pop { to { top: 0 } }")),
    "known package": ("allow", (PAGE, IMPORT, IMPORT + 'import clsx from "clsx";\n')),
    "new stylesheet": ("allow", (PAGE, IMPORT, IMPORT + 'import "./b.css";\n'), ("src/b.css", "", ".badge { top: 0 }")),
    "new component": (
        "allow",
        (PAGE, IMPORT, IMPORT + 'import Dot from "./Dot";\n'),
        (PAGE, ">New<", "><Dot /><"),
        ("src/Dot.jsx", "", "export default () => <i />;"),
    ),
    "new constant": (
        "allow",
        (PAGE, "function Footer", "const HOT = {\n  top: 0,\n};\n\nfunction Footer"),
        (PAGE, "title=", "style={HOT} title="),
    ),
    "token": ("shared-token", (CSS, "teal", "red")),
    "shared rule": ("shared-rule", (CSS, "9px", "0")),
    "tag rule": ("shared-rule", (CSS, "", "span { margin: 0 }")),
    "own rule spread wider": ("shared-rule", (CSS, ".badge {", ".badge, .title {")),
    "style element": ("shared-rule", (PAGE, ">New<", ">New<style>{`span { margin: 0 }`}</style><")),
    "sibling variant": ("shared-rule", (PAGE, "badge pill", "badge pill [&+h1]:mt-2")),
    "parent's rule": ("parent-layout", (CSS, "display: flex", "display: grid")),
    "replace all": ("parent-layout", (CSS, "gap: 4px", "gap: 8px")),
    "parent's class": ("parent-layout", (PAGE, '"hero"', '"hero grid"')),
    "parent's new style": ("parent-layout", (PAGE, '"hero"', '"hero" style={{ gap: 1 }}')),
    "new sibling": ("parent-layout", (PAGE, SPAN, SPAN + "\n<hr />")),
    "new twin before": ("parent-layout", (PAGE, SPAN, "<span>Old</span>" + SPAN)),
    "new package": ("new-dependency", (PAGE, IMPORT, IMPORT + 'import { motion } from "motion/react";\n')),
    "manifest": ("new-dependency", ("package.json", '"clsx"', '"motion": "1", "clsx"')),
    "scripts": ("outside-scope", ("package.json", '"dependencies"', '"scripts": {}, "dependencies"')),
    "neighbour": ("outside-scope", (PAGE, "Fish", "Cod")),
    "itself and the footer": ("outside-scope", (PAGE, ">New<", ">Old<"), (PAGE, '"footer"', '"foot"')),
    "code": ("outside-scope", (PAGE, "2030", "2031")),
    "unused constant": ("outside-scope", (PAGE, "", "export const extra = 1;\n")),
    "neighbour's rule": ("outside-scope", (CSS, "1px", "2px")),
    "sibling's rule": ("outside-scope", (CSS, "", ".badge + .title { margin: 0 }")),
    "parent's colour": ("outside-scope", (CSS, "white", "black")),
    "rebound import": ("outside-scope", (PAGE, "./data", "./auth")),
    "side effect": ("outside-scope", (PAGE, IMPORT, IMPORT + 'import "./auth";\n')),
    "directive": ("outside-scope", (PAGE, "import { Button", '"use client";\nimport { Button')),
    "line endings": ("outside-scope", (PAGE, "\n", "\r\n")),
    "other file": ("outside-scope", ("src/auth.js", "false", "true")),
    "unrelated new file": ("outside-scope", ("src/x.js", "", "export {};")),
    "deletion": ("outside-scope", (CSS, "", None)),
    "dots": ("outside-scope", ("src/../src/auth.js", "false", "true")),
    "above the root": ("outside-root", ("../x.css", "", ".badge { top: 0 }")),
    "the scope file": ("protected-path", (".design/scope/active.json", "", "{}")),
    "hook settings": ("protected-path", (".Claude/settings.json", "", "{}")),
    "build output": ("generated-file", ("dist/app.css", "", ".badge { top: 0 }")),
    "broken markup": ("syntax-error", (PAGE, "New</span>", "New")),
    "wrong closing tag": ("syntax-error", (PAGE, "New</span>", "New</div>")),
    "broken rule": ("syntax-error", (CSS, ".badge {", ".badge { {")),
}


@pytest.mark.parametrize("name", BADGE_EDITS)
def test_an_edit_with_the_badge_in_scope(shared, name):
    check(shared, scope_in(shared, BADGE), *BADGE_EDITS[name])


def test_a_refusal_names_the_line_and_what_else_would_change(shared):
    scope = scope_in(shared, BADGE)
    [token] = check(shared, scope, "shared-token", (CSS, "teal", "red"))["reasons"]
    assert token["affects"] == [f"{PAGE}:11 <h1>"]
    [footer] = check(shared, scope, "outside-scope", (PAGE, '"footer"', '"foot"'))["reasons"]
    assert (footer["file"], footer["line"]) == (PAGE, 25)


def test_a_shared_token_is_named_at_its_own_line(root):
    write_edits(root, (CSS, "--brand: teal", "\n  --ink: black;\n  --brand: teal"))
    [token] = check(root, scope_in(root, BADGE), "shared-token", (CSS, "teal", "red"))["reasons"]
    assert token["line"] == 3


def test_one_instance_owns_its_call_site_and_shares_the_component(shared):
    scope, definition = scope_in(shared, {"selector": "#pay"}), ("src/ui.jsx", '"button"', '"button big"')
    check(shared, scope, "allow", (PAGE, ">Pay<", ' className="big">Buy<'))
    check(shared, scope, "allow", (CSS, "", "#pay { color: red }"))
    check(shared, scope, "outside-scope", (PAGE, ">Back<", ">Up<"))
    check(shared, scope, "shared-rule", (CSS, "2px", "3px"))
    assert check(shared, scope, "shared-component", definition)["reasons"][0]["affects"] == [f"{PAGE}:18 <Button>"]
    check(shared, scope_in(shared, at(shared, "src/ui.jsx", "<button")), "allow", definition, (CSS, "2px", "3px"))


def test_a_part_of_a_component_owns_only_the_props_that_feed_it(shared):
    scope = scope_in(shared, {"selector": "section + article h2"})
    check(shared, scope, "allow", (PAGE, '"Menu"', '"Food"'))
    for old, new in (("Fresh daily", "Stale"), (">One<", ">1<"), ('heading="Menu"', 'heading="Menu" className="x"')):
        check(shared, scope, "outside-scope", (PAGE, old, new))


def test_one_row_owns_its_data_and_shares_the_template(shared):
    row = scope_in(
        shared,
        {
            "dom": '<ul>\n  <li class="plan">\n    Small\n  </li>\n  <li class="plan">\n    Large\n  </li>\n</ul>',
            "path": "1",
        },
    )
    check(shared, row, "allow", ("src/data.js", "Large", "Huge"))
    check(shared, row, "outside-scope", ("src/data.js", "Small", "Tiny"))
    check(shared, row, "shared-component", (PAGE, '"plan"', '"plan big"'))
    check(shared, scope_in(shared, at(shared, PAGE, "<li")), "allow", (PAGE, '"plan"', '"plan big"'))


def test_a_styled_template_is_a_rule(shared):
    price, file = scope_in(shared, at(shared, PAGE, "<Price")), "src/styled.js"
    check(shared, price, "allow", (file, "green;", "red;\n  &:hover { top: ${(p) => `${p.top}px`}; }"))
    check(shared, price, "shared-rule", (file, "green;", "green;\n  & + * { top: 0; }"))
    check(shared, price, "outside-scope", (file, "green;", "green;`; run(); const X = styled.b`"))
    check(shared, price, "outside-scope", (file, "olive", "red"))
    check(shared, scope_in(shared, at(shared, PAGE, "<Note>One")), "shared-rule", (file, "olive", "red"))


@pytest.mark.parametrize("selector", [".nothing", ".pill"])
def test_a_missing_or_ambiguous_target_allows_nothing(shared, selector):
    scope = scope_in(shared, {"selector": selector})
    check(shared, scope, "unresolved-target", (PAGE, ">New<", ">Old<"))
    check(shared, scope, "unresolved-target")


def test_several_targets_make_one_scope(shared):
    check(
        shared, scope_in(shared, BADGE, {"selector": "footer span"}), "allow", (CSS, "9px", "0"), (PAGE, "pill", "chip")
    )


def test_the_scope_follows_the_element_through_edits(root):
    scope = scope_in(root, BADGE)
    write_edits(root, (PAGE, SPAN, '<em className="hot">\nHot\n</em>'), (CSS, "", ".hot { color: red }"))
    write_edits(root, (PAGE, "2030;", "2030;\n// a\n// b"), (PAGE, "Fish", "Cod"))
    check(root, scope, "allow", (PAGE, "\nHot\n", "Warm"), (CSS, "red", "blue"))
    check(root, scope, "outside-scope", (PAGE, "Cod", "Eel"))
    check(root, scope, "parent-layout", (PAGE, '"hero"', '"hero grid"'))


def test_a_new_neighbour_is_never_taken_for_the_element(root):
    scope = scope_in(root, BADGE)
    write_edits(root, (PAGE, SPAN, "<em>Mine</em>\n" + SPAN.replace("New", "Hot")))
    check(root, scope, "allow", (PAGE, "Hot", "Warm"))
    check(root, scope, "outside-scope", (PAGE, "Mine", "Ours"))
    write_edits(root, (PAGE, SPAN.replace("New", "Hot"), "<b>Rewritten</b>"))
    check(root, scope, "unresolved-target", (PAGE, "Mine", "Ours"))


def test_the_scope_does_not_pass_to_the_neighbour_of_a_deleted_element(root):
    scope = scope_in(root, BADGE)
    write_edits(root, (PAGE, SPAN, ""), (PAGE, "2030", "2031"))
    assert judge(str(root), scope, changes_in(root, [(PAGE, "Fish", "Cod")]))["verdict"] == "deny"


def test_widening_goes_to_the_component_then_the_files_and_tokens_stay_shared(shared):
    graph = Graph(str(shared))
    component = widened(graph, scope_in(shared, {"selector": "footer span"}))
    check(
        shared,
        component,
        "allow",
        (PAGE, "  return <footer", "  const x = 1;\n  return <footer id='f'"),
        (CSS, "1px", "0"),
    )
    check(shared, component, "outside-scope", (PAGE, "Fish", "Cod"))
    files = widened(graph, component)
    check(shared, files, "allow", (PAGE, "Fish", "Cod"))
    check(shared, files, "outside-scope", ("src/auth.js", "false", "true"))
    check(shared, files, "shared-token", (CSS, "teal", "red"))
    check(shared, files, "shared-rule", (CSS, "", "* { margin: 0 }"))
    check(shared, widened(graph, files, accept=["shared-token"]), "allow", (CSS, "teal", "red"))
    check(shared, scope_of_files(str(shared), [PAGE]), "allow", (PAGE, "2030", "2031"))


def test_build_output_is_known_beside_any_manifest(root):
    write_project(root / "apps/Shop", {})
    check(root, scope_in(root, BADGE), "generated-file", ("apps/Shop/dist/app.css", "", ".badge { top: 0 }"))


def test_an_opened_folder_is_compared_by_real_whole_names(root, tmp_path_factory):
    (root / "src/ui").mkdir()
    (root / "src/ui/out").symlink_to(tmp_path_factory.mktemp("elsewhere"))
    scope = widened(Graph(str(root)), scope_in(root, BADGE), paths=["src/ui"])
    check(root, scope, "allow", ("src/ui/x.js", "", "run();"))
    check(root, scope, "outside-scope", ("src/ui-old/x.js", "", "run();"))
    check(root, scope, "outside-scope", ("src/ui/../auth.js", "false", "true"))
    check(root, scope, "outside-root", ("src/ui/out/x.js", "", "run();"))


def test_a_design_is_the_outer_bound_until_it_is_lifted(tmp_path):
    design = "designs/demo/Design.jsx"
    root = write_project(
        tmp_path,
        {
            "designs/active.json": '{"name": "demo"}',
            design: 'import { Frame } from "../../src/lib/Frame";\nexport default () => <Frame>Hi</Frame>;',
            "src/lib/Frame.jsx": 'export const Frame = (p) => <div className="frame">{p.children}</div>;',
        },
    )
    scope, host = scope_in(root, {"selector": ".frame"}), ("src/lib/Frame.jsx", '"frame"', '"big"')
    check(root, scope, "allow", (design, "Hi", "Hello"))
    check(root, scope, "protected-path", host)
    check(root, scope, "outside-scope", ("designs/other/x.css", "", ".frame { top: 0 }"))
    check(root, widened(Graph(str(root)), scope, host=True), "allow", host)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_html_page_with_its_own_styles(tmp_path, ending):
    lines = ["\ufeff<style>", ".a { top: 0 }", "p { left: 0 }", "</style>", '<div><p class="a">A</p><p>B</p></div>']
    root = write_project(tmp_path, {"my page.html": ending.join(lines).encode()})
    scope = scope_in(root, {"selector": ".a"})
    check(root, scope, "allow", ("my page.html", ">A<", ">AA<"), ("my page.html", "top: 0", "top: 1px"))
    check(root, scope, "shared-rule", ("my page.html", "left: 0", "left: 1px"))
    check(root, scope, "outside-scope", ("my page.html", ">B<", ">BB<"))


def test_a_python_page(tmp_path):
    page = 'from dash import Dash, html\napp = Dash()\napp.layout = html.Div([html.P("A", id="a"), html.P("B")])\n'
    root = write_project(tmp_path, {"app.py": page})
    scope = scope_in(root, {"selector": "#a"})
    check(
        root, scope, "allow", ("app.py", '"A"', 'str(math.pi), className="x"'), ("app.py", "from", "import math\nfrom")
    )
    check(root, scope, "new-dependency", ("app.py", "from", "import pandas as pd\nfrom"))
    check(root, scope, "outside-scope", ("app.py", '"B"', '"C"'))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data())
def test_a_splice_that_is_allowed_leaves_all_but_the_element_and_imports(shared, data):
    before = (shared / PAGE).read_bytes()
    head, tail = before.split(SPAN.encode())
    start = data.draw(st.integers(len(head) - 60, len(before) - len(tail) + 60))
    text = data.draw(st.sampled_from([b"", b"x", b" ", b"<b/>", b"</span><span>", b"{/*", b"(", b'"']))
    after = before[:start] + text + before[start + data.draw(st.integers(0, 70)) :]
    if judge(str(shared), scope_in(shared, BADGE), [Change(PAGE, before, after)])["verdict"] == "allow":
        assert after.startswith(head.rstrip())
        assert after.endswith(tail.lstrip())


def test_a_place_means_every_use_of_a_call_that_shows_its_callers_markup(tmp_path):
    page = """
        const Frame = ({ show }) => show();
        const Confirm = ({ show }) => <Frame show={show} />;
        export const Page = () => <p><Confirm show={() => <a />} /><Confirm show={() => <b />} /></p>;
    """
    root = write_project(tmp_path, {"Page.jsx": page})
    scope = scope_in(root, at(root, "Page.jsx", "<Frame"))
    check(root, scope, "allow", ("Page.jsx", "<Frame", "<Frame wide"))
    check(root, scope, "outside-scope", ("Page.jsx", "<a />", "<i />"))


def test_a_class_that_only_the_target_spells_is_not_among_a_neighbours_unknown_ones(tmp_path):
    page = 'import "./a.css";\nexport default () => <p><a id="a" /><b className={window.look()} /></p>;\n'
    root = write_project(tmp_path, {"Page.jsx": page, "a.css": "p { top: 0 }\n"})
    scope = scope_in(root, at(root, "Page.jsx", "<a"))
    edits = ("Page.jsx", 'id="a"', 'className="hot"'), ("a.css", "", ".hot { top: 0 }")
    check(root, scope, "allow", *edits)
    write_edits(root, ("Page.jsx", "look()", 'look("hot")'))
    check(root, scope_in(root, at(root, "Page.jsx", "<a")), "shared-rule", *edits)


@pytest.mark.parametrize(
    ("first", "verdict"), [("hydrateRoot(a, <App />)", "allow"), ("render(<App />, b)", "shared-component")]
)
def test_an_app_that_is_hydrated_or_rendered_is_on_the_page_once(tmp_path, first, verdict):
    main = f"""
        import {{ {first.partition("(")[0]}, createRoot }} from "react-dom/client";
        const App = () => <h1>Hi</h1>;
        if (ready) {first};
        createRoot(a).render(<App />);
    """
    root = write_project(tmp_path, {"main.jsx": main})
    scope = scope_in(root, {"pick": {"selector": "h1", "tagName": "h1", "classList": []}})
    check(root, scope, verdict, ("main.jsx", "<h1", "<h1 hidden"))
