"""What only the real host does: a canvas that sorts its own children, and a tab that saves a stale copy."""

import threading
import time
from contextlib import contextmanager
from pathlib import Path

from scopekit.api.project import Project
from tests.support.projects import write_project

CANVAS = """import { Children, useMemo, useState } from "react";
export const DCPage = () => null;
export const DCArtboard = () => null;

export function DesignCanvas({ children }) {
  const [wanted] = useState(localStorage.page);
  const pages = Children.toArray(children).filter((child) => child.type === DCPage);
  const isMultiPage = pages.length > 0;
  const activePage = pages.find((page) => page.props.id === wanted);
  const shown = isMultiPage ? activePage.props.children : children;
  if (activePage?.props.raw === true) return <div data-dc-slot={activePage.props.id}>{shown}</div>;
  return <div className="design-canvas">{shown}</div>;
}

export function DCSection({ children }) {
  const all = Children.toArray(children);
  const rest = all.filter((child) => child.type !== DCArtboard);
  const order = useMemo(() => JSON.parse(localStorage.order), []);
  const byId = Object.fromEntries(all.map((child) => [child.props.id, child]));
  return <section>{order.map((id) => <Frame key={id} {...byId[id].props} />)}{rest}</section>;
}

const Frame = ({ id, children }) => <div data-dc-slot={id}><header /><div>{children}</div></div>;
"""
DESIGN = """import { DCArtboard, DCPage, DCSection, DesignCanvas } from "../../src/canvas.jsx";
const One = () => <p>One</p>;
const Two = () => <p>Two</p>;
const SCREENS = [{ id: "one", Screen: One }, { id: "two", Screen: Two }];
export default () => (
  <DesignCanvas>
    <DCPage id="flow">
      <DCSection>{SCREENS.map(({ id, Screen }) => <DCArtboard key={id} id={id}><Screen /></DCArtboard>)}</DCSection>
    </DCPage>
    <DCPage id="poster" raw><p>Poster</p></DCPage>
  </DesignCanvas>
);
"""


def test_an_artboard_made_in_a_loop_and_a_raw_page_are_each_one_instance(tmp_path):
    files = {"src/canvas.jsx": CANVAS, "designs/a/Design.jsx": DESIGN, "designs/active.json": '{"name": "a"}'}
    project = Project(write_project(tmp_path, files))
    for ref in ("two:1.0", "poster:0"):
        project.design().set_override(ref, {"styles": {"top": "1px"}})
    assert project.promote().skipped == []
    expected = DESIGN.replace("<p>Two", "<p style={{ top: 1 }}>Two").replace("<p>Po", "<p style={{ top: 1 }}>Po")
    assert (tmp_path / "designs/a/Design.jsx").read_text() == expected


@contextmanager
def open_panel(store, monkeypatch):
    """Save the file's present content over and over, and once more after being told to reload."""
    monkeypatch.setattr("scopekit.design_space.host_tab.QUIET_SECONDS", 3)
    file, log, trigger = Path(store.path("overrides.json")), Path(store.path("events.jsonl")), "designs/active.json"
    stale, loaded = file.read_bytes(), Path(store.root, trigger).stat().st_mtime_ns
    closed = threading.Event()

    def save():
        while Path(store.root, trigger).stat().st_mtime_ns == loaded and not closed.is_set():
            file.touch()
            log.touch()
            time.sleep(0.05)
        file.write_bytes(stale)

    file.touch()
    log.touch()
    (panel := threading.Thread(target=save)).start()
    try:
        yield
    finally:
        closed.set()
        panel.join()


def test_an_open_panel_undoes_neither_a_promotion_nor_its_revert(store, monkeypatch):
    project, before = Project(store.root), store.overrides()
    with open_panel(store, monkeypatch):
        project.promote()
    assert store.overrides()["byRef"] == {}
    with open_panel(store, monkeypatch):
        project.revert()
    assert store.overrides() == before
