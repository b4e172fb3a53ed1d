"""A small shop whose page has neighbours, shared rules, a token, a list and a shared component."""

from scopekit.graph.project import Graph
from scopekit.guard.derive import scope_for
from scopekit.transaction.change import Change
from tests.support.projects import position_of, write_project

SHOP = {
    "package.json": '{"dependencies": {"react": "19", "react-dom": "19", "clsx": "2", "styled-components": "6"}}\n',
    "index.html": '<body><div id="root"></div><script type="module" src="/src/main.jsx"></script></body>\n',
    "src/main.jsx": """
        import { createRoot } from "react-dom/client";
        import "./app.css";
        import { Page } from "./Page";
        createRoot(document.getElementById("root")).render(<Page />);
    """,
    "src/Page.jsx": """
        import { Button, Card } from "./ui";
        import { Price, Note } from "./styled";
        import { plans } from "./data";

        export function Page() {
          const year = 2030;
          return (
            <main className="page">
              <section className="hero">
                <span className="badge pill" title="né 🎉">New</span>
                <h1 className="title">Fish & Chips</h1>
                <Price>4</Price>
              </section>
              <Card heading="Menu" note="Fresh daily"><Note>One</Note></Card>
              <Card heading="Hours" note="Always"><Note>Two</Note></Card>
              <ul>{plans.map((plan) => <li className="plan" key={plan.name}>{plan.name}</li>)}</ul>
              <Button id="pay">Pay</Button>
              <Button id="back">Back</Button>
              <Footer year={year} />
            </main>
          );
        }

        function Footer({ year }) {
          return <footer className="footer"><span className="pill">{year}</span></footer>;
        }
    """,
    "src/ui.jsx": """
        export const Button = (props) => <button className="button" {...props} />;
        export const Card = ({ heading, note, children, className }) => (
          <article className={className}><h2>{heading}</h2><p>{note}</p>{children}</article>
        );
    """,
    "src/styled.js": """
        import styled from "styled-components";
        export const Price = styled.b`
          color: green;
        `;
        export const Note = styled.i`
          color: olive;
        `;
    """,
    "src/data.js": 'export const plans = [{ name: "Small" }, { name: "Large" }];\n',
    "src/auth.js": "export const admin = false;\n",
    "src/app.css": """
        :root { --brand: teal; }
        .hero { display: flex; gap: 4px; background: white; }
        .badge { color: var(--brand); gap: 4px; }
        .pill { border-radius: 9px; }
        .title { color: var(--brand); }
        .footer { margin: 1px; }
        .button { padding: 2px; }
    """,
}
PAGE, CSS = "src/Page.jsx", "src/app.css"
BADGE = {"selector": ".badge"}


def shop(folder, **more):
    return write_project(folder, SHOP | more)


def at(root, file, needle):
    return {"at": "{file}:{line}:{column}".format(**position_of(root, file, needle))}


def scope_in(root, *evidence):
    return scope_for(Graph(str(root)), list(evidence))


def changes_in(root, edits):
    """Each edit is (path, old, new). An `old` of "" appends or creates, and a `new` of None deletes the file."""
    changes = {}
    for path, old, new in edits:
        before = (root / path).read_bytes() if (root / path).exists() else None
        text = (changes[path].after if path in changes else before) or b""
        assert old.encode() in text, old
        after = None if new is None else text.replace(old.encode(), new.encode()) if old else text + new.encode()
        changes[path] = Change(path, before, after)
    return list(changes.values())


def write_edits(root, *edits):
    for path, _, after, *_ in changes_in(root, edits):
        if after is None:
            (root / path).unlink()
        else:
            (root / path).write_bytes(after)
