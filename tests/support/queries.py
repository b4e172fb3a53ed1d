"""Projects to ask `owner` and `impact` about."""

import pytest

from scopekit import Project
from tests.support.projects import write_project

MAIN = """
    import { createRoot } from "react-dom/client";
    import App from "./App";
    createRoot(document.getElementById("root")).render(<App />);
"""


@pytest.fixture
def project(tmp_path):
    def make(files):
        write_project(tmp_path, files)
        if (tmp_path / "App.jsx").exists():
            write_project(tmp_path, {"main.jsx": MAIN})
        return Project(tmp_path)

    return make


def places(items):
    """`file:line`, with a `?` where it is not certain."""
    return [f"{item.file}:{item.line}{'?' * (item.certain is False)}" for item in items]
