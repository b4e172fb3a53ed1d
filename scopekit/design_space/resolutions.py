"""Remember which comments were resolved, because an open host tab writes its stale copy back as open.

Invariant: a comment counts as resolved only while it reads as it did then. Editing or resending it opens it again.
"""

from __future__ import annotations

from scopekit.design_space import layout
from scopekit.design_space.files import DesignFiles, read_document, write_file
from scopekit.design_space.models import Document, Json, is_open
from scopekit.transaction.files import private_folder
from scopekit.transaction.journal import require_version

VERSION = 1
RESOLVED_KEYS = ("status", "sentToAgent", "resolvedAt", "resolvedBy")
HUMAN_KEYS = ("createdAt", "text", "sentAt")


class Resolutions(Document):
    version: int
    comments: dict[str, Json]


def restore(files: DesignFiles, comments: list[Json]) -> bool:
    """Resolve again what the tab has reopened. Returns whether there was any."""
    remembered, found = _read(files), False
    for comment in comments:
        record = remembered.get(comment["id"])
        if record and is_open(comment) and all(comment.get(key) == record.get(key) for key in HUMAN_KEYS):
            comment.update({key: record[key] for key in RESOLVED_KEYS if key in record})
            found = True
    return found


def remember(files: DesignFiles, comments: list[Json]) -> None:
    if not files.hosted:
        return
    records = {
        comment["id"]: {key: comment[key] for key in (*RESOLVED_KEYS, *HUMAN_KEYS) if key in comment}
        for comment in comments
        if not is_open(comment)
    }
    if records != _read(files):
        private_folder(files.root, "resolved")
        write_file(files.root, _path(files), layout.encode_json({"version": VERSION, "comments": records}))


def _path(files: DesignFiles) -> str:
    return f".design/resolved/{files.name}.json"


def _read(files: DesignFiles) -> dict[str, Json]:
    document = read_document(files.root, _path(files), Resolutions)[1] or {"version": VERSION, "comments": {}}
    require_version(_path(files), document["version"], VERSION)
    records: dict[str, Json] = document["comments"]
    return records
