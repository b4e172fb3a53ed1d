"""What each way of writing a component renders to."""

import pytest

from tests.support.markup import marked_project, outline


def rendered(root, source, others=""):
    """The content of the `<main>` in `source`."""
    graph, _ = marked_project(root, f"// file: App.jsx\n{source}\n{others}")
    main = next(each for each in graph.index.summary("App.jsx").elements if each.tag == "main")
    return outline(graph.instances.of("App.jsx", main.start)[0].content)


FORMS = {
    "function": "function X() { return <b/> }",
    "arrow": "const X = () => <b/>",
    "class": "class X extends React.Component { render() { return <b/> } }",
    "memo": "import { memo } from 'react'; const X = memo(() => <b/>)",
    "forwardRef": "import React from 'react'; const X = React.forwardRef((props, ref) => <b ref={ref}/>)",
    "own higher-order": "const wrap = (Inner) => (props) => <Inner {...props}/>; const X = wrap(() => <b/>)",
    "a dependency's higher-order": "import { connect } from 'react-redux'; const X = connect(pick)(() => <b/>)",
    "compound": "const Y = () => null; Y.Part = () => <b/>; const X = Y.Part",
    "assigned parts": "const Y = Object.assign(() => null, { Part: () => <b/> }); const X = () => <Y.Part/>",
    "render prop": "const Y = ({ show }) => show(); const X = () => <Y show={() => <b/>}/>",
    "markup in data": "const rows = { a: <b/>, z: <i/> }; const X = () => rows.a",
    "createElement": "import { createElement } from 'react'; const X = () => createElement('b')",
    "tag in a prop": "const Y = ({ as: Tag = 'i' }) => <Tag/>; const X = () => <Y as='b'/>",
    "styled": "import styled from 'styled-components'; const X = styled.b`color: red`",
    "fragment": "const X = () => <><b/></>",
}


@pytest.mark.parametrize("form", FORMS)
def test_component_forms(tmp_path, form):
    assert rendered(tmp_path, f"{FORMS[form]};\nexport default () => <main><X/></main>") == "b"


@pytest.mark.parametrize(
    ("setup", "content", "expected"),
    [
        ("", "{on && <b/>}", "[b |]"),
        ("", "{on ? <b/> : <i/>}", "[b | i]"),
        ("const X = ({ big }) => { if (big) return <b/>; return <i/> }", "<X big/><X/>", "b i"),
        ("", "{rows.map((row) => <li>{row.name}</li>)}", "{li(?)}"),
        ("const plans = ['Free', 'Pro']", "{plans.map((plan) => <li>{plan}</li>)}", "li(Free) li(Pro)"),
        ("const X = ({ children }) => <p>{children}</p>", "<X><b/></X>", "p(b)"),
        ("const X = (props) => <p {...props}/>", "<X className='a'>Hi</X>", "p.a(Hi)"),
        ("import { createPortal } from 'react-dom'", "{createPortal(<b/>, document.body)}", "portal(b)"),
        ("import { Slot } from '@radix-ui/react-slot'", "<Slot className='a'><b className='z'/></Slot>", "b.a.z"),
        ("import { Chart } from 'charts'", "<Chart><b/></Chart>", "<Chart>(b)"),
        ("import clsx from 'clsx'", "<b className={clsx('tab', on && 'on', { off })}/>", "b.tab.on?.off?"),
        ("", "<b className={`chip chip-${tone}`}/>", "b.chip.chip-*?"),
        (
            "import { cva } from 'class-variance-authority';"
            "const variants = { size: { s: 'small', l: 'large' } };"
            "const look = cva('btn', { variants, defaultVariants: { size: 's' } })",
            "<b className={look()}/><b className={look({ size: 'l' })}/>",
            "b.btn.small b.btn.large",
        ),
    ],
)
def test_content(tmp_path, setup, content, expected):
    assert rendered(tmp_path, f"{setup};\nexport default () => <main>{content}</main>") == expected


def test_lazy_import_through_a_barrel(tmp_path):
    source = (
        "import { lazy } from 'react'; const X = lazy(() => import('./ui')); export default () => <main><X/></main>"
    )
    others = "// file: ui/index.js\nexport { default } from './B'\n// file: ui/B.jsx\nexport default () => <b/>\n"
    assert rendered(tmp_path, source, others) == "b"


def test_a_module_class_may_be_called_default(tmp_path):
    source = "import s from './a.module.css'; export default () => <main><b className={s['default']}/></main>"
    assert rendered(tmp_path, source, "// file: a.module.css\n.default { color: red }\n") == "b.default"


def test_recursion_ends(tmp_path):
    tree = "const Tree = ({ n }) => <ul>{n.kids.map((k) => <Tree n={k}/>)}</ul>"
    source = f"{tree}; export default () => <main><Tree n={{x}}/></main>"
    assert rendered(tmp_path, source).startswith("ul({")


@pytest.mark.parametrize("prop", ["value", "fallback"])
def test_markup_that_a_dependency_is_handed_by_itself_ends(tmp_path, prop):
    again = f"const again = () => <Provider {prop}={{again}}><b/></Provider>"
    source = f"import {{ Provider }} from 'state'; {again}; export default () => <main>{{again()}}</main>"
    assert 0 < rendered(tmp_path, source).count("b") <= 4


def test_import_cycles_end(tmp_path):
    source = "import { A } from './a'; export default () => <main><A/></main>"
    others = "// file: a.js\nexport * from './b'\n// file: b.js\nexport * from './a'\n"
    assert rendered(tmp_path, source, others) == "<?>"


def test_exponential_fragments_end_in_unknown_content(tmp_path):
    levels = "".join(f"const C{n} = () => <><C{n + 1}/><C{n + 1}/></>;\n" for n in range(40))
    shown = rendered(tmp_path, f"{levels}const C40 = () => <b/>; export default () => <main><C0/></main>")
    assert shown.startswith("b b") and shown.endswith("?")
