// Know an element again, after a reload or a change to the markup around it.
// Invariant: it is found by what set it apart from its lookalikes when it was chosen, or not at all. Neither a
// position nor a DOM node is trusted alone, since frameworks hand both on to whatever comes next.

import { childrenOf, HOST_TAG, lineage, parentOf } from "../dom.js";
import { pageUrl } from "../evidence.js";
import { componentName, fiberOf } from "../react.js";
import { collapse, labelOf, sourceText } from "./text.js";

const VERSION = 1;
const TEXT_CHARACTERS = 300;
const NAMES = ["data-ds-anchor", "data-testid", "id"];
const LABELS = ["aria-label", "alt", "name", "placeholder", "href", "src"];
// Ids that a library numbers as it renders.
const GENERATED = /[:«]|_r_|\d{2,}|-\d+$/i;

function hash(text) {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return (value >>> 0).toString(36);
}

function nameOf(element) {
  const values = NAMES.map((name) => element.getAttribute(name));
  return values.find((value, at) => value && !(NAMES[at] === "id" && GENERATED.test(value))) ?? "";
}

function keysOf(element) {
  const keys = [];
  for (let fiber = fiberOf(element); fiber; fiber = fiber.return) if (fiber.key !== null) keys.push(fiber.key);
  return hash(keys.join());
}

function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const slotOf = (element) => element.closest("[data-dc-slot]")?.dataset.dcSlot ?? "";
const kindOf = (element) => [slotOf(element), componentName(element) ?? "", nameOf(element)].join("|");
const classesOf = (element) => (element.classList.length ? hash([...element.classList].join(" ")) : "");
const lineOf = (element) => hash(lineage(element).reduce((line, hop) => `${line} ${hop.localName}`, ""));
const labelsOf = (element) => LABELS.map((name) => element.getAttribute(name)?.slice(0, TEXT_CHARACTERS)).join();
const wordsOf = (element, text) => hash(labelsOf(element) + text.replace(/\s/g, ""));

function* everyElement(scope) {
  for (const element of scope.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot && element.localName !== HOST_TAG) yield* everyElement(element.shadowRoot);
  }
}

/** One look at the page. What it works out holds only until the page next changes. */
export function survey() {
  let byTag = null;
  const withTag = (tag) => (byTag ??= Map.groupBy(everyElement(document), ({ localName }) => localName)).get(tag) ?? [];
  const [kind, line] = [remembered(kindOf), remembered(lineOf)];
  const words = remembered((element) => wordsOf(element, sourceText(element, TEXT_CHARACTERS)));
  const family = remembered((parent) => {
    const children = childrenOf(parent);
    const sum = children.reduce((total, child) => total + parseInt(words(child), 36), 0);
    return {
      sum,
      tags: hash(children.map((child) => child.localName).join()),
      at: new Map(children.map((c, i) => [c, i])),
    };
  });

  // Ring 0 is the element's place among its siblings' tags. Each further one adds what the siblings say, a level up.
  function ring(element, number) {
    let hop = element;
    for (let level = 1; level < number && hop; level++) hop = parentOf(hop);
    if (!hop || hop === document.body || !parentOf(hop)) return "";
    const { sum, tags, at } = family(parentOf(hop));
    return hash([tags, at.get(hop), number && sum - parseInt(words(hop), 36)].join());
  }

  const fits = (element, rings, count) => rings.slice(0, count).every((value, at) => ring(element, at) === value);
  const isPlaced = (element, print) => line(element) === print.line && classesOf(element) === print.classes;

  function kin(print) {
    const isNear = (element) => line(element) === print.line || (print.classes && classesOf(element) === print.classes);
    return withTag(print.tag).filter((element) => kind(element) === print.kind && isNear(element));
  }

  /** How many rings tell an element from its rivals. A bare position is not enough. */
  function ringsNeeded(element, rivals, rings) {
    let count = 0;
    for (let left = rivals.filter((rival) => rival !== element); left.length && count < rings.length; count++) {
      left = left.filter((rival) => ring(rival, count) === rings[count]);
    }
    return count && Math.max(count, 2);
  }

  function describe(element) {
    const print = { version: VERSION, page: pageUrl(), tag: element.localName, kind: kind(element) };
    Object.assign(print, { line: line(element), classes: classesOf(element), keys: keysOf(element) });
    const rings = lineage(element).map((_, number) => ring(element, number));
    const others = kin(print);
    const shown = wordsOf(element, collapse(element.textContent).slice(0, TEXT_CHARACTERS));
    return Object.assign(print, {
      label: labelOf(element),
      // The second is what the element will say once its text override is in source.
      words: [...new Set([words(element), shown])],
      rings,
      amongTwins: ringsNeeded(
        element,
        others.filter((other) => words(other) === words(element)),
        rings,
      ),
      amongKin: ringsNeeded(
        element,
        others.filter((other) => isPlaced(other, print)),
        rings,
      ),
    });
  }

  function onlyFitting(elements, rings, least) {
    let left = elements.filter((element) => fits(element, rings, least));
    for (let count = Math.max(least + 1, 2); left.length > 1 && count <= rings.length; count++) {
      left = left.filter((element) => fits(element, rings, count));
    }
    return left.length === 1 ? left[0] : null;
  }

  function search(print) {
    const others = kin(print);
    const twins = others.filter((element) => words(element) === print.words[0]);
    if (twins.length) return onlyFitting(twins, print.rings, print.amongTwins);
    // It says something else now, so all else about it must be as it was.
    const placed = others.filter((element) => isPlaced(element, print) && keysOf(element) === print.keys);
    const isNamed = !print.kind.endsWith("|") && !print.amongKin;
    const reworded = others.filter((element) => words(element) === print.words[1] && keysOf(element) === print.keys);
    return (
      onlyFitting(placed, print.rings, isNamed ? 0 : Math.max(print.amongKin, print.classes ? 1 : 2)) ??
      onlyFitting(reworded, print.rings, 1)
    );
  }

  let hasMissed = false;
  function find(print) {
    if (print.version !== VERSION || !Array.isArray(print.rings) || print.page !== pageUrl()) return null;
    const found = search(print);
    hasMissed ||= !found;
    return found;
  }

  return { describe, find, hasMissed: () => hasMissed };
}
