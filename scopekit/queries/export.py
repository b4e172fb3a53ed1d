"""Write a neighbourhood as Mermaid, DOT or node-link JSON.

Invariant: a label is only ever text. Nodes get generated names, and each format's special characters are escaped.
"""

from __future__ import annotations

import json
import re
from typing import Literal, TypeAlias

import networkx

Format: TypeAlias = Literal["mermaid", "dot", "json"]
MERMAID_EDGES = 500
MERMAID_TEXT = 49_000

# kind: (Mermaid's brackets, DOT's shape)
_SHAPES = {
    "file": (("[(", ")]"), "note"),
    "component": (("[[", "]]"), "component"),
    "element": (("[", "]"), "box"),
    "rule": (("([", "])"), "ellipse"),
    "token": (("{{", "}}"), "hexagon"),
}


def export(network: networkx.DiGraph, form: Format) -> str:
    if form == "json":
        return json.dumps(networkx.node_link_data(network, edges="edges"), ensure_ascii=False)
    numbered = networkx.convert_node_labels_to_integers(network)
    return "\n".join(_mermaid(numbered) if form == "mermaid" else _dot(numbered))


def _caption(data: dict[str, str]) -> list[str]:
    return [data["label"], f"{data['file']}:{data['line']}"] if "line" in data else [data["label"]]


def _mermaid(network: networkx.DiGraph) -> list[str]:
    """Nodes are taken in order for as long as Mermaid, with its default limits, will draw them."""
    nodes: list[str] = []
    edges: list[str] = []
    size = 0
    for number, data in network.nodes(data=True):
        opening, closing = _SHAPES[data["kind"]][0]
        parts = (re.sub(r"[^\w ./:,-]", lambda sign: f"#{ord(sign[0])};", part) for part in _caption(data))
        node = f'  n{number}{opening}"{"<br>".join(parts)}"{closing}'
        ties = [
            f"  n{source} {'-->' if tie['certain'] else '-.->'}|{tie['kind']}| n{target}"
            for source, target, tie in (*network.in_edges(number, data=True), *network.out_edges(number, data=True))
            if max(source, target) == number
        ]
        size += sum(len(line) + 1 for line in (node, *ties))
        if len(edges) + len(ties) > MERMAID_EDGES or size > MERMAID_TEXT:
            nodes.append(f'  more["{len(network) - number} more nodes: see the dot or json format"]')
            break
        nodes.append(node)
        edges += dict.fromkeys(ties)
    return ["flowchart LR", *nodes, *edges]


def _dot(network: networkx.DiGraph) -> list[str]:
    lines = ["digraph scopekit {", "  rankdir=LR;"]
    for number, data in network.nodes(data=True):
        label = json.dumps("\n".join(_caption(data)).replace("&", "&amp;"), ensure_ascii=False)
        lines.append(f"  n{number} [label={label}, shape={_SHAPES[data['kind']][1]}];")
    for source, target, data in network.edges(data=True):
        lines.append(f'  n{source} -> n{target} [label="{data["kind"]}"{"" if data["certain"] else ", style=dashed"}];')
    return [*lines, "}"]
