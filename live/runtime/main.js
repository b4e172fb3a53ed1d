// Start the runtime. Invariant: starting twice changes nothing, and the app's own loading is never held up.

import { install as installReview } from "./review/index.js";
import { mount } from "./shell.js";
import { connect } from "./transport.js";

const loaded = new Promise((resolve) => {
  if (document.readyState === "complete") resolve();
  else addEventListener("load", resolve, { once: true });
});

export async function start(token) {
  installReview();
  await loaded;
  await mount();
  connect(token);
}

const tag = document.querySelector("script[data-scopekit-token]");
if (tag) {
  // The tag is gone before a framework hydrates the document, so that it finds what its server rendered.
  tag.remove();
  start(tag.dataset.scopekitToken);
}
