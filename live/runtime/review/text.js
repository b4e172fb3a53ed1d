// Show other text in an element, and still know what the app put there.
// Invariant: only the data of text nodes changes, so child elements and the framework's own nodes stay.

import { childrenOf } from "../dom.js";
import { typedContent } from "../typed.js";

const LABEL_CHARACTERS = 60;

const originals = new Map();
// The app may write the very text that is shown, as it does after a promotion. That text is then its own.
const appWrites = new MutationObserver(forget);

function forget(records) {
  for (const { target } of records) originals.delete(target);
}

export const collapse = (text) => text.replace(/\s+/g, " ").trim();
const sourceData = (node) => originals.get(node) ?? node.data;

const isUnspoken = (node) => node.parentElement.matches("textarea, style, script");

/** An element's text as the app rendered it, up to `limit` characters. */
export function sourceText(element, limit, skips = isUnspoken) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  while (text.length < limit && walker.nextNode()) {
    const part = collapse(sourceData(walker.currentNode));
    if (part && !skips(walker.currentNode)) text += ` ${part}`;
  }
  return text.trim().slice(0, limit);
}

/** What an element is called in lists and files, which is never what the user typed into the app. */
export function labelOf(element) {
  const typed = typedContent();
  return sourceText(element, LABEL_CHARACTERS, (node) => isUnspoken(node) || typed.inText(node));
}

/** The element's own text nodes, in groups that no child element splits. */
export function textRuns(element) {
  const runs = [[]];
  for (const node of element.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) runs.at(-1).push(node);
    else if (node.nodeType === Node.ELEMENT_NODE) runs.push([]);
  }
  return runs.filter((run) => run.some((node) => sourceData(node).trim()));
}

export const runText = (run) => collapse(run.map(sourceData).join(""));

/** The element whose own text is all that `element` says, if there is one. */
export function textHolder(element) {
  if (element.matches("textarea, select, style, script")) return null;
  if (textRuns(element).length) return element;
  const speaking = childrenOf(element).filter((child) => sourceText(child, 1));
  return speaking.length === 1 ? textHolder(speaking[0]) : null;
}

function write(wanted) {
  forget(appWrites.takeRecords());
  appWrites.disconnect();
  for (const [node, data] of originals) {
    if (wanted.has(node)) continue;
    node.data = data;
    originals.delete(node);
  }
  for (const [node, data] of wanted) {
    originals.set(node, sourceData(node));
    if (node.data !== data) node.data = data;
    appWrites.observe(node, { characterData: true });
  }
}

/** Show these texts, by element, and put back every other. */
export function showTexts(texts) {
  const wanted = new Map();
  for (const [element, text] of texts) {
    const [run, ...others] = textRuns(element);
    if (!run || others.length) continue;
    const whole = run.map(sourceData).join("");
    for (const node of run) wanted.set(node, node === run[0] ? whole.replace(/\S(.*\S)?/s, () => text) : "");
  }
  write(wanted);
}

/** Call `read` while the page holds the app's own text, which is what the source can be matched with. */
export function withSourceText(read) {
  forget(appWrites.takeRecords());
  const shown = new Map([...originals.keys()].map((node) => [node, node.data]));
  write(new Map());
  try {
    return read();
  } finally {
    write(shown);
  }
}
