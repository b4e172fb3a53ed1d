import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from live.server import inject
from live.server.devserver import recognise
from live.server.hints import in_project
from scopekit.errors import ScopekitError
from tests.support.projects import write_project


def manifest(script="", *packages):
    return json.dumps({"scripts": {"dev": script}, "devDependencies": dict.fromkeys(packages, "*")})


@pytest.mark.parametrize(
    ("files", "kind", "url"),
    [
        ({"package.json": manifest("vite"), "index.html": ""}, "vite", "http://localhost:5173/"),
        ({"package.json": manifest("vite --port 4100")}, "vite", "http://localhost:4100/"),
        (
            {
                "vite.config.ts": "export default { base: '/shop/', preview: { port: 1 },"
                " server: { hmr: { port: 2 },\n// port: 3\nport: 4200 } }"
            },
            "vite",
            "http://localhost:4200/shop/",
        ),
        (
            {"vite.config.js": "const PORT = 4300; export default { server: { port: PORT } }"},
            "vite",
            "http://localhost:4300/",
        ),
        ({"package.json": manifest("next dev -p 4400", "next", "vite")}, "next", "http://localhost:4400/"),
        ({"package.json": manifest("bun --hot src/index.tsx")}, "bun", "http://localhost:3000/"),
        ({"index.html": ""}, "static", None),
        ({"package.json": manifest("react-scripts start", "react-scripts"), "public/index.html": ""}, "unknown", None),
    ],
)
def test_the_dev_server_is_read_from_the_files(tmp_path, files, kind, url):
    assert recognise(write_project(tmp_path, files))[:2] == (kind, url)


@pytest.mark.parametrize("url", ["ftp://localhost", "http://", "http://localhost:99999", "5173"])
def test_a_bad_url_is_named(tmp_path, url):
    with pytest.raises(ScopekitError, match="not a dev server's address"):
        recognise(tmp_path, url)


PAGES = [
    b'<!doctype html>\n<html lang="en" data-x="a>b">\n<head>|<title>x</title></head>',
    b"\xef\xbb\xbf<!-- <head> is below -->\r\n<!DOCTYPE html><HTML><HEAD>|<meta charset=utf-8>",
    b"<!doctype html>|<header>No head element</header>",
    b"|<p>Just a fragment",
    b"<!doctype html>|",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(PAGES), st.sets(st.integers(1, 70)))
def test_the_tag_lands_in_the_same_place_however_the_page_is_chunked(expected, cuts):
    page = expected.replace(b"|", b"")
    edges = [0, *sorted(cuts), len(page) + 70]

    async def chunks():
        for start, end in zip(edges, edges[1:], strict=False):  # noqa: RUF007
            yield page[start:end]

    async def read():
        return b"".join([chunk async for chunk in inject.streamed_with_tag(chunks(), b"|")])

    assert asyncio.run(read()) == expected


@pytest.mark.parametrize(
    ("policy", "blocked"),
    [
        ("script-src 'self'; connect-src 'self'", None),
        ("default-src 'self'; script-src 'nonce-abc' 'strict-dynamic'", None),
        ("img-src 'none'", None),
        ("default-src 'none'; script-src 'self'", "default-src 'none'"),
        ("script-src 'self' 'sha256-x' 'strict-dynamic'", "script-src 'self' 'sha256-x' 'strict-dynamic'"),
    ],
)
def test_the_directive_that_blocks_the_runtime_is_named(policy, blocked):
    assert inject.blocking_directive(policy) == blocked


def test_hints_are_brought_into_the_project(tmp_path):
    root = write_project(tmp_path, {"src/My App.jsx": ""})
    names = [
        f"{root}/src/My App.jsx",
        f"/@fs{root}/src/My App.jsx",
        "/base/src/My App.jsx",
        "/[project]/src/My App.jsx",
    ]
    owners = [{"file": name, "line": 2, "column": 3} for name in names]
    hint = in_project(str(root), {"hint": {"file": __file__, "line": 1, "column": 1, "owners": owners}})["hint"]
    place = {"file": "src/My App.jsx", "line": 2, "column": 3}
    assert hint == place | {"owners": [place] * 3}
    assert in_project(str(root), {"url": "/", "hint": {"file": "/nowhere.js"}}) == {"url": "/"}
