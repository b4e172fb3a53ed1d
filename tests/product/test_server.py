"""What holds for every tool of the MCP server."""

import pytest

from scopekit.mcp.tools import MAX_REPLY_CHARACTERS
from tests.support.mcp import mcp_client
from tests.support.projects import read_project, write_project

APP = {"App.jsx": f'export default <main><b className="tag">New</b>{"<i />" * 500}</main>;'}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("app"), APP)


@pytest.fixture(scope="module")
def client(root):
    with mcp_client(root) as client:
        yield client


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("edit", {"target": {"selector": ".tag"}, "text": "Old", "dryRun": True}, "dry_run"),
        ("owner", {}, "`selector`"),
        ("owner", {"selector": 3}, "`selector`"),
        ("own", {}, "`own`"),
    ],
)
def test_a_mistaken_call_does_nothing_and_names_the_mistake(root, client, tool, arguments, named):
    before = read_project(root)
    error = client.call(tool, **arguments)["error"]
    assert (error["code"], named in error["message"]) == ("usage", True)
    assert read_project(root) == before


def test_a_long_reply_is_cut_and_says_so(client):
    reply = client.raw("owner", selector="i")
    assert len(reply.content[0].text) <= MAX_REPLY_CHARACTERS
    assert f"`elements` has the first {len(reply.structured_content['elements'])} of 500" in reply.content[1].text
