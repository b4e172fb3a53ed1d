"""Choose a file's writer by its suffix."""

import os
from importlib import import_module

from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.writers.base import Writer

# suffix: (module, class). A module is imported only when a file needs it.
_WRITERS = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"), ("jsx", "JsxWriter")),
    **dict.fromkeys((".html", ".htm"), ("html", "HtmlWriter")),
    ".json": ("json_data", "JsonWriter"),
    ".py": ("python", "PythonWriter"),
}


def writer_for(draft: Draft) -> Writer:
    module, name = _WRITERS.get(os.path.splitext(draft.path)[1].lower(), ("base", "Writer"))
    writer: Writer = getattr(import_module(f"scopekit.codemod.writers.{module}"), name)(draft)
    return writer
