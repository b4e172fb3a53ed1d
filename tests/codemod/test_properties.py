"""What holds of every edit, in every manner of styling and every encoding of a file."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.codemod.editing import edit
from scopekit.errors import ScopekitError
from scopekit.graph.interpret.values import text_of
from scopekit.graph.project import Graph
from scopekit.graph.render.nodes import Text, leaves
from scopekit.locate.search.decision import locate
from scopekit.parsers.dialects import summarize
from scopekit.transaction.store import revert
from tests.support.projects import read_project, write_project

# An edit may change only what stands between « and ».
MANNERS = {
    "style": {"a.jsx": "export default () => <p title='né 🎉'« style={{\n\ttop: 1,\n}}>Hi»</p>;"},
    "bare": {"a.tsx": "export default () => (\n\t<p\n\t\ttitle='🎉 & b'«\n\t>\n\t\tHi»\n\t</p>\n);"},
    "prop": {"a.jsx": 'const P = ({ t }) => <p« id="🎉"»>{t}</p>;\nexport default () => <P t=«"Hi"» />;'},
    "data": {"a.jsx": "const copy = ['🎉', «`Hi`»];\nexport default () => <p«»>{copy[1]}</p>;"},
    "css": {
        "a.jsx": "import './a.css';\nexport default () => <p className='a'>«Hi»</p>;",
        "a.css": "/* 🎉 */ .a {«\n\tpadding: 1px 2px;\n\tcolor: red\n»}\n.b { top: 0 }",
    },
    "scss": {
        "a.jsx": "import s from './a.module.scss';\nexport default () => <p className={s.a}>«Hi»</p>;",
        "a.module.scss": "// 🎉\n.a {«\n\tcolor: $ink;\n»\t&:hover { opacity: 1 }\n}",
    },
    "styled": {
        "a.jsx": "import styled from 'styled-components';\nconst P = /* 🎉 */ styled.p`«\n\tcolor: red;\n»`;\n"
        "export default () => <P>«Hi»</P>;"
    },
    "tailwind": {
        "package.json": '{"dependencies": {"tailwindcss": "^4.1.0"}}',
        "a.css": '@import "tailwindcss";',
        "a.jsx": "import './a.css';\nexport default () => <p id='🎉' className=«'flex p-2'>Hi»</p>;",
    },
    "html": {"a.html": "<body>\n\t<p title='🎉'«>Hi»</p>\n</body>"},
}
DELICATE = st.lists(
    st.sampled_from([*"\"'`\\<>{}&$;/*# é🎉a\n\t", "${", "&amp;", "</p>", "</style>", "*/"]), max_size=8
)
TEXTS = DELICATE.map(lambda pieces: f"x{''.join(pieces)}y")
STYLES = st.fixed_dictionaries(
    {},
    optional={
        "color": st.sampled_from(["#1b2a6b", "rgb(1 2 3 / 50%)"]),
        "padding-left": st.sampled_from(["0", "13px", "calc(1rem + 2px)"]),
        "top": st.sampled_from(["2px", None]),
        "font-family": TEXTS.map(lambda text: '"' + "".join(f"\\{c}" if c in '"\\' else c for c in text) + '"'),
    },
)
ENCODINGS = st.tuples(st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["\t", "  "]))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def encoded(manner, encoding):
    bom, newline, indent = encoding
    files = {name: text.replace("\n", newline).replace("\t", indent) for name, text in MANNERS[manner].items()}
    return {name: bom * (name != "package.json") + text for name, text in files.items()}


def write(folder, files):
    plain = {name: text.replace("«", "").replace("»", "").encode() for name, text in files.items()}
    return write_project(Path(folder), plain)


def keeps_the_rest(marked, source):
    first, *kept = (piece.rpartition("»")[2].encode() for piece in marked.split("«"))
    at = len(first)
    for piece in kept:
        at = source.index(piece, at) + len(piece)
    return source.startswith(first) and source.endswith(kept[-1] if kept else first)


def shown_text(root):
    node = locate(Graph(root), {"selector": "p"}).matches[0].node
    return "".join(text_of(leaf.value) for leaf in leaves(node.content) if isinstance(leaf, Text))


@seeded
@given(st.sampled_from(list(MANNERS)), ENCODINGS, STYLES, TEXTS)
def test_an_edit_parses_stays_in_its_place_settles_and_reverts(manner, encoding, styles, text):
    files = encoded(manner, encoding)
    with tempfile.TemporaryDirectory() as folder:
        root = write(folder, files)
        before = read_project(root)
        result = edit(Graph(folder), {"selector": "p"}, styles=styles, text=text)
        assert "declined" not in result
        for name, source in read_project(root).items():
            assert name not in files or keeps_the_rest(files[name], source)
            assert name not in result["files"] or not summarize(name, source).diagnostics
            assert b"\r\n" not in before[name] or b"\n" not in source.replace(b"\r\n", b"")
        assert shown_text(folder).split() == text.split()
        assert edit(Graph(folder), {"selector": "p"}, styles=styles, text=text).get("diff") == ""
        revert(folder, result["transaction"])
        assert read_project(root) == before


@seeded
@given(st.sampled_from(list(MANNERS)), DELICATE.map("".join))
def test_a_value_is_refused_or_stays_one_value(manner, value):
    files = encoded(manner, ("", "\n", "\t"))
    with tempfile.TemporaryDirectory() as folder:
        root = write(folder, files)
        before = read_project(root)
        try:
            result = edit(Graph(folder), {"selector": "p"}, styles={"content": f"a{value}"})
        except ScopekitError as error:
            assert (error.code, read_project(root)) == ("bad-style", before)
            return
        for name in result.get("files", ()):
            old, new = summarize(name, before[name]), summarize(name, (root / name).read_bytes())
            assert not new.diagnostics
            assert len(new.elements) == len(old.elements)
            assert [len(sheet.rules) for sheet in new.sheets] == [len(sheet.rules) for sheet in old.sheets]
        assert shown_text(folder) == "Hi"
