// The Comment tool: choose elements, write about them, and see what became of it.

import { button, h } from "../dom.js";
import { outline } from "../outline.js";
import { startPicking } from "../picker.js";
import { activate, addTool, root, setBadge, toast } from "../shell.js";
import { createComposer } from "./composer.js";
import { counted, guide, iconButton, ICONS, problem, sidePanel, subject, view } from "./parts.js";
import { showPins } from "./pins.js";
import { elementOfContext, elsewhere, isReviewable } from "./refs.js";
import { attempt, onState, state } from "./state.js";
import { track } from "./tracking.js";

const TOOL = "comment";

const panel = sidePanel("Comments");
const draw = view(panel.body);
// The elements of each open comment, with null for one that is not on the page.
const found = new Map();
let composer = null;
let stopPicking = null;
let editing = null;
let deleting = null;
let current = null;
let boxes = [];
let wasOpen = new Set();
let showsResolved = false;

const isOpen = (comment) => comment.status !== "resolved";
const act = (name, { id }) => attempt(name, { comment: id });

function highlight(id) {
  for (const box of boxes) box.remove();
  boxes = (found.get(id) ?? []).filter(Boolean).map((element) => outline(element, { kind: "hover" }));
}

function reveal(id) {
  activate(TOOL);
  current = id;
  render();
  found.get(id)?.find(Boolean)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  panel.body.querySelector(`[data-key="${CSS.escape(id)}"]`)?.focus();
}

function edit(comment) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    saveEdit();
  };
  const field =
    comment &&
    h("textarea", { class: "field", rows: 3, "aria-label": "Edit comment", value: comment.text ?? "", onkeydown });
  editing = comment && { id: comment.id, was: comment.text, field };
  render();
  field?.focus();
}

async function saveEdit() {
  const mine = editing;
  if (await attempt("update_comment", { comment: mine.id, text: mine.field.value, was: mine.was })) return edit(null);
  mine.was = state.comments.find(({ id }) => id === mine.id)?.text;
  render();
}

function confirmDeletion(id) {
  deleting = id;
  render();
}

function actions(comment) {
  const key = (name) => ({ "data-key": `${comment.id} ${name}` });
  if (editing?.id === comment.id) {
    return [
      h("span", { class: "grow" }),
      button("Cancel", () => edit(null)),
      button("Save", saveEdit, { kind: "primary" }),
    ];
  }
  if (deleting === comment.id) {
    const keep = button("Keep", () => confirmDeletion(null), key("delete"));
    return [
      h("span", { class: "grow" }, "Delete this comment?"),
      keep,
      button("Delete", () => act("delete_comment", comment), { kind: "danger" }),
    ];
  }
  const send = (label) => button(label, () => act("send_comment", comment), key("send"));
  return [
    !isOpen(comment) && send("Reopen and send"),
    isOpen(comment) &&
      (comment.sentToAgent ? h("span", { class: "chip accent" }, "Sent to agent") : send("Send to agent")),
    h("span", { class: "grow" }),
    isOpen(comment) && iconButton("Resolve", "check", () => act("resolve_comment", comment), key("resolve")),
    isOpen(comment) && iconButton("Edit comment", "pencil", () => edit(comment), key("edit")),
    iconButton("Delete comment", "bin", () => confirmDeletion(comment.id), key("delete")),
  ];
}

function standing(comment) {
  if (!isOpen(comment)) return comment.resolvedBy === "agent" ? "Resolved by agent" : "Resolved";
  const missing = comment.contexts.filter((_, at) => !found.get(comment.id)?.[at]);
  if (!missing.length) return null;
  const place = elsewhere(missing[0].ref ?? "", missing[0].fingerprint);
  return place ? `On ${place}` : missing.length < comment.contexts.length ? `${missing.length} lost` : "Element lost";
}

function item(comment) {
  const [first, ...others] = comment.contexts;
  const [note, isEdited] = [standing(comment), editing?.id === comment.id];
  const [enter, leave] = [() => highlight(comment.id), () => highlight(null)];
  const listeners = { onpointerenter: enter, onfocusin: enter, onpointerleave: leave, onfocusout: leave };
  return h(
    "li",
    { class: `card${isOpen(comment) ? "" : " resolved"}${comment.id === current ? " current" : ""}`, ...listeners },
    h(
      "button",
      { type: "button", class: "row heading", "data-key": comment.id, onclick: () => reveal(comment.id) },
      h("span", { class: "number" }, state.comments.indexOf(comment) + 1),
      others.length
        ? h("span", { class: "clip" }, counted(others.length + 1, "element"))
        : subject(first?.tag ?? "page", first?.text),
      note && h("span", { class: `chip clip${note.endsWith("lost") ? " warning" : ""}` }, note),
    ),
    (!isEdited || editing.field.value !== comment.text) && h("p", { class: "prose" }, comment.text),
    isEdited && editing.field,
    h("div", { class: "row" }, actions(comment)),
  );
}

function render() {
  if (!stopPicking) return;
  const [open, resolved] = [state.comments.filter(isOpen), state.comments.filter((comment) => !isOpen(comment))];
  const facts = [state.comments, state.comments.map(standing), state.problems, editing?.id, editing?.was];
  const toggle = () => {
    showsResolved = !showsResolved;
    render();
  };
  draw([facts, deleting, current, showsResolved], () => [
    problem("comments"),
    guide("Click an element, or drag a box.", { Shift: "add" }),
    open.length > 0 && h("ul", { class: "cards", "aria-label": "Open comments" }, open.map(item)),
    resolved.length > 0 &&
      button(`${resolved.length} resolved`, toggle, {
        kind: "disclosure",
        "aria-expanded": showsResolved,
        "data-key": "resolved",
      }),
    showsResolved &&
      resolved.length > 0 &&
      h("ul", { class: "cards", "aria-label": "Resolved comments" }, resolved.map(item)),
  ]);
}

function follow(look) {
  found.clear();
  const pins = state.comments.flatMap((comment, at) => {
    if (!isOpen(comment)) return [];
    const { id, text, contexts } = comment;
    found.set(
      id,
      contexts.map((context) => (context.fingerprint ? look.find(context.fingerprint) : elementOfContext(context))),
    );
    const element = found.get(id).find(Boolean);
    return element ? [{ key: id, element, number: at + 1, text: text ?? "", onOpen: () => reveal(id) }] : [];
  });
  showPins(pins);
  render();
}

function announce() {
  const resolved = state.comments.filter(
    (comment) => wasOpen.has(comment.id) && !isOpen(comment) && comment.resolvedBy === "agent",
  );
  const what = resolved.length === 1 ? `“${resolved[0].text?.slice(0, 80)}”` : counted(resolved.length, "comment");
  if (resolved.length) toast(`The agent resolved ${what}`);
  wasOpen = new Set(state.comments.filter(isOpen).map(({ id }) => id));
  setBadge(TOOL, wasOpen.size);
}

function onPick(element, event) {
  if (!isReviewable(element)) return;
  const chosen = composer.elements();
  const adds = event.shiftKey || event.metaKey || event.ctrlKey;
  if (adds)
    composer.select(chosen.includes(element) ? chosen.filter((each) => each !== element) : [...chosen, element]);
  else if (!chosen.includes(element)) composer.select([element]);
  // From the keyboard, the arrows must stay with the page to reach the next element.
  if (!(adds && event instanceof KeyboardEvent)) composer.focus();
}

function onDrag(_, elements) {
  composer.select(elements.filter(isReviewable));
  composer.focus();
}

function onKey(event) {
  if (event.key === "Tab" && composer.elements().length && !root.activeElement) composer.focus();
  else if (event.key !== "Escape") return panel.takesTab(event);
  else if (composer.elements().length) composer.select([]);
  else if (editing) edit(null);
  else if (panel.element.contains(root.activeElement)) root.activeElement.blur();
  else return false;
  return true;
}

function enter() {
  stopPicking = startPicking({ onPick, onDrag });
  panel.open();
  render();
}

function leave() {
  stopPicking = void stopPicking();
  composer.select([]);
  highlight(null);
  [current, deleting] = [null, null];
  panel.close();
}

export function installComments() {
  composer = createComposer();
  addTool({ id: TOOL, label: "Comment", key: "c", icon: ICONS.comment, enter, leave, onKey });
  track(follow);
  onState(announce);
}
