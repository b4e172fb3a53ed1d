// Make the page show the variant that is wanted, and tell the server once it does.
// Invariant: `data-gdd-variant` is set only on what is really on screen: a preview, or a write that the page took in.

import { findAnchored } from "./anchor.js";
import { onCaughtError } from "./boundaries.js";
import { contrasts } from "./contrast.js";
import { sleep } from "./dom.js";
import { preview } from "./preview.js";
import { VARIANT_ATTRIBUTE } from "./report.js";
import { showError } from "./shell.js";
import { call, on } from "./transport.js";
import { exceptionSince, onBuildError, reloadKeepingFields, updateSince } from "./updates.js";

const UPDATE_MILLISECONDS = 10_000;
const LATE_UPDATE_MILLISECONDS = 600_000;
const LOOK_MILLISECONDS = 100;
const MISSING_MILLISECONDS = 2500;
// A build error later than this after a variant was shown is the user's own.
const BLAME_MILLISECONDS = 2000;

const IDLE = { pick: null, variants: [], wanted: 0, in_source: 0, written_at: 0, round: 0 };

/** `state` is the server's. `shown` is the variant on screen here, `problem` why none is. */
export const showing = { state: IDLE, element: null, shown: null, problem: null, onChange() {} };

let applied = null;
let awaitedWrite = 0;
let landed = { write: 0, at: 0 };
let flipsInFlight = 0;
let missingSince = null;
let hasHadElement = false;
// By message, whether a boundary first caught the error with a variant in source. If not, it is the page's own.
const caught = new Map();

const tell = (name, data) => call(name, data).catch((error) => error.code === "offline" || showError(error));

function clear() {
  applied?.undo?.();
  applied?.element.removeAttribute(VARIANT_ATTRIBUTE);
  applied = null;
  showing.shown = null;
}

function finishTransitions(element) {
  for (const animation of element.getAnimations({ subtree: true })) {
    if (animation instanceof CSSTransition) animation.finish();
  }
}

async function awaitWrite(write) {
  awaitedWrite = write;
  const around = showing.element?.parentNode ?? document.body;
  // A page that is still starting may hold the old module unrun, and so miss its hot update.
  const mayMiss = !hasHadElement && write > performance.timeOrigin && showing.state.pick.page.anchor.pathname === location.pathname;
  const isTakenIn = await updateSince(write, around, UPDATE_MILLISECONDS, { mayStay: !showing.state.in_source });
  if (awaitedWrite !== write) return;
  if (mayMiss) return reloadKeepingFields();
  if (!isTakenIn && showing.state.in_source) {
    showing.problem = "unchanged";
    showing.onChange();
    tell("live.settled", { written_at: write });
    if (!(await updateSince(write, around, LATE_UPDATE_MILLISECONDS)) || awaitedWrite !== write) return;
  }
  landed = { write, at: Date.now() };
  present();
  tell("live.settled", { written_at: write });
}

function noteMissing({ in_source: inSource, written_at: write }) {
  const exception = inSource && exceptionSince(write);
  missingSince ??= Date.now();
  if (exception) {
    tell("live.fail", { written_at: write, error: exception });
  } else if (Date.now() - missingSince > MISSING_MILLISECONDS) {
    missingSince = Date.now();
    showing.problem = "missing";
    tell("live.missing");
  }
}

function present() {
  const { state } = showing;
  const { pick, wanted, round } = state;
  if (!pick?.page) {
    clear();
    Object.assign(showing, { element: null, problem: null, shown: pick && state.in_source });
    return showing.onChange();
  }
  if (state.written_at !== landed.write) {
    // A preview would hide what the write does, and a mark would claim what is not yet so.
    clear();
    if (awaitedWrite !== state.written_at) awaitWrite(state.written_at);
    return showing.onChange();
  }
  if (!showing.element?.isConnected) showing.element = findAnchored(pick.page.anchor, Boolean(state.in_source));
  const { element } = showing;
  const variant = state.variants[wanted - 1];
  const key = [pick.number, round, wanted, variant?.status, state.in_source].join();
  if (applied?.key === key && applied.element === element) return showing.onChange();
  clear();
  if (!element) {
    noteMissing(state);
    return showing.onChange();
  }
  [missingSince, showing.problem, hasHadElement] = [null, null, true];
  const canShow = !variant || variant.status === "ready";
  if (canShow && state.in_source === (!variant || variant.preview ? 0 : wanted)) {
    applied = { key, element, undo: variant?.preview && preview(element, variant.preview) };
    if (variant) element.setAttribute(VARIANT_ATTRIBUTE, wanted);
    showing.shown = wanted;
    finishTransitions(element);
    if (state.variants.length) tell("live.confirm", { round_number: round, number: wanted, contrasts: contrasts(element) });
  }
  showing.onChange();
}

/** A previewed variant shows before the server has heard of the flip. */
export async function flipTo(number) {
  showing.state = { ...showing.state, wanted: number };
  flipsInFlight++;
  const told = tell("live.show", { number });
  present();
  await told;
  if (--flipsInFlight === 0) receive(await call("live.view").catch(() => IDLE), true);
}

/** The element that was just clicked, which spares the search for it. */
export function hold(element) {
  clear();
  showing.element = element;
}

function receive(state, isAnswer = false) {
  if (isAnswer && flipsInFlight) return;
  const previous = showing.state;
  const isOvertaken = flipsInFlight && state.round === previous.round && state.pick;
  showing.state = isOvertaken ? { ...state, wanted: previous.wanted } : state;
  if (state.pick?.number !== previous.pick?.number) {
    // Another tab may have made this pick.
    const isHeld = state.pick?.page && showing.element === findAnchored(state.pick.page.anchor, false);
    if (!isHeld) hold(null);
    if (!state.in_source) landed = { write: state.written_at, at: 0 };
  }
  present();
}

// An accepted preview stays until source shows the same, so that the original does not flash in between.
async function handOver({ at }) {
  const { undo, element } = applied ?? {};
  if (!undo) return;
  applied.undo = null;
  await updateSince(at, element.parentNode, UPDATE_MILLISECONDS);
  await sleep(LOOK_MILLISECONDS);
  undo({ keepText: true });
}

function blame({ message, started }) {
  const { in_source: inSource, written_at: write } = showing.state;
  if (!inSource || started < write || (landed.write === write && Date.now() - landed.at > BLAME_MILLISECONDS)) return;
  tell("live.fail", { written_at: write, error: message });
  // Vite would reload the page to be rid of its own error screen, and lose what the user typed.
  if (showing.element?.isConnected) setTimeout(() => document.querySelector("vite-error-overlay")?.remove());
}

async function blameCaught(message) {
  const started = Date.now();
  receive(await call("live.view"), true);
  if (!caught.has(message)) caught.set(message, Boolean(showing.state.in_source));
  if (caught.get(message)) blame({ message, started });
}

export function followVariants() {
  on("live.state", receive);
  on("live.accepted", handOver);
  on("connected", () => call("live.view").then(receive, showError));
  on("disconnected", () => receive(IDLE));
  // The server's word of a write can arrive just after the error that the write caused.
  onBuildError((error) => call("live.view").then((state) => (receive(state, true), blame(error)), showError));
  onCaughtError((message) => blameCaught(message).catch(() => {}));
  setInterval(() => showing.state.pick?.page && !showing.element?.isConnected && present(), LOOK_MILLISECONDS);
}
