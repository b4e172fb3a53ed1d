"""`scopekit live`: with no step it runs the server; with one, it takes that step in the server that runs."""

import json
import signal
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

from pydantic import BaseModel

from live import api
from live.models import DEFAULT_VARIANTS, Brief, Event, Outcome, Round, Status
from live.server import presence
from live.variants.guidance import Domain
from live.variants.sessions import Session, list_sessions
from scopekit.cli.common import add_element, print_json, read_input, read_target
from scopekit.cli.edit import print_diff
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.index.root import find_root

STEPS = {
    "status": ("", "show the mode, the address, the pick and its variants"),
    "wait": ("", "wait for the user's pick, request or decision"),
    "pick": ("[FILE]", "name the target: a whole file, or --selector, --at or --evidence"),
    "brief": ("", "print the brief for the picked element"),
    "submit": ("[FILE|-]", "submit a JSON list of variants"),
    "show": ("N", "show a variant, or with 0 the original"),
    "allow": ("N", "say yes to the guard's question about a variant"),
    "screenshot": ("N FILE", "keep an image beside a variant"),
    "accept": ("[N]", "keep a variant as a clean edit"),
    "discard": ("", "drop the variants; after a crash, take back what was left"),
    "runtime": ("", "print JavaScript that starts the overlay in the dev server's own page"),
    "sessions": ("", "list sessions"),
    "stop": ("", "take back any variant and end the server"),
}


def configure_live(parser: ArgumentParser) -> None:
    parser.formatter_class = RawDescriptionHelpFormatter
    rows = (f"  {f'{name} {operands}':<20}{summary}" for name, (operands, summary) in STEPS.items())
    parser.epilog = "steps, from another terminal while the server runs:\n" + "\n".join(rows)
    parser.add_argument("step", nargs="?", choices=STEPS, metavar="STEP", help="leave out to start the server")
    parser.add_argument("operands", nargs="*", metavar="OPERAND")
    parser.add_argument("--url", metavar="DEV_SERVER", help="the running app (default: what the project's files say)")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="scopekit's own port (default: a free one)")
    parser.add_argument("--resume", metavar="ID", help="continue an interrupted session")
    parser.add_argument("--variants", type=int, default=DEFAULT_VARIANTS, metavar="N", help="how many to ask for")
    parser.add_argument("--degraded", action="store_true", help="work without a page, on a named target")
    parser.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="for wait")
    parser.add_argument("--domain", choices=get_args(Domain), help="for brief: whose guidance to give")
    add_element(parser, "for pick: ")


def run_live(arguments: Namespace) -> int:
    root = find_root(arguments.root)
    if arguments.step is None:
        return _serve(root, arguments)
    operands = STEPS[arguments.step][0].split()
    if not sum("[" not in name for name in operands) <= len(arguments.operands) <= len(operands):
        raise ScopekitError("usage", f"The step is `{' '.join(['scopekit live', arguments.step, *operands])}`.")
    result = _take_step(root, arguments)
    if arguments.json:
        print_json(result.model_dump(mode="json") if isinstance(result, BaseModel) else result)
    else:
        _PRINTERS[type(result)](result)
    return _exit_code(result)


def _serve(root: str, arguments: Namespace) -> int:
    resume = arguments.resume
    if resume and sys.stdin.isatty() and not arguments.json:
        steps = [step["kind"] for step in Session.resume(root, resume).undecided()]
        if (
            input(
                f"{resume} stopped after {steps[-1] if steps else 'a decision'}. Continue it, or start fresh? [C/f] "
            )[:1]
            == "f"
        ):
            resume = None
    # A closed terminal or a plain `kill` must put source back just as Ctrl-C does.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    options = {"port": arguments.port, "variants": arguments.variants, "degraded": arguments.degraded}
    with api.start(root, arguments.url, resume=resume, **options) as live, suppress(KeyboardInterrupt):
        status = live.status()
        if arguments.json:
            print_json(status.model_dump(mode="json"))
        else:
            _print_status(status)
            if status.mode == "full":
                print("Open it and choose Pick (Alt+P). Ctrl-C ends, and takes back any variant that is not accepted.")
        sys.stdout.flush()
        told = set(status.notices)
        while not live.has_ended(within=2):
            with suppress(Refused):
                for notice in set(live.status().notices) - told:
                    told.add(notice)
                    print(notice, file=sys.stderr)
    return 0


def _take_step(root: str, arguments: Namespace) -> BaseModel | dict[str, Any]:
    step, operands = arguments.step, arguments.operands
    if step == "sessions":
        return {"sessions": list_sessions(root)}
    if step in ("discard", "stop") and not presence.running(root):
        return Outcome(notices=api.recover(root))
    live = api.attach(root)
    match step:
        case "status":
            return live.status()
        case "wait":
            return live.wait(arguments.timeout)
        case "pick":
            evidence = {"file": operands[0]} if operands else read_target(arguments)
            if evidence is None:
                raise ScopekitError("usage", "Name a file, or an element with --selector, --at or --evidence.")
            return live.pick(**evidence)
        case "brief":
            return live.brief(arguments.domain)
        case "submit":
            return live.submit(_read_variants(operands[0] if operands else "-"))
        case "show":
            return live.show(_number(operands[0]))
        case "allow":
            return _allow(live, _number(operands[0]))
        case "screenshot":
            return live.screenshot(_number(operands[0]), operands[1])
        case "accept":
            return live.accept(_number(operands[0]) if operands else None)
        case "discard":
            return live.discard()
        case "runtime":
            return {"expression": live.runtime()}
    live.stop()
    return Outcome()


def _allow(live: api.Live, number: int) -> Round:
    # An agent's shell has no terminal, so it cannot answer the question that was meant for the user.
    # Output is checked too, because Windows takes an input of NUL for a terminal.
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refused(
            "needs-user", f"Only the user can allow a variant: `scopekit live allow {number}`, in a terminal."
        )
    return live.allow(number)


def _number(text: str) -> int:
    if not text.isdecimal():
        raise ScopekitError("usage", f"{text!r} is not a variant's number.")
    return int(text)


def _read_variants(name: str) -> list[Any]:
    try:
        document = json.loads(read_input(name))
    except (ValueError, RecursionError) as error:
        raise ScopekitError("bad-input", f"The variants are not valid JSON ({error}).") from None
    variants = document.get("variants") if isinstance(document, dict) else document
    if not isinstance(variants, list):
        raise ScopekitError("bad-input", 'Give a list of variants, such as [{"name": "Bold", "style": {...}}].')
    return variants


def _exit_code(result: object) -> int:
    if isinstance(result, Brief):
        return {"exact": 0, "none": 1, "ambiguous": 3}[result.status]
    if isinstance(result, Round):
        states = {variant.status for variant in result.variants}
        return 0 if "ready" in states else 3 if "ask" in states else 1
    return int(isinstance(result, Event) and result.event == "timeout")


def _print_status(status: Status) -> None:
    for notice in status.notices:
        print(notice)
    served = status.dev_server["url"] or ("static site" if status.dev_server["kind"] == "static" else "no app")
    print(f"scopekit live: {status.address}  ({served}; {status.session})")
    for session in status.resumable:
        print(f"{session} was interrupted. To continue it instead: scopekit live --resume {session}")
    if status.owner and "file" in status.owner:
        print("Picked: " + ":".join(str(status.owner[key]) for key in ("file", "line") if key in status.owner))
    if status.round:
        _print_round(status.round)


def _print_round(round_: Round) -> None:
    for variant in round_.variants:
        mark = ">" if variant.number == round_.shown else " "
        print(f"{mark} {variant.number}  {variant.name}  [{variant.status}]  {variant.check}".rstrip())
        for line in (*(reason["message"] for reason in variant.reasons), variant.error, variant.screenshot):
            if line:
                print(f"     {line}")
    print(round_.next)


def _print_brief(brief: Brief) -> None:
    print(f"Pick {brief.pick}: {brief.status}" + (f". The user asks: {brief.request}" if brief.request else ""))
    for title, code in (("Element", brief.element), ("Call site", brief.call_site)):
        if code:
            print(f"\n{title}  {code.file}:{code.line}:{code.column}\n{code.code}")
    sections = {
        "Candidates": [f"{place['file']}:{place['line']}:{place['column']}" for place in brief.candidates],
        "Rules": [
            f"{rule['file']}:{rule['line']}  {rule['selector']} {{ {rule['declarations']} }}" for rule in brief.rules
        ],
        "Tokens": [f"{name}: {value}" for name, value in brief.tokens.items()],
        "Reach": [f"{name}: {value}" for name, value in brief.reach.items()],
        f"Guidance ({brief.domain})": brief.guidance,
        "Accepted before": [f"{arm['pattern']} ({arm['count']} times)" for arm in brief.accepted_before],
        "Notes": brief.notes,
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}", *lines, sep="\n  ")


def _print_event(event: Event) -> None:
    if event.brief:
        _print_brief(event.brief)
    elif event.outcome:
        _print_outcome(event.outcome)
    else:
        print(": ".join(str(part) for part in (event.event, event.variant, event.message) if part))


def _print_outcome(outcome: Outcome) -> None:
    print_diff(outcome.diff)
    for notice in outcome.notices:
        print(notice)
    if outcome.accepted:
        print(f"Variant {outcome.accepted} is kept. Undo it with `scopekit revert {outcome.transaction}`.")
    elif not outcome.notices:
        print("No variant is left in the source.")


def _print_plain(result: dict[str, Any]) -> None:
    if "expression" in result:
        print(result["expression"])
    for session in result.get("sessions", ()):
        print(
            f"{session['sessionId']}  {session['status']:<11}  {(session['lastEvent'] or {}).get('kind', '')}".rstrip()
        )


_PRINTERS: dict[type, Callable[[Any], None]] = {
    Status: _print_status,
    Round: _print_round,
    Brief: _print_brief,
    Event: _print_event,
    Outcome: _print_outcome,
    dict: _print_plain,
}
