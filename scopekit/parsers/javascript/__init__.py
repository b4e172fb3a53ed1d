"""Reduce one JavaScript, TypeScript or JSON file to its imports, bindings and elements.

Invariant: half-typed source gives a partial summary and a diagnostic, never an exception.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scopekit.parsers.summary import Summary


def summarize(source: bytes, suffix: str) -> Summary:
    from scopekit.parsers.javascript.module import summarize_module

    return summarize_module(source, suffix)
