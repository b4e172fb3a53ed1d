from contextlib import ExitStack

import pytest

from live import api
from tests.support.mcp import mcp_client
from tests.support.projects import write_project
from tests.support.review import Reviewer


class Session:
    """A project under `scopekit live`, to open tabs on and to connect an agent to."""

    def __init__(self, stack, context, root, url):
        self.root = root
        self.live = stack.enter_context(api.start(root, url))
        self.tabs = []
        self._stack, self._context = stack, context

    def tab(self, path=""):
        self.tabs.append(Reviewer(self._context.new_page(), self.live.address + path))
        return self.tabs[-1]

    def agent(self):
        return self._stack.enter_context(mcp_client(self.root))

    def file(self, name):
        folder = "designs/ferry" if (self.root / "designs").exists() else ".design/designs/app"
        return self.root / folder / name


@pytest.fixture
def review(page, serve, tmp_path):
    """`review(example or folder)` serves a copy with Vite; `review({path: text})` serves a static site."""
    sessions = []
    with ExitStack() as stack:

        def start(source):
            root, url = (write_project(tmp_path, source), None) if isinstance(source, dict) else serve(source)
            sessions.append(Session(stack, page.context, root, url))
            return sessions[-1]

        yield start
    assert [error for session in sessions for tab in session.tabs for error in tab.errors] == []
