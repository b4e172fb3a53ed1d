"""One run of the hook: read an event, find the scope, reply.

Invariant: with no scope, nothing is refused and almost nothing is imported. With one, anything that keeps a call from
being judged (bad input, a fault, running out of time) refuses it, because hosts carry on when a hook merely fails.
"""

import json
import os
import sys
from collections.abc import Callable

from scopekit.hook import hosts

SCOPE_FILE = os.path.join(".design", "scope", "active.json")
DEADLINE_SECONDS = 25  # `scopekit init` tells hosts to wait for 30, after which they carry on.
WAY_OUT = "If this persists, the user can run `scopekit scope clear`."


def run(words: list[str]) -> int:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    name = event.get("hook_event_name") if isinstance(event, dict) else None
    given = words[words.index("--root") + 1 :][:1] if "--root" in words else []
    given += [word.removeprefix("--root=") for word in words if word.startswith("--root=")]
    if not isinstance(name, str):
        if not _scoped_root(given, {}):
            return 0
        message = f"scopekit could not read this hook event, and a scope is active. {WAY_OUT}"
        print(hosts.decision({}, "deny", message))
        print(message, file=sys.stderr)
        return 2  # The one refusal that every host understands.
    reply = ""
    if name == hosts.PROMPT:
        reply = _prompt_context(given, event)
    elif name in hosts.BEFORE_TOOL + hosts.AFTER_TOOL and (root := _scoped_root(given, event)):
        reply = _guarded(root, event)
    if reply := reply or hosts.no_opinion(event):
        sys.stdout.buffer.write(f"{reply}\n".encode(errors="replace"))
    return 0


def _scoped_root(given: list[str], event: dict[str, object]) -> str | None:
    """The nearest project with a scope, above the file being written or any folder that the host names."""
    call, workspaces = event.get("tool_input"), event.get("workspace_roots")
    cwd = event.get("cwd") if isinstance(event.get("cwd"), str) else None
    named = [call.get(key) for key in ("file_path", "path")] if isinstance(call, dict) else []
    if isinstance(call, dict) and isinstance(patch := call.get("command"), str) and "*** Begin Patch" in patch:
        named += [line.partition(": ")[2].strip() for line in patch.split("\n") if line.startswith("*** ")]
    starts: list[object] = [
        *(os.path.join(str(cwd or ""), path) for path in named if path and isinstance(path, str)),
        cwd or os.curdir,
        *(workspaces if isinstance(workspaces, list) else []),
        *(os.environ.get(name) for name in ("DESIGN_SPACE_ROOT", "CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR")),
    ]
    for start in given or starts:
        folder = os.path.abspath(start) if start and isinstance(start, str) else None
        while folder:
            if os.path.lexists(os.path.join(folder, SCOPE_FILE)):
                return os.path.realpath(folder)
            folder = None if os.path.dirname(folder) == folder else os.path.dirname(folder)
    return None


def _prompt_context(given: list[str], event: dict[str, object]) -> str:
    try:
        from scopekit.design_space.activity import activity_block
        from scopekit.graph.index.root import find_root

        return activity_block(find_root(given[0] if given else None, str(event.get("cwd") or "")))
    except Exception as error:  # A failing exit would discard the user's prompt.
        print(f"scopekit: {error}", file=sys.stderr)
        return ""


def _guarded(root: str, event: dict[str, object]) -> str:
    from scopekit.errors import ScopekitError
    from scopekit.hook import answers

    is_before = event["hook_event_name"] in hosts.BEFORE_TOOL

    def failure(cause: str) -> str:
        if is_before:
            return hosts.decision(event, "deny", f"scopekit could not judge this call. {cause}")
        return hosts.context(event, f"scopekit could not check what this call changed. {cause}")

    def give_up() -> None:
        print(failure("Reading the project took too long. Run `scopekit index`, then try again."), flush=True)
        os._exit(0)

    finished = _after_deadline(give_up)
    try:
        return answers.before_tool(root, event) if is_before else answers.after_tool(root, event)
    except ScopekitError as error:
        return failure(error.message)
    except Exception as error:
        return failure(f"It failed with {error!r}. {WAY_OUT}")
    finally:
        finished()


def _after_deadline(action: Callable[[], None]) -> Callable[[], None]:
    """Run `action` when time is up, unless the returned function is called first. `threading` is slow to import."""
    import _thread

    working = _thread.allocate_lock()
    working.acquire()

    def wait() -> None:
        if not working.acquire(timeout=DEADLINE_SECONDS):
            action()

    _thread.start_new_thread(wait, ())
    return working.release
