"""Before and after, byte for byte. Every result must compile, and a second write must change nothing."""

import ast
import random

import pytest

from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.writers.choice import writer_for
from scopekit.errors import Refused

DASH = "from dash import html\nx = "
FASTHTML = "from fasthtml.common import *\nx = "


def written(head, source, write):
    draft = Draft("app.py", (head + source).encode())
    write(writer_for(draft), len(head.encode()))
    ast.parse(draft.source)
    return draft.source.decode().removeprefix(head)


def style(name, value):
    return lambda writer, at: writer.set_style(at, name, value)


def text(words):
    return lambda writer, at: writer.set_text(at, words)


RED = style("color", "red")
CASES = [
    (DASH, 'html.P("a")', RED, 'html.P("a", style={"color": "red"})'),
    (DASH, "html.P('a')  # é 🎉", RED, "html.P('a', style={'color': 'red'})  # é 🎉"),
    (DASH, 'html.P(\r\n\t"a",  # why\r\n)', RED, 'html.P(\r\n\t"a",  # why\r\n\tstyle={"color": "red"},\r\n)'),
    (DASH, 'html.P(\n  "a"  # why\n)', RED, 'html.P(\n  "a",  # why\n  style={"color": "red"}\n)'),
    (DASH, 'html.P(("a"))', RED, 'html.P(("a"), style={"color": "red"})'),
    (DASH, "html.P(style={'color' : 'blue', 'top': 0})", RED, "html.P(style={'color' : 'red', 'top': 0})"),
    (DASH, 'html.P(style={"font-size": "1em"})', style("font-size", "2em"), 'html.P(style={"font-size": "2em"})'),
    (DASH, 'html.P(style={"top": 1})', style("top", "4px"), 'html.P(style={"top": 4})'),
    (DASH, "html.P(style=dict(top=0))", RED, 'html.P(style=dict(top=0, color="red"))'),
    (DASH, "html.P(style=BASE)", RED, 'html.P(style={**BASE, "color": "red"})'),
    (DASH, "html.P(style=given)", RED, 'html.P(style={**(given or {}), "color": "red"})'),
    (
        DASH,
        'html.P(style={"margin": 0, "top": 0})',
        style("margin-left", "2px"),
        'html.P(style={"margin": 0, "marginLeft": "2px", "top": 0})',
    ),
    (DASH, 'html.P(style={"color": "red", "top": 0})', style("color", None), 'html.P(style={"top": 0})'),
    (DASH, 'html.P(children="a", id="b")', text("it's"), """html.P(children="it's", id="b")"""),
    (DASH, 'html.P(id="b")', text("a"), 'html.P("a", id="b")'),
    (DASH, 'super().__init__("a")', RED, 'super().__init__("a", style={"color": "red"})'),
    (FASTHTML, 'P("a")', RED, 'P("a", style="color: red")'),
    (FASTHTML, 'P(style=f"top: {n}px; color: blue")', RED, 'P(style=f"top: {n}px; color: red")'),
    (FASTHTML, "Ul(Li(n) for n in ns)", RED, 'Ul((Li(n) for n in ns), style="color: red")'),
    (FASTHTML, 'P(cls="a")("b")', text("c"), 'P(cls="a")("c")'),
    (FASTHTML, 'P({"@click": "go"}, "b")', text("c"), 'P({"@click": "go"}, "c")'),
]


@pytest.mark.parametrize(("head", "before", "write", "after"), CASES, ids=[case[1] for case in CASES])
def test_write(head, before, write, after):
    assert written(head, before, write) == after
    assert written(head, after, write) == after


@pytest.mark.parametrize(
    ("head", "before", "after"),
    [
        (DASH, "html.P()", 'html.P(className="new")'),
        (DASH, 'html.P(className=f"a-{b}")', 'html.P(className=f"a-{b} new")'),
        (DASH, 'html.P(className="a" if b else "c")', 'html.P(className=("a" if b else "c") + " new")'),
        (FASTHTML, 'P(_class=["a"])', 'P(_class=["a", "new"])'),
    ],
)
def test_add_class(head, before, after):
    assert written(head, before, lambda writer, at: writer.add_classes(at, ["new"])) == after


@pytest.mark.parametrize(
    ("head", "source", "write", "code"),
    [
        (DASH, "html.P(**rest)", RED, "spread-keywords"),
        (FASTHTML, 'P({"class": "a"})', lambda writer, at: writer.add_classes(at, ["b"]), "spread-keywords"),
        (FASTHTML, "P(style=given)", RED, "computed-style"),
        (FASTHTML, 'P("a", B("b"))', text("c"), "mixed-content"),
    ],
)
def test_what_might_break_the_page_is_refused(head, source, write, code):
    with pytest.raises(Refused) as refusal:
        written(head, source, write)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(): return html.P()", "f(style=None): return html.P(style=style)"),
        ("f(a=(1, 2)): return html.P(a)", "f(a=(1, 2), style=None): return html.P(a, style=style)"),
        ("f(a, /): return html.P(a)", "f(a, /, style=None): return html.P(a, style=style)"),
        ("f(*a: str, **k): return html.P(a)", "f(*a: str, style=None, **k): return html.P(a, style=style)"),
        ("f(**k): return html.P(style=BASE)", "f(style=None, **k): return html.P(style={**BASE, **(style or {})})"),
        (
            "f(\n  style=1,  # why\n): return html.P(style={'top': style})",
            "f(\n  style=1,  # why\n  text_style=None,\n): return html.P(style={'top': style, **(text_style or {})})",
        ),
    ],
)
def test_add_style_keyword(before, after):
    def add(writer, at):
        writer.add_style_prop(writer.draft.source.index(b"html.P"), "style", at, ["style", "textStyle"])

    assert written("from dash import html\n", f"def {before}", add) == f"def {after}"


@pytest.mark.parametrize("quote", ['"', "'", '"""'])
def test_text_stays_text(quote):
    chance = random.Random(quote)
    for _ in range(25):
        words = "".join(chance.choices(["'", '"', "\\", "\n", "{", "}", "é", "🎉", "\0", "#", " ", "n"], k=6))
        whole = written(DASH, f"html.P({quote}old{quote})", text(words))
        assert ast.literal_eval(whole.removeprefix("html.P")) == words

        def set_part(writer, at, words=words):
            writer.set_literal(at + 1 + len(quote), at + 4 + len(quote), words)

        assert eval(written(DASH, f"f{quote}old{{1}}{quote}", set_part)) == f"{words}1"
