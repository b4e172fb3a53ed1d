"""The queries as a person meets them: text, exit codes and diagrams."""

import json

import networkx
import pytest

from scopekit.queries.export import MERMAID_EDGES, export
from tests.support.projects import run_cli, write_project

SHOP = """
    // file: Shop.jsx
    import "./shop.css";
    const Pay = () => <button title="🎉" className="pay">Pay</button>;
    export default () => <main className="cart"><Pay /><Pay /></main>;
    // file: shop.css
    :root { --ink: navy }
    .pay { color: red }
    .cart .pay { color: var(--ink) }
    .pay:not([title="a&b"]):hover { color: pink }
"""


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path, SHOP)


def test_owner_shows_the_element_its_uses_and_the_winner(root):
    run = run_cli(root, "owner", ".pay")
    lines = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert run.code == 0
    assert {
        "Shop.jsx:2:19 <button> in Pay",
        "used at Shop.jsx:3:45 <Pay>",
        "shared used in 2 places; an edit here changes them all",
        "color: var(--ink) shop.css:3 beats red at shop.css:2",
        "↳ color: pink shop.css:4 when :hover",
    } <= set(lines)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("owner", ".gone"), 1),
        (("owner", "a >"), 2),
        (("impact", "var(--ink)"), 0),
        (("impact", "Gone"), 1),
        (("graph", ".gone"), 1),
        (("locate", "--selector", "main, button"), 3),
    ],
)
def test_exit_codes(root, arguments, code):
    run = run_cli(root, *arguments, "--json")
    assert (run.code, "error" in run.json) == (code, code == 2)


def test_a_batch_goes_on_after_a_bad_line(root):
    run = run_cli(root, "locate", "--batch", stdin='{"selector": ".pay"}\n{oops\n{"selector": ".gone"}')
    assert [json.loads(line).get("status", "error") for line in run.stdout.splitlines()] == ["exact", "error", "none"]


def test_a_graph_leads_from_the_element_to_the_token(root):
    network = networkx.node_link_graph(run_cli(root, "graph", ".pay", "--json").json, edges="edges")
    path = networkx.shortest_path(network, "element:Shop.jsx:2:19", "token:--ink")
    assert path == ["element:Shop.jsx:2:19", "rule:shop.css:3:1", "token:--ink"]


@pytest.mark.parametrize(("form", "label"), [("mermaid", "#34;a#38;b#34;"), ("dot", '\\"a&amp;b\\"')])
def test_a_label_stays_text(root, form, label):
    assert label in run_cli(root, "graph", "shop.css", "--format", form).stdout


def test_a_diagram_stays_within_what_mermaid_draws():
    network = networkx.path_graph(600, networkx.DiGraph)
    for items, data in ((network.nodes, {"kind": "file", "label": "a"}), (network.edges, {"kind": "x", "certain": 1})):
        for key in items:
            items[key].update(data)
    text = export(network, "mermaid")
    assert (text.count("-->"), "99 more nodes" in text) == (MERMAID_EDGES, True)
