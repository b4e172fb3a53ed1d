"""Read the settings files that bear on imports. One that cannot be read says nothing."""

import json
import re
from typing import Any


def read_json(source: bytes) -> dict[str, Any]:
    """A JSON object, with or without comments and trailing commas."""
    text = source.decode("utf-8-sig", "replace")
    try:
        try:
            value = json.loads(text)
        except ValueError:
            import json5  # Far slower, to load and to run.

            value = json5.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def read_pnpm_workspaces(source: bytes) -> list[str]:
    """The `packages` list of pnpm-workspace.yaml, in block or flow style."""
    text = re.sub(r"(?m)(?:^|\s)#.*", "", source.decode("utf-8-sig", "replace"))
    section = re.search(r"(?ms)^packages:(.*?)(?=^\w|\Z)", text)
    return [item for item in re.findall(r"[^\s,'\"\[\]]+", section[1]) if item != "-"] if section else []


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """A setting that may be one string or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
