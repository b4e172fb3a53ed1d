// The Pick tool: choose an element, flip through its variants, accept one or discard them.

import { anchorFor } from "./anchor.js";
import { contrasts } from "./contrast.js";
import { evidenceFor, ownerOf } from "./evidence.js";
import { outline } from "./outline.js";
import { createPanel } from "./panel.js";
import { ownerLabel, ownerOfHovered, startPicking } from "./picker.js";
import { textNodes } from "./preview.js";
import { reportFor } from "./report.js";
import { activate, activeTool, addStyles, addTool, dock, isOurs, isTyping, setBadge, showError, toast } from "./shell.js";
import { flipTo, followVariants, hold, showing } from "./showing.js";
import { call, on } from "./transport.js";

export const TOOL = "pick";
export const last = { element: null, report: null, picking: false };

let stopPicking = null;
let box = null;
// The owner of a click, shown while the server works out its scope and brief.
let early = null;
let isDiffOpen = false;
let isListening = false;
let isLeaving = false;
let seen = "";

const ask = (name, data) => call(name, data).catch(showError);

const actions = {
  flip: flipTo,
  choose: (candidate) => ask("live.choose", { candidate }),
  request: (text) => ask("live.request", { text }),
  starters: () => ask("live.starters"),
  allow: (number) => ask("live.allow", { number }),
  accept() {
    if (showing.shown && showing.shown === showing.state.wanted) ask("live.accept", { number: showing.shown });
  },
  toggleDiff() {
    isDiffOpen = !isDiffOpen;
    render();
  },
  async leave() {
    isLeaving = true;
    await ask("live.discard");
    finishLeaving();
    isLeaving = false;
  },
};
const panel = createPanel(actions);

async function pick(element) {
  const owner = ownerOfHovered(element);
  const report = reportFor(element);
  const anchor = anchorFor(element);
  const click = { owner: null };
  Object.assign(last, { element, report, picking: false });
  early = click;
  hold(element);
  render();
  panel.keepClearOf(element);
  panel.element.focus();
  try {
    const evidence = await evidenceFor(element);
    last.report = { ...report, evidence };
    click.owner = await owner;
    if (early !== click) return;
    render();
    const page = { anchor, width: innerWidth, hasText: textNodes(element).length === 1, contrasts: contrasts(element) };
    await call("live.pick", { evidence, report, page });
  } catch (error) {
    showError(error);
  }
  if (early === click) early = null;
  render();
}

/** Pick another element, if no variants are open. */
export function arm() {
  activate(TOOL);
  last.picking = true;
  render();
}

function render() {
  const { state, shown, problem } = showing;
  const isActive = activeTool() === TOOL;
  const isOpen = isActive && Boolean(state.pick || early);
  const element = early ? last.element : showing.element;
  const owner = early ? early.owner : state.pick?.owner;

  // After a pick the page is the user's again, so that they can fill in a form or open a menu while they compare.
  const picks = isActive && !state.variants.length && (last.picking || !isOpen);
  if (picks) stopPicking ??= startPicking({ onPick: pick });
  else stopPicking = void stopPicking?.();

  if (box?.isFaint !== state.variants.length > 0 || !isOpen) box = void box?.remove();
  if (isOpen) {
    const isFaint = state.variants.length > 0;
    box ??= { isFaint, ...outline(element, { kind: isFaint ? "faint" : "" }) };
    box.set(element);
    box.label(element && !isFaint ? ownerLabel(element, owner) : []);
    if (!panel.element.isConnected) dock.append(panel.element);
    const tag = element?.localName ?? state.pick?.page?.anchor.tag;
    panel.render({ state, shown, problem, owner, tag, isDiffOpen, isListening });
  } else {
    panel.element.remove();
  }
  setBadge(TOOL, isActive ? 0 : state.variants.length);
}

// The tool closes together with the card, and only once, since the user may start the next pick straight away.
function finishLeaving() {
  if (!isLeaving || showing.state.pick) return;
  isLeaving = false;
  if (activeTool() === TOOL) activate(null);
}

// New variants, and a pick that outlived a reload, open the tool by themselves.
function onChange() {
  const { pick: picked, round, variants } = showing.state;
  const now = picked ? `${picked.number}:${variants.length && round}` : "";
  const isNew = now !== seen && picked;
  seen = now;
  finishLeaving();
  if (isNew && !activeTool()) activate(TOOL);
  render();
  const focus = document.activeElement;
  if (isNew && activeTool() === TOOL && (focus === document.body || (isOurs(focus) && variants.length))) {
    if (!focus.shadowRoot?.activeElement?.value) panel.element.focus();
  }
}

function step(direction) {
  const { variants, wanted } = showing.state;
  const order = [0, ...variants.filter(({ status }) => status !== "denied").map(({ number }) => number)];
  flipTo(order.at((order.indexOf(wanted) + direction) % order.length));
}

function onKey(event) {
  const { pick: picked, variants } = showing.state;
  const [target] = event.composedPath();
  // Keys that are meant for a control of the app stay the app's.
  const isFree = isOurs(target) || target === document.body || target === document.documentElement;
  if (event.key === "Escape" && picked) {
    if (isFree || !variants.length) actions.leave();
    else panel.element.focus();
    return true;
  }
  if (!variants.length || !isFree || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return false;
  const numbered = /^\d$/.test(event.key) && (event.key === "0" || variants[event.key - 1]);
  if (event.key === "ArrowRight" || event.key === "ArrowLeft") step(event.key === "ArrowRight" ? 1 : -1);
  else if (numbered && numbered.status !== "denied") flipTo(Number(event.key));
  else if (event.key === "Enter" && !target.matches("button:not(.segment)")) actions.accept();
  else if (event.key.toLowerCase() === "d") actions.toggleDiff();
  else return false;
  return true;
}

function leave() {
  const { pick: picked, variants } = showing.state;
  [early, last.picking] = [null, false];
  // Variants wait for the user to come back; the other tools must see the original meanwhile.
  if (variants.length) flipTo(0);
  else if (picked) ask("live.discard");
  render();
}

export function installPickTool() {
  addStyles(new URL("./panel.css", import.meta.url));
  addTool({ id: TOOL, label: "Pick", key: "p", icon: "M5 4l5.5 15 2.4-6.1L19 10.5z", enter: render, leave, onKey });
  showing.onChange = onChange;
  followVariants();
  on("live.notice", toast);
  on("live.accepted", ({ name, files }) => {
    toast(`Kept “${name}” in ${files.join(", ")}. To undo it, run scopekit revert.`);
    showing.state = { ...showing.state, pick: null, variants: [] };
    if (activeTool() === TOOL) activate(null);
  });
  const listen = (listening) => {
    isListening = listening;
    render();
  };
  on("live.listening", listen);
  on("live.state", (state) => listen(state.listening));
  on("connected", async () => {
    await call("live.view").then((state) => listen(state.listening), showError);
    // The first question builds the graph, so one is asked before the user has one.
    ownerOf(document.body.firstElementChild ?? document.body).catch(() => {});
  });
}
