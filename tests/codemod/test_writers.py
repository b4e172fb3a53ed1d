"""Writers alone: before and after, byte for byte. `§` marks the element, or the start of a block."""

import pytest

from scopekit.codemod.plan.css_values import checked, css_name
from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.writers.choice import writer_for
from scopekit.codemod.writers.declarations import set_declaration
from scopekit.errors import Refused, ScopekitError
from scopekit.parsers.dialects import summarize


def check(path, before, after, write):
    at = before.encode().index("§".encode())
    draft = Draft(path, before.replace("§", "").encode())
    write(writer_for(draft), at)
    assert draft.source.decode() == after
    assert not summarize(path, draft.source).diagnostics
    return draft, at


def check_twice(path, before, after, write):
    draft, at = check(path, before, after, write)
    write(writer_for(draft), draft.follow(at))
    assert draft.source.decode() == after


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("<a />", "font-size", "32px", "<a style={{ fontSize: 32 }} />"),
        ("<a style={{}} />", "line-height", "32px", "<a style={{ lineHeight: '32px' }} />"),
        ("<a style={{ opacity }} />", "opacity", "0.5", "<a style={{ opacity: 0.5 }} />"),
        ('<a style={{ top: "1px" }} />', "top", "2px", '<a style={{ top: "2px" }} />'),
        (
            "<a style={{ padding: 4, top: 0 }} />",
            "padding-left",
            "8px",
            "<a style={{ padding: 4, paddingLeft: 8, top: 0 }} />",
        ),
        (
            "<a style={{ paddingLeft: 1, padding: 4 }} />",
            "padding-left",
            "8px",
            "<a style={{ padding: 4, paddingLeft: 8 }} />",
        ),
        ("<a style={{ padding: 4, paddingLeft: 1 }} />", "padding", "8px", "<a style={{ padding: 8 }} />"),
        ("<a style={{ top: 1, ...style }} />", "left", "2px", "<a style={{ top: 1, left: 2, ...style }} />"),
        ("<a style={styles.card} />", "top", "2px", "<a style={{ ...styles.card, top: 2 }} />"),
        ("<a style={on ? x : y} />", "top", "2px", "<a style={{ ...(on ? x : y), top: 2 }} />"),
        ("<a id='x' {...rest} />", "--gap", "2px", "<a id='x' style={{ '--gap': '2px' }} {...rest} />"),
        ("<a style={{ top: 1 }} id='x' />", "top", None, "<a id='x' />"),
        (
            "<a style={{\r\n\ttop: 1, // up\r\n}} />",
            "left",
            "0",
            "<a style={{\r\n\ttop: 1, // up\r\n\tleft: 0,\r\n}} />",
        ),
        ("<a style={{\n  top: 1 // up\n}} />", "left", "0", "<a style={{\n  top: 1, // up\n  left: 0\n}} />"),
        ("<a\n  id='x'\n/>", "top", "0", "<a\n  id='x'\n  style={{ top: 0 }}\n/>"),
        ("<a title='é 🎉 & b' />", "top", "0", "<a title='é 🎉 & b' style={{ top: 0 }} />"),
    ],
)
def test_style_object(before, name, value, after):
    check_twice("a.jsx", f"§{before}", after, lambda writer, at: writer.set_style(at, name, value))


def test_a_style_can_be_put_after_a_spread():
    check_twice(
        "a.jsx",
        "§<a style={{ top: 1, ...base }} />",
        "<a style={{ ...base, top: 2 }} />",
        lambda writer, at: writer.set_style(at, "top", "2px", last=True),
    )


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("{ p: 2 }", "padding", "24px", "{ p: '24px' }"),
        ("{ px: 2, top: 0 }", "padding-left", "3px", "{ px: 2, pl: '3px', top: 0 }"),
        ("{ width: 48 }", "width", "1px", "{ width: '1px' }"),
        ("{ bgcolor: 'primary.main' }", "background-color", "grey", "{ bgcolor: 'gray' }"),
        ("[(theme) => ({ top: 1 }), ...more]", "top", "2px", "[(theme) => ({ top: 2 }), ...more]"),
    ],
)
def test_sx_numbers_are_not_pixels(before, name, value, after):
    write = lambda writer, at: writer.set_system_style(at, name, value)  # noqa: E731
    check_twice("a.tsx", f"§<Box sx={{{before}}} />", f"<Box sx={{{after}}} />", write)


@pytest.mark.parametrize(
    ("dialect", "before", "name", "value", "after"),
    [
        (
            "css",
            " padding: 8px 16px; top: 0 ",
            "padding-left",
            "24px",
            " padding: 8px 16px; padding-left: 24px; top: 0 ",
        ),
        ("css", "top:0", "left", "1px", "top:0;left:1px"),
        ("css", "", "top", "0", " top: 0; "),
        ("css", "\n  height: 100vh;\n  height: 100dvh;\n", "height", "9px", "\n  height: 100vh;\n  height: 9px;\n"),
        ("css", "\r\n\ttop: 0; /* é */\r\n", "left", "0", "\r\n\ttop: 0; /* é */\r\n\tleft: 0;\r\n"),
        ("css", " top: 0 !important; ", "top", "1px", " top: 1px !important; "),
        ("css", "\n  top: 0;\n  left: 0;\n", "top", None, "\n  left: 0;\n"),
        (
            "scss",
            "\n  top: 0;\n  &:hover { left: 1px }\n",
            "left",
            "0",
            "\n  top: 0;\n  left: 0;\n  &:hover { left: 1px }\n",
        ),
        ("scss", "\n  top: 0;\n  @include x;\n", "top", "1px", "\n  @include x;\n  top: 1px;\n"),
        ("template", "\n  top: ${(p) => p.y};\n", "top", "1px", "\n  top: 1px;\n"),
        ("template", "\n  ${mixin}\n", "content", '"\\a0"', '\n  ${mixin};\n  content: "\\\\a0";\n'),
    ],
)
def test_declarations(dialect, before, name, value, after):
    draft = Draft("a.css", f"a {{{before}}}".encode())
    for _ in range(2):
        set_declaration(draft, 3, len(draft.source) - 1, dialect, name, value)
        assert draft.source.decode() == f"a {{{after}}}"


def test_part_of_a_shorthand_cannot_be_removed():
    with pytest.raises(Refused, match="padding-top is part of padding"):
        set_declaration(Draft("a.css", b"padding: 0"), 0, 10, "css", "padding-top", None)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<a>", '<a style="color: red">'),
        ("<a style='top: 0'>", "<a style='top: 0; color: red'>"),
        ("<a STYLE=color:blue>", '<a STYLE="color:red">'),
    ],
)
def test_html_style(before, after):
    check_twice("a.html", f"§{before}x</a>", f"{after}x</a>", lambda writer, at: writer.set_style(at, "color", "red"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "function A() { return §<a /> }",
            "function A({ style }: { style?: React.CSSProperties }) { return <a style={style} /> }",
        ),
        (
            "const A: FC = () => §<a />",
            "const A: FC<{ style?: React.CSSProperties }> = ({ style }) => <a style={style} />",
        ),
        (
            "type P = { x: 1; };\nconst A = ({ x }: P) => §<a style={{ top: x }} />",
            "type P = { x: 1; style?: React.CSSProperties; };\n"
            "const A = ({ x, style }: P) => <a style={{ top: x, ...style }} />",
        ),
        (
            "const A = forwardRef<E, P>((props, ref) => §<a {...props} />)",
            "const A = forwardRef<E, P & { style?: React.CSSProperties }>"
            "(({ style, ...props }, ref) => <a style={style} {...props} />)",
        ),
        (
            "const A = ({ style }: X | Y) => <b style={style}>§<a /></b>",
            "const A = ({ style, linkStyle }: (X | Y) & { linkStyle?: React.CSSProperties }) => "
            "<b style={style}><a style={linkStyle} /></b>",
        ),
    ],
)
def test_an_added_prop_is_typed_and_found_again(before, after):
    function = max(before.find("function"), before.rfind("(", 0, before.find("=>")))
    names = []
    draft, at = check(
        "a.tsx",
        before,
        after,
        lambda w, at: names.append(w.add_style_prop(at, "style", function, ["style", "linkStyle"])),
    )
    moved = draft.source.decode().rfind("(", 0, after.find(") =>")) if "(X" not in after else function
    assert writer_for(draft).passed_prop(draft.follow(at), "style", max(moved, 0), ()) == names[0]


@pytest.mark.parametrize(
    ("component", "attribute", "prop"),
    [
        ("({ style }) => §<a style={{ top: 0, ...style }} />", "style", "style"),
        ("({ style }) => §<a style={{ ...style, top: 0 }} />", "style", None),
        ("({ style = { top: 0 } }) => §<a style={style} />", "style", None),
        ("({ style }) => <b style={style}>§<a style={style} /></b>", "style", None),
        ("({ on, style }) => on ? <b style={style} /> : §<a style={style} />", "style", "style"),
        ("(props) => §<a style={props.inner} />", "style", "inner"),
        ("(props) => { const { x, ...rest } = props; return §<a {...rest} /> }", "style", "style"),
        ("({ style, ...rest }) => §<a {...rest} />", "style", None),
        ("(props) => §<a style={{ top: 0 }} {...props} />", "style", None),
        ("({ className }) => §<a className={cn(variants({ className }))} />", "className", "className"),
        ("({ className }) => §<a className={className ? 'a' : 'b'} />", "className", None),
        ("({ sx }) => §<Box sx={[{}, ...(Array.isArray(sx) ? sx : [sx])]} />", "sx", "sx"),
    ],
)
def test_a_prop_counts_only_if_it_reaches_this_element_alone(component, attribute, prop):
    draft = Draft("a.jsx", component.replace("§", "").encode())
    assert writer_for(draft).passed_prop(component.index("§"), attribute, 0, ()) == prop


@pytest.mark.parametrize(
    "value",
    [
        "red; top: 0",
        "red } a {",
        "'open",
        "url(a",
        "red /* x",
        "${x}",
        "#{x}",
        "$x",
        "a // b",
        "`",
        "red !important",
        "</style>",
        "",
        "calc(1px))",
        "red\\",
        "(" * 500 + ")" * 500,
    ],
)
def test_a_value_cannot_be_more_than_a_value(value):
    with pytest.raises(ScopekitError, match="cannot be a value of content"):
        checked("content", value)


def test_slips_that_a_browser_would_ignore_are_errors():
    with pytest.raises(ScopekitError, match="needs a unit"):
        checked("font-size", "12")
    with pytest.raises(ScopekitError, match="not a colour"):
        checked("color", "#12")
    with pytest.raises(ScopekitError, match="not the name"):
        css_name("top: 0; left")


def test_strings_in_a_value_cannot_interpolate_or_end_a_style_block():
    assert checked("content", '"#{a}`</style>"') == r'"#\7b a\7d \60 \3c /style>"'
