"""Find which props of which Dash components a file's callbacks replace."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from scopekit.parsers.python.syntax import Tree, last_name
from scopekit.parsers.summary import UNKNOWN_EXPR, Expr, Member, Name


class Output(NamedTuple):
    prop: str
    result: Expr
    start: int
    """Where its callback is written."""
    end: int


def result_name(start: int) -> str:
    """The module's binding for what the decorated function at this offset returns."""
    return f"callback#at{start}"


def outputs_by_id(tree: Tree) -> dict[str, list[Output]]:
    results: dict[cst.CSTNode, tuple[Expr, int, int]] = {}
    for function in tree.nodes:
        for decorator in function.decorators if isinstance(function, cst.FunctionDef) else ():
            if isinstance(call := decorator.decorator, cst.Call):
                start, end = tree.span(function)
                result, listed = Name(result_name(start)), list(_listed_outputs(call))
                for position, output in enumerate(listed):
                    is_whole = len(listed) == 1 and any(output is each.value for each in call.args)
                    results[output] = result if is_whole else Member(result, str(position)), start, end
    found: dict[str, list[Output]] = {}
    for node in filter(_is_output, tree.nodes):
        assert isinstance(node, cst.Call)
        given = {each.keyword.value if each.keyword else at: each.value for at, each in enumerate(node.args)}
        identity, prop = given.get(0, given.get("component_id")), given.get(1, given.get("component_property"))
        if isinstance(identity, cst.SimpleString) and isinstance(prop, cst.SimpleString):
            source = results.get(node, (UNKNOWN_EXPR, 0, 0))
            found.setdefault(identity.raw_value, []).append(Output(prop.raw_value, *source))
    return found


def _is_output(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Call) and last_name(node.func) == "Output"


def _listed_outputs(callback: cst.Call) -> Iterator[cst.CSTNode]:
    for given in (each.value for each in callback.args):
        listed = [each.value for each in given.elements] if isinstance(given, cst.List | cst.Tuple) else [given]
        yield from filter(_is_output, listed)
