"""`scopekit design`: the agent's side of Design Space from a shell. It prints what the MCP tools reply."""

from __future__ import annotations

import asyncio
import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from scopekit.cli.common import print_json, read_input
from scopekit.design_space import catalogue, models
from scopekit.design_space.review import Review
from scopekit.design_space.store import DesignStore
from scopekit.errors import ScopekitError
from scopekit.graph.index.root import find_root

Action = Callable[[Review, Namespace], Any]
"""Returns the document to print, or the document and the text that a person gets instead."""

ARGUMENTS: dict[str, dict[str, Any]] = {
    "name": {"help": "a design's name"},
    "name?": {"nargs": "?", "help": "a design's name (default: the active one)"},
    "value": {"metavar": "JSON", "help": "JSON, or - to read it from standard input"},
    "value?": {"metavar": "JSON", "nargs": "?", "help": "JSON, or - for standard input (default: the stored set)"},
    "key": {},
    "id": {"help": "a comment's id"},
    "ids": {"nargs": "*", "metavar": "ID", "help": "comments' ids (default: every open comment)"},
    "--title": {},
    "--timeout": {"type": float, "default": 600, "metavar": "SECONDS"},
    "--since": {"metavar": "TIME", "help": "an ISO time, such as the `at` of the last event that you saw"},
    "--cursor": {"help": "the `cursor` of an earlier reply"},
    "--limit": {"type": int, "default": 50},
    "--page": {"type": int, "default": 1},
}


def _value(arguments: Namespace) -> Any:
    if arguments.value is None:
        return None
    try:
        return json.loads(read_input("-") if arguments.value == "-" else arguments.value, parse_constant=_not_json)
    except (ValueError, RecursionError) as error:
        raise ScopekitError("bad-json", f"That is not JSON ({error}). A string needs its double quotes.") from None


def _not_json(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON number")


def _list(review: Review, _: Namespace) -> Any:
    designs = catalogue.list_designs(review.store.root)
    lines = (d["name"] + " (active)" * d["active"] + (f" — {d['title']}" if d["title"] else "") for d in designs)
    return {"designs": designs}, "\n".join(lines)


def _use(review: Review, _: Namespace) -> Any:
    catalogue.use(review.store.root, review.name)
    return {"design": review.name}, f"The active design is {review.name}."


def _scaffold(review: Review, arguments: Namespace) -> Any:
    made = catalogue.scaffold(review.store.root, review.name, arguments.title)
    return made, f"Made {review.store.prefix} and set it active."


def _validate(review: Review, _: Namespace) -> Any:
    report = catalogue.validate(review.store.root, review.name)
    return report, "\n".join(report["problems"]) or f"{review.name} is valid."


def _set_state(review: Review, arguments: Namespace) -> Any:
    catalogue.set_canvas_state(review.store.root, _value(arguments))
    return catalogue.canvas_state(review.store.root)


def _set_overrides(review: Review, arguments: Namespace) -> Any:
    review.store.replace_overrides(_value(arguments))
    return review.store.overrides()


def _resolve(review: Review, arguments: Namespace) -> Any:
    resolved = review.store.resolve_comments(arguments.ids or None)
    text = f"Resolved {', '.join(resolved)}." if resolved else "No such comment was open."
    return {"design": review.name, "resolved": resolved, "comments": review.store.comments()}, text


def _scope(review: Review, arguments: Namespace) -> Any:
    from scopekit.cli.scope import describe

    scope = review.scope(arguments.id)
    return scope, describe(scope)


def _inbox(review: Review, arguments: Namespace) -> Any:
    reply = review.inbox(arguments.page)
    return reply, reply["markdown"].rstrip() + _more(reply)


def _feedback(review: Review, arguments: Namespace) -> Any:
    reply = review.feedback(arguments.page)
    lines = ["", "## Overrides", ""] if reply["overrideSources"] else []
    for state in reply["overrideSources"]:
        verdict = "can be promoted" if state["promotable"] else state["reason"]
        lines.append(f"- {state['ref']} ({state['source'] or 'no source'}): {verdict}")
    return reply, "\n".join([reply["agentFeedback"].rstrip(), *lines]) + _more(reply)


def _more(reply: models.Json) -> str:
    return f"\n\nPage {reply['page']} of {reply['pages']}; choose another with --page." if reply["pages"] > 1 else ""


def _export(review: Review, _: Namespace) -> Any:
    text = review.store.export()
    return {"design": review.name, "markdown": text}, text.rstrip()


ACTIONS: dict[str, tuple[str, str, Action]] = {
    "list": ("list the designs", "", _list),
    "use": ("make a design the active one", "name", _use),
    "scaffold": ("copy designs/_template to a new design", "name --title", _scaffold),
    "validate": ("check a design's files", "name?", _validate),
    "state get": ("print the canvas state", "", lambda r, a: catalogue.canvas_state(r.store.root)),
    "state set": ("replace the canvas state", "value", _set_state),
    "tweaks get": ("print default, saved and merged tweaks", "", lambda r, a: r.store.tweaks()),
    "tweaks set": ("save one tweak", "key value", lambda r, a: r.store.merge_tweaks({a.key: _value(a)})),
    "tweaks merge": ("save several tweaks", "value", lambda r, a: r.store.merge_tweaks(_value(a))),
    "overrides get": ("print the overrides", "", lambda r, a: r.store.overrides()),
    "overrides set": ("replace the overrides", "value", _set_overrides),
    "questions get": ("print the questions", "", lambda r, a: r.store.questions()),
    "questions set": ("store questions without asking", "value", lambda r, a: r.store.ask(_value(a), show=False)),
    "questions ask": ("open the questions in the browser", "value?", lambda r, a: r.ask(_value(a))),
    "questions wait": ("wait for an answer", "--timeout", lambda r, a: asyncio.run(r.wait_for_answers(a.timeout))),
    "questions dismiss": ("withdraw the open questions", "", lambda r, a: r.store.dismiss_questions("agent")),
    "comments get": ("print the comments", "", lambda r, a: r.store.comments_file()),
    "comments resolve": ("resolve comments", "ids", _resolve),
    "comments send": ("put a comment in the inbox", "id", lambda r, a: r.store.send_comment(a.id)),
    "comments scope": ("hold writes to a comment's elements", "id", _scope),
    "inbox get": ("print the comments sent to the agent", "--page", _inbox),
    "feedback get": ("print comments and overrides with their sources", "--page", _feedback),
    "feedback export": ("rewrite agent-feedback.md and print it", "", _export),
    "events poll": ("print events", "--since --cursor --limit", lambda r, a: r.poll(a.since, a.cursor, a.limit)),
    "events wait": (
        "wait for the next events",
        "--since --cursor --timeout",
        lambda r, a: asyncio.run(r.wait(a.since, a.cursor, a.timeout)),
    ),
}
PROJECT_WIDE = ("list", "scaffold", "validate", "state get", "state set")


def configure_design(parser: ArgumentParser) -> None:
    parser.add_argument("--design", metavar="NAME", help="the design (default: the active one)")
    topics = parser.add_subparsers(metavar="COMMAND", required=True)
    verbs: dict[str, Any] = {}
    for command, (summary, names, _) in ACTIONS.items():
        topic, _, verb = command.partition(" ")
        if verb and topic not in verbs:
            choices = ", ".join(other.split()[1] for other in ACTIONS if other.startswith(f"{topic} "))
            verbs[topic] = topics.add_parser(topic, help=choices).add_subparsers(metavar="ACTION", required=True)
        leaf = (verbs[topic] if verb else topics).add_parser(verb or topic, help=summary, description=summary)
        leaf.set_defaults(command=command)
        for name in names.split():
            leaf.add_argument(name.removesuffix("?"), **ARGUMENTS[name])
        # These may also stand after the action, where a default would overwrite what stood before it.
        leaf.add_argument("--design", metavar="NAME", default=SUPPRESS, help="the design (default: the active one)")
        leaf.add_argument("--root", metavar="DIR", default=SUPPRESS, help="the project")
        leaf.add_argument("--json", action="store_true", default=SUPPRESS, help="print one JSON document")


def run_design(arguments: Namespace) -> int:
    store = DesignStore(find_root(arguments.root), getattr(arguments, "name", None) or arguments.design)
    if arguments.command not in PROJECT_WIDE:
        store.require()
    result = ACTIONS[arguments.command][2](Review(store), arguments)
    document, text = result if isinstance(result, tuple) else (result, None)
    if arguments.json:
        print_json(document)
    else:
        print(json.dumps(document, ensure_ascii=False, indent=2) if text is None else text)
    if arguments.command == "questions wait":
        return 1 if document["status"] == "dismissed" else 0
    if arguments.command == "events wait":
        return 1 if document["timedOut"] else 0
    return 1 if arguments.command == "validate" and not document["valid"] else 0
