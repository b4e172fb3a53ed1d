// Build elements. Invariant: strings become text nodes or attribute values, never markup.

const SVG_TAGS = new Set(["svg", "path", "circle", "rect", "line", "g"]);
const PROPERTIES = new Set(["value", "checked"]);

export function h(tag, props, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  // Children come first, so that a <select> has its options when it gets its value.
  fill(element, ...children);
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else if (PROPERTIES.has(name)) element[name] = value;
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

/** Replace an element's children. Lists are flattened; null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export function cssName(name) {
  return name.startsWith("--") ? name : name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

// The CSSOM is open under a strict Content Security Policy; the style attribute is not.
export function setStyle(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(cssName(name), value);
}

export function icon(pathData) {
  return h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: pathData }));
}

/** With `iconOnly`, the label is the button's accessible name and tooltip. */
export function button(label, onclick, { icon: pathData, kind = "", iconOnly, class: extra = "", ...props } = {}) {
  const name = iconOnly ? { "aria-label": label, title: label } : {};
  const classes = ["button", kind, iconOnly && "square", extra].filter(Boolean).join(" ");
  return h(
    "button",
    { type: "button", class: classes, onclick, ...name, ...props },
    pathData && icon(pathData),
    !iconOnly && h("span", { class: "label" }, label),
  );
}

export const HOST_TAG = "scopekit-overlay";

/** An element's parent, stepping out of a shadow root to its host. */
export function parentOf(element) {
  return element.parentElement ?? element.parentNode?.host ?? null;
}

/** The page's own element children: those of an open shadow root first, and never the overlay. */
export function childrenOf(element) {
  return [...(element.shadowRoot?.children ?? []), ...element.children].filter((child) => child.localName !== HOST_TAG);
}

/** The element and its ancestors, outermost first, from <body>. */
export function lineage(element) {
  const chain = [];
  for (let hop = element; hop && hop !== document.documentElement; hop = parentOf(hop)) chain.unshift(hop);
  return chain;
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
