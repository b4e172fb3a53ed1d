import random

from scopekit.graph.imports import Resolver
from scopekit.graph.index import Index
from scopekit.graph.recall import recall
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
