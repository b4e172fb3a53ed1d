"""What styles an element, what a selector owns and what a change reaches, on tiny projects."""

import json

import pytest

from tests.support.queries import MAIN, places


def won(found):
    return {winner.property: winner.value + "?" * (not winner.certain) for winner in found.winners}


def test_matching_is_not_winning(project):
    app = project("""
        // file: App.jsx
        import "./site.css";
        export default () => <nav className="nav"><a className="link" style={{ top: 1, left: 1 }} /></nav>;
        // file: site.css
        @layer early, late;
        .nav .link { color: gray; padding-left: 2px }
        .link { color: blue; padding: 1px; top: 2px; left: 2px !important }
        .link:hover { color: red }
        @media (width >= 40em) { .nav .link { color: green } }
        @layer late { a { margin: 2px; width: 2px !important } }
        @layer early { .nav a.link { margin: 1px; width: 1px !important } }
        .footer .link { color: pink }
    """)
    found = app.owner(".link")
    assert sorted(places(found.rules)) == [f"site.css:{line}" for line in ("2", "3", "4?", "5?", "6", "7")]
    assert won(found) == {
        "color": "gray",
        "left": "2px",
        "margin": "2px",
        "padding": "1px",
        "padding-left": "2px",
        "top": "1",
        "width": "1px",
    }
    colour = found.winners[0]
    assert [each.value for each in colour.beats] == ["blue"]
    assert {each.value: each.conditions for each in colour.yields_to} == {
        "red": [":hover"],
        "green": ["@media (width >= 40em)"],
    }
    assert [style.kind for style in found.styles] == ["inline"]


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ('import "./a.css"; import "./b.css";', "b"),
        ('import "./b.css"; import "./a.css";', "a"),
        ('import "./a.css"; import("./b.css");', "a?"),
    ],
)
def test_a_tie_goes_by_load_order_where_that_is_known(project, imports, expected):
    app = project(
        {
            "App.jsx": f'{imports}\nexport default () => <p className="x" />;',
            "a.css": ".x { content: a }",
            "b.css": ".x { content: b }",
        }
    )
    assert won(app.owner(".x"))["content"] in ({expected} if "?" not in expected else {"a?", "b?"})


MODULES = """
    // file: App.jsx
    import s from "./Hero.module.css";
    import Card from "./Card";
    export default () => <main className={s.hero}>
      <h1 className={s.title} />
      <h2 className={s["sub-title"]}><b className="loud" /></h2>
      <Card />
    </main>;
    // file: Card.jsx
    import styles from "./Card.module.scss";
    export default () => <h3 className={styles.title}><i className={styles.titleIcon} /></h3>;
    // file: Hero.module.css
    .title { composes: ink from "./base.module.css"; composes: serif from global }
    .sub-title :global(.loud) { top: 0 }
    .hero h3 { top: 0 }
    .loud { top: 1px }
    // file: base.module.css
    .ink { color: navy }
    // file: Card.module.scss
    .title { top: 0;
      &-icon { top: 0 } }
"""


@pytest.mark.parametrize(
    ("selector", "elements"),
    [
        (".title", ["App.jsx:4", "Card.jsx:2"]),
        (".Hero_title__a9Z1x", ["App.jsx:4"]),
        ("h3._title_x1y2z_4", ["Card.jsx:2"]),
        (".sub-title", ["App.jsx:5"]),
        (".ink", ["App.jsx:4"]),
        (".serif", ["App.jsx:4"]),
    ],
)
def test_a_class_may_be_named_as_written_or_as_generated(project, selector, elements):
    assert places(project(MODULES).owner(selector).elements) == elements


@pytest.mark.parametrize(
    ("selector", "rules"),
    [
        ("h1", ["Hero.module.css:1", "base.module.css:1"]),
        ("b", ["Hero.module.css:2"]),
        ("h3", ["Card.module.scss:1", "Hero.module.css:3"]),
        ("i", ["Card.module.scss:2"]),
    ],
)
def test_a_modules_class_is_its_own(project, selector, rules):
    assert sorted(places(project(MODULES).owner(selector).rules)) == rules


def test_each_app_has_its_own_sheets_and_both_have_the_workspaces(project):
    files = {
        "package.json": json.dumps({"workspaces": ["apps/*", "packages/*"]}),
        "packages/ui/package.json": json.dumps({"name": "@acme/ui"}),
        "packages/ui/ui.css": ".note { top: 0 }",
    }
    for name in ("shop", "admin"):
        files |= {
            f"apps/{name}/package.json": json.dumps({"name": name, "dependencies": {"@acme/ui": "*"}}),
            f"apps/{name}/tsconfig.json": '{ // Aliases.\n"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
            f"apps/{name}/src/main.jsx": MAIN + '    import "@/app.css";\n',
            f"apps/{name}/src/App.jsx": f'export default () => <p id="{name}" className="note" />;',
            f"apps/{name}/src/app.css": '@import "@acme/ui/ui.css";\n.note { top: 1px }',
            f"apps/{name}/dist/app.css": ".note { top: 1px }",
        }
    app = project(files)
    found = app.owner("#shop")
    assert sorted(places(found.rules)) == ["apps/shop/src/app.css:2", "packages/ui/ui.css:1"]
    assert won(found) == {"top": "1px"}
    assert places(app.impact("apps/admin/src/app.css:2").elements) == ["apps/admin/src/App.jsx:1"]
    assert len(app.impact("packages/ui/ui.css:1").elements) == 2


def test_a_page_gets_only_the_sheets_that_it_links(project):
    app = project(
        {
            "a.html": '<link rel="stylesheet" href="a.css">\n<style>p { left: 0 }</style>\n<p id="a">',
            "b.html": '<link rel="stylesheet" href="b.css">\n<p id="b">',
            "a.css": "body > p { top: 0 }",
            "b.css": "p { top: 1px }",
        }
    )
    assert places(app.owner("#a").rules) == ["a.css:1", "a.html:2"]
    assert places(app.owner("#b").rules) == ["b.css:1"]


def test_rules_keep_their_places_after_css_that_grammars_reject(project):
    app = project("""
        // file: App.jsx
        import "./app.css"; import "./card.scss";
        export default () => <i className="card__icon" />;
        // file: app.css
        @custom-variant dark (&:is(.dark *));
        @source "../ui";
        @theme { --color-*: initial }
        @container side (min-width: 30em) { i { top: 0 } }
        // file: card.scss
        .card {
          &__icon { top: 1px }
        }
    """)
    assert [(rule.file, rule.line, rule.column, rule.conditions) for rule in app.owner("i").rules] == [
        ("card.scss", 2, 3, []),
        ("app.css", 4, 37, ["@container side (min-width: 30em)"]),
    ]


STRUCTURE = """
    // file: App.jsx
    import { createPortal } from "react-dom";
    import { Card } from "@mui/material";
    import { twMerge } from "tailwind-merge";
    const Tab = ({ on, tone, extra }) => <b className={twMerge("tab px-2", on && "on", `tone-${tone}`, extra)} />;
    export default ({ rows = load(), on = load() }) => <main>
      <h1 data-kind="top" />
      {on && <h2 />}
      <ul>{rows.map((row) => <li />)}</ul>
      <Tab on={on} tone={load()} extra="p-4" />
      {createPortal(<dialog />, document.body)}
      <Card className="box">
        <em />
      </Card>
    </main>;
"""


@pytest.mark.parametrize(
    ("selector", "lines"),
    [
        ("body main > h1:first-child", ["6"]),
        ("[data-kind=top]", ["6"]),
        ("h1 + ul", ["8?"]),
        ("h1 ~ ul", ["8"]),
        ("ul > li:nth-child(3)", ["8?"]),
        ("ul > li + li", ["8?"]),
        (".tab", ["4"]),
        (".tab.on", ["4?"]),
        (".tone-warm", ["4?"]),
        (".px-2", ["4?"]),
        ("main > dialog", ["10?"]),
        ("ul dialog", []),
        (".box", ["11"]),
        (".box em", ["12"]),
        (".MuiCard-root em", ["12"]),
        (".MuiButton-root", []),
        (".missing", []),
        (".missing li", []),
        ("#missing", []),
    ],
)
def test_a_match_is_certain_only_if_it_always_holds(project, selector, lines):
    found = project(STRUCTURE).owner(selector).elements
    assert places(found) == [f"App.jsx:{line}" for line in lines]


def test_a_class_that_a_script_adds_is_a_maybe(project):
    app = project(
        {
            "index.html": '<style>\n.menu.open { top: 0 }\n.menu.dead { top: 0 }</style>\n<nav class="menu"></nav>',
            "menu.js": 'document.querySelector("nav").classList.toggle("open");',
        }
    )
    assert places(app.owner("nav").rules) == ["index.html:2?"]


def test_a_snapshot_settles_what_the_source_cannot(project):
    app = project("""
        // file: App.jsx
        import "./a.css";
        export default ({ rows = load() }) => <ul>{rows.map((row) => <li className={row.on ? "on" : "off"} />)}</ul>;
        // file: a.css
        .on { top: 0 }
        .off { top: 0 }
        li:last-child { top: 0 }
    """)
    dom = '<body>\n  <ul>\n    <li class="on">\n    </li>\n    <li class="off">\n    </li>\n  </ul>\n</body>'
    assert sorted(places(app.owner("li").rules)) == ["a.css:1?", "a.css:2?", "a.css:3?"]
    assert places(app.locate({"dom": dom, "path": "0.0"}).rules) == ["a.css:1"]
    assert sorted(places(app.locate({"dom": dom, "path": "0.1"}).rules)) == ["a.css:2", "a.css:3"]


def test_css_in_js_is_listed_apart_and_takes_part_in_the_cascade(project):
    app = project("""
        // file: App.jsx
        import styled from "styled-components";
        import { Box } from "@mui/material";
        const Base = styled.button`
          color: red; padding: 1px;
          &:hover { color: pink }
        `;
        const Loud = styled(Base)({ color: "blue", "& i": { marginTop: 4 } });
        const Bar = styled.div`
          ${Base} { top: 2px }
        `;
        export default () => <Bar>
          <Loud id="loud"><i id="icon" /></Loud>
          <Box id="box" sx={{ px: 2, "&:focus": { bgcolor: "red" } }} />
        </Bar>;
    """)
    loud = app.owner("#loud")
    assert (loud.rules, won(loud)) == ([], {"color": "blue", "padding": "1px", "top": "2px"})
    assert sorted(places(loud.styles)) == ["App.jsx:3", "App.jsx:5?", "App.jsx:7", "App.jsx:9"]
    assert won(app.owner("#icon")) == {"margin-top": "4"}
    assert won(app.owner("#box")) == {"padding-inline": "2"}
    assert places(app.impact("App.jsx:4").elements) == ["App.jsx:12"]


def test_a_style_block_in_jsx_counts(project):
    app = project({"App.jsx": 'export default () => <p className="x"><style>{`\n.x { top: 0 }`}</style></p>;'})
    assert places(app.owner(".x").rules) == ["App.jsx:2"]


def test_an_unused_rule_is_still_found(project):
    found = project({"App.jsx": "export default () => <p />;", "old.scss": ".card {\n&__old { top: 0 } }"}).owner(
        ".card__old"
    )
    assert (found.elements, places(found.rules), found.files) == ([], ["old.scss:2?"], ["old.scss"])


def test_a_broken_file_is_named_and_hides_nothing_else(project):
    app = project({"App.jsx": 'import "./a.css";\nexport default () => <p className="x" />;', "a.css": ".x { top: 0"})
    found = app.owner(".x")
    assert (places(found.rules), [each.file for each in found.diagnostics]) == (["a.css:1"], ["a.css"])


def test_a_string_stays_on_the_element_that_it_is_written_on(project):
    app = project("""
        // file: index.html
        <html><body></body></html>
        // file: card.jsx
        export const Title = ({ className, ...rest }) => <b data-slot="title" className="big" {...rest} />;
        export const Action = ({ className, ...rest }) => <i data-slot="action" className={className} {...rest} />;
        export const Tone = () => <u className={pick(["warm", "cold"])} />;
    """)
    assert [places(app.owner(selector).elements) for selector in ("[data-slot=title]", ".big", ".warm")] == [
        ["card.jsx:1"],
        ["card.jsx:1"],
        ["card.jsx:3?"],
    ]


@pytest.mark.parametrize(
    ("selector", "lines"),
    [("input", ["4?", "5?"]), ("li", ["5?"]), (".MuiCard-root", ["2"]), (".MuiOutlinedInput-root", ["4?"])],
)
def test_a_known_dependency_makes_only_its_own_elements(project, selector, lines):
    app = project("""
        // file: App.jsx
        import { Card, CardHeader, TextField } from "@mui/material"; import Other from "other";
        export default () => <Card>
          <CardHeader />
          <TextField />
          <Other />
        </Card>;
    """)
    found = [each for each in places(app.owner(selector).elements) if (selector, each) != ("li", "App.jsx:4?")]
    assert found == [f"App.jsx:{line}" for line in lines]


@pytest.mark.parametrize(
    ("rule", "winner"),
    [("@if elsewhere() { p { top: 2px } }", "1px?"), ("@media print { p { top: 2px } }", "1px")],
)
def test_a_branch_that_sass_decides_puts_the_winner_in_doubt(project, rule, winner):
    app = project({"App.jsx": 'import "./a.scss";\nexport default () => <p />;', "a.scss": f"p {{ top: 1px }} {rule}"})
    assert won(app.owner("p")) == {"top": winner}


def test_a_state_does_not_hide_a_doubt(project):
    app = project(
        {
            "App.jsx": 'import "./a.css";\nexport default () => <p className={load() && "on"} />;',
            "a.css": "p:hover { top: 0 }\n.on:hover { top: 0 }\n.\\31 0 > p, body p:not(.\\31 0) { top: 0 }",
        }
    )
    rules = {rule.line: (rule.conditions, bool(rule.doubt)) for rule in app.owner("p").rules}
    assert rules == {1: ([":hover"], False), 2: ([":hover"], True), 3: ([], False)}


def test_dash_loads_every_sheet_in_its_assets(project):
    app = project(
        {
            "app.py": 'from dash import Dash, html\napp = Dash(__name__)\napp.layout = html.P("Hi", className="x")\n',
            "assets/b.css": ".x { top: 2px }",
            "assets/a.css": ".x { top: 1px }",
            "assets/deep/c.css": ".x { left: 0 }",
        }
    )
    found = app.owner(".x")
    assert sorted(places(found.rules)) == ["assets/a.css:1", "assets/b.css:1", "assets/deep/c.css:1"]
    assert won(found) == {"top": "2px", "left": "0"}


def test_an_answer_that_was_cut_off_says_so(project, monkeypatch):
    monkeypatch.setattr("scopekit.graph.reach.influence.MAX_STEPS", 2)
    assert [each.code for each in project(STRUCTURE).owner("li").diagnostics] == ["too-large"]


def test_a_templates_fragments_compete_in_their_places(project):
    app = project("""
        // file: App.jsx
        import styled, { css } from "styled-components";
        const ink = "navy";
        const looks = { loud: css`color: red; top: 1px; &:hover { left: 1px }`, soft: css`color: pink;` };
        const size = (points) => `width: ${points}px;`;
        const Known = styled.b`
          color: blue; background: ${ink};
          ${(props) => looks[props.look]}
          ${size(3)}
          top: 2px;
        `;
        const Unknown = styled.i`color: blue; ${load()}`;
        export default () => <p><Known look="loud" /><Unknown /></p>;
    """)
    assert won(app.owner("b")) == {"background": "navy", "color": "red", "top": "2px", "width": "3px"}
    assert won(app.owner("i")) == {"color": "blue?"}


def test_a_class_without_its_dot_gets_a_hint(project):
    (hint,) = project({"App.jsx": 'export default () => <p className="md:flex" />;'}).owner("md:flex").diagnostics
    assert "`.md\\:flex`" in hint.message


def test_an_answer_has_the_definition_the_call_site_and_the_number_of_uses(project):
    app = project("""
        // file: ui/button.jsx
        import { memo } from "react";
        export const Button = memo((props) => <button {...props} />);
        // file: ui/index.js
        export * from "./button";
        // file: App.jsx
        import { Button } from "./ui";
        export default () => <p><Button>Back</Button>
          <Button id="pay">Pay</Button></p>;
    """)
    [found] = app.locate({"selector": "#pay"}).candidates
    assert (found.file, found.line, found.uses) == ("ui/button.jsx", 2, 2)
    assert (found.call_sites[0].file, found.call_sites[0].line) == ("App.jsx", 3)


def test_an_answer_has_a_rows_index_and_its_entry(project):
    app = project("""
        // file: App.jsx
        const plans = [
          { id: "free" },
          { id: "pro" },
        ];
        export default () => <ul>{plans.map((plan) => <li key={plan.id} id={plan.id} />)}</ul>;
    """)
    [found] = app.locate({"selector": "#pro"}).candidates
    assert (found.line, found.repeated, found.row, found.entry.line) == (5, True, 1, 3)
