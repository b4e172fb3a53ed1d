"""Positions, valid code that the grammars reject, broken code and the limits."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.parsers import dialects, javascript
from scopekit.parsers.javascript.expressions import MAX_NESTING
from tests.support.projects import EXAMPLES

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(source, suffix=".tsx"):
    return javascript.summarize(source if isinstance(source, bytes) else source.encode(), suffix)


def labels(summary):
    return [element.label for element in summary.elements]


def problems(summary):
    return [(diagnostic.code, diagnostic.line) for diagnostic in summary.diagnostics]


@pytest.mark.parametrize("suffix", [".tsx", ".jsx", ".js"])
@pytest.mark.parametrize("text", ["Fish & Chips", "R&D; Q&A", "a && b &= c", "http://a.b // c", "it's /* not */ `x`"])
def test_text_and_urls_that_the_grammar_rejects(text, suffix):
    summary = read(f'const A = () => <a href="/m?x=1&size=2">{text}</a>, on = a || b && c;', suffix)
    (link,) = summary.elements
    assert (link.attributes[0].value.value, link.children[0].value, problems(summary)) == ("/m?x=1&size=2", text, [])
    assert summary.bindings["on"].operator == "||"


@pytest.mark.parametrize(
    "source",
    [
        "let a: import('x').T[] = load<typeof import('y')>();",
        "interface Box<in out T, out U> {}",
        "export type * as types from './types';",
        "export { default } from './a.json' with { type: 'json' };",
        "const rows = sql<Row[]>`select 1`;",
    ],
)
def test_typescript_that_the_grammar_rejects(source):
    summary = read(f"{source}\nconst A = <b />;")
    assert (labels(summary), problems(summary)) == (["b"], [])


def test_the_suffix_chooses_the_grammar():
    assert problems(read("const n = <number>x;", ".ts")) == []
    assert problems(read("const n = <number>x;", ".tsx")) == [("syntax-error", 1)]
    flow = read("function A(props: Props): Node { return <b /> }", ".js")
    assert (labels(flow), problems(flow)) == (["b"], [])


def test_spans_are_bytes_and_columns_are_utf16():
    source = '\ufeffconst A = <p title="né 🎉" className="a"><b /></p>;'.encode()
    outer, inner = read(source).elements
    value = outer.attributes[1].value
    assert source[value.start : value.end] == b'"a"'
    assert (outer.column, inner.column, source[inner.start : inner.end]) == (11, 42, b"<b />")


WORDS = st.text("aé🎉購&'`/ ", max_size=6)
TREES = st.recursive(
    st.builds('<hr title="{}" />'.format, WORDS),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["<p>{}{}</p>", "<A.B>{}\n{}</A.B>", "<i>{}{{on && <>{}</>}}</i>", "<C a='{}' b={{<>{}</>}} />"]
        ),
        WORDS.map(lambda word: word.replace("'", "")),
        st.lists(inner, max_size=3).map("".join),
    ),
    max_leaves=12,
)


@seeded
@given(TREES, st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]), st.sampled_from([".tsx", ".jsx"]))
def test_every_element_is_where_an_editor_shows_it(tree, bom, newline, suffix):
    text = f"const A = () => {tree};"
    expected = [
        (tag[1], number, len(line[: tag.start()].encode("utf-16-le")) // 2 + 1)
        for number, line in enumerate(text.split("\n"), 1)
        for tag in re.finditer(r"<([\w.]+)", line)
    ]
    summary = read(bom + text.replace("\n", newline), suffix)
    assert [(element.label, element.line, element.column) for element in summary.elements] == expected
    assert problems(summary) == []


@pytest.mark.parametrize("half_typed", ['<span className="', "<span", "{items.map((item) => (", "<span {...", "</"])
def test_a_half_typed_line_costs_only_that_line(half_typed):
    summary = read(f"""import "./card.css";
        export function Card({{ title }}) {{
          return (
            <div className="card">
              <h2>{{title}}</h2>
              {half_typed}
              <p className="note">Hello</p>
            </div>
          );
        }}
        export const Footer = () => <footer className="end" />;
    """)
    assert {"div", "h2", "footer"} <= set(labels(summary))
    assert (set(summary.exports), summary.imports) == ({"Card", "Footer"}, ("./card.css",))
    assert {code for code, _ in problems(summary)} == {"syntax-error"}


SOURCES = [path.read_bytes() for path in sorted(EXAMPLES.glob("*/src/**/*.[jt]sx"))]
TYPED = [
    b"",
    b"<a ",
    b"<a>",
    b"</",
    b"{",
    b"}",
    b"(",
    b'"',
    b"`",
    b"\xff",
    b"import ",
    b"export ",
    b"const [",
    b"for (",
]


@seeded
@given(st.sampled_from(SOURCES), st.floats(0, 1), st.integers(0, 60), st.sampled_from(TYPED))
def test_damaged_source_never_raises_or_misplaces_an_element(source, share, cut, typed):
    at = int(len(source) * share)
    source = source[:at] + typed + source[at + cut :]
    for element in read(source).elements:
        assert source[element.start : element.end].startswith(b"<")
        assert element.line == source.count(b"\n", 0, element.start) + 1


NESTINGS = [("<a>", "</a>"), ("<a b={", "} />"), ("(", ")"), ("() => { if (a) return ", "}"), ("{a: [", "]}")]


@pytest.mark.parametrize(("opening", "closing"), NESTINGS)
def test_nesting_past_the_limit_is_reported_and_hides_nothing_else(opening, closing):
    def nested(depth):
        return read(f"const A = {opening * depth}<hr />{closing * depth};\nconst B = <footer />;")

    within, past = nested(MAX_NESTING // 4), nested(5000)
    assert (labels(within)[-2:], problems(within)) == (["hr", "footer"], [])
    assert (labels(past)[-1], problems(past)) == ("footer", [("too-deep", 1)])


def test_long_runs_are_not_nesting():
    cases = "".join(f"case {number}: return <i />;" for number in range(2000))
    summary = read(f"function A() {{ const r = []; {'r.push(<i />);' * 2000} switch (k) {{ {cases} }} }}")
    assert (len(summary.elements), problems(summary)) == (4000, [])


@pytest.mark.parametrize(
    "source", [bytes(range(256)) * 100, "const A = <b />;".encode("utf-16")], ids=["video", "utf-16"]
)
def test_what_is_not_text_is_not_parsed(source):
    assert problems(dialects.summarize("clip.ts", source)) == [("not-text", 1)]
