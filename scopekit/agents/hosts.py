"""Where each agent keeps a project's MCP servers, hooks and skills, and how it spells them."""

import shlex
from collections.abc import Callable
from typing import Any, NamedTuple

from scopekit.agents.settings import Hooks, JsonServer, Skill, TomlServer

Setting = JsonServer | TomlServer | Hooks | Skill
HOOK_SECONDS = 30  # A host lets the write through if the hook times out, so this allows for a cold index.


class Host(NamedTuple):
    title: str
    project_signs: tuple[str, ...]
    programs: tuple[str, ...]
    settings: Callable[[list[str]], list[Setting]]
    """Given the words that start scopekit."""
    next_step: str


def _server(command: list[str], *arguments: str) -> dict[str, Any]:
    return {"command": command[0], "args": [*command[1:], "mcp", *arguments]}


def _handler(command: list[str]) -> dict[str, Any]:
    return {"command": shlex.join([*command, "hook"]), "timeout": HOOK_SECONDS}


def _nested_hooks(command: list[str], tools: str) -> dict[str, dict[str, Any]]:
    always = {"hooks": [{"type": "command", **_handler(command)}]}
    on_tools = {"matcher": tools, **always}
    return {"PreToolUse": on_tools, "PostToolUse": on_tools, "UserPromptSubmit": always}


def _claude(command: list[str]) -> list[Setting]:
    return [
        JsonServer(".mcp.json", _server(command)),
        Hooks(".claude/settings.json", _nested_hooks(command, "Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell")),
        Skill(".claude/skills/scopekit/SKILL.md"),
    ]


def _codex(command: list[str]) -> list[Setting]:
    return [
        TomlServer(".codex/config.toml", _server(command) | {"startup_timeout_sec": 30, "tool_timeout_sec": 660}),
        Hooks(".codex/hooks.json", _nested_hooks(command, "apply_patch|Edit|Write|Bash")),
        Skill(".agents/skills/scopekit/SKILL.md"),
    ]


def _cursor(command: list[str]) -> list[Setting]:
    after = _handler(command) | {"matcher": "Write|StrReplace|ApplyPatch|Delete|Shell"}
    hooks = {"preToolUse": after | {"failClosed": True}, "postToolUse": after}
    return [
        JsonServer(".cursor/mcp.json", {"type": "stdio", **_server(command, "--root", "${workspaceFolder}")}),
        Hooks(".cursor/hooks.json", hooks, bare=b'{\n  "version": 1\n}\n'),
        Skill(".cursor/skills/scopekit/SKILL.md"),
    ]


HOSTS = {
    "claude": Host(
        "Claude Code",
        (".claude", "CLAUDE.md"),
        ("claude",),
        _claude,
        "start a new session here and approve the scopekit server",
    ),
    "codex": Host(
        "Codex",
        (".codex",),
        ("codex",),
        _codex,
        "trust this project, then trust the new hooks in /hooks; until then they are skipped",
    ),
    "cursor": Host(
        "Cursor",
        (".cursor", ".cursorrules"),
        ("cursor", "cursor-agent"),
        _cursor,
        "trust this workspace and turn the scopekit server on in the MCP settings",
    ),
}
