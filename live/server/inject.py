"""Add the runtime to a page as it streams by.

Invariant: one script tag is all that changes. The page's Content Security Policy is obeyed, never loosened.
"""

import html
import json
import re
from collections.abc import AsyncIterable, AsyncIterator, Iterable

from aiohttp import web

PREFIX = "/__scopekit"
MAX_PROLOGUE = 64 * 1024  # A page whose head starts later than this gets the tag wherever the search stopped.

# What may stand before the first thing in <head>. A tag ahead of the doctype would put the page in quirks mode.
_PROLOGUE = re.compile(
    rb"""(?:\xef\xbb\xbf|\s+|<!--.*?-->|<\?xml[^>]*>|<(?:!doctype|html|head)(?=[\s>])(?:[^>"']|"[^"]*"|'[^']*')*+>)*+""",
    re.IGNORECASE | re.DOTALL,
)
_UNFINISHED = re.compile(rb"<!--|<(?:!doctype|html|head|\?xml)\s|[^>]{0,9}\Z", re.IGNORECASE)
_NONCE = re.compile(r"'nonce-([^']+)'")


def wants_runtime(request: web.Request) -> bool:
    """Whether this is a tab's own page. A frame gets no overlay, so another site cannot lay one under a click."""
    return request.headers.get("Sec-Fetch-Dest", "document") == "document" or "X-Scopekit-Page" in request.headers


def script_tag(token: str, policies: Iterable[str] = ()) -> bytes:
    nonces = (found[1] for policy in policies if (found := _NONCE.search(" ".join(_sources(policy, "script")[1]))))
    nonce = next((f' nonce="{html.escape(value)}"' for value in nonces), "")
    return (
        f'<script type="module" src="{PREFIX}/runtime/main.js" data-scopekit-token="{token}"{nonce}></script>'.encode()
    )


def with_tag(page: bytes, tag: bytes) -> bytes:
    at = _prologue_end(page)
    return page[:at] + tag + page[at:]


async def streamed_with_tag(chunks: AsyncIterable[bytes], tag: bytes) -> AsyncIterator[bytes]:
    held: bytes | None = b""
    async for chunk in chunks:
        if held is None:
            yield chunk
            continue
        held += chunk
        if len(held) > MAX_PROLOGUE or not _UNFINISHED.match(held, _prologue_end(held)):
            yield with_tag(held, tag)
            held = None
    if held is not None:
        yield with_tag(held, tag)


def blocking_directive(policy: str) -> str | None:
    """The directive of a policy that keeps the runtime from loading or connecting."""
    for kind in ("script", "connect"):
        directive, sources = _sources(policy, kind)
        has_nonce = kind == "script" and any(_NONCE.match(source) for source in sources)
        allows_self = "'strict-dynamic'" not in sources and any(
            source in ("'self'", "*", "http:") or "127.0.0.1:*" in source for source in sources
        )
        if directive and not has_nonce and not allows_self:
            return " ".join([directive, *sources])
    return None


def loader(address: str, token: str) -> str:
    """JavaScript that starts the runtime in a page which did not come through the proxy."""
    return f"""(async () => {{
  if (window.__gddLive?.__installed) return window.__gddLive;
  let blocked;
  addEventListener("securitypolicyviolation", (event) => (blocked ??= event.effectiveDirective));
  try {{
    const runtime = await import({json.dumps(f"{address}{PREFIX}/runtime/main.js")});
    return await runtime.start({json.dumps(token)});
  }} catch (error) {{
    await new Promise((resolve) => setTimeout(resolve));
    const cause = blocked ? `The page's Content Security Policy (${{blocked}}) blocks scopekit` : error.message;
    throw new Error(`${{cause}}. Open ` + {json.dumps(address)} + " instead.");
  }}
}})()"""


def _prologue_end(page: bytes) -> int:
    prologue = _PROLOGUE.match(page)
    return prologue.end() if prologue else 0


def _sources(policy: str, kind: str) -> tuple[str | None, list[str]]:
    # Of two directives with one name, the first counts.
    directives = {words[0].lower(): words[1:] for part in reversed(policy.split(";")) if (words := part.split())}
    name = next((name for name in (f"{kind}-src-elem", f"{kind}-src", "default-src") if name in directives), None)
    return name, directives[name] if name else []
