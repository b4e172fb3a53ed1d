"""One project's Tailwind theme, the same shape for both major versions.

Invariant: a token whose value could not be read is still a name (its value is `UNREAD`), so a class that uses it is
recognised, but it is never chosen for a new value.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

UNREAD = ""


class Theme(NamedTuple):
    version: int
    scales: Mapping[str, Mapping[str, str]]
    """Tokens by version 3's theme key (`fontSize`) or version 4's namespace (`text`).

    A scale's default has the name "". What comes with a font size is named as in version 4: `sm--line-height`.
    """
    prefix: str = ""
    separator: str = ":"
    important: bool = False
    """The project makes every utility `!important`."""
    complete: bool = True
    """False when a part that could not be read may replace any token, so that only arbitrary values are safe."""
    has_unread_names: bool = False
    """A plugin or a package may add tokens, so a class such as `bg-brand` may be a utility although it is unknown."""
    rem: float | None = 16
    """The root font size in pixels, or None if the project makes it vary."""
    constants: Mapping[str, str] = {}
    """Custom properties that have one value everywhere."""
    custom: Mapping[str, Mapping[str, str]] = {}
    """The declarations of the project's own `@utility` classes."""
    stock: Mapping[str, Mapping[str, str]] = {}
    """Version 4's scales as installed, before the project changes them."""

    def scale(self, name: str) -> Mapping[str, str]:
        return self.scales.get(name, {})
