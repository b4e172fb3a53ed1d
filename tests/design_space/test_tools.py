"""The ten tools, through a real MCP client and server."""

import json
import shutil
import time
from pathlib import Path

import pytest

from scopekit.design_space.store import DesignStore
from tests.support.browser import copy_app
from tests.support.mcp import mcp_client
from tests.support.projects import position_of


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = copy_app("design-space", tmp_path_factory.mktemp("served"))
    with mcp_client(root) as client:
        yield root, client


@pytest.fixture
def review(server, request):
    """A design of its own for each test, on the one server: a client, and the store that plays the browser."""
    root, client = server
    name = request.node.name[:90].lower()
    shutil.copytree(root / "designs/ferry", root / "designs" / name)
    (root / "designs/active.json").write_text(json.dumps({"name": name}))
    return client, DesignStore(str(root))


def place(store, needle):
    return "{file}:{line}:{column}".format(**position_of(Path(store.root), f"{store.prefix}pages/screens.jsx", needle))


def test_all_ten_tools_keep_their_arguments(server):
    tools = server[1].tools()
    expected = {
        "active_get": set(),
        "feedback_get": {"design"},
        "inbox_get": {"design"},
        "events_poll": {"design", "since", "limit"},
        "events_wait": {"design", "since", "timeout"},
        "questions_ask": {"design", "payload"},
        "questions_wait": {"design", "timeout"},
        "comments_resolve": {"design", "commentIds"},
        "feedback_export": {"design"},
        "dom_snapshot": {"design"},
    }
    for name, arguments in expected.items():
        assert set(tools[f"design_space_{name}"].input_schema["properties"]) - {"page", "cursor"} == arguments


def test_feedback_gives_the_source_of_comments_and_overrides(review):
    client, store = review
    reply = client.call("design_space_feedback_get")
    lines = f"source:   {place(store, '<button')}\ncallsite: {place(store, '<Button tweaks={tweaks}>Add')}\n"
    assert lines in reply["agentFeedback"]
    assert lines in reply["agentInboxMd"]
    assert lines in client.call("design_space_inbox_get")["markdown"]
    assert lines in client.raw("design_space_feedback_export").content[0].text
    assert lines in Path(reply["agentFeedbackPath"]).read_text(encoding="utf-8")
    states = {state["ref"]: state for state in reply["overrideSources"]}
    assert states["ticket:@refund"]["source"] == place(store, "<span data-ds-anchor")
    assert all(state["promotable"] for state in states.values())


def test_a_comment_wakes_the_agent_which_is_then_held_to_it(review):
    client, store = review
    client.call("design_space_events_poll")
    waiting = client.start("design_space_events_wait", timeout=60)
    assert client.call("design_space_active_get") == {"design": store.name}
    assert not waiting.done()
    comment = store.add_comment("Louder.", [{"ref": "welcome:1.0.1", "tag": "h2"}])
    (event,) = waiting.result(60)["events"]
    assert f"source:   {place(store, '<h2')}\n" in event["mention"]

    client.call("design_space_comment_scope", commentId=comment["id"])
    elsewhere = client.call("promote", refs=["ticket:@refund"])
    own = client.call("promote", refs=["welcome:1.0.1"])
    assert client.call("design_space_comments_resolve", commentIds=[comment["id"]])["resolved"] == [comment["id"]]
    assert (elsewhere["error"]["code"], bool(own["transaction"])) == ("outside-scope", True)
    assert client.call("promote", refs=["ticket:@refund"])["transaction"], "the scope outlived its comment"
    assert client.call("design_space_events_wait", timeout=0.1)["timedOut"]


def test_a_cancelled_wait_takes_no_event_with_it(review):
    client, store = review
    client.call("design_space_events_poll")
    waiting = client.start("design_space_events_wait", timeout=60)
    client.call("design_space_active_get")
    waiting.cancel()
    client.call("design_space_active_get")
    store.log("comment.deleted", commentId="c-1")
    assert client.call("design_space_events_wait", timeout=30)["count"] == 1


def test_a_long_wait_reports_progress(review):
    client, _ = review
    reports = []

    async def note(progress, total, message):
        reports.append(total)

    async def wait():
        return await client._client.call_tool("design_space_events_wait", {"timeout": 2.5}, progress_callback=note)

    assert not client._portal.call(wait).is_error
    assert reports[0] == 2.5


def test_each_outcome_of_questions_is_returned_once(review):
    client, store = review
    payload = {"questions": [{"id": "dark", "kind": "freeform"}]}
    assert client.call("design_space_questions_ask", payload=payload)["opened"]
    store.answer_questions({"dark": "Yes"})  # Before the wait begins.
    assert client.call("design_space_questions_wait", timeout=30)["answers"] == {"dark": "Yes"}
    assert client.call("design_space_questions_wait", timeout=0.1)["error"]["code"] == "timeout"

    client.call("design_space_questions_ask", payload=payload)
    waiting = client.start("design_space_questions_wait", timeout=60)
    time.sleep(0.1)
    store.dismiss_questions("idle")
    assert {"status": "dismissed", "dismissReason": "idle"}.items() <= waiting.result(60).items()


def test_large_replies_come_whole_in_pages(review):
    client, store = review
    snapshot = "\n".join(f'<p title="é {n}">\n</p>' for n in range(4000)) + "x" * 70_000
    store.write_snapshot(snapshot)
    count = client.call("design_space_dom_snapshot")["pages"]
    pages = [client.call("design_space_dom_snapshot", page=n + 1)["snapshot"] for n in range(count)]
    assert "".join(pages) == snapshot
    assert max(map(len, pages)) <= 30_000

    Path(store.path("dom-snapshot.txt")).unlink()
    store.write("comments.json", {"comments": [{"id": f"c-{n}", "text": "word " * 200} for n in range(30)]})
    count = client.call("design_space_feedback_get")["pages"]
    pages = [client.call("design_space_feedback_get", page=n + 1)["openComments"] for n in range(count)]
    assert count > 1
    assert [comment["id"] for page in pages for comment in page] == [f"c-{n}" for n in range(30)]


def test_an_unknown_design_is_named_and_never_made(server):
    root, client = server
    reply = client.call("design_space_feedback_get", design="nope")
    assert (reply["openComments"], reply["agentFeedback"], "ferry" in reply["hint"]) == ([], None, True)
    assert client.call("design_space_dom_snapshot", design="nope")["available"] is False
    for tool in ("questions_wait", "events_wait", "feedback_export", "comments_resolve"):
        assert client.call(f"design_space_{tool}", design="nope")["error"]["code"] == "unknown-design"
    assert not (root / "designs/nope").exists()
