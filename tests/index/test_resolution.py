"""Imports lead where the project's bundler takes them."""

import json

import pytest

from scopekit import Project
from scopekit.graph.index.index import Index
from scopekit.graph.resolve.imports import Resolver
from tests.index.test_imports import check
from tests.support.projects import write_project


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({}, "real"),
        ({"vite.config.js": "export default {resolve: {conditions: ['mocked']}}"}, "mock"),
        ({"webpack.config.js": "module.exports = {resolve: {conditionNames: ['mocked', '...']}}"}, "mock"),
        (
            {"tsconfig.json": '{"extends": "./a"}', "a.json": '{"compilerOptions": {"customConditions": ["mocked"]}}'},
            "mock",
        ),
    ],
)
def test_a_condition_holds_only_if_it_is_turned_on(tmp_path, files, wanted):
    targets = {"mocked": "./mock.js", "production": "./mock.js", "node": "./mock.js", "default": "./real.js"}
    files = {**files, "package.json": json.dumps({"imports": {"#b": targets}}), "mock.js": "", "real.js": ""}
    check(tmp_path, files, "App.js", {"#b": f"{wanted}.js"})


@pytest.mark.parametrize(
    "config",
    [
        "export default {test: {alias: {'@': '/mocks'}}, resolve: {alias: {'@': '/src'}}}",
        "const shared = {'@': '/src'}; export default {resolve: {alias: {'@': '/mocks', ...shared}}}",
        "const shared = [{find: '@', replacement: '/src'}] as const; export default {resolve: {alias: [...shared]}}",
        "function at(a, b) { return path.resolve(__dirname, a, b); }"
        "export default {resolve: {alias: {'@': at('.', 'src')}}}",
        "function all() { const root = __dirname; return {'@': root + '/src'}; }"
        "export default {resolve: {alias: all()}}",
        "const to = (find, p) => ({find, replacement: resolve(p)});export default {resolve: {alias: [to('@', 'src')]}}",
        "export default {resolve: {alias: {...(isDev ? {'@': '/src'} : {})}}}",
        "export default {resolve: {alias: Object.assign({}, other, {'@': '/src'})}}",
        "config.resolve.alias['@'] = path.join(__dirname, 'src')",
        "const a = {...a, ...a}, f = (x) => f(x) + f(x); export default {alias: {'@': '/src', b: f('b'), ...a}}",
    ],
)
def test_aliases(tmp_path, config):
    check(tmp_path, {"vite.config.ts": config, "mocks/Nav.tsx": ""}, "src/App.tsx", {"@/Nav": "src/Nav.tsx"})


def test_the_alias_that_docusaurus_sets(tmp_path):
    check(tmp_path, {"site/docusaurus.config.js": ""}, "site/src/a/A.js", {"@site/src/B": "site/src/B.js"})


@pytest.mark.parametrize(
    "workspace",
    [
        {"package.json": '{"workspaces": ["{apps,libs}/{ui,w?b}"]}'},
        {"pnpm-workspace.yaml": "packages: ['{apps,libs}/*', other]"},
    ],
)
def test_braces_in_workspaces(tmp_path, workspace):
    files = {"libs/ui/package.json": '{"name": "ui"}', "apps/web/package.json": '{"imports": {"#ui": "ui"}}'}
    check(tmp_path, workspace | files, "apps/web/App.js", {"ui": "libs/ui/index.js", "#ui": "libs/ui/index.js"})


def test_the_browser_field(tmp_path):
    files = {
        "package.json": '{"workspaces": ["*"], "browser": {"./server.js": "./client.js", "disk": "./memory.js"}}',
        "ui/package.json": '{"name": "ui", "main": "node.js", "browser": "web.js"}',
        "ui/node.js": "",
        "server.js": "",
        "App.js": 'import "./server"; import "disk";',
    }
    check(tmp_path, files, "App.js", {"ui": "ui/web.js", "./server": "client.js", "disk": "memory.js"})
    resolver = Resolver(Index(str(tmp_path)))
    assert resolver.importers("client.js") == resolver.importers("memory.js") == ["App.js"]


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({}, ".tsx"),
        ({"vite.config.js": ""}, ".js"),
        ({"package.json": '{"devDependencies": {"vite": "^8"}}'}, ".js"),
        ({"vite.config.js": "export default {plugins: [a({extensions: ['.tsx']})]}"}, ".js"),
        ({"webpack.config.js": "module.exports = {resolve: {extensions: ['.jsx', '...']}}"}, ".jsx"),
    ],
)
def test_the_order_of_extensions(tmp_path, files, ending):
    twins = {name + each: "" for name in ("A", "b/index") for each in (".js", ".jsx", ".tsx")}
    check(tmp_path, files | twins, "App.js", {"./A": f"A{ending}", "./b": f"b/index{ending}"})


def test_lines_may_end_in_a_bare_carriage_return(tmp_path):
    files = {
        "App.jsx": b'import "./a.css"; // Styles.\rexport default () => (\r  <p className="a" />\r);\r',
        "a.css": b"b {}\r\r.a { color: red }\r",
    }
    project = Project(write_project(tmp_path, files))
    found = project.owner(".a")
    assert [(each.line, each.column) for each in (*found.elements, *found.rules)] == [(3, 3), (3, 1)]
    assert [each.line for each in project.impact("a.css:3").elements] == [3]
