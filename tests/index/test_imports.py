import pytest

from scopekit.graph.index.index import Index
from scopekit.graph.project import Graph
from scopekit.graph.resolve.imports import Resolver
from tests.support.projects import run_cli, write_project


def check(root, files, importer, answers):
    """Each specifier leads to its answer. The answers' files are made, empty, unless they are given."""
    write_project(root, dict.fromkeys([importer, *filter(None, answers.values())], "") | files)
    resolver = Resolver(Index(str(root)))
    assert {specifier: resolver.resolve(importer, specifier) for specifier in answers} == answers


def test_relative_imports(tmp_path):
    answers = {
        "./Button": "src/ui/Button.tsx",
        "./Button.js": "src/ui/Button.tsx",
        "./Card": "src/ui/Card/index.jsx",
        "./a.module.css?inline": "src/ui/a.module.css",
        "./data.json": "src/ui/data.json",
        "./user.service": "src/ui/user.service.ts",
        ".": "src/ui/index.ts",
        "..": "src/index.ts",
        "../ui": "src/ui.ts",
        "./button": None,
        "react": None,
        "Button": None,
        "https://example.com/Button": None,
        "../../node_modules/x": None,
    }
    check(tmp_path, {"node_modules/x/index.js": ""}, "src/ui/Page.tsx", answers)


MONOREPO = {
    "package.json": '{"workspaces": ["apps/*", "packages/**"]}',
    ".git/HEAD": "",
    "tsconfig.base.json": b"\xef\xbb\xbf{\r\n // Shared.\r\n"
    b'"compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"],},},\r\n}',
    "apps/shop/package.json": "{}",
    "apps/shop/tsconfig.json": '{"extends": "../../tsconfig.base"}',
    "apps/shop/src/Nav.tsx": "",
    "apps/admin/package.json": "{}",
    "apps/admin/tsconfig.json": '{"references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}',
    "apps/admin/tsconfig.node.json": '{"include": ["vite.config.ts"],'
    '"compilerOptions": {"paths": {"@/*": ["../shop/src/*"]}}}',
    "apps/admin/tsconfig.app.json": '{"include": ["src"], "compilerOptions": {/* c */ "paths": {"@/*": ["./src/*"]}}}',
    "packages/ui/package.json": """{"name": "@acme/ui", "exports": {
        ".": {"types": "./dist/main.d.ts", "import": "./dist/main.js"},
        "./parts/*": "./src/parts/*.tsx", "./theme.css": "./src/styles/theme.css"}}""",
    "packages/ui/dist/main.js": "",
    "packages/ui/src/main.ts": "",
}


@pytest.mark.parametrize("app", ["shop", "admin"])
def test_each_app_has_its_own_aliases_and_shares_the_workspace(tmp_path, app):
    answers = {
        "@/Nav": f"apps/{app}/src/Nav.tsx",
        "@acme/ui": "packages/ui/src/main.ts",
        "@acme/ui/parts/Tag": "packages/ui/src/parts/Tag.tsx",
        "@acme/other": None,
    }
    check(tmp_path, MONOREPO, f"apps/{app}/src/App.tsx", answers)
    answers = {"@/a.css": f"apps/{app}/src/a.css", "@acme/ui/theme.css": "packages/ui/src/styles/theme.css"}
    check(tmp_path, MONOREPO, f"apps/{app}/src/app.css", answers)


def test_a_workspace_above_the_root_is_followed(tmp_path):
    pnpm = {
        "package.json": "{}",
        "pnpm-workspace.yaml": "packages:\n  - 'apps/*' # Sites.\n  - packages/*\ncatalog:\n  a: 1",
    }
    resolver = Resolver(Index(str(write_project(tmp_path, MONOREPO | pnpm) / "apps/shop")))
    assert resolver.resolve("src/App.tsx", "@acme/ui") == "../../packages/ui/src/main.ts"
    assert resolver.resolve("src/App.tsx", "@/Nav") == "src/Nav.tsx"


def test_base_url_longest_pattern_package_imports_and_a_cycle_of_extends(tmp_path):
    files = {
        "jsconfig.json": '{"extends": ["./jsconfig.json", "@shared/config"], "compilerOptions": {"baseUrl": "src"}}',
        "node_modules/@shared/config/tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["*"],'
        '"~/ui/*": ["no/*", "kit/*"]}}}',
        "package.json": '{"imports": {"#lib/*": "./src/lib/*.js"}}',
        "src/ui/B.js": "",
    }
    answers = {"shared/A": "src/shared/A.js", "~/ui/B": "src/kit/B.js", "#lib/c": "src/lib/c.ts"}
    check(tmp_path, files, "src/App.js", answers)


@pytest.mark.parametrize(
    "config",
    [
        "export default {resolve: {alias: {'@': path.resolve(__dirname, './src')}}}",
        "export default {resolve: {alias: {'@': fileURLToPath(new URL('./src', import.meta.url))}}}",
        "const ROOT = path.dirname(fileURLToPath(import.meta.url));"
        "const alias = {'@/': `${ROOT}/src`}; export default {resolve: {alias}}",
        "const at = (p: string) => resolve(__dirname, p);"
        "export default {resolve: {alias: [{find: '@', replacement: at('src')}]}}",
        "export default {resolve: {alias: [{find: /^@\\/(.+)/, replacement: path.join(process.cwd(), 'src/$1')}]}}",
        "export default {resolve: {alias: {'@': '/src', other: process.env.X}}}",
    ],
)
def test_vite_aliases(tmp_path, config):
    check(tmp_path, {"web/vite.config.ts": config}, "web/src/a/App.tsx", {"@/Nav": "web/src/Nav.tsx", "@mui/Nav": None})


def test_webpack_module_folders_and_exact_aliases(tmp_path):
    config = """module.exports = {resolve: {
        modules: [path.join(__dirname, 'src'), 'node_modules'], alias: {kit$: __dirname + '/k.js'}}}"""
    check(
        tmp_path,
        {"webpack.config.js": config},
        "src/a/App.js",
        {"ui/B": "src/ui/B/index.jsx", "kit": "k.js", "kit/x": None},
    )


def test_sass_partials(tmp_path):
    answers = {
        "colours": "src/_colours.scss",
        "./base": "src/base/_index.scss",
        "~@/mix": "src/_mix.scss",
        "sass:math": None,
    }
    files = {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}', "src/colours.ts": ""}
    check(tmp_path, files, "src/app.scss", answers)


def test_addresses_in_a_document(tmp_path):
    answers = {
        "/src/main.tsx": "src/main.tsx",
        "/a.css?v=2": "public/a.css",
        "my%20b.css": "about/my b.css",
        "//cdn/a.css": None,
    }
    check(tmp_path, {}, "about/index.html", answers)


def test_python_modules(tmp_path):
    answers = {
        "shop.parts.card": "shop/parts/card.py",
        ".nav": "shop/pages/nav.py",
        "..parts": "shop/parts/__init__.py",
        "dash": None,
    }
    check(tmp_path, {}, "shop/pages/home.py", answers)


def test_a_file_reached_through_a_link_has_its_real_name(tmp_path):
    (tmp_path / "short").symlink_to("src/deep")
    check(tmp_path, {}, "App.tsx", {"./short/A": "src/deep/A.tsx"})


@pytest.mark.parametrize(
    "settings",
    [
        '{"compilerOptions": ',
        "[]",
        '{"extends": 1, "references": [3], "compilerOptions": {"paths": {"a": 1}}, "exports": 2}',
    ],
)
def test_broken_settings_do_not_stop_relative_imports(tmp_path, settings):
    check(
        tmp_path,
        dict.fromkeys(["tsconfig.json", "package.json", "vite.config.ts"], settings),
        "A.ts",
        {"./B": "B.ts", "a": None},
    )


def test_new_settings_and_new_files_are_picked_up_by_refresh(tmp_path):
    index = Index(str(write_project(tmp_path, {"a/Nav.tsx": "", "b/Nav.tsx": ""})))
    resolver = Resolver(index)
    assert resolver.resolve("App.tsx", "Nav") is None
    for folder in "ab":
        write_project(tmp_path, {"tsconfig.json": f'{{"compilerOptions": {{"baseUrl": "{folder}"}}}}'})
        assert index.refresh() == {"tsconfig.json"}
        assert resolver.resolve("App.tsx", "Nav") == f"{folder}/Nav.tsx"


def test_importers(tmp_path):
    files = {
        "apps/shop/src/App.tsx": 'import {Tag} from "@acme/ui"; import "./app.scss";'
        'const L = lazy(() => import(/* c */ "@/Nav"))',
        "apps/shop/src/Other.tsx": '// import Nav from "./Nav"',
        "apps/shop/src/app.scss": '@use "colours";',
        "apps/shop/src/_colours.scss": "",
        "apps/shop/src/index.ts": 'export * from "./Nav"',
        "apps/shop/src/a/b.ts": 'import {Nav} from ".."',
        "apps/admin/src/App.tsx": 'import Nav from "@/Nav"',
    }
    importers = Resolver(Index(str(write_project(tmp_path, MONOREPO | files)))).importers
    assert importers("apps/shop/src/Nav.tsx") == ["apps/shop/src/App.tsx", "apps/shop/src/index.ts"]
    assert importers("packages/ui/src/main.ts") == ["apps/shop/src/App.tsx"]
    assert importers("apps/shop/src/_colours.scss") == ["apps/shop/src/app.scss"]
    assert importers("apps/shop/src/index.ts") == ["apps/shop/src/a/b.ts"]


@pytest.mark.parametrize("barrel", ["ui/index.js", "ui/index.ts"])
def test_a_default_export_renamed_by_a_barrel_keeps_its_call_site(tmp_path, barrel):
    files = {
        "App.jsx": 'import { A } from "./ui";\nexport const App = () => <main><A kind="sale" /></main>;',
        barrel: 'export { default as A } from "./Tag";',
        "ui/Tag.jsx": "export default ({ kind }) => <b className={kind} />;",
    }
    (found,) = run_cli(write_project(tmp_path, files), "owner", "main > b.sale", "--json").json["elements"]
    assert (found["file"], found["certain"]) == ("ui/Tag.jsx", True)
    assert [(site["file"], site["line"]) for site in found["call_sites"]] == [("App.jsx", 2)]


def test_the_importers_of_some_exports_include_all_that_may_use_them(tmp_path):
    users = {
        "named.js": 'import { A } from "./ui";',
        "whole.js": 'import * as ui from "./ui"; ui[name];',
        "barrel.js": 'export * from "./ui";',
        "lazy.js": 'import("./ui");',
    }
    others = {"ui.js": "export const A = 1, B = 2;", "other.js": 'import { B } from "./ui";'}
    resolver = Resolver(Index(str(write_project(tmp_path, users | others))))
    assert Graph(str(tmp_path)).callers.possible_takers("ui.js", "A") == sorted(users)
    assert "other.js" in resolver.importers("ui.js")


def test_a_sheet_is_found_by_every_form_of_import_and_not_by_its_name_elsewhere(tmp_path):
    users = {
        "a/use.scss": '@use "../b/theme" as t;',
        "a/list.scss": "/* it's */ @import 'reset', '../b/theme';",
        "a/url.css": "@import url(../b/_theme.scss);",
        "a/composes.module.css": '.x { composes: y from "../b/_theme.scss"; }',
        "a/query.js": 'import "../b/_theme.scss?inline";',
        "b/bare.scss": '@forward "theme";',
    }
    others = {"b/_theme.scss": "", "c/_theme.scss": "", "c/own.scss": '@use "./theme";', "c/word.css": ".theme {}"}
    resolver = Resolver(Index(str(write_project(tmp_path, users | others))))
    assert resolver.likely_importers("b/_theme.scss") == resolver.importers("b/_theme.scss") == sorted(users)


@pytest.mark.parametrize("link", ["shared", ".hidden/shared", "ignored/shared"])
def test_an_importer_is_found_through_a_link(tmp_path, link):
    files = {".gitignore": "ignored", "ui/Tag.js": "export default 1;", "app.js": f'import "./{link}/Tag";'}
    root = write_project(tmp_path, files)
    (root / link).parent.mkdir(exist_ok=True)
    (root / link).symlink_to(root / "ui")
    assert Resolver(Index(str(root))).importers("ui/Tag.js") == ["app.js"]
