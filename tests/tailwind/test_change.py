import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.codemod.tailwind.change import holds_at, plan_change, surviving
from scopekit.codemod.tailwind.setup import tailwind_for
from scopekit.codemod.tailwind.utilities import read_utility
from scopekit.codemod.tailwind.values import encode
from scopekit.errors import Refused
from scopekit.graph.project import Graph
from tests.support.projects import write_project

V4 = '@import "tailwindcss";\n'
V3 = "@tailwind base;\n@tailwind utilities;\n"


@pytest.fixture
def theme(tmp_path):
    def read(css, config=None, files=(), path="src/App.jsx"):
        sources = {"src/app.css": css, **dict(files), **({"tailwind.config.js": config} if config else {})}
        return tailwind_for(Graph(str(write_project(tmp_path, sources))), path)

    return read


def restyled(theme, classes, wish, **options):
    name, _, value = wish.partition("=")
    change = plan_change(theme, classes.split(), name, value or None, **options)
    return " ".join([*(each for each in classes.split() if each not in change.remove), *change.add])


def test_a_prefix_is_not_a_property(theme):
    found = theme(V4 + "@theme { --text-note: 13px; --color-brand: #0a7 }")
    change = plan_change(found, ["text-note", "text-red-600", "md:text-blue-600"], "color", "#00AA77")
    assert change[:2] == (("text-brand",), ("text-red-600",))
    assert [each.name for each in change.conditional] == ["md:text-blue-600"]


@pytest.mark.parametrize(
    ("before", "wish", "after"),
    [
        ("p-4", "padding-left=24px", "p-4 pl-6"),
        ("p-4 pl-2", "padding-left=23px", "p-4 pl-[23px]"),
        ("px-4 py-2 pt-1 flex", "padding=0.75rem", "flex p-3"),
        ("p-4", "padding-left=16px", "p-4"),
        ("p-4", "padding-left=", "pb-4 pr-4 pt-4"),
        ("mt-2", "margin-top=-8px", "-mt-2"),
        ("size-4", "width=50%", "size-4 w-1/2"),
        ("p-2!", "padding=16px", "p-4!"),
        ("text-sm", "font-size=18px", "text-lg/[calc(1.25_/_0.875)]"),
        ("text-sm leading-5", "font-size=18px", "leading-5 text-lg"),
        ("", "font-size=18px", "text-[18px]"),
        ("bg-white", "background-color=var(--color-red-500)", "bg-red-500"),
        ("", "color=var(--ink)", "text-(--ink)"),
        ("", "font-size=var(--size)", "text-(length:--size)"),
        ("", 'font-family="Open Sans", serif', "font-[Open_Sans,serif]"),
        ("flex", "display=none", "hidden"),
        ("", "mix-blend-mode=multiply", "[mix-blend-mode:multiply]"),
    ],
)
def test_version_4(theme, before, wish, after):
    assert restyled(theme(V4), before, wish) == after


def test_the_winner_is_replaced_under_its_own_variant(theme):
    found = theme(V4)
    assert restyled(found, "p-2 md:p-4 xl:p-8", "padding=24px", active=("md",)) == "p-2 xl:p-8 md:p-6"
    variants = ("md", "xl", "max-lg", "min-[900px]", "hover")
    assert [holds_at(found, variant, 800) for variant in variants] == [True, False, True, False, None]


def test_a_logical_side_is_kept_logical_only_when_the_direction_is_known(theme):
    assert restyled(theme(V4), "ps-2", "padding-left=24px") == "ps-2 pl-6"
    assert restyled(theme(V4), "ps-2", "padding-left=24px", current={"direction": "ltr"}) == "ps-6"


def test_tailwind_merge(theme):
    found = theme(V4 + "@theme { --text-note: 13px }")
    assert surviving(found, ["px-2", "p-4", "pl-1", "md:p-2", "card", "leading-6", "text-sm"]) == [
        *("p-4", "pl-1", "md:p-2", "card", "text-sm")
    ]
    # It would take `text-note` for a colour, and drop the real one.
    assert restyled(found, "text-black", "font-size=13px", merged=True) == "text-black text-[13px]"
    assert restyled(found, "text-sm leading-none", "font-size=18px", merged=True) == "text-lg leading-none"


def test_tailwind_merge_does_not_know_the_projects_tokens(theme):
    found = theme(V4 + "@theme { --radius-card: 13px; --font-weight-hefty: 550; --color-brand: #0a7 }")
    both = ["rounded-md", "rounded-card"]
    assert surviving(found, both) == both
    assert surviving(found, ["bg-white", "bg-brand"]) == ["bg-brand"]
    assert restyled(found, "rounded-md", "border-radius=13px", merged=True) == "rounded-card"
    assert restyled(found, "font-mono", "font-weight=550", merged=True) == "font-mono font-[550]"


def test_a_token_that_varies_does_not_stand_for_a_fixed_value(theme):
    found = theme(V4 + "@theme { --color-page: #fafafa } .dark { --color-page: #111 } html { font-size: 62.5% }")
    assert restyled(found, "", "background-color=#fafafa") == "bg-[#fafafa]"
    assert restyled(found, "", "padding=10px") == "p-4"


def test_cleared_namespaces_imports_and_prefix(theme):
    css = '@import "tailwindcss" prefix(tw);\n@import "./theme.css";'
    found = theme(css, files={"src/theme.css": "@theme { --color-*: initial; --color-ink: #111; }"})
    assert read_utility(found, "tw:bg-white") is None
    assert restyled(found, "p-2 tw:p-2 tw:text-ink", "padding=16px") == "p-2 tw:text-ink tw:p-4"


def test_version_3_reads_its_configuration(theme):
    config = """
        import defaults from "tailwindcss/defaultTheme";
        import { brand } from "./src/colors";
        const gutter = "22px";
        export default { prefix: "tw-", theme: {
          borderRadius: { card: "10px" },
          extend: { colors: { brand }, spacing: { gutter },
                    fontFamily: { sans: ["Inter", ...defaults.fontFamily.sans] } },
        } };
    """
    found = theme(V3, config, {"src/colors.js": 'export const brand = { DEFAULT: "#0a7", 100: "#dfe" };'})
    assert restyled(found, "tw-bg-brand tw-bg-opacity-50", "background-color=#ddffee") == "tw-bg-brand-100"
    assert restyled(found, "tw-mt-2", "margin-top=-22px") == "-tw-mt-gutter"
    assert restyled(found, "", "border-radius=8px") == "tw-rounded-[8px]"
    assert restyled(found, "tw-text-sm", "font-size=15px") == "tw-text-[15px] tw-leading-5"
    assert restyled(found, "tw-font-sans", "font-family=Inter") == "tw-font-[Inter]"


def test_a_configuration_that_would_need_running_is_not_trusted(theme, tmp_path):
    config = f'require("fs").writeFileSync({str(tmp_path / "ran")!r}, "");\n'
    found = theme(V3, config + 'module.exports = { presets: [require("some-preset")] };')
    assert restyled(found, "p-2", "padding=16px") == "p-[16px]"
    assert restyled(found, "p-4", "padding=16px") == "p-[16px]"
    with pytest.raises(Refused, match="bg-primary"):
        restyled(found, "bg-primary", "background-color=red")
    assert not (tmp_path / "ran").exists()


def test_each_package_has_its_own_tailwind_or_none(theme):
    files = {f"{name}/package.json": "{}" for name in ("apps/shop", "apps/blog", "packages/ui")}
    files["apps/shop/app.css"] = V4 + '@source "../../packages/ui/src";\n@theme { --spacing: 5px }'
    files["apps/blog/app.css"] = '/* @import "tailwindcss"; */'
    assert theme("", files=files, path="apps/blog/App.jsx") is None
    for path in ("apps/shop/App.jsx", "packages/ui/src/Button.jsx"):
        assert restyled(theme("", files=files, path=path), "", "padding=10px") == "p-2"


def test_what_source_would_have_to_escape_is_refused(theme):
    with pytest.raises(Refused, match="No Tailwind class"):
        restyled(theme(V4), "", 'content="a"')
    assert restyled(theme(V4), "", 'content="a"', quote="'") == "[content:'a']"


@settings(derandomize=True, max_examples=300)
@given(st.text(alphabet="ab1 _()[]{}\"'`$\\<>;&/*\n,é"))
def test_a_value_cannot_leave_its_brackets_or_its_literal(value):
    assert not set(encode(value) or "") & set(" \n[]{}\"'`$\\<>;&")
