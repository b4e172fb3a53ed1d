// The pick report, in the shape that live-mode agents know.

import { buildSelector } from "./selector.js";

export const VARIANT_ATTRIBUTE = "data-gdd-variant";

const REPORTED_STYLES = `color backgroundColor fontSize fontWeight fontFamily lineHeight padding margin borderRadius
  borderColor borderWidth display boxShadow`.split(/\s+/);

export function variantOf(element) {
  const number = element?.getAttribute(VARIANT_ATTRIBUTE);
  return number ? Number(number) : null;
}

export function reportFor(element) {
  const style = getComputedStyle(element);
  return {
    selector: buildSelector(element),
    tagName: element.localName.toLowerCase(),
    classList: [...element.classList],
    boundingRect: element.getBoundingClientRect().toJSON(),
    computedStyle: Object.fromEntries(REPORTED_STYLES.map((name) => [name, style[name]])),
    variant: variantOf(element),
  };
}
