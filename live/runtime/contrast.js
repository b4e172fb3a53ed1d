// Measure text contrast as rendered. Invariant: text over an image or a gradient is not measured, and never guessed.

import { lineage } from "./dom.js";

const MAX_ELEMENTS = 40;
let canvas = null;

// The canvas converts every colour space that CSS has, and blends.
function paint(colours) {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  for (const [colour, opacity] of colours) {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity });
    canvas.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
    byte / 255 <= 0.04045 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function pageColour() {
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const isDark = scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? "#121212" : "#ffffff";
}

function measure(element) {
  const layers = [[pageColour(), 1]];
  let opacity = 1;
  let isOverImage = false;
  for (const hop of [document.documentElement, ...lineage(element)]) {
    const style = getComputedStyle(hop);
    const isOpaque = !/^rgba|\//.test(style.backgroundColor);
    isOverImage = style.backgroundImage !== "none" || (isOverImage && !isOpaque);
    opacity *= style.opacity;
    layers.push([style.backgroundColor, opacity]);
  }
  if (isOverImage) return null;
  const { color, fontSize, fontWeight } = getComputedStyle(element);
  const [behind, text] = [paint(layers), paint([...layers, [color, opacity]])];
  const ratio = (Math.max(behind, text) + 0.05) / (Math.min(behind, text) + 0.05);
  return { ratio, size: parseFloat(fontSize), weight: Number(fontWeight) };
}

/** {ratio, size, weight} for each piece of text in an element. */
export function contrasts(element) {
  const hasText = (hop) => [...hop.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const holders = [element, ...element.querySelectorAll("*")].filter((hop) => hasText(hop) && hop.checkVisibility());
  return holders.slice(0, MAX_ELEMENTS).map(measure).filter(Boolean);
}
