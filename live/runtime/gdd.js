// `window.__gddLive`, for agents that drive the page by evaluating JavaScript.
// Invariant: each swap starts from the original, and only a swap of markup ever moves the element's nodes.

import { h } from "./dom.js";
import { arm, last } from "./pick-tool.js";
import { preview } from "./preview.js";
import { VARIANT_ATTRIBUTE, variantOf } from "./report.js";
import { buildSelector } from "./selector.js";

const originals = new Map();

function swapMarkup(element, html) {
  const nodes = [...element.childNodes];
  // This is the one place where a string is parsed as markup; it comes from the caller's own script.
  const template = Object.assign(h("template"), { innerHTML: html });
  element.replaceChildren(template.content);
  return () => element.replaceChildren(...nodes);
}

function revert(element = last.element) {
  if (!element) return false;
  for (const undo of originals.get(element) ?? []) undo();
  originals.delete(element);
  element.removeAttribute(VARIANT_ATTRIBUTE);
  return true;
}

export const gddLive = {
  __installed: true,
  originals,
  buildSelector,
  revert,
  get picked() {
    return last.element;
  },
  get lastReport() {
    return last.report;
  },
  get picking() {
    return last.picking;
  },
  pick() {
    arm();
    return true;
  },
  getLastPick: () => last.report,
  currentVariant: (element = last.element) => variantOf(element),
  swapVariant({ n, style, html }, element = last.element) {
    if (!revert(element)) return null;
    originals.set(element, [preview(element, { style }), ...(typeof html === "string" ? [swapMarkup(element, html)] : [])]);
    element.setAttribute(VARIANT_ATTRIBUTE, n);
    return n;
  },
};
