import random
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scopekit.errors import ScopekitError
from scopekit.transaction.change import Change, as_bytes
from scopekit.transaction.diff import unified_diff
from scopekit.transaction.merge import Conflict, merge
from scopekit.transaction.patch import read_patch

BOM = b"\xef\xbb\xbf"
seeded = settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
words = st.sampled_from([b"a", b"b", b"", b" ", b"-- x", b"++ x", b"@@ -1 +1 @@", b"\\", b"\xff\x0c", "é🎉".encode()])
lines = st.lists(st.tuples(words, st.sampled_from([b"\n", b"\n", b"\r\n"])).map(b"".join), max_size=14)
contents = st.tuples(st.sampled_from([b"", BOM]), lines.map(b"".join), words).map(b"".join)


def patched(root, content, patch):
    (root / "f").write_bytes(content)
    return {change.path: change.after for change in read_patch(str(root), patch)}


def codex(body):
    return b"*** Begin Patch\n" + body + b"*** End Patch\n"


@seeded
@given(st.none() | contents, st.none() | contents, st.sampled_from(["f", "né e.css", 'q"\t.js']))
def test_a_printed_diff_reads_back_as_the_same_change(tmp_path, before, after, name):
    (tmp_path / name).unlink(missing_ok=True)
    if before is not None:
        (tmp_path / name).write_bytes(before)
    if before != after:
        change = Change(name, before, after)
        assert read_patch(str(tmp_path), as_bytes(unified_diff([change]))) == [change]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@settings(seeded, max_examples=60)
@given(contents, contents)
def test_a_diff_made_by_git_gives_the_new_bytes(tmp_path, before, after):
    for side, content in (("old", before), ("new", after)):
        (tmp_path / side).mkdir(exist_ok=True)
        (tmp_path / side / "f").write_bytes(content)
    command = ["git", "-c", "core.autocrlf=false", "diff", "--no-index", "--no-prefix", "--text", "old/f", "new/f"]
    if patch := subprocess.run(command, cwd=tmp_path, capture_output=True).stdout:
        assert patched(tmp_path, before, patch) == {"f": after}


@settings(seeded, max_examples=600)
@given(contents, contents, st.booleans(), st.data())
def test_a_damaged_patch_is_read_or_refused_clearly(tmp_path, before, after, as_codex, data):
    patch = as_bytes(unified_diff([Change("f", before, after)]))
    if as_codex:
        patch = codex(b"*** Update File: f\n@@\n" + patch.partition(b" @@\n")[2])
    start = data.draw(st.integers(0, len(patch)))
    noise = data.draw(st.binary(max_size=4) | st.sampled_from([b"\n", b"/", b"..", b"\n*** Move to: f/g\n", b'"']))
    damaged = patch[:start] + noise + patch[start + data.draw(st.integers(0, 12)) :]
    try:
        result = patched(tmp_path, before, damaged)
    except ScopekitError as error:
        assert error.code in ("bad-patch", "patch-mismatch", "bad-path", "outside-root")
    except (NotADirectoryError, IsADirectoryError) as error:
        assert error.filename.startswith(str(tmp_path))
    else:
        assert all(content is None or isinstance(content, bytes) for content in result.values())
    assert [path.name for path in tmp_path.iterdir()] == ["f"]


@seeded
@given(st.integers(0, 9), st.integers(0, 9), st.sampled_from([[], [b"x\n"], [b"x\n", b"y\n"]]), st.booleans())
def test_merge_takes_both_edits_or_reports_a_conflict(ours, theirs, replacement, deleted):
    base = [b"%d\n" % n for n in range(10)]

    def with_edits(edits):
        return b"".join(b"".join(edits.get(n, [line])) for n, line in enumerate(base))

    mine, yours = {ours: replacement}, {theirs: [] if deleted else [b"z\n"]}
    try:
        merged = merge(Change("f", with_edits({}), with_edits(mine)), with_edits(yours)).after
    except Conflict:
        assert ours == theirs
    else:
        assert merged == with_edits(mine | yours) == with_edits(yours | mine)


@pytest.mark.parametrize("seed", range(5))
def test_scattered_edits_of_a_long_file_are_diffed_and_merged(tmp_path, seed):
    chance = random.Random(seed)
    base = [line for n in range(1500) for line in (b".c%d {\n" % n, b"  top: 0;\n", b"}\n")]
    places = chance.sample(range(1, len(base), 3), 800)
    mine, yours = ({n: chance.choice([b"", b"x\n", b"x\ny\n"]) for n in half} for half in (places[:400], places[400:]))
    before, after, current, both = (
        b"".join(edits.get(n, line) for n, line in enumerate(base)) for edits in ({}, mine, yours, mine | yours)
    )
    change = Change("f", before, after)
    assert merge(change, current).after == both
    assert patched(tmp_path, current, as_bytes(unified_diff([change._replace(before=current)]))) == {"f": after}


@pytest.mark.parametrize(
    "patch",
    [
        b"--- a/f\n+++ b/f\n@@ -1,3 +1,5 @@\n a\n+x\n b\n+y\n c\n",
        b"--- f\r\n+++ f\r\n@@ -7,3 +7,5 @@\r\n a\r\n+x\r\n b\r\n+y\r\n c\r\n",
        b"apply_patch <<'EOF'\n" + codex(b"*** Update File: f\n a\n+x\n b\n+y\n c\n") + b"EOF\n",
    ],
)
def test_bom_mixed_endings_and_a_missing_last_newline_survive(tmp_path, patch):
    assert patched(tmp_path, BOM + b"a\r\nb\nc", patch) == {"f": BOM + b"a\r\nx\r\nb\ny\nc"}


@pytest.mark.parametrize(
    "head",
    [
        b"diff --git i/f w/f\n--- i/f\n+++ w/f",
        b"diff --git f f\n--- f\n+++ f",
        b"diff --git a/f b/f.new\n--- a/f\n+++ b/f.new",
        b"--- f.orig\t2030-01-01\n+++ f\t2030-01-02",
        b"--- /old\n+++ f",
        b"Try this:\n```diff\n--- a/f \n+++ b/f ",
    ],
)
@pytest.mark.parametrize("end", [b"", b"\n  \n\n", b"\n```\n", b"\n-- \n2.50.0\n"])
def test_patches_as_tools_and_people_write_them(tmp_path, head, end):
    assert patched(tmp_path, b"a\n", head + b"\n@@ -1 +1 @@\n-a\n+b" + end) == {"f": b"b\n"}


@pytest.mark.parametrize("side", [b"b/", b"w/", b""])
def test_a_new_file_loses_its_prefix_whichever_git_uses(tmp_path, side):
    names = b"%ssrc/g %ssrc/g" % (side and b"a/", side)
    patch = b"diff --git %s\nnew file mode 100644\n--- /dev/null\n+++ %ssrc/g\n@@ -0,0 +1 @@\n+x\n" % (names, side)
    assert patched(tmp_path, b"", patch) == {"src/g": b"x\n"}


@pytest.mark.parametrize(("line", "cause"), [(b"b ", "`b` has other spaces"), (b"c", "`c` is not there")])
def test_a_misfit_names_the_line(tmp_path, line, cause):
    with pytest.raises(ScopekitError, match=cause):
        patched(tmp_path, b"a\nb\n", codex(b"*** Update File: f\n a\n-%s\n" % line))


def test_codex_headings_choose_between_twins(tmp_path):
    patch = codex(b"*** Update File: f\n@@ B\n-x\n+y\n")
    assert patched(tmp_path, b"A\nx\n  B\nx\n", patch) == {"f": b"A\nx\n  B\ny\n"}


@pytest.mark.parametrize(
    "patch",
    [
        codex(b"*** Update File: f\n*** Move to: g h\n@@\n a\n"),
        b"diff --git a/f b/g h\nsimilarity index 100%\nrename from f\nrename to g h\n",
    ],
)
def test_a_rename_names_both_paths(tmp_path, patch):
    assert patched(tmp_path, b"a\n", patch) == {"f": None, "g h": b"a\n"}


@pytest.mark.parametrize(
    ("patch", "code"),
    [
        (b"", "bad-patch"),
        (b"diff --git a/f b/f\nindex 1..2\n", "bad-patch"),
        (b"diff --git a/f b/f\r--- a/f\r+++ b/f\r@@ -1 +1 @@\r-a\r+b\r", "bad-patch"),
        (b"diff --git a/f b/f\n--- a/f\n+++ b/g\n@@ -1 +1 @@\n-a\n+b\n", "bad-patch"),
        (b"--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-a\n", "bad-patch"),
        (b"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n+c\n", "bad-patch"),
        (b"*** Begin Patch\n*** Delete File: f\n", "bad-patch"),
        (b"--- a/f\n+++ b/f\n@@ -1 +1 @@\n- a\n+b\n", "patch-mismatch"),
        (b"--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+b\n", "patch-mismatch"),
    ],
)
def test_a_patch_that_is_cut_short_or_does_not_fit_is_refused(tmp_path, patch, code):
    with pytest.raises(ScopekitError) as caught:
        patched(tmp_path, b"a\n", patch)
    assert caught.value.code == code
