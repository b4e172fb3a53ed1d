"""Skim a page, template or sheet that no parser reads, for the names by which it may use the project's source.

Invariant: a name counts only where the language could use it, so prose, code samples and data give none. Names are
spelled as in CSS (`.class`, `#id`, `tag`, `--token`), or are made by the functions here.
"""

import re
from collections.abc import Iterator

_PROSE_SUFFIXES = (".mdx", ".md", ".markdown", ".mdoc")
_SHEET_SUFFIXES = (".less", ".styl", ".stylus", ".sass")
_TERSE_SUFFIXES = (".pug", ".jade", ".haml", ".slim")
_MODULE_SUFFIXES = (".mdx", ".astro", ".vue", ".svelte", ".svx", ".marko")
_TEMPLATE_SUFFIXES = (
    *(".php", ".phtml", ".twig", ".erb", ".ejs", ".eta", ".hbs", ".handlebars", ".mustache", ".njk", ".liquid"),
    *(".jinja", ".jinja2", ".j2", ".cshtml", ".razor", ".jsp", ".ftl", ".heex", ".eex", ".gohtml", ".tmpl", ".templ"),
    *(".tpl", ".xhtml"),
)
UNREAD_SUFFIXES = (
    *_PROSE_SUFFIXES,
    *_SHEET_SUFFIXES,
    *_TERSE_SUFFIXES,
    *_MODULE_SUFFIXES,
    *_TEMPLATE_SUFFIXES,
    ".json",
)
PROSE = "(prose)"
"""A name that every Markdown page has."""
WHOLE = "*"

# Notes for developers, settings and lock files are on no page.
_NO_PAGE = re.compile(
    r"(?:[A-Z_-]+(?:\.[\w-]+)?|(?i:readme|changelog))\.md"
    r"|(?:package|[jt]sconfig.*|(?:.*[.-])?(?:lock|shrinkwrap))\.json"
)
_CODE_SAMPLE = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)|(?<!\{)`[^`\n]*`(?!\})")
_WORD = re.compile(r"[\w-]+")
_TEMPLATE_CODE = r"<[?%].{0,400}?[?%]>|\{[{%].{0,400}?[%}]\}"
_VALUE = (
    rf"""(?:"(?>{_TEMPLATE_CODE}|[^"]){{0,2000}}+|'(?>{_TEMPLATE_CODE}|[^']){{0,2000}}+"""
    r"|[{\[(](?:[^{}<>]|\{[^{}]{0,400}\}){0,2000}+|[\w-]+)"
)
# `class=`, `:class=`, `className={`, `class: "`, `'class' =>` and `@class(`.
_CLASS_KEY = r"""[cC]lass(?:Name|es|:list)?(?:\]?\s*=(?!>)|["']?\s*(?:=>|:(?=\s*["'\[]))|(?=\())"""
_CLASS_VALUE = re.compile(rf"(?s){_CLASS_KEY}\s*({_VALUE})")
_CLASS_DIRECTIVE = re.compile(r"class[:.]([\w-]+)")
_ID = re.compile(r"""\bid\s*[=:]\s*["']?([\w-]+)""")
_TAG = re.compile(r"<([A-Za-z][\w-]*)")
_STRING = re.compile(r"""["'`](?<![\w-]=.)([\w -]{1,400})(?=["'`])""")
_SHORTHAND = re.compile(r"[.#][A-Za-z_-][\w-]*")
_TERSE_HEAD = re.compile(r"(?m)(?:^|: )[ \t]*%?([\w.#-]+)")
_ATTRIBUTE_LIST = re.compile(r"\{:?\s*([.#][\w\s.#-]{1,400})")
_STYLE_BLOCK = re.compile(r"(?s)<style\b(?![^>]{0,200}\b(?:scoped|module)\b).*?(?:</style>|\Z)")
_SHEET_TEXT = re.compile(r"""(?s)/\*.*?(?:\*/|\Z)|//[^\n]*|"[^"\n]*"|'[^'\n]*'|url\([^)\n]*""")
_TOKEN = re.compile(r"--[A-Za-z_][\w-]*")
_IMPORT = re.compile(
    r"""\b(?:import|export)\s+(?!type\b)((?:(?!\b(?:import|export)\b)[\w$\s{},*]){1,2000}?)\bfrom\s*["']([^"'\n]+)"""
)
_LOAD = re.compile(r"""\b(?:import|require)\s*\(\s*["']([^"'\n]+)""")


def is_unread(name: str) -> bool:
    """Whether a file of this name is worth skimming."""
    return name.endswith(UNREAD_SUFFIXES) and not _NO_PAGE.fullmatch(name)


def taken_name(export: str, specifier: str) -> str:
    """For an import. One that does not spell the export's own name goes by the last part of its specifier."""
    stem = specifier.rstrip("/").rpartition("/")[2].partition(".")[0]
    return f"from {stem}" if export in ("default", WHOLE) else f"import {export}"


def provided_name(component: str) -> str:
    """For a component that MDX shows without importing it, since a provider hands it in."""
    return f"<{component}"


def names_in(path: str, source: bytes) -> set[str]:
    if path.endswith(".json") and b"class" not in source:
        return set()
    text = _text(path, source)
    if path.endswith(_SHEET_SUFFIXES):
        return {*_selected(text), *_TOKEN.findall(text)}
    if path.endswith(".json"):
        return set(_in_tags(" ".join(re.findall(r"<[a-zA-Z][^<>]*>", text))))
    names = {*_in_tags(text), *_TOKEN.findall(text), *(taken_name(*each) for each in imports_in(path, source))}
    if path.endswith(_PROSE_SUFFIXES):
        names.update([PROSE], *map(_SHORTHAND.findall, _ATTRIBUTE_LIST.findall(text)))
    else:
        # Code may keep a class in a variable before it gives it to an element.
        names.update(f".{word}" for string in _STRING.findall(text) for word in string.split())
        names.update(*map(_selected, _STYLE_BLOCK.findall(text)))
    if path.endswith(_TERSE_SUFFIXES):
        names.update(name for head in _TERSE_HEAD.findall(text) for name in re.findall(r"[.#]?[\w-]+", head))
    if path.endswith(".mdx"):
        bound = {word for clause, _ in _IMPORT.findall(text) for word in _WORD.findall(clause)}
        names.update(provided_name(tag) for tag in _TAG.findall(text) if tag[0].isupper() and tag not in bound)
    return names


def imports_in(path: str, source: bytes) -> set[tuple[str, str]]:
    """Each export that it takes, or `WHOLE`, with the specifier."""
    text = _text(path, source) if path.endswith(_MODULE_SUFFIXES) else ""
    found = {(WHOLE, specifier) for specifier in _LOAD.findall(text)}
    for clause, specifier in _IMPORT.findall(text):
        outside, _, listed = clause.partition("{")
        entries = (entry.split() for entry in listed.partition("}")[0].split(","))
        found.update((words[0], specifier) for words in entries if words and words[0] != "type")
        if outside.strip():
            found.add((WHOLE if "*" in outside else "default", specifier))
    return found


def _text(path: str, source: bytes) -> str:
    text = source.decode(errors="replace")
    if path.endswith(".json"):
        return re.sub(r"(?i)\\u003e", ">", re.sub(r"(?i)\\u003c", "<", text)).replace('\\"', '"')
    return _CODE_SAMPLE.sub("", text) if path.endswith(_PROSE_SUFFIXES) else text


def _in_tags(text: str) -> Iterator[str]:
    for value in (*_CLASS_VALUE.findall(text), *_CLASS_DIRECTIVE.findall(text)):
        yield from (f".{word}" for word in (*_WORD.findall(value), *value.lstrip("\"'").split()))
    yield from (f"#{name}" for name in _ID.findall(text))
    yield from _TAG.findall(text)


def _selected(sheet: str) -> list[str]:
    return _SHORTHAND.findall(_SHEET_TEXT.sub("", sheet))
