"""Files that scopekit does not read, as possible uses of what it does."""

import pytest

from scopekit import Project
from scopekit.graph.index.index import Index
from scopekit.guard.judge import judge
from tests.support.edits import MOUNT, run
from tests.support.projects import read_project, write_project
from tests.support.scopes import at, changes_in, scope_in

APP = {
    "main.jsx": MOUNT,
    "App.jsx": """
        import "./app.css";
        import { Button, Price } from "./ui";
        import s from "./a.module.css";
        export default function App() {
          return <main><p className="card">Hi</p><Button /><Price /><i className={s.note} /></main>;
        }
    """,
    "ui/index.js": 'export { default as Button } from "./Button"; export * from "./more";',
    "ui/Button.jsx": 'export default function Button() {\n  return <button title="a">Go</button>;\n}',
    "ui/more.jsx": """
        import styled from "styled-components";
        export const Price = styled.b`
          color: green;
        `;
        export const Other = () => <hr />;
    """,
    "app.css": ".card { color: blue; }\n:root { --brand: teal; }\n",
    "a.module.css": ".note { color: gray; }\n",
}
CLASS_USERS = {
    "post.mdx": '# Hi\n\n<div className="wide card">x</div>',
    "post.md": "Some text\n{: .card}",
    "a.astro": '<div class:list={["a", { card: true }]} />',
    "a.vue": '<template><p :class="{ card: on }" /></template>',
    "a.svelte": "<p class:card={on} />",
    "a.php": '<p class="<?= $on ? "x" : "y" ?> card">',
    "b.blade.php": "<?php $kind = 'card'; ?>",
    "a.html.erb": '<%= tag.p class: "card" %>',
    "a.pug": "div\n  p.wide.card Hi",
    "a.less": ".promo { .card(); }",
    "a.styl": ".promo\n  @extend .card",
    "cms.json": '{"body": "<p class=\\"card\\">x</p>"}',
    "locales/en.json": '{"body": "\\u003cp class=\'card\'\\u003e"}',
}
BYSTANDERS = {
    "prose.mdx": 'A "card" or Button.\n```jsx\nimport B from "./ui/Button"\n<p className="card" />\n```\n`<Button>`',
    "other.mdx": 'import { Other } from "./ui"\nimport { Button } from "kit"\n\n<Button className="note card-top" />',
    "b.vue": '<template><p title="card">card</p></template><style scoped>.card {}</style>',
    "b.less": "// .card\n.b { background: url(a.card) }",
    "README.md": '<p class="card">',
    "package-lock.json": '{"card": "<p class=\\"card\\">"}',
    "data.json": '{"class": "card"}',
    "tests/fixtures/a.php": '<p class="card">',
    "site/package.json": "{}",
    "site/a.astro": '<p class="note">',
}
COMPONENT_USERS = [
    'import Go from "./ui/Button"\n\n<Go />',
    'import { Button as Go } from "./ui"\n\n<Go />',
    'import * as ui from "./ui/index.js"\n\n<ui.Button />',
    "<Button />",
]
PAGE = """<body>
  <div id="root">
    <main>
      <p class="card">
        Hi
      </p>
      <button title="a">
        Go
      </button>
    </main>
  </div>
</body>"""


def possible(root, name):
    found = Project(root).impact(name)
    assert {each.code for each in found.diagnostics} <= {"possible-use"}
    files = [each.file for each in found.diagnostics]
    assert set(files) <= set(found.files)
    return files


def codes(root, target, *edit):
    verdict = judge(str(root), scope_in(root, target), changes_in(root, [edit]))
    return {each["code"] for each in verdict["reasons"]}


@pytest.mark.parametrize("name", [".card", "app.css:1"])
def test_impact_lists_those_that_spell_a_class(tmp_path, name):
    assert possible(write_project(tmp_path, APP | CLASS_USERS | BYSTANDERS), name) == sorted(CLASS_USERS)


@pytest.mark.parametrize("name", [".card", "app.css:1", "a.module.css:1", "Button", "Price", "ui/Button.jsx:2"])
def test_unrelated_files_change_no_answer(tmp_path, name):
    plain, crowded = write_project(tmp_path / "a", APP), write_project(tmp_path / "b", APP | BYSTANDERS)
    assert Project(plain).impact(name) == Project(crowded).impact(name)
    assert Index(str(plain)).files == Index(str(crowded)).files


def test_another_app_has_its_own_sheets(tmp_path):
    files = {f"web/{name}": text for name, text in (APP | {"package.json": "{}"}).items()}
    files |= {"site/package.json": "{}", "site/a.vue": '<p class="card">', "views/a.erb": '<p class="card">'}
    assert possible(write_project(tmp_path, files), "web/app.css:1") == ["views/a.erb"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, text) for name in ("Button", "ui/Button.jsx:2") for text in COMPONENT_USERS),
        ("Price", 'import { Price } from "./ui"'),
        ("ui/more.jsx:3", 'import { Price } from "./ui"'),
        ("a.module.css:1", 'import s from "./a.module.css"\n\n<p className={s.note} />'),
        ("--brand", '<p style={{ color: "var(--brand)" }} />'),
    ],
)
def test_impact_lists_a_page_that_takes_something(tmp_path, name, text):
    assert possible(write_project(tmp_path, APP | {"post.mdx": text}), name) == ["post.mdx"]


def test_an_open_project_notices_them_come_and_go(tmp_path):
    project = Project(write_project(tmp_path, APP))
    for text, count in (("", 0), ('<p class="card">', 1), ("<p>", 0)):
        write_project(tmp_path, {"a.vue": text})
        assert len(project.impact(".card").diagnostics) == count


@pytest.mark.parametrize(
    ("tag", "edit", "text", "code"),
    [
        ("<p", ("app.css", "blue", "red"), '<p className="card" />', "shared-rule"),
        ("<i", ("a.module.css", "gray", "red"), 'import s from "./a.module.css"\n\n{s.note}', "shared-rule"),
        ("<Price", ("ui/more.jsx", "green", "red"), 'import { Price } from "./ui"', "shared-rule"),
        ("<Button", ("ui/Button.jsx", '"a"', '"b"'), 'import { Button } from "./ui"', "shared-component"),
    ],
)
def test_the_guard_takes_what_they_use_for_shared(tmp_path, tag, edit, text, code):
    root = write_project(tmp_path, APP | BYSTANDERS)
    assert codes(root, at(root, "App.jsx", tag), *edit) == set()
    write_project(root, {"post.mdx": text})
    assert codes(root, at(root, "App.jsx", tag), *edit) == {code}


@pytest.mark.parametrize(
    ("selector", "shared", "text"),
    [
        (".card", "app.css", '<p className="card" />'),
        ("main > i", "a.module.css", 'import s from "./a.module.css"\n\n{s.note}'),
        ("main > b", "ui/more.jsx", 'import { Price } from "./ui"'),
    ],
)
def test_an_edit_leaves_a_rule_that_they_use(tmp_path, selector, shared, text):
    for name, files in (("alone", BYSTANDERS), ("shared", {"post.mdx": text})):
        root = write_project(tmp_path / name, APP | files)
        result = run(root, selector, styles={"color": "red"})
        assert "declined" not in result, result
        assert (b"red" in read_project(root)[shared]) == (name == "alone")


@pytest.mark.parametrize("wish", [{"text": "Stop"}, {"styles": {"color": "red"}}])
def test_an_edit_of_one_instance_goes_to_its_call_if_they_use_the_component(tmp_path, wish):
    picked = {"snapshot": str(write_project(tmp_path / "page", {"dom": PAGE}) / "dom"), "path": "0.0.1"}
    alone = write_project(tmp_path / "a", APP | BYSTANDERS)
    assert run(alone, picked, **wish)["files"] == ["ui/Button.jsx"]
    shared = write_project(tmp_path / "b", APP | {"post.mdx": COMPONENT_USERS[0]})
    result = run(shared, picked, **wish)
    assert "App.jsx" in result.get("files", ()), result


def test_an_edit_of_one_instance_is_declined_if_only_they_use_the_component(tmp_path):
    root = write_project(tmp_path, APP | {"post.mdx": COMPONENT_USERS[0], "App.jsx": "export default () => null"})
    assert run(root, "button", text="Stop")["declined"]["code"] == "shared-component"
    assert run(root, "button", text="Stop", reach="all")["files"] == ["ui/Button.jsx"]
