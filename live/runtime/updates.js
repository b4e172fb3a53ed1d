// Know when the page has taken in a write, or failed to. Times are the server's: both run on one machine.

import { sleep } from "./dom.js";
import { forgetSourceMaps } from "./sourcemap.js";
import { on } from "./transport.js";

// React Refresh renders a moment after its module ran.
const RENDER_MILLISECONDS = 120;
const BUILT_MILLISECONDS = 1500;
const REPORT_MILLISECONDS = 500;
const MAX_FETCHES = 500;
const KEPT_STATE = "scopekit:page-state";

const signals = new EventTarget();
const latest = { run: performance.timeOrigin, built: 0 };
// What the dev server reports: "updates" that have run in the page, only finished "builds", or nothing.
let news = null;
let lastException = null;

function announce(stage, time) {
  latest[stage] = Math.max(latest[stage], time);
  forgetSourceMaps();
  signals.dispatchEvent(new Event("update"));
}

/** The listener gets `{message, started}`; `started` is when the failed build began. */
export function onBuildError(listener) {
  signals.addEventListener("error", ({ detail }) => listener(detail));
}

const failed = (error) => signals.dispatchEvent(new CustomEvent("error", { detail: error }));

/** The message of an exception that nothing caught since `time`. */
export function exceptionSince(time) {
  return lastException?.time >= time ? lastException.message : null;
}

// Our own marks are no change, nor are the scripts by which webpack fetches an update.
function isChange({ attributeName, addedNodes, removedNodes, type }) {
  if (type !== "childList") return !/^data-(gdd|scopekit)-/.test(attributeName);
  return [...addedNodes, ...removedNodes].some(({ localName }) => localName !== "script");
}

function changeIn(nodes, milliseconds) {
  return new Promise((resolve) => {
    const observer = new MutationObserver((records) => {
      if (records.some(isChange)) done(true);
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

function reached(stage, time, milliseconds) {
  return new Promise((resolve) => {
    const listening = AbortSignal.timeout(milliseconds);
    const look = () => latest[stage] >= time && resolve(true);
    signals.addEventListener("update", look, { signal: listening });
    listening.onabort = () => resolve(false);
    look();
  });
}

/** Whether the page took in what was written at `time`. `around` is the part of it that should change, or `mayStay`. */
export async function updateSince(time, around, milliseconds, { mayStay = false } = {}) {
  if (news === "updates" || latest.run >= time) return reached("run", time, milliseconds);
  // With no word that an update has run, only a change in the page proves it: a build may never arrive there.
  const changed = changeIn([document.head, around], milliseconds);
  if (news && !(await reached("built", time, milliseconds))) return false;
  return mayStay ? Promise.race([changed, sleep(BUILT_MILLISECONDS).then(() => true)]) : changed;
}

// Vite only logs a module that the browser could not run. Importing its URL again runs nothing, and gives the error.
async function errorIn(updates, fetched) {
  const isUpdated = ({ pathname, searchParams }) =>
    updates.some(
      ({ type, acceptedPath, timestamp }) =>
        type === "js-update" && searchParams.get("t") === `${timestamp}` && pathname.endsWith(encodeURI(acceptedPath.split("?")[0])),
    );
  const outcomes = await Promise.allSettled(fetched.filter(isUpdated).map(({ href }) => import(href)));
  return outcomes.find(({ status }) => status === "rejected")?.reason;
}

async function listenToVite() {
  const client = document.querySelector('script[type="module"][src$="/@vite/client"]');
  if (!client) return;
  const hot = (await import(client.src)).createHotContext("/__scopekit");
  let rendered = null;
  let fetched = [];
  const note = (entries) => {
    const scripts = entries.filter(({ name, initiatorType }) => initiatorType === "script" && /[?&]t=/.test(name));
    fetched = [...fetched, ...scripts.map(({ name }) => new URL(name))].slice(-MAX_FETCHES);
  };
  const fetches = new PerformanceObserver((list) => note(list.getEntries()));
  fetches.observe({ type: "resource" });
  hot.on("vite:beforeUpdate", ({ updates }) => {
    const onlyStyles = updates.every(({ acceptedPath }) => /\.(s?css|sass|less)(\?|$)/.test(acceptedPath));
    rendered = onlyStyles ? null : changeIn([document.body], 10 * RENDER_MILLISECONDS);
  });
  hot.on("vite:afterUpdate", async ({ updates }) => {
    if (rendered) await Promise.race([rendered, sleep(RENDER_MILLISECONDS)]);
    note(fetches.takeRecords());
    const started = Math.max(...updates.map(({ timestamp }) => timestamp));
    const error = await errorIn(updates, fetched);
    // Where Vite's server met the error first, its fuller report is next in line.
    if (error) setTimeout(failed, REPORT_MILLISECONDS, { message: String(error), started });
    else announce("run", started);
  });
  hot.on("vite:error", ({ err }) => failed({ message: `${err.message}\n${err.frame ?? ""}`.trim(), started: Date.now() }));
  news = "updates";
}

const fields = () => [...document.querySelectorAll("input:not([type=password], [type=file], [type=hidden]), textarea, select")];

// Where there is no hot update, what was typed is carried over the reload.
export function reloadKeepingFields() {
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
  announce("run", time);
}

export async function followUpdates() {
  restoreFields();
  addEventListener("error", ({ message }) => (lastException = { message, time: Date.now() }));
  on("site.changed", refreshStaticSite);
  on("build.failed", failed);
  on("build.done", ({ started }) => announce("built", started));
  on("live.state", ({ dev_server: { kind } }) => (news ??= { static: "updates", next: "builds" }[kind]));
  await listenToVite();
}
