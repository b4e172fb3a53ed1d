// Design Space's names for elements. In a slot they are the host's own; elsewhere the page's path stands in for one.

import { childrenOf, lineage } from "../dom.js";
import { evidenceFor, pageUrl, pathOf } from "../evidence.js";
import { componentPath } from "../react.js";
import { untypedText } from "../typed.js";
import { survey } from "./fingerprint.js";
import { collapse, withSourceText } from "./text.js";

const UNPICKABLE = "[data-noncommentable], .dc-header, .twk-panel, .ds-review-ui";
const CONTEXT_TEXT = 120;

const slotOf = (element) => element.closest("[data-dc-slot]");
const slotNamed = (name) => document.querySelector(`[data-dc-slot="${CSS.escape(name)}"]`);
const anchored = (slot, name) => slot.querySelector(`[data-ds-anchor="${CSS.escape(name)}"]`);

/** On a board, only the designs are under review. */
export function isReviewable(element) {
  return !element.closest(UNPICKABLE) && (Boolean(slotOf(element)) || !document.querySelector("[data-dc-slot]"));
}

export function refOf(element) {
  const slot = slotOf(element);
  if (!slot) return `${pageUrl()}:${pathOf(element).join(".") || "root"}`;
  const anchor = element.dataset.dsAnchor;
  if (anchor && anchored(slot, anchor) === element) return `${slot.dataset.dcSlot}:@${anchor}`;
  return `${slot.dataset.dcSlot}:${pathOf(element).slice(pathOf(slot).length).join(".") || "root"}`;
}

export function elementOfRef(ref) {
  const [name, path = ""] = ref.split(":");
  const slot = name === pageUrl() ? document.body : slotNamed(name);
  if (!slot || !path || path === "root") return slot;
  if (path.startsWith("@")) return anchored(slot, path.slice(1));
  return path.split(".").reduce((parent, index) => parent && childrenOf(parent)[index], slot) ?? null;
}

/** The page or artboard that something is on, if that is not open. */
export function elsewhere(ref, fingerprint) {
  if (fingerprint && fingerprint.page !== pageUrl()) return fingerprint.page;
  const [name] = ref.split(":");
  return name.startsWith("/") || slotNamed(name) ? null : name;
}

const contextText = (element) => untypedText(element).trim().slice(0, CONTEXT_TEXT) || null;

/** The element of a comment that the Design Space host wrote: its ref, if the tag and text there still agree. */
export function elementOfContext({ ref, tag, text }) {
  const agrees = (element) =>
    (!tag || element.localName === tag) && (!text || collapse(contextText(element) ?? "") === collapse(text));
  const there = ref ? elementOfRef(ref) : null;
  if (there && (ref.includes(":@") || agrees(there))) return there;
  const alike = [...(slotNamed(ref?.split(":")[0] ?? "")?.querySelectorAll("*") ?? [])].filter(agrees);
  return text && alike.length === 1 ? alike[0] : null;
}

/** What finds the element again: `evidence` in source, and `fingerprint` on the page. */
export async function sighting(element, look = survey()) {
  const fingerprint = look.describe(element);
  return { fingerprint, evidence: await withSourceText(() => evidenceFor(element)) };
}

function hopText(element) {
  const id = element.getAttribute("id");
  return (
    element.localName +
    (id
      ? `#${id}`
      : [...element.classList]
          .slice(0, 2)
          .map((name) => `.${name}`)
          .join(""))
  );
}

export async function contextOf(element, look) {
  const [ref, slot] = [refOf(element), slotOf(element)];
  return {
    ref,
    anchor: ref,
    react: componentPath(element).slice(-13).join(" > ") || null,
    source: null,
    dom: lineage(element).slice(-8).map(hopText).join(" > "),
    tag: element.localName,
    text: contextText(element),
    artboardId: slot?.dataset.dcSlot ?? null,
    sectionId: element.closest("[data-dc-section]")?.dataset.dcSection ?? null,
    artboardLabel:
      slot && (collapse(slot.querySelector(":scope > .dc-header")?.textContent ?? "") || slot.dataset.dcSlot),
    ...(await sighting(element, look)),
  };
}
