"""A small seeded React app, random edits to it, and files that have nothing to do with it."""

import re

from tests.support.projects import split_files

PAGES = ("Home", "Shop", "About")
WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath")

SHARED = """
    // file: package.json
    {"dependencies": {"react": "19.0.0", "react-dom": "19.0.0", "react-router-dom": "7.0.0"}}
    // file: tsconfig.json
    {"compilerOptions": {"baseUrl": ".", "paths": {"@kit": ["src/ui/index.js"], "@/*": ["src/*"]}}}
    // file: index.html
    <html><body><div id="root"></div><script type="module" src="/src/main.jsx"></script></body></html>
    // file: src/main.jsx
    import { createRoot } from "react-dom/client";
    import "./app.css";
    import App from "./App";
    createRoot(document.getElementById("root")).render(<App />);
    // file: src/App.jsx
    import { BrowserRouter, Route, Routes } from "react-router-dom";
    import Home from "./pages/Home";
    import Shop from "./pages/Shop";
    import About from "./pages/About";
    export default function App() {
      return (
        <BrowserRouter>
          <Routes>
            <Route path="/home" element={<Home />} />
            <Route path="/shop" element={<Shop />} />
            <Route path="/about" element={<About />} />
          </Routes>
        </BrowserRouter>
      );
    }
    // file: src/constants.js
    export const TITLE = "Welcome";
    export const ACCENT = "accent";
    export const ROWS = ["First", "Second"];
    // file: src/app.css
    :root { --ink: black; }
    .card { color: var(--ink); }
    .card .button { color: blue; }
    .button { padding: 4px; }
    .accent { color: green; }
    .rows > li { margin: 2px; }
    .amber, .birch, .cedar { color: var(--ink); }
    // file: src/ui/index.js
    export { Button } from "./Button";
    export * from "./Card";
    export { default as List } from "./List";
    // file: src/ui/Button.jsx
    export function Button({ label, className, ...rest }) {
      return <button className={`button ${className}`} {...rest}>{label}</button>;
    }
    // file: src/ui/Card.jsx
    import styles from "./Card.module.css";
    export const Card = ({ title, children }) => (
      <section className="card">
        <h2 className={styles.heading}>{title}</h2>
        {children}
      </section>
    );
    // file: src/ui/Card.module.css
    .heading { color: var(--ink); }
    // file: src/ui/List.jsx
    export default function List({ items }) {
      return <ul className="rows">{items.map((item) => <li key={item}>{item}</li>)}</ul>;
    }
    // file: src/plain/index.js
    export { Button } from "./Button";
    export { Card, List } from "../ui";
    // file: src/plain/Button.jsx
    export const Button = ({ label }) => <a className="button plain">{label}</a>;
"""

PAGE = """\
import {{ Button, Card, List }} from "{kit}";
import {{ ACCENT, ROWS, TITLE }} from "@/constants";
export default function {name}() {{
  return (
    <main className="{name}-page">
      <h1 className={{ACCENT}}>{{TITLE}}</h1>
{body}
    </main>
  );
}}
"""


def block(random, depth=0):
    """Lines of JSX, and the DOM that they make as (tag, classes, text or children)."""
    word, text = random.choice(WORDS), f"{random.choice(WORDS).title()} {random.randrange(9)}"
    kind = random.choice(("button", "note", "list") if depth > 1 else ("button", "note", "list", "card", "card"))
    if kind == "button":
        return [f'<Button label="{text}" className="{word}" />'], ("button", f"button {word}", text)
    if kind == "note":
        return [f'<p className="{word}">{text}</p>'], ("p", word, text)
    if kind == "list":
        return ["<List items={ROWS} />"], ("ul", "rows", [("li", "", "First"), ("li", "", "Second")])
    inside = [block(random, depth + 1) for _ in range(2)]
    lines = [f'<Card title="{text}">', *(f"  {line}" for lines, _ in inside for line in lines), "</Card>"]
    return lines, ("section", "card", [("h2", "_heading_1x2y3_1", text), *(dom for _, dom in inside)])


def random_app(random):
    """The app's files, and the DOM at each of its URLs."""
    files, pages = split_files(SHARED), {}
    for name, kit in zip(PAGES, ("@kit", "../ui", "@/ui"), strict=True):
        blocks = [block(random) for _ in range(4)]
        lines = [line for lines, _ in blocks for line in lines]
        lines += ['<Button label="Next" className="next" />', '<p className="end">The end</p>']
        ending = [("button", "button next", "Next"), ("p", "end", "The end")]
        body = "\n".join(f"      {line}" for line in lines)
        files[f"src/pages/{name}.jsx"] = PAGE.format(name=name, kit=kit, body=body)
        children = [("h1", "accent", "Welcome"), *(dom for _, dom in blocks), *ending]
        pages[f"/{name.lower()}"] = ("main", f"{name}-page", children)
    return files, pages


def unrelated_files(random, count):
    """Components, sheets and constants that use each other, and share only tags with the app."""
    files = {}
    for number in range(count // 3):
        folder, tag = f"src/other{number % 7}", random.choice(("p", "button", "section", "li", "h2"))
        used = random.randrange(number) if number else None
        files[f"{folder}/zone{number}.css"] = f".zone{number} {{ --zone{number}: 1px; top: var(--zone{number}); }}\n"
        files[f"{folder}/words{number}.js"] = f'export const WORDS{number} = "Quux {number}x";\n'
        files[f"{folder}/Zone{number}.jsx"] = "".join(
            [
                f'import "./zone{number}.css";\nimport {{ WORDS{number} }} from "./words{number}";\n',
                f'import {{ Zone{used} }} from "@/other{used % 7}/Zone{used}";\n' if number else "",
                # Wrapped, because an `li` at the root of an unused component might be any list's child.
                f'export const Zone{number} = () => <div className="around{number}">',
                f'<{tag} className="zone{number}">{{WORDS{number}}}',
                f"<Zone{used} />" if number else "",
                f"</{tag}></div>;\n",
            ]
        )
    return files


def _replace(pattern, replacement):
    """An edit of one match, in any file. In `replacement`, WORD stands for a random word."""

    def edit(random, files):
        found = [(path, match) for path, text in sorted(files.items()) for match in re.finditer(pattern, text)]
        if found:
            path, match = random.choice(found)
            new = match.expand(replacement).replace("WORD", random.choice(WORDS))
            files[path] = files[path][: match.start()] + new + files[path][match.end() :]

    return edit


def _swap(path, one, other):
    def edit(_, files):
        text = files[path]
        files[path] = text.replace(one, other) if one in text else text.replace(other, one)

    return edit


def _add_file(random, files):
    name = f"Extra{len(files)}"
    files[f"src/extra/{name}.jsx"] = (
        f'import {{ Button }} from "@kit";\n'
        f'export const {name} = () => <Button label="Next" className="{random.choice(WORDS)}" />;\n'
    )


def _shadow_file(_, files):
    """A file wins over the folder of its name, though no importer changes."""
    files["src/ui.js"] = (
        'export { Button } from "./plain/Button";\nexport * from "./ui/Card";\nexport const List = "ol";\n'
    )


def _delete_file(random, files):
    del files[random.choice([path for path in sorted(files) if re.search(r"/(pages|extra)/|module|/List", path)])]


def _rename_file(random, files):
    old = random.choice([path for path in sorted(files) if re.fullmatch(r"src/ui/\w+\.jsx", path)])
    name = old.removeprefix("src/ui/").removesuffix(".jsx")
    files[f"src/ui/{name}2.jsx"] = files.pop(old)
    files["src/ui/index.js"] = files["src/ui/index.js"].replace(f'"./{name}"', f'"./{name}2"')


EDITS = {
    "change a class": _replace(r'className="[\w-]+"', 'className="WORD"'),
    "change a text": _replace(r">[\w ]+</p>", ">WORD</p>"),
    "change a prop": _replace(r'(label|title)="[^"]*"', r'\1="WORD"'),
    "add a use": _replace(r"( +)</(main|Card)>", r'\1  <Button label="Next" className="WORD" />\n\g<0>'),
    "remove a use": _replace(r" +<(Button|List) .*/>\n", ""),
    "move every line": _replace(r"\Aimport|\Aexport", r"\n\g<0>"),
    "change a route": _replace(r'path="/\w+"', 'path="/WORD"'),
    "change a constant": _replace(r'(TITLE = |ACCENT = |ROWS = \[)"\w+"', r'\1"WORD"'),
    "change a rule's selector": _replace(r"(?m)^\.\w+", ".WORD"),
    "change a rule's value": _replace(r"color: [^;]+;", "color: var(--WORD);"),
    "change a barrel": _swap("src/ui/index.js", '"./Button', '"../plain/Button'),
    "change an alias": _swap("tsconfig.json", "src/ui/index.js", "src/plain/index.js"),
    "add a file": _add_file,
    "shadow a file": _shadow_file,
    "delete a file": _delete_file,
    "rename a file": _rename_file,
}
