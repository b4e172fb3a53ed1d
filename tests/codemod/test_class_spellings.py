from tests.support.edits import TAILWIND

PADDING = {"styles": {"padding": "16px"}}


def test_a_utility_is_changed_in_class(check):
    check('// file: App.jsx\nexport default () => <a class="[[p-2|p-4]] flex" />;\n', "a", TAILWIND, **PADDING)


def test_a_utility_is_added_to_class(check):
    check('// file: App.jsx\nexport default () => <a class="flex[[| p-4]]" />;\n', "a", TAILWIND, **PADDING)


def test_a_new_attribute_is_spelled_as_its_neighbours_are(check):
    fixture = '// file: App.jsx\nexport default () => <p class="flex"><a[[| class="p-4"]] /></p>;\n'
    check(fixture, "a", TAILWIND, **PADDING)


def test_the_rule_behind_a_style_name_is_changed(check):
    fixture = """
        // file: App.jsx
        import "./card.css";
        export default () => <div styleName="card" />;
        // file: card.css
        .card { padding: [[4px|16px]]; }
    """
    check(fixture, "div", **PADDING)


def test_the_rule_of_a_plain_sheet_that_is_a_module_is_changed(check):
    fixture = """
        // file: App.jsx
        import a from "./card.css";
        import b from "./list.css";
        export default () => <p className={a.title}><b className={b.title} /></p>;
        // file: card.css
        .title { padding: [[4px|16px]]; }
        // file: list.css
        .title { padding: 4px; }
    """
    check(fixture, "p", **PADDING)
