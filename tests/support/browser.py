"""Real parts for tests and benchmarks: Chromium, Vite, and what the browser itself knows of a page.

Invariant: servers listen on a free loopback port and serve a temporary copy, and pages can reach no other host.
"""

import json
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

from tests.support.environment import find_chromium
from tests.support.projects import EXAMPLES

WEB = Path(__file__).with_name("web")
VIEWPORT = {"width": 1440, "height": 900}
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


class App(NamedTuple):
    root: Path
    url: str
    """The origin, with no trailing slash."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def locked_versions(lock):
    packages = json.loads(lock.read_bytes())["packages"] if lock.exists() else {}
    return {(name, each.get("version")) for name, each in packages.items() if name and not each.get("optional")}


def example_packages():
    """The examples' one `node_modules`, installed on first use and when the lock file asks for more."""
    packages = EXAMPLES / "node_modules"
    with FileLock(EXAMPLES / ".install.lock"):
        if locked_versions(EXAMPLES / "package-lock.json") - locked_versions(packages / ".package-lock.json"):
            subprocess.run([shutil.which("npm") or "npm", "ci", "--ignore-scripts"], cwd=EXAMPLES, check=True)
    return packages


def link_packages(root, packages):
    # One link a package, so that Vite's cache in node_modules belongs to this copy alone.
    (root / "node_modules").mkdir()
    for package in packages.iterdir():
        if not package.name.startswith("."):
            (root / "node_modules" / package.name).symlink_to(package, target_is_directory=True)


def copy_app(source, target):
    """Copy an example (by name) or any app's folder to `target`, sharing its installed packages."""
    source = EXAMPLES / source
    ignore = shutil.ignore_patterns("node_modules", ".git", ".design", "__pycache__")
    shutil.copytree(source, target, ignore=ignore, dirs_exist_ok=True)
    if (source / "node_modules" / "vite").exists():
        link_packages(target, source / "node_modules")
    return target


@contextmanager
def vite(root, *, truth=False):
    """Serve `root` in place. With `truth`, its pages record what `observe` reports as origins and rules."""
    if not (root / "node_modules").exists():
        link_packages(root, example_packages())
    port = free_port()
    command = ["node", WEB / "serve.js", str(port), *(["truth"] if truth else [])]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert f"listening on {port}\n" in server.stdout, f"Vite did not start in {root}"
            yield App(root, f"http://127.0.0.1:{port}")
        finally:
            server.kill()


@contextmanager
def launch_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[OFFLINE])


class Observed(NamedTuple):
    url: str
    snapshot: str
    elements: list[dict]
    """Each has `origin` and `call_site` ({file, line, column}), `by_library`, `rules` ([{file, line}]), `visible`,
    `tag`, `classes`, `text`, `mention`, `pick`, `path` (in the snapshot) and `css` (a selector for the page)."""

    def evidence(self, element):
        return {"url": self.url, "dom": self.snapshot, "path": element["path"]}

    def find(self, tag, text=""):
        return next(element for element in self.elements if element["tag"] == tag and text in element["text"])


def observe(page):
    """Read the page's snapshot, and the truth about each element that the project made."""
    source = (WEB / "observe.js").read_text(encoding="utf-8")
    return Observed(**page.evaluate(source.partition("export default ")[2]))


@pytest.fixture(scope="module")
def chromium():
    # Playwright holds this thread's event loop while it runs, so it must not outlive the module that asked for it.
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(chromium):
    with chromium.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def serve(tmp_path_factory):
    """`serve(example or folder, truth=False)` gives the `App` of a temporary copy, which lasts as long as the test."""
    with ExitStack() as servers:

        def start(source, *, truth=False):
            root = copy_app(source, tmp_path_factory.mktemp("app"))
            return servers.enter_context(vite(root, truth=truth))

        yield start
