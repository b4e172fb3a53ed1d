import os
import resource
from functools import partial

import pytest

from benchmarks.crashes import in_child, interrupt_everywhere, race, tree
from scopekit.errors import ScopekitError
from scopekit.transaction.change import Change
from scopekit.transaction.store import apply, recover
from tests.support.projects import run_cli

LINES = b"one\ntwo\nthree\n"


@pytest.mark.parametrize("fault", ["kill", "error"])
@pytest.mark.parametrize("operation", ["apply", "revert", "replace"])
def test_a_fault_at_any_step_leaves_the_project_wholly_before_or_after(operation, fault):
    outcomes = interrupt_everywhere(1, operation, fault, stride=5)
    assert outcomes["torn"] == 0
    assert outcomes["before"] > 5


def test_eight_writers_lose_nothing():
    assert race(8, 2) == {"transactions": 16, "torn": 0}


def test_a_write_that_the_system_refuses_changes_nothing(tmp_path):
    (tmp_path / "a").write_bytes(b"a")
    before = tree(tmp_path)

    def write_past_the_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        with pytest.raises(ScopekitError, match="nothing was changed"):
            apply(str(tmp_path), [Change("a", b"a", b"b"), Change("x/big", None, b"x" * 9000)])

    in_child(write_past_the_limit)
    assert tree(tmp_path) == before


def die_between_two_files(root):
    for name in "ab":
        (root / name).write_bytes(LINES)
    changes = [Change(name, LINES, LINES.replace(b"one", b"1")) for name in "ab"]
    step = 0
    while (root / "a").read_bytes() == LINES:
        recover(str(root))
        assert in_child(partial(apply, str(root), changes), step := step + 1)
    assert (root / "b").read_bytes() == LINES


@pytest.mark.parametrize("command", [["history"], ["owner", ".a"]])
def test_the_next_command_recovers_and_keeps_an_edit_made_after_the_crash(tmp_path, command):
    die_between_two_files(tmp_path)
    for name in "ab":
        with open(tmp_path / name, "ab") as file:
            file.write(b"mine\n")
    run_cli(tmp_path, *command)
    assert [content for content, _ in tree(tmp_path).values()] == [LINES + b"mine\n"] * 2


def test_a_conflicting_edit_after_a_crash_is_kept_and_so_is_the_journal(tmp_path, capsys):
    die_between_two_files(tmp_path)
    (tmp_path / "a").write_bytes(b"mine\n")
    recover(str(tmp_path))
    assert (tmp_path / "a").read_bytes() == b"mine\n"
    [kept] = [name for name in os.listdir(tmp_path / ".design/transactions") if name.startswith("interrupted")]
    assert kept in capsys.readouterr().err
