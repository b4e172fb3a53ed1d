"""A dependency may call a render prop for every row, whether or not its markup is known."""

import pytest

from scopekit import Project
from scopekit.errors import Refused
from tests.support.projects import write_project


@pytest.mark.parametrize(
    ("package", "name", "prop"),
    [("antd", "List", "renderItem"), ("@mui/material", "Autocomplete", "renderOption"), ("rows", "Rows", "row")],
)
def test_one_row_of_a_render_prop_is_not_restyled_for_all(tmp_path, package, name, prop):
    page = f"""
        import {{ {name} }} from "{package}";
        export default () => <{name} {prop}={{(item) => <b className="who">{{item.name}}</b>}} />;
    """
    project = Project(write_project(tmp_path, {"Page.jsx": page}))
    target = {"mention": '<mentioned-element>\ndom: b.who\ntext: "Ada"\n</mentioned-element>'}
    with pytest.raises(Refused, match="one row of a list"):
        project.edit(target, styles={"color": "red"})
    assert project.edit(target, styles={"color": "red"}, reach="all").files == ["Page.jsx"]
