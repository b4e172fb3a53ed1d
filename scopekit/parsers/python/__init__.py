"""Reduce one Python file that builds a page with Dash or FastHTML to its imports, bindings and elements.

Invariant: the file is never run. One that imports neither framework is not parsed, and LibCST is not loaded for it.
"""

from __future__ import annotations

import re

from scopekit.parsers.summary import Summary

_PAGE_IMPORT = rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*(?:from[ \t]+|import[ \t]+(?:[\w. ]+,[ \t]*)*)(?:dash|fasthtml)(?:\b|_)"


def is_page(source: bytes) -> bool:
    return (b"dash" in source or b"fasthtml" in source) and re.search(_PAGE_IMPORT, source) is not None


def summarize(source: bytes) -> Summary:
    if not is_page(source):
        from scopekit.parsers.python.barrels import summarize_barrel

        return summarize_barrel(source)
    from scopekit.parsers.python.module import summarize_module

    return summarize_module(source)
