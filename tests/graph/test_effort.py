"""A question stops when its steps are spent and says so, and letting go of kept values changes no answer."""

import pytest

from scopekit import Project
from scopekit.graph.index import room
from scopekit.graph.styles import matching, prospects
from tests.support.projects import write_project


def cards(count, classes):
    return {
        f"Card{number:02}.jsx": f'export const Card{number} = () => <p><b className="{classes}" /></p>;'
        for number in range(count)
    }


def codes(answer):
    return [each.code for each in answer.diagnostics]


def test_a_cut_off_is_reported_and_is_the_same_when_asked_again(tmp_path, monkeypatch):
    monkeypatch.setattr(prospects, "MAX_STEPS", 200)
    project = Project(write_project(tmp_path, cards(30, "flex")))
    first = project.owner(".flex")
    assert 0 < len(first.elements) < 30
    assert codes(first) == ["too-large"]
    assert project.owner(".flex") == first


def test_a_line_with_all_the_names_is_looked_at_first(tmp_path, monkeypatch):
    monkeypatch.setattr(prospects, "MAX_STEPS", 50)
    others = {f"Other{name}": text for name, text in cards(40, "gap").items()}
    last = {"Zed.jsx": 'export const Zed = () => <b className="flex gap" />;'}
    project = Project(write_project(tmp_path, cards(30, "flex") | others | last))
    assert project.owner(".flex.gap").files == ["Zed.jsx"]


def test_an_element_that_is_cloned_may_have_more_classes_than_it_is_written_with(tmp_path):
    page = """
        import { Slot } from "@radix-ui/react-slot";
        export default () => <Slot className="flex"><a className="rare" /></Slot>;
    """
    project = Project(write_project(tmp_path, {"App.jsx": page} | cards(3, "flex")))
    assert project.owner(".flex.rare").files == ["App.jsx"]


def test_has_is_in_doubt_in_a_tree_that_is_too_large_to_search(tmp_path):
    def found(count):
        page = f'export default () => <div id="a"><p>{"<b />" * count}</p></div>;'
        answer = Project(write_project(tmp_path / str(count), {"App.jsx": page})).owner("#a:has(i)")
        return [each.certain for each in answer.elements]

    assert found(3) == []
    assert found(matching.MAX_DESCENDANTS) == [False]


@pytest.mark.parametrize("watch", [False, True])
def test_edits_are_seen_after_room_was_made(tmp_path, monkeypatch, watch):
    monkeypatch.setattr(room, "MAX_BLOCKS", -(10**9))
    with Project(write_project(tmp_path, cards(2, "flex")), watch=watch) as project:
        first = project.owner(".flex")
        assert project.owner(".flex") == first
        write_project(tmp_path, cards(1, "grid"))
        assert project.owner(".flex").files == ["Card01.jsx"]
