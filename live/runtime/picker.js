// Choose an element by pointer or keyboard. Invariant: while picking, the page sees no press, so nothing fires or closes.

import { childrenOf, h, parentOf, setStyle } from "./dom.js";
import { ownerOf } from "./evidence.js";
import { outline } from "./outline.js";
import { isOurs, isTyping, layer, root, swallow } from "./shell.js";

const DRAG_PIXELS = 6;
const MUTED_EVENTS = ["mousedown", "mouseup", "dblclick", "auxclick"];

let current = null;
let pressed = null;
let expectsClick = false;

const targetOf = (event) => event.composedPath()[0];
const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

function holds(element, x, y) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

function area(element) {
  const { width, height } = element.getBoundingClientRect();
  return width * height;
}

// Hit testing skips `pointer-events: none`, which icons and disabled buttons commonly have.
function elementAt(event) {
  let element = targetOf(event);
  if (!(element instanceof Element) || element === document.documentElement) return null;
  const isMissed = (child) =>
    getComputedStyle(child).pointerEvents === "none" &&
    holds(child, event.clientX, event.clientY) &&
    isShown(child) &&
    area(child) < area(element);
  for (let inner; (inner = childrenOf(element).findLast(isMissed)); ) element = inner;
  return element.ownerSVGElement && area(element.ownerSVGElement) < 64 * 64 ? element.ownerSVGElement : element;
}

export function placeText({ file, line }) {
  return `${file}:${line}`;
}

export function ownerLabel(element, owner) {
  const name = h("b", {}, owner?.component ? `${owner.component} › ${element.localName}` : element.localName);
  if (!owner) return [name];
  if (owner.status === "none") return [name, "no source found"];
  return [name, placeText(owner) + (owner.status === "ambiguous" ? " ?" : "")];
}

// One question is in flight at a time, so a sweep of the pointer cannot queue work ahead of the click.
async function name(picking) {
  if (picking.asking) return;
  picking.asking = true;
  for (let asked; picking === current && asked !== picking.hovered && (asked = picking.hovered); ) {
    picking.named = { element: asked, owner: ownerOf(asked) };
    const owner = await picking.named.owner.catch(() => null);
    if (asked === picking.hovered) picking.box.label(ownerLabel(asked, owner));
  }
  picking.asking = false;
}

/** The owner of an element, without asking again for the one that is outlined. */
export function ownerOfHovered(element) {
  return current?.named?.element === element ? current.named.owner : ownerOf(element);
}

function hover(element) {
  if (element === current.hovered) return;
  current.hovered = element;
  current.box.set(element);
  if (!element) return;
  current.box.label(ownerLabel(element));
  name(current);
}

const rendered = (elements) => elements.filter((element) => element.checkVisibility() && area(element) > 0);
const shownChildren = (element) =>
  childrenOf(element).flatMap((child) => (rendered([child]).length ? [child] : shownChildren(child)));

/** The element that an arrow key leads to: up is the parent, down the first child, left and right the siblings. */
export function neighbour(element, key) {
  if (key === "ArrowDown") return shownChildren(element)[0];
  if (element === document.body) return undefined;
  if (key === "ArrowUp") return parentOf(element);
  const siblings = shownChildren(parentOf(element));
  return siblings[siblings.indexOf(element) + (key === "ArrowRight" ? 1 : -1)];
}

function dragged(event) {
  const [x, y] = [Math.min(pressed.x, event.clientX), Math.min(pressed.y, event.clientY)];
  return new DOMRect(x, y, Math.abs(pressed.x - event.clientX), Math.abs(pressed.y - event.clientY));
}

/** The outermost elements that lie wholly inside a rectangle. */
function elementsIn(rect, parent = document.body) {
  return shownChildren(parent).flatMap((child) => {
    const { left, right, top, bottom } = child.getBoundingClientRect();
    const inside = left >= rect.left && right <= rect.right && top >= rect.top && bottom <= rect.bottom;
    return inside ? [child] : elementsIn(rect, child);
  });
}

function release() {
  pressed?.marquee?.remove();
  pressed = null;
}

const HANDLERS = {
  pointermove(event) {
    const rect = pressed && current.onDrag && dragged(event);
    if (!rect || (!pressed.marquee && Math.max(rect.width, rect.height) < DRAG_PIXELS)) return hover(elementAt(event));
    pressed.marquee ??= layer.appendChild(h("div", { class: "outline marquee" }));
    const { x, y, width, height } = rect;
    setStyle(pressed.marquee, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
    hover(null);
  },
  pointerdown(event) {
    swallow(event);
    if (event.button === 0) pressed = { x: event.clientX, y: event.clientY, element: elementAt(event) };
  },
  // A disabled control gets no click, so the pick is made on release.
  pointerup(event) {
    swallow(event);
    if (!pressed) return;
    const { element, marquee } = pressed;
    const rect = dragged(event);
    release();
    expectsClick = true;
    if (marquee) current.onDrag(rect, elementsIn(rect));
    else if (element) current.onPick(element, event);
  },
  pointercancel: release,
  click(event) {
    swallow(event);
    if (event.detail === 0 && targetOf(event) instanceof Element) current.onPick(targetOf(event), event);
  },
  ...Object.fromEntries(MUTED_EVENTS.map((type) => [type, swallow])),
};

function onKey(event) {
  const focus = root.activeElement;
  if (!current || (isTyping(event) && (focus || targetOf(event).isContentEditable))) return;
  if (focus?.closest(".panel, dialog")) return;
  if (event.key.startsWith("Arrow")) {
    const start = document.activeElement === document.body || focus ? null : document.activeElement;
    const next = current.hovered?.isConnected ? neighbour(current.hovered, event.key) : (start ?? document.body);
    next?.scrollIntoView({ block: "nearest", inline: "nearest" });
    hover(next ?? current.hovered);
    focus?.blur();
    swallow(event);
  } else if (event.key === "Enter" && current.hovered && !focus) {
    swallow(event);
    current.onPick(current.hovered, event);
  }
}

// These are installed before the app's own scripts run, so they hear every event first.
for (const [type, handle] of Object.entries(HANDLERS)) {
  addEventListener(
    type,
    (event) => {
      if (type === "pointerdown" || (type === "click" && event.detail === 0)) expectsClick = false;
      // The rest of the press that made a pick, which may have ended the picking.
      if (expectsClick && type !== "pointermove") return swallow(event);
      if (!current) return;
      if (!isOurs(targetOf(event)) || pressed?.marquee) handle(event);
      else if (type === "pointermove") hover(null);
    },
    true,
  );
}
addEventListener("keydown", onKey, true);

/** Pick until the returned function is called. `onDrag(rect, elements)` turns on selection by a box. */
export function startPicking({ onPick, onDrag, from = null }) {
  current?.box.remove();
  const picking = { onPick, onDrag, hovered: null, asking: false, box: outline(null, { kind: "hover" }) };
  current = picking;
  hover(from);
  return () => {
    picking.box.remove();
    if (current !== picking) return;
    current = null;
    release();
  };
}
