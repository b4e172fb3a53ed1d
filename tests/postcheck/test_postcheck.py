import pytest

from live.postcheck.check import check_contrast, check_files
from live.postcheck.findings import PATTERNS, card_text, finding, report
from scopekit.codemod.plan.css_values import camel_name, read_declarations
from scopekit.codemod.tailwind.defaults import NAMESPACES_4
from scopekit.codemod.tailwind.theme import Theme

TAILWIND = Theme(4, NAMESPACES_4)
# The rule, the tag and state that it needs, and the same style as CSS and as classes.
OFFENCES = [
    ("BAN-01", "div", "border-left: 12px solid red", "border-l-12 border-l-red-500"),
    ("BAN-02", "h1", "background-clip: text; -webkit-text-fill-color: transparent", "bg-clip-text text-transparent"),
    ("BAN-03", "div", "transition: top 1s cubic-bezier(.3, 1.6, .6, 1)", "ease-[cubic-bezier(.3,1.6,.6,1)]"),
    ("BAN-03", "div", "animation: bounce-in 1s", "animate-bounce"),
    ("BAN-05", "div", "background: #000", "dark:bg-black"),
    ("BAN-07", "button", "outline: none", "focus:outline-none"),
    ("BAN-08", "div", "transition: all .2s", "[transition:all_.2s]"),
    ("BAN-09", "div", "transform: translateY(2px) scale(0)", "scale-0"),
    ("BAN-11", "img", "outline: 1px solid #36c", "outline outline-blue-200"),
    ("BAN-12", "div", "transition-property: all", "transition-all"),
    ("BAN-13", "div", "will-change: all", "will-change-[all]"),
]


def flagged(path, after, before=None, theme=TAILWIND):
    changes = {path: (before and before.encode(), after.encode())}
    return [each["ruleId"] for each in check_files(changes, lambda _: theme)]


@pytest.mark.parametrize(("rule", "tag", "css", "classes"), OFFENCES)
def test_a_rule_sees_every_way_of_styling(rule, tag, css, classes):
    styles = {camel_name(name): value for name, value, _ in read_declarations(css)}
    entries = ", ".join(f"{key}: '{value}'" for key, value in styles.items())
    assert flagged("a.css", f"{tag} {{ {css} }}") == [rule]
    assert flagged("a.scss", f".card {{ {tag} {{ {css} }} }}") == [rule]
    assert flagged("a.html", f'<body><{tag} style="{css}"></{tag}></body>') == [rule]
    assert flagged("a.jsx", f"const A = () => <{tag} style={{{{ {entries} }}}} />;") == [rule]
    assert flagged("a.jsx", f"const A = styled.div`${{base}}; {tag} {{ {css} }}`;") == [rule]
    assert flagged("a.tsx", f'const A = () => <{tag} className={{cn("p-2", on && "{classes}")}} />;') == [rule]
    assert flagged("a.tsx", f'const A = () => <{tag} className="{classes}" />;', theme=None) == []


def test_zoom():
    page = '<head><meta name="viewport" content="width=device-width, {}"></head>'
    assert flagged("a.html", page.format("user-scalable=no")) == ["BAN-06"]
    assert flagged("a.html", page.format("maximum-scale=1")) == ["BAN-06"]
    assert flagged("a.html", page.format("maximum-scale=10")) == []
    assert flagged("layout.tsx", "export const viewport = { userScalable: false };") == ["BAN-06"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.css", "/* transition: all 1s */ a { border-left: 1px solid; background: rgb(0 0 0 / 50%) }"),
        ("a.css", "a { border-left: 4px solid transparent; transform: scale(0.95) scaleX(0) }"),
        ("a.css", "a:focus { outline: none; box-shadow: 0 0 0 2px blue }"),
        ("a.css", "a:focus { outline: 0 } a:focus-visible { outline: 2px solid }"),
        ("a.css", "a:focus:not(:focus-visible) { outline: none } img { outline: 1px solid #0001 }"),
        ("a.css", "a { animation: debounce 1s cubic-bezier(0.2, 0, 0, 1); margin: -1px }"),
        ("a.jsx", "const A = () => <p title='scale-0' onClick={debounce(spring(1))}>bg-black transition: all</p>;"),
        ("a.jsx", "const A = () => <a className={cn('outline-none', 'focus-visible:ring-2 bg-black/50')} />;"),
    ],
)
def test_lookalikes_are_clean(path, source):
    assert flagged(path, source) == []


def test_keyframes_and_nested_objects():
    assert flagged("a.css", "@keyframes pop { from { transform: scale(0) } }") == ["BAN-09"]
    assert flagged("a.jsx", "const A = () => <Box sx={{ '&:focus': { outline: 0 } }} />;") == ["BAN-07"]


def test_only_what_the_variant_brought():
    line = 'const A = () => <a className="{} transition-all" />;\n'
    assert flagged("a.jsx", line.format("p-4"), line.format("p-2")) == []
    assert flagged("a.css", "a:focus { outline: 0 }", "a:focus { outline: 0; box-shadow: 0 0 3px red }") == ["BAN-07"]
    old = "b { will-change: all }\r\n"
    [new] = check_files({"a.css": (old.encode(), f"/* 🎉 */ a {{ will-change: all }}\r\n{old}".encode())})
    assert (new["file"], new["line"], new["column"], new["match"]) == ("a.css", 1, 14, "will-change: all")
    assert check_files({"gone.css": (old.encode(), None), "logo.png": (None, b"\x89PNG")}) == []


def test_contrast():
    assert check_contrast(4.499, 16, 400, "a.jsx", 1, 1)[0]["match"] == "4.49:1, needs 4.5:1"
    assert check_contrast(3.2, 24, 400, "a.jsx", 1, 1) == check_contrast(3.2, 19, 700, "a.jsx", 1, 1) == []
    assert check_contrast(2.0, 16, 400, "a.jsx", 1, 1, before=2.0) == []


def test_report_and_card():
    assert card_text(report([])) == "clean — no anti-patterns"
    three = report(finding(rule, "a.css", line, 1, "") for rule, line in [("BAN-01", 3), ("BAN-01", 2), ("BAN-06", 1)])
    assert card_text(three) == "3 issue(s): 1 error, 2 warn — BAN-06, BAN-01"
    assert (three["errorCount"], three["warnCount"], three["autoReject"]) == (1, 2, False)
    assert card_text(report(finding(rule, "a.css", 1, 1, "") for rule in PATTERNS)).endswith("BAN-06, +7 more")
