"""Awkward projects and caches, met as a user meets them: through a command or a running server."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scopekit import Project
from scopekit.graph.index.cache import cache_folder
from tests.support.mcp import mcp_client
from tests.support.projects import read_project, run_cli, write_project

APP = {
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    "src/App.tsx": 'import { Tag } from "@/Tag";\nexport const App = () => <main><Tag kind="sale" /></main>;\n',
    "src/Tag.tsx": 'import "@/tag.css";\nexport const Tag = ({ kind }) => <b className={kind} />;\n',
    "src/tag.css": ".sale { color: red }\n",
}
OWNER = [("src/Tag.tsx", 2)], [("src/tag.css", 1)]
MAX_MEGABYTES = 250
MAX_CPU_SECONDS = 60
# Runs the command under a cap on processor time, and prints its peak memory in kilobytes.
CAPPED = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, ({MAX_CPU_SECONDS}, {MAX_CPU_SECONDS}))
subprocess.run([sys.executable, "-m", "scopekit", *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (1024 if sys.platform == "darwin" else 1))
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and resource limits")


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path / "my app", APP)


def places(answer):
    return tuple([(each["file"], each["line"]) for each in answer.get(part, [])] for part in ("elements", "rules"))


def owner(root):
    return places(run_cli(root, "owner", "main > .sale", "--json").json)


@posix_only
@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("public/bundle.js", lambda: b'function a(b){return h("b",{className:"sale"})};' * 420_000, "too-large"),
        ("public/vendor.js", lambda: b'function a(b){return h("b",{className:"sale"})};' * 20_000, "minified"),
        ("public/all.css", lambda: b".a{color:red}" * 1_600_000, "too-large"),
        ("src/Deep.tsx", lambda: b"export const Deep = () => " + b"<i>" * 5000 + b"</i>" * 5000, "too-deep"),
        ("src/deep.ts", lambda: b"export const deep = " + b"[" * 5000 + b"import('a')" + b"]" * 5000, "too-deep"),
        ("deep.html", lambda: b"<div>" * 5000 + b"</div>" * 5000, "too-deep"),
        ("src/deep.scss", lambda: b".a {" * 5000 + b"top: 0" + b"}" * 5000, "too-deep"),
    ],
)
def test_a_huge_or_deep_file_is_named_and_hides_nothing(root, name, content, code):
    write_project(root, {name: content()})
    peak = subprocess.check_output([sys.executable, "-c", CAPPED, "owner", ".sale", "--root", root])
    assert int(peak) < MAX_MEGABYTES * 1024
    assert owner(root) == OWNER
    problems = run_cli(root, "index", "--problems", "--json").json["problems"]
    assert {problem["file"] for problem in problems} == {name}
    assert code in {problem["code"] for problem in problems}


def test_a_chain_of_names_too_long_to_follow_hides_nothing(root):
    chain = "".join(f"const c{number + 1} = c{number};" for number in range(20_000))
    write_project(root, {"src/Chain.tsx": f"const c0 = 'a'; {chain} export default <i className={{c20000}} />;"})
    assert owner(root) == OWNER


def test_many_conditional_appends_to_a_class_are_all_followed(root):
    appends = "".join(f'if (on.k{number}) name += " c{number}";' for number in range(60))
    source = f'export default ({{ on }}) => {{ let name = "row"; {appends} return <i className={{name}} /> }};'
    write_project(root, {"src/Row.tsx": source})
    for selector, certain in {".row": True, ".c0.c59": False}.items():
        (found,) = run_cli(root, "owner", selector, "--json").json["elements"]
        assert (found["file"], found["certain"]) == ("src/Row.tsx", certain)


@posix_only
def test_a_read_only_project_is_answered_and_left_alone(root):
    paths = [root, *root.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        assert owner(root) == OWNER
        assert sorted([root, *root.rglob("*")]) == sorted(paths)
    finally:
        for path in paths:
            path.chmod(0o755)


@posix_only
def test_links_that_loop_or_lead_nowhere_and_a_pipe_named_like_source(root):
    for link, target in {"src/up": "..", "src/here": ".", "src/a.tsx": "b.tsx", "src/b.tsx": "a.tsx"}.items():
        (root / link).symlink_to(target)
    os.mkfifo(root / "src/pipe.tsx")
    write_project(root, {"src/Odd.tsx": 'import A from "./a"; import P from "./pipe"; export default <A><P /></A>;'})
    assert owner(root) == OWNER


@pytest.mark.parametrize(
    "tsconfig",
    [
        b"\xef\xbb\xbf{\r\n\t// See https://a.b/c\r\n"
        b'\t"compilerOptions": {/* d */ "paths": {"@/*": ["./src/*",],},},\r\n}',
        b'{"extends": "missing", "references": null, "compilerOptions": {"baseUrl": "src/", "paths": {"@/*": ["*"]}}}',
        b'{"compilerOptions": {"baseUrl": ".\\\\src", "paths": {"@/*": [".\\\\*"]}}}',
        b'{"compilerOptions": {"paths": {"@/*": ["./src/*"]}} // caf\xe9\n}',
    ],
    ids=["comments and BOM", "loose ends", "backslashes", "Latin-1"],
)
def test_an_untidy_tsconfig_gives_the_tidy_answer(root, tsconfig):
    assert owner(write_project(root, {"tsconfig.json": tsconfig})) == OWNER


def test_a_broken_tsconfig_is_named_in_the_answer_that_it_spoils(root):
    write_project(root, {"tsconfig.json": '{\n"compilerOptions": {\n"paths" {}}}', "other/package.json": "{"})
    diagnostics = run_cli(root, "owner", "main > .sale", "--json").json["diagnostics"]
    for found in (diagnostics, run_cli(root, "index", "--problems", "--json").json["problems"]):
        assert [(each["file"], each["line"], each["code"]) for each in found] == [("tsconfig.json", 3, "bad-settings")]


def test_input_that_an_error_quotes_cannot_act_on_the_terminal(root):
    refusal = run_cli(root, "owner", "\x1b[2Jmain")
    assert (refusal.code, "[2Jmain" in refusal.stderr, "\x1b" in refusal.stderr) == (2, True, False)


def overwrite(damaged):
    def damage(cache):
        for path in cache.iterdir():
            path.write_bytes(damaged(path.read_bytes()))

    return damage


DAMAGE = {
    "deleted": shutil.rmtree,
    "emptied": overwrite(lambda content: b""),
    "cut short": overwrite(lambda content: content[: len(content) // 2]),
    "noise": overwrite(lambda content: content[:4096] + bytes(byte ^ 0x55 for byte in content[4096:])),
}


def test_a_cache_that_is_deleted_or_damaged_under_a_running_server(root):
    with mcp_client(root) as client:
        for line, damage in enumerate(DAMAGE.values(), 3):
            assert client.call("index")["files"] == 3
            damage(Path(cache_folder(str(root))))
            (root / "src/Tag.tsx").write_text("\n" * (line - 2) + APP["src/Tag.tsx"])
            moved = [("src/Tag.tsx", line)], OWNER[1]
            assert places(client.call("owner", selector="main > .sale")) == moved
            assert owner(root) == moved
            damage(Path(cache_folder(str(root))))
            assert owner(root) == moved


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_branch_switch_under_a_running_server(root):
    def git(*words):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)

    def commit(branch):
        git("switch", "--create", branch)
        git("add", "--all")
        git("commit", "--message", branch)

    git("init")
    commit("first")
    (root / "src").rename(root / "app")
    write_project(
        root, {"tsconfig.json": APP["tsconfig.json"].replace("src", "app"), "app/tag.css": b"\n.sale {top: 0}"}
    )
    commit("moved")
    answers = {"first": OWNER, "moved": ([("app/Tag.tsx", 2)], [("app/tag.css", 2)])}
    with mcp_client(root) as client:
        for branch in ["first", "moved"] * 3:
            git("switch", branch)
            before = read_project(root)
            assert places(client.call("owner", selector="main > .sale")) == owner(root) == answers[branch]
            assert read_project(root) == before


def test_a_class_that_looks_generated_is_found(root):
    files = {f"src/Part{number}.tsx": 'export default <p className="dialog" />;' for number in range(3)}
    project = Project(write_project(root, files | {"src/Scrim.tsx": 'export default <p className="dialog__scrim" />;'}))
    answer = project.locate("<mentioned-element>\ndom: p.dialog__scrim\n</mentioned-element>")
    assert (answer.status, answer.candidates[0].file) == ("exact", "src/Scrim.tsx")
