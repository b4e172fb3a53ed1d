"""Time Design Space's agent side: waking, polling, delivery, the prompt hook and `promote`.

Usage: python -m benchmarks.design_space [waking] [delivery] [polling] [prompt_hook] [promotion]
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.timing import PYTHON_START, Cost, call, in_turns, program, report, run
from scopekit.design_space.events import append_event
from scopekit.design_space.feed import EventFeed
from scopekit.design_space.store import DesignStore
from tests.support.browser import copy_app
from tests.support.mcp import mcp_client

WRITER = """import sys
from scopekit.design_space.events import append_event
for n in range(2500):
    append_event(sys.argv[1], "ferry", "comment.deleted", commentId=f"{sys.argv[2]}{n}")"""


def waking(root: Path) -> None:
    store = DesignStore(str(root))
    comment, screens = store.comments()[1]["id"], root / "designs/ferry/pages/screens.jsx"
    delays: dict[str, list[float]] = {"an event": [], "a comment, with its source": [], "an answer": [], "other": []}
    with mcp_client(root) as client:
        for _ in range(12):
            for name in list(delays)[:3]:
                if name == "an answer":
                    asked = store.ask([{"id": "q"}])
                screens.write_bytes(screens.read_bytes() + b"\n")  # As after the agent's last edit: nothing is cached.
                waiting = client.start(f"design_space_{'questions' if name == 'an answer' else 'events'}_wait")
                time.sleep(0.6)
                delays["other"].append(call(partial(client.call, "design_space_active_get")).seconds)
                assert not waiting.done(), waiting.result()
                started = time.perf_counter()
                if name == "an answer":
                    Path(store.path("questions.json")).write_text(json.dumps(asked | {"status": "answered"}))
                else:
                    kind = "comment.deleted" if name == "an event" else "comment.sent"
                    append_event(store.path("events.jsonl"), store.name, kind, commentId=comment)
                reply = waiting.result(30)
                delays[name].append(time.perf_counter() - started)
                assert "source" not in name or "source:   designs/" in reply["events"][0]["mention"], reply
    print("From the write to the MCP client's reply (target: 100 ms)")
    for name, seconds in delays.items():
        label = "another call during a wait" if name == "other" else name
        print(f"  {label:30} median {statistics.median(seconds) * 1000:5.1f} ms, worst {max(seconds) * 1000:5.1f} ms")


def delivery(root: Path) -> None:
    received: list[str] = []
    with mcp_client(root) as client:
        client.call("design_space_events_wait", timeout=0)
        log = str(root / "designs/ferry/events.jsonl")
        writers = [subprocess.Popen([sys.executable, "-c", WRITER, log, name]) for name in "abcd"]
        while True:
            finished = all(writer.poll() is not None for writer in writers)
            reply = client.call("design_space_events_wait", timeout=1)
            received += [event["commentId"] for event in reply["events"]]
            if finished and reply["timedOut"]:
                break
    print(f"\n10,000 events from 4 writers: {len(received):,} delivered, {len(set(received)):,} distinct")


def polling(folder: Path) -> None:
    def poll(store: DesignStore, **place: str) -> None:
        for _ in range(100):
            assert EventFeed(store).poll(place.get("since"), place.get("cursor"))["count"] == 3

    def line(n: int) -> str:
        at = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(n))
        return f'{{"at":"{at}","type":"comment.updated","design":"ferry","commentId":"c-{n:013}"}}\n'

    trials: dict[str, dict[str, partial[Cost]]] = {"since": {}, "cursor": {}}
    for size, count in (("10 KB", 100), ("100 MB", 1_000_000)):
        store = DesignStore(str(copy_app("design-space", folder / size)))
        with open(store.path("events.jsonl"), "w", encoding="utf-8") as log:
            log.writelines(map(line, range(count)))
            log.flush()
            places = {"since": json.loads(line(count - 1))["at"], "cursor": EventFeed(store).begin_wait(None, None)}
            log.writelines(map(line, range(count, count + 3)))
        for kind, place in places.items():
            trials[kind][f"100 polls by {kind}, {size} log"] = partial(call, partial(poll, store, **{kind: place}))
    for group in trials.values():
        small, large = group
        report(in_turns(group, rounds=15), small, {large: 2})


def prompt_hook(root: Path) -> None:
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "cwd": str(root), "prompt": "Go on."}).encode()

    def hook(new_events: int) -> Cost:
        for n in range(new_events):
            append_event(str(root / "designs/ferry/events.jsonl"), "ferry", "override.updated", ref=f"a:{n}", keys=[])
        return run([program("scopekit"), "hook"], event)

    hooks = {f"prompt hook, {count} new events": partial(hook, count) for count in (0, 100)}
    costs = in_turns({"python -c pass": partial(run, PYTHON_START), **hooks}, rounds=30)
    report(costs, "python -c pass", dict.fromkeys(hooks, 4))


def promotion(root: Path) -> None:
    """Fifty overrides on a design of ten artboards: inline styles, texts, and instances of a shared button."""
    screen = """
function Screen{n}() {{
  return (
    <div style={{{{ padding: 24 }}}}>
      <h2 className="title-{n}" style={{{{ fontSize: 24 }}}}>Title {n}</h2>
      <p style={{{{ margin: 0, color: "#555" }}}}>Body {n}</p>
      <small>Note {n}</small>
      <Button>Next {n}</Button>
    </div>
  );
}}
"""
    boards = "".join(f'      <DCArtboard id="s{n}"><Screen{n} /></DCArtboard>\n' for n in range(10))
    source = (
        'import { DCArtboard, DesignCanvas } from "../../src/lib/design-canvas.jsx";\n'
        "const Button = ({ children, style }) => <button style={{ height: 48, ...style }}>{children}</button>;\n"
        + "".join(screen.format(n=n) for n in range(10))
        + f"export default () => (\n  <DesignCanvas>\n{boards}  </DesignCanvas>\n);\n"
    )
    entries: dict[str, dict[str, object]] = {
        "1.0": {"styles": {"paddingTop": "8px"}},
        "1.0.0": {"styles": {"fontSize": "30px", "color": "#123456"}},
        "1.0.1": {"styles": {"lineHeight": "1.6"}, "textContent": "Fish & chips"},
        "1.0.2": {"cssText": "text-decoration: underline"},
        "1.0.3": {"styles": {"height": "40px"}},
    }
    overrides = json.dumps({"byRef": {f"s{n}:{path}": entry for n in range(10) for path, entry in entries.items()}})
    design = root / "designs/ferry"
    shutil.rmtree(design / "pages")

    def promote() -> Cost:
        (design / "Design.jsx").write_text(source, encoding="utf-8")
        (design / "overrides.json").write_text(overrides, encoding="utf-8")
        run(owner)  # Both start from a warm index.
        cost = run([program("scopekit"), "promote", "--root", root, "--json"])
        assert json.loads((design / "overrides.json").read_bytes())["byRef"] == {}
        return cost

    def warm_owner() -> Cost:
        run(owner)
        return run(owner)

    owner = [program("scopekit"), "owner", ".title-3", "--root", root, "--json"]
    costs = in_turns({"promote, 50 overrides": promote, "warm owner": warm_owner}, rounds=7)
    report(costs, "warm owner", {"promote, 50 overrides": 10})


def main() -> None:
    chosen = sys.argv[1:]
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["SCOPEKIT_CACHE_DIR"] = os.path.join(temporary, "cache")
        for measure in (waking, delivery, polling, prompt_hook, promotion):
            if not chosen or measure.__name__ in chosen:
                folder = Path(temporary).resolve() / measure.__name__
                measure(folder if measure is polling else copy_app("design-space", folder))


if __name__ == "__main__":
    main()
