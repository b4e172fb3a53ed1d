// One CSS value: typed, nudged with the arrow keys, or chosen from a list.
// Invariant: only a value that the browser accepts is shown or saved, and what is being typed is never replaced.

import { cssName, fill, h, setStyle } from "../dom.js";
import { root } from "../shell.js";
import { toHex } from "./colour.js";
import { newId } from "./parts.js";

const MAX_OFFERS = 300;
const LIST_HEIGHT = 232;
const NUMBER = /^(-?\d*\.?\d+)([a-z%]*)$/;

/** `actions` are preview(value), commit(value), cancel() and offers(). A value of null takes the override away. */
export function createField(spec, actions) {
  const property = cssName(spec.name);
  const list = h("ul", {
    class: "offers",
    role: "listbox",
    id: newId(),
    popover: "manual",
    "aria-label": `${spec.label} values`,
  });
  const input = h("input", {
    class: "field",
    role: "combobox",
    "aria-label": spec.label,
    "aria-expanded": false,
    "aria-controls": list.id,
    title: spec.edges && spec.label,
    placeholder: spec.resets && "Mixed",
    autocomplete: "off",
    spellcheck: "false",
    onfocus: () => input.select(),
    onclick: () => (listed.length ? close() : open("")),
    oninput,
    onkeydown,
    onblur: finish,
  });
  const swatch =
    spec.isColour &&
    h("input", {
      type: "color",
      class: "swatch",
      "aria-label": `Pick ${spec.label.toLowerCase()}`,
      oninput: () => actions.preview(swatch.value),
      onchange: () => actions.commit(swatch.value),
    });
  let listed = [];
  let active = -1;
  let isDirty = false;
  let settled = "";

  /** The CSS value that some text means: null if it is empty, undefined if it means none. */
  function read(typed) {
    const text = typed.trim();
    if (!text) return null;
    const token = actions.offers().find(({ name }) => name === text);
    // As a line height, 24 is a size that nobody means as a multiple.
    const isPixels = spec.name === "lineHeight" && Number(text) > 4;
    const readings = [token?.value, isPixels && `${text}px`, text, `${text}px`, `#${text}`];
    return readings.find((value) => value && CSS.supports(property, value));
  }

  function close() {
    [listed, active] = [[], -1];
    list.togglePopover(false);
    input.ariaExpanded = "false";
    input.removeAttribute("aria-activedescendant");
  }

  function option({ name, value, shown }, at) {
    const onpointerdown = (event) => event.preventDefault();
    return h(
      "li",
      {
        role: "option",
        id: `${list.id}-${at}`,
        "aria-selected": false,
        onpointerdown,
        onclick: () => choose(listed[at]),
      },
      spec.isColour && h("span", { class: "dot", style: { background: shown } }),
      h("span", { class: "clip" }, name ?? value),
      name && h("span", { class: "clip muted" }, spec.isColour ? toHex(shown) : shown),
    );
  }

  function open(filter) {
    close();
    listed = actions
      .offers()
      .filter(({ name, value }) => (name ?? value).includes(filter))
      .slice(0, MAX_OFFERS);
    if (!listed.length) return;
    fill(list, listed.map(option));
    list.showPopover();
    input.ariaExpanded = "true";
    const { left, top, bottom } = input.getBoundingClientRect();
    const y = bottom + LIST_HEIGHT < innerHeight ? bottom + 4 : top - list.offsetHeight - 4;
    setStyle(list, { left: `${Math.min(left, innerWidth - list.offsetWidth - 16)}px`, top: `${y}px` });
  }

  function move(step) {
    list.children[active]?.setAttribute("aria-selected", false);
    active = (Math.max(active, step < 0 ? 0 : -1) + step + listed.length) % listed.length;
    list.children[active].setAttribute("aria-selected", true);
    list.children[active].scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[active].id);
    type(listed[active].name ?? listed[active].value);
  }

  function type(text) {
    if (input.value !== text) input.value = text;
    isDirty = true;
    input.ariaInvalid = null;
    const value = read(text);
    if (value) actions.preview(value);
  }

  function oninput() {
    type(input.value);
    if (/^[\d.#]|^-\d/.test(input.value)) close();
    else open(input.value.trim());
  }

  function choose({ name, value }) {
    type(name ?? value);
    commit();
  }

  function commit() {
    close();
    const value = read(input.value);
    if (!isDirty) return true;
    input.ariaInvalid = value === undefined ? "true" : null;
    if (value === undefined) return false;
    isDirty = false;
    actions.commit(value);
    return true;
  }

  function cancel() {
    close();
    [isDirty, input.ariaInvalid, input.value] = [false, null, settled];
    actions.cancel();
  }

  function finish() {
    if (!commit()) cancel();
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const [, number, unit] = NUMBER.exec(input.value.trim()) ?? [];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step && listed.length === 1 && read(input.value) === undefined) choose(listed[0]);
    else if (!step) commit();
    else if (listed.length) move(step);
    else if (number && !event.altKey) {
      const size =
        (spec.step ?? (unit.endsWith("em") || (!unit && spec.name === "lineHeight") ? 0.1 : 1)) *
        (event.shiftKey ? 10 : 1);
      type(`${Number((Number(number) - step * size).toFixed(3))}${unit}`);
    } else open("");
  }

  const edges = spec.edges && h("span", { class: "edges", style: { [spec.edges]: "var(--ink)" } });
  const element = h("div", { class: "value" }, swatch, edges, input, list);
  return {
    element,
    finish,
    /** Escape closes the list, then drops what was typed. Returns whether there was either. */
    escape() {
      if (root.activeElement !== input || !(isDirty || listed.length)) return false;
      if (isDirty) cancel();
      else close();
      return true;
    },
    isTyping: () => isDirty,
    /** `written` is the value as an override or the source has it, which may be a token's. */
    show({ value, written, computed, isChanged }) {
      const token = actions.offers().find((offer) => offer.name && offer.value === written);
      const isCurrent = token && (isChanged || (spec.isColour && toHex(token.shown) === value));
      settled = isCurrent ? token.name : value;
      if (!isDirty && input.value !== settled) input.value = settled;
      element.classList.toggle("changed", isChanged);
      if (!swatch) return;
      setStyle(swatch, { "--colour": computed });
      if (root.activeElement !== swatch) swatch.value = toHex(computed, { alpha: false });
    },
  };
}
