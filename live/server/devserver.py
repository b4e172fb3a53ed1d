"""Recognise how a project is served.

Invariant: the answer comes from the project's files, read as text. No configuration is run and no port is scanned.
"""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from yarl import URL

from scopekit.errors import ScopekitError
from scopekit.parsers.settings import read_json, table
from scopekit.transaction.change import read_file

Kind = Literal["vite", "next", "bun", "static", "unknown"]

_DEFAULT_PORTS: dict[Kind, int] = {"vite": 5173, "next": 3000, "bun": 3000}
_PORT_FLAG = re.compile(r"(?:--port[= ]|-p |\bPORT=)(\d+)")
_COMMENT = re.compile(r"(?m)^\s*//.*|/\*\s.*?\*/")
_VITE_PORT = re.compile(r"\bserver\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?\bport\s*:\s*(\w+)")
_VITE_BASE = re.compile(r"""\bbase\s*:\s*["'](/[^"']*)["']""")
_OTHER_BUNDLERS = frozenset({"webpack", "parcel", "react-scripts", "astro", "@rsbuild/core", "gatsby"})


class DevServer(NamedTuple):
    kind: Kind
    url: str | None = None
    folder: Path | None = None
    """Set for a site that scopekit serves itself."""


def recognise(root: Path, url: str | None = None) -> DevServer:
    manifest = read_json(read_file(str(root), "package.json") or b"{}")
    scripts = table(manifest.get("scripts"))
    script = str(scripts.get("dev") or scripts.get("start") or "")
    packages = {*table(manifest.get("dependencies")), *table(manifest.get("devDependencies"))}
    config = next((_COMMENT.sub("", file.read_text("utf-8", "replace")) for file in root.glob("vite.config.*")), None)
    kind: Kind = "unknown"
    if "next" in packages or any(root.glob("next.config.*")):
        kind = "next"
    elif "vite" in packages or config is not None or re.search(r"\bvite\b", script):
        kind = "vite"
    elif re.search(r"\bbun\b", script) or (script and (root / "bunfig.toml").exists()):
        kind = "bun"

    if url is not None:
        return DevServer(kind, checked_url(url))
    if kind != "unknown":
        flag = _PORT_FLAG.search(script)
        port = flag[1] if flag else _vite_port(config or "") or _DEFAULT_PORTS[kind]
        base = _VITE_BASE.search(config or "")
        return DevServer(kind, checked_url(f"http://localhost:{port}{base[1] if base else '/'}"))
    if not packages & _OTHER_BUNDLERS:
        for folder in (root, root / "public", root / "site", root / "docs"):
            if any(folder.glob("*.html")):
                return DevServer("static", folder=folder)
    return DevServer("unknown")


def checked_url(text: str) -> str:
    try:
        url = URL(text if "://" in text else f"http://{text}")
        if url.scheme in ("http", "https") and url.host and url.port and not url.host.isdecimal():
            return str(url)
    except ValueError:
        pass
    raise ScopekitError("bad-url", f"{text!r} is not a dev server's address. Give one like http://localhost:5173.")


def _vite_port(config: str) -> str | None:
    if not (found := _VITE_PORT.search(config)) or found[1].isdecimal():
        return found and found[1]
    constant = re.search(rf"\bconst {found[1]}\s*=\s*(\d+)", config)
    return constant and constant[1]
