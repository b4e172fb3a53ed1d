"""The tool that compares two builds."""

import json
import shlex
import sys

from benchmarks.compare import derive_questions, main
from tests.support.environment import REPOSITORY
from tests.support.projects import EXAMPLES, read_project, write_project

BUILD = shlex.join(["env", f"PYTHONPATH={REPOSITORY}", sys.executable, "-m", "scopekit"])
# Both builds in one script. The new one does as each question says.
STAND_IN = """
    import json, os, sys, time

    is_new = sys.argv[1] == "new"
    if sys.argv[2] == "index":
        sys.exit(os.mkdir(os.path.join(os.environ["SCOPEKIT_CACHE_DIR"], "fails-if-shared")))
    for line in sys.stdin:
        change = json.loads(line) if is_new else None
        if change == "hang":
            time.sleep(60)
        if change == "crash":
            sys.exit(1)
        site = {"file": "b.jsx", "line": 1 + (change == "caller")}
        found = {"file": "a.jsx", "line": 1 + (change == "move"), "call_sites": [site]}
        print(json.dumps({"status": "ambiguous" if change == "doubt" else "exact", "candidates": [found]}), flush=True)
"""


def test_a_build_agrees_with_itself(capsys):
    before = read_project(EXAMPLES / "bakery")
    main([BUILD, BUILD, str(EXAMPLES / "bakery"), "--count=10", "--seconds=60"])
    printed = capsys.readouterr().out
    assert "bakery: 0 of 10 answers changed" in printed
    assert printed.count("0 late, 0 crash, 0 error") == 2
    assert read_project(EXAMPLES / "bakery") == before


def test_questions_come_from_the_text_and_the_seed(tmp_path):
    markup = 'const rows = useState<Row>();\nconst A = () => <p className="note md:wide big third" />;\n'
    write_project(tmp_path, {"A.tsx": markup, "A.test.tsx": markup, "node_modules/kit/B.jsx": markup})
    assert list(map(json.loads, derive_questions(tmp_path, 10, 1))) == [{"selector": ".note.big"}, {"at": "A.tsx:2"}]
    first, again, other = (derive_questions(EXAMPLES / "bakery", 10, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_changes_are_counted_by_kind_and_a_failure_costs_one_answer(tmp_path, capsys):
    changes = ["hang", "same", "crash", "move", "move", "caller", "doubt"]
    write_project(tmp_path, {"build.py": STAND_IN, "asked.jsonl": "\n".join(map(json.dumps, changes))})
    builds = [shlex.join([sys.executable, str(tmp_path / "build.py"), age]) for age in ("old", "new")]
    main([*builds, f"{tmp_path}={tmp_path / 'asked.jsonl'}", "--seconds=3"])
    printed = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert printed >= {
        f"{tmp_path.name}: 6 of 7 answers changed",
        "2 first candidate",
        "1 first call site",
        "1 status exact -> ambiguous",
        "1 status exact -> late",
        "1 status exact -> crash",
        "new: exact a.jsx:2 < b.jsx:1 (+0 candidates, 0 rules)",
    }
