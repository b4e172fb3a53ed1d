// Show a unified diff.

import { h } from "./dom.js";

const KINDS = { "+": "added", "-": "removed" };

export function diffView(text) {
  const lines = text.replace(/\n$/, "").split(/\r?\n/);
  const rows = lines.map((line, index) => {
    if (line.startsWith("--- ") && lines[index + 1]?.startsWith("+++ ")) return null;
    if (line.startsWith("+++ ") && lines[index - 1]?.startsWith("--- ")) {
      const name = line === "+++ /dev/null" ? lines[index - 1] : line;
      return h("span", { class: "file" }, name.replace(/^... ([ab]\/)?/, ""));
    }
    return h("span", { class: line.startsWith("@@") ? "hunk" : KINDS[line[0]] }, line || " ");
  });
  return h("pre", { class: "diff", tabindex: 0, role: "group", "aria-label": "Changes to source" }, h("code", {}, rows));
}
