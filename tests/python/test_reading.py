"""What the graph makes of Python pages. Where a page is constant, Dash itself is the judge."""

import random
import subprocess
import sys
import textwrap

import pytest

from scopekit.graph.interpret.values import is_null, spellings
from scopekit.graph.project import Graph
from scopekit.graph.render.nodes import Alt, Loop, Node, Text
from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import summarize
from tests.support.markup import all_nodes
from tests.support.projects import EXAMPLES, position_of, run_cli, write_project

DASH = "from dash import Dash, Input, Output, callback, dcc, html\napp = Dash(__name__)\n"


def spelled(value):
    return "|".join(spellings(value)).replace(HOLE, "?")


def outline(parts):
    """`tag.class(content)`, with `{a|b}` for alternatives, `[a]*` for a repeat and `?` for what is unknown."""
    words = []
    for part in parts:
        if isinstance(part, Node):
            classes = "" if is_null(given := part.attribute("className")) else f".{spelled(given)}"
            words.append(f"{part.tag or part.name}{classes}({outline(part.content)})")
        elif isinstance(part, Text):
            words.append(spelled(part.value))
        elif isinstance(part, Alt):
            words.append("{" + "|".join(map(outline, part.branches)) + "}")
        elif isinstance(part, Loop):
            words.append(f"[{outline(part.body)}]*")
    return " ".join(words)


def built_outline(value):
    if isinstance(value, list | tuple):
        return " ".join(filter(None, map(built_outline, value)))
    if not hasattr(value, "children"):
        return "" if value is None or isinstance(value, bool) else str(value)
    classes = "" if getattr(value, "className", None) is None else f".{value.className}"
    return f"{value._type.lower()}{classes}({built_outline(value.children)})"


def page_of(root, files):
    return outline(node for node in all_nodes(Graph(str(write_project(root, files)))) if node.parent is None)


CONSTANT_PAGES = {
    "keywords": "app.layout = html.Div(children=['a', html.B('b')], className='x')",
    "strings": r"""app.layout = html.P(['a' "b", r'\n', '\u00e9', f'{{{1 + 2}}}\t', '%s of %s%%' % (1, 'x')])""",
    "format": "app.layout = html.P('{} and {name}'.format('a', name='b'), className=' '.join(['p', 'q']))",
    "parameters": """
        def box(a, b="B", *more, tone="plain", **rest):
            return html.Div([a, b, *more, tone], **rest)
        app.layout = html.Main([box("1"), box(b="2", a="1"), box("1", None, "3", "4", tone="loud", className="c")])
    """,
    "emptiness": """
        def show(value):
            return html.B("yes") if value else html.I("no")
        app.layout = html.Div([show(x) for x in ([], [0], {}, {"a": 1}, "", "s", 0, None)] + [() or "or", "" and "x"])
    """,
    "comprehensions": """
        SIZES = {"s": 1, "m": 2}
        app.layout = html.Ul(
            [html.Li(f"{i}{key}{size}") for i, (key, size) in enumerate(SIZES.items(), 1) if key not in ("x",)]
            + [html.Li(a + b) for a in ["a", "b"] for b in ["c", "d"]]
            + [html.Li([n, word]) for n, word in zip(range(1, 3), ["one", "two"])]
            + list(map(html.Li, ["p", "q"]))
        )
    """,
    "loops": """
        rows = [html.Li("first")]
        for group in (["a", "b"], ["c"]):
            cells = []
            for word in group:
                if word != "b":
                    cells.append(html.B(word))
                else:
                    cells += [html.I(word)]
            rows.append(html.Li(cells))
        app.layout = html.Ul(rows)
    """,
    "rebinding": """
        title = "old"
        first = html.H1(title)
        title = title + "er"
        def late():
            return html.H2(title)
        title += "!"
        app.layout = html.Div([first, late()])
    """,
    "returns": """
        def sign(n):
            if n < 0:
                return "minus"
            elif n == 0:
                word = "zero"
            else:
                return html.B("plus")
            return html.I(word)
        app.layout = html.Div([sign(-1), sign(0), sign(1)])
    """,
    "lookups": """
        WORDS, NAMES = ["a", "b", "c"], dict(one="1")
        NAMES["two"] = "2"
        app.layout = html.P([WORDS[0], WORDS[-1], *WORDS[1:], NAMES["two"], NAMES.get("x", "-"), len(NAMES)])
    """,
    "starmap": """
        from itertools import starmap
        def row(word, tone):
            return html.Li(word, className=tone)
        app.layout = html.Ul([*starmap(row, [("a", "odd"), ("b", "even")])])
    """,
    "subclass": """
        class Tag(html.Span):
            def __init__(self, word, tone="plain"):
                super().__init__([html.B(word)], className=f"tag {tone}")
        app.layout = html.Div([Tag("a"), Tag("b", "loud"), Tag(word="c")])
    """,
    "layout function": """
        make = lambda word: html.B(word.upper())
        def layout():
            return html.Div(make("a"))
        app.layout = layout
    """,
}


@pytest.mark.parametrize("name", CONSTANT_PAGES)
def test_a_constant_page_is_read_as_dash_builds_it(tmp_path, name):
    source, names = DASH + textwrap.dedent(CONSTANT_PAGES[name]), {"__name__": __name__}
    exec(source, names)
    layout = names["app"].layout
    assert page_of(tmp_path, {"app.py": source}) == built_outline(layout() if callable(layout) else layout)


OPEN_PAGES = {
    "unknown list": ("app.layout = html.Ul([html.Li(row.name) for row in load()])", "ul([li(?)]*)"),
    "unknown test": ("app.layout = html.P(html.B('a') if load() else 'b')", "p({b(a)|b})"),
    "format specification": ("app.layout = html.P(f'{1:.2f} kg', className=f'tone-{load()}')", "p.tone-?(? kg)"),
    "skipped turn": (
        """
        rows = []
        for word in ["a"]:
            if load():
                continue
            rows.append(html.Li(word))
        app.layout = html.Ul(rows)
        """,
        "ul({li(a)|})",
    ),
    "counter": (
        """
        rows, n = [], 0
        for word in ["a", "b"]:
            n += 1
            rows.append(html.Li(n))
        app.layout = html.Ul(rows)
        """,
        "ul(li(?) li(?))",
    ),
    "changed by a function": (
        """
        title = "a"
        def rename():
            global title
            title = "b"
        app.layout = html.P(title)
        """,
        "p({a|?})",
    ),
    "callback": (
        """
        app.layout = html.Div([html.P("wait", id="a"), html.P(id="b", className="off"), dcc.Store(id="c")])
        @callback(Output("a", "children"), Output("b", "className"), Input("c", "data"))
        def update(data):
            return html.B(data), "on"
        """,
        "div(p({wait|b(?)}) p.off|on())",
    ),
    "callback elsewhere": ("app.layout = html.Div(id='filled')", "div({?|})"),
    "endless helper": ("def f():\n    return html.B(f())\napp.layout = f()", "b(b(?))"),
}


@pytest.mark.parametrize("name", OPEN_PAGES)
def test_what_only_a_run_could_tell_stays_open(tmp_path, name):
    source, expected = OPEN_PAGES[name]
    assert page_of(tmp_path, {"app.py": DASH + textwrap.dedent(source)}) == expected


def test_imports_are_followed_under_any_alias(tmp_path):
    files = """
        # file: app.py
        import dash, dash_html_components as h
        import parts.bar as top
        from parts import foot
        from parts.words import *
        from parts.foot import *
        app = dash.Dash()
        app.layout = h.Div([top.bar(), foot.layout, dash.html.P(GREETING)])
        # file: parts/bar.py
        from dash.html import Nav as Strip
        from .words import GREETING
        def bar():
            return Strip(GREETING)
        # file: parts/foot.py
        from dash import html
        layout = html.Footer("bye")
        # file: parts/words.py
        import dash
        GREETING = "hello"
    """
    assert page_of(tmp_path, files) == "div(nav(hello) footer(bye) p(hello))"


@pytest.mark.parametrize(
    ("barrel", "expected"),
    [
        ("from .bar import bar\nfrom .foot import *", "div(nav() footer())"),
        (
            '\ufeff"""Parts."""\r\nfrom .bar import (\r\n  bar,  # top\r\n)\r\n__all__ = [\n"bar"]',
            "div(nav() ?) footer()",
        ),
        ("from .foot import foot as bar", "div(footer() ?) nav()"),
        ("from .bar import bar\nbar = wrap(bar)", "div(? ?) nav() footer()"),
    ],
)
def test_a_package_passes_names_on(tmp_path, barrel, expected):
    files = {
        "app.py": f"{DASH}from parts import bar, foot\napp.layout = html.Div([bar, foot])",
        "parts/__init__.py": barrel,
        "parts/bar.py": "from dash import html\nbar = html.Nav()",
        "parts/foot.py": "from dash import html\nfoot = html.Footer()",
    }
    assert page_of(tmp_path, files) == expected


def test_the_page_container_shows_one_of_the_pages(tmp_path):
    files = """
        # file: app.py
        import dash
        app = dash.Dash(use_pages=True, pages_folder="views")
        app.layout = dash.html.Main(dash.page_container)
        # file: views/about.py
        from dash import html
        layout = html.H1("us")
        # file: views/shop/cart.py
        from dash import html
        def layout(**query):
            return html.H2("cart")
    """
    assert page_of(tmp_path, files) == "main(div({h1(us)|h2(cart)}))"


def test_fasthtml_spellings(tmp_path):
    source = """
        from fasthtml.common import *
        def Chip(text, cls="chip"):
            return Span(text, cls=[cls, "small"])
        @rt("/")
        def get():
            return Div(cls="card")(Chip("a"), Chip("b", cls="tag"), B({"class": "bold"}), Table(Tr(Td("c"))))
        @rt("/other")
        def get():
            return Ul(Li(n) for n in ("x", "y"))
    """
    assert page_of(tmp_path, {"main.py": source}) == (
        "div.card(span.chip small(a) span.tag small(b) b.bold() table(tbody(tr(td(c))))) ul(li(x) li(y))"
    )


def test_a_helper_call_is_the_call_site():
    root = EXAMPLES / "dash-garden"
    answer = run_cli(root, "owner", ".reading small", "--json").json
    [element] = answer["elements"]
    assert element.items() >= position_of(root, "widgets.py", "h.Small").items()
    assert element["call_sites"][0].items() >= position_of(root, "app.py", 'reading("Humidity"').items()


def test_a_style_element_holds_rules(tmp_path):
    source = (
        'from fasthtml.common import *\n@rt\ndef index():\n    return Style("""\n.a { margin: 0 }"""), P(cls="a")\n'
    )
    rules = run_cli(write_project(tmp_path, {"main.py": source}), "owner", "p", "--json").json["rules"]
    assert [(rule["file"], rule["line"]) for rule in rules] == [("main.py", 5)]


def test_positions_survive_a_bom_crlf_and_emoji():
    source = '\ufefffrom dash import html\r\nx = html.P(["né 🎉", html.B("b")])\r\n'.encode()
    _, bold = summarize("app.py", source).elements
    assert (bold.line, bold.column, source[bold.start : bold.end]) == (2, 22, b'html.B("b")')


def test_a_half_typed_statement_hides_only_itself():
    summary = summarize("app.py", b"from dash import html\na = html.P('a')\nb = html.Div([\nc = html.B('c')\n")
    assert [element.label for element in summary.elements] == ["html.P", "html.B"]
    assert [(each.code, each.line) for each in summary.diagnostics] == [("syntax-error", 3)]


@pytest.mark.parametrize("deep", ["(" * 5000 + ")" * 5000, "-" * 50_000 + "1", "1" + " + 1" * 50_000], ids=len)
def test_deep_nesting_is_reported(deep):
    [diagnostic] = summarize("app.py", f"import dash\nx = {deep}\n".encode()).diagnostics
    assert diagnostic.code in ("too-deep", "syntax-error")


def test_no_damage_makes_the_parser_fail():
    chance = random.Random(8)
    sources = [path.read_bytes() for path in sorted(EXAMPLES.glob("*-*/*.py"))]
    for _ in range(60):
        source = chance.choice(sources)
        at = chance.randrange(len(source))
        source = source[:at] + chance.choice([b"", b"(", b'"', b"\xff", b"\n"]) + source[at + chance.randrange(9) :]
        summary = summarize("app.py", source)
        assert {each.code for each in summary.diagnostics} <= {"syntax-error"}, source
        assert all(source.startswith(each.label.encode(), each.start) for each in summary.elements), source


def test_other_python_is_not_parsed_and_a_page_is_not_run(tmp_path):
    ask = (
        "import sys, scopekit; project = scopekit.Project(sys.argv[1]); "
        "print(len(project.owner('p').elements), 'libcst' in sys.modules)"
    )

    def answer():
        return subprocess.run([sys.executable, "-c", ask, tmp_path], capture_output=True, text=True, check=True).stdout

    write_project(tmp_path, {"App.jsx": "export default () => <p />", "server.py": "import flask  # a dashboard\n"})
    assert answer() == "1 False\n"
    write_project(tmp_path, {"app.py": DASH + f"open({str(tmp_path / 'ran')!r}, 'w')\napp.layout = html.P()\n"})
    assert answer() == "2 True\n"
    assert not (tmp_path / "ran").exists()


def test_a_helper_that_is_called_at_the_top_level_is_found_on_the_page(tmp_path):
    source = "def card(word):\n    return html.B(word)\nfirst = card('a')\napp.layout = html.P([first, card('b')])"
    assert page_of(tmp_path, {"app.py": DASH + source}) == "p(b(a) b(b))"
