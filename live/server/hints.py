"""Turn the file names in React's hint into paths of the project.

Invariant: a place that names no file of the project is dropped. Whether a place is right is for `locate` to check.
"""

import os
import re
from typing import Any

from scopekit.transaction.change import real_path

_BUNDLER_PREFIX = re.compile(r"^/(?:@fs(?=/)|(?:\[project\]|_N_E)/)|^/(?=[A-Za-z]:)")


def in_project(root: str, evidence: dict[str, Any]) -> dict[str, Any]:
    hint = evidence.get("hint")
    if not isinstance(hint, dict):
        return evidence
    places = [
        {"file": file, "line": place.get("line"), "column": place.get("column")}
        for place in (hint, *hint.get("owners", ()))
        if (file := _project_file(root, str(place.get("file", ""))))
    ]
    rest = {key: value for key, value in evidence.items() if key != "hint"}
    return rest | {"hint": places[0] | {"owners": places[1:]}} if places else rest


def _project_file(root: str, name: str) -> str | None:
    """`name` is a path on disk, or a URL's path, which may start with the app's base."""
    name = _BUNDLER_PREFIX.sub("", name)
    parts = name.strip("/").split("/")
    tails = () if os.path.isabs(name) and os.path.isfile(name) else ("/".join(parts[at:]) for at in range(len(parts)))
    for candidate in (name, *tails):
        if os.path.isfile(os.path.join(root, candidate)):
            return real_path(root, candidate)
    return None
