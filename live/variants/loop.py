"""The live loop: pick, generate, show, accept or discard.

Invariant: source holds the original or one guarded variant. The next write waits until the page has dealt with the
last, so quick flips merge and a confirmation is never credited to the wrong variant. Only what was seen is accepted.
"""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from live.models import Batch, Brief, Event, Outcome, Round
from live.postcheck.check import check_contrast
from live.postcheck.findings import report
from live.server.hub import Hub, Message
from live.variants import bandit, scoping
from live.variants.brief import advise, brief_for
from live.variants.changes import Trial, prepare
from live.variants.guidance import Domain, kind_of
from live.variants.sessions import Session
from live.variants.stage import Stage
from live.variants.target import Pin, Target, locate_choice, locate_pinned, owner_of, owner_of_file, pin_of
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.project import Graph
from scopekit.guard.derive import scope_of
from scopekit.guard.scope import scope_of_files
from scopekit.locate.search.decision import Located, locate
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.merge import Conflict

MAX_UNREAD_EVENTS = 50
PAGE_PATIENCE_SECONDS = 12  # After this, a page that has not answered for a write no longer holds up the next.


class Loop:
    def __init__(self, hub: Hub, session: Session, variants_wanted: int) -> None:
        self.session = session
        self.target: Target | None = None
        self.trials: list[Trial] = []
        self.wanted = 0  # Variants count from 1. The original is 0.
        self.shown: int | None = None
        self.events: deque[Event] = deque(maxlen=MAX_UNREAD_EVENTS)
        self.listeners = 0
        self.is_with_agent = False
        self._hub = hub
        self._variants_wanted = variants_wanted
        self._stage = Stage(hub.root)
        self._picks = 0
        self._round = 0
        self._request: str | None = None
        self._in_source = 0
        self._written_at = 0
        self._is_page_busy = False

    def pick(
        self, evidence: Message, report: Message | None, page: Message | None, choice: Message | None = None
    ) -> Brief:
        if self.trials:
            raise Refused("undecided", "Accept or discard the variants that are open before you pick again.")
        if page is None and self.target and self.target.page:
            raise Refused("user-picked", "The user has picked an element in the page. Work on that one.")
        target = self._aim(evidence, report, page, lambda graph: locate_choice(graph, evidence, choice))
        summary = {"selector": (report or evidence).get("selector"), "owner": target.owner}
        self.session.record("pick", summary, evidence=evidence, report=report, page=page, pin=target.pin)
        brief = self.brief()
        if page and brief.status == "exact":
            self._tell(Event(event="pick", brief=brief))
        return brief

    def brief(self, domain: Domain | None = None) -> Brief:
        target = self._require_target()
        return advise(self._hub.root, target, self._request, domain, self._variants_wanted)

    def ask_agent(self, request: str) -> None:
        self._require_target()
        self._request = request.strip() or None
        # The agent is about to read the files, and must find the original there.
        self.wanted = 0
        self._place(0)
        self._tell(Event(event="request", brief=self.brief()))

    def take_event(self) -> Event | None:
        event = self.events.popleft() if self.events else None
        if event and event.brief:
            self.is_with_agent = True
            self.publish()
        return event

    def submit(self, batch: Batch) -> None:
        self._prepare(batch)
        self.show(next((trial.state.number for trial in self.trials if trial.state.status in ("ready", "ask")), 0))
        keys = {"number", "name", "hypothesis", "status"}
        summary = {"variants": [trial.state.model_dump(include=keys) for trial in self.trials]}
        self.session.record(
            "generate", summary, specs=[spec.model_dump(exclude_defaults=True) for spec in batch.variants]
        )
        for trial in self.trials:
            self._log_check(trial)

    def show(self, number: int) -> None:
        if number and (state := self.trial(number).state).status == "denied":
            raise Refused("variant-denied", f"Variant {number} was denied: {state.reasons[0]['message']}")
        if number != self.wanted:
            self.wanted, self.shown = number, None
        self._advance()

    def allow(self, number: int) -> None:
        """The user lets a variant through, and with it any other that raises only the same questions."""
        asked = self.trial(number).state
        granted = {(reason["code"], reason["message"]) for reason in asked.reasons}
        for state in (trial.state for trial in self.trials):
            if state.status == "ask" and {(reason["code"], reason["message"]) for reason in state.reasons} <= granted:
                state.status = "ready"
                self._tell(Event(event="allowed", variant=state.number))
        if asked.status == "failed":
            asked.status, asked.error = "ready", None
        self.shown = None
        self.show(number)

    def settled(self, written_at: int) -> None:
        if written_at == self._written_at:
            self._is_page_busy = False
            self._advance()

    def confirm(self, round_number: int, number: int, contrasts: list[dict[str, float]]) -> None:
        if (round_number, number) != (self._round, self.wanted) or self._in_source != self._needs_in_source(number):
            return
        if number and (trial := self.trial(number)).state.status == "ready" and not trial.was_seen:
            trial.was_seen = True
            self._check_contrast(trial, contrasts)
        self.shown = number
        self.publish()

    def fail(self, written_at: int, message: str) -> None:
        if written_at != self._written_at or not self._in_source:
            return
        state = self.trial(self._in_source).state
        state.status, state.error = "failed", message
        self.shown = None
        self._tell(Event(event="failed", variant=state.number, message=message))
        self._is_page_busy = False
        self._advance()

    def accept(self, number: int | None) -> Outcome:
        target = self._require_target()
        trial = self.trial(self.wanted if number is None else number)
        state = trial.state
        if state.status != "ready":
            why = {"ask": "needs the user's leave first", "denied": "was denied", "failed": "does not run"}
            raise Refused(f"variant-{state.status}", f"Variant {state.number} {why[state.status]}.")
        if target.page and not trial.was_seen:
            raise Refused("not-shown", f"The page has not shown variant {state.number} yet. Show it, then accept.")
        started = _milliseconds()
        transaction = self._keep(trial)
        files = [change.path for change in trial.changes]
        outcome = Outcome(accepted=state.number, transaction=transaction, files=files, diff=unified_diff(trial.changes))
        self._hub.push("live.accepted", {"name": state.name, "files": files, "number": state.number, "at": started})
        self._end()
        summary = {"variant": state.number, "pattern": trial.pattern, "transaction": transaction, "files": files}
        self.session.record("accept", summary)
        try:
            if trial.pattern:
                bandit.record_accept(self._hub.root, kind_of(target.tag), trial.pattern)
        except ScopekitError as error:
            outcome.notices.append(error.message)
        self._tell(Event(event="accepted", variant=state.number, outcome=outcome))
        return outcome

    def discard(self) -> Outcome:
        if self.target:
            count = len(self.trials)
            conflict = self._stage.clear()
            self._end()
            self.session.record("discard", {"variants": count})
            self._tell(Event(event="discarded", message=conflict))
            if conflict:
                raise Refused("conflict", conflict)
        return Outcome()

    def close(self) -> None:
        """Put source and scope back as they were. The session's file is left able to resume."""
        conflict = self._stage.clear()
        self._end()
        if conflict:
            raise Refused("conflict", conflict)

    def restore(self, steps: list[dict[str, Any]]) -> bool:
        """Take up an interrupted pick and its variants, showing the original. False if the element is gone."""
        picked, *generated = steps
        try:
            evidence, pin = picked["evidence"], picked["pin"]
            find = partial(locate_pinned, pin=Pin(*pin)) if pin else locate
            self._aim(evidence, picked["report"], picked["page"], lambda graph: find(graph, evidence))
            if generated:
                self._prepare(Batch(variants=generated[0]["specs"]))
        except (ScopekitError, KeyError):  # Another tool's session file has the same shape without these details.
            self._end()
        return self.target is not None

    def check_target(self) -> None:
        """The page cannot find the element. If the source no longer has it either, let go of it."""
        if self.target and self.target.pin and not self._in_source:
            try:
                with self._hub.project.fresh() as graph:
                    self.target.located(graph)
            except Refused:
                self.discard()
                self._hub.push("live.notice", "The picked element is gone from the source. Pick another.")

    def trial(self, number: int) -> Trial:
        if not self.trials:
            raise Refused("no-variants", "There are no variants yet. Submit some first.")
        if not 1 <= number <= len(self.trials):
            raise ScopekitError("no-variant", f"Name a variant from 1 to {len(self.trials)}, not {number}.")
        return self.trials[number - 1]

    def round(self) -> Round | None:
        if not self.trials:
            return None
        if self._require_target().page:
            advice = "The user flips and decides in the page. Wait for that; submit again to replace these."
        else:
            advice = "Show each variant, attach a screenshot of it, and accept the user's choice or discard."
        return Round(variants=[trial.state for trial in self.trials], shown=self.shown, next=advice)

    def is_still(self) -> bool:
        """Whether there is nothing more to wait for from the page."""
        is_held = bool(self.wanted) and self.trial(self.wanted).state.status != "ready"
        return self.shown is not None or is_held or not self._hub.tabs or not self.trials

    def view(self) -> dict[str, Any]:
        """What every tab renders."""
        target = self.target
        return {
            "dev_server": self.session.file.dev_server,
            "listening": self.listeners > 0,
            "pick": target and {"number": target.number, "owner": target.owner, "page": target.page},
            "request": self._request,
            "is_with_agent": self.is_with_agent,
            "round": self._round,
            "variants": [
                trial.state.model_dump()
                | {"preview": trial.spec.model_dump(include={"style", "text"}) if trial.is_previewed else None}
                for trial in self.trials
            ],
            "wanted": self.wanted,
            "in_source": self._in_source,
            "written_at": self._written_at,
        }

    def publish(self) -> None:
        self._hub.push("live.state", self.view())

    def _aim(
        self, evidence: Message, report: Message | None, page: Message | None, find: Callable[[Graph], Located]
    ) -> Target:
        with self._hub.project.fresh() as graph:
            located = None if "file" in evidence else find(graph)
            pin = pin_of(graph, located) if located else None
            owner = owner_of(located) if located else owner_of_file(graph, evidence["file"])
            brief = brief_for(graph, located, owner, self._picks + 1, report)
            scope = scope_of(graph, located, evidence) if located else scope_of_files(graph.root, [owner["file"]])
            scoping.enforce(graph, scope, by_user=page is not None)
        nodes = [match.node for match in located.matches[:1]] if located else []
        tag = (report or {}).get("tagName") or next((node.tag for node in nodes), None)
        self._picks += 1
        self.target = Target(self._picks, evidence, report, page, owner, pin, tag, scope, brief)
        self._request, self.wanted, self.shown = None, 0, None
        self._drop_unread()
        self.publish()
        return self.target

    def _prepare(self, batch: Batch) -> None:
        target = self._require_target()
        if batch.pick not in (None, target.number):
            raise Refused("stale-pick", "The user has picked another element since. Get the new brief.")
        if target.owner["status"] != "exact":
            raise Refused("unresolved-target", "The element's source is not settled. Pick or name one exact element.")
        self._place(0)
        self.wanted, self.shown = 0, None
        with self._hub.project.fresh() as graph:
            self.trials = [prepare(graph, target, number, spec) for number, spec in enumerate(batch.variants, 1)]
        self._round += 1
        self._request = None
        self._drop_unread()

    def _needs_in_source(self, number: int) -> int:
        trial = self.trial(number) if number else None
        return number if trial and trial.state.status == "ready" and not trial.is_previewed else 0

    def _advance(self) -> None:
        is_recent = _milliseconds() - self._written_at < PAGE_PATIENCE_SECONDS * 1000
        try:
            if not (self._is_page_busy and is_recent and self._hub.tabs):
                self._place(self._needs_in_source(self.wanted))
                if self.target and not self.target.page:
                    self.shown = self._in_source
        except ScopekitError:
            self.wanted = self._in_source
            raise
        finally:
            self.publish()

    def _place(self, number: int) -> None:
        if number != self._in_source:
            started = _milliseconds()
            self._stage.put(self.trial(number).changes if number else [])
            self._in_source, self._written_at = number, max(started, self._written_at + 1)
            self._is_page_busy = self._require_target().page is not None

    def _keep(self, trial: Trial) -> str | None:
        label = f"live: {trial.state.name}"
        try:
            return self._stage.keep(trial.changes, label)
        except Conflict:
            if self._in_source or not trial.is_previewed:
                raise
            # The user edited the element's line, and saw the preview on top of that edit.
            with self._hub.project.fresh() as graph:
                again = prepare(graph, self._require_target(), trial.state.number, trial.spec)
            if again.state.status != "ready":
                raise
            trial.changes = again.changes
            return self._stage.keep(trial.changes, label)

    def _end(self) -> None:
        self.target, self.trials, self._request = None, [], None
        self.wanted, self.shown, self._in_source, self._is_page_busy = 0, None, 0, False
        self._drop_unread()
        self.publish()
        with self._hub.project.fresh() as graph:
            scoping.release(graph)

    def _check_contrast(self, trial: Trial, contrasts: list[dict[str, float]]) -> None:
        target = self._require_target()
        file, line, column = (target.owner[key] for key in ("file", "line", "column"))
        before = [text["ratio"] for text in (target.page or {}).get("contrasts", [])]
        # Text is compared with its earlier self where the variant kept the structure, else with the worst there was.
        earlier = before if len(before) == len(contrasts) else [min(before, default=None)] * len(contrasts)
        for text, was in sorted(zip(contrasts, earlier, strict=True), key=lambda pair: pair[0]["ratio"]):
            if found := check_contrast(text["ratio"], text["size"], text["weight"], file, line, column, before=was):
                trial.note([*trial.state.findings, *found])
                self._log_check(trial)
                return

    def _log_check(self, trial: Trial) -> None:
        findings: Any = trial.state.findings
        self.session.log("postcheck", {"variant": trial.state.number, **report(findings)})

    def _tell(self, event: Event) -> None:
        if event.brief:
            self._drop_unread()
        self.events.append(event)
        self.publish()

    def _drop_unread(self) -> None:
        """Forget unread news of a state that has passed. A decision stays, since it changed what the agent knows."""
        self.events = deque((event for event in self.events if event.event == "accepted"), MAX_UNREAD_EVENTS)
        self.is_with_agent = False

    def _require_target(self) -> Target:
        if self.target is None:
            raise Refused("no-pick", "No element is picked. Wait for the user to pick one, or name one.")
        return self.target


def _milliseconds() -> int:
    return time.time_ns() // 1_000_000
