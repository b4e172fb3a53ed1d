"""From a wish to a diff, on whole projects. `[[old|new]]` marks all that may change."""

import pytest

from scopekit.codemod.plan.planner import plan
from scopekit.codemod.plan.wishes import Wish
from scopekit.graph.project import Graph
from scopekit.locate.search.decision import locate
from tests.support.edits import CONDITIONAL, FIELD, FIELD_PAGE, ROWS, TAILWIND, run


def test_one_instance_is_styled_at_its_call_site(check):
    check(
        """
        // file: App.jsx
        const Button = ({ children, ...rest }) => <button {...rest}>{children}</button>;
        export default () => <p><Button id="pay"[[| style={{ padding: 8 }}]]>Pay</Button><Button>Back</Button></p>;
        """,
        "#pay",
        styles={"padding": "8px"},
    )


def test_a_missing_pass_through_is_added(check):
    result = check(
        """
        // file: App.jsx
        const Tag = ({ id[[|, style]] }) => <b id={id} style={{ top: 1[[|, ...style]] }} />;
        export default () => <p><Tag id="a"[[| style={{ top: 2 }}]] /><Tag id="b" /></p>;
        """,
        "#a",
        styles={"top": "2px"},
    )
    assert "new optional prop, `style`" in result["notes"][0]


def test_a_prop_that_would_have_no_effect_is_not_written(declines):
    message = declines(
        """
        // file: App.jsx
        import Calendar from "some-calendar";
        export default () => <Calendar id="a" />;
        """,
        {"at": "App.jsx:2"},
        "library-element",
        styles={"top": "2px"},
    )
    assert "some-calendar" in message


def test_a_part_that_drops_its_style_is_not_given_one(declines):
    fixture = '// file: App.jsx\nimport { Value } from "@radix-ui/react-select";\nexport default () => <Value />;\n'
    declines(fixture, {"at": "App.jsx:2"}, "library-element", styles={"top": "2px"})


def test_one_row_cannot_be_styled_but_all_can(declines, check):
    assert "--reach all" in declines(ROWS, "#b", "list-row", styles={"top": "0"})
    check(ROWS.replace("id={plan.id}", "id={plan.id}[[| style={{ top: 0 }}]]"), "#b", styles={"top": "0"}, reach="all")


def test_only_the_conflicting_utility_goes(check):
    result = check(
        """
        // file: App.jsx
        export default () => <p className="text-note [[text-red-600|text-brand]] md:text-blue-600" />;
        """,
        "p",
        TAILWIND,
        styles={"color": "#1b2a6b"},
    )
    assert "md:text-blue-600" in result["notes"][0]


def test_the_width_chooses_the_breakpoint(check):
    check(
        """
        // file: App.jsx
        export default () => <p className="p-2 md:p-[[4|6]]" />;
        """,
        "p",
        TAILWIND,
        styles={"padding": "24px"},
        width=1200,
    )


def test_the_class_that_was_in_force_is_changed(project):
    root = project(CONDITIONAL, TAILWIND)
    result = run(root, {"dom": '<body>\n  <p class="p-6">\n  </p>\n</body>', "path": "0"}, styles={"padding": "32px"})
    assert 'cn("p-2", window.big && "p-8")' in result["diff"]


def test_a_conditional_class_needs_the_page(declines):
    assert "App.jsx:2" in declines(CONDITIONAL, "p", "conditional-class", TAILWIND, styles={"padding": "32px"})


VARIANTS = """
    // file: App.jsx
    import { cva } from "class-variance-authority";
    import { cn } from "./cn";
    const look = cva("flex", { variants: { size: { big: "px-6", small: "px-2" } } });
    const Button = ({ size, className, ...rest }) => <button className={cn(look({ size }), className)} {...rest} />;
    export default () => <p><Button id="a" size="big" /><Button size="big" /><Button size="small" /></p>;
"""


def test_a_shared_variant_is_overridden_at_the_call_site(check):
    fixture = VARIANTS.replace('id="a" size="big"', 'id="a" size="big"[[| className="px-8"]]')
    check(fixture, "#a", TAILWIND, styles={"padding-inline": "32px"})


@pytest.mark.parametrize(
    ("sheet", "lines", "element"),
    [
        ("a.css", 'import "./a.css";', '<p className="card" />'),
        ("a.scss", 'import "./a.scss";', '<p className="card" />'),
        ("a.module.css", 'import s from "./a.module.css";', "<p className={s.card} />"),
    ],
)
def test_a_longhand_follows_the_shorthand_in_the_rule(check, sheet, lines, element):
    check(
        f"""
        // file: App.jsx
        {lines}
        export default () => {element};
        // file: {sheet}
        .card {{ padding: 8px 16px;[[| padding-left: 24px;]] color: red; }}
        """,
        "p",
        styles={"paddingLeft": "24px"},
    )


@pytest.mark.parametrize(
    "source",
    [
        'import styled from "styled-components"; const P = styled.p`top: [[1|2]]px;`; export default () => <P />;',
        'import styled from "@emotion/styled"; const P = styled.p({ top: [[1|2]] }); export default () => <P />;',
        'import { css } from "@emotion/react"; export default () => <p css={css`top: [[1|2]]px;`} />;',
        'import Box from "@mui/material/Box"; export default () => <Box component="p" sx={{ top: [[1|2]] }} />;',
        "const look = { top: [[1|2]] }; export default () => <p style={look} />;",
    ],
)
def test_css_in_js_is_changed_in_place(check, source):
    check(f"// file: App.jsx\n{source}\n", "p", styles={"top": "2px"})


SHARED = """
    // file: App.jsx
    import "./a.css";
    export default () => <p><b id="a" className="tag" /><i className="tag" /></p>;
    // file: a.css
    :root { --brand: red; }
    .tag { color: var(--brand); }
"""


def test_a_shared_rule_is_left_alone_for_one_element(check):
    check(SHARED.replace('"tag" /><i', '"tag"[[| style={{ color: "blue" }}]] /><i'), "#a", styles={"color": "blue"})


def test_reach_all_changes_the_rule_but_not_the_token(check):
    result = check(SHARED.replace("var(--brand)", "[[var(--brand)|blue]]"), "#a", styles={"color": "blue"}, reach="all")
    assert "2 elements" in result["notes"][0]


def test_a_value_that_would_lose_is_declined(declines):
    fixture = SHARED.replace("var(--brand)", "red !important")
    assert "a.css:2" in declines(fixture, "#a", "important", styles={"color": "blue"})


def test_a_style_is_removed_where_it_is_set(check):
    check(
        """
        // file: App.jsx
        export default () => <p className="flex[[ p-2|]]"[[ style={{ top: 1 }}|]] />;
        """,
        "p",
        TAILWIND,
        styles={"top": None, "padding": None},
    )


def test_html_is_edited_in_its_own_manner(check):
    check(
        """
        // file: page.html
        <style>h1 { color: [[red|blue]] }</style>
        <h1>[[Hi|a &lt; b]]</h1>
        """,
        "h1",
        {"main.jsx": ""},
        styles={"color": "blue"},
        text="a < b",
    )


def test_several_changes_to_one_element_compose(check):
    check(
        """
        // file: App.jsx
        export default () => <p[[| style={{ padding: 4, paddingLeft: 8, top: 0 }}]]>[[Hi|Bye]]</p>;
        """,
        "p",
        styles={"padding": "4px", "padding-left": "8px", "top": "0"},
        text="Bye",
    )


def test_one_declined_part_leaves_the_others_unwritten(declines):
    declines(ROWS, "#b", "list-row", styles={"top": "0"}, text="Team")


def test_a_new_prop_does_not_take_what_the_plan_passes_to_another_element(project):
    root = project(
        """
        // file: App.jsx
        const Bar = ({ inner, ...rest }) => <nav {...rest}><p {...inner} /></nav>;
        export default () => <div><Bar id="a" inner={{ id: "b" }} /><Bar /></div>;
        """
    )
    graph = Graph(str(root))
    wishes = [Wish(locate(graph, {"selector": name}), {"top": top}) for name, top in (("#a", "1px"), ("#b", "2px"))]
    (change,) = plan(graph, wishes).changes
    assert b"({ inner, textStyle, ...rest })" in change.after
    assert b"style={{ top: 1 }} textStyle={{ top: 2 }}" in change.after


def test_an_app_that_is_mounted_in_two_ways_is_one_app(check):
    mounts = """
        import { createRoot, hydrateRoot } from "react-dom/client";
        import App from "./App";
        const root = document.getElementById("root");
        if (root.hasChildNodes()) hydrateRoot(root, <App />);
        else createRoot(root).render(<App />);
    """
    fixture = "// file: App.jsx\nexport default () => <p[[| style={{ top: 0 }}]] />;\n"
    check(fixture, "p", {"main.jsx": mounts}, styles={"top": "0"})


def test_a_style_passes_through_a_component_prop(check):
    check(
        """
        // file: App.jsx
        import Link from "@mui/material/Link";
        const Ours = (props) => <a {...props} />;
        export default () => <p><Link component={Ours} id="a"[[| style={{ top: 0 }}]] /><Ours id="b" /></p>;
        """,
        "#a",
        styles={"top": "0"},
    )


def test_a_part_of_a_mui_component_is_styled_through_sx(check, declines):
    declines(FIELD, {"dom": FIELD_PAGE, "path": "0.1.1"}, "library-part", styles={"top": "2px"})
    fixture = FIELD.replace("mb: 2", 'mb: 2[[|, "&& .MuiInputBase-input": { top: 2 }]]')
    check(fixture, {"dom": FIELD_PAGE, "path": "0.1.0"}, styles={"top": "2px"})


STOCK_THEME = 'import { createTheme } from "@mui/material";\nexport default createTheme({});'


@pytest.mark.parametrize(
    ("sx", "value", "theme"),
    [
        ("mb: 2[[|, pt: 4]]", "32px", STOCK_THEME),
        ("pt: [[2|1.5]]", "12px", ""),
        ('mb: 2[[|, pt: "13px"]]', "13px", ""),
        ('top: 2[[|, paddingTop: "32px"]]', "32px", ""),
        ('pt: [[2|"32px"]]', "32px", STOCK_THEME.replace("{}", "{ spacing: 4 }")),
        ('pt: [[2|"32px"]]', "32px", 'import brand from "brand";' + STOCK_THEME.replace("{}", "brand")),
    ],
)
def test_sx_is_written_in_steps_where_the_file_is_and_they_are_exact(check, sx, value, theme):
    fixture = f"""
        // file: App.jsx
        import Box from "@mui/material/Box";
        export default () => <Box id="a" sx={{{{ {sx} }}}} />;
    """
    check(fixture, "#a", {"theme.js": theme}, styles={"padding-top": value})


@pytest.mark.parametrize(
    "body",
    [
        "return <b id={this.props.id} style={this.props.style} />;",
        "const { style, id } = this.props; return <b id={id} style={{ left: 0, ...style }} />;",
    ],
)
def test_a_class_component_passes_style_down(check, body):
    check(
        f"""
        // file: App.jsx
        class Tag extends React.Component {{ render() {{ {body} }} }}
        export default () => <p><Tag id="a"[[| style={{{{ top: 2 }}}}]] /><Tag id="b" /></p>;
        """,
        "#a",
        styles={"top": "2px"},
    )


def test_a_default_style_is_not_replaced(check):
    check(
        """
        // file: App.jsx
        const Tag = ({ id, style[[|, bStyle]] }) => <b id={id} style={[[style|{ ...style, ...bStyle }]]} />;
        Tag.defaultProps = { style: { color: "red" } };
        export default () => <p><Tag id="a"[[| bStyle={{ top: 2 }}]] /><Tag id="b" /></p>;
        """,
        "#a",
        styles={"top": "2px"},
    )


@pytest.mark.parametrize(("value", "use"), [('"Hi"', "shown.toUpperCase()"), ("3", "shown * 2")])
def test_a_constant_that_another_file_computes_with_is_shared(declines, value, use):
    declines(
        f"""
        // file: App.jsx
        import {{ shown }} from "./data";
        export default () => <b>{{shown}}</b>;
        // file: data.js
        export const shown = {value};
        // file: Other.jsx
        import {{ shown }} from "./data";
        export const Other = () => <i>{{{use}}}</i>;
        """,
        "b",
        "shared-value",
        text="4",
    )


@pytest.mark.parametrize(
    "other",
    ['<i ref={(i) => i.classList.add("tag")} />', '<i dangerouslySetInnerHTML={{ __html: "<u class=tag>" }} />'],
)
def test_a_rule_whose_class_is_given_at_run_time_is_shared(check, other):
    check(
        f"""
        // file: App.jsx
        import "./a.css";
        export default () => <p><b className="tag"[[| style={{{{ top: 2 }}}}]] />{other}</p>;
        // file: a.css
        .tag {{ top: 1px }}
        """,
        "b",
        styles={"top": "2px"},
    )


def test_a_token_that_tailwind_merge_would_not_let_win_is_not_passed(project):
    fixture = """
        // file: App.jsx
        import { cn } from "./cn";
        const Card = ({ className }) => <p className={cn("rounded-md", className)} />;
        export default () => <div><Card className="flex" /><Card /></div>;
    """
    root = project(fixture, TAILWIND | {"app.css": '@import "tailwindcss";\n@theme { --radius-card: 13px; }\n'})
    diff = run(root, "p.flex", styles={"border-radius": "13px"})["diff"]
    assert 'className="flex rounded-[13px]"' in diff


def test_markup_in_a_dependencys_prop_may_be_repeated(declines, project):
    fixture = """
        // file: App.jsx
        import Stack from "@mui/material/Stack";
        import Rating from "@mui/material/Rating";
        export default () => <Stack divider={<hr />}><Rating icon={<b className="star" />} /></Stack>;
    """
    declines(fixture, "hr", "shared-component", styles={"top": "0"})
    star = '      <b class="star">\n      </b>\n'
    page = '<body>\n  <div class="MuiStack-root">\n    <span class="MuiRating-root">\n%s    </span>\n  </div>\n</body>'
    declines(fixture, {"dom": page % (star * 2), "path": "0.0.0"}, "shared-component", styles={"top": "0"})
    assert "top: 0" in run(project(fixture), {"dom": page % star, "path": "0.0.0"}, styles={"top": "0"})["diff"]


def test_markup_that_a_dependency_repeats_is_shared(declines):
    page = '<body>\n  <i class="tick">\n    Done\n  </i>\n  <i class="tick">\n    Done\n  </i>\n</body>'
    fixture = '// file: theme.jsx\nexport const theme = { icon: <i className="tick">Done</i> };\n'
    declines(fixture, {"dom": page, "path": "1"}, "shared-component", {"main.jsx": ""}, styles={"top": "0"})


@pytest.mark.parametrize(("sheet", "banner"), [("a.css", "/*! tailwindcss v3.4.10 */"), ("a.min.css", "")])
def test_a_compiled_stylesheet_is_not_written_to(check, sheet, banner):
    check(
        f"""
        // file: App.jsx
        import "./{sheet}";
        export default () => <b className="top-px"[[| style={{{{ top: 2 }}}}]] />;
        // file: {sheet}
        {banner}.top-px{{top:1px}}
        """,
        "b",
        styles={"top": "2px"},
    )


def test_one_instance_is_not_edited_while_some_are_unknown(declines):
    fixture = """
        // file: App.jsx
        import { register } from "plugins";
        const Dot = () => <i id="a" />;
        export function Chart() {
          const chart = register(Dot);
          return <canvas width={chart.size} />;
        }
        export default () => <p><Dot /></p>;
    """
    assert "Use --reach all" in declines(fixture, "#a", "shared-component", styles={"top": "0"})


def test_look_alikes_under_a_router_are_not_rows(project):
    root = project(
        """
        // file: App.jsx
        import { RouterProvider, createBrowserRouter } from "react-router";
        const Home = () => <p><a>One</a><a>Two</a></p>;
        const router = createBrowserRouter([{ path: "/", Component: Home }]);
        export default () => <RouterProvider router={router} />;
        """
    )
    page = "<body>\n  <p>\n    <a>\n      One\n    </a>\n    <a>\n      Two\n    </a>\n  </p>\n</body>"
    assert "<a style={{ top: 0 }}>Two" in run(root, {"dom": page, "path": "0.1"}, styles={"top": "0"})["diff"]


def test_a_page_is_not_taken_for_its_loading_fallback(project):
    root = project(
        """
        // file: App.jsx
        import { Suspense } from "react";
        const Frame = ({ style }) => <nav className="site-menu" style={style} />;
        export default () => <Suspense fallback={<Frame />}><Frame /></Suspense>;
        """
    )
    page = '<body>\n  <div id="root">\n    <nav class="site-menu">\n    </nav>\n  </div>\n</body>'
    result = run(root, {"dom": page, "path": "0.0"}, styles={"top": "0"})
    assert "fallback={<Frame />}><Frame style={{ top: 0 }} />" in result["diff"]


def test_an_element_that_a_script_takes_over_is_not_trusted(declines):
    page = '<body>\n  <p class="editor">\n    <span id="notes" class="toolbar">\n    </span>\n  </p>\n</body>'
    fixture = '// file: App.jsx\nexport default () => <p className="editor"><span id="notes" ref={mount} /></p>;\n'
    declines(fixture, {"dom": page, "path": "0.0"}, "library-element", styles={"top": "0"})
