"""`locate`, `owner`, `impact` and `graph`. None of them writes into the project."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from scopekit.cli.common import add_target, open_graph, print_json, read_input, read_target
from scopekit.errors import ScopekitError

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from scopekit.graph.project import Graph
    from scopekit.queries.reports import Answer, Impact, Ownership

EXIT_CODES = {"exact": 0, "none": 1, "ambiguous": 3}
SHOWN = 10


def _add_limit(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"show every item of a list, not the first {SHOWN}")


def _add_url(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help="the page's path, to narrow the search")


def _limit(arguments: Namespace) -> int:
    return sys.maxsize if arguments.all else SHOWN


def configure_locate(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="evidence JSON, a pick or mentions (default: stdin)")
    parser.add_argument("--batch", action="store_true", help="answer one evidence object a line, as JSON lines")
    add_target(parser)
    _add_limit(parser)


def run_locate(arguments: Namespace) -> int:
    page = {"url": arguments.url} if arguments.url else {}
    target = read_target(arguments)
    if target and (arguments.file or arguments.batch):
        raise ScopekitError("usage", "Give the element in one way: FILE, --batch, --selector, --at or --evidence.")
    if arguments.batch:
        return _run_batch(open_graph(arguments), arguments.file or "-", page)
    if not target and not arguments.file and sys.stdin.isatty():
        raise ScopekitError("usage", "Name a file of evidence, pipe one in, or give --selector or --at.")
    from scopekit.locate.evidence.reading import read_evidence

    questions = [target] if target else read_evidence(read_input(arguments.file or "-"))
    graph = open_graph(arguments)
    answers = [_answer(graph, evidence | page) for evidence in questions]
    if arguments.json:
        print_json(answers[0] if len(answers) == 1 else {**answers[0], "answers": answers})
    else:
        from scopekit.cli.query_text import Page

        Page(graph, _limit(arguments)).answers(answers).show()
    codes = [EXIT_CODES[answer["status"]] for answer in answers]
    return 1 if 1 in codes else max(codes)


def _answer(graph: Graph, evidence: dict[str, Any]) -> Answer:
    from scopekit.locate.search.decision import locate
    from scopekit.queries.answer import answer

    return answer(graph, locate(graph, evidence))


def _run_batch(graph: Graph, name: str, page: dict[str, str]) -> int:
    from scopekit.locate.evidence.reading import read_evidence

    for lines in _arrivals(name):
        graph.refresh()
        for line in filter(bytes.strip, lines):
            try:
                questions = read_evidence(line)
                if len(questions) > 1:
                    raise ScopekitError("bad-evidence", f"This line names {len(questions)} elements. Give one a line.")
                print_json(_answer(graph, page | questions[0]))
            except ScopekitError as error:
                print_json({"error": {"code": error.code, "message": error.message}})
            except BrokenPipeError:
                raise
            except OSError as error:
                print_json({"error": {"code": "io-error", "message": f"{error.filename}: {error.strerror}."}})
        sys.stdout.flush()
    return 0


def _arrivals(name: str) -> Iterator[list[bytes]]:
    """The lines that arrive together. One refresh serves them all, and a caller may wait for each answer."""
    stream = sys.stdin.buffer if name == "-" else io.BytesIO(read_input(name))
    assert isinstance(stream, io.BufferedIOBase)
    unfinished: list[bytes] = []
    while chunk := stream.read1(1 << 20):
        whole, newline, rest = chunk.rpartition(b"\n")
        if newline:
            yield b"".join([*unfinished, whole]).split(b"\n")
            unfinished.clear()
        unfinished.append(rest)
    if any(unfinished):
        yield [b"".join(unfinished)]


def configure_owner(parser: ArgumentParser) -> None:
    parser.add_argument("selector", metavar="SELECTOR", help="a CSS selector, such as '.cart button'")
    _add_url(parser)
    _add_limit(parser)


def run_owner(arguments: Namespace) -> int:
    def compute(graph: Graph) -> Ownership:
        from scopekit.queries.owner import owner

        return owner(graph, arguments.selector, arguments.url)

    return _report(arguments, "ownership", arguments.selector, compute)


def _report(arguments: Namespace, kind: str, name: str, compute: Callable[[Graph], Ownership | Impact]) -> int:
    """`kind` names the layout."""
    graph = open_graph(arguments)
    found = compute(graph)
    if arguments.json:
        print_json(found)
    else:
        from scopekit.cli.query_text import Page

        getattr(Page(graph, _limit(arguments)), kind)(name, found).show()
    return 0 if found["files"] else 1


def configure_impact(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a selector, 'var(--token)', a component or FILE:LINE")
    _add_url(parser)
    _add_limit(parser)


def run_impact(arguments: Namespace) -> int:
    def compute(graph: Graph) -> Impact:
        from scopekit.queries.impact import impact

        return impact(graph, arguments.name, arguments.url)

    return _report(arguments, "impact", arguments.name, compute)


def configure_graph(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a file, or anything that `impact` takes")
    parser.add_argument("--format", choices=("mermaid", "dot", "json"), default="mermaid", help="default: mermaid")
    _add_url(parser)


def run_graph(arguments: Namespace) -> int:
    from scopekit.queries.export import export
    from scopekit.queries.neighbourhood import neighbourhood

    network = neighbourhood(open_graph(arguments), arguments.name, arguments.url)
    print(export(network, "json" if arguments.json else arguments.format))
    return 0 if len(network) else 1
