"""What each construct lowers to, written in a notation close to the source."""

import pytest

from scopekit.parsers import summary as language
from scopekit.parsers.javascript import summarize


def listed(parts):
    return ", ".join(map(show, parts))


def show(expr):
    match expr:
        case str():
            return expr
        case language.Unknown():
            return "?"
        case language.Literal(value):
            return f"{value:g}" if isinstance(value, float) else repr(value)
        case language.Template(parts):
            return f"`{listed(parts)}`"
        case language.Name(name):
            return name.partition("#")[0] + "'" * ("#" in name)
        case language.Argument(position):
            return f"${position}"
        case language.Member(owner, key):
            return f"{show(owner)}.{key}" if isinstance(key, str) else f"{show(owner)}[{show(key)}]"
        case language.Without(owner, keys):
            return f"{show(owner)} without {listed(keys)}"
        case language.Operation(operator, left, right):
            return f"!{show(left)}" if operator == "!" else f"({show(left)} {operator} {show(right)})"
        case language.Choice(test, then, otherwise):
            return f"({show(test)} ? {show(then)} : {show(otherwise)})"
        case language.Spread(value):
            return f"...{show(value)}"
        case language.Entry(key, value):
            return f"{show(key)}: {show(value)}"
        case language.Record(entries):
            return f"{{{listed(entries)}}}"
        case language.Array(items):
            return f"[{listed(items)}]"
        case language.Repeat(item):
            return f"[{show(item)}]*"
        case language.Call(callee, arguments):
            return f"{show(callee)}({listed(arguments)})"
        case language.Block(bindings, result):
            names = "".join(f"{show(language.Name(name))} = {show(value)}; " for name, value in bindings.items())
            return names + show(result)
        case language.Function(name, body):
            return f"fn {name}{{{show(body)}}}"
        case language.Import(specifier, name):
            return f"{name}@{specifier}"
        case language.Element(tag, _, attributes, children):
            head = tag if isinstance(tag, str) else f"({show(tag)})"
            return f"<{head}{' ' * bool(attributes)}{listed(attributes)}>" + f"[{listed(children)}]" * bool(children)
    raise AssertionError(f"{expr!r} is not in the summary language")


def lowered(source, suffix=".tsx"):
    summary = summarize(source.encode(), suffix)
    assert summary.diagnostics == ()
    return summary


def shown(names):
    return {name: show(value) for name, value in names.items()}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"'a\n\u00e9\u{1F389}\ud83c\udf89\x41\q'", repr("a\né🎉🎉Aq")),
        ("`chip chip-${tone}`", "`'chip chip-', tone, ''`"),
        ("[-1.5, true, null, undefined, ...rest /* c */]", "[-1.5, True, None, None, ...rest]"),
        ("{a: 1, 'b-c': b, [key]: 2, d, ...e}", "{a: 1, b-c: b, key: 2, d: d, ...e}"),
        ("s?.title ?? s['sub-title']", "(s.title ?? s['sub-title'])"),
        ("a || b && !c", "(a || (b && !c))"),
        ("(size === 'lg' ? big! : small) as Size satisfies Any", "((size == 'lg') ? big : small)"),
        ("cn('tab', on && 'tab-on')", "cn('tab', (on && 'tab-on'))"),
        ("styled.div<{a: string, b: () => void}>`top: ${y}`", "styled.div(`'top: ', y, ''`)"),
        ("styled.a.attrs<{b: 1}>({id: 'c'})<Props>`top: 0`", "styled.a.attrs({id: 'c'})('top: 0')"),
        ("lazy(() => import('./Page'))", "lazy(fn X{*@./Page})"),
        ("memo(({a, b: c = 1, ...d}) => a)", "memo(fn X{a = $0.a; c = ($0.b ?? 1); d = $0 without a, b; a})"),
        ("([a, , b]) => b", "fn X{a = $0.0; b = $0.2; b}"),
        ("new Date() * 2", "?"),
        ("<input disabled value='a&amp;b' onChange={() => go()} {...p} />",
         "<input disabled: True, value: 'a&b', onChange: ?, ...p>"),
        ("<Tabs.Trigger icon={<my-icon />} />", "<(Tabs.Trigger) icon: <my-icon>>"),
        ("<>\n  Hello,\n  you <b>x</b>{' '}{/* c */}&nbsp;\n</>", "<>['Hello, you ', <b>['x'], ' ', '\\xa0']"),
        ("<p className={css.a}>Use<code>`x`</code></p>", "<p className: css.a>['Use', <code>['`x`']]"),
        ("React.createElement('a', {href: to}, 'b', c)", "<a href: to>['b', c]"),
        ("document.createElement('a')", "document.createElement('a')"),
    ],
)  # fmt: skip
def test_expression(source, expected):
    assert show(lowered(f"const X = {source};").bindings["X"]) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (busy) return <i />; return <b />", "(busy ? <i> : <b>)"),
        ("switch (k) { case 1: case 2: return <i />; default: return null }",
         "(((k == 1) || (k == 2)) ? <i> : (!((k == 1) || (k == 2)) ? None : None))"),
        ("let c = 'a'; if (on) c += ' b'; return c", "c = c = c'; (c' + (on ? ' b' : '')); c' = 'a'; c"),
        ("const r = []; for (const x of xs) r.push(x); return r",
         "r = r = r'; [...r', ...xs.flatMap(fn {x = $0; [x]})]; r' = []; r"),
        ("const r = []; fill(r); return r", "r = [?]*; r"),
        ("let n = 0; useEffect(() => { n = 1 }); return n", "n = (? ? 0 : ?); n"),
        ("try { return <i /> } catch { return <b /> }", "(? ? <i> : (? ? <b> : None))"),
    ],
)  # fmt: skip
def test_statements(body, expected):
    assert show(lowered(f"function X() {{ {body} }}").bindings["X"].body) == expected


def test_a_class_is_a_function_of_its_props():
    summary = lowered("class A extends Component { state = {n: 1}; render() { return <p>{this.props.a}</p> } }")
    assert show(summary.bindings["A"]) == (
        "fn A{this = {...?, props: $0, render: fn render{<p>[this.props.a]}}; this.render()}"
    )


def test_imports_and_exports():
    summary = lowered("""
        import A, { b as c } from './a'; import * as all from 'b'; import './c.css'; import type { T } from './types';
        export { c as d }; export { default as E } from './e'; export * from './f'; export * as g from './g';
        export const h = 1, { i } = all; export default function J() {}
    """)
    assert summary.imports == ("./a", "b", "./c.css", "./e", "./f", "./g")
    assert shown(summary.bindings).items() >= {"A": "default@./a", "c": "b@./a", "all": "*@b"}.items()
    assert shown(summary.exports) == {"d": "c", "E": "default@./e", "g": "*@./g", "h": "h", "i": "i", "default": "J"}
    assert summary.reexports == ("./f",)


@pytest.mark.parametrize("suffix", [".js", ".ts"])
def test_default_as_a_name_in_braces(suffix):
    source = "import { default as A } from 'a'; export { default as B, default, c as 'd e' } from 'b';"
    summary = lowered(source, suffix)
    assert shown(summary.bindings) == {"A": "default@a"}
    assert shown(summary.exports) == {"B": "default@b", "default": "default@b", "d e": "c@b"}


def test_common_js_and_json():
    assert shown(lowered("module.exports = { a: require('./a') }", ".cjs").exports) == {"default": "{a: *@./a}"}
    assert shown(lowered('{"home": {"title": "Hi"}}', ".json").exports) == {"default": "{home: {title: 'Hi'}}"}


def test_mounts_and_the_functions_that_hold_markup():
    summary = lowered("""
        const sum = (a, b) => a + b;
        const List = forwardRef(() => rows.map(row => <li onClick={() => toast(<b />)} />));
        createRoot(root).render(<List />);
    """)
    assert listed(summary.mounts) == "<(List)>"
    assert [element.label for element in summary.elements] == ["li", "b", "List"]
    assert [function.name for function in summary.functions] == ["List", "", ""]
