"""Hold `locate` to what a page knows of its own elements."""

import json
import random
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

    @property
    def has_right_call_site(self):
        sites = self.answer["candidates"][0]["call_sites"] if self.is_right else []
        return list(map(place, sites[:1])) == [place(self.element["call_site"])]

    def __repr__(self):
        element, found = self.element, [place(each) for each in self.answer["candidates"][:3]]
        return (
            f"<{element['tag']}> {element['text'][:30]!r} {place(element['origin'])}: {self.answer['status']} {found}"
        )


def locate_all(root, pages, kind="snapshot"):
    """Locate each visible element of the `Observed` pages, from the `snapshot`, its `mention` or its `pick`."""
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


def sample(pages, count, seed=1):
    """The `Observed` pages, left with `count` visible elements between them."""
    visible = [(index, each["path"]) for index, seen in enumerate(pages) for each in seen.elements if each["visible"]]
    kept = set(random.Random(seed).sample(visible, count))
    return [
        seen._replace(elements=[each for each in seen.elements if (index, each["path"]) in kept])
        for index, seen in enumerate(pages)
    ]


class Scores(NamedTuple):
    """Percentages. As limits, the first three are floors and the last is a ceiling."""

    top1: float
    exact: float
    call_site: float
    """Of the elements that have one."""
    wrong_exact: float = 0.5
    """Of the answers called exact."""


def _percent(verdicts):
    return 100 * sum(verdicts) / max(len(verdicts), 1)


def score(cases):
    return Scores(
        top1=_percent([case.is_right for case in cases]),
        exact=_percent([case.is_exact for case in cases]),
        call_site=_percent([case.has_right_call_site for case in cases if case.element["call_site"]]),
        wrong_exact=_percent([not case.is_right for case in cases if case.is_exact]),
    )


def check_scores(cases, limits):
    scores = score(cases)
    misses = sorted({repr(case) for case in cases if not case.is_right})
    report = "\n".join([f"{scores} of {len(cases)} elements, against {limits}", *misses])
    assert len(cases) >= 100
    assert scores.wrong_exact <= limits.wrong_exact, report
    assert scores.top1 >= limits.top1, report
    assert scores.exact >= limits.exact, report
    assert scores.call_site >= limits.call_site, report
