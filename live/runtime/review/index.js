// Comment, Edit, Tweaks and Questions.

import { activate, activeTool, addStyles } from "../shell.js";
import { installComments } from "./comments.js";
import { installEdit } from "./edit.js";
import { installOverrides } from "./overrides.js";
import { installQuestions } from "./questions.js";
import { draft, followState, onState } from "./state.js";
import { startTracking } from "./tracking.js";
import { installTweaks } from "./tweaks.js";

const TOOLS = ["comment", "edit", "tweaks"];

// A dev server reloads the page for many a change to source, in the middle of a review.
function keepToolOverReload() {
  const kept = draft("tool");
  let waiting = performance.getEntriesByType("navigation")[0]?.type === "reload" && kept.read();
  addEventListener("pagehide", () => kept.write(activeTool() ?? waiting));
  onState(() => {
    if (TOOLS.includes(waiting) && !activeTool()) activate(waiting);
    waiting = null;
  });
}

export function install() {
  addStyles(new URL("./review.css", import.meta.url));
  installOverrides();
  installComments();
  installEdit();
  installTweaks();
  installQuestions();
  onState(startTracking);
  keepToolOverReload();
  followState();
}
