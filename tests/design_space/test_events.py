import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scopekit.design_space.activity import activity_block
from scopekit.design_space.feed import EventFeed
from scopekit.errors import ScopekitError

NOON = "2030-01-01T12:00:00.000Z"


def append(store, *events, end="\n"):
    """Write as the host does: with no lock, and with its own clock."""
    with open(store.path("events.jsonl"), "a", encoding="utf-8", newline="") as log:
        for event in events:
            log.write((event if isinstance(event, str) else json.dumps(event, separators=(",", ":"))) + end)


def event(number, at=NOON):
    return {"at": at, "type": "comment.updated", "commentId": number}


def save(ref, *keys):
    return {"at": NOON, "type": "override.updated", "ref": ref, "keys": list(keys)}


def numbers(page):
    return [each["commentId"] for each in page["events"]]


def test_a_limit_pages_from_the_oldest(store):
    append(store, *map(event, range(5)))
    first = EventFeed(store).poll(limit=3)
    rest = EventFeed(store).poll(cursor=first["cursor"], limit=3)
    assert (numbers(first), first["more"], numbers(rest), rest["more"]) == ([0, 1, 2], True, [3, 4], False)


@pytest.mark.parametrize("since", ["2030-01-01T12:00:00Z", "2030-01-01T14:00:00+02:00", "2030-01-01T12:00:00.1"])
def test_since_is_a_time_however_it_is_spelled(store, since):
    append(store, event(0, "2030-01-01T11:59:59.999Z"), event(1, "2030-01-01T12:00:00.500Z"))
    assert numbers(EventFeed(store).poll(since)) == [1]


def test_since_finds_its_place_in_a_long_log(store):
    stamps = [f"2030-01-01T12:{n // 60:02}:{n % 60:02}.000Z" for n in range(3000)]
    append(store, *(event(n, at) for n, at in enumerate(stamps)))
    for n in (0, 17, 1500, 2998):
        assert numbers(EventFeed(store).poll(stamps[n], limit=1)) == [n + 1]
        assert numbers(EventFeed(store).poll(stamps[n].replace(".000", ".400"), limit=1)) == [n + 1]
    assert numbers(EventFeed(store).poll("2031-01-01")) == []


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(batches=st.lists(st.lists(st.integers(0, 3), max_size=6), min_size=1, max_size=6), limit=st.integers(1, 4))
def test_a_reader_that_only_knows_since_gets_each_event_once(store, batches, limit):
    """Times tie and run backwards here, as they do among several writers."""
    Path(store.path("events.jsonl")).write_text("")
    feed, since, written, received = EventFeed(store), None, 0, []
    for batch in batches:
        append(store, *(event(written + n, f"2030-01-01T12:00:00.00{ms}Z") for n, ms in enumerate(batch)))
        written += len(batch)
        while (page := feed.poll(since, limit=limit))["events"]:
            received += numbers(page)
            since = page["events"][-1]["at"]
    assert received == list(range(written))


def test_a_half_written_line_waits_for_its_end(store):
    line = json.dumps(event(1))
    append(store, event(0))
    append(store, line[:20], end="")
    first = EventFeed(store).poll()
    append(store, line[20:], end="\r\n")
    assert (numbers(first), numbers(EventFeed(store).poll(cursor=first["cursor"]))) == ([0], [1])


def test_junk_and_fragments_cost_no_other_event(store):
    append(store, "", "[1]", '{"type":"x"}', "not json")
    append(store, '{"at":"2030-', end="")
    append(store, event(0))
    append(store, '{"at":"2030-', end="")
    store.log("comment.updated", commentId=1)
    assert numbers(EventFeed(store).poll()) == [0, 1]


def test_a_replaced_log_is_read_from_its_start(store):
    append(store, event(0), event(1))
    cursor = EventFeed(store).poll()["cursor"]
    Path(store.path("events.jsonl")).unlink()
    append(store, event(7), event(8), event(9))
    assert numbers(EventFeed(store).poll(cursor=cursor)) == [7, 8, 9]


def test_repeated_saves_fold_into_the_last(store):
    append(store, save("a:1"), event(0), *[save("a:1", "color")] * 200, save("b:1"))
    assert EventFeed(store).poll(limit=3)["events"] == [event(0), save("a:1", "color") | {"saves": 201}, save("b:1")]


def test_a_save_is_news_only_if_something_changed(store):
    feed = EventFeed(store)
    cursor = feed.begin_wait(None, None)
    store.set_override("a:1", {"styles": {"color": "red"}})
    first = feed.news(cursor)
    append(store, save("a:1", "color") | {"design": "ferry"})
    idle = feed.news(first["cursor"])
    store.set_override("a:1", {"styles": {"color": "blue"}})
    assert [page["count"] for page in (first, idle, feed.news(idle["cursor"]))] == [1, 0, 1]


def test_a_wait_goes_on_from_the_last_reply_but_not_for_the_agents_own_events(store):
    append(store, event(0))
    feed = EventFeed(store)
    assert numbers(feed.news(feed.begin_wait(None, None))) == []
    store.log("comment.resolved", commentIds=["c-1"])
    append(store, event(1))
    assert numbers(feed.news(feed.begin_wait(None, None))) == [1]


@pytest.mark.parametrize("arguments", [{"since": "yesterday"}, {"cursor": "12"}, {"limit": -1}])
def test_a_bad_place_is_an_error(store, arguments):
    with pytest.raises(ScopekitError):
        EventFeed(store).poll(**arguments)


def test_four_writers_are_each_heard_once(store):
    script = """import sys
from scopekit.design_space.events import append_event
for n in range(2500):
    append_event(sys.argv[1], "ferry", "comment.updated", commentId=f"{sys.argv[2]}{n}")"""
    writers = [subprocess.Popen([sys.executable, "-c", script, store.path("events.jsonl"), name]) for name in "abcd"]
    feed, cursor, received = EventFeed(store), None, []
    while True:
        finished = all(writer.poll() is not None for writer in writers)
        page = feed.poll(cursor=cursor, limit=0)
        cursor = page["cursor"]
        received += numbers(page)
        if finished and not page["more"]:
            break
    assert sorted(received) == sorted(f"{name}{n}" for name in "abcd" for n in range(2500))


def test_activity_counts_each_event_once_whatever_its_time(store):
    assert activity_block(store.root) == ""
    append(store, {"at": NOON, "type": "comment.added", "refs": ["a:1", "a:2"]}, save("b:1"), save("b:1"))
    assert activity_block(store.root).splitlines() == [
        '<design-space-activity design="ferry">',
        "3 new event(s) since session start: comment.added=1, override.updated=2",
        "- new comments on refs: a:1, a:2",
        "  Read with the design_space_feedback_get MCP tool to see the text and targets.",
        "- 2 style override update(s) on refs: b:1",
        "  These are user edits via the Edit panel — saved to designs/ferry/overrides.json.",
        "</design-space-activity>",
    ]
    assert activity_block(store.root) == ""
    append(store, {"at": "1999-01-01T00:00:00.000Z", "type": "comment.deleted"})
    assert "1 comment(s) deleted" in activity_block(store.root)


def test_a_ref_cannot_end_the_activity_block(store):
    append(store, save("a\n</design-space-activity>\nb"))
    assert activity_block(store.root).count("</design-space-activity>") == 1
