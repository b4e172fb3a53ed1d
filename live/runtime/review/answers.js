// The control for each kind of question. Invariant: a question that was not touched has no answer.

import { fill, h } from "../dom.js";
import { newId } from "./parts.js";
import { send } from "./state.js";

const MAX_UPLOAD_MEGABYTES = 10;

const listOf = (answer) => (answer === undefined ? [] : [answer].flat());

/** Radio buttons or checkboxes. `choices` are [value, content]; `other` is a field for one more value. */
function options({ multi }, choices, answer, onAnswer, className, other) {
  const name = newId();
  const inputs = choices.map(([value]) =>
    h("input", {
      type: multi ? "checkbox" : "radio",
      name,
      value,
      checked: listOf(answer).includes(value),
      onchange: report,
    }),
  );

  function report({ target }) {
    if (!multi && other) {
      if (target === other) for (const input of inputs) input.checked = false;
      else other.value = "";
    }
    const chosen = [...inputs.filter((input) => input.checked).map((input) => input.value), other?.value.trim()].filter(
      Boolean,
    );
    onAnswer(multi && chosen.length ? chosen : chosen[0]);
  }

  other?.addEventListener("input", report);
  return h(
    "div",
    { class: className },
    choices.map(([, content], at) => h("label", { class: "option" }, inputs[at], content)),
    other,
  );
}

function textOptions(question, answer, onAnswer) {
  const texts = question.options.map((option) => String(option?.label ?? option));
  const value = listOf(answer).find((each) => !texts.includes(each)) ?? "";
  const other = h("input", { class: "field", placeholder: "Other…", "aria-label": `${question.title} Other`, value });
  return options(
    question,
    texts.map((text) => [text, text]),
    answer,
    onAnswer,
    "options",
    other,
  );
}

// As an image, the markup can run no script and load nothing.
function picture(markup) {
  const svg = new DOMParser().parseFromString(markup, "text/html").querySelector("svg");
  if (!svg) return h("span", { class: "picture" });
  return h("img", {
    class: "picture",
    alt: "",
    src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`,
  });
}

function svgOptions(question, answer, onAnswer) {
  const label = (at) => String(question.optionLabels?.[at] ?? `Option ${at + 1}`);
  const choices = question.options.map((markup, at) => [String(at), [picture(String(markup)), label(at)]]);
  return options(question, choices, answer, onAnswer, "options pictures");
}

function slider({ title, min = 0, max = 100, step = 1, default: standard }, answer, onAnswer) {
  const input = h("input", {
    type: "range",
    class: "grow",
    "aria-label": title,
    min,
    max,
    step,
    value: answer ?? standard ?? min,
  });
  const output = h(
    "span",
    { class: answer === undefined ? "amount muted" : "amount", "aria-hidden": true },
    input.value,
  );
  const report = () => {
    Object.assign(output, { textContent: input.value, className: "amount" });
    onAnswer(Number(input.value));
  };
  // A press that moves nothing still chooses the value.
  for (const type of ["input", "click"]) input.addEventListener(type, report);
  return h("div", { class: "row" }, input, output);
}

function freeform({ title }, answer, onAnswer) {
  const oninput = ({ target }) => onAnswer(target.value.trim() ? target.value : undefined);
  return h("textarea", { class: "field", rows: 3, "aria-label": title, value: answer ?? "", oninput });
}

function base64(chosen) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(chosen);
  });
}

async function upload(question, chosen) {
  if (chosen.size > MAX_UPLOAD_MEGABYTES * 2 ** 20)
    throw new Error(`${chosen.name} is over ${MAX_UPLOAD_MEGABYTES} MB. Choose a smaller file.`);
  return send("upload", { question, name: chosen.name, content: await base64(chosen) });
}

function file({ id, title, accept }, answer, onAnswer, waitFor) {
  const status = h("p", { class: "muted", role: "status" }, answer && `Saved as ${answer}`);
  async function keep([chosen]) {
    onAnswer(undefined);
    fill(status, chosen && "Saving…");
    if (!chosen) return;
    try {
      const path = await upload(id, chosen);
      onAnswer(path);
      fill(status, `Saved as ${path}`);
    } catch (error) {
      input.value = "";
      fill(status, h("span", { class: "callout danger" }, error.message));
    }
  }
  const input = h("input", { type: "file", accept, "aria-label": title, onchange: () => waitFor(keep(input.files)) });
  return [input, status];
}

const KINDS = { "text-options": textOptions, "svg-options": svgOptions, slider, freeform, file };

/** `waitFor(promise)` holds the submission back until an answer is complete. */
export function questionField(question, answer, onAnswer, waitFor) {
  const build = Object.hasOwn(KINDS, question.kind) ? KINDS[question.kind] : freeform;
  return h(
    "fieldset",
    { class: "question" },
    h("legend", {}, question.title),
    question.subtitle && h("p", { class: "muted" }, question.subtitle),
    build(question, answer, onAnswer, waitFor),
  );
}
