"""Run scopekit from this checkout, installing it into .venv on first use.

python3 examples/ask.py owner ".nav .link" --root examples/bakery
"""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support.environment import python_with

sys.exit(subprocess.run([python_with("."), "-m", "scopekit", *sys.argv[1:]]).returncode)
