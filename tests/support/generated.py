"""A seeded app with the shape of a product: deep, wide reuse of a few hundred components.

Invariant: a seed fixes every byte. Each component shows one of several branches, chosen by a number that only the
running page knows, so a page stays moderate while the instances that the source allows run into millions.
"""

import random
from itertools import product
from typing import NamedTuple

from tests.support.projects import EXAMPLES, write_project

LEVELS = (12, 24, 36, 42, 48, 48, 42, 36)  # Components at each level, from the pages down.
ROUTES = ("orders", "people", "billing", "reports", "assets", "settings")
_TOPICS = "Account Audit Budget Client Contract Delivery Device Invoice Member Offer Payment Plan Quota Refund Region"
_FORMS = "Bar Board Brief Chart Editor Feed Filter Form Grid Group List Log Menu Notes Panel Picker Row Sheet Tile View"
_VERBS = "Approve Archive Assign Compare Copy Export Merge Pause Print Renew Review Share"

_LEAVES = {
    "Avatar": '({ name }) => <span className="avatar">{name[0]}</span>',
    "Badge": '({ tone = "plain", children }) => <span className={`badge badge-${tone}`}>{children}</span>',
    "Box": '({ className, children }) => <div className={cx("box", className)}>{children}</div>',
    "Button": """({ icon, className, children, ...rest }) => (
  <button type="button" className={cx("button", className)} {...rest}>
    {icon && <Icon name={icon} />}
    <span className="button-label">{children}</span>
  </button>
)""",
    "Card": """({ title, className, children }) => (
  <Box className={cx("card", className)}>
    <Heading>{title}</Heading>
    <div className="card-body">{children}</div>
  </Box>
)""",
    "Field": """({ label, name }) => (
  <label className="field">
    <Text>{label}</Text>
    <input className="field-input" name={name} />
  </label>
)""",
    "Heading": '({ children }) => <h3 className="heading">{children}</h3>',
    "Icon": "({ name }) => <i className={`icon icon-${name}`} />",
    "Stack": '({ className, children }) => <div className={cx("stack", className)}>{children}</div>',
    "Text": '({ className, children }) => <span className={cx("text", className)}>{children}</span>',
}

_FIXED = {
    "package.json": '{"type": "module", "dependencies": {"react": "*", "react-dom": "*", "react-router": "*"}}\n',
    "src/cx.js": 'export const cx = (...names) => names.filter(Boolean).join(" ");\n',
    "src/records.js": """
        export const rows = JSON.parse('[{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}]');
        export const firstTurn = () => [...location.pathname].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
        export const nextTurn = (turn, salt) => (turn * 31 + salt) % 1009;
    """,
    "src/app.css": """
        .stack { display: flex; flex-wrap: wrap; gap: 4px; }
        .card { border: 1px solid #ccc; }
        .card .heading { margin: 0; }
        .icon { display: inline-block; width: 12px; height: 12px; }
        .button > .icon { margin-right: 4px; }
    """,
    "src/main.jsx": """
        import { createRoot } from "react-dom/client";
        import { BrowserRouter } from "react-router";
        import { App } from "./App";
        import "./app.css";

        createRoot(document.getElementById("root")).render(
          <BrowserRouter>
            <App />
          </BrowserRouter>,
        );
    """,
}


class _Component(NamedTuple):
    topic: str
    form: str

    @property
    def name(self):
        return self.topic + self.form

    @property
    def slug(self):
        return f"{self.topic}-{self.form}".lower()


def _used(names, source):
    return ", ".join(name for name in names if f"<{name} " in source or f"<{name}>" in source)


def _leaf(name, source):
    imports = [f'import {{ {other} }} from "./{other}";\n' for other in _LEAVES if _used([other], source)]
    helper = 'import { cx } from "../cx";\n' if "cx(" in source else ""
    return f"{helper}{''.join(imports)}\nexport const {name} = {source};\n"


def _content(rng, own):
    verb, topic = rng.choice(_VERBS.split()), own.topic.lower()
    return rng.choice(
        [
            f'<Button icon="{verb.lower()}">{verb} {topic}</Button>',
            f'<Button className="{own.slug}-action">{verb}</Button>',
            f'<Badge tone="{rng.choice(["good", "bad"])}">{own.topic} {own.form.lower()}</Badge>',
            f'<Field label="{own.topic} name" name="{own.slug}" />',
            f"<Text>{verb} each {topic} in the {own.form.lower()}</Text>",
            f'<p className="hint">{verb} this {topic} first.</p>',
            f"""<ul className="{own.slug}-rows">
        {{rows.map((row) => (
          <li key={{row.id}}>
            <Avatar name={{row.name}} />
            <Text>{{row.name}}</Text>
          </li>
        ))}}
      </ul>""",
        ]
    )


def _call(rng, own, callee):
    props = f"turn={{nextTurn(turn, {rng.randrange(1000)})}}"
    if rng.random() < 0.4:
        props += f' className="{own.slug}-part"'
    if rng.random() < 0.3:
        return f"<{callee.name} {props}><Text>From the {own.slug}</Text></{callee.name}>"
    return f"<{callee.name} {props} />"


def _component(rng, own, callees, below):
    classes = f'className={{cx("{own.slug}", className)}}'
    tag, props = rng.choice(
        [("section", ""), ("div", ""), ("Box", ""), ("Stack", ""), ("Card", f' title="{own.topic} {own.form}"')]
    )
    body = [_content(rng, own) for _ in range(rng.randint(1, 2))]
    body += [
        f"{{turn % {len(callees)} === {branch} && {_call(rng, own, callee)}}}" for branch, callee in enumerate(callees)
    ]
    if callees and rng.random() < 0.3:
        body.append(_call(rng, own, rng.choice(callees)))
    body.insert(rng.randint(0, len(body)), "{children}")
    markup = "\n      ".join([f"    <{tag} {classes}{props}>", *body]) + f"\n    </{tag}>"
    records = ", ".join(name for name in ("nextTurn", "rows") if name in markup)
    imports = {"../../cx": "cx", "../../records": records, "../../ui": _used(_LEAVES, markup)}
    imports[f"../{below}"] = ", ".join(callee.name for callee in callees)
    head = "".join(f'import {{ {names} }} from "{source}";\n' for source, names in imports.items() if names)
    return f"{head}\nexport function {own.name}({{ turn, className, children }}) {{\n  return (\n{markup}\n  );\n}}\n"


def _page(route, callees):
    calls = "".join(f"      <{each.name} turn={{firstTurn() + {index}}} />\n" for index, each in enumerate(callees))
    return (
        f'import {{ {", ".join(each.name for each in callees)} }} from "../features";\n'
        'import { firstTurn } from "../records";\n\n'
        f"export default function {route.title()}Page() {{\n  return (\n"
        f'    <main className="{route}-page">\n      <h1>{route.title()}</h1>\n{calls}    </main>\n  );\n}}\n'
    )


def _app():
    imports = "".join(f'import {route.title()}Page from "./pages/{route}";\n' for route in ROUTES)
    links = "".join(f'        <Link to="/{route}">{route.title()}</Link>\n' for route in ROUTES)
    routes = "".join(f'        <Route path="/{route}" element={{<{route.title()}Page />}} />\n' for route in ROUTES)
    return (
        f'import {{ Link, Route, Routes }} from "react-router";\n{imports}\nexport function App() {{\n  return (\n'
        f'    <div className="shell">\n      <nav>\n{links}      </nav>\n      <Routes>\n{routes}      </Routes>\n'
        "    </div>\n  );\n}\n"
    )


def write_generated_app(root, seed=1):
    """Write the app under `root`, ready for Vite, and return `root`. It has a page for each of `ROUTES`."""
    rng = random.Random(seed)
    unused = [_Component(*pair) for pair in product(_TOPICS.split(), _FORMS.split())]
    rng.shuffle(unused)
    levels = [[unused.pop() for _ in range(count)] for count in LEVELS]
    files = {**_FIXED, "src/App.jsx": _app()}
    files |= {name: (EXAMPLES / "trails" / name).read_bytes() for name in ("index.html", "vite.config.js")}
    files |= {f"src/ui/{name}.jsx": _leaf(name, source) for name, source in _LEAVES.items()}
    files["src/ui/index.js"] = "".join(f'export * from "./{name}";\n' for name in _LEAVES)
    files["src/features/index.js"] = "".join(f'export * from "./level{depth}";\n' for depth in range(len(levels)))
    for depth, (level, below) in enumerate(zip(levels, [*levels[1:], []], strict=True)):
        folder = f"src/features/level{depth}"
        files[f"{folder}/index.js"] = "".join(f'export {{ {each.name} }} from "./{each.name}";\n' for each in level)
        for index, own in enumerate(level):
            # Dealt out first, so that every component has a caller.
            callees = below[index :: len(level)]
            others = [each for each in below if each not in callees]
            callees += rng.sample(others, min(len(others), 4 - len(callees)))
            files[f"{folder}/{own.name}.jsx"] = _component(rng, own, callees, f"level{depth + 1}")
    for index, route in enumerate(ROUTES):
        dealt = levels[0][index :: len(ROUTES)]
        shared = rng.choice([each for each in levels[0] if each not in dealt])
        files[f"src/pages/{route}.jsx"] = _page(route, [*dealt, shared])
    return write_project(root, files)
