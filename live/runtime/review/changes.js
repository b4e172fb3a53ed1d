// Every override that is not in source yet: the list of them, and their promotion.

import { button, cssName, h } from "../dom.js";
import { survey } from "./fingerprint.js";
import { bound, change, inTurn, revise } from "./overrides.js";
import { iconButton, subject } from "./parts.js";
import { reviewPromotion } from "./promotion.js";
import { elsewhere, sighting } from "./refs.js";
import { send, state } from "./state.js";
import { labelOf } from "./text.js";

const LOST = "Its element is not on the page now. Bring it back, or discard the change.";
// The command line's advice, for which the dialog has a button.
const WIDER = "--reach all";

function summary({ styles, cssText, textContent }) {
  const declared = Object.entries(styles ?? {}).filter(([, value]) => value != null && value !== "");
  return [
    textContent != null && `“${textContent}”`,
    ...declared.map(([name, value]) => `${cssName(name)}: ${value}`),
    cssText,
  ].filter(Boolean);
}

function ofElement([key, entry]) {
  const [element, print] = [bound.get(key), entry.fingerprint];
  const place = element ? null : elsewhere(key, print);
  const [tag, text] = element ? [element.localName, labelOf(element)] : [print?.tag ?? key, print?.label];
  const isLost = !element && !place;
  const note = isLost ? "Element lost" : place ? `On ${place}` : entry.reach === "all" && "All";
  return { section: "byRef", key, entry, tag, text, note, isLost, lines: summary(entry) };
}

export function listChanges() {
  const { byRef, components, canvas } = state.overrides;
  const ofComponent = ([key, entry]) => {
    const [text, , tag] = key.split("|");
    return { section: "components", key, entry, tag, text, note: "All", lines: summary(entry) };
  };
  return [
    ...Object.entries(byRef).map(ofElement),
    ...Object.entries(components).map(ofComponent),
    { section: "canvas", key: "canvas", entry: canvas, tag: "canvas", lines: summary({ styles: canvas }) },
  ].filter(({ lines }) => lines.length);
}

export function changeItem({ section, key, entry, tag, text, note, isLost, lines }, onSelect) {
  const isThere = section === "byRef" && bound.get(key);
  const name = [subject(tag, text), note && h("span", { class: `chip clip${isLost ? " warning" : ""}` }, note)];
  return h(
    "li",
    { class: "card" },
    h(
      "div",
      { class: "row" },
      isThere
        ? h(
            "button",
            { type: "button", class: "row heading", "data-key": key, onclick: () => onSelect(bound.get(key)) },
            name,
          )
        : h("div", { class: "row heading" }, name),
      iconButton("Discard this change", "bin", () => revise("discard", { section, key, was: entry })),
    ),
    h("p", { class: "mono prose" }, lines.join("\n")),
  );
}

async function plan() {
  const [changes, look] = [listChanges(), survey()];
  const refs = changes.filter(({ isLost }) => !isLost).map(({ key }) => key);
  const visible = refs.filter((ref) => bound.get(ref) && state.overrides.byRef[ref].fingerprint);
  const sightings = await Promise.all(visible.map(async (ref) => [ref, await sighting(bound.get(ref), look)]));
  const planned = await send("plan_overrides", { refs, sightings: Object.fromEntries(sightings) });
  const lost = changes.filter(({ isLost }) => isLost).map(({ key }) => ({ ref: key, message: LOST }));
  return { ...planned, refs, skipped: [...planned.skipped, ...lost] };
}

function explain({ ref, message }, replan) {
  const { tag = ref, text, entry } = listChanges().find(({ key }) => key === ref) ?? {};
  const widen = () => change(bound.get(ref), { reach: "all" }).then(() => replan());
  const canWiden = message.includes(WIDER) && bound.get(ref) && entry.reach !== "all";
  return h(
    "li",
    { class: "card" },
    h("div", { class: "row heading" }, subject(tag, text)),
    h("p", { class: "prose" }, canWiden ? message.replace(WIDER, "“Apply to all”") : message),
    canWiden && h("div", { class: "row" }, button("Apply to all", widen)),
  );
}

export function promoteChanges() {
  reviewPromotion({
    title: "Promote changes",
    plan: () => inTurn(plan),
    write: ({ refs, diff }) => ["promote_overrides", { refs, diff }],
    explain,
  });
}
