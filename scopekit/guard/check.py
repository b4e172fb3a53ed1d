"""Find what has changed beyond the scope since it was set, however it was written.

Invariant: the baseline is taken once and changes are judged against it as the hook would have judged them. Files that
could change within the scope are kept whole; of the others, a fingerprint is enough.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import file_digest
from typing import TYPE_CHECKING

from scopekit.graph.index import files
from scopekit.graph.index.disk import UNSETTLED, settled_stamp, stamp
from scopekit.graph.index.files import FileTree, TreeState
from scopekit.guard.active import BASELINE, REPORTED, damaged, has_scope, save
from scopekit.guard.judge import judge
from scopekit.guard.scope import VERSION, Scope
from scopekit.guard.verdict import Judgement, Reason, judgement, reason
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, STYLE_SUFFIXES
from scopekit.transaction.change import Change, as_bytes, as_text, read_file

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

UNKNOWN = b"\0"
"""Stands for earlier contents of which only a fingerprint was kept."""
_FINGERPRINTS = "fingerprints"
Prints = dict[str, tuple[int, str | None]]
AGENT_SETTINGS = (".mcp.json", ".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json")
# Design Space's page and tools write these while the user reviews.
REVIEW_STATE = (
    r"designs/[^/]+/(?:(?:tweaks|comments|overrides|questions|agent-inbox)\.json|agent-(?:feedback|inbox)\.md"
    r"|events\.jsonl|dom-snapshot\.txt)"
)


class Baseline:
    """The stored baseline. The kept texts are most of it, so each is parsed only if its file has changed."""

    def __init__(self, root: str) -> None:
        first, *lines = (read_file(root, BASELINE) or b"").split(b"\n")
        with _parsing():
            stored = json.loads(first)
            folders, ignore_files, links = stored["tree"]
            self.tree = dict(folders), dict(ignore_files), set(links)
            self.stamps: dict[str, int] = dict(zip(stored["paths"], stored["stamps"], strict=True))
            self.digests: dict[str, str | None] = dict(zip(stored["paths"], stored["digests"], strict=True))
            self._lines = dict(zip(stored["kept"], lines, strict=True))

    def content(self, path: str) -> bytes | None:
        """None if the file was not kept whole."""
        with _parsing():
            return as_bytes(json.loads(self._lines[path])) if path in self._lines else None


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(BASELINE, error) from None


def take_baseline(graph: Graph, scope: Scope) -> list[object]:
    """The document of each line."""
    root = graph.root
    tree, prints = _fingerprints(graph)
    paths = list(prints)
    stamps, digests = [each[0] for each in prints.values()], [each[1] for each in prints.values()]
    kept = (path for path in paths if path.endswith((*STYLE_SUFFIXES, *DOCUMENT_SUFFIXES, "package.json")))
    texts = {path: as_text(read_file(root, path) or b"") for path in (*kept, *scope.sources, *scope.files)}
    folders = [tree.folders, tree.ignore_files, [*tree.links]]
    head = {"version": VERSION, "paths": paths, "stamps": stamps, "digests": digests, "tree": folders, "kept": [*texts]}
    return [head, *texts.values()]


def _fingerprints(graph: Graph) -> tuple[FileTree, Prints]:
    """Each file's stamp and digest. Only the folders and files whose stamps moved since the last scope are read."""
    from scopekit.graph.index.store import pack

    root, store, prefix = graph.root, graph.index.store, os.path.join(graph.root, "")
    version = b"%d" % (stamp(__file__) + stamp(files.__file__))
    kept: tuple[TreeState | None, list[str], Prints] = store.get(_FINGERPRINTS, "", version) or (None, [], {})
    state, listed, known = kept
    tree = FileTree(root, state, suffixes=("",))
    if (found := tree.update(None)) is not None:
        listed = found
    prints = {}
    for path in (*listed, *_hidden_files(root)):
        now, before = settled_stamp(prefix + path), known.get(path)
        prints[path] = before if before and before[0] == now != UNSETTLED else (now, _digest(root, path))
    if tree.restamped or prints != known:
        store.put([pack(_FINGERPRINTS, "", version, (tree.state, listed, prints))])
    return tree, prints


def check(root: str, scope: Scope, graph: Graph | None = None, only: list[str] | None = None) -> Judgement:
    baseline = Baseline(root)
    known, prefix = baseline.stamps, os.path.join(root, "")
    changes, reasons = [], []
    if only is None:
        listed = FileTree(root, baseline.tree, suffixes=("",)).update(None) or ()
        only = [*known, *{path for path in (*listed, *_hidden_files(root)) if path not in known}]
    for path in sorted(path for path in only if stamp(prefix + path) != known.get(path)):
        if _digest(root, path) == baseline.digests.get(path) or re.fullmatch(REVIEW_STATE, path):
            continue
        before = baseline.content(path)
        if before is None and path in known:
            before = UNKNOWN
        after = read_file(root, path)
        if before is UNKNOWN and path in scope.sources:
            before = as_bytes(scope.sources[path])
        if before is UNKNOWN and (path in scope.files or any(f"{path}/".startswith(f"{p}/") for p in scope.granted)):
            continue
        if before is UNKNOWN:
            what = "deleted or renamed" if after is None else "changed"
            reasons.append(reason("outside-scope", path, None, f"This file was {what}, and is not part of the scope."))
        else:
            changes.append(Change(path, before, after))
    return judgement(reasons + judge(root, scope, changes, graph)["reasons"])


def unreported(root: str, scope: Scope, only: list[str] | None) -> list[Reason]:
    """The findings of `check` that the hook has not yet passed on, so that it says each thing once."""
    told: list[str] = json.loads(read_file(root, REPORTED) or b"{}").get("told", [])
    reasons = check(root, scope, only=only)["reasons"]
    keys = [f"{found['code']} {found['file']}:{found['line']}" for found in reasons]
    news = [found for key, found in zip(keys, reasons, strict=True) if key not in told]
    if news:
        save(root, REPORTED, {"version": VERSION, "told": sorted({*told, *keys})})
    return news


def is_made_since_baseline(root: str, path: str) -> bool:
    return has_scope(root) and path not in Baseline(root).stamps


def sheet_at_baseline(root: str, path: str) -> bytes | None:
    return Baseline(root).content(path) or b"" if has_scope(root) else None


def files_made_for(graph: Graph, scope: Scope) -> list[str]:
    """The files that are newer than the active scope, and that only its files have come to import."""
    if not has_scope(graph.root):
        return []
    known = cache(lambda: Baseline(graph.root).stamps)
    owners = [*scope.regions, *scope.selectors, *scope.files]
    made = []
    for owner in owners:
        for specifier in graph.index.summary(owner).imports:
            path = None if specifier in scope.sources.get(owner, "") else graph.resolver.resolve(owner, specifier)
            if (
                path
                and path not in owners
                and path not in known()
                and set(graph.resolver.importers(path)) <= set(owners)
            ):
                made.append(path)
                owners.append(path)
    return made


def _hidden_files(root: str) -> list[str]:
    """The protected files that a walk of the project leaves out."""
    named = (*AGENT_SETTINGS, ".gitignore", *(name for name in os.listdir(root) if name.split(".")[:2] == ["", "env"]))
    return [path for path in named if os.path.isfile(os.path.join(root, path))]


def _digest(root: str, path: str) -> str | None:
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file_digest(file, "blake2b").hexdigest()[:16]
    except OSError:
        return None
