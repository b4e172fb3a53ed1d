"""What the page and the agent may ask of the loop.

Invariant: input is validated here, and the two lists differ where trust does: for an element that was picked in a page,
only that page can let a variant past the guard's question.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, validate_call

from live.models import Batch, Brief, Event, Outcome, Round
from live.server.hints import in_project
from live.server.hub import Command, Hub, Message
from live.variants.guidance import Domain
from live.variants.loop import PAGE_PATIENCE_SECONDS, Loop
from live.variants.starters import starters
from live.variants.target import owner_of
from scopekit.errors import Refused, ScopekitError
from scopekit.locate.search.decision import locate
from scopekit.transaction.files import write_atomically

MAX_SCREENSHOT_BYTES = 32 * 1024 * 1024
MAX_ERROR_CHARACTERS = 2000
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")


class Contrast(BaseModel):
    ratio: float
    size: float
    weight: float


class PageFacts(BaseModel, extra="allow"):
    width: int
    contrasts: list[Contrast] = []


def serve_page(hub: Hub, loop: Loop) -> None:
    def message(name: str) -> Callable[[Callable[..., object]], None]:
        def register(function: Callable[..., object]) -> None:
            checked = validate_call(function)
            hub.on(name, lambda data: _plain(checked(**data)))

        return register

    message("live.view")(loop.view)
    message("live.show")(loop.show)
    message("live.allow")(loop.allow)
    message("live.settled")(loop.settled)
    message("live.accept")(loop.accept)
    message("live.discard")(loop.discard)
    message("live.missing")(loop.check_target)

    @message("owner")
    def owner(evidence: dict[str, Any]) -> dict[str, Any]:
        with hub.project.fresh() as graph:
            return owner_of(locate(graph, in_project(hub.root, evidence)))

    @message("live.pick")
    def pick(evidence: dict[str, Any], report: dict[str, Any], page: PageFacts) -> None:
        loop.pick(in_project(hub.root, evidence), report, page.model_dump())

    @message("live.choose")
    def choose(candidate: dict[str, Any]) -> None:
        if target := loop.target:
            loop.pick(target.evidence, target.report, target.page, candidate)

    @message("live.request")
    def request(text: str = Field(max_length=4000)) -> None:
        loop.ask_agent(text)

    @message("live.starters")
    def try_starters() -> None:
        if (target := loop.target) and target.report and target.page:
            style = target.report["computedStyle"]
            loop.submit(Batch(variants=starters(style, has_text=bool(target.page.get("hasText")))))

    @message("live.confirm")
    def confirm(round_number: int, number: int, contrasts: list[Contrast]) -> None:
        loop.confirm(round_number, number, [contrast.model_dump() for contrast in contrasts])

    @message("live.fail")
    def fail(written_at: int, error: str) -> None:
        loop.fail(written_at, _TERMINAL_COLOUR.sub("", error).replace(f"{hub.root}/", "")[:MAX_ERROR_CHARACTERS])


def serve_agent(hub: Hub, loop: Loop) -> None:
    async def shown_round() -> Round | None:
        await hub.until(lambda: loop.is_still() or None, PAGE_PATIENCE_SECONDS)
        return await hub.run(loop.round)

    async def wait(timeout: float = Field(ge=0, le=86_400)) -> Event:
        loop.listeners += 1
        loop.is_with_agent = False
        try:
            await hub.run(loop.publish)
            # The event is taken only once it is there, so a caller that hangs up while it waits loses nothing.
            while await hub.until(lambda: bool(loop.events) or None, timeout):
                if event := await hub.run(loop.take_event):
                    return event
            return Event(event="timeout", message="Nothing happened. Wait again while the user is at work.")
        finally:
            loop.listeners -= 1
            hub.push("live.listening", loop.listeners > 0)

    async def pick(evidence: dict[str, Any]) -> Brief:
        return await hub.run(loop.pick, evidence, None, None)

    async def brief(domain: Domain | None = None) -> Brief:
        return await hub.run(loop.brief, domain)

    async def submit(batch: Batch) -> Round | None:
        await hub.run(loop.submit, batch)
        return await shown_round()

    async def show(number: int) -> Round | None:
        await hub.run(loop.show, number)
        return await shown_round()

    async def allow(number: int) -> Round | None:
        if loop.target and loop.target.page:
            raise Refused("ask-in-page", "The question is shown in the page, and only the user can answer it there.")
        await hub.run(loop.allow, number)
        return await shown_round()

    async def accept(number: int | None = None) -> Outcome:
        if number is not None and (await hub.run(loop.trial, number)).state.status == "ready":
            await show(number)
        return await hub.run(_unannounced, loop, lambda: loop.accept(number))

    async def discard() -> Outcome:
        return await hub.run(_unannounced, loop, loop.discard)

    async def screenshot(number: int, path: Path) -> Round | None:
        await hub.run(_keep_screenshot, loop, number, path)
        return await hub.run(loop.round)

    for function in (wait, pick, brief, submit, show, allow, accept, discard, screenshot):
        hub.commands[function.__name__] = command(function)


def command(function: Callable[..., Any]) -> Command:
    checked = validate_call(function)

    async def run(data: Message) -> object:
        return _plain(await checked(**data))

    return run


def _plain(result: object) -> object:
    return result.model_dump(mode="json") if isinstance(result, BaseModel) else result


def _unannounced(loop: Loop, decide: Callable[[], Outcome]) -> Outcome:
    """The agent needs no event for what it did itself."""
    outcome = decide()
    loop.events.clear()
    return outcome


def _keep_screenshot(loop: Loop, number: int, source: Path) -> None:
    trial = loop.trial(number)
    if source.suffix.lower() not in _IMAGE_SUFFIXES or source.stat().st_size > MAX_SCREENSHOT_BYTES:
        raise ScopekitError("bad-screenshot", f"{source} must be a PNG, JPEG, WebP or GIF file of at most 32 MB.")
    step = len(loop.session.file.events)
    kept = loop.session.attachments() / f"step-{step}-variant-{number}{source.suffix.lower()}"
    write_atomically(kept, source.read_bytes())
    trial.state.screenshot = kept.relative_to(loop.session.root).as_posix()
    loop.session.amend("screenshots", str(number), trial.state.screenshot)
