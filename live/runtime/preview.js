// Show a style or text change without writing it.
// Invariant: no node that the framework owns is replaced, and undoing leaves the element as it was.

import { cssName } from "./dom.js";

const MARK = "data-scopekit-preview";
let lastMark = 0;

function previewStyle(element, style) {
  const mark = `${MARK}-${++lastMark}`;
  const sheet = new CSSStyleSheet();
  // Three ids outrank the page's own important rules; values go through the CSSOM, so none can leave the rule.
  sheet.insertRule(`[${mark}]:not(#a#b#c) {}`);
  for (const [name, value] of Object.entries(style)) {
    sheet.cssRules[0].style.setProperty(cssName(name), value ?? "revert-layer", "important");
  }
  const scope = element.getRootNode();
  scope.adoptedStyleSheets.push(sheet);
  element.setAttribute(mark, "");
  return () => {
    element.removeAttribute(mark);
    scope.adoptedStyleSheets = scope.adoptedStyleSheets.filter((adopted) => adopted !== sheet);
  };
}

/** The text nodes that make an element's text: its own, else those of its descendants. */
export function textNodes(element) {
  const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return own.length ? own : [...element.children].flatMap(textNodes);
}

function previewText(element, text) {
  const nodes = textNodes(element);
  if (!nodes.length) {
    const added = element.appendChild(document.createTextNode(text));
    return () => added.remove();
  }
  const before = nodes.map((node) => node.data);
  const shown = before.map((data, index) => (index ? "" : data.replace(/\S(.*\S)?/s, () => text)));
  for (const [index, node] of nodes.entries()) node.data = shown[index];
  return () => {
    // Text that the app has changed since is newer than ours.
    for (const [index, node] of nodes.entries()) if (node.data === shown[index]) node.data = before[index];
  };
}

/** Returns a function that undoes the preview. With `keepText`, it leaves text that source now says too. */
export function preview(element, { style, text }) {
  const undoStyle = style && Object.keys(style).length ? previewStyle(element, style) : null;
  const undoText = typeof text === "string" ? previewText(element, text) : null;
  return ({ keepText = false } = {}) => {
    undoStyle?.();
    if (!keepText) undoText?.();
  };
}
