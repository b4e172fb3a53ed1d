// Find the elements of comments and overrides again whenever the page or the files change.
// Invariant: it runs before the next paint, unless that would take more than a tenth of the page's time.

import { survey } from "./fingerprint.js";

const FREE_MILLISECONDS = 8;
const RETRY_MILLISECONDS = 500;
const followers = [];
const observer = new MutationObserver(schedule);
let isDue = false;
let restUntil = 0;
let retry = 0;

/** `follow(look)` is given a fresh survey of the page. */
export function track(follow) {
  followers.push(follow);
}

export function retrack() {
  const started = performance.now();
  const look = survey();
  for (const follow of followers) follow(look);
  observer.takeRecords();
  const spent = performance.now() - started;
  restUntil = spent > FREE_MILLISECONDS ? started + Math.min(spent * 10, 1000) : 0;
  // Server-rendered markup is not recognised, and so not touched, until React hydrates it, which mutates nothing.
  clearTimeout(retry);
  if (look.hasMissed()) retry = setTimeout(schedule, RETRY_MILLISECONDS);
}

function schedule() {
  if (isDue) return;
  isDue = true;
  const run = () => {
    isDue = false;
    retrack();
  };
  const rest = restUntil - performance.now();
  if (rest > 0) setTimeout(run, rest);
  else requestAnimationFrame(run);
}

export function startTracking() {
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["class", "id"],
  });
  retrack();
}
