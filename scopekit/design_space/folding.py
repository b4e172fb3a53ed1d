"""Fold a design's saved tweaks into its defaults.

Invariant: the merged values are the same before and after, and the defaults keep every byte but the changed values.
"""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8

from scopekit.design_space import layout, models
from scopekit.design_space.commit import commit
from scopekit.design_space.files import read_document
from scopekit.design_space.models import Json
from scopekit.design_space.store import DesignStore
from scopekit.parsers.positions import position_at
from scopekit.transaction.change import Change

_GAP = re.compile(r"[\s{,]*")


def fold_tweaks(store: DesignStore, dry_run: bool = False) -> Json:
    store.require()
    saved_file = f"{store.prefix}tweaks.json"
    with store.planning(dry_run):
        old_saved, saved = read_document(store.root, saved_file, models.Tweaks)
        if not saved:
            return {"transaction": None, "diff": "", "promoted": [], "skipped": []}
        old, defaults = read_document(store.root, store.defaults_file, models.Tweaks)
        new = spliced(old, saved) if old and defaults else layout.encode_json(saved)
        source = [Change(store.defaults_file, old, new)]
        result = commit(store, None, source, [Change(saved_file, old_saved, b"{}\n")], "promote tweaks", dry_run)
    text = new.decode()
    lines = {key: position_at(new, len(text[:start].encode()))[0] for key, (_, start, _) in _members(text).items()}
    promoted = [{"ref": key, "file": store.defaults_file, "line": lines[key]} for key in saved]
    return result | {"promoted": promoted, "skipped": []}


def _members(text: str) -> dict[str, tuple[int, int, int]]:
    """Where each key of a JSON object starts, and where its value starts and ends."""
    decode = json.JSONDecoder().raw_decode

    def skip(at: int) -> int:
        return gap.end() if (gap := _GAP.match(text, at)) else at

    members = {}
    at = skip(text.index("{"))
    while text[at] != "}":
        key, after_key = decode(text, at)
        after_colon = text.index(":", after_key) + 1
        start = len(text) - len(text[after_colon:].lstrip())
        end = decode(text, start)[1]
        members[key] = (at, start, end)
        at = skip(end)
    return members


def spliced(content: bytes, values: Json) -> bytes:
    text = content.removeprefix(BOM_UTF8).decode()
    members, old = _members(text), json.loads(text)
    first_key, last_end = min(span[0] for span in members.values()), max(span[2] for span in members.values())
    lead = text[text.index("{") + 1 : first_key]  # The line break and indentation before a key, if any.

    def spelled(value: object) -> str:
        indent = lead.rpartition("\n")[2] if "\n" in lead and isinstance(value, dict) else None
        return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", lead)

    added = "".join(f",{lead or ' '}{spelled(key)}: {spelled(values[key])}" for key in values if key not in members)
    changed = [key for key in values if key in members and json.dumps(values[key]) != json.dumps(old[key])]
    edits = [(last_end, last_end, added), *((*members[key][1:], spelled(values[key])) for key in changed)]
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return (BOM_UTF8 if content.startswith(BOM_UTF8) else b"") + text.encode(errors="backslashreplace")
