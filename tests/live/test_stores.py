import json

import pytest

from live.variants import bandit
from live.variants.sessions import Session, list_sessions
from scopekit.errors import Refused, ScopekitError


@pytest.mark.parametrize(
    ("kind", "pattern", "expected"),
    [
        ("primary-cta", "cta-bold-filled", "da81475b"),
        ("button", '{"a":1,"b":"x"}', "a3ea25e1"),
        ("card", "größer 😀", "95ddc467"),
    ],
)
def test_pattern_hash_agrees_with_javascript(kind, pattern, expected):
    assert bandit.pattern_hash(kind, pattern) == expected


def test_an_accept_is_half_a_win(tmp_path):
    for pattern in ("bold", "quiet", "quiet"):
        bandit.record_accept(str(tmp_path), "button", pattern)
    text = (tmp_path / ".design/telemetry/design-arms.json").read_text()
    store = json.loads(text)
    first = store["arms"][0]
    assert (store["schema_version"], text[-1]) == ("38.0", "}")
    assert (first["alpha"], first["beta"], first["count"], first["last_source"]) == (2.5, 8, 1, "dev_time")
    assert [arm["pattern"] for arm in bandit.advice(str(tmp_path), "button")] == ["quiet", "bold"]
    assert bandit.advice(str(tmp_path), "link") == []


@pytest.mark.parametrize(
    ("content", "code"), [('{"arms": [', "corrupt-file"), ('{"schema_version": "39.0", "arms": []}', "newer-format")]
)
def test_a_store_that_cannot_be_read_is_left_alone(tmp_path, content, code):
    path = tmp_path / ".design/telemetry/design-arms.json"
    path.parent.mkdir(parents=True)
    path.write_text(content)
    with pytest.raises(ScopekitError) as raised:
        bandit.record_accept(str(tmp_path), "button", "bold")
    assert (raised.value.code, path.read_text()) == (code, content)


def test_session_file_and_telemetry_have_the_documented_keys(tmp_path):
    session = Session.open(str(tmp_path), "http://localhost:1/", {"kind": "vite"})
    session.record("pick", {"selector": "#a"}, evidence={"selector": "#a"})
    session.log("postcheck", {"findings": ["x" * 70_000]})
    text = (tmp_path / f".design/live-sessions/{session.id}.json").read_text()
    keys = ["schema_version", "session_id", "status", "started_at", "ended_at", "events", "url", "dev_server"]
    assert (list(json.loads(text)), text[-2:]) == (keys, "}\n")
    pick, check = map(json.loads, (tmp_path / ".design/telemetry/events.jsonl").read_text().splitlines())
    assert pick == {
        "type": "live_pick",
        "timestamp": pick["timestamp"],
        "sessionId": session.id,
        "payload": {"selector": "#a", "version": 1},
    }
    assert (check["_truncated"], check["payload"]) == (True, {"version": 1})


def test_ids_are_never_reused_and_a_closed_session_takes_nothing(tmp_path):
    root = str(tmp_path)
    first, second = Session.open(root, "", None), Session.open(root, "", None)
    first.close()
    (tmp_path / ".design/live-sessions/broken.json").write_text("{")
    assert {(row["sessionId"], row["status"]) for row in list_sessions(root)} == {
        (first.id, "completed"),
        (second.id, "in_progress"),
    }
    with pytest.raises(Refused, match="completed"):
        first.record("discard", {})
    with pytest.raises(Refused, match="completed"):
        Session.resume(root, first.id)
    with pytest.raises(ScopekitError, match="not a session's id"):
        Session.resume(root, "../x")
