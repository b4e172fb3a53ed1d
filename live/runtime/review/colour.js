// Spell any CSS colour in hex, which is all that a colour input takes.

let canvas = null;

function painted(colour) {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = "transparent";
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data];
}

export function toHex(colour, { alpha = true } = {}) {
  let bytes = painted(colour);
  const opacity = bytes[3];
  if (alpha && !opacity) return "transparent";
  // A canvas rounds the channels of a translucent pixel.
  if (opacity < 255) bytes = painted(`rgb(from ${colour} r g b / 1)`).with(3, opacity);
  const kept = bytes.slice(0, alpha && opacity < 255 ? 4 : 3);
  return `#${kept.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export function isColour(value) {
  return CSS.supports("color", value) && !/var\(|^(inherit|initial|unset|revert|currentcolor)/i.test(value);
}
