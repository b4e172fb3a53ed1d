"""Each fixture marks the right answer `«here»`, and the call site of the instance `«call»`."""

import pytest

from scopekit.locate.search.decision import locate
from tests.support.markup import Page, marked_project, mention, place_of


@pytest.fixture
def check(tmp_path):
    def check(fixture, evidence, status="exact"):
        graph, places = marked_project(tmp_path, fixture)
        found = locate(graph, Page(evidence).evidence if isinstance(evidence, str) else evidence)
        assert found.status == status
        answers = [place_of(match.site) for match in found.matches]
        if status == "exact":
            assert answers[0] == places["here"]
        elif status == "ambiguous":
            assert set(answers[: len(places)]) == set(places.values())
        if "call" in places:
            assert place_of(found.matches[0].call_sites[0]) == places["call"]
        return found

    return check


def pick(tag, *classes, **more):
    return {"pick": {"tagName": tag, "classList": list(classes), "selector": ".".join((tag, *classes)), **more}}


FORM = """
    // file: Login.jsx
    import "./login.css";
    export const Login = () => (
      <form className="login">
        <button className="cancel">Cancel</button>
        «here»<button className="save">Save</button>
      </form>
    );
"""


def test_no_hint_is_needed(check):
    check(FORM, mention("body › form.login › button.save[2/2]", text='"Save"', children="text"))


@pytest.mark.parametrize("line", [1, 3, 4])
def test_a_wrong_hint_is_ignored_and_reported(check, line):
    page = Page('<form class="login"><button class="cancel">Cancel</button><button picked class="save">Save</button>')
    page.feed("</form>")
    found = check(FORM, page.evidence | {"hint": {"file": "Login.jsx", "line": line}})
    assert [note.code for note in found.notes] == ["hint-ignored"]


def test_a_hint_settles_twins(check):
    fixture = """
        // file: a.jsx
        export const A = () => <b className="n" />;
        // file: b.jsx
        export const B = () => «here»<b className="n" />;
    """
    check(fixture, pick("b", "n") | {"hint": {"file": "b.jsx", "line": 1}})


def test_twins_on_one_line_are_told_apart_by_position(check):
    fixture = """
        // file: a.jsx
        export const A = () => <p title="né 🎉"><b className="n">1</b>«here»<b className="n">1</b></p>;
    """
    check(fixture, '<p title="né 🎉"><b class="n">1</b><b picked class="n">1</b></p>')
    check(fixture, mention("body › p › b.n[2/2]", text='"1"', children="text"))


def test_twins_in_two_files_are_both_listed(check):
    fixture = """
        // file: a.jsx
        export const A = () => «one»<div className="card">Hi</div>;
        // file: b.jsx
        export const B = () => «two»<div className="card">Hi</div>;
    """
    check(fixture, '<body><div picked class="card">Hi</div></body>', "ambiguous")
    check(fixture, mention("body › div.card", text='"Hi"', children="text"), "ambiguous")


def test_an_element_with_no_class_is_found_from_its_ancestor(check):
    fixture = """
        // file: a.jsx
        export const Intro = ({ title }) => <section id="intro"><h2>{title}</h2></section>;
        export const Faq = ({ title }) => <section id="faq">«here»<h2>{title}</h2></section>;
    """
    check(fixture, '<section id="faq"><h2 picked>Questions</h2></section>')
    check(fixture, mention("body › section#faq › h2", text='"Questions"', children="text"))


def test_text_from_a_prop_gives_the_call_site(check):
    fixture = """
        // file: ui/button.tsx
        import { forwardRef } from "react";
        export const Button = forwardRef((props, ref) => «here»<button ref={ref} className="btn" {...props} />);
        // file: Cart.tsx
        import { Button } from "./ui/button";
        export const Cart = () => <div><Button>Back</Button>«call»<Button>Pay</Button></div>;
    """
    found = check(fixture, mention("body › … › button.btn[2/2]", text='"Pay"', children="text"))
    assert 'text "Pay" from Cart.tsx:2' in found.matches[0].why


def test_a_row_of_a_constant_list_is_known_by_its_index(check):
    fixture = """
        // file: a.jsx
        const plans = [{ name: "Free" }, { name: "Pro" }];
        export const Plans = () => <ul>{plans.map((plan) => «here»<li key={plan.name}>{plan.name}</li>)}</ul>;
    """
    node = check(fixture, "<ul><li>Free</li><li picked>Pro</li></ul>").matches[0].node
    assert node.repeated
    assert node.row.position == 1


def test_classes_that_are_off_or_displaced_do_not_rule_an_element_out(check):
    fixture = """
        // file: a.jsx
        import { twMerge } from "tailwind-merge";
        const Tab = ({ on, className }) => «here»<a className={twMerge("tab p-2", on && "tab-on", className)} />;
        export const Tabs = ({ on }) => <nav><Tab on={on} className="p-6" /><a className="more" /></nav>;
    """
    check(fixture, '<nav><a picked class="tab p-6"></a><a class="more"></a></nav>')


@pytest.mark.parametrize("name", ["Hero_title__a9Zx1", "Hero-module__x1Y2z3__title"])
def test_a_generated_class_leads_to_its_own_module(check, name):
    fixture = """
        // file: Hero.jsx
        import s from "./Hero.module.css";
        export const Hero = () => «here»<h1 className={s.title} />;
        // file: Hero.module.css
        .title { color: red }
        // file: Card.jsx
        import s from "./Card.module.css";
        export const Card = () => <h1 className={s.title} />;
        // file: Card.module.css
        .title { color: blue }
    """
    check(fixture, f'<h1 picked class="{name}"></h1>')


def test_a_portal_restarts_the_ancestors(check):
    fixture = """
        // file: a.jsx
        import { createPortal } from "react-dom";
        export const Page = () => (
          <main><p>Body</p>{createPortal(<div role="dialog">«here»<p>{message}</p></div>, document.body)}</main>
        );
    """
    check(fixture, '<body><main><p>Body</p></main><div role="dialog"><p picked>Sure?</p></div></body>')


ROUTED = {
    "react-router": """
        // file: main.jsx
        import { Routes, Route } from "react-router-dom";
        const Home = () => <h1 className="title" />;
        const User = () => «here»<h1 className="title" />;
        export default () => (
          <Routes><Route path="/" element={<Home />} /><Route path="users/:id" element={<User />} /></Routes>
        );
    """,
    "next": """
        // file: package.json
        {"dependencies": {"next": "15"}}
        // file: app/layout.tsx
        export default function Layout({ children }) { return <html><body>{children}</body></html> }
        // file: app/page.tsx
        export default function Home() { return <h1 className="title" /> }
        // file: app/(people)/users/[id]/page.tsx
        export default async function User() { return «here»<h1 className="title" /> }
    """,
}


@pytest.mark.parametrize("router", ROUTED)
def test_the_address_narrows_the_search(check, router):
    check(ROUTED[router], pick("h1", "title") | {"url": "/users/7?tab=1"})


def test_a_part_of_a_dependency_belongs_to_the_element_that_asked_for_it(check):
    fixture = """
        // file: a.jsx
        import { Card, CardHeader, Chip } from "@mui/material";
        export const A = () => <Card><CardHeader title={title} />«here»<Chip label={tag} /></Card>;
    """
    dom = "body › … › span.MuiChip-label.MuiChip-labelMedium"
    assert check(fixture, mention(dom, text='"Sale"', children="text")).matches[0].inner


def test_an_icon_is_known_by_its_library_class(check):
    fixture = """
        // file: a.jsx
        import { BugOutlined, MailOutlined } from "@ant-design/icons";
        export const A = ({ bad }) => <p>{bad ? «here»<BugOutlined /> : <MailOutlined />}</p>;
    """
    check(fixture, '<p><span picked class="anticon anticon-bug"><svg></svg></span></p>')


def test_computed_style_ranks_inline_styles(tmp_path):
    fixture = """
        // file: a.jsx
        export const A = () => <div style={{ padding: 8 }} />;
        export const B = () => «here»<div style={{ padding: "4px 12px", background: "#fff" }} />;
    """
    graph, places = marked_project(tmp_path, fixture)
    computed = {"padding": "4px 12px", "backgroundColor": "rgb(255, 255, 255)"}
    assert place_of(locate(graph, pick("div", computedStyle=computed)).matches[0].site) == places["here"]


def test_dom_that_no_source_made_is_never_exact(tmp_path):
    fixture = """
        // file: a.jsx
        import { Popup } from "popups";
        export const A = () => <main className="page"><Popup /></main>;
    """
    graph, _ = marked_project(tmp_path, fixture)
    page = Page('<body><main class="page"></main><div class="extension"><span picked>Translate</span></div></body>')
    assert locate(graph, page.evidence).status != "exact"


def test_a_query_sees_the_write_before_it(tmp_path):
    graph, _ = marked_project(tmp_path, FORM)
    assert locate(graph, pick("button", "save")).matches[0].site.element.line == 5
    (tmp_path / "Login.jsx").write_bytes(b"\xef\xbb\xbf\r\n\r\n" + (tmp_path / "Login.jsx").read_bytes())
    graph.refresh()
    assert locate(graph, pick("button", "save")).matches[0].site.element.line == 7


def test_a_sure_match_of_a_selector_beats_what_a_dependency_may_hold(check):
    fixture = """
        // file: a.jsx
        import Chart from "charts";
        export const A = () => <main><aside>«here»<h3>Menu</h3></aside><Chart /></main>;
    """
    check(fixture, {"selector": "aside h3"})


def test_a_selector_that_only_a_dependency_may_match_is_not_exact(check):
    fixture = """
        // file: a.jsx
        import Chart from "charts";
        export const A = () => <main>«here»<Chart className="sales" /></main>;
    """
    check(fixture, {"selector": "main table"}, "ambiguous")
    check(fixture, {"selector": ".sales"})


def test_translated_text_is_known_by_its_key(check):
    fixture = """
        // file: a.jsx
        import { useTranslation } from "react-i18next";
        export function A({ sent, name }) {
          const { t } = useTranslation();
          return sent ? «here»<h1>{t("Check your email, {{name}}", { name })}</h1> : <h1>{t("Sign in")}</h1>;
        }
    """
    check(fixture, mention("body › h1", text='"Check your email, Ada"', children="text"))


def test_a_component_from_a_context_is_not_taken_for_a_wrapper(check):
    fixture = """
        // file: a.jsx
        import { useContext } from "react";
        import { Router } from "./router";
        export const A = () => {
          const router = useContext(Router);
          return <nav className="pages">«here»<router.Link className="page-link">Home</router.Link></nav>;
        };
    """
    check(fixture, '<nav class="pages"><a picked class="page-link">Home</a></nav>')


def test_a_cast_to_a_function_type_keeps_the_component(check):
    fixture = """
        // file: a.tsx
        const Cell = (() => «here»<td className="cell" />) as <T>(props: T) => React.JSX.Element;
        export const A = () => <tr className="row">«call»<Cell /></tr>;
    """
    check(fixture, mention("body › tr.row › td.cell"))


def test_a_component_in_a_record_is_found_by_the_name_that_react_shows(check):
    fixture = """
        // file: a.jsx
        export const A = ({ actions }) => <form className="panel"><fieldset />{actions.render()}</form>;
        // file: b.jsx
        export const widen = register({ WidthPanel: ({ n }) => «here»<fieldset><legend>{n}</legend></fieldset> });
    """
    check(fixture, mention("body › form.panel › fieldset[2/2]", react="A › WidthPanel", children="legend"), "ambiguous")


@pytest.mark.parametrize("shown", ["Page-main", "Page_main", "Page__main", "Page-main-3xK_a"])
def test_a_module_class_with_no_hash_is_known_by_its_sheet(check, shown):
    fixture = """
        // file: Page.module.css
        .main { color: red }
        // file: Menu.module.css
        .main { color: blue }
        // file: Page.jsx
        import styles from "./Page.module.css";
        export const Page = () => «here»<div className={styles.main} />;
        // file: Menu.jsx
        import styles from "./Menu.module.css";
        export const Menu = () => <div className={styles.main} />;
    """
    check(fixture, mention(f"body › div.{shown}"))


def test_what_stands_inside_an_unfollowed_component_is_never_exact(tmp_path):
    fixture = """
        // file: a.jsx
        export const A = ({ Body }) => <main id="page"><Body className="page-body" /></main>;
    """
    graph, _ = marked_project(tmp_path, fixture)
    page = Page('<main id="page"><div class="page-body"><span picked></span></div></main>')
    assert locate(graph, page.evidence).status != "exact"


def test_an_icon_in_a_wrapper_belongs_to_its_own_element(tmp_path):
    fixture = """
        // file: a.jsx
        import { Button } from "@douyinfe/semi-ui";
        import { IconPlus } from "@douyinfe/semi-icons";
        export const A = () => <nav id="tools"><Button icon={«here»<IconPlus />} /></nav>;
    """
    icon = '<span picked class="semi-icon semi-icon-plus"><svg></svg></span>'
    graph, places = marked_project(tmp_path, fixture)
    page = Page(f'<nav id="tools"><button class="semi-button">{icon}</button></nav>')
    assert place_of(locate(graph, page.evidence).matches[0].site) == places["here"]
