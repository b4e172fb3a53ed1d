"""The patterns in settings: `paths`, `exports` and `imports` with their conditions, and braces in globs."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

MAX_EXPANSIONS = 256
# Those that hold in a browser's development build, and `source`, which names what a person should edit.
_CONDITIONS = ("source", "browser", "development", "module", "import", "style", "sass", "default")
_FOR_OTHER_HOSTS = ("types", "require", "node", "react-native")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


def mapped(mapping: Mapping[str, Any], specifier: str, conditions: Collection[str] = ()) -> Iterator[str]:
    """The targets of the closest key, best first. `conditions` are those that the project itself turns on."""
    if specifier in mapping:
        yield from _targets(mapping[specifier], conditions)
        return
    for key in sorted(mapping, key=lambda key: (-key.find("*"), -len(key))):
        before, star, after = key.partition("*")
        if star and specifier.startswith(before) and specifier[len(before) :].endswith(after):
            middle = specifier[len(before) :].removesuffix(after)
            yield from (target.replace("*", middle) for target in _targets(mapping[key], conditions))
            return


def _targets(value: object, conditions: Collection[str]) -> Iterator[str]:
    def rank(name: str) -> int:
        # A condition that is off still comes last: it may name the source of a file that is not built yet.
        return 0 if name in _CONDITIONS or name in conditions else 2 if name in _FOR_OTHER_HOSTS else 1

    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for condition in sorted(value, key=rank):
            yield from _targets(value[condition], conditions)
    elif isinstance(value, list):
        for item in value:
            yield from _targets(item, conditions)


def without_braces(glob: str) -> list[str]:
    """`{apps,libs}/*` as `apps/*` and `libs/*`."""
    done: list[str] = []
    pending = [glob]
    while pending and len(done) < MAX_EXPANSIONS:
        text = pending.pop()
        if found := _BRACES.search(text):
            pending += (text[: found.start()] + each + text[found.end() :] for each in reversed(found[1].split(",")))
        else:
            done.append(text)
    return list(dict.fromkeys(done))
