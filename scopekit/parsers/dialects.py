"""Choose a file's parser by its name, and tell from its bytes alone whether parsing it is worthwhile.

Invariant: `summarize` never raises. A file that cannot be read as source gives an empty summary with a diagnostic,
so that it hides no other file. A parser is imported only when a file needs it.
"""

import os
import re

from scopekit.parsers.positions import with_line_feeds
from scopekit.parsers.summary import Diagnostic, Summary

# Files from Windows may have these in capitals.
SCRIPT_SUFFIXES = (".tsx", ".ts", ".jsx", ".js", ".mjs", ".mts", ".cjs", ".cts", ".JSX", ".JS")
STYLE_SUFFIXES = (".css", ".scss", ".pcss", ".CSS")
DOCUMENT_SUFFIXES = (".html", ".htm", ".HTML", ".HTM")
SOURCE_SUFFIXES = (*SCRIPT_SUFFIXES, *STYLE_SUFFIXES, *DOCUMENT_SUFFIXES, ".py")
PARSED_SUFFIXES = (*SOURCE_SUFFIXES, ".json")

MAX_SOURCE_BYTES = 2_000_000
BINARY_PROBE_BYTES = 8_000  # As in git. A video segment is a `.ts` file too.
MINIFIED_MIN_BYTES = 20_000
MINIFIED_LINE_BYTES = 500
MINIFIED_BYTES_PER_BLOCK = 400  # A module that is one long string or SVG path has long lines too, but few blocks.


def summarize(path: str, source: bytes) -> Summary:
    source = with_line_feeds(source)
    if refusal := reason_to_skip(path, source):
        return Summary(diagnostics=(refusal,))
    try:
        return _parse(os.path.splitext(path)[1].lower(), source)
    except RecursionError:
        failure = Diagnostic("too-deep", "The file is nested too deeply to read. Split it into smaller parts.", 1)
    except Exception as error:
        failure = Diagnostic("parser-failure", f"scopekit could not read this file ({error!r}). Please report it.", 1)
    return Summary(diagnostics=(failure,))


def reason_to_skip(path: str, source: bytes) -> Diagnostic | None:
    size = len(source)
    if size > MAX_SOURCE_BYTES:
        return Diagnostic("too-large", f"The file is over {MAX_SOURCE_BYTES // 10**6} MB, so it was not read.", 1)
    if b"\0" in source[:BINARY_PROBE_BYTES]:
        return Diagnostic("not-text", "The file is binary or UTF-16, so it was not read. Save source as UTF-8.", 1)
    if (
        size > MINIFIED_MIN_BYTES
        and path.lower().endswith((".js", ".mjs", ".cjs"))
        and source.count(b"\n") < size // MINIFIED_LINE_BYTES
        and source.count(b"){") > size // MINIFIED_BYTES_PER_BLOCK
    ):
        return Diagnostic("minified", "The file is a minified bundle, so it was not read. Edit its source.", 1)
    return None


def may_hold_markup(path: str, source: bytes) -> bool:
    """False only if the file neither writes nor mounts an element."""
    if path.endswith(".py"):
        from scopekit.parsers.python import is_page

        return is_page(source)
    if path.endswith(SCRIPT_SUFFIXES):
        has_tags = not path.endswith((".ts", ".mts", ".cts")) and (b"</" in source or b"/>" in source)
        return has_tags or b"createElement" in source or b"react-dom" in source or b"jsx-runtime" in source
    return path.endswith(DOCUMENT_SUFFIXES)


def may_mount(path: str, source: bytes) -> bool:
    """False only if running the file puts nothing on a page."""
    if not path.endswith(SCRIPT_SUFFIXES):
        return may_hold_markup(path, source)
    return any(re.search(call + rb"\s*\([^)]", source) for call in (b"render", rb"hydrate(?:Root)?"))


def seeming_specifiers(path: str, source: bytes) -> set[bytes]:
    """Every specifier that a script or stylesheet loads, and any that a comment or string only seems to."""
    if path.endswith(STYLE_SUFFIXES):
        if not re.search(rb"(?i)@(?:import|use|forward|reference)|composes", source):
            return set()
        forms = rb'"([^"\n]+)(?=")', rb"'([^'\n]+)(?=')", rb"""url\(\s*([^\s"')]+)""", rb"""@\w++\s+([^\s"');]+)"""
        return {found for form in forms for found in re.findall(form, source)}
    if not path.endswith(SCRIPT_SUFFIXES):
        return set()
    quoted = rb"""\s*+\(?\s*+(?:/\*.{0,200}?\*/\s*+)*+["'`]([^"'`\n]+)"""
    # One search for each keyword, because a pattern that starts with fixed text is many times quicker.
    return {found for keyword in (b"from", b"import", b"require") for found in re.findall(keyword + quoted, source)}


def loads_whole(path: str, source: bytes) -> bool:
    """False only if the file is no script, or names each export that it takes from another."""
    if not path.endswith(SCRIPT_SUFFIXES):
        return False
    return bool(re.search(rb"\*\s*(?:from|as)\b", source)) or b"import(" in source or b"require(" in source


def _parse(suffix: str, source: bytes) -> Summary:
    if suffix in SCRIPT_SUFFIXES or suffix == ".json":
        from scopekit.parsers import javascript

        return javascript.summarize(source, suffix)
    if suffix in STYLE_SUFFIXES:
        from scopekit.parsers.css import parse

        return parse.summarize(source, suffix)
    if suffix in DOCUMENT_SUFFIXES:
        from scopekit.parsers import html

        return html.summarize(source)
    if suffix == ".py":
        from scopekit.parsers import python

        return python.summarize(source)
    return Summary()
