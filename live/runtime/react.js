// What React's development build knows about an element. Invariant: all of it is optional, and only ever a hint.

import { originalPosition } from "./sourcemap.js";

const MAX_OWNERS = 12;
const FRAME = /(?:^\s*at (?:.*? \()?|^[^@]*@)(.+?):(\d+):(\d+)\)?$/;
const DEPENDENCY = /node_modules|\/\.vite\/deps\//;
const ELEMENT_FACTORY = /jsx(?:DEV|s)?\b|createElement|cloneElement|fakeJSXCallSite/;

export function fiberOf(element) {
  const key = Object.keys(element).find((name) => /^__react(Fiber|InternalInstance)\$/.test(name));
  return key ? element[key] : null;
}

function nameOf(type) {
  if (!type || typeof type === "string" || typeof type === "symbol" || type._context || type.Provider) return null;
  return type.displayName || (typeof type === "function" ? type.name : nameOf(type.render ?? type.type));
}

/** The nearest named component that encloses the element, which need not be the one that wrote it. */
export function componentName(element) {
  for (let fiber = fiberOf(element); fiber; fiber = fiber.return) {
    const name = nameOf(fiber.type);
    if (name) return name;
    // A server component has no fiber; it leaves its name on the one that it rendered.
    const rendered = fiber._debugInfo?.findLast((info) => info.name && info.env);
    if (rendered) return rendered.name;
  }
  return null;
}

/** The names of the React tree down to the element, DOM tags included, outermost first. */
export function componentPath(element) {
  const names = [];
  for (let fiber = fiberOf(element); fiber; fiber = fiber.return) {
    const name = typeof fiber.type === "string" ? fiber.type : nameOf(fiber.type);
    if (name) names.unshift(name);
  }
  return names;
}

/** Where one fiber's JSX is written: `_debugSource` up to React 18, the owner stack after. */
async function writtenAt(fiber) {
  const source = fiber._debugSource;
  if (source) return { file: source.fileName, line: source.lineNumber, column: source.columnNumber ?? 1 };
  const lines = (fiber._debugStack ?? fiber.debugStack)?.stack?.split("\n").filter((line) => FRAME.test(line)) ?? [];
  const caller = lines.find((line, index) => index > 0 && !ELEMENT_FACTORY.test(line.split(/[(@]/)[0]));
  const [, url, line, column] = FRAME.exec(caller ?? "") ?? [];
  return url && !DEPENDENCY.test(url) ? originalPosition(url, Number(line), Number(column)) : null;
}

/** The project's JSX that made the element, with the call sites that lead to it as `owners`. */
export async function hintFor(element) {
  const chain = [];
  for (let fiber = fiberOf(element); fiber; fiber = fiber._debugOwner ?? fiber.owner) chain.push(fiber);
  const places = await Promise.all(chain.map((fiber) => writtenAt(fiber).catch(() => null)));
  const [first, ...owners] = places.filter((place) => place && !DEPENDENCY.test(place.file));
  return first ? { ...first, owners: owners.slice(0, MAX_OWNERS) } : null;
}
