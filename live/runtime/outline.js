// A box that follows an element. Invariant: it is drawn in the overlay, so the element itself is not touched.

import { fill, h, setStyle } from "./dom.js";
import { layer } from "./shell.js";

const LABEL_HEIGHT = 28;

export function outline(element, { label, kind = "" } = {}) {
  const tag = h("span", { class: "outline-label" });
  const box = h("div", { class: `outline ${kind}`, "aria-hidden": true }, tag);
  let frame = 0;
  let drawn = "";

  function draw() {
    box.hidden = !element?.isConnected;
    if (box.hidden) return;
    const { left, top, width, height, bottom } = element.getBoundingClientRect();
    const place = [left, top, width, height, innerWidth, tag.textContent].join();
    if (place === drawn) return;
    drawn = place;
    setStyle(box, { translate: `${left}px ${top}px`, width: `${width}px`, height: `${height}px` });
    const below = bottom + LABEL_HEIGHT < innerHeight ? height + 6 : Math.max(0, -top) + 6;
    const shift = Math.max(4 - left, Math.min(-2, innerWidth - 4 - left - tag.offsetWidth));
    setStyle(tag, { translate: `${shift}px ${top > LABEL_HEIGHT ? -LABEL_HEIGHT : below}px` });
  }

  function follow() {
    draw();
    frame = requestAnimationFrame(follow);
  }

  fill(tag, label);
  layer.append(box);
  follow();
  return {
    set(next) {
      element = next;
      draw();
    },
    label(...parts) {
      fill(tag, ...parts);
      draw();
    },
    remove() {
      cancelAnimationFrame(frame);
      box.remove();
    },
  };
}
