"""Declare an MCP tool.

Invariant: a tool never blocks the event loop, a failure is an error reply with a code, and a reply that had to be
shortened says so and keeps the shape of its schema.
"""

import functools
import inspect
import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import anyio.to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from scopekit.errors import ScopekitError

Function = TypeVar("Function", bound=Callable[..., Any])
MAX_REPLY_CHARACTERS = 24_000  # Hosts warn at about 10,000 tokens.
MIN_KEPT_CHARACTERS = 200


class Server(MCPServer[Any]):
    """The SDK drops an argument that it does not know, so a misspelt `dry_run` would write. This refuses it."""

    _parameters: dict[str, list[str]] | None = None

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if self._parameters is None:
            self._parameters = {each.name: [*each.input_schema["properties"]] for each in await self.list_tools()}
        if (known := self._parameters.get(name)) is None:
            return error_reply(ScopekitError("usage", f"There is no tool called `{name}`."))
        faults = [f"`{key}` is not an argument" for key in arguments if key not in known]
        try:
            if not faults:
                return await super().call_tool(name, arguments, context)
        except ToolError as error:
            if isinstance(error, UnexpectedToolError) or not isinstance(error.__cause__, ValidationError):
                raise
            faults = [f"`{'.'.join(map(str, each['loc']))}`: {each['msg']}" for each in error.__cause__.errors()]
        takes = ", ".join(known) or "no arguments"
        return error_reply(ScopekitError("usage", f"{'; '.join(faults)}. `{name}` takes {takes}. Nothing was done."))


def tool(
    server: MCPServer[Any],
    *,
    read_only: bool = False,
    destructive: bool = False,
    idempotent: bool = False,
    name: str | None = None,
) -> Callable[[Function], Function]:
    """Register a function, sync or async. Its signature gives the schemas and its docstring the description."""
    hints = ToolAnnotations(
        read_only_hint=read_only,
        destructive_hint=destructive,
        idempotent_hint=read_only or idempotent,
        open_world_hint=False,
    )

    def register(function: Function) -> Function:
        @functools.wraps(function)
        async def call(**arguments: Any) -> CallToolResult:
            try:
                if inspect.iscoroutinefunction(function):
                    return reply(await function(**arguments))
                return await anyio.to_thread.run_sync(lambda: reply(function(**arguments)))
            except ScopekitError as error:
                return error_reply(error)
            except OSError as error:
                return error_reply(ScopekitError("io-error", str(error)))

        server.add_tool(call, name=name, description=inspect.getdoc(function), annotations=hints)
        return function

    return register


def reply(result: object) -> CallToolResult:
    if isinstance(result, CallToolResult):
        return result
    value = to_jsonable_python(result, by_alias=True)
    document = value if isinstance(value, dict) else {"result": value}
    notes = shorten(document)
    texts = [_compact(document), *notes]
    return CallToolResult(content=[TextContent(type="text", text=text) for text in texts], structured_content=document)


def error_reply(error: ScopekitError) -> CallToolResult:
    document = {"error": {"code": error.code, "message": error.message}}
    shorten(document)
    return CallToolResult(content=[TextContent(type="text", text=_compact(document))], is_error=True)


def shorten(document: dict[str, Any]) -> list[str]:
    """Cut the longest lists and texts until the document fits, and say what was cut."""
    lengths: dict[str, tuple[int, int]] = {}
    while (excess := len(_compact(document)) - MAX_REPLY_CHARACTERS) > 0:
        parts = [(len(_compact(owner[key])), label, owner, key) for label, owner, key in _cuttable(document, "")]
        if not parts:
            break
        size, label, owner, key = max(parts, key=lambda part: part[0])
        length = len(owner[key])
        share = min(0.9, max(1 - excess / size, min(0.5, MAX_REPLY_CHARACTERS / size)))
        owner[key] = owner[key][: max(1, int(length * share))]
        lengths[label] = len(owner[key]), lengths.get(label, (0, length))[1]
    cuts = "; ".join(f"`{label}` has the first {kept} of {total}" for label, (kept, total) in lengths.items())
    return [f"This reply was shortened: {cuts}. Ask for less, or use the scopekit command to get all."] if cuts else []


def _cuttable(owner: dict[str, Any] | list[Any], path: str) -> Iterator[tuple[str, Any, Any]]:
    for key, value in owner.items() if isinstance(owner, dict) else enumerate(owner):
        label = f"{path}.{key}".lstrip(".")
        if (isinstance(value, list) and len(value) > 1) or (
            isinstance(value, str) and len(value) > MIN_KEPT_CHARACTERS
        ):
            yield label, owner, key
        elif isinstance(value, dict | list):
            yield from _cuttable(value, label)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
