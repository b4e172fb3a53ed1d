"""The session file and the telemetry log.

Invariant: each step is on disk before it is answered. A session's id is never reused, and a closed one takes no event.
"""

import json
import re
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from live.variants.stores import read_store, write_store
from scopekit.design_space.events import now
from scopekit.errors import Refused, ScopekitError
from scopekit.transaction.files import locked, private_folder

VERSION = "47.0"
TELEMETRY_VERSION = 1
MAX_TELEMETRY_BYTES = 64 * 1024

Kind = Literal["pick", "generate", "accept", "discard"]
Status = Literal["in_progress", "completed", "abandoned"]


class Event(BaseModel):
    model_config = ConfigDict(extra="allow")

    kind: Kind
    at: str


class SessionFile(BaseModel):
    schema_version: str = VERSION
    session_id: str
    status: Status = "in_progress"
    started_at: str
    ended_at: str | None = None
    events: list[Event] = []
    url: str = ""
    dev_server: Any = None


class Session:
    def __init__(self, root: str, file: SessionFile) -> None:
        self.root = root
        self.file = file
        self.id = file.session_id

    @classmethod
    def open(cls, root: str, url: str, dev_server: object) -> Self:
        started = now()
        stem = "session-" + re.sub("[^a-z0-9]+", "-", f"{started[:19]}z".lower())
        with locked(root, "live-sessions"):
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(name for name in names if not _path(root, name).exists())
            session = cls(root, SessionFile(session_id=name, started_at=started, url=url, dev_server=dev_server))
            session._save()
        return session

    @classmethod
    def resume(cls, root: str, name: str) -> Self:
        file = read_store(_path(root, name), SessionFile, VERSION)
        if file is None:
            raise ScopekitError("no-session", f"There is no session {name}. `scopekit live sessions` lists them.")
        if file.status != "in_progress":
            raise Refused("session-closed", f"{name} is {file.status}, so it cannot be resumed. Start a new session.")
        return cls(root, file.model_copy(update={"session_id": name}))

    def record(self, kind: Kind, summary: dict[str, Any], **details: object) -> None:
        """Save a step. `details` are what a resume needs; only the summary goes to telemetry."""
        if self.file.status != "in_progress":
            raise Refused("session-closed", f"{self.id} is {self.file.status}. Start a new session.")
        self.file.events.append(Event.model_validate({"kind": kind, "at": now(), **summary, **details}))
        self._save()
        self.log(kind, summary)

    def amend(self, table: str, key: str, value: str) -> None:
        """Add to the last step something that came after it."""
        extra = self.file.events[-1].model_extra
        assert extra is not None
        extra.setdefault(table, {})[key] = value
        self._save()

    def log(self, stage: Kind | Literal["boot", "postcheck"], payload: dict[str, Any]) -> None:
        version = {"version": TELEMETRY_VERSION}  # In the payload, because the line's schema allows no further key.
        event = {"type": f"live_{stage}", "timestamp": now(), "sessionId": self.id, "payload": payload | version}
        line = json.dumps(event, separators=(",", ":"))
        if len(line) >= MAX_TELEMETRY_BYTES:
            line = json.dumps(event | {"payload": version, "_truncated": True}, separators=(",", ":"))
        with Path(private_folder(self.root, "telemetry"), "events.jsonl").open("ab") as log:
            log.write(f"{line}\n".encode())

    def undecided(self) -> list[dict[str, Any]]:
        """The last pick and its last variants, unless an accept or a discard came after them."""
        steps: list[dict[str, Any]] = []
        for event in self.file.events:
            if event.kind == "pick":
                steps = [event.model_dump()]
            else:
                steps = [steps[0], event.model_dump()] if steps and event.kind == "generate" else []
        return steps

    def attachments(self) -> Path:
        return _path(self.root, self.id).with_suffix("")

    def close(self, status: Status = "completed") -> None:
        self.file.status, self.file.ended_at = status, now()
        self._save()

    def _save(self) -> None:
        private_folder(self.root, "live-sessions")
        write_store(_path(self.root, self.id), self.file, end="\n")


def list_sessions(root: str) -> list[dict[str, Any]]:
    """Newest first. A file that cannot be read is left out."""
    found = []
    for path in sorted(_path(root, "any").parent.glob("*.json")):
        try:
            file = read_store(path, SessionFile, VERSION)
        except ScopekitError:
            continue
        if file:
            last = (
                file.events[-1].model_dump(exclude={"evidence", "report", "page", "pin", "specs"})
                if file.events
                else None
            )
            found.append(
                {"sessionId": path.stem, "status": file.status, "started_at": file.started_at, "lastEvent": last}
            )
    return sorted(found, key=lambda session: str(session["started_at"]), reverse=True)


def _path(root: str, name: str) -> Path:
    if name in ("", ".", "..") or re.search(r"[/\\\0]", name):
        raise ScopekitError("bad-session", f"{name!r} is not a session's id. `scopekit live sessions` lists them.")
    return Path(root, ".design", "live-sessions", f"{name}.json")
