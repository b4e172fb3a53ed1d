// The card in which a new comment is written. Invariant: its text is kept until the comment is saved.

import { button, fill, h, setStyle } from "../dom.js";
import { ownerOf } from "../evidence.js";
import { neighbour, placeText } from "../picker.js";
import { layer, showError } from "../shell.js";
import { survey } from "./fingerprint.js";
import { counted, iconButton, subject } from "./parts.js";
import { contextOf, isReviewable } from "./refs.js";
import { createSelection } from "./selection.js";
import { attempt, draft } from "./state.js";
import { labelOf, withSourceText } from "./text.js";

const MAX_ELEMENTS = 30;
const GAP = 12;
const BAR_HEIGHT = 72;

export function createComposer() {
  const kept = draft("comment");
  const selection = createSelection(render);
  const title = h("div", { class: "row grow" });
  const source = h("p", { class: "mono muted clip" });
  const field = h("textarea", {
    class: "field",
    rows: 3,
    placeholder: "What should change?",
    "aria-label": "Comment",
    oninput: () => kept.write(field.value),
    onkeydown,
  });
  const card = h(
    "section",
    { class: "panel composer", "aria-label": "New comment" },
    h(
      "div",
      { class: "row" },
      title,
      iconButton("Select the parent", "up", () => walk("ArrowUp")),
      iconButton("Select the first child", "down", () => walk("ArrowDown")),
      iconButton("Cancel", "close", () => selection.set([])),
    ),
    source,
    field,
    h(
      "div",
      { class: "row end" },
      button("Save", () => save(false), { title: "Save (Enter)" }),
      button("Send to agent", () => save(true), { kind: "primary", title: "Send to agent (Ctrl+Enter)" }),
    ),
  );
  let isSaving = false;

  function walk(key) {
    const [last, ...rest] = selection.elements().reverse();
    const next = neighbour(last, key);
    if (next && isReviewable(next)) selection.set([...new Set([...rest.reverse(), next])]);
  }

  function onkeydown(event) {
    if (event.isComposing) return;
    if (event.key.startsWith("Arrow") && !field.value) walk(event.key);
    else if (event.key === "Enter" && !event.shiftKey) save(event.ctrlKey || event.metaKey);
    else return;
    event.preventDefault();
  }

  async function save(send) {
    const text = field.value;
    if (!text.trim() || isSaving) return field.focus();
    isSaving = true;
    const look = survey();
    const contexts = await Promise.all(selection.elements().map((element) => contextOf(element, look)));
    if (await attempt("add_comment", { text, contexts, send })) {
      kept.clear();
      selection.set([]);
    }
    isSaving = false;
  }

  function follow() {
    const last = selection.elements().at(-1);
    if (!last || !card.isConnected) return;
    const { left, top, bottom } = last.getBoundingClientRect();
    const lowest = innerHeight - card.offsetHeight - BAR_HEIGHT;
    const above = top - card.offsetHeight - GAP;
    const y = bottom + GAP <= lowest || above < GAP ? bottom + GAP : above;
    const clamp = (value, most) => Math.max(GAP, Math.min(value, most));
    setStyle(card, { translate: `${clamp(left, innerWidth - card.offsetWidth - GAP)}px ${clamp(y, lowest)}px` });
    requestAnimationFrame(follow);
  }

  async function render() {
    const [first, ...others] = selection.elements();
    if (!first) return card.remove();
    fill(
      title,
      others.length ? h("b", {}, counted(others.length + 1, "element")) : subject(first.localName, labelOf(first)),
    );
    fill(source, others.length ? [first, ...others].map((element) => element.localName).join(", ") : "…");
    if (!card.isConnected) {
      field.value = kept.read() ?? "";
      layer.append(card);
      follow();
    }
    const owner = others.length ? null : await withSourceText(() => ownerOf(first)).catch(() => ({ status: "none" }));
    if (!owner || selection.elements().length > 1 || selection.elements()[0] !== first) return;
    fill(
      source,
      owner.status === "none" ? "No source found" : placeText(owner),
      owner.status === "ambiguous" && " or another",
    );
  }

  return {
    elements: selection.elements,
    focus: () => field.focus(),
    select(elements) {
      if (elements.length <= MAX_ELEMENTS) return selection.set(elements);
      showError(new Error(`A comment holds at most ${MAX_ELEMENTS} elements. Choose their parent instead.`));
    },
  };
}
