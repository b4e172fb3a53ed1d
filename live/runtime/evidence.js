// Describe an element so that the graph can find its source.
// Invariant: the text is a dom-snapshot, in which a single `…` line stands for children that were left out.

import { childrenOf, HOST_TAG, lineage } from "./dom.js";
import { componentName, hintFor } from "./react.js";
import { call } from "./transport.js";

const OPAQUE_TAGS = new Set(["script", "style", "noscript", "textarea"]);
// React mirrors what the user types into the `value` attribute, and into a textarea's text.
const TYPED_INTO = "input:not([type=button], [type=submit], [type=reset], [type=checkbox], [type=radio])";
const OWN_ATTRIBUTES = /^(data-ds-(ref|component-ref|component-preview)|contenteditable|data-(gdd|scopekit)-.*)$/;
const MAX_VALUE = 2000;
// How many elements of a subtree are described: the target's, a near sibling's, and a sibling's further up.
const BUDGET = { target: 60, sibling: 12, distant: 4 };
const NEAR_HOPS = 4;
const NEAR_SIBLINGS = 6;

export const settings = { hints: true };

const collapse = (text) => text.replace(/\s+/g, " ").trim();
const nodesOf = (element) => [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes];

function openingTag(element) {
  const isPrivate = (name) => name === "value" && element.matches(TYPED_INTO);
  const pairs = [...element.attributes].filter(({ name }) => !OWN_ATTRIBUTES.test(name) && !isPrivate(name));
  const component = componentName(element);
  if (component) pairs.push({ name: "data-react-component", value: component });
  const quoted = (value) => value.slice(0, MAX_VALUE).replaceAll('"', "&quot;").replace(/[\r\n]/g, " ");
  return `<${element.localName.toLowerCase()}${pairs.map(({ name, value }) => ` ${name}="${quoted(value)}"`).join("")}>`;
}

function write(element, depth, lines, isOpen) {
  const indent = "  ".repeat(depth);
  lines.push(indent + openingTag(element));
  const opaque = OPAQUE_TAGS.has(element.localName);
  if (opaque ? element.firstChild : !isOpen(element) && childrenOf(element).length) {
    lines.push(`${indent}  …`);
  } else {
    for (const node of nodesOf(element)) {
      if (node.nodeType === Node.ELEMENT_NODE && node.localName !== HOST_TAG) write(node, depth + 1, lines, isOpen);
      else if (node.nodeType === Node.TEXT_NODE && collapse(node.data)) lines.push(`${indent}  ${collapse(node.data)}`);
    }
  }
  lines.push(`${indent}</${element.localName.toLowerCase()}>`);
  return lines;
}

export function snapshot(root = document.body) {
  return write(root, 0, [], () => true).join("\n");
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

export function elementAtPath(path) {
  return path.reduce((parent, index) => parent && childrenOf(parent)[index], document.body) ?? null;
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
  const dom = write(chain[0], 0, [], (hop) => open.has(hop)).join("\n");
  const hint = settings.hints ? await hintFor(element) : null;
  return { url: pageUrl(), dom, path: path.join("."), ...(hint && { hint }) };
}

/** {status, file, line, column, component}; only `status` when no source was found. */
export async function ownerOf(element) {
  return call("owner", { evidence: await evidenceFor(element) });
}
