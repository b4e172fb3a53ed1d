"""Scopes, guarded writes and their history."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from scopekit.api.base import ProjectBase
from scopekit.design_space import host_tab
from scopekit.errors import ScopekitError
from scopekit.guard import active, check, writes
from scopekit.guard.derive import scope_for
from scopekit.guard.outline import outline
from scopekit.guard.verdict import require_allowed
from scopekit.guard.widen import widened
from scopekit.transaction import store
from scopekit.transaction.change import Change, as_bytes
from scopekit.transaction.patch import read_patch

Level = Literal["element", "component", "files"]
AskCode = Literal["shared-token", "shared-rule", "shared-component", "parent-layout", "new-dependency"]
Evidence = Mapping[str, Any]
Contents = Mapping[str, str | bytes]


class Reason(BaseModel):
    code: str
    message: str
    file: str | None
    line: int | None
    affects: list[str]


class Judgement(BaseModel):
    verdict: Literal["allow", "ask", "deny"]
    reasons: list[Reason]


class ScopeSpan(BaseModel):
    file: str
    line: int
    end_line: int
    kind: str


class ScopeRule(BaseModel):
    file: str
    line: int
    selector: str


class ScopeOutline(BaseModel):
    target: str
    level: Level
    spans: list[ScopeSpan]
    rules: list[ScopeRule]
    files: list[str]
    accepted: list[str]
    design: str | None


class Applied(BaseModel):
    transaction: str | None
    files: list[str]


class Reverted(Applied):
    reverted: str


class Transaction(BaseModel):
    transaction: str
    time: str
    label: str
    files: list[str]
    reverts: str | None
    reverted: bool


class Writes(ProjectBase):
    def scope(self) -> ScopeOutline | None:
        """The active scope, with its spans where they are now."""
        with self.fresh() as graph:
            scope = active.load_scope(self.root)
            return ScopeOutline.model_validate(outline(graph, scope)) if scope else None

    def set_scope(self, target: Evidence, *more: Evidence) -> ScopeOutline:
        """Hold every later write to these elements. Refused unless each is found exactly."""
        with self.fresh() as graph:
            scope = scope_for(graph, [dict(evidence) for evidence in (target, *more)])
            active.set_scope(graph, scope)
            return ScopeOutline.model_validate(outline(graph, scope))

    def widen_scope(
        self, level: Level | None = None, *, paths: Sequence[str] = (), accept: Sequence[str] = (), host: bool = False
    ) -> ScopeOutline:
        """Go to a level (with no arguments, the next), open paths, accept `ask` codes, or lift a design's bound."""
        with self.fresh() as graph:
            scope = widened(graph, active.require_scope(self.root), level, paths, accept, host)
            active.set_scope(graph, scope, keep_baseline=True)
            return ScopeOutline.model_validate(outline(graph, scope))

    def clear_scope(self) -> None:
        active.clear_scope(self.root)

    def check_scope(self) -> Judgement:
        """Judge all that has changed since the scope was set, whoever changed it and however."""
        with self.fresh() as graph:
            return Judgement.model_validate(check.check(self.root, active.require_scope(self.root), graph))

    def guard(
        self, target: Evidence | None = None, patch: str | bytes | None = None, *, files: Contents | None = None
    ) -> Judgement:
        """Judge a patch, or new contents for some files. With no target, the active scope decides."""
        with self.fresh() as graph:
            evidence = None if target is None else dict(target)
            return Judgement.model_validate(writes.guard(graph, evidence, self._changes(patch, files)))

    def apply(
        self,
        target: Evidence | None = None,
        patch: str | bytes | None = None,
        *,
        files: Contents | None = None,
        consent: bool = False,
        label: str = "apply",
    ) -> Applied:
        """Guard, then write all or nothing. Raises `Refused` on `deny`, and on `ask` without the user's `consent`."""
        with self.fresh() as graph:
            changes = self._changes(patch, files)
            judged = writes.guard(graph, None if target is None else dict(target), changes)
            if not (consent and judged["verdict"] == "ask"):
                require_allowed(judged)
            return Applied.model_validate(store.apply(self.root, changes, label))

    def revert(self, transaction: str | None = None) -> Reverted:
        """Undo a transaction (default: the last), keeping edits made since. A conflict raises `Refused`."""
        return Reverted.model_validate(host_tab.revert(self.root, transaction))

    def history(self, limit: int | None = None) -> list[Transaction]:
        """Transactions, newest first."""
        return [Transaction.model_validate(entry) for entry in store.history(self.root, limit)]

    def _changes(self, patch: str | bytes | None, files: Contents | None) -> list[Change]:
        if (patch is None) == (files is None):
            raise ScopekitError("usage", "Give either a patch or the new contents of files.")
        if patch is not None:
            return read_patch(self.root, _bytes(patch))
        return [writes.rewrite(self.root, path, _bytes(content)) for path, content in (files or {}).items()]


def _bytes(content: str | bytes) -> bytes:
    return as_bytes(content) if isinstance(content, str) else content
