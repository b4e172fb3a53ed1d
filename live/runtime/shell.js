// The overlay: a shadow root that holds the bar, the dock and the layer, and the tool that is active.
// Invariant: the page's styles, listeners and focus traps do not reach it, and it moves nothing on the page.

import { button, fill, h, HOST_TAG } from "./dom.js";
import { on } from "./transport.js";

const TOAST_MILLISECONDS = 4000;
const ERROR_TOAST_MILLISECONDS = 9000;
const KEPT_TOAST = "scopekit:toast";
const CONTAINED_EVENTS = `click dblclick contextmenu pointerdown pointerup mousedown mouseup touchstart touchmove
  touchend wheel keydown keyup keypress focusin focusout input change paste`.split(/\s+/);

const host = h(HOST_TAG, { popover: "manual" });
export const root = host.attachShadow({ mode: "open" });
export const layer = h("div", { class: "layer" });
export const dock = h("div", { class: "dock" });

const notice = h("div", { class: "notice", role: "status" });
const light = h("span", { class: "light", role: "img" });
const bar = h("div", { class: "bar", role: "toolbar", "aria-label": "scopekit tools" }, light);
const tray = h("section", { class: "tray", "aria-label": "scopekit" }, notice, dock, bar);
const tools = new Map();
const loading = [];
let active = null;
let toastTimer = 0;

export function isOurs(node) {
  return node === host || (node instanceof Node && node.getRootNode() === root);
}

export function addStyles(url) {
  const sheet = new CSSStyleSheet();
  root.adoptedStyleSheets.push(sheet);
  const loaded = fetch(url).then(async (response) => sheet.replaceSync(await response.text()));
  loading.push(loaded);
  return loaded;
}

/** `tool` is {id, label, icon, key, enter(), leave(), onKey?(event)}; onKey returns true for a key that it used. */
export function addTool(tool) {
  const shortcut = `Alt+${tool.key.toUpperCase()}`;
  const badge = h("span", { class: "badge", hidden: true });
  const control = button(tool.label, () => activate(active?.id === tool.id ? null : tool.id), {
    icon: tool.icon,
    kind: "quiet",
    title: `${tool.label} (${shortcut})`,
    "data-tool": tool.id,
    "aria-pressed": false,
    "aria-keyshortcuts": shortcut,
  });
  control.append(badge);
  bar.insertBefore(control, mover);
  tools.set(tool.id, { tool, control, badge });
}

export function activeTool() {
  return active?.id ?? null;
}

export function activate(id) {
  if (id === activeTool()) return;
  const previous = active;
  active = null;
  previous?.leave();
  active = tools.get(id)?.tool ?? null;
  for (const { tool, control } of tools.values()) control.setAttribute("aria-pressed", tool === active);
  active?.enter();
}

export function setBadge(id, count) {
  const { badge } = tools.get(id);
  badge.hidden = !count;
  fill(badge, count);
}

export function toast(text, { error = false } = {}) {
  fill(notice, h("p", { class: error ? "toast error" : "toast" }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(fill, error ? ERROR_TOAST_MILLISECONDS : TOAST_MILLISECONDS, notice);
}

// The write that a toast tells of may reload the page.
function keepToastOverReload() {
  const kept = JSON.parse(sessionStorage.getItem(KEPT_TOAST));
  sessionStorage.removeItem(KEPT_TOAST);
  if (kept) toast(kept.text, kept);
  addEventListener("pagehide", () => {
    const { textContent: text, firstChild: shown } = notice;
    if (shown) sessionStorage.setItem(KEPT_TOAST, JSON.stringify({ text, error: shown.matches(".error") }));
  });
}

export function showError(error) {
  toast(error.message, { error: true });
}

const mover = button("Move to the other edge", () => tray.classList.toggle("top"), {
  icon: "M8 9l4-4 4 4M8 15l4 4 4-4",
  kind: "quiet",
  iconOnly: true,
});
bar.append(mover);

/** Whether a key belongs to the field that has the focus. */
export function isTyping(event) {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
}

function usesKey(event) {
  if (event.isComposing || root.querySelector("dialog[open]")) return false;
  if (event.altKey && !event.ctrlKey && !event.metaKey && !isTyping(event)) {
    const chosen = [...tools.values()].find(({ tool }) => event.code === `Key${tool.key.toUpperCase()}`);
    if (chosen) {
      activate(chosen.tool === active ? null : chosen.tool.id);
      return true;
    }
  }
  if (active?.onKey?.(event)) return true;
  if (!active || event.key !== "Escape") return false;
  activate(null);
  return true;
}

export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A modal <dialog> makes all outside it inert, the top layer included, so the overlay moves into it.
function raise() {
  const parent = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
  if (host.parentNode === parent) return;
  parent.append(host);
  host.showPopover();
}

function setConnected(connected) {
  const text = connected ? "Connected to scopekit" : "scopekit is not running";
  light.classList.toggle("on", connected);
  light.title = text;
  light.setAttribute("aria-label", text);
}

addStyles(new URL("./overlay.css", import.meta.url));
setConnected(false);
on("connected", () => setConnected(true));
on("disconnected", () => setConnected(false));
for (const name of CONTAINED_EVENTS) host.addEventListener(name, (event) => event.stopPropagation(), { passive: true });
addEventListener("keydown", (event) => usesKey(event) && swallow(event), true);
// Focus traps take the focus back when it leaves their dialog.
addEventListener("focusout", (event) => event.relatedTarget === host && event.stopImmediatePropagation(), true);

export async function mount() {
  await Promise.all(loading);
  root.append(layer, tray);
  raise();
  keepToastOverReload();
  new MutationObserver(raise).observe(document, { subtree: true, childList: true, attributeFilter: ["open"] });
}
