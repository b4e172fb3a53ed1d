// The chosen elements of a tool, outlined. Invariant: they follow their elements as pins and overrides do.

import { outline } from "../outline.js";
import { survey } from "./fingerprint.js";
import { track } from "./tracking.js";

export function createSelection(onChange) {
  let chosen = [];
  const elements = () => chosen.map(({ element }) => element).filter(Boolean);

  track((look) => {
    let hasMoved = false;
    for (const each of chosen) {
      const element = look.find(each.fingerprint);
      hasMoved ||= element !== each.element;
      each.element = element;
      each.box.set(element);
      // Small changes must not add up to a stranger.
      if (element) each.fingerprint = look.describe(element);
    }
    if (hasMoved) onChange();
  });

  return {
    elements,
    set(next) {
      const look = survey();
      for (const { box } of chosen) box.remove();
      chosen = next.map((element) => ({ element, fingerprint: look.describe(element), box: outline(element) }));
      onChange();
    },
  };
}
