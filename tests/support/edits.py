"""Make an edit on a fixture in which `[[old|new]]` marks all that may change."""

import re

import pytest

from scopekit.codemod.editing import edit
from scopekit.graph.project import Graph
from scopekit.transaction.store import revert
from tests.support.projects import read_project, split_files, write_project

CHANGE = re.compile(r"\[\[(.*?)\|(.*?)\]\]", re.DOTALL)


MOUNT = """
    import { createRoot } from "react-dom/client";
    import App from "./App";
    createRoot(document.getElementById("root")).render(<App />);
"""


TAILWIND = {
    "package.json": '{"dependencies": {"tailwindcss": "^4.1.0"}}',
    "main.jsx": f'\n    import "./app.css";{MOUNT}',
    "app.css": '@import "tailwindcss";\n@theme { --text-note: 13px; --color-brand: #1b2a6b; }\n',
    "cn.js": """
        import { clsx } from "clsx";
        import { twMerge } from "tailwind-merge";
        export const cn = (...names) => twMerge(clsx(names));
    """,
}


@pytest.fixture
def project(tmp_path):
    def write(fixture, base=None):
        return write_project(tmp_path, {"main.jsx": MOUNT, **(base or {}), **split_files(CHANGE.sub(r"\1", fixture))})

    return write


def run(root, target, **wish):
    return edit(Graph(str(root)), {"selector": target} if isinstance(target, str) else target, **wish)


@pytest.fixture
def check(project):
    """The edit makes the marked changes and no others, a second one makes none, and a revert undoes it."""

    def check(fixture, target, base=None, **wish):
        root = project(fixture, base)
        before = read_project(root)
        result = run(root, target, **wish)
        assert "declined" not in result, result
        expected = {name: text.encode() for name, text in split_files(CHANGE.sub(r"\2", fixture)).items()}
        assert read_project(root) == before | expected, result["diff"]
        assert run(root, target, **wish).get("diff") == ""
        revert(str(root), result["transaction"])
        assert read_project(root) == before
        return result

    return check


@pytest.fixture
def declines(project):
    def declines(fixture, target, code, base=None, **wish):
        root = project(fixture, base)
        before = read_project(root)
        result = run(root, target, **wish)
        assert result.get("declined", {}).get("code") == code, result
        assert read_project(root) == before
        return result["declined"]["message"]

    return declines


ROWS = """
    // file: App.jsx
    const plans = [{ id: "a", name: "Free" }, { id: "b", name: "Pro" }];
    export default () => <ul>{plans.map((plan) => <li key={plan.id} id={plan.id}>{plan.name}</li>)}</ul>;
"""


CONDITIONAL = """
    // file: App.jsx
    import { cn } from "./cn";
    export default () => <p className={cn("p-2", window.big && "p-6")} />;
"""


FIELD = """
    // file: App.jsx
    import TextField from "@mui/material/TextField";
    export default () => <TextField label="Name" sx={{ mb: 2 }} />;
"""


FIELD_PAGE = """<body>
  <div class="MuiFormControl-root MuiTextField-root">
    <label class="MuiFormLabel-root MuiInputLabel-root">
      Name
    </label>
    <div class="MuiInputBase-root">
      <input class="MuiInputBase-input">
      </input>
      <span>
        Name
      </span>
    </div>
  </div>
</body>"""
