"""What a change to a token, a component, a rule or a value reaches."""

import pytest

from scopekit import ScopekitError
from tests.support.queries import places

TOKENS = """
    // file: App.jsx
    import "./theme.css";
    import styled from "styled-components";
    import Chip from "./Chip";
    const Tinted = styled.u`color: ${(props) => (props.on ? "var(--brand)" : "red")};`;
    export default () => <main>
      <a className="link" />
      <b style={{ color: "var(--brand)" }} />
      <i className="hover:bg-accent/50" />
      <s className="text-(--brand)" />
      <q className="applied" />
      <Tinted />
      <p className="bg-accent-soft" style={{ color: "var(--brand-dark)" }} />
      <Chip />
      <Chip />
    </main>;
    // file: Chip.jsx
    const LABEL = "New";
    export default function Chip() {
      return <span>{LABEL}</span>;
    }
    // file: theme.css
    @import "tailwindcss";
    :root {
      --brand: teal;
      --link: var(--brand);
    }
    @theme inline { --color-accent: var(--brand) }
    .link { color: var(--link, blue) }
    .applied { @apply border-accent; }
"""


@pytest.mark.parametrize("name", ["var(--brand)", "theme.css:3"])
def test_a_token_reaches_its_users_by_every_road(project, name):
    found = project(TOKENS).impact(name)
    assert (found.kind, found.files) == ("token", ["App.jsx", "theme.css"])
    assert places(found.elements) == [f"App.jsx:{line}" for line in range(6, 12)]
    assert [each.property for each in found.definitions] == ["--brand", "--link", "--color-accent"]


def test_a_token_reaches_the_classes_of_a_tailwind_3_theme(project):
    colours = '{ ink: { DEFAULT: "hsl(var(--ink))", soft: "hsl(var(--soft))" } }'
    app = project(
        {
            "tailwind.config.js": f"module.exports = {{ theme: {{ extend: {{ colors: {colours} }} }} }};",
            "App.jsx": 'export default () => <p className="text-ink">\n<b className="text-ink-soft" /></p>;',
        }
    )
    assert [places(app.impact(f"var(--{name})").elements) for name in ("ink", "soft")] == [["App.jsx:1"], ["App.jsx:2"]]


@pytest.mark.parametrize("name", ["Chip", "Chip.jsx:2", "Chip.jsx:3"])
def test_a_component_reaches_the_places_that_use_it(project, name):
    found = project(TOKENS).impact(name)
    assert (places(found.elements), found.files) == (
        ["Chip.jsx:3", "App.jsx:13", "App.jsx:14"],
        ["App.jsx", "Chip.jsx"],
    )
    assert found.elements[0].uses == 2


def test_a_value_reaches_the_elements_that_show_it(project):
    assert places(project(TOKENS).impact("Chip.jsx:1").elements) == ["Chip.jsx:3"]


def test_a_sass_variable_or_mixin_reaches_the_rules_that_use_it(project):
    app = project(
        {
            "App.jsx": 'import "./app.scss";\nexport default () => <p>\n<b />\n<i /></p>;',
            "_tools.scss": "$gaps: (s: 4px);\n@mixin round {\n  border-radius: 2px;\n}\n$gap: map-get($gaps, s);",
            "app.scss": '@use "tools" as *;\nb { margin: $gap }\ni { @include round }',
        }
    )
    assert [places(app.impact(f"_tools.scss:{line}").elements) for line in (1, 3)] == [["App.jsx:3"], ["App.jsx:4"]]


@pytest.mark.parametrize(
    ("name", "code"),
    [("gone.css:1", "no-file"), ("theme.css:99", "bad-place"), ("theme.css", "usage"), ("a >", "bad-selector")],
)
def test_a_bad_name_says_what_is_wrong(project, name, code):
    with pytest.raises(ScopekitError) as caught:
        project(TOKENS).impact(name)
    assert caught.value.code == code


THEMED = """
    // file: App.jsx
    import styled from "styled-components";
    import Tag from "./Chip";
    import { Chip } from "elsewhere";
    import { colour } from "./theme";
    const Loud = styled.b`color: ${colour.loud};`;
    const Soft = styled.i`color: ${() => colour.soft};`;
    export default () => <main>
      <Loud />
      <Soft />
      <Tag />
      <Chip />
    </main>;
    // file: Chip.jsx
    import { memo } from "react";
    function PlainChip() {
      return <span />;
    }
    const Chip = memo(PlainChip);
    export default Chip;
    // file: theme.js
    export const colour = {
      loud: "red",
      soft: "pink",
      unused: "blue",
    };
"""


@pytest.mark.parametrize(("line", "elements"), [(2, ["App.jsx:8"]), (3, ["App.jsx:9"]), (4, [])])
def test_a_field_of_a_theme_reaches_the_elements_that_take_it(project, line, elements):
    found = project(THEMED).impact(f"theme.js:{line}")
    assert (found.kind, places(found.elements), found.files) == ("value", elements, ["App.jsx", "theme.js"])


def test_a_component_is_found_through_wrappers_and_other_names(project):
    assert places(project(THEMED).impact("Chip").elements) == ["Chip.jsx:3", "App.jsx:10"]
