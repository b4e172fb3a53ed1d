"""What `edit` writes for one element passes the scope of that same element."""

import pytest

from scopekit import Project
from scopekit.guard.judge import judge
from tests.support.projects import write_project
from tests.support.scopes import changes_in, scope_in

PAGE = """
    import Tag from "./Tag";
    export default () => <main><p id="a"><Tag name="A" /></p><p id="b"><Tag name="B" /></p></main>;
"""
TARGET = {"selector": "#a > b, #a > i > b"}
TAGS = {
    "interface": """
        interface Props {
          name: string; // Shown first.
        }
        const Tag: React.FC<Props> = ({
          name,
        }) => <i>{name}<b className={`big ${name}`}>On sale now</b></i>;
        export default Tag;
    """,
    "inline type": "export default ({ name }: { name: string }) => <b style={{ top: 0 }}>On sale now</b>;",
    "whole props": "export default function Tag(props: Props) { return <i>{props.name}<b>On sale now</b></i>; }",
    "no props": "const look = { top: 0 };\nexport default function Tag() { return <b style={look}>On sale now</b>; }",
}


@pytest.mark.parametrize("wish", [{"styles": {"color": "red"}}, {"text": "Sold"}], ids=["style", "text"])
@pytest.mark.parametrize("name", TAGS)
def test_a_new_prop_for_one_use(tmp_path, name, wish):
    project = Project(write_project(tmp_path, {"Page.tsx": PAGE, "Tag.tsx": TAGS[name]}))
    project.set_scope(TARGET)
    assert project.edit(TARGET, **wish).files == ["Page.tsx", "Tag.tsx"]
    assert project.check_scope().verdict == "allow"
    project.edit(TARGET, styles={"left": "1px"})
    assert project.check_scope().verdict == "allow"


@pytest.mark.parametrize(("last", "verdict"), [("", "allow"), ("look={{ top: 0 }}", "ask")])
def test_a_new_prop_of_a_component_that_many_files_use(tmp_path, last, verdict):
    use = 'import Tag from "./{}";\nexport default (props) => <nav><Tag name="C" {} /></nav>;'
    files = {f"Use{number}.tsx": use.format("Tag", "") for number in range(50)}
    files |= {"Wrap.tsx": use.format("Tag", "{...props}"), "Zed.tsx": use.format("Wrap", last)}
    root = write_project(tmp_path, files | {"Page.tsx": PAGE, "Tag.tsx": "export default ({ name }) => <b>Hi</b>;"})
    changes = changes_in(root, [("Tag.tsx", "name }) => <b", "name, look }) => <b style={look}")])
    assert judge(str(root), scope_in(root, TARGET), changes)["verdict"] == verdict


def test_the_first_prop_of_a_call(tmp_path):
    page = PAGE.replace(' name="A"', "")
    project = Project(write_project(tmp_path, {"Page.tsx": page, "Tag.tsx": TAGS["interface"]}))
    project.set_scope(TARGET)
    assert "<Tag text=" in project.edit(TARGET, text="Sold").diff


@pytest.mark.parametrize(
    ("parameters", "markup", "verdict"),
    [
        ("{ name, look }", "<b style={look}>Hi</b>", "allow"),
        ('{ name, look = "x" }', "<b title={look}>Hi</b>", "ask"),
        ("{ name, look }", "<b>{look}</b>", "ask"),
        ("{ name, look }", "<b style={look} title={name}>Hi</b>", "ask"),
        ("{ name, look = run() }", "<b style={look}>Hi</b>", "ask"),
    ],
)
def test_a_new_prop_must_leave_the_other_uses_alone(tmp_path, parameters, markup, verdict):
    root = write_project(tmp_path, {"Page.tsx": PAGE, "Tag.tsx": "export default ({ name }) => <b>Hi</b>;"})
    changes = changes_in(root, [("Tag.tsx", "{ name }", parameters), ("Tag.tsx", "<b>Hi</b>", markup)])
    assert judge(str(root), scope_in(root, TARGET), changes)["verdict"] == verdict


def test_a_new_prop_that_another_use_passes_already_is_shared(tmp_path):
    page = PAGE.replace('name="B"', 'name="B" look={{ top: 0 }}')
    root = write_project(tmp_path, {"Page.tsx": page, "Tag.tsx": "export default ({ name }) => <b>Hi</b>;"})
    changes = changes_in(root, [("Tag.tsx", "name }) => <b", "name, look }) => <b style={look}")])
    assert judge(str(root), scope_in(root, TARGET), changes)["verdict"] == "ask"


@pytest.mark.parametrize(("attribute", "verdict"), [("alt", "allow"), ("src", "ask")])
def test_a_rows_text_may_also_be_its_key_and_a_label(tmp_path, attribute, verdict):
    page = f"""
        const rows = [{{ name: "Tea" }}, {{ name: "Milk" }}];
        export default () => <ul>{{rows.map((row) =>
          <li key={{row.name}}><img {attribute}={{row.name}} /><b>{{row.name}}</b></li>)}}</ul>;
    """
    root = write_project(tmp_path, {"Page.jsx": page})
    target = {"mention": '<mentioned-element>\ndom: ul › li › b[2/2]\ntext: "Milk"\n</mentioned-element>'}
    changes = changes_in(root, [("Page.jsx", "Milk", "Cream")])
    assert judge(str(root), scope_in(root, target), changes)["verdict"] == verdict
