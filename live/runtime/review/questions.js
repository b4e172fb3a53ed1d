// The agent's questions. Invariant: the form is built once for each asking, so nothing that arrives meanwhile wipes it.

import { button, fill, h } from "../dom.js";
import { dock, layer, toast } from "../shell.js";
import { questionField } from "./answers.js";
import { callout, counted } from "./parts.js";
import { draft, onState, send, state } from "./state.js";

const IDLE_MILLISECONDS = 5 * 60 * 1000;

const kept = draft("answers");
let open = null;

function openForm(asked) {
  const { title, questions, askedAt } = asked;
  // Answers outlive a dismissal, in case the same questions are asked again.
  const subject = JSON.stringify(questions);
  const answers = new Map(
    Object.entries(kept.read()?.subject === subject ? kept.read().answers : (asked.answers ?? {})),
  );
  const uploads = [];
  const failure = h("div", { role: "alert" });
  // A person who is typing in one tab is not idle in another.
  const tabs = new BroadcastChannel("scopekit:questions");
  let idleTimer = 0;

  async function finish(name, data) {
    try {
      await send(name, { ...data, asked_at: askedAt });
      return true;
    } catch (error) {
      fill(failure, callout("danger", error.message));
      return false;
    }
  }

  async function submit() {
    await Promise.all(uploads);
    if (!(await finish("answer", { answers: Object.fromEntries(answers) }))) return;
    kept.clear();
    toast("The agent has your answers.");
  }

  function restartIdleTimer() {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(finish, IDLE_MILLISECONDS, "dismiss", { reason: "idle" });
  }

  function noteInput() {
    restartIdleTimer();
    tabs.postMessage(null);
  }

  function field(question) {
    const onAnswer = (value) => {
      if (value === undefined) answers.delete(question.id);
      else answers.set(question.id, value);
      kept.write({ subject, answers: Object.fromEntries(answers) });
    };
    return questionField(question, answers.get(question.id), onAnswer, (upload) => uploads.push(upload));
  }

  function resume() {
    reminder.remove();
    dialog.showModal();
  }

  function setAside() {
    dialog.close();
    dock.append(reminder);
    reminder.querySelector("button").focus();
  }

  const dismiss = () => finish("dismiss", { reason: "user" });
  const oncancel = (event) => {
    event.preventDefault();
    dismiss();
  };
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit();
  const waiting = h("span", { class: "grow" }, `${counted(questions.length, "question")} waiting`);
  const reminder = h("div", { class: "panel pill" }, waiting, button("Answer", resume, { kind: "primary" }));
  const heading = title || "Refinement questions";
  // The focus starts on the dialog, so that keys meant for the page press nothing.
  const dialog = h(
    "dialog",
    { class: "panel modal questions", "aria-label": heading, tabindex: -1, oncancel, onkeydown },
    h(
      "header",
      { class: "row" },
      h("h2", { class: "grow" }, heading),
      button("See the page", setAside, { kind: "quiet" }),
    ),
    h("div", { class: "side-body" }, questions.map(field)),
    failure,
    h("footer", { class: "row end" }, button("Dismiss", dismiss), button("Send answers", submit, { kind: "primary" })),
  );

  const listening = new AbortController();
  for (const type of ["input", "keydown", "pointerdown", "wheel"]) {
    addEventListener(type, noteInput, { capture: true, passive: true, signal: listening.signal });
  }
  tabs.onmessage = restartIdleTimer;
  restartIdleTimer();
  layer.append(dialog);
  dialog.showModal();
  dialog.focus();
  return () => {
    listening.abort();
    clearTimeout(idleTimer);
    tabs.close();
    dialog.close();
    dialog.remove();
    reminder.remove();
  };
}

function render() {
  const asked = state.questions;
  const asking = asked && JSON.stringify([state.design, asked.askedAt, asked.questions]);
  // A file that cannot be read for a moment must not take the form away.
  if (asking === (open?.asking ?? null) || state.problems.questions) return;
  open?.close();
  open = asked && { asking, close: openForm(asked) };
}

export function installQuestions() {
  onState(render);
}
