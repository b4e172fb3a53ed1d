"""Which files' elements an address shows, in the routers that take their routes from files."""

import pytest

from scopekit import Project
from tests.support.projects import write_project

PAGE = "export default function Page() { return <h1 />; }"
LAYOUT = "export default function Layout({ children }) { return <div>{children}</div>; }"
OUTLET = 'import { Outlet } from "react-router"; export default () => <section><Outlet /></section>;'
NEXT = {"package.json": '{"dependencies": {"next": "16"}}', "app/layout.jsx": LAYOUT}
FRAMEWORK = {
    "package.json": '{"devDependencies": {"@react-router/dev": "7"}}',
    "app/root.tsx": """
        import { Outlet } from "react-router";
        import "./app.css";
        export function Layout({ children }) { return <html><body><div id="shell">{children}</div></body></html>; }
        export default function App() { return <main><Outlet /></main>; }
        export function ErrorBoundary() { return <pre />; }
    """,
    "app/app.css": "#shell > main h1 { color: red }",
}


def shown(root, url, selector="h1"):
    return sorted(each.file for each in Project(root).owner(selector, url=url).elements)


def check(root, files, expected, template):
    """`expected` has, by address, the names of the pages that it shows."""
    pages = {template.format(name): PAGE for names in expected.values() for name in names.split()}
    write_project(root, pages | files)
    wanted = {url: sorted(map(template.format, names.split())) for url, names in expected.items()}
    assert {url: shown(root, url) for url in expected} == wanted


def test_next_app_router(tmp_path):
    files = {
        "app/blog/_draft/page.jsx": PAGE,
        "app/docs/loading.jsx": "export default () => <p />;",
        "app/dash/layout.jsx": "export default ({ children, team }) => <div>{children}<aside>{team}</aside></div>;",
    }
    expected = {
        "/": "page",
        "/cart": "(shop)/cart/page",
        "/app": "app/page",
        "/settings/app": "settings/app/page",
        "/pages/about": "pages/about/page",
        "/docs": "docs/[[...all]]/page",
        "/docs/a/b": "docs/[[...all]]/page",
        "/blog/new": "blog/new/page",
        "/blog/_draft": "blog/[slug]/page",
        "/_public": "%5Fpublic/page",
        "/dash": "dash/page dash/@team/page",
        "/dash/set": "dash/set/page dash/@team/default",
        "/files/a": "files/[...path]/page",
        "/files": "not-found",
        "/nowhere/cart": "not-found",
    }
    check(tmp_path, NEXT | files, expected, "app/{}.jsx")
    assert shown(tmp_path, None, "aside h1") == ["app/dash/@team/default.jsx", "app/dash/@team/page.jsx"]


def test_in_next_the_first_segment_that_differs_decides(tmp_path):
    expected = {"/a/b/c": "a/[x]/[y]", "/z/b/c": "[x]/b/c", "/docs/b/c": "docs/[...all]"}
    check(tmp_path, NEXT, expected, "app/{}/page.jsx")


def test_both_next_routers_serve_one_site(tmp_path):
    expected = {"/": "app/page", "/old": "pages/old/index", "/old/1": "pages/old/[id]", "/new": "app/new/page"}
    check(tmp_path, NEXT, expected, "{}.jsx")


def test_a_next_base_path_and_default_locale(tmp_path):
    files = {"next.config.js": "module.exports = { basePath: '/shop' }", "middleware.ts": ""}
    expected = {"/about": "about/page", "/de/about": "about/page", "/shop/de/about": "about/page", "/de": "page"}
    check(tmp_path, NEXT | files, expected, "app/[locale]/{}.jsx")


def test_an_mdx_page_shows_its_layouts(tmp_path):
    files = {"app/a/page.mdx": "# A", "app/a/layout.jsx": "export default (p) => <nav>{p.children}</nav>;"}
    check(tmp_path, NEXT | files, {"/a": "", "/b": "not-found"}, "app/{}.jsx")
    assert shown(tmp_path, "/a", "nav") == ["app/a/layout.jsx"]


def test_tanstack_file_routes(tmp_path):
    expected = {
        "/": "/",
        "/opt": "/opt/{-$lang}",
        "/opt/en": "/opt/{-$lang}",
        "/files/a.txt": "/files/{$name}.txt",
        "/files/a.png": "/files/$name",
        "/s/a/b": "/s/$",
        "/posts": "/posts/",
        "/posts/1": "/posts/$id",
        "/posts/1/edit": "/posts_/$id/edit",
        "/me": "/_auth/me",
        "/login": "/(guest)/login",
    }
    head = 'import { createFileRoute, createRootRoute, Outlet, RouterProvider } from "@tanstack/react-router";\n'
    route = head + 'export const Route = createFileRoute("%s")({ component: () => %s });'
    names = {each: f"routes/r{number}.jsx" for number, each in enumerate(expected.values())}
    files = {path: route % (each, "<h1 />") for each, path in names.items()} | {
        "main.jsx": head + 'import { createRoot } from "react-dom/client"; createRoot(a).render(<RouterProvider />);',
        "routes/__root.jsx": head + "export const Route = createRootRoute({ component: () => <div><Outlet /></div> });",
        "routes/posts.jsx": route % ("/posts", "<nav><Outlet /></nav>"),
        "routes/_auth.jsx": route % ("/_auth", "<aside><Outlet /></aside>"),
    }
    write_project(tmp_path, files)
    assert {url: shown(tmp_path, url) for url in expected} == {url: [names[each]] for url, each in expected.items()}
    assert shown(tmp_path, None, "nav h1") == sorted([names["/posts/"], names["/posts/$id"]])
    assert shown(tmp_path, None, "aside h1") == [names["/_auth/me"]]


def test_react_router_framework_mode(tmp_path):
    files = {
        "app/routes.ts": """
            import { type RouteConfig, index, layout, prefix, route } from "@react-router/dev/routes";
            import { admin } from "./admin/routes";
            export default [
              index("./home.tsx"),
              route("about", "about.tsx", { id: "us" }),
              layout("./auth.tsx", [route("login", "./login.tsx")]),
              ...prefix("concerts", [
                index("./concerts.tsx"),
                layout("./auth.tsx", { id: "b" }, [route(":city", "./city.tsx"), route("trending", "./trending.tsx")]),
              ]),
              route("dash", "./dash.tsx", [index("./stats.tsx"), { path: ":lang?/set", file: "./set.tsx" }]),
              route("docs/*", "./docs.tsx"),
              route(":a/:b", "./pair.tsx"),
              ...admin,
            ] satisfies RouteConfig;
        """,
        "app/admin/routes.ts": """
            import { relative } from "@react-router/dev/routes";
            const { route } = relative(import.meta.dirname);
            export const admin = ["users"].map((name) => route(`admin/${name}`, "./users.tsx"));
        """,
        "app/auth.tsx": OUTLET,
        "app/dash.tsx": "export const loader = () => null;",
    }
    expected = {
        "/": "home",
        "/about": "about",
        "/login": "login",
        "/concerts": "concerts",
        "/concerts/oslo": "city",
        "/concerts/trending": "trending",
        "/dash": "stats",
        "/dash/set": "set",
        "/dash/en/set": "set",
        "/docs/a": "docs",
        "/x/y": "pair",
        "/admin/users": "admin/users",
    }
    check(tmp_path, FRAMEWORK | files, expected, "app/{}.tsx")
    assert shown(tmp_path, None, "#shell > main > section > h1") == [
        f"app/{name}.tsx" for name in ("city", "login", "trending")
    ]
    assert shown(tmp_path, "/about", "section") == []
    assert shown(tmp_path, "/about", "#shell > pre") == ["app/root.tsx"]
    found = Project(tmp_path).owner("h1", url="/about")
    assert [(each.property, each.value, each.certain) for each in found.winners] == [("color", "red", True)]
    assert Project(tmp_path).locate({"selector": "h1", "url": "/login"}).status == "exact"


@pytest.mark.parametrize(
    "files",
    [
        {"app/routes.ts": 'import { flatRoutes } from "@react-router/fs-routes"; export default flatRoutes();'},
        {"app/routes.ts": 'import * as fs from "@react-router/fs-routes"; export default [...(await fs.flatRoutes())]'},
        {"package.json": '{"devDependencies": {"@remix-run/dev": "2"}}'},
    ],
)
def test_flat_routes(tmp_path, files):
    expected = {
        "/": "_index",
        "/concerts": "concerts._index",
        "/concerts/oslo": "concerts.$city",
        "/concerts/mine": "concerts_.mine",
        "/login": "_auth.login",
        "/shop": "($lang).shop",
        "/en/shop": "($lang).shop",
        "/files/a/b": "files.$",
        "/sitemap.xml": "sitemap[.]xml",
        "/app/team": "app.team/route",
    }
    layouts = {"app/routes/concerts.tsx": OUTLET, "app/routes/_auth.tsx": OUTLET}
    check(tmp_path, FRAMEWORK | layouts | files, expected, "app/routes/{}.tsx")
    inside = [f"app/routes/{name}.tsx" for name in ("_auth.login", "concerts.$city", "concerts._index")]
    assert shown(tmp_path, None, "section h1") == inside


def test_another_app_directory_an_unknown_route_and_a_change(tmp_path):
    config = 'import { layout, route } from "@react-router/dev/routes"; import more from "x"; export default [%s];'
    files = {name.replace("app/", "src/"): text for name, text in FRAMEWORK.items()} | {
        "react-router.config.ts": 'export default { appDirectory: "src" };',
        "src/routes.ts": config % 'route("a", "a.tsx"), route("b", "b.tsx"), layout("shell.tsx", more())',
        "src/shell.tsx": OUTLET,
    }
    check(tmp_path, files, {"/a": "a", "/b": "b"}, "src/{}.tsx")
    project = Project(tmp_path)
    assert [each.file for each in project.owner("section, h1", url="/a").elements] == ["src/a.tsx", "src/shell.tsx"]
    write_project(tmp_path, {"src/routes.ts": config % 'route("a", "b.tsx"), route("b", "a.tsx")'})
    assert [each.file for each in project.owner("h1", url="/a").elements] == ["src/b.tsx"]
