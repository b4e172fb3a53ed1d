"""Install what the tests need, then run them. Arguments go to pytest.

python3 tests/run.py
python3 tests/run.py -m "not browser"
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support.environment import REPOSITORY, find_chromium, python_with


def install_chromium(python):
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", "chromium"], env=quiet, check=True)
    else:
        subprocess.run([python, "-m", "playwright", "install", "chromium"], check=True)


if not shutil.which("npm"):
    sys.exit("The tests render the examples with Vite, which needs Node.js 20.19 or later.")
python = python_with(".[dev]")
if not find_chromium():
    install_chromium(python)
install_packages = "from tests.support.browser import example_packages; example_packages()"
subprocess.run([python, "-c", install_packages], cwd=REPOSITORY, check=True)
parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
sys.exit(subprocess.run([python, "-m", "pytest", *parallel, *sys.argv[1:]], cwd=REPOSITORY).returncode)
