"""The writer for JSON, which pages import as data."""

import json

from scopekit.codemod.writers.base import Writer
from scopekit.errors import Refused


class JsonWriter(Writer):
    def set_literal(self, start: int, end: int, text: str) -> int:
        if self.draft.source[start : start + 1] != b'"':
            raise Refused("computed-text", f"The value at {self.draft.where(start)} is not a string.")
        self.draft.splice(start, end, json.dumps(text, ensure_ascii=False))
        return start
