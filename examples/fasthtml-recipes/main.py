"""A recipe box. Run it with `python main.py`."""

from fasthtml.common import H1, H2, A, Button, Div, Form, Input, Label, Li, Link, Ol, P, Span, fast_app, serve
from parts import RecipeCard, Shell

RECIPES = [
    {"name": "Tomato soup", "minutes": 25, "colour": "#e2583e", "vegan": True},
    {"name": "Leek tart", "minutes": 50, "colour": "#9bb45c", "vegan": False},
    {"name": "Lemon rice", "minutes": 20, "colour": "#f2c94c", "vegan": True},
]
STEPS = ("Read the whole recipe.", "Chop everything first.", "Taste as you go.")

# Without the default headers, the page loads nothing from the internet.
app, rt = fast_app(default_hdrs=False, pico=False, secret_key="example", hdrs=[Link(rel="stylesheet", href="/box.css")])


@rt("/")
def index():
    return Shell(
        H1("What shall we cook?"),
        P("Three dinners that need ", Span("one pan", style="color: #b23c17; font-weight: 600"), ".", cls="lead"),
        Div(*[RecipeCard(**recipe) for recipe in RECIPES], cls="cards"),
        Form(action="/tips", cls="search")(
            Label("What is in the fridge?", fr="fridge"),
            Input(id="fridge", placeholder="Leeks"),
            Button("Get tips"),
        ),
    )


@rt("/tips")
def tips(fridge: str = ""):
    steps = []
    for step in STEPS:
        steps.append(Li(step, cls="step"))
    return Shell(
        H1("Before you start"),
        H2(f"Cooking with {fridge}") if fridge else P("These hold for any dish.", cls="lead"),
        Ol(*steps),
        A("Back to the recipes", href="/"),
    )


serve(host="127.0.0.1")
