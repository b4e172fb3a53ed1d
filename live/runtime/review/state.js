// What the design's files say. Invariant: only the server changes this; a tab keeps no copy of its own to save.

import { showError } from "../shell.js";
import { call, on } from "../transport.js";

const EMPTY = {
  design: null,
  comments: [],
  overrides: { byRef: {}, components: {}, canvas: {} },
  tweaks: null,
  questions: null,
  history: { undo: 0, redo: 0 },
  receipt: null,
  problems: {},
};

export const state = { ...EMPTY };
const listeners = [];

export function onState(listener) {
  listeners.push(listener);
}

function receive(next) {
  Object.assign(state, EMPTY, next);
  for (const listener of listeners) listener();
}

export function send(name, data) {
  return call(`review.${name}`, { design: state.design, ...data });
}

/** Send a change and show its failure. Resolves to whether it was made. */
export function attempt(name, data) {
  return send(name, data).then(
    () => true,
    (error) => showError(error) ?? false,
  );
}

export function followState() {
  on("review.state", receive);
  on("connected", () => call("review.state").then(receive, showError));
}

/** Something that is kept over this tab's reloads. */
export function draft(name) {
  const key = `scopekit:${name}`;
  return {
    read: () => JSON.parse(sessionStorage.getItem(key)),
    write: (value) => sessionStorage.setItem(key, JSON.stringify(value)),
    clear: () => sessionStorage.removeItem(key),
  };
}
