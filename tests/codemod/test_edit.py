"""From a wish to a diff, on whole projects. `[[old|new]]` marks all that may change."""

import re

import pytest

from scopekit.codemod.editing import edit
from scopekit.codemod.planner import plan
from scopekit.codemod.wishes import Wish
from scopekit.graph.project import Graph
from scopekit.locate.search import locate
from scopekit.transaction.store import revert
from tests.support.projects import read_project, split_files, write_project

CHANGE = re.compile(r"\[\[(.*?)\|(.*?)\]\]", re.DOTALL)
MOUNT = """
    import { createRoot } from "react-dom/client";
    import App from "./App";
    createRoot(document.getElementById("root")).render(<App />);
"""
TAILWIND = {
    "package.json": '{"dependencies": {"tailwindcss": "^4.1.0"}}',
    "main.jsx": f'\n    import "./app.css";{MOUNT}',
    "app.css": '@import "tailwindcss";\n@theme { --text-note: 13px; --color-brand: #1b2a6b; }\n',
    "cn.js": """
        import { clsx } from "clsx";
        import { twMerge } from "tailwind-merge";
        export const cn = (...names) => twMerge(clsx(names));
    """,
}


@pytest.fixture
def project(tmp_path):
    def write(fixture, base=None):
        return write_project(tmp_path, {"main.jsx": MOUNT, **(base or {}), **split_files(CHANGE.sub(r"\1", fixture))})

    return write


def run(root, target, **wish):
    return edit(Graph(str(root)), {"selector": target} if isinstance(target, str) else target, **wish)


@pytest.fixture
def check(project):
    """The edit makes the marked changes and no others, a second one makes none, and a revert undoes it."""

    def check(fixture, target, base=None, **wish):
        root = project(fixture, base)
        before = read_project(root)
        result = run(root, target, **wish)
        assert "declined" not in result, result
        expected = {name: text.encode() for name, text in split_files(CHANGE.sub(r"\2", fixture)).items()}
        assert read_project(root) == before | expected, result["diff"]
        assert run(root, target, **wish).get("diff") == ""
        revert(str(root), result["transaction"])
        assert read_project(root) == before
        return result

    return check


@pytest.fixture
def declines(project):
    def declines(fixture, target, code, base=None, **wish):
        root = project(fixture, base)
        before = read_project(root)
        result = run(root, target, **wish)
        assert result.get("declined", {}).get("code") == code, result
        assert read_project(root) == before
        return result["declined"]["message"]

    return declines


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


ROWS = """
    // file: App.jsx
    const plans = [{ id: "a", name: "Free" }, { id: "b", name: "Pro" }];
    export default () => <ul>{plans.map((plan) => <li key={plan.id} id={plan.id}>{plan.name}</li>)}</ul>;
"""


def test_one_row_cannot_be_styled_but_all_can(declines, check):
    assert "--reach all" in declines(ROWS, "#b", "list-row", styles={"top": "0"})
    check(ROWS.replace("id={plan.id}", "id={plan.id}[[| style={{ top: 0 }}]]"), "#b", styles={"top": "0"}, reach="all")


def test_the_text_of_a_row_is_changed_in_its_data(check):
    check(ROWS.replace('"Pro"', '"[[Pro|Team]]"'), "#b", text="Team")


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


CONDITIONAL = """
    // file: App.jsx
    import { cn } from "./cn";
    export default () => <p className={cn("p-2", window.big && "p-6")} />;
"""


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


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('export default () => <h1>[[Hi|{"a < b {c}"}]]</h1>;', "a < b {c}"),
        ("export default () => <h1>[[Hi|Bye]] <b>{window.name}</b></h1>;", "Bye"),
        ('const T = ({ title }) => <h1>{title}</h1>; export default () => <T title="[[Hi|Bye]]" />;', "Bye"),
        ("const T = ({ children }) => <h1>{children}</h1>; export default () => <T>[[Hi|Bye]]</T>;", "Bye"),
        ('const copy = { home: "[[Hi|Bye]]" }; export default () => <h1>{copy.home}</h1>;', "Bye"),
    ],
)
def test_text_is_changed_in_the_literal_that_supplies_it(check, source, text):
    check(f'// file: App.jsx\nimport "react";\n{source}\n', "h1", text=text)


def test_computed_text_is_declined_with_its_expression(declines):
    fixture = '// file: App.jsx\nimport { t } from "i18next";\nexport default () => <h1>{t("home.title")}</h1>;\n'
    assert '{t("home.title")}' in declines(fixture, "h1", "computed-text", text="Bye")


def test_a_label_that_code_compares_is_not_changed(declines):
    declines(
        """
        // file: App.jsx
        const Tab = ({ name }) => <b id={name === "Home" ? "a" : "b"}>{name}</b>;
        export default () => <Tab name="Home" />;
        """,
        "b",
        "shared-value",
        text="Start",
    )


def test_an_item_that_its_loop_compares_is_not_changed(declines):
    declines(
        """
        // file: App.jsx
        const grades = ["All"];
        export default () => grades.map((grade) => <b aria-pressed={grade === window.chosen}>{grade}</b>);
        """,
        "b",
        "shared-value",
        text="Any",
    )


def test_a_label_that_another_component_looks_up_is_not_changed(declines):
    declines(
        """
        // file: App.jsx
        const tones = { ready: "green" };
        const Dot = ({ tone: key }) => <i className={tones[key]} />;
        const rows = [{ state: "ready" }];
        export default () => rows.map((row) => <p><Dot tone={row.state} /><b>{row.state}</b></p>);
        """,
        "b",
        "shared-value",
        text="Done",
    )


def test_a_text_can_follow_a_prop_that_was_added_beside_it(check):
    check(
        """
        // file: App.jsx
        const Field = ({ id, label, style }) => <b id={id} style={style}>{label}</b>;
        export default () => <p><Field id="a" label="[[A|Z]]"[[| style={{ top: 0 }}]] /><Field id="b" label="B" /></p>;
        """,
        "#a",
        styles={"top": "0"},
        text="Z",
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


FIELD = """
    // file: App.jsx
    import TextField from "@mui/material/TextField";
    export default () => <TextField label="Name" sx={{ mb: 2 }} />;
"""
FIELD_PAGE = """<body>
  <div class="MuiFormControl-root MuiTextField-root">
    <label class="MuiFormLabel-root MuiInputLabel-root">
      Name
    </label>
    <div class="MuiInputBase-root">
      <input class="MuiInputBase-input">
      </input>
      <span>
        Name
      </span>
    </div>
  </div>
</body>"""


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


def test_a_placeholder_that_a_dependency_shows_is_changed_in_its_prop(project):
    root = project(
        """
        // file: App.jsx
        import * as Select from "@radix-ui/react-select";
        export default () => <p className="choice"><Select.Value id="size" placeholder="Pick one" /></p>;
        """
    )
    page = '<body>\n  <p class="choice">\n    <span id="size">\n      Pick one\n    </span>\n  </p>\n</body>'
    assert run(root, "#size", text="Size")["declined"]["code"] == "no-text"
    chosen = {"dom": page.replace("Pick one", "Large"), "path": "0.0"}
    assert run(root, chosen, text="Size")["declined"]["code"] == "library-part"
    assert 'placeholder="Size" />' in run(root, {"dom": page, "path": "0.0"}, text="Size")["diff"]


def test_a_text_that_a_dependency_parses_is_not_plain_text(declines):
    fixture = """
        // file: App.jsx
        import Markdown from "markdown-to-jsx";
        export default () => <Markdown>Hello</Markdown>;
    """
    assert "parses its text" in declines(fixture, {"at": "App.jsx:2"}, "computed-text", text="2 * 3 * 4")


def test_a_text_that_a_dependency_shows_twice_is_shared(declines):
    declines(FIELD, {"dom": FIELD_PAGE, "path": "0.0"}, "shared-value", text="Email")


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


def test_text_is_changed_in_imported_json(check):
    check(
        """
        // file: App.jsx
        import copy from "./copy.json";
        export default () => <b>{copy.title}</b>;
        // file: copy.json
        {"title": "[[Hi|\\"Bye\\"]]"}
        """,
        "b",
        text='"Bye"',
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


def test_a_font_is_labelled_so_that_tailwind_merge_keeps_the_weight(project):
    root = project(CONDITIONAL.replace('"p-2", window.big && "p-6"', '"font-medium"'), TAILWIND)
    assert "font-medium font-[family-name:Georgia]" in run(root, "p", styles={"font-family": "Georgia"})["diff"]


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


def test_one_call_of_a_helper_has_its_own_text(check):
    fixture = """
        // file: App.jsx
        const link = (id, text) => <a id={id}>{text}</a>;
        export default () => <p>{link("a", "[[Home|Start]]")}{link("b", "About")}</p>;
    """
    check(fixture, "#a", text="Start")


@pytest.mark.parametrize(
    ("name", "helper", "call"),
    [
        ("App.jsx", "const link = [[id|(id, { style } = {})]] => <a id={id}[[| style={style}]] />", ""),
        (
            "App.jsx",
            "function link(id, to[[|, { style } = {}]]) { return <a id={id}[[| style={style}]] /> }",
            ", undefined",
        ),
        ("App.jsx", "const link = (id, { style } = {}) => <a id={id} style={{ top: 1, ...style }} />", ""),
        (
            "App.tsx",
            "const link = (id: string[[|, { style }: { style?: React.CSSProperties } = {}]]) => "
            "<a id={id}[[| style={style}]] />",
            "",
        ),
    ],
)
def test_one_call_of_a_helper_is_styled_by_an_option(check, name, helper, call):
    page = f'<p>{{link("a"[[|{call}, {{ style: {{ top: 0, left: 2 }} }}]])}}{{link("b")}}</p>'
    check(f"// file: {name}\n{helper};\nexport default () => {page};\n", "#a", styles={"top": "0", "left": "2px"})


def test_calls_of_a_helper_in_two_branches_are_two_elements(check):
    check(
        """
        // file: App.jsx
        const tab = (id[[|, { style } = {}]]) => <a id={id}[[| style={style}]] />;
        export default () => <p>{window.first ? tab("a"[[|, { style: { top: 0 } }]]) : tab("b")}</p>;
        """,
        "#a",
        styles={"top": "0"},
    )


def test_a_helper_hands_options_on_to_a_component_and_to_its_own_text(check):
    check(
        """
        // file: App.jsx
        const Tag = (props) => <b {...props} />;
        const row = (id[[|, { tagStyle, text = "New" } = {}]]) => (
          <p><Tag id={id}[[| style={tagStyle}]]>[[New|{text}]]</Tag></p>
        );
        export default () => <div>{row("a"[[|, { tagStyle: { top: 0 }, text: "Old" }]])}{row("b")}</div>;
        """,
        "#a",
        styles={"top": "0"},
        text="Old",
    )


@pytest.mark.parametrize(
    ("helper", "other"),
    [
        ("export const link = (id) => <a id={id} />", 'link("b")'),
        ("const link = (id) => <a id={id} />", '["b"].map(link)'),
        ("const link = (id) => <a id={id} />", 'link("b", { style: { top: 9 } })'),
        ("const link = (id, ...more) => <a id={id} />", 'link("b")'),
        ("const link = (id, more) => <a {...more} id={id} />", 'link("b", { style: { top: 9 } })'),
    ],
)
def test_an_option_that_other_calls_could_feel_is_not_added(declines, helper, other):
    fixture = f'// file: App.jsx\n{helper};\nexport default () => <p>{{link("a")}}{{{other}}}</p>;\n'
    declines(fixture, "#a", "shared-component", styles={"top": "0"})


def test_one_instance_is_not_edited_while_some_are_unknown(declines, monkeypatch):
    monkeypatch.setattr("scopekit.graph.render.MAX_RENDERS", 5)
    fixture = f'// file: App.jsx\nconst Dot = () => <i />;\nexport default () => <p id="a">{"<Dot />" * 20}</p>;\n'
    assert "renders too much" in declines(fixture, "#a", "shared-component", styles={"top": "0"})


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
