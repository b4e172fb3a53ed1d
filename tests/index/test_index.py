import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scopekit.graph.index import disk, store, words
from scopekit.graph.index.cache import cache_folder, cache_home
from scopekit.graph.index.index import Index
from scopekit.graph.index.watch import can_watch
from scopekit.parsers import dialects
from tests.support.projects import read_project, run_cli, write_project

APP = {
    "src/Card.tsx": 'export const Card = () => <div className="card md:px-4">“Add to cart” 購入</div>;',
    "src/card.css": ".card { color: red } .card-title {}",
    "src/sum.ts": "export const sum = (cards: Array<number>) => total-tax + `a-${b}$${c}$ {d}`;",
}


def tags(index, path):
    return [element.label for element in index.summary(path).elements]


def settle():
    time.sleep(disk.FINE_TICK_NS / 1e9 * 1.5)


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path / "app", APP)


@pytest.fixture(params=["checking", "watching"])
def index(request, root):
    settle()
    index = Index(str(root))
    if request.param == "watching":
        index.watch()
    assert len(index.files) == 3
    index.refresh()
    yield index
    index.close()


def test_text_search(root):
    index = Index(str(root))
    assert index.mentioning("card") == ["src/Card.tsx", "src/card.css"]
    assert index.mentioning("card-title") == ["src/card.css"]
    assert index.mentioning("tax") == index.containing("rray<num") == index.containing("otal") == ["src/sum.ts"]
    for text in ("Card", "md:px-4", "Add to cart", "購入"):
        assert index.mentioning(text) == ["src/Card.tsx"]
    assert index.mentioning('" OR card*') == []
    assert index.markup_files() == ["src/Card.tsx"]


@settings(derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_containing_is_exactly_a_substring_test(root, data):
    text = data.draw(st.sampled_from(list(APP.values())))
    start = data.draw(st.integers(0, len(text) - 1))
    needle = text[start : start + data.draw(st.integers(1, 12))]
    assert Index(str(root)).containing(needle) == sorted(path for path, source in APP.items() if needle in source)


def test_a_write_with_the_same_size_and_time_is_seen_at_once(root, index):
    card = root / "src/Card.tsx"
    before = card.stat()
    for tag in ["nav", "div"] * 20:
        tags(index, "src/Card.tsx")
        card.write_text(APP["src/Card.tsx"].replace("div", tag), encoding="utf-8")
        os.utime(card, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert index.refresh() == {"src/Card.tsx"}
        assert (tags(index, "src/Card.tsx"), index.mentioning(tag)) == ([tag], ["src/Card.tsx"])
        assert Index(str(root)).mentioning(tag) == ["src/Card.tsx"]
    assert index.refresh() == set()


def test_source_and_summary_agree_until_the_next_refresh(root, index):
    source = index.source("src/Card.tsx")
    (root / "src/Card.tsx").write_text("<p />")
    assert (index.source("src/Card.tsx"), tags(index, "src/Card.tsx")) == (source, ["div"])


def test_a_branch_switch_that_replaces_folders_is_followed(root, index):
    for tag in ("nav", "main"):
        shutil.rmtree(root / "src")
        write_project(root, {"src/deep/New.tsx": "<i />"})
        index.refresh()
        write_project(root, {"src/deep/New.tsx": f"<{tag} />"})
        index.refresh()
        assert list(index.files) == index.mentioning(tag) == ["src/deep/New.tsx"]
        assert index.mentioning("card") == []


def test_ignored_and_linked_files_that_were_read_are_kept_fresh(root, index):
    write_project(root, {"dist/A.jsx": "<a />", "../outside/B.jsx": "<b />"})
    (root / "src/B.jsx").symlink_to("../../outside/B.jsx")
    for _ in range(2):
        index.refresh()
        assert tags(index, "dist/A.jsx") + tags(index, "src/B.jsx") == ["a", "b"]
    write_project(root, {"dist/A.jsx": "<i />", "../outside/B.jsx": "<u />"})
    assert index.refresh() == {"dist/A.jsx", "src/B.jsx"}
    assert index.mentioning("u") == ["src/B.jsx"]


def test_a_folder_that_was_looked_for_in_vain_is_found_once_it_is_made(root, index):
    for path in ("src/ui/parts/a.json", "dist/b/a.json", ".storybook/b/a.json", "node_modules/b/a.json"):
        assert not index.exists(path)
        index.refresh()
        write_project(root, {path: "{}"})
        assert index.refresh()
        assert index.exists(path)


STEPS = st.tuples(
    st.sampled_from(["write", "write", "blank", "delete", "move", "ignore", "drop cache"]),
    st.sampled_from(["A.jsx", "src/A.jsx", "src/ui/B.jsx", "lib/ui/B.jsx"]),
    st.sampled_from(["nav", "main"]),
    st.booleans(),
)


@pytest.mark.parametrize("is_watching", [False, True])
@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, max_size=10))
def test_after_any_changes_the_index_describes_the_disk(tmp_path_factory, is_watching, steps):
    root = write_project(tmp_path_factory.mktemp("app"), {})
    index, ignored = Index(str(root)), None
    if is_watching:
        index.watch()
    for action, path, tag, should_ask in [*steps, ("", "", "nav", True)]:
        if action == "write":
            write_project(root, {path: f"<{tag} />"})
        elif action == "blank":
            write_project(root, {path: ""})
        elif action == "delete":
            (root / path).unlink(missing_ok=True)
        elif action == "move" and (root / "src").exists():
            shutil.rmtree(root / "lib", ignore_errors=True)
            (root / "src").rename(root / "lib")
        elif action == "ignore":
            (root / ".gitignore").write_text("/" + (ignored := path))
        elif action == "drop cache":
            shutil.rmtree(cache_folder(str(root)), ignore_errors=True)
        if should_ask:
            index.refresh()
            texts = {path: text for path, text in read_project(root).items() if path.endswith("x") and path != ignored}
            truth = {path: text[1:-3].decode().split() for path, text in texts.items()}
            assert {path: tags(index, path) for path in index.files} == truth
            assert index.mentioning(tag) == sorted(path for path in truth if truth[path] == [tag])
            assert index.markup_files() == sorted(filter(truth.get, truth))
            assert index.with_suffix(".jsx") == sorted(truth)
    index.close()


def test_a_watching_refresh_does_not_visit_every_file(tmp_path, monkeypatch):
    if not can_watch(str(tmp_path)):
        pytest.skip("file events are not used on this system")
    index = Index(str(write_project(tmp_path, {f"src/{n}/A.jsx": "<a />" for n in range(50)})))
    index.watch()
    index.summaries(index.files)
    index.refresh()
    index.refresh()
    (tmp_path / "src/7/A.jsx").write_text("<b />")
    visited, stat = [], os.stat
    monkeypatch.setattr(os, "stat", lambda path, **options: visited.append(path) or stat(path, **options))
    assert index.refresh() == {"src/7/A.jsx"}
    assert len(visited) < 20
    index.close()


def test_only_what_changed_is_parsed_again(root, monkeypatch):
    assert Index(str(root)).build() == 3
    write_project(root, {"src/sum.ts": "export {}"})
    assert Index(str(root)).build() == 1
    with monkeypatch.context() as patch:
        patch.setattr(dialects, "summarize", None)
        assert tags(Index(str(root)), "src/Card.tsx") == ["div"]
    monkeypatch.setattr(store, "parsers_stamp", lambda: 1)
    assert Index(str(root)).build() == 3


def test_workers_and_rival_processes_fill_one_index(tmp_path):
    write_project(tmp_path, {f"src/C{n}.jsx": f"export const C = () => <p>row{n}</p>" for n in range(300)})
    command = [sys.executable, "-m", "scopekit", "index", "--root", str(tmp_path)]
    assert [process.wait() for process in [subprocess.Popen(command) for _ in range(3)]] == [0, 0, 0]
    index = Index(str(tmp_path))
    assert index.build() == 0
    assert all(index.mentioning(f"row{n}") == [f"src/C{n}.jsx"] for n in range(300))
    assert index.summary("src/C9.jsx").exports.keys() == {"C"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"not a database" * 500),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")),
    ],
)
def test_a_damaged_cache_is_rebuilt_under_old_and_new_processes(root, index, damage):
    index.build()
    for database in Path(cache_folder(str(root))).iterdir():
        damage(database)
    write_project(root, {"src/A.jsx": "<nav />"})
    for each in (Index(str(root)), index):
        each.refresh()
        assert each.mentioning("nav") == ["src/A.jsx"]
        assert each.markup_files() == ["src/A.jsx", "src/Card.tsx"]
        assert tags(each, "src/Card.tsx") == ["div"]


def test_a_cache_that_cannot_be_written_is_done_without(root, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SCOPEKIT_CACHE_DIR", str(tmp_path / "file/cache"))
    index = Index(str(root))
    assert (index.build(), index.mentioning("Card"), tags(index, "src/Card.tsx")) == (3, ["src/Card.tsx"], ["div"])


def test_old_versions_do_not_pile_up(root, index, monkeypatch):
    monkeypatch.setattr(words, "SPARE_VERSIONS", 2)
    for n in range(30):
        write_project(root, {"src/sum.ts": f"const v{n} = 1"})
        index.refresh()
        assert index.mentioning(f"v{n}") == ["src/sum.ts"]
    assert max(index._words._paths) < 12


def test_a_read_only_project_is_indexed_and_nothing_is_written_into_it(root):
    before = sorted(root.rglob("*"))
    for folder in (root, root / "src"):
        folder.chmod(0o555)
    assert run_cli(root, "index", "--json").json["files"] == 3
    assert sorted(root.rglob("*")) == before


def test_huge_deep_and_broken_files_are_reported_and_hide_nothing(root):
    minified = b"function a(b){return b+1};"
    write_project(
        root,
        {
            "vendor/huge.js": minified * 800_000,
            "vendor/small.js": minified * 4_000,
            "deep.jsx": "const a = " + "<a>" * 5_000 + "</a>" * 5_000,
            "deep.html": "<div>" * 5_000,
            "deep.css": "a{" * 5_000 + "}" * 5_000,
            "half.tsx": "export const A = () => <div className=",
            "icon.js": f'export const Icon = () => <path d="{"M1 2" * 10_000}" />',
        },
    )
    problems = {
        problem["file"]: problem["code"] for problem in run_cli(root, "index", "--problems", "--json").json["problems"]
    }
    assert problems.keys() == {"vendor/huge.js", "vendor/small.js", "deep.jsx", "deep.html", "deep.css", "half.tsx"}
    assert (problems["vendor/huge.js"], problems["vendor/small.js"]) == ("too-large", "minified")
    assert "parser-failure" not in problems.values()


def test_an_overlay_shows_unsaved_contents_and_keeps_none(root, index):
    overlay = index.overlay({"src/Card.tsx": None, "new/Tile.jsx": b'<nav className="card" />'})
    assert list(overlay.files) == ["new/Tile.jsx", "src/card.css", "src/sum.ts"]
    assert overlay.mentioning("card") == ["new/Tile.jsx", "src/card.css"]
    assert (overlay.exists("new/Tile.jsx"), overlay.exists("src/Card.tsx")) == (True, False)
    assert (tags(overlay, "new/Tile.jsx"), tags(index, "new/Tile.jsx")) == (["nav"], [])


def test_the_cache_is_in_the_platforms_usual_place(monkeypatch):
    monkeypatch.delenv("SCOPEKIT_CACHE_DIR")
    assert cache_home() == platformdirs.user_cache_dir("scopekit", appauthor=False)
