"""Work out the contents that a tool call would leave.

Invariant: the result is computed exactly or not at all. A host may match an edit's text more loosely than this does,
so a call that does not fit is refused, never passed as harmless.
"""

import os
import re
from typing import Any

from scopekit.errors import Refused
from scopekit.transaction.change import Change, as_bytes, read_file, real_path

SHELLS = ("Bash", "PowerShell", "Shell", "shell")
EDITORS = ("Edit", "MultiEdit", "Write", "StrReplace", "Delete", "NotebookEdit")
PATCHERS = ("apply_patch", "ApplyPatch")
# The commands with which an agent could loosen its own scope.
LOOSENING = (
    r"scopekit\b[^;&|\n]*\s(?:scope\s[^;&|\n]*?(?<![\w./-])(?:set|widen|clear)\b(?![./-])|init\b|apply\s[^;&|\n]*--y)"
    r"|\.design[/\\]+scope|\b(?:rm|mv|rmdir|Remove-Item)\b[^;&|\n]*\.design\b|\bgit\s+(?:clean\s[^;&|\n]*-\w*x|stash\s[^;&|\n]*-a)"
)


def tool_of(event: dict[str, Any]) -> str:
    return "Shell" if event.get("hook_event_name") == "beforeShellExecution" else str(event["tool_name"])


def command_of(event: dict[str, Any]) -> str:
    """The text of a shell command or patch."""
    given = event.get("tool_input", event)
    if isinstance(given, dict):
        given = next(given[key] for key in ("command", "patch", "input") if key in given)
    return "\n".join(given) if isinstance(given, list) else str(given)


def loosens_scope(command: str) -> bool:
    plain = command.replace("\\\n", " ").replace('"', "").replace("'", "")
    suspect = "scopekit" in plain or ".design" in plain or "git" in plain
    return suspect and re.search(LOOSENING, plain, re.IGNORECASE) is not None


def changes_of(root: str, event: dict[str, Any]) -> list[Change]:
    tool, given = tool_of(event), event.get("tool_input")
    folder = (isinstance(given, dict) and given.get("working_directory")) or event.get("cwd") or root
    if tool in EDITORS:
        return [_edited(root, folder, tool, event["tool_input"])]
    if tool not in SHELLS + PATCHERS:
        return []
    command = command_of(event)
    lead, start, _ = command.partition("*** Begin Patch")
    if tool in SHELLS and not (start and re.search(r"apply_?patch", lead)):
        return []
    from scopekit.transaction.patch import read_patch

    for moved in re.finditer(r"""\bcd\s+(?:"([^"]*)"|'([^']*)'|([^\s;&]+))""", lead):
        folder = os.path.join(folder, moved[1] or moved[2] or moved[3] or "")
    return read_patch(root, as_bytes(command), folder)


def path_of(given: dict[str, Any]) -> str | None:
    return next((given[key] for key in ("file_path", "notebook_path", "path", "target_file") if key in given), None)


def _edited(root: str, folder: str, tool: str, given: dict[str, Any]) -> Change:
    named = path_of(given)
    if not named:
        raise _unknown(f"The {tool} call names no file.")
    path = os.path.join(folder, named)
    real = real_path(root, path, follow=tool != "Delete")
    if real is None:
        return Change(path, None, b"")
    before = read_file(root, real)
    if tool == "Delete":
        return Change(real, before, None)
    if tool == "NotebookEdit":  # No element is written in a notebook, so its path alone decides.
        return Change(real, before, as_bytes(given.get("new_source", "")))
    for key in ("content", "contents"):
        if key in given:
            return Change(real, before, as_bytes(given[key]))
    after = before or b""
    for edit in given.get("edits", [given]):
        after = _replaced(real, after, edit)
    return Change(real, before, after)


def _replaced(path: str, content: bytes, edit: dict[str, Any]) -> bytes:
    old, new = as_bytes(edit["old_string"]), as_bytes(edit["new_string"])
    if not content and not old:
        return new
    if b"\r\n" in content and b"\r" not in old + new and (old not in content or b"\n" not in old):
        # Agents see and write `\n`, and their host puts the file's own endings back.
        old, new = old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n")
    count = content.count(old) if old else 0
    if count == 0 or (count > 1 and not edit.get("replace_all")):
        raise _unknown(f"The text to replace occurs {count} times in {path}.")
    return content.replace(old, new)


def _unknown(cause: str) -> Refused:
    return Refused("unknown-result", f"{cause} Read the file again, and quote text that is there exactly once.")
