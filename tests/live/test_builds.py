"""What Next.js says of its builds, in the frames that it sends."""

import json
import time
from types import SimpleNamespace

from live.server.builds import Builds

ERROR = [{"message": "./app/page.jsx:7:18"}]


def test_a_build_is_dated_by_its_start_even_if_that_was_not_announced(monkeypatch):
    heard = []
    builds = Builds(SimpleNamespace(push=lambda name, data: heard.append((name, data["started"] // 1000))))
    frames = [
        {"type": "building"},
        {"type": "built", "hash": "1", "errors": []},
        {"type": "built", "hash": "2", "errors": []},
        {"type": "built", "hash": "2", "errors": []},
        {"type": "built", "hash": "3", "errors": ERROR},
        {"type": "sync", "hash": "", "errors": ERROR},
        {"type": "isrManifest"},
    ]
    for second, frame in enumerate(frames):
        monkeypatch.setattr(time, "time", lambda now=second: now)
        builds.overhear(json.dumps(frame))
    builds.overhear("not JSON")
    assert heard == [("build.done", 0), ("build.done", 2), ("build.done", 2), ("build.failed", 4), ("build.failed", 4)]
