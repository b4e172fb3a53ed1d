"""What commands share: the project, the TARGET flags, input and JSON output."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Any

from scopekit.errors import ScopekitError

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from scopekit.graph.project import Graph


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False))


def read_input(name: str) -> bytes:
    """The bytes of a file, or of standard input for `-`."""
    if name == "-":
        return sys.stdin.buffer.read()
    with open(name, "rb") as file:
        return file.read()


def open_graph(arguments: Namespace) -> Graph:
    from scopekit.graph.index.root import find_root
    from scopekit.graph.project import Graph
    from scopekit.transaction import recover

    root = find_root(arguments.root)
    recover(root)
    return Graph(root)


def add_target(parser: ArgumentParser) -> None:
    add_element(parser)
    parser.add_argument("--url", help="the page's path, to narrow the search")


def add_element(parser: ArgumentParser, help_prefix: str = "") -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--selector", help=f"{help_prefix}the element, as a CSS selector")
    choice.add_argument("--at", metavar="FILE:LINE[:COLUMN]", help=f"{help_prefix}the element, by its place in source")
    choice.add_argument(
        "--evidence", metavar="FILE", help=f"{help_prefix}the element, as evidence JSON, a pick or a mention"
    )


def read_target(arguments: Namespace) -> dict[str, Any] | None:
    """The evidence that the TARGET flags give, or None if none was given."""
    page = {"url": arguments.url} if arguments.url else {}
    if arguments.evidence:
        from scopekit.locate.evidence.reading import read_evidence

        found = read_evidence(read_input(arguments.evidence))
        if len(found) > 1:
            raise ScopekitError("bad-evidence", f"{arguments.evidence} names {len(found)} elements. Give just one.")
        return found[0] | page
    if arguments.at:
        return {"at": arguments.at} | page
    return {"selector": arguments.selector} | page if arguments.selector else None
