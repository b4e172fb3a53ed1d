// The numbered pins of open comments. Invariant: a pin shows only while its element does.

import { h, setStyle } from "../dom.js";
import { activeTool, dock, layer } from "../shell.js";

const SIZE = 24;
const pins = new Map();
const inView = new WeakSet();
// It knows of scrolled and clipped containers, which a bounding box does not.
const visibility = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
});
let frame = 0;

function place() {
  const stacked = new Map();
  const boxes = [...pins.values()].map((pin) => [pin, pin.element.getBoundingClientRect()]);
  const panel = dock.querySelector(".side")?.getBoundingClientRect();
  for (const [{ control, element }, { left, right, top }] of boxes) {
    // Variants are judged by eye, so nothing is drawn over them.
    const isHidden = !inView.has(element) || activeTool() === "pick";
    if (control.hidden !== isHidden) control.hidden = isHidden;
    const before = stacked.get(element) ?? 0;
    stacked.set(element, before + 1);
    const runsUnderPanel = panel && top > panel.top && top - SIZE < panel.bottom && left < panel.left;
    const x = Math.min(right - 6, (runsUnderPanel ? panel.left : innerWidth) - SIZE - 4) - before * (SIZE + 2);
    setStyle(control, { translate: `${Math.max(0, x)}px ${Math.max(2, top - SIZE + 6)}px` });
  }
  frame = pins.size && requestAnimationFrame(place);
}

/** `wanted` is a list of {key, element, number, text, onOpen}. */
export function showPins(wanted) {
  const old = new Map(pins);
  pins.clear();
  for (const { key, element, number, text, onOpen } of wanted) {
    const control =
      old.get(key)?.control ?? layer.appendChild(h("button", { class: "pin", hidden: true, onclick: onOpen }));
    Object.assign(control, { textContent: number, title: text, ariaLabel: `Comment ${number}: ${text}` });
    pins.set(key, { control, element });
    visibility.observe(element);
  }
  const pinned = new Set(wanted.map(({ element }) => element));
  for (const [key, { control, element }] of old) {
    if (!pins.has(key)) control.remove();
    if (!pinned.has(element)) visibility.unobserve(element);
  }
  if (!frame) place();
}
