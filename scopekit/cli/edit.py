"""`scopekit edit`."""

import sys
from argparse import ArgumentParser, Namespace

from scopekit.cli.common import add_target, open_graph, print_json, read_target
from scopekit.errors import ScopekitError


def configure_edit(parser: ArgumentParser) -> None:
    add_target(parser)
    parser.add_argument(
        "--style",
        action="append",
        default=[],
        metavar="PROPERTY=VALUE",
        help="a style to set, or with no value to remove; may be repeated",
    )
    parser.add_argument("--text", help="the element's new text")
    parser.add_argument(
        "--reach",
        choices=("instance", "all"),
        default="instance",
        help="change only the picked instance (default), or everything that the same source makes",
    )
    parser.add_argument("--width", type=int, metavar="PX", help="the window's width, to choose between breakpoints")
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def run_edit(arguments: Namespace) -> int:
    from scopekit.codemod.editing import edit

    evidence = read_target(arguments)
    if evidence is None:
        raise ScopekitError("usage", "Name the element with --selector, --at or --evidence.")
    styles: dict[str, str | None] = {}
    for style in arguments.style:
        name, equals, value = style.partition("=")
        if not equals:
            raise ScopekitError("usage", f"--style takes PROPERTY=VALUE, as in color=red, not {style!r}.")
        styles.pop(name, None)  # A repeated property takes its last place, which decides against a shorthand.
        styles[name] = value.strip() or None
    result = edit(
        open_graph(arguments),
        evidence,
        styles=styles,
        text=arguments.text,
        reach=arguments.reach,
        width=arguments.width,
        dry_run=arguments.dry_run,
    )
    if arguments.json:
        print_json(result)
    elif "declined" in result:
        print(f"Declined ({result['declined']['code']}): {result['declined']['message']}", file=sys.stderr)
    else:
        print_diff(result["diff"])
        for note in result["notes"]:
            print(f"Note: {note}")
        if result["transaction"]:
            print(f"Written. Undo it with `scopekit revert {result['transaction']}`.")
        else:
            print("Dry run: nothing was written." if result["diff"] else "The source already says so.")
    return 0 if "declined" not in result else 3 if result["declined"]["code"] == "ambiguous" else 1


def print_diff(diff: str) -> None:
    """In colour on a terminal; anywhere else, byte for byte, so that it can be applied."""
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    if not console.is_terminal:
        sys.stdout.write(diff)
        return
    for line in diff.splitlines():
        is_header = line.startswith(("diff ", "--- ", "+++ "))
        console.print(Text(line, "bold" if is_header else {"+": "green", "-": "red", "@": "cyan"}.get(line[:1], "")))
