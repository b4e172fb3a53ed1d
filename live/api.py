"""Live mode from Python. The CLI and the MCP tools are callers of this.

Invariant: every step goes through the project's one server, whichever process started it.
"""

import asyncio
import json
import os
import threading
import time
from collections.abc import Iterable
from concurrent import futures
from concurrent.futures import Future
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any, Self

from pydantic_core import to_jsonable_python

from live.models import DEFAULT_VARIANTS, MAX_VARIANTS, Brief, Event, Outcome, Round, Status, Variant
from live.server import presence
from live.variants.guidance import Domain
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.index.root import find_root

Root = str | os.PathLike[str] | None
STOP_SECONDS = 10


class Live:
    """A connection to a project's live server. As a context manager, it stops the server on the way out."""

    def __init__(self, root: str, address: presence.Address, ended: Future[None] | None = None) -> None:
        self.root = root
        self._address = address
        self._ended = ended

    @property
    def address(self) -> str:
        """Where to open the app."""
        return self.status().address

    def status(self) -> Status:
        return Status.model_validate(self._call("status"))

    def runtime(self) -> str:
        """JavaScript that starts the overlay in the dev server's own page, for a preview tool to evaluate."""
        return str(self._call("runtime"))

    def wait(self, timeout: float = 600) -> Event:
        """Block until the user picks, asks, accepts or discards, or a variant fails."""
        return Event.model_validate(self._call("wait", timeout=timeout))

    def pick(self, **evidence: Any) -> Brief:
        """Name the target instead of picking it: `selector=`, `at=`, any other evidence, or a whole `file=`."""
        return Brief.model_validate(self._call("pick", evidence=evidence))

    def brief(self, domain: Domain | None = None) -> Brief:
        return Brief.model_validate(self._call("brief", domain=domain))

    def submit(self, variants: Iterable[Variant | dict[str, Any]], pick: int | None = None) -> Round:
        """Guard and check a batch, in place of any earlier one, and show its first variant."""
        return self._round("submit", batch={"variants": list(variants), "pick": pick})

    def show(self, number: int) -> Round:
        """Show a variant, or with 0 the original."""
        return self._round("show", number=number)

    def allow(self, number: int) -> Round:
        """Give the user's yes to the guard's question, for a target that was named rather than picked."""
        return self._round("allow", number=number)

    def screenshot(self, number: int, path: str | os.PathLike[str]) -> Round:
        """Keep a copy of an image beside a variant."""
        return self._round("screenshot", number=number, path=os.path.abspath(path))

    def accept(self, number: int | None = None) -> Outcome:
        """Keep a variant (default: the one shown) as an ordinary transaction."""
        return Outcome.model_validate(self._call("accept", number=number))

    def discard(self) -> Outcome:
        return Outcome.model_validate(self._call("discard"))

    def stop(self) -> None:
        """Put the source back, and end the server."""
        self._call("stop_now")
        deadline = time.monotonic() + STOP_SECONDS
        while presence.running(self.root) == self._address and time.monotonic() < deadline:
            time.sleep(0.02)
        if self._ended:
            self._ended.result()

    def has_ended(self, within: float = 0) -> bool:
        """Whether a server that this process started has stopped, waiting that many seconds for it."""
        return self._ended is not None and bool(futures.wait([self._ended], within).done)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if presence.running(self.root) == self._address:
            self.stop()

    def _round(self, name: str, **data: object) -> Round:
        if (answer := self._call(name, **data)) is None:
            raise Refused("no-variants", "There are no variants: none was submitted, or the user has just decided.")
        return Round.model_validate(answer)

    def _call(self, name: str, **data: object) -> Any:
        headers = {"Authorization": f"Bearer {self._address.token}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", self._address.port)) as connection:
            try:
                connection.request(
                    "POST", f"/__scopekit/command/{name}", json.dumps(data, default=to_jsonable_python), headers
                )
                response = connection.getresponse()
                body = response.read()
            except (ConnectionError, HTTPException):
                raise Refused("not-live", "Live mode has stopped. Start it again with `scopekit live`.") from None
        if response.status != 200:
            raise ScopekitError("bad-request", body.decode(errors="replace"))
        answer = json.loads(body)
        if error := answer.get("error"):
            raise (Refused if error["exit_code"] == Refused.exit_code else ScopekitError)(
                error["code"], error["message"]
            )
        return answer["data"]


def start(
    root: Root = None,
    url: str | None = None,
    *,
    port: int = 0,
    resume: str | None = None,
    variants: int = DEFAULT_VARIANTS,
    degraded: bool = False,
) -> Live:
    """Start the server on a thread of this process. It stops when the process ends, if not before."""
    import atexit

    from live.service import Options, Service
    from scopekit.api.project import Project

    if not 1 <= variants <= MAX_VARIANTS:
        raise ScopekitError("usage", f"Ask for 1 to {MAX_VARIANTS} variants, not {variants}.")
    project = Project(root, watch=True)
    service = Service(project, Options(url, port, resume, variants, degraded))
    ready: Future[presence.Address] = Future()
    ended: Future[None] = Future()

    def serve() -> None:
        try:
            with project:
                asyncio.run(service.run(ready.set_result))
            ended.set_result(None)
        except BaseException as error:
            (ended if ready.done() else ready).set_exception(error)

    threading.Thread(target=serve, name="scopekit-live-server", daemon=True).start()
    live = Live(project.root, ready.result(), ended)
    # Plain `atexit` runs after the interpreter has shut its thread pools, which stopping needs.
    getattr(threading, "_register_atexit", atexit.register)(_stop_at_exit, live)
    return live


def attach(root: Root = None) -> Live:
    """Connect to the server that another process started for this project."""
    found = find_root(None if root is None else os.fspath(root))
    if (address := presence.running(found)) is None:
        raise Refused("not-live", "Live mode is not running for this project. Start it with `scopekit live`.")
    return Live(found, address)


def recover(root: Root = None) -> list[str]:
    """With no server running, take back whatever one left in source when it died. Returns what was done."""
    from live import service
    from scopekit.api.project import Project

    project = Project(root)
    with presence.claimed(project.root):
        return service.recover(project)


def _stop_at_exit(live: Live) -> None:
    with suppress(ScopekitError):  # The next start reports a variant that could not be taken back.
        live.__exit__()
