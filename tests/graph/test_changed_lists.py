"""The rows of a list that is changed in place have no known position."""

import pytest

from scopekit.graph.project import Graph
from tests.support.markup import all_nodes
from tests.support.projects import write_project

SCRIPT = """
const rows = ["Team", "Solo"], data = { rows }, groups = [{ rows: ["Team", "Solo"] }];
OUTSIDE
export default function App() {
  INSIDE
  return <ol>{LIST.map((row) => <li>{row}</li>)}</ol>;
}
"""
PAGE = """
import random
from dash import Dash, html
rows = ["Team", "Solo"]
{}
app = Dash()
app.layout = html.Ol([html.Li(row) for row in rows])
"""


def positions(root, files):
    nodes = all_nodes(Graph(str(write_project(root, files))))
    return {node.row.position for node in nodes if node.tag == "li"}


def script(outside="", inside="", shown="rows"):
    return {"App.jsx": SCRIPT.replace("OUTSIDE", outside).replace("INSIDE", inside).replace("LIST", shown)}


@pytest.mark.parametrize("place", ["outside", "inside"])
@pytest.mark.parametrize(
    "change",
    [
        "rows.sort((a, b) => a - b);",
        "rows.reverse();",
        "rows.splice(0, 1, 'New');",
        "const first = rows.shift();",
        "rows?.pop();",
        "rows.length = 1;",
        "shuffle(rows);",
        "if (window.mixed) mix.up(1, rows);",
        "window.mixed && shuffle(rows);",
        "[rows[0], rows[1]] = [rows[1], rows[0]];",
        "const same = rows; same.sort();",
        "const onClick = () => { rows.unshift('New'); };",
        "useEffect(() => { rows.push('New'); });",
    ],
)
def test_a_change_anywhere_in_scope_counts(tmp_path, place, change):
    assert positions(tmp_path, script(**{place: change})) == {None}


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ("const copy = [...rows]; copy.sort();", "copy"),
        ("data.rows.sort();", "data.rows"),
        ("const { rows: own } = data; own.reverse();", "data.rows"),
        ("groups.forEach((group) => group.rows.sort());", "groups[0].rows"),
        ("for (const group of groups) group.rows.sort();", "groups[0].rows"),
        ("const mixed = (list) => { list.sort(); return list; };", "mixed([...rows])"),
    ],
)
def test_a_list_is_changed_by_way_of_another_name(tmp_path, change, shown):
    assert positions(tmp_path, script(inside=change, shown=shown)) == {None}


@pytest.mark.parametrize(
    "code",
    [
        "console.log(rows);",
        "setShown(rows);",
        "[...rows].sort();",
        "// rows.sort();",
        "const count = size(rows);",
        "function other(rows) { rows.sort(); }",
    ],
)
def test_reading_a_list_keeps_its_order(tmp_path, code):
    assert positions(tmp_path, script(inside=code)) == {0, 1}


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        ("rows.sort()", {None}),
        ("rows.reverse()", {None}),
        ("rows = sorted(rows)", {None}),
        ("random.shuffle(rows)", {None}),
        ("first = rows.pop(0)", {None}),
        ("def mix():\n    random.shuffle(rows)", {None}),
        ("def mix():\n    rows.sort()", {None}),
        ("rows.append('New')\nrows.sort()", {None}),
        ("print(rows)", {0, 1}),
    ],
)
def test_python(tmp_path, change, wanted):
    assert positions(tmp_path, {"app.py": PAGE.format(change)}) == wanted
