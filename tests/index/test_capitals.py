"""Suffixes in capitals."""

import pytest

from scopekit import Project
from tests.support.edits import run
from tests.support.projects import write_project


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("INDEX.HTML", '<link rel="stylesheet" href="A.CSS"><p class="a">Hi</p>'),
        ("App.JSX", 'import "./A.CSS"; export default () => <p className="a">Hi</p>;'),
    ],
)
def test_such_files_are_found_and_edited(tmp_path, name, text):
    write_project(tmp_path, {name: text, "A.CSS": ".a { color: blue; }"})
    found = Project(tmp_path).owner(".a")
    assert [each.file for each in found.elements] == [name]
    assert [(each.file, each.certain) for each in found.winners] == [("A.CSS", True)]
    assert run(tmp_path, ".a", styles={"color": "red"}, text="Ho")["files"] == sorted(["A.CSS", name])
