"""A greenhouse dashboard. Run it with `python app.py`."""

from dash import Dash, Input, Output, dcc, html
from widgets import panel, reading

BEDS = [
    {"name": "Tomatoes", "moisture": 64, "thirsty": False},
    {"name": "Basil", "moisture": 28, "thirsty": True},
    {"name": "Chillies", "moisture": 51, "thirsty": False},
]
CHORES = ["Pinch out side shoots", "Open the roof vents", "Sow winter lettuce"]
EYEBROW = {"margin": 0, "color": "#3f6b2a", "letterSpacing": "0.1em", "textTransform": "uppercase"}


def bed_row(bed):
    state = "thirsty" if bed["thirsty"] else "content"
    return html.Li(
        [
            html.Strong(bed["name"]),
            html.Div(html.Div(className="gauge-fill", style={"width": f"{bed['moisture']}%"}), className="gauge"),
            html.Span("Needs water" if bed["thirsty"] else "Fine", className=f"state state-{state}"),
        ],
        className="bed",
    )


app = Dash(__name__, title="Greenhouse")
app.layout = html.Div(
    className="page",
    children=[
        html.Header(
            [
                html.P("North house", style=EYEBROW),
                html.H1("Good morning, gardener", id="greeting"),  # The first thing that people read.
            ]
        ),
        html.Div(
            [
                reading("Air", "23 °C"),
                reading("Humidity", "71%", note="Vents open at 75%"),
                reading(label="Daylight", value="11 h"),
            ],
            className="readings",
        ),
        panel("Beds", html.Ul([bed_row(bed) for bed in BEDS], className="beds")),
        panel(
            "Today",
            html.Ol([html.Li(chore) for chore in CHORES]),
            html.Label("Minutes of watering", htmlFor="minutes"),
            dcc.Input(id="minutes", type="number", value=10),
            html.Div(id="plan"),
            className="panel-quiet",
        ),
    ],
)


@app.callback(Output("plan", "children"), Input("minutes", "value"))
def show_plan(minutes):
    if not minutes:
        return html.P("The taps stay shut.", className="plan plan-off")
    return html.P(["The taps open for ", html.B(f"{minutes} minutes"), " at dusk."], className="plan")


if __name__ == "__main__":
    app.run(debug=True)
