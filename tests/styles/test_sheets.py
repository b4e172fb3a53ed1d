import pytest
import tinycss2
from hypothesis import given, settings
from hypothesis import strategies as st

from scopekit.parsers.css.parse import parse_sheet, summarize
from scopekit.parsers.css.sheet import HOLE, SELF


def parse(text, dialect="css"):
    sheet, diagnostics = parse_sheet(text.encode(), dialect)
    assert diagnostics == ()
    return sheet


def outline(text, dialect="css"):
    """Each rule that declares something, as `conditions | selectors`."""
    rules = [rule for rule in parse(text, dialect).rules if rule.declarations]
    return [" | ".join([*rule.conditions, ", ".join(rule.selectors)]) for rule in rules]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_spans_are_bytes_and_columns_are_utf16(newline, mark):
    text = '/* né 🎉 */ .a,\n.b { content: "é;}" ; /* x */ color : /* y */ red !important }'
    source = (mark + text.replace("\n", newline)).encode()
    (rule,) = summarize(source, ".css").sheets[0].rules
    content, color = rule.declarations
    assert (rule.selectors, rule.line, rule.column) == ((".a", ".b"), 1, 13)
    assert source[content.start : content.end].decode() == 'content: "é;}"'
    assert (source[color.value_start : color.value_end], color.important, color.line) == (b"red", True, 2)
    assert source[rule.body_start - 1 : rule.body_start] + source[rule.body_end : rule.end] == b"{}"


def test_rules_in_and_after_modern_at_rules_keep_their_conditions():
    text = """
        @import "tailwindcss" source(none);
        @source "../ui";
        @custom-variant dark (&:is(.dark *));
        @theme inline { --color-*: initial; --ink: #111; @keyframes spin { to { rotate: 1turn } } }
        @media (width >= 40em) { @container side (min-width: 30em) { .a { top: 0 } } }
        @utility tab-* { tab-size: 2 }
        @layer base, parts;
        @layer parts { @layer inner { .b { @apply p-2 md:p-4; } } }
    """
    assert outline(text) == [
        ":root",
        "@media (width >= 40em) | @container side (min-width: 30em) | .a",
        f".tab-{HOLE}",
        ".b",
    ]
    sheet = parse(text)
    assert [declaration.name for declaration in sheet.rules[0].declarations] == ["--color-*", "--ink"]
    assert (sheet.rules[-1].layer, sheet.layers) == ("parts.inner", ("base", "parts", "parts.inner"))
    assert sheet.rules[-1].declarations[0].opaque
    assert sheet.loads[0].conditions == ()


def test_native_nesting_means_is():
    text = ".a, #b { top: 0; > p { top: 1px } .c & { top: 2px } @media print { top: 3px } }"
    assert outline(text) == [".a, #b", ":is(.a, #b) > p", ".c :is(.a, #b)", "@media print | .a, #b"]


def test_imports_keep_their_layer_and_conditions():
    text = '@import url(a.css) layer(x) print; @import url("https://f/css?w=1;2"); .a { composes: b from "./b.css" }'
    assert [(load.specifier, load.layer, load.conditions) for load in parse(text).loads] == [
        ("a.css", "x", ("@media print",)),
        ("https://f/css?w=1;2", "", ()),
        ("./b.css", "", ()),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".a, .b { &__x, &:hover { top: 0 } }", [".a__x, .a:hover, .b__x, .b:hover"]),
        ("// it's {\n.a { background: url(//x/y.png); // }\n }", [".a"]),
        ("$p: app; .#{$p}-a { $self: &; &:hover #{$self}__b { top: 0 } }", [".app-a:hover .app-a__b"]),
        ("@each $k, $v in (s: 1px, l: 2px) { .p-#{$k} { top: $v } }", [".p-s", ".p-l"]),
        ("@for $i from 1 to 3 { .c#{$i + 1} { top: 0 } }", [".c2", ".c3"]),
        ("@mixin up($w: 1px) { @media (min-width: $w) { @content } } .a { @include up(9px) { top: 0 } }",
         ["@media (min-width: 9px) | .a"]),
        ("@mixin m($x) { @if $x == a { i { top: 0 } } @else if $x { b { top: 0 } } @else { u { top: 0 } } }"
         "@include m(a); @include m(c); @include m($x: null);", ["i", "b", "u"]),
        ("@if f(1) { i { top: 0 } } @else { b { top: 0 } }", ["@if f(1) | i", "@else | b"]),
        (".a { @include elsewhere(md) { top: 0 } }", ["@include elsewhere(md) | .a"]),
        (".a-#{f(1)} { top: 0 }", [f".a-{HOLE}"]),
        ("%base { top: 0 } .a { @extend %base } .b { @extend .a; }", [".a, .b"]),
        (".a { @at-root .b { top: 0 } }", [".b"]),
        ("@function cut($s) { @if str-index($s, x) { @return str-slice($s, 2) } @return $s }"
         ".#{cut(xa)}, .#{cut(b)} { top: 0 }", [".a, .b"]),
        ("@function f($x) { @if g() { @return a } @return b } .x-#{f(1)} { top: 0 }", [f".x-{HOLE}"]),
        ("@function f($x) { @return f($x) + f($x) } .x-#{f(1)} { top: 0 }", [f".x-{HOLE}"]),
        ("@if index(a b, c) { i { top: 0 } } @else { b { top: 0 } }", ["b"]),
        ("@mixin unused { p { top: 0 } } @function f($x) { @return $x }", []),
    ],
)  # fmt: skip
def test_sass(text, expected):
    assert outline(text, "scss") == expected


def test_sass_declarations_say_where_they_come_from():
    (rule,) = parse("@mixin m { top: 0 }\n.a { @include m; font: { size: 1px } }", "scss").rules
    assert [(each.name, each.line, each.mixin) for each in rule.declarations] == [("top", 1, "m"), ("font-size", 2, "")]


def test_a_mixins_declaration_keeps_its_text_and_shows_its_arguments():
    (rule,) = parse("@mixin pad($x) { padding: 0 $x } a { @include pad(2px) }", "scss").rules
    assert [(each.value, each.expanded) for each in rule.declarations] == [("0 $x", "0 2px")]


def test_a_template_is_a_slice_with_holes():
    source = b"""const A = styled.a`
      ${reset}
      color: ${(p) => (p.on ? `${p.x}}` : "}")};
      ${Icon}:hover & { top: 0 }
      :focus { ${ring} }
    `;"""
    sheet, diagnostics = parse_sheet(source, "template", source.index(b"`") + 1, source.rindex(b"`"))
    own, icon, focus = sheet.rules
    assert diagnostics == ()
    assert [(each.name, each.line) for each in own.declarations] == [("${}", 2), ("color", 3)]
    assert source[own.declarations[1].value_start : own.declarations[1].value_end].endswith(b'"}")}')
    assert (icon.selectors, focus.selectors) == ((f".{HOLE}:hover {SELF}",), (f"{SELF}:focus",))


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (".b { top: 0", "never closed"),
        (".b { top: 0 } }", "closes nothing"),
        (".b { top: calc(1px }", "never closed"),
        ('.b { content: "x\n}', "string"),
        ("/* note", "comment"),
        (".b { top: 0\n  left: 0 }", "semicolon"),
        (".b { top }", "neither"),
        (".b { top: ; }", "no value"),
        ("top: 0;", "neither"),
    ],
)
def test_broken_source_gives_the_rest_and_a_diagnostic(broken, cause):
    summary = summarize(f".a {{ top: 0 }}\n{broken}".encode(), ".css")
    assert summary.sheets[0].rules[0].selectors == (".a",)
    assert cause in summary.diagnostics[0].message
    assert (summary.diagnostics[0].code, summary.diagnostics[0].line) == ("syntax-error", 2)


@pytest.mark.parametrize(
    "text",
    [
        "a {" * 5000,
        "@mixin m { @include m; @include m } a { @include m }",
        "@mixin m { a { @include m } } @include m;",
        "@for $a from 1 to 9999 { @for $b from 1 to 9999 { $c: 1 } }",
        "a {" + "& & & & {" * 40 + "}" * 41,
    ],
    ids=range(5),
)
def test_runaway_source_is_cut_off(text):
    assert {"too-deep", "too-large"} & {each.code for each in summarize(text.encode(), ".scss").diagnostics}


PIECES = [*"{}();:,&'\"\\\n é`", "/*", "*/", "//", "#{", "${", "a", "$a", "@media", "@include", "@mixin", "@if",
          "@else", "@each", " in ", "@import", "@layer", "@extend", "@content", "@at-root", "@theme", "url(",
          "top: 0"]  # fmt: skip


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["css", "scss", "template"]))
def test_any_text_parses_to_spans_within_it(pieces, dialect):
    source = "".join(pieces).encode()
    for rule in parse_sheet(source, dialect)[0].rules:
        assert 0 <= rule.start <= rule.body_start <= rule.body_end <= rule.end <= len(source)
        assert all(each.start <= each.value_start <= each.value_end <= each.end for each in rule.declarations)


VALUES = st.sampled_from(["0", '"a;}"', "url(data:a;b,c)", "f(1, (2))", "'\\''", "a /* } */ b", "1 !important"])
BLOCKS = st.lists(st.tuples(st.sampled_from(["top", "--x"]), VALUES), max_size=3)
SELECTORS = st.sampled_from(["a", ".a\\{b", '[x="{"]', "a:not(b, c)", "/* { */ .é"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(SELECTORS, BLOCKS), max_size=4))
def test_rules_and_declarations_agree_with_tinycss2(rules):
    text = "\n".join(f"{head}{{{';'.join(map(':'.join, block))}}}" for head, block in rules)
    theirs = [
        (rule.source_line, [(each.name, each.important) for each in tinycss2.parse_blocks_contents(rule.content)])
        for rule in tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
    ]
    assert [(r.line, [(each.name, each.important) for each in r.declarations]) for r in parse(text).rules] == theirs
