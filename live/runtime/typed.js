// Tell what the user typed from what the app wrote. Invariant: what was typed is compared here, and never sent.

import { HOST_TAG } from "./dom.js";

const TEXT_FIELDS = "textarea, input:not([type=button], [type=submit], [type=reset], [type=checkbox], [type=radio])";
// These name an element, so a word that happens to be typed somewhere does not make them private.
const NAMING_ATTRIBUTES = new Set(["class", "id", "role", "type", "name", "for", "placeholder"]);
const MIN_ECHO_LENGTH = 3;

const typedInto = new Set();

addEventListener(
  "input",
  (event) => {
    const [field] = event.composedPath();
    if (event.target.localName !== HOST_TAG && field.matches?.(TEXT_FIELDS)) typedInto.add(field);
  },
  true,
);

const plain = (text) => text.replace(/\s+/g, " ").trim().toLowerCase();

/** Tests for text nodes and attributes that hold what is typed in a field just now, or the app's echo of it. */
export function typedContent() {
  for (const field of typedInto) if (!field.isConnected) typedInto.delete(field);
  const fields = [...typedInto, ...document.querySelectorAll("input[type=password]")];
  const values = fields.map(({ value }) => plain(value)).filter(({ length }) => length >= MIN_ECHO_LENGTH);
  const echoes = (text) => values.some((value) => plain(text).includes(value));
  return {
    // React mirrors a field's content into its `value` attribute, or into a textarea's text.
    inText: ({ parentElement: parent, data }) => parent?.isContentEditable || parent?.matches("textarea") || echoes(data),
    inAttribute: ({ ownerElement: owner, name, value }) =>
      (name === "value" && owner.matches(TEXT_FIELDS)) || (!NAMING_ATTRIBUTES.has(name) && echoes(value)),
  };
}

/** An element's `textContent`, less what the user typed. */
export function untypedText(element) {
  const typed = typedContent();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) if (!typed.inText(walker.currentNode)) text += walker.currentNode.data;
  return text;
}
