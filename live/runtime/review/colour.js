// Spell any CSS colour in hex, which is all that a colour input takes.

let canvas = null;

export function toHex(colour, { alpha = true } = {}) {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = "transparent";
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const bytes = [...canvas.getImageData(0, 0, 1, 1).data];
  if (alpha && !bytes[3]) return "transparent";
  const kept = bytes.slice(0, alpha && bytes[3] < 255 ? 4 : 3);
  return `#${kept.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export function isColour(value) {
  return CSS.supports("color", value) && !/var\(|^(inherit|initial|unset|revert|currentcolor)/i.test(value);
}
