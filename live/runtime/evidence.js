// Describe an element so that the graph can find its source.
// Invariant: the text is a dom-snapshot, in which a single `…` line stands for content that was left out.
// Nothing that the user typed is in it.

import { childrenOf, HOST_TAG, lineage } from "./dom.js";
import { componentName, hintFor } from "./react.js";
import { call } from "./transport.js";
import { typedContent } from "./typed.js";

const OPAQUE_TAGS = new Set(["script", "style", "noscript"]);
const OWN_ATTRIBUTES = /^(data-ds-(ref|component-ref|component-preview)|contenteditable|data-(gdd|scopekit)-.*)$/;
const MAX_VALUE = 2000;
// How many elements of a subtree are described: the target's, a near sibling's, and a sibling's further up.
const BUDGET = { target: 60, sibling: 12, distant: 4 };
const NEAR_HOPS = 4;
const NEAR_SIBLINGS = 6;

export const settings = { hints: true };

const collapse = (text) => text.replace(/\s+/g, " ").trim();
const nodesOf = (element) => [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes];

function openingTag(element, typed) {
  const pairs = [...element.attributes].filter((pair) => !OWN_ATTRIBUTES.test(pair.name) && !typed.inAttribute(pair));
  const component = componentName(element);
  if (component) pairs.push({ name: "data-react-component", value: component });
  const quoted = (value) => value.slice(0, MAX_VALUE).replaceAll('"', "&quot;").replace(/[\r\n]/g, " ");
  return `<${element.localName.toLowerCase()}${pairs.map(({ name, value }) => ` ${name}="${quoted(value)}"`).join("")}>`;
}

function describe(root, isOpen) {
  const typed = typedContent();
  const lines = [];
  const isText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();

  function isCut(element) {
    if (OPAQUE_TAGS.has(element.localName)) return element.firstChild;
    if (childrenOf(element).length) return !isOpen(element);
    return nodesOf(element).some((node) => isText(node) && typed.inText(node));
  }

  function write(element, indent) {
    lines.push(indent + openingTag(element, typed));
    if (isCut(element)) {
      lines.push(`${indent}  …`);
    } else {
      for (const node of nodesOf(element)) {
        if (node.nodeType === Node.ELEMENT_NODE && node.localName !== HOST_TAG) write(node, `${indent}  `);
        else if (isText(node) && !typed.inText(node)) lines.push(`${indent}  ${collapse(node.data)}`);
      }
    }
    lines.push(`${indent}</${element.localName.toLowerCase()}>`);
  }

  write(root, "");
  return lines.join("\n");
}

export function snapshot(root = document.body) {
  return describe(root, () => true);
}

/** Open a subtree level by level, while whole sets of children fit the budget. */
function openWithin(element, budget, open) {
  const queue = [element];
  for (const next of queue) {
    const children = childrenOf(next);
    if (children.length > budget) continue;
    budget -= children.length;
    open.add(next);
    queue.push(...children);
  }
}

/** The element's indices among element children, from <body>. */
export function pathOf(element) {
  const chain = lineage(element);
  return chain.slice(1).map((hop, index) => childrenOf(chain[index]).indexOf(hop));
}

/** The page's path, with the route of a hash router. */
export function pageUrl() {
  return location.pathname + (location.hash.startsWith("#/") ? location.hash : "");
}

export async function evidenceFor(element) {
  const chain = lineage(element);
  const path = pathOf(element);
  const open = new Set(chain.slice(0, -1));
  for (const [hop, position] of path.entries()) {
    const budget = path.length - hop <= NEAR_HOPS ? BUDGET.sibling : BUDGET.distant;
    for (const [index, sibling] of childrenOf(chain[hop]).entries()) {
      if (index !== position && Math.abs(index - position) <= NEAR_SIBLINGS) openWithin(sibling, budget, open);
    }
  }
  openWithin(element, BUDGET.target, open);
  const dom = describe(chain[0], (hop) => open.has(hop));
  const hint = settings.hints ? await hintFor(element) : null;
  return { url: pageUrl(), dom, path: path.join("."), ...(hint && { hint }) };
}

/** {status, file, line, column, component}; only `status` when no source was found. */
export async function ownerOf(element) {
  return call("owner", { evidence: await evidenceFor(element) });
}
