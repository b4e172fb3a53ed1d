// Comment, Edit, Tweaks and Questions.

import { addStyles } from "../shell.js";
import { installComments } from "./comments.js";
import { installEdit } from "./edit.js";
import { installOverrides } from "./overrides.js";
import { installQuestions } from "./questions.js";
import { followState, onState } from "./state.js";
import { startTracking } from "./tracking.js";
import { installTweaks } from "./tweaks.js";

export function install() {
  addStyles(new URL("./review.css", import.meta.url));
  installOverrides();
  installComments();
  installEdit();
  installTweaks();
  installQuestions();
  onState(startTracking);
  followState();
}
