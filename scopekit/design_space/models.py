"""The shapes of Design Space's files.

Invariant: a model accepts whatever the host writes and keeps the keys that it does not know. The store checks a
document against its model but edits the document itself, so key order and absent keys survive a write too.
"""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, RootModel, ValidationError
from pydantic.alias_generators import to_camel

from scopekit.errors import ScopekitError

Json = dict[str, Any]
Styles = dict[str, str | int | float | None]


class Document(BaseModel):
    model_config = ConfigDict(
        extra="allow", strict=True, alias_generator=to_camel, serialize_by_alias=True, defer_build=True
    )


class Context(Document):
    """What the browser noted about one element of a comment."""

    ref: str | None = None
    anchor: str | None = None
    react: str | None = None
    source: str | None = None
    dom: str | None = None
    tag: str | None = None
    text: str | None = None
    artboard_id: str | None = None
    section_id: str | None = None
    artboard_label: str | None = None
    rich: list[str] | None = None
    evidence: Json | None = None


class Comment(Document):
    id: str
    text: str | None = None
    status: str | None = None
    sent_to_agent: bool | None = False
    created_at: str | None = None
    anchor: str | None = None
    context: Context | None = None
    contexts: list[Context] | None = None
    sent_at: str | None = None
    resolved_at: str | None = None
    resolved_by: str | None = None


class Comments(Document):
    comments: list[Comment] = []


class Inbox(Comments):
    updated_at: str | None = None
    count: int = 0


class Override(Document):
    styles: Styles | None = None
    css_text: str | None = None
    text_content: str | None = None
    evidence: Json | None = None
    reach: Literal["instance", "all"] | None = None
    width: int | None = None
    promoted_text: str | None = None


class Component(Document):
    name: str | None = None
    source: str | None = None
    tag: str | None = None
    key: str | None = None


class ComponentOverride(Document):
    styles: Styles | None = None
    css_text: str | None = None
    component: Component | None = None


class Overrides(Document):
    by_ref: dict[str, Override] | None = None
    canvas: Styles | None = None
    components: dict[str, ComponentOverride] | None = None


class Question(Document):
    id: str | None = None
    title: str | None = None
    prompt: str | None = None
    subtitle: str | None = None
    kind: str | None = None
    type: str | None = None
    options: list[Any] | None = None
    multi: bool | None = None


class Questions(Document):
    title: str | None = None
    status: str | None = None
    trigger: str | None = None
    questions: list[Question] = []
    answers: Json | None = None
    asked_at: str | None = None
    answered_at: str | None = None
    dismissed_at: str | None = None
    dismiss_reason: str | None = None


class Event(Document):
    at: str
    type: str
    design: str | None = None


class Tweaks(RootModel[Json]):
    model_config = ConfigDict(defer_build=True)


class Section(Document):
    title: str | None = None
    labels: dict[str, str] | None = None
    order: list[str] | None = None
    hidden: list[str] | None = None
    src_key: str | None = None


class CanvasState(Document):
    sections: dict[str, Section] = {}


class Meta(Document):
    title: str | None = None
    description: str | None = None


def fault(model: type[BaseModel], document: object) -> str | None:
    """Where and how a document departs from its model, if it does."""
    try:
        model.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        message = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        return f"{'.'.join(map(str, first['loc'])) or 'the top level'}: {message}"
    return None


def require(model: type[BaseModel], document: object) -> None:
    if problem := fault(model, document):
        raise ScopekitError("bad-input", f"These are not valid {model.__name__.lower()} ({problem}).")


def is_open(comment: Json) -> bool:
    return comment.get("status") != "resolved"


def contexts_of(comment: Json) -> list[Json]:
    return comment.get("contexts") or ([comment["context"]] if comment.get("context") else [])


def normal_questions(document: Json) -> list[Json]:
    """The questions as the modal shows them: legacy spellings understood, and those without an id dropped."""
    found = []
    for question in document.get("questions", []):
        if not question.get("id"):
            continue
        normal = dict(question)
        if not normal.get("kind"):
            legacy = question.get("type")
            normal["kind"] = "freeform" if legacy == "text" else "text-options"
            if legacy in ("multi", "single"):
                normal["multi"] = legacy == "multi"
        normal["title"] = question.get("title") or question.get("prompt") or question["id"]
        normal["options"] = question.get("options") or []
        found.append(normal)
    return found
