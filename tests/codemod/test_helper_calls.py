"""One call of a plain helper function is edited alone."""

import pytest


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
