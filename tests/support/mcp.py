"""A real MCP client, talking over stdio to a `scopekit mcp` process, for tests that are not async."""

import json
import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class McpClient:
    def __init__(self, portal, client):
        self._portal = portal
        self._client = client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def raw(self, tool, /, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        """The reply as a dict. A failure is `{"error": {"code", "message"}}`."""
        return _document(self.raw(tool, **arguments))

    def start(self, tool, /, **arguments):
        """Call without waiting. Returns a future of the reply."""

        async def call():
            return _document(await self._client.call_tool(tool, arguments))

        return self._portal.start_task_soon(call)


def _document(result):
    if result.structured_content is not None:
        return result.structured_content
    text = result.content[0].text
    return json.loads(text) if text.startswith("{") else {"error": {"code": "protocol", "message": text}}


@contextmanager
def mcp_client(root, env=None, **client_options):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "scopekit", "mcp", "--root", str(root)], env=os.environ | (env or {})
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **client_options)) as client,
    ):
        yield McpClient(portal, client)
