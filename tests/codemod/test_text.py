"""Text is changed in the literal that supplies it, or not at all."""

import pytest

from tests.support.edits import CONDITIONAL, FIELD, FIELD_PAGE, ROWS, TAILWIND, run


def test_the_text_of_a_row_is_changed_in_its_data(check):
    check(ROWS.replace('"Pro"', '"[[Pro|Team]]"'), "#b", text="Team")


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


def test_a_font_is_labelled_so_that_tailwind_merge_keeps_the_weight(project):
    root = project(CONDITIONAL.replace('"p-2", window.big && "p-6"', '"font-medium"'), TAILWIND)
    assert "font-medium font-[family-name:Georgia]" in run(root, "p", styles={"font-family": "Georgia"})["diff"]
