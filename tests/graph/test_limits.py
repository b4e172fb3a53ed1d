"""Values that double meet a limit, and the answer says so."""

import pytest

from scopekit.graph.project import Graph
from scopekit.guard.territory import descendants
from tests.support.projects import run_cli, write_project

USES = """
import { Box } from "@mui/material";
import { css } from "@emotion/react";
import clsx from "clsx";
export default () => (
  <main>
    <h1 className="title">Hi</h1>
    <p className={v60} title={v60} style={v60}>{v60}</p>
    <Box sx={v60} css={v60} className={clsx(v60)} data={v60} />
    {[...v60].map((row) => <i>{row}</i>)}
  </main>
);
"""


def doubling(root, first, step):
    lines = [f"const v0 = {first};", *(f"const v{at + 1} = {step.replace('V', f'v{at}')};" for at in range(60))]
    return write_project(root, {"App.jsx": "\n".join(lines) + USES})


@pytest.mark.parametrize(
    ("first", "step"),
    [
        ("[1]", "[...V, ...V]"),
        ("[1]", "[V, V]"),
        ("[1]", "V.concat(V).slice(0)"),
        ('"ab"', "V + V"),
        ('"ab"', "`${V} ${V}`"),
        ('"ab"', "(V + V).toUpperCase()"),
        ('"ab"', "[V, V].join('')"),
        ('"ab"', "window.on ? V + ' a' : V"),
        ('"ab"', "clsx(V, V)"),
        ("css`color: red;`", "css`${V} ${V}`"),
    ],
)
def test_a_value_that_doubles_becomes_unknown(tmp_path, first, step):
    found = run_cli(doubling(tmp_path, first, step), "owner", "main > *", "--json").json
    assert found["elements"][0]["line"] == 67
    assert ("App.jsx", "too-large") in [(each.get("file"), each["code"]) for each in found["diagnostics"]]


@pytest.mark.parametrize("step", ["{ ...V, ...V }", "{ a: V, b: V }", "{ '& a': V, '& b': V }", "merge(V, V)"])
def test_records_that_share_their_parts_are_not_walked_whole(tmp_path, step):
    found = run_cli(doubling(tmp_path, "{ color: 'red' }", step), "owner", "main > *", "--json").json
    assert found["elements"][0]["line"] == 67


@pytest.mark.parametrize(
    ("crowd", "is_all"),
    [("<i />" * 3, True), ("<i />" * 5_001, False), ("<Empty />" * 1_501 + "<Dot />", False)],
    ids=["few", "elements", "components"],
)
def test_descendants_say_when_some_went_unseen(tmp_path, crowd, is_all):
    source = f"const Empty = () => null, Dot = () => <i />;\nexport default () => <p>{crowd}</p>;"
    graph = Graph(str(write_project(tmp_path, {"App.jsx": source})))
    assert descendants(graph.instances.of("App.jsx", source.index("<p>")), 60)[1] == is_all
