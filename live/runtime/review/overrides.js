// Show overrides on the page, and save changes to them.
// Invariant: they are shown by the Design Space host's cascade, which is the one that promotion writes into source.

import { cssName } from "../dom.js";
import { snapshot } from "../evidence.js";
import { componentName } from "../react.js";
import { showError } from "../shell.js";
import { instancesOf } from "./instances.js";
import { elementOfRef, refOf, sighting } from "./refs.js";
import { attempt, send, state } from "./state.js";
import { showTexts } from "./text.js";
import { retrack, track } from "./tracking.js";

const MARK = "data-scopekit-override";
const MAX_SNAPSHOT_CHARACTERS = 4_000_000;

/** The element of each entry of `byRef`, or null while it is not on the page. */
export const bound = new Map();
// Changes that show but are not saved yet, by element.
const previews = new Map();
const sheet = new CSSStyleSheet();
let marked = new Map();
let written = "";
let saving = Promise.resolve();

export function savedRef(element) {
  return [...bound].findLast(([, found]) => found === element)?.[0];
}

export function savedEntry(element) {
  return state.overrides.byRef[savedRef(element)] ?? {};
}

function patched(entry, patch) {
  return { ...entry, ...patch, styles: { ...entry.styles, ...patch?.styles } };
}

export function entryOf(element) {
  return patched(savedEntry(element), previews.get(element));
}

function componentElements(key) {
  const [name, , tag] = key.split("|");
  return [...document.getElementsByTagName(tag)].filter((element) => componentName(element) === name);
}

/** [elements, entry] for every override, weakest first. */
function layers() {
  const { byRef, components, canvas } = state.overrides;
  const saved = [...bound].filter(([, element]) => element);
  const own = [
    ...saved.map(([ref, element]) => [element, ref === savedRef(element) ? entryOf(element) : byRef[ref]]),
    ...[...previews.keys()].filter((element) => !savedRef(element)).map((element) => [element, entryOf(element)]),
  ];
  // The host shows no text of its own making on an element with children, and promotion leaves that text out too.
  const shown = (element, entry) =>
    entry.fingerprint || previews.has(element) || !element.children.length ? entry : { ...entry, textContent: null };
  return [
    ...(Object.keys(canvas).length ? [[[...document.querySelectorAll(".design-canvas")], { styles: canvas }]] : []),
    ...own.filter(([, { reach }]) => reach === "all").map(([element, entry]) => [instancesOf(element), entry]),
    ...own.filter(([, { reach }]) => reach !== "all").map(([element, entry]) => [[element], shown(element, entry)]),
    ...Object.entries(components).map(([key, { styles, cssText }]) => [componentElements(key), { styles, cssText }]),
  ];
}

// Values go through the CSSOM, so none can leave its rule.
function writeRules(entries) {
  const wanted = JSON.stringify(entries.map(({ styles, cssText }) => [styles, cssText]));
  if (wanted === written) return;
  written = wanted;
  sheet.replaceSync("");
  for (const [number, { styles, cssText }] of entries.entries()) {
    const newRule = () => sheet.cssRules[sheet.insertRule(`[${MARK}~="${number}"] {}`, sheet.cssRules.length)].style;
    const fields = newRule();
    for (const [name, value] of Object.entries(styles ?? {})) {
      if (value != null && value !== "") fields.setProperty(cssName(name), value, "important");
    }
    if (cssText) newRule().cssText = cssText;
  }
}

function mark(marks) {
  for (const element of marked.keys()) if (!marks.has(element)) element.removeAttribute(MARK);
  for (const [element, numbers] of marks) {
    if (element.getAttribute(MARK) !== numbers) element.setAttribute(MARK, numbers);
    const scope = element.getRootNode();
    if (scope.adoptedStyleSheets?.includes(sheet) === false) scope.adoptedStyleSheets.push(sheet);
  }
  marked = marks;
}

function show(look) {
  bound.clear();
  for (const [ref, { fingerprint }] of Object.entries(state.overrides.byRef)) {
    bound.set(ref, fingerprint ? look.find(fingerprint) : elementOfRef(ref));
  }
  const all = layers();
  const [marks, texts] = [new Map(), new Map()];
  for (const [number, [elements, { textContent }]] of all.entries()) {
    for (const element of elements) {
      marks.set(element, `${marks.get(element) ?? ""} ${number}`.trim());
      if (textContent != null) texts.set(element, textContent);
    }
  }
  writeRules(all.map(([, entry]) => entry));
  mark(marks);
  showTexts(texts);
}

/** Show a change without saving it. With null, stop showing it. */
export function preview(element, patch) {
  if (patch) previews.set(element, patched(previews.get(element) ?? {}, patch));
  else previews.delete(element);
  retrack();
}

export function saveSnapshot() {
  const isBoard = document.querySelector("[data-dc-slot]");
  const text = snapshot(
    (isBoard && (document.querySelector(".design-canvas") ?? document.getElementById("root"))) || undefined,
  );
  if (text.length <= MAX_SNAPSHOT_CHARACTERS) return attempt("snapshot", { text });
  return showError(new Error("This page is too large for dom-snapshot.txt, which was left as it was."));
}

/** Run after every change that was asked for earlier. */
export function inTurn(work) {
  const done = saving.then(work);
  saving = done.catch(() => {});
  return done;
}

// The markup may have shifted since another element's override was filed under this path.
function freeRef(element) {
  const stem = refOf(element);
  for (let number = 1; ; number++) {
    const ref = number > 1 ? `${stem}~${number}` : stem;
    if (!(ref in state.overrides.byRef)) return ref;
  }
}

/** Save a change. `was` holds the texts that it replaces. Resolves to whether it was saved. */
export function change(element, patch, was = {}) {
  preview(element, patch);
  const shown = previews.get(element);
  const seen = sighting(element);
  return inTurn(async () => {
    try {
      const whole = { ...patch, ...(await seen), width: innerWidth };
      await send("override", { ref: savedRef(element) ?? freeRef(element), patch: whole, was });
      return true;
    } catch (error) {
      showError(error);
      return false;
    } finally {
      if (previews.get(element) === shown) preview(element, null);
      saveSnapshot();
    }
  });
}

/** Undo, redo or discard. */
export function revise(name, data) {
  return inTurn(() => attempt(name, data).then(saveSnapshot));
}

export function installOverrides() {
  track(show);
}
