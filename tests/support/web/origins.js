// Vite plugins that make a page remember where its elements and style rules were written.
// They use Babel and PostCSS, so the answers owe nothing to scopekit's own parsers.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const installed = createRequire(new URL("../../../examples/", import.meta.url));
const { parse } = installed("@babel/parser");
const postcss = installed("postcss");
const { default: MagicString } = await import(pathToFileURL(installed.resolve("magic-string")));

const RECORDER = "virtual:origins";
// An element's props object survives into its fiber, so it is the key.
// A clone, as `asChild` makes, keeps the origin and the owner, although React would make the cloner its owner.
const RECORDER_SOURCE = `
import React from "react";
const origins = (globalThis.jsxOrigins = new WeakMap());
export default function record(origin, element) {
  if (origin) origins.set(element.props, { owner: element._owner, ...origin, type: element.type });
  return element;
}
const { cloneElement } = React;
React.cloneElement = (element, ...changes) => record(origins.get(element.props), cloneElement(element, ...changes));
`;

function* jsxElements(node, parent) {
  if (node.type === "JSXElement") yield { node, bare: !parent.type.startsWith("JSX") || "expression" in parent };
  for (const child of Object.values(node).flat()) if (child?.type) yield* jsxElements(child, node);
}

function recordJsx(source, file) {
  const syntax = file.endsWith(".tsx") ? ["jsx", "typescript"] : ["jsx"];
  const text = new MagicString(source);
  for (const { node, bare } of jsxElements(parse(source, { sourceType: "module", plugins: syntax }).program)) {
    const origin = JSON.stringify({ file, line: node.loc.start.line, column: node.loc.start.column + 1 });
    text.appendRight(node.start, `${bare ? " " : "{"}recordOrigin(${origin}, `);
    text.prependLeft(node.end, bare ? ")" : ")}");
  }
  if (!text.hasChanged()) return null;
  text.append(`\nimport recordOrigin from "${RECORDER}";`);
  return { code: text.toString(), map: text.generateMap({ hires: true }) };
}

function recordHtml(source, file) {
  return source.replace(/<!--.*?-->|<(script|style)\b.*?<\/\1>|<[a-z][\w-]*/gis, (found, code, offset) => {
    if (code || found.startsWith("<!")) return found;
    const lines = source.slice(0, offset).split("\n");
    return `${found} data-origin="${file}:${lines.length}:${lines.at(-1).length + 1}"`;
  });
}

// Each rule sets a custom property of its own, so an element's computed style lists the rules that apply to it.
function recordRules(css, id, map, inProject) {
  const sheet = postcss.parse(css, { from: id, map: map.mappings ? { prev: JSON.stringify(map) } : false });
  sheet.walkRules((rule) => {
    const { input, start } = rule.source;
    const written = map.mappings ? input.origin(start.line, start.column) : { file: id, line: start.line };
    const file = written && inProject(written.file);
    if (!file || rule.parent.name?.endsWith("keyframes")) return;
    const origin = `${file}:${written.line}`;
    const prop = `--origin-${createHash("sha1").update(origin).digest("hex").slice(0, 12)}`;
    rule.prepend({ prop, value: JSON.stringify(origin) });
  });
  return { code: sheet.toString(), map: { mappings: "" } };
}

export default function origins(root) {
  function inProject(id) {
    const file = path.relative(root, id.split("?")[0]).replaceAll(path.sep, "/");
    return path.isAbsolute(id) && !/^\.\.|node_modules/.test(file) ? file : null;
  }
  const markup = {
    name: "markup-origins",
    enforce: "pre",
    resolveId: (id) => (id === RECORDER ? `\0${RECORDER}` : null),
    // Loading comes before every transform, so positions are those of the file on disk.
    load(id) {
      if (id === `\0${RECORDER}`) return RECORDER_SOURCE;
      const file = inProject(id);
      return /\.(jsx?|tsx)$/.test(file) ? recordJsx(readFileSync(path.join(root, file), "utf8"), file) : null;
    },
    transformIndexHtml: { order: "pre", handler: (html, { filename }) => recordHtml(html, inProject(filename)) },
  };
  const rules = {
    name: "rule-origins",
    config: () => ({ css: { devSourcemap: true } }),
    transform(css, id) {
      if (!/\.s?css$|\.s?css\?direct$/.test(id) || !inProject(id)) return null;
      return recordRules(css, id.split("?")[0], this.getCombinedSourcemap(), inProject);
    },
  };
  return [markup, rules];
}
