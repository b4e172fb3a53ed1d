// The Edit tool: choose an element, change how it looks and what it says, and promote that into source.

import { button, h } from "../dom.js";
import { neighbour, startPicking } from "../picker.js";
import { addTool, isTyping, root, setBadge } from "../shell.js";
import { changeItem, listChanges, promoteChanges } from "./changes.js";
import { createInspector } from "./inspector.js";
import { forgetPlaces } from "./instances.js";
import { revise, saveSnapshot } from "./overrides.js";
import { counted, guide, iconButton, ICONS, problem, refill, sidePanel, view } from "./parts.js";
import { createReceipt } from "./promotion.js";
import { isReviewable } from "./refs.js";
import { createSelection } from "./selection.js";
import { state } from "./state.js";
import { track } from "./tracking.js";
import { editInPlace } from "./writing.js";

const TOOL = "edit";

const travel = (direction) => revise("travel", { direction });
const undo = iconButton("Undo", "undo", () => travel("undo"));
const redo = iconButton("Redo", "redo", () => travel("redo"));
const panel = sidePanel("Edit", undo, redo);
const overview = h("div", { class: "stack" });
const [drawOverview, drawFooter] = [view(overview), view(panel.footer)];
let selection = null;
let inspector = null;
let inPlace = null;
let stopPicking = null;

const controls = () => [inPlace, ...(inspector?.controls ?? [])].filter(Boolean);

function select(element) {
  for (const control of controls()) control.finish();
  forgetPlaces();
  selection.set(element ? [element] : []);
  if (element) panel.avoid(element);
}

function reveal(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
  select(element);
}

function walk(key) {
  const next = neighbour(inspector.element, key);
  if (next && isReviewable(next)) reveal(next);
}

function onSelection() {
  const [element] = selection.elements();
  inspector = element ? createInspector(element, walk) : null;
  refill(panel.body, inspector?.parts ?? overview);
  render();
}

function onPick(element) {
  if (!isReviewable(element)) return;
  if (element !== inspector?.element) {
    select(element);
    panel.element.focus();
  } else {
    writeInPlace();
  }
}

function writeInPlace() {
  if (inPlace || !inspector.textHolder) return;
  inPlace = editInPlace(inspector.textHolder, inspector.reach, () => {
    inPlace = null;
    if (!root.activeElement) panel.element.focus();
  });
}

function render() {
  const changes = listChanges();
  const count = changes.flatMap(({ lines }) => lines).length;
  setBadge(TOOL, count);
  if (!stopPicking) return;
  inspector?.show();
  undo.disabled = !state.history.undo;
  redo.disabled = !state.history.redo;
  drawOverview([changes, state.problems], () => [
    problem("overrides"),
    guide("Click an element to restyle it, and again to rewrite its text.", { Esc: "back" }),
    changes.length > 0 &&
      h(
        "ul",
        { class: "cards", "aria-label": "Changes" },
        changes.map((each) => changeItem(each, reveal)),
      ),
  ]);
  drawFooter([count, Boolean(inspector)], () => [
    inspector && count
      ? button(counted(count, "change"), () => select(null), { title: "List every change" })
      : h("span", { class: "muted" }, count ? counted(count, "change") : "No changes yet"),
    h("span", { class: "grow" }),
    button("Promote…", promoteChanges, { kind: "primary", disabled: !count, "data-key": "promote" }),
  ]);
}

function onKey(event) {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  const isOnPanel = root.activeElement === panel.element;
  if (event.key === "Escape") return controls().some((control) => control.escape()) || stepBack();
  if (isUndo && !(isTyping(event) && (!root.activeElement || controls().some((control) => control.isTyping())))) {
    travel(event.shiftKey ? "redo" : "undo");
  } else if (inspector && isOnPanel && event.key.startsWith("Arrow")) walk(event.key);
  else if (inspector && isOnPanel && event.key === "Enter") writeInPlace();
  else return panel.takesTab(event);
  return true;
}

/** From a field to the panel, from there to the page, and then out of the tool. */
function stepBack() {
  const focus = root.activeElement;
  if (inspector && focus !== panel.element && panel.element.contains(focus)) panel.element.focus();
  else if (inspector || panel.element.contains(focus)) {
    const from = inspector?.element;
    select(null);
    root.activeElement?.blur();
    stopPicking = startPicking({ onPick, from });
  } else return false;
  return true;
}

function enter() {
  stopPicking = startPicking({ onPick });
  panel.open();
  onSelection();
  saveSnapshot();
}

function leave() {
  stopPicking = void stopPicking();
  select(null);
  panel.close();
}

export function installEdit() {
  selection = createSelection(onSelection);
  addTool({ id: TOOL, label: "Edit", key: "e", icon: ICONS.pencil, enter, leave, onKey });
  panel.footer.before(createReceipt("overrides"));
  track(render);
  // A value that was read under the pointer, or during a transition, was not the resting one.
  const repaint = ({ target }) => inspector?.element.contains(target) && inspector.show();
  for (const type of ["pointerout", "transitionend"]) addEventListener(type, repaint, true);
}
