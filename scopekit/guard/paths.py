"""Which files are closed to a scoped write, whatever their content.

Invariant: paths here are real and relative to the root, and are compared by whole components. What is refused is
refused in any case of letters, because many disks ignore it.
"""

import os
import re
from collections.abc import Iterable

from scopekit.guard.scope import Scope
from scopekit.guard.verdict import Reason, reason
from scopekit.transaction.change import read_file

OPEN = (".design/live-sessions", ".design/telemetry")
PROTECTED_NAMES = {".git", ".design", ".claude", ".cursor", ".codex", ".mcp.json", ".env"}
DESIGN_HOST = (
    "src/host",
    "src/lib",
    "src/preview",
    "vite.config.js",
    "lib/design-space-core.mjs",
    "bin",
    "mcp-server",
)
GENERATED_NAME = (
    r"(?:^|/)(?:node_modules|\.next|\.nuxt|\.svelte-kit|__generated__)/|\.(?:gen|generated|min)\.\w+$"
    r"|(?:^|/)(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$"
)
GENERATED_MARK = (
    rb"(?im)^\W*(?://|/\*|\*|#|<!--).*(?:@generated\b|generated\b.*\bdo not (?:edit|modify)"
    rb"|(?:file|code) (?:is|was|has been) (?:auto(?:matically)?[- ]?)generated)"
)
MARK_WITHIN_BYTES = 600


def within(path: str, places: Iterable[str]) -> bool:
    return any(path == place or path.startswith(f"{place}/") for place in places)


def design_around(root: str, paths: Iterable[str]) -> str | None:
    """The folder of the design that holds the first of these paths to be in one, else of the active design."""
    if not os.path.isfile(os.path.join(root, "designs", "active.json")):
        return None
    for path in paths:
        if path.startswith("designs/") and path.count("/") > 1:
            return "/".join(path.split("/")[:2])
    from scopekit.parsers.settings import read_json

    return f"designs/{read_json(read_file(root, 'designs/active.json') or b'').get('name') or 'demo'}"


def closed(root: str, scope: Scope, path: str, content: bytes | None) -> Reason | None:
    folded = path.lower()
    if any(name in PROTECTED_NAMES or name.startswith(".env.") for name in folded.split("/")):
        return reason("protected-path", path, None, "This holds history, secrets, or the guard's own settings.")
    if within(path, scope.granted):
        return None
    if scope.design and not within(path, [scope.design]):
        lift = "Keep to the design, or ask the user for `scopekit scope widen --host`."
        if within(folded, DESIGN_HOST):
            return reason("protected-path", path, None, "This is the Design Space host's runtime.", next_step=lift)
        return reason("outside-scope", path, None, f"This is outside {scope.design}/.", next_step=lift)
    if _is_generated(root, path, (content or b"")[:MARK_WITHIN_BYTES], path in scope.regions):
        return reason("generated-file", path, None, "A tool writes this file, and would overwrite the change.")
    return None


def _is_generated(root: str, path: str, head: bytes, is_indexed: bool) -> bool:
    # The plain tests come first because compiling a pattern is a fair part of the hook's time.
    if b"generated" in head.lower() and re.search(GENERATED_MARK, head):
        return True
    folded = path.lower()
    if is_indexed:
        return ".gen" in folded and re.search(GENERATED_NAME, folded) is not None
    from scopekit.graph.index.files import OUTPUT_FOLDERS

    names = path.split("/")[:-1]
    return re.search(GENERATED_NAME, folded) is not None or any(
        name.lower() in OUTPUT_FOLDERS
        and (not depth or os.path.exists(os.path.join(root, *names[:depth], "package.json")))
        for depth, name in enumerate(names)
    )
