"""A derived value is worked out again when, and only when, something that it read has changed."""

import random

from scopekit.graph.index.derived import derived
from scopekit.graph.index.index import Index
from scopekit.graph.index.lasting import lasting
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


class Survey:
    def __init__(self, index):
        self.index, self.memory, self.runs = index, index.memory, 0

    def work(self):
        self.runs += 1
        index, resolver = self.index, Resolver(self.index)
        return [
            (path, [element.label for element in index.summary(target).elements] if target else None)
            for path in index.mentioning("promo")
            for target in [resolver.resolve(path, "@/Card")]
        ]

    @derived
    def kept(self):
        return self.work()

    @derived
    def stored(self):
        return lasting(self.index, "survey", self.work)


def random_edits(root, seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        path = chance.choice(PATHS)
        if chance.random() < 0.3:
            (root / path).unlink(missing_ok=True)
        else:
            write_project(root, {path: chance.choice([APP.get(path, ""), chance.choice(CONTENTS)])})
        yield Survey(Index(str(root))).work()


def test_a_value_outlives_changes_that_it_did_not_read(tmp_path):
    survey = Survey(Index(str(write_project(tmp_path, APP))))
    assert survey.kept() == [("src/App.tsx", ["div"])]
    write_project(tmp_path, {"src/other.ts": "export const other = 2;"})
    survey.index.refresh()
    assert (survey.kept(), survey.runs) == ([("src/App.tsx", ["div"])], 1)
    write_project(tmp_path, {"src/other.ts": "export const promo = 2;"})
    survey.index.refresh()
    assert (len(survey.kept()), survey.runs) == (2, 2)


def test_a_kept_value_is_never_stale(tmp_path):
    survey = Survey(Index(str(write_project(tmp_path, APP))))
    for truth in random_edits(tmp_path, 7, 300):
        survey.index.refresh()
        assert survey.kept() == truth
    assert survey.runs < 250


def test_a_stored_value_is_never_stale_in_another_process(tmp_path):
    root, runs = write_project(tmp_path, APP), 0
    for truth in random_edits(root, 11, 150):
        survey = Survey(Index(str(root)))
        assert survey.stored() == truth
        runs += survey.runs
    assert runs < 120


def test_an_overlay_borrows_only_what_it_does_not_change(tmp_path):
    base = Survey(Index(str(write_project(tmp_path, APP))))
    assert base.kept() == base.stored()
    unrelated = Survey(base.index.overlay({"src/other.ts": b"export const other = 2;"}))
    assert (unrelated.kept(), unrelated.runs) == (base.kept(), 0)
    changed = Survey(base.index.overlay({"src/Card.tsx": b"export const Card = () => <nav />;"}))
    assert changed.kept() == changed.stored() == [("src/App.tsx", ["nav"])]
    assert Survey(Index(str(tmp_path))).stored() == [("src/App.tsx", ["div"])]
