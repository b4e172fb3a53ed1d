"""Undo and redo for overrides. It is kept by the server, so it outlives a reload and is the same in every tab.

Invariant: a step is taken back only while its override is as the step left it, so an outside change is never undone.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from scopekit.design_space.models import Json
from scopekit.design_space.store import DesignStore
from scopekit.errors import Refused

MAX_STEPS = 200
Direction = Literal["undo", "redo"]
Section = Literal["byRef", "components", "canvas"]


class Slot(NamedTuple):
    """Where one override stands in `overrides.json`. The canvas has one, under the key `canvas`."""

    section: Section
    key: str

    def read(self, store: DesignStore) -> Json | None:
        found = store.overrides().get(self.section) or {}
        return (found if self.section == "canvas" else found.get(self.key)) or None

    def write(self, store: DesignStore, entry: Json | None) -> None:
        with store.locked():
            document = store.overrides()
            if self.section == "canvas":
                store.write("overrides.json", document | {"canvas": entry or {}})
                store.log("canvas.updated", keys=list(entry or ()))
                return
            entries = (document.get(self.section) or {}) | {self.key: entry}
            kept = {key: each for key, each in entries.items() if each is not None}
            store.write("overrides.json", document | {self.section: kept})
            keys = list((entry or {}).get("styles") or ())
            if self.section == "byRef":
                store.log("override.updated", ref=self.key, keys=keys)
            else:
                name = self.key.partition("|")[0]
                store.log("componentOverride.updated", componentKey=self.key, componentName=name, keys=keys)


class Step(NamedTuple):
    slot: Slot
    before: Json | None
    after: Json | None


def effect(entry: Json | None) -> Json:
    """An entry without what only says which element it is on."""
    return {key: value for key, value in (entry or {}).items() if key not in ("evidence", "fingerprint", "width")}


class History:
    def __init__(self) -> None:
        self._steps: defaultdict[tuple[str, Direction], deque[Step]] = defaultdict(lambda: deque(maxlen=MAX_STEPS))
        self.receipt: Json | None = None
        """The promotion that a panel offers to undo, until the next change. Its write may well reload the page."""

    def depths(self, store: DesignStore) -> dict[str, int]:
        return {"undo": len(self._steps[store.name, "undo"]), "redo": len(self._steps[store.name, "redo"])}

    @contextmanager
    def recording(self, store: DesignStore, slot: Slot) -> Iterator[Json | None]:
        """Hold the files still and give the entry. What the caller does to it becomes one step."""
        with store.locked():
            before = slot.read(store)
            yield before
            after = slot.read(store)
        if effect(before) != effect(after):
            self._steps[store.name, "undo"].append(Step(slot, before, after))
            self._steps[store.name, "redo"].clear()
            self.receipt = None

    def travel(self, store: DesignStore, direction: Direction) -> None:
        steps = self._steps[store.name, direction]
        if not steps:
            return
        with store.locked():
            slot, before, after = steps[-1]
            current = slot.read(store)
            if effect(current) != effect(after):
                self.forget(store, {slot.key})
                raise Refused("changed-elsewhere", "That override has since been changed elsewhere, so it was kept.")
            slot.write(store, before)
        steps.pop()
        self._steps[store.name, "redo" if direction == "undo" else "undo"].append(Step(slot, current, before))

    def forget(self, store: DesignStore, keys: set[str]) -> None:
        for steps in (self._steps[store.name, "undo"], self._steps[store.name, "redo"]):
            kept = [step for step in steps if step.slot.key not in keys]
            steps.clear()
            steps.extend(kept)
