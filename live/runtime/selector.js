// Name an element. Invariant: the selector is escaped, and matches that element alone.

// Separates the selector of a shadow host from the one that applies inside its shadow root.
const INTO_SHADOW = " >>> ";

function compound(element) {
  const classes = [...element.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
  const twins = [...element.parentNode.children].filter((sibling) => sibling.localName === element.localName);
  const position = twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : "";
  return CSS.escape(element.localName) + classes.join("") + position;
}

function ownName(element, scope) {
  const id = element.getAttribute("id");
  const testId = element.getAttribute("data-testid");
  const names = [id && `#${CSS.escape(id)}`, testId && `[data-testid="${CSS.escape(testId)}"]`];
  return names.find((name) => name && scope.querySelectorAll(name).length === 1);
}

export function buildSelector(element) {
  const scope = element.getRootNode();
  const hops = [];
  const isUnique = () => scope.querySelectorAll(hops.join(" > ")).length === 1;
  for (let hop = element; hop && !(hops.length && isUnique()); hop = hop.parentElement) {
    hops.unshift(ownName(hop, scope) ?? compound(hop));
  }
  if (!isUnique()) hops.unshift(":host");
  return (scope.host ? buildSelector(scope.host) + INTO_SHADOW : "") + hops.join(" > ");
}

export function findElement(selector) {
  const [outermost, ...inner] = selector.split(INTO_SHADOW);
  return inner.reduce((host, part) => host?.shadowRoot?.querySelector(part), document.querySelector(outermost)) ?? null;
}
