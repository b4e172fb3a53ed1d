"""What a page may ask of a design's files.

Invariant: a page sends one change, never a file, and text that it replaces must still be what the page showed. So a
stale tab cannot overwrite anything. Every tab has the new state before the one that asked has its answer.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from pydantic import Base64Bytes, BaseModel, validate_call

from live.review.history import Direction, History, Section, Slot, effect
from live.review.inspection import inspect
from live.review.mirror import Mirror
from live.server.hints import in_project
from live.server.hub import Hub, Message
from scopekit.api.designs import Promotion
from scopekit.design_space.models import Json
from scopekit.design_space.store import DesignStore
from scopekit.errors import Refused


def install(hub: Hub) -> None:
    history = History()
    mirror = Mirror(hub, history)

    def answer(name: str, data: Message) -> object:
        # A change goes to the design that the tab was showing, even if another has just become active.
        desk = Desk(hub, hub.project.design(data.pop("design", None)), history)
        try:
            result = changes[name](desk, **data)
        finally:
            mirror.publish()
        return result.model_dump(mode="json") if isinstance(result, BaseModel) else result

    changes = {name: validate_call(method) for name, method in vars(Desk).items() if not name.startswith("_")}
    for name in changes:
        hub.on(f"review.{name}", partial(answer, name))
    hub.on("review.state", lambda _: mirror.state())
    hub.background(mirror.follow)


class Desk:
    """Each public method is a message."""

    def __init__(self, hub: Hub, store: DesignStore, history: History) -> None:
        self._project = hub.project
        self._store = store
        self._history = history

    def add_comment(self, text: str, contexts: list[Json], send: bool) -> str:
        return str(self._store.add_comment(text, [self._in_project(each) for each in contexts], send)["id"])

    def update_comment(self, comment: str, text: str, was: str | None) -> None:
        # Not under the design's lock: the store asks for the graph, which must never wait behind that lock.
        _require_unchanged(self._store.comment(comment).get("text"), was, "This comment")
        self._store.update_comment(comment, text)

    def send_comment(self, comment: str) -> None:
        self._store.send_comment(comment)

    def resolve_comment(self, comment: str) -> None:
        self._store.resolve_comments([comment], by="user")

    def delete_comment(self, comment: str) -> None:
        self._store.delete_comment(comment)

    def inspect(self, evidence: Json, properties: list[str], width: int, states: list[str]) -> Json:
        with self._project.fresh() as graph:
            return inspect(graph, in_project(graph.root, evidence), properties, width, states)

    def override(self, ref: str, patch: Json, was: dict[Literal["cssText", "textContent"], str | None]) -> None:
        with self._history.recording(self._store, Slot("byRef", ref)) as entry:
            for key, shown in was.items():
                _require_unchanged((entry or {}).get(key), shown, "This text")
            self._store.set_override(ref, self._in_project(patch))

    def discard(self, section: Section, key: str, was: Json) -> None:
        slot = Slot(section, key)
        with self._history.recording(self._store, slot) as entry:
            _require_unchanged(effect(entry), effect(was), "This override")
            slot.write(self._store, None)

    def travel(self, direction: Direction) -> None:
        self._history.travel(self._store, direction)

    def snapshot(self, text: str) -> None:
        self._store.write_snapshot(text)

    def plan_overrides(self, refs: list[str], sightings: dict[str, Json]) -> Promotion:
        """`sightings` describe elements as they are now, since source may have changed after they were edited."""
        with self._store.locked():
            for ref, sighting in sightings.items():
                if ref in self._store.overrides()["byRef"]:
                    self._store.set_override(ref, self._in_project(sighting))
        return self._project.promote(self._store.name, refs=refs, dry_run=True)

    def promote_overrides(self, refs: list[str], diff: str) -> None:
        done = self._promote_as_shown("overrides", partial(self._project.promote, self._store.name, refs=refs), diff)
        self._history.forget(self._store, {each.ref for each in done.promoted})

    def plan_tweaks(self) -> Promotion:
        return self._project.promote_tweaks(self._store.name, dry_run=True)

    def promote_tweaks(self, diff: str) -> None:
        self._promote_as_shown("tweaks", partial(self._project.promote_tweaks, self._store.name), diff)

    def revert(self, transaction: str) -> None:
        self._project.revert(transaction)
        self._history.receipt = None

    def tweak(self, values: Json) -> None:
        self._store.merge_tweaks(values)
        self._history.receipt = None

    def reset_tweaks(self) -> None:
        self._store.reset_tweaks()

    def answer(self, answers: Json, asked_at: str | None) -> None:
        self._store.answer_questions(answers, asked_at)

    def dismiss(self, reason: Literal["user", "idle"], asked_at: str | None) -> None:
        self._store.dismiss_questions(reason, asked_at)

    def upload(self, question: str, name: str, content: Base64Bytes) -> str:
        return self._store.save_upload(question, name, content)

    def _promote_as_shown(self, part: str, promote: Callable[..., Promotion], diff: str) -> Promotion:
        if promote(dry_run=True).diff != diff:
            raise Refused("stale-diff", "The files have changed since this diff was made, so nothing was written.")
        done = promote()
        if done.transaction:
            self._history.receipt = {"part": part, "transaction": done.transaction, "diff": done.diff}
        return done

    def _in_project(self, holder: Json) -> Json:
        evidence = holder.get("evidence")
        return holder | {"evidence": in_project(self._store.root, evidence)} if isinstance(evidence, dict) else holder


def _require_unchanged(current: Any, shown: Any, subject: str) -> None:
    if current != shown:
        raise Refused("changed-elsewhere", f"{subject} has just been changed elsewhere. Do it again to replace that.")
