"""`scope`: set, show, widen, clear and check."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from scopekit.cli.common import add_target, open_graph, print_json, read_target
from scopekit.errors import ScopekitError
from scopekit.graph.index.root import find_root
from scopekit.guard.active import clear_scope, load_scope, require_scope, set_scope
from scopekit.guard.scope import LEVELS
from scopekit.guard.verdict import ASK_CODES, judgement


def configure_scope(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="show", choices=("set", "show", "widen", "clear", "check"))
    add_target(parser)
    wider = parser.add_argument_group("for `widen` and `set`", "A bare `widen` goes up one level.")
    wider.add_argument("--to", choices=LEVELS, help="the element, its component, or the files that own it")
    wider.add_argument("--path", action="append", default=[], help="open this file or folder altogether")
    wider.add_argument("--accept", action="append", default=[], choices=ASK_CODES, help="stop asking about this")
    wider.add_argument("--host", action="store_true", help="in Design Space, allow writes outside the design")


def run_scope(arguments: Namespace) -> int:
    from scopekit.cli.writes import report
    from scopekit.guard.derive import scope_for
    from scopekit.guard.outline import outline
    from scopekit.guard.widen import widened

    evidence = read_target(arguments)
    wishes = {"level": arguments.to, "paths": arguments.path, "accept": arguments.accept, "host": arguments.host}
    if (evidence is None) == (arguments.action == "set"):
        raise ScopekitError("usage", "`scopekit scope set`, and only it, takes --selector, --at or --evidence.")
    if any(wishes.values()) and arguments.action not in ("set", "widen"):
        raise ScopekitError("usage", "--to, --path, --accept and --host go with `scopekit scope widen` or `set`.")
    if arguments.action == "clear":
        clear_scope(find_root(arguments.root))  # First, because it is the way out of a project that cannot be read.
    graph = open_graph(arguments)
    if arguments.action == "check":
        from scopekit.guard.check import check

        return report(arguments, check(graph.root, require_scope(graph.root), graph))
    if evidence is not None:
        scope = scope_for(graph, [evidence])
        if scope.unresolved:
            code = report(arguments, judgement([scope.unresolved]), "The scope was not set.")
            return 3 if scope.unresolved["affects"] else code
        set_scope(graph, widened(graph, scope, **wishes) if any(wishes.values()) else scope)
    elif arguments.action == "widen":
        set_scope(graph, widened(graph, require_scope(graph.root), **wishes), keep_baseline=True)
    active = load_scope(graph.root)
    shown = outline(graph, active) if active else None
    if arguments.json:
        print_json({"scope": shown})
    else:
        print(describe(shown) if shown else "No scope is set, so no write is held back.")
    return 0


def describe(shown: dict[str, Any]) -> str:
    lines = [f"{shown['target']} ({shown['level']} scope)"]
    lines += (f"{span['file']}:{span['line']}-{span['end_line']}  {span['kind']}" for span in shown["spans"])
    lines += (f"{rule['file']}:{rule['line']}  {rule['selector']}" for rule in shown["rules"])
    for label, items in (("whole files", shown["files"]), ("accepted", shown["accepted"])):
        if items:
            lines.append(f"{label}: {', '.join(items)}")
    if shown["design"]:
        lines.append(f"nothing outside {shown['design']}/")
    return "\n  ".join(lines)
