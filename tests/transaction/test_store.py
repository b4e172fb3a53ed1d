import json
import os
import stat

import pytest

from scopekit.errors import Refused, ScopekitError
from scopekit.transaction import store
from scopekit.transaction.change import Change
from scopekit.transaction.store import apply, history, revert

LINES = b"one\ntwo\nthree\nfour\nfive\n"


def tree(root):
    """Every file and folder but scopekit's own."""
    paths = (path for path in root.rglob("*") if ".design" not in path.parts)
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def edit(root, path, old, new, **options):
    before = (root / path).read_bytes()
    return apply(str(root), [Change(path, before, before.replace(old, new))], **options)["transaction"]


def refusal(action, *arguments):
    with pytest.raises(ScopekitError) as caught:
        action(*arguments)
    return caught.value.code


@pytest.fixture
def root(tmp_path):
    (tmp_path / "a.txt").write_bytes(LINES)
    return tmp_path


def test_edit_create_and_delete_revert_to_the_same_bytes_modes_and_folders(root):
    odd = b"\xef\xbb\xbfa\r\nb\n\xff\x00c"
    (root / "né e.bin").write_bytes(odd)
    (root / "né e.bin").chmod(0o750)
    before = tree(root)
    changes = [Change("a.txt", LINES, odd), Change("x/y/new.css", None, b""), Change("né e.bin", odd, None)]
    assert apply(str(root), changes) == {"transaction": "1", "files": ["a.txt", "x/y/new.css", "né e.bin"]}
    assert tree(root) == {"a.txt": odd, "x": False, "x/y": False, "x/y/new.css": b""}
    revert(str(root))
    assert tree(root) == before
    assert stat.S_IMODE((root / "né e.bin").stat().st_mode) == 0o750


def test_a_link_stays_a_link_and_its_target_keeps_its_mode(root):
    (root / "src").mkdir()
    (root / "src/theme.css").symlink_to("../a.txt")
    (root / "a.txt").chmod(0o664)
    edit(root, "src/theme.css", b"two", b"2")
    assert (root / "src/theme.css").is_symlink()
    assert b"2" in (root / "a.txt").read_bytes()
    assert stat.S_IMODE((root / "a.txt").stat().st_mode) == 0o664


def test_deleting_a_link_spares_its_target_and_reverts_to_a_link(root):
    (root / "link").symlink_to("a.txt")
    apply(str(root), [Change("link", LINES, None)])
    assert tree(root) == {"a.txt": LINES}
    revert(str(root))
    assert os.readlink(root / "link") == "a.txt"


def test_one_stale_file_stops_the_whole_transaction(root):
    assert refusal(apply, str(root), [Change("b", None, b"b"), Change("a.txt", b"old", b"new")]) == "file-changed"
    assert tree(root) == {"a.txt": LINES}


def test_nothing_is_written_outside_the_root(root):
    (root / "app").mkdir()
    (root / "app/out").symlink_to("../a.txt")
    for path in ("../a.txt", "out", str(root / "a.txt")):
        assert refusal(apply, str(root / "app"), [Change(path, LINES, b"")]) == "outside-root"


def test_a_save_by_an_editor_during_the_write_is_kept(root, monkeypatch):
    stage = store.stage

    def stage_while_a_person_saves(*arguments):
        (root / "a.txt").write_bytes(LINES + b"six\n")
        stage(*arguments)

    monkeypatch.setattr(store, "stage", stage_while_a_person_saves)
    changes = [Change("new", None, b"x"), Change("a.txt", LINES, LINES.replace(b"one", b"1"))]
    assert refusal(apply, str(root), changes) == "file-changed"
    assert tree(root) == {"a.txt": LINES + b"six\n"}


@pytest.mark.parametrize(("old", "new"), [(b"five", b"5"), (b"three", b"3"), (b"one\n", b"one\nmore\n")])
def test_revert_keeps_a_later_edit_even_on_the_next_line(root, old, new):
    edit(root, "a.txt", b"two", b"2")
    (root / "a.txt").write_bytes((root / "a.txt").read_bytes().replace(old, new))
    revert(str(root))
    assert (root / "a.txt").read_bytes() == LINES.replace(old, new)


@pytest.mark.parametrize("edited", ["a.txt", "new.css"])
def test_a_conflict_changes_nothing_and_can_be_tried_again(root, edited):
    apply(str(root), [Change("a.txt", LINES, LINES.replace(b"two", b"2")), Change("new.css", None, b"2\n")])
    ours = (root / edited).read_bytes()
    (root / edited).write_bytes(ours.replace(b"2", b"mine"))
    before = tree(root)
    assert refusal(revert, str(root)) == "conflict"
    assert tree(root) == before
    (root / edited).write_bytes(ours)
    revert(str(root))
    assert tree(root) == {"a.txt": LINES}


def test_json_that_a_program_rewrote_is_merged_by_key(root):
    (root / "o.json").write_text(json.dumps({"byRef": {"a": 1}}, indent=2))
    apply(str(root), [Change("o.json", (root / "o.json").read_bytes(), b'{"byRef": {}}')])
    (root / "o.json").write_text(json.dumps({"byRef": {"b": 2}}, indent=2))
    revert(str(root))
    assert json.loads((root / "o.json").read_text()) == {"byRef": {"a": 1, "b": 2}}


def test_reverts_walk_back_and_a_revert_of_a_revert_redoes(root):
    first, second = edit(root, "a.txt", b"one", b"1"), edit(root, "a.txt", b"five", b"5")
    undo = revert(str(root))
    assert [undo["reverted"], revert(str(root))["reverted"]] == [second, first]
    assert refusal(revert, str(root)) == "nothing-to-revert"
    assert refusal(revert, str(root), first) == "already-reverted"
    assert refusal(revert, str(root), "../x") == "no-transaction"
    revert(str(root), undo["transaction"])
    assert (root / "a.txt").read_bytes() == LINES.replace(b"five", b"5")
    assert revert(str(root))["reverted"] == second


def test_a_replacement_is_one_entry_and_reverts_to_the_original_with_edits_kept(root):
    first = apply(str(root), [Change("a.txt", LINES, LINES.replace(b"one", b"A")), Change("v/a.css", None, b"a")])
    (root / "a.txt").write_bytes((root / "a.txt").read_bytes().replace(b"five", b"typo"))
    for _ in range(2):
        apply(str(root), [Change("a.txt", LINES, LINES.replace(b"two", b"B"))], replaces=first["transaction"])
        assert tree(root) == {"a.txt": b"one\nB\nthree\nfour\ntypo\n"}
    assert len(history(str(root))) == 1
    revert(str(root))
    assert tree(root) == {"a.txt": LINES.replace(b"five", b"typo")}


def test_touched_files_are_touched_again_at_a_revert(root):
    (root / "watched").touch()
    edit(root, "a.txt", b"one", b"1", touch=["watched"])
    os.utime(root / "watched", (0, 0))
    revert(str(root))
    assert (root / "watched").stat().st_mtime > 0


def test_reading_history_writes_nothing(root):
    assert history(str(root)) == []
    with pytest.raises(Refused):
        revert(str(root))
    assert not (root / ".design").exists()


@pytest.mark.parametrize(("head", "code"), [('{"version": 2}', "newer-format"), ("{", "bad-journal")])
def test_a_record_that_cannot_be_read_is_named(root, head, code):
    edit(root, "a.txt", b"one", b"1")
    (root / ".design/transactions/1.jsonl").write_text(head)
    assert refusal(revert, str(root)) == code
