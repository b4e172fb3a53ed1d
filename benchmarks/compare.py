"""Which of `locate`'s answers differ between two builds, on any checkouts.

    python -m benchmarks.compare OLD_COMMAND NEW_COMMAND CHECKOUT[=EVIDENCE.jsonl]...

Both builds get the same questions: seeded ones from each checkout's own text, and each line of its evidence file. No
right answer is known, so a change is something to look at, not a fault. Nothing is written to a checkout.
PYTHONPATH is dropped, since it would make both commands one build; a command can set it: 'env PYTHONPATH=DIR scopekit'.
"""

import argparse
import json
import os
import random
import re
import select
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MARKUP = (".jsx", ".tsx", ".js", ".html")
NOT_SOURCE = {"node_modules", "dist", "build", "coverage", "__tests__"}
TEST_OR_BUNDLE = re.compile(r"\.(test|spec|stories|min)\.")
OPENING_TAG = re.compile(r"(?<![\w.])<[A-Za-z][\w.]*(?=[\s/>]|$)")
CLASS_LIST = re.compile(r"""\bclass(?:Name)?=["']([^"']+)["']""")
PLAIN_CLASS = re.compile(r"[A-Za-z_][\w-]*")
NO_ANSWER = ("late", "crash", "error")


class Answer(NamedTuple):
    status: str
    """`locate`'s own, or one of `NO_ANSWER`."""
    seconds: float
    body: dict

    @property
    def candidates(self):
        return self.body.get("candidates", [])

    def __str__(self):
        if not self.candidates:
            return f"{self.status} {self.body.get('error', {}).get('code', '')}".strip()
        first, others = self.candidates[0], len(self.candidates) - 1
        sites = " < ".join(places([first, *first.get("call_sites", [])[:2]]))
        return f"{self.status} {sites} (+{others} candidates, {len(self.body.get('rules', []))} rules)"


def places(found):
    return [":".join(str(each[key]) for key in ("file", "line", "column") if key in each) for each in found]


def markup_files(root):
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in NOT_SOURCE and not name.startswith(".")]
        paths = (Path(folder, name) for name in names if name.endswith(MARKUP) and not TEST_OR_BUNDLE.search(name))
        yield from filter(Path.is_file, paths)


def derive_questions(root, count, seed):
    """Up to `count` questions, half by class and half by place. Neither build has a say in them."""
    selectors, tags = set(), []
    for path in sorted(markup_files(root)):
        for number, line in enumerate(path.read_bytes().decode(errors="replace").split("\n"), 1):
            if OPENING_TAG.search(line):
                tags.append(f"{path.relative_to(root).as_posix()}:{number}")
            for classes in CLASS_LIST.findall(line):
                names = [name for name in classes.split() if PLAIN_CLASS.fullmatch(name)]
                selectors.add("".join(f".{name}" for name in names[:2]))
    rng, selectors = random.Random(seed), sorted(selectors - {""})
    by_class = rng.sample(selectors, min(len(selectors), count // 2))
    by_place = rng.sample(tags, min(len(tags), count - len(by_class)))
    return [json.dumps({key: each}) for key, chosen in (("selector", by_class), ("at", by_place)) for each in chosen]


def ask_one(process, question, seconds):
    started = time.perf_counter()
    try:
        process.stdin.write(f"{question}\n".encode())
        process.stdin.flush()
        if not select.select([process.stdout], [], [], seconds)[0]:
            return Answer("late", seconds, {})
        body = json.loads(process.stdout.readline())
    except (BrokenPipeError, ValueError):
        return Answer("crash", time.perf_counter() - started, {})
    return Answer(body.get("status", "error"), time.perf_counter() - started, body)


def ask_all(command, root, questions, seconds):
    """One build's answers. After a late answer or a crash, a new process takes the next question."""
    answers, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "SCOPEKIT_CACHE_DIR": cache}
        environment.pop("PYTHONPATH", None)
        # Indexed first, so that the first question's time limit does not pay for it.
        if subprocess.run([*command, "index", "--root", root], env=environment, stdout=subprocess.DEVNULL).returncode:
            sys.exit(f"`{shlex.join(command)}` could not index {root}.")
        while len(answers) < len(questions):
            with subprocess.Popen([*command, "locate", "--batch", "--root", root], env=environment, **pipes) as process:
                try:
                    for question in questions[len(answers) :]:
                        answers.append(ask_one(process, question, seconds))
                        if answers[-1].status in ("late", "crash"):
                            break
                finally:
                    process.kill()
                    with suppress(BrokenPipeError):  # A dead process leaves its question in the buffer.
                        process.stdin.close()
    return answers


def kinds_of_change(old, new):
    status = [f"status {old.status} -> {new.status}"] if old.status != new.status else []
    if old.status in NO_ANSWER or new.status in NO_ANSWER:
        return status or ["error"] * (old.body != new.body)
    before, after = places(old.candidates), places(new.candidates)
    if before[:1] != after[:1]:
        return [*status, "first candidate"]  # All the rest describes that candidate.
    old_sites, new_sites = (places(each.candidates[0].get("call_sites", [])) if before else [] for each in (old, new))
    differs = {
        "later candidates": before != after,
        "first call site": old_sites[:1] != new_sites[:1],
        "later call sites": old_sites[:1] == new_sites[:1] and old_sites != new_sites,
        **{key: old.body.get(key) != new.body.get(key) for key in ("rules", "styles", "winners", "diagnostics")},
    }
    kinds = [*status, *(kind for kind, is_changed in differs.items() if is_changed)]
    return kinds or ["other detail"] * (old.body != new.body)


def report(name, questions, old, new, examples):
    changes, changed = defaultdict(list), 0
    for question, before, after in zip(questions, old, new, strict=True):
        kinds = kinds_of_change(before, after)
        changed += bool(kinds)
        for kind in kinds:
            changes[kind].append((question, before, after))
    print(f"{name}: {changed} of {len(questions)} answers changed")
    for build, answers in (("old", old), ("new", new)):
        median = 1000 * statistics.median(answer.seconds for answer in answers)
        failures = ", ".join(f"{sum(answer.status == status for answer in answers)} {status}" for status in NO_ANSWER)
        print(f"  {build}: median {median:.1f} ms, {failures}")
    for kind, cases in sorted(changes.items(), key=lambda item: -len(item[1])):
        print(f"  {len(cases):5}  {kind}")
        for question, before, after in cases[:examples]:
            print(f"{'':9}{question[:200]}\n{'':11}old: {before}\n{'':11}new: {after}")
    sys.stdout.flush()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=shlex.split, help="the command that runs one build")
    parser.add_argument("new", type=shlex.split, help="the command that runs the other")
    parser.add_argument("checkouts", nargs="+", metavar="CHECKOUT[=EVIDENCE]")
    parser.add_argument("--count", type=int, default=100, help="seeded questions for each checkout")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=10, help="the time limit of one question")
    parser.add_argument("--examples", type=int, default=2, help="how many to show of each kind of change")
    given = parser.parse_args(arguments)
    for folder, _, evidence in (checkout.partition("=") for checkout in given.checkouts):
        root = Path(folder).resolve()
        if not root.is_dir():
            parser.error(f"{folder} is not a folder")
        questions = derive_questions(root, given.count, given.seed)
        if evidence:
            questions += filter(str.strip, Path(evidence).read_text(encoding="utf-8").split("\n"))
        if not questions:
            print(f"{root.name}: nothing to ask")
            continue
        old, new = (ask_all(command, root, questions, given.seconds) for command in (given.old, given.new))
        report(root.name, questions, old, new, given.examples)


if __name__ == "__main__":
    main()
