"""Where a project keeps its designs, and which one is active.

Invariant: a design's name is checked before it becomes part of a path. The prompt hook imports this module, so it
stays light.
"""

from __future__ import annotations

import json
import os
import re
from typing import Any

from scopekit.errors import ScopekitError

HOSTED = "designs"
STANDALONE = ".design/designs"
# The host reads overrides only when its page loads, and Vite reloads the page when this file's time changes.
RELOAD_TRIGGER = "designs/active.json"
CANVAS_STATE = "public/.design-canvas.state.json"
MAX_DOCUMENT_BYTES = 64 * 1024 * 1024


def is_hosted(root: str) -> bool:
    """Whether the project is a Design Space repository, as opposed to any other app under review."""
    return os.path.isfile(os.path.join(root, HOSTED, "active.json"))


def designs_folder(root: str) -> str:
    return HOSTED if is_hosted(root) else STANDALONE


def default_design(root: str) -> str:
    return "demo" if is_hosted(root) else "app"


def is_design_name(name: object) -> bool:
    return isinstance(name, str) and re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", name) is not None


def checked_name(name: object) -> str:
    if not is_design_name(name):
        raise ScopekitError(
            "bad-design-name", f"{name!r} is not a design's name. Use lower-case letters, digits, `-` and `_`."
        )
    return str(name)


def active_design(root: str) -> str:
    path = f"{designs_folder(root)}/active.json"
    content = read_bytes(os.path.join(root, path))
    document = {} if content is None else parse_json(content, path)
    if not isinstance(document, dict):
        raise corrupt(path, "it should be an object with a `name`")
    return checked_name(document.get("name") or default_design(root))


def design_names(root: str) -> list[str]:
    folder = os.path.join(root, designs_folder(root))
    names = set(os.listdir(folder)) if os.path.isdir(folder) else set()
    found = {name for name in names if is_design_name(name) and os.path.isdir(os.path.join(folder, name))}
    return sorted(found if is_hosted(root) else found | {default_design(root)})


def read_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_DOCUMENT_BYTES:
                raise ScopekitError("too-large", f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MB, so it was not read.")
            return file.read()
    except FileNotFoundError:
        return None


def parse_json(content: bytes, path: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise corrupt(path, str(error)) from None


def encode_json(document: object, indent: int | str | None = 2) -> bytes:
    """A document as the host spells it. Half a surrogate pair, which its cut of a text can leave, stays escaped."""
    text = json.dumps(document, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))
    return f"{text}\n".encode(errors="backslashreplace")


def corrupt(path: str, cause: str) -> ScopekitError:
    return ScopekitError("corrupt-file", f"{path} cannot be read ({cause}). It was left as it is; repair or remove it.")
