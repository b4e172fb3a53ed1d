"""Run a Dash or FastHTML app for real, with each element stamped with the place where Python built it.

The stamps come from the interpreter's own frames, so they owe nothing to scopekit's parser.
"""

import inspect
import os
import runpy
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

# A library's component takes no unknown attribute, so its stamp is looked up by id, and a lent id is taken away.
STAMP_COMPONENTS = """async () => {
  for (const [id, origin] of Object.entries(await (await fetch("/_origins")).json())) {
    const element = document.getElementById(id);
    if (element) element.dataset.origin = origin;
    if (id.startsWith("lent-")) element?.removeAttribute("id");
  }
}"""


@contextmanager
def python_app(root, script):
    """Serve the `app` that `script` makes, and give its origin."""
    command = [sys.executable, "-B", __file__, script]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("http://127.0.0.1:")).strip()
        finally:
            server.kill()


def origin():
    """The innermost call in the project's own code."""
    frame = inspect.currentframe()
    while frame and not Path(frame.f_code.co_filename).is_relative_to(Path.cwd()):
        frame = frame.f_back
    if frame is None:
        return None
    where = inspect.getframeinfo(frame)
    before = where.code_context[0].encode()[: where.positions.col_offset].decode()
    name = Path(where.filename).relative_to(Path.cwd()).as_posix()
    return f"{name}:{where.positions.lineno}:{len(before.encode('utf-16-le')) // 2 + 1}"


def stamp(kind, record):
    build = kind.__init__

    def build_and_record(self, *arguments, **keywords):
        build(self, *arguments, **keywords)
        if place := origin():
            record(self, place)

    kind.__init__ = build_and_record


def serve_dash(load, listener):
    from dash.development.base_component import Component
    from werkzeug.serving import make_server

    by_id = {}

    def record(component, place):
        if component._namespace == "dash_html_components":
            setattr(component, "data-origin", place)
        elif isinstance(vars(component).setdefault("id", f"lent-{len(by_id)}"), str):
            by_id[component.id] = place

    stamp(Component, record)
    server = load().server
    server.add_url_rule("/_origins", "origins", lambda: by_id)
    make_server("127.0.0.1", 0, server, threaded=True, fd=listener.fileno()).serve_forever()


def serve_fasthtml(load, listener):
    import uvicorn
    from fastcore.xml import FT

    stamp(FT, lambda element, place: element.attrs.update({"data-origin": place}))
    uvicorn.Server(uvicorn.Config(load(), log_level="warning")).run([listener])


def main(script):
    def load():
        sys.path.insert(0, os.getcwd())
        names = runpy.run_path(os.path.abspath(script), run_name=Path(script).stem)
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        return names["app"]

    with socket.create_server(("127.0.0.1", 0)) as listener:
        (serve_fasthtml if b"fasthtml" in Path(script).read_bytes() else serve_dash)(load, listener)


if __name__ == "__main__":
    del sys.path[0]  # This folder's modules must not shadow the app's.
    main(sys.argv[1])
