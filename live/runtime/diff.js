// Show a unified diff in little room: file names, and each change with one line around it, less their common indent.

import { h } from "./dom.js";

const KINDS = { "+": "added", "-": "removed" };

function hunkRows(hunk) {
  const lines = hunk.split(/\r?\n/).filter((line) => /^[-+ ]/.test(line));
  const isNear = (index) => [-1, 0, 1].some((step) => KINDS[lines[index + step]?.[0]]);
  const indents = lines.map((line, index) => (isNear(index) ? line.slice(1).search(/\S/) : -1));
  const indent = Math.min(...indents.filter((width) => width >= 0));
  return lines.map((line, index) => {
    if (isNear(index)) return h("span", { class: KINDS[line[0]] }, `${line[0]} ${line.slice(1 + indent)}`);
    return isNear(index - 1) && lines.slice(index).some((later) => KINDS[later[0]]) && gap();
  });
}

const gap = () => h("span", { class: "hunk" }, "⋯");

function fileRows(part) {
  const [head, ...hunks] = part.split(/^@@ .*\n/m);
  const name = /^\+\+\+ "?b\/(.*)/m.exec(head) ?? /^--- "?a\/(.*)/m.exec(head) ?? /^"?a\/(.*?)"? "?b\//.exec(head);
  const title = h("span", { class: "file" }, name?.[1].replace(/["\t]+$/, ""));
  return [title, hunks.map((hunk, index) => [index > 0 && gap(), hunkRows(hunk)])];
}

export function diffView(text) {
  const rows = text.split(/^diff --git /m).filter(Boolean).map(fileRows);
  return h("pre", { class: "diff", tabindex: 0, role: "group", "aria-label": "Changes to source" }, h("code", {}, rows));
}
