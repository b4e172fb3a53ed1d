// The card above the bar: the picked element's source, then its variants. It renders state and holds none of the loop's.

import { diffView } from "./diff.js";
import { button, fill, h, icon } from "./dom.js";
import { placeText } from "./picker.js";
import { root } from "./shell.js";

const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  send: "M12 19V5M6 11l6-6 6 6",
  diff: "M9 7l-5 5 5 5M15 7l5 5-5 5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  alert: "M12 9v4M12 16.5v.01M12 3.5L2.5 20h19z",
};
const USUAL_HEIGHT = 240; // Of the card with variants in it, and the bar.
const PROBLEMS = {
  missing: "The element is not on the page just now. Bring it back into view.",
  unchanged: "This is written, but the page has not changed.",
};

function callout(kind, ...content) {
  return h("div", { class: `callout ${kind}` }, icon(ICONS.alert), h("div", { class: "grow" }, content));
}

function heading(owner, tag, actions) {
  const place = owner?.file ? (owner.line ? placeText(owner) : owner.file) : "";
  return h(
    "header",
    { class: "row" },
    h("h2", { class: "clip" }, [owner?.component, tag].filter(Boolean).join(" › ") || "File"),
    h("span", { class: "place mono muted clip grow", title: place }, h("bdi", {}, owner?.status === "exact" && place)),
    button("Close", actions.leave, { icon: ICONS.close, kind: "quiet", iconOnly: true, title: "Close (Esc)" }),
  );
}

function unresolved(owner, actions) {
  if (owner.status === "none") return callout("warning", "No source in this project makes this element. Try its parent.");
  const choice = (candidate) =>
    h(
      "button",
      { type: "button", class: "button choice mono", onclick: () => actions.choose(candidate) },
      placeText(candidate),
      candidate.call_site && h("span", { class: "muted clip" }, `used at ${candidate.call_site}`),
    );
  return [h("p", {}, "More than one place in the source fits. Which is it?"), owner.candidates.map(choice)];
}

function chooser({ variants, wanted }, actions) {
  const option = ({ number, name, status, reasons }) =>
    h(
      "button",
      {
        type: "button",
        role: "radio",
        class: `segment ${status}`,
        "data-focus": number === wanted && "variant",
        "aria-checked": number === wanted,
        "aria-label": number ? `${number}: ${name}` : name,
        tabindex: number === wanted ? 0 : -1,
        title: status === "denied" ? `${name} was denied. ${reasons[0].message}` : name,
        disabled: status === "denied",
        onclick: () => actions.flip(number),
      },
      number || name,
    );
  const options = [{ number: 0, name: "Original", status: "ready" }, ...variants].map(option);
  return h("div", { class: "segments", role: "radiogroup", "aria-label": "Variants" }, options);
}

function verdict(variant, actions) {
  const allow = (label) => button(label, () => actions.allow(variant.number), { "data-focus": "allow" });
  if (variant.status === "failed") {
    const error = h("pre", { class: "mono", tabindex: 0 }, variant.error);
    return callout("danger", h("h3", {}, "This variant does not run, so it was taken back"), error, allow("Try again"));
  }
  if (variant.status === "ask") {
    const reasons = variant.reasons.map(({ message }) => h("p", {}, message));
    return callout("warning", h("h3", {}, "This reaches past the picked element"), reasons, allow("Allow and show"));
  }
  return variant.findings.map(({ severity, name, ruleId, match }) =>
    callout(severity === "error" ? "danger" : "warning", h("b", { title: ruleId }, name), " ", h("span", { class: "mono" }, match)),
  );
}

function refusal({ variants }) {
  if (!variants.every(({ status }) => status === "denied")) return null;
  const messages = new Set(variants.map(({ reasons }) => reasons[0].message));
  return callout("warning", h("h3", {}, "No variant can be written"), [...messages].map((message) => h("p", {}, message)));
}

function decision({ state, shown, isDiffOpen }, actions) {
  const variant = state.variants[state.wanted - 1];
  const isClean = variant?.status === "ready" && !variant.findings.length;
  return [
    isDiffOpen && variant && diffView(variant.diff),
    variant ? verdict(variant, actions) : refusal(state),
    h(
      "div",
      { class: "about" },
      h(
        "div",
        { class: "row" },
        h("h3", { class: "clip" }, variant?.name ?? "Original"),
        isClean && h("span", { class: "chip clean" }, icon(ICONS.check), "No findings"),
      ),
      h("p", { class: "muted" }, variant ? variant.hypothesis : "The element as it is in your source."),
    ),
    h(
      "div",
      { class: "row controls" },
      chooser(state, actions),
      h("span", { class: "grow" }),
      button("Diff", actions.toggleDiff, {
        icon: ICONS.diff,
        kind: "quiet",
        title: "Show the diff (D)",
        disabled: !variant,
        "aria-expanded": isDiffOpen,
      }),
      button("Discard", actions.leave, { kind: "quiet", title: "Discard all (Esc)" }),
      button("Accept", actions.accept, {
        kind: "primary",
        title: "Accept (Enter)",
        disabled: !variant || shown !== state.wanted,
      }),
    ),
  ];
}

function agentStatus({ state, isListening }, actions) {
  let text = isListening ? "An agent is listening." : "No agent is waiting for picks.";
  if (state.is_with_agent) text = "The agent is writing variants…";
  else if (state.request) text = "Saved for when the agent asks.";
  return h(
    "div",
    { class: "row" },
    h("p", { class: "muted grow" }, text),
    button("Try quick variants", actions.starters, { title: "Three simple steps from the current style" }),
  );
}

export function createPanel(actions) {
  const top = h("div", { class: "stack" });
  const bottom = h("div", { class: "stack" });
  const input = h("input", { class: "field grow", "aria-label": "Request to the agent", autocomplete: "off" });
  const send = button("Send to the agent", null, { icon: ICONS.send, iconOnly: true, type: "submit" });
  const form = h("form", { class: "row", onsubmit: submit }, input, send);
  const reload = button("Reload the page", () => location.reload());
  const spoken = h("p", { class: "spoken", role: "status" });
  const element = h("section", { class: "panel variants", tabindex: -1, "aria-label": "Picked element" });
  let rendered = "";
  fill(element, top, form, bottom, spoken);

  function submit(event) {
    event.preventDefault();
    actions.request(input.value);
    input.value = "";
    element.focus();
  }

  function render(view) {
    const signature = JSON.stringify(view);
    if (signature === rendered) return;
    rendered = signature;
    const { state, owner, tag, problem } = view;
    const nameOf = (control) => control.dataset.focus ?? control.ariaLabel ?? control.textContent;
    const focused = root.activeElement;
    const isExact = owner?.status === "exact";
    const hasVariants = state.variants.length > 0;
    fill(
      top,
      heading(owner, tag, actions),
      isExact && owner.call_site && !hasVariants && h("p", { class: "mono muted clip used" }, `used at ${owner.call_site}`),
      owner && !isExact && unresolved(owner, actions),
      problem && callout("warning", h("p", {}, PROBLEMS[problem]), problem === "unchanged" && reload),
    );
    form.hidden = !isExact || (hasVariants && !view.isListening && !input.value && focused !== input);
    input.placeholder = hasVariants ? "Ask for something else…" : "What should the agent try?";
    fill(bottom, hasVariants ? decision(view, actions) : isExact && state.pick?.page && agentStatus(view, actions));
    const variant = state.variants[view.shown - 1];
    const words = variant ? `Variant ${variant.number} of ${state.variants.length}: ${variant.name}` : "";
    if (spoken.textContent !== words) spoken.textContent = words;
    if (focused && !focused.checkVisibility()) {
      const again = [...element.querySelectorAll("button:enabled")].find((control) => nameOf(control) === nameOf(focused));
      (again ?? element).focus();
    }
  }

  function keepClearOf(picked) {
    element.classList.remove("apart");
    const [own, other] = [element.getBoundingClientRect(), picked.getBoundingClientRect()];
    const isAtBottom = own.top > innerHeight - own.bottom;
    const [near, far] = [innerHeight - other.bottom, other.top];
    const isBeside = other.right < own.left || other.left > own.right;
    const [room, otherRoom] = isAtBottom ? [near, far] : [far, near];
    element.classList.toggle("apart", !isBeside && room < USUAL_HEIGHT && otherRoom > room);
  }

  return { element, render, keepClearOf };
}
