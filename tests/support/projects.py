"""Write a small project to disk and run the command line on it as a real process."""

import json
import re
import subprocess
import sys
import textwrap
from typing import NamedTuple

from tests.support.environment import REPOSITORY

EXAMPLES = REPOSITORY / "examples"
FILE_HEADER = re.compile(r"^(?://|#) file: (.+)\n", re.MULTILINE)


def split_files(text):
    """Cut a fixture at its `// file: PATH` (or `# file: PATH`) lines."""
    _, *pieces = FILE_HEADER.split(textwrap.dedent(text))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def write_project(root, files):
    """Write `files` under `root`, with a package.json unless one is given, and return `root`.

    `files` is a fixture for `split_files`, or maps paths to content. Bytes are written as they are; text is dedented
    and loses its leading newline, so that its first line is line 1.
    """
    files = split_files(files) if isinstance(files, str) else files
    for name, content in {"package.json": "{}\n", **files}.items():
        path = root / name
        if name not in files and path.exists():
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return root


def read_project(root):
    """Every source file's bytes by relative path, for byte-exact comparisons."""
    files = {}
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root)
        if path.is_file() and not {".design", ".git", ".vite", "node_modules", "__pycache__"} & set(name.parts):
            files[name.as_posix()] = path.read_bytes()
    return files


def position_of(root, name, needle):
    """The `file`, `line` and UTF-16 `column` at which `needle` first occurs in a file."""
    text = (root / name).read_bytes().decode("utf-8-sig")
    *above, before = text[: text.index(needle)].split("\n")
    return {"file": name, "line": len(above) + 1, "column": len(before.encode("utf-16-le")) // 2 + 1}


class Run(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(root, *arguments, stdin=""):
    """Run `scopekit ARGUMENTS --root ROOT` in `root`. A traceback fails the test, whatever it expected."""
    done = subprocess.run(
        [sys.executable, "-m", "scopekit", *map(str, arguments), "--root", str(root)],
        cwd=root,
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=300,
    )
    run = Run(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Traceback (most recent call last)" not in run.stderr, run.stderr
    return run
