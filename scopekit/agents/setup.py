"""Plan and carry out `scopekit init`.

Invariant: every file is understood before any is written. These writes are no transaction, so that an agent cannot
take its own hook away with `revert`.
"""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress

from scopekit.agents.hosts import HOSTS
from scopekit.errors import ScopekitError
from scopekit.graph.index.root import ancestors
from scopekit.transaction.change import Change, read_file
from scopekit.transaction.files import write_atomically


def detect_hosts(root: str) -> list[str]:
    """The agents that this project already uses, else those that are installed."""
    used = [n for n, host in HOSTS.items() if any(os.path.exists(os.path.join(root, s)) for s in host.project_signs)]
    if found := used or [name for name, host in HOSTS.items() if any(map(shutil.which, host.programs))]:
        return found
    raise ScopekitError("no-agent", f"No coding agent was found. Name one: `scopekit init {'|'.join(HOSTS)}`.")


def own_command() -> list[str]:
    """How an agent can start scopekit. It will not have this shell's virtual environment on its PATH."""
    scripts, found = sysconfig.get_path("scripts"), shutil.which("scopekit")
    script = shutil.which("scopekit", path=scripts)
    # As pipx and uv leave it: a link to this very program, in a folder that every shell has on its PATH.
    is_linked = found and script and os.path.samefile(found, script) and os.path.islink(found)
    if found and (sys.prefix == sys.base_prefix or is_linked):
        return ["scopekit"]
    words = [script] if script else [sys.executable, "-P", "-m", "scopekit"]
    return [word.replace(os.sep, "/") for word in words]


def plan(root: str, hosts: Iterable[str], command: list[str], *, undo: bool = False) -> list[Change]:
    changes = []
    for setting in (setting for name in hosts for setting in HOSTS[name].settings(command)):
        before = read_file(root, setting.path)
        try:
            after = (setting.uninstall if undo else setting.install)(before or b"")
        except (ValueError, RecursionError) as error:
            problem = str(error).replace("<string>:", "line ")
            message = f"{setting.path} cannot be read ({problem}). Nothing was changed: correct it and try again."
            raise ScopekitError("bad-settings", message) from None
        if after == (before or b""):
            continue
        if not after and os.path.islink(os.path.join(root, setting.path)):  # We did not make a link, so it stays.
            after = b"{}\n" if setting.path.endswith(".json") else b"\n"
        changes.append(Change(setting.path, before, after or None))
    return changes


def carry_out(root: str, changes: Iterable[Change]) -> None:
    for change in changes:
        path = os.path.join(root, change.path)
        if change.after is not None:
            try:
                write_atomically(path, change.after)
            except OSError as error:  # It would name the temporary file.
                raise OSError(error.errno, error.strerror, path) from None
            continue
        os.remove(path)
        for folder in filter(None, ancestors(os.path.dirname(change.path))):
            with suppress(OSError):  # It holds something else.
                os.rmdir(os.path.join(root, folder))
