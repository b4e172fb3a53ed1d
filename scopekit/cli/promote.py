"""`scopekit promote` and `scopekit anchor`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scopekit.cli.common import open_graph, print_json
from scopekit.cli.edit import print_diff
from scopekit.errors import ScopekitError


def _add_design(parser: ArgumentParser) -> None:
    parser.add_argument("--design", metavar="NAME", help="the design (default: the active one)")
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def configure_promote(parser: ArgumentParser) -> None:
    parser.add_argument("refs", nargs="*", metavar="REF", help="only these overrides (default: all)")
    _add_design(parser)
    parser.add_argument("--reach", choices=("instance", "all"), default="instance", help="`all` changes every use")
    parser.add_argument("--tweaks", action="store_true", help="fold tweaks.json into tweaks.defaults.json instead")


def run_promote(arguments: Namespace) -> int:
    from scopekit.design_space.folding import fold_tweaks
    from scopekit.design_space.promotion import promote
    from scopekit.design_space.store import DesignStore

    if arguments.tweaks and arguments.refs:
        raise ScopekitError("usage", "--tweaks folds every saved tweak, and takes no refs.")
    graph = open_graph(arguments)
    if arguments.tweaks:
        result = fold_tweaks(DesignStore(graph.root, arguments.design), arguments.dry_run)
    else:
        refs = arguments.refs or None
        result = promote(graph, arguments.design, refs=refs, reach=arguments.reach, dry_run=arguments.dry_run)
    if arguments.json:
        print_json(result)
    else:
        print_diff(result["diff"])
        for done in result["promoted"]:
            print(
                f"{'would promote' if arguments.dry_run else 'promoted'} {done['ref']} to {done['file']}:{done['line']}"
            )
            for note in done.get("notes", ()):
                print(f"  {note}")
        for left in result["skipped"]:
            print(f"skipped {left['ref']} ({left['code']}): {left['message']}")
        if result["transaction"]:
            print(f"Undo with `scopekit revert {result['transaction']}`.")
        elif not result["promoted"]:
            print("Nothing was promoted." if result["skipped"] else "There is nothing to promote.")
    failed = not result["promoted"] and any(left["code"] != "empty" for left in result["skipped"])
    return 1 if failed else 0


def configure_anchor(parser: ArgumentParser) -> None:
    parser.add_argument("ref", metavar="REF", help="the element, such as welcome:1.0.2")
    parser.add_argument("name", metavar="NAME", nargs="?", help="the anchor (default: made from the element's text)")
    _add_design(parser)


def run_anchor(arguments: Namespace) -> int:
    from scopekit.design_space.anchoring import anchor

    result = anchor(open_graph(arguments), arguments.ref, arguments.name, arguments.design, dry_run=arguments.dry_run)
    if arguments.json:
        print_json(result)
    else:
        print_diff(result["diff"])
        print(f"{result['file']}:{result['line']} {'would be' if arguments.dry_run else 'is'} {result['ref']}.")
    return 0
