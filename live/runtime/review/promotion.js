// Show the diff that overrides or tweaks amount to, and write it. Invariant: only the diff that was shown is written.

import { diffView } from "../diff.js";
import { button, h, icon } from "../dom.js";
import { layer, toast } from "../shell.js";
import { callout, counted, iconButton, ICONS, refill, view } from "./parts.js";
import { attempt, onState, send, state } from "./state.js";

/** What the last promotion of `overrides` or `tweaks` wrote, with a way back. */
export function createReceipt(part) {
  const element = h("div", { class: "receipt row", role: "status" });
  const draw = view(element);
  onState(() => {
    const { transaction, diff } = state.receipt?.part === part ? state.receipt : {};
    const undo = async () => (await attempt("revert", { transaction })) && toast("The source is as it was.");
    const back = button("Revert", undo);
    draw([transaction], () => transaction && [icon(ICONS.check), h("span", { class: "grow clip" }, wrote(diff)), back]);
  });
  return element;
}

function wrote(diff) {
  const files = [...diff.matchAll(/^\+\+\+ "?b\/(.+?)["\s]*$/gm)].map(([, name]) => name.split("/").at(-1));
  return files.length ? `Wrote ${files.length > 1 ? counted(files.length, "file") : files[0]}` : "Already in source";
}

/** `plan()` resolves to a dry run, which `write(plan)` carries out. `explain(skip, replan)` shows one skipped entry. */
export function reviewPromotion({ title, plan, write, explain }) {
  const [body, footer] = [h("div", { class: "side-body" }), h("footer", { class: "row end" })];
  const close = () => dialog.close();
  const header = h("header", { class: "row" }, h("h2", { class: "grow" }, title), iconButton("Close", "close", close));
  const dialog = h(
    "dialog",
    { class: "panel modal", "aria-label": title, tabindex: -1, onclose: () => dialog.remove() },
    header,
    body,
    footer,
  );

  async function confirm(planned, control) {
    control.disabled = true;
    try {
      await send(...write(planned));
      close();
    } catch (error) {
      await replan(error.message);
    }
  }

  async function replan(warning) {
    refill(body, h("p", { class: "muted", role: "status" }, "Working out the edits…"));
    refill(footer, button("Cancel", close));
    try {
      const planned = await plan();
      const notes = [...new Set(planned.promoted.flatMap((entry) => entry.notes))];
      const control = button("Write to source", () => confirm(planned, control), {
        kind: "primary",
        disabled: !planned.promoted.length,
      });
      refill(
        body,
        warning && callout("danger", warning),
        planned.diff ? diffView(planned.diff) : h("p", { class: "muted" }, "No source would change."),
        notes.map((note) => h("p", { class: "muted" }, note)),
        planned.skipped.length > 0 && [
          h("h3", {}, "Staying as overrides"),
          h(
            "ul",
            { class: "cards" },
            planned.skipped.map((skip) => explain(skip, replan)),
          ),
        ],
      );
      footer.append(control);
      control.focus();
    } catch (error) {
      refill(body, callout("danger", error.message));
    }
  }

  layer.append(dialog);
  dialog.showModal();
  replan();
}
