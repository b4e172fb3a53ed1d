from dash import html as h


def panel(title, *content, className=""):
    return h.Section([h.H2(title), *content], className=f"panel {className}")


def reading(label, value, note=None):
    lines = [h.Span(label, className="reading-label"), h.Span(value, className="reading-value")]
    if note:
        lines.append(h.Small(note))
    return h.Div(lines, className="reading")
