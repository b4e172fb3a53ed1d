import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from scopekit.errors import ScopekitError
from scopekit.graph.index.index import Index
from scopekit.graph.index.root import find_root
from tests.support.projects import write_project


def found(root):
    return list(Index(str(root)).files)


def test_build_output_tests_and_dependencies_are_skipped_but_a_route_called_build_is_not(tmp_path):
    kept = ["app/build/page.tsx", "apps/shop/src/a b é.jsx", "index.html"]
    skipped = ["dist/a.js", "out/a.html", ".next/a.js", "node_modules/x/a.js", "apps/shop/dist/a.js", "a.d.ts", "a.md"]
    skipped += ["src/A.test.tsx", "src/__tests__/A.jsx"]
    write_project(tmp_path, dict.fromkeys([*kept, *skipped, "apps/shop/package.json"], ""))
    assert found(tmp_path) == kept


def test_ignore_files_nest_and_may_be_saved_untidily(tmp_path):
    files = dict.fromkeys(["a.gen.ts", "src/b.gen.ts", "src/keep.gen.ts", "tmp/c.ts", "src/tmp/d.ts"], "")
    write_project(
        tmp_path,
        files | {".gitignore": b"\xef\xbb\xbf*.gen.ts\r\n!\r\nx\\\r\n/tmp\r\n", "src/.gitignore": "!keep.gen.ts"},
    )
    assert found(tmp_path) == ["src/keep.gen.ts", "src/tmp/d.ts"]


def test_the_surrounding_repositorys_rules_hold_unless_they_ignore_the_root_itself(tmp_path):
    files = dict.fromkeys([".git/HEAD", "web/a.ts", "web/gen/b.ts", "scratch/app/c.ts"], "")
    write_project(tmp_path, files | {".gitignore": "web/gen\nscratch/\n"})
    assert found(tmp_path / "web") == ["a.ts"]
    assert found(tmp_path / "scratch/app") == ["c.ts"]


PATTERNS = [
    "a",
    "a/",
    "/a",
    "!a",
    "!a/",
    "b/*",
    "*.ts",
    "!x.ts",
    "/x.ts",
    "**/b",
    "a/**",
    "a/b/y.ts",
    "!b/",
    "*",
    "!*/",
]


@pytest.mark.skipif(not shutil.which("git"), reason="git is the reference")
@example({"": ["a/**", "!x.ts"]})
@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.sampled_from(["", "a/", "a/b/"]), st.lists(st.sampled_from(PATTERNS), max_size=3)))
def test_what_is_ignored_is_what_git_ignores(tmp_path_factory, rules):
    files = {f"{folder}{name}": "" for folder in ("", "a/", "b/", "a/b/", "b/a/") for name in ("x.ts", "y.ts")}
    ignores = {f"{folder}.gitignore": "\n".join(lines) for folder, lines in rules.items()}
    root = write_project(tmp_path_factory.mktemp("repo"), files | ignores)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    listed = subprocess.check_output(
        ["git", "ls-files", "-o", "--exclude-per-directory=.gitignore"], cwd=root, text=True
    )
    assert found(root) == sorted(set(listed.split()) & set(files))


def test_links_neither_loop_nor_double_a_file(tmp_path):
    write_project(tmp_path, {"app/src/a.tsx": "", "shared/b.tsx": "", "c.css": ""})
    links = {"src/loop": ".", "src/up": "../..", "self": "self", "twin.tsx": "src/a.tsx", "again": "src"}
    links |= {"lib": "../shared", "lib/back": "../shared", "c.css": "../c.css", "gone.tsx": "nowhere"}
    for name, target in links.items():
        (tmp_path / "app" / name).symlink_to(target)
    assert found(tmp_path / "app") == ["c.css", "lib/b.tsx", "src/a.tsx"]


def test_python_files_count_only_if_they_build_a_page(tmp_path):
    files = {
        "server/db.py": "import os  # card",
        "parts/cards.py": "from dash import html  # card",
        "app.py": "print('dash')",
    }
    assert found(write_project(tmp_path, files)) == ["parts/cards.py"]
    write_project(tmp_path, {"app.py": "import os, dash"})
    assert found(tmp_path) == ["app.py", "parts/cards.py"]
    assert Index(str(tmp_path)).mentioning("card") == ["parts/cards.py"]


def test_the_root_is_the_flag_then_the_environment_then_the_nearest_project(tmp_path, monkeypatch):
    write_project(tmp_path, {"apps/shop/package.json": "{}", "apps/shop/src/a.ts": ""})
    monkeypatch.chdir(tmp_path / "apps/shop/src")
    assert find_root() == str(tmp_path / "apps/shop")
    monkeypatch.setenv("DESIGN_SPACE_ROOT", str(tmp_path))
    assert find_root() == str(tmp_path)
    assert find_root("../..") == str(tmp_path / "apps")
    with pytest.raises(ScopekitError, match="not a folder"):
        find_root("a.ts")
