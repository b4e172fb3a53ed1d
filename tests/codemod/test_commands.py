"""`edit` from the command line, from Python and over MCP."""

import os

import pytest

from scopekit import Project
from scopekit.errors import Refused
from tests.support.mcp import mcp_client
from tests.support.projects import read_project, run_cli, write_project

PAGE = "export default () => <p>{[1, 2].map((n) => <b key={n} />)}<a>Hi</a><i /><i /></p>;\n"


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path / "my app", {"App.jsx": PAGE})


def test_a_dry_run_prints_the_diff_and_writes_nothing(root):
    before = read_project(root)
    run = run_cli(root, "edit", "--selector", "a", "--style", "top=1px", "--text", "Bye", "--dry-run")
    assert (run.code, read_project(root)) == (0, before)
    assert "<a style={{ top: 1 }}>Bye</a>" in run.stdout


@pytest.mark.parametrize(
    ("selector", "style", "code", "key", "reason"),
    [
        ("b", "top=1px", 1, "declined", "list-row"),
        ("table", "top=1px", 1, "declined", "no-match"),
        ("a", "top=1px; color: red", 2, "error", "bad-style"),
        ("a", "top", 2, "error", "usage"),
        ("i", "top=1px", 3, "declined", "ambiguous"),
    ],
)
def test_exit_codes(root, selector, style, code, key, reason):
    run = run_cli(root, "edit", "--selector", selector, "--style", style, "--json")
    assert (run.code, run.json[key]["code"]) == (code, reason)
    assert (root / "App.jsx").read_text() == PAGE


def test_the_python_api_raises_what_is_declined(root):
    project = Project(root)
    assert project.edit({"selector": "a"}, text="Bye").files == ["App.jsx"]
    with pytest.raises(Refused, match="one row of a list"):
        project.edit({"selector": "b"}, styles={"top": "0"})


def test_an_agent_edits_over_mcp(root):
    with mcp_client(root) as client:
        assert client.call("edit", target={"selector": "a"}, styles={"top": "1px"})["files"] == ["App.jsx"]
        assert client.call("edit", target={"selector": "b"}, styles={"top": "0"})["error"]["code"] == "list-row"
    assert "<a style={{ top: 1 }}>" in (root / "App.jsx").read_text()


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_linked_stylesheet_stays_a_link_with_its_mode(tmp_path):
    page = '<link rel="stylesheet" href="theme.css"><p class="a">Hi</p>'
    root = write_project(tmp_path, {"a.html": page, "shared/theme.css": ".a { top: 1px }"})
    (root / "theme.css").symlink_to("shared/theme.css")
    (root / "shared/theme.css").chmod(0o664)
    assert run_cli(root, "edit", "--selector", ".a", "--style", "top=2px").code == 0
    assert (root / "theme.css").is_symlink()
    assert (root / "theme.css").stat().st_mode & 0o777 == 0o664
    assert (root / "shared/theme.css").read_text() == ".a { top: 2px }"


def test_an_inserted_line_takes_its_neighbours_ending_in_a_file_that_mixes_them(tmp_path):
    sheet = b"\xef\xbb\xbf.a {\r\n\ttop: 0;\r\n}\n.b {\n\ttop: 0;\n}\r\n.c { top: 0 }"
    page = '<link rel="stylesheet" href="a.css"><p class="a"></p><p class="b"></p>'
    root = write_project(tmp_path, {"a.html": page, "a.css": sheet})
    for selector in (".a", ".b"):
        assert run_cli(root, "edit", "--selector", selector, "--style", "left=1px").code == 0
    expected = sheet.replace(b";\r\n", b";\r\n\tleft: 1px;\r\n").replace(b";\n", b";\n\tleft: 1px;\n")
    assert (root / "a.css").read_bytes() == expected


def test_the_diff_is_the_token_alone(tmp_path):
    app = b"'use client'\nimport './a.css'\nexport default () =>\n\t<p   className='p-2  flex' /> // p-2\n"
    manifest = '{"dependencies": {"tailwindcss": "^4.1.0"}}'
    root = write_project(tmp_path, {"a.jsx": app, "a.css": '@import "tailwindcss";', "package.json": manifest})
    for _ in range(2):
        assert run_cli(root, "edit", "--selector", "p", "--style", "padding=16px").code == 0
        assert (root / "a.jsx").read_bytes() == app.replace(b"'p-2", b"'p-4")
