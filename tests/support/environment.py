"""Set up a checkout on a fresh machine. Uses the standard library alone, since nothing is installed yet."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


def python_with(requirement):
    """The Python of `.venv`, with this checkout installed as `requirement`, such as `.[dev]`."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whatever Python the machine has)
        sys.exit(f"scopekit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    home = REPOSITORY / ".venv"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed, wanted = home / f"installed{requirement}", (REPOSITORY / "pyproject.toml").read_bytes()
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing scopekit into {home} ...", file=sys.stderr)
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
        install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", requirement]
        if subprocess.run(install, cwd=REPOSITORY, stdout=sys.stderr).returncode:
            sys.exit("pip could not install scopekit; its message is above.")
        installed.write_bytes(wanted)
    return python


def find_chromium():
    """The machine's own Chromium. With None, Playwright uses the one that it downloads."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)
