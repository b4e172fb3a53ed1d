"""An answer depends on the files that bear on it, and on nothing else: not the project's size, nor its past."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from random import Random

import pytest

from scopekit import Project
from tests.support.projects import write_project
from tests.support.random_app import EDITS, random_app, unrelated_files
from tests.support.random_questions import answers, fresh_answers, page_questions, source_questions

UNRELATED_FILES = 300


@pytest.fixture
def empty_cache(tmp_path_factory):
    """A context with an index of its own. In a shared one, a wrong answer could be recalled, and so agree."""

    @contextmanager
    def context():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SCOPEKIT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
            yield

    return context


def start(root, seed):
    random = Random(seed)
    files, pages = random_app(random)
    write_project(root, files)
    return random, files, page_questions(random, pages)


def write_changes(root, before, after):
    for path in before.keys() - after.keys():
        (root / path).unlink()
    write_project(root, {path: text.encode() for path, text in after.items() if before.get(path) != text})


def check_same(found, expected, story):
    for question, answer in expected.items():
        assert found[question] == answer, f"{story}: {question}"


def test_the_questions_have_real_answers(tmp_path):
    """Refusals and empty answers would agree with each other whatever went wrong."""
    random, files, questions = start(tmp_path, 1)
    given = fresh_answers(tmp_path, questions + source_questions(random, files))
    for question, answer in given.items():
        if question.startswith(("locate", "owner", "impact")) and "selector" not in question:
            assert answer.get("candidates") or answer.get("elements"), question
    assert any(answer.get("diff") for answer in given.values())
    assert len({answer["verdict"] for answer in given.values() if "verdict" in answer}) > 1


@pytest.mark.parametrize("seed", [1, 2])
def test_unrelated_files_change_no_answer(tmp_path, empty_cache, seed):
    random, files, questions = start(tmp_path, seed)
    questions += source_questions(random, files)
    with Project(tmp_path) as project:
        alone = answers(project, questions)
        write_project(tmp_path, unrelated_files(random, UNRELATED_FILES))
        check_same(answers(project, questions), alone, "in the same project")
    with empty_cache():
        check_same(fresh_answers(tmp_path, questions), alone, "in a fresh project")


@pytest.mark.parametrize(("seed", "watch"), [(1, False), (2, True)])
def test_answers_after_edits_are_those_of_a_fresh_project(tmp_path, empty_cache, seed, watch):
    random, files, standing = start(tmp_path, seed)
    story = []
    with Project(tmp_path, watch=watch) as project:
        answers(project, standing)
        for name in random.sample(list(EDITS), len(EDITS)):
            before = dict(files)
            EDITS[name](random, files)
            write_changes(tmp_path, before, files)
            story.append(name)
            questions = standing + source_questions(random, files)
            kept = answers(project, questions)
            with empty_cache():
                check_same(kept, fresh_answers(tmp_path, questions), f"after {story}")
    # Projects in one process share whatever a module keeps, and the order of their sets.
    with empty_cache(), ProcessPoolExecutor(1, get_context("spawn")) as process:
        check_same(kept, process.submit(fresh_answers, tmp_path, questions).result(), "against a fresh process")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_order_of_questions_changes_no_answer(tmp_path, empty_cache, seed):
    random, files, questions = start(tmp_path, seed)
    questions += source_questions(random, files)
    expected = fresh_answers(tmp_path, questions)
    shuffled = random.sample(questions, len(questions))
    for story, order in {"reversed": questions[::-1], "shuffled, twice over": shuffled * 2}.items():
        with empty_cache():
            check_same(fresh_answers(tmp_path, order), expected, story)
