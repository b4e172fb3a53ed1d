import fasthtml.common as ft


def Shell(*content):
    links = ft.Nav(ft.A("Recipes", href="/"), ft.A("Tips", href="/tips"))
    return ft.Title("Recipe box"), ft.Header(ft.Strong("Recipe box"), links, cls="bar"), ft.Main(*content)


def Tag(text, tone="plain"):
    return ft.Span(text, cls=f"tag tag-{tone}")


def RecipeCard(name, minutes, colour, vegan):
    return ft.Article(
        ft.Div(cls="plate", style=f"background: {colour}"),
        ft.H2(name),
        Tag(f"{minutes} min"),
        Tag("Vegan", tone="green") if vegan else None,
        cls="card",
    )
