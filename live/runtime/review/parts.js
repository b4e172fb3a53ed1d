// What the review panels share.

import { button, fill, h } from "../dom.js";
import { activate, dock, isOurs, root } from "../shell.js";
import { state } from "./state.js";

export const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  sides: "M4 5h16v14H4zM10 5v14",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 000 12h3",
  comment: "M4 20v-8a8 8 0 118 8z",
  sliders: "M4 8h9M17 8h3M15 5v6M4 16h3M11 16h9M9 13v6",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  bin: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  check: "M5 12.5l4.5 4.5L19 7.5",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
};

const CLEARANCE = 24;

let lastId = 0;
export const newId = () => `review-${++lastId}`;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const callout = (kind, ...content) => h("p", { class: `callout ${kind}` }, ...content);

/** How to choose elements: a sentence, and the picker's keys with any others as {key: meaning}. */
export function guide(sentence, others) {
  const keys = Object.entries({ "↑↓←→": "move", Enter: "pick", ...others });
  const legend = keys.map(([key, meaning]) => h("span", {}, h("kbd", {}, key), ` ${meaning}`));
  return h("div", { class: "muted" }, h("p", {}, sentence), h("p", { class: "legend" }, legend));
}

export function iconButton(label, icon, onclick, props) {
  return button(label, onclick, { icon: ICONS[icon], kind: "quiet", iconOnly: true, ...props });
}

export function problem(part) {
  const message = state.problems.design ?? state.problems[part];
  return message && callout("danger", message);
}

export function subject(tag, text) {
  return h("span", { class: "clip" }, h("span", { class: "mono" }, tag), text && ` ${text}`);
}

/** A row of choices, of which one is pressed. `choices` are [value, label]. */
export function segments(label, choices, chosen, onChoose) {
  const segment = ([value, text]) =>
    h(
      "button",
      {
        type: "button",
        class: "segment",
        "aria-pressed": value === chosen,
        "data-key": `${label} ${value}`,
        onclick: () => onChoose(value),
      },
      text,
    );
  return h("div", { class: "segments", role: "group", "aria-label": label }, choices.map(segment));
}

/** Like `fill`, but the focus stays on the control that has the same `data-key`, or else in the panel. */
export function refill(parent, ...children) {
  const focused = parent.contains(root.activeElement) ? root.activeElement : null;
  fill(parent, ...children);
  if (!focused || focused === root.activeElement) return;
  const successor =
    focused.dataset.key && parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]:enabled`);
  (focused.isConnected ? focused : successor || parent.closest(".panel"))?.focus({ preventScroll: true });
}

/** A function that refills `parent` only when its facts change, so that no click lands on a replaced button. */
export function view(parent) {
  let drawn = null;
  return (facts, build) => {
    const wanted = JSON.stringify(facts);
    if (wanted !== drawn) refill(parent, build());
    drawn = wanted;
  };
}

/** A panel at the side of the window; on a narrow one, above the bar. */
export function sidePanel(title, ...actions) {
  const [body, footer] = [h("div", { class: "side-body" }), h("footer", { class: "row" })];
  const mover = iconButton("Move to the other side", "sides", () => element.classList.toggle("left"), {
    class: "mover",
  });
  const closer = iconButton("Close", "close", () => activate(null));
  const header = h("header", { class: "row" }, h("h2", { class: "grow" }, title), actions, mover, closer);
  const element = h("section", { class: "panel side", tabindex: -1, "aria-label": title }, header, body, footer);
  return {
    element,
    body,
    footer,
    open: () => dock.append(element),
    close: () => element.remove(),
    /** Change sides if that uncovers `target`. With no other side to go to, scroll. */
    avoid(target) {
      const [own, other] = [element.getBoundingClientRect(), target.getBoundingClientRect()];
      const covered = (left) => Math.min(left + own.width, other.right) - Math.max(left, other.left);
      const here = covered(own.left);
      if (here > other.width / 3 && covered(innerWidth - own.right) <= 0) element.classList.toggle("left");
      if (mover.checkVisibility() || other.top < own.top - CLEARANCE) return;
      target.scrollIntoView({ block: "start", behavior: "instant" });
      scrollBy({ top: Math.min(0, target.getBoundingClientRect().top - own.top / 3), behavior: "instant" });
    },
    /** While picking, Tab leads from the page straight into the panel. */
    takesTab(event) {
      if (event.key !== "Tab" || isOurs(event.composedPath()[0])) return false;
      element.focus();
      return true;
    },
  };
}
