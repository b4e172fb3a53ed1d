// The Tweaks tool: a control for each key of `tweaks.defaults.json`.
// Invariant: the page gets the values in one way, as `window.scopekitTweaks` and a `scopekit:tweaks` event.

import { button, h, setStyle } from "../dom.js";
import { addTool, root, setBadge } from "../shell.js";
import { isColour, toHex } from "./colour.js";
import { iconButton, ICONS, newId, problem, sidePanel, view } from "./parts.js";
import { createReceipt, reviewPromotion } from "./promotion.js";
import { attempt, onState, send, state } from "./state.js";

const TOOL = "tweaks";
const EXAMPLE = '{\n  "accent": "#0b6e75",\n  "radius": 14,\n  "showPrices": true\n}';

const panel = sidePanel("Tweaks");
const [draw, drawFooter] = [view(panel.body), view(panel.footer)];
// Values that show while a control is being moved, and are not saved yet.
const moving = new Map();
let painters = [];
let handed = null;

const code = (text) => h("code", { class: "mono" }, text);
const isValue = ([key]) => !key.startsWith("$");
const values = () => Object.fromEntries([...Object.entries(state.tweaks?.merged ?? {}).filter(isValue), ...moving]);
const savedKeys = () => Object.keys(state.tweaks?.saved ?? {});

function handOver() {
  const next = JSON.stringify(values());
  if (next === (handed ?? "{}") || !state.tweaks) return;
  handed = next;
  window.scopekitTweaks = JSON.parse(next);
  dispatchEvent(new CustomEvent("scopekit:tweaks", { detail: window.scopekitTweaks }));
}

function move(key, value) {
  moving.set(key, value);
  render();
}

async function save(key, value) {
  move(key, value);
  await attempt("tweak", { values: { [key]: value } });
  if (moving.get(key) === value) moving.delete(key);
  render();
}

/** An input for a key. `read` gives undefined for text that is no value, and `spell` is its inverse. */
function bound(key, tag, props, read, spell = String) {
  let isDirty = false;
  const handle = (act) => () => {
    const value = read(input.value);
    isDirty = act === move || value === undefined;
    input.ariaInvalid = value === undefined ? "true" : null;
    if (value !== undefined) act(key, value);
  };
  const input = h(tag, { class: "field", ...props, oninput: handle(move), onchange: handle(save) });
  // Text that was typed and then put back fires no change.
  input.addEventListener("blur", () => isDirty && moving.has(key) && save(key, moving.get(key)));
  painters.push((current) => {
    if (isDirty && root.activeElement === input) return;
    [input.value, input.ariaInvalid] = [spell(current[key]), null];
    if (props.type === "color") setStyle(input, { "--colour": current[key] });
  });
  return input;
}

function readJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function controlFor(key, standard, { label, options, min, max, step }, id) {
  if (Array.isArray(options)) {
    const select = bound(key, "select", { id }, readJson, JSON.stringify);
    select.append(...options.map((option) => h("option", { value: JSON.stringify(option) }, String(option))));
    return select;
  }
  if (typeof standard === "boolean") {
    const toggle = h("input", {
      id,
      type: "checkbox",
      role: "switch",
      class: "switch",
      onchange: () => save(key, toggle.checked),
    });
    painters.push((current) => (toggle.checked = Boolean(current[key])));
    return toggle;
  }
  if (typeof standard === "number") {
    const read = (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined);
    const limits = { min, max, step: step ?? (Number.isInteger(standard) ? 1 : "any") };
    const slider =
      max != null &&
      bound(key, "input", { type: "range", class: "grow", "aria-label": `${label} slider`, ...limits }, read);
    return [slider, bound(key, "input", { id, type: "number", ...limits }, read)];
  }
  if (typeof standard !== "string") {
    return bound(key, "textarea", { id, class: "field mono", spellcheck: "false" }, readJson, (value) =>
      JSON.stringify(value, null, 2),
    );
  }
  // A word such as `tan` is more often text than a colour.
  if (!/^#|\(/.test(standard) || !isColour(standard)) return bound(key, "input", { id }, String);
  const picker = { type: "color", class: "swatch", "aria-label": `Pick ${label.toLowerCase()}` };
  return [
    bound(key, "input", picker, String, (value) => toHex(value, { alpha: false })),
    bound(key, "input", { id, spellcheck: "false" }, (text) => (isColour(text) ? text : undefined)),
  ];
}

function row([key, standard]) {
  const spaced = key
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[-_]+/g, " ")
    .toLowerCase();
  const hints = { ...state.tweaks.defaults.$controls?.[key] };
  hints.label = String(hints.label ?? spaced.charAt(0).toUpperCase() + spaced.slice(1));
  const id = newId();
  const reset = iconButton(`Reset ${hints.label.toLowerCase()}`, "undo", () => save(key, standard), { class: "small" });
  painters.push(() => (reset.hidden = !savedKeys().includes(key)));
  const control = controlFor(key, standard, hints, id);
  const name = [h("label", { class: "grow", for: id }, hints.label), reset];
  if (control.role === "switch") return h("div", { class: "row name tweak" }, name, control);
  return h(
    "div",
    { class: "property tweak" },
    h("div", { class: "row name" }, name),
    h("div", { class: "value" }, control),
  );
}

function promote() {
  reviewPromotion({
    title: "Make these the defaults",
    plan: () => send("plan_tweaks"),
    write: ({ diff }) => ["promote_tweaks", { diff }],
  });
}

function render() {
  handOver();
  const count = savedKeys().length;
  setBadge(TOOL, count);
  if (!panel.element.isConnected) return;
  const defaults = Object.entries(state.tweaks?.defaults ?? {}).filter(isValue);
  draw([state.tweaks?.defaults, state.problems], () => {
    painters = [];
    if (defaults.length || !state.tweaks) return [problem("tweaks"), defaults.map(row)];
    const [file, global, event] = [state.tweaks.file, "window.scopekitTweaks", "scopekit:tweaks"].map(code);
    return [
      h("p", {}, "To get controls here, put values in ", file, ":"),
      h("pre", { class: "card mono" }, EXAMPLE),
      h("p", { class: "muted" }, "Your page reads them from ", global, ", and again on each ", event, " event."),
    ];
  });
  for (const paint of painters) paint(values());
  drawFooter(
    [defaults.length, count > 0],
    () =>
      defaults.length > 0 && [
        button("Reset all", () => attempt("reset_tweaks"), { kind: "quiet", disabled: !count }),
        h("span", { class: "grow" }),
        button("Make default…", promote, { kind: "primary", disabled: !count }),
      ],
  );
}

function enter() {
  panel.open();
  render();
  panel.element.focus();
}

export function installTweaks() {
  addTool({ id: TOOL, label: "Tweaks", key: "t", icon: ICONS.sliders, enter, leave: panel.close });
  panel.footer.before(createReceipt("tweaks"));
  onState(render);
}
