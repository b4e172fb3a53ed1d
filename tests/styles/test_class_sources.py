"""Classes that reach an element by other ways than a `className` and a `.module.css`."""

import pytest

from tests.support.queries import places


@pytest.mark.parametrize(
    ("sheet", "local", "generated"),
    [
        ("my_card", "note", "my_card_note__9k9x6"),
        ("my_card", "side_note", "my_card_side_note__9k_x6"),
        ("my.card", "note", "my_card_note__9k9x6"),
        ("[id]", "note", "_id__note__9k9x6"),
        ("card", "note", "gPMrEW_note"),
        ("card", "side_note", "_4VwfQG_side_note"),
        ("card", "note", "y_SL1a_note"),
        ("card", "note", "src-card-module__note"),
        ("card", "note", "src-___card-module__note___2x3Fa"),
    ],
)
def test_generated_names(project, sheet, local, generated):
    app = f'import s from "./{sheet}.module.css";\nexport default () => <p className={{s.{local}}} />;'
    made = project({"App.jsx": app, f"{sheet}.module.css": f".{local} {{ color: green }}"})
    assert places(made.owner(f".{generated}").elements) == ["App.jsx:2"]
    assert not made.owner(f".other_{local}__9k9x6").elements


def test_a_plain_sheet_is_a_module_if_a_script_takes_classes_from_it(project):
    made = project("""
        // file: webpack.config.js
        module.exports = { resolve: { extensions: [".js", ".jsx", ".css"] } };
        // file: App.jsx
        import a from "./card.css";
        import b from "./list";
        import text from "./page.css";
        export default () => <main className="title"><h1 className={a.title} /><h2 className={b.title} /></main>;
        // file: card.css
        .title { color: red; }
        // file: list.css
        .title { color: blue; }
        // file: page.css
        .title { color: green; }
    """)
    for tag, sheet in {"h1": "card", "h2": "list", "main": "page"}.items():
        assert places(made.owner(tag).rules) == [f"{sheet}.css:1"]


def test_class_as_preact_spells_it(project):
    made = project("""
        // file: App.jsx
        const Spread = (props) => <b {...props} />;
        const Named = (props) => <i class={props.class} />;
        export default () => <a class="flex"><Spread class="flex" /><Named class="flex" /></a>;
    """)
    assert places(made.owner(".flex").elements) == ["App.jsx:1", "App.jsx:2", "App.jsx:3"]


def test_style_name(project):
    made = project("""
        // file: App.jsx
        import "./card.css";
        import other from "./other.css";
        export default () => (
          <div styleName="card" className="global">
            <b styleName={window.on ? "card" : "plain"} />
            <i styleName="other.wide" />
            <u className="card" />
          </div>
        );
        // file: card.css
        .card { padding: 4px; }
        // file: other.css
        .wide { width: 100%; }
    """)
    assert places(made.owner(".card.global").elements) == ["App.jsx:4"]
    assert places(made.owner(".src-___card__card___2x3Fa").elements) == ["App.jsx:4", "App.jsx:5?"]
    rules = {tag: places(made.owner(tag).rules) for tag in ("div", "b", "i", "u")}
    assert rules == {"div": ["card.css:1"], "b": ["card.css:1?"], "i": ["other.css:1"], "u": []}


def scripted(project, code):
    return project(f"""
        // file: App.jsx
        import "./a.css";
        const STUCK = "stuck";
        export default function App() {{
          useEffect(() => {{ {code} }});
          return <main>
            <header ref={{bar}} id="top" className="bar" onClick={{go}} />
            <footer ref={{other}} />
          </main>;
        }}
        // file: a.css
        .stuck {{ color: red; }}
    """)


@pytest.mark.parametrize(
    "code",
    [
        'bar.current.classList.add("wide", "stuck");',
        "bar.current?.classList.toggle('stuck', y > 0);",
        'bar.current.classList.replace("loose", "stuck");',
        "bar.current.classList.add(STUCK);",
        'bar.current.className = on ? "bar stuck" : "bar";',
        'bar.current.className += " stuck";',
        'bar.current.setAttribute("class", `stuck ${more}`);',
        'const node = bar.current; node.classList.add("stuck");',
        'document.getElementById("top").classList.add("stuck");',
        'document.querySelectorAll("main .bar").forEach((each) => each.classList.add("stuck"));',
        'event.currentTarget.classList.add("stuck");',
    ],
)
def test_a_class_that_a_script_adds_may_be_there(project, code):
    made = scripted(project, code)
    assert places(made.owner(".stuck").elements) == places(made.impact(".stuck").elements) == ["App.jsx:6?"]
    assert places(made.owner("header").rules) == ["a.css:1?"]


@pytest.mark.parametrize("code", ['bar.current.classList.remove("bar");', 'bar.current.className = "other";'])
def test_a_class_that_a_script_removes_is_not_certain(project, code):
    assert places(scripted(project, code).owner(".bar").elements) == ["App.jsx:6?"]


def test_a_hook_adds_a_modules_class(project):
    made = project("""
        // file: App.jsx
        import { useStuck } from "./stuck";
        export default () => <main><header ref={useStuck()} /></main>;
        // file: stuck.js
        import styles from "./a.module.css";
        export const useStuck = () => (node) => node.classList.add(styles.stuck);
        // file: a.module.css
        .stuck { color: red; }
    """)
    assert places(made.owner("header").rules) == ["a.module.css:1?"]
    assert not made.owner("main").rules
