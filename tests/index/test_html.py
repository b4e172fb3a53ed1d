import pytest

from scopekit.parsers.html import summarize
from scopekit.parsers.summary import Element

DOCUMENTS = [
    "",
    "just text",
    "<!doctype html><title>a <b> c</title><p>one<p>two<div>three</div></p>",
    "<HTML><HEAD><meta charset=utf-8></HEAD>\n<BODY CLASS=a><P>x</P></BODY></HTML><i>late</i>",
    "<ul><li>a<ul><li>b<li>c</ul><li><p>d<li>e</ul><dl><dt>a<dd>b<dt>c</dl>",
    "<table><caption>c<col><tr><td>a<td><table><td>b</table><tr><th>c<tfoot><td>d</table><p>after",
    "<select><optgroup><option>a<option>b<optgroup><option>c</select><textarea><p>text</textarea>",
    "<p>1 < 2 &amp; 3 > 2 & so on &copy; <!-- <b> --><br><img src='a?b=1&c=2' alt=\"a > b\"><input disabled>",
    '<div/><svg viewBox="0 0 1 1"><linearGradient/><path d="M0"/><title>t</title></svg><my-tag>x</my-tag></span></div>',
    "<head><template><b>t</b></template><noscript><img></noscript></head><h1>a<h2>b</h1><a>c<a>d</a>",
    "<script>if (a < b) c('<div>')</script><style>a > b {}</style><main><span>unclosed</main><footer></footer>",
]
SHAPE = """() => (function shape(element) {
    const own = [...element.childNodes].filter(node => node.nodeType === 3).map(node => node.data).join("");
    const text = element.matches("script, style") ? "" : own.replace(/\\s/g, "");
    return [element.localName, element.attributes.length, text, [...element.children].map(shape)];
})(document.documentElement)"""


def shape(element):
    text = "".join(child.value for child in element.children if not isinstance(child, Element)).replace(" ", "")
    children = [shape(child) for child in element.children if isinstance(child, Element)]
    return [element.tag, len(element.attributes), text, children]


@pytest.mark.browser
def test_the_tree_is_the_one_that_chromium_builds(page):
    for document in DOCUMENTS:
        page.set_content(document)
        assert shape(summarize(document.encode()).mounts[0]) == page.evaluate(SHAPE), document


def test_spans_and_columns_are_the_files_own():
    source = '\ufeff<i>🎉</i><label class="a b" for=x> Fish &amp;\r\n chips </label>\r\n<table><tr></table>'.encode()
    _, label, table, row = summarize(source).elements
    assert (label.line, label.column, row.line, row.column) == (1, 10, 3, 8)
    assert source[label.start : label.end].endswith(b"</label>")
    spelled = [(a.key, a.value.value, source[a.value.start : a.value.end]) for a in label.attributes]
    assert spelled == [("className", "a b", b'"a b"'), ("htmlFor", "x", b"x")]
    (text,) = label.children
    assert (text.value, source[text.start : text.end]) == (" Fish & chips ", b"Fish &amp;\r\n chips")
    assert (table.children[0].tag, table.children[0].label) == ("tbody", "")


def test_stylesheets_and_scripts_are_loaded_in_order():
    summary = summarize(b"""<link rel=icon href=i.png><link rel="stylesheet" href="a.css">
<style>@import "b.css";
.x { color: red }</style><script src="/main.js"></script>
<script type="module">import App from "./App.jsx"</script>""")
    assert summary.imports == ("a.css", "b.css", "/main.js", "./App.jsx")
    assert [rule.line for rule in summary.sheets[0].rules] == [3]
