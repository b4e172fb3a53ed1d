// Map a place in a served script back to source. Invariant: only the page's own origin is asked.

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const SERVER_FRAME = /^(?:about|rsc):\/\/React\/[^/]+\/(.*?)(?:\?\d+)?$/;

const maps = new Map();

/** Some bundlers serve new code under an old URL, so a hot update makes every map suspect. */
export function forgetSourceMaps() {
  maps.clear();
}

function numbers(segment) {
  const values = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = BASE64.indexOf(letter);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    values.push(value & 1 ? -(value >> 1) : value >> 1);
    [value, shift] = [0, 0];
  }
  return values;
}

/** For each generated line, its [column, source, line, column] entries. */
function decode(mappings) {
  const state = [0, 0, 0, 0];
  return mappings.split(";").map((line) => {
    state[0] = 0;
    return line.split(",").flatMap((segment) => {
      const steps = numbers(segment).slice(0, 4);
      for (const [index, step] of steps.entries()) state[index] += step;
      return steps.length === 4 ? [[...state]] : [];
    });
  });
}

function lookUp(map, line, column) {
  if (map.sections) {
    const before = ({ offset }) => offset.line < line || (offset.line === line && offset.column <= column);
    const { offset, map: inner } = map.sections.findLast(before);
    return lookUp(inner, line - offset.line, line === offset.line ? column - offset.column : column);
  }
  map.lines ??= decode(map.mappings);
  const entry = map.lines[line]?.findLast(([start]) => start <= column) ?? map.lines[line]?.[0];
  return entry && { source: (map.sourceRoot ?? "") + map.sources[entry[1]], line: entry[2] + 1, column: entry[3] + 1 };
}

async function load(url) {
  // Next.js keeps the maps of server components and of evaluated modules on its server.
  const held = SERVER_FRAME.exec(url)?.[1] ?? (url.startsWith("webpack-internal:") ? url : null);
  if (held) return (await fetch(`/__nextjs_source-map?filename=${encodeURIComponent(decodeURI(held))}`)).json();
  if (new URL(url).origin !== location.origin) return null;
  const script = await (await fetch(url)).text();
  const link = [...script.matchAll(/\/\/# sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  if (!link) return null;
  if (!link.startsWith("data:")) return (await fetch(new URL(link, url), { mode: "same-origin" })).json();
  const bytes = Uint8Array.from(atob(link.slice(link.indexOf(",") + 1)), (letter) => letter.charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** Lines and columns start at 1. `file` is an absolute path or a URL's path; the server finds it in the project. */
export async function originalPosition(url, line, column) {
  if (!maps.has(url)) maps.set(url, load(url));
  const map = await maps.get(url);
  const found = map && lookUp(map, line - 1, column - 1);
  if (!found) return null;
  const file = decodeURIComponent(new URL(found.source, url.startsWith("http") ? url : location.href).pathname);
  return { file, line: found.line, column: found.column };
}
