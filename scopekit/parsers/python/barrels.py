"""Read a module that only passes names on, as a package's `__init__.py` often does, without parsing it."""

from __future__ import annotations

import re

from scopekit.parsers.summary import Expr, Import, Summary

_IDLE = re.compile(rb"#.*|(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|\\\r?\n|\A\xef\xbb\xbf")
_IMPORT = re.compile(r"^from +([\w.]+) +import\b *(?:\(([^()]*)\)|([\w *,]+))", re.MULTILINE)
_DUNDER = re.compile(r"^__\w+__ *= *(?:[\[(][^\[\]()]*[\])]|.*)", re.MULTILINE)


def summarize_barrel(source: bytes) -> Summary:
    """Empty if the module does anything else, since that may rebind a name."""
    text = _IDLE.sub(b"", source).decode(errors="replace")
    if _DUNDER.sub("", _IMPORT.sub("", text)).strip():
        return Summary()
    exports: dict[str, Expr] = {}
    modules, stars = [], []
    for module, bracketed, bare in _IMPORT.findall(text):
        modules.append(module)
        for words in filter(None, map(str.split, (bracketed or bare).split(","))):
            if words == ["*"]:
                stars.append(module)
            else:
                exports[words[-1]] = Import(module, words[0])
    return Summary(exports=exports, reexports=tuple(stars), imports=tuple(dict.fromkeys(modules)))
