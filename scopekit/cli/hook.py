"""The help text of `scopekit hook`. The hook itself is started without argparse, which exits 2 on a bad flag."""

from argparse import ArgumentParser, Namespace


def configure_hook(parser: ArgumentParser) -> None:
    parser.epilog = "Reads one event of Claude Code, Codex or Cursor on stdin. `scopekit init` registers it."


def run_hook(arguments: Namespace) -> int:
    from scopekit.hook import main

    return main(["--root", arguments.root] if arguments.root else [])
