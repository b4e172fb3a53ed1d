"""The command line. Only the chosen command's module is imported, because start-up is most of a query's time."""

import gc
import sys

# name: (module, summary). A module has `configure_<name>(parser)` and `run_<name>(arguments) -> exit code`.
COMMANDS = {
    "locate": ("queries", "find the source of a picked or mentioned element"),
    "owner": ("queries", "list the elements and rules that a selector can match"),
    "impact": ("queries", "list what a change to a selector, token, component or line reaches"),
    "graph": ("queries", "export a selector's or file's neighbourhood"),
    "index": ("index", "build or refresh the index"),
    "scope": ("scope", "set, show, widen, clear or check the scope that writes are held to"),
    "guard": ("writes", "judge a patch or new content against an element's scope"),
    "apply": ("writes", "guard a patch, then write all of it or none"),
    "revert": ("writes", "undo a transaction"),
    "history": ("writes", "list transactions"),
    "edit": ("edit", "change an element's style or text in source"),
    "promote": ("promote", "write a design's overrides into source"),
    "anchor": ("promote", "give a design's element a stable ref"),
    "design": ("design", "read and write Design Space files"),
    "live": ("live", "pick elements and try variants on a running app"),
    "init": ("init", "register scopekit with a coding agent"),
    "mcp": ("mcp", "serve every command over MCP on stdio"),
    "hook": ("hook", "answer an agent host's hook event"),
}
SERVERS = ("mcp", "live")


def main(argv: list[str] | None = None) -> int:
    if argv is not None:
        return _run(argv)
    # As a process. Nearly all that a command makes lives to its end, so the search for garbage is put off or spared.
    if _name_in(sys.argv[1:]) not in SERVERS:
        gc.set_threshold(100_000)
    try:
        return _run(sys.argv[1:])
    finally:
        gc.freeze()


def _name_in(words: list[str]) -> str:
    return next((word for at, word in enumerate(words) if word in COMMANDS and words[at - 1 : at] != ["--root"]), "")


def _run(words: list[str]) -> int:
    if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
        # The hook runs before every tool call and must answer in its host's dialect, so it skips argparse.
        from scopekit.hook import main as hook

        return hook(words[1:])
    from scopekit.cli.dispatch import dispatch

    return dispatch(COMMANDS, words)
