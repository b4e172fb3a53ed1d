// Start the runtime. Invariant: starting twice changes nothing, and the app's own loading is never held up.

import { gddLive } from "./gdd.js";
import { installPickTool } from "./pick-tool.js";
import { install as installReview } from "./review/index.js";
import { mount } from "./shell.js";
import { connect } from "./transport.js";
import { followUpdates } from "./updates.js";

// A page that streams, or waits on a slow image, still gets its overlay.
const LOAD_PATIENCE_MILLISECONDS = 2000;

function loaded() {
  return new Promise((resolve) => {
    if (document.readyState === "complete") resolve();
    addEventListener("load", resolve, { once: true });
    setTimeout(resolve, LOAD_PATIENCE_MILLISECONDS);
  });
}

export async function start(token) {
  if (window.__gddLive?.__installed) return window.__gddLive;
  window.__gddLive = gddLive;
  installPickTool();
  installReview();
  await Promise.all([followUpdates(), loaded()]);
  await mount();
  connect(token);
  return gddLive;
}

const tag = document.querySelector("script[data-scopekit-token]");
if (tag) {
  // The tag is gone before a framework hydrates the document, so that it finds what its server rendered.
  tag.remove();
  start(tag.dataset.scopekitToken);
}
