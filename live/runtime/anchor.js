// Find the picked element again, after a reload or after a variant replaced it.
// Invariant: it is found by its place under the same parent, or not at all; a neighbour is never taken for it.

import { childrenOf, lineage, parentOf } from "./dom.js";
import { fiberOf } from "./react.js";
import { buildSelector, findElement } from "./selector.js";
import { untypedText } from "./typed.js";

const likeness = (element) => [element.localName, element.className, untypedText(element).trim().slice(0, 80)].join("|");

export function anchorFor(element) {
  const parent = parentOf(element);
  return {
    pathname: location.pathname,
    parent: buildSelector(parent),
    depth: lineage(element).length,
    index: childrenOf(parent).indexOf(element),
    siblings: childrenOf(parent).length,
    tag: element.localName,
    likeness: likeness(element),
    isReact: Boolean(fiberOf(element)),
  };
}

function atPlace(anchor, isChanged) {
  const parent = anchor.pathname === location.pathname && findElement(anchor.parent);
  if (!parent || lineage(parent).length + 1 !== anchor.depth) return null;
  const siblings = childrenOf(parent);
  const there = siblings[anchor.index] ?? null;
  if (isChanged) return siblings.length >= anchor.siblings ? there : null;
  if (siblings.length === anchor.siblings && there.localName === anchor.tag) return there;
  const alike = siblings.filter((sibling) => likeness(sibling) === anchor.likeness);
  return alike.length === 1 ? alike[0] : null;
}

/** With `isChanged`, a variant is in the element's place, so it may look like anything. */
export function findAnchored(anchor, isChanged) {
  const found = atPlace(anchor, isChanged);
  // Marking a server-rendered element before React has hydrated it would be reported as a mismatch.
  return found && (!anchor.isReact || fiberOf(found)) ? found : null;
}
