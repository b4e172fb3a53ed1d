"""Read the settings files that bear on imports. One that cannot be read sets nothing."""

import json
import re
from typing import Any

from scopekit.parsers.summary import Diagnostic


def read_json(source: bytes) -> dict[str, Any]:
    """A JSON object, with or without comments and trailing commas."""
    try:
        return table(_loads(source))
    except (ValueError, RecursionError):
        return {}


def json_faults(source: bytes) -> tuple[Diagnostic, ...]:
    try:
        if source.strip():  # To TypeScript, an empty file is an empty object.
            _loads(source)
    except (ValueError, RecursionError) as error:
        line = re.match(r"<string>:(\d+)", str(error))
        message = "This is not JSON, so imports that go by its settings are not followed. Correct it."
        return (Diagnostic("bad-settings", message, int(line[1]) if line else 1),)
    return ()


def _loads(source: bytes) -> object:
    text = source.decode("utf-8-sig", "replace")
    try:
        return json.loads(text)
    except ValueError:
        import json5  # Far slower, to load and to run.

        return json5.loads(text)


def read_pnpm_workspaces(source: bytes) -> list[str]:
    """The `packages` list of pnpm-workspace.yaml, in block or flow style."""
    text = re.sub(r"(?m)(?:^|\s)#.*", "", source.decode("utf-8-sig", "replace"))
    section = re.search(r"(?ms)^packages:(.*?)(?=^\w|\Z)", text)
    return (
        [item for item in re.findall(r"(?:\{[^{}\s]*\}|[^\s,'\"\[\]])+", section[1]) if item != "-"] if section else []
    )


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """A setting that may be one string or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
