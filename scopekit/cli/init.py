"""`scopekit init`: register the MCP server, the hook and a skill with a coding agent, or take them out again."""

import os
import shlex
from argparse import ArgumentParser, Namespace

from scopekit.agents.hosts import HOSTS
from scopekit.agents.settings import OUR_HOOK
from scopekit.agents.setup import carry_out, detect_hosts, own_command, plan
from scopekit.cli.common import print_json
from scopekit.errors import ScopekitError
from scopekit.graph.index.root import find_root
from scopekit.transaction.diff import unified_diff


def configure_init(parser: ArgumentParser) -> None:
    names = ", ".join(HOSTS)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"{names} (default: those in use here)")
    parser.add_argument("--undo", action="store_true", help="take scopekit out of the settings again")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and write nothing")
    parser.add_argument("--command", help="how the agent is to start scopekit, such as 'uv run scopekit'")


def run_init(arguments: Namespace) -> int:
    root = find_root(arguments.root)
    if unknown := set(arguments.agents) - set(HOSTS):
        raise ScopekitError("usage", f"There is no agent called {min(unknown)!r}. Choose from {', '.join(HOSTS)}.")
    hosts = list(dict.fromkeys(arguments.agents)) or (list(HOSTS) if arguments.undo else detect_hosts(root))
    changes = plan(root, hosts, _command(arguments.command), undo=arguments.undo)
    if not arguments.dry_run:
        carry_out(root, changes)
    actions = {c.path: "created" if c.before is None else "removed" if c.after is None else "updated" for c in changes}
    if arguments.json:
        files = [{"file": path, "action": action} for path, action in actions.items()]
        print_json({"agents": hosts, "files": files, "diff": unified_diff(changes)})
    elif not changes:
        print("scopekit is not registered here." if arguments.undo else "scopekit is already registered here.")
    elif arguments.dry_run:
        print(unified_diff(changes), end="")
    else:
        for path, action in actions.items():
            print(f"{action} {path}")
        for name in () if arguments.undo else hosts:
            print(f"Next, in {HOSTS[name].title}: {HOSTS[name].next_step}.")
    return 0


def _command(given: str | None) -> list[str]:
    try:
        words = shlex.split(given.replace(os.sep, "/")) if given else own_command()
    except ValueError as error:
        raise ScopekitError("usage", f"--command cannot be read: {error}.") from None
    if not OUR_HOOK.search(shlex.join([*words, "hook"])):
        raise ScopekitError("usage", "--command must end with scopekit itself, as in 'uv run scopekit'.")
    return words
