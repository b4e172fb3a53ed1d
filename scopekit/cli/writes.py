"""`guard`, `apply`, `revert` and `history`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scopekit.cli.common import add_target, open_graph, print_json, read_input, read_target
from scopekit.design_space import host_tab
from scopekit.errors import ScopekitError
from scopekit.graph.index.root import find_root
from scopekit.guard.verdict import Judgement, describe
from scopekit.transaction import store
from scopekit.transaction.change import Change
from scopekit.transaction.diff import unified_diff

EXIT_CODES = {"allow": 0, "deny": 1, "ask": 3}


def configure_guard(parser: ArgumentParser) -> None:
    add_target(parser)
    parser.add_argument("patch", nargs="?", default="-", help="a unified diff or a Codex patch (default: stdin)")
    parser.add_argument("--write", metavar="PATH", help="the input is not a patch but the new content of PATH")
    parser.epilog = "With no target, the active scope decides. Exit code: 0 allow, 1 deny, 3 ask."


def run_guard(arguments: Namespace) -> int:
    return report(arguments, _judged(arguments)[2])


def configure_apply(parser: ArgumentParser) -> None:
    configure_guard(parser)
    parser.add_argument("--yes", action="store_true", help="write even if the verdict is `ask` (for the user to give)")
    parser.add_argument("--label", default="apply", help="a note for `scopekit history`")


def run_apply(arguments: Namespace) -> int:
    root, changes, judged = _judged(arguments)
    if judged["verdict"] == "deny" or (judged["verdict"] == "ask" and not arguments.yes):
        hint = "The user can consent with `scopekit apply --yes`." if judged["verdict"] == "ask" else ""
        return report(arguments, judged, f"Nothing was written. {hint}".strip())
    applied = store.apply(root, changes, arguments.label)
    if arguments.json:
        print_json(applied)
    elif applied["transaction"]:
        print(f"Wrote {', '.join(applied['files'])}. Undo with `scopekit revert {applied['transaction']}`.")
    else:
        print("The files are like that already.")
    return 0


def _judged(arguments: Namespace) -> tuple[str, list[Change], Judgement]:
    from scopekit.guard.active import require_scope
    from scopekit.guard.writes import guard, rewrite
    from scopekit.transaction.patch import read_patch

    if arguments.evidence == arguments.patch == "-":
        raise ScopekitError("usage", "The evidence and the patch cannot both come from stdin. Put one in a file.")
    graph, evidence = open_graph(arguments), read_target(arguments)
    if evidence is None:
        require_scope(graph.root)  # Before waiting on stdin.
    content = read_input(arguments.patch)
    changes = [rewrite(graph.root, arguments.write, content)] if arguments.write else read_patch(graph.root, content)
    return graph.root, changes, guard(graph, evidence, changes)


def report(arguments: Namespace, judged: Judgement, footer: str = "") -> int:
    if arguments.json:
        print_json(judged)
    else:
        print("\n".join(filter(None, (judged["verdict"], describe(judged["reasons"]), footer))))
    return EXIT_CODES[judged["verdict"]]


def configure_revert(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="the transaction (default: the last one that stands)")


def run_revert(arguments: Namespace) -> int:
    done = host_tab.revert(find_root(arguments.root), arguments.id)
    if arguments.json:
        print_json(done)
    else:
        files = ", ".join(done["files"]) or "no file needed changing"
        print(f"Reverted {done['reverted']} ({files}). Redo with `scopekit revert {done['transaction']}`.")
    return 0


def configure_history(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="show this transaction's diff")
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="the newest N (default: 20; 0 for all)")


def run_history(arguments: Namespace) -> int:
    root = find_root(arguments.root)
    entries = store.history(root, arguments.limit if arguments.limit > 0 else None)
    if arguments.id:
        diff = unified_diff(store.changes_of(root, arguments.id))
        if arguments.json:
            print_json({"transaction": arguments.id, "diff": diff})
        else:
            print(diff, end="")
    elif arguments.json:
        print_json({"transactions": entries})
    else:
        for entry in entries:
            label = entry["label"] + " (reverted)" * entry["reverted"]
            print(f"{entry['transaction']:>4}  {entry['time']}  {label}  {', '.join(entry['files'])}")
        if not entries:
            print("No transactions yet.")
    return 0
