"""The kinds of file that an agent is configured by, and how scopekit's part goes into and comes out of each.

Invariant: these work on bytes and write nothing; empty bytes are no file. What a person set up, under scopekit's own
name too, is never overwritten. A file that cannot be understood raises ValueError.
"""

import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, NamedTuple

import json5
import tomlkit

from scopekit.agents import jsonc

NAME = "scopekit"
OUR_HOOK = re.compile(r"scopekit\S* hook\b")


class JsonServer(NamedTuple):
    path: str
    server: dict[str, Any]

    def install(self, source: bytes) -> bytes:
        if NAME in _section(source, "mcpServers"):
            return source
        return jsonc.add(source if source.strip() else b"{}\n", ["mcpServers", NAME], self.server)

    def uninstall(self, source: bytes) -> bytes:
        if NAME not in _section(source, "mcpServers"):
            return source
        return _unless_bare(jsonc.remove(source, ["mcpServers", NAME]), b"{}\n")


class TomlServer(NamedTuple):
    path: str
    server: dict[str, Any]

    def install(self, source: bytes) -> bytes:
        document = tomlkit.parse(source.decode("utf-8-sig"))
        servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
        if not isinstance(servers, dict):
            raise ValueError("`mcp_servers` is not a table")
        if NAME in servers:
            return source
        servers[NAME] = self.server
        return _saved_like(source, tomlkit.dumps(document))

    def uninstall(self, source: bytes) -> bytes:
        document = tomlkit.parse(source.decode("utf-8-sig"))
        servers = document.get("mcp_servers")
        if not isinstance(servers, dict) or NAME not in servers:
            return source
        del servers[NAME]
        return _saved_like(source, re.sub(r"(\r?\n)\s*\Z", r"\1", tomlkit.dumps(document)))


class Hooks(NamedTuple):
    path: str
    by_event: dict[str, dict[str, Any]]
    bare: bytes = b"{}\n"
    """The file with nothing set."""

    def install(self, source: bytes) -> bytes:
        source = source if source.strip() else self.bare
        present = {keys[1] for keys in _our_hooks(source)}
        for key, value in _document(self.bare).items():
            if key not in _document(source):
                source = jsonc.add(source, [key], value)
        for event, hook in self.by_event.items():
            if event not in present:
                source = jsonc.add(source, ["hooks", event, -1], hook)
        return source

    def uninstall(self, source: bytes) -> bytes:
        if not any(_our_hooks(source)):
            return source
        while keys := next(_our_hooks(source), None):
            source = jsonc.remove(source, keys)
        return _unless_bare(source, self.bare)


class Skill(NamedTuple):
    path: str

    def install(self, source: bytes) -> bytes:
        return source if self.uninstall(source) else _sealed(files(__package__).joinpath("SKILL.md").read_bytes())

    def uninstall(self, source: bytes) -> bytes:
        text = source.replace(b"\r\n", b"\n")
        return b"" if text == _sealed(text.rpartition(b"\n<!--")[0]) else source


def _sealed(text: bytes) -> bytes:
    text = text.replace(b"\r\n", b"\n")
    return (
        text
        + b"\n<!-- From `scopekit init` (%08x), which leaves this file alone once you edit it. -->\n" % zlib.crc32(text)
    )


def _document(source: bytes) -> dict[str, Any]:
    document = json5.loads(source.decode("utf-8-sig")) if source.strip() else {}
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def _section(source: bytes, key: str) -> dict[str, Any]:
    section = _document(source).get(key, {})
    if not isinstance(section, dict):
        raise ValueError(f"`{key}` is not an object")
    return section


def _our_hooks(source: bytes) -> Iterator[list[jsonc.Key]]:
    for event, groups in _section(source, "hooks").items():
        if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
            raise ValueError(f"`hooks.{event}` is not a list of objects")
        for number, group in enumerate(groups):
            handlers = group["hooks"] if isinstance(group.get("hooks"), list) else [group]
            for position, handler in enumerate(handlers):
                if isinstance(handler, dict) and OUR_HOOK.search(str(handler.get("command"))):
                    yield ["hooks", event, number, *(("hooks", position) if len(handlers) > 1 else ())]


def _unless_bare(source: bytes, bare: bytes) -> bytes:
    return b"" if source == bare else source


def _saved_like(source: bytes, text: str) -> bytes:
    if source.count(b"\r\n") == source.count(b"\n") > 0:
        text = re.sub(r"\r?\n", "\r\n", text)
    return BOM_UTF8 * source.startswith(BOM_UTF8) + text.encode()
