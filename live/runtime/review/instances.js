// The elements on the page that one piece of JSX made, for previewing a change to all of them.

import { componentName, hintFor } from "../react.js";
import { retrack } from "./tracking.js";

let places = new WeakMap();
let asking = 0;

function placeOf(element) {
  if (!places.has(element)) {
    places.set(element, null);
    asking++;
    hintFor(element).then((hint) => {
      places.set(element, hint ? [hint.file, hint.line, hint.column].join() : `class ${element.getAttribute("class")}`);
      if (!--asking) retrack();
    });
  }
  return places.get(element);
}

/** Those known so far. React is asked about the rest, and the page is tracked again once it has answered. */
export function instancesOf(element) {
  const [component, place] = [componentName(element), placeOf(element)];
  if (!component) return [element];
  const alike = [...element.getRootNode().querySelectorAll(CSS.escape(element.localName))];
  return alike.filter(
    (other) => other === element || (componentName(other) === component && placeOf(other) === place && place),
  );
}

/** Lines move when source is edited. */
export function forgetPlaces() {
  places = new WeakMap();
}
