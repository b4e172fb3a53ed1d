// The fields of one element: each value, where it comes from, and how far a change to it reaches.

import { cssName, fill, h, lineage } from "../dom.js";
import { evidenceFor } from "../evidence.js";
import { placeText } from "../picker.js";
import { componentName } from "../react.js";
import { toHex } from "./colour.js";
import { createField } from "./field.js";
import { instancesOf } from "./instances.js";
import { change, entryOf, preview, savedEntry, savedRef } from "./overrides.js";
import { callout, iconButton, segments, view } from "./parts.js";
import { FIELDS, SECTIONS } from "./properties.js";
import { send } from "./state.js";
import { textHolder, textRuns, withSourceText } from "./text.js";
import { offers, variablesOn } from "./tokens.js";
import { createWriter } from "./writing.js";

const closed = new Set(["Size", "Layout", "Border", "Shadow", "Raw CSS"]);

const shortPlace = ({ file, line }) => `${file.split("/").at(-1)}:${line}`;

/** One line for each place. If room is short, the selector is cut before the place is. */
function originLines(origins) {
  const places = Map.groupBy(origins, (origin) => `${shortPlace(origin)}${origin.doubt ? " ?" : ""}`);
  return [...places].map(([place, group]) => {
    const names = [...new Set(group.map(({ by, hops }) => (hops ? `↑ ${by}` : by)))].join(" ");
    const title = [...new Set(group.map(originTitle))].join("\n\n");
    return h("p", { class: "row", title }, h("span", { class: "clip" }, names), h("span", {}, ` · ${place}`));
  });
}

function originTitle({ by, hops, declaration, doubt, ...place }) {
  const source = `${hops ? "Inherited from" : "Set by"} ${by} at ${placeText(place)}`;
  return [source, declaration, doubt].filter(Boolean).join("\n");
}

// A long path loses its start, not its file and line.
const placeLine = (text) => h("p", { class: "clip", dir: "rtl", title: text }, h("bdi", {}, text));

function computedText(spec, value) {
  if (spec.isColour && !/\) ./.test(value)) return toHex(value);
  const short = value.replace(/(\.\d\d)\d+/g, "$1");
  if (spec.resets && short.includes(" ")) return "";
  return spec.edges ? short.replace(/px$/, "") : short;
}

function section(title, ...content) {
  const ontoggle = ({ target }) => closed[target.open ? "delete" : "add"](title);
  return h(
    "details",
    { open: !closed.has(title), ontoggle },
    h("summary", {}, title),
    h("div", { class: "fields" }, content),
  );
}

export function createInspector(element, onWalk) {
  const variables = variablesOn(element);
  const holder = textHolder(element);
  const isWholeText = holder && textRuns(holder).length === 1;
  const [title, head] = [h("h3", { class: "grow row" }), h("div", { class: "stack" })];
  const source = h("div", { class: "mono muted" }, "…");
  const drawHead = view(head);
  const [controls, painters] = [[], []];
  let facts = null;
  let chosenReach = "instance";
  let offered = new Map();
  let inspected = null;

  const reach = () => (savedRef(element) ? (savedEntry(element).reach ?? "instance") : chosenReach);

  function chooseReach(next) {
    chosenReach = next;
    if (savedRef(element)) change(element, { reach: next });
    show();
  }

  function control(spec) {
    const patch = (value) => {
      const dropped = value === null ? [] : (spec.resets ?? []).map((name) => [name, null]);
      return { styles: { ...Object.fromEntries(dropped), [spec.name]: value }, reach: reach() };
    };
    const field = createField(spec, {
      preview: (value) => preview(element, patch(value)),
      commit: (value) => change(element, patch(value)),
      cancel: () => preview(element, null),
      offers() {
        if (!offered.has(spec)) offered.set(spec, offers(spec, variables, facts?.tokens[cssName(spec.name)]));
        return offered.get(spec);
      },
    });
    controls.push(field);
    painters.push((style, { styles }) => {
      const [own, computed] = [styles[spec.name], style[spec.name]];
      const value = own == null ? computedText(spec, computed) : String(own);
      field.show({
        value: spec.edges ? value.replace(/^([-\d.]+)px$/, "$1") : value,
        written: own ?? originOf(spec.name)?.declaration.split(": ")[1],
        computed,
        isChanged: own != null,
      });
    });
    return field.element;
  }

  // The browser's own styles, as on a heading or a button, can stop a value from being inherited.
  function originOf(name) {
    const origin = facts?.origins[cssName(name)];
    if (!origin?.hops || entryOf(element).styles[name] != null) return origin?.hops ? null : origin;
    const giver = [document.documentElement, ...lineage(element)].at(-1 - origin.hops);
    return giver && getComputedStyle(giver)[name] === getComputedStyle(element)[name] ? origin : null;
  }

  function row(spec) {
    const specs = spec.fields ?? [spec];
    const names = specs.map(({ name }) => name);
    const clear = () => change(element, { styles: Object.fromEntries(names.map((name) => [name, null])) });
    const reset = iconButton(`Reset ${spec.label.toLowerCase()}`, "undo", clear, { class: "small" });
    const origin = h("div", { class: "origin" });
    const drawOrigin = view(origin);
    const whole = h(
      "div",
      { class: spec.isWide || spec.fields ? "property wide" : "property", "data-property": names[0] },
      h("div", { class: "row name" }, h("span", { class: "grow", "aria-hidden": true }, spec.label), reset),
      spec.fields ? h("div", { class: "sides" }, specs.map(control)) : control(spec),
      origin,
    );
    painters.push((style, { styles }) => {
      reset.hidden = names.every((name) => styles[name] == null);
      whole.hidden = spec.when?.(style) === false && reset.hidden;
      const origins = specs.flatMap(({ name, resets }) => (!resets && originOf(name)) || []);
      drawOrigin(origins, () => originLines(origins));
    });
    return whole;
  }

  function writer(target, key, props) {
    const made = createWriter(target, key, { reach, ...props });
    controls.push(made);
    painters.push(made.show);
    return made.element;
  }

  function textSection() {
    if (!holder) return null;
    const split = "Other elements split this text. Select one of them, or leave a comment.";
    return section(
      "Text",
      isWholeText ? writer(holder, "textContent", { "aria-label": "Text" }) : h("p", { class: "muted wide" }, split),
    );
  }

  function show() {
    const [style, entry] = [getComputedStyle(element), entryOf(element)];
    for (const paint of painters) paint(style, entry);
    // Promotion and its undoing move what is written where.
    const standing = JSON.stringify([element.getAttribute("class"), savedRef(element)]);
    if (standing !== inspected) inspect();
    inspected = standing;
    const count = Math.max(instancesOf(element).length, facts?.instances ?? 1);
    drawHead([count, reach(), facts?.owner], () => [
      (count > 1 || reach() === "all") &&
        segments(
          "Change",
          [
            ["instance", "This one"],
            ["all", `All ${count}`],
          ],
          reach(),
          chooseReach,
        ),
      facts?.owner.status === "none" &&
        callout("warning", "No source was found for this element, so its changes cannot be promoted."),
      facts?.owner.status === "ambiguous" &&
        callout(
          "warning",
          `This could be ${facts.owner.candidates.map(shortPlace).join(" or ")}, so its changes cannot be promoted.`,
        ),
    ]);
  }

  async function inspect() {
    const evidence = await withSourceText(() => evidenceFor(element));
    const states = element.closest(".dark") ? ["dark"] : [];
    const properties = FIELDS.map(({ name }) => cssName(name));
    try {
      facts = await send("inspect", { evidence, properties, width: innerWidth, states });
    } catch (error) {
      return fill(source, error.message);
    }
    offered = new Map();
    const { file, component, call_site: callSite } = facts.owner;
    if (component) entitle(component);
    const use = facts.instances > 1 && callSite && h("div", { class: "row use" }, "used at", placeLine(callSite));
    fill(source, file ? placeLine(placeText(facts.owner)) : "No source found", use);
    show();
  }

  function entitle(component) {
    fill(title, component && [h("span", { class: "clip" }, component), " › "], element.localName);
  }

  entitle(componentName(element));
  const parts = [
    h(
      "div",
      { class: "subject" },
      h(
        "div",
        { class: "row" },
        title,
        iconButton("Select the parent", "up", () => onWalk("ArrowUp"), { "data-key": "parent" }),
        iconButton("Select the first child", "down", () => onWalk("ArrowDown"), { "data-key": "child" }),
      ),
      source,
      head,
    ),
    textSection(),
    Object.entries(SECTIONS).map(([title, rows]) => section(title, rows.map(row))),
    section(
      "Raw CSS",
      writer(element, "cssText", {
        class: "field mono",
        "aria-label": "Raw CSS",
        placeholder: "text-decoration: underline;",
        spellcheck: "false",
      }),
      h("p", { class: "muted wide" }, "Add !important to win over an inline style or a more specific rule."),
    ),
  ];
  show();
  return { element, parts, controls, reach, show, textHolder: isWholeText ? holder : null };
}
