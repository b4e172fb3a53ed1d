"""List, choose, start and check a project's designs, and keep the canvas state that they share."""

from __future__ import annotations

import html
import json
import os

from pydantic import BaseModel

from scopekit.design_space import layout, models
from scopekit.design_space.files import LOCK, DesignFiles, read_document, write_file
from scopekit.design_space.models import Json
from scopekit.errors import Refused, ScopekitError
from scopekit.transaction.change import Change, read_file
from scopekit.transaction.files import locked
from scopekit.transaction.store import apply

DOCUMENTS: dict[str, type[BaseModel]] = {
    "meta.json": models.Meta,
    "tweaks.defaults.json": models.Tweaks,
    "tweaks.json": models.Tweaks,
    "comments.json": models.Comments,
    "overrides.json": models.Overrides,
    "questions.json": models.Questions,
    "agent-inbox.json": models.Inbox,
}


def list_designs(root: str) -> list[Json]:
    active = layout.active_design(root)
    titles = {name: DesignFiles(root, name).read("meta.json", models.Meta) or {} for name in layout.design_names(root)}
    return [{"name": name, "active": name == active, "title": meta.get("title")} for name, meta in titles.items()]


def use(root: str, name: str) -> None:
    with DesignFiles(root, name).locked():
        change = _activation(root, name)
        write_file(root, change.path, change.after or b"")


def scaffold(root: str, name: str, title: str | None = None) -> Json:
    """Copy `designs/_template` to a new design and make it active, in one transaction."""
    files = DesignFiles(root, name)
    template = os.path.join(root, layout.HOSTED, "_template")
    if not files.hosted or not os.path.isdir(template):
        raise ScopekitError("no-template", f"{root} has no designs/_template to copy, or no designs/active.json.")
    if os.path.lexists(files.folder):
        raise Refused("design-exists", f"{files.prefix} exists already. Choose another name, or `use` this one.")
    changes = []
    for folder, _, names in os.walk(template):
        for file in sorted(names):
            path = os.path.relpath(os.path.join(folder, file), template).replace(os.sep, "/")
            content = (read_file(template, path) or b"").replace(b"__NAME__", name.encode())
            changes.append(
                Change(files.prefix + path, None, content.replace(b"__TITLE__", _spelled(title or name, path)))
            )
    with locked(root, LOCK):
        return {"design": name, **apply(root, [*changes, _activation(root, name)], label=f"scaffold {name}")}


def validate(root: str, name: str | None = None) -> Json:
    files = DesignFiles(root, name)
    problems = [absence] if (absence := files.absence()) else []
    if files.hosted and not problems:
        required = ("Design.jsx", "tweaks.defaults.json")
        problems += [f"{files.prefix}{file} is missing." for file in required if not os.path.isfile(files.path(file))]
        problems += _source_problems(files)
    for file, model in DOCUMENTS.items():
        try:
            files.read(file, model)
        except ScopekitError as error:
            problems.append(error.message)
    return {"design": files.name, "valid": not problems, "problems": problems}


def canvas_state(root: str) -> Json:
    return read_document(root, layout.CANVAS_STATE, models.CanvasState)[1] or {"sections": {}}


def set_canvas_state(root: str, state: Json) -> None:
    if not layout.is_hosted(root):
        raise ScopekitError("no-canvas", f"{root} has no designs/active.json, so it has no canvas.")
    models.require(models.CanvasState, state)
    with locked(root, LOCK):
        canvas_state(root)
        write_file(root, layout.CANVAS_STATE, layout.encode_json(state))


def _activation(root: str, name: str) -> Change:
    path = f"{layout.designs_folder(root)}/active.json"
    content, document = read_document(root, path, models.Document)
    return Change(path, content, layout.encode_json((document or {}) | {"name": name}))


def _spelled(title: str, path: str) -> bytes:
    """The title as text for the kind of file that it goes into."""
    if path.endswith(".json"):
        title = json.dumps(title, ensure_ascii=False)[1:-1]
    elif path.endswith((".jsx", ".tsx", ".html")):
        # Character references read the same in an attribute and between tags.
        title = html.escape(" ".join(title.split())).translate({ord(c): f"&#{ord(c)};" for c in "{}`\\"})
    return title.encode(errors="replace")


def _source_problems(files: DesignFiles) -> list[str]:
    from scopekit.parsers.dialects import summarize

    path = f"{files.prefix}Design.jsx"
    source = read_file(files.root, path)
    if source is None:
        return []
    summary = summarize(path, source)
    problems = [f"{path}:{diagnostic.line}: {diagnostic.message}" for diagnostic in summary.diagnostics]
    return problems or ([] if "default" in summary.exports else [f"{path} has no default export."])
