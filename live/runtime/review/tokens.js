// The values that a field offers: the project's own tokens, the page's custom properties, then stock ones and keywords.

import { cssName } from "../dom.js";
import { isColour } from "./colour.js";

function* declaredIn(holder) {
  let rules;
  try {
    rules = (holder.styleSheet ?? holder).cssRules ?? [];
  } catch {
    return; // Another origin's sheet is closed to scripts.
  }
  for (const rule of rules) {
    for (const name of rule.style ?? []) if (name.startsWith("--") && !name.startsWith("--tw-")) yield name;
    yield* declaredIn(rule);
  }
}

/** [name, value] for the custom properties that have a value on the element. */
export function variablesOn(element) {
  const style = getComputedStyle(element);
  const names = new Set([...document.styleSheets].flatMap((sheet) => [...declaredIn(sheet)]));
  return [...names].map((name) => [name, style.getPropertyValue(name).trim()]).filter(([, value]) => value);
}

/** A list of {name?, value, shown}. `themed` are the Tailwind theme's tokens for the field, if the project has one. */
export function offers(field, variables, themed) {
  const suits = (value) => (field.isColour ? isColour(value) : CSS.supports(cssName(field.name), value));
  const values = new Map(variables);
  const resolved = (value) => value.replace(/var\((--[\w-]+)\)/g, (whole, name) => values.get(name) ?? whole);
  const tokens = (themed ?? [])
    .filter(({ value }) => !/^(inherit|currentcolor)$/i.test(value))
    .map((token) => ({ ...token, shown: resolved(token.value) }));
  // Tailwind writes its theme into the page as custom properties, which would list each token twice.
  const isListed = (name) => tokens.some(({ token, value }) => value === `var(${name})` || name.endsWith(`-${token}`));
  const own = variables
    .filter(([name, value]) => field.variables?.test(name) && suits(value) && !isListed(name))
    .map(([name, value]) => ({ name, value: `var(${name})`, shown: value }));
  const keywords = (field.keywords ?? []).filter((value) => !tokens.some((token) => token.value === value));
  return [
    ...tokens.filter((token) => token.own),
    ...own,
    ...tokens.filter((token) => !token.own),
    ...keywords.map((value) => ({ value, shown: value })),
  ];
}
