// Know when the page has taken in a write, or failed to. Times are the server's: both run on one machine.

import { sleep } from "./dom.js";
import { forgetSourceMaps } from "./sourcemap.js";
import { on } from "./transport.js";

// React Refresh renders a moment after its module ran.
const RENDER_MILLISECONDS = 120;
const BUILT_MILLISECONDS = 1500;
const KEPT_STATE = "scopekit:page-state";

const signals = new EventTarget();
let updatedAt = performance.timeOrigin;
let isTold = false;
let lastException = null;

function announce(time) {
  updatedAt = Math.max(updatedAt, time);
  forgetSourceMaps();
  signals.dispatchEvent(new Event("update"));
}

export function onBuildError(listener) {
  signals.addEventListener("error", ({ detail }) => listener(detail));
}

const failed = (message) => signals.dispatchEvent(new CustomEvent("error", { detail: message }));

/** The message of an exception that nothing caught since `time`. */
export function exceptionSince(time) {
  return lastException?.time >= time ? lastException.message : null;
}

function changeIn(nodes, milliseconds) {
  return new Promise((resolve) => {
    const observer = new MutationObserver((records) => {
      if (records.some(({ attributeName }) => !/^data-(gdd|scopekit)-/.test(attributeName))) done(true);
    });
    const timer = setTimeout(done, milliseconds, false);
    function done(changed) {
      observer.disconnect();
      clearTimeout(timer);
      resolve(changed);
    }
    for (const node of nodes) observer.observe(node, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}

/** Whether the page took in what was written at `time`. `around` is the part of the page that should change. */
export async function updateSince(time, around, milliseconds) {
  if (updatedAt >= time) return true;
  const told = new Promise((resolve) => {
    const listening = AbortSignal.timeout(milliseconds);
    signals.addEventListener("update", () => updatedAt >= time && resolve(true), { signal: listening });
    listening.onabort = () => resolve(false);
  });
  // A dev server that does not say when an update has run is judged by what the page does.
  return isTold ? told : Promise.race([told, changeIn([document.head, around], milliseconds)]);
}

async function listenToVite() {
  const client = document.querySelector('script[type="module"][src$="/@vite/client"]');
  if (!client) return;
  const hot = (await import(client.src)).createHotContext("/__scopekit");
  let rendered = null;
  hot.on("vite:beforeUpdate", ({ updates }) => {
    const onlyStyles = updates.every(({ acceptedPath }) => /\.(s?css|sass|less)(\?|$)/.test(acceptedPath));
    rendered = onlyStyles ? null : changeIn([document.body], 10 * RENDER_MILLISECONDS);
  });
  hot.on("vite:afterUpdate", async ({ updates }) => {
    if (rendered) await Promise.race([rendered, sleep(RENDER_MILLISECONDS)]);
    announce(Math.max(...updates.map(({ timestamp }) => timestamp)));
  });
  hot.on("vite:error", ({ err }) => failed([err.message, err.frame].filter(Boolean).join("\n")));
  isTold = true;
}

const fields = () => [...document.querySelectorAll("input:not([type=password], [type=file], [type=hidden]), textarea, select")];

// A static site has no hot update, so what was typed is carried over its reload.
function reloadKeepingFields() {
  const values = fields().map(({ name, type, value, checked }) => ({ name, type, value, checked }));
  sessionStorage.setItem(KEPT_STATE, JSON.stringify(values));
  location.reload();
}

function restoreFields() {
  const values = JSON.parse(sessionStorage.getItem(KEPT_STATE)) ?? [];
  sessionStorage.removeItem(KEPT_STATE);
  for (const field of fields()) {
    const at = values.findIndex(({ name, type }) => name === field.name && type === field.type);
    if (at < 0) continue;
    const [{ value, checked }] = values.splice(at, 1);
    Object.assign(field, field.matches("[type=checkbox], [type=radio]") ? { checked } : { value });
  }
}

// The old sheet stays until the new one has loaded, so the page is never unstyled.
async function relink(link) {
  const fresh = link.cloneNode();
  const url = new URL(link.href);
  url.searchParams.set("t", Date.now());
  fresh.href = url;
  link.dataset.scopekitStale = "";
  await new Promise((resolve) => {
    fresh.addEventListener("load", resolve);
    fresh.addEventListener("error", resolve);
    link.after(fresh);
  });
  link.remove();
}

async function refreshStaticSite({ onlyStyles }) {
  const links = [...document.querySelectorAll("link[rel=stylesheet]:not([data-scopekit-stale])")];
  const own = links.filter(({ href }) => new URL(href).origin === location.origin);
  if (!onlyStyles || !own.length) return reloadKeepingFields();
  const time = Date.now();
  await Promise.all(own.map(relink));
  announce(time);
}

export async function followUpdates() {
  restoreFields();
  addEventListener("error", ({ message }) => (lastException = { message, time: Date.now() }));
  on("site.changed", refreshStaticSite);
  on("build.failed", failed);
  // A change that alters no element, such as a new handler, shows only as a finished build.
  on("build.done", (time) => {
    forgetSourceMaps();
    setTimeout(announce, BUILT_MILLISECONDS, time);
  });
  on("live.state", ({ dev_server: server }) => (isTold ||= server.kind === "static"));
  await listenToVite();
}
