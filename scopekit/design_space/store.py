"""One design's comments, questions, overrides and tweaks, for the agent's side and the person's.

Invariant: each change reads the file afresh under the lock, touches only its own keys, and is on disk before its
event is. A change that changes nothing writes and logs nothing. The graph is never asked for under the design lock.
"""

from __future__ import annotations

import copy
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from scopekit.design_space import host_tab, layout, markdown, models, resolutions
from scopekit.design_space.events import now
from scopekit.design_space.files import DesignFiles, read_document
from scopekit.design_space.models import Json, is_open
from scopekit.errors import Refused, ScopekitError
from scopekit.guard.active import clear_scope, load_scope
from scopekit.transaction.change import Change

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

Fresh = Callable[[], AbstractContextManager["Graph"]]
MAX_UPLOAD_BYTES = 10 * 1024 * 1024


class DesignStore(DesignFiles):
    def __init__(self, root: str, name: str | None = None, fresh: Fresh | None = None) -> None:
        super().__init__(root, name)
        self.fresh = fresh or self._open_graph

    def _open_graph(self) -> AbstractContextManager[Graph]:
        from scopekit.graph.project import Graph

        return nullcontext(Graph(self.root))

    # Comments

    def comments_file(self) -> Json:
        document: Json = self.read("comments.json", models.Comments) or {}
        resolutions.restore(self, document.setdefault("comments", []))
        return document

    def comments(self) -> list[Json]:
        return list(self.comments_file()["comments"])

    def comment(self, comment_id: str) -> Json:
        return self._find(self.comments(), comment_id)

    def add_comment(self, text: str, contexts: Sequence[Json], send: bool = False) -> Json:
        refs = [context.get("ref") for context in contexts]
        with self._editing_comments() as (comments, events):
            taken, number = {comment["id"] for comment in comments}, time.time_ns() // 1_000_000
            while f"c-{number}" in taken:
                number += 1
            comment: Json = {"sentToAgent": send, "id": f"c-{number}", "createdAt": now(), "status": "open"}
            comment |= {"anchor": next(iter(refs), None), "context": next(iter(contexts), None)}
            comment |= {"contexts": list(contexts), "text": _comment_text(text)} | ({"sentAt": now()} if send else {})
            comments.append(comment)
            events["comment.added"] = {"commentId": comment["id"], "refs": [ref for ref in refs if ref]}
            if send:
                events["comment.sent"] = {"commentId": comment["id"]}
        return comment

    def update_comment(self, comment_id: str, text: str) -> Json:
        with self._editing_comments() as (comments, events):
            comment = self._find(comments, comment_id)
            if comment.get("text") != _comment_text(text):
                comment["text"] = _comment_text(text)
                events["comment.updated"] = {"commentId": comment_id}
        return comment

    def send_comment(self, comment_id: str) -> Json:
        """Put a comment in the inbox. Sending a resolved one opens it again."""
        with self._editing_comments() as (comments, events):
            comment = self._find(comments, comment_id)
            comment.update(status="open", sentToAgent=True, sentAt=now())
            for key in ("resolvedAt", "resolvedBy"):
                comment.pop(key, None)
            events["comment.sent"] = {"commentId": comment_id}
        return comment

    def delete_comment(self, comment_id: str) -> None:
        with self._editing_comments() as (comments, events):
            comments.remove(self._find(comments, comment_id))
            events["comment.deleted"] = {"commentId": comment_id}

    def resolve_comments(self, ids: Sequence[str] | None = None, by: str = "agent") -> list[str]:
        """Resolve these comments, or all open ones for None. Returns the ids that were open."""
        with self._editing_comments() as (comments, events):
            chosen = comments if ids is None else [self._find(comments, each) for each in dict.fromkeys(ids)]
            resolved = [comment for comment in chosen if is_open(comment)]
            for comment in resolved:
                comment.update(status="resolved", resolvedAt=now(), resolvedBy=by, sentToAgent=False)
            if resolved:
                events["comment.resolved"] = {"commentIds": [comment["id"] for comment in resolved]}
        return [comment["id"] for comment in resolved]

    def _find(self, comments: list[Json], comment_id: str) -> Json:
        for comment in comments:
            if comment["id"] == comment_id:
                return comment
        raise Refused("unknown-comment", f"{self.name} has no comment {comment_id}, so nothing was changed.")

    @contextmanager
    def _editing_comments(self) -> Iterator[tuple[list[Json], dict[str, Json]]]:
        events: dict[str, Json] = {}
        with self.locked():
            document = self.comments_file()
            yield document["comments"], events
            if not events:
                return
            models.require(models.Comments, document)
            self.write("comments.json", document)
            resolutions.remember(self, document["comments"])
        try:
            self._release_scope(events)
        finally:
            self._publish(events)

    def _release_scope(self, events: dict[str, Json]) -> None:
        """A scope that was set from a comment ends with it."""
        ended = events.get("comment.resolved", {}).get("commentIds", [])
        ended = [*ended, *events.get("comment.deleted", {}).values()]
        if ended and (scope := load_scope(self.root)) and scope.comment in ended:
            clear_scope(self.root)

    def _publish(self, events: dict[str, Json]) -> None:
        try:
            self.export()
        finally:
            for kind, details in events.items():
                self.log(kind, **details)

    def export(self) -> str:
        """Rewrite the three files that are derived from comments and answers. Returns the feedback."""
        from scopekit.design_space.sources import Sources

        with self.fresh() as graph, self.locked():
            document = self.read("comments.json", models.Comments) or {}
            comments, sources = document.get("comments", []), Sources(graph, self.name)
            if resolutions.restore(self, comments):
                self.write("comments.json", document)
            try:
                questions = self.questions()
            except ScopekitError as error:
                questions = {"problem": error.message}
            feedback = markdown.feedback(self.name, comments, questions, sources.blocks)
            self.write_text("agent-feedback.md", feedback)
            self.write("agent-inbox.json", inbox_of(comments, now()))
            self.write_text("agent-inbox.md", markdown.inbox(self.name, comments, sources.blocks))
        return feedback

    # Questions

    def questions(self) -> Json | None:
        document: Json | None = self.read("questions.json", models.Questions)
        return document

    def ask(self, payload: Any = None, show: bool = True) -> Json:
        """Replace the questions and open the modal. With no payload, ask the stored set again."""
        with self.locked():
            stored = self.questions()
            given = {"questions": payload} if isinstance(payload, list) else stored if payload is None else payload
            models.require(models.Questions, given or {})
            if not given or not given.get("questions"):
                raise ScopekitError("bad-input", 'questions ask requires a non-empty "questions" array')
            ids = [question.get("id") for question in given["questions"]]
            if not all(ids) or len(set(ids)) < len(ids):
                raise ScopekitError(
                    "bad-input", "Each question needs an `id` of its own; its answer is filed under it."
                )
            document: Json = {
                "title": given.get("title") or "Refinement questions",
                "status": "pending",
                "trigger": "open" if show else None,
                "questions": given["questions"],
                "answers": (payload is not None and given.get("answers")) or {},
                "askedAt": now(),
            }
            outcome = ("answeredAt", "dismissedAt", "dismissReason", "collectedAt")
            document |= {key: value for key, value in given.items() if key not in (*document, *outcome)}
            self.write("questions.json", document)
            if show:
                self.log("questions.opened", trigger="open")
        return document

    def answer_questions(self, answers: Mapping[str, Any], asked_at: str | None = None) -> Json:
        document = self._close_questions(asked_at, status="answered", answers=answers, answeredAt=now())
        self._publish({"questions.answered": {"answers": answers}})
        return document

    def dismiss_questions(self, reason: str = "user", asked_at: str | None = None) -> Json:
        with self.locked():
            document = self._close_questions(asked_at, status="dismissed", dismissedAt=now(), dismissReason=reason)
            self.log("questions.dismissed", reason=reason)
        return document

    def collect_outcome(self, outcome: Json) -> None:
        """Note that the agent has had this answer or dismissal, so that no later wait returns it."""
        with self.locked():
            if "askedAt" in outcome and self.questions() == outcome:
                self.write("questions.json", outcome | {"collectedAt": now()})

    def _close_questions(self, asked_at: str | None, **outcome: object) -> Json:
        with self.locked():
            document = self.questions()
            if not document or document.get("status") != "pending":
                raise Refused("no-questions", "No questions are waiting for an answer.")
            if asked_at is not None and document.get("askedAt") != asked_at:
                raise Refused("stale-questions", "Those questions have been replaced by newer ones.")
            document.update(trigger=None, questions=models.normal_questions(document), **outcome)
            models.require(models.Questions, document)
            self.write("questions.json", document)
        return document

    def save_upload(self, question_id: str, filename: str, data: bytes) -> str:
        """Keep the answer to a `file` question. Returns its path from the design's folder."""
        if len(data) > MAX_UPLOAD_BYTES:
            raise ScopekitError("too-large", f"{filename} is over {MAX_UPLOAD_BYTES >> 20} MB. Choose a smaller file.")
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", question_id)[:60]
        extension = re.sub(r"[^A-Za-z0-9]", "", os.path.splitext(filename)[1])[:10] or "bin"
        file = f"uploads/{stem}-{time.time_ns() // 1_000_000}.{extension}"
        self.write_bytes(file, data)
        return file

    # Overrides

    def overrides(self) -> Json:
        document: Json = self.read("overrides.json", models.Overrides) or {}
        document["byRef"] = document.get("byRef") or {}
        return document

    def set_override(self, ref: str, patch: Mapping[str, Any]) -> Json | None:
        """Merge `patch` into an entry. None deletes a key, and an entry that is left with no effect is removed."""
        models.require(models.Override, dict(patch))
        with self.locked():
            document = self.overrides()
            old = document["byRef"].get(ref)
            entry = {key: value for key, value in {**(old or {}), **patch}.items() if value is not None}
            entry["styles"] = _merged_styles((old or {}).get("styles"), patch.get("styles", {}))
            new = entry if has_effect(entry) else None
            if new != old:
                if new is None:
                    del document["byRef"][ref]
                else:
                    document["byRef"][ref] = new
                self.write("overrides.json", document)
                self.log("override.updated", ref=ref, keys=list(entry["styles"]))
        return new

    def replace_overrides(self, document: Json) -> None:
        models.require(models.Overrides, document)
        with self.locked():
            path, saving = f"{self.prefix}overrides.json", host_tab.saving_folder(self.root)
            old = read_document(self.root, path, models.Overrides)[0]
            self.write("overrides.json", document)
            host_tab.reload_tab(self.root)
            host_tab.outlast(self.root, saving, [Change(path, old, layout.encode_json(document))])

    # Tweaks and the snapshot

    @property
    def defaults_file(self) -> str:
        """An app under review may keep its defaults in its root, where they can be committed."""
        beside = self.hosted or os.path.exists(self.path("tweaks.defaults.json"))
        return f"{self.prefix if beside else ''}tweaks.defaults.json"

    @property
    def defaults_path(self) -> str:
        return os.path.normpath(os.path.join(self.root, self.defaults_file))

    def tweaks(self) -> Json:
        defaults = read_document(self.root, self.defaults_file, models.Tweaks)[1] or {}
        saved = self.read("tweaks.json", models.Tweaks) or {}
        return {"defaults": defaults, "saved": saved, "merged": copy.deepcopy(defaults | saved)}

    def merge_tweaks(self, values: Json) -> Json:
        """Save changed values. `tweaks.json` holds only those that differ from their defaults."""
        models.require(models.Tweaks, values)
        with self.locked():
            tweaks = self.tweaks()
            defaults, saved = tweaks["defaults"], tweaks["saved"] | values
            for key, value in values.items():
                # Python takes True for 1, and JSON does not.
                if (
                    key in defaults
                    and value == defaults[key]
                    and isinstance(value, bool) == isinstance(defaults[key], bool)
                ):
                    del saved[key]
            self.write("tweaks.json", saved)
            return self.tweaks()

    def reset_tweaks(self) -> Json:
        with self.locked():
            if self.tweaks()["saved"]:
                self.write("tweaks.json", {})
            return self.tweaks()

    def write_snapshot(self, text: str) -> None:
        self.write_text("dom-snapshot.txt", text)


def inbox_of(comments: list[Json], updated_at: str | None) -> Json:
    sent = [comment for comment in comments if is_open(comment) and comment.get("sentToAgent")]
    return ({"updatedAt": updated_at} if updated_at else {}) | {"count": len(sent), "comments": sent}


def is_set(value: object) -> bool:
    """The host skips a style whose value is null or blank."""
    return value is not None and bool(str(value).strip())


def has_effect(entry: Json) -> bool:
    values = [*(entry.get("styles") or {}).values(), entry.get("cssText")]
    return entry.get("textContent") is not None or any(map(is_set, values))


def _merged_styles(old: Json | None, patch: Mapping[str, Any] | None) -> Json:
    return {} if patch is None else {key: value for key, value in {**(old or {}), **patch}.items() if is_set(value)}


def _comment_text(text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise ScopekitError("bad-input", "A comment needs some text.")
    return text.strip()
