"""The commands that the README and the guide show do what those pages say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.environment import REPOSITORY
from tests.support.projects import EXAMPLES, read_project

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CHANGELOG.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (REPOSITORY / page).read_text("utf-8"))


def shell(command, folder):
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    environment = {**os.environ, "PATH": path}
    done = subprocess.run(["sh", "-c", command], cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 1, 3) and not done.stderr, (command, done.stderr)
    return done.stdout


def assert_shows(printed, lines):
    for line in lines:
        assert " ".join(line.split()) in " ".join(printed.split()), printed


def test_the_guide_runs_as_shown_and_leaves_the_source_as_it_was(tmp_path):
    shutil.copytree(EXAMPLES / "bakery", tmp_path / "examples/bakery", ignore=shutil.ignore_patterns("node_modules"))
    root = Path(shell(blocks("docs/guide.md", "sh")[0] + "pwd", tmp_path).strip())
    before = read_project(root)
    for step in re.split(r"(?m)^\$ ", "".join(blocks("docs/guide.md", "console")))[1:]:
        first, *rest = step.splitlines()
        command = "\n".join([first, *(line[2:] for line in rest if line.startswith("> "))])
        assert_shows(shell(command, root), [line for line in rest if not line.startswith("> ")])
    assert read_project(root) == before


def test_the_readme_question_gets_the_answer_shown():
    question = blocks("README.md", "sh")[0].splitlines()[0]
    # `ask.py` only installs the checkout, and passes its arguments on.
    printed = shell(question.replace("python3 examples/ask.py", "scopekit"), REPOSITORY)
    assert_shows(printed, blocks("README.md", "text")[0].splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
