"""Instances are made only where a question leads, and what is left unopened is stood for."""

import pytest

from scopekit.graph.reach import spread
from scopekit.locate.search.decision import locate
from scopekit.queries.owner import owner
from tests.support.markup import Page, marked_project, mention, place_of

SHOP = """
    // file: ui/index.js
    export * from "./Badge";
    export { default as Price } from "./Price";
    // file: ui/Badge.jsx
    export const Badge = ({ children }) => «badge»<b className="badge">{children}</b>;
    // file: ui/Price.jsx
    export default () => «price»<output />;
    // file: Cart.jsx
    import { Badge } from "./ui";
    export const Cart = () => <aside>«cart»<Badge>3 items</Badge></aside>;
    // file: Menu.jsx
    import { Badge as Tag } from "./ui";
    export const Menu = () => <nav>«menu»<Tag>New</Tag></nav>;
    // file: Total.jsx
    import { Price } from "./ui";
    export const Total = () => <p className="total"><Price /></p>;
    // file: Shop.jsx
    import { Total } from "./Total";
    export const Shop = () => <main className="shop"><Total /></main>;
"""


@pytest.fixture
def shop(tmp_path):
    return marked_project(tmp_path, SHOP)


def badges(graph, budget):
    start = graph.index.summary("ui/Badge.jsx").elements[0].start
    return graph.instances.climb(graph.instances.written_at("ui/Badge.jsx", start), budget=budget)


def test_callers_are_found_by_name_through_a_barrel(shop):
    graph, places = shop
    assert [place_of(node.call_sites[0]) for node in badges(graph, 10)] == [places["cart"], places["menu"]]


def test_callers_that_are_left_unopened_are_stood_for(shop):
    graph, places = shop
    stand_in, opened = badges(graph, 1)
    assert (stand_in.call_sites, graph.instances.is_open(stand_in)) == ([], True)
    assert (place_of(opened.call_sites[0]), graph.instances.is_open(opened)) == (places["cart"], False)


def test_text_leads_to_the_call_site(shop):
    graph, places = shop
    found = locate(graph, mention("body › aside › b.badge", text='"3 items"', children="text"))
    assert (found.status, place_of(found.matches[0].site)) == ("exact", places["badge"])
    assert place_of(found.matches[0].call_sites[0]) == places["cart"]


def test_a_snapshot_is_followed_into_components_that_it_does_not_name(shop):
    graph, places = shop
    found = locate(graph, Page('<main class="shop"><p><output picked></output></p></main>').evidence)
    assert place_of(found.matches[0].site) == places["price"]


def test_a_lookalike_that_no_word_leads_to_is_not_exact(tmp_path):
    fixture = """
        // file: Notes.jsx
        export const Notes = ({ text }) => <p>{text}</p>; // Not for the weather.
        // file: Forecast.jsx
        export const Forecast = ({ text }) => <p>{text}</p>;
    """
    graph, _ = marked_project(tmp_path, fixture)
    assert locate(graph, mention("body › p", text='"weather"', children="text")).status == "ambiguous"


def test_few_files_with_very_many_instances_are_answered(tmp_path):
    levels = "".join(
        f"""
        // file: C{n}.jsx
        import Next from "./C{n + 1}";
        export default () => {"«here»" * (n == 28)}<div className="level{n}"><Next /><Next /></div>;"""
        for n in range(30)
    )
    graph, places = marked_project(tmp_path, levels + "\n")
    found = locate(graph, mention("div.level28"))
    assert (found.status, place_of(found.matches[0].site)) == ("exact", places["here"])


def test_a_much_used_component_has_a_lower_bound_for_its_uses(tmp_path):
    user = """
    // file: {name}.jsx
    import {{ Button, Link }} from "./ui";
    export default () => <p><Button className="{name}-button" /><Link /><Link /><Link /></p>;"""
    ui = """
    // file: ui.jsx
    export const Button = ({ className }) => <button className={className} />;
    export const Link = () => <a />;"""
    graph, _ = marked_project(tmp_path, ui + "".join(user.format(name=f"page{n}") for n in range(40)))
    (button,) = owner(graph, ".page7-button")["elements"]
    assert (button["file"], button["more_uses"]) == ("ui.jsx", True)
    assert spread.MAX_COUNTED_FILES <= button["uses"] <= 40
