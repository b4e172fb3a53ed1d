// Fields for an override's text and raw CSS, and the editor that lies over the text itself.
// Invariant: the page's element is never made editable, so its children, its handlers and a button's spaces are safe.

import { h, setStyle } from "../dom.js";
import { layer } from "../shell.js";
import { change, entryOf, preview, savedEntry } from "./overrides.js";
import { runText, textRuns } from "./text.js";

const FONT = ["fontFamily", "fontWeight", "fontStyle", "textTransform"];

/** `key` is `textContent` or `cssText`. What is typed stays in the field until it is saved or dropped. */
export function createWriter(element, key, { reach, onDone, ...props }) {
  const isText = key === "textContent";
  const unchanged = () => (isText ? runText(textRuns(element)[0] ?? []) : "");
  const field = h("textarea", { class: "field", rows: 1, oninput, onkeydown, onblur: commit, ...props });
  let isDirty = false;
  let was = null;

  function patch() {
    const text = isText ? field.value.replace(/\s*\n\s*/g, " ").trim() : field.value.trim();
    return { [key]: text === unchanged() ? null : text, reach: reach() };
  }

  function oninput() {
    if (!isDirty) was = savedEntry(element)[key] ?? null;
    isDirty = true;
    preview(element, patch());
  }

  async function commit() {
    if (!isDirty) return onDone?.();
    const typed = field.value;
    isDirty = false;
    if (await change(element, patch(), { [key]: was })) return onDone?.();
    [field.value, isDirty, was] = [typed, true, savedEntry(element)[key] ?? null];
  }

  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || !(isText || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    commit();
  }

  function show() {
    const text = entryOf(element)[key] ?? unchanged();
    if (!isDirty && field.value !== text) field.value = text;
    field.classList.toggle("changed", entryOf(element)[key] != null);
  }

  show();
  return {
    element: field,
    show,
    finish: commit,
    isTyping: () => isDirty,
    escape() {
      if (!field.matches(":focus") || !(isDirty || onDone)) return false;
      isDirty = false;
      preview(element, null);
      onDone?.();
      return true;
    },
  };
}

export function editInPlace(element, reach, onClosed) {
  let isOpen = true;
  function onDone() {
    if (!isOpen) return;
    isOpen = false;
    writer.element.remove();
    onClosed();
  }
  const writer = createWriter(element, "textContent", {
    reach,
    onDone,
    class: "in-place",
    "aria-label": "Text, in place",
  });

  function follow() {
    const [run] = textRuns(element);
    if (!isOpen || !run || !element.isConnected) return onDone();
    const range = new Range();
    range.setStartBefore(run[0]);
    range.setEndAfter(run.at(-1));
    const [text, whole, style] = [
      range.getBoundingClientRect(),
      element.getBoundingClientRect(),
      getComputedStyle(element),
    ];
    const { left, top, width } = text.width ? text : whole;
    const zoom = whole.width / element.offsetWidth || 1;
    const zoomed = (length) => length.replace(/[\d.]+(?=px)/, (number) => number * zoom);
    setStyle(writer.element, {
      ...Object.fromEntries(FONT.map((name) => [name, style[name]])),
      ...Object.fromEntries(["fontSize", "lineHeight", "letterSpacing"].map((name) => [name, zoomed(style[name])])),
      textAlign: style.textAlign,
      width: `${Math.ceil(width) + 4}px`,
      translate: `${left - 8}px ${top - 4}px`,
    });
    requestAnimationFrame(follow);
  }

  layer.append(writer.element);
  follow();
  writer.element.focus();
  writer.element.select();
  return writer;
}
