// Measure text contrast as rendered. Invariant: text over an image is not measured, and a gradient counts at its best.

import { lineage } from "./dom.js";

const MAX_ELEMENTS = 40;
const MAX_BACKDROPS = 32;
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

/** The colours that a background may show over its own colour, or null for a picture. */
function stopsOf(image) {
  if (image === "none") return ["transparent"];
  return image.includes("url(") ? null : image.match(/(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g);
}

function measure(element) {
  let backdrops = [[[pageColour(), 1]]];
  let opacity = 1;
  for (const hop of [document.documentElement, ...lineage(element)]) {
    const style = getComputedStyle(hop);
    if (style.backgroundClip === "text") return null;
    opacity *= style.opacity;
    const colour = [style.backgroundColor, opacity];
    if (opacity === 1 && !/^rgba|\//.test(style.backgroundColor)) backdrops = [[]];
    const stops = stopsOf(style.backgroundImage) ?? [];
    backdrops = backdrops.flatMap((layers) => stops.map((stop) => [...layers, colour, [stop, opacity]]));
    if (backdrops.length > MAX_BACKDROPS) backdrops = [];
  }
  const { color, fontSize, fontWeight } = getComputedStyle(element);
  const ratios = backdrops.map((layers) => {
    const [behind, text] = [paint(layers), paint([...layers, [color, opacity]])];
    return (Math.max(behind, text) + 0.05) / (Math.min(behind, text) + 0.05);
  });
  return ratios.length ? { ratio: Math.max(...ratios), size: parseFloat(fontSize), weight: Number(fontWeight) } : null;
}

/** {ratio, size, weight} for each piece of text in an element. */
export function contrasts(element) {
  const hasText = (hop) => [...hop.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const holders = [element, ...element.querySelectorAll("*")].filter((hop) => hasText(hop) && hop.checkVisibility());
  return holders.slice(0, MAX_ELEMENTS).map(measure).filter(Boolean);
}
