import random
from functools import partial

from scopekit.graph.index.recall import recall, recall_part

from scopekit.graph.index.index import Index
from scopekit.graph.resolve.imports import Resolver
from tests.support.projects import write_project

APP = {
    "src/App.tsx": 'import { Card } from "@/Card"; export const App = () => <Card className="promo" />;',
    "src/Card.tsx": "export const Card = () => <div />;",
    "src/other.ts": "export const other = 1;",
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
}
CONTENTS = [*APP.values(), ".promo {}", "src/Card.tsx", "App.tsx", "{}", "export const Card = () => <nav />;"]
PATHS = [*APP, "src/Card.ts", "src/Card/index.tsx", "src/new/promo.css", ".gitignore"]


def survey(index):
    resolver = Resolver(index)
    return [
        (path, [element.label for element in index.summary(target).elements] if target else None)
        for path in index.mentioning("promo")
        for target in [resolver.resolve(path, "@/Card")]
    ]


def ask(root, question=("survey",)):
    """The answer as a new process would get it, and whether it had to be worked out."""
    index, computed = Index(str(root)), []
    return recall(index, question, lambda: computed.append(True) or survey(index)), bool(computed)


def test_an_answer_outlives_changes_that_do_not_bear_on_it(tmp_path):
    root = write_project(tmp_path / "app", APP)
    answer = [("src/App.tsx", ["div"])]
    assert (ask(root), ask(root), ask(root, ("another",))) == ((answer, True), (answer, False), (answer, True))
    write_project(root, {"src/other.ts": "export const other = 2;", "src/Card.tsx": APP["src/Card.tsx"]})
    (tmp_path / "beside the project").mkdir()
    assert ask(root) == (answer, False)


def test_an_answer_is_never_stale(tmp_path):
    root, chance, reused = write_project(tmp_path / "app", APP), random.Random(7), 0
    for _ in range(300):
        path = chance.choice(PATHS)
        if chance.random() < 0.3:
            (root / path).unlink(missing_ok=True)
        else:
            write_project(root, {path: chance.choice([APP.get(path, ""), chance.choice(CONTENTS)])})
        answer, computed = ask(root)
        assert answer == survey(Index(str(root)))
        reused += not computed
    assert reused > 50


def test_a_part_is_never_stale_nor_is_an_answer_built_on_it(tmp_path):
    root, chance, computed = write_project(tmp_path / "app", APP), random.Random(11), []

    def part(index):
        return recall_part(index, ("part",), lambda view: computed.append(True) or survey(view))

    for _ in range(150):
        path = chance.choice(PATHS)
        if chance.random() < 0.3:
            (root / path).unlink(missing_ok=True)
        else:
            write_project(root, {path: chance.choice([APP.get(path, ""), chance.choice(CONTENTS)])})
        truth, index = survey(Index(str(root))), Index(str(root))
        assert part(Index(str(root))) == truth
        assert recall(index, ("whole",), partial(part, index)) == truth
    assert len(computed) < 120


def test_a_part_follows_an_overlay_and_is_not_kept_from_one(tmp_path):
    index = Index(str(write_project(tmp_path, APP)))
    assert recall_part(index, ("part",), survey) == [("src/App.tsx", ["div"])]
    changed = index.overlay({"src/Card.tsx": b"export const Card = () => <nav />;"})
    assert recall_part(changed, ("part",), survey) == [("src/App.tsx", ["nav"])]
    assert recall_part(index, ("part",), lambda _: "computed again") == [("src/App.tsx", ["div"])]
