"""Hold `locate` to what a page knows of its own elements."""

import json
from typing import NamedTuple

from tests.support.projects import run_cli


def place(found):
    return found["file"], found["line"], found["column"]


def lines(rules):
    return {(rule["file"], rule["line"]) for rule in rules}


class Case(NamedTuple):
    element: dict
    answer: dict

    @property
    def is_right(self):
        return [place(first) for first in self.answer["candidates"][:1]] == [place(self.element["origin"])]

    @property
    def is_exact(self):
        return self.answer["status"] == "exact"

    def __repr__(self):
        element, found = self.element, [place(each) for each in self.answer["candidates"][:3]]
        return (
            f"<{element['tag']}> {element['text'][:30]!r} {place(element['origin'])}: {self.answer['status']} {found}"
        )


def locate_all(root, pages, kind="snapshot"):
    """Locate each visible element of the `Observed` pages, from the `snapshot` or from its `mention`."""
    asked = [
        (element, seen.evidence(element) if kind == "snapshot" else {"url": seen.url, kind: element[kind]})
        for seen in pages
        for element in seen.elements
        if element["visible"]
    ]
    run = run_cli(root, "locate", "--batch", stdin="".join(f"{json.dumps(evidence)}\n" for _, evidence in asked))
    answers = map(json.loads, run.stdout.splitlines())
    return [Case(element, answer) for (element, _), answer in zip(asked, answers, strict=True)]


def check_accuracy(cases, at_least):
    """No wrong answer is called exact, and `at_least` percent of first candidates are right."""
    misses = [case for case in cases if not case.is_right]
    assert len(cases) >= 20
    assert [case for case in misses if case.is_exact] == [], "\n".join(map(repr, misses))
    assert 100 - 100 * len(misses) / len(cases) >= at_least, "\n".join(map(repr, misses))
