"""`scopekit mcp`: serve the project over MCP on stdio until the host closes it."""

import os
from argparse import ArgumentParser, Namespace

from scopekit.graph.index.root import find_root


def configure_mcp(parser: ArgumentParser) -> None:
    """It takes only the common flags."""


def run_mcp(arguments: Namespace) -> int:
    from scopekit.api.project import Project
    from scopekit.mcp.server import build_server

    # A host may start a server anywhere, but Claude Code and Cursor say where the project is.
    start = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("CURSOR_PROJECT_DIR")
    with Project(find_root(arguments.root, start), watch=True, owns_process=True) as project:
        build_server(project).run("stdio")
    return 0
